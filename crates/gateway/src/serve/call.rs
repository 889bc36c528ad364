//! `tools/call`: checks the arguments, calls once, and logs how it ended.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, Request, StatusCode, header};
use senn_api::Persona;
use senn_api::mcp::{Called, KEY_ARGUMENT, ToolResult, Visitor};
use senn_core::gateway::{ListKind, Outcome};
use senn_core::{Code, Problem, Scope, agent, limits};
use senn_store::Principal;
use senn_upstream::Failure;
use serde_json::{Map, Value};

use super::bundle::Location;
use super::reply::{self, CallOutcome};
use super::route::{Callable, Route};
use super::{RUN_TOOL, Visit};

impl Visit {
    pub(super) async fn call_and_log(&self, name: &str, arguments: Map<String, Value>) -> Called {
        let (called, outcome) = match self.reach(name).await {
            Ok(Some((location, callable))) => {
                self.at(&location).run(&location, &callable, arguments).await
            }
            Ok(None) => (Called::Unknown, Outcome::Refused),
            Err(problem) => (Called::Answered(self.failed(problem)), Outcome::Error),
        };
        let is_known = !matches!(called, Called::Unknown) && crate::names::is_valid(name);
        self.log(is_known.then(|| name.into()), outcome).await;
        called
    }

    async fn reach(&self, name: &str) -> Result<Option<(Location, Arc<Callable>)>, Problem> {
        let Some(location) = self.server.locate(ListKind::Tools, name).await? else {
            return Ok(None);
        };
        Ok(location.server.callable(&location.name).await?.map(|callable| (location, callable)))
    }

    /// The same request, under the timeouts on the way to `location`.
    pub(super) fn at(&self, location: &Location) -> Self {
        Self { timeout_seconds: location.timeout_seconds, ..self.clone() }
    }

    /// Writes a line in the log of the server that was called, and in no member's.
    pub(super) async fn log(&self, tool: Option<String>, outcome: Outcome) {
        self.server.log(&self.visitor, self.token, tool, (outcome, None)).await;
    }

    pub(super) fn failed(&self, problem: Problem) -> ToolResult {
        ToolResult::of_problem(problem, &self.visitor.request_id)
    }

    /// What is left of the server's timeout.
    pub(super) fn time_left(&self) -> Duration {
        let deadline = self.visitor.arrival + Duration::from_secs(self.timeout_seconds);
        deadline.since(self.server.gateway.store.now())
    }

    async fn run(
        &self,
        location: &Location,
        callable: &Callable,
        arguments: Map<String, Value>,
    ) -> (Called, Outcome) {
        let whole = Value::Object(arguments);
        if let Some(Err(faults)) = callable.arguments.as_ref().map(|checker| checker.check(&whole))
        {
            let text = format!("The tool was not called. Correct the arguments: {faults}.");
            return (Called::Answered(ToolResult::error(&text)), Outcome::Refused);
        }
        let Value::Object(arguments) = whole else { return (Called::Unknown, Outcome::Refused) };
        let (upstreams, workspace) =
            (&self.server.gateway.upstreams, self.server.registry.workspace());
        let json = || serde_json::to_string(&arguments).unwrap_or_default();
        let (gateway, authorizer) = (&self.server.gateway, callable.authorizer.as_deref());
        let mut scrubber = callable.scrubber.clone();

        let reply = match &callable.route {
            Route::Operation => {
                return with_outcome(
                    self.operations.call(&self.visitor, &location.name, arguments, None).await,
                );
            }
            Route::Agent { persona, scopes } => {
                return with_outcome(self.ask(persona, scopes, arguments).await);
            }
            Route::Function(function) => upstreams
                .invoke(workspace, function, json().into(), self.time_left())
                .await
                .map(CallOutcome::Output),
            Route::StateMachine(arn) => self.start_run(arn, json()).await,
            Route::Run => self.poll_run(&arguments).await,
            Route::Endpoint { url, headers } => {
                let request =
                    Request::post(url.as_str()).header(header::CONTENT_TYPE, "application/json");
                self.send(
                    request.body(json().into()).map_err(|error| error.to_string()),
                    headers,
                    callable,
                )
                .await
            }
            Route::Api { plan, base, headers } => {
                let attempt = |mut bearer: HeaderMap| {
                    bearer.extend(headers.clone());
                    let request = plan.request(base, &arguments).map_err(|error| error.to_string());
                    async move { self.send(request, &bearer, callable).await }
                };
                gateway.authorized(authorizer, &mut scrubber, attempt).await
            }
            Route::Mcp { server, name, input_schema } => {
                let (caller, arguments) = (Some(self.token), &arguments);
                let attempt = |bearer| async move {
                    let (server, time) = (server.with_headers(bearer), self.time_left());
                    upstreams.call_tool(&server, caller, name, input_schema, arguments, time).await
                };
                gateway.authorized(authorizer, &mut scrubber, attempt).await.map(CallOutcome::Mcp)
            }
        };
        let run_tool = || location.outer_name(ListKind::Tools, RUN_TOOL);
        let (mut result, outcome) = reply::to_result(reply, callable, &scrubber, run_tool);
        result.json = location.with_outer_uris(result.json).await;
        (Called::Answered(result), outcome)
    }

