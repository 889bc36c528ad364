//! A withdrawal period as a journal writes it: "5", "M 5 / F 10", "120 h", "8 T. n. Abkalben".

use jiff::civil::Date;
use senn_core::text::{is_one_of, plain};
use senn_core::withdrawal::{Produce, names_period};
use senn_tables::values::{date, is_dash};

/// Words and abbreviations that mark a period in a heading, as in "WZ Milch" or "Fleisch Tage".
const PERIOD_SIGNS: &str =
    "af wz wf absetz absetzen frist fristen karenz sperre warten tage tg delai attente attesa";
const RELEASE_STARTS: [&str; 6] = ["frei", "gesperrt", "sperr", "liefer", "abliefer", "schlacht"];
/// A heading with one of these, such as "Milch kg", is about yield and not about withdrawal.
const QUANTITIES: &str = "kg l liter menge stk stueck fr chf leistung";
const NONE: &str = "keine kein null nein ohne";
/// Words that may stand beside a period without changing it. An unknown word, as in "4 doppelt",
/// makes the period unreadable.
const FILLERS: &str =
    "n nach dem der ca bis und u je fuer min mind letzter letzten gabe behandlung";
/// No withdrawal lasts longer, and so a larger number is something else.
pub(super) const MOST_DAYS: f64 = 1_000.0;

/// What a cell says of one produce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Days(i32),
    /// So many days from the next calving; none if it does not say.
    AfterCalving(Option<i32>),
    /// The first free day.
    From(Date),
    Unreadable,
}

/// A column about withdrawal.
#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    /// In the order in which it names them.
    pub produce: Vec<Produce>,
    /// Whether the heading itself speaks of withdrawal, as "Absetzfrist Milch" does. A bare "Milch"
    /// means a period only in a journal.
    pub is_explicit: bool,
    /// Whether a date in it is the last blocked day, and not the first free one.
    is_until: bool,
    /// Days for each unit of its numbers: 1/24 for "WZ Milch (h)".
    unit: f64,
}

impl Heading {
    pub fn of(heading: &str) -> Option<Self> {
        let text = plain(heading);
        let words = words(&text);
        let has = |holds: &dyn Fn(&str) -> bool| words.iter().any(|word| holds(word));
        let is_period = has(&names_period);
        let is_release = has(&|word| {
            RELEASE_STARTS.iter().any(|it| word.starts_with(it) || word.ends_with("sperre"))
        });
        let is_signed = has(&|word| is_one_of(PERIOD_SIGNS, word));
        let is_named = is_period
            || has(&|word| {
                word.starts_with("freigabe") || is_one_of("af wz wf karenz gesperrt", word)
            });
        let produce = produce_in(&words, is_named || is_signed || is_release);
        let is_bare = words.len() <= produce.len() + 1;
        let is_about = is_named
            || (!produce.is_empty()
                && (is_release || is_signed || is_bare || words.contains(&"ab")))
            || words.windows(2).any(|it| it[1] == "ab" && is_one_of("wieder ok gut", it[0]))
            || words == ["frei", "ab"]
            || words == ["frist"];
        let is_explicit = is_named
            || (!produce.is_empty()
                && is_release
                && !has(&|it| it.contains("liefer") || it.contains("schlacht")))
            || (!produce.is_empty()
                && has(&|it| is_one_of("frist absetz delai attente attesa", it)));
        let unit = words.iter().find_map(|word| unit_of(word)).unwrap_or(1.0);
        let is_until = has(&|word| word == "bis" || word == "ende")
            || (is_period && !has(&|it| it == "ab" || it.starts_with("frei")));
        (is_about && !has(&|word| is_one_of(QUANTITIES, word))).then_some(Self {
            produce,
            is_explicit,
            is_until,
            unit,
        })
    }

    /// What `cell` says, each with its produce unless neither it nor the heading names one.
    pub fn read(&self, cell: &str) -> Vec<(Option<Produce>, Term)> {
        let text = plain(cell);
        let words = words(&text);
        let own = produce_in(&words, true);
        let produce = if own.is_empty()
            || self.produce.len() == 1 && !own.contains(&self.produce[0]) && own.len() == 1
        {
            &self.produce
        } else {
            &own
        };
        let mut terms = self.terms(cell, &words);
        if produce.len() > 1 && produce.len() == terms.len() {
            return produce
                .iter()
                .zip(terms)
                .filter_map(|(it, term)| Some((Some(*it), term?)))
                .collect();
        }
        if produce.len() != 1 && terms.len() > 1 {
            terms = vec![Some(Term::Unreadable)];
        }
        let targets = if produce.is_empty() {
            vec![None]
        } else {
            produce.iter().copied().map(Some).collect()
        };
        let terms: Vec<_> = terms.into_iter().flatten().collect();
        targets.into_iter().flat_map(|it| terms.iter().map(move |term| (it, *term))).collect()
    }

