use senn_core::agent::{
    GET_RESEARCH, NewResearch, PollResearch, Progress, ResearchStep, START_RESEARCH,
};

use crate::cli::client::Client;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, spinner};

/// Short enough to show progress, and long enough for the rate limit, where it counts as ten.
const WAIT_SECONDS: u64 = 3;

#[derive(clap::Args)]
pub struct Research {
    /// The question. A report is charged, and refunded if it fails
    #[arg(required_unless_present = "job")]
    question: Vec<String>,
    /// Wait for a report that was started earlier and print it, free of charge
    #[arg(long, value_name = "JOB_ID", conflicts_with = "question")]
    job: Option<String>,
}

impl Research {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let input = NewResearch { question: self.question.join(" ") };
        let job = match self.job {
            Some(job) => job,
            None => client.call(&START_RESEARCH, &input).await?.job_id.to_string(),
        };
        let poll = PollResearch { job_id: job.clone(), wait: Some(WAIT_SECONDS) };
        let spinner = spinner(format!("{job}: {}", describe(None)));
        let senn = client.credentials.program();
        // The report is paid for, so whoever loses it here must be able to get it back.
        let resumable = |failure: Failure| match input.question.as_str() {
            "" => failure,
            _ => failure.instructing(format!("Get the report with `{senn} research --job {job}`.")),
        };
        loop {
            let research = client.call(&GET_RESEARCH, &poll).await.map_err(resumable)?;
            if let Some(error) = research.error {
                return Err(Failure::new("research_failed", error));
            }
            if let Some(text) = &research.report {
                let note = research.recognised_citations().map(|numbers| {
                    format!("\n\n{numbers}: text recognised in a picture. A figure may be misread.")
                });
                let text = text.trim_end().to_owned() + &note.unwrap_or_default();
                return Report::new("Research", &research, text);
            }
            spinner.set_message(format!("{job}: {}", describe(research.progress)));
        }
    }
}

fn describe(progress: Option<Progress>) -> String {
    let Some(Progress { step, sections_written, sections }) = progress else {
        return "waiting for a worker".into();
    };
    match step {
        ResearchStep::Planning => "planning".into(),
        ResearchStep::Searching => "searching".into(),
        ResearchStep::Writing => format!("{sections_written} of {sections} sections written"),
    }
}
