//! One way for every question. Each kind of source that could hold the answer is asked, and the
//! surest answer stands:
//!
//! 1. the release rule, whose verdict nothing overrules;
//! 2. a table that accounts for every word;
//! 3. the farm's papers;
//! 4. a table that nearly does, or that could have had such a row and has none;
//! 5. the knowledge base, which comes first if the question asks for the rule.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::agent::{Origin, Source};
use senn_core::{Problem, Scope};
use senn_german::calendar::month_in_sentence;
use senn_german::split_words;
use senn_records::Farm;
use senn_search::Segment;
use senn_tables::values::days_in_text::days_in;

use crate::agenda;
use crate::desk::Desk;
use crate::frames::{self, View};
use crate::law::{Tenor, is_law, is_provision};
use crate::lookup::{Grade, Lookup, Miss, Understood, look_up};
use crate::question::{Cue, Question, Word, declared};
use crate::quote::{Quoted, quote_among};
use crate::refusals::{self, Caller};
use crate::release::{self, ReleaseQuestion};
use crate::reply::Reply;
use crate::shelf::Shelf;

/// With more files that have tables, only those that a search finds are tried as tables.
const MOST_FILES: usize = 64;
const MOST_NEAREST: usize = 3;
/// Asked what must be, a law stands before a paper only if it is so much likelier, in log-odds.
const LEAD_OF_A_LAW: f32 = 1.5;
/// Beside a paper of more confidence, the law is not fetched.
const BEYOND_ANY_LAW: f32 = 1.0;
/// Where a question may as well be about the farm, whose papers say nothing, a law needs so much.
const LEAST_FOR_UNASKED_LAW: f32 = 0.4;

/// A reply, and where it is from.
pub struct Routed {
    pub reply: Reply,
    pub by: By,
    /// What a table made of the question, if one did.
    pub understood: Option<Understood>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    /// No source could do better, as with a wish or a release.
    Rule,
    Table(Grade),
    Quote,
    Nothing,
}

/// The reply of a farm that has these records and no files.
pub fn ask_records(farm: &Farm, question: &str, today: Date) -> Result<Reply, Problem> {
    let desk = Desk::of_records(farm.clone(), today);
    let question = desk.read(question)?;
    let mut search = Search::new(&desk, &question, Caller::Token)?;
    let routed = search.by_rule()?.map_or_else(|| search.on_the_farm(), |it| Ok(Some(it)))?;
    Ok(search.conclude(routed)?.reply)
}

pub async fn route(
    desk: &Desk<'_>,
    question: &Question,
    caller: Caller,
) -> Result<Routed, Problem> {
    let mut search = Search::new(desk, question, caller)?;
    if let Some(routed) = search.by_rule()? {
        return Ok(routed);
    }
    let asks_for_law = search.tenor == Tenor::General && question.has(&[Cue::Norm]);
    let mut routed = if asks_for_law { search.in_the_law().await? } else { None };
    if routed.is_none() {
        routed = search.on_the_farm()?;
    }
    let may_be_outdone = matches!(search.tenor, Tenor::General | Tenor::Rule)
        && routed.as_ref().is_some_and(|it| it.by == By::Quote)
        && search.confidence < BEYOND_ANY_LAW;
    if (routed.is_none() || may_be_outdone) && !asks_for_law {
        routed = search.in_the_law().await?.or(routed);
    }
    if question.adds_a_legal_question()
        && let Some(half) = routed.take()
    {
        search.reasons = vec![refusals::TWO_QUESTIONS.into()];
        search.nearest = half.reply.sources;
    }
    search.conclude(routed)
}

pub fn quotation(quoted: Quoted, shelf: &Shelf) -> Reply {
    let sources: Vec<_> =
        quoted.sources.into_iter().map(|hit| Source::Passage(shelf.passage(hit))).collect();
    let is_recognised = |it: &Source| matches!(it, Source::Passage(it) if it.about.recognised);
    let may_be_misread = sources.iter().any(is_recognised);
    let mut reply =
        Reply { text: quoted.answer, sources, refused: quoted.refused, ..Reply::default() };
    reply.say_if(
        may_be_misread,
        "Das ist aus einem Bild gelesen. Prüfen Sie Zahlen und Daten am Original.",
    );
    reply
}

