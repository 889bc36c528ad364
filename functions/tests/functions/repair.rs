//! The calls of a check of the stored files, and of a repair.

use serde_json::{Value, json};

use crate::aws::OPERATOR_KEY;
use crate::farm::Farm;
use crate::request::Request;

/// Loses the objects of the changes and the reports, whose repair takes calls that nothing else makes.
pub async fn lose_and_repair(farm: &Farm<'_>) {
    for folder in ["changes", "reports"] {
        let list = format!(
            "/{}?list-type=2&prefix={folder}/{}",
            farm.deployment.resources.bucket, farm.id
        );
        let list = http::Request::get(list).body(Default::default()).unwrap();
        let list = farm.deployment.aws.services.handle(list).await.into_body();
        let list = String::from_utf8_lossy(&list);
        // The first stays, for the workspace's erasure.
        for entry in list.split("<Key>").skip(2) {
            farm.deployment.change_object("DELETE", entry.split('<').next().unwrap(), "").await;
        }
    }
    farm.call(farm.owner("GET /owner/integrity")).await;
    let mut cursor = Value::Null;
    loop {
        let page = farm.owner("POST /owner/repair").json(json!({"cursor": cursor, "yes": true}));
        cursor = farm.call(page).await["next_cursor"].take();
        if cursor.is_null() {
            break;
        }
    }
    farm.call(Request::new(OPERATOR_KEY, "GET /owner/knowledge-base/integrity")).await;
    farm.call(Request::new(OPERATOR_KEY, "POST /owner/knowledge-base/repair").json(json!({})))
        .await;
}
