//! The first page: what today brings, and the field for a question.

use askama::Template;
use futures_util::try_join;
use senn_core::agent::Releases;

use super::ask::{self, Earlier};
use super::releases;
use crate::reply::{self, Reply};
use crate::visit::Owner;

/// Entries of a list that show before it is unfolded.
const UNFOLDED: usize = 5;

#[derive(Template)]
#[template(path = "start.html")]
struct Start<'a> {
    owner: &'a Owner<'a>,
    releases: Option<Releases>,
    earlier: Earlier,
}

pub async fn show(owner: &Owner<'_>) -> Reply {
    let (releases, earlier) = try_join!(releases::read(owner, None), Earlier::newest(owner))?;
    reply::page(&Start { owner, releases, earlier })
}
