//! Tables: which row names the columns, and what a merged cell means.

use super::blocks::Block;

/// No cell spans more columns than this.
const WIDEST_SPAN: usize = 64;
/// A merged cell is repeated only while its copies take no more bytes than this.
const MOST_REPEATED_BYTES: usize = 50_000;

#[derive(Clone, Debug)]
pub struct Table {
    /// Empty if no row names the columns.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A cell of a format that says where its cells are.
#[derive(Clone)]
pub struct Cell {
    pub blocks: Vec<Block>,
    pub columns: usize,
    pub rows: usize,
    /// Whether the file marks it as a header, or sets it in bold.
    pub stands_out: bool,
}

impl Table {
    /// `marked_rows` counts the rows at the top that stand out.
    ///
    /// In doubt a table has no header, since a wrong one would be repeated in every quoted row.
    pub fn new(rows: Vec<Vec<String>>, marked_rows: usize) -> Table {
        let is_marked = (1..=3).contains(&marked_rows) && marked_rows < rows.len();
        Table::under(rows, if is_marked { marked_rows } else { 0 })
    }

    /// The first `header_rows` are the header. If that is 0, the first row's words decide.
    pub fn under(mut rows: Vec<Vec<String>>, header_rows: usize) -> Table {
        let has_names = starts_with_names(&rows) || names_figures(&rows) || counts_columns(&rows);
        let header_rows = header_rows.max(usize::from(has_names));
        let mut header: Vec<String> = Vec::new();
        for row in rows.drain(..header_rows) {
            header.resize(header.len().max(row.len()), String::new());
            for (name, part) in header.iter_mut().zip(row) {
                if *name != part && !name.ends_with(&format!(" {part}")) {
                    *name = format!("{name} {part}").trim().to_owned();
                }
            }
        }
        Table { header, rows }
    }
}

/// Whether a text is a number, an amount or a date, with at most a short unit.
pub fn is_figure(text: &str) -> bool {
    let bare = ["CHF", "Fr.", "EUR", "ca."]
        .iter()
        .find_map(|sign| text.strip_prefix(sign))
        .unwrap_or(text);
    let bare = bare.trim_start_matches(|c: char| " $€£<>≤≥~±+-−–(.".contains(c));
    bare.starts_with(char::is_numeric)
        && bare.chars().filter(|c| c.is_alphabetic()).nth(6).is_none()
}

pub fn is_year(text: &str) -> bool {
    let year = text.split(['/', '-', '–']).next().unwrap_or_default();
    year.parse().is_ok_and(|year: u16| (1950..2060).contains(&year))
        && text.matches('-').count() < 2
}

/// Whether the first row has only words and years, and one of them stands above figures.
fn names_figures(rows: &[Vec<String>]) -> bool {
    let [first, body @ ..] = rows else { return false };
    let is_value = |cell: &String| is_figure(cell) && !is_year(cell);
    let names = |(at, name): (usize, &String)| {
        let values = body.iter().filter_map(|row| row.get(at)).filter(|cell| is_value(cell));
        !name.is_empty() && values.count() * 3 >= (body.len() * 2).max(1)
    };
    !first.iter().any(|cell| is_value(cell) || cell.ends_with(':'))
        && first.iter().enumerate().any(names)
}

/// Whether the first row ends in a series, such as "Schnitt 1", "Schnitt 2", that no row goes on with.
fn counts_columns(rows: &[Vec<String>]) -> bool {
    let [first, body @ ..] = rows else { return false };
    let [.., before, last] = first.as_slice() else { return false };
    let [Some((at, count)), Some((_, next))] = [before, last].map(|it| it.char_indices().last())
    else {
        return false;
    };
    let stem = &before[..at];
    let is_count = count.is_ascii_digit() || (count.is_ascii_uppercase() && stem.ends_with(' '));
    is_count
        && u32::from(count) + 1 == u32::from(next)
        && last.strip_suffix(next) == Some(stem)
        && stem.starts_with(char::is_alphabetic)
        && !is_figure(before)
        && !body.is_empty()
        && !body.iter().flatten().any(|cell| cell.starts_with(stem))
}

fn starts_with_names(rows: &[Vec<String>]) -> bool {
    let [first, body @ ..] = rows else { return false };
    let has_digit = |cell: &String| cell.contains(char::is_numeric);
    let is_name = |cell: &String| !cell.is_empty() && !has_digit(cell) && !cell.ends_with(':');
    let has_figure = |row: &Vec<String>| row.iter().skip(1).any(has_digit);
    !body.is_empty()
        && first.iter().enumerate().all(|(at, cell)| is_name(cell) || (at == 0 && cell.is_empty()))
        // Two columns are as often labels and their values.
        && (first.len() > 2 || body.iter().all(has_figure))
}

/// A table, or the cells' own blocks if it only lays out a page.
pub fn from_cells(mut rows: Vec<Vec<Cell>>) -> Vec<Block> {
    let is_structure = |block: &Block| matches!(block, Block::Heading { .. } | Block::Table(_));
    let holds_sections =
        |cell: &Cell| cell.blocks.len() > 1 && cell.blocks.iter().any(is_structure);
    let is_layout = rows.iter().flatten().any(holds_sections);
    let first_row = rows.iter().position(|row| row.len() > 1).filter(|_| !is_layout);
    let titles = rows.drain(..first_row.unwrap_or(rows.len()));
    let mut blocks: Vec<Block> = titles.flatten().flat_map(|cell| cell.blocks).collect();
    if !rows.is_empty() {
        let stands_out = |row: &&Vec<Cell>| {
            row.len() > 1 && row.iter().all(|cell| cell.stands_out || cell.blocks.is_empty())
        };
        let marked_rows = rows.iter().take_while(stands_out).count();
        blocks.push(Block::Table(Table::new(spread(rows), marked_rows)));
    }
    blocks
}

/// Repeats a merged cell wherever it reaches, so that each row can be understood alone.
fn spread(rows: Vec<Vec<Cell>>) -> Vec<Vec<String>> {
    let mut grid: Vec<Vec<Option<String>>> = vec![Vec::new(); rows.len()];
    for (top, cells) in rows.into_iter().enumerate() {
        let is_subtitle = cells.len() == 1 && grid[top].is_empty();
        let mut left = 0;
        for cell in cells {
            left += grid[top].iter().skip(left).take_while(|place| place.is_some()).count();
            let right = left + if is_subtitle { 1 } else { cell.columns.clamp(1, WIDEST_SPAN) };
            let text = cell.blocks.into_iter().map(Block::into_text).collect::<Vec<_>>().join(" ");
            let mut copies =
                std::iter::repeat_n(text.trim(), 1 + MOST_REPEATED_BYTES / text.len().max(1));
            for row in grid.iter_mut().skip(top).take(cell.rows.max(1)) {
                row.resize(row.len().max(right), None);
                row[left..right].fill_with(|| Some(copies.next().unwrap_or_default().to_owned()));
            }
            left = right;
        }
    }
    grid.into_iter().map(|row| row.into_iter().map(Option::unwrap_or_default).collect()).collect()
}
