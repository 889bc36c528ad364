//! Amazon Bedrock's Converse API.

use std::sync::OnceLock;

use aws_sdk_bedrockruntime::config::http::HttpRequest;
use aws_sdk_bedrockruntime::config::retry::RetryConfig;
use aws_sdk_bedrockruntime::config::timeout::TimeoutConfig;
use aws_sdk_bedrockruntime::error::{BuildError, ProvideErrorMetadata, SdkError};
use aws_sdk_bedrockruntime::operation::converse::{ConverseError, ConverseOutput};
use aws_sdk_bedrockruntime::types::{self as wire, ContentBlock, ConversationRole, StopReason};
use aws_sdk_bedrockruntime::{Client, config};
use aws_smithy_types::{Document, Number};
use senn_core::ModelTokens;
use senn_store::Connection;
use serde_json::Value;

use crate::anthropic::brief_thinking;
use crate::{
    Conversation, Failure, Message, Original, Refusal, Stop, Terms, Tool, ToolCall, ToolResult,
    Turn, Wire,
};

pub struct Bedrock {
    connection: Connection,
    name: String,
    client: OnceLock<Client>,
}

impl Bedrock {
    pub fn new(connection: Connection, name: String) -> Self {
        Self { connection, name, client: OnceLock::new() }
    }

    pub async fn send(&self, conversation: &Conversation, terms: Terms) -> Result<Turn, Failure> {
        let incomplete = |_: BuildError| Failure::Rejected("an incomplete request".into());
        let messages = conversation.messages.iter().map(message).collect::<Result<_, _>>();
        let limits = wire::InferenceConfiguration::builder()
            .max_tokens(terms.limit(conversation.max_tokens).try_into().unwrap_or(i32::MAX));
        let takes_effort = self.name.contains("claude") && !terms.omits_effort;
        let request = (self.client().converse().model_id(&self.name))
            .system(wire::SystemContentBlock::Text(conversation.system.clone()))
            .set_messages(Some(messages.map_err(incomplete)?))
            .set_tool_config(tools(&conversation.tools).map_err(incomplete)?)
            .set_additional_model_request_fields(takes_effort.then(|| document(brief_thinking())))
            .inference_config(limits.build());
        let request = request.customize().mutate_request(sort_keys);
        request.send().await.map(turn).map_err(|error| failure(&error, terms))
    }

    /// The caller's deadline bounds and retries a turn. The store's settings would cut it short.
    fn client(&self) -> &Client {
        self.client.get_or_init(|| {
            let mut shared = self.connection.sdk_config().into_builder();
            shared.set_retry_config(Some(RetryConfig::disabled()));
            shared.set_timeout_config(Some(TimeoutConfig::disabled()));
            Client::from_conf(config::Builder::from(&shared.build()).build())
        })
    }
}

/// The SDK writes a schema's keys in a new order each time, and Claude's thoughts are bound to
/// the prompt that led to them.
fn sort_keys(request: &mut HttpRequest) {
    let body = request.body().bytes().and_then(|body| serde_json::from_slice::<Value>(body).ok());
    if let Some(body) = body.map(|body| body.to_string()) {
        request.headers_mut().insert("content-length", body.len().to_string());
        *request.body_mut() = body.into();
    }
}

fn tools(tools: &[Tool]) -> Result<Option<wire::ToolConfiguration>, BuildError> {
    if tools.is_empty() {
        return Ok(None);
    }
    let mut configuration = wire::ToolConfiguration::builder();
    for Tool { name, description, schema } in tools {
        let tool = wire::ToolSpecification::builder().name(*name).description(description);
        let tool = tool.input_schema(wire::ToolInputSchema::Json(document(schema.clone())));
        configuration = configuration.tools(wire::Tool::ToolSpec(tool.build()?));
    }
    configuration.build().map(Some)
}

