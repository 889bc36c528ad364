//! What word order says: which noun is asked for, what a negation applies to, what "und" joins.

use super::condition::Condition;
use super::cue::Cue;
use super::period::Period;
use super::sense::Sense;
use super::terms::Term;

/// A term in its place in the question.
#[derive(Clone, Debug)]
pub struct Slot {
    pub senses: Vec<Sense>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// Its position among the terms.
    pub at: usize,
    /// Whether it is the noun of "wie viele", "welche" or "Liste".
    pub is_head: bool,
    /// Whether it comes right after one of those, noun or not.
    pub is_asked: bool,
    pub preposition: Option<Cue>,
    pub negation: Option<Cue>,
}

/// A question in which every word is known.
pub struct Clause {
    pub slots: Vec<Slot>,
    pub period: Option<Period>,
}

impl Clause {
    pub fn of(terms: &[Term]) -> Option<Self> {
        let terms = coordinated(terms);
        let mut periods = terms.iter().filter_map(|term| term.period);
        let period = periods.next();
        if periods.any(|other| Some(other) != period) || terms.iter().any(Term::is_unknown) {
            return None;
        }
        // "Ein- und Ausgang" has lost half a word.
        if terms
            .windows(2)
            .any(|pair| pair[0].has(&[Cue::Indefinite]) && pair[1].has(&[Cue::And, Cue::Or]))
        {
            return None;
        }
        // Nouns that could not be made into one are two questions.
        let is_plain_noun =
            |term: &Term| term.is_noun() && term.senses.iter().all(|it| it.fields.is_empty());
        if terms
            .windows(3)
            .any(|it| is_plain_noun(&it[0]) && it[1].has(&[Cue::And]) && is_plain_noun(&it[2]))
        {
            return None;
        }
        let head = head(&terms);
        let mut slots: Vec<_> = (terms.iter().enumerate())
            .map(|(at, term)| {
                let is_asked = at > 0 && terms[at - 1].has(&[Cue::Which, Cue::Count, Cue::Per]);
                let preposition = preposition(&terms[..at]);
                let place =
                    Place { at, is_head: head == Some(at), is_asked, preposition, negation: None };
                Slot { senses: term.senses.clone(), place }
            })
            .collect();
        for (at, term) in terms.iter().enumerate() {
            let Some(negation) = [Cue::Not, Cue::Without].into_iter().find(|&cue| term.has(&[cue]))
            else {
                continue;
            };
            // "Nicht alle" denies nothing of any one record.
            if terms.get(at + 1).is_some_and(|next| next.has(&[Cue::Total, Cue::Each, Cue::Only])) {
                return None;
            }
            // One that applies to nothing stays a cue, which only a release can take.
            if let Some(target) = negated(&terms, at).filter(|&target| head != Some(target)) {
                if slots[target].place.negation.replace(negation).is_some() {
                    return None;
                }
                slots[at].senses.clear();
            }
        }
        slots.retain(|slot| !slot.senses.is_empty());
        if terms.first()?.has(&[Cue::Be, Cue::Have]) {
            let whether = Sense { cues: vec![Cue::Whether], ..Sense::default() };
            slots.push(Slot { senses: vec![whether], place: Place::default() });
        }
        Some(Self { slots, period })
    }
}

/// Where the noun is that "wie viele", "welche" or "Liste" asks for.
pub fn head(terms: &[Term]) -> Option<usize> {
    let asks = |term: &Term| term.has(&[Cue::Count, Cue::Amount, Cue::Which, Cue::List]);
    let start = terms.iter().position(asks)?;
    for (at, term) in terms.iter().enumerate().skip(start + 1) {
        if term.is_noun() {
            return Some(at);
        }
        let is_partitive =
            term.has(&[Cue::From]) && at == start + 1 && !terms[start].has(&[Cue::List]);
        let goes_on =
            is_partitive || asks(term) || term.has(&[Cue::Article, Cue::Now, Cue::Not, Cue::Still]);
        let is_field =
            term.senses.iter().all(|sense| !sense.fields.is_empty() && sense.cues.is_empty());
        if !goes_on && (term.is_small() || term.is_unknown() || (is_field && !term.is_qualifier)) {
            return None;
        }
    }
    None
}

