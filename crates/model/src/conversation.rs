use aws_sdk_bedrockruntime::types::ContentBlock;
use senn_core::ModelTokens;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// All that a model is sent.
#[derive(Clone, Debug)]
pub struct Conversation {
    /// Senn's instructions. No text of a user's belongs here.
    pub system: String,
    /// The turns so far. The first and the last are not the model's. Only add to them, and leave
    /// `system` and `tools` as they are: Claude refuses its thoughts after any other beginning.
    pub messages: Vec<Message>,
    /// What the model may call. Providers want them declared for as long as a call is in `messages`.
    pub tools: Vec<Tool>,
    /// The most tokens that its reply should need. It is given room to think beside those.
    pub max_tokens: u32,
}

/// One side's turn.
#[derive(Clone, Debug)]
pub enum Message {
    /// Text for the model, which is not blank.
    User(String),
    /// A JPEG, and text about it.
    Picture(Vec<u8>, String),
    /// What the model replied, which has text or calls.
    Model(Turn),
    /// A result for each call of the turn before.
    Results(Vec<ToolResult>),
}

/// Something that the model may call.
#[derive(Clone, Debug)]
pub struct Tool {
    /// Its name.
    pub name: &'static str,
    /// What it does, for the model.
    pub description: String,
    /// The JSON Schema of its arguments, an object.
    pub schema: Value,
}

/// What a model replied.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// What it wrote.
    pub text: String,
    /// The tools that it calls.
    pub calls: Vec<ToolCall>,
    /// What goes back to the provider in its place.
    pub original: Original,
    /// Why it stopped.
    pub stop: Stop,
    /// What the turn cost.
    pub tokens: ModelTokens,
}

/// Why a model stopped. Text and calls are of use only if it is `Finished`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stop {
    /// It has answered, or waits for its calls' results.
    #[default]
    Finished,
    /// The conversation or the reply was too long.
    TooLong,
    /// The model or a filter declined.
    Declined,
    /// The provider could not read what the model wrote, or gave a reason that is new to Senn.
    Malformed,
}

/// A turn as its provider sent it, with the thoughts and signatures that must come back unchanged
/// and in their order. Only what the provider would itself refuse is mended: blank text, and a
/// malformed call.
#[derive(Clone, Debug, Default)]
pub struct Original(pub(crate) Wire);

#[derive(Clone, Debug, Default)]
pub(crate) enum Wire {
    /// The turn is no provider's, and goes as its text.
    #[default]
    None,
    Bedrock(Vec<ContentBlock>),
    Anthropic(Vec<Box<RawValue>>),
    OpenAi(Value),
}

/// A model's call of a tool.
#[derive(Clone, Debug)]
pub struct ToolCall {
    /// What its result is matched by.
    pub id: String,
    /// The tool, which may not exist.
    pub name: String,
    /// Its arguments; empty if they were no JSON object, as providers take back nothing else.
    pub arguments: Map<String, Value>,
}

/// What came of a call.
#[derive(Clone, Debug)]
pub struct ToolResult {
    pub(crate) call_id: String,
    pub(crate) text: String,
    pub(crate) failed: bool,
}

impl Turn {
    pub(crate) fn stopped(stop: Stop) -> Self {
        Self { stop, ..Self::default() }
    }
}

impl ToolCall {
    pub(crate) fn new(id: String, name: &str, arguments: Value) -> Self {
        // A provider refuses to be sent back a name that it would not let a tool have.
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
        let is_name = (1..=64).contains(&name.len()) && name.chars().all(is_allowed);
        let name = if is_name { name } else { "unknown" }.into();
        Self { id, name, arguments: serde_json::from_value(arguments).unwrap_or_default() }
    }

    /// The call's result or error, as the model gets it. Providers refuse a blank one.
    pub fn result(&self, outcome: Result<String, String>) -> ToolResult {
        let failed = outcome.is_err();
        let text = match outcome {
            Ok(text) | Err(text) if !text.trim().is_empty() => text,
            Ok(_) => "The tool returned nothing.".into(),
            Err(_) => "The tool failed.".into(),
        };
        ToolResult { call_id: self.id.clone(), text, failed }
    }
}
