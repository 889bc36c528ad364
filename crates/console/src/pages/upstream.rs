//! Signing Senn in to the upstream of one of the gateway's servers.

use askama::Template;
use http::StatusCode;
use senn_core::console::{CLIENT_METADATA, UPSTREAM_CALLBACK};
use senn_core::gateway::{GET_SERVER, REFRESH_TOOLS, Server};
use senn_core::{Code, Problem};
use senn_gateway::{Callback, Gateway};
use serde_json::json;

use crate::reply::{self, PageResult};
use crate::visit::{Owner, Visit};

#[derive(Template)]
#[template(path = "upstream.html")]
struct Upstream<'a> {
    owner: &'a Owner<'a>,
    server: Server,
}

impl Upstream<'_> {
    fn setting(&self, name: &str) -> Option<&str> {
        self.server.settings.get("oauth")?[name].as_str()
    }
}

fn gateway<'a>(owner: &Owner<'a>) -> Result<&'a Gateway, Problem> {
    owner.visit.gateway.ok_or_else(reply::unknown_page)
}

pub async fn show(owner: &Owner<'_>, folder: &str, slug: &str) -> PageResult {
    let server = owner.run(&GET_SERVER, json!({"folder_key": folder, "slug": slug})).await?;
    if !server.settings.contains_key("connect_url") {
        return Err(reply::unknown_page());
    }
    reply::page_that_leaves(&Upstream { owner, server })
}

pub async fn start(owner: &Owner<'_>, folder: &str, slug: &str) -> PageResult {
    let server = (folder.parse().map_err(|_| reply::unknown_page())?, slug);
    reply::redirect(
        &gateway(owner)?.start_sign_in(owner.workspace.id, server, &owner.visit.origin).await?,
    )
}

pub async fn finish(owner: &Owner<'_>) -> PageResult {
    let form = owner.form();
    let code = form.get("code").ok_or(form.text("error"));
    let callback = Callback { state: form.text("state"), code, issuer: form.get("iss") };
    let (folder, slug) = gateway(owner)?.finish_sign_in(owner.workspace.id, callback).await?;
    // This also makes every instance drop an earlier sign-in's token. The server's page shows a failure.
    match owner.run(&REFRESH_TOOLS, json!({"folder_key": folder, "slug": slug})).await {
        Err(problem) if problem.code != Code::UpstreamFailed => Err(problem),
        _ => reply::redirect(&format!("/console/servers/{folder}/{slug}")),
    }
}

/// Senn's client ID metadata document.
pub fn describe_client(visit: &Visit) -> PageResult {
    let mut client = Gateway::describe_client(&format!("{}{UPSTREAM_CALLBACK}", visit.origin));
    client["client_id"] = format!("{}{CLIENT_METADATA}", visit.origin).into();
    reply::json(StatusCode::OK, &client)
}
