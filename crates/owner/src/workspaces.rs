use senn_api::list::Listing;
use senn_api::{Api, Call};
use senn_core::console::ConsoleLink;
use senn_core::owner::{self, ById, NewWorkspace, OperatorKey, Workspace, WorkspaceWithKey};
use senn_core::{Code, ListQuery, Nothing, Page, Problem, WorkspaceId, limits};

const WORKSPACES: Listing<Workspace> = Listing {
    fields: owner::NAMED_FILTERS,
    name: |workspace| &workspace.name,
    position: |workspace| workspace.name.clone(),
};

pub fn mount(api: &mut Api) {
    api.mount(&owner::CREATE_WORKSPACE, create);
    api.mount(&owner::LIST_WORKSPACES, list);
    api.mount(&owner::DELETE_WORKSPACE, delete);
    api.mount(&owner::RESET_OWNER_KEY, reset_owner_key);
    api.mount(&owner::ROTATE_OPERATOR_KEY, rotate_operator_key);
    api.mount(&owner::GET_WORKSPACE, get_own);
    api.mount(&owner::ROTATE_OWNER_KEY, rotate_own_key);
    api.mount(&owner::CREATE_CONSOLE_LINK, create_console_link);
}

async fn create(call: Call, input: NewWorkspace) -> Result<WorkspaceWithKey, Problem> {
    let name = Problem::unless_filled("name", &input.name, limits::NAME_CHARS)?;
    // The name stands in for the id in paths.
    let is_plain = |c: char| c.is_alphanumeric() || " -_.,&'()".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
        let detail = "Start name with a letter or digit, and use no signs but - _ . , & ' ( ).";
        return Err(Problem::invalid(detail));
    }
    if name.parse::<WorkspaceId>().is_ok() {
        return Err(Problem::invalid("name looks like a workspace's id. Choose another."));
    }
    call.store.create_workspace(name, false).await?.ok_or_else(|| {
        Problem::new(
            Code::NameTaken,
            format!("A workspace named {name} exists. Choose another name."),
        )
    })
}

async fn list(call: Call, query: ListQuery) -> Result<Page<Workspace>, Problem> {
    WORKSPACES.page(&call, query, |after, count| call.store.workspaces(after, count)).await
}

async fn delete(call: Call, input: ById) -> Result<Workspace, Problem> {
    let workspace = find(&call, &input.id).await?;
    call.store.delete_workspace(&workspace).await?.then_some(workspace).ok_or_else(missing)
}

async fn reset_owner_key(call: Call, input: ById) -> Result<WorkspaceWithKey, Problem> {
    let workspace = find(&call, &input.id).await?;
    call.store.rotate_owner_key(workspace.id).await?.ok_or_else(missing)
}

async fn rotate_operator_key(call: Call, _: Nothing) -> Result<OperatorKey, Problem> {
    Ok(OperatorKey { operator_key: call.store.rotate_operator_key().await? })
}

async fn get_own(call: Call, _: Nothing) -> Result<Workspace, Problem> {
    find(&call, &call.workspace().to_string()).await
}

async fn rotate_own_key(call: Call, _: Nothing) -> Result<WorkspaceWithKey, Problem> {
    call.store.rotate_owner_key(call.workspace()).await?.ok_or_else(missing)
}

async fn create_console_link(call: Call, _: Nothing) -> Result<ConsoleLink, Problem> {
    call.store.create_console_link(call.workspace()).await?.ok_or_else(missing)
}

pub async fn find(call: &Call, id_or_name: &str) -> Result<Workspace, Problem> {
    let id_or_name = Problem::unless_filled("id", id_or_name, limits::NAME_CHARS)?;
    call.store.find_workspace(id_or_name).await?.ok_or_else(missing)
}

fn missing() -> Problem {
    Problem::not_found("workspace")
}
