use senn_core::agent::{self, SEARCH};

use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Search {
    /// Words, or a question
    #[arg(required = true)]
    words: Vec<String>,
    /// How many passages to show [default: 10]
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Leave the knowledge base out
    #[arg(long)]
    own: bool,
}

impl Search {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let input = agent::Search {
            q: self.words.join(" "),
            limit: self.limit,
            origin: self.own.then_some(agent::Origin::Workspace),
            document: None,
        };
        let hits = client.call(&SEARCH, &input).await?.items;
        let shown = (1..).zip(&hits).map(|(number, hit)| {
            format!("{}\n    {}", text::source(number, hit), hit.text.replace('\n', "\n    "))
        });
        let shown = shown.collect::<Vec<_>>().join("\n\n");
        let text = if hits.is_empty() { "Nothing was found.".into() } else { shown };
        Report::list("SearchResults", &hits, text)
    }
}
