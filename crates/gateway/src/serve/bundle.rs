//! Several servers behind one URL.
//!
//! A member's slug goes before each of its names and URIs, and so says where a request belongs.
//! Lists come from the members' last refreshes, so no request waits for a member that it is not for.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use senn_core::Problem;
use senn_core::gateway::ListKind;
use senn_store::gateway::Tools;
use serde_json::value::{RawValue, to_raw_value};

use super::open::OpenServer;
use crate::names;
use crate::offers::{Offer, Offers};

/// Where results name resources: in a tool's, in a prompt, and in a resource.
const URI_PLACES: [&[&str]; 5] = [
    &["content", "uri"],
    &["content", "resource", "uri"],
    &["messages", "content", "uri"],
    &["messages", "content", "resource", "uri"],
    &["contents", "uri"],
];

/// The server that has a tool, a prompt or a resource.
pub struct Location {
    pub server: Arc<OpenServer>,
    /// What that server calls it.
    pub name: String,
    /// The slugs of the members on the way there, the innermost first.
    via: Vec<String>,
    pub timeout_seconds: u64,
}

impl Location {
    /// What the caller must say for one of that server's names.
    pub fn outer_name(&self, kind: ListKind, name: &str) -> String {
        self.via.iter().fold(name.into(), |name, slug| joined(kind, slug, &name))
    }

    /// A result of that server, with the URIs under which the caller can read its resources.
    pub async fn with_outer_uris(&self, result: String) -> String {
        if self.via.is_empty() || !result.contains("\"uri\"") {
            return result;
        }
        let offers = self.server.offers().await;
        if !offers.is_ok_and(|offers| offers.list(ListKind::Resources).is_some()) {
            return result;
        }
        // A link to a web page, which a client opens itself, would break.
        let outer = |uri: &str| match uri.starts_with("https:") || uri.starts_with("http:") {
            true => uri.to_owned(),
            false => self.outer_name(ListKind::Resources, uri),
        };
        let rewrite = |json: String, path: &&[&str]| {
            rewritten(&json, path, &outer).map_or(json, |new| new.to_string())
        };
        URI_PLACES.iter().fold(result, rewrite)
    }
}

/// A URI's scheme must start with a letter, which a slug need not.
fn prefix(kind: ListKind, slug: &str) -> String {
    match kind {
        ListKind::Tools | ListKind::Prompts => format!("{slug}_"),
        ListKind::Resources | ListKind::Templates => format!("via.{slug}+"),
    }
}

fn joined(kind: ListKind, slug: &str, name: &str) -> String {
    let whole = prefix(kind, slug) + name;
    if kind == ListKind::Tools { names::derive(&whole) } else { whole }
}

/// `json` with each text at `path` changed, in every item of a list on the way. The rest stays as written.
fn rewritten(json: &str, path: &[&str], change: &dyn Fn(&str) -> String) -> Option<Box<RawValue>> {
    let Some((field, rest)) = path.split_first() else {
        return to_raw_value(&change(&serde_json::from_str::<String>(json).ok()?)).ok();
    };
    if let Ok(items) = serde_json::from_str::<Vec<Box<RawValue>>>(json) {
        let items =
            items.into_iter().map(|item| rewritten(item.get(), path, change).unwrap_or(item));
        return to_raw_value(&items.collect::<Vec<_>>()).ok();
    }
    let mut fields: BTreeMap<String, Box<RawValue>> = serde_json::from_str(json).ok()?;
    let value = fields.get_mut(*field)?;
    *value = rewritten(value.get(), rest, change)?;
    to_raw_value(&fields).ok()
}

impl OpenServer {
    /// The server that `name` leads to: this one, unless it is a bundle. None if a bundle on the
    /// way has no such member, or its patterns hold the name back.
    pub(super) fn locate<'a>(
        self: &'a Arc<Self>,
        kind: ListKind,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Option<Location>, Problem>> {
        let timeout_seconds = self.entry.timeout_seconds;
        let located = async move {
            if !matches!(self.entry.tools, Tools::Bundle(_)) {
                let (server, name) = (self.clone(), name.into());
                return Ok(Some(Location { server, name, via: Vec::new(), timeout_seconds }));
            }
            let Some((member, inner)) = self.member_with(kind, name).await? else {
                return Ok(None);
            };
            let Some(mut location) = member.locate(kind, &inner).await? else { return Ok(None) };
            location.via.push(member.entry.slug.clone());
            location.timeout_seconds = timeout_seconds.min(location.timeout_seconds);
            let mut tags = location.via.clone();
            if kind == ListKind::Tools && location.server.entry.imported().is_some() {
                let offers = location.server.offers().await?;
                tags.extend(
                    offers.named(&location.name).into_iter().flat_map(|it| it.tags.clone()),
                );
            }
            Ok(self.patterns.keep_named(name, &tags).then_some(location))
        };
        located.boxed()
    }

