//! The pages of an owner who is signed in. Each runs operations, and fills a template.

mod animal;
pub mod apps;
pub mod ask;
pub mod calendar;
pub mod changes;
mod collection;
mod confirmation;
pub mod documents;
pub mod editing;
pub mod imports;
pub mod mapping;
pub mod records;
mod releases;
pub mod reports;
mod saved;
pub mod servers;
mod sources;
pub mod start;
pub mod tables;
pub mod uploads;
pub mod upstream;
pub mod usage;

use crate::visit::Owner;

/// Each entry of the menu: its path, its label, and the folders whose pages belong to it.
const SECTIONS: [(&str, &str, &[&str]); 8] = [
    ("/console", "Heute", &["", "answers", "treatment"]),
    ("/console/documents", "Dokumente", &["documents"]),
    ("/console/records", "Aufzeichnungen", &["records", "imports", "tables"]),
    ("/console/changes", "Änderungen", &["changes", "holds"]),
    ("/console/reports", "Berichte", &["reports"]),
    ("/console/apps", "Apps", &["apps"]),
    ("/console/usage", "Verbrauch", &["usage"]),
    ("/console/servers", "Gateway", &["servers"]),
];

/// The menu's paths and labels, and whether each is where the owner is.
pub fn sections(owner: &Owner) -> [(&'static str, &'static str, bool); 8] {
    let folder = owner.visit.request.uri().path().split('/').nth(2).unwrap_or_default();
    SECTIONS.map(|(path, label, folders)| (path, label, folders.contains(&folder)))
}
