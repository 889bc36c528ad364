//! The servers that a bundle holds.

use std::collections::{HashMap, HashSet};

use futures_util::TryStreamExt;
use senn_core::{Problem, limits};
use senn_store::gateway::{Member, Registry, ServerEntry, Tools};

use super::grants::find;
use super::lookup::{Folders, require_unused};

/// Gives a bundle the members that are `named`, as `SLUG` in its own folder or as `FOLDER/SLUG`.
pub async fn set(
    registry: &Registry,
    folders: &Folders,
    bundle: &mut ServerEntry,
    named: Option<&[String]>,
) -> Result<(), Problem> {
    let Some(named) = named else { return Ok(()) };
    Problem::unless_within(
        "The number of --member",
        named.len() as u64,
        1..=limits::MEMBERS as u64,
    )?;
    let all = all_with(registry, bundle).await?;
    let member = |name: &String| {
        let whole = if name.contains('/') {
            name.clone()
        } else {
            format!("{}/{name}", folders.of(bundle.folder).path)
        };
        find(folders, &all, &whole).map(ServerEntry::as_member)
    };
    let found = named.iter().map(member).collect::<Result<_, _>>()?;
    if let Tools::Bundle(bundle) = &mut bundle.tools {
        bundle.members = found;
    }
    check(registry, bundle).await
}

/// Refuses a bundle that would hold itself, or make itself or another too large.
pub async fn check(registry: &Registry, bundle: &ServerEntry) -> Result<(), Problem> {
    let mut slugs = HashSet::new();
    if let Some(twice) = bundle.members().iter().find(|member| !slugs.insert(&member.slug)) {
        let slug = &twice.slug;
        return Err(Problem::invalid(format!(
            "Two members have the slug {slug}, which starts their tools' names."
        )));
    }
    let all = all_with(registry, bundle).await?;
    let held: HashMap<_, _> =
        all.iter().map(|server| (server.as_member(), server.members())).collect();
    // The changed bundle is checked first, so that a circle is reported as a circle and not as
    // another bundle's limit.
    for top in [bundle].into_iter().chain(&all) {
        let (own, mut count) = (top.as_member(), 0);
        let mut open: Vec<&Member> = top.members().iter().collect();
        while let Some(member) = open.pop() {
            count += 1;
            if *member == own {
                return Err(Problem::invalid("A bundle cannot hold itself, even through another."));
            } else if count > limits::MEMBERS {
                let (slug, most) = (&top.slug, limits::MEMBERS);
                return Err(Problem::invalid(format!(
                    "The bundle {slug} would hold over {most} servers, with those of its bundles."
                )));
            }
            open.extend(held.get(member).copied().unwrap_or_default());
        }
    }
    Ok(())
}

/// Refuses to delete or rename a member.
pub async fn require_unbundled(
    registry: &Registry,
    folders: &Folders,
    server: &Member,
) -> Result<(), Problem> {
    let all: Vec<_> = registry.servers().try_collect().await?;
    let holders = all.iter().filter(|other| other.members().contains(server));
    let holders: Vec<_> =
        holders.map(|bundle| format!("the bundle {}", folders.name_of(bundle))).collect();
    require_unused(&format!("The server {}", server.slug), &holders)
}

/// The workspace's servers, as they will be with `changed`.
async fn all_with(registry: &Registry, changed: &ServerEntry) -> Result<Vec<ServerEntry>, Problem> {
    let mut all: Vec<_> = registry.servers().try_collect().await?;
    all.retain(|server| server.id != changed.id);
    all.push(changed.clone());
    Ok(all)
}
