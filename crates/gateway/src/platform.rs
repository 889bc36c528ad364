//! The parts of the agent API that servers and agents can be given.

use senn_core::gateway::Service;
use senn_core::{Access, Row, Scope, agent};

/// A service's operations, in the table's order.
pub fn rows(service: Service) -> impl Iterator<Item = &'static Row> {
    agent::OPERATIONS.iter().copied().filter(move |row| match service {
        Service::Records => is_of_collection(row),
        Service::Knowledge => !is_of_collection(row),
        Service::Workspace => true,
    })
}

pub fn describe(service: Service) -> &'static str {
    match service {
        Service::Records => "Lists and reads the farm's documents and its six kinds of records.",
        Service::Knowledge => "Searches, answers questions, writes reports and takes documents.",
        Service::Workspace => "All of records and knowledge.",
    }
}

/// The operations that only read the farm's data, which an agent can be given.
pub fn read_rows() -> impl Iterator<Item = &'static Row> {
    rows(Service::Records).chain([&agent::SEARCH.row])
}

pub fn scope(row: &Row) -> Option<Scope> {
    let Access::Agent(scope) = row.access else { return None };
    Some(scope)
}

fn is_of_collection(row: &Row) -> bool {
    let of_records = agent::RECORDS.iter().flat_map(|it| [&it.list.row, &it.get.row]);
    of_records
        .chain([&agent::LIST_DOCUMENTS.row, &agent::GET_DOCUMENT.row])
        .any(|it| it.name == row.name)
}
