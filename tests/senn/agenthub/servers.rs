//! `mcp`, for the types that need no upstream.

use serde_json::{Value, json};

use super::owner::{Owner, id};
use crate::cli::{column, text};
use crate::harness::{Call, Reply};

#[test]
fn a_slug_is_checked_and_unique_in_its_folder_and_the_url_is_whole() {
    let owner = Owner::new();
    let key = owner.folder("Alp Süd");
    let created = owner.text("mcp create uipath --name 'Kühe 1' --folder-path 'Alp Süd'");
    assert!(created.contains("0 tools") && created.contains("--server 'Alp Süd/kuehe-1'"));
    let server = owner.data(&format!("mcp get kuehe-1 --folder-key {key}"));
    assert_eq!(server["McpUrl"], format!("{}/mcp/{key}/kuehe-1", owner.host.server.url()));

    owner.fails(&format!("mcp create uipath --slug kuehe-1 --folder-key {key}"), "name_taken", "");
    owner.data("mcp create uipath --slug kuehe-1 $HERE");
    for slug in ["ab", "Kuehe", "a_b", &"a".repeat(51)] {
        owner.refused(&format!("mcp create uipath --slug {slug} $HERE"), "^[a-z0-9-]+$");
    }
    owner.refused("mcp create uipath --slug abc $HERE --service records", "takes no --service");
    owner.refused("mcp create platform --slug abc $HERE --service records", "--use-all-tools");

    assert_eq!(owner.data("mcp list --all-folders")["Total"], 2);
    assert_eq!(owner.data("mcp list --folder-path 'alp süd'")["Items"], json!([server]));
    owner.fails("mcp list", "usage", "--all-folders");
    owner.fails("mcp list --all-folders $HERE", "usage", "cannot be used with");
    let twice = owner.fails("senn token create a --server kuehe-1", "ambiguous", "FOLDER/kuehe-1");
    assert_eq!(twice["Data"]["candidates"].as_array().unwrap().len(), 2);
}

#[test]
fn an_update_changes_only_what_it_is_given() {
    let owner = Owner::with_tools(&["Heu"]);
    let mut server = owner.data("mcp get stall $HERE");
    for (flags, field, value) in [
        ("--description Hilft.", "Description", json!("Hilft.")),
        ("--timeout 5", "TimeoutSeconds", json!(5)),
        ("--tool-search", "ToolSearch", json!(true)),
        (r#"--body '{"name": "Stall"}'"#, "Name", json!("Stall")),
        ("--no-tool-search", "ToolSearch", json!(false)),
    ] {
        let updated = owner.data(&format!("mcp update stall $HERE {flags}"));
        (server[field], server["UpdatedAt"]) = (value, updated["UpdatedAt"].clone());
        assert_eq!(updated, server);
    }
    owner.refused("mcp update stall $HERE", "No input provided.");
    owner.refused("mcp update stall $HERE --timeout 23", "1 to 22");
    owner.data("mcp update stall $HERE --slug scheune");
    assert_eq!(owner.names("mcp-tools list --mcp scheune $HERE"), ["Heu"]);
}

fn search(owner: &Owner, server: &Value, token: &Value) -> Call {
    let path = text(&server["McpUrl"]).strip_prefix(&owner.host.server.url()).unwrap();
    let params = json!({"name": "search", "arguments": {"q": "Heu"}});
    let agent = owner.client.with(text(&token["Token"]));
    agent.mcp_at(path, "tools/call", params).header("mcp-name", "search")
}

#[track_caller]
fn assert_not_granted(reply: &Reply) {
    assert_eq!(reply.status, 403);
    assert_eq!(reply.json()["error"]["data"]["code"], "not_granted");
}

#[tokio::test]
async fn a_grant_holds_until_it_is_revoked_or_its_server_deleted_and_calls_are_logged() {
    let owner = Owner::new();
    let create = "mcp create platform --slug stall $HERE --service knowledge --tool search";
    let server = owner.data(create);
    let bare = owner.data("senn token create bare --server Shared/stall");
    let token = owner.data("senn token create agent --all-scopes");
    assert_not_granted(&search(&owner, &server, &token).await);

    let grant = format!("stall $HERE --token {}", id(&token));
    let granted = owner.data(&format!("mcp grant {grant}"));
    assert_eq!(granted["GrantedTokens"], json!([bare["Id"], token["Id"]]));
    for _ in 0..2 {
        search(&owner, &server, &token).await.ok();
    }
    let logs = owner.data("mcp logs stall $HERE");
    assert_eq!(column(&logs, "Outcome"), ["ok", "ok", "refused"]);
    assert_eq!([&logs["Items"][0]["Token"], &logs["Total"]], [&token["Id"], &json!(3)]);
    assert!(!logs.to_string().contains("Heu"));
    assert!(owner.text("mcp logs stall $HERE --limit 1").contains("older calls"));

    owner.data(&format!("mcp revoke {grant}"));
    assert_not_granted(&search(&owner, &server, &token).await);

    owner.fails("mcp delete stall $HERE --dry-run", "usage", "--yes");
    let unconfirmed = owner.fails("mcp delete stall $HERE", "usage", "--yes");
    assert_eq!(owner.follow(&unconfirmed)["Id"], server["Id"]);
    assert_not_granted(&search(&owner, &owner.data(create), &bare).await);
}

#[test]
fn a_suggested_command_stays_in_the_workspace_that_was_named() {
    let owner = Owner::new();
    let shell = crate::cli::Shell::of_operator(&owner.host.server);
    let name = format!("Hof {}", owner.workspace);
    shell.data(&["workspace", "create", &name]);
    let line = ["--workspace", &name, "agenthub", "mcp", "get", "stall"];
    let failure = shell.failure(&line, "invalid_request");
    let start = format!("senn agenthub folders list --workspace '{name}' --data-dir");
    assert!(text(&failure["NextCommand"]).starts_with(&start), "{failure}");
}
