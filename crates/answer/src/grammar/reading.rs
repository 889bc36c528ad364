//! Chooses the collection that a question is about, and one sense for each of its terms.
//!
//! A sense belongs to that collection, or reaches it over one link. The plainest reading that the
//! rules can account for wins.

use jiff::civil::Date;
use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use senn_records::Farm;

use super::clause::{Clause, Place, Slot};
use super::condition::Condition;
use super::cue::Cue;
use super::doubts::Review;
use super::draft::Draft;
use super::plan::Plan;
use super::sense::Sense;

/// Of equally plain readings, the first of these wins.
const SUBJECTS: [Collection; 6] = [
    Collection::Animals,
    Collection::Places,
    Collection::WorkItems,
    Collection::Contacts,
    Collection::Letters,
    Collection::Listings,
];
/// The readings that are tried for one collection.
const MOST_READINGS: usize = 24;

/// How a sense bears on the collection that is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    /// It is of that collection, or of none.
    Itself,
    /// It is of the record that this link leads to.
    Link(&'static Field),
    /// It is of the records whose link, this one, leads here.
    Backlink(&'static Field),
}

/// A term with its sense chosen.
#[derive(Clone, Debug)]
pub struct Part {
    pub sense: Sense,
    pub via: Via,
    pub place: Place,
}

impl Part {
    pub fn has(&self, cues: &[Cue]) -> bool {
        self.sense.has(cues)
    }
}

/// How well a question that has a plan is understood.
pub enum Understood {
    Surely(Plan),
    Doubtfully,
}

/// The plan of the plainest reading that has one.
pub fn plan(farm: &Farm, clause: &Clause, today: Date) -> Option<Understood> {
    let options = SUBJECTS.map(|subject| {
        clause.slots.iter().map(|slot| options(subject, slot, clause)).collect::<Vec<_>>()
    });
    let mut readings = Vec::new();
    for (subject, options) in SUBJECTS.into_iter().zip(&options) {
        readings.extend(cheapest(options).into_iter().map(|(cost, parts)| (cost, subject, parts)));
    }
    readings.sort_by_key(|&(cost, ..)| cost);
    let period = clause.period;
    let (plan, parts) = readings.into_iter().find_map(|(_, subject, parts)| {
        let parts: Vec<_> = parts.into_iter().cloned().collect();
        Some((Draft::new(farm, today, subject, parts.clone(), period).plan()?, parts))
    })?;
    let has_doubt = Review { farm, parts: &parts, period, plan: &plan }.has_doubt();
    Some(if has_doubt { Understood::Doubtfully } else { Understood::Surely(plan) })
}

fn cheapest(options: &[Vec<(u32, Part)>]) -> Vec<(u32, Vec<&Part>)> {
    let mut readings = vec![(0, Vec::new())];
    for options in options {
        let mut longer = Vec::new();
        for (cost, parts) in &readings {
            longer.extend(
                options.iter().map(|(more, part)| (cost + more, [parts, &[part][..]].concat())),
            );
        }
        longer.sort_by_key(|&(cost, _)| cost);
        longer.truncate(MOST_READINGS);
        readings = longer;
    }
    readings
}

/// The ways in which `slot` can bear on `subject`, each with how far-fetched it is.
fn options(subject: Collection, slot: &Slot, clause: &Clause) -> Vec<(u32, Part)> {
    let mut parts: Vec<_> = (slot.senses.iter())
        .filter(|sense| {
            sense.is_noun
                || !slot.place.is_head
                || sense.collection.is_none()
                || !sense.fields.is_empty()
        })
        .filter_map(|sense| {
            Some(Part { via: via(subject, sense)?, sense: sense.clone(), place: slot.place })
        })
        .filter(|part| !part.place.is_head || !matches!(part.via, Via::Backlink(_)))
        .collect();
    prefer_names_to_link_texts(subject, &mut parts);
    widen_topic(&mut parts);
    // What a word means in the collection itself, it does not mean in another, unless it is work done.
    if parts.iter().any(|part| {
        part.sense.collection == Some(subject) && part.sense.is_content() && !part.sense.is_topic
    }) {
        parts.retain(|part| {
            part.via == Via::Itself
                || (matches!(part.via, Via::Link(_)) && !part.sense.fields.is_empty())
                || (part.sense.collection == Some(Collection::WorkItems) && !part.sense.is_topic)
        });
    }
    // Nor do animals that "laufen" have an advertisement running.
    if parts.iter().any(|part| part.sense.collection == Some(subject) && !part.sense.is_own_word) {
        parts.retain(|part| {
            !matches!(part.via, Via::Backlink(_))
                || part.sense.collection == Some(Collection::WorkItems)
        });
    }
    let is_subject_named = clause
        .slots
        .iter()
        .flat_map(|slot| &slot.senses)
        .any(|it| it.is_name() && it.collection == Some(subject));
    let cost = |Part { sense, via, place }: &Part| {
        let is_link = |field: &&Field| matches!(field.kind, Kind::Link(_));
        let distance = match via {
            Via::Itself if sense.collection.is_none() => u32::from(slot.senses.len() > 1),
            Via::Itself => u32::from(sense.fields.iter().any(is_link) || !sense.is_content()),
            Via::Link(_) if place.is_head && !is_subject_named => 12,
            Via::Link(_) => 2,
            Via::Backlink(_) => 4,
        };
        distance + u32::from(sense.is_partial) + 3 * u32::from(sense.is_topic)
    };
    parts.into_iter().map(|part| (cost(&part), part)).collect()
}

fn via(subject: Collection, sense: &Sense) -> Option<Via> {
    match sense.collection {
        Some(other) if other != subject => {
            link(subject, other).map(Via::Link).or_else(|| link(other, subject).map(Via::Backlink))
        }
        _ => Some(Via::Itself),
    }
}

/// The field by which records of `source` link to `target`.
pub fn link(source: Collection, target: Collection) -> Option<&'static Field> {
    source.fields().iter().find(|field| field.kind == Kind::Link(target))
}

/// A link's own text serves only where its target has no such name, or cannot be read.
fn prefer_names_to_link_texts(subject: Collection, parts: &mut Vec<Part>) {
    let names: Vec<_> = parts
        .iter()
        .filter(|part| part.sense.is_name())
        .map(|part| (part.sense.collection, part.sense.is_partial))
        .collect();
    parts.retain(|Part { sense, .. }| {
        let Some(target) = sense.link_target() else { return true };
        let is_named =
            |&(of, is_partial): &(_, bool)| of == Some(target) && (!is_partial || sense.is_partial);
        sense.collection == Some(subject) && !names.iter().any(is_named)
    });
}

/// Work on "Weizen" has the word in its title or its product, or is done where wheat grows.
fn widen_topic(parts: &mut Vec<Part>) {
    let is_topic = |part: &Part| part.sense.is_topic && part.via == Via::Itself;
    let Some(mut topic) = parts.iter().find(|part| is_topic(part)).cloned() else { return };
    let mut conditions = Vec::new();
    parts.retain(|part| {
        match (part.via, &part.sense.conditions[..]) {
            (Via::Itself, [condition]) if is_topic(part) => conditions.push(condition.clone()),
            (Via::Link(link), [condition]) if !part.place.is_head => {
                conditions.push(condition.clone().through(link))
            }
            _ => return true,
        }
        false
    });
    topic.sense.conditions = vec![Condition::any(&conditions)];
    parts.push(topic);
}
