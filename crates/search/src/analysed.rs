//! A passage as sentences of terms, which is the same for every query.

use std::sync::{Arc, LazyLock};

use crate::codes::for_each_term_and_code;
use crate::memo::Memo;
use crate::{Hit, SearchError, Segment};
use senn_german::{Kinds, Sentence, TermId, split_sentences};

/// About what a passage takes when it is analysed, for each byte of its text.
const BYTES_PER_BYTE: usize = 4;

static KNOWN: LazyLock<Memo<u32, Analysed>> = LazyLock::new(Memo::default);

pub(crate) struct Analysed {
    /// Without a score.
    pub hit: Hit,
    pub sentences: Vec<AnalysedSentence>,
    pub heading: Terms,
    pub outline: Terms,
}

pub(crate) struct AnalysedSentence {
    pub sentence: Sentence,
    pub terms: Terms,
    pub refers_back: bool,
}

/// The terms of a piece of text.
pub(crate) struct Terms {
    pub in_order: Vec<TermId>,
    /// How many of them say something.
    pub length: usize,
    pub kinds: Kinds,
}

impl Analysed {
    pub fn of(segment: &Segment, passage: u32) -> Result<Arc<Self>, SearchError> {
        KNOWN.get(segment, passage, || {
            let hit = segment.load(passage)?;
            let analyse = |sentence: Sentence| AnalysedSentence {
                terms: Terms::of(&hit.text[sentence.range.clone()]),
                refers_back: sentence.refers_back(&hit.text),
                sentence,
            };
            let sentences: Vec<_> = split_sentences(&hit.text).into_iter().map(analyse).collect();
            let heading = Terms::of_heading(hit.heading.as_deref().unwrap_or_default());
            let outline = Terms::of_heading(&hit.outline);
            let bytes =
                BYTES_PER_BYTE * (hit.text.len() + hit.outline.len()) + size_of_val(&*sentences);
            Ok((Self { hit, sentences, heading, outline }, bytes))
        })
    }
}

impl Terms {
    fn of(text: &str) -> Self {
        Self::counting(text, |_| true)
    }

    /// The numbering of `Art. 12a` says nothing.
    fn of_heading(text: &str) -> Self {
        Self::counting(text, |term| term != "art" && !term.starts_with(char::is_numeric))
    }

    fn counting(text: &str, counts: impl Fn(&str) -> bool) -> Self {
        let mut length = 0;
        let (mut in_order, mut kinds) = (Vec::new(), Kinds::years_in(text));
        for_each_term_and_code(text, |term| {
            in_order.push(TermId::of(term));
            length += usize::from(counts(term));
            kinds = kinds.and(Kinds::named_by(term));
        });
        Self { in_order, length, kinds }
    }
}
