use std::any::Any;
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use senn_core::text::{digits, plain};
use senn_core::{Collection, RecordId, Time, limits};

use crate::kept::Kept;
use crate::links::{Directory, Herd, Phrase};
use crate::release::{Births, Entries};
use crate::{Hold, Link, Record, Value, comparable, ear_tag};

type Rows = HashMap<String, Vec<usize>>;
/// For each record, the row that one of its links resolves to.
pub type Links = Arc<[Option<usize>]>;

/// One collection of one workspace, in the order of its ids. It never changes, so what speeds up
/// its queries is built when first needed, and kept.
#[derive(Debug)]
pub struct Table {
    collection: Collection,
    imported_at: Option<Time>,
    records: Vec<Record>,
    columns: Vec<OnceLock<Vec<String>>>,
    links: Vec<Kept<Links>>,
    holds: Vec<Hold>,
    /// In an amendment, the records of its base that are gone, in order.
    pub(crate) removed: Vec<RecordId>,
    /// In an amendment, its base as it amends that.
    pub(crate) whole: OnceLock<Arc<Self>>,
    entries: Kept<Arc<Entries>>,
    births: OnceLock<Births>,
    handles: OnceLock<Rows>,
    extra_keys: OnceLock<BTreeSet<String>>,
    herd: OnceLock<Herd>,
    directory: OnceLock<Directory>,
    link_targets: OnceLock<Rows>,
    searchable: OnceLock<Vec<String>>,
    derived: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl Table {
    /// A table of `records`. To keep a file's order, give its new rows ascending ids.
    pub fn new(
        collection: Collection,
        mut records: Vec<Record>,
        imported_at: Option<Time>,
    ) -> Self {
        records.sort_by_key(|record| record.id);
        Self {
            collection,
            imported_at,
            records,
            columns: vec![OnceLock::new(); collection.fields().len()],
            links: collection.fields().iter().map(|_| Kept::default()).collect(),
            holds: Vec::new(),
            removed: Vec::new(),
            whole: OnceLock::new(),
            entries: Kept::default(),
            births: OnceLock::new(),
            handles: OnceLock::new(),
            extra_keys: OnceLock::new(),
            herd: OnceLock::new(),
            directory: OnceLock::new(),
            link_targets: OnceLock::new(),
            searchable: OnceLock::new(),
            derived: OnceLock::new(),
        }
    }

    /// The same records, with these holds.
    pub fn holding(self, holds: Vec<Hold>) -> Self {
        Self { holds, ..self }
    }

    /// A copy with other holds.
    pub(crate) fn with_holds(&self, holds: Vec<Hold>) -> Self {
        Self::new(self.collection, self.records.clone(), self.imported_at).holding(holds)
    }

    /// The blocks that changes would have ended. Only the work items have any.
    pub fn holds(&self) -> &[Hold] {
        &self.holds
    }

    /// Whether a change could have made it.
    pub(crate) fn is_sound(&self) -> bool {
        self.records.is_sorted_by(|a, b| a.id < b.id)
            && self.records.iter().all(|it| it.text_bytes() <= limits::RECORD_BYTES)
    }

    /// The index of these animals.
    pub(crate) fn herd(&self) -> &Herd {
        self.herd.get_or_init(|| Herd::of(&self.records))
    }

    /// The calvings that these animals' records tell of.
    pub(crate) fn births(&self) -> &Births {
        self.births.get_or_init(|| Births::of_animals(self))
    }

    /// The treatments among these work items, read anew only when `animals` have changed.
    pub(crate) fn entries(&self, animals: &Arc<Self>) -> Arc<Entries> {
        self.entries.against(animals, || Arc::new(Entries::of(self, animals)))
    }

    /// The records that have this among their [handles](Record::handles).
    pub(crate) fn with_handle(&self, handle: &str) -> impl Iterator<Item = &Record> + use<'_> {
        let rows = self.handles.get_or_init(|| self.rows_by(Record::handles));
        rows.get(handle).into_iter().flatten().map(|&row| &self.records[row])
    }

    /// The headings in its records' `extra`.
    pub(crate) fn extra_keys(&self) -> &BTreeSet<String> {
        self.extra_keys.get_or_init(|| {
            let keys: BTreeSet<_> = self.records.iter().flat_map(|it| it.extra.keys()).collect();
            keys.into_iter().cloned().collect()
        })
    }

    /// Whether storing it in the place of `other` would change nothing.
    pub(crate) fn is_stored_like(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (&self.records, &self.holds, self.imported_at)
                == (&other.records, &other.holds, other.imported_at)
    }

    fn rows_by(&self, names: impl Fn(&Record) -> Vec<String>) -> Rows {
        let mut rows = Rows::new();
        for (row, record) in self.records.iter().enumerate() {
            for name in names(record) {
                rows.entry(name).or_default().push(row);
            }
        }
        rows
    }

    /// A collection that nothing was imported into.
    pub fn empty(collection: Collection) -> Self {
        Self::new(collection, Vec::new(), None)
    }