    /// The first free day, for a date in this column.
    pub fn release(&self, day: Date) -> Term {
        if self.is_until {
            day.tomorrow().map_or(Term::Unreadable, Term::From)
        } else {
            Term::From(day)
        }
    }

    /// The terms in a cell, in order. A dash for a missing one, as in "- / 10", gives `None`.
    fn terms(&self, cell: &str, words: &[&str]) -> Vec<Option<Term>> {
        if is_dash(cell) {
            return Vec::new();
        }
        let days = senn_tables::values::days_in_text::days_in(cell);
        if let Some(day) = date::parse(cell).and_then(|it| date::Orders::default().settle(it)) {
            return vec![Some(self.release(day))];
        }
        if !days.is_empty() {
            let until = Self {
                is_until: self.is_until && !words.contains(&"ab") || words.contains(&"bis"),
                ..self.clone()
            };
            return days
                .iter()
                .map(|day| Some(day.date().map_or(Term::Unreadable, |it| until.release(it))))
                .collect();
        }
        let is_calving = |word: &str| {
            word.contains("kalb")
                || word.contains("geburt")
                || is_one_of("pp abk nk lammen ablammen gitzeln", word)
        };
        let (mut terms, mut is_understood) = (Vec::new(), true);
        for (at, word) in words.iter().enumerate() {
            let unit = words.get(at + 1).and_then(|next| unit_of(next)).unwrap_or(self.unit);
            let days =
                word.replace(',', ".").parse::<f64>().ok().map(|count| (count * unit).ceil());
            match days.filter(|_| word.starts_with(|it: char| it.is_ascii_digit())) {
                Some(days) if days <= MOST_DAYS => terms.push(Some(Term::Days(days as i32))),
                Some(_) => terms.push(Some(Term::Unreadable)),
                None if *word == "-" => terms.push(None),
                None if is_one_of(NONE, word)
                    && words.iter().all(|it| it == word || says_nothing(it)) =>
                {
                    terms.push(Some(Term::Days(0)))
                }
                None if is_calving(word) => match terms.last_mut() {
                    Some(Some(last @ Term::Days(_))) => *last = last.after_calving(),
                    _ => terms.push(Some(Term::AfterCalving(None))),
                },
                None => is_understood &= says_nothing(word),
            }
        }
        // "4-6" is a range and "5/10" two periods, but "4+4" is a sum.
        let is_sum =
            cell.contains(['+', '*']) && terms.len() > 1 && !words.iter().any(|it| is_calving(it));
        if (!is_understood || is_sum || cell.starts_with('#')) && terms != [Some(Term::Unreadable)]
        {
            terms.push(Some(Term::Unreadable));
        }
        if let [Some(Term::AfterCalving(None)), Some(days @ Term::Days(_))] = terms[..] {
            return vec![Some(days.after_calving())];
        }
        if terms.is_empty() { vec![Some(Term::Unreadable)] } else { terms }
    }
}

impl Term {
    fn after_calving(self) -> Self {
        if let Self::Days(days) = self { Self::AfterCalving(Some(days)) } else { self }
    }
}

/// Splits a cell into words and numbers. A dash is kept only where it stands for a missing period,
/// as in "- / 10".
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|it: char| it.is_alphanumeric() || it == '-') {
        let is_alone = !text[..text.len() - rest.len() + start]
            .trim_end()
            .ends_with(|it: char| it.is_ascii_digit());
        rest = &rest[start..];
        let digit_at = |at: usize| rest[at..].starts_with(|it: char| it.is_ascii_digit());
        let ends = |&(at, letter): &(usize, char)| match digit_at(0) {
            true => {
                !(letter.is_ascii_digit()
                    || (matches!(letter, '.' | ',')
                        && digit_at(at + 1)
                        && rest[at + 1..].starts_with('5')
                        && !digit_at((at + 2).min(rest.len()))))
            }
            false => !letter.is_alphabetic(),
        };
        let length = rest
            .char_indices()
            .find(ends)
            .map_or(rest.len(), |(at, _)| at)
            .max(rest.ceil_char_boundary(1));
        let (word, after) = rest.split_at(length);
        if word != "-"
            || (is_alone && !after.starts_with(char::is_alphanumeric) && text.contains('/'))
        {
            words.push(word);
        }
        rest = after;
    }
    words
}

