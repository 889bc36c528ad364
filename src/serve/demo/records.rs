//! The invented farm's records. They take the way of any import, short of its job.

use anyhow::{Result, anyhow};
use senn_core::owner::NewImport;
use senn_core::{Collection, WorkspaceId};
use senn_records::Farm;
use senn_records::import::{ImportFile, Importer};
use senn_store::{Alteration, Store};

const FILES: [(Collection, &str); 6] = [
    (Collection::Contacts, include_str!("contacts.csv")),
    (Collection::Places, include_str!("places.csv")),
    (Collection::Animals, include_str!("animals.csv")),
    (Collection::WorkItems, include_str!("work-items.csv")),
    (Collection::Listings, include_str!("listings.csv")),
    (Collection::Letters, include_str!("letters.csv")),
];

pub async fn load(store: &Store, workspace: WorkspaceId) -> Result<()> {
    let (read, mut objects) = (store.records_head(workspace).await?, Vec::new());
    for (collection, file) in FILES {
        let importer = Importer::new(
            NewImport::new(store.new_id(), collection),
            Farm::default(),
            store.now(),
            store.ids().clone(),
        );
        let imported = ImportFile::read(file.as_bytes(), "", None)
            .and_then(|file| importer.plan(&file).result);
        objects.extend(
            imported.map_err(|reason| anyhow!("The demo did not load: {reason}"))?.0.objects,
        );
    }
    store
        .alter(&Alteration {
            read,
            rests_on: Collection::ALL.into(),
            objects,
            amendments: Vec::new(),
            corrections: None,
            change: None,
            undoes: None,
        })
        .await?;
    Ok(())
}
