//! The rules that providers hold a request to.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::HeaderMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::replies::SIGNATURE;
use super::{KEY, Protocol};

type Verdict<T = ()> = Result<T, String>;

/// A valid request, in any protocol.
#[derive(Clone, Debug)]
pub struct Seen {
    pub body: Value,
    pub system: String,
    pub tools: Vec<String>,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub is_models: bool,
    pub texts: Vec<String>,
    /// The width and height of each.
    pub pictures: Vec<(u32, u32)>,
    pub calls: Vec<String>,
    /// Each result's call, and its text.
    pub results: Vec<(String, String)>,
}

impl Seen {
    /// The most tokens that the model may think and write.
    pub fn limit(&self) -> u64 {
        let places = ["/max_tokens", "/max_completion_tokens", "/inferenceConfig/maxTokens"];
        places.iter().find_map(|place| self.body.pointer(place)?.as_u64()).unwrap_or_default()
    }

    /// The results in the last message.
    pub fn results(&self) -> Vec<Value> {
        let results = &self.messages.last().unwrap().results;
        results.iter().map(|(_, text)| serde_json::from_str(text).unwrap()).collect()
    }
}

pub fn read(protocol: Protocol, path: &str, headers: &HeaderMap, body: Value) -> Verdict<Seen> {
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    require(header("content-type") == "application/json", "the body is JSON")?;
    let seen = match protocol {
        Protocol::Bedrock => {
            require(path == "/model/eu.anthropic.claude-sonnet-5-5/converse", "the path")?;
            let signed = header("authorization");
            require(signed.starts_with("AWS4-HMAC-SHA256 Credential=AKIDTEST/"), "SigV4")?;
            require(signed.contains("/eu-central-2/bedrock/aws4_request"), "SigV4's scope")?;
            require(header("x-amz-security-token") == "session", "the role's session token")?;
            bedrock(body)?
        }
        Protocol::Anthropic => {
            require(path == "/v1/messages", "the path")?;
            require(header("x-api-key") == KEY, "the key")?;
            require(header("anthropic-version") == "2023-06-01", "the version")?;
            anthropic(body)?
        }
        Protocol::OpenAi => {
            require(path == "/v1/chat/completions", "the path")?;
            require(header("authorization") == format!("Bearer {KEY}"), "the key")?;
            openai(body)?
        }
    };
    require(seen.limit() > 0, "there is a limit on tokens")?;
    conversation(&seen).map(|()| seen)
}

/// A request's instructions, tools and messages, letter for letter.
pub fn prompt(body: &[u8]) -> Vec<String> {
    let fields: HashMap<&str, &RawValue> = serde_json::from_slice(body).unwrap();
    let messages: Vec<&RawValue> = serde_json::from_str(fields["messages"].get()).unwrap();
    let start = ["system", "tools", "toolConfig"].into_iter().filter_map(|name| fields.get(name));
    start.chain(&messages).map(|part| part.get().into()).collect()
}

/// Claude takes a thought back only after the very prompt that led to it.
pub fn continues(prompt: &[String], earlier: &[Vec<String>]) -> Verdict {
    let Some(last) = prompt.iter().rposition(|part| part.contains(SIGNATURE)) else {
        return Ok(());
    };
    require(earlier.iter().any(|it| *it == prompt[..last]), "what precedes a thought is unchanged")
}

fn conversation(Seen { messages, tools, .. }: &Seen) -> Verdict {
    require(messages.len() % 2 == 1, "the user speaks last")?;
    let mut open: &[String] = &[];
    for (at, message) in messages.iter().enumerate() {
        let Message { is_models, texts, calls, results, .. } = message;
        require(*is_models == (at % 2 == 1), "the roles alternate, from the user's")?;
        require(texts.len() + calls.len() + results.len() > 0, "no message is empty")?;
        require(results.iter().map(|(id, _)| id).eq(open), "the next message has every result")?;
        require(results.is_empty() || texts.is_empty(), "results come without text")?;
        require(calls.is_empty() || !tools.is_empty(), "tools are declared while calls are sent")?;
        open = calls;
    }
    Ok(())
}

