//! Collections and the tables in files, as one catalogue that can be described and queried.

mod columns;
mod functions;
mod names;
mod sql;

use std::sync::{Arc, LazyLock};

use senn_core::agent::{ColumnDescription, Rows, TableDescription};
use senn_core::text::plain;
use senn_core::{Collection, DocumentId, Problem, Scope, WorkspaceId};
use senn_records::mapping::Mapping;
use senn_records::{Farm, Table};
use senn_search::{Memo, SearchError, Segment};
use senn_store::Heads;
use senn_tables::FileTable;

use crate::library::{Library, MayRead, fed_sheets};

/// A table takes about this many times its packed size in memory.
const SWELLING: usize = 20;
const VALUES_SHOWN: usize = 3;

static TABLES: LazyLock<Memo<DocumentId, Vec<FileTable>>> = LazyLock::new(Memo::default);
static FILES: LazyLock<Memo<(), Vec<(DocumentId, String)>>> = LazyLock::new(Memo::default);

/// The tables that one caller may read, in the order of their names: collections first.
pub struct Catalog {
    farm: Farm,
    entries: Vec<Entry>,
}

struct Entry {
    name: String,
    source: Source,
}

enum Source {
    Collection(Arc<Table>),
    File {
        document: DocumentId,
        file_name: String,
        tables: Arc<Vec<FileTable>>,
        nth: usize,
        feeds: Option<Collection>,
    },
}

/// The tables of a document.
pub(crate) fn tables_of(
    segment: &Segment,
    document: DocumentId,
) -> Result<Arc<Vec<FileTable>>, Problem> {
    let packed = segment.attachment(document, senn_tables::ATTACHMENT).unwrap_or_default();
    TABLES
        .get(segment, document, || Ok((senn_tables::unpack(packed)?, SWELLING * packed.len())))
        .map_err(Problem::internal)
}

impl Library {
    /// All that the caller may query.
    pub async fn catalog(
        &self,
        workspace: WorkspaceId,
        may_read: MayRead<'_>,
    ) -> Result<Catalog, Problem> {
        self.catalog_of(&self.store.heads(workspace).await?, may_read, &|_| true).await
    }

    /// Runs one read-only query.
    pub async fn query(
        &self,
        workspace: WorkspaceId,
        sql: &str,
        may_read: MayRead<'_>,
    ) -> Result<Rows, Problem> {
        let (heads, words) = (self.store.heads(workspace).await?, names::words_of(sql));
        let is_named = |name: &str| words.contains(name);
        let catalog = self.catalog_of(&heads, may_read, &is_named).await?;
        let hidden = Collection::ALL.into_iter().filter(|it| !may_read(it.scope()));
        sql::run(&catalog, sql, hidden.collect())
    }

    /// Only the files and collections whose name `is_wanted` are opened.
    async fn catalog_of(
        &self,
        heads: &Heads,
        may_read: MayRead<'_>,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Catalog, Problem> {
        let is_needed = |it: Collection| {
            may_read(it.scope())
                && (columns::LINKED.contains(&it) || is_wanted(&names::of_collection(it)))
        };
        let (farm, segments) = futures_util::try_join!(
            self.farms.open(&heads.records, is_needed),
            self.own_segments(&heads.index)
        )?;
        let collections =
            Collection::ALL.into_iter().filter(|it| is_wanted(&names::of_collection(*it)));
        let entry = |it: Collection| {
            Some(Entry {
                name: names::of_collection(it),
                source: Source::Collection(farm.table(it)?.clone()),
            })
        };
        let mut entries: Vec<_> = collections.filter_map(entry).collect();

        let (mut files, retired) = (Vec::new(), heads.index.retired());
        for segment in &segments {
            let listed =
                FILES.get(segment, (), || files_with_tables(segment)).map_err(Problem::internal)?;
            files.extend(
                listed
                    .iter()
                    .filter(|(id, _)| !retired.contains(id))
                    .map(|(id, name)| (name.clone(), *id, segment)),
            );
        }
        files.sort_by(|one, other| one.0.cmp(&other.0));
        let stems = names::of_files(files.iter().map(|(name, ..)| name.as_str()));
        for ((file_name, document, segment), stem) in
            files.into_iter().zip(stems).filter(|(_, stem)| is_wanted(stem))
        {
            let tables = tables_of(segment, document)?;
            for ((nth, table), name) in
                tables.iter().enumerate().zip(names::of_tables(&stem, &tables))
            {
                let fed: Vec<_> = fed_sheets(&heads.index, document, table.sheet.as_deref())
                    .map(|it| it.feeds)
                    .collect();
                let feeds = match tables.iter().filter(|other| other.sheet == table.sheet).count() {
                    _ if fed.is_empty() => None,
                    1 => fed.first().copied(),
                    _ => Mapping::propose(table, &file_name, &heads.records.corrections)
                        .map(|it| it.collection)
                        .filter(|it| fed.contains(it)),
                };
                if fed.iter().all(|it| may_read(it.scope()))
                    && (feeds.is_some() || may_read(Scope::DocumentsRead))
                {
                    entries.push(Entry {
                        name,
                        source: Source::File {
                            document,
                            file_name: file_name.clone(),
                            tables: tables.clone(),
                            nth,
                            feeds,
                        },
                    });
                }
            }
        }
        Ok(Catalog { farm, entries })
    }
}

