use std::collections::HashSet;

use askama::Template;
use http::StatusCode;
use senn_core::agent::{Document, DocumentContent, GET_DOCUMENT, Passage};
use senn_core::agent::{Step, Supplier};
use senn_core::owner::{
    DELETE_DOCUMENT, FINISH_UPLOAD, Feeding, GET_UPLOAD, LIST_DOCUMENTS, START_UPLOAD,
};
use senn_core::{Problem, Scope};
use serde_json::{Value, json};

use crate::markdown::{self, Piece};
use crate::reply::{self, Reply};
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
    documents: &'a [Document],
    is_busy: bool,
    next: Option<String>,
    cost: Option<String>,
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
    feeding: Feeding,
}

/// Each file's newest version.
pub async fn list(owner: &Owner<'_>) -> Reply {
    let (mut all, mut seen) = (owner.newest_first(&LIST_DOCUMENTS).await?, HashSet::new());
    all.retain(|document| seen.insert(document.file_name.as_str().to_owned()));
    let start = owner.form().text("from").parse().unwrap_or(0).min(all.len());
    let end = all.len().min(start + LISTED);
    let rest = || form::link(PATH, &[("q", owner.form().text("q")), ("from", &end.to_string())]);
    let documents = &all[start..end];
    let page = Documents {
        owner,
        documents,
        is_busy: documents.iter().any(|document| !document.processing_step.is_final()),
        next: (end < all.len()).then(rest),
        cost: german::cost(Scope::TrainingWrite, owner.visit.api.prices()),
    };
    reply::page_that_uploads(&page, &owner.store().bucket_origin().await?)
}

/// The size and the hash of the file that the script is about to put.
pub fn announced(owner: &Owner) -> Value {
    let size = owner.form().text("size").parse::<u64>().ok();
    json!({"size": size, "sha256": owner.form().text("sha256")})
}

pub async fn start_upload(owner: &Owner<'_>) -> Reply {
    let mut file = announced(owner);
    file["file_name"] = owner.form().text("file_name").into();
    reply::json(StatusCode::OK, &json!(owner.run(&START_UPLOAD, file).await?))
}

pub async fn finish_upload(owner: &Owner<'_>) -> Reply {
    let upload = json!({"upload_id": owner.form().text("upload_id")});
    let (_, accepted) = owner.buy(&FINISH_UPLOAD, upload).await?;
    reply::json(StatusCode::OK, &json!(accepted))
}

pub async fn delete(owner: &Owner<'_>, id: &str) -> Reply {
    let (versions, yes) = (owner.form().get("versions"), owner.form().get("yes").is_some());
    owner.run(&DELETE_DOCUMENT, json!({"id": id, "versions": versions, "yes": yes})).await?;
    reply::redirect(PATH)
}

pub async fn show(owner: &Owner<'_>, id: &str) -> Reply {
    let (read, pieces) =
        part(owner, json!({"id": id, "offset": owner.form().get("offset")})).await?;
    let feeding = match read.document.supplied_by {
        Supplier::Owner | Supplier::Inbox => {
            owner.run(&GET_UPLOAD, json!({"document_id": id})).await?.feeding
        }
        Supplier::Agent | Supplier::Operator => Feeding::default(),
    };
    reply::page(&Reading { owner, read, pieces, path: PATH, unmarked: None, feeding })
}

/// The part of its document that holds `passage`. `path` is the page that cites it.
pub async fn show_passage(owner: &Owner<'_>, passage: &Passage, path: &str) -> Reply {
    let (id, mut offset) = (passage.document_id, 0);
    for _ in 0..SEARCHED_PARTS {
        let (read, pieces) = part(owner, json!({"id": id, "offset": offset})).await?;
        if let Some(pieces) = markdown::mark(pieces, passage) {
            return reply::page(&Reading {
                owner,
                read,
                pieces,
                path,
                unmarked: None,
                feeding: Feeding::default(),
            });
        }
        let Some(next) = read.next_offset else { break };
        offset = next;
    }
    let (read, pieces) = part(owner, json!({"id": id})).await?;
    reply::page(&Reading {
        owner,
        read,
        pieces,
        path,
        unmarked: Some(passage),
        feeding: Feeding::default(),
    })
}

async fn part(owner: &Owner<'_>, which: Value) -> Result<(DocumentContent, Vec<Piece>), Problem> {
    let read = owner.run(&GET_DOCUMENT, which).await?;
    let content = read.content.as_deref().unwrap_or_default();
    let is_plain = read.document.file_name.as_str().to_lowercase().ends_with(".txt");
    let pieces = if is_plain { markdown::plain(content) } else { markdown::pieces(content, 0) };
    Ok((read, pieces))
}