/// The produce that `words` name. Initials such as "M" and "F" count only with `takes_initials`.
pub(super) fn produce_in(words: &[&str], takes_initials: bool) -> Vec<Produce> {
    let named = |word: &&str| match *word {
        "m" | "mi" if takes_initials => Some(Produce::Milk),
        "f" | "fl" if takes_initials => Some(Produce::Meat),
        "o" | "org" if takes_initials => Some(Produce::Organs),
        "e" if takes_initials => Some(Produce::Eggs),
        _ if takes_initials && is_slaughter(word) => Some(Produce::Meat),
        // "Milchsperre" and "Fleischabsetzfrist"
        _ => Produce::named(word).or_else(|| {
            let first =
                ["milch", "fleisch", "organ", "eier"].into_iter().find(|it| word.starts_with(it));
            first.filter(|_| takes_initials).and_then(Produce::named)
        }),
    };
    let mut produce: Vec<_> = words.iter().filter_map(named).collect();
    produce.dedup();
    produce
}

/// Whether a word means slaughter itself, as "Schlachtfreigabe" does and "Schlachtgewicht" does
/// not.
fn is_slaughter(word: &str) -> bool {
    word.strip_prefix("schlacht").is_some_and(|rest| {
        rest.len() <= "ungen".len()
            || names_period(rest)
            || is_one_of(PERIOD_SIGNS, rest)
            || RELEASE_STARTS.iter().any(|it| rest.starts_with(it))
    })
}

fn says_nothing(word: &str) -> bool {
    unit_of(word).is_some()
        || names_period(word)
        || [FILLERS, PERIOD_SIGNS].iter().any(|words| is_one_of(words, word))
        || (!word.starts_with("schlacht") && !produce_in(&[word], true).is_empty())
}

pub(super) fn unit_of(word: &str) -> Option<f64> {
    match word {
        "t" | "tg" | "tag" | "tage" | "tagen" | "d" | "j" | "jours" | "giorni" => Some(1.0),
        "h" | "std" | "stunden" => Some(1.0 / 24.0),
        "gemelke" | "melkungen" | "melkzeiten" => Some(0.5),
        "w" | "wo" | "wch" | "woche" | "wochen" => Some(7.0),
        "mt" | "mte" | "mon" | "monat" | "monate" | "monaten" => Some(31.0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Heading;

    #[test]
    fn a_period_is_read_however_it_is_written() {
        for (heading, cell, expected) in [
            ("Karenzfrist Milch", "5", "Milk Days(5)"),
            ("Absetzfrist in Tagen Fleisch", "10 Tage", "Meat Days(10)"),
            ("WZ Milch (h)", "108", "Milk Days(5)"),
            ("Milchsperre", "9 Gemelke", "Milk Days(5)"),
            ("Wartezeit M/F", "5/10", "Milk Days(5), Meat Days(10)"),
            ("Wartezeit M/F", "- / 10", "Meat Days(10)"),
            ("Absetzfrist", "Fleisch 2 Wochen, Milch 3 T", "Meat Days(14), Milk Days(3)"),
            ("Absetzfrist", "M5 F10", "Milk Days(5), Meat Days(10)"),
            ("Absetzfrist Fleisch/Organe", "28", "Meat Days(28), Organs Days(28)"),
            ("Absetzfrist Milch", "4-6", "Milk Days(4), Milk Days(6)"),
            ("Absetzfrist Milch", "8 T. n. Abkalben", "Milk AfterCalving(Some(8))"),
            ("Absetzfrist Milch", "Abkalben + 5", "Milk AfterCalving(Some(5))"),
            ("Absetzfrist Milch", "keine", "Milk Days(0)"),
            ("Absetzfrist Milch", "TA fragen", "Milk Unreadable"),
            ("Milch gesperrt bis", "04.01.2027", "Milk From(2027-01-05)"),
            ("Milch frei ab", "04.01.2027", "Milk From(2027-01-04)"),
            ("Absetzfrist", "5", "any Days(5)"),
            ("Absetzfrist", "5/10", "any Unreadable"),
            ("Absetzfrist Milch", "-", ""),
            ("Absetzfrist Milch", "keine Ablieferung", "Milk Unreadable"),
            ("Absetzfrist Milch", "4 doppelt", "Milk Days(4), Milk Unreadable"),
            ("Absetzfrist Milch", "4+4", "Milk Days(4), Milk Days(4), Milk Unreadable"),
            ("Absetzfrist Milch", "#DIV/0!", "Milk Days(0), Milk Unreadable"),
            ("Délai d'attente viande", "2 Mon.", "Meat Days(62)"),
        ] {
            let read =
                Heading::of(heading).unwrap().read(cell).into_iter().map(|(produce, term)| {
                    format!("{} {term:?}", produce.map_or("any".into(), |it| format!("{it:?}")))
                });
            assert_eq!(read.collect::<Vec<_>>().join(", "), expected, "{heading}: {cell}");
        }
        for heading in ["Milch kg", "Lakt.-Tage", "Absetzdatum", "Lieferant", "Schlachtgewicht"] {
            assert_eq!(Heading::of(heading), None, "{heading}");
        }
    }
}
