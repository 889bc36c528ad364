//! Filtering a collection, as its list does.

mod arguments;
mod filter;
mod matcher;

use senn_core::{Collection, Problem, RecordId};

use self::filter::Filter;
use crate::{Farm, Record};

/// The filters of one list.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    collection: Collection,
    filters: Vec<Filter>,
}

impl Query {
    /// The records after `after` that pass, in the order of their ids. It fails if a scope is
    /// missing or an argument is bad.
    pub fn run<'a>(
        &self,
        farm: &'a Farm,
        after: Option<RecordId>,
    ) -> Result<impl Iterator<Item = &'a Record> + use<'a>, Problem> {
        let table = farm.require(self.collection)?;
        let tests = self
            .filters
            .iter()
            .map(|filter| matcher::test(farm, table, filter))
            .collect::<Result<Vec<_>, _>>()?;
        let records = table.records();
        let rows = records.partition_point(|record| Some(record.id) <= after)..records.len();
        Ok(rows
            .filter(move |&row| tests.iter().all(|test| test(row) == Some(true)))
            .map(|row| &records[row]))
    }
}
