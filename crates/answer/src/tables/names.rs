//! What tables and columns are called in a query. A table's name needs no quotes.

use std::collections::HashSet;

use senn_core::Collection;
use senn_core::text::plain;
use senn_tables::FileTable;

use crate::frames::LINKED;

/// Between a file and its sheet. No name of either has it.
const SEPARATOR: &str = "__";

pub fn of_collection(collection: Collection) -> String {
    collection.declaration().name.replace('-', "_")
}

/// The name of each file: without its folder and extension, unless that is taken.
pub fn of_files<'a>(file_names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: HashSet<_> = Collection::ALL.into_iter().map(of_collection).collect();
    let name = |path: &str| {
        let base = path.rsplit('/').next().unwrap_or(path);
        let stem = base.rsplit_once('.').map_or(base, |(stem, _)| stem);
        let [short, long] = [stem, path].map(slug).map(|slug| {
            let is_fit = slug.starts_with(char::is_alphabetic)
                && !slug.starts_with("sqlite")
                && !slug.starts_with("pragma");
            if is_fit { slug } else { format!("t_{slug}").trim_end_matches('_').into() }
        });
        if taken.insert(short.clone()) { short } else { distinct(long, "_", &mut taken) }
    };
    file_names.map(name).collect()
}

/// The name of each table of the file `stem`.
pub fn of_tables(stem: &str, tables: &[FileTable]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(table, number): (&FileTable, usize)| match table.sheet.as_deref().map(slug) {
        _ if tables.len() == 1 => stem.into(),
        Some(sheet) => distinct(format!("{stem}{SEPARATOR}{sheet}"), "_", &mut taken),
        None => format!("{stem}{SEPARATOR}{number}"),
    };
    tables.iter().zip(1..).map(name).collect()
}

/// The names of the files and collections that a query may read.
pub struct Named(HashSet<String>);

impl Named {
    pub fn by(sql: &str) -> Self {
        let words = sql.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        Self(
            words.map(|word| word.split(SEPARATOR).next().unwrap_or(word).to_lowercase()).collect(),
        )
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Whether the query reads the collection, or may read a link to it.
    pub fn needs(&self, collection: Collection) -> bool {
        LINKED.contains(&collection) || self.has(&of_collection(collection))
    }
}

/// `name`, or else `name` with the first number that makes it a new one. SQL ignores letter case.
pub fn distinct(name: String, gap: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}{gap}{number}"));
    std::iter::once(name.clone())
        .chain(numbered)
        .find(|it| taken.insert(it.to_lowercase()))
        .unwrap_or_default()
}

fn slug(text: &str) -> String {
    let text = plain(text);
    text.split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}
