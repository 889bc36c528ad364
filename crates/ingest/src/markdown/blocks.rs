//! What every format is read into, and how that is written as Markdown.

use jiff::civil::Date;

use super::picture::Picture;
use super::table::Table;

const DEEPEST_HEADING: usize = 6;
/// Deeper items are indented no further, or the Markdown would grow with the square of the depth.
const DEEPEST_ITEM: usize = 8;

/// All text is plain. It is escaped when it is written.
#[derive(Clone, Debug)]
pub enum Block {
    Heading {
        level: usize,
        text: String,
    },
    Paragraph(String),
    Item {
        /// Greater for an item that is further in.
        depth: usize,
        /// `-`, or a number or letter as the document shows it.
        marker: String,
        text: String,
    },
    Table(Table),
    /// The start of a page.
    Page,
    /// For whoever reads the Markdown. It is neither searched nor quoted.
    Remark(&'static str),
    /// A warning: a sentence that names a part of the file which was not read.
    Unread(String),
    /// A scanned page or a photo, whose text is still to be recognised.
    Picture(Picture),
    /// The title in the file's properties, or a mail's subject.
    Title(String),
    /// The day on which a mail was sent.
    Date(Date),
    /// Says that the headings are the names of sheets, and has the tables on them.
    Workbook(Vec<senn_tables::FileTable>),
    /// The whole of a text file, which passes as it is.
    Verbatim(String),
}

impl Block {
    /// The text, as it would stand in a table's cell.
    pub fn into_text(self) -> String {
        match self {
            Block::Heading { text, .. } | Block::Paragraph(text) => text,
            Block::Item { marker, text, .. } => format!("{marker} {text}"),
            Block::Table(table) => [table.header, table.rows.concat()].concat().join(" "),
            _ => String::new(),
        }
    }
}

pub fn to_markdown(blocks: &[Block]) -> String {
    let mut markdown = String::new();
    // The depth of each item that is still open, and how far it indents what it holds.
    let mut open_items: Vec<(usize, usize)> = Vec::new();
    for block in blocks {
        open_items.retain(|(open, _)| matches!(block, Block::Item { depth, .. } if open < depth));
        let written = match block {
            Block::Heading { level, text } => {
                format!("{} {}", "#".repeat((*level).clamp(1, DEEPEST_HEADING)), escape(text))
            }
            Block::Paragraph(text) => lines(text, ""),
            Block::Item { depth, marker, text } => {
                open_items.truncate(DEEPEST_ITEM);
                let indent = " ".repeat(open_items.iter().map(|(_, width)| width).sum());
                let width = if is_markdown_marker(marker) { marker.len() + 1 } else { 0 };
                open_items.push((*depth, width));
                lines(&format!("{marker} {}", text.trim_start()), &indent)
            }
            Block::Table(table) => table_lines(table),
            Block::Page => "\u{c}".into(),
            Block::Remark(remark) => format!("<!-- {remark} -->"),
            _ => continue,
        };
        if !written.is_empty() {
            markdown.push_str(&written);
            markdown.push_str("\n\n");
        }
    }
    markdown
}

fn is_markdown_marker(marker: &str) -> bool {
    marker == "-" || marker.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u16>().is_ok())
}

fn lines(text: &str, indent: &str) -> String {
    let escaped = text.lines().map(escape).filter(|line| !line.is_empty()).map(|mut line| {
        if is_markdown_marker(&line) {
            line.insert(line.len() - 1, '\\');
        } else if line.starts_with(['#', '>', '=', '~', '+'])
            || line.chars().all(|character| "-: ".contains(character))
        {
            line.insert(0, '\\');
        }
        format!("{indent}{line}")
    });
    escaped.collect::<Vec<_>>().join("\n")
}

fn table_lines(table: &Table) -> String {
    let columns = table.rows.iter().map(Vec::len).max().unwrap_or(0).max(table.header.len());
    let line = |cells: &[String]| {
        let cell = |column| cells.get(column).map(|text: &String| escape(text)).unwrap_or_default();
        format!("| {} |", (0..columns).map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut lines = vec![line(&table.header), format!("|{}", "---|".repeat(columns))];
    lines.extend(table.rows.iter().map(|row| line(row)));
    lines.join("\n")
}

/// One line in which nothing is markup, and no control character is left.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut characters = text.chars().filter(|c| !"\u{ad}\u{200b}\u{feff}".contains(*c)).peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        if character.is_whitespace() || character.is_control() {
            if !escaped.is_empty() && !escaped.ends_with(' ') {
                escaped.push(' ');
            }
            continue;
        }
        let is_markup = match character {
            '\\' | '*' | '`' | '|' => true,
            '_' => !(next.is_alphanumeric() && escaped.ends_with(char::is_alphanumeric)),
            '<' | '&' => next != ' ',
            ']' => matches!(next, '(' | ':'),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped.truncate(escaped.trim_end().len());
    escaped
}
