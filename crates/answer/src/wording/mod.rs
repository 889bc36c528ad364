//! Answers a question from the records, in German that says what was counted.

pub mod format;
mod plans;
mod refusals;
mod release;
mod remarks;
mod results;

use std::collections::BTreeSet;

use jiff::civil::Date;
use senn_core::agent::{Passage, RecordSource};
use senn_core::{Problem, Scope};
use senn_records::{Farm, Record};

pub use self::refusals::Caller;
use crate::grammar::{self, Parsed, Plan};

/// The records that an answer lists, and names as its sources.
const MOST_RECORDS: usize = 50;

/// What the records have to say to a question.
#[derive(Debug)]
pub enum Reply {
    /// They hold the answer.
    Answered {
        /// German text.
        answer: String,
        /// The first of the records that it rests on.
        sources: Vec<RecordSource>,
        /// The notes that it quotes.
        passages: Vec<Passage>,
        /// The scopes that it drew on.
        scopes: BTreeSet<Scope>,
    },
    /// It is about them, and cannot be answered.
    Refused {
        /// Why, in German.
        reason: String,
        /// If not empty: a document that has all these words may answer instead.
        unless_documents_have: Vec<String>,
    },
    /// It is for the documents.
    NotAboutRecords,
}

impl Reply {
    /// Whether the documents may answer instead.
    pub(crate) fn may_be_quoted(&self) -> bool {
        match self {
            Self::Answered { .. } => false,
            Self::Refused { unless_documents_have, .. } => !unless_documents_have.is_empty(),
            Self::NotAboutRecords => true,
        }
    }
}

/// Answers `question` from the collections in `farm`.
pub fn ask_records(farm: &Farm, question: &str, today: Date) -> Reply {
    reply(farm, &grammar::parse(farm, question, today), today, Caller::Token)
}

/// Answers a question that has been parsed.
pub fn reply(farm: &Farm, parsed: &Parsed, today: Date, caller: Caller) -> Reply {
    let refused = |reason| Reply::Refused { reason, unless_documents_have: Vec::new() };
    match parsed {
        Parsed::Planned(plan) => answer(farm, plan, today)
            .unwrap_or_else(|problem| refused(caller.not_computed(&problem))),
        Parsed::Release(asked) => {
            let mut page = Page::new(farm, today);
            match page.release(asked) {
                Ok(true) => page.into_reply(),
                Ok(false) => refused(page.lines.join("\n")),
                Err(problem) => refused(caller.not_computed(&problem)),
            }
        }
        Parsed::Wish => refused(refusals::READ_ONLY.into()),
        Parsed::Unplanned { unknown, concerns, unless_documents_have } => Reply::Refused {
            reason: caller.not_understood(farm, unknown, concerns),
            unless_documents_have: unless_documents_have.clone(),
        },
        Parsed::NotAboutRecords => Reply::NotAboutRecords,
    }
}

/// An answer as it is being written.
struct Page<'a> {
    farm: &'a Farm,
    today: Date,
    lines: Vec<String>,
    sources: Vec<&'a Record>,
    passages: Vec<Passage>,
    scopes: BTreeSet<Scope>,
}

impl<'a> Page<'a> {
    fn new(farm: &'a Farm, today: Date) -> Self {
        let (lines, sources, passages, scopes) = Default::default();
        Self { farm, today, lines, sources, passages, scopes }
    }

    fn into_reply(self) -> Reply {
        let source = |record: &&Record| RecordSource {
            collection: record.collection,
            id: record.id,
            title: format::short(record.title()),
        };
        let sources = self.sources.iter().map(source).collect();
        Reply::Answered {
            answer: self.lines.join("\n"),
            sources,
            passages: self.passages,
            scopes: self.scopes,
        }
    }

    fn cite(&mut self, record: &'a Record) {
        self.scopes.insert(record.collection.scope());
        if self.sources.len() < MOST_RECORDS
            && self.sources.iter().all(|known| known.id != record.id)
        {
            self.sources.push(record);
        }
    }
}

fn answer(farm: &Farm, plan: &Plan, today: Date) -> Result<Reply, Problem> {
    let scopes = plan.drawn_on.iter().map(|collection| collection.scope()).collect();
    for &collection in &plan.drawn_on {
        farm.require(collection)?;
    }
    let mut page = Page { scopes, ..Page::new(farm, today) };
    page.answer(plan)?;
    Ok(page.into_reply())
}
