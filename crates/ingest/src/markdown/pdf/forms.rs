//! What was typed into a form's fields or onto the page, which is not among a page's text.

use hayro::hayro_interpret::RectExt;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Rect;

use super::lines::Line;
use super::strings::decode;

const HIDDEN: u32 = 1 << 1 | 1 << 5;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// Ends the search in fields that are each other's parents.
const MOST_ANCESTORS: usize = 16;

pub struct Field {
    pub text: String,
    /// In the file's own positions.
    pub area: Rect,
}

pub fn fields(page: &Page) -> Vec<Field> {
    let field = |annotation: Dict| {
        let text = shown(&annotation)?.split_whitespace().collect::<Vec<_>>().join(" ");
        let area = annotation.get::<object::Rect>("Rect")?.to_kurbo();
        let is_shown = annotation.get::<u32>("F").unwrap_or(0) & HIDDEN == 0;
        (is_shown && !text.is_empty()).then_some(Field { text, area })
    };
    let annotations = page.raw().get::<Array>("Annots");
    annotations.iter().flat_map(Array::filter_iter::<Dict>).filter_map(field).collect()
}

impl Field {
    /// The value as a line in `area`, on the baseline of the nearest text beside it.
    pub fn into_line(self, area: Rect, lines: &[Line]) -> Line {
        let [left, top, right, bottom] = [area.x0, area.y0, area.x1, area.y1].map(|at| at as f32);
        let distance = |line: &&Line| (left - line.right).max(line.left - right).max(0.0) as u32;
        let beside =
            lines.iter().filter(|line| (top..bottom.min(top + 24.0)).contains(&line.middle()));
        let size = (bottom - top).clamp(6.0, 10.0);
        let (baseline, size, order) = match beside.min_by_key(distance) {
            Some(label) => (label.baseline, label.size, label.order),
            None => (bottom.min(top + size * 1.2), size, lines.len()),
        };
        let width = (self.text.chars().count().max(2) as f32 * size * 0.5).min(right - left);
        let line = Line::new(self.text, left..left + width, baseline, size);
        Line { order, is_spread: true, has_one_font: false, ..line }
    }
}

fn shown(annotation: &Dict) -> Option<String> {
    if annotation.get::<Name>("Subtype")?.as_str() == "FreeText" {
        return text(annotation.get("Contents")?);
    }
    let inherited = |key: &str| {
        let fields = std::iter::successors(Some(annotation.clone()), |field| field.get("Parent"));
        fields.take(MOST_ANCESTORS).find_map(|field| field.get::<Object>(key))
    };
    let flags = inherited("Ff").and_then(Object::into_i32).unwrap_or(0).cast_unsigned();
    match inherited("FT")?.into_name()?.as_str() {
        "Tx" if flags & PASSWORD == 0 => text(inherited("V")?),
        "Ch" => {
            let options = inherited("Opt").and_then(Object::into_array);
            let chosen = texts(inherited("V")?).into_iter();
            Some(chosen.map(|value| label(options.as_ref(), value)).collect::<Vec<_>>().join(", "))
        }
        "Btn" if flags & PUSH_BUTTON == 0 => {
            // Without a state of its own, a button is on if it has a look for the field's value.
            let looks = annotation.get::<Dict>("AP").and_then(|looks| looks.get::<Dict>("N"));
            let has_look = |value: &Name| looks.as_ref().is_none_or(|all| all.contains_key(value));
            let value = || inherited("V")?.into_name().filter(has_look);
            let state = annotation.get::<Name>("AS").or_else(value);
            Some(if state.is_some_and(|state| state.as_str() != "Off") { "☒" } else { "☐" }.into())
        }
        _ => None,
    }
}

/// An option is its label, or a pair of the value to export and the label.
fn label(options: Option<&Array>, value: String) -> String {
    let mut options = options.into_iter().flat_map(Array::filter_iter::<Object>).map(texts);
    let chosen = options.find(|option| option.first() == Some(&value));
    chosen.and_then(|mut option| option.pop()).unwrap_or(value)
}

fn texts(object: Object) -> Vec<String> {
    match object {
        Object::Array(all) => all.filter_iter::<Object>().filter_map(text).collect(),
        one => text(one).into_iter().collect(),
    }
}

fn text(object: Object) -> Option<String> {
    match object {
        Object::String(text) => Some(decode(text.as_bytes())),
        Object::Stream(text) => Some(decode(&text.decoded().ok()?)),
        Object::Name(name) => Some(name.as_str().into()),
        _ => None,
    }
}
