//! What the page after a form says of the change that it made.

use senn_core::{ChangeId, Digest, Problem};

use crate::visit::Owner;
use crate::{german, once};

/// A change, and what is worth checking about it.
pub struct Saved {
    pub change: ChangeId,
    pub warnings: Vec<String>,
}

/// Stores a write's warnings for the page that follows. If they were passed in its address, anyone
/// could forge them.
pub async fn keep(owner: &Owner<'_>, change: ChangeId, warnings: &[String]) {
    if !warnings.is_empty() {
        let lines: Vec<_> =
            warnings.iter().map(|it| german::message(it).replace('\n', " ")).collect();
        let key = key(change);
        // A failure to keep the warnings is ignored: the record is saved, and its page must still
        // be shown.
        once::keyed(owner, (&key, Digest::of(&key)), async { Ok(Some(lines.join("\n"))) })
            .await
            .ok();
    }
}

/// The change that the page's address names, if any.
pub async fn read(owner: &Owner<'_>) -> Result<Option<Saved>, Problem> {
    let Ok(change) = owner.form().text("saved").parse() else { return Ok(None) };
    let lines = once::outcome(owner, &key(change)).await?.unwrap_or_default();
    Ok(Some(Saved { change, warnings: lines.lines().map(Into::into).collect() }))
}

fn key(change: ChangeId) -> String {
    format!("warnings {change}")
}
