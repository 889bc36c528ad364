//! What is particular to each collection's rows: which column wins, and what a heading, a
//! subheading or a title says of a row.

use senn_core::Collection;
use senn_core::collections::Field;
use senn_core::messages;
use senn_core::text::{is_one_of, plain};
use senn_tables::ColumnKind;
use senn_tables::values::{boolean, date};

use super::choice;
use super::columns::Column;
use super::read::{CellInRow, Reading};
use super::reader::{Filled, ReadRow, RowReader};
use crate::links::classes::ClassWord;
use crate::mapping::{FIELD_WORK, Mapping, Role, Shape, is_tick, topic};
use crate::source::Patch;
use crate::{Value, ear_tag};
use senn_german::words;

/// A filled cell under a heading with one of these parts makes its row a treatment.
const TREATMENT_HEADINGS: &str = "behandlungsgrund diagnose medikament arzneimittel";
const DEPARTURES: [(&str, &str); 4] = [
    ("sold", "verkauf verkaeuf"),
    ("slaughtered", "schlacht metzg"),
    ("dead", "verend tot"),
    ("departed", "abgaeng abgang abgegangen"),
];
/// A younger animal is no cow, whatever list it is in.
const YOUNGEST_COW_DAYS: i32 = 540;

/// Puts a row's cells in the order of reading, and joins those that fill one field.
pub fn arrange(mapping: &Mapping, cells: &mut Vec<Filled>) {
    let find = |cells: &[Filled], role| cells.iter().position(|cell| cell.column.role == role);
    if let (Some(first), Some(last)) = (find(cells, Role::FirstName), find(cells, Role::LastName)) {
        let (given, family) = (format!("{} ", cells[first].text), &cells[last].text);
        let whole = if family.starts_with(&given) { family.clone() } else { given + family };
        cells[first.min(last)].text = whole;
        cells.remove(first.max(last));
    }
    let role = |name| mapping.collection.position(name).map(Role::Field);
    let is_animal = |cell: &Filled| Some(cell.column.role) == role("animal");
    let has_tag = cells.iter().any(|cell| is_animal(cell) && ear_tag::is_whole(&cell.text));
    if mapping.shape != Shape::Plain && !has_tag {
        join_animal(cells, is_animal);
    }
    // The direction and the species decide how other cells are read.
    let deciding = ["direction", "species"].map(role);
    cells.sort_by_key(|cell| {
        let is_last_dose =
            cell.column.word.contains("letzte") && Some(cell.column.role) == role("done_date");
        !(is_last_dose
            || deciding.contains(&Some(cell.column.role))
            || (is_animal(cell) && ear_tag::is_whole(&cell.text)))
    });
}

/// Joins the cells that name a row's animal: "Paula" and "25" become "Paula 25", and "4" under the
/// heading "Bucht" becomes "Bucht 4".
fn join_animal(cells: &mut Vec<Filled>, is_animal: impl Fn(&Filled) -> bool) {
    let text = |cell: &Filled| match words(&cell.column.heading)
        .into_iter()
        .find(|it| is_one_of("bucht box gruppe stall", &plain(it)))
    {
        Some(pen)
            if cell.text.len() <= 2 && !cell.column.word.contains("nr")
                || cell.column.word.starts_with("bucht")
                    && cell.text.starts_with(char::is_numeric) =>
        {
            format!("{pen} {}", cell.text)
        }
        _ => cell.text.clone(),
    };
    let mut texts: Vec<_> = cells.iter().filter(|cell| is_animal(cell)).map(text).collect();
    texts.sort_by_key(|text| text.starts_with(char::is_numeric));
    if let Some(first) = cells.iter().position(&is_animal) {
        let joined = Filled { text: texts.join(" "), ..cells.remove(first) };
        cells.retain(|cell| !is_animal(cell));
        cells.push(joined);
    }
}

/// The field that a cell is for, in the light of the cells before it.
pub fn field_for(
    collection: Collection,
    patch: &Patch,
    source: &CellInRow,
) -> Option<&'static Field> {
    let field = &collection.fields()[source.column.role.position(collection)?];
    let said = |name| patch.get(name).and_then(Value::text);
    match (field.name, source.column.word.as_str()) {
        ("contact", "absender" | "von") if said("direction") == Some("outgoing") => None,
        ("contact", "empfaenger" | "an") if said("direction") == Some("incoming") => None,
        ("category", _) if said("species").is_some_and(|species| species != "cattle") => None,
        ("category", _)
            if ClassWord::all_in(source.text)
                .iter()
                .any(|it| it.class.category().is_none() || !it.qualifier.is_empty())
                && collection == Collection::Animals =>
        {
            None
        }
        ("status", "erledigt") if date::parse(source.text).is_some() => {
            collection.field("done_date")
        }
        _ => Some(field),
    }
}

