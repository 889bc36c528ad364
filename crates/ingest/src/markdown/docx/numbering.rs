//! Word's automatic numbers, which a file does not hold as text.

use std::collections::{HashMap, HashSet};

use super::styles::Styles;
use crate::markdown::symbols;
use crate::markdown::typography::numeral;
use crate::markdown::xml::Element;

const LEVELS: usize = 9;

pub struct Numbering<'a> {
    styles: &'a Styles<'a>,
    lists: HashMap<usize, &'a Element>,
    definitions: HashMap<&'a str, &'a Element>,
    /// Lists of one definition share their counters.
    counters: HashMap<&'a str, [Option<usize>; LEVELS]>,
    /// The levels of lists that have had an item, and so have used their own start.
    begun: HashSet<(usize, usize)>,
}

impl<'a> Numbering<'a> {
    pub fn new(part: &'a Element, styles: &'a Styles<'a>) -> Self {
        let list = |list: &'a Element| Some((list.attribute("numId").parse().ok()?, list));
        let definition = |element: &'a Element| (element.attribute("abstractNumId"), element);
        Numbering {
            styles,
            lists: part.all("num").filter_map(list).collect(),
            definitions: part.all("abstractNum").map(definition).collect(),
            counters: HashMap::new(),
            begun: HashSet::new(),
        }
    }

    /// Counts a paragraph. Returns its depth and marker, if it has one.
    pub fn next(&mut self, paragraph: &Element) -> Option<(usize, String)> {
        let id = self.styles.number(paragraph, "pPr/numPr/numId")?;
        let depth = self.styles.number(paragraph, "pPr/numPr/ilvl").unwrap_or(0).min(LEVELS - 1);
        let list = *self.lists.get(&id)?;
        let definition = self.definition(list)?;
        let level = |depth| {
            let own = at_depth(list, "lvlOverride", depth).and_then(|own| own.find("lvl"));
            own.or_else(|| at_depth(definition, "lvl", depth))
        };
        let number = |element: Option<&Element>, path| element?.value(path)?.parse::<usize>().ok();
        let start = |depth| number(level(depth), "start").unwrap_or(0);

        let counters = self.counters.entry(definition.attribute("abstractNumId")).or_default();
        let own_start = number(at_depth(list, "lvlOverride", depth), "startOverride");
        let restart = own_start.filter(|_| self.begun.insert((id, depth)));
        let following = counters[depth].map(|last| last.saturating_add(1));
        counters[depth] = restart.or(following).or(own_start);
        for (other, counter) in counters.iter_mut().enumerate() {
            if other <= depth {
                counter.get_or_insert_with(|| start(other));
            } else if number(level(other), "lvlRestart").is_none_or(|after| depth < after) {
                *counter = None;
            }
        }

        let own_level = level(depth)?;
        let mut marker = own_level.value("lvlText")?.trim().to_owned();
        if own_level.value("numFmt") == Some("bullet") {
            let font = own_level.find("rPr/rFonts").map_or("", |fonts| fonts.attribute("ascii"));
            // A list's bullet may be a box, ticked or not.
            return Some(match symbols::meaning(font, marker.chars().next()?) {
                tick @ ('☐' | '☑' | '☒' | '✗') => (depth, format!("- {tick}")),
                _ => (depth, "-".into()),
            });
        }
        for (outer, counter) in counters.iter().enumerate().take(depth + 1) {
            let format = level(outer).and_then(|level| level.value("numFmt"));
            let format = format.filter(|_| !own_level.is_on("isLgl"));
            marker = marker.replace(&format!("%{}", outer + 1), &shown((*counter)?, format));
        }
        (!marker.is_empty()).then_some((depth, marker))
    }

    fn definition(&self, list: &Element) -> Option<&'a Element> {
        let of = |list: &Element| self.definitions.get(list.value("abstractNumId")?).copied();
        let own = of(list)?;
        let mut linked = self.styles.chain(own.value("numStyleLink"));
        match linked.find_map(|style| style.value("pPr/numPr/numId")) {
            Some(id) => of(self.lists.get(&id.parse().ok()?)?),
            None => Some(own),
        }
    }
}

fn at_depth<'a>(outer: &'a Element, name: &'a str, depth: usize) -> Option<&'a Element> {
    outer.all(name).find(|level| level.attribute("ilvl").parse() == Ok(depth))
}

fn shown(number: usize, format: Option<&str>) -> String {
    match format.unwrap_or_default() {
        "none" => String::new(),
        "decimalZero" => format!("{number:02}"),
        "lowerLetter" => numeral(number, "a"),
        "upperLetter" => numeral(number, "A"),
        "lowerRoman" => numeral(number, "i"),
        "upperRoman" => numeral(number, "I"),
        _ => number.to_string(),
    }
}
