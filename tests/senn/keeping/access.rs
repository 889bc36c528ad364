//! The ways into a fixture's workspace that last only hours or days: an app's, and a browser's.

use std::path::Path;

use senn_core::{Clock, Digest, Ids, Secret};
use senn_local::Services;
use senn_store::{Admission, Connection, Credentials, Store, provision};
use serde_json::{Value, json};

use crate::harness::{App, Client, text};

/// Signs a browser in and connects an app. The secrets open nothing but the fixture.
pub async fn grant(owner: &Client) -> Value {
    let (browser, app) = (owner.browser().await, App::register(owner).await);
    let tokens = app.refresh(&app.connect(&browser).await, &[]).await.ok();
    let session = browser.cookie.split_once('=').unwrap().1;
    json!({"at": Clock::system().now(), "session": session, "client": app.id, "tokens": tokens})
}

/// Holds all that was `granted` to work, with the clock set back to that time.
pub async fn assert_works(data_dir: &Path, granted: &Value) {
    let clock = Clock::manual(serde_json::from_value(granted["at"].clone()).unwrap());
    let store = store_in(data_dir, clock).await;
    let secret = |value| Secret::from(text(value));
    assert!(store.workspace_of_session(&secret(&granted["session"])).await.unwrap().is_some());

    let (tokens, client) = (&granted["tokens"], Digest::of(text(&granted["client"])));
    let admission = store.admit(&secret(&tokens["access_token"]), 1).await.unwrap();
    assert!(matches!(admission, Admission::Admitted(..)), "{admission:?}");
    let refresh = secret(&tokens["refresh_token"]);
    let issued = store.redeem_refresh_token(&refresh, client, None).await.unwrap().unwrap();
    assert!(issued.details.resource.unwrap().ends_with("/mcp"));
}

async fn store_in(data_dir: &Path, clock: Clock) -> Store {
    let services = Services::open(data_dir).unwrap();
    let (key_id, secret) = services.credentials();
    let connection = Connection {
        connector: services.connector(),
        region: "eu-central-2".into(),
        credentials: Credentials::new(key_id, secret, None, None, "test"),
        endpoint: Some("http://127.0.0.1".into()),
    };
    let resources = provision::provision(&connection).await.unwrap();
    Store::new(&connection, resources, clock, Ids::random())
}
