//! The questions that the owner has asked in the console, which lead to their answers.

use futures_util::TryStreamExt;
use senn_core::{Digest, Time, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::Item;
use crate::key::{Key, Kind};
use crate::{Result, Store};

/// Sets them apart from the messages in their partition.
const PREFIX: &str = "console/";

/// A question. It is kept before it is answered, so that a page that is reloaded finds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AskedQuestion {
    /// Where it was asked.
    pub workspace: WorkspaceId,
    /// The idempotency key, which holds its answer.
    pub key: Digest,
    /// As it was typed.
    pub text: String,
    /// When it was asked.
    pub asked_at: Time,
}

impl Item for AskedQuestion {
    fn key(&self) -> Key {
        Kind::Message.key(self.workspace, format_args!("{PREFIX}{}", self.key))
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.asked_at + limits::REPLAY_WINDOW)
    }
}

impl Store {
    /// Keeps a question for as long as an answer is kept.
    pub async fn keep_question(&self, question: &AskedQuestion) -> Result<()> {
        let mut transaction = self.transaction();
        transaction.overwrite(question)?;
        self.commit(&transaction).await
    }

    /// Those that are kept, newest first.
    pub async fn questions(&self, workspace: WorkspaceId) -> Result<Vec<AskedQuestion>> {
        let all = self.range::<AskedQuestion>(Kind::Message.partition(workspace), PREFIX);
        let mut kept: Vec<_> = all.try_collect().await?;
        kept.retain(|question| question.expires_at() > Some(self.now()));
        kept.sort_by_key(|question| std::cmp::Reverse(question.asked_at));
        Ok(kept)
    }
}
