//! Reads every object that a workspace's items name. It goes through the pages of a backup, and
//! then through the segments of the index, which no backup holds.

use senn_core::WorkspaceId;
use senn_core::owner::StoredPart;

use crate::{Flaw, IsSound, Result, Store};

/// From this section of a backup on, no item has objects. A check goes on with the index instead.
const FIRST_WITHOUT_OBJECTS: &str = "history";
const INDEX: &str = "index";

/// A page of a check.
pub struct Inspection {
    /// How many objects were read.
    pub files: usize,
    /// What is wrong with them.
    pub flaws: Vec<Flaw>,
    /// Where the next page starts.
    pub next_cursor: Option<String>,
}

impl Store {
    /// The page of a check at `cursor`, unless no page gave that out.
    pub async fn inspect(
        &self,
        workspace: WorkspaceId,
        cursor: Option<&str>,
        is_sound: IsSound,
    ) -> Result<Option<Inspection>> {
        if let Some(after) = cursor.and_then(|cursor| cursor.strip_prefix(INDEX)) {
            return self.inspect_segment(workspace, after, is_sound).await.map(Some);
        }
        let Some(page) = self.stored_page(workspace, cursor, Some(is_sound)).await? else {
            return Ok(None);
        };
        let next_cursor = page.next_cursor.map(|next| match &*next {
            FIRST_WITHOUT_OBJECTS => INDEX.into(),
            _ => next,
        });
        Ok(Some(Inspection { files: page.files, flaws: page.flaws, next_cursor }))
    }

    /// Takes the first segment whose key comes after `after`, as one can be large.
    async fn inspect_segment(
        &self,
        workspace: WorkspaceId,
        after: &str,
        is_sound: IsSound,
    ) -> Result<Inspection> {
        let head = self.head(workspace).await?;
        let keys = head.segments.iter().map(|segment| head.key_of(segment));
        let Some(key) = keys.filter(|key| *key.id.to_string() > *after).min_by_key(|key| key.id)
        else {
            return Ok(Inspection { files: 0, flaws: Vec::new(), next_cursor: None });
        };
        let is_whole =
            self.read_object_if_any(key).await?.is_some_and(|it| is_sound(StoredPart::Index, it));
        // One damaged segment ends the check: its remedy, a reindex, replaces the others too.
        let next_cursor = is_whole.then(|| format!("{INDEX}{}", key.id));
        Ok(Inspection {
            files: 1,
            flaws: Vec::from_iter((!is_whole).then_some(Flaw::Index)),
            next_cursor,
        })
    }
}
