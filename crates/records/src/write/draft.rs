//! Works one record's change out, and what is to be stored and said of it.

use std::sync::Arc;

use senn_core::agent::{Supplier, Written};
use senn_core::collections::Kind;
use senn_core::owner::Action;
use senn_core::text::shorten;
use senn_core::{Collection, Ids, Problem, RecordId, Time, TokenId, messages};
use senn_store::{Alteration, RecordsHead};

use super::{Write, milder, patients, record_id};
use crate::import::inference;
use crate::layers::{Layer, Layers};
use crate::release::is_any_milder;
use crate::{Edit, Edited, Farm, Link, Papers, Record};

/// An animal that lacks these may get them, whatever is withheld of her.
const NAMING: [&str; 4] = ["ear_tag", "name", "number", "mother"];
/// These bear on no verdict, or only through the journal.
const HARMLESS: [&str; 3] = ["breed", "first_calving_date", "last_calving_date"];

/// A collection that one record is about to be changed in.
pub struct Draft {
    pub(crate) head: RecordsHead,
    pub(crate) collection: Collection,
    pub(crate) own: Layers,
    /// For the animals, the work items, whose holds may change with them.
    pub(crate) work: Option<Layers>,
    /// The whole of each collection that it [needs](crate::import::needs). Its own is among them
    /// only for the animals, as any link may lead elsewhere once one of them has changed.
    pub(crate) linked: Farm,
    pub(crate) now: Time,
    pub(crate) ids: Ids,
}

/// A change that is ready to be made.
pub struct Planned {
    /// What is to be stored. It has no change if all is so already.
    pub alteration: Alteration,
    /// The reply, but for the change's id.
    pub written: Written,
    /// An animal that was there, and those of her changed fields by which lists and notes find her.
    pub recast: Option<(RecordId, Vec<&'static str>)>,
}

impl Draft {
    /// Plans `write`, for a caller who `may_read` some collections.
    pub fn write(
        self,
        write: &Write,
        may_read: &dyn Fn(Collection) -> bool,
    ) -> Result<Planned, Problem> {
        let (before, record) = self.succeed(write, may_read)?;
        let (token, today) = (write.writer.token, self.now.date_in_zurich());
        let is_work = self.collection == Collection::WorkItems;
        let sees_animals = may_read(Collection::Animals);
        if is_work {
            let animals = self.linked.require(Collection::Animals)?;
            patients::check(before.as_ref(), &record, animals, sees_animals)?;
        }
        let (farm, edited) = self.put(before.as_ref(), Some(&record))?;
        if token.is_some() && (is_work || self.work.is_some()) {
            // The verdicts on a past treatment's own day are compared too, since they can still be
            // asked for.
            let past = before.as_ref().and_then(Record::day).filter(|day| is_work && *day < today);
            let is_own = |record: &Record| record.is_only_by(|writer| writer.token == token);
            for day in past.into_iter().chain([today]) {
                if !edited.held.is_empty()
                    || is_any_milder([&farm, &edited.farm], [day, today], is_own)?
                {
                    return Err(milder());
                }
            }
        }

        let readable = Collection::ALL.into_iter().filter(|it| may_read(*it));
        let seen: Farm = readable.filter_map(|it| edited.farm.table(it).cloned()).collect();
        let mut written = Written { record: seen.to_json(&record), ..Written::default() };
        let outcome = &mut written.outcome;
        (outcome.created, outcome.held) = (before.is_none(), edited.held.clone());
        let oddity = inference::oddity(&record, &write.patch, today);
        outcome.warnings.extend(oddity.map(messages::about_it));
        let is_treatment = is_work && record.patients(farm.require(Collection::Animals)?).is_some();
        outcome.warnings.extend(loose_links(&seen, &record, is_treatment));
        if is_treatment {
            // Whether the owner keeps a journal is told from the whole collection, as the excerpt
            // may have none of the owner's rows.
            let has_journal = self.own.top().imported_at().is_some()
                || self.own.base.entries(farm.require(Collection::Animals)?).has_owners_row;
            let papers = Arc::new(Papers { has_journal, ..Papers::default() });
            let told = edited.farm.clone().with_papers(papers);
            let (releases, missing) = told.journal(today, today)?.tell_of(&record);
            if missing.iter().any(|name| name.ends_with("_days")) {
                outcome.warnings.push(messages::MISSING_PERIODS.into());
            }
            outcome.missing = missing.into_iter().map(Into::into).collect();
            outcome.releases = if sees_animals { releases } else { Vec::new() };
        }
        let action = if before.is_some() { Action::UpdateRecord } else { Action::AddRecord };
        let recast = before.filter(|_| self.work.is_some()).map(|it| (it.id, recast(&it, &record)));
        let alteration = self.alteration(&farm, edited, token, action, record.title())?;
        Ok(Planned { alteration, written, recast })
    }

