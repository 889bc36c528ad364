//! Tokens in a backup. Credentials are one namespace for all workspaces, so a restore takes none
//! from a backup: it could claim another owner's, or revive one that has leaked since.

use futures_util::{StreamExt, TryStreamExt};
use senn_core::owner::{Saved, Token};
use senn_core::{Credits, WorkspaceId};

use crate::backup::{BackupEntry, Items};
use crate::{Payer, Result, Store};

impl Store {
    pub(crate) fn saved_tokens(&self, workspace: WorkspaceId, after: Option<String>) -> Items {
        let (store, tokens) = (self.clone(), self.tokens(workspace, after.as_deref(), None));
        tokens.and_then(move |token| store.clone().saved_token(workspace, token)).boxed()
    }

    async fn saved_token(self, workspace: WorkspaceId, token: Token) -> Result<BackupEntry> {
        let payer = Payer { workspace, token: Some(token.id), capped: token.credits.is_some() };
        let credits_left = self.credits_left(payer).await?;
        Ok(BackupEntry::without_files(token.id, Saved::Token { token, credits_left }))
    }

    /// Stores a token of a backup, unless it is there. Nobody knows its secret until it is rotated.
    pub async fn restore_token(
        &self,
        workspace: WorkspaceId,
        token: Token,
        credits_left: Option<Credits>,
    ) -> Result<()> {
        if self.token_record(workspace, token.id).await?.is_none() {
            self.add_token(workspace, token, credits_left).await?;
        }
        Ok(())
    }
}
