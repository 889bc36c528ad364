//! Asks the owner, and turns a yes into an agent token and its code.

use askama::Template;
use http::StatusCode;
use senn_core::owner::CREATE_TOKEN;
use senn_core::{Scope, limits};
use serde_json::json;

use super::request::{Authorization, Refusal};
use crate::german;
use crate::reply::{self, Reply};
use crate::visit::Owner;

#[derive(Template)]
#[template(path = "consent.html")]
struct Question<'a> {
    owner: &'a Owner<'a>,
    query: &'a str,
    asked: &'a Authorization,
    is_local: bool,
    choices: Vec<Choice>,
    credits: &'a str,
    notice: Option<&'a str>,
}

struct Choice {
    scope: Scope,
    label: String,
    cost: Option<String>,
    is_ticked: bool,
}

/// Anyone can register any address, so the owner is offered the way back and never sent along it.
#[derive(Template)]
#[template(path = "consent_refused.html")]
struct Refused<'a> {
    owner: &'a Owner<'a>,
    refusal: Refusal,
}

impl Refused<'_> {
    /// The host, and the link to it.
    fn way_back(&self) -> Option<(&str, String)> {
        let Refusal { error, description, way_back } = &self.refusal;
        let fields = [("error", *error), ("error_description", description)];
        way_back.as_ref().map(|way| (way.host(), way.with(&fields)))
    }
}

pub async fn show(owner: &Owner<'_>) -> Reply {
    let query = owner.visit.request.uri().query().unwrap_or_default();
    match Authorization::read(owner, query).await? {
        Ok(asked) => ask(owner, query, &asked, &asked.scopes, None),
        Err(refusal) => refuse(owner, refusal),
    }
}

pub async fn decide(owner: &Owner<'_>) -> Reply {
    let (form, query) = (owner.form(), owner.form().text("request"));
    let asked = match Authorization::read(owner, query).await? {
        Ok(asked) => asked,
        Err(refusal) => return refuse(owner, refusal),
    };
    if form.text("decision") != "allow" {
        return reply::redirect(&asked.way_back.with(&[("error", "access_denied")]));
    }
    let is_ticked = |scope: &Scope| form.all("scope").any(|name| name.parse().ok() == Some(*scope));
    let scopes: Vec<_> = asked.offered.iter().copied().filter(is_ticked).collect();
    let again = |notice| ask(owner, query, &asked, &scopes, Some(notice));
    if scopes.is_empty() && asked.server.is_none() {
        return again("Wählen Sie mindestens eine Berechtigung, oder lehnen Sie ab.");
    }
    let Ok(credits) = form.get("credits").map(str::parse::<u32>).transpose() else {
        return again("Geben Sie die Obergrenze als ganze Zahl an.");
    };

    // Nobody is told the token's first secret, and it ends with its code unless that is redeemed.
    let name = token_name(&asked.client.name(), asked.way_back.host());
    let servers =
        asked.server.iter().map(|server| format!("{}/{}", server.folder.key, server.slug));
    let token = json!({
        "name": name,
        "scopes": scopes,
        "servers": servers.collect::<Vec<_>>(),
        "credits": credits,
        "expires_in": limits::CODE_LIFE.as_secs(),
    });
    let token = owner.run(&CREATE_TOKEN, token).await?.details.id;
    let code = owner.store().issue_code(owner.workspace.id, token, asked.resource, asked.consent);
    reply::redirect(&asked.way_back.with(&[("code", code.await?.expose())]))
}

/// Only the end of a host says whose it is, so that is what a long one keeps.
fn token_name(client: &str, host: &str) -> String {
    let room = limits::NAME_CHARS.saturating_sub(client.chars().count() + " (…)".chars().count());
    match host.get(host.len().saturating_sub(room)..) {
        Some(end) if end != host => format!("{client} (…{end})"),
        _ => format!("{client} ({host})"),
    }
}

fn ask(
    owner: &Owner,
    query: &str,
    asked: &Authorization,
    ticked: &[Scope],
    notice: Option<&str>,
) -> Reply {
    let choice = |&scope| Choice {
        scope,
        label: german::scope(scope),
        cost: german::cost(scope, owner.visit.api.prices()),
        is_ticked: ticked.contains(&scope),
    };
    let (choices, is_local) =
        (asked.offered.iter().map(choice).collect(), asked.way_back.is_local());
    // On the first showing the form is the app's query, which has no say in this.
    let credits = notice.map_or("", |_| owner.form().text("credits"));
    reply::page_that_leaves(&Question { owner, query, asked, is_local, choices, credits, notice })
}

fn refuse(owner: &Owner, refusal: Refusal) -> Reply {
    reply::page_with(StatusCode::BAD_REQUEST, &Refused { owner, refusal })
}
