//! The handlers of the owner API: workspaces and keys, tokens, documents, records and usage.

mod backup;
mod changes;
mod documents;
mod editing;
mod imports;
mod integrity;
mod journal_workbook;
mod records;
mod stored_pages;
mod tokens;
mod usage;
mod workspaces;

use senn_api::Api;

/// Mounts the whole table.
pub fn mount(api: &mut Api) {
    workspaces::mount(api);
    tokens::mount(api);
    documents::mount(api);
    backup::mount(api);
    integrity::mount(api);
    imports::mount(api);
    records::mount(api);
    changes::mount(api);
    usage::mount(api);
}
