//! Journals, events and field work: the lists that feed work items.

use std::cmp::Reverse;

use senn_core::Collection::{Animals, WorkItems};
use senn_core::text::{is_one_of, plain};
use senn_tables::ColumnKind;

use super::{FIELD_WORK, Shape, TOPICS, Trial};
use crate::Value;
use crate::links::classes::ClassWord;
use crate::mapping::columns::{is_relative, is_sire};
use crate::mapping::context::topic;
use crate::mapping::headings::Role;
use crate::mapping::is_planned;
use crate::mapping::values::Sample;
use crate::release::terms::Heading;
use senn_german::words;

/// Headings, besides the kinds of animals, of a column that says who was treated.
const PATIENTS: &str = "name namen tiername nr nummer om ohrmarke tvd halsband bucht box gruppe stall abteil mutter patient";
/// Days within which the dates of one row may all be doses.
const LONGEST_COURSE: i32 = 45;

impl Trial<'_> {
    pub(super) fn journal(&mut self) -> bool {
        // A list whose column for the kind names other work too is no treatment journal.
        let is_mixed = self.mapping.column("kind").is_some_and(|at| {
            let kinds = WorkItems.field("kind");
            self.table.cells(at).any(|cell| {
                kinds
                    .and_then(|it| it.choice(&cell.text()))
                    .is_some_and(|it| it.name != "treatment")
            })
        });
        // Two columns of small numbers under headings such as "Milch" and "Fleisch" are periods
        // too, if two other columns hold words.
        let has_days = |at: &usize| {
            let is_days = |text: &str| text.parse::<u8>().is_ok() || text.len() < 3;
            Heading::of(&self.table.columns[*at].heading).is_some()
                && self.sample(*at).mostly(is_days)
        };
        let has_period = self.periods().any(|period| period.is_explicit)
            || ((0..self.table.columns.len()).filter(has_days).count() > 1
                && (0..self.table.columns.len()).filter(|&at| self.sample(at).has_words()).count()
                    > 1);
        let is_drying = self.has("product")
            && self.has_column(|it| {
                it.kind == ColumnKind::Date && plain(&it.heading).starts_with("trockenge")
            });
        let names_produce =
            self.periods().any(|period| period.is_explicit && !period.produce.is_empty());
        let heading =
            |field| self.mapping.column(field).map(|at| self.table.columns[at].heading.as_str());
        let has_drug = ["product", "title"]
            .into_iter()
            .filter_map(heading)
            .any(|it| topic(it, &[((), "arznei medi diagnos behandl krank")]).is_some())
            && (self.has("product") || self.topic == Some(Shape::Journal));
        let is_called_one = self.topic == Some(Shape::Journal)
            && (self.has("product") || self.periods().count() > 0);
        let is_of_fields = self.has("place") && !self.has("animal") && !names_produce;
        if is_mixed
            || is_of_fields
            || !(has_period || has_drug || is_called_one || is_drying)
            || self.has_amounts() && !has_period
        {
            return false;
        }
        let flock = self
            .mapping
            .context
            .species()
            .filter(|species| *species == "poultry" || self.topic == Some(Shape::Journal));
        let is_unnamed = has_period && !self.is_stock();
        if !(self.take_patients() || is_unnamed) || !self.take_doses() {
            return false;
        }
        self.take_first("quantity", Sample::has_measures);
        // Who gave a drug need not be who supplied it.
        let names_giver =
            |heading: &str| words(&plain(heading)).iter().any(|it| is_one_of("durch wer", it));
        self.take_first("supplier", |it| it.has_vets() && !names_giver(&it.column.heading));
        // Assign unknown headings by a journal's usual order: day, animal, reason, drug. A wrong
        // guess at the animal's column matches no animal, which raises a doubt and frees none.
        let mut worded = self.open_columns().filter(|&at| self.sample(at).has_words());
        let periods = self.table.columns.iter().position(|it| Heading::of(&it.heading).is_some());
        let last = worded.rfind(|&at| Some(at) < periods).filter(|_| self.has("animal"));
        last.filter(|_| !self.has("product") && has_period)
            .into_iter()
            .for_each(|at| self.give(at, "product"));
        let drug = self.mapping.column("product").or(periods).unwrap_or_default();
        let mut before_drug: Vec<_> =
            self.open_columns().filter(|&at| at < drug && self.sample(at).has_words()).collect();
        if !self.has("title")
            && before_drug.len() > usize::from(!self.has("animal") && flock != Some("poultry"))
        {
            before_drug.pop().into_iter().for_each(|at| self.give(at, "title"));
        }
        if !self.has("animal") && flock != Some("poultry") {
            before_drug.first().into_iter().for_each(|&at| self.give(at, "animal"));
        }
        for (at, column) in self.table.columns.iter().enumerate() {
            let role = &mut self.mapping.roles[at];
            let is_field = matches!(role, Role::Field(it) if WorkItems.fields()[*it].name.contains("_release") || WorkItems.fields()[*it].name.ends_with("_days"));
            if Heading::of(&column.heading).is_some() && !is_field {
                *role = Role::Withdrawal;
            }
        }
        self.set("kind", Value::Choice("treatment"));
        self.set(
            "title",
            Value::Text(if is_drying { "Trockenstellen" } else { "Behandlung" }.into()),
        );
        let species =
            self.mapping.context.species().and_then(|it| Animals.field("species")?.choice(it));
        species.into_iter().for_each(|it| self.set("species", Value::Text(it.label().into())));
        if !self.has("animal") && flock == Some("poultry") {
            self.set("animal", Value::Text("alle Hühner".into()));
        }
        true
    }

    /// Whether it is an inventory of drugs, which has periods too but no treatments.
    pub(super) fn is_stock(&self) -> bool {
        let context = &self.mapping.context;
        let names = if self.topic == Some(Shape::Journal) { context.own() } else { &context.names };
        let names = names.iter().chain(self.table.columns.iter().map(|it| &it.heading));
        names.into_iter().any(|name| {
            topic(name, &[((), "inventar apotheke vorrat lager bezug haltbar verfall")]).is_some()
        })
    }

    pub(super) fn event(&mut self, shape: Shape, kind: &'static str, title: &str) -> bool {
        let is_headed = |at: &usize| {
            let heading = &self.table.columns[*at].heading;
            topic(heading, &TOPICS) == Some(shape)
                && !is_planned(heading)
                && self.sample(*at).has_dates()
        };
        let headed = (0..self.table.columns.len()).find(is_headed);
        let is_topic = self
            .mapping
            .context
            .own()
            .iter()
            .any(|name| topic(name, &TOPICS[1..][..2]) == Some(shape))
            || self.topic == Some(shape);
        // A herd list with a column of calving dates is no list of calvings.
        let describes_animals =
            || Trial::new(Animals, self.table, &self.mapping.context).describes_animals();
        let is_measured =
            self.table.columns.iter().filter(|it| it.kind == ColumnKind::Number).count() > 3;
        let is_other = self
            .topic
            .is_some_and(|it| it != shape && matches!(it, Shape::Inseminations | Shape::Calvings))
            && self.mapping.context.own().iter().any(|name| topic(name, &TOPICS).is_some());
        let is_headed_so = || headed.is_some() && !describes_animals() && !is_measured;
        if is_other
            || !(is_topic || is_headed_so())
            || (shape == Shape::Inseminations
                && is_topic
                && headed.is_none()
                && !self.has("done_date")
                && !self.has_relative())
        {
            return false;
        }
        let first_date = || {
            (0..self.table.columns.len()).find(|&at| {
                self.sample(at).has_dates() && !is_planned(&self.table.columns[at].heading)
            })
        };
        let Some(date) = self
            .mapping
            .column("done_date")
            .filter(|&at| plain(&self.table.columns[at].heading) == "datum")
            .or(headed)
            .or_else(first_date)
        else {
            return false;
        };
        for field in ["done_date", "due_date", "status", "title", "kind", "quantity"] {
            self.free(field);
        }
        self.give(date, "done_date");
        if shape == Shape::Inseminations && !self.has("product") {
            let sire = self.open_columns().find(|&at| {
                is_sire(&self.table.columns[at].heading) && self.sample(at).has_words()
            });
            sire.into_iter().for_each(|at| self.give(at, "product"));
        }
        self.set("kind", Value::Choice(kind));
        self.set("title", Value::Text(title.into()));
        self.take_patients()
    }

    pub(super) fn field_work(&mut self) -> bool {
        let kind = self.mapping.context.nearest(|name| topic(name, &FIELD_WORK));
        let named = self
            .mapping
            .context
            .names
            .iter()
            .rev()
            .skip(1)
            .chain(self.mapping.context.names.last())
            .find(|name| topic(name, &FIELD_WORK).is_some());
        let title = named
            .and_then(|name| {
                words(name).into_iter().find(|word| topic(word, &FIELD_WORK).is_some())
            })
            .map(String::from);
        let names_work = |&at: &usize| {
            let cells = self.table.cells(at).filter(|it| topic(&it.text(), &FIELD_WORK).is_some());
            self.sample(at).has_words() && 3 * cells.count() > self.table.rows.len()
        };
        let work = self.open_columns().find(names_work).filter(|_| !self.has_amounts());
        work.filter(|_| !self.has("title")).into_iter().for_each(|at| self.give(at, "title"));
        if self.topic == Some(Shape::FieldWork) || work.is_some() {
            // Assign unknown headings by a field calendar's usual order: day, field, work.
            let day = self.open_columns().find(|&at| self.sample(at).has_dates());
            day.filter(|_| !self.has("done_date"))
                .into_iter()
                .for_each(|at| self.give(at, "done_date"));
            for field in ["place", "title"] {
                let first = self.open_columns().find(|&at| self.sample(at).has_words());
                first.filter(|_| !self.has(field)).into_iter().for_each(|at| self.give(at, field));
            }
        }
        let is_work =
            self.has("title") || self.has("kind") || self.has("product") || kind.is_some();
        if !(is_work && self.has("place") && self.has("done_date") && !self.has("due_date")) {
            return false;
        }
        kind.filter(|_| !self.has("title"))
            .into_iter()
            .for_each(|kind| self.set("kind", Value::Choice(kind)));
        if let Some(at) = self.mapping.column("kind").filter(|_| !self.has("title")) {
            self.give(at, "title");
        }
        self.set("title", Value::Text(title.unwrap_or("Feldarbeit".into())));
        true
    }

    /// Marks all the columns that say which animal a row is about.
    pub(super) fn take_patients(&mut self) -> bool {
        let is_patient = |at: usize| {
            let (heading, sample) = (plain(&self.table.columns[at].heading), self.sample(at));
            let words = words(&heading);
            let names_one = |word: &&str| {
                is_one_of(PATIENTS, word)
                    || ClassWord::all_in(word).iter().any(|it| it.qualifier.is_empty())
            };
            let is_other = is_relative(&heading)
                && !words.iter().any(|it| is_one_of("mutter muttertier kuh tier", it))
                && self.mapping.shape != Shape::Journal;
            let is_count = heading.starts_with("anz")
                || sample.counts_rows()
                    && sample.column.kind == ColumnKind::Number
                    && !words.iter().any(|it| is_one_of("bucht box gruppe stall", it));
            !words.is_empty()
                && 2 * words.iter().filter(|it| names_one(it)).count() >= words.len()
                && words.iter().all(|it| !is_one_of("lot charge rezept beleg lakt", it))
                && !is_other
                && !is_count
                && !sample.has_dates()
                && Heading::of(&heading).is_none()
        };
        let found: Vec<_> = self.open_columns().filter(|&at| is_patient(at)).collect();
        found.into_iter().for_each(|at| self.give(at, "animal"));
        // In a journal that names no animal otherwise, "Wer" is who was treated.
        if let Some(at) = self.mapping.column("assignee").filter(|&at| {
            !self.has("animal") && plain(&self.table.columns[at].heading).starts_with("wer")
        }) {
            self.give(at, "animal");
        }
        self.has("animal")
    }

    /// Marks the columns that hold the days of doses. Dates near those of the surest such column
    /// count whatever their heading, since overlooking a dose would end a block too early.
    pub(super) fn take_doses(&mut self) -> bool {
        let may_be_dose = |&at: &usize| {
            let heading = &self.table.columns[at].heading;
            let is_other = is_planned(heading)
                || words(&plain(heading)).iter().any(|it| *it == "geb" || it.starts_with("gebo"))
                || topic(heading, &[((), "geburt kalb kontroll bezug abgabe ablauf")]).is_some();
            let is_known =
                self.mapping.roles[at].position(WorkItems) == WorkItems.position("done_date");
            let is_dated = self.sample(at).has_dates()
                && !self.sample(at).mostly(|it| it.starts_with(char::is_alphabetic));
            (is_dated || is_known) && Heading::of(heading).is_none() && !is_other
        };
        let mut doses: Vec<_> = (0..self.table.columns.len()).filter(may_be_dose).collect();
        let surest = doses.iter().copied().max_by_key(|&at| {
            (self.mapping.roles[at] != Role::Extra, self.table.cells(at).count(), Reverse(at))
        });
        doses.retain(|&at| {
            self.mapping.roles[at] != Role::Extra
                || surest.is_some_and(|surest| self.are_near(surest, at))
        });
        doses.iter().for_each(|&at| self.mapping.roles[at] = Role::Dose);
        let is_length = |&at: &usize| {
            let heading = plain(&self.table.columns[at].heading);
            Heading::of(&heading).is_none()
                && (heading.contains("dauer")
                    || heading.ends_with("tage")
                    || heading == "tg"
                    || (heading.starts_with("anz")
                        && !heading.contains("tier")
                        && heading.contains(' ')
                        && topic(&heading, &[((), "behandl gabe tag")]).is_some()))
        };
        self.open_columns()
            .find(is_length)
            .into_iter()
            .for_each(|at| self.mapping.roles[at] = Role::Duration);
        !doses.is_empty() || self.has("due_date")
    }

    /// Whether most rows have days in both columns that are within one course of treatment.
    fn are_near(&self, one: usize, other: usize) -> bool {
        let gaps = self
            .table
            .rows
            .iter()
            .filter_map(|row| Some(self.day(row, one)? - self.day(row, other)?));
        let (near, far): (Vec<_>, Vec<_>) =
            gaps.partition(|gap| gap.get_days().abs() <= LONGEST_COURSE);
        near.len() >= far.len()
    }
}
