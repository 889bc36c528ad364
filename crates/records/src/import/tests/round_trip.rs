use fastrand::Rng;
use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use serde_json::{Map, Value, json};

use super::Bench;

const PIECES: [&str; 34] = [
    "=",
    "+",
    "-",
    "@",
    "'",
    "\"",
    ";",
    ",",
    "\n",
    "\r\n",
    "\t",
    " ",
    "\u{a0}",
    "\u{0}",
    "\u{308}",
    "\u{feff}",
    "＝",
    "0",
    "1",
    "007",
    ".0",
    "120123456789",
    "ä",
    "ß",
    "🐄",
    "Total",
    "SUM(A1)",
    "extra.",
    "sep=",
    "```",
    "name",
    "Datum",
    "=\"01\"",
    "# ",
];
const EXTRA_KEYS: [&str; 7] =
    ["name", "id", "Datum", "=A1", "Absetzfrist Milch", "Todesdatum", "x;\"y"];

fn awkward(random: &mut Rng) -> String {
    (0..random.usize(1..5)).map(|_| random.choice(PIECES).unwrap()).collect()
}

fn value(field: &Field, random: &mut Rng) -> Value {
    match field.kind {
        Kind::Choice(choices) => json!(random.choice(choices).unwrap().name),
        Kind::Decimal => json!(f64::from(random.u32(..2_000_000)) / 10_f64.powi(random.i32(0..5))),
        Kind::Integer => json!(random.u32(2000..2030)),
        Kind::Date => {
            json!(format!("{}.{}.20{}", random.u8(1..29), random.u8(1..13), random.u8(10..30)))
        }
        Kind::Boolean => json!(random.bool()),
        _ => json!(awkward(random)),
    }
}

fn object(collection: Collection, random: &mut Rng) -> Value {
    let mut object = Map::new();
    for field in collection.fields() {
        if field.required || random.bool() {
            object.insert(field.name.into(), value(field, random));
        }
    }
    let keys = [awkward(random), random.choice(EXTRA_KEYS).unwrap().into()];
    object.insert("extra".into(), keys.map(|key| (key, awkward(random))).into_iter().collect());
    object.into()
}

#[test]
fn importing_an_export_changes_nothing_and_no_cell_is_a_formula() {
    for (seed, collection) in (0..12).zip(Collection::ALL.into_iter().cycle()) {
        let (mut random, mut bench) = (Rng::with_seed(seed), Bench::new());
        for _ in 0..60 {
            // Some are rightly refused, such as one whose title is all spaces.
            bench.import(collection, object(collection, &mut random).to_string()).ok();
        }
        let before = bench.records(collection).to_vec();
        assert!(before.len() > 20, "seed {seed}");
        let export = bench.farm.table(collection).unwrap().to_csv().unwrap();

        let mut reader =
            csv::ReaderBuilder::new().delimiter(b';').has_headers(false).from_reader(&export[..]);
        for row in reader.records().map(Result::unwrap) {
            assert!(
                row.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@', '\t', '\r'])),
                "{row:?}"
            );
        }
        for clear_empty in [false, true] {
            let counts =
                bench.import_as(collection, &export, |import| import.clear_empty = clear_empty);
            assert_eq!(
                counts.map(|counts| counts.unchanged),
                Ok(before.len()),
                "seed {seed}: {:?}",
                bench.records(collection).iter().zip(&before).find(|(now, then)| now != then)
            );
            assert_eq!(bench.records(collection), before);
        }
        let elsewhere = Bench::with(collection, &export);
        for (copy, original) in elsewhere.records(collection).iter().zip(&before) {
            assert_eq!((&copy.values, &copy.extra), (&original.values, &original.extra));
        }
    }
}

#[test]
fn an_export_is_what_swiss_excel_expects() {
    let bench =
        Bench::with(Collection::Contacts, "Name,Natel,Telefon,Hobby\nJürg,+41 00,0001,=1+1");
    let table = bench.farm.table(Collection::Contacts).unwrap();
    let export = String::from_utf8(table.to_csv().unwrap()).unwrap().replace('"', "");
    let expected = format!(
        "\u{feff}id;name;organization;role;phone;mobile;email;street;postal_code;city;notes;extra.Hobby\r\n\
         {};Jürg;;;'0001;'+41 00;;;;;;'=1+1\r\n",
        table.records()[0].id
    );
    assert_eq!(export, expected);
}