    /// Plans the owner's deletion of a record.
    pub fn remove(self, id: &str) -> Result<Planned, Problem> {
        let record = self.own.get(record_id(id)?).ok_or_else(|| Problem::not_found("record"))?;
        let (farm, edited) = self.put(Some(record), None)?;
        let alteration =
            self.alteration(&farm, edited, None, Action::DeleteRecord, record.title())?;
        Ok(Planned { alteration, written: Written::default(), recast: None })
    }

    /// Puts `new` in the place of `old`. Gives as much of the farm as that bears on, before and after.
    fn put(&self, old: Option<&Record>, new: Option<&Record>) -> Result<(Farm, Edited), Problem> {
        let rows = match self.collection {
            Collection::Animals => None,
            Collection::WorkItems => self.own.rows_bearing_on(
                old.into_iter().chain(new).cloned().collect(),
                self.linked.require(Collection::Animals)?,
            ),
            _ => Some(Default::default()),
        };
        let own = rows.map_or_else(
            || self.own.whole(),
            |mut rows| {
                rows.extend(old.and_then(|old| self.own.base.row(old.id)));
                Arc::new(self.own.excerpt(rows.into_iter()))
            },
        );
        let farm = self.linked.clone().with(own);
        let mut edit = Edit::new(farm.clone(), self.now, self.ids.clone());
        if old != new {
            let records = edit.records(self.collection);
            records.retain(|record| old.is_none_or(|old| old.id != record.id));
            records.extend(new.cloned());
        }
        Ok((farm, edit.work_out().map_err(Problem::invalid)?))
    }

    fn alteration(
        &self,
        farm: &Farm,
        edited: Edited,
        token: Option<TokenId>,
        action: Action,
        subject: &str,
    ) -> Result<Alteration, Problem> {
        let (mut objects, mut amendments) = (Vec::new(), Vec::new());
        for layers in [&self.own].into_iter().chain(&self.work) {
            let collection = layers.base.collection();
            let (before, after) = (farm.require(collection)?, edited.farm.require(collection)?);
            if !before.is_stored_like(after) {
                match layers.next(before, after).map_err(Problem::invalid)? {
                    Layer::Base(bytes) => objects.push((collection, bytes)),
                    Layer::Amendment(bytes) => amendments.push((collection, bytes)),
                }
            }
        }
        let made_by = if token.is_some() { Supplier::Agent } else { Supplier::Owner };
        let mut alteration = edited.into_alteration(self.head.clone(), made_by, action, subject)?;
        alteration.change.iter_mut().for_each(|(change, _)| change.token_id = token);
        Ok(Alteration { objects, amendments, ..alteration })
    }
}

fn recast(before: &Record, after: &Record) -> Vec<&'static str> {
    let is_recast = |name: &&str| {
        before.get(name) != after.get(name)
            && !HARMLESS.contains(name)
            && (before.get(name).is_some() || !NAMING.contains(name))
    };
    before.collection.fields().iter().map(|field| field.name).filter(is_recast).collect()
}

/// A warning for each link that leads to no single record. A treatment's animal is left out, as it
/// has its own check and may be a group.
fn loose_links(farm: &Farm, record: &Record, is_treatment: bool) -> Vec<String> {
    let warning = |field: &senn_core::collections::Field| {
        let Kind::Link(target) = field.kind else { return None };
        farm.table(target).filter(|_| !is_treatment || target != Collection::Animals)?;
        let fault = match farm.link(record, field.name)? {
            Link::Resolved(_) => return None,
            Link::Ambiguous(meant) => messages::several_targets(meant.len(), target),
            Link::Unresolved => messages::no_target(target),
        };
        let text = shorten(record.text(field.name)?, 80);
        Some(messages::loose_link(field.name, text, fault))
    };
    record.collection.fields().iter().filter_map(warning).collect()
}
