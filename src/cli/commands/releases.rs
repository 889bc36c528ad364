//! `senn releases` and `senn confirm`.

use senn_core::agent::{GET_RELEASES, ReadReleases, Verdict};
use senn_core::withdrawal::Produce;
use senn_core::{Nothing, owner};
use senn_records::Date;

use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::output::{Report, text};

#[derive(clap::Args)]
pub struct Releases {
    /// An animal's name or ear tag, or a group such as "Bucht 4" [default: all that are not free]
    animal: Option<String>,
    /// The day, like 2027-03-31 [default: today]
    #[arg(long, value_name = "DAY")]
    on: Option<Date>,
}

#[derive(clap::Args)]
pub struct Confirm {
    /// The block's whole name. Without one, the names are listed
    name: Option<String>,
}

impl Releases {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let releases =
            client.call(&GET_RELEASES, &ReadReleases { animal: self.animal, on: self.on }).await?;
        let verdicts = releases.items.iter().flat_map(|item| {
            let like_meat = |it: &Verdict| {
                item.verdicts.iter().any(|meat| {
                    meat.product == Produce::Meat
                        && (meat.status, meat.free_from) == (it.status, it.free_from)
                })
            };
            item.verdicts
                .iter()
                .filter(move |it| it.product != Produce::Organs || !like_meat(it))
                .map(|verdict| verdict.text.clone())
        });
        let none = (releases.items.is_empty() && releases.doubts.is_empty())
            .then(|| "Keine laufende Absetzfrist erfasst.".into());
        let more = (releases.omitted > 0).then(|| format!("… und {} weitere.", releases.omitted));
        let doubts =
            releases.doubts.iter().map(|doubt| format!("Bei allen Tieren nicht sicher: {doubt}."));
        let lines: Vec<_> = verdicts
            .chain(none)
            .chain(more)
            .chain(doubts)
            .chain([releases.journal.clone()])
            .collect();
        Report::new("Releases", &releases, lines.join("\n"))
    }
}

impl Confirm {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let Some(name) = self.name else {
            let holds = client.call(&owner::LIST_HOLDS, &Nothing {}).await?.items;
            let names: Vec<_> = holds.iter().map(|hold| hold.name.clone()).collect();
            let text = if holds.is_empty() {
                "No block is left standing.".into()
            } else {
                text::held(&names).join("\n")
            };
            return Report::list("HoldList", &holds, text);
        };
        let change = client.call(&owner::CONFIRM_HOLD, &owner::Confirm { name }).await?;
        let line = format!(
            "{} blocks no longer. `senn undo {}` takes that back.",
            change.subject, change.id
        );
        Report::new("HoldConfirmed", &change, text::one_line(&line))
    }
}
