//! Putting each part of a question to the records or the documents, and sharing out the citations.

use std::collections::BTreeSet;
use std::ops::Range;

use senn_core::agent::{Passage, RecordSource, Source};
use senn_core::{Collection, Problem, Scope, WorkspaceId, limits};
use senn_search::{Hit, SearchError};

use super::findings::{Findings, Prose, Section};
use super::gaps;
use super::parts::Part;
use super::quotes::{self, Harvest, Quote};
use super::references::{self, Reference};
use crate::library::{Shelf, scopes_of};
use crate::{Library, Reply, ask_records};

/// The citations that are kept for what others refer to, and the references tried to fill them.
const MOST_REFERRED: usize = 3;
const MOST_FOLLOWED: usize = 8;

/// What one part has turned up.
enum Lead {
    Records(String, Vec<RecordSource>),
    Documents(Harvest),
    Refusal(String),
}

impl Library {
    /// What can be cited on `parts`, and the scopes that it took to find out.
    pub(super) async fn gather(
        &self,
        workspace: WorkspaceId,
        may_read: &BTreeSet<Scope>,
        parts: &[Part],
    ) -> Result<(Findings, BTreeSet<Scope>), Problem> {
        let heads = self.store.heads(workspace).await?;
        let with_own = may_read.contains(&Scope::DocumentsRead);
        let is_readable = |collection: Collection| may_read.contains(&collection.scope());
        let farm = self.farms.open(&heads.records, is_readable).await?;
        let has_scope = |scope| may_read.contains(&scope);
        let farm = self.with_papers(farm, &heads, &has_scope).await?;
        let shelf = self.shelf(&heads, &has_scope).await?;
        let harvest =
            |part: &Part| quotes::harvest(&shelf.index, &part.query).map_err(Problem::internal);

        let (mut leads, mut drew_on) = (Vec::new(), BTreeSet::new());
        for part in parts {
            let lead = match ask_records(&farm, &part.query, self.store.now().date_in_zurich()) {
                Reply::Answered { answer, sources, passages, scopes } => {
                    drew_on.extend(
                        scopes
                            .into_iter()
                            .chain(passages.iter().flat_map(|it| scopes_of(&heads.index, it))),
                    );
                    Lead::Records(answer, sources)
                }
                Reply::NotAboutRecords => Lead::Documents(harvest(part)?),
                Reply::Refused { reason, unless_documents_have: words } => {
                    let harvest = harvest(part)?;
                    let hits: Vec<_> = harvest.close.iter().map(|it| it.hit.clone()).collect();
                    if !words.is_empty()
                        && harvest.doubt.is_none()
                        && crate::mentions::mention_all(&hits, &words)
                    {
                        Lead::Documents(harvest)
                    } else {
                        // That a name is in no record is news too.
                        let read = Collection::ALL.into_iter().filter(|it| is_readable(*it));
                        drew_on.extend(read.map(Collection::scope));
                        Lead::Refusal(reason)
                    }
                }
            };
            if part.is_asked || lead.is_answer() {
                leads.push((part, lead));
            }
        }

        let has_searched = leads.iter().any(|(_, lead)| matches!(lead, Lead::Documents(_)));
        let mut findings = arrange(&shelf, leads).map_err(Problem::internal)?;
        for source in &findings.sources {
            if let Source::Passage(passage) = source {
                drew_on.extend(scopes_of(&heads.index, passage));
            }
        }
        if has_searched && with_own {
            drew_on.insert(Scope::DocumentsRead);
        } else if has_searched {
            findings.gaps.push(format!(
                "Die Dokumente des Betriebs habe ich nicht gelesen: Dem Token fehlt die Berechtigung {}.",
                Scope::DocumentsRead
            ));
        }
        Ok((findings, drew_on))
    }
}

impl Lead {
    fn is_answer(&self) -> bool {
        match self {
            Self::Records(_, sources) => !sources.is_empty(),
            Self::Documents(harvest) => harvest.doubt.is_none(),
            Self::Refusal(_) => false,
        }
    }
}

/// Findings as they are put together.
struct Arrangement<'a> {
    shelf: &'a Shelf,
    findings: Findings,
    quoted: Vec<Quote>,
    /// What is pointed to, and from where unless that is the question.
    references: Vec<(Reference, Option<Hit>)>,
}

