//! Senn as the OAuth client of an upstream.
//!
//! `discovery` finds the authorization server when a server is set up, `sign_in` takes the owner
//! through its pages, and an `Authorizer` has a fresh token for each call.

mod authorizer;
mod discovery;
mod endpoints;
mod sign_in;

use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response};
use senn_upstream::Failure;
use url::Url;

pub use self::authorizer::Authorizer;
pub use self::sign_in::Callback;
use crate::Gateway;

const REPLY_BYTES: usize = 256 * 1024;

/// An authorization server's URL. Secrets go there, so it is on HTTPS or on this machine.
pub fn secure_url(text: &str) -> Result<Url, Failure> {
    let is_secure = |url: &Url| match url.scheme() {
        "http" => url.host_str().is_some_and(senn_api::address::is_local),
        scheme => scheme == "https",
    };
    let url = Url::parse(text).ok().filter(|url| is_secure(url) && !url.authority().contains('@'));
    url.ok_or_else(|| Failure::new("An OAuth endpoint must be a URL like https://host/path."))
}

impl Gateway {
    /// No redirect leads such a request to another origin.
    async fn ask_authority(
        &self,
        request: http::Result<Request<Bytes>>,
        time: Duration,
    ) -> Result<Response<Bytes>, Failure> {
        let request = request.map_err(|_| Failure::new("An OAuth endpoint's URL is not valid."))?;
        self.upstreams.send(request, true, REPLY_BYTES, time).await
    }
}
