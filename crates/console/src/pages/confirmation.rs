//! Asks before a change that removes much. A yes holds only for what the question has said.

use askama::Template;
use senn_core::{Code, Operation, Problem};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::german;
use crate::reply::{self, PageResult};
use crate::visit::Owner;

#[derive(Template)]
#[template(path = "confirmation.html")]
struct Question<'a> {
    owner: &'a Owner<'a>,
    consequence: String,
    back: &'a str,
}

/// Runs an operation that takes `yes`, and goes where `onward` says. `back` is the form's page.
pub async fn run<Input, Output: DeserializeOwned>(
    owner: &Owner<'_>,
    (operation, mut input): (&'static Operation<Input, Output>, Value),
    back: &str,
    onward: impl FnOnce(Output) -> String,
) -> PageResult {
    let consequence = match owner.run(operation, input.clone()).await {
        Err(Problem { code: Code::NeedsConfirmation, detail, .. }) => german::message(&detail),
        outcome => return reply::redirect(&onward(outcome?)),
    };
    if owner.form().text("yes") != consequence {
        return reply::page(&Question { owner, consequence, back });
    }
    input["yes"] = true.into();
    reply::redirect(&onward(owner.run(operation, input).await?))
}
