//! A new calendar, whose address is shown once.

use std::time::Duration;

use askama::Template;
use senn_core::owner::{CALENDAR_RESOURCE, CREATE_CALENDAR, ROTATE_TOKEN};
use senn_core::{Digest, TokenId};
use serde_json::json;

use super::apps;
use crate::once;
use crate::reply::{self, PageResult};
use crate::visit::Owner;

/// A form that comes again within this time is a double tap: nobody has subscribed to the first
/// address yet.
const DOUBLE_TAP: Duration = Duration::from_secs(10);

#[derive(Template)]
#[template(path = "calendar.html")]
struct NewCalendar<'a> {
    owner: &'a Owner<'a>,
    url: String,
}

/// Makes one calendar for each showing of the form. Its secret is not kept, so the reply is the page
/// and no redirect.
pub async fn create(owner: &Owner<'_>) -> PageResult {
    let mut path = None;
    let work = async {
        let calendar = owner.run(&CREATE_CALENDAR, json!({"name": "Kalender"})).await?;
        path = Some(calendar.path.expose().to_owned());
        Ok(Some(calendar.details.id.to_string()))
    };
    let token = match owner.form().get("nonce").map(|nonce| format!("calendar {nonce}")) {
        Some(key) => once::keyed(owner, (&key, Digest::of(&key)), work).await?,
        None => work.await?,
    };
    // After a double tap the browser has dropped the first reply, so the calendar gets another secret.
    // Later, the first may be in use.
    let is_double_tap = |id: &TokenId| owner.store().now().since(id.made_at()) < DOUBLE_TAP;
    let path = match (path, token.and_then(|id| id.parse().ok()).filter(is_double_tap)) {
        (Some(path), _) => path,
        (None, Some(id)) => {
            let secret = owner.run(&ROTATE_TOKEN, json!({"id": id})).await?.token;
            format!("{CALENDAR_RESOURCE}/{}.ics", secret.expose())
        }
        (None, None) => return reply::redirect(apps::PATH),
    };
    reply::page(&NewCalendar { owner, url: format!("{}{path}", owner.visit.origin) })
}
