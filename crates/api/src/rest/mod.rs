//! The operations over HTTP.

mod language;
pub(crate) mod request;
pub(crate) mod response;
mod routes;

use std::time::Instant;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::{Method, Request, Response};
use senn_core::{Problem, Row, console};
use senn_store::Principal;
use tracing::Instrument;

use self::routes::Target;
pub(crate) use self::routes::{Parameters, Routes, unknown};
use crate::guard::Caller;
use crate::origins::Admitted;
use crate::{Api, Call};

/// A route that is no operation, and speaks HTTP itself.
pub(crate) trait Endpoint: Send + Sync {
    fn answer<'a>(
        &'a self,
        request: Request<Bytes>,
        parameters: Parameters,
        visit: &'a mut Visit,
    ) -> BoxFuture<'a, Result<Response<Bytes>, Problem>>;
}

/// What is learnt of a request while it is answered, for its headers and its line in the log.
#[derive(Default)]
pub(crate) struct Visit {
    pub request_id: String,
    pub caller: Caller,
    pub operation: Option<&'static str>,
    pub problem: Option<Problem>,
    page: Option<Admitted>,
    wants_german: bool,
}

impl Api {
    /// Answers a request. `request_id` goes into the response and into each line that is logged.
    pub async fn handle(&self, request: Request<Bytes>, request_id: &str) -> Response<Bytes> {
        let (started, uri) = (Instant::now(), request.uri().clone());
        let wants_german = language::prefers_german(request.headers());
        let mut visit = Visit { request_id: request_id.into(), wants_german, ..Visit::default() };
        let outcome = self
            .route(request, &mut visit)
            .instrument(tracing::info_span!("request", request_id))
            .await;
        let mut response = outcome.unwrap_or_else(|mut problem| {
            if wants_german {
                language::translate_problem(&mut problem);
            }
            response::failure(visit.problem.insert(problem), request_id)
        });
        response::add_common_headers(
            &mut response,
            request_id,
            visit.caller.allowance,
            self.store.now(),
        );
        self.routes.add_allow(&mut response, uri.path());
        if let Some(resource) = &visit.caller.resource {
            response::point_to_metadata(&mut response, &resource.metadata_url());
        }

        if let Some(page) = visit.page {
            page.let_read(&mut response);
        }

        let payer = visit.caller.principal.as_ref().map(Principal::payer);
        tracing::info!(
            request_id,
            operation = visit.operation,
            status = response.status().as_u16(),
            code = visit.problem.as_ref().map(|problem| problem.code.to_string()),
            cause = visit.problem.and_then(|problem| problem.cause),
            workspace = payer.map(|payer| payer.workspace.to_string()),
            token = payer.and_then(|payer| payer.token).map(|token| token.to_string()),
            micros = started.elapsed().as_micros() as u64,
            "request"
        );
        response
    }

    async fn route(
        &self,
        request: Request<Bytes>,
        visit: &mut Visit,
    ) -> Result<Response<Bytes>, Problem> {
        // Every function does this, as API Gateway hands a preflight to the one for unknown routes.
        visit.page = Admitted::of(&request, &self.origins)?;
        if let Some(response) = visit.page.as_ref().and_then(|page| page.preflight(&request)) {
            return Ok(response);
        }
        if request.method() == Method::GET && request.uri().path() == "/" {
            return Ok(response::redirect(console::HOME));
        }
        if let Some(site) = self.site.as_ref().filter(|_| console::serves(request.uri().path())) {
            let shown = site.answer(self, request, &visit.request_id).await;
            (visit.operation, visit.problem) = (Some("console"), shown.problem);
            visit.caller.principal = shown.principal;
            return Ok(shown.response);
        }
        match self.routes.find(request.method(), request.uri().path())? {
            (Target::Operation(row), parameters) => {
                self.operate(row, &request, parameters, visit).await
            }
            (Target::Endpoint(path), parameters) => {
                self.endpoints
                    .get(path)
                    .ok_or_else(routes::unknown)?
                    .answer(request, parameters, visit)
                    .await
            }
        }
    }

    async fn operate(
        &self,
        row: &'static Row,
        request: &Request<Bytes>,
        parameters: Parameters,
        visit: &mut Visit,
    ) -> Result<Response<Bytes>, Problem> {
        let arrival = self.store.now();
        visit.operation = Some(row.name);
        let handler = self.handlers.get(row.name).ok_or_else(routes::unknown)?;
        let (secret, requests) = (request::bearer(request), request::weight(request));
        let principal = visit.caller.admit(&self.store, secret, requests, Some(row.access)).await?;
        let arguments = request::arguments(request, parameters)?;
        let mut reply =
            handler(Call::new(self.store.clone(), row, principal, arrival), arguments).await?;
        if visit.wants_german {
            reply.body = language::translate_reply(row, reply.body);
        }
        let mut response = response::json(row.status, reply.body.into());
        response::mark_replay(&mut response, reply.replayed);
        Ok(response)
    }
}
