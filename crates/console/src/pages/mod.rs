//! The pages of an owner who is signed in. Each runs operations, and fills a template.

pub mod apps;
pub mod ask;
pub mod documents;
pub mod imports;
pub mod records;
pub mod reports;
pub mod servers;
mod sources;
pub mod upstream;
pub mod usage;

use crate::visit::Owner;

/// Each entry of the menu: its path, its label, and the folders whose pages belong to it.
const SECTIONS: [(&str, &str, &[&str]); 7] = [
    ("/console", "Fragen", &["", "answers"]),
    ("/console/reports", "Berichte", &["reports"]),
    ("/console/documents", "Dokumente", &["documents"]),
    ("/console/records", "Aufzeichnungen", &["records", "imports"]),
    ("/console/apps", "Apps", &["apps"]),
    ("/console/usage", "Verbrauch", &["usage"]),
    ("/console/servers", "Gateway", &["servers"]),
];

/// The menu's paths and labels, and whether each is where the owner is.
pub fn sections(owner: &Owner) -> [(&'static str, &'static str, bool); 7] {
    let folder = owner.visit.request.uri().path().split('/').nth(2).unwrap_or_default();
    SECTIONS.map(|(path, label, folders)| (path, label, folders.contains(&folder)))
}
