//! Reads the tools of an upstream, and makes them a server's next generation.

mod generation;
mod mcp;
mod openapi;
mod worker;

use std::time::Duration;

use bytes::Bytes;
use futures_util::future::try_join_all;
use senn_core::gateway::{Refresh, RefreshStatus};
use senn_core::{Code, Guid, JobId, ObjectId, Problem};
use senn_store::gateway::{Changes, Generation, Imported, NewObject, Registry, Spec, ToolSource};
use senn_upstream::Failure;

pub use self::generation::Discovery;
pub use self::openapi::ApiSettings;
use crate::Gateway;
use crate::secrets::Scrubber;

/// How long an upstream may take to tell its tools while the owner waits.
pub const READING_TIME: Duration = Duration::from_secs(18);
/// Entries of each of a refresh's lists that its server keeps.
const KEPT_NAMES: usize = 100;

/// What a server is to switch to.
pub struct Renewal {
    pub source: ToolSource,
    pub refresh: Refresh,
    /// None while the tools are yet to be read.
    generation: Option<Generation>,
    objects: Vec<NewObject>,
}

impl Gateway {
    /// A renewal that leaves the reading to a worker.
    pub(crate) fn start_renewal(&self, source: ToolSource) -> Renewal {
        let refresh =
            Refresh::new(RefreshStatus::Started, Some(self.store.new_id()), self.store.now());
        Renewal { source, refresh, generation: None, objects: Vec::new() }
    }

    /// A renewal that leaves the reading until the owner has signed in.
    pub(crate) fn await_sign_in(&self, source: ToolSource) -> Renewal {
        let refresh = Refresh::new(RefreshStatus::Unconnected, None, self.store.now());
        Renewal { source, refresh, generation: None, objects: Vec::new() }
    }

    /// Names what was `found` and, unless this is a dry run, stores it for a change to keep.
    pub(crate) async fn finish_renewal(
        &self,
        registry: &Registry,
        (server, before): (Guid, Option<&Imported>),
        found: Discovery,
        dry_run: bool,
    ) -> Result<Renewal, Problem> {
        let earlier = self.generation(registry, server, before).await?;
        let (source, document) = (found.source.clone(), found.document.clone());
        let (bytes, refresh) = generation::encode(found, &earlier, self.store.now())?;
        let generation = Generation { object: self.store.new_id(), bytes: bytes.len() as u64 };
        let new: Vec<(ObjectId, Bytes)> =
            document.into_iter().chain([(generation.object, bytes)]).collect();
        let put = |(id, bytes)| self.store.put_tools(registry.workspace(), id, bytes);
        let objects =
            if dry_run { Vec::new() } else { try_join_all(new.into_iter().map(put)).await? };
        Ok(Renewal { source, refresh, generation: Some(generation), objects })
    }
}

impl Renewal {
    /// Switches `imported`, the tools of `server`, and adds what goes with that to `changes`.
    pub fn install(&self, server: Guid, imported: &mut Imported, changes: &mut Changes) {
        let before = objects(imported);
        if let Some(old) = imported.source.oauth().filter(|old| Some(*old) != self.source.oauth()) {
            changes.forget_tokens(server, old.id);
        }
        imported.source = self.source.clone();
        imported.generation = self.generation.or(imported.generation);
        let mut refresh = self.refresh.clone();
        for names in [&mut refresh.added, &mut refresh.changed, &mut refresh.removed] {
            names.truncate(KEPT_NAMES);
        }
        refresh.skipped.truncate(KEPT_NAMES);
        imported.refresh = Some(refresh);

        let after = objects(imported);
        before.into_iter().filter(|id| !after.contains(id)).for_each(|id| changes.discard(id));
        self.objects.iter().for_each(|object| changes.keep(object));
        if let Some(job) = self.job() {
            changes.start_refresh(job, server);
        }
    }

    fn job(&self) -> Option<JobId> {
        self.refresh.runtime_id.filter(|_| self.generation.is_none())
    }
}

/// The objects that a server refers to.
pub fn objects(imported: &Imported) -> Vec<ObjectId> {
    let document = match imported.source {
        ToolSource::Swagger { spec: Spec::File(id), .. } => Some(id),
        _ => None,
    };
    imported.generation.map(|generation| generation.object).into_iter().chain(document).collect()
}

fn unread(cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::UpstreamFailed, format!("The tools could not be read. {cause}"))
}

fn unreached(failure: &Failure, scrubber: &Scrubber) -> Problem {
    unread(scrubber.error(&failure.message))
}
