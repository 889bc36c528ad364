//! Forms that arrive twice, after a double tap or a step back.

use std::time::Duration;

use http::header;
use senn_core::{Code, Digest, Problem};
use senn_store::{Claimed, ReplayKey};

use crate::reply::{self, PageResult};
use crate::visit::Owner;

/// Longer than a request can run.
pub const WORK_TIME: Duration = Duration::from_secs(30);

/// Does `work` once for each showing of a form. A repeat waits for the first, and leads where that did.
pub async fn form(owner: &Owner<'_>, work: impl Future<Output = PageResult>) -> PageResult {
    if owner.form().get("nonce").is_none() {
        return work.await;
    }
    let request = &owner.visit.request;
    let sent = Digest::of([request.uri().path().as_bytes(), request.body()].concat());
    let mut first = None;
    let work = async {
        let response = first.insert(work.await?);
        let location = response.headers().get(header::LOCATION);
        Ok(location.and_then(|it| it.to_str().ok()).map(String::from))
    };
    let location = keyed(owner, (&sent.to_string(), sent), work).await?;
    first.map_or_else(|| reply::redirect(&location.unwrap_or_default()), Ok)
}

/// What `work` gave the first time for `key`, where it gave anything. It is none if that was
/// for another `request`.
pub async fn keyed(
    owner: &Owner<'_>,
    (key, request): (&str, Digest),
    work: impl Future<Output = Result<Option<String>, Problem>>,
) -> Result<Option<String>, Problem> {
    let (store, key) = (owner.store(), replay_key(owner, key));
    let claim = match store.claim(key, request, store.now() + WORK_TIME).await? {
        Claimed::Granted(claim) => claim,
        Claimed::Answered(outcome) => return Ok(Some(outcome)),
        Claimed::OtherRequest => return Ok(None),
        Claimed::StillRunning => {
            return Err(Problem::new(Code::InProgress, "The form is being sent."));
        }
    };
    let outcome = work.await;
    // The work is done, so its outcome goes out even if a repeat will not find it.
    match &outcome {
        Ok(Some(outcome)) => store.answer_claim(&claim, outcome).await.ok(),
        _ => store.release_claim(&claim).await.ok(),
    };
    outcome
}

/// Whether [`keyed`] holds an outcome for `key`.
pub async fn is_done(owner: &Owner<'_>, key: &str) -> Result<bool, Problem> {
    Ok(owner.store().response(replay_key(owner, key)).await?.is_some())
}

/// The outcome that [`keyed`] holds for `key`.
pub async fn outcome(owner: &Owner<'_>, key: &str) -> Result<Option<String>, Problem> {
    Ok(owner.store().response(replay_key(owner, key)).await?)
}

fn replay_key(owner: &Owner, key: &str) -> ReplayKey {
    ReplayKey::new(owner.principal().payer(), "console", key)
}
