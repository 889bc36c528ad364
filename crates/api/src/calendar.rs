//! Lets in whoever has a calendar's URL. The log never has a request's path.

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Request, Response, StatusCode};
use senn_core::owner::{CALENDAR_PATH, CALENDAR_RESOURCE};
use senn_core::{Code, Problem};
use senn_store::{Principal, Store};

use crate::Api;
use crate::rest::{Endpoint, Parameters, Visit, response};

type Write = dyn Fn(Principal) -> BoxFuture<'static, Result<String, Problem>> + Send + Sync;

impl Api {
    /// Serves calendars. `write` gives the iCalendar text that a URL's principal may read.
    pub fn mount_calendar<Work: Future<Output = Result<String, Problem>> + Send + 'static>(
        &mut self,
        write: impl Fn(Principal) -> Work + Send + Sync + 'static,
    ) {
        let write = Box::new(move |principal| write(principal).boxed());
        let calendar = Calendar { store: self.store.clone(), write };
        self.endpoints.insert(CALENDAR_PATH, Box::new(calendar));
    }
}

struct Calendar {
    store: Store,
    write: Box<Write>,
}

impl Endpoint for Calendar {
    fn answer<'a>(
        &'a self,
        _: Request<Bytes>,
        mut parameters: Parameters,
        visit: &'a mut Visit,
    ) -> BoxFuture<'a, Result<Response<Bytes>, Problem>> {
        let answer = async move {
            visit.operation = Some("calendar");
            let secret =
                parameters.pop().map(|(_, file)| file.trim_end_matches(".ics").to_owned().into());
            visit.caller.bound_to = Some(CALENDAR_RESOURCE);
            let admitted = visit.caller.admit(&self.store, secret, 1, None).await;
            let principal = admitted.map_err(|problem| match problem.code {
                Code::InvalidToken | Code::WrongCredential => Problem::new(
                    Code::InvalidToken,
                    "This is no calendar's URL, or it is revoked. `senn calendar` makes a new one.",
                ),
                _ => problem,
            })?;
            let feed = (self.write)(principal).await?;
            Ok(response::respond(StatusCode::OK, "text/calendar; charset=utf-8", feed.into()))
        };
        answer.boxed()
    }
}
