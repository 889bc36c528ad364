//! Standard SQS queues over SQLite, in the JSON protocol.

mod acknowledge;
mod context;
mod error;
mod queue;
mod queue_actions;
mod receive;
mod send;

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use http::{Request, Response, StatusCode};
use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Notify;

use self::context::Context;
use self::error::SqsError;
use self::queue_actions::Endpoint;
use crate::directory::QUEUES;
use crate::sqlite::{Database, now_in_milliseconds, open_connection};
use crate::wire::json_response;
use crate::{LocalError, Options};

/// Times are milliseconds since the epoch. A message that is not yet visible is in flight if it
/// has a receipt handle, and delayed if it has none.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS queues (
        name TEXT PRIMARY KEY,
        settings TEXT NOT NULL,
        last_served_group TEXT NOT NULL DEFAULT ''
    );
    CREATE TABLE IF NOT EXISTS messages (
        id TEXT NOT NULL UNIQUE,
        queue TEXT NOT NULL,
        group_id TEXT NOT NULL,
        sent_at INTEGER NOT NULL,
        visible_at INTEGER NOT NULL,
        receive_count INTEGER NOT NULL DEFAULT 0,
        first_received_at INTEGER,
        receipt_handle TEXT,
        body TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS messages_by_group ON messages (queue, group_id, visible_at);
    CREATE INDEX IF NOT EXISTS messages_by_visibility ON messages (queue, visible_at);
    CREATE INDEX IF NOT EXISTS messages_by_age ON messages (queue, sent_at);
";

pub(crate) struct Sqs {
    database: Database<Connection>,
    /// Wakes the long polls of all queues when a message may have become due sooner.
    arrivals: Arc<Notify>,
}

impl Sqs {
    pub(crate) fn open(directory: &Path, options: Options) -> Result<Sqs, LocalError> {
        let path = directory.join(QUEUES);
        let database = Database::new(open_connection(&path, SCHEMA)?, &path, options)?;
        Ok(Sqs { database, arrivals: Arc::default() })
    }

    pub(crate) async fn close(&self) -> Result<(), LocalError> {
        self.database.close().await
    }

    pub(crate) async fn handle(&self, action: &str, request: &Request<Bytes>) -> Response<Bytes> {
        match self.dispatch(action, request).await {
            Ok(output) => json_response(StatusCode::OK, output.to_string()),
            Err(error) => error.into_response(),
        }
    }

    /// Takes `forgiven` off the receive count of each.
    pub(crate) async fn release_messages(&self, forgiven: u8) -> Result<(), LocalError> {
        self.transact(move |context| {
            context.connection.execute(
                "UPDATE messages SET visible_at = ?1, receive_count = receive_count - ?2
                 WHERE visible_at > ?1 AND receipt_handle IS NOT NULL",
                (context.now, forgiven),
            )?;
            context.arrivals.notify_waiters();
            Ok(())
        })
        .await
    }

    /// Sends as another service does, to a queue's name.
    pub(crate) async fn send_to(&self, queue: String, body: String) -> Result<(), String> {
        let input = json!({"QueueUrl": queue, "MessageBody": body}).to_string();
        self.call(input.as_bytes(), send::send).await.map(drop).map_err(|error| error.to_string())
    }

    async fn dispatch(&self, action: &str, request: &Request<Bytes>) -> Result<Value, SqsError> {
        let body = request.body();
        match action {
            "CreateQueue" => {
                let endpoint = Endpoint::of(request);
                self.call(body, move |context, input| {
                    queue_actions::create(context, &endpoint, input)
                })
                .await
            }
            "GetQueueUrl" => {
                let endpoint = Endpoint::of(request);
                self.call(body, move |context, input| {
                    queue_actions::get_url(context, &endpoint, input)
                })
                .await
            }
            "GetQueueAttributes" => {
                let endpoint = Endpoint::of(request);
                self.call(body, move |context, input| {
                    queue_actions::get_attributes(context, &endpoint, input)
                })
                .await
            }
            "SendMessage" => self.call(body, send::send).await,
            "ReceiveMessage" => receive::long_poll(self, serde_json::from_slice(body)?).await,
            "DeleteMessage" => self.call(body, acknowledge::delete).await,
            "DeleteMessageBatch" => self.call(body, acknowledge::delete_batch).await,
            "ChangeMessageVisibility" => self.call(body, acknowledge::change_visibility).await,
            _ => Err(SqsError::Unsupported(action.to_owned())),
        }
    }

    async fn call<Input: DeserializeOwned + Send + 'static>(
        &self,
        body: &[u8],
        action: impl FnOnce(&Context, Input) -> Result<Value, SqsError> + Send + 'static,
    ) -> Result<Value, SqsError> {
        let input = serde_json::from_slice(body)?;
        self.transact(move |context| action(context, input)).await
    }

    async fn transact<T, E>(
        &self,
        work: impl FnOnce(&Context) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<rusqlite::Error> + From<std::io::Error> + Send + 'static,
    {
        let arrivals = Arc::clone(&self.arrivals);
        let in_transaction = move |connection: &mut Connection| {
            let transaction = connection.transaction()?;
            let output = work(&Context {
                connection: &transaction,
                now: now_in_milliseconds(),
                arrivals: &arrivals,
            })?;
            transaction.commit()?;
            Ok(output)
        };
        self.database.run(in_transaction).await
    }
}
