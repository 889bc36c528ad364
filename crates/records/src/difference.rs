//! The records that a change has touched, before and after it.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use senn_core::agent::Supplier;
use senn_core::owner::{Action, Change, ChangedRecord, Correction, Tally};
use senn_core::text::shorten;
use senn_core::{ChangeId, Code, Collection, Problem, RecordId, Time, messages};
use serde::{Deserialize, Serialize};

use crate::{Edit, Hold, Record, Table};

/// The first line of every object.
const FORMAT: &[u8] = b"senn change 2\n";
/// The records that a list of changes shows of each.
const PREVIEWED: usize = 3;
const SHOWN_VALUES: usize = 12;
const SHOWN_CHARS: usize = 60;
const HOLDS_NAMED: usize = 20;

/// All that it takes to show a change, and to undo it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Difference {
    /// For each collection, the touched records as they were and as they became.
    tables: Vec<[Table; 2]>,
    /// Its holds are those that were ended.
    lifted: Table,
    corrections: Option<[Vec<Correction>; 2]>,
    /// Whether ended holds count again. No undo takes that back.
    #[serde(skip)]
    pub(crate) restores_holds: bool,
}

impl Difference {
    pub(crate) fn new(lifted: Vec<Hold>, corrections: Option<[Vec<Correction>; 2]>) -> Self {
        Self {
            tables: Vec::new(),
            lifted: Table::empty(Collection::WorkItems).holding(lifted),
            corrections,
            restores_holds: false,
        }
    }

    pub(crate) fn add(&mut self, before: &Table, after: &Table) {
        let differing = |one: &Table, other: &Table| {
            let records = one
                .records()
                .iter()
                .filter(|it| other.get(it.id).is_none_or(|twin| !twin.is_like(it)));
            Table::new(one.collection(), records.cloned().collect(), None)
        };
        let pair = [differing(before, after), differing(after, before)];
        self.tables.extend(pair.iter().any(|table| !table.records().is_empty()).then_some(pair));
    }

