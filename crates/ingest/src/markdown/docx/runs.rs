//! The text of one paragraph.

use super::equation;
use super::styles::Styles;
use crate::markdown::xml::Element;
use crate::markdown::{symbols, typography};

/// Text that is hidden or struck out does not count.
const VOID: [&str; 3] = ["rPr/vanish", "rPr/strike", "rPr/dstrike"];

pub struct Runs<'a> {
    styles: &'a Styles<'a>,
    earlier_notes: usize,
    /// A superscript or subscript that may go on in the next run.
    raised: String,
    lowered: String,
    pub text: String,
    pub is_all_bold: bool,
    /// References to footnotes and endnotes, with their numbers.
    pub notes: Vec<(usize, &'a Element)>,
    pub text_boxes: Vec<&'a Element>,
}

/// Deleted text, properties, a second copy for older programs, or an empty field's prompt.
pub fn is_left_out(element: &Element) -> bool {
    matches!(element.name.as_str(), "del" | "moveFrom" | "pPr" | "rPr" | "Fallback" | "rt")
        || element.is_on("sdtPr/showingPlcHdr")
}

impl<'a> Runs<'a> {
    pub fn new(styles: &'a Styles<'a>, text: String, earlier_notes: usize) -> Self {
        let (notes, text_boxes, raised) = (Vec::new(), Vec::new(), String::new());
        Runs {
            styles,
            earlier_notes,
            raised,
            lowered: String::new(),
            text,
            is_all_bold: true,
            notes,
            text_boxes,
        }
    }

    pub fn read(&mut self, paragraph: &Element, outer: &'a Element) {
        self.read_children(paragraph, outer);
        self.end_raised();
    }

    fn read_children(&mut self, paragraph: &Element, outer: &'a Element) {
        for element in outer.children.iter().filter(|element| !is_left_out(element)) {
            match element.name.as_str() {
                "r" if VOID.iter().any(|path| self.styles.is_on(paragraph, element, path)) => {}
                "t" => self.push_run(paragraph, outer, &element.text),
                "tab" | "ptab" => self.push(" "),
                "br" | "cr" => self.push("\n"),
                "noBreakHyphen" => self.push("-"),
                "sym" => {
                    let code = u32::from_str_radix(element.attribute("char"), 16).ok();
                    // Either form of the code means the same sign.
                    let code = code.map(|code| if code < 0x100 { code + 0xf000 } else { code });
                    let sign = code.and_then(char::from_u32);
                    self.push(&String::from_iter(
                        sign.map(|it| symbols::meaning(element.attribute("font"), it)),
                    ));
                }
                "ddList" => {
                    let chosen = element.value("result").or(element.value("default"));
                    let entry = element
                        .all("listEntry")
                        .nth(chosen.and_then(|it| it.parse().ok()).unwrap_or(0));
                    self.push(entry.map_or("", |entry| entry.attribute("val")));
                }
                "oMath" | "oMathPara" => {
                    self.end_raised();
                    self.is_all_bold = false;
                    equation::push(element, &mut self.text);
                }
                "checkBox" => {
                    let state =
                        if element.find("checked").is_some() { "checked" } else { "default" };
                    self.push(if element.is_on(state) { "☒" } else { "☐" });
                }
                "footnoteReference" | "endnoteReference" => {
                    let number = self.earlier_notes + self.notes.len() + 1;
                    self.push(&format!(" [{number}]"));
                    self.notes.push((number, element));
                }
                "txbxContent" => self.text_boxes.push(element),
                // A footnote's next paragraph.
                "p" => {
                    self.push(" ");
                    self.read_children(paragraph, element);
                }
                _ => self.read_children(paragraph, element),
            }
        }
    }

    fn push_run(&mut self, paragraph: &Element, run: &Element, text: &str) {
        self.is_all_bold &= text.trim().is_empty() || self.styles.is_on(paragraph, run, "rPr/b");
        let property = |path| self.styles.holder(paragraph, run, path)?.find(path);
        let font = property("rPr/rFonts").map_or("", |fonts| fonts.attribute("ascii"));
        let shown =
            |character| if character == '\n' { ' ' } else { symbols::meaning(font, character) };
        let text: String = text.chars().map(shown).collect();
        // A digit may also be raised by hand, in half points.
        let rise =
            property("rPr/position").and_then(|it| it.attribute("val").parse().ok()).unwrap_or(0);
        let is_raised = rise > 3 && text.len() < 3 && self.text.ends_with(char::is_alphanumeric);
        match property("rPr/vertAlign").map(|position| position.attribute("val")) {
            Some("subscript") => self.lowered.push_str(&text),
            position if position == Some("superscript") || is_raised => self.raised.push_str(&text),
            _ => self.push(&text),
        }
    }

    fn push(&mut self, text: &str) {
        self.end_raised();
        self.text.push_str(text);
    }

    fn end_raised(&mut self) {
        typography::push_raised(&mut self.text, &std::mem::take(&mut self.raised));
        typography::push_lowered(&mut self.text, &std::mem::take(&mut self.lowered));
    }
}
