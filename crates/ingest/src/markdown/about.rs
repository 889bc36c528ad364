//! A document's title and its own date, as its text states them.

use jiff::civil::Date;
use senn_core::text::{fold, is_one_of, shorten};

/// Both stand within this many lines of a document's start, or a date as near to its end.
const OPENING_LINES: usize = 40;
const LONGEST_LINE_BYTES: usize = 2000;
const LONGEST_TITLE_CHARS: usize = 160;
/// Words before a document's own date, folded. Other dates are those of births and deadlines.
const DATE_LABELS: &str = "datum date data stand rechnungsdatum lieferdatum belegdatum briefdatum \
                           ausstellungsdatum abrechnungsdatum berichtsdatum ausgestellt erstellt bericht";

fn lines(markdown: &str) -> impl DoubleEndedIterator<Item = &str> {
    markdown
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && line.len() < LONGEST_LINE_BYTES)
}

/// One short line, if the text has words.
pub fn tidy(text: &str) -> Option<String> {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty());
    let line = shorten(&words.collect::<Vec<_>>().join(" "), LONGEST_TITLE_CHARS);
    line.contains(char::is_alphanumeric).then_some(line)
}

/// `stated` is the title in the file's properties, which is often that of a template or a file.
pub fn title(markdown: &str, stated: Option<&str>) -> Option<String> {
    let is_file_name = |title: &String| {
        let extension = title.rsplit_once('.').map_or("", |(_, extension)| extension);
        ((3..=4).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_alphabetic()))
            || title.starts_with("Microsoft ")
            || !title.contains(' ')
    };
    let stated = stated.and_then(tidy);
    let is_text = |line: &&str| line.ends_with('.') && line.len() > 60 && !line.starts_with('#');
    let opening = || lines(markdown).take(OPENING_LINES).take_while(move |line| !is_text(line));
    let opening: Vec<&str> = opening().collect();
    let mut headings = (0..opening.len()).filter_map(|at| Some((at, heading(opening[at])?)));
    let own = headings.next().map(|(start, (level, first))| {
        // A heading that an address follows is a letterhead, and the subject comes after that.
        let is_subject = |(at, (next_level, text)): &(usize, (usize, String))| {
            let between = &opening[start + 1..*at];
            between.iter().take(3).any(|line| has_address(line) && !line.contains(": "))
                && *next_level <= level + 2
                && !text.starts_with(char::is_numeric)
        };
        headings.next().filter(is_subject).map_or(first, |(_, (_, subject))| subject)
    });
    own.or(stated.filter(|title| !is_file_name(title)))
}

/// The level and the text, if the line is a heading.
fn heading(line: &str) -> Option<(usize, String)> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    Some((
        level,
        tidy(&text.strip_prefix(char::is_whitespace).filter(|_| level > 0)?.replace('\\', ""))?,
    ))
}

/// Whether a postcode stands before a place.
fn has_address(line: &str) -> bool {
    let words: Vec<&str> = line.split(' ').collect();
    !line.starts_with('#')
        && words.windows(2).any(|pair| {
            let code = pair[0].trim_start_matches("CH-");
            (4..=5).contains(&code.len())
                && code.parse::<u32>().is_ok()
                && pair[1].starts_with(char::is_uppercase)
        })
}

pub fn date(markdown: &str) -> Option<Date> {
    let opening = || lines(markdown).take(OPENING_LINES);
    // A contract has its date at the end, beside the signatures.
    let closing = || lines(markdown).rev().take(OPENING_LINES / 4);
    let find = |line: &str, is_own: fn(&[&str], &[&str]) -> bool| {
        line.split('|').chain([line]).find_map(|part| {
            let words: Vec<&str> =
                part.split([' ', '|', '(', ')']).filter(|word| !word.is_empty()).collect();
            (0..words.len()).find_map(|at| {
                let (date, length) = date_at(&words[at..])?;
                is_own(&words[..at], &words[at + length..]).then_some(date)
            })
        })
    };
    // A receipt's lines make a table too, but one without a header.
    let is_receipt = opening()
        .find(|line| line.starts_with('|'))
        .is_some_and(|header| !header.contains(char::is_alphanumeric));
    let is_running = |line: &&str| !line.starts_with('|');
    (opening().find_map(|line| {
        find(line, is_labelled).or_else(|| find(line, follows_place).filter(|_| is_running(&line)))
    }))
    .or_else(|| closing().filter(is_running).find_map(|line| find(line, follows_place)))
    .or_else(|| {
        opening().take(OPENING_LINES / 4).find_map(|line| {
            find(line, heads_paper)
                .filter(|_| is_running(&line) || (is_receipt && line.contains(':')))
        })
    })
}

fn is_labelled(before: &[&str], _: &[&str]) -> bool {
    let mut words = before.iter().rev().map(|word| fold(word.trim_matches([':', '*'])));
    words
        .find(|word| !is_one_of("am vom per", word))
        .is_some_and(|label| is_one_of(DATE_LABELS, &label))
}

/// As in `Sursee, den 3. Mai 2026`.
fn follows_place(before: &[&str], after: &[&str]) -> bool {
    let place = match before {
        [place @ .., last] if is_one_of("den le il am", last) => place,
        place => place,
    };
    let is_weekday = |word: &&str| word.ends_with("tag,") || *word == "Mittwoch,";
    (1..=3).contains(&place.len())
        && place[0].starts_with(char::is_uppercase)
        && place[place.len() - 1].ends_with(',')
        && !place.iter().any(is_weekday)
        && after.first().is_none_or(|word| word.starts_with(char::is_uppercase) || *word == "gez.")
}

/// A date alone or with a time, as a receipt has it, or one that ends a title.
fn heads_paper(before: &[&str], after: &[&str]) -> bool {
    let is_time = |word: &&str| word.contains(':') && word.starts_with(char::is_numeric);
    match before {
        [] => after.first().is_none_or(is_time),
        [first, .., last] => first.starts_with('#') && (*last == "vom" || last.ends_with(',')),
        ["Vom" | "vom"] => true,
        _ => false,
    }
}

/// The date with which the words start, and how many of them it takes.
fn date_at(words: &[&str]) -> Option<(Date, usize)> {
    let first = words.first()?.trim_end_matches([',', '.']);
    let year = |year: &str| match year.trim_end_matches([',', '.']) {
        year if year.len() == 2 => {
            year.parse::<i16>().ok().map(|it| it + if it < 70 { 2000 } else { 1900 })
        }
        year => year.parse().ok().filter(|year| (1900..2200).contains(year)),
    };
    if let [day, month, last] = first.split('.').collect::<Vec<_>>()[..] {
        return Some((Date::new(year(last)?, month.parse().ok()?, day.parse().ok()?).ok()?, 1));
    }
    if first.len() == 10 && first.contains('-') {
        return Some((first.parse().ok()?, 1));
    }
    let [_, name, last, ..] = words else { return None };
    let day = first.trim_end_matches("er").parse().ok()?;
    let name = name.trim_end_matches('.').to_lowercase();
    let date = Date::new(
        year(last).filter(|_| last.len() > 3)?,
        senn_german::calendar::month(&name)?,
        day,
    );
    Some((date.ok()?, 3))
}
