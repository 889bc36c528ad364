//! What the console and OAuth need of the API: a place for their paths, and its handlers in process.

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::{Request, Response};
use senn_core::{Operation, Prices, Problem};
use senn_store::{Principal, Store};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::payload::Arguments;
use crate::{Api, Call, guard, rest};

/// Answers at the console's paths, and sees for itself who is calling.
pub trait Site: Send + Sync {
    /// Answers a request, even one that fails.
    fn answer<'a>(
        &'a self,
        api: &'a Api,
        request: Request<Bytes>,
        request_id: &'a str,
    ) -> BoxFuture<'a, Shown>;
}

/// A site's response, and what the log is to know of it.
pub struct Shown {
    /// The response.
    pub response: Response<Bytes>,
    /// Who was signed in.
    pub principal: Option<Principal>,
    /// What went wrong.
    pub problem: Option<Problem>,
}

impl Api {
    /// Gives the console's paths to `site`.
    pub fn mount_site(&mut self, site: impl Site + 'static) {
        self.site = Some(Box::new(site));
    }

    /// Its store.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// What it charges.
    pub fn prices(&self) -> Prices {
        self.prices
    }

    /// Runs a mounted operation as REST would, for a caller who is already known.
    pub async fn perform<Input, Output: DeserializeOwned>(
        &self,
        principal: Principal,
        operation: &'static Operation<Input, Output>,
        input: Value,
        idempotency_key: Option<String>,
    ) -> Result<Output, Problem> {
        let row = &operation.row;
        let handler = self.handlers.get(row.name).ok_or_else(rest::unknown)?;
        guard::check(&principal, Some(row.access))?;
        let call = Call::new(self.store.clone(), row, principal, self.store.now());
        let reply = handler(call, Arguments { input, idempotency_key }).await?;
        // The decoder's own message is left out, as it may quote a user's text.
        serde_json::from_str(&reply.body).map_err(|_| Problem::internal("a reply is unreadable"))
    }
}
