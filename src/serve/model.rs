use std::env;

use anyhow::{Result, anyhow};
use senn_core::Clock;
use senn_model::{Model, ModelChoice, ModelSettings};
use senn_store::{Connection, KeySource};

/// Which language model to use.
#[derive(Clone, clap::Args)]
pub struct ModelOptions {
    /// The language model: none, bedrock, bedrock:ID, anthropic:NAME or openai:NAME. Its API key is
    /// read from SENN_MODEL_KEY
    #[arg(long, default_value = "none")]
    model: ModelChoice,
    /// The model's server, such as http://127.0.0.1:11434/v1 for Ollama
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
}

impl ModelOptions {
    pub fn model(self) -> Result<Option<Model>> {
        let aws = matches!(self.model, ModelChoice::Bedrock(_)).then(Connection::from_environment);
        let aws = aws.transpose().map_err(|cause| anyhow!("Bedrock cannot be used: {cause}"))?;
        let key = env::var("SENN_MODEL_KEY").ok().filter(|key| !key.is_empty());
        let key = key.map(|key| KeySource::given(key.into()));
        let settings = ModelSettings { choice: self.model, url: self.model_url, key, aws };
        Ok(settings.model(Clock::system())?)
    }
}
