//! What is known of a server at one revision of its workspace's registry, each part read once.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::TryStreamExt;
use lru::LruCache;
use senn_core::Problem;
use senn_search::Index;
use senn_store::gateway::{Registry, ServerEntry, Target, Tools};
use tokio::sync::OnceCell;

use super::route::Callable;
use super::{runs, search};
use crate::Gateway;
use crate::offers::{Bound, Offers, Patterns};

const KEPT_TOOLS: NonZeroUsize = NonZeroUsize::new(64).expect("it is not zero");

pub struct OpenServer {
    pub gateway: Arc<Gateway>,
    pub registry: Registry,
    pub entry: ServerEntry,
    pub patterns: Patterns,
    /// Unless they are a generation, which the gateway keeps across revisions.
    offers: OnceCell<Arc<Offers>>,
    index: OnceCell<Index>,
    callables: Mutex<LruCache<String, Arc<Callable>>>,
}

impl OpenServer {
    pub fn new(gateway: Arc<Gateway>, registry: Registry, entry: ServerEntry) -> Self {
        let (patterns, callables) =
            (Patterns::of(entry.imported()), Mutex::new(LruCache::new(KEPT_TOOLS)));
        Self {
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
        }
    }

    /// The search index over `offers`, which are its own.
    pub async fn index(&self, offers: &Offers) -> Result<&Index, Problem> {
        self.index.get_or_try_init(|| async { search::index(offers, &self.patterns) }).await
    }

    /// The tool of this name, ready to be called.
    pub async fn callable(&self, name: &str) -> Result<Option<Arc<Callable>>, Problem> {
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
