//! Dates in letters, mails and notes: each sentence that names a day after the paper's own.

use std::sync::LazyLock;

use jiff::civil::Date;
use senn_core::agent::{AgendaEntry, AgendaKind, Passage, Source};
use senn_core::{DocumentId, Problem};
use senn_german::sentences;
use senn_search::{Memo, SearchError, Segment, try_all};
use senn_tables::values::days_in_text::days_in;

use super::entry;
use crate::desk::Desk;
use crate::law::is_law;
use crate::question::Question;
use crate::release::states_verdict;
use crate::shelf::Shelf;

/// Only the newest papers are read.
const MOST_PAPERS: usize = 300;
/// A longer document is skipped, as it is probably a manual or a law.
const MOST_PASSAGES: usize = 40;

static DATES: LazyLock<Memo<DocumentId, Vec<AgendaEntry>>> = LazyLock::new(Memo::default);

pub fn dates(desk: &Desk) -> Result<Vec<AgendaEntry>, Problem> {
    let papers = desk.papers()?;
    let newest = desk.documents().into_iter().take(MOST_PAPERS);
    // Skip documents with a sheet that needs a collection's scope: all callers share the cache.
    let dated = newest.filter(|(document, _)| !desk.has_fed_sheets(*document)).map(
        |(document, segment)| DATES.get(segment, document, || read(&papers, segment, document)),
    );
    let dated = try_all(dated).map_err(Problem::internal)?;
    Ok(dated.iter().flat_map(|it| it.iter()).filter(|it| it.day >= desk.today).cloned().collect())
}

fn read(
    papers: &Shelf,
    segment: &Segment,
    document: DocumentId,
) -> Result<(Vec<AgendaEntry>, usize), SearchError> {
    let (hits, mut entries) = (papers.index.passages_of(document)?, Vec::new());
    let has_tables = segment.attachment(document, senn_tables::ATTACHMENT).is_some();
    for hit in hits.iter().filter(|hit| hits.len() <= MOST_PASSAGES && !is_law(hit)) {
        let passage = papers.passage(hit.clone());
        let written = passage.about.date.unwrap_or(passage.added_at.date_in_zurich());
        for sentence in sentences(&hit.text) {
            // A table's rows are left to `columns`.
            let is_row = has_tables && sentence.starts_with("- ") && sentence.contains(": ");
            let days: Vec<Date> = days_in(sentence)
                .into_iter()
                .filter_map(|day| {
                    day.date().or_else(|| meant(day, written, passage.about.date.is_some()))
                })
                .collect();
            // Skip sentences on the end of a block too: only the release rule may date that.
            if days.is_empty()
                || is_row
                || is_cited(&hit.text, sentence)
                || states_verdict(&Question::new(sentence, written), true)
            {
                continue;
            }
            let source = Source::Passage(Passage { text: sentence.into(), ..passage.clone() });
            let identity = format!("{} {}", hit.file_name, sentence.replace(char::is_numeric, ""));
            let ahead =
                days.into_iter().filter(|day| *day > written || passage.about.date.is_none());
            entries.extend(ahead.map(|day| {
                entry::new(
                    AgendaKind::Paper,
                    &identity,
                    day,
                    sentence.trim_start_matches("- "),
                    source.clone(),
                )
            }));
        }
    }
    let bytes = entries.iter().map(|it| 3 * it.title.len() + size_of_val(it)).sum();
    Ok((entries, bytes))
}

/// Gives a day without a year the year that is nearest to `written`. In an undated paper, one that
/// is 90 days ahead or more is dropped, as it may be a diary's entry from last year.
fn meant(
    day: senn_tables::values::days_in_text::Day,
    written: Date,
    is_dated: bool,
) -> Option<Date> {
    day.nearest(written).filter(|day| is_dated || (*day - written).get_days() < 90)
}

/// Whether a sentence is in a line that a mail quotes with ">". The reply may have changed its
/// date.
fn is_cited(text: &str, sentence: &str) -> bool {
    let before = text.split_once(sentence).map_or("", |it| it.0);
    sentence.starts_with('>')
        || before.rsplit('\n').next().is_some_and(|line| line.starts_with('>'))
}