    async fn send(
        &self,
        request: Result<Request<Bytes>, String>,
        headers: &HeaderMap,
        callable: &Callable,
    ) -> Result<CallOutcome, Failure> {
        let mut request = match request {
            Ok(request) => request,
            Err(fault) => {
                return Ok(CallOutcome::Refused(format!("The tool was not called. {fault}")));
            }
        };
        request.headers_mut().extend(headers.clone());
        let has_secret = !headers.is_empty() || callable.scrubber.has_credential();
        let upstreams = &self.server.gateway.upstreams;
        let response =
            upstreams.send(request, has_secret, limits::RESULT_BYTES, self.time_left()).await?;
        if response.status() == StatusCode::UNAUTHORIZED && callable.authorizer.is_some() {
            let mut failure = Failure::new("The upstream answered 401 to Senn's OAuth token.");
            failure.rejection.is_unauthorized = true;
            return Err(failure);
        }
        Ok(CallOutcome::Http(response))
    }

    /// Asks as the caller, with only those of its scopes that the agent's tools have.
    async fn ask(
        &self,
        persona: &Persona,
        allowed: &BTreeSet<Scope>,
        arguments: Map<String, Value>,
    ) -> Called {
        let mut visitor: Visitor = self.visitor.clone();
        if let Principal::Agent { scopes, .. } = &mut visitor.principal {
            scopes.retain(|scope| allowed.contains(scope));
        }
        let name = agent::ASK.row.name;
        self.operations.call(&visitor, name, question(arguments), Some(persona.clone())).await
    }
}

/// The arguments of `ask`. Those of an owner's own schema are the question, none of them dropped.
fn question(mut arguments: Map<String, Value>) -> Map<String, Value> {
    let mut input = Map::from_iter(arguments.remove_entry(KEY_ARGUMENT));
    let is_single = arguments.len() == 1;
    let lines = arguments.into_iter().map(|(name, value)| {
        let value = if let Value::String(text) = value { text } else { value.to_string() };
        if is_single || name == "question" { value } else { format!("{name}: {value}") }
    });
    input.insert("question".into(), lines.collect::<Vec<_>>().join("\n").into());
    input
}

fn with_outcome(called: Called) -> (Called, Outcome) {
    let outcome = match &called {
        Called::Answered(result) => match result.problem.as_ref().map(|problem| problem.code) {
            None => Outcome::Ok,
            Some(Code::Timeout) => Outcome::Timeout,
            Some(Code::InvalidRequest | Code::CreditsExhausted) => Outcome::Refused,
            Some(_) => Outcome::Error,
        },
        Called::Unknown | Called::Refused(_) => Outcome::Refused,
    };
    (called, outcome)
}
