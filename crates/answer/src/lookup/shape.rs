//! What a question's small words and numbers ask for, whatever the table.

use senn_records::Decimal;

use crate::question::{ASKING, Cue, Need, Question, Tense, Word, is_declared};

const LONGEST_RANKING: usize = 50;
pub const PICKING: [Cue; 5] = [Cue::Most, Cue::Least, Cue::Last, Cue::First, Cue::Next];

pub struct Shape {
    pub question: Question,
    pub tense: Tense,
    /// The "drei" of "die drei ältesten".
    pub limit: Option<usize>,
    pub bounds: Vec<Bound>,
    /// The word after "welche" or "wie viele".
    pub subject: Option<usize>,
    /// The word after "pro".
    pub per: Option<usize>,
    /// Whether it asks if so many are right, which is answered by their number.
    pub checks_count: bool,
    /// The words that these have used up.
    pub used: Vec<usize>,
}

/// "Über 1000 Franken", "zwischen 1 und 2 Hektaren".
pub struct Bound {
    pub least: Option<Decimal>,
    pub most: Option<Decimal>,
    pub unit: Option<&'static str>,
    pub word: usize,
}

impl Shape {
    pub fn of(question: Question) -> Self {
        let (tense, words) = (question.tense(), question.words.clone());
        let next_after = |cues: &[Cue]| {
            let start = words.iter().rposition(|it| it.has(cues))?;
            let is_noun =
                |it: &Word| (it.need > Need::Little && it.period.is_none()) || it.has(&[Cue::Span]);
            let stretch = words[start + 1..]
                .iter()
                .take_while(|it| !it.has(&[Cue::Have, Cue::Past, Cue::Modal, Cue::Future]));
            // "Welche offenen Rechnungen": an adjective is not what is counted, but its noun is in the same stretch.
            stretch.enumerate().find(|(_, it)| is_noun(it)).map(|(at, _)| start + 1 + at)
        };
        let (subject, per) =
            (next_after(&[Cue::Which, Cue::Count, Cue::Amount]), next_after(&[Cue::Per]));
        let mut shape = Self {
            question,
            tense,
            limit: None,
            bounds: Vec::new(),
            subject,
            per,
            checks_count: false,
            used: Vec::new(),
        };
        (0..words.len()).for_each(|at| shape.read_number(&words, at));
        shape
    }

    pub fn has(&self, cues: &[Cue]) -> bool {
        self.question.has(cues)
    }

    /// Whether it goes on with a second question, which must not narrow the first.
    pub fn has_second_question(&self) -> bool {
        let words = &self.question.words;
        (1..words.len()).any(|at| {
            let asks =
                words[at].has(&ASKING) && words[at - 1].has(&[Cue::Or]) && !words[at].is_inherited;
            let has_subject = |words: &[Word]| words.iter().any(|it| it.need == Need::Full);
            let refers_back = words[at..].iter().any(|it| it.has(&[Cue::Pronoun]));
            asks && has_subject(&words[..at]) && (has_subject(&words[at..]) || refers_back)
        })
    }

    /// Whether "none" can answer it, as it asks if there are any, which or how many. "Pachtzins
    /// Hofmatte" presumes that there is one.
    pub fn allows_none(&self, is_collection: bool) -> bool {
        let words = &self.question.words;
        self.has(&[Cue::Count, Cue::Amount, Cue::Which, Cue::What, Cue::Exists, Cue::HowOften])
            || words[0].has(&[Cue::Have, Cue::Past, Cue::Modal])
            || (is_collection
                && (self.has(&[Cue::Who])
                    || self.question.subjects().all(|it| is_declared(&it.term))))
    }

    /// Whether it compares with another row, as "jünger als Bella" does, which a lookup cannot do.
    pub fn compares_without_figure(&self) -> bool {
        let mut words = self.question.words.iter().enumerate();
        words.any(|(at, it)| {
            it.folded.ends_with("_als")
                && it.has(&[Cue::Above, Cue::Below])
                && !self.used.contains(&at)
        })
    }

    fn read_number(&mut self, words: &[Word], at: usize) {
        let Some(number) = words[at].number.filter(|_| !self.used.contains(&at)) else { return };
        let has = |at: Option<usize>, cues: &[Cue]| {
            at.and_then(|at| words.get(at)).is_some_and(|it| it.has(cues))
        };
        let (before, after) = (at.checked_sub(1), Some(at + 1));
        let upper =
            words.get(at + 2).and_then(|it| it.number).filter(|_| has(before, &[Cue::Between]));
        let (least, most) = match () {
            () if upper.is_some() => (Some(number), upper),
            () if has(before, &[Cue::Above]) => (Some(number), None),
            () if has(before, &[Cue::Below]) => (None, Some(number)),
            () => {
                let follows_article = before.is_none_or(|it| words[it].need < Need::Some);
                let count =
                    usize::try_from(number).ok().filter(|it| (1..=LONGEST_RANKING).contains(it));
                let is_yes_or_no =
                    words[0].has(&[Cue::Have, Cue::Past, Cue::Exists]) && !self.has(&ASKING);
                if count.is_some()
                    && self.has(&PICKING)
                    && (follows_article || has(after, &PICKING))
                {
                    self.limit = count;
                    self.used.push(at);
                } else if is_yes_or_no
                    && count.is_some()
                    && words.get(at + 1).is_some_and(|it| it.need == Need::Full)
                    && before
                        .is_some_and(|it| words[it].need < Need::Some || words[it].period.is_some())
                {
                    (self.checks_count, self.subject) = (true, after);
                    self.used.push(at);
                }
                return;
            }
        };
        let end = at + if upper.is_some() { 3 } else { 1 };
        let unit = words.get(end).and_then(|it| senn_german::units::unit(&it.folded));
        self.used.extend(at - 1..end + usize::from(unit.is_some()));
        self.bounds.push(Bound { least, most, unit, word: at - 1 });
    }
}
