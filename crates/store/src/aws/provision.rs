//! Creates the table, bucket and queues where there is no CloudFormation to do it.
//!
//! A test holds what this makes equal to the SAM template.

use std::collections::BTreeMap;

use aws_sdk_dynamodb::types::{
    AttributeDefinition, BillingMode, GlobalSecondaryIndex, KeySchemaElement, KeyType, Projection,
    ProjectionType, ScalarAttributeType, TimeToLiveSpecification,
};
use aws_sdk_s3::types::{
    BucketLifecycleConfiguration, Event, ExpirationStatus, FilterRule, FilterRuleName,
    LifecycleExpiration, LifecycleRule, LifecycleRuleFilter, NotificationConfiguration,
    NotificationConfigurationFilter, QueueConfiguration, S3KeyFilter,
};
use aws_sdk_sqs::types::QueueAttributeName;

use super::{Clients, Connection, Queue, Resources};
use crate::key::DUE_INDEX;
use crate::{INBOX_DAYS, INBOX_PREFIX, Result, StoreError};

/// Longer than a worker may run, or a message would come back while it is being worked on.
const VISIBILITY_SECONDS: u32 = 360;
const RECEIVES_BEFORE_DEAD_LETTER: u32 = 5;
const DAY_SECONDS: u32 = 24 * 60 * 60;

/// How the keys start of the items that count each request. Losing a minute's count to a power cut
/// is better than a sync for every read.
pub const COUNTERS: &[&str] = &["CREDENTIAL#"];
/// How the keys start of the objects that an export or a deletion puts, which a full disk must allow.
pub const URGENT_OBJECTS: &[&str] = &["downloads/", "records/", "changes/"];

/// Creates whatever is missing, and returns the names.
pub async fn provision(connection: &Connection) -> Result<Resources> {
    let (table, bucket) = ("senn".into(), "senn-data".into());
    let clients =
        Clients::new(connection.sdk_config(), Resources { table, bucket, queues: BTreeMap::new() });
    create_table(&clients).await?;
    create_bucket(&clients).await?;
    let mut queues = BTreeMap::new();
    for queue in Queue::ALL {
        let url = match queue {
            Queue::Results => create_long_lived_queue(clients.sqs(), queue.name()).await?,
            _ => create_queues(clients.sqs(), queue.name()).await?,
        };
        if queue == Queue::Inbox {
            open_inbox(&clients, queue_arn(clients.sqs(), &url).await?).await?;
        }
        queues.insert(queue, url);
    }
    Ok(Resources { queues, ..clients.resources })
}

async fn create_table(clients: &Clients) -> Result<()> {
    let (dynamodb, table) = (&clients.dynamodb, &clients.resources.table);
    let key = |name, role| KeySchemaElement::builder().attribute_name(name).key_type(role).build();
    let due = GlobalSecondaryIndex::builder()
        .index_name(DUE_INDEX)
        .key_schema(key("due_group", KeyType::Hash)?)
        .key_schema(key("due_time", KeyType::Range)?)
        .projection(Projection::builder().projection_type(ProjectionType::KeysOnly).build());
    let mut create = (dynamodb.create_table().table_name(table))
        .billing_mode(BillingMode::PayPerRequest)
        .key_schema(key("pk", KeyType::Hash)?)
        .key_schema(key("sk", KeyType::Range)?)
        .global_secondary_indexes(due.build()?);
    use ScalarAttributeType::{N, S};
    for (name, scalar) in [("pk", S), ("sk", S), ("due_group", S), ("due_time", N)] {
        let attribute = AttributeDefinition::builder().attribute_name(name).attribute_type(scalar);
        create = create.attribute_definitions(attribute.build()?);
    }
    if let Err(error) = create.send().await
        && !error.as_service_error().is_some_and(|error| error.is_resource_in_use_exception())
    {
        return Err(error.into());
    }

    let ttl = dynamodb.describe_time_to_live().table_name(table).send().await?;
    if ttl.time_to_live_description.and_then(|ttl| ttl.attribute_name).is_none() {
        let ttl = TimeToLiveSpecification::builder().attribute_name("ttl").enabled(true).build()?;
        let update = dynamodb.update_time_to_live().table_name(table);
        update.time_to_live_specification(ttl).send().await?;
    }
    Ok(())
}

