//! Says what was looked for, so that a reader can tell a misreading.

use senn_core::text::shorten;

use super::aim::Aim;
use super::condition::{Condition, Test};
use super::plan::Plan;
use crate::format::{number, short};
use crate::frames::{Origin, View};
use crate::question::Cue;

const VALUES_NAMED: usize = 3;
const LONGEST_VALUE: usize = 40;

/// What a table is called after "in".
pub fn table(view: &View) -> String {
    match &view.frame.origin {
        Origin::Collection(collection) => {
            format!("der Liste «{}»", collection.declaration().plural)
        }
        Origin::Agenda(..) => "der Agenda".into(),
        Origin::File { passage, .. } => match &passage.heading {
            Some(sheet) => format!(
                "«{}», Blatt «{}»",
                short(&passage.file_name),
                shorten(sheet, LONGEST_VALUE)
            ),
            None => format!("«{}»", short(&passage.file_name)),
        },
    }
}

/// "3 Kühe (anwesend)"
pub fn heading(view: &View, plan: &Plan, aim: &Aim, count: usize) -> String {
    let of_subject = plan.subject.map(|at| match view.join_from(at) {
        Some(via) => noun_of(&view.joins[via].target),
        None => ["Wert", "Werte"],
    });
    let nouns = plan.noun.or(of_subject).unwrap_or(noun_of(view));
    let column = plan
        .subject
        .filter(|at| view.join_from(*at).is_none())
        .map_or(String::new(), |at| format!(" in «{}»", view.column(at).heading));
    let mut labels: Vec<_> = plan
        .conditions
        .iter()
        .map(|it| condition(view, it))
        .filter(|it| !it.is_empty() && !nouns.contains(&it.as_str()))
        .collect();
    labels.extend(aim.turn.map(|(cue, at)| {
        let which = match cue {
            Cue::Last => "letztes",
            Cue::First => "erstes",
            _ => "nächstes",
        };
        format!("{which} Datum in «{}»", view.column(at).heading)
    }));
    labels.dedup();
    let labels =
        if labels.is_empty() { String::new() } else { format!(" ({})", labels.join("; ")) };
    format!("{} {}{column}{labels}", number(count), nouns[usize::from(count != 1)])
}

fn noun_of(view: &View) -> [&'static str; 2] {
    match view.frame.origin {
        Origin::Collection(collection) => {
            [collection.declaration().singular, collection.declaration().plural]
        }
        Origin::Agenda(..) => ["Termin", "Termine"],
        Origin::File { .. } => ["Zeile", "Zeilen"],
    }
}

fn condition(view: &View, condition: &Condition) -> String {
    let said = match &condition.by_row {
        Some((_, label)) => label.clone(),
        None => condition
            .any
            .iter()
            .map(|tests| alternative(view, tests))
            .collect::<Vec<_>>()
            .join(" oder "),
    };
    if condition.is_negated { format!("nicht: {said}") } else { said }
}

fn alternative(view: &View, tests: &[Test]) -> String {
    let mut labels: Vec<_> =
        tests.iter().filter_map(|it| it.label.clone()).filter(|it| !it.is_empty()).collect();
    let of_values = tests.iter().filter(|it| it.label.is_none());
    for (at, _) in of_values.clone().take(1).flat_map(|it| &it.among) {
        let passes = |place: &usize| {
            of_values
                .clone()
                .all(|test| test.among.iter().any(|(of, marks)| of == at && marks[*place]))
        };
        let column = view.column(*at);
        let mut values = (0..column.entries.len())
            .filter(passes)
            .map(|place| shorten(&short(&column.entries[place].text), LONGEST_VALUE));
        let named: Vec<_> = values.by_ref().take(VALUES_NAMED).collect();
        let more = if values.next().is_some() { " und weitere" } else { "" };
        let named = if named.is_empty() { "diese Nummer".into() } else { named.join(", ") };
        labels.push(format!("{}: {named}{more}", view.column(view.origin(*at)).heading));
    }
    labels.join(", ")
}

/// A heading as it stands after "aus": "3 Kühen (anwesend)".
pub fn in_dative(heading: &str) -> String {
    let mut words: Vec<_> = heading.split(' ').map(String::from).collect();
    if let [count, noun, ..] = &mut words[..]
        && count != "1"
        && noun.starts_with(char::is_uppercase)
        && noun.ends_with(['e', 'r', 'l'])
    {
        noun.push('n');
    }
    words.join(" ")
}
