//! What tests do again and again, written once for every kind of Senn.

use bytes::Bytes;
use senn_core::{Digest, Scope};
use serde_json::{Value, json};

use super::{Call, Client};

/// A document that answers [`QUESTION`].
pub const NOTE: &str =
    "# Klauenpflege\n\nBeim Milchvieh machen wir die Klauenpflege zweimal pro Jahr.\n";
/// The contract's question.
pub const QUESTION: &str = "Wie oft Klauenpflege beim Milchvieh?";

const MOST_POLLS: usize = 15;

/// The text of what must be a JSON string.
#[track_caller]
pub fn text(value: &Value) -> String {
    let Some(text) = value.as_str() else { panic!("{value} is not text") };
    text.into()
}

/// One text field of each of `items`.
#[track_caller]
pub fn column(items: &Value, field: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

/// A workspace of one test's own.
pub struct Farm {
    /// Its id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// A client with its owner key.
    pub owner: Client,
    /// A client with a token that has every scope.
    pub agent: Client,
}

impl Farm {
    pub(super) fn new(workspace: &Value, owner: Client, agent: Client) -> Self {
        Self { id: text(&workspace["id"]), name: text(&workspace["name"]), owner, agent }
    }

    /// The credits that it has spent.
    pub async fn spent(&self) -> i64 {
        self.owner.get("/owner/usage").await.ok()["credits"].as_i64().unwrap()
    }
}

/// With the operator key.
impl Client {
    /// Creates a workspace and a token.
    pub async fn create_farm(&self) -> Farm {
        let name = format!("test-{}", uuid::Uuid::now_v7());
        let workspace = self.post("/owner/workspaces", json!({"name": name})).await.ok();
        let owner = self.with(&text(&workspace["owner_key"]));
        let (_, agent) = owner.create_token(json!({})).await;
        Farm::new(&workspace, owner, agent)
    }
}

/// With an owner key.
impl Client {
    /// The id and the client of a new token, which has every scope unless `settings` name some.
    pub async fn create_token(&self, settings: Value) -> (String, Self) {
        let mut token = json!({"name": "agent", "scopes": Scope::with_writing()});
        token.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        let token = self.post("/owner/tokens", token).await.ok();
        (text(&token["id"]), self.with(&text(&token["token"])))
    }

    /// Gives a token a new secret.
    pub async fn rotate_token(&self, id: &str) -> Self {
        let token = self.post(&format!("/owner/tokens/{id}/rotate"), json!({})).await.ok();
        self.with(&text(&token["token"]))
    }

    /// Announces a file.
    pub fn start_upload(&self, file_name: &str, content: &str) -> Call {
        let (size, sha256) = (content.len(), Digest::of(content));
        self.post("/owner/uploads", json!({"file_name": file_name, "size": size, "sha256": sha256}))
    }

    /// Hands in a file that has been put.
    pub fn finish_upload(&self, upload: &Value) -> Call {
        self.post("/owner/documents", json!({"upload_id": upload["upload_id"]}))
    }

    /// Uploads a file, and returns its id once it is ready.
    pub async fn upload(&self, file_name: &str, content: &str) -> String {
        let upload = self.start_upload(file_name, content).await.ok();
        assert_eq!(self.put(&upload, Bytes::from(content.to_owned())).await.status, 200);
        self.ready(&self.finish_upload(&upload).await.ok()).await
    }

    /// Uploads any file with these `options`, and returns its state once it has ended.
    pub async fn feed(&self, file_name: &str, file: impl AsRef<[u8]>, mut options: Value) -> Value {
        let file = Bytes::copy_from_slice(file.as_ref());
        (options["file_name"], options["size"]) = (json!(file_name), json!(file.len()));
        options["sha256"] = json!(Digest::of(&file));
        let upload = self.post("/owner/uploads", options).await.ok();
        if upload["status"] == "unchanged" {
            let poll = format!("/owner/training/{}", text(&upload["document_id"]));
            return self.ended(&json!({"poll": poll})).await;
        }
        assert_eq!(self.put(&upload, file).await.status, 200);
        self.ended(&self.finish_upload(&upload).await.ok()).await
    }

    /// All that a check of the stored files finds damaged.
    pub async fn check_files(&self) -> Value {
        let (mut damage, mut page) = (Vec::new(), self.get("/owner/integrity").await.ok());
        loop {
            damage.extend(page["damage"].as_array().unwrap().clone());
            let Some(cursor) = page["next_cursor"].as_str() else { return damage.into() };
            page = self.get("/owner/integrity").query("cursor", cursor).await.ok();
        }
    }

    /// Deletes a version's file.
    pub fn delete_document(&self, id: &str) -> Call {
        self.delete(&format!("/owner/documents/{id}"))
    }
}

/// With an agent token.
impl Client {
    /// Asks a question.
    pub fn ask(&self, question: &str) -> Call {
        self.post("/chat/ask", json!({"question": question}))
    }

    /// Starts a report.
    pub fn research(&self, question: &str) -> Call {
        self.post("/research", json!({"question": question}))
    }

    /// Starts a report, and returns its state once it has ended.
    pub async fn report(&self, question: &str) -> Value {
        self.ended(&self.research(question).await.ok()).await
    }

    /// Posts a document.
    pub fn train(&self, file_name: &str, content: &str) -> Call {
        self.post("/training", json!({"file_name": file_name, "content": content}))
    }

    /// Posts a document, and returns its id once it is ready.
    pub async fn ingest(&self, file_name: &str, content: &str) -> String {
        self.ready(&self.train(file_name, content).await.ok()).await
    }

    /// The ids of the documents that a search finds, best first.
    pub async fn found(&self, words: &str) -> Vec<String> {
        let hits = self.get("/search?limit=50").query("q", words).await.ok();
        column(&hits["items"], "document_id")
    }

    /// The state of an accepted document's ingest now.
    pub async fn poll(&self, accepted: &Value) -> Value {
        self.get(&text(&accepted["poll"])).await.ok()
    }

    /// That state once the ingest has ended. In a world, this runs the workers.
    pub async fn ended(&self, accepted: &Value) -> Value {
        if let Some(world) = self.world() {
            world.work().await;
            return self.poll(accepted).await;
        }
        for _ in 0..MOST_POLLS {
            let state = self.get(&text(&accepted["poll"])).query("wait", "20").await.ok();
            if state["status"] == "succeeded" || state["status"] == "failed" {
                return state;
            }
        }
        panic!("{accepted} did not end");
    }

    /// The id of an accepted document, once it is ready.
    pub async fn ready(&self, accepted: &Value) -> String {
        let state = self.ended(accepted).await;
        assert_eq!(state["processing_step"], "ready", "{state}");
        text(&state["document_id"])
    }
}
