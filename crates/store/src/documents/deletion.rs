use futures_util::{TryStreamExt, try_join};
use senn_core::owner::DeletedFile;
use senn_core::{DocumentId, WorkspaceId};

use crate::backoff::until_fresh;
use crate::jobs::Job;
use crate::records::Staged;
use crate::{Alteration, Queue, Result, Store, StoreError, Ticket};

/// Why a version is deleted.
#[derive(Clone, Copy)]
enum Deletion<'a> {
    /// Its file stays, so it must not be the one that is searched.
    Alone,
    /// Its file goes. The last version to go may take the file's rows with it.
    WithFile(Option<&'a Staged<'a>>),
}

impl Store {
    /// Deletes the file that `id` is a version of, with all its versions, and returns that one. An
    /// ingest that has not ended is called off and refunded. `withdrawal` takes its rows with it.
    pub async fn delete_file(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
        withdrawal: Option<&Alteration>,
    ) -> Result<Option<DeletedFile>> {
        let Some(named) = self.document(workspace, id).await? else { return Ok(None) };
        let mut documents =
            self.documents_named(workspace, named.document.file_name.as_str(), None);
        while let Some(other) = documents.try_next().await? {
            if other.id != id && other.file_name == named.document.file_name {
                until_fresh(|| {
                    self.try_delete_document(workspace, other.id, Deletion::WithFile(None))
                })
                .await?;
            }
        }
        // The named version goes last, so that a deletion which broke off can be repeated with its id.
        let staged = self.stage_any(withdrawal).await?;
        until_fresh(|| self.try_delete_document(workspace, id, Deletion::WithFile(staged.as_ref())))
            .await
    }

    /// Deletes one version and leaves its file's others. It is outdated if that one is searched.
    pub async fn discard_version(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
    ) -> Result<Option<DeletedFile>> {
        until_fresh(|| self.try_delete_document(workspace, id, Deletion::Alone)).await
    }

    async fn try_delete_document(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
        deletion: Deletion<'_>,
    ) -> Result<Option<DeletedFile>> {
        let Some(record) = self.stored_document(workspace, id).await? else { return Ok(None) };
        let job_key = Ticket { workspace, job: record.job }.key();
        let (job, mut versions, mut index) = try_join!(
            self.get::<Job>(&job_key),
            self.file(workspace, &record.document.file_name),
            self.head_to_change(workspace),
        )?;

        let mut transaction = self.transaction();
        transaction.remove(&record)?;
        record.remove_label(&mut transaction)?;
        if let Some(job) = job {
            self.cancel(&mut transaction, &job)?;
        }
        record.call_off_feed(&mut transaction)?;
        versions.file.forget(id);
        let change = match deletion {
            Deletion::Alone if record.document.searchable => return Err(StoreError::Outdated),
            // Another version has become ready since the withdrawal was worked out. It must go first.
            Deletion::WithFile(Some(_)) if versions.file.live.is_some() => {
                return Err(StoreError::Outdated);
            }
            Deletion::WithFile(Some(staged)) => {
                index.head.take_unread(&record.document.file_name);
                self.switch_to(&mut transaction, staged).await?
            }
            Deletion::Alone | Deletion::WithFile(None) => None,
        };
        versions.write(&mut transaction)?;

        let mut objects = vec![record.original()];
        objects.extend(record.text_key());
        if record.document.searchable
            && let Some(segment) = index.head.retire(id, true)
        {
            self.discard(&mut transaction, workspace, &[segment])?;
        }
        for retired in index.head.retired.iter_mut().filter(|retired| retired.document == id) {
            retired.deleted = true;
        }
        self.discard_now(&mut transaction, workspace, &objects)?;
        let merge = self.write_head(&mut transaction, index)?;
        self.commit(&transaction).await?;
        if let Some(ticket) = merge {
            self.announce(Queue::Training, ticket).await;
        }
        Ok(Some(DeletedFile { document: record.value.document, change }))
    }
}
