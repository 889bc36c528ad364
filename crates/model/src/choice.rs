//! From what the operator says to a model.

use std::str::FromStr;

use reqwest::Url;
use senn_core::Clock;
use senn_store::{Connection, KeySource};

use crate::anthropic::Anthropic;
use crate::bedrock::Bedrock;
use crate::endpoint::Endpoint;
use crate::openai::OpenAi;
use crate::{Model, Provider};

const USUAL_BEDROCK_MODEL: &str = "eu.anthropic.claude-sonnet-5-5";
/// Called from one of these, that profile routes only to these: Zurich and the EU, not London.
const SWISS_AND_EU_REGIONS: [&str; 7] = [
    "eu-central-1",
    "eu-central-2",
    "eu-north-1",
    "eu-south-1",
    "eu-south-2",
    "eu-west-1",
    "eu-west-3",
];
const ANTHROPIC_URL: &str = "https://api.anthropic.com/v1";

/// What `--model` names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelChoice {
    /// `none`.
    None,
    /// `bedrock`, or `bedrock:ID` with a model's or an inference profile's id.
    Bedrock(Option<String>),
    /// `anthropic:NAME`.
    Anthropic(String),
    /// `openai:NAME`, on any server that speaks OpenAI's chat completions.
    OpenAi(String),
}

/// What is wrong with the settings, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

impl From<&str> for SetupError {
    fn from(advice: &str) -> Self {
        Self(advice.into())
    }
}

impl FromStr for ModelChoice {
    type Err = SetupError;

    fn from_str(text: &str) -> Result<Self, SetupError> {
        let (provider, name) = text.split_once(':').unwrap_or((text, ""));
        match (provider, Some(name.to_owned()).filter(|name| !name.is_empty())) {
            ("none", None) => Ok(Self::None),
            ("bedrock", name) => Ok(Self::Bedrock(name)),
            ("anthropic", Some(name)) => Ok(Self::Anthropic(name)),
            ("openai", Some(name)) => Ok(Self::OpenAi(name)),
            _ => {
                Err("Name a model as none, bedrock, bedrock:ID, anthropic:NAME or openai:NAME"
                    .into())
            }
        }
    }
}

/// How to reach a model.
pub struct ModelSettings {
    /// The provider and the model.
    pub choice: ModelChoice,
    /// The provider's address, in place of its own. An OpenAI-compatible server has none of its own.
    pub url: Option<String>,
    /// The key. Bedrock has none.
    pub key: Option<KeySource>,
    /// How to reach AWS, for Bedrock.
    pub aws: Option<Connection>,
}

impl ModelSettings {
    /// The model, unless the choice is `none`.
    pub fn model(self, clock: Clock) -> Result<Option<Model>, SetupError> {
        let Self { choice, url, key, aws } = self;
        let provider = match choice {
            ModelChoice::None => return Ok(None),
            ModelChoice::Bedrock(name) => Provider::Bedrock(bedrock(name, url, aws)?),
            ModelChoice::Anthropic(name) => {
                let key = key.ok_or("Anthropic needs an API key. Set SENN_MODEL_KEY")?;
                let url = address(url.as_deref().unwrap_or(ANTHROPIC_URL), "messages", true)?;
                let endpoint = Endpoint::new(url, Some(key), clock.clone());
                Provider::Anthropic(Anthropic { endpoint, name })
            }
            ModelChoice::OpenAi(name) => {
                let url = url.ok_or("Give the model's URL, like http://127.0.0.1:11434/v1")?;
                let url = address(&url, "chat/completions", key.is_some())?;
                Provider::OpenAi(OpenAi { endpoint: Endpoint::new(url, key, clock.clone()), name })
            }
        };
        Ok(Some(Model { provider, clock, terms: <_>::default() }))
    }
}

fn bedrock(
    name: Option<String>,
    url: Option<String>,
    aws: Option<Connection>,
) -> Result<Bedrock, SetupError> {
    let mut aws = aws.ok_or("Bedrock needs AWS credentials")?;
    if name.is_none() && !SWISS_AND_EU_REGIONS.contains(&aws.region.as_str()) {
        return Err(SetupError(format!(
            "From {}, prompts would leave Switzerland and the EU. Use the region eu-central-2, or \
             name a model as bedrock:ID",
            aws.region
        )));
    }
    if let Some(url) = url {
        address(&url, "", true)?;
        aws.endpoint = Some(url);
    }
    Ok(Bedrock::new(aws, name.unwrap_or(USUAL_BEDROCK_MODEL.into())))
}

fn address(base: &str, path: &str, has_key: bool) -> Result<Url, SetupError> {
    let url = Url::parse(&format!("{}/{path}", base.trim_end_matches('/'))).ok();
    let url = url
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .filter(|url| url.username().is_empty() && url.password().is_none())
        .filter(|url| url.query().is_none() && url.fragment().is_none())
        .ok_or("Write the model's URL like https://host/v1, with no password and no query")?;
    if has_key && url.scheme() == "http" && !url.host_str().is_some_and(senn_http::is_loopback) {
        return Err("The model's key would travel unencrypted. Use an https URL".into());
    }
    Ok(url)
}
