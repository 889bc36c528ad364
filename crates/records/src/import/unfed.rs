//! Journals that feed no collection. While one has a treatment that the records lack, no animal
//! counts as free.

use jiff::civil::Date;
use senn_core::withdrawal::Produce;
use senn_core::{Collection, Time};
use senn_tables::FileTable;

use super::findings::Findings;
use super::matching::Matching;
use super::outcome::alone;
use super::reader::RowReader;
use crate::mapping::Mapping;
use crate::{Farm, Record};

/// The name under which the index marks a document that has a table like a journal.
pub const JOURNAL_ATTACHMENT: &str = "journal";
/// Older rows are ignored, since withdrawal periods are as a rule shorter than this.
const HORIZON_DAYS: i32 = 365;

/// Whether `table`, which looks like a journal, may tell of a recent treatment that `farm` lacks.
pub fn has_unrecorded_treatments(
    farm: &Farm,
    table: &FileTable,
    file_name: &str,
    now: Time,
) -> bool {
    let (today, mapping) =
        (now.date_in_zurich(), Mapping::of(Collection::WorkItems, table, file_name));
    let is_recent =
        |day: Option<Date>| day.is_none_or(|day| (today - day).get_days() <= HORIZON_DAYS);
    let Some(work) = farm.table(Collection::WorkItems).filter(|_| mapping.is_journal()) else {
        return !table.rows.is_empty() && is_recent(mapping.context.date(table, today));
    };
    let read = RowReader::new(table, &mapping, work, today).read(&mut Findings::default());
    let mut rows: Vec<_> =
        read.iter().map(|row| alone(Collection::WorkItems, &row.patch, now)).collect();
    rows.retain(|row| is_recent(row.day()));
    rows.dedup_by(|one, other| one.reads_like(other));
    let mut matching = Matching::new(farm, &rows, work.records());
    matching.same(&Vec::from_iter(0..work.records().len()));
    let blocks_longer = |row: &Record, stored: &Record| {
        let mut fields = Produce::ALL.into_iter().flat_map(|it| [it.days_field(), it.date_field()]);
        fields.any(|field| stored.get(field).is_some() && row.get(field) > stored.get(field))
    };
    rows.iter()
        .zip(&matching.places)
        .any(|(row, place)| place.is_none_or(|place| blocks_longer(row, &work.records()[place])))
}
