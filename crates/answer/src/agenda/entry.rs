//! An entry, and its id.

use std::collections::HashMap;

use jiff::civil::Date;
use senn_core::Digest;
use senn_core::agent::{AgendaEntry, AgendaKind, Source};

use crate::format::short;

const ID_CHARS: usize = 24;

/// The id is a hash of `identity`, which must not change when the entry's day does.
pub fn new(
    kind: AgendaKind,
    identity: &str,
    day: Date,
    title: &str,
    source: Source,
) -> AgendaEntry {
    let mut id = Digest::of(identity.as_bytes()).to_string();
    id.truncate(ID_CHARS);
    AgendaEntry {
        id,
        day,
        kind,
        title: short(title),
        who: None,
        amount_chf: None,
        overdue: false,
        source,
    }
}

/// Appends "-2", "-3" and so on to ids that repeat, as those of rows that differ only in their day.
pub fn make_ids_distinct(entries: &mut [AgendaEntry]) {
    let mut counts = HashMap::<String, usize>::new();
    for entry in entries {
        let count = counts.entry(entry.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            entry.id = format!("{}-{count}", entry.id);
        }
    }
}
