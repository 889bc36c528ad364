//! Reads the stored files of every workspace whose key is at hand.

use senn_core::owner::{self, CheckQuery, DocumentOperations, KNOWLEDGE_BASE, OWN_DOCUMENTS};
use senn_core::{Code, ListQuery, Nothing, Secret};

use super::{Finding, Status, fault, skipped};
use crate::cli::client::Client;
use crate::cli::commands::repair::{all_pages, names, unconfirmed};
use crate::cli::failure::Result;
use crate::cli::keys::program_for;
use crate::cli::output::text;

/// A workspace or the knowledge base.
struct Place {
    name: String,
    key: Secret,
    operations: &'static DocumentOperations,
    /// How a command starts that acts on it.
    program: String,
}

/// Each key is one that has been seen to work.
pub async fn check(
    client: &Client,
    operator_key: Option<Secret>,
    owner_key: Option<Secret>,
) -> Result<Finding> {
    let mut places = workspaces(client, owner_key).await?;
    let mut notes = Vec::new();
    if let Some(key) = operator_key {
        let all = client.list(&owner::LIST_WORKSPACES, ListQuery::default()).await?;
        let unread = all.len().saturating_sub(places.len()) as u64;
        let reason =
            || format!("Not read, for want of an owner key: {}.", text::count(unread, "workspace"));
        notes.extend((unread > 0 && !client.credentials.names_workspace()).then(reason));
        let (name, program) = ("the knowledge base".into(), "senn".into());
        places.push(Place { name, key, operations: &KNOWLEDGE_BASE, program });
    }
    if places.is_empty() {
        return skipped("It needs the operator key or an owner key.");
    }

    let (mut files, mut faults) = (0, Vec::new());
    for Place { name, key, operations, program } in &places {
        let page = async |cursor| {
            client.call_as(key, operations.check, &CheckQuery { cursor }, None).await
        };
        let found = all_pages("Reading", page).await?;
        files += found.files as u64;
        if !found.damage.is_empty() {
            let shelf =
                if std::ptr::eq(*operations, &KNOWLEDGE_BASE) { " --knowledge-base" } else { "" };
            let damage = names(&found.damage);
            faults.push(format!(
                "Missing or altered in {name}: {damage}. Run `{program} repair{shelf}`."
            ));
        } else if found.has_unconfirmed_records {
            faults.push(format!("In {name}: {}", unconfirmed(program)));
        }
    }
    if !faults.is_empty() {
        return Err(fault([faults, notes].concat().join(" ")));
    }
    let read: Vec<_> = places.iter().map(|place| place.name.as_str()).collect();
    notes.insert(
        0,
        format!("{} read whole, of {}.", text::count(files, "stored file"), read.join(", ")),
    );
    Ok((Status::Passed, notes.join(" ")))
}

/// That of the owner key, and unless one was asked for by name, all whose keys are saved.
async fn workspaces(client: &Client, owner_key: Option<Secret>) -> Result<Vec<Place>> {
    let credentials = &client.credentials;
    let mut keys = Vec::from_iter(owner_key.map(|key| (key, credentials.program())));
    if !credentials.names_workspace() {
        let saved = credentials.keyring.workspaces().unwrap_or_default().into_iter();
        keys.extend(saved.map(|it| (it.owner_key, program_for(Some(&it.name)))));
    }
    let mut places = Vec::<Place>::new();
    for (key, program) in keys {
        let name = match client.call_as(&key, &owner::GET_WORKSPACE, &Nothing {}, None).await {
            // It has been deleted or rotated from elsewhere.
            Err(failure) if failure.is(Code::InvalidToken) => continue,
            workspace => workspace?.name,
        };
        if places.iter().all(|place| place.name != name) {
            places.push(Place { name, key, operations: &OWN_DOCUMENTS, program });
        }
    }
    Ok(places)
}
