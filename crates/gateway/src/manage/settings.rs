//! A server's settings that need no upstream: taking them, and showing all of them.

use std::collections::BTreeMap;

use senn_core::console::UPSTREAM;
use senn_core::gateway::{MCP_PATH, OAuthFlow, Server, ServerFields, ServerType};
use senn_core::{Problem, limits, text};
use senn_store::gateway::{Bundle, Member, OAuth, ServerEntry, Spec, ToolSource, Tools};
use serde_json::{Value, json};

use super::lookup::Folders;
use super::{description, name, refuse_others, selection};
use crate::secrets::Hiddens;

const SLUG_CHARS: std::ops::RangeInclusive<usize> = 3..=50;
const MOST_PATTERNS: usize = 200;

/// Refuses what a server of this type has no use for.
pub fn check_fields(server_type: ServerType, fields: &ServerFields) -> Result<(), Problem> {
    use ServerType::*;
    let is_own_type =
        |given: &Value| *given == json!(server_type as u8) || *given == json!(server_type);
    if !fields.server_type.as_ref().is_none_or(is_own_type) {
        let number = server_type as u8;
        let detail = format!("type must be {number} for a {server_type} server. Leave it out.");
        return Err(Problem::invalid(detail));
    }
    let is = |types: &[ServerType]| types.contains(&server_type);
    let has_patterns = !is(&[Uipath, Platform]);
    let flags = [
        ("--service", fields.service.is_some(), is(&[Platform])),
        ("--tool", fields.tools.is_some(), is(&[Platform])),
        ("--use-all-tools", fields.use_all_tools.is_some(), is(&[Platform])),
        ("--uri", fields.uri.is_some(), is(&[Remote])),
        ("--header", fields.headers.is_some(), is(&[Remote, Swagger])),
        ("--spec-url", fields.spec_url.is_some(), is(&[Swagger])),
        ("--spec-file", fields.spec_gzip.is_some(), is(&[Swagger])),
        ("--base-url", fields.base_url.is_some(), is(&[Swagger])),
        ("--command", fields.command.is_some(), is(&[Command])),
        ("--arg", fields.args.is_some(), is(&[Command])),
        ("--env", fields.env.is_some(), is(&[Command])),
        ("--function", fields.function.is_some(), is(&[Coded])),
        ("--oauth", fields.oauth.is_some(), is(&[Remote, Swagger])),
        ("--member", fields.members.is_some(), is(&[Bundle])),
        ("--include", fields.include.is_some(), has_patterns),
        ("--exclude", fields.exclude.is_some(), has_patterns),
        ("--tool-search", fields.tool_search == Some(true), !is(&[Platform])),
        ("--timeout", fields.timeout_seconds.is_some(), !is(&[Platform])),
    ];
    refuse_others(&format!("A {server_type} server"), &flags)
}

/// The slug of a new server: the one that is given, or one made from its name.
pub fn first_slug(fields: &ServerFields) -> Result<String, Problem> {
    match (&fields.slug, &fields.name) {
        (Some(slug), _) => check_slug(slug),
        (None, Some(name)) => {
            let name = text::fold(name);
            let words =
                name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
            check_slug(&words.collect::<Vec<_>>().join("-"))
        }
        (None, None) => Err(Problem::invalid("A server needs --name or --slug.")),
    }
}

pub fn check_slug(slug: &str) -> Result<String, Problem> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if SLUG_CHARS.contains(&slug.len()) && slug.chars().all(is_allowed) {
        return Ok(slug.into());
    }
    let (least, most) = SLUG_CHARS.into_inner();
    Err(Problem::invalid(format!(
        "--slug must be {least} to {most} characters that match ^[a-z0-9-]+$."
    )))
}

