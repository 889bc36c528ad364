//! What is known of a server at one revision of its workspace's registry, each part read once.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use futures_util::TryStreamExt;
use lru::LruCache;
use senn_core::{Guid, Problem};
use senn_search::Index;
use senn_store::gateway::{Registry, ServerEntry, Target, Tools};
use tokio::sync::OnceCell;

use super::route::Callable;
use super::{runs, search};
use crate::Gateway;
use crate::oauth::Authorizer;
use crate::offers::{Bound, Offers, Patterns};

const KEPT_TOOLS: NonZeroUsize = NonZeroUsize::new(64).expect("it is not zero");

pub struct OpenServer {
    pub gateway: Arc<Gateway>,
    pub registry: Registry,
    pub entry: ServerEntry,
    pub patterns: Patterns,
    /// Unless they are a generation, which the gateway keeps across revisions.
    offers: OnceCell<Arc<Offers>>,
    index: OnceCell<Arc<Index>>,
    /// Each is none if a restore has yet to bring it.
    pub(super) members: Vec<OnceCell<Option<Arc<OpenServer>>>>,
    /// The bundles that it was reached through.
    pub(super) within: Vec<Guid>,
    /// What fetches its resources and prompts.
    link: OnceCell<Callable>,
    authorizer: OnceLock<Option<Arc<Authorizer>>>,
    callables: Mutex<LruCache<String, Arc<Callable>>>,
}

impl OpenServer {
    pub fn new(gateway: Arc<Gateway>, registry: Registry, entry: ServerEntry) -> Self {
        let (patterns, callables) = (Patterns::of(&entry), Mutex::new(LruCache::new(KEPT_TOOLS)));
        Self {
            members: entry.members().iter().map(|_| OnceCell::new()).collect(),
            within: Vec::new(),
            link: OnceCell::new(),
            authorizer: OnceLock::new(),
            gateway,
            registry,
            entry,
            patterns,
            offers: OnceCell::new(),
            index: OnceCell::new(),
            callables,
        }
    }

    /// All its tools, even those that its patterns hold back.
    pub async fn offers(&self) -> Result<Arc<Offers>, Problem> {
        match &self.entry.tools {
            Tools::Imported(imported) => {
                self.gateway.generation(&self.registry, self.entry.id, Some(imported)).await
            }
            Tools::Bound { .. } => {
                self.offers.get_or_try_init(|| self.bound_offers()).await.cloned()
            }
            Tools::Platform { service, selection } => {
                let offer = || async { Arc::new(Offers::of_service(*service, selection.as_ref())) };
                Ok(self.offers.get_or_init(offer).await.clone())
            }
            Tools::Bundle(_) => {
                // What lacks a member serves this request, and is not kept for the next.
                let kept = self.offers.get_or_try_init(|| self.bundled_offers()).await;
                Ok(kept.cloned().unwrap_or_else(|incomplete| incomplete))
            }
        }
    }

    /// False for a bundle that could not read a member.
    pub(super) fn has_whole_offers(&self) -> bool {
        self.members.is_empty() || self.offers.initialized()
    }

    /// What the owner and the upstream tell a model, given its `offers`.
    pub fn instructions(&self, offers: &Offers) -> String {
        format!("{}\n\n{}", self.entry.description, offers.instructions).trim().into()
    }

    /// The way to its upstream, which is an MCP server.
    pub(super) async fn link(&self) -> Result<&Callable, Problem> {
        self.link.get_or_try_init(|| Callable::link(self)).await
    }

    /// The one that all its calls share, so that they share its token.
    pub(super) fn share(&self, authorizer: Option<Authorizer>) -> Option<Arc<Authorizer>> {
        self.authorizer.get_or_init(|| authorizer.map(Arc::new)).clone()
    }

    /// The search index over `offers`, which are its own.
    pub(super) async fn index(&self, offers: &Arc<Offers>) -> Result<Arc<Index>, Problem> {
        let build = || search::index(offers, &self.patterns).map(Arc::new);
        // It names tools by their positions, which differ in a bundle that lacks a member.
        if !self.members.is_empty()
            && !self.offers.get().is_some_and(|kept| Arc::ptr_eq(kept, offers))
        {
            return build();
        }
        self.index.get_or_try_init(|| async { build() }).await.cloned()
    }

    /// The tool of this name, ready to be called.
    pub(super) async fn callable(&self, name: &str) -> Result<Option<Arc<Callable>>, Problem> {
        let kept = || self.callables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(callable) = kept().get(name) {
            return Ok(Some(callable.clone()));
        }
        let Some(callable) = Callable::prepare(self, name).await?.map(Arc::new) else {
            return Ok(None);
        };
        kept().put(name.into(), callable.clone());
        Ok(Some(callable))
    }

    async fn bound_offers(&self) -> Result<Arc<Offers>, Problem> {
        let bindings = self.registry.bindings(self.entry.id).try_collect().await?;
        let bound = Bound::read_all(&self.registry, bindings).await?;
        let has_runs =
            bound.iter().any(|it| matches!(it.resource.target, Target::StateMachine { .. }));
        let offers = bound.iter().map(Bound::offer).chain(has_runs.then(runs::offer));
        Ok(Arc::new(Offers::new(offers.collect())))
    }
}
