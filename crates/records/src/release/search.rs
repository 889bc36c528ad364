//! Finds the passages of an index that may tell of a treatment.

use senn_core::DocumentId;
use senn_core::agent::Passage;
use senn_core::text::is_same_title;
use senn_search::{Hit, Index, SearchError, try_all};
use senn_store::Gate;

use super::papers::{Hint, Paper, Reading};

impl Reading<'_> {
    /// What the documents of `index` say that still counts and that the journal does not account
    /// for, the newest first. `gates` has their sheets that feed a collection.
    pub fn hints_in(
        &self,
        index: &Index,
        gates: &[Gate],
        passage: impl Fn(Hit) -> Passage,
    ) -> Result<Vec<Hint>, SearchError> {
        let age = |document: DocumentId| {
            (self.journal.on - document.made_at().date_in_zurich()).get_days()
        };
        let is_recent = |document| age(document) <= Self::DAYS;
        let is_older = |document| (Self::DAYS + 1..=Self::LONGEST_DAYS).contains(&age(document));
        let has_journal = |document: DocumentId, sheet: Option<&str>| {
            let own = gates.iter().filter(|gate| gate.document == document);
            own.flat_map(|gate| &gate.sheets).any(|fed| {
                let titles = fed.sheet.as_deref().zip(sheet);
                fed.is_journal && titles.is_none_or(|(fed, sheet)| is_same_title(fed, sheet))
            })
        };
        let found = [
            index.containing(self.cues(), is_recent),
            index.containing(Self::cues_of_periods(), is_older),
        ];
        let mut hits = try_all(found.into_iter())?.concat();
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