fn files_with_tables(segment: &Segment) -> Result<(Vec<(DocumentId, String)>, usize), SearchError> {
    let ids = segment
        .document_ids()
        .filter(|id| segment.attachment(*id, senn_tables::ATTACHMENT).is_some());
    let files =
        ids.map(|id| Ok((id, segment.file_name(id)?))).collect::<Result<Vec<_>, SearchError>>()?;
    let bytes = files.iter().map(|file| file.1.len() + size_of_val(file)).sum();
    Ok((files, bytes))
}

impl Catalog {
    /// The tables after the one called `after` that have all of `words` in their names or headings.
    pub fn describe<'a>(
        &'a self,
        words: &'a str,
        after: Option<&str>,
    ) -> impl Iterator<Item = TableDescription> + 'a {
        let position = after.map(|after| self.entries.iter().position(|entry| entry.name == after));
        let start = match position {
            None => 0,
            Some(Some(at)) => at + 1,
            // It is gone, so the next of the files' tables follows.
            Some(None) => self
                .entries
                .iter()
                .take_while(|it| {
                    matches!(it.source, Source::Collection(_)) || Some(&*it.name) < after
                })
                .count(),
        };
        let words = plain(words);
        self.entries[start..].iter().map(|entry| self.description(entry)).filter(move |table| {
            let names = [
                Some(&table.name),
                table.title.as_ref(),
                table.file_name.as_ref(),
                table.sheet.as_ref(),
            ];
            let texts: Vec<_> = names
                .into_iter()
                .flatten()
                .chain(table.columns.iter().map(|it| &it.name))
                .map(|it| plain(it))
                .collect();
            words.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
        })
    }

    fn description(&self, entry: &Entry) -> TableDescription {
        let described = |column: columns::Column| {
            let mut values = Vec::new();
            for value in (column.values)()
                .take(columns::SAMPLED_ROWS)
                .flatten()
                .map(|it| sql::to_json(&it, 60))
            {
                if values.len() < VALUES_SHOWN && !values.contains(&value) {
                    values.push(value);
                }
            }
            ColumnDescription {
                name: column.name,
                kind: column.kind,
                unit: column.unit,
                links_to: column.links_to,
                values,
            }
        };
        let (name, rows, columns) = (
            entry.name.clone(),
            entry.rows(),
            columns::of(entry, &self.farm).into_iter().map(described).collect(),
        );
        let table = TableDescription {
            name,
            title: None,
            file_name: None,
            document_id: None,
            sheet: None,
            feeds: None,
            rows,
            columns,
        };
        match &entry.source {
            Source::Collection(records) => TableDescription {
                title: Some(records.collection().declaration().description.into()),
                ..table
            },
            Source::File { document, file_name, tables, nth, feeds } => {
                let FileTable { sheet, titles, .. } = &tables[*nth];
                let title = (!titles.is_empty())
                    .then(|| senn_core::text::shorten(&titles.join(" · "), 200));
                TableDescription {
                    title,
                    file_name: Some(file_name.clone()),
                    document_id: Some(*document),
                    sheet: sheet.clone(),
                    feeds: *feeds,
                    ..table
                }
            }
        }
    }
}

impl Entry {
    fn rows(&self) -> usize {
        match &self.source {
            Source::Collection(table) => table.records().len(),
            Source::File { tables, nth, .. } => tables[*nth].rows.len(),
        }
    }
}
