//! The periods and release days that a note states in its own words.

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::text::{is_one_of, plain};
use senn_core::withdrawal::{Produce, names_period};
use senn_german::numbers::cardinal;
use senn_german::units::unit;
use senn_german::{fold, words};
use senn_tables::values::days_in_text::days_in;

use super::terms::{MOST_DAYS, Term, produce_in, unit_of};

/// Parts of the words for withholding, besides those for a period or a produce.
const WITHHOLDING: [&str; 7] = ["sperr", "frei", "warten", "metzg", "schlacht", "liefer", "tank"];

/// A period or a release day in a note.
#[derive(Clone, Copy)]
pub struct Stated {
    /// None if the note does not say.
    pub produce: Option<Produce>,
    /// The period, unless the note gives the day.
    pub days: Option<i32>,
    /// The first free day.
    pub release: Date,
}

impl Stated {
    /// What `sentence` states for a treatment whose last dose was on `dose`.
    pub fn all_in(sentence: &str, dose: Date) -> Vec<Self> {
        let text = plain(sentence);
        let clauses = text.split("; ").flat_map(|it| it.split(", "));
        let is_on_periods = words(&text).iter().any(withholds);
        clauses.flat_map(|clause| Self::in_clause(clause, dose, is_on_periods)).collect()
    }

    /// Whether it is for `produce`. Organs follow meat.
    pub fn concerns(&self, produce: Produce) -> bool {
        self.produce
            .is_none_or(|own| own == produce || (own, produce) == (Produce::Meat, Produce::Organs))
    }

    fn in_clause(clause: &str, dose: Date, is_on_periods: bool) -> Vec<Self> {
        let words = words(clause);
        let named = words.iter().filter(|word| word.len() > 3).copied().collect::<Vec<_>>();
        let produce = produce_in(&named, true);
        if produce.is_empty() && !words.iter().any(withholds) {
            return Vec::new();
        }
        let term_at = |at| {
            days_at(&words, at, is_on_periods).map(Term::Days).or(release_at(&words, at, dose))
        };
        let terms: Vec<_> = (0..words.len()).filter_map(term_at).collect();
        let stated = |(produce, term)| {
            let (days, release) = match term {
                Term::Days(days) => (Some(days), dose.saturating_add((days + 1).days())),
                Term::From(day) => (None, day),
                _ => return None,
            };
            Some(Self { produce, days, release })
        };
        let mut produce: Vec<_> = produce.into_iter().map(Some).collect();
        if produce.len() == terms.len() {
            return produce.into_iter().zip(terms).filter_map(stated).collect();
        }
        produce.resize(produce.len().max(1), None);
        let pairs = produce.iter().flat_map(|it| terms.iter().map(|term| (*it, *term)));
        pairs.filter_map(stated).collect()
    }
}

fn withholds(word: &&str) -> bool {
    names_period(word)
        || is_one_of("wz af", word)
        || WITHHOLDING.iter().any(|part| word.contains(part) && *word != "freitag")
}

/// The period whose number is the word `at`: "4 Monate", or a bare one as in "Fleisch 120" if its
/// sentence `is_on_periods`. Elsewhere "Milch 28" is a yield.
fn days_at(words: &[&str], at: usize, is_on_periods: bool) -> Option<i32> {
    let word = words[at];
    let count = word.parse().ok().or(cardinal(&fold(word)));
    let count = count.or(is_one_of("eine einen", word).then_some(1))?;
    let (last, next) = (at.checked_sub(1).map_or("", |it| words[it]), words.get(at + 1));
    let is_bare = is_on_periods
        && word.starts_with(char::is_numeric)
        && (names_period(last) || Produce::named(last).is_some())
        && next.is_none_or(|next| unit(&fold(next)).is_none());
    let each = next.and_then(|next| unit_of(next)).or(is_bare.then_some(1.0))?;
    let days = (f64::from(count) * each).ceil();
    (days <= MOST_DAYS && !is_one_of("seit vor alle", last)).then_some(days as i32)
}

/// The release that the word `at` leads to: "bis 24.2.", "ab dem 25. Februar", "Freigabe 25.2.".
fn release_at(words: &[&str], at: usize, dose: Date) -> Option<Term> {
    let is_until = words[at] == "bis";
    let is_lead = |word: &str| is_one_of("bis ab frei", word) || word.starts_with("freigabe");
    if !is_lead(words[at]) {
        return None;
    }
    let rest = words[at + 1..].iter().take_while(|it| !is_lead(it)).take(5);
    // The dots are those that splitting has taken from "24.2.".
    let rest: String = rest.map(|word| format!("{word}. ")).collect();
    let day = days_in(&rest).first()?.following(dose)?;
    Some(Term::From(if is_until { day.tomorrow().ok()? } else { day }))
}
