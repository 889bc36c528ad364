//! Where a record comes from. Its values are what its sources say, the newest last.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;
use senn_core::TokenId;
use serde::{Deserialize, Serialize};

use crate::import::inference;
use crate::{Record, Value, comparable};

/// What a row says. A field or key that is not in it stays as it is, and `None` erases one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Patch {
    pub values: BTreeMap<&'static str, Option<Value>>,
    pub extra: BTreeMap<String, Option<String>>,
}

/// A table of an uploaded file, one who writes single records, or else the owner's imports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// None for a writer and for the imports.
    pub file_name: Option<String>,
    pub sheet: Option<String>,
    /// Which of its sheet's tables it is, from 0.
    pub nth: usize,
    /// The day that it is as of.
    pub date: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writer: Option<Author>,
}

/// One who writes single records.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Author {
    /// None for the owner.
    pub token: Option<TokenId>,
    /// Their own key for the record.
    pub external_id: Option<String>,
}

impl Author {
    /// That key, in a spelling that no other writer's and no record's own key has.
    pub fn handle(&self) -> Option<String> {
        Some(format!("\0{:?} {}", self.token, self.external_id.as_ref()?))
    }
}

/// One row that supplies a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceRow {
    pub(crate) origin: Arc<Origin>,
    pub(crate) row: Option<u32>,
    /// Whether it stays although its file's newest version lacks it.
    pub(crate) is_former: bool,
    pub(crate) said: Said,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Said {
    /// The record's values, but for those that only follow from others: a bit for each field. Most
    /// records have one source, and are so not kept twice.
    Same(u32),
    Own(Box<Patch>),
}

impl Patch {
    pub fn get(&self, field: &str) -> Option<&Value> {
        self.values.get(field)?.as_ref()
    }

    /// Fills `field`, unless it is filled.
    pub fn fill(&mut self, field: &'static str, value: Value) {
        self.values.entry(field).or_default().get_or_insert(value);
    }

    /// A period of no days withholds nothing, and would only settle the doubt about one that is missing.
    fn without_nil_periods(&self) -> Self {
        let mut patch = self.clone();
        patch.values.retain(|name, value| {
            !name.ends_with("_withdrawal_days") || *value != Some(Value::Integer(0))
        });
        patch
    }

    /// Applies it to `record`, with all that follows.
    pub fn apply(&self, record: &mut Record) {
        let arrivals = inference::Arrivals::of(record, self);
        for (field, value) in &self.values {
            // A list that spaces its tags in another way changes no animal.
            let tag = |value: Option<&Value>| {
                Some(comparable(record.collection.field(field)?, value?.text()?))
            };
            if *field != "ear_tag" || tag(value.as_ref()) != tag(record.get(field)) {
                record.set(field, value.clone());
            }
        }
        for (key, text) in &self.extra {
            match text {
                Some(text) => record.extra.insert(key.clone(), text.clone()),
                None => record.extra.remove(key),
            };
        }
        inference::infer(record, arrivals, self);
    }
}

impl Origin {
    pub fn is_of(&self, file_name: &str) -> bool {
        self.file_name.as_deref() == Some(file_name)
    }

    /// Whether both are the same table, in whatever version.
    pub fn is_table(&self, other: &Self) -> bool {
        (&self.file_name, &self.sheet, self.nth, &self.writer)
            == (&other.file_name, &other.sheet, other.nth, &other.writer)
    }

    /// Whether both are the imports, the owner's writes or one token's.
    fn has_author_of(&self, other: &Self) -> bool {
        let author = |origin: &Self| origin.writer.as_ref().map(|writer| writer.token);
        self.file_name.is_none() && author(self) == author(other)
    }
}

impl SourceRow {
    /// The file and the sheet that it is from, as far as they are known.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.origin.file_name.as_deref().into_iter().chain(self.origin.sheet.as_deref())
    }

    pub(crate) fn new(origin: Arc<Origin>, row: Option<u32>, patch: Patch) -> Self {
        Self { origin, row, is_former: false, said: Said::Own(Box::new(patch)) }
    }

    fn is_agents(&self) -> bool {
        self.origin.writer.as_ref().is_some_and(|writer| writer.token.is_some())
    }

    pub(crate) fn patch(&mut self) -> Option<&mut Patch> {
        let Said::Own(patch) = &mut self.said else { return None };
        Some(patch)
    }
}

