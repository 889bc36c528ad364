//! Connected apps, which are agent tokens like any other.

use askama::Template;
use senn_core::Scope;
use senn_core::owner::{LIST_TOKENS, REVOKE_TOKEN, Token};
use serde_json::json;

use crate::german;
use crate::reply::{self, Reply};
use crate::visit::Owner;

const LISTED_ENDED: usize = 50;

#[derive(Template)]
#[template(path = "apps.html")]
struct Apps<'a> {
    owner: &'a Owner<'a>,
    live: Vec<Token>,
    ended: Vec<Token>,
}

fn rights(token: &Token) -> String {
    match token.scopes.len() {
        0 => "Nur Werkzeuge des Gateways".into(),
        _ if token.scopes.iter().eq(&Scope::ALL) => "Alle Berechtigungen".into(),
        _ => token.scopes.iter().copied().map(german::scope).collect::<Vec<_>>().join(", "),
    }
}

pub async fn list(owner: &Owner<'_>) -> Reply {
    let (tokens, now) = (owner.newest_first(&LIST_TOKENS).await?, owner.store().now());
    let (live, mut ended): (Vec<_>, Vec<_>) = tokens.into_iter().partition(|it| it.is_live(now));
    ended.truncate(LISTED_ENDED);
    reply::page(&Apps { owner, live, ended })
}

pub async fn revoke(owner: &Owner<'_>, id: &str) -> Reply {
    owner.run(&REVOKE_TOKEN, json!({"id": id})).await?;
    reply::redirect("/console/apps")
}
