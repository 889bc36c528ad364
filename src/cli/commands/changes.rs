//! `senn changes` and `senn undo`.

use std::collections::BTreeMap;

use senn_core::owner::{self, Action, ById, Change, ChangedRecord, ListChanges};
use senn_core::{Code, limits};

use crate::cli::client::Client;
use crate::cli::consent::asking_first;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, text};

/// The records of one change that people are shown.
const SHOWN: usize = 30;

#[derive(clap::Args)]
pub struct Changes {
    /// Show this change, with all its old and new values
    id: Option<String>,
}

#[derive(clap::Args)]
pub struct Undo {
    /// The change, as `senn changes` lists it [default: the last that is not undone]
    id: Option<String>,
    /// Go on even if that removes or departs more than a fifth of a collection
    #[arg(long)]
    yes: bool,
}

impl Changes {
    pub async fn run(self, client: &Client) -> Result<Report> {
        if let Some(id) = self.id {
            let change = client.call(&owner::GET_CHANGE, &ById { id }).await?;
            return Report::new("Change", &change, describe(&change, usize::MAX).join("\n"));
        }
        let changes = list(client).await?;
        let shown: Vec<_> =
            changes.iter().map(|change| describe(change, SHOWN).join("\n")).collect();
        let text = if changes.is_empty() {
            "No record has changed in the last 30 days.".into()
        } else {
            shown.join("\n\n")
        };
        Report::list("ChangeList", &changes, text)
    }
}

impl Undo {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let id = match self.id {
            Some(id) => id,
            None => {
                // Repeating the command goes further back, and does not take the last undo back.
                let last = list(client)
                    .await?
                    .into_iter()
                    .find(|it| it.undone_by.is_none() && it.action != Action::Undo);
                last.ok_or_else(|| Failure::new(Code::NotFound, "There is no change to undo."))?
                    .id
                    .to_string()
            }
        };
        let change = client.call(&owner::GET_CHANGE, &ById { id: id.clone() }).await?;
        let shown = Report::new("Change", &change, describe(&change, SHOWN).join("\n"))?;
        let undo = async |yes| {
            client.call(&owner::UNDO_CHANGE, &owner::Undo { id: id.clone(), yes }).await
        };
        match asking_first(self.yes, undo).await {
            Ok(undone) => {
                let lines = [shown.text, format!("Undone, as the change {}.", undone.id)]
                    .into_iter()
                    .chain(text::held(&undone.held));
                Report::new("ChangeUndone", &undone, lines.collect::<Vec<_>>().join("\n"))
            }
            Err(failure) => Err(failure.after(shown)),
        }
    }
}

async fn list(client: &Client) -> Result<Vec<Change>> {
    let (mut changes, mut query) =
        (Vec::new(), ListChanges { limit: Some(limits::MOST_PAGE_ITEMS), cursor: None });
    loop {
        let page = client.call(&owner::LIST_CHANGES, &query).await?;
        query.cursor = page.next_cursor.and_then(|cursor| cursor.parse().ok());
        changes.extend(page.items);
        if query.cursor.is_none() {
            return Ok(changes);
        }
    }
}

/// How many records a change has touched, and the blocks that it left standing.
pub fn summary(change: &Change) -> Vec<String> {
    let lines = change.counts.iter().map(|(collection, tally)| {
        let counts =
            [(tally.created, "created"), (tally.updated, "updated"), (tally.removed, "removed")];
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        format!("  {collection}: {}", counts.join(", "))
    });
    lines.chain(text::held(&change.held)).collect()
}

fn describe(change: &Change, most: usize) -> Vec<String> {
    let (action, made_by) =
        (text::json(&change.action).replace('_', " "), text::json(&change.made_by));
    let made_by = change.token_id.map_or(made_by.clone(), |token| format!("{made_by} {token}"));
    let undone = change.undone_by.map(|by| format!(" (undone by {by})")).unwrap_or_default();
    let title = format!(
        "{}  {}  {made_by}  {action}: {}{undone}",
        change.id,
        text::minute(change.made_at),
        change.subject
    );
    let touched: usize =
        change.counts.values().map(|it| it.created + it.updated + it.removed).sum();
    let rest = touched - change.records.len().min(most).min(touched);
    let more = (rest > 0).then(|| format!("    and {rest} more"));
    let records = change.records.iter().take(most).map(|record| format!("    {}", values(record)));
    [title]
        .into_iter()
        .chain(summary(change))
        .chain(records)
        .chain(more)
        .map(|line| text::one_line(&line))
        .collect()
}

fn values(ChangedRecord { title, old, new, .. }: &ChangedRecord) -> String {
    let listed = |values: &BTreeMap<String, String>| {
        values.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join("; ")
    };
    match (old, new) {
        (Some(old), Some(new)) => {
            let names: std::collections::BTreeSet<_> = old.keys().chain(new.keys()).collect();
            let changed = names.into_iter().map(|name| {
                format!(
                    "{name} {} → {}",
                    text::or_dash(old.get(name)),
                    text::or_dash(new.get(name))
                )
            });
            format!("~ {title}: {}", changed.collect::<Vec<_>>().join("; "))
        }
        (Some(old), None) => format!("- {title}: {}", listed(old)),
        (None, new) => format!("+ {title}: {}", new.as_ref().map(listed).unwrap_or_default()),
    }
}
