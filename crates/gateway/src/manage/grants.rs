//! Which tokens may call a server.

use futures_util::TryStreamExt;
use senn_api::Call;
use senn_core::gateway::{Grant, Server};
use senn_core::{Code, Problem, TokenId, limits};
use senn_store::gateway::{Changes, Registry, ServerEntry};
use serde_json::json;

use super::lookup::{Folders, Located, ambiguous, missing_folder};
use super::settings;
use crate::shorten;

pub async fn grant(call: Call, input: Grant) -> Result<Server, Problem> {
    let token = call.store.token(call.workspace(), token_id(&input)?).await?;
    let Some(token) = token.filter(|token| token.revoked_at.is_none()) else {
        let detail = "There is no such token, or it is revoked. See `senn token list`.";
        return Err(Problem::new(Code::NotFound, detail));
    };
    change(&call, &input, |server| add(server, token.id)).await
}

pub async fn revoke(call: Call, input: Grant) -> Result<Server, Problem> {
    let token = token_id(&input)?;
    let is_known = call.store.token(call.workspace(), token).await?.is_some();
    // A mistyped id must not look like a grant that has ended.
    change(&call, &input, |server| match server.grants.remove(&token) || is_known {
        true => Ok(()),
        false => Err(Problem::not_found("token")),
    })
    .await
}

/// Grants the servers that are `named` as `SLUG` or `FOLDER/SLUG` to a token that is about to be
/// created: all of them, or none.
pub async fn grant_servers(call: &Call, token: TokenId, named: &[String]) -> Result<(), Problem> {
    if named.is_empty() {
        return Ok(());
    }
    if named.len() > limits::TOKEN_SERVERS {
        let most = limits::TOKEN_SERVERS;
        let detail = format!(
            "Name {most} servers at most, and grant others with `senn agenthub mcp grant`."
        );
        return Err(Problem::invalid(detail));
    }
    let plan = |registry| plan_grants(registry, token, named);
    call.store.amend(call.workspace(), false, plan).await
}

async fn plan_grants(
    registry: Registry,
    token: TokenId,
    named: &[String],
) -> Result<(Changes, ()), Problem> {
    let folders = Folders::read(&registry).await?;
    let servers: Vec<_> = registry.servers().try_collect().await?;
    let mut changes = Changes::default();
    for name in named {
        let mut server = find(&folders, &servers, name)?.clone();
        add(&mut server, token)?;
        changes.put(&server)?;
    }
    Ok((changes, ()))
}

/// The server that is named as `SLUG` or `FOLDER/SLUG`.
pub fn find<'a>(
    folders: &Folders,
    servers: &'a [ServerEntry],
    name: &str,
) -> Result<&'a ServerEntry, Problem> {
    let (folder, slug) = match name.rsplit_once('/') {
        Some((path, slug)) => {
            let folder = folders.at_or_with_key(path);
            (Some(folder.ok_or_else(|| missing_folder(path))?.key), slug)
        }
        None => (None, name),
    };
    let is_meant =
        |server: &&ServerEntry| server.slug == slug && folder.is_none_or(|it| it == server.folder);
    match servers.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => {
            let name = shorten(name, limits::PATH_CHARS);
            let detail =
                format!("There is no server '{name}'. See `senn agenthub mcp list --all-folders`.");
            Err(Problem::new(Code::NotFound, detail))
        }
        ref several => {
            let detail =
                format!("{} folders have a server {slug}. Write FOLDER/{slug}.", several.len());
            let candidate =
                |server: &&ServerEntry| json!({"id": server.id, "name": folders.name_of(server)});
            Err(ambiguous(detail, several.iter().map(candidate)))
        }
    }
}

fn token_id(input: &Grant) -> Result<TokenId, Problem> {
    // The value is not quoted, as someone may have passed a token's secret in place of its id.
    input.token.parse().map_err(|_| {
        Problem::new(Code::NotFound, "--token takes a token's id, tok_…, from `senn token list`.")
    })
}

fn add(server: &mut ServerEntry, token: TokenId) -> Result<(), Problem> {
    server.grants.insert(token);
    if server.grants.len() > limits::GRANTS {
        let most = limits::GRANTS;
        return Err(Problem::invalid(format!("A server has {most} grants at most. Revoke some.")));
    }
    Ok(())
}

async fn change(
    call: &Call,
    input: &Grant,
    edit: impl Fn(&mut ServerEntry) -> Result<(), Problem> + Sync,
) -> Result<Server, Problem> {
    let edit = &edit;
    let plan = |registry| async move {
        let Located { folders, mut server, .. } =
            Located::within(registry, &input.folder, &input.slug).await?;
        edit(&mut server)?;
        Ok((Changes::putting(&server)?, settings::shown(server, &folders)))
    };
    call.store.amend(call.workspace(), input.dry_run, plan).await
}