    /// The member that `name` starts with, and its own name for it.
    async fn member_with(
        &self,
        kind: ListKind,
        name: &str,
    ) -> Result<Option<(Arc<Self>, String)>, Problem> {
        let mut members = self.entry.members().iter().enumerate();
        let found =
            members.find_map(|(at, it)| Some((at, name.strip_prefix(&prefix(kind, &it.slug))?)));
        let Some((position, rest)) = found else { return Ok(None) };
        let Some(member) = self.member(position).await? else { return Ok(None) };
        if kind != ListKind::Tools || name.len() < names::MOST_CHARS {
            return Ok(Some((member, rest.into())));
        }
        // It may have been cut to fit. Uncut, it would pass by a pattern that names it as it is listed.
        let offers = member.offers().await?;
        let offer =
            offers.all().iter().find(|it| joined(kind, &member.entry.slug, &it.name) == name);
        Ok(offer.map(|offer| (member.clone(), offer.name.clone())))
    }

    async fn member(&self, position: usize) -> Result<Option<Arc<Self>>, Problem> {
        let open = || async {
            let named = &self.entry.members()[position];
            let within = [&self.within[..], &[self.entry.id]].concat();
            // Entries are read at different moments, and could seem to make a circle.
            let entry = self.registry.server(named.folder, &named.slug).await?;
            Ok::<_, Problem>(entry.filter(|entry| !within.contains(&entry.id)).map(|entry| {
                let mut member = Self::new(self.gateway.clone(), self.registry.clone(), entry);
                member.within = within;
                Arc::new(member)
            }))
        };
        self.members[position].get_or_try_init(open).await.cloned()
    }

    /// What its members offer. It is an error, with what the others offer, if one could not be read.
    pub(super) fn bundled_offers(&self) -> BoxFuture<'_, Result<Arc<Offers>, Arc<Offers>>> {
        let read = move |position| async move {
            let Some(member) = self.member(position).await? else { return Ok(None) };
            Ok::<_, Problem>(Some((member.offers().await?, member)))
        };
        let bundled = async move {
            let (mut lists, mut instructions, mut is_whole) = (BTreeMap::new(), Vec::new(), true);
            for outcome in join_all((0..self.members.len()).map(read)).await {
                match outcome {
                    Ok(Some((offers, member))) => {
                        is_whole &= member.has_whole_offers();
                        member.add_to(&offers, &mut lists, &mut instructions);
                    }
                    Ok(None) => {}
                    Err(problem) => {
                        tracing::error!(cause = problem.cause, bundle = %self.entry.id, "a member is left out");
                        is_whole = false;
                    }
                }
            }
            let tools = Offers::new(lists.remove(&ListKind::Tools).unwrap_or_default());
            let offers = Arc::new(tools.with(lists, instructions.join("\n\n")));
            if is_whole { Ok(offers) } else { Err(offers) }
        };
        bundled.boxed()
    }

    fn add_to(
        &self,
        offers: &Offers,
        lists: &mut BTreeMap<ListKind, Vec<Offer>>,
        instructions: &mut Vec<String>,
    ) {
        let slug = &self.entry.slug;
        for kind in ListKind::OTHERS.into_iter().chain([ListKind::Tools]) {
            let Some(list) = offers.list(kind) else { continue };
            let bundled = |offer: &Offer| {
                let name = joined(kind, slug, &offer.name);
                let definition =
                    rewritten(offer.definition.get(), &[kind.key()], &|_| name.clone())?;
                let tags = offer.tags.iter().chain([slug]).cloned().collect();
                Some(Offer {
                    name,
                    key: String::new(),
                    tags,
                    definition,
                    plan: None,
                    access: offer.access,
                })
            };
            let kept = list.iter().filter(|offer| self.patterns.keep(offer));
            lists.entry(kind).or_default().extend(kept.filter_map(bundled));
        }
        let said = Some(self.instructions(offers)).filter(|said| !said.is_empty());
        instructions.extend(
            said.map(|said| format!("About the tools whose names start with {slug}_:\n{said}")),
        );
    }
}
