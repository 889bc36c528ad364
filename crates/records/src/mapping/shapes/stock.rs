//! Lists of what the farm has: animals and places.

use senn_core::Collection::WorkItems;
use senn_core::text::{is_one_of, plain};
use senn_tables::ColumnKind;
use senn_tables::values::days_in_text::years_in;

use super::{Shape, Trial};
use crate::Value;
use crate::links::classes::ClassWord;
use crate::mapping::columns::is_relative;
use crate::mapping::context::topic;
use crate::mapping::headings::{Role, role_of};
use crate::mapping::is_planned;
use senn_german::words;

impl Trial<'_> {
    pub(super) fn departures(&mut self) -> bool {
        let is_topic = (self.topic == Some(Shape::Departures) || self.has("departure_date"))
            && !self.has("arrival_date");
        let is_date = |&at: &usize| {
            self.sample(at).has_dates() && !is_planned(&self.table.columns[at].heading)
        };
        let date = self.mapping.column("departure_date").or(self.open_columns().find(is_date));
        let Some(date) = date.filter(|_| is_topic && self.has_distinct("ear_tag")) else {
            return false;
        };
        // Nearly every row must have the date: a list such as "Bestand mit Abgängen" also has
        // animals that are still there.
        if 10 * self.table.cells(date).count() < 9 * self.table.rows.len() {
            return false;
        }
        // A further column of later dates is taken for their return, as from the alp.
        let latest = |at: usize| self.table.columns[at].near;
        if self
            .open_columns()
            .any(|at| at > date && is_date(&at) && latest(at) > latest(date) && !self.has_amounts())
        {
            return false;
        }
        self.give(date, "departure_date");
        let is_name = |&at: &usize| {
            !ClassWord::all_in(&self.table.columns[at].heading).is_empty()
                && self.sample(at).has_words()
        };
        self.open_columns()
            .find(is_name)
            .filter(|_| !self.has("name"))
            .into_iter()
            .for_each(|at| self.give(at, "name"));
        let ways = [("sold", "verkauf verkaeuf"), ("slaughtered", "schlacht")];
        let only = |name: &str| {
            topic(name, &ways).filter(|first| topic(name, &ways[1..]).is_none_or(|it| it == *first))
        };
        self.set("status", Value::Choice(self.mapping.context.nearest(only).unwrap_or("departed")));
        true
    }

    pub(super) fn herd(&mut self) -> bool {
        if self
            .mapping
            .context
            .nearest(|name| topic(name, &[((), "katalog angebot auktion")]))
            .is_some()
        {
            return false;
        }
        let is_named = self.mapping.context.nearest(|name| ClassWord::all_in(name).pop()).is_some();
        if !self.has("name") {
            let is_name = |&at: &usize| {
                let heading = &self.table.columns[at].heading;
                words(heading).len() == 1
                    && !ClassWord::all_in(heading).is_empty()
                    && self.sample(at).has_words()
                    && self.sample(at).is_distinct()
            };
            self.open_columns().find(is_name).into_iter().for_each(|at| self.give(at, "name"));
        }
        // Beside the tags, a column of single words that never repeat has the names.
        let has_names = |&at: &usize| {
            let sample = self.sample(at);
            let is_name = |it: &str| {
                it.starts_with(char::is_uppercase) && it.chars().all(char::is_alphabetic)
            };
            sample.is_distinct()
                && sample.mostly(is_name)
                && self.table.cells(at).count() > 3
                && !is_relative(&sample.column.heading)
        };
        let names = self
            .open_columns()
            .find(has_names)
            .filter(|_| self.has("ear_tag") && !self.has("name"));
        names.into_iter().for_each(|at| self.give(at, "name"));
        let is_number = |&at: &usize| {
            !ClassWord::all_in(&self.table.columns[at].heading).is_empty()
                && !is_relative(&self.table.columns[at].heading)
                && self.table.columns[at].kind == ColumnKind::Number
                && self.sample(at).is_distinct()
        };
        self.open_columns()
            .find(is_number)
            .filter(|_| !self.has("number"))
            .into_iter()
            .for_each(|at| self.give(at, "number"));
        let is_plain_list = self.mapping.known() >= self.table.columns.len().saturating_sub(1)
            && !self.has_column(|it| it.kind == ColumnKind::Date);
        match self.has("ear_tag") {
            true => {
                self.has_distinct("ear_tag")
                    && !self.has_amounts()
                    && (self.describes_animals()
                        || (is_plain_list && (is_named || self.has("name"))))
            }
            false => {
                is_named
                    && (self.has_distinct("name")
                        || (self.has("name") && self.has_distinct("birth_date")))
                    && self.describes_animals()
                    && (self.has("birth_date") || self.has("breed"))
            }
        }
    }

    pub(super) fn describes_animals(&self) -> bool {
        ["birth_date", "breed", "category", "species", "arrival_date"].iter().any(|it| self.has(it))
            || (self.has("sex") && !self.has_column(|it| it.kind == ColumnKind::Date))
    }

    pub(super) fn places(&mut self) -> bool {
        let is_event = self.has_column(|it| {
            it.kind == ColumnKind::Date && role_of(WorkItems, &it.heading) != Role::Extra
        });
        let is_described = self.has("area_ares")
            || (self.has("parcel_number") && self.has("crop"))
            || self.has("tenure");
        if !is_event
            && !self.has("name")
            && self.has("area_ares")
            && self.has_column(|it| topic(&it.heading, &[((), "kultur nutz")]).is_some())
        {
            self.take_first_words("name");
        }
        if is_event
            || !is_described
            || !(self.has_distinct("name")
                || (self.has("name")
                    && self.has("area_ares")
                    && self.has("crop")
                    && !self.has_column(|it| it.kind == ColumnKind::Date)
                    && !self.has("crop_year")))
        {
            return false;
        }
        let is_number = |&at: &usize| {
            is_one_of("nr nummer", plain(&self.table.columns[at].heading).trim_end_matches('.'))
                && !self.sample(at).counts_rows()
        };
        self.open_columns()
            .find(is_number)
            .filter(|_| !self.has("parcel_number"))
            .into_iter()
            .for_each(|at| self.give(at, "parcel_number"));
        // A crop rotation has a column for each year. Take the year in the table's names, or else
        // the latest that is no plan.
        let year = |at: usize| {
            let heading = &self.table.columns[at].heading;
            let is_crop = self.mapping.column("crop") == Some(at)
                || heading.len() == 4
                || topic(heading, &[((), "kultur")]).is_some();
            years_in(heading)
                .next()
                .filter(|_| is_crop && !is_planned(heading) && self.sample(at).has_words())
        };
        let years = (0..self.table.columns.len()).filter_map(|at| Some((year(at)?, at)));
        let stated = self.mapping.context.nearest(|name| years_in(name).min());
        if let Some((year, at)) = years.max_by_key(|(year, _)| (Some(*year) == stated, *year)) {
            self.free("crop");
            self.give(at, "crop");
            self.set("crop_year", Value::Integer(year.into()));
        }
        true
    }
}