impl Record {
    /// Its sources, each with all that it says. One without any is the imports' alone.
    pub(crate) fn spelt_sources(&self) -> Vec<SourceRow> {
        if self.sources.is_empty() {
            let origin =
                Origin { date: Some(self.updated_at.date_in_zurich()), ..Origin::default() };
            return vec![SourceRow::new(
                Arc::new(origin),
                None,
                self.patch_without(inference::defaults(self)),
            )];
        }
        let spelt = |source: &SourceRow| match source.said {
            Said::Same(implied) => SourceRow {
                said: Said::Own(Box::new(self.patch_without(implied))),
                ..source.clone()
            },
            Said::Own(_) => source.clone(),
        };
        self.sources.iter().map(spelt).collect()
    }

    /// Makes it what `sources`, which are spelt out, say: by the file's own date and then its name.
    /// On a treatment that the owner has supplied, agents come first, whatever their dates.
    pub(crate) fn resettle(&mut self, mut sources: Vec<SourceRow>) {
        let rank = |source: &SourceRow| {
            let Origin { file_name, sheet, nth, date, .. } = Origin::clone(&source.origin);
            (date, file_name.is_none(), file_name, sheet, nth)
        };
        sources.sort_by_cached_key(rank);
        let agents_yield = self.by_owner(&sources).is_some_and(|it| it.counts_as_treatment());
        if agents_yield {
            sources.sort_by_key(|source| !source.is_agents());
        }
        let settled = self.settled(sources.iter(), agents_yield);
        if let [only] = &mut sources[..] {
            let is_implied = |name| only.patch().is_some_and(|patch| patch.get(name).is_none());
            let fields = self.collection.fields().iter().map(|field| field.name).map(is_implied);
            only.said = Said::Same(
                fields.zip(0..).map(|(is_implied, at)| u32::from(is_implied) << at).sum(),
            );
            sources.retain(|only| only.origin.file_name.is_some() || only.origin.writer.is_some());
        }
        *self = Self { sources, ..settled };
    }