/// Reads a status that is none of the choices by its heading: a mark or a date under "Erledigt"
/// means done, and any reason under "Abgangsgrund" a departure.
pub fn rescue(field: &Field, source: &CellInRow) -> Option<Reading> {
    let choice = |name| Reading::of(Value::Choice(name));
    match field.name {
        "status" if is_ticked(source.column) => match boolean(source.text) {
            Some(is_done) => Some(choice(if is_done { "done" } else { "open" })),
            None => source.day().ok().map(|_| Reading { says_more: true, ..choice("done") }),
        },
        "status" if source.column.word.ends_with("grund") => {
            let reading = Reading {
                says_more: true,
                ..choice(topic(source.text, &DEPARTURES).unwrap_or("departed"))
            };
            Some(reading.warning(messages::UNKNOWN_STATUS))
        }
        _ => None,
    }
}

fn is_ticked(column: &Column) -> bool {
    is_tick(&column.heading) || matches!(column.source.kind, ColumnKind::YesNo | ColumnKind::Date)
}

/// Adds to a row what its headings, its subheading and its table say of it.
pub fn complete(reader: &RowReader, read: &mut ReadRow, cells: &[Filled]) {
    let (mapping, patch) = (reader.mapping, &mut read.patch);
    let has = |holds: &dyn Fn(&Filled) -> bool| cells.iter().any(holds);
    let section = cells.iter().find(|cell| {
        reader.table.has_sections
            && reader.columns.last().is_some_and(|last| std::ptr::eq(last, cell.column))
    });
    let section = section.map(|cell| cell.text.as_str());
    match mapping.collection {
        Collection::Animals => complete_animal(reader, patch, cells, section),
        Collection::WorkItems => {
            let is_sign = |cell: &Filled| {
                let has_period = cell.column.withdrawal.is_some()
                    && patch.get("animal").is_some()
                    && cell.text.contains(|it| matches!(it, '1'..='9'));
                has_period
                    || (topic(&cell.column.word, &[((), TREATMENT_HEADINGS)]).is_some()
                        && cell.text.contains(char::is_alphanumeric))
            };
            // An unknown word such as "Impfung" must not hide a treatment from the release rule.
            if (mapping.is_journal() || has(&is_sign))
                && patch.get("kind").is_none_or(|kind| kind.text() == Some("other"))
            {
                patch.values.insert("kind", Some(Value::Choice("treatment")));
            }
            let title = patch
                .get("title")
                .and_then(Value::text)
                .filter(|_| mapping.shape == Shape::FieldWork);
            title
                .and_then(|title| topic(title, &FIELD_WORK))
                .into_iter()
                .for_each(|kind| patch.fill("kind", Value::Choice(kind)));
        }
        // A firm with no person goes by its own name, which is part of its key.
        Collection::Contacts if read.id.is_none() || patch.values.contains_key("name") => {
            patch
                .get("organization")
                .cloned()
                .into_iter()
                .for_each(|firm| patch.fill("name", firm));
        }
        _ => {}
    }
    for field in mapping
        .collection
        .fields()
        .iter()
        .filter(|it| matches!(it.name, "role" | "kind" | "tenure" | "status"))
    {
        section
            .and_then(|text| choice::parse(field, text))
            .into_iter()
            .for_each(|it| patch.fill(field.name, Value::Choice(it)));
    }
    let ticks = reader.columns.iter().any(|it| {
        it.role != Role::Extra
            && (is_tick(&it.heading)
                || (is_ticked(it)
                    && it.role.position(mapping.collection)
                        == mapping.collection.position("status")))
    });
    if (ticks || mapping.shape == Shape::Tasks)
        && !mapping.is_journal()
        && patch.get("done_date").is_none()
    {
        let has_unread_status = has(&|cell| {
            cell.column.role.position(mapping.collection) == mapping.collection.position("status")
        });
        if !has_unread_status && (ticks || !reader.is_strict) {
            patch.fill("status", Value::Choice("open"));
        }
    }
    mapping.constants.iter().for_each(|(field, value)| patch.fill(field, value.clone()));
}

