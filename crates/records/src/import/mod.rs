//! Tables to records. Nothing here does I/O.
//!
//! A `reader` turns each row into what it says, and `matching` finds the record that it is about.
//! An [`Importer`] then has `merge` apply all rows or none, and a [`Feed`] replaces what its file's
//! last version supplied.

mod choosing;
mod columns;
mod feed;
mod findings;
pub(crate) mod inference;
mod journal_rows;
mod matching;
mod merge;
mod outcome;
mod read;
mod reader;
mod rules;
#[cfg(test)]
mod tests;
mod unfed;
mod version;

use std::collections::HashSet;

use senn_core::collections::Kind;
use senn_core::owner::{Correction, Counts, NewImport, Report};
use senn_core::{Collection, Ids, Time, limits, messages};
use senn_tables::FileTable;
use senn_tables::values::text::quote;

pub use self::choosing::ImportFile;
pub use self::feed::{Fed, Feed};
use self::findings::Findings;
pub(crate) use self::read::choice;
use self::reader::RowReader;
pub use self::unfed::{JOURNAL_ATTACHMENT, has_unrecorded_treatments};
use crate::mapping::{Mapping, Role, layout};
use crate::{Edit, Edited, Farm};

/// All that an import depends on, besides its file.
pub struct Importer {
    /// What was asked for.
    pub request: NewImport,
    /// At least the collections that [`needs`] names.
    pub farm: Farm,
    /// The mappings that the owner has corrected.
    pub corrections: Vec<Correction>,
    /// The file names of the workspace's documents.
    pub documents: HashSet<String>,
    /// The time of the import.
    pub now: Time,
    /// Where new records get their ids.
    pub ids: Ids,
}

/// What an import would do.
pub struct Plan {
    /// All that it found.
    pub report: Report,
    /// The records afterwards and how many that touched, or why they stay as they are.
    pub result: Result<(Edited, Counts), String>,
}

/// Whether a change to `collection` reads `other`: itself, what it links to, and the journal.
pub fn needs(collection: Collection, other: Collection) -> bool {
    other == collection
        || collection.fields().iter().any(|field| field.kind == Kind::Link(other))
        || (collection, other) == (Collection::Animals, Collection::WorkItems)
}

/// The refusal of a change that is `drastic`.
pub fn unconfirmed(drastic: &str) -> String {
    messages::unconfirmed(drastic)
}

impl Importer {
    /// An import into `farm` of a workspace that has no documents and no corrections.
    pub fn new(request: NewImport, farm: Farm, now: Time, ids: Ids) -> Self {
        Self { request, farm, corrections: Vec::new(), documents: HashSet::new(), now, ids }
    }

    /// Checks every row, and works out the collection's next state.
    pub fn plan(&self, file: &ImportFile) -> Plan {
        let mut findings = Findings::default();
        let result = self.merge(file, &mut findings);
        let mut report = findings.into_report();
        if result.is_err() && report.needs_confirmation.is_none() {
            let Report { sheet, columns, errors, warnings, .. } = report;
            report = Report { sheet, columns, errors, warnings, ..Report::default() };
        }
        Plan { report, result }
    }

