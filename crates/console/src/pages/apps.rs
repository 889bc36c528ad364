//! Connected apps, which are agent tokens like any other.

use std::time::Duration;

use askama::Template;
use futures_util::future::try_join_all;
use senn_core::gateway::{LIST_SERVERS, Server};
use senn_core::owner::{LIST_TOKENS, REVOKE_TOKEN, Token};
use senn_core::{Credits, Problem, Scope};
use senn_store::Payer;
use serde_json::json;

use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{form, german};

pub const PATH: &str = "/console/apps";
/// As far back as the page of usage goes.
const ENDED_ARE_LISTED: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Template)]
#[template(path = "apps.html")]
struct Apps<'a> {
    owner: &'a Owner<'a>,
    live: Vec<App>,
    ended: Vec<Token>,
}

struct App {
    token: Token,
    credits_left: Option<Credits>,
    /// The names of those that it was granted.
    servers: Vec<String>,
}

impl App {
    fn is_used_up(&self) -> bool {
        self.credits_left.is_some_and(|left| left <= Credits(0))
    }
}

fn rights(token: &Token) -> String {
    match token.scopes.len() {
        0 => "Nur Werkzeuge des Gateways".into(),
        _ if token.scopes.iter().eq(&Scope::ALL) => "Alle Berechtigungen".into(),
        _ => token.scopes.iter().copied().map(german::scope).collect::<Vec<_>>().join(", "),
    }
}

/// Tells a token from others of its name.
pub fn since(token: &Token) -> String {
    let id = token.id.to_string();
    let mark = id[id.len() - 4..].to_uppercase();
    format!("Seit {} · Kennung {mark}", token.created_at.minute_in_zurich())
}

pub async fn list(owner: &Owner<'_>) -> PageResult {
    let (tokens, now) = (owner.newest_first(&LIST_TOKENS).await?, owner.store().now());
    let (live, mut ended): (Vec<_>, Vec<_>) = tokens.into_iter().partition(|it| it.is_live(now));
    ended.retain(|it| {
        it.revoked_at.or(it.expires_at).is_some_and(|end| now.since(end) < ENDED_ARE_LISTED)
    });
    let servers = &servers(owner).await?;
    let app = |token: Token| async move {
        let payer = Payer {
            token: Some(token.id),
            capped: token.credits.is_some(),
            ..owner.principal().payer()
        };
        let granted = servers.iter().filter(|server| server.granted_tokens.contains(&token.id));
        let servers = granted.map(|server| server.name.clone()).collect();
        Ok::<_, Problem>(App {
            credits_left: owner.store().credits_left(payer).await?,
            servers,
            token,
        })
    };
    reply::page(&Apps { owner, live: try_join_all(live.into_iter().map(app)).await?, ended })
}

async fn servers(owner: &Owner<'_>) -> Result<Vec<Server>, Problem> {
    let mut all = Vec::new();
    loop {
        let window = owner.run(&LIST_SERVERS, json!({"offset": all.len()})).await?;
        let is_last =
            window.items.is_empty() || (all.len() + window.items.len()) as u64 >= window.total;
        all.extend(window.items);
        if is_last {
            return Ok(all);
        }
    }
}

pub async fn revoke(owner: &Owner<'_>, id: &str) -> PageResult {
    owner.run(&REVOKE_TOKEN, json!({"id": id})).await?;
    reply::redirect(PATH)
}

/// The form names the new cap, so sending it twice raises it once.
pub async fn raise_cap(owner: &Owner<'_>, id: &str) -> PageResult {
    let missing = || Problem::not_found("token");
    let cap = form::whole_number(owner.form().text("credits"));
    let cap = Credits(cap.ok_or_else(|| Problem::invalid("credits is no number."))?.into());
    let token =
        owner.store().raise_cap(owner.workspace.id, id.parse().map_err(|_| missing())?, cap);
    match token.await?.ok_or_else(missing)?.credits {
        Some(now) if now == cap => reply::redirect(PATH),
        _ => Err(Problem::invalid(senn_core::messages::CAP_ONLY_RISES)),
    }
}
