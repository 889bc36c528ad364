//! The checks that need work done. They do it in a workspace of their own, or else as a dry run.

use http::Method;
use senn_core::agent::{self, NewResearch, PollResearch, PollTraining, ReadDocument, Search};
use senn_core::owner::{
    self, ById, FinishUpload, NewImport, NewImportFile, NewToken, NewUpload, NewWorkspace,
    PollImport, Upload, UsageQuery, WorkspaceWithKey,
};
use senn_core::{
    Access, Collection, Digest, DocumentId, Nothing, Operation, Scope, Secret, limits,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::routes::{json, unexpected};
use super::{Finding, Status, fault, passed, skipped};
use crate::cli::client::{Bucket, Client, Probe};
use crate::cli::failure::{Failure, Result};

/// No knowledge base is likely to hold a better answer.
const NOTE: &str = "# Probelauf\n\nDer Probelauf der Zahnradbahn beginnt am Dienstag um 9 Uhr.\n";
const QUESTION: &str = "Wann beginnt der Probelauf der Zahnradbahn?";
/// It shares no word with the note, so only a model can answer it.
const PARAPHRASE: &str = "On which weekday does the cog railway's trial run begin?";
const RECEIPT: &[u8] = include_bytes!("quittung.png");
const RECEIPT_FIGURE: &str = "4736";
const CONTACTS: &str = "Name\nProbelauf\n";
const WAIT: Option<u64> = Some(limits::WAIT_SECONDS);

/// A workspace that lasts for one run.
pub struct Scratch<'a> {
    client: &'a Client,
    created: WorkspaceWithKey,
    pub token: Secret,
}

impl<'a> Scratch<'a> {
    pub async fn create(client: &'a Client) -> Result<Self> {
        let name = format!("doctor-{}", uuid::Uuid::now_v7().simple());
        let created = client.call(&owner::CREATE_WORKSPACE, &NewWorkspace { name }).await?;
        let mut scratch = Self { client, token: created.owner_key.clone(), created };
        let new =
            NewToken { name: "doctor".into(), scopes: Scope::ALL.into(), ..NewToken::default() };
        match scratch.call(&owner::CREATE_TOKEN, &new).await {
            Ok(created) => scratch.token = created.token,
            Err(failure) => return scratch.delete().await.and(Err(failure)),
        }
        Ok(scratch)
    }

    /// Takes a file through the bucket, the queue and the worker. It may end as failed.
    async fn upload(
        &self,
        name: &str,
        content: &'static [u8],
    ) -> Result<std::result::Result<DocumentId, String>> {
        let (size, sha256) = (content.len() as u64, Digest::of(content));
        let file = NewUpload { file_name: name.into(), size, sha256, no_records: true, yes: false };
        let Upload::Expected { upload_id, url, headers } =
            self.call(&owner::START_UPLOAD, &file).await?
        else {
            return Err(fault("A new workspace claims to have a file already."));
        };
        Bucket::default().put(&url, &headers, content.into()).await?;
        let id = self.call(&owner::FINISH_UPLOAD, &FinishUpload { upload_id }).await?.document_id;
        let poll = PollTraining { document_id: id.to_string(), wait: WAIT };
        let poll = || self.call(&agent::GET_TRAINING, &poll);
        let error = error_of(poll, |training| (training.status, training.error)).await?;
        Ok(error.map_or(Ok(id), Err))
    }

    pub async fn ingest(&self) -> Result<Finding> {
        let id = self.upload("probelauf.md", NOTE.as_bytes()).await?.map_err(failed_job)?;
        let hits = self
            .call(
                &agent::SEARCH,
                &Search { q: QUESTION.into(), limit: None, origin: None, document: None },
            )
            .await?;
        if hits.items.iter().all(|hit| hit.document_id != id) {
            return Err(fault("A document is ready, but a search does not find it."));
        }
        passed("A file was uploaded, indexed and found.")
    }

    /// A deployment without a recogniser works, and so gets only a warning.
    pub async fn recognise(&self) -> Result<Finding> {
        let id = match self.upload("quittung.png", RECEIPT).await? {
            Ok(id) => id.to_string(),
            Err(reason) => return Ok((Status::Warning, reason)),
        };
        let read = self.call(&agent::GET_DOCUMENT, &ReadDocument { id, offset: None }).await?;
        if !read.content.is_some_and(|text| text.contains(RECEIPT_FIGURE)) {
            return Err(fault("A clearly printed figure in a picture was misread."));
        }
        passed("The figure in a picture was read.")
    }

