use senn_core::collections::Field;
use senn_core::{Collection, Problem};
use senn_records::{Farm, Found, Query, Want};

use super::condition::Condition;

/// What a question asks of the records.
#[derive(Clone, Debug)]
pub struct Plan {
    pub collection: Collection,
    pub conditions: Vec<Condition>,
    /// Keeps only the records at one end of this field.
    pub pick: Option<Pick>,
    pub output: Output,
    /// Whether the records are called by name.
    pub is_named: bool,
    /// Every collection that the question's words were found in.
    pub drawn_on: Vec<Collection>,
}

impl Plan {
    pub fn run<'a>(&self, farm: &'a Farm) -> Result<Found<'a>, Problem> {
        let want = match (self.pick, &self.output) {
            (Some(Pick { field, is_highest: true }), _) => Want::Latest(field.name.into()),
            (Some(Pick { field, .. }), _) => Want::Earliest(field.name.into()),
            (None, Output::Sum { field, .. }) => Want::Sum(field.name.into()),
            _ => Want::Count,
        };
        let filters = self.conditions.iter().map(|condition| condition.filter.clone()).collect();
        Query { collection: self.collection, filters, want }.run(farm)
    }

    pub fn is_restricted(&self, field: &str) -> bool {
        self.conditions.iter().any(|condition| condition.field == field)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pick {
    pub field: &'static Field,
    pub is_highest: bool,
}

#[derive(Clone, Debug)]
pub enum Output {
    Count,
    Sum {
        field: &'static Field,
        in_square_metres: bool,
    },
    /// The records, with these fields of theirs or of what their link `through` leads to.
    Show {
        through: Option<&'static Field>,
        fields: Vec<&'static Field>,
    },
    /// How many records have each value of this field.
    Tally(&'static Field),
}