    /// Whether nothing has changed.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
            && self.lifted.holds().is_empty()
            && !self.restores_holds
            && self.corrections.is_none()
    }

    /// The owner's corrections afterwards, if they are others.
    pub fn corrections(&self) -> Option<&[Correction]> {
        self.corrections.as_ref().map(|[_, after]| &after[..])
    }

    /// Its stored object.
    pub fn encode(&self) -> Result<Bytes, Problem> {
        let mut bytes = FORMAT.to_vec();
        serde_json::to_writer(&mut bytes, self)
            .map_err(|_| Problem::internal("a change cannot be encoded"))?;
        Ok(bytes.into())
    }

    /// What an object holds, unless it is damaged or from a newer Senn.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let read: Self = serde_json::from_slice(bytes.strip_prefix(FORMAT)?).ok()?;
        let is_sound = |[before, after]: &[Table; 2]| {
            before.collection() == after.collection() && before.is_sound() && after.is_sound()
        };
        (read.tables.iter().all(is_sound) && read.lifted.collection() == Collection::WorkItems)
            .then_some(read)
    }

    /// The change as a list shows it, but for its id and its time, which the store sets.
    pub(crate) fn describe(
        &self,
        made_by: Supplier,
        action: Action,
        subject: &str,
        held: &[String],
    ) -> Change {
        let mut counts = BTreeMap::<_, Tally>::new();
        for (collection, before, after) in self.visible() {
            let tally = counts.entry(collection).or_default();
            *match (before, after) {
                (None, _) => &mut tally.created,
                (_, None) => &mut tally.removed,
                _ => &mut tally.updated,
            } += 1;
        }
        let (subject, held) =
            (shorten(subject, 300), held.iter().take(HOLDS_NAMED).cloned().collect());
        let made_at = Time::from_millis(0);
        Change {
            id: ChangeId::first_at(made_at),
            made_at,
            made_by,
            token_id: None,
            action,
            subject,
            document_id: None,
            counts,
            records: self.records(PREVIEWED),
            held,
            undone_by: None,
        }
    }

    /// The first records whose values have changed, with those values.
    pub fn records(&self, most: usize) -> Vec<ChangedRecord> {
        let shown =
            |(collection, before, after): (Collection, Option<&Record>, Option<&Record>)| {
                let record = after.or(before)?;
                let [old, new] = [before, after].map(|record| record.map(values));
                let differing =
                    |own: &Option<BTreeMap<_, _>>, other: &Option<BTreeMap<String, String>>| {
                        let own = own.clone()?.into_iter().filter(|(name, it)| {
                            other.as_ref().and_then(|other| other.get(name)) != Some(it)
                        });
                        Some(
                            own.take(SHOWN_VALUES)
                                .map(|(name, it): (String, String)| {
                                    (shorten(&name, SHOWN_CHARS), shorten(&it, SHOWN_CHARS))
                                })
                                .collect(),
                        )
                    };
                let title = shorten(record.title(), SHOWN_CHARS);
                Some(ChangedRecord {
                    collection,
                    id: record.id,
                    title,
                    old: differing(&old, &new),
                    new: differing(&new, &old),
                })
            };
        self.visible().filter_map(shown).take(most).collect()
    }

    /// Each record of `collection` that it touched, as it left it; none for one that it removed.
    pub fn outcomes(
        &self,
        collection: Collection,
    ) -> impl Iterator<Item = (RecordId, Option<&Record>)> {
        let own = self.tables.iter().filter(move |[_, after]| after.collection() == collection);
        own.flat_map(|pair @ [_, after]| ids(pair).into_iter().map(|id| (id, after.get(id))))
    }

    /// Takes the change back in `edit`, unless its records or `corrections` have changed since.
    pub fn undo(&self, edit: &mut Edit, corrections: &[Correction]) -> Result<(), Problem> {
        for pair @ [before, after] in &self.tables {
            let stored = edit.stored(before.collection());
            let is_as_left = |id: &RecordId| match (stored.get(*id), after.get(*id)) {
                (Some(now), Some(then)) => now.is_like(then),
                (now, then) => now.is_none() && then.is_none(),
            };
            let changed = ids(pair)
                .into_iter()
                .find(|id| !is_as_left(id))
                .and_then(|id| after.get(id).or(before.get(id)));
            // The same thing may have come again, under another id.
            let keys: BTreeSet<_> = stored
                .records()
                .iter()
                .filter(|it| after.get(it.id).is_none())
                .map(Record::key)
                .collect();
            let twin = before.records().iter().find(|it| {
                after.get(it.id).is_none()
                    && keys.contains(&it.key())
                    && stored.records().iter().any(|other| other.reads_like(it))
            });
            if let Some(record) = changed.or(twin) {
                let (title, collection) = (shorten(record.title(), SHOWN_CHARS), record.collection);
                let detail = messages::changed_since(title, collection);
                return Err(Problem::new(Code::ChangedSince, detail));
            }
            let (now, records) = (edit.now, edit.records(before.collection()));
            records.retain(|record| after.get(record.id).is_none());
            records.extend(
                before.records().iter().map(|record| Record { updated_at: now, ..record.clone() }),
            );
        }
        if let Some([before, _]) =
            self.corrections.as_ref().filter(|[_, after]| after == corrections)
        {
            edit.correct(corrections.to_vec(), before.clone());
        }
        edit.restore(self.lifted.holds());
        Ok(())
    }

    /// What it takes from `stored`, if that is over a fifth. One record is never a mistake of that kind.
    pub(crate) fn drastic(&self, stored: &Table) -> Option<String> {
        let (collection, is_herd) =
            (stored.collection(), stored.collection() == Collection::Animals);
        let is_there = |record: &Record| !is_herd || record.is_present();
        let own = self
            .visible()
            .filter(|(of, before, _)| *of == collection && before.is_some_and(is_there));
        let lost = own.filter(|(.., after)| after.is_none_or(|after| !is_there(after))).count();
        let all = stored.records().iter().filter(|record| is_there(record)).count();
        (lost > 1 && 5 * lost > all).then(|| match is_herd {
            true => messages::would_depart(lost, all),
            false => messages::would_remove(lost, all, collection),
        })
    }

    /// A record that only has other sources reads as before.
    fn visible(&self) -> impl Iterator<Item = (Collection, Option<&Record>, Option<&Record>)> {
        let all = self.tables.iter().flat_map(|pair @ [before, after]| {
            ids(pair).into_iter().map(|id| (before.collection(), before.get(id), after.get(id)))
        });
        all.filter(|(_, before, after)| {
            before.zip(*after).is_none_or(|(before, after)| !before.reads_like(after))
        })
    }
}

fn ids(tables: &[Table; 2]) -> BTreeSet<RecordId> {
    tables.iter().flat_map(Table::records).map(|record| record.id).collect()
}

fn values(record: &Record) -> BTreeMap<String, String> {
    let fields = record.collection.fields().iter().zip(record.values.iter());
    let fields =
        fields.filter_map(|(field, value)| Some((field.name.into(), value.as_ref()?.to_string())));
    fields
        .chain(record.extra.iter().map(|(key, text)| (format!("extra.{key}"), text.clone())))
        .collect()
}
