use senn_core::Collection;
use senn_records::german::animal_name;
use senn_records::{Filter, Query, Record, Want};

use crate::grammar::condition::Condition;
use crate::grammar::cue::Cue;
use crate::grammar::draft::Draft;
use crate::grammar::reading::{Part, Via};

/// Records that share a name are each answered, up to this many. More are answered together.
const MOST_NAMESAKES: usize = 12;

impl<'a> Draft<'a> {
    /// Decides which records each name means, and makes a condition of it.
    pub fn settle_names(&mut self) -> Option<()> {
        while let Some(at) = self.parts.iter().position(|part| part.sense.is_name()) {
            let mut name = self.parts.remove(at);
            self.ask_for_mother_of(&name);
            let is_mother = self.is_mother(&name);
            let records = self.namesakes(&name, is_mother)?;
            let is_subject = name.via == Via::Itself && name.place.negation.is_none() && !is_mother;
            self.drop_appositions(&name, is_subject, is_mother)?;
            let mut condition = called(&records);
            if name.sense.is_several && !condition.each.is_empty() {
                // What is counted or added up of "A und B" is told of both together too.
                condition.each.push(Condition { each: Vec::new(), ..condition.clone() });
            }
            if is_mother {
                self.cues.take_any(&[Cue::Offspring, Cue::Descends]);
                self.conditions.push(condition.through(self.collection.field("mother")?));
            } else if is_subject {
                (!self.is_named).then_some(())?;
                self.is_named = true;
                self.conditions.push(condition);
            } else {
                name.sense.named.clear();
                name.sense.conditions = vec![condition];
                self.parts.insert(at, name);
            }
        }
        Some(())
    }

    /// "Wessen Tochter ist Bella?" asks for her mother.
    fn ask_for_mother_of(&mut self, name: &Part) {
        let is_young = |part: &Part| {
            part.sense.cues.contains(&Cue::Offspring) || part.sense.allows("category", "calf")
        };
        let asks_whose = self.cues.has(Cue::From)
            && self.cues.has(Cue::Be)
            && self.cues.any(&[Cue::Who, Cue::Which]);
        if asks_whose
            && name.via == Via::Itself
            && name.place.preposition.is_none()
            && self.parts.iter().any(is_young)
        {
            self.parts.retain(|part| !is_young(part));
            self.cues.take(Cue::Offspring);
            self.cues.0.push(Cue::Descends);
        }
    }

    /// Whether the question is about the young of the animal that `name` calls.
    fn is_mother(&self, name: &Part) -> bool {
        if self.collection != Collection::Animals
            || name.via != Via::Itself
            || name.place.negation.is_some()
        {
            return false;
        }
        let is_of = name.place.preposition == Some(Cue::From);
        let others = || self.own_parts().filter(|part| !is_apposition(part, name));
        let asks_mother =
            others().any(|part| part.sense.fields.iter().any(|it| it.name == "mother"));
        let is_calf = |part: &Part| part.sense.allows("category", "calf");
        let is_said_to_be = self.cues.has(Cue::Whether) && self.cues.has(Cue::Be) && !is_of;
        let comes_first = |part: &Part| part.place.at < name.place.at;
        // "Von wem ist Bella die Mutter?"
        let is_called_mother =
            asks_mother && !is_of && self.cues.has(Cue::From) && self.cues.has(Cue::Be);
        let bears_young = self.records(name).iter().all(|it| it.text("category") != Some("calf"));
        (self.cues.has(Cue::Offspring) && !is_said_to_be)
            || (self.cues.has(Cue::Descends) && is_of)
            || is_called_mother
            || (self.own_parts().any(is_calf) && bears_young && !is_said_to_be)
            || (is_of
                && !asks_mother
                && others().any(|part| part.sense.is_noun && comes_first(part)))
    }

    fn records(&self, name: &Part) -> Vec<&'a Record> {
        let table = name.sense.collection.and_then(|collection| self.farm.table(collection));
        name.sense.named.iter().filter_map(|&id| table?.get(id)).collect()
    }

    /// Of the records with that name, those that fit the rest of the question, else those still here.
    fn namesakes(&self, name: &Part, is_mother: bool) -> Option<Vec<&'a Record>> {
        let (collection, all) = (name.sense.collection?, self.records(name));
        if all.len() == 1 || name.sense.is_several {
            return Some(all);
        }
        let is_animal = collection == Collection::Animals;
        let telling = (self.parts.iter())
            .filter(|part| {
                part.sense.collection == Some(collection) && part.place.negation.is_none()
            })
            .flat_map(|part| &part.sense.conditions)
            .filter(|condition| !is_mother && (!is_animal || condition.field == "status"));
        let mut filters: Vec<_> = telling.map(|condition| condition.filter.clone()).collect();
        if filters.is_empty()
            && is_animal
            && self.period.is_none_or(|period| period.includes(self.today))
        {
            filters.push(Filter::is("status", ["present"]));
        }
        filters.insert(0, Filter::Ids(name.sense.named.clone()));
        let fitting = Query { collection, filters, want: Want::Count }.run(self.farm).ok()?.records;
        Some(if fitting.is_empty() { all } else { fitting })
    }

    /// In "die Kuh Bella" and "welches Tier ist 5678", the noun adds nothing to the name.
    fn drop_appositions(&mut self, name: &Part, is_subject: bool, is_mother: bool) -> Option<()> {
        let is_noun =
            |part: &Part| part.sense.is_noun && part.sense.collection == name.sense.collection;
        let is_counted = self.cues.has(Cue::Count) && self.has_head() && is_subject;
        (!is_counted
            || name.sense.collection != Some(Collection::Animals)
            || self.cues.has(Cue::Called))
        .then_some(())?;
        for part in self.parts.iter_mut().filter(|part| is_noun(part)) {
            let is_young = is_mother && part.sense.allows("category", "calf");
            if is_young {
                // A cow's calves stay hers when they have grown up.
                part.sense.conditions.retain(|condition| condition.field != "category");
            } else if is_apposition(part, name) || (is_subject && part.place.is_head) {
                part.sense.conditions.clear();
                part.sense.is_noun = false;
            } else if part.via != Via::Itself {
                return None;
            }
        }
        if is_mother {
            self.parts.retain(|part| part.sense.fields.iter().all(|field| field.name != "mother"));
        }
        Some(())
    }
}

fn is_apposition(noun: &Part, name: &Part) -> bool {
    // "Das Kalb mit der Nummer 5678" has up to three words between them, but no "von".
    let is_near = noun.place.at + 1 == name.place.at
        || (noun.place.at + 1..=noun.place.at + 4).contains(&name.place.at)
            && name.place.preposition.is_none()
            && name.place.negation.is_none()
            && !noun.place.is_head;
    noun.sense.is_noun && is_near
}

fn called(records: &[&Record]) -> Condition {
    let one = |record: &&Record| {
        let label = match record.collection {
            Collection::Animals => animal_name(record),
            _ => record.title().into(),
        };
        Condition::new("id", Filter::Ids(vec![record.id]), label)
    };
    let each: Vec<_> = records.iter().take(MOST_NAMESAKES).map(one).collect();
    let filter = Filter::Ids(records.iter().map(|record| record.id).collect());
    let mut all = Condition { filter, ..Condition::any(&each) };
    if records.len() > MOST_NAMESAKES {
        all.label.push_str(" und weitere");
    } else if records.len() > 1 {
        all.each = each;
    }
    all
}
