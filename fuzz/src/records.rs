//! Questions, imports and queries, on the demo's farm.

use std::sync::{Arc, LazyLock};

use senn_answer::ask_records;
use senn_core::owner::NewImport;
use senn_core::{Collection, Ids, ListQuery};
use senn_records::import::{Feed, ImportFile, Importer};
use senn_records::mapping::KNOWN;
use senn_records::{Difference, Edited, Farm, Query, Table, storage};
use senn_tables::{SheetPart, find, read_sheets};

use crate::{now, parts, some_id};

/// In the order of [`Collection::ALL`].
const FILES: [&str; 6] = [
    include_str!("../../src/serve/demo/contacts.csv"),
    include_str!("../../src/serve/demo/places.csv"),
    include_str!("../../src/serve/demo/animals.csv"),
    include_str!("../../src/serve/demo/work-items.csv"),
    include_str!("../../src/serve/demo/listings.csv"),
    include_str!("../../src/serve/demo/letters.csv"),
];

static FARM: LazyLock<Farm> = LazyLock::new(|| {
    let files = Collection::ALL.into_iter().zip(FILES);
    files.map(|(of, file)| import_into(&Farm::default(), of, file.as_bytes()).unwrap()).collect()
});

/// What is stored must be readable again, or the collection is lost.
fn check(edited: &Edited) {
    for (collection, bytes) in &edited.objects {
        let table = edited.farm.table(*collection).unwrap();
        assert_eq!(storage::decode(bytes).unwrap().records(), table.records());
        table.to_csv().unwrap();
    }
    assert!(Difference::decode(&edited.difference.encode().unwrap()).is_some());
}

fn import_into(farm: &Farm, collection: Collection, file: &[u8]) -> Option<Arc<Table>> {
    let importer =
        Importer::new(NewImport::new(some_id(), collection), farm.clone(), now(), Ids::random());
    let (edited, _) = importer.plan(&ImportFile::read(file, "", None).ok()?).result.ok()?;
    check(&edited);
    edited.farm.table(collection).cloned()
}

/// The first byte chooses the collection.
fn choose(input: &[u8]) -> (Collection, &[u8]) {
    let (first, rest) = input.split_first().unwrap_or((&0, input));
    (Collection::ALL[usize::from(*first) % Collection::ALL.len()], rest)
}

pub fn question(input: &[u8]) -> bool {
    let [question] = parts(input);
    !ask_records(&FARM, &question, now().date_in_zurich()).unwrap().refused
}

/// A file as an upload's tables, and as an import.
pub fn import(input: &[u8]) -> bool {
    let (collection, file) = choose(input);
    let parts =
        read_sheets(file, KNOWN).into_iter().flatten().flat_map(|sheet| find(sheet, "", KNOWN));
    let feed = Feed::new("a.csv", parts.filter_map(SheetPart::into_table).collect(), &[], &[]);
    feed.run(&FARM, now(), &Ids::random()).iter().for_each(|fed| check(&fed.edited));
    import_into(&FARM, collection, file).is_some()
}

/// One text as a date, a number, an amount, an area, a year and an ear tag.
pub fn cell(input: &[u8]) -> bool {
    let cell = String::from_utf8_lossy(input).replace('"', "\"\"");
    let columns = [
        (Collection::Letters, "Betreff;Datum"),
        (Collection::Letters, "Betreff;Betrag"),
        (Collection::Places, "Name;Fläche (ha)"),
        (Collection::Places, "Name;Erntejahr"),
        (Collection::Animals, "Name;Ohrmarke"),
    ];
    let imports = columns.into_iter().filter_map(|(collection, header)| {
        import_into(&Farm::default(), collection, format!("{header}\nA;\"{cell}\"").as_bytes())
    });
    imports.count() > 0
}

pub fn collection(input: &[u8]) -> bool {
    let Ok(table) = storage::decode(input) else { return false };
    let again: Table = storage::decode(&storage::encode(&table).unwrap()).unwrap();
    assert_eq!(again.records().len(), table.records().len());
    table.to_csv().unwrap();
    true
}

/// A list's arguments, as JSON.
pub fn query(input: &[u8]) -> bool {
    let (collection, json) = choose(input);
    let Ok(arguments) = serde_json::from_slice::<ListQuery>(json) else { return false };
    Query::from_arguments(collection, &arguments)
        .is_ok_and(|query| query.run(&FARM, None).map(Iterator::count).is_ok())
}