fn arrange(shelf: &Shelf, leads: Vec<(&Part, Lead)>) -> Result<Findings, SearchError> {
    let (findings, quoted, references) = Default::default();
    let mut arrangement = Arrangement { shelf, findings, quoted, references };
    let share = (limits::CITATIONS - MOST_REFERRED) / leads.len().max(1);
    let (has_parts, mut further) = (leads.len() > 1, Vec::new());
    for (part, lead) in leads {
        let gaps = match lead {
            Lead::Refusal(reason) => vec![reason],
            Lead::Records(answer, sources) => arrangement.add_records(part, answer, sources, share),
            Lead::Documents(mut harvest) => {
                let surplus = harvest.close.split_off(share.min(harvest.close.len()));
                let gaps = arrangement.add_quotes(part, &harvest);
                further.extend(surplus.into_iter().chain(harvest.further).enumerate());
                gaps
            }
        };
        let named = |gap| if has_parts { format!("«{}» – {gap}", part.question) } else { gap };
        arrangement.findings.gaps.extend(gaps.into_iter().map(named));
    }
    arrangement.follow_references()?;
    // Each part's best comes before any part's second.
    further.sort_by_key(|(rank, _)| *rank);
    arrangement.findings.further = arrangement.cite(further.into_iter().map(|(_, quote)| quote));
    Ok(arrangement.findings)
}

impl Arrangement<'_> {
    /// Returns the gaps that are left.
    fn add_records(
        &mut self,
        part: &Part,
        answer: String,
        records: Vec<RecordSource>,
        share: usize,
    ) -> Vec<String> {
        if records.is_empty() {
            return vec![answer];
        }
        let sources = self.findings.cite(records.into_iter().take(share).map(Source::Record));
        let (question, prose) = (part.question.clone(), Prose::OfRecords(answer));
        self.findings.sections.push(Section { question, is_asked: part.is_asked, sources, prose });
        Vec::new()
    }

    /// Returns the gaps that are left.
    fn add_quotes(&mut self, part: &Part, harvest: &Harvest) -> Vec<String> {
        let asked = references::references(&part.question).into_iter();
        self.references.extend(asked.filter(|it| it.act.is_some()).map(|it| (it, None)));
        for quote in &harvest.close {
            let found = references::references(quote.text()).into_iter();
            self.references.extend(found.map(|reference| (reference, Some(quote.hit.clone()))));
        }
        let sources = self.cite(harvest.close.iter().cloned());
        let is_repeat = sources.is_empty() && !harvest.close.is_empty();
        if !sources.is_empty() {
            let question = part.question.clone();
            self.findings.sections.push(Section {
                question,
                is_asked: part.is_asked,
                sources,
                prose: Prose::Unwritten,
            });
        }
        if !part.is_asked {
            return Vec::new();
        }
        let mut gaps = gaps::of(&part.question, harvest);
        gaps.extend(is_repeat.then(|| "Dazu passen nur Stellen, die oben zitiert sind.".into()));
        gaps
    }

    fn follow_references(&mut self) -> Result<(), SearchError> {
        let (mut targets, mut missing) = (Vec::new(), BTreeSet::new());
        for (reference, from) in self.references.iter().take(MOST_FOLLOWED) {
            let place = from.as_ref().map_or("der Frage", |from| &from.file_name);
            match references::follow(&self.shelf.index, reference, from.as_ref())? {
                Some(target) => targets.push(target),
                None => _ = missing.insert(format!("{reference} (genannt in {place})")),
            }
        }
        if !missing.is_empty() {
            let missing = Vec::from_iter(missing).join("; ");
            self.findings
                .gaps
                .push(format!("Diesen Verweisen konnte ich nicht folgen: {missing}."));
        }
        targets.retain(|target| !self.quoted.iter().any(|quote| quote.repeats(target)));
        self.findings.referred = self.cite(targets.into_iter().take(MOST_REFERRED));
        Ok(())
    }

    /// Cites those that are new, while there is room.
    fn cite(&mut self, quotes: impl Iterator<Item = Quote>) -> Range<usize> {
        let mut sources = Vec::new();
        for quote in quotes {
            let has_room = self.findings.sources.len() + sources.len() < limits::CITATIONS;
            if has_room && !self.quoted.iter().any(|earlier| earlier.repeats(&quote)) {
                let text = quote.text().to_owned();
                sources.push(Source::Passage(Passage {
                    text,
                    ..self.shelf.passage(quote.hit.clone())
                }));
                self.quoted.push(quote);
            }
        }
        self.findings.cite(sources)
    }
}
