//! What is particular to a journal's rows: their doses, their periods, and rows that continue the
//! one above. A cell that cannot be read keeps its text in `extra`, where the release rule finds
//! it.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::text::{is_one_of, plain};
use senn_tables::Cell;
use senn_tables::values::days_in_text::days_in;
use senn_tables::values::is_dash;

use super::read::CellInRow;
use super::reader::{Filled, RowReader};
use crate::Value;
use crate::mapping::Role;
use crate::release::terms::{Heading, Term};
use crate::source::Patch;
use senn_german::words;

/// No course of treatment is longer, so a larger number is something else.
const LONGEST_COURSE: i32 = 60;
const USUAL_COURSE: i32 = 7;
/// The key in `extra` for the comments on a row's cells.
const COMMENTS: &str = "Zellkommentar";

/// Puts a period or a release into its fields, and says whether its text belongs in `extra` too.
pub fn take_period(
    patch: &mut Patch,
    source: &CellInRow,
    heading: &Heading,
    is_strict: bool,
) -> Result<bool, String> {
    if matches!(source.cell, Cell::Error(_)) {
        return if is_strict { Err(source.no_value()) } else { Ok(false) };
    }
    let terms = match source.day() {
        Ok(day) if !heading.produce.is_empty() => {
            heading.produce.iter().map(|it| (Some(*it), heading.release(day))).collect()
        }
        _ => heading.read(source.text),
    };
    let mut says_more = false;
    for (produce, term) in terms {
        let (field, value) = match (produce, term) {
            (Some(produce), Term::Days(days)) => {
                (produce.days_field(), Value::Integer(days.into()))
            }
            (Some(produce), Term::From(day)) => (produce.date_field(), Value::Date(day)),
            _ => {
                says_more = true;
                continue;
            }
        };
        let slot = patch.values.entry(field).or_default();
        *slot = slot.take().max(Some(value));
    }
    Ok(says_more)
}

/// Widens the row's doses by the days in a cell, such as "28.12.26" or "28.12.–30.12.26".
pub fn take_doses(patch: &mut Patch, source: &CellInRow) -> Result<bool, String> {
    let known =
        ["first_dose_date", "done_date"].map(|field| patch.get(field).and_then(Value::date));
    let (days, says_more) = match source.day() {
        Ok(day) => (vec![day], false),
        Err(_) if is_dash(source.text) => return Ok(false),
        Err(error) => {
            let written = days_in(source.text);
            let anchor = written
                .iter()
                .rev()
                .find_map(|day| day.date())
                .or(known[1])
                .or(source.column.source.near);
            let days: Vec<Date> = anchor
                .iter()
                .flat_map(|anchor| written.iter().filter_map(|day| day.nearest(*anchor)))
                .collect();
            if days.is_empty() {
                // Text such as "läuft noch" in place of the last dose means that the treatment is
                // open.
                known[1].inspect(|_| patch.fill("status", Value::Choice("in_progress")));
                return Err(error);
            }
            (days, true)
        }
    };
    let all = || days.iter().copied().chain(known.into_iter().flatten());
    // Keep a last dose that is before the first as it is. It is a typo, for which the release rule
    // must raise a doubt.
    let (first, last) = match (known[1], &days[..]) {
        (Some(first), [last]) if *last < first && is_last(&source.column.word) => {
            (Some(first), Some(*last))
        }
        _ => (all().min(), all().max()),
    };
    patch.values.insert("done_date", last.map(Value::Date));
    patch.values.extend(
        first.filter(|_| first != last).map(|first| ("first_dose_date", Some(Value::Date(first)))),
    );
    Ok(says_more)
}

/// Keeps the comments on a row's cells as a remark, since one may tell of a further dose.
pub fn take_comments(patch: &mut Patch, comments: &[String]) {
    if !comments.is_empty() {
        patch.extra.insert(COMMENTS.into(), Some(comments.join("; ")));
    }
}

fn is_last(heading: &str) -> bool {
    ["letzt", "bis", "ende", "schluss"].iter().any(|word| heading.contains(word))
}

/// Fills in what a row leaves to the row `above`, and the last dose of a course of so many days.
pub fn complete(patch: &mut Patch, cells: &[Filled], above: Option<&Patch>) {
    let is_silent = |role: Role| cells.iter().all(|cell| cell.column.role != role);
    if let Some(above) =
        above.filter(|_| patch.get("animal").is_none() && patch.get("product").is_some())
    {
        // A row with a drug and no animal is a second drug for the case above, unless it has a
        // different date.
        let has_own_case =
            !is_silent(Role::Dose) && patch.get("done_date") != above.get("done_date");
        let inherited = ["animal", "title", "first_dose_date", "done_date"]
            .into_iter()
            .filter(|_| !has_own_case);
        inherited
            .filter_map(|field| Some((field, above.get(field)?)))
            .for_each(|(field, it)| patch.fill(field, it.clone()));
    }
    let length = cells
        .iter()
        .find(|cell| cell.column.role == Role::Duration)
        .and_then(|cell| words(&cell.text).first()?.parse().ok());
    let length = length.or_else(|| days_of_course(patch.get("quantity")?.text()?));
    if let Some((length @ 2..=LONGEST_COURSE, first)) =
        length.zip(patch.get("done_date").and_then(Value::date))
        && patch.get("first_dose_date").is_none()
        && cells.iter().filter(|cell| cell.column.role == Role::Dose).count() < 2
    {
        patch.fill("first_dose_date", Value::Date(first));
        patch
            .values
            .insert("done_date", Some(Value::Date(first.saturating_add((length - 1).days()))));
    }
}

/// Whether one of the newest rows lacks the last dose that the journal otherwise always gives.
pub fn is_unfinished(reader: &RowReader, patch: &Patch, cells: &[Filled]) -> bool {
    let dose = patch.get("done_date").and_then(Value::date);
    let is_new = dose
        .zip(reader.mapping.context.latest)
        .is_some_and(|(dose, latest)| (latest - dose).get_days() <= USUAL_COURSE);
    let mut doses =
        reader.columns.iter().enumerate().filter(|(_, it)| it.role == Role::Dose).skip(1);
    is_new
        && doses.any(|(at, column)| {
            let rows = reader.table.rows.len();
            // Not under "letzte Anwendung", which the official form leaves empty for a single dose.
            is_last(&column.word)
                && !column.word.contains("letzt")
                && cells.iter().all(|cell| !std::ptr::eq(cell.column, column))
                && rows - reader.table.cells(at).count() <= rows.div_ceil(10)
        })
}

/// The days in a dose such as "20 ml, 3 Tage".
fn days_of_course(dose: &str) -> Option<i32> {
    let dose = plain(dose);
    let words = words(&dose);
    let repeated = words.windows(5).find_map(|it| match it {
        [times, "x", "alle", hours, "h" | "std"] => Some(
            ((times.parse::<u8>().ok()?.checked_sub(1)? as u32 * hours.parse::<u8>().ok()? as u32)
                .div_ceil(24)
                + 1) as i32,
        ),
        _ => None,
    });
    repeated.or(words
        .windows(2)
        .find_map(|pair| pair[0].parse().ok().filter(|_| is_one_of("tage tagen tg", pair[1]))))
}
