//! What the API's values are called on a page.

use senn_answer::number;
use senn_core::agent::{JobStatus, Origin, Passage, Step};
use senn_core::collections::{Field, Kind};
use senn_core::gateway::{LoggedCall, Outcome, ServerType};
use senn_core::{Access, Code, Collection, Credits, Prices, Problem, Scope, Time, agent, messages};
pub use senn_german::calendar::day as date;

pub fn headline(code: Code) -> &'static str {
    match code {
        Code::NotFound => "Nicht gefunden",
        Code::ForeignOrigin => "Formular abgelaufen",
        Code::TooLarge => "Zu gross",
        _ if code.status().is_client_error() => "Das geht so nicht",
        _ => "Das hat nicht geklappt",
    }
}

pub fn problem(problem: &Problem) -> String {
    messages::german(&problem.detail).unwrap_or_else(|| messages::german_of(problem.code).into())
}

/// A stored message. One in an earlier release's words is still better than none.
pub fn message(english: &str) -> String {
    messages::german(english).unwrap_or_else(|| english.into())
}

/// What a field is called, or a column that has none.
pub fn field(collection: Collection, name: &str) -> &str {
    match (collection.field(name), name) {
        (Some(field), _) => field.label(),
        (None, "extra") => "Eigene Spalte",
        (None, "id") => "Kennung",
        (None, "withdrawal") => "Absetzfristen",
        (None, "ignored") => "Wird berechnet",
        (None, _) => name.strip_prefix("extra.").unwrap_or(name),
    }
}

/// A field's value, from the text that the API has for it.
pub fn value(field: &Field, raw: &str) -> String {
    let text = match field.kind {
        Kind::Choice(_) => field.choice(raw).map(|choice| choice.label().into()),
        Kind::Decimal => raw.parse().ok().map(|amount| senn_answer::measure(field, amount)),
        Kind::Date => raw.parse().ok().map(date),
        Kind::Boolean => raw.parse().ok().map(|flag| yes_or_no(flag).into()),
        Kind::Text | Kind::EarTag | Kind::Integer | Kind::Link(_) | Kind::Document => None,
    };
    text.unwrap_or_else(|| raw.into())
}

pub fn yes_or_no(flag: bool) -> &'static str {
    if flag { "ja" } else { "nein" }
}

/// Those of the counts that are not zero, each with its word.
pub fn counted<const N: usize>(counts: [(usize, &str); N]) -> String {
    let filled = counts.iter().filter(|(count, _)| *count > 0);
    filled
        .map(|(count, word)| format!("{} {word}", number(*count as u64)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn scope(scope: Scope) -> String {
    let collection =
        Collection::ALL.into_iter().find(|it| it.declaration().writing_scopes.contains(&scope));
    match scope {
        Scope::Ask => "Fragen stellen".into(),
        Scope::Research => "Berichte starten".into(),
        Scope::TrainingWrite => "Dokumente hinzufügen".into(),
        Scope::DocumentsRead
        | Scope::ContactsRead
        | Scope::PlacesRead
        | Scope::WorkItemsRead
        | Scope::ListingsRead
        | Scope::AnimalsRead
        | Scope::LettersRead => {
            format!("{} lesen", collection.map_or("Dokumente", |it| it.declaration().plural))
        }
        Scope::ContactsWrite
        | Scope::PlacesWrite
        | Scope::AnimalsWrite
        | Scope::WorkItemsWrite
        | Scope::ListingsWrite
        | Scope::LettersWrite => {
            format!("{} erfassen und ändern", collection.map_or("", |it| it.declaration().plural))
        }
    }
}

/// What a use of `scope` costs, if anything.
pub fn cost(scope: Scope, prices: Prices) -> Option<String> {
    let mut rows = agent::OPERATIONS.iter().filter(|row| row.access == Access::Agent(scope));
    let price = prices.of(rows.find_map(|row| row.price)?);
    (price > Credits(0)).then(|| credits(price))
}

pub fn credits(Credits(count): Credits) -> String {
    format!("{} {}", number(count), if count == 1 { "Credit" } else { "Credits" })
}

pub fn day(time: Time) -> String {
    date(time.date_in_zurich())
}

pub fn size(bytes: u64) -> String {
    match bytes.div_ceil(1024) {
        kilobytes @ ..1024 => format!("{kilobytes}\u{a0}KB"),
        kilobytes => format!("{:.1}\u{a0}MB", kilobytes as f64 / 1024.0),
    }
}

/// Where in its document a passage is.
pub fn place(passage: &Passage) -> String {
    let page = passage.page.map(|page| format!("Seite {page}"));
    let date = passage.about.date.map(|date| format!("vom {}", self::date(date)));
    let recognised = passage.about.recognised.then(|| "im Bild erkannt".into());
    let shared = (passage.origin == Origin::KnowledgeBase).then(|| "Wissensbasis".into());
    [passage.heading.clone(), page, date, recognised, shared]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ")
}

/// A state, and the class that colours it.
pub struct Badge {
    pub label: &'static str,
    pub tone: &'static str,
}

const fn badge(label: &'static str, tone: &'static str) -> Badge {
    Badge { label, tone }
}

pub fn step(step: Step) -> Badge {
    match step {
        Step::Queued => badge("Wartet", "busy"),
        Step::Extracting => badge("Wird gelesen", "busy"),
        Step::Indexing => badge("Wird erfasst", "busy"),
        Step::Ready => badge("Bereit", "good"),
        Step::Failed => badge("Fehlgeschlagen", "bad"),
    }
}

pub fn status(status: JobStatus) -> Badge {
    match status {
        JobStatus::Queued => badge("Wartet", "busy"),
        JobStatus::Running => badge("In Arbeit", "busy"),
        JobStatus::Succeeded => badge("Fertig", "good"),
        JobStatus::Failed => badge("Fehlgeschlagen", "bad"),
    }
}

pub fn outcome(call: &LoggedCall) -> Badge {
    match call.outcome {
        _ if call.refusal == Some(Code::RateLimited) => badge("Zu viele Anfragen", "bad"),
        _ if call.refusal == Some(Code::NotGranted) => badge("Nicht freigegeben", "bad"),
        Outcome::Ok => badge("Erfolgreich", "good"),
        Outcome::Running => badge("Läuft weiter", "busy"),
        Outcome::Refused => badge("Abgelehnt", "bad"),
        Outcome::Error => badge("Fehler", "bad"),
        Outcome::Timeout => badge("Zeit abgelaufen", "bad"),
    }
}

pub fn server_type(server_type: ServerType) -> &'static str {
    match server_type {
        ServerType::Uipath => "Eigene Auswahl",
        ServerType::Command => "Programm",
        ServerType::Coded => "Lambda-Funktion",
        ServerType::Remote => "Externer MCP-Server",
        ServerType::Platform => "Senn-Dienst",
        ServerType::Swagger => "OpenAPI",
        ServerType::Bundle => "Bündel",
    }
}
