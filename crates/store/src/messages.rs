//! What an answer leaves behind, for a question that follows it.

use senn_core::{MessageId, Time, TokenId, WorkspaceId, limits};
use serde::{Deserialize, Serialize};

use crate::aws::Item;
use crate::key::{Key, Kind};
use crate::{Payer, Result, Store, Transaction};

/// A conversation, as far as a follow-up needs it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// The last few questions with their answers, oldest first.
    pub exchanges: Vec<Exchange>,
}

/// A question and its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exchange {
    /// The question, as it was understood.
    pub question: String,
    /// Whether `question` can be understood without those before it.
    pub stands_alone: bool,
    /// The start of the answer.
    pub answer: String,
}

#[derive(Serialize, Deserialize)]
struct Message {
    id: MessageId,
    workspace: WorkspaceId,
    token: Option<TokenId>,
    history: History,
    expires_at: Time,
}

impl Item for Message {
    fn key(&self) -> Key {
        Kind::Message.key(self.workspace, self.id)
    }

    fn expires_at(&self) -> Option<Time> {
        Some(self.expires_at)
    }
}

impl Store {
    /// The write that keeps `history` under the answer `id`, to be made with that answer's charge.
    pub fn keep_message(
        &self,
        asker: Payer,
        id: MessageId,
        history: History,
    ) -> Result<Transaction> {
        let Payer { workspace, token, .. } = asker;
        let expires_at = self.now() + limits::FOLLOW_UP_WINDOW;
        let mut transaction = self.transaction();
        transaction.create(&Message { id, workspace, token, history, expires_at })?;
        Ok(transaction)
    }

    /// The conversation up to the answer `id`, unless that has expired or was another token's.
    pub async fn history(&self, asker: Payer, id: MessageId) -> Result<Option<History>> {
        let message = self.get::<Message>(&Kind::Message.key(asker.workspace, id)).await?;
        Ok(message
            .filter(|message| message.token == asker.token && message.expires_at > self.now())
            .map(|message| message.value.history))
    }
}
