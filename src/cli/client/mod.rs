//! Calls any row of the tables of operations.

mod bucket;
mod probe;
mod reply;
mod request;
mod transport;

use std::sync::atomic::{AtomicBool, Ordering};

use senn_core::owner::{CREATE_TOKEN, GET_WORKSPACE, NewToken};
use senn_core::{Access, Code, ListQuery, Nothing, Operation, Page, Scope, Secret, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::bucket::Bucket;
pub use self::probe::Probe;
use self::transport::{Repeat, Transport};
use super::failure::{Failure, Result, UNREACHABLE};
use super::keys::{Credentials, SavedToken, SavedWorkspace, TokenSource};
use super::output::warn;
use crate::data_dir::OWNER_KEY;

pub struct Client {
    pub credentials: Credentials,
    transport: Transport,
    has_named_workspace: AtomicBool,
}

impl Client {
    pub fn new(credentials: Credentials) -> Result<Self> {
        let transport = Transport::new(&credentials.url)?;
        Ok(Self { transport, credentials, has_named_workspace: false.into() })
    }

    /// Calls `operation` with the credential that its row asks for.
    pub async fn call<Input: Serialize, Output: DeserializeOwned>(
        &self,
        operation: &Operation<Input, Output>,
        input: &Input,
    ) -> Result<Output> {
        let key = operation.row.takes_key().then(|| uuid::Uuid::now_v7().to_string());
        self.call_with_key(operation, input, key.as_deref()).await
    }

    /// The same, under an idempotency key of the caller's choice.
    pub async fn call_with_key<Input: Serialize, Output: DeserializeOwned>(
        &self,
        operation: &Operation<Input, Output>,
        input: &Input,
        key: Option<&str>,
    ) -> Result<Output> {
        let send = async |secret: Secret| self.call_as(&secret, operation, input, key).await;
        let workspace = match operation.row.access {
            Access::Operator => return send(self.credentials.operator_key()?).await,
            Access::Owner => return send(self.credentials.owner_key()?).await,
            Access::Agent(_) | Access::AgentWithAll(_) | Access::AgentWithAny(_) => {
                match self.credentials.token()? {
                    TokenSource::Given(token) => {
                        self.name_workspace(&token).await;
                        return send(token).await;
                    }
                    TokenSource::Saved(workspace) => workspace,
                }
            }
        };
        if let Some(token) = &workspace.token {
            match send(token.secret.clone()).await {
                Err(failure) if failure.is(Code::InvalidToken) => {}
                outcome => return outcome,
            }
        }
        send(self.create_own_token(&workspace).await?).await
    }

    /// The items of all the pages of a list.
    pub async fn list<Item: DeserializeOwned>(
        &self,
        operation: &Operation<ListQuery, Page<Item>>,
        query: ListQuery,
    ) -> Result<Vec<Item>> {
        let mut query = ListQuery { limit: Some(limits::MOST_PAGE_ITEMS), ..query };
        let mut items = Vec::new();
        loop {
            let page = self.call(operation, &query).await?;
            items.extend(page.items);
            query.cursor = page.next_cursor;
            if query.cursor.is_none() {
                return Ok(items);
            }
        }
    }

    /// Calls `operation` with this very credential.
    pub async fn call_as<Input: Serialize, Output: DeserializeOwned>(
        &self,
        secret: &Secret,
        operation: &Operation<Input, Output>,
        input: &Input,
        key: Option<&str>,
    ) -> Result<Output> {
        let (row, url) = (&operation.row, &self.credentials.url);
        let request = request::build(url, row, serde_json::to_value(input)?, secret, key)?;
        let is_safe = row.method.is_safe() || key.is_some();
        let repeat = if is_safe { Repeat::Safe } else { Repeat::Unsafe };
        match self.transport.send(&request, repeat).await {
            Ok(response) => reply::read(row, &response),
            Err(error) => Err(self.unreachable(error, !row.method.is_safe())),
        }
    }

    /// Says once which workspace answers, if `--workspace` may have been forgotten: another farm's
    /// verdict on a cow of the same name reads like one's own.
    async fn name_workspace(&self, token: &Secret) {
        if self.has_named_workspace.swap(true, Ordering::Relaxed) {
            return;
        }
        let others = self.credentials.passed_over(token);
        let Some(key) = self.credentials.in_file(OWNER_KEY).filter(|_| !others.is_empty()) else {
            return;
        };
        let own = match self.call_as(&key, &GET_WORKSPACE, &Nothing {}, None).await {
            Ok(own) if own.demo => format!("the workspace \"{}\", an invented farm", own.name),
            Ok(own) => format!("the workspace \"{}\"", own.name),
            Err(_) => "the workspace of senn.env".into(),
        };
        let others = others.join(", ");
        warn(&format!("This is {own}. For another, pass --workspace NAME. Saved are: {others}."));
    }

    async fn create_own_token(&self, workspace: &SavedWorkspace) -> Result<Secret> {
        let scopes = Scope::ALL.into();
        let input = NewToken { name: "senn cli".into(), scopes, ..NewToken::default() };
        let created = self.call_as(&workspace.owner_key, &CREATE_TOKEN, &input, None).await?;
        let token = SavedToken { id: created.details.id, secret: created.token };
        let keyring = &self.credentials.keyring;
        keyring.change_workspace(workspace.id, |saved| saved.token = Some(token.clone()));
        Ok(token.secret)
    }

    fn unreachable(&self, error: reqwest::Error, has_effect: bool) -> Failure {
        let instructions = if has_effect && !error.is_connect() {
            "The request may have taken effect. Check that before you repeat it."
        } else if self.credentials.is_local() {
            "The local server seems not to be running. Start it with `senn serve`."
        } else {
            "Check SENN_URL and your connection. A local server starts with `senn serve`."
        };
        let message = format!("No reply from {}: {}.", self.credentials.url, cause(error));
        Failure::new(UNREACHABLE, message).instructing(instructions)
    }
}

/// What went wrong at the bottom, without the URL, whose query may hold a signature.
pub fn cause(error: reqwest::Error) -> String {
    anyhow::Error::new(error.without_url()).root_cause().to_string()
}
