use senn_core::agent::{AgendaEntry, GET_AGENDA, ReadAgenda, Source};
use senn_records::Date;

use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Agenda {
    /// The first day, like 2027-03-31 [default: today, and all that is overdue]
    #[arg(long, value_name = "DAY")]
    from: Option<Date>,
    /// The last day [default: 30 days later]
    #[arg(long, value_name = "DAY")]
    to: Option<Date>,
}

impl Agenda {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let agenda = client.call(&GET_AGENDA, &ReadAgenda { from: self.from, to: self.to }).await?;
        let more = (agenda.omitted > 0).then(|| format!("… and {} more.", agenda.omitted));
        let lines: Vec<_> = agenda.items.iter().map(line).chain(more).collect();
        let text = if lines.is_empty() { "Nothing is due.".into() } else { lines.join("\n") };
        Report::new("Agenda", &agenda, text)
    }
}

fn line(entry: &AgendaEntry) -> String {
    let source = match &entry.source {
        Source::Passage(passage) => passage.file_name.clone(),
        Source::Record(record) => record.collection.to_string(),
    };
    let facts = [
        entry.who.clone(),
        entry.amount_chf.map(|it| format!("CHF {it:.2}")),
        entry.overdue.then(|| "overdue".into()),
        Some(source),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    text::one_line(&format!("{}  {} ({})", entry.day, entry.title, facts.join(", ")))
}
