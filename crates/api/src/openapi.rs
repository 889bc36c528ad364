//! An OpenAPI 3.1 document for each table of operations. Anyone may read them.

use std::sync::OnceLock;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Method, Request, Response, StatusCode};
use senn_core::{Access, Code, Problem, Row, agent, owner};
use serde_json::{Map, Value, json};

use crate::rest::{Endpoint, Parameters, Visit, response};
use crate::{Api, schema};

/// Mounts the agent API's document and the owner API's.
pub fn mount(api: &mut Api) {
    let describe = |title, rows| Box::new(Description { title, rows, text: OnceLock::new() });
    api.endpoints.insert(agent::OPENAPI_PATH, describe("Senn agent API", agent::OPERATIONS));
    api.endpoints.insert(owner::OPENAPI_PATH, describe("Senn owner API", owner::OPERATIONS));
}

struct Description {
    title: &'static str,
    rows: &'static [&'static Row],
    text: OnceLock<Bytes>,
}

impl Endpoint for Description {
    fn answer<'a>(
        &'a self,
        _: Request<Bytes>,
        _: Parameters,
        _: &'a mut Visit,
    ) -> BoxFuture<'a, Result<Response<Bytes>, Problem>> {
        let text = self.text.get_or_init(|| document(self.title, self.rows).to_string().into());
        std::future::ready(Ok(response::json(StatusCode::OK, text.clone()))).boxed()
    }
}

fn document(title: &str, rows: &[&Row]) -> Value {
    let mut paths = json!({});
    for row in rows {
        paths[row.path][row.method.as_str().to_lowercase()] = operation(row);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": title, "version": env!("CARGO_PKG_VERSION")},
        "servers": [{"url": "/"}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Problem": problem_schema()},
            "headers": {
                "RateLimit-Limit": number_header("Requests in each clock minute."),
                "RateLimit-Remaining": number_header("Requests left in this minute."),
                "RateLimit-Reset": number_header("Seconds until the next minute."),
                "Retry-After": number_header("Seconds until a retry is worth making."),
            },
        },
    })
}

fn operation(row: &Row) -> Value {
    let (tag, security): (_, Vec<_>) = match row.access {
        Access::AgentWithAny(scopes) => {
            ("agent", scopes.iter().map(|scope| json!({"bearer": [scope]})).collect())
        }
        Access::Agent(_) | Access::AgentWithAll(_) => {
            ("agent", vec![json!({"bearer": row.access.scopes()})])
        }
        Access::Owner => ("owner", vec![json!({"bearer": []})]),
        Access::Operator => ("operator", vec![json!({"bearer": []})]),
    };
    let role = row.access.credential("`");
    let mut input = schema::input(row);
    let mut operation = json!({
        "operationId": row.name,
        "tags": [tag],
        "description": format!("{} It needs {role}.", row.description),
        "security": security,
        "parameters": take_parameters(row, &mut input),
        "responses": responses(row),
    });
    if row.has_body() {
        let required = input.get("required").is_some_and(|names| names != &json!([]));
        let content = json!({"application/json": {"schema": input}});
        operation["requestBody"] = json!({"required": required, "content": content});
    }
    operation
}

/// Moves what does not travel in the body out of the input's schema.
fn take_parameters(row: &Row, input: &mut Map<String, Value>) -> Vec<Value> {
    let mut required =
        input.remove("required").and_then(|names| names.as_array().cloned()).unwrap_or_default();
    let mut parameters = Vec::new();
    if let Some(Value::Object(properties)) = input.get_mut("properties") {
        properties.retain(|name, schema| {
            let place = match row.path.contains(&format!("{{{name}}}")) {
                true => "path",
                false if row.has_body() => return true,
                false => "query",
            };
            let is_required = required.extract_if(.., |other| other == name).count() > 0;
            parameters.push(parameter(name, place, is_required, schema.take()));
            false
        });
    }
    input.insert("required".into(), required.into());
    if row.takes_key() {
        let mut key = schema::idempotency_key();
        key["pattern"] = r"^[!-~][\t -~]*$".into();
        parameters.push(parameter("Idempotency-Key", "header", false, key));
    }
    parameters
}

fn parameter(name: &str, place: &str, required: bool, mut schema: Value) -> Value {
    // Outside JSON there is no null: the parameter is left out.
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            schema["type"] = only.clone();
        }
    }
    let description = schema.as_object_mut().and_then(|keywords| keywords.remove("description"));
    let description = description.unwrap_or_else(|| name.into());
    json!({"name": name, "in": place, "required": required, "description": description, "schema": schema})
}

fn responses(row: &Row) -> Value {
    let headers = |names: &[&str]| -> Map<_, _> {
        let reference = |name| json!({"$ref": format!("#/components/headers/{name}")});
        names.iter().map(|name| ((*name).to_owned(), reference(name))).collect()
    };
    let mut responses = json!({row.status.as_str(): {
        "description": row.status.canonical_reason(),
        "headers": headers(&["RateLimit-Limit", "RateLimit-Remaining", "RateLimit-Reset"]),
        "content": {"application/json": {"schema": schema::output(row)}},
    }});
    for code in problems_of(row) {
        let status = code.status();
        let mut response = json!({
            "description": status.canonical_reason(),
            "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
        });
        if matches!(code, Code::RateLimited | Code::Unavailable) {
            response["headers"] = headers(&["Retry-After"]).into();
        }
        responses[status.as_str()] = response;
    }
    responses
}

/// A code for each status that `row` can fail with.
fn problems_of(row: &Row) -> Vec<Code> {
    use Code::*;
    let mut codes = vec![
        InvalidRequest,
        InvalidToken,
        InsufficientScope,
        NotFound,
        RateLimited,
        Internal,
        Unavailable,
        Timeout,
        DiskFull,
    ];
    if row.has_body() {
        codes.push(TooLarge);
    }
    codes.extend(row.price.map(|_| CreditsExhausted));
    codes.extend(row.takes_key().then_some(IdempotencyConflict));
    if !row.access.is_for_agents() {
        codes.push(NameTaken);
    }
    match row.access {
        Access::AgentWithAll(_) => codes.push(NoJournal),
        Access::AgentWithAny(_) if row.method == Method::POST => codes.push(QueryRefused),
        _ => {}
    }
    codes
}

fn number_header(description: &str) -> Value {
    json!({"description": description, "schema": {"type": "integer"}})
}

fn problem_schema() -> Value {
    let text = |description| json!({"type": "string", "description": description});
    json!({
        "type": "object",
        "required": ["title", "status", "code", "detail", "request_id"],
        "properties": {
            "title": text("The name of the status."),
            "status": {"type": "integer"},
            "code": text("The stable name of the error."),
            "detail": text("What went wrong, and what to do."),
            "request_id": text("Finds the request in the log."),
            "scope": text("On a 401 or 403, the scope that the operation needs."),
            "candidates": {"type": "array", "description": "What an ambiguous name may mean."},
        },
    })
}
