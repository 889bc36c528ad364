//! Which of its service's tools a platform server offers.

use std::collections::BTreeSet;

use senn_core::gateway::{ServerFields, Service};
use senn_core::{Code, Problem, limits};
use senn_store::gateway::Tools;

use super::lookup::LISTED;
use crate::{platform, shorten};

/// None is All tools.
pub type Selection = Option<BTreeSet<String>>;

/// The names of the tools that are offered.
pub fn names(service: Service, selection: Option<&BTreeSet<String>>) -> BTreeSet<String> {
    let all = platform::rows(service).map(|row| row.name.to_owned());
    all.filter(|name| selection.is_none_or(|selection| selection.contains(name))).collect()
}

/// A new server's tools, before `fields` are applied.
pub fn first(fields: &ServerFields) -> Result<Tools, Problem> {
    let needs = |what| Problem::invalid(format!("A platform server needs {what}."));
    let service =
        fields.service.ok_or_else(|| needs("--service: records, knowledge or workspace"))?;
    if fields.tools.is_none() && fields.use_all_tools != Some(true) {
        return Err(needs("either --tool or --use-all-tools"));
    }
    Ok(Tools::Platform { service, selection: Some(BTreeSet::new()) })
}

pub fn apply(
    service: &mut Service,
    selection: &mut Selection,
    fields: &ServerFields,
) -> Result<(), Problem> {
    *service = fields.service.unwrap_or(*service);
    *selection = match (fields.use_all_tools, &fields.tools) {
        (Some(true), Some(tools)) if !tools.is_empty() => {
            return Err(Problem::invalid("Pass either --tool or --use-all-tools, not both."));
        }
        (Some(true), _) => None,
        (_, Some(tools)) => Some(read_names(tools)?),
        (Some(false), None) => selection.take().or_else(|| Some(names(*service, None))),
        (None, None) => selection.take(),
    };
    let Some(selected) = selection else { return Ok(()) };
    require_defined(*service, selected, |names| not_in_service(*service, names))
}

pub fn read_names(given: &[String]) -> Result<BTreeSet<String>, Problem> {
    let read = given.iter().map(|name| match name.trim() {
        "" => Err(Problem::invalid("A tool name cannot be empty.")),
        name => Ok(shorten(name, limits::NAME_CHARS)),
    });
    read.collect()
}

pub fn require_defined(
    service: Service,
    given: &BTreeSet<String>,
    complain: impl FnOnce(&str) -> String,
) -> Result<(), Problem> {
    let defined = names(service, None);
    let unknown: Vec<_> = given.difference(&defined).take(LISTED).map(String::as_str).collect();
    if unknown.is_empty() {
        Ok(())
    } else {
        Err(Problem::new(Code::NotFound, complain(&unknown.join(", "))))
    }
}

pub fn not_in_service(service: Service, names: &str) -> String {
    format!("Tools not found in the {service} service: {names}.")
}
