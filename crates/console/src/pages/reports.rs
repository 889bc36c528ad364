use std::time::Duration;

use askama::Template;
use senn_core::agent::{GET_RESEARCH, JobStatus, Research, START_RESEARCH};
use senn_core::{Problem, Scope};
use senn_store::ReportRecord;
use serde_json::json;

use super::sources;
use crate::german;
use crate::markdown::{self, Piece};
use crate::reply::{self, PageResult};
use crate::visit::Owner;

const LISTED: u16 = 100;
const SAME_REPORT_TIME: Duration = Duration::from_secs(60 * 60);

#[derive(Template)]
#[template(path = "reports.html")]
struct Reports<'a> {
    owner: &'a Owner<'a>,
    reports: Vec<ReportRecord>,
    is_busy: bool,
    cost: Option<String>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    owner: &'a Owner<'a>,
    research: Research,
    pieces: Vec<Piece>,
    /// Followed by a citation's number, it opens that.
    path: String,
}

fn path(id: impl std::fmt::Display) -> String {
    format!("/console/reports/{id}")
}

pub async fn list(owner: &Owner<'_>) -> PageResult {
    let reports = owner.store().last_reports(owner.workspace.id, LISTED).await?;
    let is_busy = reports.iter().any(|report| !report.status.has_ended());
    let cost = german::cost(Scope::Research, owner.visit.api.prices());
    reply::page(&Reports { owner, reports, is_busy, cost })
}

/// A recent report on the same question is not paid for again. The form's nonce cannot see to that,
/// as going back in the browser gives a new one.
pub async fn start(owner: &Owner<'_>) -> PageResult {
    let (question, now) = (owner.form().text("question"), owner.store().now());
    let is_same = |report: &ReportRecord| {
        report.question.trim() == question.trim()
            && report.status != JobStatus::Failed
            && now.since(report.job.made_at()) < SAME_REPORT_TIME
    };
    let last = owner.store().last_reports(owner.workspace.id, LISTED).await?;
    if let Some(same) =
        last.into_iter().find(is_same).filter(|_| owner.form().get("anew").is_none())
    {
        return reply::redirect(&path(same.job));
    }
    let started = owner.buy(&START_RESEARCH, json!({"question": question})).await?;
    reply::redirect(&path(started.job_id))
}

pub async fn show(owner: &Owner<'_>, id: &str) -> PageResult {
    let research = find(owner, id).await?;
    let text = research.report.as_deref().unwrap_or_default();
    let pieces = markdown::pieces(text, research.citations.len());
    reply::page(&Report { owner, path: path(research.job_id), research, pieces })
}

pub async fn source(owner: &Owner<'_>, id: &str, number: &str) -> PageResult {
    sources::open(owner, &find(owner, id).await?.citations, number, "", &path(id)).await
}

async fn find(owner: &Owner<'_>, id: &str) -> Result<Research, Problem> {
    owner.run(&GET_RESEARCH, json!({"job_id": id})).await
}
