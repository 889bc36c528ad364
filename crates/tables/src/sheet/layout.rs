//! What a sheet of XLSX has besides values, and the library does not tell: what is hidden or
//! merged, formulas without a result, text boxes and comments.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The most columns that Excel allows.
const COLUMNS: usize = 16_384;

#[derive(Default)]
pub struct Layout {
    pub merged: Vec<Dimensions>,
    pub hidden_columns: BTreeSet<usize>,
    /// The row and column, from 0, of each formula without a stored result.
    pub uncalculated: HashSet<(u32, u32)>,
    pub boxes: Vec<String>,
    /// The comments among `boxes`, each on one line, by the number of their row.
    pub comments: HashMap<u32, Vec<String>>,
    hidden_rows: HashSet<u32>,
    /// The areas of the filters that are in use.
    filtered: Vec<Dimensions>,
}

enum Step<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

impl Layout {
    /// None if the file is damaged.
    pub fn of(archive: &mut Archive, sheet: &str) -> Option<Self> {
        let mut id = String::new();
        walk(archive, "xl/workbook.xml", |step| match step {
            Step::Open("sheet", tag) if attribute(tag, "name") == sheet => {
                id = attribute(tag, "id")
            }
            _ => {}
        })?;
        let (.., path) = links(archive, "xl/workbook.xml").into_iter().find(|link| link.0 == id)?;
        let mut layout = Self::default();
        layout.read_sheet(archive, &path)?;
        for (_, kind, path) in links(archive, &path) {
            match kind.rsplit('/').next() {
                Some("drawing") => layout.read_texts(archive, &path, "txBody"),
                Some("comments") => layout.read_texts(archive, &path, "comment"),
                Some("table") => layout.read_sheet(archive, &path),
                _ => None,
            };
        }
        Some(layout)
    }

    /// Whether the row with this number is hidden, other than by a filter.
    pub fn hides(&self, number: u32) -> bool {
        // A filter also hides rows that were added below its stated area, so only the top counts.
        self.hidden_rows.contains(&number)
            && self.filtered.iter().all(|area| number <= area.start.0)
    }

    fn read_sheet(&mut self, archive: &mut Archive, path: &str) -> Option<()> {
        let (mut filter, mut cell, mut lacks_result) = (None, None, false);
        walk(archive, path, |step| match step {
            Step::Open("row", tag) if is_hidden(tag) => {
                self.hidden_rows.extend(attribute(tag, "r").parse::<u32>());
            }
            Step::Open("col", tag) if is_hidden(tag) => {
                let [first, last] =
                    ["min", "max"].map(|it| attribute(tag, it).parse().unwrap_or(1));
                self.hidden_columns.extend(usize::max(first, 1) - 1..last.min(COLUMNS));
            }
            // A formula of the type "str" may rightly give empty text, so it is not checked.
            Step::Open("c", tag) => {
                cell = Some(attribute(tag, "r")).filter(|_| attribute(tag, "t") != "str")
            }
            Step::Open("f", _) => lacks_result = true,
            Step::Close("c") if std::mem::take(&mut lacks_result) => {
                self.uncalculated.extend(cell.as_deref().and_then(position));
            }
            Step::Open("mergeCell", tag) => self.merged.extend(area(&attribute(tag, "ref"))),
            Step::Open("autoFilter", tag) => filter = area(&attribute(tag, "ref")),
            Step::Open("filterColumn", _) => self.filtered.extend(filter.take()),
            _ => {}
        })
    }

    fn read_texts(&mut self, archive: &mut Archive, path: &str, holder: &str) -> Option<()> {
        let (mut text, mut cell, mut is_text) = (String::new(), String::new(), false);
        walk(archive, path, |step| match step {
            Step::Open("comment", tag) => (cell, text) = (attribute(tag, "ref"), String::new()),
            Step::Open(name, _) => is_text = name == "t",
            Step::Text(piece) if is_text => text.push_str(piece),
            Step::Close("p") => text.push('\n'),
            Step::Close(name) if name == holder && !text.trim().is_empty() => {
                self.add_text(&cell, without_thread_notice(&std::mem::take(&mut text)).trim());
            }
            Step::Close(_) => is_text = false,
            Step::Text(_) => {}
        })
    }

