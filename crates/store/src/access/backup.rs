//! Tokens in a backup. Credentials are one namespace for all workspaces, so a restore takes none
//! from a backup: it could claim another owner's, or revive one that has leaked since.

use senn_core::owner::{Saved, Token};
use senn_core::{Credits, WorkspaceId};

use super::tokens::TokenRecord;
use crate::backup::{BackupEntry, Saveable};
use crate::key::Kind;
use crate::{Payer, Result, Store};

impl Saveable for TokenRecord {
    const KIND: Kind = Kind::Token;

    async fn save(self, store: Store) -> Result<Option<BackupEntry>> {
        let Self { workspace, token, .. } = self;
        let payer = Payer { workspace, token: Some(token.id), capped: token.credits.is_some() };
        let credits_left = store.credits_left(payer).await?;
        Ok(Some(BackupEntry::new(Saved::Token { token, credits_left }, [])))
    }
}

impl Store {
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