fn message(message: &Message) -> Result<wire::Message, BuildError> {
    let text = |text: &str| ContentBlock::Text(text.into());
    let (role, content) = match message {
        Message::User(words) => (ConversationRole::User, vec![text(words)]),
        Message::Picture(jpeg, words) => {
            let source = wire::ImageSource::Bytes(jpeg.clone().into());
            let image = wire::ImageBlock::builder().format(wire::ImageFormat::Jpeg).source(source);
            (ConversationRole::User, vec![ContentBlock::Image(image.build()?), text(words)])
        }
        Message::Results(results) => {
            (ConversationRole::User, results.iter().map(result).collect::<Result<_, _>>()?)
        }
        Message::Model(turn) => match &turn.original.0 {
            Wire::Bedrock(blocks) => (ConversationRole::Assistant, blocks.clone()),
            _ => (ConversationRole::Assistant, vec![text(&turn.text)]),
        },
    };
    wire::Message::builder().role(role).set_content(Some(content)).build()
}

/// It has no `status`, which only some models take. An error's text says that it is one.
fn result(result: &ToolResult) -> Result<ContentBlock, BuildError> {
    let text = wire::ToolResultContentBlock::Text(result.text.clone());
    let block = wire::ToolResultBlock::builder().tool_use_id(&result.call_id).content(text);
    block.build().map(ContentBlock::ToolResult)
}

fn turn(reply: ConverseOutput) -> Turn {
    let mut turn = Turn::stopped(match reply.stop_reason {
        StopReason::EndTurn | StopReason::ToolUse | StopReason::StopSequence => Stop::Finished,
        StopReason::MaxTokens | StopReason::ModelContextWindowExceeded => Stop::TooLong,
        StopReason::ContentFiltered | StopReason::GuardrailIntervened => Stop::Declined,
        // `malformed_tool_use`, `malformed_model_output`, and whatever AWS adds.
        _ => Stop::Malformed,
    });
    if let Some(usage) = reply.usage {
        let [input_tokens, output_tokens] = [usage.input_tokens, usage.output_tokens]
            .map(|count| count.try_into().unwrap_or_default());
        turn.tokens = ModelTokens { input_tokens, output_tokens };
    }
    let Some(wire::ConverseOutput::Message(mut message)) = reply.output else { return turn };
    message.content.retain_mut(|block| match block {
        ContentBlock::Text(text) => {
            turn.text += text;
            !text.trim().is_empty()
        }
        ContentBlock::ToolUse(sent) => {
            let call =
                ToolCall::new(sent.tool_use_id.clone(), &sent.name, json(sent.input.clone()));
            sent.name.clone_from(&call.name);
            if !sent.input.is_object() {
                sent.input = Document::Object(<_>::default());
            }
            turn.calls.push(call);
            true
        }
        // The SDK cannot write what it does not know.
        other => !other.is_unknown(),
    });
    Turn { original: Original(Wire::Bedrock(message.content)), ..turn }
}

fn failure(error: &SdkError<ConverseError>, terms: Terms) -> Failure {
    let Some(reply) = error.raw_response().filter(|reply| !reply.status().is_success()) else {
        return Failure::Outage("no readable reply".into());
    };
    let refusal = Refusal {
        status: reply.status().as_u16(),
        code: error.code(),
        message: error.message().unwrap_or_default(),
        retry_after: reply.headers().get("retry-after"),
    };
    refusal.meaning(terms)
}

fn document(value: Value) -> Document {
    match value {
        Value::Null => Document::Null,
        Value::Bool(flag) => flag.into(),
        Value::String(text) => text.into(),
        Value::Number(number) => (number.as_i64().map(Document::from))
            .unwrap_or_else(|| number.as_f64().unwrap_or_default().into()),
        Value::Array(items) => Document::Array(items.into_iter().map(document).collect()),
        Value::Object(fields) => {
            Document::Object(fields.into_iter().map(|(name, it)| (name, document(it))).collect())
        }
    }
}

fn json(document: Document) -> Value {
    match document {
        Document::Null => Value::Null,
        Document::Bool(flag) => flag.into(),
        Document::String(text) => text.into(),
        Document::Number(Number::PosInt(number)) => number.into(),
        Document::Number(Number::NegInt(number)) => number.into(),
        Document::Number(Number::Float(number)) => number.into(),
        Document::Array(items) => items.into_iter().map(json).collect(),
        Document::Object(fields) => fields.into_iter().map(|(name, it)| (name, json(it))).collect(),
    }
}
