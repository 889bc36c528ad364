//! Browsers that are signed in to the console, and the links that sign them in.
//!
//! Each holds only while the owner key that it came from does, so a rotation or a deletion ends
//! them all without finding them.

use senn_core::console::{ConsoleLink, SIGN_IN};
use senn_core::owner::Workspace;
use senn_core::{Digest, Secret, SecretKind, Time, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use super::{Admission, Principal};
use crate::aws::{Item, Stored};
use crate::key::{Key, Kind};
use crate::{Result, Store, StoreError};

#[derive(Serialize, Deserialize)]
struct Session {
    workspace: WorkspaceId,
    secret: Digest,
    owner_key: Digest,
    is_link: bool,
    expires_at: Time,
}

impl Item for Session {
    fn key(&self) -> Key {
        Kind::Session.key(self.workspace, self.secret)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.expires_at)
    }
}

fn key_of(secret: &Secret) -> Option<Key> {
    Some(Kind::Session.key(secret.label(0)?, secret.digest()))
}

impl Store {
    /// A link to the console, unless the workspace is being deleted.
    pub async fn create_console_link(&self, workspace: WorkspaceId) -> Result<Option<ConsoleLink>> {
        let open = self.open_workspace(workspace).await?;
        let Some(owner_key) = open.and_then(|open| open.owner_key) else { return Ok(None) };
        let (secret, link) = self.new_session(workspace, owner_key, true);
        let path = format!("{SIGN_IN}?link={}", secret.expose()).into();
        Ok(Some(ConsoleLink { path, expires_at: self.write(None, link).await?.expires_at }))
    }

    /// The workspace that a link would sign in to. This does not use it up.
    pub async fn workspace_of_link(&self, link: &Secret) -> Result<Option<Workspace>> {
        Ok(self.session(link, true).await?.map(|(_, workspace)| workspace))
    }

    /// The workspace that a browser is signed in to.
    pub async fn workspace_of_session(&self, session: &Secret) -> Result<Option<Workspace>> {
        Ok(self.session(session, false).await?.map(|(_, workspace)| workspace))
    }

    /// The secret of a new session, if `key` is an owner key.
    pub async fn sign_in_with_key(&self, key: &Secret) -> Result<Option<Secret>> {
        let Admission::Admitted(Principal::Owner { workspace }, _) = self.admit(key, 1).await?
        else {
            return Ok(None);
        };
        let (secret, session) = self.new_session(workspace, key.digest(), false);
        self.write(None, session).await.map(|_| Some(secret))
    }

    /// The secret of a new session, for the first who brings `link`. Whoever brings it again with
    /// the same `salt` gets that session again: a second tap drops the reply to the first.
    pub async fn sign_in_with_link(&self, link: &Secret, salt: Digest) -> Result<Option<Secret>> {
        let Some(workspace) = link.label::<WorkspaceId>(0) else { return Ok(None) };
        let secret = link.derive(SecretKind::Session, salt).labelled(workspace);
        if let Some((link, _)) = self.session(link, true).await? {
            let (_, session) = self.new_session(workspace, link.owner_key, false);
            let mut transaction = self.transaction();
            transaction.remove(&link)?;
            transaction.create(&Session { secret: secret.digest(), ..session })?;
            match self.commit(&transaction).await {
                Err(StoreError::Stale(_)) => {}
                outcome => return outcome.map(|()| Some(secret)),
            }
        }
        Ok(self.session(&secret, false).await?.map(|_| secret))
    }

    /// Ends a session.
    pub async fn sign_out(&self, session: &Secret) -> Result<()> {
        let Some(key) = key_of(session) else { return Ok(()) };
        self.take::<Session>(&key, None).await.map(drop)
    }

    async fn session(
        &self,
        secret: &Secret,
        is_link: bool,
    ) -> Result<Option<(Stored<Session>, Workspace)>> {
        let Some(key) = key_of(secret) else { return Ok(None) };
        let is_live = |it: &Stored<Session>| it.is_link == is_link && it.expires_at > self.now();
        let Some(session) = self.get(&key).await?.filter(is_live) else { return Ok(None) };
        let open = self.open_workspace(session.workspace).await?;
        let open = open.filter(|open| open.owner_key == Some(session.owner_key));
        Ok(open.map(|open| (session, open.value.workspace)))
    }

    fn new_session(
        &self,
        workspace: WorkspaceId,
        owner_key: Digest,
        is_link: bool,
    ) -> (Secret, Session) {
        let (kind, life) = match is_link {
            true => (SecretKind::ConsoleLink, limits::LINK_LIFE),
            false => (SecretKind::Session, limits::SESSION_LIFE),
        };
        let (secret, expires_at) = (Secret::generate(kind).labelled(workspace), self.now() + life);
        let session =
            Session { workspace, secret: secret.digest(), owner_key, is_link, expires_at };
        (secret, session)
    }
}
