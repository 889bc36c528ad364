//! What becomes of a version whose original or text is lost.

use futures_util::try_join;
use senn_core::agent::{Document, Step};
use senn_core::messages::{ORIGINAL_LOST, TEXT_ONLY};
use senn_core::{DocumentId, WorkspaceId};

use crate::backoff::until_fresh;
use crate::{Queue, Result, Store};

pub(crate) fn note_lost_original(document: &mut Document, has_text: bool) {
    if !has_text {
        (document.processing_step, document.searchable) = (Step::Failed, false);
        document.error.get_or_insert_with(|| ORIGINAL_LOST.into());
    } else if !document.warnings.iter().any(|warning| warning == TEXT_ONLY) {
        document.warnings.push(TEXT_ONLY.into());
    }
}

impl Store {
    /// Stops a version relying on the objects that it has lost. The next reindex gives it a text
    /// again, if it has its original. One that is on its way is left to its worker.
    pub async fn forget_lost_files(
        &self,
        workspace: WorkspaceId,
        id: DocumentId,
        has_original: bool,
        has_text: bool,
    ) -> Result<()> {
        until_fresh(|| async {
            let read = self.stored_document(workspace, id).await?;
            let Some(read) = read.filter(|read| read.document.processing_step.is_final()) else {
                return Ok(());
            };
            let (mut record, mut transaction) = (read.value.clone(), self.transaction());
            if let Some(text) = record.text_key().filter(|_| !has_text) {
                record.text = None;
                self.discard(&mut transaction, workspace, &[text])?;
            }
            if !has_original {
                record.has_no_original = true;
                note_lost_original(&mut record.document, has_text);
            }
            transaction.write(Some(&read), &record)?;

            let mut merge = None;
            if read.document.searchable && !record.document.searchable {
                let (mut versions, mut index) = try_join!(
                    self.file(workspace, &record.document.file_name),
                    self.head_to_change(workspace)
                )?;
                versions.file.forget(id);
                versions.write(&mut transaction)?;
                if record.supply.feeds {
                    index.head.note_failure(&record.document.file_name, Some(id));
                }
                if let Some(segment) = index.head.retire(id, false) {
                    self.discard(&mut transaction, workspace, &[segment])?;
                }
                merge = self.write_head(&mut transaction, index)?;
            }
            self.commit(&transaction).await?;
            if let Some(ticket) = merge {
                self.announce(Queue::Training, ticket).await;
            }
            Ok(())
        })
        .await
    }
}
