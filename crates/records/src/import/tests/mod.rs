mod cells;
mod feeding;
mod files;
mod histories;
mod journals;
mod manual;
mod merging;
mod recognising;
mod releases;
mod round_trip;

use std::time::Duration;

use senn_core::owner::{Correction, Counts, Feeding, NewImport, Report};
use senn_core::withdrawal::Produce;
use senn_core::{Collection, Ids, Problem, Time};
use senn_tables::{FileTable, SheetPart, find, read_sheets};

use super::{Feed, ImportFile, Importer};
use crate::mapping::KNOWN;
use crate::{Date, Difference, Edit, Edited, Farm, Record, Table, storage};

const BELLA: &str = "CH 120.1234.5678.9";

/// A farm that files are imported or uploaded into, one after another, on 2 January 2027.
struct Bench {
    farm: Farm,
    ids: Ids,
    now: Time,
    report: Report,
    corrections: Vec<Correction>,
    changes: Vec<Difference>,
}

impl Bench {
    fn new() -> Self {
        let now = Time::from_millis(1_798_880_000_000);
        let farm = Collection::ALL.into_iter().map(|it| Table::empty(it).into()).collect();
        Self {
            farm,
            ids: Ids::seeded(1),
            now,
            report: Report::default(),
            corrections: Vec::new(),
            changes: Vec::new(),
        }
    }

    #[track_caller]
    fn with(collection: Collection, file: impl AsRef<[u8]>) -> Self {
        let mut bench = Self::new();
        bench.import(collection, file).unwrap();
        bench
    }

    fn import(&mut self, collection: Collection, file: impl AsRef<[u8]>) -> Result<Counts, String> {
        self.import_as(collection, file, |_| ())
    }

    fn import_as(
        &mut self,
        collection: Collection,
        file: impl AsRef<[u8]>,
        options: impl FnOnce(&mut NewImport),
    ) -> Result<Counts, String> {
        self.now = self.now + Duration::from_secs(1);
        let mut request = NewImport::new(self.ids.next(self.now), collection);
        options(&mut request);
        let file = ImportFile::read(file.as_ref(), "", request.sheet.as_deref())?;
        let importer = Importer::new(request, self.farm.clone(), self.now, self.ids.clone());
        let plan = Importer { corrections: self.corrections.clone(), ..importer }.plan(&file);
        self.report = plan.report;
        let (edited, counts) = plan.result?;
        self.store(edited);
        Ok(counts)
    }

    /// Takes every change through its stored form.
    fn store(&mut self, edited: Edited) -> Vec<String> {
        for (_, bytes) in &edited.objects {
            self.farm = self.farm.clone().with(storage::decode(bytes).unwrap().into());
        }
        self.corrections = edited.difference.corrections().unwrap_or(&self.corrections).to_vec();
        if !edited.difference.is_empty() {
            self.changes.push(Difference::decode(&edited.difference.encode().unwrap()).unwrap());
        }
        edited.held
    }

    fn feed(&mut self, feed: &Feed) -> Feeding {
        self.now = self.now + Duration::from_secs(1);
        let fed = feed.run(&self.farm, self.now, &self.ids).unwrap();
        self.store(fed.edited);
        fed.report
    }

    fn upload(&mut self, name: &str, file: impl AsRef<str>) -> Feeding {
        self.feed(&Feed::new(name, tables(name, file.as_ref()), &self.corrections, &[]))
    }

    fn delete_file(&mut self, name: &str) -> Feeding {
        self.feed(&Feed { yes: true, ..Feed::nothing(name, Vec::new(), "") })
    }

    /// Returns the blocks that are left standing.
    fn edit(&mut self, change: impl FnOnce(&mut Edit)) -> Vec<String> {
        let mut edit = Edit::new(self.farm.clone(), self.now, self.ids.clone());
        change(&mut edit);
        self.store(edit.finish().unwrap())
    }

    /// Takes back the change that is so many before the last.
    fn undo(&mut self, before_last: usize) -> Result<Vec<String>, Problem> {
        let mut edit = Edit::new(self.farm.clone(), self.now, self.ids.clone());
        self.changes[self.changes.len() - 1 - before_last].undo(&mut edit, &self.corrections)?;
        Ok(self.store(edit.finish().unwrap()))
    }

    fn today(&self) -> Date {
        self.now.date_in_zurich()
    }

    /// What is said of whoever is `called` so, without their name.
    #[track_caller]
    fn verdict(&self, called: &str, produce: Produce) -> String {
        let journal = self.farm.journal(self.today(), self.today()).unwrap();
        let [subject] = &journal.called(called)[..] else { panic!("{called} is not one") };
        journal
            .sentence(subject, &journal.verdict(subject, produce))
            .split_once(": ")
            .unwrap()
            .1
            .into()
    }

    fn records(&self, collection: Collection) -> &[Record] {
        self.farm.table(collection).unwrap().records()
    }

    /// Each record's `fields`, which may be keys of `extra`, joined by `|`.
    fn rows(&self, collection: Collection, fields: &[&str]) -> Vec<String> {
        let cell = |record: &Record, field: &str| match record.get(field) {
            Some(value) => value.to_string(),
            None => record.extra.get(field).cloned().unwrap_or_default(),
        };
        let row =
            |record| fields.iter().map(|field| cell(record, field)).collect::<Vec<_>>().join("|");
        self.records(collection).iter().map(row).collect()
    }

    fn has_warned(&self, words: &str) -> bool {
        self.report.warnings.iter().any(|warning| warning.message.contains(words))
    }

    fn bad_cells(&self) -> Vec<(u32, &str)> {
        let errors = self.report.errors.iter();
        errors.map(|e| (e.row.unwrap(), e.column.as_deref().unwrap_or_default())).collect()
    }
}

fn tables(name: &str, file: &str) -> Vec<FileTable> {
    let sheets = read_sheets(file.as_bytes(), KNOWN).unwrap();
    sheets
        .into_iter()
        .flat_map(|sheet| find(sheet, name, KNOWN))
        .filter_map(SheetPart::into_table)
        .collect()
}
