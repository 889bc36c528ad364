use senn_core::{Collection, ListQuery, Problem};

use super::Query;
use super::filter::Filter;

impl Query {
    /// The query that a list's arguments ask for.
    /// A bad filter shows when it is [run](Self::run). A `document` is matched by its text alone.
    pub fn from_arguments(collection: Collection, arguments: &ListQuery) -> Result<Self, Problem> {
        let mut filters = Vec::new();
        for (name, value) in arguments.filters.iter().filter(|(_, value)| !value.is_null()) {
            let bound = Some(value.clone());
            filters.push(match name.rsplit_once('.') {
                Some((field, "gte")) => {
                    Filter::Range { field: field.into(), gte: bound, lte: None }
                }
                Some((field, "lte")) => {
                    Filter::Range { field: field.into(), gte: None, lte: bound }
                }
                _ if name == "updated_at" => {
                    Filter::Range { field: name.clone(), gte: bound.clone(), lte: bound }
                }
                _ => Filter::Is { field: name.clone(), value: value.clone() },
            });
        }
        if let Some(words) = arguments.words()? {
            filters.push(Filter::Words(words.into()));
        }
        Ok(Self { collection, filters })
    }
}
