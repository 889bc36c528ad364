//! Settings from a backup, which holds only what the owner is shown of them.

use senn_core::gateway::MASK;
use senn_core::{Problem, limits};
use senn_store::gateway::Hidden;
use url::Url;

use super::hide::{assets, check_named, shown};
use super::{Hiddens, Named};

/// The whole text of a restored setting that never had anything to hide.
pub fn plain(hidden: &Hidden) -> Option<&str> {
    (hidden.sealed.0.is_empty() && !is_missing(hidden)).then_some(&hidden.shown)
}

/// Whether the owner must give it again.
pub fn is_missing(hidden: &Hidden) -> bool {
    hidden.sealed.0.is_empty() && hidden.shown.contains(MASK)
}

/// Whether it may be called is judged on each call.
pub fn check_url(url: &Hidden) -> Result<(), Problem> {
    let is_sound =
        |url: Url| matches!(url.scheme(), "http" | "https") && !url.authority().contains('@');
    if url.shown.len() > limits::SECRET_BYTES || !Url::parse(&url.shown).is_ok_and(is_sound) {
        return Err(Problem::invalid("A URL is malformed."));
    }
    check_assets("A URL", url)
}

pub fn check_secret(what: &str, hidden: &Hidden) -> Result<(), Problem> {
    if shown(&hidden.shown) != hidden.shown {
        return Err(Problem::invalid(format!("{what} has a value, which no backup holds.")));
    }
    check_assets(what, hidden)
}

pub fn check_all(named: Named, hiddens: &Hiddens) -> Result<(), Problem> {
    let check = |(name, hidden): (&String, &Hidden)| {
        check_secret(&check_named(named, name, &hidden.shown)?, hidden)
    };
    hiddens.iter().try_for_each(check)
}

fn check_assets(what: &str, hidden: &Hidden) -> Result<(), Problem> {
    if is_missing(hidden) || assets(what, &hidden.shown)? == hidden.assets {
        return Ok(());
    }
    Err(Problem::invalid(format!("{what} does not fit its assets.")))
}