fn preposition(before: &[Term]) -> Option<Cue> {
    let word = before
        .iter()
        .rfind(|term| !term.has(&[Cue::Article, Cue::Indefinite]) && !term.is_noun())?;
    [Cue::At, Cue::From, Cue::To, Cue::With].into_iter().find(|&cue| word.has(&[cue]))
}

/// The term that the negation at `at` applies to: the next that says something, else the last.
fn negated(terms: &[Term], at: usize) -> Option<usize> {
    let says_something = |&at: &usize| !terms[at].is_small() && terms[at].period.is_none();
    let Some(next) = (at + 1..terms.len()).find(says_something) else {
        let is_last =
            terms[at + 1..].iter().all(|term| term.has(&[Cue::Filler, Cue::Be, Cue::Have]));
        let is_state =
            |&at: &usize| !terms[at].is_noun() && terms[at].senses.iter().all(|it| !it.is_name());
        return (0..at).rfind(says_something).filter(|previous| is_last && is_state(previous));
    };
    // In "nicht von der Rasse Holstein" and "nicht auf der Parzelle Rüti", it is the value.
    let introduces = |first: &Sense, second: &Sense| {
        let is_its_field = |it: &Condition| first.fields.iter().any(|field| field.name == it.field);
        first.collection == second.collection
            && (second.conditions.iter().any(is_its_field) || (first.is_noun && second.is_name()))
    };
    let value = (next + 1..terms.len()).find(says_something).filter(|&value| {
        let value = &terms[value];
        terms[next]
            .senses
            .iter()
            .any(|first| value.senses.iter().any(|second| introduces(first, second)))
    });
    Some(value.unwrap_or(next))
}

/// The terms, with "Kühe und Kälber" or "Bella oder Alma" made into one.
fn coordinated(terms: &[Term]) -> Vec<Term> {
    let mut merged: Vec<Term> = Vec::new();
    for term in terms.iter().rev() {
        let is_skipped =
            |next: &&Term| next.has(&[Cue::And, Cue::Or, Cue::Article, Cue::At, Cue::From]);
        let between = merged.iter().rev().take_while(is_skipped).count();
        let (others, joiners) = merged.split_at(merged.len() - between);
        let is_joined = joiners.iter().any(|joiner| joiner.has(&[Cue::And, Cue::Or]));
        // The comma of "Kühe, Schafe und Ziegen".
        let is_listed = between == 0 && others.last().is_some_and(|next| next.typed.is_empty());
        let is_conjoined = joiners.iter().any(|joiner| joiner.has(&[Cue::And]));
        let pairs = others.last().filter(|_| is_joined || is_listed).map(|next| {
            let pairs = term
                .senses
                .iter()
                .flat_map(|one| next.senses.iter().map(move |other| (one, other)));
            pairs.filter_map(|(one, other)| either(one, other, is_conjoined)).collect::<Vec<_>>()
        });
        match pairs.filter(|senses| !senses.is_empty()) {
            Some(senses) => {
                merged.truncate(merged.len() - between - 1);
                merged.push(Term { senses, ..Term::default() });
            }
            None => merged.push(term.clone()),
        }
    }
    merged.reverse();
    merged
}

fn either(one: &Sense, other: &Sense, is_conjoined: bool) -> Option<Sense> {
    if one.collection != other.collection || one.cues != other.cues {
        return None;
    }
    if one.is_name() && other.is_name() {
        return Some(Sense {
            named: [&one.named[..], &other.named].concat(),
            is_several: true,
            ..one.clone()
        });
    }
    let ([first], [second]) = (&one.conditions[..], &other.conditions[..]) else { return None };
    if first.field != second.field && !(one.is_noun && other.is_noun) {
        return None;
    }
    let parts = |whole: &Condition| match whole.each.split_last() {
        Some((_, parts)) if !whole.is_ambiguous => parts.to_vec(),
        _ => vec![Condition { each: Vec::new(), ..whole.clone() }],
    };
    let mut each = [parts(first), parts(second)].concat();
    let together = Condition::any(&each);
    each.push(together.clone());
    Some(Sense {
        conditions: vec![Condition { each, ..together }],
        is_several: true,
        is_conjoined: is_conjoined || other.is_conjoined,
        ..one.clone()
    })
}
