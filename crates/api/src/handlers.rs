//! Mounts typed handlers on the rows of the tables. A function links only those that it mounts.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use senn_core::{Operation, Prices, Problem};
use senn_model::Model;
use senn_store::Store;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::payload::{Arguments, Success, read_input, to_json};
use crate::rest::{Endpoint, Routes};
use crate::site::Site;
use crate::{Bill, Call, Origin, Receipt, Scribe, charge};

pub(crate) type Handler =
    Arc<dyn Fn(Call, Arguments) -> BoxFuture<'static, Result<Success, Problem>> + Send + Sync>;

/// The operations that one process serves.
pub struct Api {
    pub(crate) store: Store,
    pub(crate) routes: Routes,
    pub(crate) handlers: HashMap<&'static str, Handler>,
    pub(crate) endpoints: HashMap<&'static str, Box<dyn Endpoint>>,
    pub(crate) site: Option<Box<dyn Site>>,
    model: Option<Arc<Model>>,
    pub(crate) prices: Prices,
    pub(crate) origins: Vec<Origin>,
    scribe: Arc<Scribe>,
}

impl Api {
    /// An API with nothing mounted.
    pub fn new(store: Store, prices: Prices) -> Self {
        Self {
            scribe: Arc::new(Scribe::new(store.clone())),
            store,
            routes: Routes::new(),
            handlers: HashMap::new(),
            model: None,
            endpoints: HashMap::new(),
            site: None,
            prices,
            origins: Vec::new(),
        }
    }

    /// Lets pages of these sites call MCP, beside those of the known chat apps.
    pub fn allow_origins(&mut self, origins: Vec<Origin>) {
        self.origins = origins;
    }

    /// Gives a language model to the handlers that are mounted from now on.
    pub fn use_model(&mut self, model: Option<Model>) {
        self.model = model.map(Arc::new);
    }

    /// The language model, if there is one.
    pub fn model(&self) -> Option<Arc<Model>> {
        self.model.clone()
    }

    /// What writes records, and keeps the collections in memory for that and for lists.
    pub fn scribe(&self) -> Arc<Scribe> {
        self.scribe.clone()
    }

    /// Serves an operation that has no price. One that writes a record does so through the scribe.
    pub fn mount<Input, Output, Work>(
        &mut self,
        operation: &'static Operation<Input, Output>,
        handler: impl Fn(Call, Input) -> Work + Send + Sync + 'static,
    ) where
        Input: DeserializeOwned,
        Output: Serialize + Send,
        Work: Future<Output = Result<Output, Problem>> + Send + 'static,
    {
        assert!(operation.row.price.is_none(), "{} has a price", operation.row.name);
        let handler = Arc::new(handler);
        let erased = move |call: Call, arguments: Arguments| {
            let handler = handler.clone();
            let work = async move {
                let run = |call| {
                    // A handler's future is large, and each layer around it would copy it on the stack.
                    let work =
                        read_input(&arguments.input).map(|input| handler(call, input).boxed());
                    async move { to_json(&work?.await?) }
                };
                charge::once(call, &arguments, run).await
            };
            work.boxed()
        };
        self.handlers.insert(operation.row.name, Arc::new(erased));
    }

    /// Serves an operation that has a price. Its handler runs once for each idempotency key, and can
    /// succeed only by settling the bill.
    pub fn mount_charged<Input, Output, Work>(
        &mut self,
        operation: &'static Operation<Input, Output>,
        handler: impl Fn(Call, Input, Bill<Output>) -> Work + Send + Sync + 'static,
    ) where
        Input: DeserializeOwned + Send + 'static,
        Output: Serialize + Send + 'static,
        Work: Future<Output = Result<Receipt, Problem>> + Send + 'static,
    {
        let product = operation.row.price.expect("a charged operation has a price");
        let (credits, handler) = (self.prices.of(product), Arc::new(handler));
        let erased = move |call: Call, arguments: Arguments| {
            let handler = handler.clone();
            let work = async move {
                let input = read_input(&arguments.input)?;
                let run = |call, bill| handler(call, input, bill).boxed();
                charge::once(call, &arguments, |call| charge::billed(call, product, credits, run))
                    .await
            };
            work.boxed()
        };
        self.handlers.insert(operation.row.name, Arc::new(erased));
    }
}
