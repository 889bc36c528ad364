//! The one HTTP client for URLs that users supply.

mod address;
mod client;

use std::io::Read;
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use flate2::read::MultiGzDecoder;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use http::{HeaderMap, header};
use url::Url;

pub use self::client::{Request, WebClient};
use crate::failure::Fault;

/// A reply's body, as it arrives.
pub type Body = BoxStream<'static, Result<Bytes, Fault>>;

/// How a sentence about a URL starts. The rest of a URL may be a secret.
pub fn who(url: &Url) -> String {
    format!("The server at {}", url.host_str().unwrap_or_default())
}

/// The whole of a body, unless it has more than `most_bytes`.
pub async fn read(mut body: Body, who: &str, most_bytes: usize) -> Result<Bytes, Fault> {
    let mut whole = BytesMut::new();
    while let Some(chunk) = body.try_next().await? {
        if whole.len() + chunk.len() > most_bytes {
            return Err(Fault::too_large(who, most_bytes));
        }
        whole.extend_from_slice(&chunk);
    }
    Ok(whole.freeze())
}

/// Some servers send gzip unasked. `most_bytes` holds for what it unpacks to as well.
pub fn unpacked(
    headers: &mut HeaderMap,
    body: Bytes,
    who: &str,
    most_bytes: usize,
) -> Result<Bytes, Fault> {
    let encoding =
        headers.get(header::CONTENT_ENCODING).map(|name| name.as_bytes().to_ascii_lowercase());
    if body.is_empty() || !matches!(encoding.as_deref(), Some(b"gzip" | b"x-gzip")) {
        return Ok(body);
    }
    headers.remove(header::CONTENT_ENCODING);
    let mut plain = Vec::new();
    match MultiGzDecoder::new(&*body).take(most_bytes as u64 + 1).read_to_end(&mut plain) {
        Ok(bytes) if bytes > most_bytes => Err(Fault::too_large(who, most_bytes)),
        Ok(_) => Ok(plain.into()),
        Err(_) => Err(Fault::during(format!("{who} sent a reply in gzip that is damaged."))),
    }
}

/// Gives the rest of a body a moment to end, as only then is its connection used again.
pub fn discard(body: Body) {
    const TIME: Duration = Duration::from_secs(1);
    const CHUNKS: usize = 16;
    tokio::spawn(tokio::time::timeout(TIME, body.take(CHUNKS).count()));
}