    fn settled<'a>(
        &self,
        sources: impl Iterator<Item = &'a SourceRow>,
        agents_yield: bool,
    ) -> Self {
        let mut settled = Self::new(self.collection, self.id, self.updated_at);
        for source in sources {
            let Said::Own(patch) = &source.said else { continue };
            let earlier = lasting(&settled, agents_yield);
            match agents_yield && source.is_agents() {
                true => patch.without_nil_periods().apply(&mut settled),
                false => patch.apply(&mut settled),
            }
            for (position, value) in earlier {
                settled.values.set(position, settled.values[position].clone().max(Some(value)));
            }
        }
        settled
    }

    /// What those of `sources` say that are no agent's, if there are some of each.
    fn by_owner(&self, sources: &[SourceRow]) -> Option<Self> {
        let owners = sources.iter().filter(|source| !source.is_agents());
        (1..sources.len()).contains(&owners.clone().count()).then(|| self.settled(owners, false))
    }

    /// What it would be without the agents' writes, if both they and the owner have supplied it.
    pub(crate) fn without_agents(&self) -> Option<Self> {
        self.by_owner(&self.sources)
    }

    /// Whether the owner's files, imports and writes make it a treatment by themselves.
    pub(crate) fn is_owners_treatment(&self) -> bool {
        !self.is_only_by_agents()
            && self.without_agents().as_ref().unwrap_or(self).counts_as_treatment()
    }

    /// Makes `patch` the newest word on it, beside what the same author said before and still holds.
    /// Only the owner's write takes a later release from another author.
    pub(crate) fn overrule(&mut self, patch: &Patch, origin: &Arc<Origin>) {
        if self.sources.is_empty() && origin.writer.is_none() {
            return patch.apply(self);
        }
        let (mut sources, mut after, mut origin) =
            (self.spelt_sources(), self.clone(), origin.clone());
        patch.apply(&mut after);
        let earlier = sources.iter().position(|source| source.origin.has_author_of(&origin));
        let mut earlier = earlier.map(|at| sources.remove(at));
        if let Some(known) = earlier.as_ref().and_then(|it| it.origin.writer.as_ref())
            && known.external_id.is_some()
        {
            Arc::make_mut(&mut origin).writer = Some(known.clone());
        }
        let mut own = earlier.as_mut().and_then(SourceRow::patch).cloned().unwrap_or_default();
        let yields = origin.writer.as_ref().is_some_and(|writer| writer.token.is_some())
            && self.is_owners_treatment();
        own.values.retain(|field, value| {
            yields || self.get(field) == value.as_ref() || is_lasting(self, field)
        });
        own.extra.retain(|key, text| yields || self.extra.get(key) == text.as_ref());
        let fields = self.collection.fields().iter().map(|field| field.name);
        let said: Vec<_> = fields
            .filter(|name| patch.values.contains_key(name) || self.get(name) != after.get(name))
            .collect();
        own.values.extend(said.iter().map(|name| (*name, after.get(name).cloned())));
        own.extra.extend(
            patch
                .extra
                .iter()
                .filter(|(key, text)| text.is_some() || self.extra.contains_key(*key))
                .map(|(key, text)| (key.clone(), text.clone())),
        );
        let is_owners_write = origin.writer.as_ref().is_some_and(|writer| writer.token.is_none());
        let others =
            sources.iter_mut().filter(|source| !yields && source.origin.file_name.is_none());
        for other in others.filter_map(SourceRow::patch) {
            let stays = |field: &&str| {
                !said.contains(field) || (is_lasting(self, field) && !is_owners_write)
            };
            other.values.retain(|field, _| stays(field));
            other.extra.retain(|key, _| !patch.extra.contains_key(key));
        }
        sources.push(SourceRow::new(origin, None, own));
        self.resettle(sources);
    }

    /// Those who have written to it.
    pub(crate) fn writers(&self) -> impl Iterator<Item = &Author> {
        self.sources.iter().filter_map(|source| source.origin.writer.as_ref())
    }

    /// Whether it has no source but such writers.
    pub(crate) fn is_only_by(&self, is_such: impl Fn(&Author) -> bool) -> bool {
        !self.sources.is_empty()
            && self.writers().filter(|writer| is_such(writer)).count() == self.sources.len()
    }

    pub(crate) fn is_only_by_agents(&self) -> bool {
        self.is_only_by(|writer| writer.token.is_some())
    }

    /// Whether both have the same values.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        (&self.values, &self.extra) == (&other.values, &other.extra)
    }

    /// Whether they have them from the same rows too, wherever those now stand.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&SourceRow, &SourceRow)| {
            one.origin.is_table(&other.origin)
                && (one.is_former, &one.said) == (other.is_former, &other.said)
        };
        self.reads_like(other)
            && self.sources.len() == other.sources.len()
            && self.sources.iter().zip(&other.sources).all(is_same)
    }

    fn patch_without(&self, implied: u32) -> Patch {
        let fields = self.collection.fields().iter().zip(self.values.iter()).zip(0..);
        let said = fields.filter(|((_, value), at)| value.is_some() && implied & (1 << at) == 0);
        Patch {
            values: said.map(|((field, value), _)| (field.name, value.clone())).collect(),
            extra: self.extra.iter().map(|(key, text)| (key.clone(), Some(text.clone()))).collect(),
        }
    }
}

/// Whether no other source makes the field `name` smaller: of two releases, the later holds.
pub fn is_lasting(record: &Record, name: &str) -> bool {
    name.ends_with("_release_date")
        || name.ends_with("_withdrawal_days")
        || name == "last_calving_date"
        || (name == "done_date" && record.is_treatment())
}

/// `is_treatment` holds even while the sources so far have not said so.
fn lasting(record: &Record, is_treatment: bool) -> Vec<(usize, Value)> {
    let fields = record.collection.fields().iter().zip(record.values.iter()).enumerate();
    fields
        .filter(|(_, (field, _))| {
            is_lasting(record, field.name) || (is_treatment && field.name == "done_date")
        })
        .filter_map(|(at, (_, value))| Some((at, value.clone()?)))
        .collect()
}
