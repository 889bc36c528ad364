use senn_core::owner::{self, ById, NewWorkspace};
use senn_core::{Code, ListQuery, Nothing, WorkspaceId};

use crate::cli::client::Client;
use crate::cli::consent::agrees;
use crate::cli::failure::{Failure, Result};
use crate::cli::keys::program_for;
use crate::cli::output::{Report, text};
use crate::data_dir::{OWNER_KEY, TOKEN, Variables, WORKSPACE_ID};

#[derive(clap::Subcommand)]
pub enum Workspaces {
    /// Create a workspace, and save its owner key for --workspace
    Create {
        /// Its name, such as the farm's
        name: String,
    },
    /// List the workspaces
    List,
    /// Delete a workspace with all its documents and tokens, for good
    Delete {
        /// The workspace
        name_or_id: String,
        /// Do not ask first. Without a terminal it is required
        #[arg(long, short)]
        yes: bool,
    },
    /// Replace an owner key; the old one stops working at once
    Rotate {
        /// Replace this workspace's key, using the operator key, and not your own
        name: Option<String>,
    },
}

impl Workspaces {
    pub async fn run(self, client: &Client) -> Result<Report> {
        match self {
            Self::Create { name } => create(client, name).await,
            Self::List => list(client).await,
            Self::Delete { name_or_id, yes } => delete(client, name_or_id, yes).await,
            Self::Rotate { name } => rotate(client, name).await,
        }
    }
}

async fn create(client: &Client, name: String) -> Result<Report> {
    let created = client.call(&owner::CREATE_WORKSPACE, &NewWorkspace { name }).await?;
    let (name, id) = (&created.workspace.name, created.workspace.id);
    let key = text::secret(OWNER_KEY, &created.owner_key);
    let mut text = format!("Created the workspace {name} ({id}). {key}");
    if client.credentials.keyring.save(&created) {
        text += &format!("\n\nThe key is saved. Next: {} upload PATH", program_for(Some(name)));
    }
    Report::new("WorkspaceCreated", &created, text)
}

async fn list(client: &Client) -> Result<Report> {
    let workspaces = client.list(&owner::LIST_WORKSPACES, ListQuery::default()).await?;
    let rows = workspaces.iter().map(|workspace| {
        [workspace.name.clone(), text::minute(workspace.created_at), workspace.id.to_string()]
    });
    Report::list("WorkspaceList", &workspaces, text::table(["NAME", "CREATED", "ID"], rows))
}

async fn delete(client: &Client, id: String, is_confirmed: bool) -> Result<Report> {
    let url = &client.credentials.url;
    let effect = format!("This deletes the workspace {id} at {url} with all its data, for good.");
    if !is_confirmed && !agrees(&effect) {
        let refusal = Failure::new(Code::NeedsConfirmation, effect);
        return Err(refusal.instructing("Nothing was deleted. Repeat it with --yes to go on."));
    }
    let deleted = client.call(&owner::DELETE_WORKSPACE, &ById { id }).await?;
    let keyring = &client.credentials.keyring;
    keyring.change_workspaces(|all| all.retain(|saved| saved.id != deleted.id));
    keyring.change_env_file(|file| {
        if is_for(file, deleted.id) {
            file.retain(|name, _| ![WORKSPACE_ID, OWNER_KEY, TOKEN].contains(&name.as_str()));
        }
    });
    Report::new("WorkspaceDeleted", &deleted, format!("Deleted the workspace {}.", deleted.name))
}

async fn rotate(client: &Client, name: Option<String>) -> Result<Report> {
    let keyring = &client.credentials.keyring;
    let rotated = match name {
        Some(id) => {
            let rotated = client.call(&owner::RESET_OWNER_KEY, &ById { id }).await?;
            keyring.save(&rotated);
            rotated
        }
        None => client.call(&owner::ROTATE_OWNER_KEY, &Nothing {}).await?,
    };
    let (workspace, key) = (&rotated.workspace, &rotated.owner_key);
    keyring.change_workspace(workspace.id, |saved| saved.owner_key = key.clone());
    keyring.change_env_file(|file| {
        if is_for(file, workspace.id) {
            file.insert(OWNER_KEY.into(), key.expose().into());
        }
    });
    let key = text::secret(OWNER_KEY, key);
    let text = format!("Replaced the owner key of {}. {key}", workspace.name);
    Report::new("OwnerKeyRotated", &rotated, text)
}

fn is_for(file: &Variables, workspace: WorkspaceId) -> bool {
    file.get(WORKSPACE_ID) == Some(&workspace.to_string())
}
