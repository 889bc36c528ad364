//! The tokens for upstreams. They are kept beside the registry, since renewing one must not look
//! like a change to it, and no backup holds them.

use senn_core::{Digest, Guid, Time, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::Sealed;
use crate::aws::{Item, Stored};
use crate::key::{Key, Kind};
use crate::{Result, Store, StoreError};

/// A server under one set of OAuth settings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Authorized {
    /// Its workspace.
    pub workspace: WorkspaceId,
    /// Its id.
    pub server: Guid,
    /// The id of the settings.
    pub settings: Guid,
}

impl Authorized {
    pub(super) fn key(self) -> Key {
        Kind::Upstream.key(self.workspace, format_args!("{}/{}", self.server, self.settings))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tokens {
    of: Authorized,
    sealed: Option<Sealed>,
    renewing_until: Option<Time>,
}

impl Item for Tokens {
    fn key(&self) -> Key {
        self.of.key()
    }
}

/// A server's tokens, as they were read.
pub struct Authorization {
    of: Authorized,
    read: Option<Stored<Tokens>>,
}

impl Authorization {
    /// The tokens, if there are any.
    pub fn tokens(&self) -> Option<&Sealed> {
        self.read.as_ref()?.sealed.as_ref()
    }

    /// Whether an instance has claimed their renewal, and may still be at it.
    pub fn is_claimed(&self, now: Time) -> bool {
        self.read.as_ref().is_some_and(|read| read.renewing_until > Some(now))
    }
}

/// A sign-in that the owner has been sent to.
#[derive(Serialize, Deserialize)]
struct Pending {
    workspace: WorkspaceId,
    state: Digest,
    sealed: Sealed,
    until: Time,
}

fn pending_key(workspace: WorkspaceId, state: Digest) -> Key {
    Kind::Upstream.key(workspace, state)
}

impl Item for Pending {
    fn key(&self) -> Key {
        pending_key(self.workspace, self.state)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.until)
    }
}

impl Store {
    /// Reads a server's tokens.
    pub async fn authorization(&self, of: Authorized) -> Result<Authorization> {
        Ok(Authorization { of, read: self.get(&of.key()).await? })
    }

    /// Replaces what was `read`, and claims the renewal if `renewing_until` is given. It is none
    /// if someone else has written since.
    pub async fn replace_authorization(
        &self,
        read: &Authorization,
        sealed: Option<Sealed>,
        renewing_until: Option<Time>,
    ) -> Result<Option<Authorization>> {
        let of = read.of;
        match self.write(read.read.as_ref(), Tokens { of, sealed, renewing_until }).await {
            Ok(written) => Ok(Some(Authorization { of, read: Some(written) })),
            Err(StoreError::Stale(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Keeps what is needed to finish a sign-in, under the hash of its `state`.
    pub async fn keep_sign_in(
        &self,
        workspace: WorkspaceId,
        state: Digest,
        sealed: Sealed,
        until: Time,
    ) -> Result<()> {
        self.write(None, Pending { workspace, state, sealed, until }).await.map(drop)
    }

    /// Gives that back once, unless its time is over.
    pub async fn take_sign_in(
        &self,
        workspace: WorkspaceId,
        state: Digest,
    ) -> Result<Option<Sealed>> {
        let pending = self.take::<Pending>(&pending_key(workspace, state), None).await?;
        Ok(pending.filter(|pending| self.now() < pending.until).map(|pending| pending.sealed))
    }
}
