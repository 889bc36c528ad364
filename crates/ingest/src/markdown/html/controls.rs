//! What a page says without text: ticks, choices, filled fields and icons.

use htmd::node::Node;
use senn_core::text::is_one_of;

use super::{attribute, is};

/// A longer description is that of a photo, and not the word that an icon stands for.
const LONGEST_ICON_CHARS: usize = 40;
/// How far above an icon its cell or item may be.
const DEEPEST_WRAPPING: usize = 4;

/// The words of an element that has no text to read. `None` for any other.
pub fn shown(node: &Node) -> Option<String> {
    match node.tag_name()? {
        "input" => Some(match attribute(node, "type").to_lowercase().as_str() {
            "checkbox" | "radio" => if node.attr("checked").is_some() { "☒" } else { "☐" }.into(),
            kind if is_one_of("hidden password submit button reset image file search", kind) => {
                String::new()
            }
            _ => attribute(node, "value"),
        }),
        "select" => {
            let mut chosen = Vec::new();
            node.find(|option| {
                let label = option.first_child().filter(|_| option.attr("selected").is_some());
                chosen.extend(label.and_then(|label| Some(label.text()?.trim().to_owned())));
                false
            });
            Some(chosen.join(", "))
        }
        "img" | "svg" => Some(icon(node).unwrap_or_default()),
        "i" | "span" if node.children().is_empty() => icon(node),
        _ => None,
    }
}

/// In a cell or an item, a small picture often stands for yes or no.
fn icon(node: &Node) -> Option<String> {
    let mut around = std::iter::successors(node.parent(), Node::parent).take(DEEPEST_WRAPPING);
    around.find(|outer| is(outer, "td th li dd"))?;
    let title = node
        .find(|inner| is(inner, "title"))
        .and_then(|title| Some(title.first_child()?.text()?.to_string()));
    let labels = ["alt", "aria-label", "title"].map(|name| attribute(node, name));
    let is_label =
        |label: &String| (1..=LONGEST_ICON_CHARS).contains(&label.trim().chars().count());
    let names = attribute(node, "class");
    let is_named = |listed| names.split([' ', '-', '_']).any(|part| is_one_of(listed, part));
    let sign = [("times xmark cross close x", "✗"), ("check checkmark tick", "✓")]
        .into_iter()
        .find(|it| is_named(it.0));
    labels.into_iter().chain(title).find(is_label).or(sign.map(|it| it.1.into()))
}
