//! Where a question goes that has no plan.
//!
//! It is the records' to refuse if it points at this farm's particulars: it calls one of them by
//! name, takes stock of them, or asks for a field of something that can only be a name. A question
//! about what is allowed, usual or so in general is the documents'.

use senn_core::Collection;
use senn_records::Farm;
use senn_records::german::spelling;

use super::clause::head;
use super::cue::Cue;
use super::names::is_number;
use super::period::span;
use super::quantity::whole_number;
use super::sense::Sense;
use super::terms::{Term, has, senses, unknown_count};

/// With more unknown words than this, a name is likelier a coincidence: cows are called Jamaika.
const MOST_UNKNOWN: usize = 2;
/// Words in a person's name.
const LONGEST_NAME: usize = 2;
/// Terms in a question for one field of one record.
const LONGEST_LOOKUP: usize = 12;

/// What is asked only of the farm's own animals, people and land.
const PARTICULAR_FIELDS: [&str; 9] =
    ["ear_tag", "breed", "phone", "mobile", "email", "street", "parcel_number", "crop", "lessor"];
/// What is asked of much else too.
const COMMON_FIELDS: [&str; 4] = ["birth_date", "mother", "place", "area_ares"];

/// How surely a question is about the farm's own records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    None,
    /// Unless a passage has the words that the records do not know, or else all that say something.
    Likely,
    Sure,
}

pub fn claim(farm: &Farm, terms: &[Term]) -> Claim {
    by_name(farm, terms)
        .max(by_stock(terms))
        .max(by_lookup(farm, terms))
        .max(by_singling_out(terms))
        .max(by_link(terms))
}

fn by_name(farm: &Farm, terms: &[Term]) -> Claim {
    let unknown = unknown_count(terms);
    let is_proper = |sense: &&Sense| {
        let table = sense.collection.and_then(|collection| farm.table(collection));
        let record = sense.named.first().and_then(|&id| table?.get(id));
        // Barns are called what they are.
        record.is_some_and(|record| !matches!(record.text("kind"), Some("barn" | "building")))
    };
    let names = terms.iter().filter(|term| {
        !term.typed.parse::<u16>().is_ok_and(|_| unknown > 1)
            && term.senses.iter().all(|it| it.is_own_word)
    });
    let is_sure = |name: &Sense| {
        let is_farm_talk = has(terms, &[Cue::I, Cue::Mine, Cue::Milk, Cue::Meat, Cue::Blocked]);
        let is_rule = is_general(terms) && name.collection != Some(Collection::Animals);
        match name.is_partial {
            true => unknown <= 1 && !is_rule,
            false => (unknown <= MOST_UNKNOWN || is_farm_talk) && !is_rule,
        }
    };
    let names: Vec<_> = names.flat_map(|term| &term.senses).filter(is_proper).collect();
    // A readable link may show the name of a record that is not.
    let is_hidden_name = |sense: &Sense| {
        !sense.is_partial && sense.link_target().is_some_and(|target| farm.table(target).is_none())
    };
    let has_hidden_name =
        senses(terms).any(is_hidden_name) && unknown <= MOST_UNKNOWN && !is_general(terms);
    if has_hidden_name || names.iter().any(|name| is_sure(name)) {
        Claim::Sure
    } else {
        Claim::None
    }
}

