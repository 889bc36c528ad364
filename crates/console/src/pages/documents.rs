//! The farm's files, and what each has become.

use std::collections::HashSet;

use askama::Template;
use futures_util::future::try_join_all;
use senn_core::agent::{Document, DocumentContent, GET_DOCUMENT, Passage, Step, Supplier};
use senn_core::owner::{Counts, DELETE_DOCUMENT, FedTable, Feeding, GET_UPLOAD, LIST_DOCUMENTS};
use senn_core::{Code, Problem, Scope};
use serde_json::{Value, json};

use super::{confirmation, mapping, uploads};
use crate::markdown::{self, Piece, QuoteSpan};
use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{form, german};

const PATH: &str = "/console/documents";
const LISTED: usize = 50;
/// A passage is looked for in this many parts of a long text, which is 12 MB.
const SEARCHED_PARTS: usize = 40;

#[derive(Template)]
#[template(path = "documents.html")]
struct Documents<'a> {
    owner: &'a Owner<'a>,
    files: Vec<File<'a>>,
    is_busy: bool,
    next: Option<String>,
    cost: Option<String>,
}

struct File<'a> {
    /// The newest version, or the one that still counts if that has failed.
    document: &'a Document,
    failed: Option<&'a Document>,
    fed: Fed,
}

/// What a document's tables have become.
#[derive(Default)]
struct Fed {
    feeding: Feeding,
    is_busy: bool,
}

#[derive(Template)]
#[template(path = "document.html")]
struct Reading<'a> {
    owner: &'a Owner<'a>,
    read: DocumentContent,
    pieces: Vec<Piece>,
    /// The page that cites it, or else the list.
    path: &'a str,
    /// A cited passage that could not be marked in the text.
    unmarked: Option<&'a Passage>,
    fed: Fed,
    basis: String,
}

impl<'a> Reading<'a> {
    fn of(
        owner: &'a Owner<'a>,
        (read, pieces): (DocumentContent, Vec<Piece>),
        path: &'a str,
    ) -> Self {
        Self {
            owner,
            read,
            pieces,
            path,
            unmarked: None,
            fed: Fed::default(),
            basis: String::new(),
        }
    }
}

impl Fed {
    async fn of(owner: &Owner<'_>, document: &Document) -> Result<Self, Problem> {
        if matches!(document.supplied_by, Supplier::Agent | Supplier::Operator) {
            return Ok(Self { is_busy: !document.processing_step.is_final(), ..Self::default() });
        }
        let upload = owner
            .run_unless(Code::NotFound, &GET_UPLOAD, json!({"document_id": document.id}))
            .await?;
        let Some(upload) = upload else { return Ok(Self::default()) };
        // The list may have been read a moment before the ingest ended.
        let is_busy = !upload.training.status.has_ended() || !document.processing_step.is_final();
        Ok(Self { feeding: upload.feeding, is_busy })
    }
}

/// What has become of a table.
fn fate(table: &FedTable) -> String {
    let name = table
        .sheet
        .as_ref()
        .or(table.title.as_ref())
        .map_or(String::new(), |it| format!("«{it}», "));
    let (rows, reason) =
        (if table.rows == 1 { "Zeile" } else { "Zeilen" }, german::message(&table.reason));
    let Counts { created, updated, unchanged, .. } = table.counts;
    let counts =
        german::counted([(created, "neu"), (updated, "geändert"), (unchanged, "schon bekannt")]);
    let fate = match table.feeds {
        Some(_) if counts.is_empty() => format!("als {reason} erkannt."),
        Some(_) => format!("als {reason} übernommen ({counts})."),
        None if reason.is_empty() => "eine eigene Tabelle.".into(),
        None => format!("nicht in die Aufzeichnungen übernommen. {reason}"),
    };
    format!("{name}{} {rows}: {fate}", table.rows)
}

pub async fn list(owner: &Owner<'_>) -> PageResult {
    let (all, mut seen) = (owner.newest_first(&LIST_DOCUMENTS).await?, HashSet::new());
    let newest: Vec<_> = all.iter().filter(|it| seen.insert(it.file_name.as_str())).collect();
    let start = owner.form().text("from").parse().unwrap_or(0).min(newest.len());
    let end = newest.len().min(start + LISTED);
    let rest = || form::link(PATH, &[("q", owner.form().text("q")), ("from", &end.to_string())]);
    let files = try_join_all(newest[start..end].iter().map(|it| file(owner, it, &all))).await?;
    let page = Documents {
        owner,
        is_busy: files.iter().any(|file| file.fed.is_busy),
        files,
        next: (end < newest.len()).then(rest),
        cost: german::cost(Scope::TrainingWrite, owner.visit.api.prices()),
    };
    reply::page_that_uploads(&page, &owner.store().bucket_origin().await?)
}

async fn file<'a>(
    owner: &Owner<'_>,
    newest: &'a Document,
    all: &'a [Document],
) -> Result<File<'a>, Problem> {
    let good = all.iter().find(|it| it.searchable && it.file_name == newest.file_name);
    let (document, failed) = match good.filter(|_| newest.processing_step == Step::Failed) {
        Some(good) => (good, Some(newest)),
        None => (newest, None),
    };
    Ok(File { document, failed, fed: Fed::of(owner, document).await? })
}

pub async fn delete(owner: &Owner<'_>, id: &str) -> PageResult {
    let onward = |deleted: senn_core::owner::DeletedFile| match deleted.change {
        Some(change) if !change.held.is_empty() => super::changes::path(change.id),
        _ => PATH.into(),
    };
    confirmation::run(
        owner,
        (&DELETE_DOCUMENT, json!({"id": id, "versions": owner.form().get("versions")})),
        PATH,
        onward,
    )
    .await
}

pub async fn show(owner: &Owner<'_>, id: &str) -> PageResult {
    let part = part(owner, json!({"id": id, "offset": owner.form().get("offset")})).await?;
    let (fed, basis) = (Fed::of(owner, &part.0.document).await?, uploads::basis(owner).await?);
    reply::page(&Reading { fed, basis, ..Reading::of(owner, part, PATH) })
}

/// The part of its document that holds `passage`. `path` is the page that cites it, in `answer`.
pub async fn show_passage(
    owner: &Owner<'_>,
    passage: &Passage,
    answer: &str,
    path: &str,
) -> PageResult {
    let (id, mut offset, mut best) = (passage.document_id, Some(0), None);
    for _ in 0..SEARCHED_PARTS {
        let (read, pieces) = part(owner, json!({"id": id, "offset": offset})).await?;
        offset = read.next_offset;
        let found = QuoteSpan::among(&pieces, passage, answer);
        if let Some(found) = found.filter(|found| found.is_under_its_heading || best.is_none()) {
            best = Some((read, found.mark(pieces)));
            offset.take_if(|_| found.is_under_its_heading);
        }
        if offset.is_none() {
            break;
        }
    }
    reply::page(&match best {
        Some(marked) => Reading::of(owner, marked, path),
        None => Reading {
            unmarked: Some(passage),
            ..Reading::of(owner, part(owner, json!({"id": id})).await?, path)
        },
    })
}

async fn part(owner: &Owner<'_>, which: Value) -> Result<(DocumentContent, Vec<Piece>), Problem> {
    let read = owner.run(&GET_DOCUMENT, which).await?;
    let content = read.content.as_deref().unwrap_or_default();
    let is_plain = read.document.file_name.as_str().to_lowercase().ends_with(".txt");
    let pieces = if is_plain { markdown::plain(content) } else { markdown::pieces(content, 0) };
    Ok((read, pieces))
}
