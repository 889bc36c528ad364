//! The parts of the agent API that servers and agents can be given.

use senn_core::gateway::Service;
use senn_core::{Access, Row, agent};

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
        Service::Records => {
            "Lists, reads and queries the farm's documents, tables and records, writes records, and tells releases."
        }
        Service::Knowledge => "Searches, answers questions, writes reports and takes documents.",
        Service::Workspace => "All of records and knowledge.",
    }
}

/// The operations that only read the farm's data, which an agent can be given.
pub fn read_rows() -> impl Iterator<Item = &'static Row> {
    rows(Service::Records)
        .filter(|row| matches!(row.access, Access::Agent(_)))
        .chain([&agent::SEARCH.row])
}

fn is_of_collection(row: &Row) -> bool {
    let of_records = agent::RECORDS
        .iter()
        .flat_map(|it| [&it.list.row, &it.get.row, &it.create.row, &it.update.row]);
    of_records
        .chain([&agent::LIST_DOCUMENTS.row, &agent::GET_DOCUMENT.row])
        .chain([
            &agent::LIST_TABLES.row,
            &agent::QUERY.row,
            &agent::GET_RELEASES.row,
            &agent::GET_AGENDA.row,
        ])
        .any(|it| it.name == row.name)
}

/// The scopes that an agent with these tools uses.
pub fn scopes_of_agent(tools: &[String]) -> std::collections::BTreeSet<senn_core::Scope> {
    let rows = read_rows().filter(|row| tools.iter().any(|it| it == row.name));
    rows.flat_map(|row| row.access.scopes()).copied().chain([senn_core::Scope::Ask]).collect()
}