/// A question on its way, with why the sources so far had no answer.
struct Search<'a> {
    desk: &'a Desk<'a>,
    question: &'a Question,
    caller: Caller,
    tenor: Tenor,
    papers: Shelf,
    reasons: Vec<String>,
    nearest: Vec<Source>,
    table_has_all_words: bool,
    /// That of the quote that was accepted last.
    confidence: f32,
}

impl<'a> Search<'a> {
    fn new(desk: &'a Desk<'a>, question: &'a Question, caller: Caller) -> Result<Self, Problem> {
        Ok(Self {
            desk,
            question,
            caller,
            tenor: Tenor::of(question),
            papers: desk.papers()?,
            reasons: Vec::new(),
            nearest: Vec::new(),
            table_has_all_words: false,
            confidence: f32::NEG_INFINITY,
        })
    }

    fn by_rule(&self) -> Result<Option<Routed>, Problem> {
        let Self { desk, question, .. } = self;
        let routed = |reply, by| Ok(Some(Routed { reply, by, understood: None }));
        if question.is_wish() {
            return routed(Reply::refusal(refusals::READ_ONLY), By::Rule);
        }
        match ReleaseQuestion::of(&desk.farm, question)
            .map(|asked| release::tell(desk.for_releases()?, &asked, desk.today))
        {
            Some(Err(Problem { scope: Some(scope), .. })) => {
                routed(Reply::refusal(self.caller.missing(scope)), By::Rule)
            }
            Some(reply) => routed(reply?, By::Rule),
            None if question.is_foreign() => routed(Reply::refusal(refusals::FOREIGN), By::Nothing),
            None => Ok(None),
        }
    }

    /// No paper and no table may say when an animal's milk or meat is free. The agenda has the journal's days.
    fn conclude(&mut self, routed: Option<Routed>) -> Result<Routed, Problem> {
        let Self { desk, question, .. } = *self;
        let Some(routed) = routed else { return Ok(self.refusal()) };
        let is_journals =
            routed.by == By::Rule || routed.understood.as_ref().is_some_and(|it| it.is_of_agenda);
        let is_of_work = |it: &Source| matches!(it, Source::Record(it) if it.collection == senn_core::Collection::WorkItems);
        let is_journals = is_journals || routed.reply.sources.iter().all(is_of_work);
        let is_law = routed
            .reply
            .sources
            .iter()
            .any(|it| matches!(it, Source::Passage(it) if it.origin == Origin::KnowledgeBase || it.heading.as_deref().is_some_and(is_provision)));
        match ReleaseQuestion::instead_of(&desk.farm, question, &routed.reply.text)
            .filter(|_| !is_journals && !is_law)
        {
            Some(asked) if asked.subjects.is_empty() => {
                self.reasons = vec![refusals::ONLY_THE_JOURNAL.into()];
                Ok(self.refusal())
            }
            Some(asked) => Ok(Routed {
                reply: release::tell(desk.for_releases()?, &asked, desk.today)?,
                by: By::Rule,
                understood: None,
            }),
            None => Ok(routed),
        }
    }

    fn on_the_farm(&mut self) -> Result<Option<Routed>, Problem> {
        let table = if self.tenor == Tenor::General { None } else { self.in_tables()? };
        if table
            .as_ref()
            .is_some_and(|it| matches!(it.by, By::Table(Grade::Sure | Grade::Complete)))
        {
            return Ok(table);
        }
        let quoted =
            quote_among(&self.papers.index, &self.question.text, self.tenor != Tenor::General)
                .map_err(Problem::internal)?;
        // A sentence that has the words of a ranking or an average is seldom about the farm's own rows.
        let is_for_table = self.question.has(&[Cue::Most, Cue::Least, Cue::Mean])
            && self.tenor != Tenor::Rule
            && (table.is_some() || self.table_has_all_words);
        let quote = self.accept(quoted, None).filter(|_| !is_for_table);
        let is_missing = table
            .as_ref()
            .is_some_and(|it| matches!(it.by, By::Table(Grade::Missing | Grade::Unsure)));
        if let Some(missing) = table.as_ref().filter(|_| is_missing) {
            self.reasons.insert(
                0,
                if missing.reply.refused {
                    missing.reply.text.clone()
                } else {
                    refusals::UNSURE.into()
                },
            );
            self.nearest.extend(missing.reply.sources.iter().take(1).cloned());
        }
        Ok(quote.or(table.filter(|_| !is_missing)))
    }

