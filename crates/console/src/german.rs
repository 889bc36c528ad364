//! What the API's values are called on a page.

use senn_answer::number;
use senn_core::agent::{JobStatus, Origin, Passage, Step};
use senn_core::gateway::{Outcome, ServerType};
use senn_core::{Access, Code, Collection, Credits, Prices, Scope, Time, agent};

/// A headline, and what to do.
pub fn failure(code: Code) -> (&'static str, &'static str) {
    match code {
        Code::NotFound => (
            "Nicht gefunden",
            "Die Adresse ist falsch, oder der Inhalt ist gelöscht oder abgelaufen.",
        ),
        Code::ForeignOrigin => (
            "Formular abgelaufen",
            "Gehen Sie zurück, laden Sie die Seite neu und versuchen Sie es nochmals.",
        ),
        Code::NeedsConfirmation => (
            "Bitte bestätigen",
            "Das würde mehr als ein Fünftel der Aufzeichnungen entfernen. Es wurde nichts geändert. Gehen Sie zurück, und setzen Sie das Häkchen, wenn das so gemeint ist.",
        ),
        Code::DiskFull => (
            "Kein Speicherplatz",
            "Die Festplatte des Servers ist voll, darum wurde nichts gespeichert. Schaffen Sie dort Platz, und versuchen Sie es nochmals.",
        ),
        Code::TooLarge => ("Zu gross", "Teilen Sie die Datei auf, oder kürzen Sie den Text."),
        _ if code.status().is_client_error() => ("Das geht so nicht", "Prüfen Sie Ihre Angaben."),
        _ => (
            "Das hat nicht geklappt",
            "Laden Sie die Seite gleich nochmals. Dabei wird nichts doppelt verrechnet.",
        ),
    }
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
    senn_records::german::day(time.date_in_zurich())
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
    let date = passage.about.date.map(|date| format!("vom {}", senn_records::german::day(date)));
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

pub fn outcome(outcome: Outcome) -> Badge {
    match outcome {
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
