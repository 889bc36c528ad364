//! The calls of a backup and of its restore.

use std::time::Duration;

use senn_core::Digest;
use serde_json::json;

use crate::aws::OPERATOR_KEY;
use crate::farm::Farm;
use crate::request::{Request, text};

/// Copies the farm into a new workspace, and then deletes that. Its files must all be text.
pub async fn save_and_restore(farm: &Farm<'_>) {
    let (mut saved, mut line) = (Vec::new(), Some("GET /owner/backup".to_owned()));
    while let Some(request) = line {
        let page = farm.call(farm.owner(&request)).await;
        saved.extend(page["items"].as_array().unwrap().iter().cloned());
        line = page["next_cursor"].as_str().map(|next| format!("GET /owner/backup?cursor={next}"));
    }

    let (copy, backup) = (Farm::new(farm.deployment, "Kopie").await, Digest::of("backup"));
    let post = async |path: &str, body| {
        copy.call(copy.owner(&format!("POST /owner/restore{path}")).json(body)).await
    };
    post("", json!({"backup": backup, "format": 1, "items": saved.len()})).await;
    let waiver =
        Request::new(OPERATOR_KEY, &format!("POST /owner/workspaces/{}/waive-restore", copy.id));
    farm.call(waiver.json(json!({"backup": backup, "items": saved.len()}))).await;
    for (from, saved) in saved.iter().enumerate() {
        let mut uploads = Vec::new();
        for file in saved["files"].as_array().unwrap() {
            let content = farm.download(&text(file, "url")).await;
            let (size, sha256) = (content.len(), Digest::of(&content));
            let file = json!({"kind": file["kind"], "size": size, "sha256": sha256});
            let upload = post("/files", file).await;
            copy.put(&upload, &content).await;
            uploads.push(upload["upload_id"].clone());
        }
        let items = [json!({"item": saved["item"], "uploads": uploads})];
        post("/items", json!({"backup": backup, "from": from, "items": items})).await;
    }
    let mut restore = post("/finish", json!({"backup": backup})).await;
    while restore["status"] == "running" {
        farm.deployment.work().await;
        restore = post("/finish", json!({"backup": backup})).await;
    }
    assert_eq!(restore["status"], "succeeded", "{restore}");
    // The deletion is dated so far back that the next sweep finishes it.
    let deletion = Request::new(OPERATOR_KEY, &format!("DELETE /owner/workspaces/{}", copy.id));
    farm.deployment.backdate(Duration::from_secs(2 * 60 * 60), deletion).await;
}
