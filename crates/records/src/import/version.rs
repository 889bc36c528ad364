//! A file's next version takes the place of what the last one supplied to a collection.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use senn_core::Collection;
use senn_core::messages;

use super::findings::Findings;
use super::matching::Matching;
use super::outcome::{self, alone};
use super::reader::{ReadRow, RowReader};
use crate::source::{Origin, Patch, SourceRow};
use crate::{Date, Edit, Record};

/// One table's rows.
pub struct Supplied<'a> {
    pub reader: RowReader<'a>,
    pub origin: Arc<Origin>,
    pub rows: Vec<ReadRow>,
    pub findings: &'a mut Findings,
}

pub struct Version<'a> {
    pub file_name: &'a str,
    pub collection: Collection,
    pub is_remapped: bool,
    pub withdraws: bool,
    /// Whether it must remove no record and mark no animal as departed, as the owner has not
    /// confirmed a change of that size.
    pub is_cautious: bool,
}

/// How this version's rows match those of the file's last version.
#[derive(Default)]
struct Succession {
    /// The records that a row of this version is about.
    claimed: HashSet<usize>,
    /// The last version's tables that supplied at least half the rows of one in this version.
    continued: Vec<Arc<Origin>>,
    rows: usize,
    shared: usize,
}

impl Version<'_> {
    pub fn apply(&self, edit: &mut Edit, mut tables: Vec<Supplied>) {
        let stored = edit.stored(self.collection);
        let own: Vec<_> = (0..stored.records().len())
            .filter(|&at| self.sources(&stored.records()[at]).next().is_some())
            .collect();
        if own.is_empty() && tables.is_empty() {
            return;
        }
        let mut succession = Succession::default();
        for table in &mut tables {
            self.add(edit, table, &own, &mut succession);
            edit.date(self.collection, table.reader.mapping.is_journal());
        }
        let (now, records, mut gone) = (edit.now, edit.records(self.collection), HashSet::new());
        let origins: Vec<_> = tables.iter().map(|table| table.origin.clone()).collect();
        for &place in &own {
            let (record, is_claimed) = (&mut records[place], succession.claimed.contains(&place));
            let is_stale = |source: &SourceRow| {
                source.origin.is_of(self.file_name)
                    && !origins.iter().any(|it| Arc::ptr_eq(it, &source.origin))
            };
            if !record.sources.iter().any(is_stale) {
                continue;
            }
            let (before, mut sources) = (record.clone(), record.spelt_sources());
            sources.retain_mut(|source| {
                !is_stale(source)
                    || (!is_claimed && self.stays(source, &before, &origins, &succession))
            });
            let is_newly_missing =
                sources.iter().any(|it| it.is_former && it.origin.is_of(self.file_name))
                    && self.sources(&before).any(|it| !it.is_former);
            // Next year's list lacks all of last year's rows. Of those, only what is still due is
            // worth a line in the report.
            let is_due = is_due(&before, now.date_in_zurich());
            let successor = self.sources(&before).find_map(|old| {
                let is_continued = succession.continued.iter().any(|it| it.is_table(&old.origin));
                let own = tables.iter().position(|it| it.origin.is_table(&old.origin));
                own.filter(|_| is_continued || is_due)
                    .or((is_due && !tables.is_empty()).then_some(0))
            });
            if let Some(at) = successor.filter(|_| {
                is_newly_missing
                    && (before.is_present() || before.collection != Collection::Animals)
            }) {
                tables[at].findings.report.missing.push(outcome::touched(
                    None,
                    &before,
                    Vec::new(),
                ));
            }
            if sources.is_empty() {
                gone.insert(before.id);
            } else {
                record.resettle(sources);
                record.updated_at =
                    if record.reads_like(&before) { before.updated_at } else { now };
            }
        }
        records.retain(|record| !gone.contains(&record.id));
    }

    fn sources<'r>(&self, record: &'r Record) -> impl Iterator<Item = &'r SourceRow> {
        record.sources.iter().filter(|source| source.origin.is_of(self.file_name))
    }

    /// Whether a row that this version lacks is kept. If so, `source` is marked as a former row.
    fn stays(
        &self,
        source: &mut SourceRow,
        record: &Record,
        tables: &[Arc<Origin>],
        succession: &Succession,
    ) -> bool {
        let is_kept = record.collection == Collection::Animals || record.is_treatment();
        let is_continued = succession.continued.iter().any(|it| it.is_table(&source.origin));
        // A missing sheet counts as deleted if at least half of this version's rows were in the
        // last.
        let is_deleted = !tables.iter().any(|it| it.is_table(&source.origin))
            && succession.rows > 0
            && 2 * succession.shared >= succession.rows;
        let is_replaced = !source.is_former
            && ((self.is_remapped && source.row.is_some())
                || (!is_kept && (is_continued || is_deleted)));
        let goes = self.withdraws || is_replaced;
        (source.is_former, source.row) = (source.is_former || !goes, None);
        !goes || self.is_cautious
    }

    fn add(
        &self,
        edit: &mut Edit,
        table: &mut Supplied,
        own: &[usize],
        succession: &mut Succession,
    ) {
        let (now, farm) = (edit.now, edit.farm());
        let rows = self.distinct(std::mem::take(&mut table.rows), table, now);
        let (alone, ids): (Vec<_>, _) = (
            rows.iter().map(|row| alone(self.collection, &row.patch, now)).collect(),
            edit.new_ids(rows.len()),
        );
        let records = edit.records(self.collection);
        let mut matching = Matching::new(&farm, &alone, records);
        let earlier = |place: &usize| {
            self.sources(&records[*place]).find(|it| it.origin.is_table(&table.origin))
        };
        if self.is_remapped {
            let by_row: HashMap<_, _> = own
                .iter()
                .filter(|&&at| records[at].sources.len() == 1)
                .filter_map(|at| Some((earlier(at)?.row?, *at)))
                .collect();
            rows.iter()
                .enumerate()
                .filter_map(|(at, row)| Some((at, *by_row.get(&row.number)?)))
                .for_each(|(at, place)| matching.assign(at, place));
        }
        let mut written = as_supplied(records, own, &table.origin);
        for (at, row) in alone.iter().enumerate().filter(|_| !self.is_remapped) {
            written.remove(&row.key()).into_iter().for_each(|place| matching.assign(at, place));
        }
        matching.same(own);
        matching.same(&Vec::from_iter(0..records.len()));
        let is_current = |place: &usize| {
            !succession.claimed.contains(place) && earlier(place).is_some_and(|it| !it.is_former)
        };
        let unclaimed: Vec<_> = own.iter().copied().filter(is_current).collect();
        matching.moved(&unclaimed);
        matching.corrected(&unclaimed, false);
        let shared = |matching: &Matching| -> Vec<usize> {
            matching
                .places
                .iter()
                .flatten()
                .copied()
                .filter(|it| own.binary_search(it).is_ok())
                .collect()
        };
        let is_continued = match (&alone[..], &unclaimed[..]) {
            ([row], [place]) => is_redated(row, &records[*place]),
            _ => 2 * (shared(&matching).len() + 1) > rows.len() && rows.len() > 1,
        };
        if is_continued {
            matching.corrected(&unclaimed, true);
        }
        let shared = shared(&matching);
        let mut by_table: Vec<(Arc<Origin>, usize)> = Vec::new();
        for source in shared.iter().flat_map(|&place| self.sources(&records[place])) {
            match by_table.iter_mut().find(|(origin, _)| origin.is_table(&source.origin)) {
                Some((_, count)) => *count += 1,
                None => by_table.push((source.origin.clone(), 1)),
            }
        }
        succession.continued.extend(
            by_table
                .into_iter()
                .filter(|(_, count)| 2 * count >= rows.len())
                .map(|(origin, _)| origin),
        );
        (succession.rows, succession.shared) =
            (succession.rows + rows.len(), succession.shared + shared.len());
        let places = matching.places;
        for ((row, place), id) in rows.into_iter().zip(places).zip(ids) {
            let before = place.map(|place| records[place].clone());
            let mut record =
                before.clone().unwrap_or_else(|| Record::new(self.collection, id, now));
            self.supply(&mut record, before.as_ref(), &row, &table.origin);
            if !outcome::check(row.number, &record, &table.reader, table.findings) {
                continue;
            }
            outcome::report(
                row.number,
                before.as_ref(),
                &mut record,
                &row.patch,
                now,
                table.findings,
            );
            let place = place.unwrap_or(records.len());
            if place < records.len() {
                records[place] = record
            } else {
                records.push(record)
            }
            succession.claimed.insert(place);
        }
    }

    /// Makes `row` a source of `record`, in the place of its table's earlier one.
    fn supply(
        &self,
        record: &mut Record,
        before: Option<&Record>,
        row: &ReadRow,
        origin: &Arc<Origin>,
    ) {
        let (mut sources, mut patch) =
            (before.map(Record::spelt_sources).unwrap_or_default(), row.patch.clone());
        if self.is_cautious
            && before.is_some_and(|it| it.collection == Collection::Animals && it.is_present())
        {
            patch.values.retain(|field, _| !matches!(*field, "status" | "departure_date"));
        }
        let earlier = sources.iter().position(|source| source.origin.is_table(origin));
        let earlier = earlier.and_then(|at| sources.remove(at).patch().cloned());
        for imported in sources
            .iter_mut()
            .filter(|it| it.origin.file_name.is_none())
            .filter_map(SourceRow::patch)
        {
            // A cell that the owner has changed in the file is newer than any import or write.
            if let Some(earlier) = &earlier {
                imported.values.retain(|field, _| earlier.get(field) == patch.get(field));
                imported.extra.retain(|key, _| earlier.extra.get(key) == patch.extra.get(key));
            }
            if outcome::is_back(record, &patch) {
                imported.values.remove("status");
            }
        }
        sources.push(SourceRow::new(origin.clone(), Some(row.number), patch));
        record.resettle(sources);
    }

    /// Equal rows count once, and rows about one animal or contact add up.
    fn distinct(
        &self,
        rows: Vec<ReadRow>,
        table: &mut Supplied,
        now: senn_core::Time,
    ) -> Vec<ReadRow> {
        let (mut distinct, mut places, mut seen) =
            (Vec::<ReadRow>::new(), HashMap::new(), HashSet::<Patch>::new());
        for row in rows {
            let record = alone(self.collection, &row.patch, now);
            // Only an ear tag or a contact's key merges rows. Two untagged animals, or two plots,
            // may share a name.
            let is_known =
                record.get("ear_tag").is_some() || self.collection == Collection::Contacts;
            let place = if is_known {
                *places.entry(record.key()).or_insert(distinct.len())
            } else {
                distinct.len()
            };
            if !seen.insert(row.patch.clone()) {
                table.findings.warn(row.number, None, "It", messages::REPEATED_ROW);
            } else if let Some(earlier) =
                distinct.get_mut(place).filter(|it| !lives_elsewhere(it, &row))
            {
                earlier.patch.values.extend(row.patch.values);
                earlier.patch.extra.extend(row.patch.extra);
            } else {
                distinct.push(row);
            }
        }
        distinct
    }
}

