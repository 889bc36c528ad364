//! The farm on 15 September 2026. A row is `field=value` pairs between semicolons.

use std::sync::Arc;

use senn_answer::{Reply, ask_records};
use senn_core::{Collection, Ids, Time};
use senn_records::{Farm, Record, Table, Value};

/// 14 September 2026.
const IMPORTED_MILLIS: i64 = 1_789_380_000_000;

pub const ANIMALS: &str = "
    ear_tag=CH 120.1234.5678.9; name=Bella; species=cattle; category=cow; breed=Braunvieh; birth_date=2018-03-04; place=Laufstall; status=present
    ear_tag=CH 120.1300.2211.4; name=Lotti; species=cattle; category=cow; breed=Holstein; birth_date=2020-11-20; mother=CH 120.1234.5678.9; place=Bachweid; status=present
    ear_tag=CH 120.1455.7040.1; name=Lotti; species=cattle; category=heifer; breed=Braunvieh; birth_date=2025-01-09; mother=Bella; place=Bachweid; status=present
    ear_tag=CH 120.1100.3962.7; name=Grüessli; species=cattle; category=cow; birth_date=2014-05-01; place=Bachweid; status=sold; departure_date=2026-04-02
    ear_tag=CH 120.1377.8105.2; name=Nella; species=cattle; category=cow; birth_date=2021-02-02; place=Laufstall; status=present
    ear_tag=CH19003344; name=Zottel; species=goat; birth_date=2023-04-01; status=present";
const CONTACTS: &str = "
    name=Anna Brügger; role=vet; phone=000 111 22 33; mobile=000 444 55 66; city=Oberwil
    name=Sepp Hodel; role=lessor; phone=000 777 88 99
    name=Mia Kunz; role=customer; email=mia@example.org";
const PLACES: &str = "
    name=Laufstall; kind=barn
    name=Bachweid; kind=pasture; area_ares=150; tenure=owned
    name=Rütiacher; kind=field; area_ares=210; crop=Winterweizen; crop_year=2026; tenure=leased; lessor=Sepp Hodel
    name=Hubel; kind=field; area_ares=95.5; crop=Sommerweizen; crop_year=2026; tenure=owned
    name=Tannwald; kind=forest; area_ares=300; tenure=owned";
const WORK: &str = "
    title=Weizen dreschen; kind=harvest; status=done; done_date=2026-07-20; place=Rütiacher
    title=Weizen dreschen; kind=harvest; status=open; due_date=2026-09-10; place=Hubel
    title=Gülle führen; kind=fertilising; status=done; done_date=2026-03-12; place=Bachweid
    title=Gülle führen; kind=fertilising; status=open; due_date=2026-10-05; place=Bachweid
    title=Zaun flicken; kind=maintenance; status=in_progress; due_date=2026-09-15
    title=Dach streichen; kind=maintenance; status=cancelled; due_date=2026-06-01
    title=Mastitis; kind=treatment; status=done; done_date=2026-09-12; animal=Bella; product=Euterol; milk_release_date=2026-09-18; meat_release_date=2026-09-25";
const LETTERS: &str = "
    subject=Besuch; direction=incoming; kind=invoice; letter_date=2026-08-01; contact=Anna Brügger; deadline=2026-08-31; status=open; amount_chf=1200.5
    subject=Pachtzins; direction=incoming; kind=invoice; letter_date=2026-09-03; contact=Sepp Hodel; deadline=2026-10-03; status=open; amount_chf=800
    subject=Impfung; direction=incoming; kind=invoice; letter_date=2026-02-01; contact=Anna Brügger; status=done; amount_chf=90
    subject=Brennholz; direction=outgoing; kind=invoice; letter_date=2026-09-01; contact=Mia Kunz; status=open; amount_chf=300";
const LISTINGS: &str = "
    title=Heu in Kleinballen; kind=offer; price_chf=9; price_unit=Balle; status=active";

pub fn table(collection: Collection, rows: &str) -> Arc<Table> {
    let ids = Ids::seeded(collection as u64);
    let record = |(row, cells): (i64, &str)| {
        let now = Time::from_millis(IMPORTED_MILLIS + row);
        let mut record = Record::new(collection, ids.next(now), now);
        for (name, text) in cells.split(';').filter_map(|cell| cell.trim().split_once('=')) {
            let value = collection.field(name).and_then(|field| Value::parse(field, text));
            assert!(value.is_some(), "{name}={text}");
            record.set(name, value);
        }
        record
    };
    let records = (0..).zip(rows.trim().lines()).map(record).collect();
    Arc::new(Table::new(collection, records, Some(Time::from_millis(IMPORTED_MILLIS))))
}

/// The farm, as a caller sees it who may read all but `hidden`.
pub fn without(hidden: &[Collection]) -> Farm {
    let rows = [CONTACTS, PLACES, ANIMALS, WORK, LISTINGS, LETTERS];
    let tables = Collection::ALL.into_iter().zip(rows).filter(|(it, _)| !hidden.contains(it));
    tables.map(|(collection, rows)| table(collection, rows)).collect()
}

pub fn whole() -> Farm {
    without(&[])
}

pub fn ask(farm: &Farm, question: &str) -> Reply {
    ask_records(farm, question, jiff::civil::date(2026, 9, 15))
        .unwrap_or_else(|problem| panic!("{question}: {problem}"))
}

/// Asserts that the answer has each of `said` and none of `unsaid`.
#[track_caller]
pub fn assert_answer(farm: &Farm, question: &str, said: &[&str], unsaid: &[&str]) {
    let reply = ask(farm, question);
    let answer = &reply.text;
    let is_right = !reply.refused
        && said.iter().all(|text| answer.contains(text))
        && !unsaid.iter().any(|text| answer.contains(text));
    assert!(is_right, "{question}: {answer}");
}

/// The reason for a refusal.
#[track_caller]
pub fn refusal(farm: &Farm, question: &str) -> String {
    let reply = ask(farm, question);
    assert!(reply.refused, "{question}: {}", reply.text);
    reply.text
}

#[track_caller]
pub fn assert_refused(questions: &[&str]) {
    let replies = questions.iter().map(|question| (question, ask(&whole(), question)));
    let answered: Vec<_> = replies
        .filter(|it| !it.1.refused)
        .map(|(question, reply)| format!("{question}: {}", reply.text))
        .collect();
    assert!(answered.is_empty(), "{}", answered.join("\n"));
}