    /// The collection that it holds.
    pub fn collection(&self) -> Collection {
        self.collection
    }

    /// When a file was last imported into it.
    pub fn imported_at(&self) -> Option<Time> {
        self.imported_at
    }

    /// Its records, in the order of their ids.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The record with this id.
    pub fn get(&self, id: RecordId) -> Option<&Record> {
        self.records.get(self.row(id)?)
    }

    pub(crate) fn row(&self, id: RecordId) -> Option<usize> {
        self.records.binary_search_by_key(&id, |record| record.id).ok()
    }

    /// The links in the field at `position`, resolved anew only when `target` has changed.
    pub(crate) fn links(&self, position: usize, target: &Arc<Self>) -> Links {
        self.links[position].against(target, || {
            let mut resolve = target.resolver();
            self.records
                .iter()
                .map(|record| resolve(record.values[position].as_ref()?.text()?, record.day()))
                .collect()
        })
    }

    /// Finds the row that each of many links leads to, and reads each text only once.
    pub fn resolver<'a>(&'a self) -> impl FnMut(&'a str, Option<Date>) -> Option<usize> {
        let (mut phrases, mut rows) = (HashMap::new(), HashMap::new());
        move |text, day| match self.collection {
            Collection::Animals => {
                let phrase =
                    phrases.entry(text).or_insert_with(|| Phrase::of_cell(self.herd(), text));
                phrase.on(self.herd(), &self.records, day).only()
            }
            _ => {
                *rows.entry(text).or_insert_with(|| self.row(self.resolve(text, day).record()?.id))
            }
        }
    }

    /// What a link with this text, in a record about `day`, leads to.
    pub(crate) fn resolve(&self, text: &str, day: Option<Date>) -> Link<'_> {
        let (rows, is_whole) = match self.collection {
            Collection::Animals => {
                let named = Phrase::of_cell(self.herd(), text).on(self.herd(), &self.records, day);
                ([named.sure, named.maybe].concat(), named.groups.is_empty())
            }
            _ => (
                self.directory.get_or_init(|| Directory::of(&self.records)).find(text).to_vec(),
                true,
            ),
        };
        match rows[..] {
            [row] if is_whole => Link::Resolved(&self.records[row]),
            [] | [_] => Link::Unresolved,
            _ => Link::Ambiguous(rows.into_iter().map(|row| &self.records[row]).collect()),
        }
    }

    /// Each record's [`comparable`] text in the field at `position`; empty where it has none.
    pub(crate) fn column(&self, position: usize) -> &[String] {
        self.columns[position].get_or_init(|| {
            let field = &self.collection.fields()[position];
            let texts = self.records.iter().map(|record| record.text(field.name));
            texts.map(|text| comparable(field, text.unwrap_or_default())).collect()
        })
    }

    /// The records that a link with this [`comparable`] text may mean.
    pub fn named(&self, text: &str) -> impl Iterator<Item = &Record> {
        self.rows_named(text).iter().map(|&row| &self.records[row])
    }

    pub(crate) fn rows_named(&self, text: &str) -> &[usize] {
        let rows = self.link_targets.get_or_init(|| self.rows_by(link_names));
        rows.get(text).map_or(&[], Vec::as_slice)
    }

    /// What another crate works out from it, once. Only the first type that is asked for is kept.
    pub fn derived<Work: Any + Send + Sync>(&self, work_out: impl Fn(&Self) -> Work) -> Arc<Work> {
        let kept = self.derived.get_or_init(|| Arc::new(work_out(self))).clone();
        kept.downcast().unwrap_or_else(|_| Arc::new(work_out(self)))
    }

    /// All the text of each record, folded, for `q`.
    pub(crate) fn searchable(&self) -> &[String] {
        self.searchable.get_or_init(|| self.records.iter().map(searchable).collect())
    }
}

fn link_names(record: &Record) -> Vec<String> {
    if record.collection != Collection::Animals {
        return vec![plain(record.title().trim())];
    }
    let tag = record.key();
    let short_number = ear_tag::short_number(&tag).map(String::from);
    let name = record.text("name").map(ear_tag::compact);
    let mut names: Vec<_> = [short_number, name, Some(tag)].into_iter().flatten().collect();
    names.sort();
    names.dedup();
    names
}

fn searchable(record: &Record) -> String {
    let mut texts: Vec<Cow<str>> = record.extra.values().map(Cow::from).collect();
    for (field, value) in record.collection.fields().iter().zip(record.values.iter()) {
        match value {
            Some(Value::Text(text)) => {
                texts.push(text.into());
                let compact = ear_tag::compact(text);
                texts.extend(ear_tag::is_well_formed(&compact).then_some(compact.into()));
                texts.extend(Some(digits(text)).filter(|it| it.len() > 6).map(Cow::from));
            }
            Some(Value::Choice(name)) => {
                texts.extend(field.choice(name).map(|choice| choice.label().into()));
            }
            _ => {}
        }
    }
    plain(&texts.join("\n"))
}
