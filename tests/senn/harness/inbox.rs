//! A world's bucket and the inbox's queues, as somebody outside Senn uses them.

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Method, Request};
use senn_core::Prices;
use senn_store::Queue;
use serde_json::Value;

use super::{Message, World};

impl World {
    /// Puts an object.
    pub async fn put_object(&self, key: &str, content: &str) {
        self.put_bytes(key, content.to_owned().into()).await;
    }

    /// The same, with any bytes.
    pub async fn put_bytes(&self, key: &str, content: Bytes) {
        self.change_object(Method::PUT, key, content).await;
    }

    /// Deletes an object.
    pub async fn delete_object(&self, key: &str) {
        self.change_object(Method::DELETE, key, Bytes::new()).await;
    }

    /// Empties the inbox's queue.
    pub async fn take_events(&self) -> Vec<Message> {
        self.take_messages_of(self.resources().queue(Queue::Inbox)).await
    }

    /// Starts the inbox's worker on a batch. It ends with the ids of those that must come again.
    pub fn deliver_events(&self, events: &[Message]) -> BoxFuture<'static, Vec<String>> {
        let (store, event) = (self.store.clone(), Message::event(events));
        let worker = tokio::spawn(async move {
            let failures = senn_ingest::work_on_inbox(&store, event, Prices::default())
                .await
                .batch_item_failures;
            failures.into_iter().map(|failure| failure.item_identifier).collect()
        });
        worker.map(Result::unwrap).boxed()
    }

    /// Runs the inbox's worker on all its events. None may fail.
    pub async fn accept_events(&self) {
        assert_eq!(self.deliver_events(&self.take_events().await).await, [""; 0]);
    }

    /// Runs both workers, and empties the results queue.
    pub async fn run_inbox(&self) -> Vec<Value> {
        self.accept_events().await;
        self.work().await;
        self.take_results().await
    }

    /// Empties the results queue.
    pub async fn take_results(&self) -> Vec<Value> {
        let messages = self.take_messages_of(self.resources().queue(Queue::Results)).await;
        messages.iter().map(|message| serde_json::from_str(&message.body).unwrap()).collect()
    }

    async fn change_object(&self, method: Method, key: &str, content: Bytes) {
        let path: String = key.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let url = format!("{}/{}/{path}", Self::URL, self.resources().bucket);
        let request =
            Request::builder().method(method).uri(url).header("content-length", content.len());
        self.call(request.body(content).unwrap()).await;
    }
}
