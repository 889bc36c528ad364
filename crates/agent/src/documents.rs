//! Listing and reading documents.

use std::collections::BTreeSet;

use futures_util::{StreamExt, TryStreamExt, stream};
use senn_api::documents::{DOCUMENTS, fetch, field, find};
use senn_api::list::{Cursors, Listing, Place, Shape};
use senn_api::{Api, Call, to_json};
use senn_core::agent::{
    Document, DocumentContent, GET_DOCUMENT, LIST_DOCUMENTS, ReadDocument, Record, Supplier,
};
use senn_core::owner::FedSheet;
use senn_core::text::is_same_title;
use senn_core::{Code, Collection, ListQuery, Page, Problem, WorkspaceId, limits};
use senn_store::DocumentRecord;
use serde::Serialize;
use serde_json::json;

const SORTED: Listing<Placed> = Listing {
    fields: Document::FILTERS,
    name: |placed| placed.document.file_name.as_str(),
    position: |placed| placed.place.position(),
};

#[derive(Serialize)]
#[serde(transparent)]
struct Placed {
    #[serde(skip)]
    place: Place,
    document: Document,
}

/// Mounts `list_documents` and `get_document`.
pub fn mount(api: &mut Api) {
    api.mount(&LIST_DOCUMENTS, list_shaped);
    api.mount(&GET_DOCUMENT, get);
}

/// A page of the caller's documents, with `fields` and `sort`.
async fn list_shaped(call: Call, mut query: ListQuery) -> Result<Page<Record>, Problem> {
    let cursors = Cursors::new(&call, &query);
    let shape = Shape::take(&mut query, &Document::sortable_fields(), &["warnings"])?;
    let show = |document| serde_json::from_value(json!(document)).map_err(Problem::internal);
    let show = |document: Document| show(document).map(|fields| shape.show(fields));
    let Some(sort) = shape.sort() else {
        let fetch = |after: Option<&str>, count| fetch(&call, &query, after, count);
        return DOCUMENTS.page_of(&call, query.clone(), &cursors, fetch, show).await;
    };
    let all = fetch(&call, &query, None, None);
    let all =
        all.map_ok(|it| (Place::new(&field(&it, sort.field), it.id), it)).try_collect().await?;
    let sorted = |after: Option<&str>, _| {
        let placed = sort.arrange(all, after).into_iter();
        stream::iter(placed.map(|(place, document)| Ok(Placed { place, document }))).boxed()
    };
    SORTED.page_of(&call, query, &cursors, sorted, |placed| show(placed.document)).await
}

async fn get(call: Call, input: ReadDocument) -> Result<DocumentContent, Problem> {
    // A source may name a document of the knowledge base.
    let record = match find(&call, call.workspace(), &input.id).await {
        Err(problem) if problem.code == Code::NotFound => {
            find(&call, WorkspaceId::KNOWLEDGE_BASE, &input.id).await?
        }
        own => own?,
    };
    let Some(bytes) = record.text_bytes() else {
        return Ok(DocumentContent { document: record.document, content: None, next_offset: None });
    };
    let offset = input.offset.unwrap_or(0);
    let (content, bytes) = match withheld_sheets(&call, &record).await? {
        withheld if withheld.is_empty() => (call.store.read_text(&record, offset).await?, bytes),
        withheld => {
            let text = without(&call.store.read_whole_text(&record).await?, &withheld);
            let rest = usize::try_from(offset)
                .ok()
                .and_then(|offset| text.get(offset..))
                .filter(|rest| !rest.is_empty());
            (
                rest.map(|rest| {
                    rest[..rest.floor_char_boundary(limits::CONTENT_BYTES as usize)].to_owned()
                }),
                text.len() as u64,
            )
        }
    };
    let mut content = content.ok_or_else(|| {
        Problem::invalid("No character starts at this offset. Pass the last reply's next_offset.")
    })?;
    call.room().fit_text(&mut content, &to_json(&record.document)?);
    let next_offset = Some(offset + content.len() as u64).filter(|next| *next < bytes);
    Ok(DocumentContent { document: record.document, content: Some(content), next_offset })
}

/// The sheets whose collections the caller may not read. One that feeds now is withheld in its file's
/// earlier versions too.
async fn withheld_sheets(call: &Call, record: &DocumentRecord) -> Result<Vec<FedSheet>, Problem> {
    let mut sheets = record.supply.sheets.clone();
    let lacks_any = Collection::ALL.into_iter().any(|it| !call.has_scope(it.scope()));
    if lacks_any && !record.document.searchable && record.document.supplied_by != Supplier::Operator
    {
        let live = call.store.live_version(call.workspace(), &record.document.file_name).await?;
        let later = live.into_iter().flat_map(|live| live.supply.sheets);
        sheets.extend(later);
    }
    sheets.retain(|sheet| !call.has_scope(sheet.feeds.scope()));
    Ok(sheets)
}

/// `text` with a line in the place of each of these sheets. If one cannot be found, that is all of it.
fn without(text: &str, sheets: &[FedSheet]) -> String {
    let notice = |sheets: &mut dyn Iterator<Item = &FedSheet>| {
        let scopes: BTreeSet<_> = sheets.map(|sheet| sheet.feeds.scope().to_string()).collect();
        (!scopes.is_empty()).then(|| {
            format!(
                "This sheet feeds the records. Reading it needs the scope {}.\n\n",
                Vec::from_iter(scopes).join(" and ")
            )
        })
    };
    let is_under = |sheet: &FedSheet, line: &str| {
        sheet
            .sheet
            .as_deref()
            .zip(line.strip_prefix("# "))
            .is_some_and(|(name, title)| is_same_title(name, title))
    };
    if !sheets.iter().all(|sheet| text.lines().any(|line| is_under(sheet, line))) {
        return notice(&mut sheets.iter()).unwrap_or_default();
    }
    let (mut shown, mut is_withheld) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        if line.starts_with("# ") {
            let notice = notice(&mut sheets.iter().filter(|sheet| is_under(sheet, line)));
            is_withheld = notice.is_some();
            shown.extend([
                line.into(),
                notice.map(|notice| format!("\n{notice}")).unwrap_or_default(),
            ]);
        } else if !is_withheld {
            shown.push_str(line);
        }
    }
    shown
}
