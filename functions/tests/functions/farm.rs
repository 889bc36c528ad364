//! A workspace in a deployment, and what tests often do in it.

use senn_core::Digest;
use senn_store::Queue;
use serde_json::{Value, json};

use crate::aws::OPERATOR_KEY;
use crate::deployment::Deployment;
use crate::request::{Request, text};

pub const HOOF_CARE: &str =
    "# Klauenpflege\n\nDie Klauenpflege beim Milchvieh erfolgt zweimal im Jahr, für alle Kühe.";
pub const QUESTION: &str = "Wie oft Klauenpflege beim Milchvieh?";

pub struct Farm<'a> {
    pub deployment: &'a Deployment,
    pub id: String,
    pub owner_key: String,
    /// A token with every scope. It is capped, so that its calls touch a balance too.
    pub token: String,
    pub token_id: String,
    /// Whether its agent calls tools in place of routes.
    pub over_mcp: bool,
    /// Where it calls them.
    pub mcp_path: String,
}

impl<'a> Farm<'a> {
    pub async fn new(deployment: &'a Deployment, name: &str) -> Self {
        let create = Request::new(OPERATOR_KEY, "POST /owner/workspaces");
        let workspace = deployment.send(create.json(json!({"name": name}))).await.success();
        let (id, owner_key) = (text(&workspace, "id"), text(&workspace, "owner_key"));
        let token =
            json!({"name": "agent", "scopes": senn_core::Scope::with_writing(), "credits": 1000});
        let create = Request::new(&owner_key, "POST /owner/tokens");
        let token = deployment.send(create.json(token)).await.success();
        Self {
            deployment,
            id,
            owner_key,
            token: text(&token, "token"),
            token_id: text(&token, "id"),
            over_mcp: false,
            mcp_path: senn_core::agent::MCP_PATH.into(),
        }
    }

    pub fn agent(&self, line: &str) -> Request {
        let mut request = Request::new(&self.token, line);
        (request.over_mcp, request.mcp_path) = (self.over_mcp, self.mcp_path.clone());
        request
    }

    pub fn owner(&self, line: &str) -> Request {
        Request::new(&self.owner_key, line)
    }

    /// Sends a request that must succeed.
    pub async fn call(&self, request: Request) -> Value {
        self.deployment.send(request).await.success()
    }

    pub fn ask(&self, question: &str) -> Request {
        self.agent("POST /chat/ask").json(json!({"question": question}))
    }

    pub fn post(&self, file_name: &str, content: &str) -> Request {
        self.agent("POST /training").json(json!({"file_name": file_name, "content": content}))
    }

    pub fn research(&self, question: &str) -> Request {
        self.agent("POST /research").json(json!({"question": question}))
    }

    /// Runs the research worker until a started report has ended, and returns its state.
    pub async fn report(&self, started: &Value) -> Value {
        loop {
            match self.call(self.agent(&format!("GET {}", text(started, "poll")))).await {
                state if state["status"] == "queued" => {
                    self.deployment.work_on(Queue::Research).await
                }
                state => return state,
            }
        }
    }

    /// The `processing_step` of an accepted document.
    pub async fn step(&self, accepted: &Value) -> String {
        let poll = self.agent(&format!("GET /training/{}", text(accepted, "document_id")));
        text(&self.call(poll).await, "processing_step")
    }

    /// Runs the worker until it has taken an accepted document on, and returns the last step.
    pub async fn finish(&self, accepted: &Value) -> String {
        loop {
            match self.step(accepted).await {
                step if step == "queued" => self.deployment.work().await,
                step => return step,
            }
        }
    }

    /// Takes a document to `ready`, and returns its id.
    pub async fn train(&self, file_name: &str, content: &str) -> String {
        let accepted = self.call(self.post(file_name, content)).await;
        assert_eq!(self.finish(&accepted).await, "ready");
        text(&accepted, "document_id")
    }

    /// Puts a file at a presigned URL, and returns the request that finishes the upload.
    pub async fn upload(&self, file_name: &str, content: &str) -> Request {
        let file =
            json!({"file_name": file_name, "size": content.len(), "sha256": Digest::of(content)});
        let upload = self.call(self.owner("POST /owner/uploads").json(file)).await;
        self.put(&upload, content).await;
        self.owner("POST /owner/documents").json(json!({"upload_id": upload["upload_id"]}))
    }

    /// Puts a file of records, and returns the request that starts its import.
    pub async fn import_request(&self, collection: &str, content: &str) -> Request {
        let file = json!({"size": content.len(), "sha256": Digest::of(content)});
        let upload = self.call(self.owner("POST /owner/import-files").json(file)).await;
        self.put(&upload, content).await;
        let import = json!({"upload_id": upload["upload_id"], "collection": collection});
        self.owner("POST /owner/imports").json(import)
    }

    /// Runs the worker until an import has succeeded, and returns its state.
    pub async fn import(&self, collection: &str, content: &str) -> Value {
        let mut import = self.call(self.import_request(collection, content).await).await;
        while import["status"] == "queued" {
            self.deployment.work().await;
            import = self.call(self.owner(&format!("GET {}", text(&import, "poll")))).await;
        }
        assert_eq!(import["status"], "succeeded", "{import}");
        import
    }

    /// What a presigned URL gives.
    pub async fn download(&self, url: &str) -> String {
        let get = http::Request::get(url).body(bytes::Bytes::new()).unwrap();
        let response = self.deployment.aws.answer(get).await;
        assert!(response.status().is_success(), "{response:?}");
        String::from_utf8(response.into_body().into()).unwrap()
    }

    pub async fn put(&self, upload: &Value, content: &str) {
        let mut put = http::Request::put(text(upload, "url"));
        for (name, value) in upload["headers"].as_object().unwrap() {
            put = put.header(name, value.as_str().unwrap());
        }
        let response =
            self.deployment.aws.answer(put.body(content.to_owned().into()).unwrap()).await;
        assert!(response.status().is_success(), "{response:?}");
    }
}