    fn in_tables(&mut self) -> Result<Option<Routed>, Problem> {
        let Self { desk, question, .. } = *self;
        let files = desk.own_files()?;
        let has_tables = |(id, segment): &&(_, &Arc<Segment>)| {
            segment.attachment(*id, senn_tables::ATTACHMENT).is_some()
        };
        let is_large = desk.documents().iter().filter(has_tables).count() > MOST_FILES;
        let found = if is_large {
            files.index.search(&question.text, MOST_FILES).map_err(Problem::internal)?
        } else {
            Vec::new()
        };
        let found: HashSet<_> = found.into_iter().map(|hit| hit.document_id).collect();
        let catalog = desk
            .catalog(&|_, document| !is_large || document.is_none_or(|it| found.contains(&it)))?;
        let mut views: Vec<_> = catalog.views()?.into_iter().map(|(view, _)| view).collect();
        let question = &with_agenda(question, desk, &mut views)?;
        match look_up(&views, question, &|term| files.index.has_term(term).unwrap_or_default()) {
            Lookup::Found(grade, reply, understood) => {
                return Ok(Some(Routed {
                    reply,
                    by: By::Table(grade),
                    understood: Some(understood),
                }));
            }
            Lookup::Missed(Some(Miss { reason, view: at, has_all_words })) => {
                self.table_has_all_words = has_all_words;
                self.reasons.push(reason);
                if let frames::Origin::File { passage, .. } = &views[at].frame.origin {
                    let headings: Vec<_> =
                        views[at].frame.columns.iter().map(|it| it.heading.as_str()).collect();
                    self.nearest.push(Source::Passage(senn_core::agent::Passage {
                        text: headings.join("; "),
                        ..passage.clone()
                    }));
                }
            }
            Lookup::Missed(None) => {}
        }
        Ok(None)
    }

    async fn in_the_law(&mut self) -> Result<Option<Routed>, Problem> {
        let shelf = self.desk.shelf(Some(Origin::KnowledgeBase), None).await?;
        if shelf.index.is_empty() {
            return Ok(None);
        }
        let quoted =
            quote_among(&shelf.index, &self.question.text, false).map_err(Problem::internal)?;
        let is_unasked = self.tenor == Tenor::Either && !self.papers.index.is_empty();
        let is_outdone = quoted.confidence < self.confidence + LEAD_OF_A_LAW
            || (is_unasked && quoted.confidence < LEAST_FOR_UNASKED_LAW);
        Ok(self.accept(quoted, Some(&shelf)).filter(|_| !is_outdone))
    }

    /// `shelf` is where it is from, unless that is the farm's papers.
    fn accept(&mut self, quoted: Quoted, shelf: Option<&Shelf>) -> Option<Routed> {
        let (is_own, shelf) = (shelf.is_none(), shelf.unwrap_or(&self.papers));
        let is_of_law = quoted.sources.first().is_some_and(is_law);
        let is_of_other_time = !is_of_law
            && !quoted.refused
            && self.tenor != Tenor::Rule
            && !quoted.sources.iter().any(|hit| has_month(hit, self.question));
        if is_of_other_time {
            self.nearest
                .extend(quoted.sources.into_iter().map(|hit| Source::Passage(shelf.passage(hit))));
            return None;
        }
        if quoted.refused || (is_of_law && self.tenor == Tenor::Fact) {
            let is_worth_saying =
                !shelf.index.is_empty() && (is_own || self.papers.index.is_empty());
            self.reasons.extend(
                is_worth_saying.then(|| {
                    if quoted.refused { quoted.answer } else { refusals::ONLY_RULES.into() }
                }),
            );
            let near =
                quoted.nearest.into_iter().filter(|hit| self.tenor != Tenor::Fact || !is_law(hit));
            self.nearest.extend(near.map(|hit| Source::Passage(shelf.passage(hit))));
            return None;
        }
        self.confidence = quoted.confidence;
        let reply = quotation(quoted, shelf);
        Some(Routed { reply, by: By::Quote, understood: None })
    }

