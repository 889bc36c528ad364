use senn_api::{Api, Call};
use senn_core::Problem;
use senn_core::owner::{self, Action, ByRecord, DeletedRecord, Export, NewExport};
use senn_records::import;
use senn_records::storage::read_table;

use crate::editing::{begin, commit, confirmed, until_current};

pub fn mount(api: &mut Api) {
    api.mount(&owner::EXPORT_RECORDS, export);
    api.mount(&owner::DELETE_RECORD, delete);
}

async fn export(call: Call, input: NewExport) -> Result<Export, Problem> {
    let head = call.store.records_head(call.workspace()).await?;
    let table = read_table(&call.store, &head, input.collection).await?;
    let file = table.to_csv().map_err(Problem::internal)?;
    let url = call.store.offer_download(head.workspace(), file.into()).await?;
    Ok(Export { url, records: table.records().len() })
}

async fn delete(call: Call, input: ByRecord) -> Result<DeletedRecord, Problem> {
    let (collection, missing) = (input.collection, || Problem::not_found("record"));
    let id = input.id.parse().map_err(|_| missing())?;
    until_current(|| async {
        let (head, mut edit) = begin(&call, |other| import::needs(collection, other)).await?;
        let title = edit.remove(collection, id).ok_or_else(missing)?;
        let alteration = confirmed(
            edit.finish().map_err(Problem::invalid)?,
            head,
            Action::DeleteRecord,
            &title,
            true,
        )?;
        Ok(commit(&call, &alteration).await?.map(|change| DeletedRecord {
            collection,
            id: input.id.clone(),
            title,
            change,
        }))
    })
    .await
}
