//! What on a page only steers or decorates it, or is hidden for good.

use std::collections::HashSet;

use htmd::node::Node;
use senn_core::text::is_one_of;

use super::{attribute, is};

const TAGS: &str = "head script style noscript template nav menu dialog canvas iframe object \
                    audio video del s strike annotation datalist";
const ROLES: &str = "navigation banner contentinfo search menu menubar dialog alertdialog";
const NAMES: &str = "nav navbar navigation menu breadcrumb breadcrumbs cookie-banner";
/// Parts of the names that pages give to what unfolds.
const FOLD_NAMES: [&str; 6] = ["accordion", "collapse", "faq", "answer", "tab-pane", "toggle"];
/// With these a control names what it unfolds.
const POINTERS: [&str; 3] = ["aria-controls", "data-target", "data-bs-target"];

pub struct Unread {
    /// The ids of the sections that a click unfolds.
    folded: HashSet<String>,
}

impl Unread {
    pub fn of(root: &Node) -> Unread {
        let mut folded = HashSet::new();
        root.find(|node| {
            for ids in POINTERS.iter().filter_map(|pointer| node.attr(pointer)) {
                folded
                    .extend(ids.split_whitespace().map(|id| id.trim_start_matches('#').to_owned()));
            }
            false
        });
        Unread { folded }
    }

    pub fn has(&self, node: &Node) -> bool {
        let names = format!("{} {}", attribute(node, "id"), attribute(node, "class"));
        let is_named = |listed| names.split_whitespace().any(|name| is_one_of(listed, name));
        let is_in =
            |tags| std::iter::successors(node.parent(), Node::parent).any(|outer| is(&outer, tags));
        is(node, TAGS)
            || is_one_of(ROLES, &attribute(node, "role"))
            || (is(node, "button") && !self.unfolds(node))
            || (is_hidden(node) && !self.is_folded(node))
            || (is(node, "footer") && !is_in("main article section blockquote figure"))
            || (is(node, "div ul ol span") && is_named(NAMES))
            // In a cell, the text for screen readers is what its icon means.
            || (is_named("sr-only") && !is_in("td"))
    }

    /// Whether a button is the title of a section.
    fn unfolds(&self, button: &Node) -> bool {
        let is_menu =
            button.attr("aria-haspopup").is_some() || attribute(button, "class").contains("nav");
        let is_heading =
            button.parent().is_some_and(|outer| is(&outer, "h1 h2 h3 h4 h5 h6 dt summary"));
        is_heading
            || (!is_menu
                && (button.attr("aria-expanded").is_some()
                    || has_fold_name(button)
                    || attribute(button, "role") == "tab"))
    }

    fn is_folded(&self, node: &Node) -> bool {
        let mut before = std::iter::successors(node.prev_sibling(), Node::prev_sibling);
        let is_switch = |node: &Node| {
            node.attr("aria-expanded").is_some()
                || node.attr("onclick").is_some()
                || has_fold_name(node)
        };
        self.folded.contains(&attribute(node, "id"))
            || attribute(node, "hidden") == "until-found"
            || attribute(node, "role") == "tabpanel"
            || has_fold_name(node)
            || before.find(|node| node.tag_name().is_some()).is_some_and(|title| {
                is_switch(&title) || title.children().iter().any(|it| is_switch(&it))
            })
    }
}

fn is_hidden(node: &Node) -> bool {
    let style = attribute(node, "style").replace(' ', "").to_lowercase();
    node.attr("hidden").is_some()
        || ["display:none", "visibility:hidden", "line-through"]
            .iter()
            .any(|rule| style.contains(rule))
}

fn has_fold_name(node: &Node) -> bool {
    node.attr("class").is_some_and(|names| FOLD_NAMES.iter().any(|part| names.contains(part)))
}
