//! Animals as answers write them.

use crate::Record;

/// An animal's name and ear tag, since names repeat.
pub fn animal_name(animal: &Record) -> String {
    match (animal.text("name"), animal.text("ear_tag")) {
        (Some(name), Some(tag)) => format!("{name} ({tag})"),
        _ => animal.title().into(),
    }
}
