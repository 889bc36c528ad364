//! Servers and their refreshes, for people.

use senn_core::gateway::{
    LIST_TOOLS, Range, Refresh, RefreshStatus, Server, ServerType, ToolQuery,
};

use crate::cli::client::Client;
use crate::cli::commands::agenthub::flags::FolderFlags;
use crate::cli::output::text;

/// The most names of a refresh's list that the text holds.
const LISTED: usize = 20;

/// The API knows only the path, as it cannot tell by which name it is reached.
pub fn with_whole_url(client: &Client, mut server: Server) -> Server {
    let base = client.credentials.url.as_str().trim_end_matches('/');
    if let Some(serde_json::Value::String(path)) = server.settings.get_mut("connect_url") {
        path.insert_str(0, base);
    }
    Server { mcp_url: format!("{base}{}", server.mcp_url), ..server }
}

pub fn name_of(Server { type_name, folder, slug, .. }: &Server) -> String {
    format!("the {type_name} server {}/{slug}", folder.path)
}

pub fn table(servers: &[Server]) -> String {
    let rows = servers.iter().map(|it| {
        let (folder, kind) = (it.folder.path.clone(), it.type_name.to_string());
        [it.slug.clone(), folder, kind, text::cut(&it.name), it.mcp_url.clone()]
    });
    text::table(["SLUG", "FOLDER", "TYPE", "NAME", "URL"], rows)
}

pub fn details(server: &Server) -> String {
    let common = [
        ("Slug", server.slug.clone()),
        ("Name", server.name.clone()),
        ("Type", server.type_name.to_string()),
        ("Folder", server.folder.path.clone()),
        ("Id", server.id.to_string()),
        ("URL", server.mcp_url.clone()),
        ("Description", server.description.clone()),
        ("Tool search", server.tool_search.to_string()),
        ("Timeout", format!("{} s", server.timeout_seconds)),
        ("Granted to", text::json(&server.granted_tokens)),
    ];
    let settings = server.settings.iter().map(|(key, value)| {
        let mut label = key
            .replace('_', " ")
            .replace("url", "URL")
            .replace("uri", "URI")
            .replace("oauth", "OAuth");
        label.get_mut(..1).map(str::make_ascii_uppercase);
        (label, text::json(value))
    });
    let mut lines = vec![text::fields(common), text::fields(settings)];
    if let Some(refresh) = &server.refresh {
        let last = format!("{:?} at {}", refresh.status, text::minute(refresh.at));
        lines.extend([text::fields([("Last refresh", last)]), String::new(), outcome(refresh)]);
        lines.extend(differences(refresh));
    }
    lines.join("\n")
}

/// What a new server offers.
pub fn tools(server: &Server) -> String {
    match (&server.refresh, server.type_name) {
        (Some(refresh), _) => outcome(refresh),
        (None, ServerType::Platform) => selection(server),
        (None, ServerType::Bundle) => {
            format!("It holds {}.", text::json(&server.settings.get("members")))
        }
        (None, _) => "It has 0 tools. Bind some with `mcp-tools create-resource`.".into(),
    }
}

/// What a platform server offers.
pub fn selection(server: &Server) -> String {
    let names = server.settings.get("tools").and_then(|tools| tools.as_array());
    let count = text::count(names.map_or(0, |names| names.len() as u64), "tool");
    match names.filter(|names| !names.is_empty()) {
        Some(_) if server.settings.get("use_all_tools").is_some_and(|all| all == true) => {
            format!("It has all {count} of its service.")
        }
        Some(names) => format!("It has {count}: {}.", text::json(names)),
        None => format!("It has {count}."),
    }
}

/// How many of the tools that were found are offered, if that is not all of them.
pub async fn offered(client: &Client, folder: &FolderFlags, server: &Server) -> Option<String> {
    let found = server.refresh.as_ref()?.tool_count?;
    let mut patterns = ["include", "exclude"].into_iter().filter_map(|it| server.settings.get(it));
    patterns.find(|patterns| patterns.get(0).is_some())?;
    let (slug, range) = (server.slug.clone(), Range { limit: Some(1), offset: None });
    let query = ToolQuery { folder: folder.named(), slug, name: None, range };
    // The server was created, so a failure to count its tools is not reported as an error.
    let offered = client.call(&LIST_TOOLS, &query).await.ok()?.total;
    (offered != found).then(|| format!("After --include and --exclude, it offers {offered}."))
}

pub fn how_to_connect(server: &Server) -> Option<String> {
    Some(format!(
        "\nSign in to its upstream at:\n  {}",
        server.settings.get("connect_url")?.as_str()?
    ))
}

pub fn how_to_grant(client: &Client, server: &Server) -> String {
    let senn = client.credentials.program();
    let quote = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    let (slug, folder) = (&server.slug, &server.folder.path);
    let scopes = if matches!(server.type_name, ServerType::Platform | ServerType::Bundle) {
        " --scope SCOPE"
    } else {
        ""
    };
    format!(
        "\nLet a new token call it, or one that you have:\n  \
         {senn} token create NAME --server {}{scopes}\n  \
         {senn} agenthub mcp grant {slug} --folder-path {} --token ID",
        quote(&format!("{folder}/{slug}")),
        quote(folder),
    )
}

/// How a refresh stands, and what it has left out.
pub fn outcome(refresh: &Refresh) -> String {
    let mut lines = vec![match refresh.status {
        RefreshStatus::Started => {
            "Its tools are being read. `mcp get` shows how that ends, and --wait waits for it."
                .into()
        }
        RefreshStatus::Refreshed => {
            format!("Found {}.", text::count(refresh.tool_count.unwrap_or(0), "tool"))
        }
        RefreshStatus::Unconnected => "Its tools are read once you have signed in.".into(),
        RefreshStatus::Failed => text::one_line(&text::json(&refresh.error)),
    }];
    let skipped = refresh.skipped.iter().take(LISTED);
    lines.extend(skipped.map(|it| text::one_line(&format!("Skipped {}: {}", it.name, it.reason))));
    if refresh.skipped.len() > LISTED {
        lines.push("More were skipped; --output json lists them.".into());
    }
    lines.join("\n")
}

/// The tools that a refresh has added, changed and removed.
pub fn differences(refresh: &Refresh) -> Vec<String> {
    let lists =
        [("Added", &refresh.added), ("Changed", &refresh.changed), ("Removed", &refresh.removed)];
    let lines = lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(label, names)| {
        let more = if names.len() > LISTED { ", and more" } else { "" };
        format!("{label}: {}{more}", names[..names.len().min(LISTED)].join(", "))
    });
    lines.collect()
}
