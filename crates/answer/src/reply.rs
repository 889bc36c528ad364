//! An answer or a refusal, before it is paid for.

use std::collections::BTreeSet;

use senn_core::Scope;
use senn_core::agent::{RecordSource, Source};
use senn_records::Record;

use crate::format::short;

/// The records that an answer shows, and that it names as its sources.
pub const MOST_RECORDS: usize = 50;

/// What Senn says to a question.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// German text.
    pub text: String,
    /// What it rests on: `[1]` is the first.
    pub sources: Vec<Source>,
    /// Whether it only says what is missing.
    pub refused: bool,
    /// With a refusal, what may help.
    pub nearest: Vec<Source>,
    /// The scopes that it took, beside those of its passages.
    pub scopes: BTreeSet<Scope>,
}

impl Reply {
    pub(crate) fn refusal(text: impl Into<String>) -> Self {
        Self { text: text.into(), refused: true, ..Self::default() }
    }

    pub(crate) fn say(&mut self, line: impl AsRef<str>) {
        self.text.extend([if self.text.is_empty() { "" } else { "\n" }, line.as_ref()]);
    }

    pub(crate) fn say_each(&mut self, lines: impl IntoIterator<Item = String>) {
        lines.into_iter().for_each(|line| self.say(line));
    }

    pub(crate) fn say_if(&mut self, holds: bool, line: impl AsRef<str>) {
        if holds {
            self.say(line);
        }
    }

    /// The source's number.
    pub(crate) fn cite(&mut self, source: Source) -> usize {
        let earlier = self.sources.iter().take_while(|known| **known != source).count();
        self.sources.extend((earlier == self.sources.len()).then_some(source));
        earlier + 1
    }

    pub(crate) fn cite_record(&mut self, record: &Record) {
        if self.sources.len() < MOST_RECORDS {
            self.cite(source_of(record));
        }
    }
}

pub(crate) fn source_of(record: &Record) -> Source {
    Source::Record(RecordSource {
        collection: record.collection,
        id: record.id,
        title: short(record.title()),
    })
}
