use senn_core::collections::{Field, Kind};
use senn_core::{Collection, RecordId};

use super::condition::Condition;
use super::cue::Cue;

/// One thing that a word or phrase can mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sense {
    /// The collection that it speaks of. Without one it is only its cues.
    pub collection: Option<Collection>,
    /// Whether it is a noun for that collection's records.
    pub is_noun: bool,
    /// The fields that it asks for.
    pub fields: Vec<&'static Field>,
    /// What it requires of a record. A negation applies to the last.
    pub conditions: Vec<Condition>,
    pub cues: Vec<Cue>,
    /// The records that it is the name of.
    pub named: Vec<RecordId>,
    /// Whether it comes from the workspace's own texts.
    pub is_own_word: bool,
    /// Whether it is a word from a title or the like, which could be any everyday word.
    pub is_topic: bool,
    /// Whether it is only some of the words of such a text.
    pub is_partial: bool,
    /// Whether it is several things joined by "und" or "oder".
    pub is_several: bool,
    /// Whether those are joined by "und".
    pub is_conjoined: bool,
}

impl Sense {
    pub fn of(collection: Collection) -> Self {
        Self { collection: Some(collection), ..Self::default() }
    }

    pub fn requiring(collection: Collection, condition: Condition) -> Self {
        Self { conditions: vec![condition], ..Self::of(collection) }
    }

    pub fn is_name(&self) -> bool {
        !self.named.is_empty()
    }

    /// Whether it says something that a negation can apply to.
    pub fn is_content(&self) -> bool {
        self.is_noun || self.is_name() || !self.fields.is_empty() || !self.conditions.is_empty()
    }

    /// The collection that it names a record of, if it is the text of a link.
    pub fn link_target(&self) -> Option<Collection> {
        match self.collection?.field(self.conditions.first()?.field)?.kind {
            Kind::Link(target) => Some(target),
            _ => None,
        }
    }

    pub fn has(&self, cues: &[Cue]) -> bool {
        self.cues.iter().any(|cue| cues.contains(cue))
    }

    /// Whether it has a condition on `field`.
    pub fn requires(&self, field: &str) -> bool {
        self.conditions.iter().any(|it| it.field == field)
    }

    pub fn allows(&self, field: &str, choice: &str) -> bool {
        self.conditions.iter().any(|it| it.field == field && it.choices.contains(&choice))
    }
}
