//! Which record a write is about, and what it makes of that.

use std::sync::Arc;

use senn_core::collections::Kind;
use senn_core::withdrawal::Produce;
use senn_core::{Code, Collection, Problem, RecordId, limits, messages};
use serde_json::json;

use super::{Draft, Write, milder, owners_treatment};
use crate::source::{Origin, Patch, SourceRow, is_lasting};
use crate::{Record, Value};

impl Draft {
    /// The record as it is, if there is one, and as `write` leaves it.
    pub(super) fn succeed(
        &self,
        write: &Write,
        may_read: &dyn Fn(Collection) -> bool,
    ) -> Result<(Option<Record>, Record), Problem> {
        let mut patch = write.patch.clone();
        self.spell_ids_out(&mut patch, may_read);
        let before = self.subject_of(write, &mut patch)?.cloned();
        let protected = before.as_ref().filter(|it| it.is_owners_treatment());
        if let Some((stored, token)) = protected.zip(write.writer.token) {
            owners_treatment::check(stored, &patch, token, self.now.date_in_zurich())?;
        }
        if self.collection == Collection::WorkItems {
            complete_work(before.as_ref(), &mut patch, write.writer.token.is_some())?;
        }
        let date = Some(self.now.date_in_zurich());
        let origin =
            Arc::new(Origin { date, writer: Some(write.writer.clone()), ..Origin::default() });
        let mut record = match &before {
            Some(before) => before.clone(),
            None => Record::new(self.collection, self.ids.next(self.now), self.now),
        };
        match &before {
            Some(before) => {
                record.overrule(&patch, &origin);
                check_lasting(before, &record, &patch, write)?;
                let has_key = write.writer.handle().is_none_or(|it| before.handles().contains(&it));
                if !record.reads_like(before) {
                    record.updated_at = self.now;
                } else if has_key {
                    record = before.clone();
                }
            }
            None => record.resettle(vec![SourceRow::new(origin, None, patch)]),
        }
        self.check(before.as_ref(), &record)?;
        Ok((before, record))
    }

    /// Links are stored as text, so an id is replaced by the text that names its record most
    /// surely.
    fn spell_ids_out(&self, patch: &mut Patch, may_read: &dyn Fn(Collection) -> bool) {
        for field in self.collection.fields() {
            let Kind::Link(target) = field.kind else { continue };
            let id = patch.get(field.name).and_then(|it| it.text()?.parse::<RecordId>().ok());
            let table = self.linked.table(target).filter(|_| may_read(target));
            if let Some(record) = table.zip(id).and_then(|(table, id)| table.get(id)) {
                let text = record.text("ear_tag").unwrap_or(record.title());
                patch.values.insert(field.name, Some(Value::Text(text.into())));
            }
        }
    }

    /// The stored record that a write is about: the one with its id or its writer's own key, or
    /// else one with the same name or tag that it does not contradict.
    fn subject_of(&self, write: &Write, patch: &mut Patch) -> Result<Option<&Record>, Problem> {
        if let Some(id) = write.id {
            return self.own.get(id).map(Some).ok_or_else(|| Problem::not_found("record"));
        }
        let handle = write.writer.handle();
        if let Some(known) = handle.as_ref().and_then(|handle| self.own.find(handle).pop()) {
            return Ok(Some(known));
        }
        // A write that names no stored record by id or own key must not clear the fields of one
        // that it matches.
        patch.values.retain(|_, value| value.is_some());
        patch.extra.retain(|_, text| text.is_some());
        if self.collection == Collection::Contacts {
            patch.get("organization").cloned().into_iter().for_each(|it| patch.fill("name", it));
        }
        let mut alone = Record::new(self.collection, RecordId::first_at(self.now), self.now);
        patch.apply(&mut alone);
        let is_same = |stored: &&Record| {
            let mut merged = Record::clone(stored);
            patch.apply(&mut merged);
            let has_other_key = handle.is_some()
                && stored
                    .writers()
                    .any(|it| it.token == write.writer.token && it.external_id.is_some());
            !has_other_key
                && stored
                    .values
                    .iter()
                    .zip(merged.values.iter())
                    .all(|(old, new)| old.is_none() || old == new)
                && stored.extra.iter().all(|(key, text)| merged.extra.get(key) == Some(text))
        };
        Ok(self.own.find(&alone.key()).into_iter().find(is_same))
    }

