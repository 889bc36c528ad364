//! The operator fills the knowledge base as an owner fills a workspace.

use http::{Method, StatusCode};

use super::{
    CheckQuery, Checked, DeleteFile, DeletedFile, FinishUpload, NewUpload, Reindex, Repair, Upload,
    Uploading,
};
use crate::Access::Operator;
use crate::agent::{Accepted, Document, PollTraining};
use crate::{ListQuery, Nothing, Operation, Page, Product, filters};

/// The operations on one set of documents.
pub struct DocumentOperations {
    pub start_upload: &'static Operation<NewUpload, Upload>,
    pub finish_upload: &'static Operation<FinishUpload, Accepted>,
    pub poll: &'static Operation<PollTraining, Uploading>,
    pub list: &'static Operation<ListQuery, Page<Document>>,
    pub delete: &'static Operation<DeleteFile, DeletedFile>,
    pub start_reindex: &'static Operation<Nothing, Reindex>,
    pub poll_reindex: &'static Operation<Nothing, Reindex>,
    pub check: &'static Operation<CheckQuery, Checked>,
    pub repair: &'static Operation<Repair, Checked>,
}

/// On a workspace's own documents.
pub static OWN_DOCUMENTS: DocumentOperations = DocumentOperations {
    start_upload: &super::START_UPLOAD,
    finish_upload: &super::FINISH_UPLOAD,
    poll: &super::GET_UPLOAD,
    list: &super::LIST_DOCUMENTS,
    delete: &super::DELETE_DOCUMENT,
    start_reindex: &super::START_REINDEX,
    poll_reindex: &super::GET_REINDEX,
    check: &super::CHECK_FILES,
    repair: &super::REPAIR_FILES,
};

/// On the documents that all workspaces share.
pub static KNOWLEDGE_BASE: DocumentOperations = DocumentOperations {
    start_upload: &Operation::new(
        "start_knowledge_upload",
        Method::POST,
        "/owner/knowledge-base/uploads",
        Operator,
    )
    .described("Gives a URL to put a file at, unless the knowledge base already has it."),
    finish_upload: &Operation::new(
        "finish_knowledge_upload",
        Method::POST,
        "/owner/knowledge-base/documents",
        Operator,
    )
    .answering(StatusCode::ACCEPTED)
    .charging(Product::Document)
    .described("Accepts an uploaded file for the knowledge base, at a price of nothing."),
    poll: &Operation::new(
        "get_knowledge_upload",
        Method::GET,
        "/owner/knowledge-base/training/{document_id}",
        Operator,
    )
    .described("Tells how far the ingest of a document of the knowledge base has come."),
    list: &Operation::new(
        "list_knowledge",
        Method::GET,
        "/owner/knowledge-base/documents",
        Operator,
    )
    .taking(|generator| filters::schema_of(generator, Document::FILTERS))
    .described("Lists every version of every file of the knowledge base, oldest first."),
    delete: &Operation::new(
        "delete_knowledge",
        Method::DELETE,
        "/owner/knowledge-base/documents/{id}",
        Operator,
    )
    .described("Deletes a file of the knowledge base with all its versions, or else one version."),
    start_reindex: &Operation::new(
        "start_knowledge_reindex",
        Method::POST,
        "/owner/knowledge-base/reindex",
        Operator,
    )
    .answering(StatusCode::ACCEPTED)
    .described("Rebuilds the knowledge base's index, unless that is under way already."),
    poll_reindex: &Operation::new(
        "get_knowledge_reindex",
        Method::GET,
        "/owner/knowledge-base/reindex",
        Operator,
    )
    .described("Tells how far the knowledge base's last reindex has come."),
    check: &Operation::new(
        "check_knowledge_files",
        Method::GET,
        "/owner/knowledge-base/integrity",
        Operator,
    )
    .described(
        "Reads a page of the knowledge base's stored files, and names those that are damaged.",
    ),
    repair: &Operation::new(
        "repair_knowledge_files",
        Method::POST,
        "/owner/knowledge-base/repair",
        Operator,
    )
    .described("Checks a page of the knowledge base's stored files, and mends what it names."),
};