async fn create_bucket(clients: &Clients) -> Result<()> {
    let (s3, bucket) = (clients.s3(), &clients.resources.bucket);
    if s3.head_bucket().bucket(bucket).send().await.is_err() {
        s3.create_bucket().bucket(bucket).send().await?;
    }
    Ok(())
}

/// Has the bucket announce the inbox's objects to a queue, and expire them.
async fn open_inbox(clients: &Clients, queue_arn: String) -> Result<()> {
    let (s3, bucket) = (clients.s3(), &clients.resources.bucket);
    let prefix = FilterRule::builder().name(FilterRuleName::Prefix).value(INBOX_PREFIX).build();
    let key = S3KeyFilter::builder().filter_rules(prefix).build();
    let target =
        (QueueConfiguration::builder().queue_arn(queue_arn).events(Event::S3ObjectCreated))
            .filter(NotificationConfigurationFilter::builder().key(key).build());
    let targets = NotificationConfiguration::builder().queue_configurations(target.build()?);
    let notify = s3.put_bucket_notification_configuration().bucket(bucket);
    notify.notification_configuration(targets.build()).send().await?;

    let rule = (LifecycleRule::builder().status(ExpirationStatus::Enabled))
        .filter(LifecycleRuleFilter::builder().prefix(INBOX_PREFIX).build())
        .expiration(LifecycleExpiration::builder().days(INBOX_DAYS).build());
    let rules = BucketLifecycleConfiguration::builder().rules(rule.build()?).build()?;
    let expire = s3.put_bucket_lifecycle_configuration().bucket(bucket);
    expire.lifecycle_configuration(rules).send().await?;
    Ok(())
}

async fn create_queues(sqs: &aws_sdk_sqs::Client, name: &str) -> Result<String> {
    use QueueAttributeName::{MessageRetentionPeriod, RedrivePolicy, VisibilityTimeout};
    let dead_letters = create_long_lived_queue(sqs, &format!("{name}-dead-letters")).await?;
    let arn = queue_arn(sqs, &dead_letters).await?;
    let redrive = serde_json::json!({
        "deadLetterTargetArn": arn,
        "maxReceiveCount": RECEIVES_BEFORE_DEAD_LETTER,
    });
    let queue = (sqs.create_queue().queue_name(name))
        .attributes(MessageRetentionPeriod, (2 * DAY_SECONDS).to_string())
        .attributes(VisibilityTimeout, VISIBILITY_SECONDS.to_string())
        .attributes(RedrivePolicy, redrive.to_string());
    queue.send().await?.queue_url.ok_or_else(incomplete)
}

/// A queue that keeps its messages for as long as SQS allows.
async fn create_long_lived_queue(sqs: &aws_sdk_sqs::Client, name: &str) -> Result<String> {
    let queue = (sqs.create_queue().queue_name(name))
        .attributes(QueueAttributeName::MessageRetentionPeriod, (14 * DAY_SECONDS).to_string());
    queue.send().await?.queue_url.ok_or_else(incomplete)
}

async fn queue_arn(sqs: &aws_sdk_sqs::Client, url: &str) -> Result<String> {
    let describe = sqs.get_queue_attributes().queue_url(url);
    let described = describe.attribute_names(QueueAttributeName::QueueArn).send().await?.attributes;
    described.and_then(|mut all| all.remove(&QueueAttributeName::QueueArn)).ok_or_else(incomplete)
}

fn incomplete() -> StoreError {
    StoreError::Broken("SQS did not name the queue that it made".into())
}
