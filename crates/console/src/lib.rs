//! The owner's console, and OAuth for the MCP URLs.
//!
//! Both are a thin layer: a page runs the owner API's and the agent API's handlers in process, as
//! the owner who is signed in, and consent creates an agent token. `routes` has every path.

mod assets;
mod form;
mod german;
mod markdown;
mod oauth;
mod once;
mod pages;
mod reply;
mod routes;
mod session;
mod visit;

use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::Request;
use senn_api::Api;
use senn_api::site::{Shown, Site};
use senn_gateway::Gateway;
use senn_upstream::{Settings, Upstreams};

use crate::visit::Visit;

/// Mounts the operations that the console runs, for a process that serves nothing else.
pub fn mount_operations(api: &mut Api) {
    senn_agent::mount(api);
    senn_owner::mount(api);
    senn_gateway::mount_overview(api);
}

/// Serves the console and OAuth. A client may describe itself on one of `allowed_hosts`, although
/// that is not public. With a `gateway`, the owner can sign in to its servers' upstreams.
pub fn mount(api: &mut Api, allowed_hosts: Vec<String>, gateway: Option<Arc<Gateway>>) {
    let upstreams = Upstreams::new(Settings {
        allowed_hosts,
        allowed_commands: Vec::new(),
        runner: None,
        aws: Err("The console only fetches documents.".into()),
        role: None,
    });
    api.mount_site(Console { upstreams, gateway });
}

struct Console {
    upstreams: Upstreams,
    gateway: Option<Arc<Gateway>>,
}

impl Site for Console {
    fn answer<'a>(
        &'a self,
        api: &'a Api,
        request: Request<Bytes>,
        request_id: &'a str,
    ) -> BoxFuture<'a, Shown> {
        let shown = async move {
            let mut principal = None;
            let outcome = match Visit::new(api, &self.upstreams, self.gateway.as_deref(), request) {
                Ok(visit) => routes::answer(&visit, &mut principal).await,
                Err(problem) => Err(problem),
            };
            let (mut response, problem) = match outcome {
                Ok(response) => (response, None),
                Err(problem) => (reply::failure(&problem, request_id), Some(problem)),
            };
            reply::protect(&mut response);
            Shown { response, principal, problem }
        };
        shown.boxed()
    }
}
