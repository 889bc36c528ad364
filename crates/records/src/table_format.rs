use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use senn_core::{Collection, RecordId, Time};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::release::Pinned;
use crate::source::{Origin, Patch, Said, SourceRow};
use crate::{Hold, Record, Table, Value};

/// A table as it is stored. It names its fields, so that adding one needs no migration. Format 1
/// has no sources and no holds: all its records are the imports'.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    collection: Collection,
    imported_at: Option<Time>,
    fields: Vec<String>,
    #[serde(borrow)]
    rows: Vec<StoredRow<'a>>,
    #[serde(default)]
    origins: Vec<Origin>,
    #[serde(borrow, default)]
    holds: Vec<(StoredRow<'a>, Vec<Pinned>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    removed: Vec<RecordId>,
}

#[derive(Serialize, Deserialize)]
struct StoredRow<'a>(
    RecordId,
    Time,
    #[serde(borrow)] Vec<Option<Cell<'a>>>,
    BTreeMap<String, String>,
    #[serde(default)] Vec<StoredSource>,
);

/// Its origin's place, its row, whether it is a former one, and what it says.
#[derive(Serialize, Deserialize)]
struct StoredSource(usize, Option<u32>, bool, StoredSaid);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSaid {
    /// A bit for each of `fields`.
    Same(u32),
    Own(BTreeMap<String, Option<String>>, BTreeMap<String, Option<String>>),
}

/// Borrowed from the stored bytes, unless it has an escape.
#[derive(Serialize, Deserialize)]
struct Cell<'a>(#[serde(borrow)] Cow<'a, str>);

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut origins, mut places) = (Vec::new(), HashMap::new());
        let mut source = |SourceRow { origin, row, is_former, said }: &SourceRow| {
            let place = *places.entry(origin.clone()).or_insert_with(|| {
                origins.push(Origin::clone(origin));
                origins.len() - 1
            });
            let said = match said {
                Said::Same(implied) => StoredSaid::Same(*implied),
                Said::Own(patch) => {
                    let values = patch
                        .values
                        .iter()
                        .map(|(field, it)| (field.to_string(), it.as_ref().map(Value::to_string)));
                    StoredSaid::Own(values.collect(), patch.extra.clone())
                }
            };
            StoredSource(place, *row, *is_former, said)
        };
        let mut row = |record: &Record| {
            let last = record.values.iter().enumerate().filter(|(_, it)| it.is_some()).last();
            let filled = record.values.iter().take(last.map_or(0, |(last, _)| last + 1));
            let cell = |value: &Value| Cell(value.to_string().into());
            let cells = filled.map(|value| value.as_ref().map(cell)).collect();
            let sources = record.sources.iter().map(&mut source).collect();
            StoredRow(record.id, record.updated_at, cells, record.extra.clone(), sources)
        };
        let rows = self.records().iter().map(&mut row).collect();
        let holds =
            self.holds().iter().map(|hold| (row(&hold.record), hold.animals.clone())).collect();
        let (collection, imported_at) = (self.collection(), self.imported_at());
        let fields = collection.fields().iter().map(|field| field.name.into()).collect();
        let removed = self.removed.clone();
        Stored { collection, imported_at, fields, rows, origins, holds, removed }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { collection, imported_at, fields, rows, origins, holds, mut removed } =
            Stored::deserialize(deserializer)?;
        let positions = fields.iter().map(|name| collection.position(name)).collect();
        let reader = RowDecoder {
            collection,
            positions,
            origins: origins.into_iter().map(Arc::new).collect(),
        };
        let unreadable = || de::Error::custom("an unreadable record");
        let records = rows.into_iter().map(|row| reader.record(row)).collect::<Option<_>>();
        let holds = holds
            .into_iter()
            .map(|(row, animals)| Some(Hold { record: reader.record(row)?, animals }));
        let holds = holds.collect::<Option<_>>().ok_or_else(unreadable)?;
        let mut table = Self::new(collection, records.ok_or_else(unreadable)?, imported_at);
        removed.sort();
        table.removed = removed;
        Ok(table.holding(holds))
    }
}

struct RowDecoder {
    collection: Collection,
    /// Where each stored field is now.
    positions: Vec<Option<usize>>,
    origins: Vec<Arc<Origin>>,
}

impl RowDecoder {
    fn record(
        &self,
        StoredRow(id, updated_at, cells, extra, sources): StoredRow,
    ) -> Option<Record> {
        let sources =
            sources.into_iter().map(|source| self.source(source)).collect::<Option<_>>()?;
        let mut record = Record { extra, sources, ..Record::new(self.collection, id, updated_at) };
        for (position, cell) in self.positions.iter().zip(cells) {
            let (&Some(position), Some(Cell(cell))) = (position, cell) else { continue };
            let value = Value::parse(&self.collection.fields()[position], &cell)?;
            record.values.set(position, Some(value));
        }
        Some(record)
    }

    fn source(
        &self,
        StoredSource(origin, row, is_former, said): StoredSource,
    ) -> Option<SourceRow> {
        let said = match said {
            StoredSaid::Same(stored) => {
                let said = self
                    .positions
                    .iter()
                    .zip(0..u32::BITS)
                    .filter(|(_, bit)| stored & (1 << bit) == 0);
                let all = (1 << self.collection.fields().len()) - 1;
                Said::Same(
                    said.filter_map(|(position, _)| *position)
                        .fold(all, |bits, at| bits & !(1 << at)),
                )
            }
            StoredSaid::Own(stored, extra) => {
                let mut values = BTreeMap::new();
                for (field, text) in
                    stored.iter().filter_map(|(name, it)| Some((self.collection.field(name)?, it)))
                {
                    values.insert(
                        field.name,
                        match text {
                            Some(text) => Some(Value::parse(field, text)?),
                            None => None,
                        },
                    );
                }
                Said::Own(Box::new(Patch { values, extra }))
            }
        };
        Some(SourceRow { origin: self.origins.get(origin)?.clone(), row, is_former, said })
    }
}
