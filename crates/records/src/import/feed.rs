//! An uploaded file's tables to the collections. It never fails for a row: what does not fit is
//! kept or reported, and the rest goes on.

use std::sync::Arc;

use senn_core::owner::{Correction, FedSheet, FedTable, Feeding};
use senn_core::text::shorten;
use senn_core::{Collection, Ids, Time, messages};
use senn_tables::FileTable;

use super::findings::Findings;
use super::reader::RowReader;
use super::version::{Supplied, Version};
use crate::mapping::{Mapping, layout, looks_like_journal};
use crate::source::Origin;
use crate::{Edit, Edited, Farm};

const TABLES_REPORTED: usize = 50;
const WARNINGS_REPORTED: usize = 6;
/// Bytes of columns and warnings in a file's report, which is stored with its document.
const REPORT_BYTES: usize = 60_000;

/// A version of a file, and all that decides what it supplies.
pub struct Feed {
    /// The file.
    pub file_name: String,
    /// Its tables.
    pub tables: Vec<FileTable>,
    /// For each, how it feeds a collection, or why it does not.
    pub mappings: Vec<Result<Mapping, &'static str>>,
    /// Whether the file is the same and only its mapping is new, so that rows can be matched by
    /// their numbers.
    pub is_remapped: bool,
    /// Whether it is to supply nothing any more.
    pub withdraws: bool,
    /// Whether it may remove or depart more than a fifth of a collection.
    pub yes: bool,
}

/// What a version makes of the records.
pub struct Fed {
    /// The records afterwards.
    pub edited: Edited,
    /// What each table has become.
    pub report: Feeding,
}

impl Feed {
    /// A version whose tables feed what they appear to. `earlier` is what the last one's did.
    pub fn new(
        file_name: &str,
        tables: Vec<FileTable>,
        corrections: &[Correction],
        earlier: &[FedTable],
    ) -> Self {
        let map = |table: &FileTable| {
            // If it is not recognised now, as when some columns are empty, use the collection that
            // the same sheet with the same headings fed last time.
            let before = || {
                earlier
                    .iter()
                    .find(|it| it.layout == layout(table) && it.sheet == table.sheet)?
                    .feeds
            };
            let again =
                || Some(Mapping::of(before()?, table, file_name)).filter(|it| it.lack().is_none());
            Mapping::propose(table, file_name, corrections).or_else(again).ok_or(
                match looks_like_journal(table, file_name) {
                    true => messages::UNMAPPED_JOURNAL,
                    false => "",
                },
            )
        };
        let mappings = tables.iter().map(map).collect();
        Self {
            file_name: file_name.into(),
            tables,
            mappings,
            is_remapped: false,
            withdraws: false,
            yes: false,
        }
    }

    /// A version whose tables feed nothing, for `reason`, and whose file's rows are withdrawn.
    pub fn nothing(file_name: &str, tables: Vec<FileTable>, reason: &'static str) -> Self {
        let mappings = tables.iter().map(|_| Err(reason)).collect();
        Self {
            file_name: file_name.into(),
            tables,
            mappings,
            is_remapped: false,
            withdraws: true,
            yes: false,
        }
    }

    /// Its sheets that feed a collection.
    pub fn sheets(&self) -> Vec<FedSheet> {
        let mut sheets = Vec::new();
        for (table, mapping) in self.fed() {
            let sheet = FedSheet {
                sheet: table.sheet.clone(),
                feeds: mapping.collection,
                is_journal: mapping.is_journal(),
            };
            sheets.extend(Some(sheet).filter(|it| !sheets.contains(it)));
        }
        sheets
    }

    /// Whether a journal among its tables has rows that could not be read.
    pub fn has_unread_treatments(&self) -> bool {
        self.fed().any(|(table, mapping)| {
            mapping.is_journal() && table.rows.iter().any(|row| row.fault.is_some())
        })
    }

    /// The report on its tables, without feeding any collection.
    pub fn describe(&self) -> Feeding {
        self.report(self.tables.iter().map(|_| Findings::default()).collect())
    }

    /// Replaces what the file has supplied to `farm`, which has every collection.
    pub fn run(&self, farm: &Farm, now: Time, ids: &Ids) -> Result<Fed, String> {
        self.run_after(farm, now, ids, |_| ())
    }

