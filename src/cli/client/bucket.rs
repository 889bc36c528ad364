//! Follows presigned URLs. On AWS they lead to another host than the API, and they take no key.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use http::{HeaderMap, Method, Response, StatusCode};
use reqwest::{Request, Url};
use senn_core::Problem;
use tokio::sync::OnceCell;

use super::{Repeat, Transport, cause};

/// Enough for the largest file on a line of 0.5 Mbit/s.
const TIMEOUT: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
pub struct Bucket(OnceCell<Transport>);

impl Bucket {
    pub async fn put(
        &self,
        url: &str,
        headers: &BTreeMap<String, String>,
        bytes: Bytes,
    ) -> Result<()> {
        let mut request = request(Method::PUT, url)?;
        let headers = headers.iter().map(|(name, value)| Ok((name.parse()?, value.parse()?)));
        *request.headers_mut() = headers.collect::<Result<HeaderMap>>()?;
        *request.body_mut() = Some(bytes.into());
        match self.send(&request).await?.status() {
            // The URL takes one PUT, so a 412 says that an earlier attempt arrived after all.
            status if status.is_success() || status == StatusCode::PRECONDITION_FAILED => Ok(()),
            StatusCode::INSUFFICIENT_STORAGE => bail!(Problem::disk_full()),
            status => bail!("The bucket refused it ({status})."),
        }
    }

    pub async fn get(&self, url: &str) -> Result<Bytes> {
        match self.send(&request(Method::GET, url)?).await? {
            response if response.status().is_success() => Ok(response.into_body()),
            response => bail!("The bucket refused the download ({}).", response.status()),
        }
    }

    async fn send(&self, request: &Request) -> Result<Response<Bytes>> {
        let transport = self.0.get_or_try_init(async || Transport::new(request.url())).await?;
        match transport.send(request, Repeat::Safe).await {
            Ok(response) => Ok(response),
            Err(error) => bail!("It did not reach the bucket: {}.", cause(error)),
        }
    }
}

fn request(method: Method, url: &str) -> Result<Request> {
    let mut request =
        Request::new(method, Url::parse(url).context("The bucket's URL is malformed")?);
    *request.timeout_mut() = Some(TIMEOUT);
    Ok(request)
}
