//! A collection as it is stored: a base, and an amendment with all that single writes have changed
//! since. A write replaces only the amendment, until that has grown enough to be folded in.

use std::sync::Arc;

use bytes::Bytes;
use senn_core::{RecordId, limits};

use crate::encoding::{encode, encode_within_limits};
use crate::{Record, Table};

/// At this size, writing the amendment costs a large farm about as much as its share of the folds.
const MOST_AMENDED: usize = 200;
const MOST_AMENDMENT_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct Layers {
    pub base: Arc<Table>,
    pub amendment: Option<Arc<Table>>,
    /// None if no base is stored.
    pub base_bytes: Option<u64>,
}

/// The object that a write stores.
pub enum Layer {
    Base(Bytes),
    Amendment(Bytes),
}

impl Table {
    /// Its records as `amendment` leaves them, with the holds and the date of that.
    pub fn amended(&self, amendment: &Self) -> Self {
        amend(self.records().iter(), amendment)
    }

    fn replaces(&self, id: RecordId) -> bool {
        self.row(id).is_some() || self.removed.binary_search(&id).is_ok()
    }
}

fn amend<'a>(base: impl Iterator<Item = &'a Record>, amendment: &'a Table) -> Table {
    let records = base.filter(|it| !amendment.replaces(it.id)).chain(amendment.records());
    Table::new(amendment.collection(), records.cloned().collect(), amendment.imported_at())
        .holding(amendment.holds().to_vec())
}

impl Layers {
    /// The whole collection, which is put together once for each amendment.
    pub fn whole(&self) -> Arc<Table> {
        let Some(amendment) = &self.amendment else { return self.base.clone() };
        amendment.whole.get_or_init(|| Arc::new(self.base.amended(amendment))).clone()
    }

    /// The layer that has the holds.
    pub fn top(&self) -> &Table {
        self.amendment.as_ref().unwrap_or(&self.base)
    }

    pub fn get(&self, id: RecordId) -> Option<&Record> {
        self.amendment.as_ref().filter(|it| it.replaces(id)).unwrap_or(&self.base).get(id)
    }

    /// The records that have this among their [handles](Record::handles).
    pub fn find(&self, handle: &str) -> Vec<&Record> {
        let is_current = |it: &&Record| !self.amendment.iter().any(|top| top.replaces(it.id));
        let amended = self.amendment.iter().flat_map(|it| it.with_handle(handle));
        self.base.with_handle(handle).filter(is_current).chain(amended).collect()
    }

    /// The amended records, and those in these rows of the base.
    pub fn excerpt(&self, rows: impl Iterator<Item = usize>) -> Table {
        let records = rows.map(|row| &self.base.records()[row]);
        match &self.amendment {
            Some(amendment) => amend(records, amendment),
            None => Table::new(
                self.base.collection(),
                records.cloned().collect(),
                self.base.imported_at(),
            )
            .holding(self.base.holds().to_vec()),
        }
    }

    /// What to store so that an excerpt, or the whole, is `after` where it was `before`.
    pub fn next(&self, before: &Table, after: &Table) -> Result<Layer, String> {
        let is_amended = |record: &&Record| {
            self.amendment.iter().any(|it| it.row(record.id).is_some())
                || before.get(record.id) != Some(*record)
        };
        let records = after.records().iter().filter(is_amended).cloned().collect();
        let mut amendment = Table::new(after.collection(), records, after.imported_at())
            .holding(after.holds().to_vec());
        let gone = before.records().iter().map(|it| it.id).filter(|id| after.row(*id).is_none());
        let earlier = self.amendment.iter().flat_map(|it| it.removed.iter().copied());
        amendment.removed = gone.filter(|id| self.base.row(*id).is_some()).chain(earlier).collect();
        amendment.removed.sort();

        let bytes = encode(&amendment).map_err(|error| error.to_string())?;
        let count = amendment.records().len();
        let is_small =
            count + amendment.removed.len() <= MOST_AMENDED && bytes.len() <= MOST_AMENDMENT_BYTES;
        // Near a limit, only the whole can tell.
        let is_within_limits = self
            .base_bytes
            .is_some_and(|base| base as usize + bytes.len() <= limits::COLLECTION_BYTES)
            && self.base.records().len() + count <= limits::RECORDS
            && self.base.extra_keys().union(amendment.extra_keys()).count()
                <= limits::EXTRA_COLUMNS;
        match is_small && is_within_limits {
            true => Ok(Layer::Amendment(bytes)),
            false => encode_within_limits(&self.base.amended(&amendment)).map(Layer::Base),
        }
    }
}
