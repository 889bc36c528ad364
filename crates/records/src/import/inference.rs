//! What one value of a record says of another, and what is odd about one.

use jiff::civil::Date;
use senn_core::Collection;
use senn_core::messages;
use senn_core::withdrawal::Produce;

use crate::source::Patch;
use crate::{Record, Value, ear_tag};

/// Which dates a row brings that its record lacked.
#[derive(Clone, Copy)]
pub struct Arrivals {
    departure: bool,
    done: bool,
}

impl Arrivals {
    pub fn of(record: &Record, patch: &Patch) -> Self {
        let is_new = |field| patch.get(field).is_some() && record.get(field).is_none();
        Self { departure: is_new("departure_date"), done: is_new("done_date") }
    }
}

/// Fills in what follows from a row that has been applied to `record`, where the row is silent.
pub fn infer(record: &mut Record, arrivals: Arrivals, patch: &Patch) {
    let is_silent = |field| patch.get(field).is_none();
    let status = record.get("status").cloned();
    let status = status.as_ref().and_then(Value::text);
    let mut inferred = Vec::new();
    match record.collection {
        Collection::Animals => {
            let has_calved = !is_silent("first_calving_date") || !is_silent("last_calving_date");
            let tag = ear_tag::compact(record.text("ear_tag").unwrap_or_default());
            let is_cattle = record.text("species").map_or_else(
                || {
                    ear_tag::is_cattle(&tag)
                        || record.get("category").is_some()
                        || !is_silent("first_calving_date")
                },
                |species| species == "cattle",
            );
            // An arrival after her departure means that she is back, as from the alp.
            let dates = record.date("arrival_date").zip(record.date("departure_date"));
            let is_back = dates.is_some_and(|(came, left)| came > left) && is_silent("status");
            if is_back {
                record.set("departure_date", None);
            }
            if !is_cattle {
                record.set("category", None);
            }
            let has_left = record.get("departure_date").is_some()
                && (status.is_none() || arrivals.departure && record.is_present());
            inferred.extend([
                ("species", "cattle", is_cattle),
                ("category", "cow", has_calved && is_cattle),
                ("status", "present", status.is_none() || is_back),
                ("status", "departed", has_left),
            ]);
        }
        Collection::WorkItems => {
            let has_release = Produce::ALL.iter().any(|it| !is_silent(it.date_field()));
            let is_done = record.get("done_date").is_some() && status.is_none()
                || arrivals.done && status != Some("cancelled");
            inferred.extend([("kind", "treatment", has_release), ("status", "done", is_done)]);
        }
        _ => {}
    }
    for (field, choice, _) in
        inferred.into_iter().filter(|(field, _, holds)| *holds && is_silent(field))
    {
        record.set(field, Some(Value::Choice(choice)));
    }
}

/// A bit for each field that may hold only its default: the status `present` without a departure.
pub fn defaults(record: &Record) -> u32 {
    let is_default =
        record.text("status") == Some("present") && record.get("departure_date").is_none();
    record.collection.position("status").filter(|_| is_default).map_or(0, |position| 1 << position)
}

/// What is odd about a record that a row has been applied to.
pub fn oddity(record: &Record, patch: &Patch, today: Date) -> Option<&'static str> {
    let is_ahead = |field| record.date(field).is_some_and(|date| date > today);
    let is_early = |produce: &Produce| {
        record.date(produce.date_field()).is_some_and(|it| Some(it) < record.date("done_date"))
    };
    match record.collection {
        Collection::Animals if record.is_present() && record.get("departure_date").is_some() => {
            Some(messages::PRESENT_BY_STATUS)
        }
        Collection::Animals
            if !record.is_present()
                && ["status", "departure_date"].iter().all(|f| patch.get(f).is_none()) =>
        {
            Some(messages::STAYS_GONE)
        }
        Collection::WorkItems if Produce::ALL.iter().any(is_early) => Some(messages::EARLY_RELEASE),
        Collection::WorkItems
            if record.text("kind") == Some("treatment") && record.get("animal").is_none() =>
        {
            Some(messages::NO_ANIMAL)
        }
        Collection::Animals if is_ahead("birth_date") => Some(messages::FUTURE_BIRTH),
        Collection::Animals if is_ahead("departure_date") => Some(messages::FUTURE_DEPARTURE),
        Collection::WorkItems if is_ahead("done_date") && record.text("status") == Some("done") => {
            Some(messages::FUTURE_WORK)
        }
        _ => None,
    }
}