    fn check(&self, before: Option<&Record>, record: &Record) -> Result<(), Problem> {
        if let Some(field) = record.lacking().next() {
            let or_name = if field.kind == Kind::EarTag { " or name" } else { "" };
            return Err(Problem::invalid(messages::needed_field([field.name, or_name].concat())));
        }
        if record.text_bytes() > limits::RECORD_BYTES {
            let most = limits::RECORD_BYTES >> 10;
            return Err(Problem::new(
                Code::TooLarge,
                format!("The record would hold over {most} KB."),
            ));
        }
        let key = record.key();
        let is_newly_tagged =
            record.get("ear_tag").is_some() && before.is_none_or(|it| it.key() != key);
        match self.own.find(&key).into_iter().find(|it| is_newly_tagged && it.id != record.id) {
            Some(rival) => Err(Problem {
                candidates: vec![json!({"id": rival.id, "name": rival.text("name")})],
                ..Problem::new(Code::NameTaken, messages::TAKEN_TAG)
            }),
            None => Ok(()),
        }
    }
}

/// Makes a work item with a withdrawal period a treatment, and asks for the kind of one that only
/// names a drug, so that the journal misses neither. When an agent moves the last dose, the earlier
/// day becomes the first dose, so that the block still starts there.
fn complete_work(
    before: Option<&Record>,
    patch: &mut Patch,
    is_agents: bool,
) -> Result<(), Problem> {
    let stored = |name| before.and_then(|it| it.get(name));
    let has = |name| patch.values.get(name).map_or(stored(name), Option::as_ref).is_some();
    let has_period = Produce::ALL.iter().any(|it| has(it.days_field()));
    let (is_unsorted, has_drug) = (!has("kind") && has("animal"), patch.get("product").is_some());
    let first_dose = stored("done_date").filter(|last| {
        is_agents
            && before.is_some_and(Record::is_treatment)
            && !has("first_dose_date")
            && patch.get("done_date") > Some(*last)
    });
    first_dose.into_iter().for_each(|day| patch.fill("first_dose_date", day.clone()));
    if is_unsorted && has_period {
        patch.fill("kind", Value::Choice("treatment"));
    } else if is_unsorted
        && has_drug
        && Produce::ALL.iter().all(|it| patch.get(it.date_field()).is_none())
    {
        return Err(Problem::invalid(messages::NEEDED_KIND));
    }
    Ok(())
}

/// Where a file and a write differ, the later release holds. So a write that would shorten it is
/// refused, in place of succeeding without an effect.
fn check_lasting(
    before: &Record,
    record: &Record,
    patch: &Patch,
    write: &Write,
) -> Result<(), Problem> {
    let mut sources = before.spelt_sources();
    let own = sources.iter_mut().find(|it| it.origin.writer.as_ref() == Some(&write.writer));
    let own = own.and_then(SourceRow::patch).filter(|_| write.writer.external_id.is_some());
    let is_repeated = |name: &str| own.as_ref().is_some_and(|own| own.get(name) == patch.get(name));
    let mut names =
        patch.values.keys().filter(|name| is_lasting(record, name) && !is_repeated(name));
    match names.find(|name| record.get(name) > patch.get(name)) {
        None => Ok(()),
        Some(_) if write.writer.token.is_some() => Err(milder()),
        Some(name) => Err(Problem::new(Code::InUse, messages::later_in_a_file(name))),
    }
}
