//! The properties that paragraphs and runs inherit from their styles.

use std::collections::HashMap;

use crate::markdown::xml::Element;

/// Ends the search in styles that are based on each other.
const LONGEST_CHAIN: usize = 16;
/// The outline level of running text.
const NO_HEADING: usize = 9;

pub struct Styles<'a>(HashMap<&'a str, &'a Element>);

impl<'a> Styles<'a> {
    pub fn new(part: &'a Element) -> Self {
        Styles(part.all("style").map(|style| (style.attribute("styleId"), style)).collect())
    }

    /// A style, and those that it is based on.
    pub fn chain(&self, id: Option<&str>) -> impl Iterator<Item = &'a Element> + use<'_, 'a> {
        let style = |id: Option<&str>| self.0.get(id?).copied();
        std::iter::successors(style(id), move |last| style(last.value("basedOn")))
            .take(LONGEST_CHAIN)
    }

    /// The name of a paragraph's style. Unlike its id, it is English in every edition of Word.
    pub fn name(&self, paragraph: &Element) -> String {
        let style = self.chain(paragraph.value("pPr/pStyle")).next();
        style.and_then(|style| style.value("name")).unwrap_or_default().to_lowercase()
    }

    /// A number among a paragraph's properties.
    pub fn number(&self, paragraph: &Element, path: &str) -> Option<usize> {
        let inherited = || self.chain(paragraph.value("pPr/pStyle")).find_map(|s| s.value(path));
        paragraph.value(path).or_else(inherited)?.parse().ok()
    }

    pub fn heading_level(&self, paragraph: &Element) -> Option<usize> {
        match self.number(paragraph, "pPr/outlineLvl") {
            Some(level) => (level < NO_HEADING).then(|| level + 1),
            None => {
                self.name(paragraph).strip_prefix("heading ")?.parse::<u8>().ok().map(Into::into)
            }
        }
    }

    /// Whether a table's style has a look for a header row, and the table uses it.
    pub fn sets_first_row_apart(&self, table: &Element) -> bool {
        const FIRST_ROW: u16 = 0x20;
        let is_used = table.find("tblPr/tblLook").is_some_and(|look| {
            matches!(look.attribute("firstRow"), "1" | "true")
                || u16::from_str_radix(look.attribute("val"), 16)
                    .is_ok_and(|it| it & FIRST_ROW != 0)
        });
        let mut looks =
            self.chain(table.value("tblPr/tblStyle")).flat_map(|it| it.all("tblStylePr"));
        is_used && looks.any(|look| look.attribute("type") == "firstRow")
    }

    /// The run itself or the nearest style that sets a property of it.
    pub fn holder<'b>(
        &self,
        paragraph: &Element,
        run: &'b Element,
        path: &str,
    ) -> Option<&'b Element>
    where
        'a: 'b,
    {
        let sets_it = |holder: &&Element| holder.find(path).is_some();
        let styles = self.chain(run.value("rPr/rStyle"));
        let mut styles = styles.chain(self.chain(paragraph.value("pPr/pStyle")));
        Some(run).filter(sets_it).or_else(|| styles.find(sets_it))
    }

    pub fn is_on(&self, paragraph: &Element, run: &Element, path: &str) -> bool {
        self.holder(paragraph, run, path).is_some_and(|holder| holder.is_on(path))
    }
}
