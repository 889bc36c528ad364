//! Whether each sentence of a claim says what the sentence or the row that it retells says.

use std::collections::HashSet;

use senn_core::text::is_one_of;
use senn_german::{
    fold, is_function_word, is_negation, numbers, sentences, split_words, stem, terms, units,
};

use super::figures;
use super::names::{beside_a_dose, is_name};
use super::unsupported::Unsupported;

/// A sentence retells another that has this share of its terms.
const RETELLS: f32 = 0.6;
/// With this share it says nothing else, so its figures must be that sentence's too.
const REPEATS: f32 = 0.9;
/// Folded words that deny what stands before them, as in "Bezahlt: nein".
const DENIALS: &str = "nein leer";
/// Words that deny without a negation.
const LIKE_A_NEGATION: &str =
    "verboten untersagt unzulassig offen erst ausser fehlt fehlen null 0 unbezahlt statt";
/// A sentence with one of these may be retold without its negation: "wenn nicht gemeldet wird, …"
/// as "es muss gemeldet werden".
const CONDITIONS: &str = "wenn falls sofern";
/// Words that turn a rule round when one stands for the other.
const OPPOSITES: [[&str; 2]; 6] = [
    ["uber", "unter"],
    ["vor", "nach"],
    ["ab", "bis"],
    ["fruhestens mindestens minimal", "spatestens hochstens maximal"],
    ["muss mussen", "darf durfen"],
    ["erlaubt zulassig gestattet", "verboten untersagt unzulassig"],
];
/// Words without which a rule says more than it does.
const LIMITS: &str = "nur mindestens hochstens maximal minimal fruhestens spatestens ausser max mind min bis ab innert";

/// A sentence as its folded words, and the terms among them that are no part of a figure.
struct Said<'a> {
    text: &'a str,
    words: Vec<String>,
    terms: HashSet<String>,
}

/// `days` may be named in any sentence.
pub fn verify(claim: &str, source: &str, days: &str) -> Result<(), Unsupported> {
    let stated: Vec<_> = source
        .lines()
        .flat_map(|line| if is_row(line) { vec![line] } else { sentences(line).collect() })
        .map(Said::new)
        .collect();
    for said in sentences(claim).map(Said::new) {
        // In a list, a figure belongs to the name in its row.
        let rows = || stated.iter().filter(|it| is_row(it.text));
        let nouns = || split_words(said.text).filter(|it| it.starts_with(char::is_uppercase));
        let is_in_some = |term: &String| {
            rows().any(|row| row.terms.contains(term))
                && !rows().all(|row| row.terms.contains(term))
        };
        let has_name = nouns().filter(|it| is_name(it)).flat_map(terms).any(|it| is_in_some(&it));
        let telling: Vec<_> = nouns().flat_map(terms).filter(is_in_some).collect();
        let drugs = beside_a_dose(said.text);
        let is_of_another = |it: &&Said| {
            let is_of_another_drug = !drugs.is_empty()
                && !beside_a_dose(it.text).is_empty()
                && !drugs.iter().any(|name| it.text.contains(name));
            if is_row(it.text) {
                has_name && !telling.iter().any(|name| it.terms.contains(name))
            } else {
                is_of_another_drug
            }
        };
        let own = stated.iter().filter(|it| !is_of_another(it)).map(|it| it.text).chain([days]);
        figures::verify(said.text, &own.collect::<Vec<_>>().join("\n"))?;

        let most = stated.iter().map(|it| said.share_in(it)).fold(RETELLS, f32::max);
        let headings = stated
            .iter()
            .filter(|it| !it.text.ends_with('.'))
            .map(|it| it.text)
            .chain([days])
            .collect::<Vec<_>>()
            .join("\n");
        let verdicts = stated
            .iter()
            .filter(|it| said.share_in(it) >= most)
            .map(|original| said.agrees(original, &headings));
        verdicts.reduce(Result::or).unwrap_or(Ok(()))?;
    }
    Ok(())
}

fn is_row(line: &str) -> bool {
    line.starts_with("- ") && line.contains(": ")
}

impl<'a> Said<'a> {
    fn new(text: &'a str) -> Self {
        let words: Vec<_> = split_words(text).map(fold).collect();
        Self {
            text: text.trim(),
            terms: words.iter().filter_map(|word| term(word)).collect(),
            words,
        }
    }

    fn share_in(&self, other: &Self) -> f32 {
        self.terms.intersection(&other.terms).count() as f32 / self.terms.len().max(1) as f32
    }

    fn has(&self, listed: &str) -> bool {
        self.words.iter().any(|word| is_one_of(listed, word))
    }

    fn negates(&self) -> bool {
        self.words.iter().any(|word| is_negation(word))
            || self.has(DENIALS)
            || self.has(LIKE_A_NEGATION)
    }

    /// The terms that a negation stands next to, unless the sentence affirms them elsewhere.
    fn denied(&self) -> impl Iterator<Item = String> {
        let denied = self.words.iter().enumerate().filter_map(|(at, word)| {
            let (mut before, mut after) =
                (self.words[..at].iter().rev(), self.words[at + 1..].iter());
            match () {
                () if is_negation(word) => {
                    after.find_map(|it| term(it)).or_else(|| before.find_map(|it| term(it)))
                }
                () if word == "nein" => before.next().and_then(|it| term(it)),
                () => None,
            }
        });
        denied.filter(|denied| {
            self.words.iter().filter(|word| term(word).as_ref() == Some(denied)).count() == 1
        })
    }

    fn agrees(&self, original: &Self, headings: &str) -> Result<(), Unsupported> {
        let is_repeat = self.share_in(original) >= REPEATS && self.terms.len() > 2;
        if is_repeat && original.text.ends_with('.') {
            figures::verify(self.text, &format!("{}\n{headings}", original.text))?;
        }
        let adds = self.denied().any(|it| {
            original.terms.contains(&it)
                && (!original.negates()
                    || LIKE_A_NEGATION.split(' ').any(|word| stem(word) == it)
                        && !original.denied().any(|own| own == it))
        });
        let drops = original.denied().any(|it| self.terms.contains(&it))
            && !self.negates()
            && !original.has(CONDITIONS);
        if adds || drops {
            return Err(Unsupported::Negation);
        }
        let swaps = |own, other| {
            self.has(own)
                && !self.has(other)
                && !original.has(own)
                && original.has(other)
                && self.negates() == original.negates()
        };
        let is_turned =
            OPPOSITES.into_iter().any(|[one, other]| swaps(one, other) || swaps(other, one));
        let is_inverted = self.has(OPPOSITES[5][0])
            && !self.negates()
            && original.has(OPPOSITES[5][1])
            && !original.has(OPPOSITES[5][0]);
        let drops_a_limit =
            original.share_in(self) >= REPEATS && original.has(LIMITS) && !self.has(LIMITS);
        if is_inverted || (is_repeat && !is_row(original.text) && (is_turned || drops_a_limit)) {
            Err(Unsupported::Limit)
        } else {
            Ok(())
        }
    }
}

fn term(folded: &str) -> Option<String> {
    let is_figure = folded.starts_with("alle")
        || folded.starts_with(char::is_numeric)
        || numbers::read(folded).is_some()
        || units::unit(folded).is_some();
    (!is_figure && !is_function_word(folded) && !is_negation(folded)).then(|| stem(folded).into())
}
