//! Gathers the report. Every error is kept; a warning that many rows share is counted.

use std::collections::BTreeMap;

use senn_core::messages;
use senn_core::owner::{Counts, Finding, Report};

const WARNINGS_OF_A_KIND: usize = 5;
const ERRORS_IN_SUMMARY: usize = 3;

#[derive(Default)]
pub struct Findings {
    pub report: Report,
    pub unchanged: usize,
    warned: BTreeMap<(Option<String>, &'static str), usize>,
}

pub fn finding(row: Option<u32>, column: Option<&str>, message: String) -> Finding {
    Finding { row, column: column.map(Into::into), message }
}

impl Findings {
    pub fn error(&mut self, row: u32, column: Option<&str>, message: String) {
        self.report.errors.push(finding(Some(row), column, message));
    }

    /// Warns with a sentence of `subject`, such as a quoted cell, and `predicate`. Past the first
    /// few of a kind, it only counts them.
    pub fn warn(&mut self, row: u32, column: Option<&str>, subject: &str, predicate: &'static str) {
        let count = self.warned.entry((column.map(Into::into), predicate)).or_default();
        *count += 1;
        if *count <= WARNINGS_OF_A_KIND {
            self.report.warnings.push(finding(
                Some(row),
                column,
                messages::warning(subject, predicate),
            ));
        }
    }

    pub fn warn_of_file(&mut self, message: String) {
        self.report.warnings.push(finding(None, None, message));
    }

    /// Why the import fails, if any row is bad.
    pub fn verdict(&mut self) -> Result<(), String> {
        let errors = &mut self.report.errors;
        errors.sort_by_key(|error| error.row);
        let count = match errors.chunk_by(|one, other| one.row == other.row).count() {
            0 => return Ok(()),
            1 => messages::ONE_BAD_ROW.into(),
            rows => messages::some_bad_rows(rows),
        };
        let mut lines = vec![messages::bad_rows(count)];
        lines.extend(errors.iter().take(ERRORS_IN_SUMMARY).map(Finding::to_string));
        if errors.len() > ERRORS_IN_SUMMARY {
            lines.push(messages::SEE_THE_REPORT.into());
        }
        Err(lines.join("\n"))
    }

    pub fn counts(&self) -> Counts {
        let Report { created, updated, missing, unlinked, .. } = &self.report;
        Counts {
            created: created.len(),
            updated: updated.len(),
            unchanged: self.unchanged,
            missing: missing.len(),
            unlinked: unlinked.len(),
        }
    }

    pub fn into_report(mut self) -> Report {
        for ((column, predicate), count) in self.warned {
            if let more @ 1.. = count.saturating_sub(WARNINGS_OF_A_KIND) {
                let message = messages::each_of_more(more, predicate);
                self.report.warnings.push(Finding { row: None, column, message });
            }
        }
        self.report
    }
}
