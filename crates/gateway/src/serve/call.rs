//! `tools/call`: checks the arguments, calls once, and logs how it ended.

use std::collections::BTreeSet;
use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, Request, header};
use senn_api::Persona;
use senn_api::mcp::{Called, KEY_ARGUMENT, ToolResult, Visitor};
use senn_core::gateway::Outcome;
use senn_core::{Code, Problem, Scope, agent, limits};
use senn_store::Principal;
use senn_store::gateway::CallRecord;
use serde_json::{Map, Value};

use super::Visit;
use super::reply::{self, Reply};
use super::route::{Callable, Route};

/// The result is not held up longer for the log's sake.
const LOGGING_TIME: Duration = Duration::from_secs(2);

impl Visit {
    pub(super) async fn call_and_log(&self, name: &str, arguments: Map<String, Value>) -> Called {
        let (called, outcome) = match self.server.callable(name).await {
            Ok(Some(callable)) => self.run(name, &callable, arguments).await,
            Ok(None) => (Called::Unknown, Outcome::Refused),
            Err(problem) => (Called::Answered(self.failed(problem)), Outcome::Error),
        };
        let store = &self.server.gateway.store;
        let record = CallRecord {
            workspace: self.server.registry.workspace(),
            server: self.server.entry.id,
            id: store.new_id(),
            tool: Some(name.to_owned())
                .filter(|name| !matches!(called, Called::Unknown) && crate::names::is_valid(name)),
            token: self.token,
            outcome,
            duration_ms: store.now().since(self.visitor.arrival).as_millis() as u64,
            request_id: self.visitor.request_id.clone(),
        };
        // The call may have had an effect, so its result goes out whatever becomes of this.
        if !matches!(tokio::time::timeout(LOGGING_TIME, store.log_call(record)).await, Ok(Ok(()))) {
            tracing::error!(server = %self.server.entry.id, "a call is missing from the log");
        }
        called
    }

    pub(super) fn failed(&self, problem: Problem) -> ToolResult {
        ToolResult::of_problem(problem, &self.visitor.request_id)
    }

    /// What is left of the server's timeout.
    pub(super) fn time_left(&self) -> Duration {
        let deadline =
            self.visitor.arrival + Duration::from_secs(self.server.entry.timeout_seconds);
        deadline.since(self.server.gateway.store.now())
    }

    async fn run(
        &self,
        name: &str,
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

        let reply = match &callable.route {
            Route::Operation => {
                return with_outcome(
                    self.operations.call(&self.visitor, name, arguments, None).await,
                );
            }
            Route::Agent { persona, scopes } => {
                return with_outcome(self.ask(persona, scopes, arguments).await);
            }
            Route::Function(function) => upstreams
                .invoke(workspace, function, json().into(), self.time_left())
                .await
                .map(Reply::Output),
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
                self.send(
                    plan.request(base, &arguments).map_err(|error| error.to_string()),
                    headers,
                    callable,
                )
                .await
            }
            Route::Mcp { server, name, input_schema } => {
                let (caller, time) = (Some(self.token), self.time_left());
                let result =
                    upstreams.call_tool(server, caller, name, input_schema, &arguments, time);
                result.await.map(Reply::Mcp)
            }
        };
        let (result, outcome) = reply::to_result(reply, callable);
        (Called::Answered(result), outcome)
    }

    async fn send(
        &self,
        request: Result<Request<Bytes>, String>,
        headers: &HeaderMap,
        callable: &Callable,
    ) -> Result<Reply, senn_upstream::Failure> {
        let mut request = match request {
            Ok(request) => request,
            Err(fault) => return Ok(Reply::Refused(format!("The tool was not called. {fault}"))),
        };
        request.headers_mut().extend(headers.clone());
        let has_secret = !headers.is_empty() || callable.scrubber.has_credential();
        let upstreams = &self.server.gateway.upstreams;
        upstreams
            .send(request, has_secret, limits::RESULT_BYTES, self.time_left())
            .await
            .map(Reply::Http)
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