    /// The corrections with the one that the request's `map` makes, and the table that it is about.
    pub fn corrected<'a>(
        &self,
        file: &'a ImportFile,
    ) -> Result<(Vec<Correction>, &'a FileTable), String> {
        let (table, _) = file.choose(&self.request, &self.corrections)?;
        Ok((self.corrections_with(table), table))
    }

    fn corrections_with(&self, table: &FileTable) -> Vec<Correction> {
        let (mut all, collection, layout) =
            (self.corrections.clone(), self.request.collection, layout(table));
        if !self.request.map.is_empty() {
            let earlier = all.iter().position(|it| it.layout == layout).map(|at| all.remove(at));
            let mut columns = earlier
                .filter(|it| it.collection == collection)
                .map(|it| it.columns)
                .unwrap_or_default();
            columns.extend(self.request.map.clone());
            if columns.iter().map(|(heading, field)| heading.len() + field.len() + 8).sum::<usize>()
                > limits::CORRECTION_BYTES
            {
                columns.clone_from(&self.request.map);
            }
            all.push(Correction { layout, collection, columns });
            all.drain(..all.len().saturating_sub(limits::CORRECTIONS));
        }
        all
    }

    fn merge(
        &self,
        file: &ImportFile,
        findings: &mut Findings,
    ) -> Result<(Edited, Counts), String> {
        let NewImport { collection, complete, clear_empty, dry_run, yes, .. } = self.request;
        let (table, mapping) = file.choose(&self.request, &self.corrections)?;
        let mut edit = Edit::new(self.farm.clone(), self.now, self.ids.clone());
        edit.correct(self.corrections.clone(), self.corrections_with(table));
        let stored = edit.stored(collection);
        let reader = RowReader {
            is_strict: true,
            clear_empty,
            ..RowReader::new(table, &mapping, &stored, self.now.date_in_zurich())
        };
        describe(file, table, &mapping, findings);
        let rows = reader.read(findings);
        let has_treatments = rows
            .iter()
            .any(|row| row.patch.get("kind").and_then(|it| it.text()) == Some("treatment"));
        let placed = merge::merge(&mut edit, &reader, rows, findings);
        findings.verdict()?;
        if collection == Collection::Animals {
            findings.report.missing = merge::find_missing(&mut edit, &placed, complete);
        }
        warn_of_key_columns(&stored, &mapping, findings);
        let records = edit.records(collection);
        let listed: Vec<_> =
            placed.into_iter().map(|(row, place)| (row, records[place].id)).collect();
        edit.date(collection, has_treatments);
        let edited = edit.finish()?;
        for listed in listed
            .into_iter()
            .filter_map(|(row, id)| Some((row, edited.farm.table(collection)?.get(id)?)))
        {
            outcome::report_links(
                &edited.farm,
                |name| self.documents.contains(name),
                &reader,
                listed,
                findings,
            );
        }
        findings.report.held.clone_from(&edited.held);
        findings.report.needs_confirmation = edited.drastic.clone().filter(|_| !yes);
        match &findings.report.needs_confirmation {
            Some(drastic) if !dry_run => Err(unconfirmed(drastic)),
            _ => Ok((edited, findings.counts())),
        }
    }
}

/// Says what is read of the file, and what is not.
fn describe(file: &ImportFile, table: &FileTable, mapping: &Mapping, findings: &mut Findings) {
    findings.report.sheet.clone_from(&table.sheet);
    findings.report.columns = mapping.describe(table);
    let sheets = file
        .tables
        .iter()
        .map(|other| &other.sheet)
        .chain(file.lines.iter().map(|(sheet, _)| sheet));
    let unread: std::collections::BTreeSet<_> =
        sheets.filter(|sheet| **sheet != table.sheet).flatten().collect();
    unread.into_iter().for_each(|name| findings.warn_of_file(messages::unread_sheet(quote(name))));
    let beside = file
        .tables
        .iter()
        .filter(|other| other.sheet == table.sheet && !std::ptr::eq(*other, table));
    for row in beside.filter_map(|other| other.rows.first()) {
        findings.warn(row.number, None, &quote(&row.text()), messages::OTHER_TABLE);
    }
    for (_, row) in file.lines.iter().filter(|(sheet, _)| *sheet == table.sheet) {
        match &row.fault {
            Some(fault) => findings.error(row.number, None, fault.clone()),
            None => {
                findings.warn(row.number, None, &quote(&row.text()), messages::OUTSIDE_THE_TABLE)
            }
        }
    }
    if table.rows.is_empty() {
        findings.warn_of_file(messages::NO_ROWS.into());
    }
    let own = table.columns.iter().zip(&mapping.roles).filter(|(it, role)| {
        **role == Role::Extra && !it.heading.starts_with(senn_tables::EXTRA_PREFIX)
    });
    let own: Vec<_> = own.take(30).map(|(column, _)| quote(&column.name())).collect();
    if !own.is_empty() {
        findings.warn_of_file(messages::own_columns(own.join(", ")));
    }
}

/// Without a column for part of the key, rows become new records beside those that they meant.
fn warn_of_key_columns(stored: &crate::Table, mapping: &Mapping, findings: &mut Findings) {
    if findings.report.created.is_empty() || mapping.roles.contains(&Role::Id) {
        return;
    }
    for name in stored.collection().declaration().key.iter().map(|part| part[0]) {
        let having = stored.records().iter().filter(|record| record.get(name).is_some()).count();
        if !mapping.has(name) && !mapping.constants.contains_key(name) && having > 0 {
            findings.warn_of_file(messages::no_key_column(name, having));
        }
    }
}
