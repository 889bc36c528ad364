//! The functions answer the events that AWS sends.

use std::collections::BTreeSet;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use senn_core::{ENDPOINTS, agent, owner};
use serde_json::{Value, json};

use crate::aws::OPERATOR_KEY;
use crate::deployment::{Deployment, binary};
use crate::farm::{Farm, HOOF_CARE, QUESTION};
use crate::gateway::create_platform_server;
use crate::request::{Reply, Request, text};
use crate::template::Template;

fn sample(function: &str) -> String {
    let path = format!("{}/../infra/events/{function}.json", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
fn the_template_deploys_every_binary() {
    let template = Template::load();
    let deployed: BTreeSet<_> = template
        .functions()
        .into_iter()
        .map(|name| format!("{}.rs", binary(&template, name)))
        .collect();
    let sources = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/bin")).unwrap();
    assert_eq!(
        deployed,
        sources.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    );
}

#[tokio::test]
async fn every_operation_is_routed_to_a_function_that_serves_it() {
    let deployment = Deployment::new().await;
    for row in agent::OPERATIONS.iter().chain(owner::OPERATIONS) {
        let line = format!("{} {}", row.method, row.path.replace(['{', '}'], ""));
        let reply = deployment.send(Request::new("unknown", &line)).await;
        assert_eq!((reply.status, &reply.body["code"]), (401, &json!("invalid_token")), "{line}");
        assert!(text(&reply.headers, "www-authenticate").starts_with("Bearer"));
    }
    for (method, path) in &ENDPOINTS {
        let line = format!("{method} {}", path.replace(['{', '}'], ""));
        let reply = deployment.send(Request::new("unknown", &line)).await;
        assert!([200, 401].contains(&reply.status), "{path}: {reply:?}");
    }
}

#[tokio::test]
async fn an_unknown_path_or_method_gets_a_problem() {
    let deployment = Deployment::new().await;
    let cases = [
        ("GET /cows", 404, None),
        ("GET /owner/cows", 404, None),
        ("GET /chat/ask", 405, Some("POST")),
        ("GET /mcp/folder/slug", 405, Some("POST")),
        ("GET /owner/gateway/cows", 404, None),
        ("PUT /owner/usage", 405, Some("GET")),
    ];
    for (line, status, allow) in cases {
        let reply = deployment.send(Request::new("unknown", line)).await;
        assert_eq!((reply.status, reply.headers["allow"].as_str()), (status, allow), "{line}");
        assert_eq!(reply.headers["content-type"], "application/problem+json");
    }
}

#[tokio::test]
async fn both_payload_formats_and_any_stage_reach_the_same_route() {
    let deployment = Deployment::new().await;
    let farm = Farm::new(&deployment, "Hof").await;
    farm.train("klauen.md", HOOF_CARE).await;
    let cases = [
        ("Search", farm.agent("GET /search?q=Klauenpflege&limit=1"), "items"),
        ("Ask", farm.ask(QUESTION), "sources"),
    ];
    for (function, request, passages) in cases {
        for stage in ["$default", "prod", "search"] {
            for event in [request.v2(stage), request.v1(stage, true), request.v1(stage, false)] {
                let reply = Reply::new(deployment.invoke(function, &event).await);
                assert_eq!(reply.body[passages][0]["file_name"], "klauen.md", "{event}: {reply:?}");
            }
        }
    }
}

#[tokio::test]
async fn an_unescaped_query_is_read_as_it_was_meant() {
    let deployment = Deployment::new().await;
    let farm = Farm::new(&deployment, "Hof").await;
    farm.train("klauen.md", HOOF_CARE).await;
    for words in ["Kühe", "alle \"Kühe\"", "<#1> {a|b} [^`\\] 100% Kühe"] {
        let request = farm.agent(&format!("GET /search?q={words}"));
        for event in [request.v2("$default"), request.v1("$default", false)] {
            let hits = Reply::new(deployment.invoke("Search", &event).await).success();
            assert_eq!(hits["items"][0]["file_name"], "klauen.md", "{event}");
        }
    }
}

#[tokio::test]
async fn a_base64_body_is_the_same_request_as_its_text() {
    let deployment = Deployment::new().await;
    let farm = Farm::new(&deployment, "Hof").await;
    let request = farm.post("kühe.md", HOOF_CARE).idempotency_key("once");
    let first = farm.call(request.clone()).await;
    for mut event in [request.v2("$default"), request.v1("$default", false)] {
        event["body"] = json!(BASE64_STANDARD.encode(text(&event, "body")));
        event["isBase64Encoded"] = json!(true);
        assert_eq!(Reply::new(deployment.invoke("StartTraining", &event).await).success(), first);
    }
}

#[tokio::test]
async fn a_batch_reports_only_its_failed_messages_and_they_succeed_when_sent_again() {
    let deployment = Deployment::new().await;
    let farm = Farm::new(&deployment, "Hof").await;
    let mut batch: Value = serde_json::from_str(&sample("TrainingWorker")).unwrap();
    let (mut documents, mut messages) = (Vec::new(), Vec::new());
    for name in ["first", "second", "third"] {
        let accepted = farm.call(farm.post(name, HOOF_CARE)).await;
        let ticket = json!({"workspace": farm.id, "job": accepted["job_id"]});
        let mut message = batch["Records"][0].clone();
        (message["messageId"], message["body"]) = (json!(name), json!(ticket.to_string()));
        documents.push(accepted);
        messages.push(message);
    }
    batch["Records"] = json!(messages);

    deployment.aws.fail_calls_with(documents[1]["document_id"].as_str());
    let response = deployment.invoke("TrainingWorker", &batch).await;
    deployment.aws.fail_calls_with(None);
    assert_eq!(response, json!({"batchItemFailures": [{"itemIdentifier": "second"}]}));
    for (accepted, step) in documents.iter().zip(["ready", "queued", "ready"]) {
        assert_eq!(farm.step(accepted).await, step);
    }

    batch["Records"][0]["body"] = json!("no ticket");
    let response = deployment.invoke("TrainingWorker", &batch).await;
    assert_eq!(response, json!({"batchItemFailures": [{"itemIdentifier": "first"}]}));
    assert_eq!(farm.step(&documents[1]).await, "ready");
}

#[tokio::test]
async fn every_function_answers_its_sample_event_and_logs_no_secret() {
    let deployment = Deployment::new().await;
    let farm = Farm::new(&deployment, "Hof").await;
    let document = farm.train("klauen.md", HOOF_CARE).await;
    let job = text(&farm.call(farm.research(QUESTION)).await, "job_id");
    let server = create_platform_server(&farm).await;
    for function in deployment.template.functions() {
        let event = sample(function)
            .replace("/mcp/FOLDER_KEY/SLUG", &server)
            .replace("senn_agent_REPLACE_ME", &farm.token)
            .replace("senn_owner_REPLACE_ME", &farm.owner_key)
            .replace("JOB_ID", &job)
            .replace("DOCUMENT_ID", &document);
        let response = deployment.invoke(function, &serde_json::from_str(&event).unwrap()).await;
        if !deployment.template.events(function, "HttpApi").is_empty() {
            let body = Reply::new(response).success();
            assert!(body["error"].is_null() && body["result"]["isError"] != true, "{body}");
        } else if !deployment.template.events(function, "SQS").is_empty() {
            assert_eq!(response, json!({"batchItemFailures": []}));
        } else if function == "Runner" {
            // By default no program is allowed.
            assert!(text(&response["Err"], "message").contains("is not allowed"), "{response}");
        }
    }
    let log = deployment.log();
    assert!(log.contains("invocation-"), "the log names each request's id");
    for private in [&farm.token, &farm.owner_key, OPERATOR_KEY, "Klauenpflege"] {
        assert!(!log.contains(private), "{private} is in the log");
    }
}

#[tokio::test]
async fn operations_faults_and_overdue_jobs_give_the_metrics_that_the_alarms_watch() {
    let deployment = Deployment::new().await;
    let farm = Farm::new(&deployment, "Hof").await;
    assert_eq!(deployment.send(farm.agent("GET /documents/unknown")).await.status, 404);
    deployment.aws.fail_calls_with(Some("HEAD#"));
    assert!(deployment.send(farm.agent("GET /animals")).await.status >= 500);
    deployment.aws.fail_calls_with(None);
    let hour = std::time::Duration::from_secs(3600);
    deployment.backdate(hour, farm.post("spät.md", HOOF_CARE)).await;
    deployment.invoke("Sweeper", &json!({})).await;

    let values = |alarm: &str, operation: Option<&str>| -> Vec<u64> {
        let name = deployment.template.properties(alarm)["MetricName"].as_str().unwrap_or(alarm);
        let wanted = json!(["Senn/senn", [Vec::from_iter(operation.map(|_| "Operation"))], name]);
        let log = deployment.log();
        let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let fitting = lines.filter(|line| {
            let said = &line["_aws"]["CloudWatchMetrics"][0];
            json!([said["Namespace"], said["Dimensions"], said["Metrics"][0]["Name"]]) == wanted
                && line["Operation"].as_str() == operation
        });
        fitting.map(|line| line[name].as_u64().unwrap()).collect()
    };
    assert_eq!(values("Duration", Some("get_document")).len(), 1);
    assert_eq!(values("FaultsAlarm", None), [1]);
    assert_eq!(values("FaultsAlarm", Some("list_animals")), [1]);
    assert!(matches!(values("StuckJobsAlarm", None)[..], [age] if age >= 3600));
}

#[tokio::test]
async fn the_price_parameters_set_what_is_charged() {
    let mut deployment = Deployment::new().await;
    deployment.references.insert("AnswerPrice".into(), "3".into());
    deployment.references.insert("DocumentPrice".into(), "20".into());
    deployment.references.insert("ReportPrice".into(), "100".into());
    let farm = Farm::new(&deployment, "Hof").await;
    farm.train("klauen.md", HOOF_CARE).await;
    farm.call(farm.ask(QUESTION)).await;
    farm.call(farm.upload("kopie.md", HOOF_CARE).await).await;
    farm.call(farm.research(QUESTION)).await;
    assert_eq!(farm.call(farm.owner("GET /owner/usage")).await["credits"], 143);
}