    /// The same, in a change that `prepare` has begun.
    pub fn run_after(
        &self,
        farm: &Farm,
        now: Time,
        ids: &Ids,
        prepare: impl Fn(&mut Edit),
    ) -> Result<Fed, String> {
        let attempt = |is_cautious| {
            let mut edit = Edit::new(farm.clone(), now, ids.clone());
            prepare(&mut edit);
            let findings = self.apply(&mut edit, is_cautious);
            edit.finish().map(|edited| (edited, findings))
        };
        let (mut edited, mut findings) = attempt(false)?;
        let needs_confirmation = edited.drastic.clone().filter(|_| !self.yes);
        if needs_confirmation.is_some() {
            (edited, findings) = attempt(true)?;
        }
        let held = edited.held.iter().take(TABLES_REPORTED).cloned().collect();
        Ok(Fed { report: Feeding { needs_confirmation, held, ..self.report(findings) }, edited })
    }

    fn fed(&self) -> impl Iterator<Item = (&FileTable, &Mapping)> {
        self.tables
            .iter()
            .zip(&self.mappings)
            .filter_map(|(table, it)| Some((table, it.as_ref().ok()?)))
    }

    /// Goes through the collections in order, so that a link's target is fed before the link.
    fn apply(&self, edit: &mut Edit, is_cautious: bool) -> Vec<Findings> {
        let mut findings: Vec<_> = self.tables.iter().map(|_| Findings::default()).collect();
        for collection in Collection::ALL {
            let (stored, mut supplied) = (edit.stored(collection), Vec::new());
            for (at, findings) in findings.iter_mut().enumerate() {
                let Some(mapping) =
                    self.mappings[at].as_ref().ok().filter(|it| it.collection == collection)
                else {
                    continue;
                };
                let (table, today) = (&self.tables[at], edit.now.date_in_zurich());
                let nth =
                    self.tables[..at].iter().filter(|other| other.sheet == table.sheet).count();
                let (file_name, date) =
                    (Some(self.file_name.clone()), mapping.context.date(table, today));
                let origin = Arc::new(Origin {
                    file_name,
                    sheet: table.sheet.clone(),
                    nth,
                    date,
                    writer: None,
                });
                let reader = RowReader::new(table, mapping, &stored, today);
                supplied.push(Supplied { rows: reader.read(findings), reader, origin, findings });
            }
            let Self { file_name, is_remapped, withdraws, .. } = self;
            Version {
                file_name,
                collection,
                is_remapped: *is_remapped,
                withdraws: *withdraws,
                is_cautious,
            }
            .apply(edit, supplied);
        }
        findings
    }

    fn report(&self, findings: Vec<Findings>) -> Feeding {
        let mut bytes = 0;
        let table =
            |((table, mapping), findings): ((&FileTable, &Result<Mapping, &str>), Findings)| {
                let (counts, mut report) = (findings.counts(), findings.into_report());
                let skipped = report.errors.iter().map(messages::left_out);
                let missing = report.missing.iter().map(|it| messages::missing_and_kept(&it.title));
                // An upload's report leaves out the warnings about skipped totals and subheadings.
                report.warnings.retain(|it| {
                    !it.message.contains("skipped") && !it.message.contains("subheading")
                });
                let mut warnings: Vec<_> = skipped
                    .chain(missing)
                    .chain(report.warnings.iter().map(ToString::to_string))
                    .collect();
                if warnings.len() > WARNINGS_REPORTED {
                    let more = warnings.drain(WARNINGS_REPORTED - 1..).count();
                    warnings.push(messages::more_findings(more));
                }
                let mut columns = mapping.as_ref().map(|it| it.describe(table)).unwrap_or_default();
                columns.iter_mut().for_each(|column| column.heading = shorten(&column.heading, 60));
                bytes += columns
                    .iter()
                    .map(|it| it.heading.len() + 40)
                    .chain(warnings.iter().map(String::len))
                    .sum::<usize>();
                if bytes > REPORT_BYTES {
                    (columns, warnings) = Default::default();
                }
                FedTable {
                    sheet: table.sheet.clone(),
                    title: table.titles.first().map(|title| shorten(title, 80)),
                    rows: table.rows.len(),
                    layout: layout(table),
                    feeds: mapping.as_ref().ok().map(|mapping| mapping.collection),
                    reason: mapping
                        .as_ref()
                        .map_or_else(|reason| (*reason).into(), |it| it.kind().into()),
                    columns,
                    counts,
                    warnings,
                }
            };
        let tables =
            self.tables.iter().zip(&self.mappings).zip(findings).take(TABLES_REPORTED).map(table);
        Feeding { tables: tables.collect(), ..Feeding::default() }
    }
}