    /// Adds a comment on `cell`, or a text box if that is empty.
    fn add_text(&mut self, cell: &str, text: &str) {
        let Some((row, _)) = position(cell) else { return self.boxes.push(text.into()) };
        self.boxes.push(format!("Kommentar zu {cell}: {text}"));
        self.comments.entry(row + 1).or_default().push(text.replace('\n', "; "));
    }
}

/// Excel puts a notice for its older versions before a comment that can be replied to. In each
/// language it starts with a name in brackets, and ends with the same link.
fn without_thread_notice(text: &str) -> String {
    let parts = text.split_once("linkid=870924").and_then(|(notice, comment)| {
        Some(format!("{}{}", notice.split_once('[')?.0, comment.trim_start()))
    });
    parts.unwrap_or_else(|| text.into())
}

/// The id, the type and the path of each part that the one at `path` refers to.
fn links(archive: &mut Archive, path: &str) -> Vec<(String, String, String)> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut links = Vec::new();
    walk(archive, &format!("{folder}/_rels/{name}.rels"), |step| {
        let Step::Open("Relationship", tag) = step else { return };
        let target = attribute(tag, "Target");
        let mut parts: Vec<_> = folder.split('/').filter(|_| !target.starts_with('/')).collect();
        for part in target.split('/').filter(|part| !part.is_empty()) {
            match part {
                ".." => parts.truncate(parts.len().saturating_sub(1)),
                _ => parts.push(part),
            }
        }
        links.push((attribute(tag, "Id"), attribute(tag, "Type"), parts.join("/")));
    });
    links
}

fn walk(archive: &mut Archive, path: &str, mut visit: impl FnMut(Step)) -> Option<()> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(path).ok()?));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) => visit(Step::Open(tag.local_name().as_ref(), &tag)),
            Event::End(tag) => visit(Step::Close(tag.local_name().as_ref())),
            Event::Text(text) => visit(Step::Text(&text.xml10_content())),
            Event::GeneralRef(name) => {
                visit(Step::Text(&unescape(&format!("&{};", name.xml10_content())).ok()?));
            }
            Event::Eof => return Some(()),
            _ => {}
        }
        buffer.clear();
    }
}

/// Empty if it is absent.
fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.attributes().flatten().find(|it| it.key.local_name().as_ref() == name);
    let value =
        found.and_then(|it| Some(it.normalized_value(XmlVersion::Implicit1_0).ok()?.into()));
    value.unwrap_or_default()
}

fn is_hidden(tag: &BytesStart) -> bool {
    matches!(attribute(tag, "hidden").as_str(), "1" | "true")
}

/// The row and column, from 0, of a cell such as `B7`.
fn position(name: &str) -> Option<(u32, u32)> {
    let (letters, digits) = name.split_at(name.find(|it: char| it.is_ascii_digit())?);
    let column = letters.chars().try_fold(0_u32, |column, letter| {
        column.checked_mul(26)?.checked_add(letter.to_digit(36)? - 9)
    });
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column?.checked_sub(1)?))
}

fn area(name: &str) -> Option<Dimensions> {
    let (start, end) = name.split_once(':')?;
    Some(Dimensions { start: position(start)?, end: position(end)? })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_threaded_comment_loses_only_excels_notice() {
        let text = "Kommentar zu F7: [Kommentarthread]\n\nWeitere Informationen: \
                    https://go.microsoft.com/fwlink/?linkid=870924\n\nKommentar: 5 [kg]";
        assert_eq!(super::without_thread_notice(text), "Kommentar zu F7: Kommentar: 5 [kg]");
        assert_eq!(super::without_thread_notice("A1: 5 [kg]"), "A1: 5 [kg]");
    }
}
