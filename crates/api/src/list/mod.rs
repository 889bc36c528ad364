//! Filters and pages a list that the store yields in a stable order.

mod cursor;
mod filter;
mod shape;

use std::cell::LazyCell;

use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use senn_core::{Filters, ListQuery, Page, Problem};
use serde::Serialize;

pub use self::cursor::Cursors;
pub(crate) use self::filter::Selection;
pub use self::shape::{Place, Shape, Sort};
use crate::Call;
use crate::payload::to_json;
use crate::room::Room;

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
        let cursors = Cursors::new(call, &query);
        self.page_of(call, query, &cursors, fetch, Ok).await
    }

    /// The same, with what `show` makes of each item.
    pub async fn page_of<Shown: Serialize>(
        &self,
        call: &Call,
        query: ListQuery,
        cursors: &Cursors,
        fetch: impl FnOnce(Option<&str>, Option<i32>) -> BoxStream<'static, senn_store::Result<Item>>,
        show: impl Fn(Item) -> Result<Shown, Problem>,
    ) -> Result<Page<Shown>, Problem> {
        let (limit, mut page, mut last) = (query.page_items()?, PageFiller::new(call), None);
        let selection = Selection::new(self.fields, &query)?;
        let after = query.cursor.as_deref().map(|cursor| cursors.read(cursor)).transpose()?;

        // One item more than the page holds shows whether there is another page.
        let expected = selection.keeps_all().then_some(limit as i32 + 1);
        let mut all = fetch(after.as_deref(), expected);
        while let Some(item) = all.try_next().await? {
            if !self.keeps(&item, &selection) {
                continue;
            }
            let position = (self.position)(&item);
            if page.items.len() == limit || !page.add(show(item)?)? {
                let next_cursor = last.map(|last: String| cursors.write(&last));
                return Ok(Page { items: page.items, next_cursor });
            }
            last = Some(position);
        }
        Ok(Page { items: page.items, next_cursor: None })
    }

    fn keeps(&self, item: &Item, selection: &Selection) -> bool {
        let fields = LazyCell::new(|| serde_json::json!(item));
        selection.keeps((self.name)(item), |name| fields[name].clone())
    }
}

/// Takes items until the page's bytes are used up.
pub struct PageFiller<Item> {
    /// What has been taken.
    pub items: Vec<Item>,
    room: Room,
    bytes: usize,
}

impl<Item: Serialize> PageFiller<Item> {
    /// An empty page, with the room of that call's reply.
    pub fn new(call: &Call) -> Self {
        Self { items: Vec::new(), room: call.room, bytes: 0 }
    }

    /// Takes the room of something else in the reply.
    pub fn beside(mut self, other: &impl Serialize) -> Result<Self, Problem> {
        self.bytes += self.room.cost(&to_json(other)?);
        Ok(self)
    }

    /// Says whether the page had room. The first item always has.
    pub fn add(&mut self, item: Item) -> Result<bool, Problem> {
        self.bytes += self.room.cost(&to_json(&item)?);
        let is_taken = self.bytes <= self.room.bytes() || self.items.is_empty();
        self.items.extend(is_taken.then_some(item));
        Ok(is_taken)
    }
}
