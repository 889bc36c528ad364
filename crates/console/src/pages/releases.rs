//! Verdicts as a page shows them: a badge each, above the rule's own words.

use senn_core::agent::{GET_RELEASES, Release, ReleaseStatus, Releases, Verdict};
use senn_core::withdrawal::Produce;
use senn_core::{Code, Problem};
use serde_json::json;

use crate::german;
use crate::visit::Owner;

/// Today's, of one animal or of all that are not free. There are none without a journal.
pub async fn read(owner: &Owner<'_>, animal: Option<&str>) -> Result<Option<Releases>, Problem> {
    owner.run_unless(Code::NoJournal, &GET_RELEASES, json!({"animal": animal})).await
}

pub fn unfree(release: &Release) -> Vec<&Verdict> {
    let is_unfree =
        |it: &&Verdict| matches!(it.status, ReleaseStatus::Blocked | ReleaseStatus::Uncertain);
    release.verdicts.iter().filter(is_unfree).collect()
}

pub fn headline(verdict: &Verdict) -> String {
    let product = match verdict.product {
        Produce::Milk => "Milch",
        Produce::Meat => "Fleisch",
        Produce::Organs => "Organe",
        Produce::Eggs => "Eier",
    };
    let last_day = verdict.free_from.and_then(|first| first.yesterday().ok()).map(german::date);
    match (verdict.status, last_day) {
        (ReleaseStatus::Blocked, Some(last)) if verdict.certain => {
            format!("{product} gesperrt bis {last}")
        }
        (ReleaseStatus::Blocked, Some(last)) => format!("{product} gesperrt bis mindestens {last}"),
        (ReleaseStatus::Blocked, None) => format!("{product} gesperrt"),
        (ReleaseStatus::Uncertain, _) => format!("{product} nicht sicher"),
        (ReleaseStatus::Free, _) => format!("{product} frei"),
        (ReleaseStatus::NoneRecorded, _) => format!("{product}: keine laufende Frist erfasst"),
    }
}

pub fn tone(verdict: &Verdict) -> &'static str {
    match verdict.status {
        ReleaseStatus::Blocked => "bad",
        ReleaseStatus::Uncertain => "busy",
        ReleaseStatus::Free => "good",
        ReleaseStatus::NoneRecorded => "",
    }
}
