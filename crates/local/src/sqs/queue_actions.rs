//! `CreateQueue`, `GetQueueUrl` and `GetQueueAttributes`.

use std::collections::BTreeMap;

use bytes::Bytes;
use http::Request;
use http::uri::Authority;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::Context;
use super::error::SqsError;
use super::queue::{Queue, Settings, is_valid_name};
use crate::wire::header;

const ACCOUNT: &str = "000000000000";

/// Where the client believes the service to be, which its URLs and ARNs must agree with.
pub(super) struct Endpoint {
    origin: String,
    region: String,
}

impl Endpoint {
    pub(super) fn of(request: &Request<Bytes>) -> Endpoint {
        let scheme = request.uri().scheme_str().unwrap_or("http");
        let host =
            request.uri().authority().map(Authority::as_str).or(header(request.headers(), "host"));
        // The signature's scope reads `Credential=KEY/DATE/REGION/sqs/aws4_request`.
        let region =
            header(request.headers(), "authorization").and_then(|value| value.split('/').nth(2));
        Endpoint {
            origin: format!("{scheme}://{}", host.unwrap_or("localhost")),
            region: region.unwrap_or("us-east-1").to_owned(),
        }
    }

    fn queue_url_output(&self, name: &str) -> Value {
        json!({ "QueueUrl": format!("{}/{ACCOUNT}/{name}", self.origin) })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct CreateQueue {
    queue_name: String,
    #[serde(default)]
    attributes: BTreeMap<String, String>,
}

pub(super) fn create(
    context: &Context,
    endpoint: &Endpoint,
    input: CreateQueue,
) -> Result<Value, SqsError> {
    let name = &input.queue_name;
    if name.ends_with(".fifo") {
        return Err(SqsError::Unsupported("FIFO queues".to_owned()));
    }
    if !is_valid_name(name) {
        return Err(SqsError::InvalidParameterValue(
            "A queue's name must be 1 to 80 letters, digits, hyphens or underscores.".to_owned(),
        ));
    }
    if let Some(Queue { mut settings, .. }) = Queue::named(context, name)? {
        let before = settings.attributes();
        settings.apply(&input.attributes)?;
        if settings.attributes() != before {
            return Err(SqsError::QueueNameExists);
        }
        return Ok(endpoint.queue_url_output(name));
    }

    let mut settings = Settings::default();
    settings.apply(&input.attributes)?;
    if let Some(redrive) = &settings.redrive
        && Queue::named(context, redrive.dead_letter_queue())?.is_none()
    {
        return Err(SqsError::InvalidParameterValue(
            "The dead-letter target of RedrivePolicy does not exist.".to_owned(),
        ));
    }
    context.connection.execute(
        "INSERT INTO queues (name, settings) VALUES (?1, ?2)",
        (name, serde_json::to_string(&settings)?),
    )?;
    Ok(endpoint.queue_url_output(name))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct GetQueueUrl {
    queue_name: String,
}

pub(super) fn get_url(
    context: &Context,
    endpoint: &Endpoint,
    input: GetQueueUrl,
) -> Result<Value, SqsError> {
    let queue = Queue::named(context, &input.queue_name)?.ok_or(SqsError::QueueDoesNotExist)?;
    Ok(endpoint.queue_url_output(&queue.name))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct GetQueueAttributes {
    queue_url: String,
    #[serde(default)]
    attribute_names: Vec<String>,
}

pub(super) fn get_attributes(
    context: &Context,
    endpoint: &Endpoint,
    input: GetQueueAttributes,
) -> Result<Value, SqsError> {
    let queue = Queue::at(context, &input.queue_url)?;
    queue.drop_expired_messages(context)?;
    let (visible, in_flight, delayed): (i64, i64, i64) = context
        .connection
        .prepare_cached(
            "SELECT count(*) FILTER (WHERE visible_at <= ?2),
                    count(*) FILTER (WHERE visible_at > ?2 AND receipt_handle IS NOT NULL),
                    count(*) FILTER (WHERE visible_at > ?2 AND receipt_handle IS NULL)
             FROM messages WHERE queue = ?1",
        )?
        .query_row((&queue.name, context.now), |row| row.try_into())?;

    let mut attributes = queue.settings.attributes();
    attributes.extend([
        ("QueueArn", format!("arn:aws:sqs:{}:{ACCOUNT}:{}", endpoint.region, queue.name)),
        ("ApproximateNumberOfMessages", visible.to_string()),
        ("ApproximateNumberOfMessagesNotVisible", in_flight.to_string()),
        ("ApproximateNumberOfMessagesDelayed", delayed.to_string()),
    ]);
    let wanted = &input.attribute_names;
    let is_known =
        |name: &str| matches!(name, "All" | "RedrivePolicy") || attributes.contains_key(name);
    if let Some(unknown) = wanted.iter().find(|name| !is_known(name)) {
        return Err(SqsError::InvalidAttributeName(unknown.clone()));
    }
    attributes.retain(|name, _| wanted.iter().any(|wanted| wanted == name || wanted == "All"));
    Ok(json!({ "Attributes": attributes }))
}
