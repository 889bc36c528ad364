//! Amazon Bedrock's Converse API.

use std::sync::OnceLock;

use aws_sdk_bedrockruntime::config::retry::RetryConfig;
use aws_sdk_bedrockruntime::config::timeout::TimeoutConfig;
use aws_sdk_bedrockruntime::error::{BuildError, ProvideErrorMetadata, SdkError};
use aws_sdk_bedrockruntime::operation::converse::{ConverseError, ConverseOutput};
use aws_sdk_bedrockruntime::types::{
    self as wire, ContentBlock, ConversationRole, ReasoningContentBlock, StopReason,
};
use aws_sdk_bedrockruntime::{Client, config};
use aws_smithy_types::{Document, Number};
use senn_core::ModelTokens;
use senn_store::Connection;
use serde_json::Value;

use crate::{Conversation, Failure, Message, Reasoning, Stop, Tool, ToolCall, ToolResult, Turn};

pub struct Bedrock {
    connection: Connection,
    name: String,
    client: OnceLock<Client>,
}

impl Bedrock {
    pub fn new(connection: Connection, name: String) -> Self {
        Self { connection, name, client: OnceLock::new() }
    }

    pub async fn send(&self, conversation: &Conversation) -> Result<Turn, Failure> {
        let incomplete = |_: BuildError| Failure::Rejected("an incomplete request".into());
        let messages = conversation.messages.iter().map(message).collect::<Result<_, _>>();
        let limits = wire::InferenceConfiguration::builder()
            .max_tokens(conversation.max_tokens.try_into().unwrap_or(i32::MAX));
        let request = (self.client().converse().model_id(&self.name))
            .system(wire::SystemContentBlock::Text(conversation.system.clone()))
            .set_messages(Some(messages.map_err(incomplete)?))
            .set_tool_config(tools(&conversation.tools).map_err(incomplete)?)
            .inference_config(limits.build());
        request.send().await.map(turn).or_else(failure)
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
    let (role, content): (_, Result<_, _>) = match message {
        Message::User(text) => (ConversationRole::User, Ok(vec![ContentBlock::Text(text.clone())])),
        Message::Results(results) => (ConversationRole::User, results.iter().map(result).collect()),
        Message::Model(turn) => {
            let text = turn.spoken().map(|text| Ok(ContentBlock::Text(text.into())));
            let blocks = turn.reasoning.iter().map(reasoning).chain(text);
            (ConversationRole::Assistant, blocks.chain(turn.calls.iter().map(call)).collect())
        }
    };
    wire::Message::builder().role(role).set_content(Some(content?)).build()
}

fn reasoning(reasoning: &Reasoning) -> Result<ContentBlock, BuildError> {
    Ok(ContentBlock::ReasoningContent(match reasoning.clone() {
        Reasoning::Signed(text, signature) => ReasoningContentBlock::ReasoningText(
            wire::ReasoningTextBlock::builder().text(text).set_signature(signature).build()?,
        ),
        Reasoning::Redacted(bytes) => ReasoningContentBlock::RedactedContent(bytes.into()),
    }))
}

fn call(call: &ToolCall) -> Result<ContentBlock, BuildError> {
    let block = wire::ToolUseBlock::builder().tool_use_id(&call.id).name(&call.name);
    block.input(document(call.arguments.clone().into())).build().map(ContentBlock::ToolUse)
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
    let Some(wire::ConverseOutput::Message(message)) = reply.output else { return turn };
    for block in message.content {
        match block {
            ContentBlock::Text(text) => turn.text += &text,
            ContentBlock::ToolUse(call) => {
                turn.calls.push(ToolCall::new(call.tool_use_id, call.name, json(call.input)));
            }
            ContentBlock::ReasoningContent(ReasoningContentBlock::ReasoningText(thought)) => {
                turn.reasoning.push(Reasoning::Signed(thought.text, thought.signature));
            }
            ContentBlock::ReasoningContent(ReasoningContentBlock::RedactedContent(bytes)) => {
                turn.reasoning.push(Reasoning::Redacted(bytes.into_inner()));
            }
            _ => {}
        }
    }
    turn
}

fn failure(error: SdkError<ConverseError>) -> Result<Turn, Failure> {
    let says = |words| error.message().is_some_and(|message| message.contains(words));
    match (error.as_service_error(), error.raw_response()) {
        (Some(ConverseError::ValidationException(_)), _) if says("too long") => {
            Ok(Turn::stopped(Stop::TooLong))
        }
        (Some(ConverseError::ModelErrorException(_)), _) if says("ToolUse") => {
            Ok(Turn::stopped(Stop::Malformed))
        }
        (Some(_), Some(reply)) if !reply.status().is_success() => {
            Err(Failure::of_status(reply.status().as_u16(), reply.headers().get("retry-after")))
        }
        _ => Err(Failure::Outage("no readable reply".into())),
    }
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
