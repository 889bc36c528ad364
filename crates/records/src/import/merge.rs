//! Brings an import's rows into the collection: by id if it has that id, otherwise by content.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use senn_core::Collection;
use senn_core::messages;
use senn_core::owner::Touched;

use super::findings::Findings;
use super::matching::Matching;
use super::outcome::{self, alone};
use super::reader::{ReadRow, RowReader};
use crate::source::{Origin, Patch};
use crate::{Edit, Record, Value};

/// Applies `rows` to the collection. Returns each one's number and place among the records.
pub fn merge(
    edit: &mut Edit,
    reader: &RowReader,
    mut rows: Vec<ReadRow>,
    findings: &mut Findings,
) -> Vec<(u32, usize)> {
    let (collection, now, farm) = (reader.mapping.collection, edit.now, edit.farm());
    let ids = edit.new_ids(rows.len());
    let records = edit.records(collection);
    let stored = records.len();
    let by_id =
        |row: &ReadRow| row.id.and_then(|id| records.binary_search_by_key(&id, |it| it.id).ok());
    for row in &mut rows {
        // An id that is not stored, as from another workspace's export, is ignored.
        if row.id.is_some() && by_id(row).is_none() {
            row.id = None;
            row.patch
                .get("organization")
                .cloned()
                .into_iter()
                .for_each(|firm| row.patch.fill("name", firm));
        }
    }
    drop_repeats(&mut rows, collection, now, findings);
    let alone: Vec<_> = rows.iter().map(|row| alone(collection, &row.patch, now)).collect();
    let (mut matching, all) = (Matching::new(&farm, &alone, records), Vec::from_iter(0..stored));
    rows.iter()
        .enumerate()
        .filter_map(|(at, row)| Some((at, by_id(row)?)))
        .for_each(|(at, place)| matching.assign(at, place));
    matching.same(&all);
    matching.moved(&all);
    let (places, mut placed, mut renamed) = (matching.places, Vec::new(), Vec::new());
    let origin = Arc::new(Origin { date: Some(now.date_in_zurich()), ..Origin::default() });
    for ((row, place), id) in rows.into_iter().zip(places).zip(ids) {
        let before = place.map(|place| records[place].clone());
        let mut record = before.clone().unwrap_or_else(|| Record::new(collection, id, now));
        let mut patch = row.patch;
        if outcome::is_back(&record, &patch) {
            patch.fill("status", Value::Choice("present"));
            findings.warn(row.number, None, &outcome::quoted(&record), messages::BACK_AGAIN);
        }
        record.overrule(&patch, &origin);
        if !outcome::check(row.number, &record, reader, findings) {
            continue;
        }
        outcome::report(row.number, before.as_ref(), &mut record, &patch, now, findings);
        renamed.extend(
            (row.id.is_some() && before.is_some_and(|it| it.key() != record.key()))
                .then_some((row.number, record.id)),
        );
        let place = place.unwrap_or(records.len());
        if place < records.len() {
            records[place] = record
        } else {
            records.push(record)
        }
        placed.push((row.number, place));
    }
    check_keys(records, &renamed, findings);
    placed
}

/// Reports the present animals of the file's species that it lacks. With `complete`, they become
/// `departed`.
pub fn find_missing(edit: &mut Edit, placed: &[(u32, usize)], complete: bool) -> Vec<Touched> {
    let (now, listed) = (edit.now, placed.iter().map(|(_, place)| *place).collect::<HashSet<_>>());
    let animals = edit.records(Collection::Animals);
    let species: HashSet<_> =
        listed.iter().map(|&place| animals[place].get("species").cloned()).collect();
    let origin = Arc::new(Origin { date: Some(now.date_in_zurich()), ..Origin::default() });
    let gone =
        Patch { values: [("status", Some(Value::Choice("departed")))].into(), ..Patch::default() };
    let mut missing = Vec::new();
    for (place, animal) in animals.iter_mut().enumerate() {
        if !listed.contains(&place)
            && animal.is_present()
            && species.contains(&animal.get("species").cloned())
        {
            missing.push(outcome::touched(
                None,
                animal,
                Vec::from_iter(complete.then(|| "status".into())),
            ));
            if complete {
                animal.overrule(&gone, &origin);
                animal.updated_at = now;
            }
        }
    }
    missing
}

/// Rows that are about one record must be identical.
fn drop_repeats(
    rows: &mut Vec<ReadRow>,
    collection: Collection,
    now: senn_core::Time,
    findings: &mut Findings,
) {
    let mut firsts: HashMap<String, usize> = HashMap::new();
    let mut is_first = Vec::new();
    for (at, row) in rows.iter().enumerate() {
        let key =
            row.id.map_or_else(|| alone(collection, &row.patch, now).key(), |id| id.to_string());
        let first = &rows[*firsts.entry(key).or_insert(at)];
        is_first.push(first.number == row.number);
        match first.patch == row.patch {
            _ if first.number == row.number => {}
            true => findings.warn(row.number, None, "It", messages::REPEATED_ROW),
            false => {
                findings.error(row.number, None, clash(collection, &messages::row(first.number)))
            }
        }
    }
    let mut is_first = is_first.into_iter();
    rows.retain(|_| is_first.next().unwrap_or(true));
}

/// Reports an error where a row that was matched by its id has given its record another's key.
fn check_keys(records: &[Record], renamed: &[(u32, senn_core::RecordId)], findings: &mut Findings) {
    let mut by_key: HashMap<String, Vec<_>> = HashMap::new();
    records
        .iter()
        .filter(|_| !renamed.is_empty())
        .for_each(|it| by_key.entry(it.key()).or_default().push(it.id));
    let rivals: HashMap<_, _> = by_key
        .values()
        .filter(|ids| ids.len() > 1)
        .flat_map(|ids| ids.iter().map(move |id| (*id, ids)))
        .collect();
    for (row, id) in renamed {
        let rival = rivals.get(id).and_then(|ids| ids.iter().find(|other| *other != id));
        rival.into_iter().for_each(|it| {
            findings.error(*row, None, clash(records[0].collection, &messages::stored_record(it)))
        });
    }
}

fn clash(collection: Collection, rival: &str) -> String {
    let key: Vec<_> = collection.declaration().key.iter().map(|part| part.join(" or ")).collect();
    messages::same_key(rival, key.join(", "))
}