fn bedrock(body: Value) -> Verdict<Seen> {
    only(&body, "system messages toolConfig inferenceConfig additionalModelRequestFields")?;
    let tools = list(body.pointer("/toolConfig/tools"))?.iter().map(|tool| {
        only(&tool["toolSpec"], "name description inputSchema")?;
        self::tool(&tool["toolSpec"], &tool["toolSpec"]["inputSchema"]["json"])
    });
    let messages = blocks(&body, |block, message| {
        require(block.as_object().unwrap().len() == 1, "a block is of one kind")?;
        if let Some(call) = block.get("toolUse") {
            message.calls.push(self::call(&call["toolUseId"], &call["name"], &call["input"])?);
        } else if let Some(result) = block.get("toolResult") {
            only(result, "toolUseId content")?;
            message
                .results
                .push((text(&result["toolUseId"])?, text(&result["content"][0]["text"])?));
        } else if let Some(image) = block.get("image") {
            only(image, "format source")?;
            require(image["format"] == "jpeg", "a picture's format is the one that it names")?;
            message.pictures.push(picture(&text(&image["source"]["bytes"])?)?);
        } else if block.get("reasoningContent").is_none() {
            message.texts.push(text(&block["text"])?);
        }
        Ok(())
    })?;
    let (system, tools) = (text(&body["system"][0]["text"])?, tools.collect::<Verdict<_>>()?);
    Ok(Seen { system, tools, messages, body })
}

fn anthropic(body: Value) -> Verdict<Seen> {
    only(&body, "model max_tokens system messages tools output_config")?;
    require(body["model"] == "test-model", "the model")?;
    let tools = list(body.get("tools"))?.iter().map(|tool| {
        only(tool, "name description input_schema")?;
        self::tool(tool, &tool["input_schema"])
    });
    let messages = blocks(&body, |block, message| {
        let fields = match block["type"].as_str() {
            Some("thinking") => "type thinking signature",
            Some("tool_use") => {
                message.calls.push(call(&block["id"], &block["name"], &block["input"])?);
                "type id name input"
            }
            Some("tool_result") => {
                message.results.push((text(&block["tool_use_id"])?, text(&block["content"])?));
                "type tool_use_id content is_error"
            }
            Some("image") => {
                let source = &block["source"];
                only(source, "type media_type data")?;
                let is_jpeg = source["type"] == "base64" && source["media_type"] == "image/jpeg";
                require(is_jpeg, "a picture's format is the one that it names")?;
                message.pictures.push(picture(&text(&source["data"])?)?);
                "type source"
            }
            kind => {
                require(kind == Some("text"), "a block's type is known")?;
                message.texts.push(text(&block["text"])?);
                "type text citations"
            }
        };
        only(block, fields)
    })?;
    let (system, tools) = (text(&body["system"])?, tools.collect::<Verdict<_>>()?);
    Ok(Seen { system, tools, messages, body })
}

fn blocks(body: &Value, read: fn(&Value, &mut Message) -> Verdict) -> Verdict<Vec<Message>> {
    let messages = list(body.get("messages"))?.iter().map(|sent| {
        only(sent, "role content")?;
        let mut message = Message { is_models: sent["role"] == "assistant", ..Message::default() };
        require(message.is_models || sent["role"] == "user", "a role is known")?;
        let is_thought = |block: &Value| block.to_string().contains(SIGNATURE);
        let blocks = list(sent.get("content"))?;
        require(
            is_thought(&sent["content"][0]) == message.is_models,
            "a thought comes back first, and signed",
        )?;
        for (at, block) in blocks.iter().enumerate() {
            let calls = message.calls.len();
            read(block, &mut message)?;
            let is_in_order = message.calls.len() == calls || is_thought(&blocks[at - 1]);
            require(is_in_order, "each thought comes back before its call")?;
        }
        Ok(message)
    });
    messages.collect()
}

