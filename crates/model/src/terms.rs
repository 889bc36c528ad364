//! What models disagree on. Senn asks on its usual terms, and gives way where a refusal names one,
//! so that it needs no list of models.

/// A limit on tokens also counts what a model thinks before it writes.
const THINKING_TOKENS: u32 = 8_000;

/// How a request is put.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// The limit is `max_completion_tokens`. GPT-5 refuses the old name, and Ollama ignores this one.
    pub has_new_limit_name: bool,
    /// Reasoning is switched off, without which GPT-5.6 calls no tools.
    pub forbids_reasoning: bool,
    /// Claude is not asked to think briefly, which older models cannot be.
    pub omits_effort: bool,
    /// There is no room to think, since the model or its context cannot hold that much.
    pub is_tight: bool,
}

impl Terms {
    pub fn limit(self, reply_tokens: u32) -> u32 {
        reply_tokens.saturating_add(if self.is_tight { 0 } else { THINKING_TOKENS })
    }

    /// Other terms that may meet a refusal. Each is tried once.
    pub fn after(self, refusal: &str) -> Option<Self> {
        let refusal = refusal.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|words| refusal.contains(words));
        if says(&["reasoning_effort"]) && !self.forbids_reasoning {
            Some(Self { forbids_reasoning: true, ..self })
        } else if says(&["effort", "output_config"]) && !self.omits_effort {
            Some(Self { omits_effort: true, ..self })
        } else if says(&["max_completion_tokens"])
            && says(&["unsupported", "not supported"])
            && !self.has_new_limit_name
        {
            Some(Self { has_new_limit_name: true, ..self })
        } else if says(&["max_tokens", "maxtokens", "completion", "maximum tokens"])
            && !self.is_tight
        {
            Some(Self { is_tight: true, ..self })
        } else {
            None
        }
    }

    /// Those that hold for the next conversation too, which may be shorter.
    pub fn lasting(self) -> Self {
        Self { is_tight: false, ..self }
    }
}
