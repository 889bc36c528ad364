//! Checks the record that a row has made, and reports it.

use senn_core::collections::Kind;
use senn_core::owner::Touched;
use senn_core::{Collection, RecordId, Time, limits, messages};
use senn_tables::values::text::{quote, shorten};

use super::findings::{Findings, finding};
use super::inference;
use super::reader::RowReader;
use crate::source::Patch;
use crate::{Farm, Link, Record};

/// The record that `patch` would make by itself.
pub fn alone(collection: Collection, patch: &Patch, now: Time) -> Record {
    let mut record = Record::new(collection, RecordId::first_at(now), now);
    patch.apply(&mut record);
    record
}

/// Whether an animal that a list had lacked, and that was so taken to have left, is listed again.
pub fn is_back(record: &Record, patch: &Patch) -> bool {
    let is_said = |field| patch.get(field).is_some();
    record.text("status") == Some("departed")
        && record.get("departure_date").is_none()
        && !is_said("status")
        && !is_said("departure_date")
}

/// Says whether `record` can be stored.
pub fn check(row: u32, record: &Record, reader: &RowReader, findings: &mut Findings) -> bool {
    let errors_before = findings.report.errors.len();
    for field in record.lacking() {
        findings.error(row, Some(reader.heading_of(field)), messages::EMPTY_CELL.into());
    }
    if record.text_bytes() > limits::RECORD_BYTES {
        let most = limits::RECORD_BYTES >> 10;
        findings.error(row, None, messages::large_record(most));
    }
    findings.report.errors.len() == errors_before
}

/// Counts `record` as new, changed or unchanged, and dates it if it has changed.
pub fn report(
    row: u32,
    before: Option<&Record>,
    record: &mut Record,
    patch: &Patch,
    now: Time,
    findings: &mut Findings,
) {
    if let Some(oddity) = inference::oddity(record, patch, now.date_in_zurich()) {
        findings.warn(row, None, &quoted(record), oddity);
    }
    match before {
        None => findings.report.created.push(touched(Some(row), record, Vec::new())),
        Some(before) if before.reads_like(record) => findings.unchanged += 1,
        Some(before) => {
            let names = record.collection.fields().iter().map(|field| field.name);
            let changed = names.filter(|name| before.get(name) != record.get(name));
            let fields = changed
                .chain((before.extra != record.extra).then_some("extra"))
                .map(Into::into)
                .collect();
            findings.report.updated.push(touched(Some(row), record, fields));
            record.updated_at = now;
        }
    }
}

/// Reports the links of `record` that lead nowhere. They are stored all the same, and resolve as
/// soon as their target is there. `is_document` knows the workspace's file names.
pub fn report_links(
    farm: &Farm,
    is_document: impl Fn(&str) -> bool,
    reader: &RowReader,
    (row, record): (u32, &Record),
    findings: &mut Findings,
) {
    for field in record.collection.fields() {
        let Some(text) = record.text(field.name) else { continue };
        let predicate = match (field.kind, farm.link(record, field.name)) {
            (Kind::Document, _) if !is_document(text) => messages::NO_DOCUMENT.into(),
            (Kind::Link(target), Some(Link::Unresolved)) => messages::no_target(target),
            (Kind::Link(target), Some(Link::Ambiguous(meant))) => {
                messages::several_targets(meant.len(), target)
            }
            _ => continue,
        };
        let message = messages::fault(quote(text), predicate);
        findings.report.unlinked.push(finding(Some(row), Some(reader.heading_of(field)), message));
    }
}

pub fn quoted(record: &Record) -> String {
    quote(record.title())
}

pub fn touched(row: Option<u32>, record: &Record, fields: Vec<String>) -> Touched {
    let title = match record.text("ear_tag").filter(|tag| *tag != record.title()) {
        Some(tag) => format!("{} ({})", shorten(record.title()), shorten(tag)),
        None => shorten(record.title()),
    };
    Touched { row, title, fields }
}
