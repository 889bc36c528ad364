//! The research worker: it plans a report, gathers its sources, and writes it section by section.
//!
//! Each of those steps ends with a stored draft, from which the next attempt goes on.

mod findings;
mod gaps;
mod gather;
mod markdown;
mod parts;
mod quotes;
mod references;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::BTreeSet;
use std::time::Duration;

use aws_lambda_events::sqs::{SqsBatchResponse, SqsEvent};
use futures_util::FutureExt;
use senn_core::agent::{Progress, ResearchStep};
use senn_core::{ModelTokens, Problem};
use senn_store::{Checkpoint, JobError, JobResult, Lease, Report, ReportRecord, Store, Task};
use serde::{Deserialize, Serialize};

use self::findings::Findings;
use self::parts::QuestionPart;
use self::writer::ReportWriter;
use crate::library::Library;
use senn_model::Model;

/// How long into an attempt a model may be waited for. The rest of the lease is for the store.
const MODEL_TIME: Duration = Duration::from_secs(220);
/// From this attempt on, a model that fails is done without.
const LAST_ATTEMPTS: u32 = 3;

/// Writes reports.
pub struct Researcher {
    library: Library,
    model: Option<Model>,
}

/// A report between two steps.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Draft {
    Planned(Vec<QuestionPart>),
    Gathered(Findings),
}

impl Researcher {
    /// One with nothing in memory yet. Without a model, its reports are digests of quotes.
    pub fn new(store: Store, model: Option<Model>) -> Self {
        Self { library: Library::new(store), model }
    }

    /// Works on one batch of the research queue, and reports the messages that must come again.
    pub async fn work(&self, event: SqsEvent) -> SqsBatchResponse {
        let attempt = |lease| async move { self.attempt(&lease).await.map(|()| None) }.boxed();
        self.library.store.work_on(event, attempt).boxed().await
    }

    async fn attempt(&self, lease: &Lease) -> JobResult<()> {
        if !matches!(lease.task(), Task::Research) {
            return Err(JobError::Work("this worker only writes reports".into()));
        }
        let store = &self.library.store;
        let writer = self.model.as_ref().map(|model| ReportWriter {
            model,
            clock: store.clock(),
            deadline: store.now() + MODEL_TIME,
            is_dispensable: lease.attempts() >= LAST_ATTEMPTS,
        });
        let (record, mut draft) = store.begin_research(lease).await?;
        loop {
            if let Some(Draft::Gathered(findings)) = &draft {
                if findings.sources.is_empty() {
                    return Ok(store.fail(lease, &findings.why_empty()).await?);
                }
                if writer.is_none() || findings.is_written() {
                    let text = markdown::report(&record.question, findings);
                    let report = Report { text, citations: findings.sources.clone() };
                    return Ok(store.finish_research(lease, &report).await?);
                }
            }
            let step = self.step(lease, &record, writer.as_ref(), draft).boxed();
            let (next, checkpoint) = step.await?;
            store.save_draft(lease, &next, checkpoint).await?;
            draft = Some(next);
        }
    }

    async fn step(
        &self,
        lease: &Lease,
        record: &ReportRecord,
        writer: Option<&ReportWriter<'_>>,
        draft: Option<Draft>,
    ) -> Result<(Draft, Checkpoint), Problem> {
        let (mut drew_on, mut model_tokens) = (BTreeSet::new(), ModelTokens::default());
        let next = match draft {
            None => {
                let mut parts = parts::split(&record.question);
                if let Some(writer) = writer {
                    let further = writer.plan(&record.question, &mut model_tokens).await?;
                    parts::extend(&mut parts, further);
                }
                Draft::Planned(parts)
            }
            Some(Draft::Planned(parts)) => {
                let gathering = self.library.gather(lease.workspace(), &record.may_read, &parts);
                let (findings, scopes) = gathering.await?;
                drew_on = scopes;
                Draft::Gathered(findings)
            }
            Some(Draft::Gathered(mut findings)) => {
                if let Some(writer) = writer {
                    writer.write_next(&mut findings, &mut model_tokens).await?;
                }
                Draft::Gathered(findings)
            }
        };
        let progress = match &next {
            Draft::Planned(_) => Progress::at(ResearchStep::Searching),
            Draft::Gathered(findings) => findings.progress(),
        };
        Ok((next, Checkpoint { progress, drew_on, model_tokens }))
    }
}
