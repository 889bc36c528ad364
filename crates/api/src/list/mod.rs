//! Filters and pages a list that the store yields in a stable order.

mod cursor;
mod filter;

use std::cell::LazyCell;

use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use senn_core::{Filters, ListQuery, Page, Problem, limits, text};
use serde::Serialize;

pub use self::cursor::Cursors;
use self::filter::Filter;
use crate::Call;
use crate::handlers::to_json;

/// How the items of one list are found and told apart.
pub struct Listing<Item> {
    /// The fields that can be filtered by.
    pub fields: Filters,
    /// The text that `q` looks in.
    pub name: fn(&Item) -> &str,
    /// What the store orders by, and goes on after.
    pub position: fn(&Item) -> String,
}

impl<Item: Serialize> Listing<Item> {
    /// The page that `query` asks for. `fetch` gets the position to start after, and the number of
    /// items that will be taken if that is known.
    pub async fn page(
        &self,
        call: &Call,
        query: ListQuery,
        fetch: impl FnOnce(Option<&str>, Option<i32>) -> BoxStream<'static, senn_store::Result<Item>>,
    ) -> Result<Page<Item>, Problem> {
        let (limit, mut page) = (query.page_items()?, PageFiller::new());
        let given = query.filters.iter().filter(|(_, value)| !value.is_null());
        let filters = given.map(|(name, value)| Filter::new(self.fields, name, value));
        let filters = filters.collect::<Result<Vec<_>, _>>()?;
        let words = text::fold(query.words()?.unwrap_or_default());
        let cursors = Cursors::new(call, &query);
        let after = query.cursor.as_deref().map(|cursor| cursors.read(cursor)).transpose()?;

        // One item more than the page holds shows whether there is another page.
        let expected = (filters.is_empty() && words.is_empty()).then_some(limit as i32 + 1);
        let mut all = fetch(after.as_deref(), expected);
        while let Some(item) = all.try_next().await? {
            if self.keeps(&item, &words, &filters)?
                && (page.items.len() == limit || !page.add(item)?)
            {
                let next_cursor =
                    page.items.last().map(|last| cursors.write(&(self.position)(last)));
                return Ok(Page { items: page.items, next_cursor });
            }
        }
        Ok(Page { items: page.items, next_cursor: None })
    }

    fn keeps(&self, item: &Item, words: &str, filters: &[Filter]) -> Result<bool, Problem> {
        let name = LazyCell::new(|| text::fold((self.name)(item)));
        let is_named = words.split_whitespace().all(|word| name.contains(word));
        if !is_named || filters.is_empty() {
            return Ok(is_named);
        }
        let fields = serde_json::to_value(item).map_err(Problem::internal)?;
        Ok(filters.iter().all(|filter| filter.keeps(&fields)))
    }
}

/// Takes items until the page's bytes are used up.
pub(crate) struct PageFiller<Item> {
    pub items: Vec<Item>,
    bytes: usize,
}

impl<Item: Serialize> PageFiller<Item> {
    pub fn new() -> Self {
        Self { items: Vec::new(), bytes: 0 }
    }

    /// Says whether the page had room. The first item always has.
    pub fn add(&mut self, item: Item) -> Result<bool, Problem> {
        self.bytes += to_json(&item)?.len();
        let is_taken = self.bytes <= limits::PAGE_BYTES || self.items.is_empty();
        self.items.extend(is_taken.then_some(item));
        Ok(is_taken)
    }
}
