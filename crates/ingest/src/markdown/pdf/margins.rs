//! Taking out of the running text what would split a sentence at a page's end.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use super::lines::Line;
use super::page::Page;
use super::paragraphs::Body;
use crate::markdown::table::is_figure;
use crate::markdown::typography::without_page_number;

/// The share of a page's height, at either end, in which a header or footer can be.
const MARGIN: f32 = 0.16;
/// The least distance from a header or footer to the text, in font sizes.
const CLEARANCE: f32 = 1.9;
const MOST_MARGIN_LINES: usize = 12;
const PAGE_WORDS: [&str; 8] = ["seite", "von", "s", "page", "of", "de", "pagina", "di"];

/// A line's height on the page and its text, in which one number may count from the page's own.
type Pattern = (i32, String);

/// Sets footnotes, headers and footers aside. Drops page numbers, and what only repeats.
pub fn set_aside(pages: &mut [Page], body: &Body) {
    let margins: Vec<HashSet<usize>> = pages.iter().map(|page| margin_lines(page, body)).collect();
    let mut repeats: HashMap<Pattern, usize> = HashMap::new();
    let mut text_areas = Vec::new();
    for (number, (page, margin)) in pages.iter().zip(&margins).enumerate() {
        let text = page.lines.iter().enumerate().filter(|(at, _)| !margin.contains(at));
        let tables = page.grids.iter().flat_map(|grid| [grid.heights.start, grid.heights.end]);
        let heights = text.map(|(_, line)| height(line)).chain(tables.map(|y| (y / 2.0) as i32));
        text_areas
            .extend(heights.clone().min().zip(heights.max()).map(|(top, end)| top - 2..=end + 2));
        let patterns = margin.iter().flat_map(|at| patterns(&page.lines[*at], number));
        for pattern in patterns.collect::<HashSet<_>>() {
            *repeats.entry(pattern).or_default() += 1;
        }
    }
    // A heading or footnote that happens to recur stands where other pages have their text.
    let recurs = |pattern: &Pattern| {
        let count = repeats.get(pattern).copied().unwrap_or(0);
        count > 1 && count > text_areas.iter().filter(|area| area.contains(&pattern.0)).count()
    };

    // The texts in the margins of each page so far.
    let mut earlier: Vec<HashSet<String>> = Vec::new();
    for (number, (page, margin)) in pages.iter_mut().zip(margins).enumerate() {
        let is_running = |line: &&Line| {
            is_page_number(&line.text, number) || patterns(line, number).iter().any(recurs)
        };
        let in_margin = margin.iter().map(|at| &page.lines[*at]);
        let foot = in_margin.clone().map(|line| line.baseline).filter(|y| *y > page.height * 0.9);
        let foot = foot.fold(f32::MAX, f32::min);
        let running: HashSet<i32> = in_margin.filter(is_running).map(height).collect();
        // Facing pages may each have their own. Any other text may say whom this page is about.
        let stood = |back: usize, text: &String| {
            earlier.len().checked_sub(back).is_some_and(|page| earlier[page].contains(text))
        };
        let is_repeat = |text: &String| {
            stood(1, text)
                || (stood(2, text) && !text.contains(char::is_numeric))
                || (stood(2, text) && stood(4, text))
        };
        let mut texts = HashSet::new();
        for (at, line) in take(&mut page.lines).into_iter().enumerate() {
            if !(line.is_furniture || margin.contains(&at) && running.contains(&height(&line))) {
                page.lines.push(line);
                continue;
            }
            let text = without_page_number(&line.text);
            let is_counter = !has_own_words(&line.text)
                && patterns(&line, number).iter().any(recurs)
                && is_count(&line.text);
            let is_title = line.is_bold || line.size > body.size * 1.12;
            match line.baseline < page.height / 2.0 {
                _ if text.is_empty() || is_counter || is_page_number(&line.text, number) => {}
                _ if is_repeat(&text) => {}
                true if number == 0 || is_title => page.lines.push(line),
                true => page.heads.push(line),
                false => page.notes.push(line),
            }
            texts.insert(text);
        }
        earlier.push(texts);
        set_footnotes_aside(page, body);
        let is_small_print = |line: &mut Line| line.baseline >= foot && body.is_larger_than(line);
        page.notes.extend(page.lines.extract_if(.., is_small_print));
    }
}

fn height(line: &Line) -> i32 {
    (line.baseline / 2.0).round() as i32
}

