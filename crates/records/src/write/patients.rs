//! A treatment that is written must say whom it is about, while its writer can still be asked.

use senn_core::text::{plain, shorten};
use senn_core::{Code, Problem, messages};
use serde_json::json;

use crate::{Record, Table, ear_tag};

const CANDIDATES: usize = 20;
/// A name or tag that differs in no more letters may be the one that was meant.
const TYPOS: usize = 2;

/// Refuses a treatment that newly names an unknown or ambiguous animal. Only those who `may_see` the
/// animals get candidates.
pub fn check(
    before: Option<&Record>,
    record: &Record,
    animals: &Table,
    may_see: bool,
) -> Result<(), Problem> {
    let Some(whom) = record.patients(animals) else { return Ok(()) };
    let is_as_before = |it: &Record| it.get("animal") == record.get("animal");
    if before.is_some_and(|it| is_as_before(it) && it.patients(animals).is_some()) {
        return Ok(());
    }
    let text = record.text("animal").unwrap_or_default();
    let (code, cause, rows) = if !whom.maybe.is_empty() {
        (Code::Ambiguous, messages::SEVERAL_ANIMALS, whom.maybe)
    } else if let Some(unknown) = whom.groups.iter().find(|group| group.is_part) {
        let called = unknown.stranger.as_deref().unwrap_or(text);
        (Code::UnknownAnimal, messages::UNLISTED_ANIMAL, similar(called, animals))
    } else {
        return Ok(());
    };
    let detail = messages::unclear_animal(shorten(text, 80), cause);
    let candidate = |row: usize| {
        let animal = &animals.records()[row];
        json!({"id": animal.id, "name": animal.text("name"), "ear_tag": animal.text("ear_tag")})
    };
    let candidates = rows.into_iter().filter(|_| may_see).take(CANDIDATES).map(candidate).collect();
    Err(Problem { candidates, ..Problem::new(code, detail) })
}

/// The rows of the present animals whose name or tag is near `called`, the nearest first.
fn similar(called: &str, animals: &Table) -> Vec<usize> {
    let spelt = |text: &str| ear_tag::compact(&plain(text)).trim_start_matches("ch").to_owned();
    let called = spelt(&shorten(called, 80));
    let distance = |animal: &Record| {
        let own = ["name", "ear_tag"].into_iter().filter_map(|field| animal.text(field));
        own.map(|text| strsim::osa_distance(&called, &spelt(text))).min()
    };
    let present = animals.records().iter().zip(0..).filter(|(animal, _)| animal.is_present());
    let mut near: Vec<_> = present
        .filter_map(|(animal, row)| Some((distance(animal).filter(|it| *it <= TYPOS)?, row)))
        .collect();
    near.sort();
    near.into_iter().map(|(_, row)| row).collect()
}