/// The index of each record of `own` that was changed by a write, by the key of its row in `table`.
/// The write may have changed the record's own key.
fn as_supplied(records: &[Record], own: &[usize], table: &Origin) -> HashMap<String, usize> {
    let key = |record: &Record| {
        record.writers().next()?;
        let mut source = record.spelt_sources().into_iter().find(|it| it.origin.is_table(table))?;
        Some(alone(record.collection, source.patch()?, record.updated_at).key())
    };
    own.iter().filter_map(|&place| Some((key(&records[place])?, place))).collect()
}

/// Whether a list's only row may be `stored` with a corrected date, and not the next of a series.
/// No other rows show that, so it takes another date in common, or a letter of the same week.
fn is_redated(row: &Record, stored: &Record) -> bool {
    let shares_date = |name| row.date(name).is_some_and(|it| Some(it) == stored.date(name));
    let apart = row.day().zip(stored.day()).map(|(new, old)| (new - old).get_days().abs());
    row.collection.fields().iter().any(|field| shares_date(field.name))
        || (row.collection == Collection::Letters && apart.is_some_and(|days| days < 7))
}

/// Whether a task, an invoice or a letter is still open.
fn is_due(record: &Record, today: Date) -> bool {
    let due = record.date("due_date").or(record.date("deadline"));
    match record.text("status") {
        Some(status) => matches!(status, "open" | "in_progress" | "draft"),
        None => due >= Some(today) && record.date("done_date").is_none(),
    }
}

/// Whether two rows of one name differ in address, phone or e-mail, and so are two people.
fn lives_elsewhere(one: &ReadRow, other: &ReadRow) -> bool {
    let differs = |field| {
        one.patch.get(field).zip(other.patch.get(field)).is_some_and(|(own, theirs)| own != theirs)
    };
    ["city", "street", "phone", "mobile", "email"].into_iter().any(differs)
}
