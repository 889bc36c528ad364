use senn_core::Code;
use senn_core::owner::{self, CheckQuery, Checked, Damage, DocumentOperations, StoredPart};
use serde::Serialize;

use super::reindex::reindex;
use super::shelf::Shelf;
use crate::cli::client::Client;
use crate::cli::consent::agrees;
use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Report, progress_bar, text};

#[derive(clap::Args)]
pub struct Repair {
    #[command(flatten)]
    shelf: Shelf,
    /// Go on even where something cannot be rebuilt, and is given up
    #[arg(long)]
    yes: bool,
    /// Say that rebuilt animals and treatments lack nothing, so that animals can be free again
    #[arg(long)]
    confirm_records: bool,
}

#[derive(Serialize)]
struct Repaired<'a> {
    files: usize,
    damage: &'a [Damage],
    has_unconfirmed_records: bool,
}

impl Repair {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let (operations, senn) = (self.shelf.operations(), client.credentials.program());
        let mut found = check(client, operations).await?;
        if !found.damage.is_empty() && self.confirm_records {
            let refusal =
                Failure::new(Code::InUse, "There is damage, so no records were confirmed.");
            return Err(refusal.instructing(format!("Run `{senn} repair` first.")));
        }
        let yes = self.consent(&found)?;
        if !found.damage.is_empty() || self.confirm_records {
            let confirm_records = self.confirm_records;
            let page = async |cursor| {
                client
                    .call(operations.repair, &owner::Repair { cursor, yes, confirm_records })
                    .await
            };
            found = all_pages("Repairing", page).await?;
        }
        let needs_reindex = |it: &Damage| matches!(it.part, StoredPart::Text | StoredPart::Index);
        if found.damage.iter().any(needs_reindex) {
            reindex(client, operations).await?;
        }

        let headline = match found.damage.is_empty() {
            true => format!("All {} are whole.", text::count(found.files as u64, "stored file")),
            false => "This was damaged, and has been seen to:".into(),
        };
        let report = report(&found, headline, &senn)?;
        if found.damage.is_empty() {
            return Ok(report);
        }
        match &*check(client, operations).await?.damage {
            [] => Ok(report),
            left => {
                Err(Failure::new("repair_incomplete", format!("Still damaged: {}.", names(left)))
                    .instructing("Do what is said above, or delete that and add it anew.")
                    .after(report))
            }
        }
    }

    /// Says whether what cannot be rebuilt may be given up. A copy may still have it.
    fn consent(&self, found: &Checked) -> Result<bool> {
        let lost: Vec<_> = found.damage.iter().filter(|it| !it.can_be_rebuilt).cloned().collect();
        if lost.is_empty() || self.yes {
            return Ok(self.yes);
        }
        let effect = format!("This cannot be rebuilt for certain: {}.", names(&lost));
        if agrees(&effect) {
            return Ok(true);
        }
        let advice =
            "Nothing was changed. If no backup or copy has it, repeat the command with --yes.";
        let plan =
            report(found, "This is damaged, and a repair would do as follows:".into(), "senn")?;
        Err(Failure::new(Code::NeedsConfirmation, effect).instructing(advice).after(plan))
    }
}

async fn check(client: &Client, operations: &DocumentOperations) -> Result<Checked> {
    all_pages("Checking", async |cursor| {
        client.call(operations.check, &CheckQuery { cursor }).await
    })
    .await
}

/// What all the pages of a check or a repair have found.
pub async fn all_pages(
    label: &'static str,
    page_at: impl AsyncFn(Option<String>) -> Result<Checked>,
) -> Result<Checked> {
    let (mut all, progress) = (Checked::default(), progress_bar(label, 0));
    loop {
        let page = page_at(all.next_cursor).await?;
        all.damage.extend(page.damage);
        all = Checked { files: all.files + page.files, damage: all.damage, ..page };
        progress.set_length(all.files as u64);
        progress.set_position(all.files as u64);
        if all.next_cursor.is_none() {
            return Ok(all);
        }
    }
}

/// The first few, for one line.
pub fn names(damage: &[Damage]) -> String {
    const NAMED: usize = 5;
    let mut names: Vec<_> = damage.iter().take(NAMED).map(|it| text::one_line(&it.name)).collect();
    names.extend((damage.len() > NAMED).then(|| format!("and {} more", damage.len() - NAMED)));
    names.join("; ")
}

/// What to do about rebuilt records. `senn` is how the command starts.
pub fn unconfirmed(senn: &str) -> String {
    format!(
        "Animals or treatments may have been lost, so no milk or meat counts as free. Check them, and any \
         block that was left standing, and then run `{senn} repair --confirm-records`."
    )
}

fn report(found: &Checked, headline: String, senn: &str) -> Result<Report> {
    let Checked { files, ref damage, has_unconfirmed_records, .. } = *found;
    let mut lines = vec![headline];
    lines.extend(damage.iter().map(|it| text::one_line(&format!("  {}: {}", it.name, it.remedy))));
    lines.extend(has_unconfirmed_records.then(|| unconfirmed(senn)));
    Report::new("Repair", &Repaired { files, damage, has_unconfirmed_records }, lines.join("\n"))
}
