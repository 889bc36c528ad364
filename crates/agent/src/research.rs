//! Starting reports, and reading them.

use senn_api::{Api, Bill, Call, Receipt};
use senn_core::agent::{
    GET_RESEARCH, NewResearch, PollResearch, Research, ResearchStarted, START_RESEARCH,
};
use senn_core::{Code, Problem, Scope, limits};
use senn_store::{ReportRecord, Task};

/// Mounts `start_research` and `get_research`.
pub fn mount(api: &mut Api) {
    api.mount_charged(&START_RESEARCH, start);
    api.mount(&GET_RESEARCH, poll);
}

async fn start(
    call: Call,
    input: NewResearch,
    bill: Bill<ResearchStarted>,
) -> Result<Receipt, Problem> {
    let question = Problem::unless_filled("question", &input.question, limits::QUESTION_CHARS)?;
    let may_read = Scope::ALL.into_iter().filter(|scope| call.has_scope(*scope)).collect();
    let plan = call.store.plan_research(question, may_read, bill.charge())?;
    let receipt = bill.pay(&plan.reply, plan.effects).await?;
    let receipt = receipt.ok_or_else(|| Problem::internal("a new report's id was taken"))?;
    call.store.announce(Task::Research.queue(), plan.ticket).await;
    Ok(receipt)
}

async fn poll(call: Call, input: PollResearch) -> Result<Research, Problem> {
    let has_ended = |record: &ReportRecord| record.status.has_ended();
    let record = call.wait_for(input.wait, || find(&call, &input.job_id), has_ended).await?;
    Ok(call.store.research(record).await?)
}

/// The report, if the caller may read all that it drew on.
async fn find(call: &Call, id: &str) -> Result<ReportRecord, Problem> {
    let missing = || Problem::not_found("report");
    let job = id.parse().map_err(|_| missing())?;
    let record = call.store.report(call.workspace(), job).await?.ok_or_else(missing)?;
    if let Some(&scope) = record.drew_on.iter().find(|scope| !call.has_scope(**scope)) {
        let detail =
            format!("This report drew on {scope}. Read it with a token that has that scope.");
        return Err(Problem {
            scope: Some(scope),
            ..Problem::new(Code::InsufficientScope, detail)
        });
    }
    Ok(record)
}
