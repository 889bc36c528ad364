//! A request, and the owner who is signed in.

use bytes::Bytes;
use http::{Method, Request};
use senn_api::Api;
use senn_core::owner::Workspace;
use senn_core::{Code, Digest, ListQuery, Operation, Page, Problem, Secret, Stamp, limits};
use senn_gateway::Gateway;
use senn_store::{Principal, Store};
use senn_upstream::Upstreams;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::form::Form;

/// Files go straight to the bucket, so a body is only ever a few fields.
const BODY_BYTES: usize = 64 * 1024;

pub struct Visit<'a> {
    pub api: &'a Api,
    pub upstreams: &'a Upstreams,
    pub gateway: Option<&'a Gateway>,
    pub request: Request<Bytes>,
    /// The scheme and host that were called.
    pub origin: String,
    /// The body of a `POST`, or else the query string.
    pub form: Form,
}

impl<'a> Visit<'a> {
    pub fn new(
        api: &'a Api,
        upstreams: &'a Upstreams,
        gateway: Option<&'a Gateway>,
        request: Request<Bytes>,
    ) -> Result<Self, Problem> {
        if request.body().len() > BODY_BYTES {
            let detail = format!("The body is over {} KB. Shorten it.", BODY_BYTES >> 10);
            return Err(Problem::new(Code::TooLarge, detail));
        }
        let origin = senn_api::address::origin(&request)
            .ok_or_else(|| Problem::invalid("Send the header Host."))?;
        let form = match *request.method() {
            Method::POST => Form::parse(request.body()),
            _ => Form::parse(request.uri().query().unwrap_or_default().as_bytes()),
        };
        Ok(Self { api, upstreams, gateway, request, origin, form })
    }

    pub fn store(&self) -> &Store {
        self.api.store()
    }
}

/// A visit with a live session.
pub struct Owner<'a> {
    pub visit: &'a Visit<'a>,
    pub workspace: Workspace,
    pub session: Secret,
}

impl Owner<'_> {
    pub fn store(&self) -> &Store {
        self.visit.store()
    }

    pub fn form(&self) -> &Form {
        &self.visit.form
    }

    pub fn principal(&self) -> Principal {
        Principal::Console { workspace: self.workspace.id }
    }

    /// What every form must send back. Only a page of this session can know it.
    pub fn csrf(&self) -> String {
        Digest::of(format!("csrf {}", self.session.expose())).to_string()
    }

    /// Tells one showing of a form from the next.
    pub fn nonce(&self) -> Stamp {
        self.store().new_id()
    }

    pub async fn run<Input, Output: DeserializeOwned>(
        &self,
        operation: &'static Operation<Input, Output>,
        input: Value,
    ) -> Result<Output, Problem> {
        self.visit.api.perform(self.principal(), operation, input, None).await
    }

    /// The same for a form that is sent twice, and another for one that was gone back to and changed.
    pub fn idempotency_key(&self, input: &Value) -> Digest {
        Digest::of_json(&json!([self.form().text("nonce"), input]))
    }

    /// Runs an operation that charges.
    pub async fn buy<Input, Output: DeserializeOwned>(
        &self,
        operation: &'static Operation<Input, Output>,
        input: Value,
    ) -> Result<Output, Problem> {
        let key = self.idempotency_key(&input).to_string();
        self.visit.api.perform(self.principal(), operation, input, Some(key)).await
    }

    /// Runs an operation that reads, whose refusal with `code` is an answer too.
    pub async fn run_unless<Input, Output: DeserializeOwned>(
        &self,
        code: Code,
        operation: &'static Operation<Input, Output>,
        input: Value,
    ) -> Result<Option<Output>, Problem> {
        match self.run(operation, input).await {
            Err(problem) if problem.code == code => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// All pages of a list, newest first.
    pub async fn newest_first<Item: DeserializeOwned>(
        &self,
        operation: &'static Operation<ListQuery, Page<Item>>,
    ) -> Result<Vec<Item>, Problem> {
        let mut query = json!({"limit": limits::MOST_PAGE_ITEMS, "q": self.form().get("q")});
        let mut items = Vec::new();
        loop {
            let page = self.run(operation, query.clone()).await?;
            items.extend(page.items);
            let Some(cursor) = page.next_cursor else { break };
            query["cursor"] = cursor.into();
        }
        items.reverse();
        Ok(items)
    }
}