/// "Wie viele Kühe …", "Welche Rechnungen habe ich …", "meine Inserate".
fn by_stock(terms: &[Term]) -> Claim {
    let is_dated = terms.iter().any(|term| term.period.is_some());
    // "Welche Tiere darf ich schlachten?" asks the journal, for all its modal verb.
    let is_release_list = has(terms, &[Cue::Free, Cue::Blocked])
        && (has(terms, &[Cue::Which, Cue::Who, Cue::Count]) || is_dated)
        && has(terms, &[Cue::I, Cue::Mine])
        && !has(terms, &[Cue::Norm, Cue::Indefinite]);
    if is_release_list && unknown_count(terms) == 0 {
        return Claim::Sure;
    }
    if is_general(terms) {
        return Claim::None;
    }
    // A number of years that no rule could place is no word that a document might explain.
    let is_measure =
        |term: &Term| is_number(&term.typed) || span(&spelling(&term.typed), 1).is_some();
    let unknown = terms.iter().filter(|term| term.is_unknown() && !is_measure(term)).count();
    let is_mine = |pair: &[Term]| pair[0].has(&[Cue::Mine]) && pair[1].is_noun();
    let is_had = is_had(terms);
    let is_ours = is_had || terms.windows(2).any(is_mine);
    let is_counted = has(terms, &[Cue::Count, Cue::Amount, Cue::Sum]);
    let is_paperwork = |sense: &Sense| {
        let is_office = matches!(
            sense.collection,
            Some(Collection::Letters | Collection::Listings | Collection::WorkItems)
        );
        is_office
            && sense.is_noun
            && (sense.conditions.is_empty() || sense.allows("kind", "invoice"))
    };
    let is_person = senses(terms).any(|sense| sense.is_noun && sense.requires("role"));
    let has_head = head(terms).is_some_and(|head| !terms[head - 1].is_qualifier || unknown == 0);
    if has_head && (is_ours || unknown == 0 || (unknown == 1 && (is_counted || is_dated)))
        || (is_ours && is_counted && asks_for(terms, &["area_ares"]))
        || (has(terms, &[Cue::I]) && is_counted && asks_for(terms, &["crop"]) && unknown <= 1)
        || (is_person
            && asks_for(terms, &["phone", "mobile", "email"])
            && has(terms, &[Cue::From])
            && unknown <= 1)
        || (senses(terms).any(is_paperwork) && (is_ours || unknown == 0))
    {
        return Claim::Sure;
    }
    let is_stock = is_had && (is_counted || has(terms, &[Cue::Which, Cue::Whether]));
    let is_our_noun = is_ours && senses(terms).any(|sense| sense.is_noun);
    if (is_stock || is_our_noun) && unknown == 0 {
        return Claim::Sure;
    }
    if is_stock || (has_head && unknown <= MOST_UNKNOWN) || (is_our_noun && unknown == 1) {
        return Claim::Likely;
    }
    Claim::None
}

/// "Der grösste Kunde", "unsere beste Kuh", "wann war der Kontrolleur da?": a rule ranks nothing
/// and tells of no past.
fn by_singling_out(terms: &[Term]) -> Claim {
    const SINGLING: [Cue; 6] = [Cue::Past, Cue::Last, Cue::Next, Cue::Most, Cue::Least, Cue::Mine];
    let is_compared = |sense: &Sense| sense.collection.is_none() && sense.has(&[Cue::Unrecorded]);
    let is_of_all = terms.first().is_some_and(|first| first.has(&[Cue::Be, Cue::Have]))
        && terms.iter().take(3).any(|term| term.has(&[Cue::Total]));
    let is_singled_out = has(terms, &SINGLING) || senses(terms).any(is_compared) || is_of_all;
    let has_title = senses(terms).any(|sense| sense.is_topic && !sense.is_partial);
    let is_on_a_title = has_title && unknown_count(terms) == 0 && !terms.iter().any(Term::is_noun);
    if !(is_singled_out || is_on_a_title || is_had(terms)) || is_general(terms) {
        return Claim::None;
    }
    let has_noun = terms.iter().any(Term::is_noun);
    // "Die drei ältesten": many a passage has the number.
    let ranks = |it: &[Term]| {
        whole_number(&spelling(&it[0].typed)).is_some() && it[1].has(&[Cue::Most, Cue::Least])
    };
    match unknown_count(terms)
        - usize::from(terms.windows(2).any(|it| it[0].is_unknown() && ranks(it)))
    {
        0 if has_noun => Claim::Sure,
        0 if senses(terms).any(|sense| sense.is_own_word) => Claim::Likely,
        1 if has_noun => Claim::Likely,
        _ => Claim::None,
    }
}

/// "Kälber von Kühen im Laufstall": records of other records, in words that are all known.
fn by_link(terms: &[Term]) -> Claim {
    let is_thing = |term: &Term| {
        term.senses.iter().any(|it| it.is_noun && it.collection != Some(Collection::WorkItems))
    };
    let is_link = |it: &[Term]| is_thing(&it[0]) && it[1].has(&[Cue::From]) && is_thing(&it[2]);
    let is_plain = unknown_count(terms) == 0 && !is_general(terms);
    if is_plain && terms.windows(3).any(is_link) { Claim::Sure } else { Claim::None }
}

