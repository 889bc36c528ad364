use serde_json::{Value, json};

use super::shell;
use crate::harness::{Deployment, text};

/// The names of the checks with one status.
fn checks(report: &Value, status: &str) -> Vec<String> {
    let all = report["Items"].as_array().unwrap().iter();
    all.filter(|check| check["Status"] == status).map(|check| text(&check["Name"])).collect()
}

#[tokio::test]
async fn with_the_operator_key_every_check_runs_and_no_workspace_is_left() {
    let deployment = Deployment::open();
    let shell = shell(&deployment).with("SENN_OPERATOR_KEY", deployment.operator.secret());
    let report = shell.data(&["doctor"]);
    assert_eq!(checks(&report, "skipped"), ["owner key", "agent token"], "{report}");
    let left = deployment.operator.get("/owner/workspaces?q=doctor-").await.ok();
    assert_eq!(left["items"], json!([]));
}

#[tokio::test]
async fn with_fewer_keys_it_says_what_it_skipped_and_costs_nothing() {
    let deployment = Deployment::open();
    let farm = deployment.farm().await;
    let (_, narrow) = farm.owner.create_token(json!({"scopes": ["ask"]})).await;
    let cases = [
        ("SENN_OWNER_KEY", farm.owner.secret(), &["owner key", "files", "job"][..]),
        ("SENN_TOKEN", narrow.secret(), &["agent token", "mcp"]),
        ("SENN_TOKEN", "", &[]),
    ];
    for (variable, secret, more) in cases {
        let report = shell(&deployment).with(variable, secret).data(&["doctor"]);
        assert_eq!(checks(&report, "passed"), [&["openapi", "routes", "challenge"], more].concat());
        assert!(checks(&report, "skipped").contains(&"model".into()));
    }
    assert_eq!(farm.spent().await, 0);
    assert_eq!(farm.agent.get("/contacts").await.ok()["items"], json!([]));
}
