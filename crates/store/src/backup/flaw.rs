use senn_core::agent::Document;
use senn_core::owner::{Damage, StoredPart};
use senn_core::text::shorten;
use senn_core::{ChangeId, Collection, Guid, JobId};

const QUOTED_CHARS: usize = 80;

/// Something whose object is missing or altered.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields say whose object it is")]
pub enum Flaw {
    /// A version that lacks its original, its text or both.
    Document { document: Box<Document>, has_original: bool, has_text: bool },
    /// A segment.
    Index,
    /// A collection.
    Records(Collection),
    /// What it takes to undo a change.
    Change { id: ChangeId, subject: String },
    /// A finished report.
    Report { job: JobId, question: String },
    /// The tools of a server, or the OpenAPI document that they were read from.
    Tools { server: Guid, slug: String, has_document: bool },
}

impl From<&Flaw> for Damage {
    fn from(flaw: &Flaw) -> Self {
        let (part, name) = match flaw {
            Flaw::Document { document, has_original, .. } => {
                let (part, word) = if *has_original {
                    (StoredPart::Text, "text")
                } else {
                    (StoredPart::Original, "original")
                };
                let (name, version) = (document.file_name.as_str(), document.version);
                (part, format!("the {word} of {name}, version {version}"))
            }
            Flaw::Index => (StoredPart::Index, "the search index".into()),
            Flaw::Records(collection) => {
                (StoredPart::Records, format!("the collection {collection}"))
            }
            Flaw::Change { id, subject } => (
                StoredPart::Change,
                format!("the change {id} ({})", shorten(subject, QUOTED_CHARS)),
            ),
            Flaw::Report { question, .. } => (
                StoredPart::Report,
                format!("the report on \"{}\"", shorten(question, QUOTED_CHARS)),
            ),
            Flaw::Tools { slug, has_document: true, .. } => {
                (StoredPart::Tools, format!("the tools of the server {slug}"))
            }
            Flaw::Tools { slug, .. } => {
                (StoredPart::Tools, format!("the OpenAPI document of the server {slug}"))
            }
        };
        let can_be_rebuilt = matches!(part, StoredPart::Text | StoredPart::Index);
        Self { part, name, can_be_rebuilt, remedy: remedy(flaw).into() }
    }
}

fn remedy(flaw: &Flaw) -> &'static str {
    match flaw {
        Flaw::Document { has_original: true, .. } => "It is read anew from its original.",
        Flaw::Document { has_text: true, .. } => "Only its text is kept. Upload the file again.",
        Flaw::Document { .. } => "It becomes a failed version. Upload the file again.",
        Flaw::Index => "It is built anew from the originals.",
        Flaw::Records(_) => {
            "It is rebuilt from the uploaded lists and the changes of the last 30 days. Import \
             again what is older, and delete again what has come back."
        }
        Flaw::Change { .. } => "It leaves the list of changes, and cannot be undone.",
        Flaw::Report { .. } => "It becomes a failed report. Start it again.",
        Flaw::Tools { has_document: true, .. } => {
            "The server has none until `senn agenthub mcp refresh-tools` reads them anew."
        }
        Flaw::Tools { .. } => "Give it to `senn agenthub mcp update --spec-file` again.",
    }
}
