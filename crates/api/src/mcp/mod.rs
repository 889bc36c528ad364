//! MCP over a [`Toolbox`], behind the same guard as REST. It serves `/mcp` and the gateway.

mod cut;
mod operations;
mod result;
mod session;
mod transport;

use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Request, Response};
use senn_core::gateway::{Fetch, ListKind};
use senn_core::{Code, Problem, Row, Time, agent};
use senn_store::{Principal, Store};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

pub use self::operations::{INSTRUCTIONS, KEY_ARGUMENT, Operations, definition};
pub use self::result::ToolResult;
use self::session::Session;
use crate::Api;
use crate::address::Resource;
use crate::guard::weight_of_wait;
use crate::rest::{Endpoint, Parameters, Visit, request, response};

/// Serves MCP at one of the endpoints' paths.
pub fn mount_host(api: &mut Api, path: &'static str, host: impl Host) {
    api.endpoints.insert(path, Box::new(Served { store: api.store.clone(), host }));
}

/// Whose request it is, once the guard has let it in.
#[derive(Clone)]
pub struct Visitor {
    /// An agent token.
    pub principal: Principal,
    /// When the request came.
    pub arrival: Time,
    /// Its id in the log.
    pub request_id: String,
}

/// Knows which tools there are at a path.
pub trait Host: Send + Sync + 'static {
    /// The operation that a tool of this name is, wherever it is called.
    fn row(&self, tool: &str) -> Option<&'static Row>;

    /// The tools as `visitor` sees them. `path` has the values of the path's parameters.
    fn open(
        &self,
        visitor: Visitor,
        path: Vec<String>,
    ) -> impl Future<Output = Result<Box<dyn Toolbox>, Problem>> + Send;

    /// Learns of a request that was refused for its rate limit or a missing grant.
    fn note_refusal(&self, _: Visitor, _: Vec<String>, _: Code) -> impl Future<Output = ()> + Send {
        async {}
    }
}

/// One server, for one request.
pub trait Toolbox: Send + Sync {
    /// The server's name.
    fn name(&self) -> &str;

    /// What it says of itself. A request about tools does without.
    fn introduce(&self) -> BoxFuture<'_, Result<Introduction, Problem>>;

    /// The page that `cursor` names, or the first. It is asked only for a list that it has.
    fn list(
        &self,
        kind: ListKind,
        cursor: Option<String>,
    ) -> BoxFuture<'_, Result<ListPage, Problem>>;

    /// Calls a tool.
    fn call(&self, name: String, arguments: Map<String, Value>) -> BoxFuture<'_, Called>;

    /// The result for a resource or a prompt, as JSON.
    fn fetch(&self, _: Fetch) -> BoxFuture<'_, Result<String, Unfetched>> {
        std::future::ready(Err(Unfetched::Unknown)).boxed()
    }
}

/// What a server has beside its tools.
#[derive(Default)]
pub struct Introduction {
    /// What a model should know of it.
    pub instructions: String,
    /// Whether it has prompts.
    pub has_prompts: bool,
    /// Whether it has resources, listed or not.
    pub has_resources: bool,
}

/// A page of a list.
pub struct ListPage {
    /// The entries, as they go out.
    pub entries: Vec<Box<RawValue>>,
    /// Names the next page.
    pub next_cursor: Option<String>,
    /// How long a client may keep the page.
    pub life_millis: u64,
}

/// Why a resource or a prompt was not fetched.
pub enum Unfetched {
    /// The server offers none of that name.
    Unknown,
    /// Its upstream refuses the name or the arguments, in these words.
    Refused(String),
    /// Something else went wrong.
    Failed(String),
}

/// What became of a call.
pub enum Called {
    /// The tool has answered, with a success or an error.
    Answered(ToolResult),
    /// There is no such tool.
    Unknown,
    /// The request fails as a whole, as it would over REST.
    Refused(Problem),
}

struct Served<H> {
    store: Store,
    host: H,
}

/// As much of a message as the guard needs before the protocol is spoken.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Glimpse {
    id: Value,
    method: String,
    params: GlimpsedParams,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GlimpsedParams {
    name: String,
    arguments: Option<GlimpsedArguments>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GlimpsedArguments {
    wait: Value,
}

impl<H: Host> Endpoint for Served<H> {
    fn answer<'a>(
        &'a self,
        request: Request<Bytes>,
        parameters: Parameters,
        visit: &'a mut Visit,
    ) -> BoxFuture<'a, Result<Response<Bytes>, Problem>> {
        self.serve(request, parameters, visit).boxed()
    }
}

impl<H: Host> Served<H> {
    async fn serve(
        &self,
        request: Request<Bytes>,
        parameters: Parameters,
        visit: &mut Visit,
    ) -> Result<Response<Bytes>, Problem> {
        visit.caller.resource = Resource::called_by(&request);
        let arrival = self.store.now();
        let Glimpse { id, method, params } =
            serde_json::from_slice(request.body()).unwrap_or_default();
        let row = self.host.row(&params.name).filter(|_| method == "tools/call");
        visit.operation = Some(row.map_or("mcp", |row| row.name));

        // A tool that the token lacks the scope for is a 403, as on REST and as MCP asks.
        let (secret, access) = (request::bearer(&request), row.map(|row| row.access));
        let is_poll = agent::OPERATIONS.iter().any(|row| row.name == params.name);
        let wait = params.arguments.filter(|_| is_poll).unwrap_or_default().wait;
        let admitted = visit.caller.admit(&self.store, secret, weight_of_wait(&wait), access).await;
        let (request_id, path) = (visit.request_id.clone(), parameters.into_iter());
        let visitor = |principal| Visitor { principal, arrival, request_id: request_id.clone() };
        let path: Vec<_> = path.map(|(_, value)| value).collect();
        let opened = match admitted {
            Ok(principal) => {
                request::check_size(request.body())?;
                self.host.open(visitor(principal), path.clone()).await
            }
            Err(problem) => Err(problem),
        };
        let session = match opened {
            Ok(toolbox) if method.starts_with("tools/") => {
                Session::new(Introduction::default(), toolbox)
            }
            Ok(toolbox) => Session::new(toolbox.introduce().await?, toolbox),
            Err(problem)
                if matches!(problem.code, Code::RateLimited | Code::NotGranted)
                    && !id.is_null() =>
            {
                if let Some(principal) = visit.caller.principal.clone() {
                    self.host.note_refusal(visitor(principal), path, problem.code).await;
                }
                let problem = visit.problem.insert(problem);
                return Ok(transport::refusal(&id, problem, &visit.request_id));
            }
            Err(problem) => return Err(problem),
        };

        let session = Arc::new(session);
        let mut response = transport::serve(session.clone(), request).await;
        if let Some(result) = session.take_result()? {
            *response.body_mut() = result.laid_into(response.body())?;
            response::mark_replay(&mut response, result.replayed);
            visit.problem = result.problem;
        }
        Ok(response)
    }
}
