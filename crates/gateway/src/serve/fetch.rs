//! `resources/read` and `prompts/get`, which go to the upstream each time.

use senn_api::mcp::Unfetched;
use senn_core::Problem;
use senn_core::gateway::{Fetch, Outcome};
use senn_upstream::Failure;

use super::Visit;
use super::bundle::Location;
use super::route::Route;
use crate::shorten;

/// JSON-RPC's codes for bad arguments, and for a resource that is not there.
const REFUSALS: [i64; 2] = [-32602, -32002];
const ERROR_CHARS: usize = 1_000;

type Fetched = (Result<String, Unfetched>, Outcome);

impl Visit {
    pub(super) async fn fetch_and_log(&self, fetch: Fetch) -> Result<String, Unfetched> {
        let method = fetch.method();
        let failed = |problem: Problem| (Err(Unfetched::Failed(problem.detail)), Outcome::Error);
        let (fetched, outcome) = self.try_fetch(fetch).await.unwrap_or_else(failed);
        // A URI is the caller's own text.
        self.log(Some(method.into()), outcome).await;
        fetched
    }

    async fn try_fetch(&self, fetch: Fetch) -> Result<Fetched, Problem> {
        let unknown = Ok((Err(Unfetched::Unknown), Outcome::Refused));
        let (kind, name) = fetch.subject();
        let Some(location) = self.server.locate(kind, name).await? else { return unknown };
        let Location { server, name, .. } = &location;
        // A server may have resources that it does not list, and no such prompts.
        let offers = server.offers().await?;
        let is_offered = offers.list(kind).is_some_and(|listed| {
            matches!(fetch, Fetch::Resource(_)) || listed.iter().any(|prompt| prompt.name == *name)
        });
        if !is_offered || !server.patterns.keep_named(name, &[]) {
            return unknown;
        }

        let (link, visit) = (server.link().await?, &self.at(&location));
        let Route::Mcp { server: upstream, .. } = &link.route else { return unknown };
        let (gateway, fetch, mut scrubber) =
            (&server.gateway, &fetch.renamed(name.clone()), link.scrubber.clone());
        let attempt = |bearer| async move {
            let upstream = upstream.with_headers(bearer);
            gateway.upstreams.fetch(&upstream, Some(visit.token), fetch, visit.time_left()).await
        };
        Ok(match gateway.authorized(link.authorizer.as_deref(), &mut scrubber, attempt).await {
            Ok(result) => {
                let result = scrubber.json(Box::<str>::from(result).into(), false);
                (Ok(location.with_outer_uris(result).await), Outcome::Ok)
            }
            Err(Failure { message, timed_out, rejection }) => {
                let message = shorten(&scrubber.error(&message), ERROR_CHARS);
                match rejection.code.filter(|code| REFUSALS.contains(code)) {
                    Some(_) => (Err(Unfetched::Refused(message)), Outcome::Refused),
                    None if timed_out => (Err(Unfetched::Failed(message)), Outcome::Timeout),
                    None => (Err(Unfetched::Failed(message)), Outcome::Error),
                }
            }
        })
    }
}