fn openai(body: Value) -> Verdict<Seen> {
    only(&body, "model max_tokens max_completion_tokens reasoning_effort messages tools")?;
    require(body["model"] == "test-model", "the model")?;
    let has_both = body.get("max_tokens").and(body.get("max_completion_tokens")).is_some();
    require(!has_both, "the limit has one name")?;
    let tools = list(body.get("tools"))?.iter().map(|tool| {
        require(tool["type"] == "function", "a tool is a function")?;
        self::tool(&tool["function"], &tool["function"]["parameters"])
    });
    require(body["messages"][0]["role"] == "system", "the instructions come first")?;
    let mut messages: Vec<Message> = Vec::new();
    for sent in &list(body.get("messages"))?[1..] {
        if sent["role"] != "tool" || messages.last().is_none_or(|last| last.results.is_empty()) {
            messages.push(Message { is_models: sent["role"] == "assistant", ..Message::default() });
        }
        let message = messages.last_mut().unwrap();
        if sent["role"] == "tool" {
            only(sent, "role tool_call_id content")?;
            message.results.push((text(&sent["tool_call_id"])?, text(&sent["content"])?));
            continue;
        }
        only(sent, "role content tool_calls refusal reasoning_content")?;
        let has_thought = sent["reasoning_content"] == SIGNATURE;
        require(has_thought == message.is_models, "DeepSeek's reasoning comes back")?;
        for sent in list(sent.get("tool_calls"))? {
            require(sent["type"] == "function", "a call is of a function")?;
            let signature = &sent["extra_content"]["google"]["thought_signature"];
            require(signature == SIGNATURE, "Gemini's signature comes back")?;
            let arguments: Value =
                text(&sent["function"]["arguments"])?.parse().unwrap_or_default();
            message.calls.push(call(&sent["id"], &sent["function"]["name"], &arguments)?);
        }
        if let Value::Array(parts) = &sent["content"] {
            for part in parts {
                if part["type"] == "image_url" {
                    let url = text(&part["image_url"]["url"])?;
                    let data = url.strip_prefix("data:image/jpeg;base64,");
                    message.pictures.push(picture(data.unwrap_or_default())?);
                } else {
                    require(part["type"] == "text", "a part's type is known")?;
                    message.texts.push(text(&part["text"])?);
                }
            }
        } else if !sent["content"].is_null() {
            message.texts.push(text(&sent["content"])?);
        }
    }
    let (system, tools) = (text(&body["messages"][0]["content"])?, tools.collect::<Verdict<_>>()?);
    Ok(Seen { system, tools, messages, body })
}

fn tool(tool: &Value, schema: &Value) -> Verdict<String> {
    let is_union = ["oneOf", "anyOf", "allOf"].iter().any(|union| schema.get(union).is_some());
    require(schema["type"] == "object" && !is_union, "a tool takes one object")?;
    require(!schema.to_string().contains(":true"), "llama.cpp knows no schema `true`")?;
    text(&tool["description"]).and_then(|_| name(&tool["name"]))
}

fn call(id: &Value, tool: &Value, input: &Value) -> Verdict<String> {
    require(input.is_object(), "a call's input is an object")?;
    name(tool).and_then(|_| name(id))
}

/// Bedrock's limits, which are the narrowest.
fn picture(base64: &str) -> Verdict<(u32, u32)> {
    let file = BASE64_STANDARD.decode(base64).map_err(|error| error.to_string())?;
    let image = image::load_from_memory_with_format(&file, image::ImageFormat::Jpeg);
    let image = image.map_err(|error| error.to_string())?;
    let fits = file.len() <= 3_750_000 && image.width().max(image.height()) <= 8_000;
    require(fits, "a picture is small enough").map(|()| (image.width(), image.height()))
}

fn name(value: &Value) -> Verdict<String> {
    let name = text(value)?;
    let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_' || it == '-');
    require(is_plain && name.len() <= 64, "a name is plain and short").map(|()| name)
}

fn text(value: &Value) -> Verdict<String> {
    let text = value.as_str().filter(|text| !text.trim().is_empty());
    text.map(String::from).ok_or(format!("{value} is no text, or blank"))
}

/// A list may be left out, but not be empty.
fn list(value: Option<&Value>) -> Verdict<&[Value]> {
    let Some(value) = value else { return Ok(&[]) };
    let items = value.as_array().filter(|items| !items.is_empty());
    items.map(Vec::as_slice).ok_or(format!("{value} is no list, or empty"))
}

fn only(object: &Value, fields: &str) -> Verdict {
    let mut names = object.as_object().ok_or(format!("{object} is no object"))?.keys();
    let stranger = names.find(|name| !fields.split(' ').any(|field| field == *name));
    stranger.map_or(Ok(()), |name| Err(format!("there is no field {name}")))
}

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("broken rule: {rule}")) }
}
