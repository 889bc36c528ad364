//! Models that refuse Senn's usual request, in their providers' own words.

use senn_core::{Clock, Problem, limits};
use senn_model::{Conversation, Message, Model, Tool, Turn};
use serde_json::{Value, json};

use super::provider::{Protocol, Provider, Step, say};

const NEW_LIMIT_NAME: &str = "Unsupported parameter: 'max_tokens' is not supported with this \
    model. Use 'max_completion_tokens' instead.";
const NO_REASONING: &str = "Function tools with reasoning_effort are not supported for gpt-5.6 in \
    /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
const NO_EFFORT: &str = "This model does not support the effort parameter.";
const SMALL_MODEL: &str = "The maximum tokens you requested exceeds the model limit of 4096.";

async fn start(protocol: Protocol) -> (Provider, Model) {
    let provider = Provider::start(protocol).await;
    let model = provider.model(&Clock::system()).unwrap();
    (provider, model)
}

async fn reply(model: &Model) -> Result<Turn, Problem> {
    let schema = json!({"type": "object"});
    let conversation = Conversation {
        system: "Answer.".into(),
        messages: vec![Message::User("Wie geht es?".into())],
        tools: vec![Tool { name: "search", description: "Searches.".into(), schema }],
        max_tokens: 3_000,
    };
    model.reply(&conversation, Clock::system().now() + limits::REQUEST_TIME).await
}

fn sent(provider: &Provider, place: &str) -> Vec<Value> {
    provider
        .seen()
        .iter()
        .map(|seen| seen.body.pointer(place).cloned().unwrap_or_default())
        .collect()
}

#[tokio::test]
async fn gpt_5_gets_the_limits_new_name_and_no_reasoning_from_then_on() {
    let (provider, model) = start(Protocol::OpenAi).await;
    let refusals = [NEW_LIMIT_NAME, NO_REASONING].map(|message| Step::Fail(400, message));
    provider.will(refusals.into_iter().chain([say("Gut."), say("Gut.")]));
    for _ in 0..2 {
        assert_eq!(reply(&model).await.unwrap().text, "Gut.");
    }
    assert_eq!(
        json!(sent(&provider, "/max_completion_tokens")),
        json!([null, 11_000, 11_000, 11_000])
    );
    assert_eq!(json!(sent(&provider, "/reasoning_effort")), json!([null, null, "none", "none"]));
}

#[tokio::test]
async fn claude_is_asked_to_think_briefly_unless_it_cannot_be() {
    for (protocol, place) in [
        (Protocol::Anthropic, "/output_config/effort"),
        (Protocol::Bedrock, "/additionalModelRequestFields/output_config/effort"),
    ] {
        let (provider, model) = start(protocol).await;
        provider.will([Step::Fail(400, NO_EFFORT), say("Gut.")]);
        assert_eq!(reply(&model).await.unwrap().text, "Gut.");
        assert_eq!(json!(sent(&provider, place)), json!(["low", null]));
    }
}

#[tokio::test]
async fn room_to_think_is_given_up_for_one_reply_and_a_repeated_refusal_is_final() {
    for protocol in Protocol::ALL {
        let (provider, model) = start(protocol).await;
        let refusal = || Step::Fail(400, SMALL_MODEL);
        provider.will([refusal(), say("Gut."), refusal(), refusal()]);
        assert_eq!(reply(&model).await.unwrap().text, "Gut.");
        assert!(reply(&model).await.unwrap_err().detail.contains("refused"));
        let limits: Vec<_> = provider.seen().iter().map(|seen| seen.limit()).collect();
        assert_eq!(limits, [11_000, 3_000, 11_000, 3_000]);
    }
}

#[tokio::test]
async fn a_quota_that_is_used_up_is_not_retried_and_its_code_is_logged() {
    for (protocol, message, code) in [
        (Protocol::Bedrock, "Too many tokens per day, please wait.", "ThrottlingException"),
        (Protocol::OpenAi, "insufficient_quota", "some_error"),
    ] {
        let (provider, model) = start(protocol).await;
        provider.will([Step::Fail(429, message)]);
        let problem = reply(&model).await.unwrap_err();
        assert!(problem.detail.contains("quota") && problem.retry_after.is_none(), "{problem:?}");
        let cause = problem.cause.unwrap();
        assert!(cause.contains(code) && !cause.contains(message), "{cause}");
        assert_eq!(provider.seen().len(), 1);
    }
}
