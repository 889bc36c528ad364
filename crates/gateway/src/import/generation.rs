//! Gives tools names that are valid, distinct and last, and tells what has changed.

use std::collections::{BTreeMap, HashMap, HashSet};

use bytes::Bytes;
use senn_core::gateway::{ListKind, Refresh, RefreshStatus, Skipped};
use senn_core::{ObjectId, Problem, Time, limits};
use senn_store::gateway::ToolSource;
use serde_json::value::RawValue;

use super::unread;
use crate::offers::{Offer, Offers};
use crate::{names, shorten};

const SKIPPED_CHARS: usize = 200;

/// What an upstream has told of itself.
pub struct Discovery {
    pub source: ToolSource,
    /// An OpenAPI document that is to be stored.
    pub document: Option<(ObjectId, Bytes)>,
    pub tools: Vec<FoundTool>,
    /// An MCP server's prompts, resources and templates.
    pub others: BTreeMap<ListKind, Vec<Offer>>,
    pub instructions: String,
    pub skipped: Vec<Skipped>,
}

/// An [`Offer`] that has no name yet.
pub struct FoundTool {
    pub key: String,
    pub wanted_name: String,
    pub tags: Vec<String>,
    /// A JSON object with some fields, but no `name`.
    pub definition: String,
    pub plan: Option<Box<RawValue>>,
}

pub fn skipped(name: &str, reason: &str) -> Skipped {
    Skipped { name: shorten(name, SKIPPED_CHARS), reason: shorten(reason, SKIPPED_CHARS) }
}

/// The object that follows `earlier`, and how it differs.
pub fn encode(found: Discovery, earlier: &Offers, now: Time) -> Result<(Bytes, Refresh), Problem> {
    let Discovery { mut tools, skipped: mut left_out, others, instructions, .. } = found;
    let mut keys = HashSet::new();
    tools.retain(|tool| {
        let fault = match tool.definition.len() > limits::PAGE_BYTES {
            true => Some("Its description is too large for a list."),
            false => (!keys.insert(tool.key.clone())).then_some("It is listed twice."),
        };
        left_out.extend(fault.map(|fault| skipped(&tool.wanted_name, fault)));
        fault.is_none()
    });
    if tools.len() > limits::TOOLS {
        return Err(unread(format_args!("There are over {} of them.", limits::TOOLS)));
    }

    let named = choose_names(&tools, earlier).into_iter().zip(tools);
    let offers =
        Offers::new(named.map(offer).collect::<Result<_, _>>()?).with(others, instructions);
    let bytes = serde_json::to_vec(&offers).map_err(Problem::internal)?;
    if bytes.len() > limits::TOOLS_BYTES {
        return Err(unread(format_args!("They come to over {} MB.", limits::TOOLS_BYTES >> 20)));
    }
    Ok((bytes.into(), Refresh { skipped: left_out, ..compare(earlier, &offers, now) }))
}

fn offer((name, tool): (String, FoundTool)) -> Result<Offer, Problem> {
    let FoundTool { key, tags, definition, plan, .. } = tool;
    let definition = format!(r#"{{"name":"{name}",{}"#, &definition[1..]);
    let definition = RawValue::from_string(definition).map_err(Problem::internal)?;
    Ok(Offer { name, key, tags, definition, plan, access: None })
}

/// A tool keeps the name that it has. Of the new ones, those with a valid name choose first.
fn choose_names(tools: &[FoundTool], earlier: &Offers) -> Vec<String> {
    let known: HashMap<_, _> = earlier.all().iter().map(|it| (&it.key, &it.name)).collect();
    let mut order: Vec<_> = tools.iter().enumerate().collect();
    order.sort_by_key(|(_, tool)| {
        (!known.contains_key(&tool.key), !names::is_valid(&tool.wanted_name), &tool.key)
    });
    let (mut chosen, mut taken) = (vec![String::new(); tools.len()], HashSet::new());
    for (position, tool) in order {
        let kept = known.get(&tool.key).map(|name| (*name).clone());
        let mut name = kept.unwrap_or_else(|| names::derive(&tool.wanted_name));
        while !taken.insert(name.clone()) {
            name = names::marked(&name, &format!("{} {name}", tool.key));
        }
        chosen[position] = name;
    }
    chosen
}

fn compare(earlier: &Offers, offers: &Offers, now: Time) -> Refresh {
    fn substance(offer: &Offer) -> (&str, &[String], &str, Option<&str>) {
        (&offer.key, &offer.tags, offer.definition.get(), offer.plan.as_deref().map(RawValue::get))
    }
    let mut refresh = Refresh::new(RefreshStatus::Refreshed, None, now);
    refresh.tool_count = Some(offers.all().len() as u64);
    for offer in offers.all() {
        match earlier.named(&offer.name) {
            None => refresh.added.push(offer.name.clone()),
            Some(old) if substance(old) != substance(offer) => {
                refresh.changed.push(offer.name.clone());
            }
            Some(_) => {}
        }
    }
    let gone = earlier.all().iter().filter(|old| offers.named(&old.name).is_none());
    refresh.removed = gone.map(|old| old.name.clone()).collect();
    refresh
}
