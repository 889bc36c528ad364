//! Makes a table safe that has lost its last writes. Any of those may have been a treatment, a
//! revocation or a rotation.

use anyhow::Result;
use futures_util::TryStreamExt;
use senn_core::Collection;
use senn_local::Services;
use senn_store::Store;

use crate::cli::output::warn;
use crate::data_dir::{DataDir, OWNER_KEY};

const LOSS: &str = "The latest changes are lost, and may have been treatments or revocations. So no \
    milk or meat counts as free, and no owner key or token works but the new ones in senn.env. For each \
    other workspace, run `senn workspace rotate NAME`. Then, for each, enter recent treatments again, \
    run `senn repair --confirm-records`, and `senn token rotate ID` for the tokens that are still needed.";

/// Runs before any request is served, and again if it broke off.
pub async fn secure(services: &Services, store: &Store, data_dir: &DataDir) -> Result<()> {
    if !services.has_lost_writes() {
        return Ok(());
    }
    let mut workspaces = store.workspaces(None, None);
    while let Some(workspace) = workspaces.try_next().await? {
        store.doubt_records(workspace.id, &Collection::ALL).await?;
        // Nobody is told the new secrets.
        store.rotate_owner_key(workspace.id).await?;
        let mut tokens = store.tokens(workspace.id, None, None);
        while let Some(token) = tokens.try_next().await? {
            store.rotate_token(workspace.id, token.id).await?;
        }
    }
    let mut variables = data_dir.read_variables()?;
    variables.remove(OWNER_KEY);
    data_dir.write_variables(&variables)?;
    warn(LOSS);
    Ok(services.forget_lost_writes()?)
}
