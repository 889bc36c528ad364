//! The tests of a table, and the changes to its mapping, that the shapes share.

use jiff::civil::Date;
use senn_core::text::plain;
use senn_tables::values::boolean;
use senn_tables::{ColumnKind, Row};

use super::Trial;
use crate::Value;
use crate::mapping::columns::is_relative;
use crate::mapping::context::topic;
use crate::mapping::headings::{Role, is_francs, is_tick};
use crate::mapping::is_planned;
use crate::mapping::values::Sample;
use crate::release::terms::Heading;

impl<'a> Trial<'a> {
    /// Gives `field` the first column of words that has no other use.
    pub(super) fn take_first_words(&mut self, field: &str) -> bool {
        let first = self
            .open_columns()
            .find(|&at| self.sample(at).has_words() && self.sample(at).is_distinct());
        first.inspect(|&at| self.give(at, field)).is_some()
    }

    /// Gives `field`, unless it has one, the first column with such values that has no other use.
    pub(super) fn take_first(&mut self, field: &str, is_such: impl Fn(&Sample<'a>) -> bool) {
        let is_unused = |at: &usize| Heading::of(&self.table.columns[*at].heading).is_none();
        let first = self.open_columns().filter(is_unused).find(|&at| is_such(&self.sample(at)));
        first.filter(|_| !self.has(field)).into_iter().for_each(|at| self.give(at, field));
    }

    /// Gives `field` the unused, mostly filled column of words that has the longest cells.
    pub(super) fn take_longest_words(&mut self, field: &str) -> bool {
        let worded = self.open_columns().filter(|&at| {
            self.sample(at).has_words() && 2 * self.table.cells(at).count() > self.table.rows.len()
        });
        worded
            .max_by_key(|&at| self.sample(at).length())
            .inspect(|&at| self.give(at, field))
            .is_some()
    }

    /// Takes the status from the column in which a mark or a day says that a thing is done.
    pub(super) fn take_ticks(&mut self) {
        let is_ticked = |&at: &usize| {
            is_tick(&self.table.columns[at].heading)
                || (self.table.columns[at].kind == ColumnKind::YesNo
                    && at + 1 == self.table.columns.len()
                    && self.table.columns[at].heading.ends_with('?'))
                || self.follows_what_is_due(at)
        };
        let ticks = self
            .open_columns()
            .find(is_ticked)
            .filter(|_| !self.has("status") && !self.has("done_date"));
        ticks.into_iter().for_each(|at| self.give(at, "status"));
    }

    /// Whether a column to the right of the due dates marks rows as done, judged by its values.
    /// Rows that were due earlier must be marked at least as often as later ones. Of dates, one
    /// must be on or before its due date, which those of reminders never are.
    fn follows_what_is_due(&self, at: usize) -> bool {
        let due = self.mapping.column("deadline").or(self.mapping.column("due_date"));
        let column = &self.table.columns[at];
        let may_be_ticks = matches!(column.kind, ColumnKind::Date | ColumnKind::YesNo);
        let Some(due) = due.filter(|due| may_be_ticks && *due < at) else { return false };
        let mut dated: Vec<_> =
            self.table.rows.iter().filter_map(|row| Some((self.day(row, due)?, row))).collect();
        dated.sort_by_key(|it| it.0);
        let is_marked = |(_, row): &(Date, &Row)| {
            row.cell(at).is_some_and(|cell| boolean(&cell.text()) != Some(false))
        };
        let is_in_time = |(due, row): &(Date, &Row)| self.day(row, at).is_some_and(|it| it <= *due);
        let (early, late) = dated.split_at(dated.len() / 2);
        let [early, late] =
            [early, late].map(|half| half.iter().filter(|it| is_marked(it)).count());
        if column.kind == ColumnKind::Date {
            early >= late
                && dated.iter().any(is_in_time)
                && !is_planned(&column.heading)
                && dated.iter().any(|it| !is_marked(it) || !is_in_time(it))
        } else {
            early > late
                && dated.first().is_some_and(is_marked)
                && self.mapping.has("due_date")
                && late == 0
        }
    }

    pub(super) fn day(&self, row: &Row, at: usize) -> Option<Date> {
        self.table.columns[at].day(row.cell(at)?)
    }

    /// Takes a list of phrases with one column of dates and one of ticks for a to-do list, whatever
    /// its headings.
    pub(super) fn take_checklist(&mut self) {
        let of_kind = |kind| -> Vec<_> {
            self.open_columns().filter(|&at| self.table.columns[at].kind == kind).collect()
        };
        let is_worded =
            self.sample(0).is_distinct() && self.sample(0).mostly(|it| it.contains(' '));
        let (days, ticks) = (of_kind(ColumnKind::Date), of_kind(ColumnKind::YesNo));
        if let ([day], [tick], []) = (&days[..], &ticks[..], &of_kind(ColumnKind::Number)[..])
            && is_worded
            && self.sample(0).has_words()
            && !self.has("due_date")
            && !self.has("done_date")
        {
            self.give(*day, "due_date");
            self.give(*tick, "status");
        }
    }

    pub(super) fn periods(&self) -> impl Iterator<Item = Heading> {
        self.table.columns.iter().filter_map(|column| Heading::of(&column.heading))
    }

    pub(super) fn has(&self, field: &str) -> bool {
        self.mapping.has(field)
    }

    pub(super) fn has_distinct(&self, field: &str) -> bool {
        self.mapping.column(field).is_some_and(|at| self.sample(at).is_distinct())
    }

    pub(super) fn has_column(&self, holds: impl Fn(&senn_tables::Column) -> bool) -> bool {
        self.table.columns.iter().any(holds)
    }

    pub(super) fn has_relative(&self) -> bool {
        self.has_column(|column| is_relative(&column.heading))
    }

    pub(super) fn has_amounts(&self) -> bool {
        self.has_column(|it| {
            it.kind == ColumnKind::Number
                && (topic(&it.heading, &[((), "betrag erloes")]).is_some()
                    || (is_francs(&plain(&it.heading)) && !it.heading.is_empty()))
        })
    }

    pub(super) fn sample(&self, column: usize) -> Sample<'a> {
        Sample::of(self.table, column)
    }

    pub(super) fn open_columns(&self) -> std::vec::IntoIter<usize> {
        let roles = self.mapping.roles.iter().enumerate();
        roles
            .filter(|(_, role)| **role == Role::Extra)
            .map(|(at, _)| at)
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub(super) fn give(&mut self, column: usize, field: &str) {
        self.mapping.roles[column] =
            self.mapping.collection.position(field).map_or(Role::Extra, Role::Field);
    }

    pub(super) fn free(&mut self, field: &str) {
        while let Some(column) = self.mapping.column(field) {
            self.mapping.roles[column] = Role::Extra;
        }
    }

    pub(super) fn set(&mut self, field: &'static str, value: Value) {
        self.mapping.constants.insert(field, value);
    }
}
