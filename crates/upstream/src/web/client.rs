use std::error::Error;
use std::time::Duration;
use std::{iter, mem};

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::{HeaderMap, HeaderName, Method, header};
use reqwest::{Client, retry};
use tokio::sync::OnceCell;
use url::Url;

use super::address::AddressGuard;
use super::{Body, who};
use crate::failure::Fault;

const CONNECT_TIME: Duration = Duration::from_secs(5);
/// Below the minute after which many load balancers drop a connection without a word.
const IDLE_TIME: Duration = Duration::from_secs(50);
const REDIRECTS: usize = 5;
/// Workspaces share connections, so only the client says where a request goes and ends.
const FRAMING: [HeaderName; 5] = [
    header::HOST,
    header::CONTENT_LENGTH,
    header::TRANSFER_ENCODING,
    header::CONNECTION,
    header::UPGRADE,
];

pub struct Request {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub has_secret: bool,
    /// Whether to fetch the page that a 302 or 303 names as the outcome of, say, a POST.
    pub may_become_get: bool,
}

/// Both clients are built on first use, as loading certificates would slow every cold start.
pub struct WebClient {
    guard: AddressGuard,
    plain: OnceCell<Client>,
    secure: OnceCell<Client>,
}

impl WebClient {
    pub fn new(allowed_hosts: &[String]) -> Self {
        let guard = AddressGuard::new(allowed_hosts);
        Self { guard, plain: OnceCell::new(), secure: OnceCell::new() }
    }

    pub fn check(&self, url: &Url) -> Result<(), Fault> {
        self.guard.check(url)
    }

    /// Sends a request and follows its redirects, up to the head of the last reply.
    pub async fn open(&self, mut request: Request) -> Result<http::Response<Body>, Fault> {
        for name in FRAMING {
            request.headers.remove(name);
        }
        let stays_in_origin = request.has_secret || !request.body.is_empty();
        let first_method = request.method.clone();
        let mut response = self.send_once(&request).await?;
        for _ in 0..=REDIRECTS {
            let Some((method, url)) = redirection(&request, &response) else {
                if request.method != first_method && !response.status().is_success() {
                    let (who, status) = (who(&request.url), response.status());
                    let message = format!("{who} redirected to a page that answered {status}.");
                    return Err(Fault::during(message));
                }
                return Ok(streamed(response));
            };
            if url.origin() != request.url.origin() {
                if stays_in_origin {
                    return Err(Fault::during(format!(
                        "{} redirected to another origin, on {}. Secrets and bodies do not follow \
                         there: configure the final URL.",
                        who(&request.url),
                        url.host_str().unwrap_or("no host"),
                    )));
                }
                request.headers.remove(header::AUTHORIZATION);
                request.headers.remove(header::COOKIE);
            }
            if method != request.method {
                request.headers.remove(header::CONTENT_TYPE);
                request.body = Bytes::new();
            }
            (request.method, request.url) = (method, url);
            response = self
                .send_once(&request)
                .await
                .map_err(|fault| Fault::during(format!("The request was redirected. {fault}")))?;
        }
        Err(Fault::during(format!("{} redirected too many times.", who(&request.url))))
    }

    async fn send_once(&self, request: &Request) -> Result<reqwest::Response, Fault> {
        let Request { method, url, headers, body, .. } = request;
        self.guard.check(url)?;
        let cell = if url.scheme() == "https" { &self.secure } else { &self.plain };
        let client = cell.get_or_try_init(|| async { self.build(url) }).await?;

        let mut outgoing = reqwest::Request::new(method.clone(), url.clone());
        *outgoing.headers_mut() = headers.clone();
        if !body.is_empty() {
            *outgoing.body_mut() = Some(body.clone().into());
        } else if matches!(*method, Method::POST | Method::PUT | Method::PATCH) {
            // Some servers answer 411 without it.
            outgoing.headers_mut().insert(header::CONTENT_LENGTH, 0.into());
        }
        client.execute(outgoing).await.map_err(|error| broken(url, error))
    }

    fn build(&self, url: &Url) -> Result<Client, Fault> {
        let client = senn_http::client_for(url)
            .dns_resolver(self.guard.clone())
            .no_proxy()
            .retry(retry::never())
            .connect_timeout(CONNECT_TIME)
            .pool_idle_timeout(IDLE_TIME);
        client.build().map_err(|_| Fault::before("Senn's machine has no CA certificates."))
    }
}

/// The request that a reply asks for next. Only a 307 or 308 has an effectful one sent again.
fn redirection(request: &Request, response: &reqwest::Response) -> Option<(Method, Url)> {
    let method = match response.status().as_u16() {
        307 | 308 => request.method.clone(),
        301..=303 if request.method.is_safe() => request.method.clone(),
        // After a 302, a GET in the place of a DELETE would pass for its success.
        302 if request.may_become_get && request.method == Method::POST => Method::GET,
        303 if request.may_become_get => Method::GET,
        _ => return None,
    };
    let location = str::from_utf8(response.headers().get(header::LOCATION)?.as_bytes()).ok()?;
    Some((method, request.url.join(location).ok()?))
}

fn streamed(mut response: reqwest::Response) -> http::Response<Body> {
    let (status, headers) = (response.status(), mem::take(response.headers_mut()));
    let chunks = stream::try_unfold(response, |mut response| async {
        let chunk = response.chunk().await.map_err(|error| broken(response.url(), error))?;
        Ok(chunk.map(|chunk| (chunk, response)))
    });
    let mut streamed = http::Response::new(chunks.boxed());
    (*streamed.status_mut(), *streamed.headers_mut()) = (status, headers);
    streamed
}

fn broken(url: &Url, error: reqwest::Error) -> Fault {
    let error = error.without_url();
    let first: &(dyn Error + 'static) = &error;
    let cause = iter::successors(Some(first), |&error| error.source()).last().unwrap_or(first);
    if let Some(refusal) = cause.downcast_ref::<Fault>() {
        return refusal.clone();
    }
    if error.is_connect() {
        let fault = Fault::before(format!("{} could not be reached: {cause}.", who(url)));
        return Fault { timed_out: error.is_timeout(), ..fault };
    }
    Fault::during(format!("{} broke off before its reply was complete.", who(url)))
}