/// "Ohrmarke von Zenzi", "Wo steht Zenzi?": all is known but for what stands where a name would.
fn by_lookup(farm: &Farm, terms: &[Term]) -> Claim {
    let Some(at) = terms.iter().position(Term::is_unknown) else { return Claim::None };
    let length = terms[at..].iter().take_while(|term| term.is_unknown()).count();
    let is_release =
        has(terms, &[Cue::Free, Cue::Blocked]) && !has(terms, &[Cue::Norm, Cue::Indefinite]);
    if length > LONGEST_NAME || unknown_count(terms) > length || (is_general(terms) && !is_release)
    {
        return Claim::None;
    }
    let is_deed = senses(terms).any(|sense| {
        sense.collection == Some(Collection::WorkItems)
            && sense.conditions.iter().any(|it| it.field == "kind")
    });
    // The words of a name are written alike, and a question about one is short.
    let is_upper = |term: &Term| term.typed.starts_with(char::is_uppercase);
    if is_upper(&terms[at]) != is_upper(&terms[at + length - 1]) || terms.len() > LONGEST_LOOKUP {
        return Claim::None;
    }
    let is_particular = is_release
        || asks_for(terms, &PARTICULAR_FIELDS)
        || (is_deed && has(terms, &[Cue::Past, Cue::Last]));
    // Anyone has a birthday and anything a size, but a cow or a field has a name of one word.
    let is_whereabouts =
        has(terms, &[Cue::Where]) && senses(terms).all(|sense| !sense.is_content());
    let is_common = length == 1 && (asks_for(terms, &COMMON_FIELDS) || is_whereabouts);
    let Some(before) = at.checked_sub(1).map(|before| &terms[before]) else { return Claim::None };
    if !is_particular && !is_common {
        return Claim::None;
    }
    let ends_question = terms[at + length..].iter().all(|term| !term.is_noun());
    let is_capitalised = is_upper(&terms[at]) || terms[at].typed.parse::<u16>().is_ok();
    if before.is_noun() && ends_question && is_capitalised {
        return Claim::Sure;
    }
    let is_name_slot =
        ends_question && before.has(&[Cue::From, Cue::At, Cue::Have, Cue::Be, Cue::Modal]);
    let is_hidden = concerns(terms).iter().any(|&collection| farm.table(collection).is_none());
    // "Absetzfrist bei X" may name a drug, which a leaflet knows.
    let may_be_a_drug = is_release && before.has(&[Cue::At]);
    if is_name_slot && ((is_particular && !may_be_a_drug) || is_hidden) {
        return Claim::Sure;
    }
    let follows_field =
        before.senses.iter().any(|sense| !sense.fields.is_empty()) && at + length == terms.len();
    if is_name_slot || (follows_field && is_particular) { Claim::Likely } else { Claim::None }
}

/// The collections that the question's known words point to.
pub fn concerns(terms: &[Term]) -> Vec<Collection> {
    let plain = terms.iter().filter_map(|term| {
        let mut declared =
            term.senses.iter().filter(|sense| !sense.is_own_word && sense.is_content());
        declared.next()?.collection
    });
    let mut collections: Vec<_> =
        senses(terms).filter_map(Sense::link_target).chain(plain).collect();
    if has(terms, &[Cue::Free, Cue::Blocked]) {
        collections.extend([Collection::Animals, Collection::WorkItems]);
    }
    let is_animal_work =
        senses(terms).any(|it| it.allows("kind", "treatment") || it.allows("kind", "insemination"));
    if is_animal_work
        || has(terms, &[Cue::Offspring, Cue::Descends])
        || (collections.is_empty() && has(terms, &[Cue::Where]))
    {
        collections.push(Collection::Animals);
    }
    collections
}

/// "Habe ich", "haben wir".
pub fn is_had(terms: &[Term]) -> bool {
    terms.windows(2).any(|pair| pair[0].has(&[Cue::Have]) && pair[1].has(&[Cue::I]))
}

fn asks_for(terms: &[Term], names: &[&str]) -> bool {
    senses(terms).flat_map(|sense| &sense.fields).any(|field| names.contains(&field.name))
}

fn is_general(terms: &[Term]) -> bool {
    let is_habit = has(terms, &[Cue::HowOften, Cue::HowLong]) && !has(terms, &[Cue::Past]);
    let is_any = has(terms, &[Cue::Indefinite])
        && (head(terms).is_none() || unknown_count(terms) > 0)
        && !has(terms, &[Cue::I, Cue::Mine]);
    is_habit || is_any || has(terms, &[Cue::Modal, Cue::Norm])
}
