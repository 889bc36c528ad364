//! Sees that `senn.env` leads to a workspace, and says how to try it.

use anyhow::{Context, Result};
use senn_core::owner::{Token, Workspace, WorkspaceWithKey};
use senn_core::{Scope, Secret, SecretKind, WorkspaceId, limits};
use senn_ingest::Parser;
use senn_ingest::markdown::{INSTALL_TESSERACT, tesseract_languages};
use senn_store::{Admission, Store};

use super::demo;
use crate::data_dir::{DataDir, OPERATOR_KEY, OWNER_KEY, TOKEN, URL, Variables, WORKSPACE_ID};

/// Writes `senn.env`, and returns the text to greet with. A key whose line is missing is replaced,
/// which is how a lost one is recovered.
pub async fn prepare(store: &Store, data_dir: &DataDir, url: &str, demo: bool) -> Result<String> {
    let mut variables = data_dir.read_variables()?;
    variables.insert(URL.into(), url.into());

    let generate = || Secret::generate(SecretKind::OperatorKey).expose().into();
    let operator_key = variables.entry(OPERATOR_KEY.into()).or_insert_with(generate);
    store.adopt_operator_key(&operator_key.clone().into()).await?;

    let workspace = choose_workspace(store, &mut variables, demo).await?;
    let token = match working_token(store, &variables, workspace.id).await? {
        Some(token) => token,
        None => create_token(store, workspace.id).await?,
    };
    variables.insert(TOKEN.into(), token.expose().into());
    data_dir.write_variables(&variables)?;

    let link = store.create_console_link(workspace.id).await?.context("the workspace is gone")?;
    let described = if workspace.demo { ", an invented farm" } else { "" };
    Ok(format!(
        "Senn is at {url}, with the workspace \"{name}\"{described}.\n\
         Its keys are in {file}.\n\n\
         Open its console with this link, which works once (`senn console` gives another):\n\n\
         {url}{link}\n\n\
         Or ask it:\n\n\
         curl -s {url}/chat/ask -H 'Authorization: Bearer {token}' \
         -H 'Content-Type: application/json' -d '{{\"question\":\"{question}\"}}'\n",
        name = workspace.name,
        link = link.path.expose(),
        file = data_dir.env_file().display(),
        token = token.expose(),
        question = demo::QUESTION,
    ))
}

/// What to say if nothing reads scans and photos.
pub async fn missing_recogniser(parser: &Parser) -> Option<String> {
    if parser.model.is_some()
        || !tesseract_languages(&parser.tesseract).await.unwrap_or_default().is_empty()
    {
        return None;
    }
    Some(format!(
        "Scans and photos cannot be read yet. Give --model one that reads images, or run:\n\n\
         {INSTALL_TESSERACT}\n"
    ))
}

/// The workspace of the last start, unless that is gone, or is the demo and none is wanted.
async fn choose_workspace(
    store: &Store,
    variables: &mut Variables,
    demo: bool,
) -> Result<Workspace> {
    let remembered = match variables.get(WORKSPACE_ID) {
        Some(id) => store.find_workspace(id).await?.filter(|workspace| demo || !workspace.demo),
        None => None,
    };
    let WorkspaceWithKey { workspace, owner_key } = match remembered {
        Some(workspace) if variables.contains_key(OWNER_KEY) => return Ok(workspace),
        Some(workspace) => reopen(store, &workspace).await?,
        None => open_first_workspace(store, demo).await?,
    };
    variables.insert(WORKSPACE_ID.into(), workspace.id.to_string());
    variables.insert(OWNER_KEY.into(), owner_key.expose().into());
    Ok(workspace)
}

async fn open_first_workspace(store: &Store, demo: bool) -> Result<WorkspaceWithKey> {
    let name = if demo { "demo" } else { "default" };
    let opened = match store.find_workspace(name).await? {
        Some(workspace) => reopen(store, &workspace).await?,
        None => store.create_workspace(name, demo).await?.context("the name is taken")?,
    };
    if opened.workspace.demo {
        demo::load(store, opened.workspace.id).await?;
    }
    Ok(opened)
}

async fn reopen(store: &Store, workspace: &Workspace) -> Result<WorkspaceWithKey> {
    store.rotate_owner_key(workspace.id).await?.context("the workspace is being deleted")
}

async fn working_token(
    store: &Store,
    variables: &Variables,
    workspace: WorkspaceId,
) -> Result<Option<Secret>> {
    let Some(token) = variables.get(TOKEN).cloned().map(Secret::from) else { return Ok(None) };
    let Admission::Admitted(principal, _) = store.admit(&token, 0).await? else { return Ok(None) };
    Ok((principal.payer().workspace == workspace).then_some(token))
}

async fn create_token(store: &Store, workspace: WorkspaceId) -> Result<Secret> {
    let token = Token {
        id: store.new_id(),
        name: "senn serve".into(),
        scopes: Scope::ALL.into(),
        rate_limit: limits::TOKEN_RATE,
        credits: None,
        resource: None,
        created_at: store.now(),
        expires_at: None,
        revoked_at: None,
    };
    Ok(store.create_token(workspace, token).await?.context("the workspace is being deleted")?.token)
}