/// The positions of the lines that a gap parts from the text, at the top and at the bottom.
fn margin_lines(page: &Page, body: &Body) -> HashSet<usize> {
    let mut found = HashSet::new();
    for edge in [0.0, page.height] {
        let distance = |line: &Line| (line.baseline - edge).abs();
        let mut lines: Vec<(usize, &Line)> = page.lines.iter().enumerate().collect();
        lines.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        let near = lines.iter().take_while(|(_, line)| distance(line) < page.height * MARGIN);
        let is_last = |at: &usize| {
            let line = lines[*at].1;
            let gap = |(_, next): &(usize, &Line)| distance(next) - distance(line);
            lines.get(at + 1).is_none_or(|next| gap(next) > line.size * CLEARANCE)
        };
        let last = (0..near.take(MOST_MARGIN_LINES).count()).rfind(is_last);
        let margin = &lines[..last.map_or(0, |last| last + 1)];
        // More pieces side by side than left, centre and right are a table, or small print.
        let pieces = |line: &Line| lines.iter().filter(|(_, l)| l.is_level_with(line)).count();
        let figures = |line: &Line| {
            lines.iter().filter(|(_, l)| l.is_level_with(line) && is_figure(&l.text)).count()
        };
        let next_pieces = lines.get(margin.len()).map_or(0, |(_, next)| pieces(next));
        let is_beside_text = |line: &Line| {
            lines
                .get(margin.len())
                .is_some_and(|(_, next)| distance(next) - distance(line) < line.size * 3.0)
        };
        let is_row = |line: &Line| {
            pieces(line) > 3
                || (next_pieces > 1 && pieces(line) == next_pieces && is_beside_text(line))
        };
        found.extend(
            margin
                .iter()
                .filter(|(_, line)| {
                    !is_row(line) || (body.is_larger_than(line) && figures(line) < 2)
                })
                .map(|(at, _)| *at),
        );
    }
    found
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
}

fn patterns(line: &Line, page: usize) -> Vec<Pattern> {
    let counted = numbers(&line.text).filter_map(|number| {
        let offset = i64::from(number.parse::<u32>().ok()?) - page as i64;
        let at = number.as_ptr().addr() - line.text.as_ptr().addr();
        Some(format!("{}\n{offset}\n{}", &line.text[..at], &line.text[at + number.len()..]))
    });
    counted.chain([line.text.clone()]).map(|text| (height(line), text)).collect()
}

fn has_own_words(text: &str) -> bool {
    (text.split(|c: char| !c.is_alphabetic()))
        .any(|word| !word.is_empty() && !PAGE_WORDS.contains(&word.to_lowercase().as_str()))
}

/// Whether a text without words could count pages, as `- 3 -` and `3/12` do, and no amount does.
fn is_count(text: &str) -> bool {
    let is_amount = text.contains(['.', ',']) && !text.contains(char::is_alphabetic);
    !is_amount && numbers(text).count() <= 2 && numbers(text).all(|number| number.len() <= 4)
}

fn is_page_number(text: &str, page: usize) -> bool {
    !has_own_words(text) && is_count(text) && numbers(text).next() == Some(&(page + 1).to_string())
}

/// Footnotes start with their number, and no running text stands below them.
fn set_footnotes_aside(page: &mut Page, body: &Body) {
    let mut at = 0;
    while let Some([first, rest @ ..]) = page.lines.get(at..) {
        if !starts_footnotes(first, page, body) {
            at += 1;
            continue;
        }
        let goes_down = |line: &&Line| line.baseline > first.baseline - first.size;
        let is_small = body.is_larger_than(first);
        let notes = rest.iter().take_while(goes_down);
        let count = notes.take_while(|line| !is_small || body.is_larger_than(line)).count();
        page.notes.extend(page.lines.drain(at..=at + count));
    }
}

fn starts_footnotes(first: &Line, page: &Page, body: &Body) -> bool {
    let number = first.text.split(' ').next().unwrap_or_default();
    if first.baseline < page.height / 3.0
        || !(number.parse::<u16>().is_ok() || number.starts_with('*'))
    {
        return false;
    }
    let is_beside = |line: &&Line| line.is_level_with(first) && line.left > first.right;
    if page
        .lines
        .iter()
        .filter(is_beside)
        .any(|line| is_figure(&line.text) && !line.starts_raised && line.text.len() > 2)
    {
        return false;
    }
    let column =
        page.lines.iter().filter(|line| line.left < first.right && first.left < line.right);
    let above = column.clone().filter(|line| line.baseline < first.baseline - first.size / 2.0);
    let Some(above) = above.max_by(|a, b| a.baseline.total_cmp(&b.baseline)) else { return false };
    let gap = (first.baseline - above.baseline) / first.size;
    let is_cited = || page.lines.iter().any(|line| line.text.contains(&format!("[{number}]")));
    if !body.is_larger_than(first) {
        return first.starts_raised && gap > 2.2 && is_cited();
    }
    let mut below = column.filter(|line| line.baseline > first.baseline);
    gap > 1.4
        && (!body.is_larger_than(above) || is_cited())
        && below.all(|line| body.is_larger_than(line))
}
