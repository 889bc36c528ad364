//! Putting each part of a question to the router, reading wider around its answer, and sharing out the citations.

use std::collections::BTreeSet;
use std::ops::Range;

use senn_core::agent::{Origin, Passage, Source};
use senn_core::{Problem, Scope, WorkspaceId, limits};
use senn_search::{Hit, SearchError};

use super::findings::{Findings, Prose, Section};
use super::gaps;
use super::parts::{QuestionPart, without_orders};
use super::quotes::{self, Harvest, Quote};
use super::references::{self, Reference};
use crate::desk::Desk;
use crate::law::{Tenor, is_law};
use crate::library::Library;
use crate::question::ASKING;
use crate::refusals::Caller;
use crate::release::{self, ReleaseQuestion};
use crate::router::{By, route};
use crate::shelf::Shelf;

/// The citations that are kept for what others refer to, and the references tried to fill them.
const MOST_REFERRED: usize = 3;
const MOST_FOLLOWED: usize = 8;

/// What one part has turned up.
enum Lead {
    Records(String, Vec<Source>),
    Documents(Harvest),
    Refusal(String),
}

impl Library {
    /// What can be cited on `parts`, and the scopes that it took to find out.
    pub(super) async fn gather(
        &self,
        workspace: WorkspaceId,
        may_read: &BTreeSet<Scope>,
        parts: &[QuestionPart],
    ) -> Result<(Findings, BTreeSet<Scope>), Problem> {
        let has_scope = |scope| may_read.contains(&scope);
        let desk = Desk::open(self, workspace, &has_scope, |_| true).await?;
        desk.fetch_all().await?;
        let (mut leads, mut drew_on) = (Vec::new(), BTreeSet::new());
        for part in parts {
            let found = leads_of(&desk, part, &mut drew_on).await?;
            leads.extend(
                found
                    .into_iter()
                    .filter(|lead| part.is_asked || lead.is_answer())
                    .map(|lead| (part, lead)),
            );
        }
        let is_answered = leads.iter().any(|(_, lead)| lead.is_answer());
        let mut findings =
            arrange(&desk.shelf(None, None).await?, leads).map_err(Problem::internal)?;
        for source in &findings.sources {
            if let Source::Passage(passage) = source {
                drew_on.extend(desk.scopes_of(passage));
            }
        }
        if !desk.may_read(Scope::DocumentsRead) {
            let scope = Scope::DocumentsRead;
            findings.gaps.push(format!("Die Dokumente des Betriebs habe ich nicht gelesen: Dem Token fehlt die Berechtigung {scope}."));
        }
        if !is_answered {
            findings = Findings { gaps: findings.gaps, ..Findings::default() };
        }
        Ok((findings, drew_on))
    }
}

/// What records, tables, papers and the law each have on a part, or else why none has anything.
async fn leads_of(
    desk: &Desk<'_>,
    part: &QuestionPart,
    drew_on: &mut BTreeSet<Scope>,
) -> Result<Vec<Lead>, Problem> {
    let papers = desk.papers()?;
    let question = desk.read(&without_orders(&part.query))?;
    let text = &question.text;
    let (routed, tenor) = (route(desk, &question, Caller::Token).await?, Tenor::of(&question));
    let is_topic = !question.has(&ASKING) && !text.contains('?');
    let mut leads = Vec::new();
    if routed.by != By::Quote && !routed.reply.refused {
        drew_on.extend(&routed.reply.scopes);
        leads.push(Lead::Records(routed.reply.text.clone(), routed.reply.sources.clone()));
    }
    // The release rule's verdict stands alone, since a quoted note beside it would seem as
    // reliable.
    if routed.by != By::Rule {
        drew_on.extend(Some(Scope::DocumentsRead).filter(|it| desk.may_read(*it)));
        let law = desk.shelf(Some(Origin::KnowledgeBase), None).await?;
        for shelf in if tenor == Tenor::General { [&law, &papers] } else { [&papers, &law] } {
            let harvest =
                quotes::harvest(&shelf.index, text, is_topic).map_err(Problem::internal)?;
            let Some(closest) = harvest.close.first() else { continue };
            let is_beside_the_point = tenor == Tenor::Fact && is_law(&closest.hit);
            // A note's day of release may be out of date, so the journal's stands before it.
            let quoted: Vec<_> = harvest
                .close
                .iter()
                .chain(&harvest.further)
                .filter(|it| !is_law(&it.hit))
                .map(Quote::text)
                .collect();
            if let Some(asked) =
                ReleaseQuestion::instead_of(&desk.farm, &question, &quoted.join("\n"))
            {
                let verdict = release::tell(
                    desk.for_releases()?,
                    &ReleaseQuestion { is_list: asked.subjects.is_empty(), ..asked },
                    desk.today,
                )?;
                drew_on.extend(&verdict.scopes);
                leads.insert(0, Lead::Records(verdict.text, verdict.sources));
            }
            leads.extend((!is_beside_the_point).then_some(Lead::Documents(harvest)));
        }
    }
    if leads.is_empty() {
        // A refusal also reveals something of the records, so the report needs the scopes to read
        // them.
        drew_on.extend(Scope::READING.into_iter().filter(|it| desk.may_read(*it)));
        leads.push(Lead::Refusal(routed.reply.text.replace('\n', " ")));
    }
    Ok(leads)
}

impl Lead {
    fn is_answer(&self) -> bool {
        match self {
            Self::Records(_, sources) => !sources.is_empty(),
            Self::Documents(_) => true,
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

fn arrange(shelf: &Shelf, leads: Vec<(&QuestionPart, Lead)>) -> Result<Findings, SearchError> {
    let (findings, quoted, references) = Default::default();
    let mut arrangement = Arrangement { shelf, findings, quoted, references };
    let share = ((limits::CITATIONS - MOST_REFERRED) / leads.len().max(1)).max(1);
    let (has_parts, mut further) = (leads.iter().any(|it| it.0 != leads[0].0), Vec::new());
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
        part: &QuestionPart,
        answer: String,
        records: Vec<Source>,
        share: usize,
    ) -> Vec<String> {
        if records.is_empty() {
            return vec![answer.replace('\n', " ")];
        }
        let sources = self.findings.cite(records.into_iter().take(share));
        let (question, prose) = (part.question.clone(), Prose::OfRecords(answer));
        self.findings.sections.push(Section { question, is_asked: part.is_asked, sources, prose });
        Vec::new()
    }

    /// Returns the gaps that are left.
    fn add_quotes(&mut self, part: &QuestionPart, harvest: &Harvest) -> Vec<String> {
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
