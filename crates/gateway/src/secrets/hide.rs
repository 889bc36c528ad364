//! Takes URLs, headers and variables from the owner.

use std::collections::{BTreeMap, BTreeSet};

use http::{HeaderName, HeaderValue};
use senn_core::gateway::MASK;
use senn_core::{Problem, Secret, limits};
use senn_store::gateway::Hidden;
use url::Url;

use super::Cipher;
use crate::shorten;

const ASSET_START: &str = "%ASSETS/";
/// They frame a request, and are the HTTP client's to set.
const FRAMING_HEADERS: [&str; 7] =
    ["host", "content-length", "transfer-encoding", "connection", "upgrade", "te", "expect"];

/// Headers or variables, by name.
pub type Hiddens = BTreeMap<String, Hidden>;

/// What a map of names and values is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Headers,
    Variables,
}

pub fn is_asset_name(name: &str) -> bool {
    (1..=limits::NAME_CHARS).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
}

pub fn same_origin(one: &Hidden, other: &Hidden) -> bool {
    let origin = |url: &Hidden| Url::parse(&url.shown).map(|url| url.origin());
    origin(one) == origin(other)
}

/// The placeholder for an asset.
pub(super) fn reference(name: &str) -> String {
    format!("{ASSET_START}{name}%")
}

impl Cipher {
    /// A URL that `check` accepts. It is shown without the values of its query.
    pub fn hide_url(
        &self,
        flag: &str,
        given: &str,
        check: impl FnOnce(&Url) -> Result<(), Problem>,
    ) -> Result<Hidden, Problem> {
        let mut url = Url::parse(given.trim()).map_err(|error| {
            Problem::invalid(format!("{flag} is not a URL like https://host/path: {error}."))
        })?;
        check(&url)?;
        url.set_fragment(None);
        let mut hidden = self.hide(flag, url.as_str())?;
        let masked = url.query().map(|query| {
            let mask = |pair: &str| match pair.split_once('=') {
                Some((name, value)) => format!("{name}={}", shown(value)),
                None => shown(pair),
            };
            query.split('&').map(mask).collect::<Vec<_>>().join("&")
        });
        if url.query().is_some_and(|query| query.contains(MASK)) {
            return Err(masked_value(flag));
        }
        url.set_query(masked.as_deref());
        hidden.shown = url.into();
        Ok(hidden)
    }

    /// `kept` with those of `given` set or removed. If they are to go to another origin, none is
    /// carried along unasked.
    pub fn hide_named(
        &self,
        named: Named,
        mut kept: Hiddens,
        given: Option<&BTreeMap<String, Option<Secret>>>,
        has_moved: bool,
    ) -> Result<Hiddens, Problem> {
        let is_same =
            |a: &str, b: &str| a == b || (named == Named::Headers && a.eq_ignore_ascii_case(b));
        for name in given.into_iter().flat_map(BTreeMap::keys) {
            kept.retain(|other, _| !is_same(name, other));
        }
        if has_moved && !kept.is_empty() {
            let names = kept.into_keys().collect::<Vec<_>>().join(", ");
            return Err(Problem::invalid(format!(
                "The URL has another origin now, and secrets do not follow it. Give these again \
                 with --header, or drop them with --remove-header: {names}."
            )));
        }
        for (name, value) in given.into_iter().flatten() {
            let Some(value) = value.as_ref().map(Secret::expose) else { continue };
            let what = check_named(named, name, value)?;
            if kept.keys().any(|other| is_same(name, other)) {
                return Err(Problem::invalid(format!("{what} is given twice. Give it once.")));
            }
            kept.insert(name.clone(), self.hide(&what, value)?);
        }
        Ok(kept)
    }

    /// Any secret, which the owner knows as `what`.
    pub fn hide(&self, what: &str, text: &str) -> Result<Hidden, Problem> {
        if text.len() > limits::SECRET_BYTES {
            let most = limits::SECRET_BYTES >> 10;
            return Err(Problem::invalid(format!("{what} is over {most} KB. Shorten it.")));
        }
        if text == MASK {
            return Err(masked_value(what));
        }
        Ok(Hidden { shown: shown(text), assets: assets(what, text)?, sealed: self.seal(text)? })
    }
}

/// Returns what to call it. No message quotes a name that is malformed, as it may hold the value.
pub(super) fn check_named(named: Named, name: &str, value: &str) -> Result<String, Problem> {
    if named == Named::Variables {
        let is_name =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name || value.contains('\0') {
            let detail = "A variable is NAME=value, with letters, digits and _ in its name.";
            return Err(Problem::invalid(detail));
        }
        return Ok(format!("The variable {}", shorten(name, limits::NAME_CHARS)));
    }
    let Ok(header) = HeaderName::try_from(name) else {
        return Err(Problem::invalid("A header's name has a character that HTTP does not allow."));
    };
    let what = format!("The header {}", shorten(name, limits::NAME_CHARS));
    if FRAMING_HEADERS.contains(&header.as_str()) {
        return Err(Problem::invalid(format!("{what} is Senn's to set. Leave it out.")));
    }
    if HeaderValue::try_from(value).is_err() {
        return Err(Problem::invalid(format!("{what} holds a line break or a control character.")));
    }
    Ok(what)
}

/// Only what is nothing but an asset's name is shown.
pub(super) fn shown(value: &str) -> String {
    let name = value.strip_prefix(ASSET_START).and_then(|rest| rest.strip_suffix('%'));
    if name.is_some_and(is_asset_name) { value } else { MASK }.into()
}

pub(super) fn assets(what: &str, text: &str) -> Result<BTreeSet<String>, Problem> {
    let named = text.split(ASSET_START).skip(1).map(|rest| match rest.split_once('%') {
        Some((name, _)) if is_asset_name(name) => Ok(name.to_owned()),
        _ => Err(Problem::invalid(format!("{what} names an asset badly. Write %ASSETS/NAME%."))),
    });
    named.collect()
}

fn masked_value(what: &str) -> Problem {
    Problem::invalid(format!(
        "{what} holds {MASK}, which only stands for a secret. Give the secret."
    ))
}
