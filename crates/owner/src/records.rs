use std::future::ready;
use std::sync::Arc;

use senn_api::{Api, Call, Scribe};
use senn_core::agent::Written;
use senn_core::owner::{self, ByRecord, DeletedRecord, Export, NewExport, NewRecord, RecordUpdate};
use senn_core::{Collection, Problem};
use senn_records::storage::{read_farm, read_table};
use senn_records::write::{Draft, Write};
use senn_store::RecordsHead;

use crate::{journal_workbook, workspaces};

pub fn mount(api: &mut Api) {
    let [adder, updater, deleter] = [0; 3].map(|_| api.scribe());
    api.mount(&owner::EXPORT_RECORDS, export);
    api.mount(&owner::ADD_RECORD, move |call, input| add(adder.clone(), call, input));
    api.mount(&owner::UPDATE_RECORD, move |call, input| update(updater.clone(), call, input));
    api.mount(&owner::DELETE_RECORD, move |call, input| delete(deleter.clone(), call, input));
}

async fn export(call: Call, input: NewExport) -> Result<Export, Problem> {
    let head = call.store.records_head(call.workspace()).await?;
    let (file, records) = if input.journal {
        journal(&call, &head, input.collection).await?
    } else {
        let table = read_table(&call.store, &head, input.collection).await?;
        (table.to_csv().map_err(Problem::internal)?, table.records().len())
    };
    Ok(Export { url: call.store.offer_download(head.workspace(), file.into()).await?, records })
}

/// The workbook, and how many treatments it has.
async fn journal(
    call: &Call,
    head: &RecordsHead,
    of: Collection,
) -> Result<(Vec<u8>, usize), Problem> {
    if of != Collection::WorkItems {
        return Err(Problem::invalid("Only the work items have a journal. Export those."));
    }
    let is_needed = |it| matches!(it, Collection::WorkItems | Collection::Animals);
    let farm = read_farm(&call.store, head, is_needed).await?;
    let today = call.store.now().date_in_zurich();
    let name = workspaces::find(call, &call.workspace().to_string()).await?.name;
    let title = format!("Behandlungsjournal {name}, Stand {}", today.strftime("%d.%m.%Y"));
    let lines = farm.journal(today, today)?.register();
    Ok((journal_workbook::write(&title, &lines).map_err(Problem::internal)?, lines.len()))
}

async fn add(scribe: Arc<Scribe>, call: Call, input: NewRecord) -> Result<Written, Problem> {
    let write = Write::of_texts(input.collection, None, &input.values)?;
    let plan = |draft: Draft| ready(draft.write(&write, &|_| true));
    Ok(scribe.make(&call, input.collection, plan).await?.0)
}

async fn update(scribe: Arc<Scribe>, call: Call, input: RecordUpdate) -> Result<Written, Problem> {
    let write = Write::of_texts(input.collection, Some(&input.id), &input.values)?;
    let plan = |draft: Draft| ready(draft.write(&write, &|_| true));
    Ok(scribe.make(&call, input.collection, plan).await?.0)
}

async fn delete(
    scribe: Arc<Scribe>,
    call: Call,
    input: ByRecord,
) -> Result<DeletedRecord, Problem> {
    let ByRecord { collection, id } = input;
    let (_, change) = scribe.make(&call, collection, |draft| ready(draft.remove(&id))).await?;
    let change = change.ok_or_else(|| Problem::internal("a deletion has changed nothing"))?;
    Ok(DeletedRecord { collection, id, title: change.subject.clone(), change })
}
