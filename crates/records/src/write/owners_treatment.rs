//! A treatment that the owner has supplied is a legal record. An agent changes nothing that it says,
//! and can only go on with its course.

use jiff::civil::Date;
use senn_core::{Code, Problem, TokenId, messages};

use crate::source::{Patch, is_lasting};
use crate::{Record, Value};

/// For so many days after its last dose, a course may still go on.
const OPEN_DAYS: i32 = 14;
/// These bear on no verdict, and may be given where the owner has left them out.
const ADDABLE: [&str; 3] = ["quantity", "supplier", "assignee"];

/// Refuses a `patch` by `token` that says anything new of `stored`, but for a further dose, a longer
/// period or a detail that it lacks.
pub fn check(stored: &Record, patch: &Patch, token: TokenId, today: Date) -> Result<(), Problem> {
    let mut sources = stored.spelt_sources();
    let own = sources
        .iter_mut()
        .find(|it| it.origin.writer.as_ref().is_some_and(|writer| writer.token == Some(token)));
    let own = own.and_then(|source| source.patch().cloned()).unwrap_or_default();
    let is_open = stored.day().is_some_and(|day| (today - day).get_days() <= OPEN_DAYS);
    let goes_on = |name: &str, value: Option<&Value>| match stored.get(name) {
        None if name == "first_dose_date" => value == stored.get("done_date"),
        None => ADDABLE.contains(&name),
        known => is_lasting(stored, name) && value > known,
    };
    let keeps_values = patch.values.iter().all(|(name, value)| {
        stored.get(name) == value.as_ref()
            || own.values.get(name) == Some(value)
            || (is_open && goes_on(name, value.as_ref()))
    });
    let keeps_extra = patch.extra.iter().all(|(key, text)| {
        stored.extra.get(key) == text.as_ref() || own.extra.get(key) == Some(text)
    });
    match keeps_values && keeps_extra {
        true => Ok(()),
        false => Err(Problem::new(Code::BlockProtected, messages::OWNERS_TREATMENT)),
    }
}
