//! The headings that the collections declare.

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_decimal::Decimal;
use senn_core::Collection;
use senn_tables::EXTRA_PREFIX;
use senn_tables::values::text::letters;

use crate::release::terms::Heading;

const FRANCS: [&str; 5] = ["inchf", "chf", "infr", "infranken", "fr"];

/// For each collection, the role of each heading by its [`letters`].
static ROLES: LazyLock<[HashMap<String, Role>; Collection::ALL.len()]> =
    LazyLock::new(|| Collection::ALL.map(roles));

/// Where a column's cells go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Id,
    /// The server sets it.
    Derived,
    /// The field at this position.
    Field(usize),
    FirstName,
    LastName,
    /// A day on which a drug was given.
    Dose,
    /// The length of a course of treatment, in days.
    Duration,
    /// A period or a release, of whatever produce its heading or its cells name.
    Withdrawal,
    Extra,
}

impl Role {
    /// The position of the field that it fills.
    pub fn position(self, collection: Collection) -> Option<usize> {
        match self {
            Self::Field(position) => Some(position),
            Self::FirstName | Self::LastName => collection.position("name"),
            Self::Dose => collection.position("done_date"),
            _ => None,
        }
    }
}

fn roles(collection: Collection) -> HashMap<String, Role> {
    let mut roles = HashMap::from([("id".into(), Role::Id)]);
    roles.extend(["updatedat", "sources"].map(|word| (word.into(), Role::Derived)));
    for (position, field) in collection.fields().iter().enumerate() {
        for heading in field.headings.iter().chain([&field.name]).map(|h| letters(h)) {
            if field.name.ends_with("_chf") {
                roles
                    .extend(FRANCS.map(|unit| (format!("{heading}{unit}"), Role::Field(position))));
            }
            roles.insert(heading, Role::Field(position));
        }
    }
    if collection == Collection::Contacts {
        roles.insert("vorname".into(), Role::FirstName);
        roles.extend(["nachname", "familienname"].map(|word| (word.into(), Role::LastName)));
    }
    roles
}

/// What `collection` declares of `heading`.
pub fn role_of(collection: Collection, heading: &str) -> Role {
    if heading.starts_with(EXTRA_PREFIX) {
        return Role::Extra;
    }
    let known = |heading: &str| ROLES[collection as usize].get(&letters(heading)).copied();
    let area = || {
        collection
            .position("area_ares")
            .filter(|_| area_unit_of(heading).is_some())
            .map(Role::Field)
    };
    // A heading such as "Absender/Empfänger" counts if both halves mean the same field.
    let either = || {
        let (one, other) = heading.split_once('/')?;
        known(one).filter(|role| Some(*role) == known(other))
    };
    known(heading).or_else(area).or_else(either).unwrap_or(Role::Extra)
}

/// Whether any collection declares `heading`.
pub fn is_known(heading: &str) -> bool {
    heading.starts_with(EXTRA_PREFIX)
        || (letters(heading).len() > 1
            && Collection::ALL.into_iter().any(|it| role_of(it, heading) != Role::Extra))
        || (!heading.contains(char::is_numeric)
            && Heading::of(heading).is_some_and(|it| it.is_explicit))
}

/// Ares for each unit that a heading names: 100 for "Fläche in ha".
pub fn area_unit_of(heading: &str) -> Option<Decimal> {
    // "Schlag ha" is an area, and "kg je ha" is not.
    if let [what, unit] = heading.split_whitespace().collect::<Vec<_>>()[..]
        && what.len() > 3
        && matches!(letters(unit).as_str(), "ha" | "aren")
        && !(heading.contains('/') || unit.contains(char::is_numeric))
    {
        return area_unit(unit);
    }
    let heading = letters(heading);
    let starts = ["flaechein", "flaeche", "groessein", "groesse", "area", ""];
    starts.into_iter().find_map(|start| area_unit(heading.strip_prefix(start)?))
}

/// Ares for each `unit`: 100 for "ha".
pub fn area_unit(unit: &str) -> Option<Decimal> {
    match letters(unit).as_str() {
        "a" | "are" | "aren" | "ares" => Some(Decimal::ONE),
        "ha" | "hektar" | "hektare" | "hektaren" => Some(Decimal::ONE_HUNDRED),
        "m2" | "qm" | "quadratmeter" => Some(Decimal::new(1, 2)),
        _ => None,
    }
}

/// Whether `unit` is francs, or says nothing.
pub fn is_francs(unit: &str) -> bool {
    unit.is_empty() || matches!(unit.trim_end_matches('.'), "chf" | "fr" | "sfr" | "franken")
}

/// Whether any mark or day under `heading` says that a thing is done.
pub fn is_tick(heading: &str) -> bool {
    let heading = letters(heading);
    [
        "erledigt",
        "gemacht",
        "bezahlt",
        "beglichen",
        "zahldat",
        "zahlungsdat",
        "zahlungseingang",
        "completed",
    ]
    .iter()
    .any(|it| heading.trim_start_matches("ein").starts_with(it))
        || heading == "ok"
}
