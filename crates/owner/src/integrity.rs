//! Checks of the stored files, and their repair.

use std::collections::BTreeMap;

use futures_util::TryStreamExt;
use senn_api::{Api, Call};
use senn_core::owner::{self, CheckQuery, Checked, Damage, Repair, StoredPart};
use senn_core::{Code, Collection, Problem};
use senn_records::storage::{decode_layers, encode};
use senn_records::{Difference, Table};
use senn_store::{Alteration, Flaw, Inspection};

use crate::stored_pages::{is_sound, page_at};

const CHANGES_EXPECTED: i32 = 100;

pub fn mount(api: &mut Api) {
    for operations in [&owner::OWN_DOCUMENTS, &owner::KNOWLEDGE_BASE] {
        api.mount(operations.check, check);
        api.mount(operations.repair, repair);
    }
}

async fn check(call: Call, query: CheckQuery) -> Result<Checked, Problem> {
    let inspection = inspect(&call, query.cursor.as_deref()).await?;
    describe(&call, inspection).await
}

async fn repair(call: Call, input: Repair) -> Result<Checked, Problem> {
    let (store, workspace) = (&call.store, call.workspace());
    let inspection = inspect(&call, input.cursor.as_deref()).await?;
    let mut damage = inspection.flaws.iter().map(Damage::from);
    if let Some(lost) = damage.find(|it| !it.can_be_rebuilt).filter(|_| !input.yes) {
        let detail = format!("A repair gives up {}. Repeat it with yes to go on.", lost.name);
        return Err(Problem::new(Code::NeedsConfirmation, detail));
    }
    if input.confirm_records {
        store.confirm_records(workspace).await?;
    }
    let mut collections = Vec::new();
    for flaw in &inspection.flaws {
        match flaw {
            Flaw::Document { document, has_original, has_text } => {
                store.forget_lost_files(workspace, document.id, *has_original, *has_text).await?;
            }
            Flaw::Index => {}
            Flaw::Records(collection) => collections.push(*collection),
            Flaw::Change { id, .. } => store.forget_change(workspace, *id).await?,
            Flaw::Report { job, .. } => store.fail_lost_report(workspace, *job).await?,
            Flaw::Tools { server, has_document: true, .. } => {
                store.forget_tools(workspace, *server).await?
            }
            Flaw::Tools { .. } => {}
        }
    }
    if !collections.is_empty() {
        rebuild(&call, &collections).await?;
    }
    describe(&call, inspection).await
}

async fn inspect(call: &Call, cursor: Option<&str>) -> Result<Inspection, Problem> {
    page_at(cursor, call.store.inspect(call.workspace(), cursor, is_sound)).await
}

async fn describe(call: &Call, inspection: Inspection) -> Result<Checked, Problem> {
    let Inspection { files, flaws, next_cursor } = inspection;
    let has_unconfirmed_records =
        next_cursor.is_none() && call.store.has_unconfirmed_records(call.workspace()).await?;
    let damage = flaws.iter().map(Damage::from).collect();
    Ok(Checked { files, damage, has_unconfirmed_records, next_cursor })
}

/// Gives each lost collection what is left of it, and the records that its changes tell of.
async fn rebuild(call: &Call, suspects: &[Collection]) -> Result<(), Problem> {
    let (store, workspace) = (&call.store, call.workspace());
    let (read, mut lost) = (store.records_head(workspace).await?, BTreeMap::new());
    for &collection in suspects {
        let (objects, mut whole) = (read.objects(collection), Vec::new());
        for (key, _) in &objects {
            let layer = store.read_object_if_any(*key).await?;
            whole.extend(layer.filter(|it| is_sound(StoredPart::Records, it.clone())));
        }
        // Another repair may have come first.
        if whole.len() < objects.len() {
            lost.insert(collection, (decode_layers(collection, &whole)?, BTreeMap::new(), None));
        }
    }
    let mut newest_first = store.changes(workspace, None, CHANGES_EXPECTED);
    while let Some(change) = newest_first.try_next().await? {
        // Changes whose objects are lost were removed by the page of the repair before this one.
        let Some((_, bytes)) = store.change(workspace, change.id).await? else { continue };
        let difference =
            Difference::decode(&bytes).ok_or_else(|| Problem::internal("a change is damaged"))?;
        for (collection, (_, records, changed_at)) in &mut lost {
            for (id, record) in difference.outcomes(*collection) {
                records.entry(id).or_insert_with(|| record.cloned());
                changed_at.get_or_insert(change.made_at);
            }
        }
    }
    let mut objects = Vec::new();
    for (collection, (left, mut records, changed_at)) in lost {
        for record in left.records() {
            records.entry(record.id).or_insert_with(|| Some(record.clone()));
        }
        let records = records.into_values().flatten().collect();
        let table = Table::new(collection, records, left.imported_at().or(changed_at));
        objects.push((collection, encode(&table.holding(left.holds().to_vec()))?));
    }
    let rests_on = suspects.to_vec();
    let rebuilt = Alteration {
        read,
        rests_on,
        objects,
        amendments: Vec::new(),
        corrections: None,
        change: None,
        undoes: None,
    };
    Ok(store.replace_lost_collections(&rebuilt).await?)
}
