//! Works out where a tool's calls go, with all that they need on the way.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::try_join;
use http::HeaderMap;
use senn_api::Persona;
use senn_core::{Problem, Scope};
use senn_openapi::Plan;
use senn_store::gateway::{Imported, Target, ToolSource, Tools};
use senn_upstream::McpServer;
use serde_json::Value;
use url::Url;

use super::RUN_TOOL;
use super::open::OpenServer;
use super::runs;
use crate::oauth::Authorizer;
use crate::offers::{Bound, Offer, selected_rows};
use crate::platform;
use crate::schema::{self, Checker};
use crate::secrets::{Revealer, Scrubber};

/// A tool that is ready to be called.
pub struct Callable {
    pub route: Route,
    /// None where the callee checks for itself: Senn's own operations, and an upstream whose schema
    /// cannot be read.
    pub arguments: Option<Checker>,
    /// What clients were promised of a result.
    pub result: Option<Checker>,
    pub scrubber: Scrubber,
    pub authorizer: Option<Arc<Authorizer>>,
}

pub enum Route {
    Operation,
    Agent { persona: Persona, scopes: BTreeSet<Scope> },
    Function(String),
    StateMachine(String),
    Run,
    Endpoint { url: Url, headers: HeaderMap },
    Api { plan: Box<Plan>, base: Url, headers: HeaderMap },
    Mcp { server: McpServer, name: String, input_schema: Value },
}

impl Callable {
    /// Of a server of bound tools, it reads only this one.
    pub async fn prepare(server: &OpenServer, name: &str) -> Result<Option<Self>, Problem> {
        let (registry, id) = (&server.registry, server.entry.id);
        match &server.entry.tools {
            Tools::Platform { service, selection } => {
                let is_offered =
                    selected_rows(*service, selection.as_ref()).any(|row| row.name == name);
                Ok(is_offered.then(|| Self::plain(Route::Operation, None)))
            }
            Tools::Bound { .. } if name == RUN_TOOL => {
                Ok(Some(Self::plain(Route::Run, Some(&runs::offer().described()?["inputSchema"]))))
            }
            Tools::Bound { .. } => {
                let Some(binding) = registry.binding(id, name).await? else { return Ok(None) };
                let Some(bound) = Bound::read(registry.clone(), binding).await? else {
                    return Ok(None);
                };
                Self::bound(server, &bound).await.map(Some)
            }
            Tools::Imported(imported) => {
                // On a new instance, the tools and the key are both yet to be fetched.
                let revealer = Revealer::new(&server.gateway, registry, server.entry.folder);
                let (offers, revealer) = try_join!(server.offers(), revealer)?;
                let Some(offer) = offers.named(name).filter(|it| server.patterns.keep(it)) else {
                    return Ok(None);
                };
                Self::imported(server, imported, offer, revealer).await.map(Some)
            }
            // Its calls are its members'.
            Tools::Bundle(_) => Ok(None),
        }
    }

    /// One that names no tool, for a server's resources and prompts.
    pub async fn link(server: &OpenServer) -> Result<Self, Problem> {
        let imported =
            server.entry.imported().ok_or_else(|| Problem::internal("it has no upstream"))?;
        let mut revealer =
            Revealer::new(&server.gateway, &server.registry, server.entry.folder).await?;
        let upstream = revealer.mcp_server(server.entry.id, &imported.source).await?;
        let route = Route::Mcp { server: upstream, name: String::new(), input_schema: Value::Null };
        Self::plain(route, None).with_secrets(server, imported, revealer).await
    }

    async fn with_secrets(
        self,
        server: &OpenServer,
        imported: &Imported,
        mut revealer: Revealer<'_>,
    ) -> Result<Self, Problem> {
        let authorizer =
            server.share(revealer.authorizer(server.entry.id, &imported.source).await?);
        Ok(Self { scrubber: revealer.scrubber, authorizer, ..self })
    }

    fn plain(route: Route, input_schema: Option<&Value>) -> Self {
        let arguments = input_schema.and_then(|schema| Checker::new(schema).ok());
        Self { route, arguments, result: None, scrubber: Scrubber::default(), authorizer: None }
    }

    async fn bound(server: &OpenServer, bound: &Bound) -> Result<Self, Problem> {
        let (resource, mut scrubber) = (&bound.resource, Scrubber::default());
        let route = match &resource.target {
            Target::Function { function } => Route::Function(function.clone()),
            Target::StateMachine { state_machine } => Route::StateMachine(state_machine.clone()),
            Target::Agent { instructions, tools, .. } => {
                let scopes = platform::scopes_of_agent(tools);
                Route::Agent {
                    persona: Persona { id: resource.id, instructions: instructions.clone() },
                    scopes,
                }
            }
            Target::Endpoint { url, headers } => {
                let mut revealer =
                    Revealer::new(&server.gateway, &server.registry, resource.folder).await?;
                let (url, headers) = (revealer.url(url).await?, revealer.headers(headers).await?);
                scrubber = revealer.scrubber;
                Route::Endpoint { url, headers }
            }
        };
        let result = bound.promised_output().and_then(|schema| Checker::new(schema).ok());
        let input_schema = schema::of_arguments(bound.input_schema());
        Ok(Self { result, scrubber, ..Self::plain(route, Some(&input_schema)) })
    }

    async fn imported(
        server: &OpenServer,
        imported: &Imported,
        offer: &Offer,
        mut revealer: Revealer<'_>,
    ) -> Result<Self, Problem> {
        let input_schema = offer.described()?["inputSchema"].take();
        let route = match (&imported.source, &offer.plan) {
            (ToolSource::Swagger { base_url, headers, .. }, Some(plan)) => Route::Api {
                plan: serde_json::from_str(plan.get()).map_err(Problem::internal)?,
                base: revealer.url(base_url).await?,
                headers: revealer.headers(headers).await?,
            },
            (source, marks) => Route::Mcp {
                server: revealer.mcp_server(server.entry.id, source).await?,
                name: offer.key.clone(),
                input_schema: serde_json::from_str(marks.as_ref().map_or("{}", |it| it.get()))
                    .map_err(Problem::internal)?,
            },
        };
        Self::plain(route, Some(&input_schema)).with_secrets(server, imported, revealer).await
    }
}
