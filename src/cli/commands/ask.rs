use senn_core::agent::{ASK, Question, Source};

use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Ask {
    /// The question. A refusal for which no model ran is free
    #[arg(required = true)]
    question: Vec<String>,
    /// Follow up the answer with this id
    #[arg(long, value_name = "MESSAGE_ID")]
    after: Option<String>,
}

impl Ask {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let question =
            Question { question: self.question.join(" "), previous_message_id: self.after };
        let answer = client.call(&ASK, &question).await?;
        let lead = if answer.nearest.is_empty() { "" } else { "These may help:\n" };
        let note = if answer.model_failed {
            "The model failed, so this is the answer without it.\n"
        } else {
            ""
        };
        let sources =
            (1..).zip(answer.sources.iter().chain(&answer.nearest)).map(|(number, found)| {
                match found {
                    Source::Passage(passage) => text::source(number, passage),
                    Source::Record(record) => text::one_line(&format!(
                        "[{number}] {} › {}",
                        record.collection, record.title
                    )),
                }
            });
        let text =
            format!("{note}{}\n\n{lead}{}", answer.answer, sources.collect::<Vec<_>>().join("\n"));
        let text = format!("{}\n\nTo follow up: --after {}", text.trim_end(), answer.message_id);
        Report::new("Answer", &answer, text)
    }
}