    /// The ledger tells whether there is a model. If so, it must answer what no quote can.
    pub async fn ask(&self) -> Result<Finding> {
        let answer = self.answer(QUESTION).await?;
        if !answer.contains("Dienstag") {
            return Err(fault(format!("A document's answer is missed: {answer}")));
        }
        let paraphrased = self.answer(PARAPHRASE).await?;
        let usage = self.call(&owner::GET_USAGE, &UsageQuery::default()).await?;
        match usage.total.model_tokens.input_tokens {
            0 => passed("The answer is right. No model reported any tokens."),
            read if paraphrased.contains("Dienstag") => passed(format!(
                "A model read {read} tokens, and answered a question that takes one."
            )),
            _ => Err(fault(
                "A model is paid for, but gave no answer that could be used. The log says why, \
                 as \"the model's answer is dropped\".",
            )),
        }
    }

    async fn answer(&self, question: &str) -> Result<String> {
        // As a probe, since the client would go on trying a model that is down.
        let (path, body) = (agent::ASK.row.path, Some(json!({"question": question})));
        let probe =
            Probe { method: Method::POST, path, secret: Some(&self.token), headers: &[], body };
        let response = self.client.probe(probe).await?;
        let answer = json(&response);
        if answer["model_failed"] == true {
            return Err(fault(
                "The model failed, so questions are answered without it. The log has its provider's error, as \"the question is answered without the model\".",
            ));
        }
        answer["answer"].as_str().map(Into::into).ok_or_else(|| unexpected(path, &response))
    }

    pub async fn research(&self) -> Result<Finding> {
        let new = NewResearch { question: QUESTION.into() };
        let job_id = self.call(&agent::START_RESEARCH, &new).await?.job_id.to_string();
        let poll = PollResearch { job_id, wait: WAIT };
        let poll = || self.call(&agent::GET_RESEARCH, &poll);
        outcome(poll, |report| (report.status, report.error)).await?;
        passed("A report was written.")
    }

    pub async fn delete(&self) -> Result<Finding> {
        let workspace = &self.created.workspace;
        let id = ById { id: workspace.id.to_string() };
        let advice = format!("Delete it with `senn workspace delete {} --yes`.", workspace.name);
        let deleted = self.client.call(&owner::DELETE_WORKSPACE, &id).await;
        deleted.map_err(|failure| failure.instructing(advice))?;
        passed("One was created for these checks, and deleted with its ledger.")
    }

    async fn call<Input: Serialize, Output: DeserializeOwned>(
        &self,
        operation: &Operation<Input, Output>,
        input: &Input,
    ) -> Result<Output> {
        let is_owners = operation.row.access == Access::Owner;
        let secret = if is_owners { &self.created.owner_key } else { &self.token };
        self.client.call_as(secret, operation, input, None).await
    }
}

/// The one job that an owner can run without a charge or a change.
pub async fn dry_run(client: &Client) -> Result<Finding> {
    if client.call(&owner::GET_WORKSPACE, &Nothing {}).await?.demo {
        return skipped("In the demo workspace it needs the operator key.");
    }
    let file = NewImportFile { size: CONTACTS.len() as u64, sha256: Digest::of(CONTACTS) };
    let upload = client.call(&owner::UPLOAD_IMPORT, &file).await?;
    Bucket::default().put(&upload.url, &upload.headers, CONTACTS.into()).await?;
    let new = NewImport { dry_run: true, ..NewImport::new(upload.upload_id, Collection::Contacts) };
    let id = client.call(&owner::START_IMPORT, &new).await?.id.to_string();
    let poll = PollImport { id, wait: WAIT };
    let poll = || client.call(&owner::GET_IMPORT, &poll);
    outcome(poll, |import| (import.status, import.error)).await?;
    passed("The dry run of an import went through the bucket, the queue and the worker.")
}

/// Polls a job until it has succeeded.
async fn outcome<State, Poll: Future<Output = Result<State>>>(
    poll: impl Fn() -> Poll,
    read: fn(State) -> (agent::JobStatus, Option<String>),
) -> Result<()> {
    error_of(poll, read).await?.map_or(Ok(()), |error| Err(failed_job(error)))
}

/// Polls a job until it has ended.
async fn error_of<State, Poll: Future<Output = Result<State>>>(
    poll: impl Fn() -> Poll,
    read: fn(State) -> (agent::JobStatus, Option<String>),
) -> Result<Option<String>> {
    loop {
        let (status, error) = read(poll().await?);
        if error.is_some() || status.has_ended() {
            return Ok(error);
        }
    }
}

fn failed_job(error: String) -> Failure {
    fault(format!("The job failed: {error}"))
}
