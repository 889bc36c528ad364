//! The read tools as operations of the API. The router and a model use the same desk.

use senn_core::agent::{Agenda, Passage, ReadAgenda, ReadReleases, Releases, Rows, Search};
use senn_core::{Collection, Problem, WorkspaceId, limits};

use crate::desk::Desk;
use crate::gates::MayRead;
use crate::library::Library;
use crate::tables::{Catalog, Named};
use crate::{agenda, release};

impl Library {
    /// The passages that best match the words.
    pub async fn search(
        &self,
        workspace: WorkspaceId,
        asked: &Search,
        may_read: MayRead<'_>,
    ) -> Result<Vec<Passage>, Problem> {
        let words = Problem::unless_filled("q", &asked.q, limits::QUESTION_CHARS)?;
        let limit = Problem::unless_within(
            "limit",
            asked.limit.unwrap_or(limits::HITS),
            1..=limits::MOST_HITS,
        )?;
        let desk = Desk::open(self, workspace, may_read, |_| false).await?;
        let shelf = || desk.shelf(asked.origin, asked.document);
        desk.fetching(|| async { shelf().await?.search(words, limit as usize) }).await
    }

    /// All that the caller may query.
    pub async fn catalog(
        &self,
        workspace: WorkspaceId,
        may_read: MayRead<'_>,
    ) -> Result<Catalog, Problem> {
        Desk::open(self, workspace, may_read, |_| true).await?.catalog(&|_, _| true)
    }

    /// Runs one read-only query.
    pub async fn query(
        &self,
        workspace: WorkspaceId,
        sql: &str,
        may_read: MayRead<'_>,
    ) -> Result<Rows, Problem> {
        let named = Named::by(sql);
        let desk = Desk::open(self, workspace, may_read, |it| named.needs(it)).await?;
        desk.catalog(&|name, _| named.has(name))?.run(sql, desk.hidden().collect())
    }

    /// The verdicts on one animal or group, or else on all that are not free.
    pub async fn releases(
        &self,
        workspace: WorkspaceId,
        asked: &ReadReleases,
        may_read: MayRead<'_>,
    ) -> Result<Releases, Problem> {
        let is_needed = |it| matches!(it, Collection::Animals | Collection::WorkItems);
        let desk = Desk::open(self, workspace, may_read, is_needed).await?;
        desk.fetching(|| async { release::list(desk.for_releases()?, asked, desk.today) }).await
    }

    /// What is due or overdue.
    pub async fn agenda(
        &self,
        workspace: WorkspaceId,
        asked: &ReadAgenda,
        may_read: MayRead<'_>,
    ) -> Result<Agenda, Problem> {
        let desk = Desk::open(self, workspace, may_read, |_| true).await?;
        desk.fetching(|| async { agenda::list(&desk, asked) }).await
    }
}
