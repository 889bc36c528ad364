use std::time::Duration;

use senn_core::{Clock, Credits, FileName, Ids, ModelTokens, Product, Time};
use senn_local::Services;
use senn_store::{
    Charge, Connection, Credentials, INBOX_DAYS, INBOX_PREFIX, Payer, Queue, Resources, Store,
    provision,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::file::Template;

/// What `senn serve` creates.
struct Provisioned {
    services: Services,
    connection: Connection,
    resources: Resources,
    _directory: TempDir,
}

impl Provisioned {
    async fn new() -> Self {
        let directory = TempDir::new().unwrap();
        let services = Services::open(directory.path()).unwrap();
        let connection = Connection {
            connector: services.connector(),
            region: "eu-central-2".into(),
            credentials: Credentials::new("test", "test", None, None, "test"),
            endpoint: Some("http://127.0.0.1".into()),
        };
        let resources = provision::provision(&connection).await.unwrap();
        Self { services, connection, resources, _directory: directory }
    }

    async fn call(&self, target: &str, input: Value) -> Value {
        let request = http::Request::post("/").header("x-amz-target", target);
        let response = self.services.handle(request.body(input.to_string().into()).unwrap()).await;
        assert!(response.status().is_success(), "{response:?}");
        serde_json::from_slice(response.body()).unwrap()
    }

    async fn assert_queue(&self, url: &Value, template: &Template, name: &str) -> Value {
        let input = json!({"QueueUrl": url, "AttributeNames": ["All"]});
        let made = self.call("AmazonSQS.GetQueueAttributes", input).await["Attributes"].take();
        let defaults =
            [("MessageRetentionPeriod", 345_600), ("VisibilityTimeout", 30), ("DelaySeconds", 0)];
        for (setting, default) in defaults {
            let declared = template.properties(name)[setting].as_u64().unwrap_or(default);
            let made = made[setting].as_str().map_or(default, |text| text.parse().unwrap());
            assert_eq!(declared, made, "{name}: {setting}");
        }
        made
    }
}

#[tokio::test]
async fn the_table_is_the_one_that_serve_creates() {
    let (template, local) = (Template::load(), Provisioned::new().await);
    let declared = template.properties("Table");
    let name = json!({"TableName": local.resources.table});
    let made = &local.call("DynamoDB_20120810.DescribeTable", name.clone()).await["Table"];
    assert_eq!(declared["KeySchema"], made["KeySchema"]);
    assert_eq!(declared["AttributeDefinitions"], made["AttributeDefinitions"]);
    assert_eq!(declared["BillingMode"], made["BillingModeSummary"]["BillingMode"]);

    let indexes = |table: &Value| -> Vec<_> {
        let shape =
            |index: &Value| ["IndexName", "KeySchema", "Projection"].map(|p| index[p].clone());
        table["GlobalSecondaryIndexes"].as_array().unwrap().iter().map(shape).collect()
    };
    assert_eq!(indexes(declared), indexes(made));

    let ttl = local.call("DynamoDB_20120810.DescribeTimeToLive", name).await;
    let attribute = &ttl["TimeToLiveDescription"]["AttributeName"];
    let wanted = json!({"AttributeName": attribute, "Enabled": true});
    assert_eq!(declared["TimeToLiveSpecification"], wanted);
}

#[tokio::test]
async fn the_queues_are_those_that_serve_creates() {
    let (template, local) = (Template::load(), Provisioned::new().await);
    assert_eq!(template.resources("AWS::SQS::Queue").len(), 2 * Queue::ALL.len() - 1);
    for (queue, url) in &local.resources.queues {
        if *queue == Queue::Results {
            local.assert_queue(&json!(url), &template, "ResultsQueue").await;
            continue;
        }
        let (queue, dead_letters) = (&format!("{queue:?}Queue"), &format!("{queue:?}DeadLetters"));
        let made = local.assert_queue(&json!(url), &template, queue).await;
        let redrive: Value = serde_json::from_str(made["RedrivePolicy"].as_str().unwrap()).unwrap();
        let wanted = json!({
            "deadLetterTargetArn": format!("${{{dead_letters}.Arn}}"),
            "maxReceiveCount": redrive["maxReceiveCount"],
        });
        assert_eq!(template.properties(queue)["RedrivePolicy"], wanted);

        let name = redrive["deadLetterTargetArn"].as_str().unwrap().rsplit(':').next();
        let found = local.call("AmazonSQS.GetQueueUrl", json!({"QueueName": name})).await;
        local.assert_queue(&found["QueueUrl"], &template, dead_letters).await;
    }
}

#[test]
fn the_inbox_is_the_one_that_serve_creates_and_its_queue_policy_comes_first() {
    let template = Template::load();
    let bucket = template.properties("Bucket");
    let filter = json!({"S3Key": {"Rules": [{"Name": "prefix", "Value": INBOX_PREFIX}]}});
    assert_eq!(
        bucket["NotificationConfiguration"]["QueueConfigurations"],
        json!([{"Event": "s3:ObjectCreated:*", "Queue": "${InboxQueue.Arn}", "Filter": filter}])
    );
    let rule = &bucket["LifecycleConfiguration"]["Rules"][0];
    assert_eq!(rule["Prefix"], INBOX_PREFIX);
    assert_eq!(rule["ExpirationInDays"], INBOX_DAYS);
    assert_eq!(template.0["Resources"]["Bucket"]["DependsOn"], "InboxQueuePolicy");
    assert!(!template.properties("InboxQueuePolicy").to_string().contains("${Bucket"));
}

#[test]
fn deleted_objects_are_kept_for_as_long_as_the_tables_recovery_reaches() {
    let template = Template::load();
    let bucket = template.properties("Bucket");
    assert_eq!(bucket["VersioningConfiguration"]["Status"], "Enabled");
    let days =
        &template.properties("Table")["PointInTimeRecoverySpecification"]["RecoveryPeriodInDays"];
    let rule = json!({
        "Status": "Enabled",
        "NoncurrentVersionExpiration": {"NoncurrentDays": days.as_u64().unwrap()},
        "ExpiredObjectDeleteMarker": true,
    });
    assert_eq!(bucket["LifecycleConfiguration"]["Rules"][1], rule);
}

/// The sweeper's role is held equal to what it erases.
#[test]
fn the_recovery_script_knows_all_that_is_erased_with_a_workspace() {
    const NOT_WORTH_RECOVERING: [&str; 8] =
        ["UPSTREAM", "REPLAY", "MESSAGE", "SESSION", "CALL", "ARRIVAL", "NOTICE", "inbox"];
    let role = Template::load().properties("SweeperRole").to_string();
    let patterns = role.split('"').filter(|text| !text.contains('$'));
    let erased = patterns.filter_map(|text| text.strip_suffix("#*").or(text.strip_suffix("/*")));
    let mut names: Vec<_> = erased.filter(|name| *name != "records").map(String::from).collect();
    names.extend(senn_core::Collection::ALL.map(|collection| collection.to_string()));
    assert!(names.len() > 30);
    for name in names.iter().filter(|name| !NOT_WORTH_RECOVERING.contains(&name.as_str())) {
        assert!(
            include_str!("../../../infra/recover.py").contains(&format!("\"{name}\"")),
            "{name}"
        );
    }
}

#[test]
fn every_trigger_keeps_failed_messages_and_hides_a_batch_for_longer_than_its_worker_runs() {
    let template = Template::load();
    let mut triggers = 0;
    for function in template.functions() {
        for trigger in template.events(function, "SQS") {
            assert_eq!(trigger["FunctionResponseTypes"], json!(["ReportBatchItemFailures"]));
            let queue = trigger["Queue"].as_str().unwrap();
            let known =
                Queue::ALL.into_iter().find(|known| queue == format!("${{{known:?}Queue.Arn}}"));
            assert_eq!(trigger["BatchSize"], known.unwrap().batch_size());
            let queue =
                template.properties(queue.trim_start_matches("${").trim_end_matches(".Arn}"));
            let timeout = template.setting(function, "Timeout").as_u64().unwrap();
            assert!(timeout < queue["VisibilityTimeout"].as_u64().unwrap(), "{function}");
            triggers += 1;
        }
    }
    assert_eq!(triggers, Queue::ALL.len() - 1, "each queue but that of results has a worker");
}

#[tokio::test]
async fn a_lease_lasts_as_long_as_the_worker_may_run() {
    let (local, clock) = (Provisioned::new().await, Clock::manual(Time::from_millis(0)));
    let store =
        Store::new(&local.connection, local.resources.clone(), clock.clone(), Ids::seeded(1));
    let payer = Payer { workspace: store.new_id(), token: None, capped: false };
    let charge = Charge { payer, product: Product::Document, credits: Credits(1) };
    let name = FileName::new("weide.md").unwrap();
    let original = store.put_original(payer.workspace, name, "Weide".into()).await.unwrap();
    let plan = store.plan_acceptance(&original, charge).await.unwrap().unwrap();
    store.settle(charge, ModelTokens::default(), None, "", plan.effects).await.unwrap();
    assert!(store.lease(plan.ticket).await.unwrap().is_some());

    let timeout = Template::load().setting("TrainingWorker", "Timeout").as_u64().unwrap();
    assert_eq!(*Template::load().setting("ResearchWorker", "Timeout"), timeout);
    clock.advance(Duration::from_secs(timeout - 1));
    assert!(store.lease(plan.ticket).await.unwrap().is_none());
    clock.advance(Duration::from_secs(1));
    assert!(store.lease(plan.ticket).await.unwrap().is_some());
}
