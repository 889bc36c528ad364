//! The checks that need work done. They do it in a workspace of their own, or else as a dry run.

use http::Method;
use senn_core::agent::{self, NewResearch, PollResearch, PollTraining, Search};
use senn_core::owner::{
    self, ById, FinishUpload, NewImport, NewImportFile, NewToken, NewUpload, NewWorkspace,
    PollImport, Upload, UsageQuery, WorkspaceWithKey,
};
use senn_core::{Access, Collection, Digest, Nothing, Operation, Scope, Secret, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::routes::{json, unexpected};
use super::{Finding, fault, passed, skipped};
use crate::cli::client::{Bucket, Client, Probe};
use crate::cli::failure::Result;

/// No knowledge base is likely to hold a better answer.
const NOTE: &str = "# Probelauf\n\nDer Probelauf der Zahnradbahn beginnt am Dienstag um 9 Uhr.\n";
const QUESTION: &str = "Wann beginnt der Probelauf der Zahnradbahn?";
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

    /// Takes a file through the bucket, the queue and the worker, and searches for it.
    pub async fn ingest(&self) -> Result<Finding> {
        let (size, sha256) = (NOTE.len() as u64, Digest::of(NOTE));
        let file = NewUpload {
            file_name: "probelauf.md".into(),
            size,
            sha256,
            no_records: true,
            yes: false,
        };
        let Upload::Expected { upload_id, url, headers } =
            self.call(&owner::START_UPLOAD, &file).await?
        else {
            return Err(fault("A new workspace claims to have a file already."));
        };
        Bucket::default().put(&url, &headers, NOTE.into()).await?;
        let id = self.call(&owner::FINISH_UPLOAD, &FinishUpload { upload_id }).await?.document_id;
        let poll = PollTraining { document_id: id.to_string(), wait: WAIT };
        let poll = || self.call(&agent::GET_TRAINING, &poll);
        outcome(poll, |training| (training.status, training.error)).await?;

        let hits = self.call(&agent::SEARCH, &Search { q: QUESTION.into(), limit: None }).await?;
        if hits.items.iter().all(|hit| hit.document_id != id) {
            return Err(fault("A document is ready, but a search does not find it."));
        }
        passed("A file was uploaded, indexed and found.")
    }

    /// Asks what a model would be consulted on. The ledger tells whether one was.
    pub async fn ask(&self) -> Result<Finding> {
        // As a probe, since the client would go on trying a model that is down.
        let (path, body) = (agent::ASK.row.path, Some(json!({"question": QUESTION})));
        let probe =
            Probe { method: Method::POST, path, secret: Some(&self.token), headers: &[], body };
        let response = self.client.probe(probe).await?;
        match json(&response)["answer"].as_str() {
            Some(answer) if answer.contains("Dienstag") => {}
            Some(answer) => return Err(fault(format!("A document's answer is missed: {answer}"))),
            None => return Err(unexpected(path, &response)),
        }
        let usage = self.call(&owner::GET_USAGE, &UsageQuery::default()).await?;
        match usage.total.model_tokens.input_tokens {
            0 => passed("The answer is right. No model reported any tokens."),
            read => passed(format!(
                "A model read {read} tokens. The answer is right, but may be a quote."
            )),
        }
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
        let advice = format!("Delete it with `senn workspace delete {}`.", workspace.name);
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
    loop {
        match read(poll().await?) {
            (_, Some(error)) => return Err(fault(format!("The job failed: {error}"))),
            (status, None) if status.has_ended() => return Ok(()),
            _ => {}
        }
    }
}