pub fn apply(server: &mut ServerEntry, fields: &ServerFields) -> Result<(), Problem> {
    if let Some(given) = &fields.slug {
        server.slug = check_slug(given)?;
    }
    if let Some(given) = &fields.name {
        server.name = name("--name", given)?;
    }
    if let Some(given) = &fields.description {
        server.description = description("--description", given)?;
    }
    if let Some(seconds) = fields.timeout_seconds {
        server.timeout_seconds =
            Problem::unless_within("--timeout", seconds, 1..=limits::TOOL_CALL_SECONDS)?;
    }
    server.tool_search = fields.tool_search.unwrap_or(server.tool_search);
    let (include, exclude) = match &mut server.tools {
        Tools::Bound { .. } => return Ok(()),
        Tools::Platform { service, selection } => {
            return selection::apply(service, selection, fields);
        }
        Tools::Imported(imported) => (&mut imported.include, &mut imported.exclude),
        Tools::Bundle(bundle) => (&mut bundle.include, &mut bundle.exclude),
    };
    set_patterns("--include", include, fields.include.as_deref())?;
    set_patterns("--exclude", exclude, fields.exclude.as_deref())
}

/// An empty pattern stands for none, which is how a command line clears them.
fn set_patterns(
    flag: &str,
    patterns: &mut Vec<String>,
    given: Option<&[String]>,
) -> Result<(), Problem> {
    let Some(given) = given else { return Ok(()) };
    if given.len() > MOST_PATTERNS {
        return Err(Problem::invalid(format!("{flag} takes {MOST_PATTERNS} patterns at most.")));
    }
    let given = given.iter().filter(|pattern| !pattern.trim().is_empty());
    *patterns = given.map(|pattern| name(flag, pattern)).collect::<Result<_, _>>()?;
    Ok(())
}

pub fn shown(server: ServerEntry, folders: &Folders) -> Server {
    let path = MCP_PATH.replace("{folder_key}", &server.folder.to_string());
    Server {
        id: server.id,
        type_number: server.server_type() as u8,
        type_name: server.server_type(),
        folder: folders.of(server.folder),
        mcp_url: path.replace("{slug}", &server.slug),
        settings: serde_json::from_value(of_type(&server, folders)).unwrap_or_default(),
        refresh: server.imported().and_then(|imported| imported.refresh.clone()),
        slug: server.slug,
        name: server.name,
        description: server.description,
        tool_search: server.tool_search,
        timeout_seconds: server.timeout_seconds,
        granted_tokens: server.grants.into_iter().collect(),
        created_at: server.created_at,
        updated_at: server.updated_at,
    }
}

fn of_type(server: &ServerEntry, folders: &Folders) -> Value {
    let imported = match &server.tools {
        Tools::Bound { count } => return json!({"tool_count": count}),
        Tools::Platform { service, selection } => {
            let selected = selection::names(*service, selection.as_ref());
            return json!({"service": service, "use_all_tools": selection.is_none(), "tools": selected});
        }
        Tools::Bundle(Bundle { members, include, exclude }) => {
            let name =
                |member: &Member| format!("{}/{}", folders.of(member.folder).path, member.slug);
            let members: Vec<_> = members.iter().map(name).collect();
            return json!({"members": members, "include": include, "exclude": exclude});
        }
        Tools::Imported(imported) => imported,
    };
    let mut settings = match &imported.source {
        ToolSource::Remote { uri, headers, .. } => {
            json!({"uri": uri.shown, "headers": masked(headers)})
        }
        ToolSource::Swagger { spec, base_url, headers, .. } => {
            let spec_url = if let Spec::Url(url) = spec { Some(&url.shown) } else { None };
            json!({"spec_url": spec_url, "base_url": base_url.shown, "headers": masked(headers)})
        }
        ToolSource::Command { command, args, env } => {
            json!({"command": command, "args": args, "env": masked(env)})
        }
        ToolSource::Coded { function } => json!({"function": function}),
    };
    if let Some(OAuth { flow, client_id, client_secret, scope, authority, .. }) =
        imported.source.oauth()
    {
        settings["oauth"] = json!({
            "flow": flow,
            "client_id": client_id,
            "client_secret": client_secret.as_ref().map(|secret| &secret.shown),
            "scope": scope,
            "issuer": authority.issuer,
            "token_url": authority.token_url,
        });
        if *flow == OAuthFlow::AuthorizationCode {
            settings["connect_url"] =
                format!("{UPSTREAM}/{}/{}", server.folder, server.slug).into();
        }
    }
    settings["include"] = json!(imported.include);
    settings["exclude"] = json!(imported.exclude);
    settings
}

pub fn masked(hiddens: &Hiddens) -> BTreeMap<String, String> {
    hiddens.iter().map(|(name, hidden)| (name.clone(), hidden.shown.clone())).collect()
}
