//! A sheet that feeds a collection needs that collection's scope, wherever it is read.

use senn_core::agent::{Origin, Passage};
use senn_core::owner::FedSheet;
use senn_core::text::is_same_title;
use senn_core::{DocumentId, Scope};
use senn_search::Hidden;
use senn_store::{Gate, Head};

/// Whether the caller has a scope.
pub type MayRead<'a> = &'a (dyn Fn(Scope) -> bool + Sync);

/// The sheets that feed a collection among those of `document` that are called `sheet`.
pub fn fed_sheets<'a>(
    head: &'a Head,
    document: DocumentId,
    sheet: Option<&'a str>,
) -> impl Iterator<Item = &'a FedSheet> {
    let sheets = head
        .gates
        .iter()
        .filter(move |gate| gate.document == document)
        .flat_map(|gate| &gate.sheets);
    sheets.filter(move |fed| {
        fed.sheet.as_deref().zip(sheet).is_none_or(|(fed, sheet)| is_same_title(fed, sheet))
    })
}

/// The scopes that it takes to read `passage`.
pub fn scopes_of<'a>(head: &'a Head, passage: &'a Passage) -> impl Iterator<Item = Scope> {
    let own = (passage.origin == Origin::Workspace).then_some(Scope::DocumentsRead);
    fed_sheets(head, passage.document_id, passage.heading.as_deref())
        .map(|fed| fed.feeds.scope())
        .chain(own)
}

/// The fed sheets that `is_hidden` picks.
pub fn hide(head: &Head, is_hidden: impl Fn(&FedSheet) -> bool) -> Hidden {
    let mut hidden = Hidden::new();
    for Gate { document, sheets } in &head.gates {
        for sheet in sheets.iter().filter(|sheet| is_hidden(sheet)) {
            hidden.entry(*document).or_default().push(sheet.sheet.clone());
        }
    }
    hidden
}
