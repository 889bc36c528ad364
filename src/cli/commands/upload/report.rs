//! What has become of each file, and of each table in it.

use senn_core::owner::{Counts, FedTable, Feeding};
use senn_core::{Clock, Code, DocumentId, Time};
use serde::Serialize;

use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, text};

const INDENT: &str = "           ";

/// What has become of one file.
#[derive(Serialize)]
pub struct Outcome {
    pub file_name: String,
    pub status: Status,
    pub document_id: Option<DocumentId>,
    /// Why it failed or was skipped.
    pub error: Option<String>,
    /// What was not read.
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub feeding: Feeding,
    #[serde(skip)]
    pub begun_at: Time,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Uploaded,
    Unchanged,
    Skipped,
    Failed,
}

impl Outcome {
    pub fn new(file_name: String, status: Status, document_id: Option<DocumentId>) -> Self {
        Self {
            file_name,
            status,
            document_id,
            error: None,
            warnings: Vec::new(),
            feeding: Feeding::default(),
            begun_at: Clock::system().now(),
        }
    }

    pub fn unsent(file_name: String, status: Status, cause: impl ToString) -> Self {
        Self { error: Some(cause.to_string()), ..Self::new(file_name, status, None) }
    }

    fn details(&self) -> Vec<String> {
        let Feeding { tables, needs_confirmation, held, .. } = &self.feeding;
        let warnings = self.warnings.iter().map(|warning| format!("Warning: {warning}"));
        // A file with the same bytes may still change the records, after an undo or an upgrade.
        let is_new = self.status != Status::Unchanged
            || self.feeding.change_id.is_some_and(|id| id.made_at() >= self.begun_at);
        let tables =
            tables.iter().zip(1..).flat_map(|(table, number)| describe(table, number, is_new));
        let unconfirmed = needs_confirmation
            .iter()
            .map(|drastic| format!("{drastic} That was left out. To go on, upload it with --yes."));
        let lines = warnings.chain(tables).chain(unconfirmed).chain(text::held(held));
        lines.map(|line| text::one_line(&format!("{INDENT}{line}"))).collect()
    }

    fn line(&self) -> String {
        let cause = self.error.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        text::one_line(&format!("{}{cause}", self.file_name))
    }
}

pub fn report(outcomes: &[Outcome]) -> Result<Report> {
    let with = |status| outcomes.iter().filter(move |outcome| outcome.status == status);
    let (mut lines, mut summary, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    for (status, label) in [
        (Status::Uploaded, "Uploaded"),
        (Status::Unchanged, "Unchanged"),
        (Status::Skipped, "Skipped"),
        (Status::Failed, "Failed"),
    ] {
        let count = with(status).count();
        counts.push((label, count));
        if count > 0 {
            let note = if status == Status::Unchanged { " (free)" } else { "" };
            summary.push(format!("{count} {}{note}", label.to_lowercase()));
        }
        // Failed files are left out here, as the command's error lists them.
        if status != Status::Failed {
            lines.extend(with(status).flat_map(|outcome| {
                [format!("{label:9}  {}", outcome.line())].into_iter().chain(outcome.details())
            }));
        }
    }
    lines.push(format!("{}.", summary.join(", ")));
    let mut report = Report::list("Upload", outcomes, lines.join("\n"))?;
    for (label, count) in counts {
        report.data[label] = count.into();
    }

    let failed: Vec<_> = with(Status::Failed).map(Outcome::line).collect();
    if failed.is_empty() {
        let Some(drastic) = outcomes
            .iter()
            .find_map(|it| Some((&it.file_name, it.feeding.needs_confirmation.as_ref()?)))
        else {
            return Ok(report);
        };
        let message = text::one_line(&format!("{}: {} That was left out.", drastic.0, drastic.1));
        return Err(Failure::new(Code::NeedsConfirmation, message)
            .instructing(
                "If that is meant, repeat the command with --yes. It is not charged again.",
            )
            .after(report));
    }
    let message = format!("These files were not added:\n  {}", failed.join("\n  "));
    Err(Failure::new("upload_failed", message)
        .instructing("Mend them and repeat the command. Unchanged files are not charged again.")
        .after(report))
}

/// What a table became. The counts of one that `is_new` are those of this upload.
fn describe(table: &FedTable, number: usize, is_new: bool) -> Vec<String> {
    let name = table
        .sheet
        .clone()
        .or(table.title.as_deref().map(text::cut))
        .unwrap_or_else(|| format!("Table {number}"));
    let name = format!("{name} ({})", text::count(table.rows as u64, "row"));
    let Some(collection) = table.feeds else {
        return vec![format!("{name} is a table of its own. {}", table.reason).trim_end().into()];
    };
    let Counts { created, updated, unchanged, missing, .. } = table.counts;
    let counts = [
        (created, "created"),
        (updated, "updated"),
        (unchanged, "unchanged"),
        (missing, "missing"),
    ];
    let counts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| is_new && *count > 0)
        .map(|(count, what)| format!(", {count} {what}"))
        .collect();
    let (own, mapped): (Vec<_>, Vec<_>) =
        table.columns.iter().partition(|column| column.field == "extra");
    let mapped: Vec<_> =
        mapped.iter().map(|column| format!("{}={}", column.heading, column.field)).collect();
    let own: Vec<_> = own.iter().map(|column| column.heading.as_str()).collect();
    let columns = [("Fields", mapped.join(", ")), ("Own columns", own.join(", "))];
    let columns = columns
        .into_iter()
        .filter(|(_, listed)| is_new && !listed.is_empty())
        .map(|(label, listed)| format!("  {label}: {listed}"));
    let warnings = table.warnings.iter().map(|warning| format!("  Warning: {warning}"));
    [format!("{name} feeds {collection} as {}{}.", table.reason, counts.concat())]
        .into_iter()
        .chain(columns)
        .chain(warnings)
        .collect()
}
