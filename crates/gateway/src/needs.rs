//! Which scopes are of use at a server. This reads the registry alone, and needs no key.

use std::collections::BTreeSet;

use futures_util::TryStreamExt;
use senn_core::gateway::Server;
use senn_core::{Problem, Scope, WorkspaceId, limits};
use senn_store::Store;
use senn_store::gateway::{Registry, ServerEntry, Target, Tools};

use crate::offers::{Bound, Patterns, selected_rows};
use crate::platform;

/// What a token needs, to use all of a server's tools.
#[derive(Default)]
pub struct Needs {
    /// The scopes.
    pub scopes: BTreeSet<Scope>,
    /// Whether some tool works without any.
    pub has_open_tools: bool,
}

impl Needs {
    /// Those of a server, and of its members.
    pub async fn of(
        store: &Store,
        workspace: WorkspaceId,
        server: &Server,
    ) -> Result<Self, Problem> {
        let registry = store.registry(workspace).await?;
        let (mut needs, mut open) =
            (Self::default(), vec![(server.folder.key, server.slug.clone())]);
        // Entries are read at different moments, and could seem to make a circle.
        for _ in 0..=limits::MEMBERS {
            let Some((folder, slug)) = open.pop() else { break };
            let Some(entry) = registry.server(folder, &slug).await? else { continue };
            open.extend(entry.members().iter().map(|member| (member.folder, member.slug.clone())));
            needs.add(&registry, &entry).await?;
        }
        Ok(needs)
    }

    async fn add(&mut self, registry: &Registry, entry: &ServerEntry) -> Result<(), Problem> {
        match &entry.tools {
            Tools::Platform { service, selection } => {
                let (rows, patterns) =
                    (selected_rows(*service, selection.as_ref()), Patterns::of(entry));
                for row in rows.filter(|row| patterns.keep_named(row.name, &[])) {
                    self.scopes.extend(row.access.scopes());
                    // These draw on whatever the token may read.
                    if matches!(row.access.scopes(), [Scope::Ask | Scope::Research]) {
                        self.scopes.extend(Scope::READING);
                    }
                }
            }
            Tools::Bound { .. } => {
                let bindings = registry.bindings(entry.id).try_collect().await?;
                for bound in Bound::read_all(registry, bindings).await? {
                    match &bound.resource.target {
                        Target::Agent { tools, .. } => {
                            self.scopes.extend(platform::scopes_of_agent(tools))
                        }
                        _ => self.has_open_tools = true,
                    }
                }
            }
            Tools::Imported(_) => self.has_open_tools = true,
            Tools::Bundle(_) => {}
        }
        Ok(())
    }
}
