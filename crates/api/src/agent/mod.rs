//! The agent API's handlers. Each module has a `mount` for the functions that serve it.

pub mod ask;
pub mod documents;
mod records;
pub mod research;
mod tables;
pub mod training;
mod writes;

use crate::Api;

/// Mounts the whole table.
pub fn mount(api: &mut Api) {
    ask::mount(api);
    mount_collections(api);
    research::mount(api);
    training::mount(api);
}

/// Mounts the list and the read of all seven collections.
pub fn mount_collections(api: &mut Api) {
    documents::mount(api);
    records::mount(api);
}
