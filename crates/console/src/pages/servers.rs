//! The gateway's servers, and their calls.

use std::collections::BTreeMap;

use askama::Template;
use senn_core::gateway::{GET_SERVER, LIST_CALLS, LIST_SERVERS, LoggedCall, RefreshStatus, Server};
use senn_core::owner::LIST_TOKENS;
use senn_core::{Page, TokenId};
use serde_json::json;

use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{form, german};

#[derive(Template)]
#[template(path = "servers.html")]
struct Servers<'a> {
    owner: &'a Owner<'a>,
    servers: Vec<Server>,
    next: Option<String>,
}

#[derive(Template)]
#[template(path = "server.html")]
struct Calls<'a> {
    owner: &'a Owner<'a>,
    server: Server,
    calls: Vec<LoggedCall>,
    names: BTreeMap<TokenId, String>,
    next: Option<String>,
}

impl Calls<'_> {
    fn connect_path(&self) -> Option<&str> {
        self.server.settings.get("connect_url")?.as_str()
    }

    fn is_unconnected(&self) -> bool {
        self.server.refresh.as_ref().is_some_and(|it| it.status == RefreshStatus::Unconnected)
    }

    fn name_of(&self, call: &LoggedCall) -> String {
        self.names.get(&call.token).cloned().unwrap_or_else(|| call.token.to_string())
    }
}

pub async fn list(owner: &Owner<'_>) -> PageResult {
    let start: u32 = owner.form().text("from").parse().unwrap_or(0);
    let window = owner.run(&LIST_SERVERS, json!({"offset": start})).await?;
    let end = u64::from(start) + window.items.len() as u64;
    let next = (end < window.total).then(|| format!("?from={end}"));
    reply::page(&Servers { owner, servers: window.items, next })
}

pub async fn show(owner: &Owner<'_>, folder: &str, slug: &str) -> PageResult {
    let mut which = json!({"folder_key": folder, "slug": slug});
    let server = owner.run(&GET_SERVER, which.clone()).await?;
    which["cursor"] = owner.form().get("cursor").into();
    let Page { items: calls, next_cursor } = owner.run(&LIST_CALLS, which).await?;
    let tokens = owner.newest_first(&LIST_TOKENS).await?;
    let names = tokens.into_iter().map(|token| (token.id, token.name)).collect();
    let next = next_cursor.map(|cursor| form::link("", &[("cursor", &cursor)]));
    reply::page(&Calls { owner, server, calls, names, next })
}