fn complete_animal(reader: &RowReader, patch: &mut Patch, cells: &[Filled], section: Option<&str>) {
    let mapping = reader.mapping;
    let is_under = |cell: &Filled, starts: &[&str]| {
        starts.iter().any(|start| cell.column.word.starts_with(start))
    };
    let has = |starts: &[&str], holds: &dyn Fn(&str) -> bool| {
        cells.iter().any(|it| is_under(it, starts) && holds(&it.text))
    };
    if has(&["todes"], &|text| date::parse(text).is_some())
        && patch.get("status").is_none_or(|it| it.text() == Some("departed"))
    {
        patch.values.insert("status", Some(Value::Choice("dead")));
    }
    section
        .and_then(|text| topic(text, &DEPARTURES))
        .into_iter()
        .for_each(|it| patch.fill("status", Value::Choice(it)));
    if mapping.shape == Shape::Departures
        && let Some(Some(Value::Text(name))) = patch.values.remove("name")
    {
        // A list of sales has "Kuh Zita" or "Tränker m" as the name. Keep only the real name, if
        // any.
        let own: Vec<_> = words(&name)
            .into_iter()
            .filter(|it| it.len() > 1 && ClassWord::all_in(it).is_empty())
            .collect();
        patch.values.extend((!own.is_empty()).then(|| ("name", Some(Value::Text(own.join(" "))))));
    }
    let own = cells.iter().filter(|it| {
        is_under(it, &["kategorie", "tierkategorie", "tierart", "nutzung", "art", "gattung"])
    });
    let mut said: Vec<_> =
        own.map(|cell| cell.text.as_str()).chain(section).map(ClassWord::all_in).collect();
    if mapping.shape != Shape::Plain {
        said.extend(mapping.context.names.iter().map(|name| ClassWord::all_in(name)));
    }
    said.retain(|words| !words.is_empty());
    let tag = ear_tag::compact(patch.get("ear_tag").and_then(Value::text).unwrap_or_default());
    let one = |words: &Vec<ClassWord>| {
        words.iter().all(|it| it.class == words[0].class).then(|| words[0].class)
    };
    let species = said.iter().find_map(|words| {
        let mut all = words.iter().filter_map(|it| it.class.species);
        all.next().map(|first| all.all(|it| it == first).then_some(first))
    });
    // An ear tag shows whether an animal is cattle, and overrules a species from a title or a cell.
    let is_possible = |species: &&str| {
        !ear_tag::is_well_formed(&tag) || ear_tag::is_cattle(&tag) == (*species == "cattle")
    };
    species
        .flatten()
        .filter(is_possible)
        .into_iter()
        .for_each(|it| patch.fill("species", Value::Choice(it)));
    if has(&["lakt", "anzkaelb", "anzahlkaelb"], &|text| {
        text.parse().is_ok_and(|count: u16| count > 0)
    }) {
        patch.fill("category", Value::Choice("cow"));
    }
    let has_calved = patch.get("first_calving_date").or(patch.get("last_calving_date")).is_some();
    let class =
        said.first().and_then(one).filter(|_| mapping.shape != Shape::Departures && !has_calved);
    let age = patch
        .get("birth_date")
        .and_then(Value::date)
        .map(|born| (mapping.context.named_day().unwrap_or(reader.today) - born).get_days());
    let category = class
        .and_then(|class| class.category())
        .filter(|it| *it != "cow" || age.is_none_or(|age| age >= YOUNGEST_COW_DAYS));
    let is_cattle =
        patch.get("species").and_then(Value::text).is_none_or(|species| species == "cattle");
    category
        .filter(|_| is_cattle)
        .into_iter()
        .for_each(|it| patch.fill("category", Value::Choice(it)));
    let by_use = has(&["nutzung"], &|text| plain(text) == "milch").then_some(true);
    let is_milked = said.iter().find_map(|words| {
        let first = words[0].is_milked()?;
        words.iter().all(|it| it.is_milked() == Some(first)).then_some(first)
    });
    by_use.or(is_milked).into_iter().for_each(|it| patch.fill("milked", Value::Boolean(it)));
}
