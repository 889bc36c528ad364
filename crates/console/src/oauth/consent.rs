//! Asks the owner, and turns a yes into an agent token and its code.

use askama::Template;
use http::StatusCode;
use senn_core::owner::{CREATE_TOKEN, LIST_TOKENS};
use senn_core::{Digest, Problem, Scope, Time, TokenId, limits};
use serde_json::json;

use super::request::{Authorization, Refusal};
use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{form, german, once};

#[derive(Template)]
#[template(path = "consent.html")]
struct Question<'a> {
    owner: &'a Owner<'a>,
    query: &'a str,
    asked: &'a Authorization,
    is_local: bool,
    /// When an app of this name was last connected, if it still is.
    connected_at: Option<Time>,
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

#[derive(Template)]
#[template(path = "consent_given.html")]
struct Given;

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

pub async fn show(owner: &Owner<'_>) -> PageResult {
    let query = owner.visit.request.uri().query().unwrap_or_default();
    match Authorization::read(owner, query).await? {
        Ok(_) if once::is_done(owner, &key(query)).await? => reply::page(&Given),
        Ok(asked) => ask(owner, query, &asked, &asked.scopes, None).await,
        Err(refusal) => refuse(owner, refusal),
    }
}

pub async fn decide(owner: &Owner<'_>) -> PageResult {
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
    if scopes.is_empty() && asked.needs_a_scope {
        return again("Wählen Sie mindestens eine Berechtigung, oder lehnen Sie ab.").await;
    }
    let credits = form.get("credits").map(form::whole_number);
    if credits == Some(None) {
        return again("Geben Sie die Obergrenze als ganze Zahl an.").await;
    }

    // An app's request gets one token. The same yes again leads to the same code, until that is used.
    let yes = Digest::of_json(&json!([scopes, credits]));
    let grant =
        async { Ok(Some(grant(owner, &asked, &scopes, credits.flatten()).await?.to_string())) };
    let token = once::keyed(owner, (&key(query), yes), grant).await?;
    let code = match token.and_then(|token| token.parse().ok()) {
        Some(id) => owner.store().unredeemed_code(owner.workspace.id, id, &owner.session).await?,
        None => None,
    };
    match code {
        Some(code) => reply::redirect(&asked.way_back.with(&[("code", code.expose())])),
        None => reply::page(&Given),
    }
}

fn key(query: &str) -> String {
    format!("consent {query}")
}

/// Nobody is told the token's first secret, and it ends with its code unless that is redeemed.
async fn grant(
    owner: &Owner<'_>,
    asked: &Authorization,
    scopes: &[Scope],
    credits: Option<u32>,
) -> Result<TokenId, Problem> {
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
    let (resource, consent) = (asked.resource.clone(), asked.consent.clone());
    owner.store().issue_code(owner.workspace.id, token, resource, consent, &owner.session).await?;
    Ok(token)
}

/// Only the end of a host says whose it is, so that is what a long one keeps.
fn token_name(client: &str, host: &str) -> String {
    let room = limits::NAME_CHARS.saturating_sub(client.chars().count() + " (…)".chars().count());
    match host.get(host.len().saturating_sub(room)..) {
        Some(end) if end != host => format!("{client} (…{end})"),
        _ => format!("{client} ({host})"),
    }
}

async fn ask(
    owner: &Owner<'_>,
    query: &str,
    asked: &Authorization,
    ticked: &[Scope],
    notice: Option<&str>,
) -> PageResult {
    let choice = |&scope| Choice {
        scope,
        label: german::scope(scope),
        cost: german::cost(scope, owner.visit.api.prices()),
        is_ticked: ticked.contains(&scope),
    };
    let (choices, is_local) =
        (asked.offered.iter().map(choice).collect(), asked.way_back.is_local());
    // On the first showing, the fields come from the app's query string, which must not preset the
    // credits.
    let credits = notice.map_or("", |_| owner.form().text("credits"));
    let (name, now) =
        (token_name(&asked.client.name(), asked.way_back.host()), owner.store().now());
    let mut tokens = owner.newest_first(&LIST_TOKENS).await?.into_iter();
    let same = tokens.find(|it| {
        it.name == name && it.resource.as_ref() == Some(&asked.resource) && it.is_live(now)
    });
    let connected_at = same.map(|token| token.created_at);
    reply::page_that_leaves(&Question {
        owner,
        query,
        asked,
        is_local,
        connected_at,
        choices,
        credits,
        notice,
    })
}

fn refuse(owner: &Owner, refusal: Refusal) -> PageResult {
    reply::page_with(StatusCode::BAD_REQUEST, &Refused { owner, refusal })
}
