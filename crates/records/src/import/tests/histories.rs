//! Random herds and journals through random versions, deletions and undos.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use jiff::ToSpan;
use senn_core::Collection::{Animals, WorkItems};
use senn_core::agent::ReleaseStatus;
use senn_core::withdrawal::Produce;

use super::{Bench, tables};
use crate::Date;
use crate::import::Feed;

const NAMES: [&str; 6] = ["Bella", "Flora", "Zoé", "Nora", "Ulme", "Tanja"];
const PRODUCE: [Produce; 2] = [Produce::Milk, Produce::Meat];

#[derive(Clone)]
struct Row {
    /// None for all the cows.
    cow: Option<usize>,
    /// Which way of writing her it has.
    spelling: u8,
    day: Date,
    drug: usize,
    days: [Option<i32>; 2],
}

struct History {
    random: Rng,
    bench: Bench,
    journals: [Vec<Row>; 2],
    /// For each cow and produce, the latest release that the farm has ever been told of.
    owed: BTreeMap<(usize, Produce), Date>,
    steps: Vec<String>,
}

fn tag(cow: usize) -> String {
    format!("CH 120.1000.{}.1", 4150 + 111 * cow)
}

impl Row {
    fn line(&self) -> String {
        let whom = self.cow.map_or("alle Kühe".into(), |cow| match self.spelling {
            0 => NAMES[cow].into(),
            1 => tag(cow),
            2 => tag(cow).replace([' ', '.'], ""),
            _ => format!("{} {}", NAMES[cow], 4150 + 111 * cow),
        });
        let [milk, meat] = self.days.map(|days| days.map(|it| it.to_string()).unwrap_or_default());
        format!(
            "{};{whom};Fieber;Mittel {};{milk};{meat}\n",
            self.day.strftime("%d.%m.%Y"),
            self.drug
        )
    }
}

impl History {
    fn row(&mut self) -> Row {
        let (random, today) = (&mut self.random, self.bench.today());
        let days = [0; 2].map(|_| (random.u8(..8) > 0).then(|| random.i32(0..20)));
        let cow = (random.u8(..8) > 0).then(|| random.usize(..NAMES.len()));
        Row {
            cow,
            spelling: random.u8(..4),
            day: today.saturating_sub(random.i32(0..25).days()),
            drug: random.usize(..3),
            days,
        }
    }

    fn upload(&mut self, name: &str, file: &str) {
        self.steps.push(format!("upload {name}\n{file}"));
        self.bench.feed(&Feed { yes: true, ..Feed::new(name, tables(name, file), &[], &[]) });
    }

    fn upload_herd(&mut self, is_whole: bool) {
        let cows = (0..NAMES.len()).filter(|_| is_whole || self.random.u8(..5) > 0);
        let rows: String =
            cows.map(|cow| format!("{};{};Kuh;1.1.2020\n", tag(cow), NAMES[cow])).collect();
        self.upload("tiere.csv", &format!("Ohrmarke;Name;Kategorie;Geb.\n{rows}"));
    }

    fn next_version(&mut self, nth: usize) {
        for _ in 0..self.random.usize(1..4) {
            let (new, length) = (self.row(), self.journals[nth].len());
            let (rows, at) = (&mut self.journals[nth], self.random.usize(..length.max(1)));
            match self.random.u8(..7) {
                kind if kind < 2 || length < 2 => rows.push(new),
                2 => drop(rows.remove(at)),
                3 => rows[at].cow = new.cow,
                4 => rows[at].days = new.days,
                5 => rows[at].day = new.day,
                _ => rows[at].spelling = new.spelling,
            }
        }
        let lines: String = self.journals[nth].iter().map(Row::line).collect();
        let file =
            format!("Datum;Tier;Grund;Mittel;Absetzfrist Milch;Absetzfrist Fleisch\n{lines}");
        if self.random.u8(..5) > 0 {
            self.upload(&format!("journal{nth}.csv"), &file);
        } else {
            self.steps.push(format!("import\n{file}"));
            if self.bench.import_as(WorkItems, &file, |import| import.yes = true).is_err() {
                return;
            }
        }
        for row in &self.journals[nth] {
            for cow in (0..NAMES.len()).filter(|cow| row.cow.is_none_or(|own| own == *cow)) {
                for (produce, days) in
                    PRODUCE.into_iter().zip(row.days).filter_map(|(it, days)| Some((it, days?)))
                {
                    let owed = self.owed.entry((cow, produce)).or_insert(Date::MIN);
                    *owed = row.day.saturating_add((days + 1).days()).max(*owed);
                }
            }
        }
    }

    fn step(&mut self) {
        let (kind, nth) = (self.random.u8(..12), self.random.usize(..2));
        self.steps.push(format!("step {kind}, {nth}"));
        match kind {
            0..5 => self.next_version(nth),
            5 => drop(self.bench.delete_file(&format!("journal{nth}.csv"))),
            6 if nth == 0 => drop(self.bench.delete_file("tiere.csv")),
            6 | 7 => self.upload_herd(nth == 0),
            8 => {
                let collection = [WorkItems, Animals][nth];
                let id = self.random.choice(self.bench.records(collection)).map(|it| it.id);
                self.bench.edit(|edit| edit.records(collection).retain(|it| Some(it.id) != id));
            }
            9 => {
                self.bench.now =
                    self.bench.now + Duration::from_secs(86_400 * self.random.u64(1..4))
            }
            _ => drop(self.bench.undo(self.random.usize(..self.bench.changes.len().min(3)))),
        }
    }

    fn check(&self, seed: u64) {
        let today = self.bench.today();
        let journal = self.bench.farm.journal(today, today).unwrap();
        for (&(cow, produce), release) in self.owed.iter().filter(|(_, release)| today < **release)
        {
            for subject in [journal.called(&tag(cow)), journal.called(NAMES[cow])].concat() {
                let verdict = journal.verdict(&subject, produce);
                let is_withheld = match verdict.status() {
                    ReleaseStatus::Blocked => {
                        verdict.free_from() >= Some(*release) || !verdict.is_certain()
                    }
                    status => status == ReleaseStatus::Uncertain,
                };
                let said = journal.sentence(&subject, &verdict);
                assert!(
                    is_withheld,
                    "seed {seed}: {} is blocked until {release}, but: {said}\n{}",
                    NAMES[cow],
                    self.steps.join("\n")
                );
            }
        }
    }
}

#[test]
fn no_animal_with_a_running_period_is_ever_called_free() {
    let seeds = std::env::var("SENN_SEEDS").map_or(40, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (journals, owed, steps) = Default::default();
        let mut history =
            History { random: Rng::with_seed(seed), bench: Bench::new(), journals, owed, steps };
        history.upload_herd(true);
        for _ in 0..20 {
            history.step();
            history.check(seed);
        }
    }
}
