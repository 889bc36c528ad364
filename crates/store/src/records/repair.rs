//! Putting rebuilt collections in the place of lost ones.

use senn_core::owner::UnreadJournal;
use senn_core::{Collection, FileName, WorkspaceId};

use super::Alteration;
use crate::{Queue, Result, Store};

/// Stands among the unread journals, so that nothing is free, until the owner confirms the records.
fn rebuilt_journal() -> Option<UnreadJournal> {
    let file_name = FileName::new("work-items (repariert)").ok()?;
    Some(UnreadJournal { file_name, was_journal: true })
}

/// Whether `unread` is no file, but stands for records that may lack something.
pub fn stands_for_lost_records(unread: &UnreadJournal) -> bool {
    rebuilt_journal().as_ref() == Some(unread)
}

/// A lost treatment or calving would make a verdict milder.
pub(crate) fn doubt_after_losing(lost: &[Collection]) -> Option<UnreadJournal> {
    let decides_releases =
        |it: &Collection| matches!(it, Collection::Animals | Collection::WorkItems);
    rebuilt_journal().filter(|_| lost.iter().any(decides_releases))
}

impl Store {
    /// Makes `rebuilt`, and then lets the files that fed its collections feed them again.
    pub async fn replace_lost_collections(&self, rebuilt: &Alteration) -> Result<()> {
        let workspace = rebuilt.read.workspace();
        let lost: Vec<_> = rebuilt.objects.iter().map(|(collection, _)| *collection).collect();
        self.doubt_records(workspace, &lost).await?;
        // The jobs are stored before the records are switched. After the switch nothing looks lost,
        // so a repair that broke off there would never store them.
        let mut tickets = Vec::new();
        for gate in self.head(workspace).await?.gates {
            if gate.sheets.iter().any(|sheet| lost.contains(&sheet.feeds)) {
                tickets.extend(self.plan_feed_again(workspace, gate.document).await?);
            }
        }
        self.alter(rebuilt).await?;
        for ticket in tickets {
            self.announce(Queue::Training, ticket).await;
        }
        Ok(())
    }

    /// Lets nothing count as free until the owner's word, if any of `lost` decides releases.
    pub async fn doubt_records(&self, workspace: WorkspaceId, lost: &[Collection]) -> Result<()> {
        let Some(doubt) = doubt_after_losing(lost) else { return Ok(()) };
        self.restore_unread_journals(workspace, &[doubt]).await
    }

    /// Whether rebuilt animals or treatments wait for their owner's word.
    pub async fn has_unconfirmed_records(&self, workspace: WorkspaceId) -> Result<bool> {
        let unread = self.head(workspace).await?.unread_journals;
        Ok(unread.iter().any(stands_for_lost_records))
    }

    /// Takes that word.
    pub async fn confirm_records(&self, workspace: WorkspaceId) -> Result<()> {
        let Some(doubt) = rebuilt_journal() else { return Ok(()) };
        self.forget_unread_journal(workspace, &doubt.file_name).await
    }
}
