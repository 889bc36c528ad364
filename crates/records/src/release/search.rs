//! Finds the passages of an index that may tell of a treatment.

use jiff::ToSpan;
use senn_core::DocumentId;
use senn_core::agent::Passage;
use senn_core::text::is_same_title;
use senn_search::{Hit, Index, SearchError};
use senn_store::Gate;

use super::papers::{Hint, Paper, Reading};

impl Reading<'_> {
    /// What the recent documents of `index` say that the journal does not account for, the newest
    /// first. `gates` has their sheets that feed a collection.
    pub fn hints_in(
        &self,
        index: &Index,
        gates: &[Gate],
        passage: impl Fn(Hit) -> Passage,
    ) -> Result<Vec<Hint>, SearchError> {
        let since = self.journal.on.saturating_sub(Self::DAYS.days());
        let is_recent = |document: DocumentId| document.made_at().date_in_zurich() >= since;
        let has_journal = |document: DocumentId, sheet: Option<&str>| {
            let own = gates.iter().filter(|gate| gate.document == document);
            own.flat_map(|gate| &gate.sheets).any(|fed| {
                let titles = fed.sheet.as_deref().zip(sheet);
                fed.is_journal && titles.is_none_or(|(fed, sheet)| is_same_title(fed, sheet))
            })
        };
        let mut hits = index.containing(self.cues(), is_recent)?;
        // Any other sheet of a journal's file may be a journal without headings.
        let fed = gates.iter().map(|gate| gate.document);
        for document in fed.filter(|it| is_recent(*it) && has_journal(*it, None)) {
            let mut beside = index.passages_of(document)?;
            beside.retain(|it| !has_journal(document, it.heading.as_deref()) && !hits.contains(it));
            hits.extend(beside);
        }
        hits.sort_by_key(|hit| std::cmp::Reverse(hit.document_id));
        let papers = hits.into_iter().map(|hit| Paper {
            is_journal: has_journal(hit.document_id, hit.heading.as_deref()),
            is_beside_journal: has_journal(hit.document_id, None),
            passage: passage(hit),
        });
        Ok(papers.flat_map(|paper| self.hints(&paper)).collect())
    }
}
