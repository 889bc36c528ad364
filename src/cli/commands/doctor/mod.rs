//! `senn doctor` checks a deployment from outside. It charges no workspace that stays.

mod files;
mod jobs;
mod mcp;
mod routes;

use std::time::Duration;

use senn_core::owner::KNOWLEDGE_BASE;
use senn_core::{ListQuery, Secret};
use serde::Serialize;

use self::jobs::Scratch;
use crate::cli::client::Client;
use crate::cli::failure::{Failure, Result, UNREACHABLE};
use crate::cli::keys::TokenSource;
use crate::cli::output::{Report, progress_bar, text};

/// Time for a lost message to be sent again by the sweeper.
const PATIENCE: Duration = Duration::from_secs(150);
const NO_OPERATOR_KEY: &str = "It needs the operator key.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Passed,
    Warning,
    Failed,
    Skipped,
}

/// What a check found. One that fails returns a [`Failure`].
type Finding = (Status, String);

fn passed(detail: impl Into<String>) -> Result<Finding> {
    Ok((Status::Passed, detail.into()))
}

fn skipped(why: &str) -> Result<Finding> {
    Ok((Status::Skipped, why.into()))
}

fn fault(detail: impl std::fmt::Display) -> Failure {
    Failure::new("unhealthy", detail)
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: Status,
    detail: String,
}

struct Checks(Vec<Check>, indicatif::ProgressBar);

impl Checks {
    /// Says whether the check passed.
    async fn run(
        &mut self,
        name: &'static str,
        check: impl Future<Output = Result<Finding>>,
    ) -> bool {
        let late = |_| Err(fault(format!("No result after {} s.", PATIENCE.as_secs())));
        let found = tokio::time::timeout(PATIENCE, Box::pin(check)).await.unwrap_or_else(late);
        self.note(name, found)
    }

    fn note(&mut self, name: &'static str, found: Result<Finding>) -> bool {
        self.1.inc_length(1);
        let (status, detail) = found.unwrap_or_else(|failure| {
            let advice = failure.instructions.map(|advice| format!(" {advice}"));
            (Status::Failed, failure.message + &advice.unwrap_or_default())
        });
        self.0.push(Check { name, status, detail });
        self.1.inc(1);
        status == Status::Passed
    }

    async fn skip(&mut self, names: &[&'static str], why: &str) {
        for name in names {
            self.run(name, async { skipped(why) }).await;
        }
    }
}

pub async fn run(client: &Client) -> Result<Report> {
    let tables = match routes::tables(client).await {
        Err(failure) if failure.code == UNREACHABLE => return Err(failure),
        tables => tables,
    };
    let mut checks = Checks(Vec::new(), progress_bar("Checking", 0));
    checks.run("openapi", async { tables }).await;
    checks.run("routes", routes::all(client)).await;
    checks.run("challenge", routes::challenge(client)).await;

    let credentials = &client.credentials;
    let (operator_key, owner_key) = (credentials.operator_key().ok(), owner_key(client)?);
    let token = match credentials.token() {
        Ok(TokenSource::Given(token)) => Some(token),
        Ok(TokenSource::Saved(_)) | Err(_) => None,
    };
    let mut works = async |name, path, key: &Option<Secret>| {
        checks.run(name, routes::credential(client, path, key.as_ref())).await
    };
    let is_operator = works("operator key", "/owner/workspaces", &operator_key).await;
    let is_owner = works("owner key", "/owner/workspace", &owner_key).await;
    let is_agent = works("agent token", "/documents", &token).await;

    // It takes as long as there is data, so it has no time limit.
    let (operator_key, owner_key) =
        (operator_key.filter(|_| is_operator), owner_key.filter(|_| is_owner));
    checks.note("files", Box::pin(files::check(client, operator_key, owner_key)).await);

    if is_operator {
        checks.run("knowledge base", knowledge_base(client)).await;
        in_a_workspace_of_its_own(client, &mut checks).await;
    } else {
        checks.skip(&["knowledge base"], NO_OPERATOR_KEY).await;
        checks.run("mcp", mcp::both_eras(client, token.as_ref().filter(|_| is_agent))).await;
        match is_owner {
            true => drop(checks.run("job", jobs::dry_run(client)).await),
            false => checks.skip(&["job"], "It needs the operator key or an owner key.").await,
        }
        checks.skip(&["lists", "model", "research", "scans"], NO_OPERATOR_KEY).await;
    }
    report(&checks.0)
}

/// A mistyped `--workspace` is an error, and no reason to skip a check.
fn owner_key(client: &Client) -> Result<Option<Secret>> {
    match client.credentials.owner_key() {
        Err(failure) if client.credentials.names_workspace() => Err(failure),
        key => Ok(key.ok()),
    }
}

async fn in_a_workspace_of_its_own(client: &Client, checks: &mut Checks) {
    let scratch = match Scratch::create(client).await {
        Ok(scratch) => scratch,
        Err(failure) => {
            checks.run("workspace", async { Err(failure) }).await;
            return checks
                .skip(&["mcp", "job", "lists", "model", "research", "scans"], "It has none.")
                .await;
        }
    };
    checks.run("mcp", mcp::both_eras(client, Some(&scratch.token))).await;
    let has_document = checks.run("job", scratch.ingest()).await;
    checks.run("lists", routes::lists(client, &scratch.token)).await;
    if !has_document {
        checks.skip(&["model", "research", "scans"], "It needs the job's document.").await;
    } else if checks.run("model", scratch.ask()).await {
        checks.run("research", scratch.research()).await;
        checks.run("scans", scratch.recognise()).await;
    } else {
        checks.skip(&["research", "scans"], "It would wait for the model.").await;
    }
    checks.run("workspace", scratch.delete()).await;
}

async fn knowledge_base(client: &Client) -> Result<Finding> {
    let filters = [("searchable".into(), true.into())].into();
    let query = ListQuery { limit: Some(1), filters, ..ListQuery::default() };
    if client.call(KNOWLEDGE_BASE.list, &query).await?.items.is_empty() {
        let advice = "It is empty, so only a farm's own documents answer. Fill it with \
                      `senn upload --knowledge-base PATH`.";
        return Ok((Status::Warning, advice.into()));
    }
    passed("It has documents.")
}

fn report(checks: &[Check]) -> Result<Report> {
    let rows = checks.iter().map(|Check { name, status, detail }| {
        [name.to_string(), format!("{status:?}").to_lowercase(), detail.clone()]
    });
    let report = Report::list("Doctor", checks, text::table(["CHECK", "RESULT", "DETAIL"], rows))?;
    let failed = checks.iter().filter(|check| check.status == Status::Failed);
    let failed: Vec<_> = failed.map(|check| check.name).collect();
    if failed.is_empty() {
        return Ok(report);
    }
    let failure = fault(format!("These checks failed: {}.", failed.join(", ")));
    Err(failure.instructing("The deployment's log has the cause of each 5xx.").after(report))
}
