//! A deleted workspace leaves nothing. The roles name every kind of item and object that a function
//! can write, so a new kind fails here until this workspace has one of it.

use std::collections::BTreeSet;

use serde_json::json;

use super::snapshot::start;
use super::workspace::fill;
use crate::gateway::protected::Protected;
use crate::harness::{Farm, NOTE, QUESTION, World, text};
use crate::template::file::Template;

/// The starts of the partition keys and the objects' keys that the template names.
fn prefixes() -> BTreeSet<String> {
    let template = Template::load().0.to_string();
    let prefixes = template.split('"').filter_map(|text| {
        let start = text.strip_suffix('*')?;
        start.strip_prefix("${Bucket.Arn}/").or(start.ends_with('#').then_some(start))
    });
    prefixes.filter(|prefix| !["", "OPERATOR#"].contains(prefix)).map(Into::into).collect()
}

/// Every item and object, each after its key.
async fn everything(world: &World) -> BTreeSet<String> {
    let items = world.items("").await.into_iter();
    let items = items.map(|item| format!("{} {item}", text(&item["pk"]["S"])));
    let objects = world.objects("").await.into_iter();
    let all = items.chain(objects.map(|(key, bytes)| format!("{key} {bytes:?}")));
    // The operator's credential counts the requests of this test.
    all.filter(|entry| !entry.contains(r#"{"S":"operator"}"#)).collect()
}

async fn fill_with_everything(world: &World, farm: &Farm) {
    start(&farm.owner, 1).await.ok();
    fill(farm).await;
    world.put_object(&format!("inbox/{}/heu.md", farm.id), NOTE).await;
    world.accept_events().await;
    farm.agent.research(QUESTION).await.ok();
    farm.owner.start_upload("offen.md", NOTE).await.ok();
    farm.owner.post("/owner/console-links", json!({})).await.ok();
    let upstream = Protected::start();
    let mut fields = upstream.by_credentials();
    fields["slug"] = "meteo".into();
    farm.owner.host("remote", fields).await.call("whoami", json!({})).await;
    farm.owner.post("/owner/reindex", json!({})).await.ok();
}

#[tokio::test]
async fn a_workspace_with_every_kind_of_data_is_revoked_at_once_and_then_leaves_nothing() {
    let (world, other) = World::with_farm().await;
    other.agent.ingest("klauen.md", NOTE).await;
    let before = everything(&world).await;

    let farm = world.operator().create_farm().await;
    fill_with_everything(&world, &farm).await;
    let own = &everything(&world).await - &before;
    let lacks = |prefix: &String| !own.iter().any(|entry| entry.starts_with(prefix));
    assert_eq!(Vec::from_iter(prefixes().into_iter().filter(lacks)), [""; 0], "add one of each");

    world.operator().delete(&format!("/owner/workspaces/{}", farm.id)).await.ok();
    let left = &everything(&world).await - &before;
    assert!(!left.iter().any(|entry| entry.starts_with("CREDENTIAL#")), "{left:?}");
    farm.owner.get("/owner/backup").await.problem(401, "invalid_token");
    farm.agent.get("/documents").await.problem(401, "invalid_token");

    // Only the sweeper's own notes are left. It comes again, for requests that were under way.
    world.sweep_after(60).await;
    world.work().await;
    let left = &everything(&world).await - &before;
    assert!(left.iter().all(|note| note.starts_with("LITTER#")), "{left:#?}");
    world.sweep_after(60 * 60).await;
    assert_eq!(everything(&world).await, before);
}
