//! A backup as the owner API gives and takes it, so that a test can change it in between.

use bytes::Bytes;
use senn_core::Digest;
use serde_json::{Value, json};

use crate::harness::{Call, Client, Reply, World, text};

/// An item, with the kind and the bytes of each file.
#[derive(Clone)]
pub struct Saved {
    pub item: Value,
    pub files: Vec<(Value, Bytes)>,
}

pub async fn save(owner: &Client) -> Vec<Saved> {
    let (saved, damage) = read_pages(owner, "/owner/backup").await;
    assert_eq!(damage, [Value::Null; 0]);
    saved
}

/// What can be read of a damaged workspace, and what cannot.
pub async fn salvage(owner: &Client) -> (Vec<Saved>, Vec<Value>) {
    read_pages(owner, "/owner/backup?salvage=true").await
}

async fn read_pages(owner: &Client, path: &str) -> (Vec<Saved>, Vec<Value>) {
    let (mut all, mut damage, mut page) = (Vec::new(), Vec::new(), owner.get(path).await.ok());
    loop {
        damage.extend(page["damage"].as_array().unwrap().clone());
        for saved in page["items"].as_array().unwrap() {
            let mut files = Vec::new();
            for file in saved["files"].as_array().unwrap() {
                files.push((file["kind"].clone(), owner.download(&file["url"]).await.body));
            }
            all.push(Saved { item: saved["item"].clone(), files });
        }
        let Some(cursor) = page["next_cursor"].as_str() else { return (all, damage) };
        page = owner.get(path).query("cursor", cursor).await.ok();
    }
}

pub fn of_kind(all: &[Saved], kind: &str) -> Vec<Saved> {
    all.iter().filter(|saved| saved.item["kind"] == kind).cloned().collect()
}

pub fn start(owner: &Client, items: usize) -> Call {
    owner.post("/owner/restore", json!({"backup": Digest::of(""), "format": 1, "items": items}))
}

pub async fn waive(world: &World, owner: &Client, items: usize) -> Reply {
    let id = text(&owner.get("/owner/workspace").await.ok()["id"]);
    let restore = json!({"backup": Digest::of(""), "items": items});
    world.operator().post(&format!("/owner/workspaces/{id}/waive-restore"), restore).await
}

/// Puts the files of `items`, and returns the body that restores them.
pub async fn upload(owner: &Client, from: usize, items: &[Saved]) -> Value {
    let mut sent = Vec::new();
    for Saved { item, files } in items {
        let mut uploads = Vec::new();
        for (kind, bytes) in files {
            let file = json!({"kind": kind, "size": bytes.len(), "sha256": Digest::of(bytes)});
            let upload = owner.post("/owner/restore/files", file).await.ok();
            assert_eq!(owner.put(&upload, bytes.clone()).await.status, 200);
            uploads.push(upload["upload_id"].clone());
        }
        sent.push(json!({"item": item, "uploads": uploads}));
    }
    json!({"backup": Digest::of(""), "from": from, "items": sent, "yes": true})
}

pub fn send(owner: &Client, body: &Value) -> Call {
    owner.post("/owner/restore/items", body.clone())
}

pub fn finish(owner: &Client) -> Call {
    owner.post("/owner/restore/finish", json!({"backup": Digest::of("")}))
}

/// Builds the index, and returns the restore's last state.
pub async fn ended(world: &World, owner: &Client) -> Value {
    finish(owner).await.ok();
    world.work().await;
    finish(owner).await.ok()
}

pub async fn restore(world: &World, owner: &Client, items: &[Saved]) {
    start(owner, items.len()).await.ok();
    waive(world, owner, items.len()).await.ok();
    send(owner, &upload(owner, 0, items).await).await.ok();
    assert_eq!(ended(world, owner).await["status"], "succeeded");
}
