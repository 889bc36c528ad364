//! Which tables one caller may read.

use std::sync::{Arc, LazyLock};

use senn_core::{Collection, DocumentId, Problem, Scope};
use senn_records::mapping::Mapping;
use senn_records::{Farm, Table};
use senn_search::{Memo, SearchError, Segment};
use senn_store::Heads;
use senn_tables::FileTable;

use super::names;
use crate::frames::is_spreadsheet;
use crate::gates::{MayRead, fed_sheets};

/// A table takes about this many times its packed size in memory.
const SWELLING: usize = 20;

static TABLES: LazyLock<Memo<DocumentId, Vec<FileTable>>> = LazyLock::new(Memo::default);
static FILES: LazyLock<Memo<(), Vec<(DocumentId, String)>>> = LazyLock::new(Memo::default);

/// The tables that one caller may read, in the order of their names: collections first.
pub struct Catalog {
    pub(super) farm: Farm,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) name: String,
    pub(super) source: TableOrigin,
}

pub(super) enum TableOrigin {
    Collection(Arc<Table>),
    File {
        segment: Arc<Segment>,
        is_journal: bool,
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

/// Whether a table is wanted, by its name and its file.
pub type Wanted<'a> = &'a (dyn Fn(&str, Option<DocumentId>) -> bool + Sync);

impl Catalog {
    pub(crate) fn of_collections(farm: Farm, is_wanted: Wanted) -> Self {
        let entry = |it: Collection| {
            Some(Entry {
                name: names::of_collection(it),
                source: TableOrigin::Collection(farm.table(it)?.clone()),
            })
        };
        let entries = Collection::ALL
            .into_iter()
            .filter_map(entry)
            .filter(|it| is_wanted(&it.name, None))
            .collect();
        Self { farm, entries }
    }

    /// Only the files that are wanted are opened.
    pub(crate) fn with_files(
        self,
        heads: &Heads,
        segments: &[Arc<Segment>],
        may_read: MayRead,
        is_wanted: Wanted,
    ) -> Result<Self, Problem> {
        let Self { farm, mut entries } = self;
        let (mut files, retired) = (Vec::new(), heads.index.retired());
        for segment in segments {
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
            files.into_iter().zip(stems).filter(|((_, id, _), stem)| is_wanted(stem, Some(*id)))
        {
            let tables = tables_of(segment, document)?;
            for ((nth, table), name) in
                tables.iter().enumerate().zip(names::of_tables(&stem, &tables))
            {
                let fed: Vec<_> = fed_sheets(&heads.index, document, table.sheet.as_deref())
                    .map(|it| it.feeds)
                    .collect();
                let is_journal = fed_sheets(&heads.index, document, table.sheet.as_deref())
                    .any(|it| it.is_journal);
                let feeds: Option<Collection> =
                    match tables.iter().filter(|other| other.sheet == table.sheet).count() {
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
                        source: TableOrigin::File {
                            segment: segment.clone(),
                            is_journal: is_journal && feeds == Some(Collection::WorkItems),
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

/// The documents that are little but tables.
pub(crate) fn spreadsheets(segment: &Segment) -> Result<Vec<DocumentId>, Problem> {
    let listed =
        FILES.get(segment, (), || files_with_tables(segment)).map_err(Problem::internal)?;
    Ok(listed.iter().filter(|it| is_spreadsheet(&it.1)).map(|it| it.0).collect())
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

impl Entry {
    pub fn rows(&self) -> usize {
        match &self.source {
            TableOrigin::Collection(table) => table.records().len(),
            TableOrigin::File { tables, nth, .. } => tables[*nth].rows.len(),
        }
    }
}
