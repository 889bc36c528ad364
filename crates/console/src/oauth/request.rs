//! Checks what an app asks for, both before the owner is asked and after.

use senn_core::gateway::{GET_SERVER, Server};
use senn_core::{Code, Digest, Problem, Scope, agent};
use senn_gateway::Needs;
use senn_store::Consent;
use serde_json::json;
use url::Url;

use super::canonical;
use super::clients::{Client, leads_to_app};
use crate::form::Form;
use crate::visit::Owner;

/// Characters of a SHA-256 hash in Base64.
const CHALLENGE_CHARS: usize = 43;

/// An authorization request that may be put to the owner.
pub struct Authorization {
    pub client: Client,
    pub way_back: WayBack,
    pub consent: Consent,
    pub resource: String,
    /// The gateway's server at `resource`, unless that is `/mcp`.
    pub server: Option<Server>,
    /// What the app has asked for.
    pub scopes: Vec<Scope>,
    /// What the owner may give. After a 401 an app asks only for the scope of that one call.
    pub offered: Vec<Scope>,
    /// Whether the app could do nothing without one.
    pub needs_a_scope: bool,
}

/// A redirect URI that is the client's, with `state` and `iss`.
#[derive(Clone)]
pub struct WayBack(Url);

impl WayBack {
    /// Who gets the code. Under an app's scheme the host is any text, and only the scheme counts.
    pub fn host(&self) -> &str {
        match leads_to_app(&self.0) {
            true => &self.0.as_str()[..=self.0.scheme().len()],
            false => self.0.host_str().unwrap_or_default(),
        }
    }

    /// Whether it leads to a program on the owner's device.
    pub fn is_local(&self) -> bool {
        leads_to_app(&self.0) || senn_api::address::is_local(self.host())
    }

    pub fn with(&self, fields: &[(&str, &str)]) -> String {
        let mut url = self.0.clone();
        url.query_pairs_mut().extend_pairs(fields);
        url.into()
    }
}

/// Why a request is not put to the owner.
pub struct Refusal {
    pub error: &'static str,
    pub description: String,
    /// None unless the address is known to be the client's.
    pub way_back: Option<WayBack>,
}

impl Authorization {
    pub async fn read(owner: &Owner<'_>, query: &str) -> Result<Result<Self, Refusal>, Problem> {
        let query = Form::parse(query.as_bytes());
        let (client, way_back) = match identify(owner, &query).await {
            Ok(identified) => identified,
            Err(description) => {
                return Ok(Err(Refusal { error: "invalid_request", description, way_back: None }));
            }
        };
        let refuse = |error, description: &str| {
            let way_back = Some(way_back.clone());
            Ok(Err(Refusal { error, description: description.into(), way_back }))
        };
        if query.text("response_type") != "code" {
            return refuse("unsupported_response_type", "Set response_type to code.");
        }
        let challenge = query.text("code_challenge");
        if query.text("code_challenge_method") != "S256" || challenge.len() != CHALLENGE_CHARS {
            return refuse("invalid_request", "Send a code_challenge by the method S256.");
        }

        // Clients from before 2025-06-18 name no resource.
        let own = format!("{}{}", owner.visit.origin, agent::MCP_PATH);
        let resource = query.get("resource").map_or_else(|| own.clone(), canonical);
        let server = server_at(owner, &resource).await?;
        if server.is_none() && resource != own {
            return refuse("invalid_target", "resource is no MCP URL of this workspace.");
        }
        let consent = Consent {
            client: Digest::of(query.text("client_id")),
            redirect_uri: query.get("redirect_uri").map(Digest::of),
            challenge: challenge.into(),
        };
        let (mut offered, mut needs_a_scope) = (Scope::with_writing(), true);
        if let Some(server) = &server {
            let needs = Needs::of(owner.store(), owner.workspace.id, server).await?;
            offered.retain(|scope| needs.scopes.contains(scope));
            needs_a_scope = !needs.has_open_tools && !offered.is_empty();
        }
        let scopes = preselected(query.text("scope"), &offered);
        Ok(Ok(Self { client, way_back, consent, resource, server, scopes, offered, needs_a_scope }))
    }
}

async fn identify(owner: &Owner<'_>, query: &Form) -> Result<(Client, WayBack), String> {
    if query.repeats_a_field() {
        return Err("A parameter is given twice.".into());
    }
    let client =
        Client::find(owner.visit, query.text("client_id"), query.text("redirect_uri")).await?;
    let url = client.redirect_uri(query.text("redirect_uri"));
    let mut url = url.ok_or("redirect_uri is not one of the client's.")?;
    let state = query.get("state").map(|state| ("state", state));
    url.query_pairs_mut().extend_pairs(state).append_pair("iss", &owner.visit.origin);
    Ok((client, WayBack(url)))
}

/// The owner's server whose `McpUrl` is exactly `resource`.
async fn server_at(owner: &Owner<'_>, resource: &str) -> Result<Option<Server>, Problem> {
    let path = resource.strip_prefix(&owner.visit.origin).unwrap_or_default();
    let ["", "mcp", folder, slug] = path.split('/').collect::<Vec<_>>()[..] else {
        return Ok(None);
    };
    match owner.run(&GET_SERVER, json!({"folder_key": folder, "slug": slug})).await {
        Ok(server) => Ok(Some(server).filter(|server| server.mcp_url == path)),
        Err(problem) if problem.code == Code::NotFound => Ok(None),
        Err(problem) => Err(problem),
    }
}

/// Those that are ticked beforehand: never one that writes records, and the one that adds documents
/// only by name. Clients add scopes of their own, such as `offline_access`, which mean nothing here.
fn preselected(requested: &str, offered: &[Scope]) -> Vec<Scope> {
    let known: Vec<Scope> = requested.split(' ').filter_map(|name| name.parse().ok()).collect();
    let is_meant = |scope: &Scope| {
        known.contains(scope) || (known.is_empty() && *scope != Scope::TrainingWrite)
    };
    offered.iter().copied().filter(|it| is_meant(it) && !Scope::WRITING.contains(it)).collect()
}
