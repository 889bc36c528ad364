//! What a restored gateway lacks until its owner and the operator have acted.

use std::future::ready;

use futures_util::TryStreamExt;
use senn_api::Call;
use senn_core::gateway::OAuthFlow;
use senn_core::owner::{FollowUp, Holder, MissingSecret};
use senn_core::{Problem, limits};
use senn_store::gateway::{Hidden, OAuth, Spec, Target, ToolSource};

use crate::manage::lookup::Folders;
use crate::secrets::{Hiddens, restored};

/// The secrets that are still to be set, and the functions that need this workspace's tag.
pub async fn follow_up(call: &Call) -> Result<FollowUp, Problem> {
    let registry = call.store.registry(call.workspace()).await?;
    let (folders, mut all) = (Folders::read(&registry).await?, FollowUp::default());
    let mut note = |holder, folder, name: &str, settings: Vec<String>, to_tag: Option<&String>| {
        if !settings.is_empty() && all.secrets_to_set.len() < limits::FOLLOW_UPS {
            let (folder, name) = (folders.of(folder).path, name.into());
            all.secrets_to_set.push(MissingSecret { holder, folder, name, settings });
        }
        if all.functions_to_tag.len() < limits::FOLLOW_UPS {
            all.functions_to_tag.extend(to_tag.map(|arn| crate::shorten(arn, limits::PATH_CHARS)));
        }
        ready(Ok(()))
    };
    let assets = registry.assets().try_filter(|asset| ready(asset.value.0.is_empty()));
    assets
        .try_for_each(|it| note(Holder::Asset, it.folder, &it.name, vec!["value".into()], None))
        .await?;
    let resources = registry.resources().try_for_each(|it| {
        let (settings, to_tag) = of_target(&it.target);
        note(Holder::Resource, it.folder, &it.name, settings, to_tag)
    });
    resources.await?;
    let servers = registry.servers().try_for_each(|it| {
        let (settings, to_tag) = it.imported().map(|it| of_source(&it.source)).unwrap_or_default();
        note(Holder::Server, it.folder, &it.slug, settings, to_tag)
    });
    servers.await?;
    Ok(all)
}

fn of_target(target: &Target) -> (Vec<String>, Option<&String>) {
    match target {
        Target::Endpoint { url, headers } => {
            (missing(&[("--url", url)], "--header", headers), None)
        }
        Target::Function { function: arn } | Target::StateMachine { state_machine: arn } => {
            (Vec::new(), Some(arn))
        }
        Target::Agent { .. } => (Vec::new(), None),
    }
}

fn of_source(source: &ToolSource) -> (Vec<String>, Option<&String>) {
    let mut settings = match source {
        ToolSource::Remote { uri, headers, .. } => missing(&[("--uri", uri)], "--header", headers),
        ToolSource::Swagger { spec: Spec::Url(url), base_url, headers, .. } => {
            missing(&[("--spec-url", url), ("--base-url", base_url)], "--header", headers)
        }
        ToolSource::Swagger { base_url, headers, .. } => {
            missing(&[("--base-url", base_url)], "--header", headers)
        }
        ToolSource::Command { env, .. } => missing(&[], "--env", env),
        ToolSource::Coded { function } => return (Vec::new(), Some(function)),
    };
    // No backup holds the tokens of a sign-in.
    let is_incomplete = |oauth: &OAuth| {
        oauth.flow == OAuthFlow::AuthorizationCode
            || oauth.client_secret.as_ref().is_some_and(restored::is_missing)
    };
    settings.extend(source.oauth().is_some_and(is_incomplete).then(|| "--oauth".into()));
    (settings, None)
}

/// The flags that set again those of `urls` and of `named` that are missing.
fn missing(urls: &[(&str, &Hidden)], flag: &str, named: &Hiddens) -> Vec<String> {
    let urls = urls.iter().map(|(flag, url)| (flag.to_string(), *url));
    let named = named.iter().map(|(name, hidden)| (format!("{flag} {name}"), hidden));
    urls.chain(named).filter(|(_, it)| restored::is_missing(it)).map(|(flag, _)| flag).collect()
}
