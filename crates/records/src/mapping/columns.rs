//! Which field each column fills: by a declared heading, by its values, or by a heading like one.

use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use senn_core::text::plain;
use senn_tables::values::text::letters;
use senn_tables::{EXTRA_PREFIX, FileTable};

use super::headings::{Role, role_of};
use super::likeness::{Words, is_planned};
use super::values::Sample;
use crate::links::classes::{ClassWord, Stage};
use crate::release::terms::Heading;

/// The least likeness that a heading needs: if the column's values fit the field's type, and if
/// they do not tell.
const LEAST_LIKENESS: [f32; 2] = [0.4, 0.6];
/// The weight of a field's `asked` words, which are less sure as headings than its declared ones.
const ASKED: f32 = 0.85;
/// A heading with one of these is about another animal than its row's.
const SIRES: [&str; 4] = ["vater", "stier", "bock", "eber"];
const OTHER_RELATIVES: [&str; 2] = ["mutter", "kalb"];
/// Fields that a column's values can show without a matching heading, as addresses with "@" do.
const TELLING: [&str; 8] =
    ["email", "phone", "sex", "direction", "tenure", "status", "category", "role"];

/// A role for each column of `table`.
pub fn assign(collection: Collection, table: &FileTable) -> Vec<Role> {
    let samples: Vec<_> = (0..table.columns.len()).map(|at| Sample::of(table, at)).collect();
    let mut roles: Vec<_> = samples.iter().map(|sample| declared(collection, sample)).collect();
    let is_open = |roles: &[Role], at: usize| {
        roles[at] == Role::Extra && !table.columns[at].heading.starts_with(EXTRA_PREFIX)
    };
    let is_filled = |roles: &[Role], position| {
        roles.iter().any(|role| role.position(collection) == Some(position))
    };
    let mut offers = Vec::new();
    for (at, sample) in samples.iter().enumerate().filter(|(at, _)| is_open(&roles, *at)) {
        let fields = collection
            .fields()
            .iter()
            .enumerate()
            .filter(|(position, _)| !is_filled(&roles, *position));
        offers.extend(
            fields.filter_map(|(position, field)| Some((merit(sample, field)?, at, position))),
        );
    }
    offers.sort_by(|one, other| other.0.total_cmp(&one.0));
    for (_, at, position) in offers {
        if is_open(&roles, at) && !is_filled(&roles, position) {
            roles[at] = Role::Field(position);
        }
    }
    // Beside "Vorname", "Name" is the surname.
    if roles.contains(&Role::FirstName) && !roles.contains(&Role::LastName) {
        let surname = table.columns.iter().position(|column| letters(&column.heading) == "name");
        surname.into_iter().for_each(|at| roles[at] = Role::LastName);
    }
    roles
}

fn declared(collection: Collection, sample: &Sample) -> Role {
    let heading = &sample.column.heading;
    let role = role_of(collection, heading);
    let tag = collection.position("ear_tag").filter(|_| sample.has_tags() && !is_relative(heading));
    let is_explicit = || Heading::of(heading).is_some_and(|it| it.is_explicit);
    match (role, tag) {
        _ if heading.starts_with(EXTRA_PREFIX) => Role::Extra,
        // "Nr." and "Tier" may head the tags themselves.
        (Role::Field(at), Some(tag))
            if matches!(collection.fields()[at].name, "number" | "name")
                && collection.fields()[at].name != heading =>
        {
            Role::Field(tag)
        }
        (Role::Extra, _) if collection == Collection::WorkItems && is_explicit() => {
            Role::Withdrawal
        }
        _ => role,
    }
}

pub fn is_relative(heading: &str) -> bool {
    is_sire(heading) || OTHER_RELATIVES.iter().any(|word| plain(heading).contains(word))
}

pub fn is_sire(heading: &str) -> bool {
    let heading = plain(heading);
    let is_class = ClassWord::all_in(&heading).iter().any(|it| it.class.stage == Some(Stage::Sire));
    // "Masttier" is no "Stier", and "Leber" no "Eber".
    is_class
        || SIRES.iter().any(|word| {
            heading
                .split(|it: char| !it.is_alphabetic())
                .any(|own| own.starts_with(word) || (own.ends_with(word) && *word != "eber"))
        })
}

/// How likely a column is to be `field`, unless it cannot be.
fn merit(sample: &Sample, field: &Field) -> Option<f32> {
    let heading = &sample.column.heading;
    let fits = if sample.is_empty() { None } else { sample.fits(field) };
    let is_typed = fits == Some(true);
    let is_due = field.headings.iter().any(|declared| is_planned(declared));
    // Withdrawal fields are never filled by a similar heading: `terms::Heading` reads those
    // columns.
    let is_withdrawal = field.name.ends_with("_days") || field.name.ends_with("_release_date");
    let is_own = !is_relative(heading)
        || (matches!(field.name, "mother" | "animal" | "first_calving_date" | "last_calving_date")
            && !is_sire(heading));
    if fits == Some(false)
        || is_withdrawal
        || (field.kind == Kind::Date && is_planned(heading) && !is_due)
        || (!is_own && field.kind != Kind::Date)
    {
        return None;
    }
    let declared = field
        .headings
        .iter()
        .map(|it| (*it, 1.0))
        .chain(field.asked.split_whitespace().map(|it| (it, ASKED)));
    let declared: Vec<_> = declared.map(|(it, weight)| (Words::of(it), weight)).collect();
    // Try each part of a heading such as "Mittel / Sorte" too.
    let readings = [heading.as_str()].into_iter().chain(heading.split('/')).map(Words::of);
    let likeness = readings.flat_map(|own| {
        declared.iter().map(move |(it, weight)| own.likeness(it, is_typed) * weight)
    });
    let likeness = likeness.fold(0.0, f32::max);
    let holds_tags =
        matches!(field.name, "ear_tag" | "animal") && sample.has_tags() && !is_relative(heading);
    let is_telling = holds_tags || (is_typed && TELLING.contains(&field.name));
    // Many columns hold years, so `crop_year` needs a closer match of its heading.
    let least =
        if field.name == "crop_year" { ASKED } else { LEAST_LIKENESS[usize::from(!is_typed)] };
    (likeness >= least || is_telling).then_some(likeness + if is_telling { 0.5 } else { 0.0 })
}
