//! Writes, through whatever stands between a client and the handlers.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Deployment, column, text};

#[tokio::test]
async fn a_tool_records_a_treatment_that_every_reader_sees_and_that_it_cannot_shorten() {
    let farm = Deployment::open().farm().await;
    farm.import_small_farm().await;
    let today = farm.agent.get("/releases").await.ok()["on"].take();
    let treatment = json!({
        "kind": "treatment", "title": "Mastitis", "animal": "Quitte", "product": "Ubrolexin",
        "done_date": today, "milk_withdrawal_days": 5, "meat_withdrawal_days": 10, "idempotency_key": "1",
    });
    let record = async || farm.agent.call_tool("create_work_item", treatment.clone()).await.ok();
    let written = record().await["result"]["structuredContent"].take();
    assert_eq!(record().await["result"]["structuredContent"], written);

    let withheld = farm.agent.get("/releases").await.ok();
    assert_eq!(withheld["items"][0]["verdicts"][0], written["releases"][0]["verdicts"][0]);
    let answer = farm.agent.ask("Darf ich die Milch von Quitte liefern?").await.ok();
    assert!(text(&answer["answer"]).contains("gesperrt"), "{answer}");
    let path = format!("/work-items/{}", text(&written["id"]));
    farm.agent
        .patch(&path, json!({"milk_withdrawal_days": 1}))
        .await
        .problem(403, "block_protected");
    assert_eq!(farm.agent.get(&path).await.ok()["milk_withdrawal_days"], 5);
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn only_a_token_with_both_scopes_sees_the_tools_that_write() {
    let farm = Deployment::open().farm().await;
    let writing_tools = async |scopes| {
        let (_, agent) = farm.owner.create_token(json!({"scopes": scopes})).await;
        let mut tools = agent.mcp("tools/list", json!({})).await.ok()["result"]["tools"].take();
        tools
            .as_array_mut()
            .unwrap()
            .retain(|tool| tool["annotations"]["idempotentHint"].is_boolean());
        tools
    };
    assert_eq!(writing_tools(json!(senn_core::Scope::ALL)).await, json!([]));
    assert_eq!(writing_tools(json!(["work_items.write"])).await, json!([]));
    let tools = writing_tools(json!(["work_items.write", "work_items.read"])).await;
    assert_eq!(column(&tools, "name"), ["create_work_item", "update_work_item"]);
    let hints = |at: usize| {
        ["readOnlyHint", "destructiveHint"].map(|it| tools[at]["annotations"][it].clone())
    };
    assert_eq!(json!([hints(0), hints(1)]), json!([[false, false], [false, true]]));
}

#[tokio::test]
async fn writes_at_once_all_take_effect_and_equal_keys_make_no_twins() {
    let farm = Deployment::open().farm().await;
    let writes = (0..16).map(|number| {
        let task = json!({"external_id": (number % 8).to_string(), "title": "Misten"});
        farm.agent.post("/work-items", task).spawn()
    });
    let created =
        join_all(writes).await.iter().filter(|reply| reply.ok()["created"] == true).count();
    assert_eq!((created, farm.owner.exported("work-items", "id").await.len()), (8, 8));
}
