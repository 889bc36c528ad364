//! Dates in letters, mails and notes: each sentence that names a day after the paper's own, or a
//! period that runs from it.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use senn_core::agent::{AgendaEntry, AgendaKind, Passage, Source};
use senn_core::{DocumentId, Problem};
use senn_german::sentences;
use senn_search::{Index, Memo, SearchError, Segment, try_all};

use super::{days, entry};
use crate::desk::Desk;
use crate::law::is_law;
use crate::question::Question;
use crate::release::{is_on_animals, states_verdict};
use crate::shelf::whole_document;
use crate::tables::spreadsheets;

/// Only the newest papers are read.
const MOST_PAPERS: usize = 300;
const EARLIEST: &str = "Frühestes Fristende, ab Datum des Schreibens";

/// All callers share it, so it has all of a document and nothing of the records.
static DATES: LazyLock<Memo<DocumentId, Vec<Dated>>> = LazyLock::new(Memo::default);

struct Dated {
    entry: AgendaEntry,
    /// The sentence and its paragraph, if it has the words of a verdict on an animal.
    verdict: Option<[String; 2]>,
}

pub fn dates(desk: &Desk) -> Result<Vec<AgendaEntry>, Problem> {
    let mut papers = Vec::new();
    for (document, segment) in desk.documents().into_iter().take(MOST_PAPERS) {
        if desk.may_read_all_of(document) && !spreadsheets(segment)?.contains(&document) {
            papers.push((document, segment));
        }
    }
    let dated = papers
        .into_iter()
        .map(|(document, segment)| DATES.get(segment, document, || read(segment, document)));
    let dated = try_all(dated).map_err(Problem::internal)?;
    // Only the release rule may date the end of a block.
    let journal = LazyLock::new(|| desk.farm.journal(desk.today, desk.today).ok());
    let is_verdict = |[sentence, paragraph]: &[String; 2]| {
        is_on_animals(sentence, paragraph, journal.as_ref(), desk.today)
    };
    let ahead = dated.iter().flat_map(|it| it.iter()).filter(|it| it.entry.day >= desk.today);
    let listed = ahead.filter(|it| !it.verdict.as_ref().is_some_and(is_verdict));
    Ok(listed.map(|it| it.entry.clone()).collect())
}

fn read(segment: &Arc<Segment>, document: DocumentId) -> Result<(Vec<Dated>, usize), SearchError> {
    let hits = Index::new(vec![segment.clone()], &HashSet::new())?.passages_of(document)?;
    let has_tables = segment.attachment(document, senn_tables::ATTACHMENT).is_some();
    let whole = whole_document(Some(segment), document, segment.file_name(document)?);
    let (date, added) = (whole.about.date, whole.added_at.date_in_zurich());
    let (written, mut dated) = (date.unwrap_or(added), Vec::new());
    for hit in hits.iter().filter(|hit| !is_law(hit)) {
        let paragraphs = hit.text.split("\n\n");
        for (sentence, paragraph) in
            paragraphs.flat_map(|all| sentences(all).map(move |it| (it, all)))
        {
            // A table's rows are left to `columns`.
            if has_tables && sentence.starts_with("- ") && sentence.contains(": ") {
                continue;
            }
            let mut title = sentence.trim_start_matches("- ").to_owned();
            let mut days = days::named(sentence, written, date.is_some());
            days.retain(|day| Some(*day) > date);
            if days.is_empty()
                && let Some(end) = date.and_then(|date| days::earliest_end(sentence, date))
            {
                (days, title) = (vec![end], format!("{EARLIEST}: {title}"));
            }
            days.retain(|day| *day >= added);
            if days.is_empty() || is_cited(paragraph, sentence) {
                continue;
            }
            let verdict = states_verdict(&Question::new(sentence, written), true).then(|| {
                [sentence.into(), format!("{} {paragraph}", hit.heading.as_deref().unwrap_or(""))]
            });
            let (heading, page, text) = (hit.heading.clone(), hit.page, sentence.into());
            let source =
                Source::Passage(Passage { heading, page, text, score: hit.score, ..whole.clone() });
            let identity = format!("{} {}", hit.file_name, sentence.replace(char::is_numeric, ""));
            dated.extend(days.into_iter().map(|day| Dated {
                entry: entry::new(AgendaKind::Paper, &identity, day, &title, source.clone()),
                verdict: verdict.clone(),
            }));
        }
    }
    let bytes = |it: &Dated| {
        let verdict: usize = it.verdict.iter().flatten().map(String::len).sum();
        3 * it.entry.title.len() + verdict + size_of_val(it)
    };
    let bytes = dated.iter().map(bytes).sum();
    Ok((dated, bytes))
}

/// Whether a sentence is in a line that a mail quotes with ">". The reply may have changed its
/// date.
fn is_cited(text: &str, sentence: &str) -> bool {
    let before = text.split_once(sentence).map_or("", |it| it.0);
    sentence.starts_with('>')
        || before.rsplit('\n').next().is_some_and(|line| line.starts_with('>'))
}