    /// It is the same whether or not what is hidden holds the answer.
    fn refusal(&mut self) -> Routed {
        let Self { desk, question, caller, .. } = *self;
        let is_of = |collection: &senn_core::Collection| {
            question
                .subjects()
                .any(|word| declared(collection.name()).any(|it| it.terms.contains(&word.term)))
        };
        let concerned =
            desk.hidden().find(is_of).map(|it| it.scope()).filter(|_| self.tenor != Tenor::General);
        let named = concerned.or(Some(Scope::DocumentsRead).filter(|it| !desk.may_read(*it)));
        let mut reply = Reply::refusal(match named {
            Some(scope) => caller.missing(scope),
            None if self.reasons.is_empty() => refusals::NOT_FOUND.into(),
            None => self.reasons.join("\n"),
        });
        let others =
            Scope::READING.into_iter().filter(|it| !desk.may_read(*it) && Some(*it) != named);
        let others: Vec<_> = others.map(|it| it.to_string()).collect();
        reply.say_if(
            !others.is_empty(),
            format!(
                "Nicht nachgesehen habe ich, wo die Berechtigung fehlt: {}.",
                others.join(", ")
            ),
        );
        reply.nearest = self.nearest.drain(..).take(MOST_NEAREST).collect();
        Routed { reply, by: By::Nothing, understood: None }
    }
}

/// Whether a passage names the month that is asked about, if one is.
fn has_month(hit: &senn_search::Hit, question: &Question) -> bool {
    let Some(month) = question.period().and_then(senn_german::Period::month) else {
        return true;
    };
    let text =
        format!("{} {} {}", hit.outline, hit.heading.as_deref().unwrap_or_default(), hit.text);
    let mut days = days_in(&text).into_iter().filter_map(|day| day.nearest(question.today));
    days.any(|day| day.month() == month)
        || split_words(&text).any(|word| month_in_sentence(word) == Some(month))
}

/// Adds the agenda to `views` if the question has one of its words, or nothing but a day to come.
fn with_agenda(
    question: &Question,
    desk: &Desk,
    views: &mut Vec<View>,
) -> Result<Question, Problem> {
    let is_of_agenda = |word: &Word| {
        // "Kalb" has the term of "kalben".
        !word.has(&[Cue::Offspring])
            && declared("agenda").any(|it| {
                it.choices.iter().all(|it| it.0 == "state" || it.1 == ["Geburt"])
                    && it.terms.contains(&word.term)
            })
    };
    let is_bare = question.subjects().next().is_none()
        && question.has(&[Cue::What])
        && question.period().is_some_and(|it| it.last >= desk.today);
    if !is_bare && !question.words.iter().any(is_of_agenda) {
        return Ok(question.clone());
    }
    let mut entries = agenda::entries(desk)?;
    let is_open_ended = question.period().is_none()
        && question.subjects().all(is_of_agenda)
        && !question.has(&[Cue::Which, Cue::Who, Cue::When])
        && !question.has(&[Cue::Next, Cue::First]);
    entries.retain(|it| {
        !is_open_ended || it.day <= desk.today.saturating_add(agenda::USUAL_DAYS.days())
    });
    let has_any = |scope: &Scope| desk.may_read(*scope);
    views.push(agenda::view(
        &entries,
        Scope::READING.into_iter().filter(has_any).collect(),
        &desk.farm,
    ));
    let noun = is_bare.then(|| Word::new("Termine".into(), "termine".into()));
    Ok(Question { words: question.words.iter().cloned().chain(noun).collect(), ..question.clone() })
}
