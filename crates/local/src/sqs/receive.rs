//! `ReceiveMessage`: long polling, turns between groups, and the move to a dead-letter queue.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::OptionalExtension;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::Sqs;
use super::acknowledge::receipt_handle;
use super::context::Context;
use super::error::{SqsError, within};
use super::queue::{Queue, RedrivePolicy, VISIBILITY_SECONDS, WAIT_SECONDS};
use super::send::body_digest;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct ReceiveMessage {
    queue_url: String,
    max_number_of_messages: Option<i64>,
    visibility_timeout: Option<i64>,
    wait_time_seconds: Option<i64>,
    #[serde(default)]
    attribute_names: Vec<String>,
    #[serde(default)]
    message_system_attribute_names: Vec<String>,
}

enum Attempt {
    Received(Vec<Value>),
    Empty { longest_wait: Duration, until_next_visible: Option<Duration> },
}

struct Message {
    id: String,
    group: String,
    sent_at: i64,
    receive_count: i64,
    first_received_at: Option<i64>,
    body: String,
}

pub(super) async fn long_poll(sqs: &Sqs, input: ReceiveMessage) -> Result<Value, SqsError> {
    let input = Arc::new(input);
    let started = Instant::now();
    loop {
        // Listening starts before the attempt, so that a send between the two is not missed.
        let arrival = sqs.arrivals.notified();
        let input = Arc::clone(&input);
        match sqs.transact(move |context| attempt(context, &input)).await? {
            Attempt::Received(messages) => return Ok(json!({ "Messages": messages })),
            Attempt::Empty { longest_wait, until_next_visible } => {
                let (now, deadline) = (Instant::now(), started + longest_wait);
                if now >= deadline {
                    return Ok(json!({}));
                }
                let wake_at =
                    until_next_visible.map_or(deadline, |pause| deadline.min(now + pause));
                let _ = timeout_at(wake_at, arrival).await;
            }
        }
    }
}

fn attempt(context: &Context, input: &ReceiveMessage) -> Result<Attempt, SqsError> {
    let mut queue = Queue::at(context, &input.queue_url)?;
    let limit = within("MaxNumberOfMessages", input.max_number_of_messages.unwrap_or(1), 1..=10)?;
    let wait = input.wait_time_seconds.unwrap_or(queue.settings.wait_seconds);
    let wait = within("WaitTimeSeconds", wait, WAIT_SECONDS)?;
    let visibility = input.visibility_timeout.unwrap_or(queue.settings.visibility_seconds);
    let hidden_until =
        context.now + within("VisibilityTimeout", visibility, VISIBILITY_SECONDS)? * 1000;

    queue.drop_expired_messages(context)?;
    let messages = take_messages(context, &mut queue, limit as usize, hidden_until)?;
    if messages.is_empty() {
        return Ok(Attempt::Empty {
            longest_wait: Duration::from_secs(wait.unsigned_abs()),
            until_next_visible: until_next_visible(context, &queue)?,
        });
    }
    Ok(Attempt::Received(messages.iter().map(|message| describe(message, input)).collect()))
}

fn take_messages(
    context: &Context,
    queue: &mut Queue,
    limit: usize,
    hidden_until: i64,
) -> Result<Vec<Message>, SqsError> {
    let mut messages = Vec::new();
    while messages.len() < limit {
        let Some(mut message) = next_in_turn(context, queue)? else {
            break;
        };
        if let Some(redrive) = &queue.settings.redrive
            && message.receive_count >= redrive.max_receive_count
        {
            move_to_dead_letter_queue(context, &message, redrive)?;
            continue;
        }
        message.receive_count += 1;
        message.first_received_at.get_or_insert(context.now);
        // Hidden for good at first: a timeout of zero would let this batch take it again.
        mark_received(context, &message, i64::MAX)?;
        queue.last_served_group.clone_from(&message.group);
        messages.push(message);
    }
    for message in &messages {
        mark_received(context, message, hidden_until)?;
    }
    if !messages.is_empty() {
        context
            .connection
            .prepare_cached("UPDATE queues SET last_served_group = ?2 WHERE name = ?1")?
            .execute((&queue.name, &queue.last_served_group))?;
    }
    Ok(messages)
}

/// Groups take turns in the order of their names, so that one's backlog delays no other.
fn next_in_turn(context: &Context, queue: &Queue) -> Result<Option<Message>, SqsError> {
    // No group holds a space, so this sorts right after the last one served.
    let next_group = format!("{} ", queue.last_served_group);
    match first_visible(context, queue, &next_group)? {
        Some(message) => Ok(Some(message)),
        None => first_visible(context, queue, ""),
    }
}

fn first_visible(
    context: &Context,
    queue: &Queue,
    from_group: &str,
) -> Result<Option<Message>, SqsError> {
    let mut statement = context.connection.prepare_cached(
        "SELECT id, group_id, sent_at, receive_count, first_received_at, body
         FROM messages INDEXED BY messages_by_group
         WHERE queue = ?1 AND group_id >= ?2 AND visible_at <= ?3
         ORDER BY group_id, visible_at LIMIT 1",
    )?;
    let message = statement.query_row((&queue.name, from_group, context.now), |row| {
        let (id, group, sent_at, receive_count, first_received_at, body) = row.try_into()?;
        Ok(Message { id, group, sent_at, receive_count, first_received_at, body })
    });
    Ok(message.optional()?)
}

fn mark_received(context: &Context, message: &Message, hidden_until: i64) -> Result<(), SqsError> {
    let handle = receipt_handle(&message.id, message.receive_count);
    context
        .connection
        .prepare_cached(
            "UPDATE messages
             SET visible_at = ?2, receive_count = ?3, first_received_at = ?4, receipt_handle = ?5
             WHERE id = ?1",
        )?
        .execute((
            &message.id,
            hidden_until,
            message.receive_count,
            message.first_received_at,
            handle,
        ))?;
    Ok(())
}

/// As on AWS, the message keeps its id, its age and its receive count.
fn move_to_dead_letter_queue(
    context: &Context,
    message: &Message,
    redrive: &RedrivePolicy,
) -> Result<(), SqsError> {
    context
        .connection
        .prepare_cached("UPDATE messages SET queue = ?2, receipt_handle = NULL WHERE id = ?1")?
        .execute((&message.id, redrive.dead_letter_queue()))?;
    context.arrivals.notify_waiters();
    Ok(())
}

fn until_next_visible(context: &Context, queue: &Queue) -> Result<Option<Duration>, SqsError> {
    let visible_at: Option<i64> = context
        .connection
        .prepare_cached("SELECT min(visible_at) FROM messages WHERE queue = ?1")?
        .query_row([&queue.name], |row| row.get(0))?;
    Ok(visible_at.map(|visible_at| Duration::from_millis(visible_at.abs_diff(context.now))))
}

fn describe(message: &Message, input: &ReceiveMessage) -> Value {
    let first_received_at = message.first_received_at.unwrap_or_default();
    let mut attributes = BTreeMap::from([
        ("ApproximateReceiveCount", message.receive_count.to_string()),
        ("ApproximateFirstReceiveTimestamp", first_received_at.to_string()),
        ("SentTimestamp", message.sent_at.to_string()),
    ]);
    if !message.group.is_empty() {
        attributes.insert("MessageGroupId", message.group.clone());
    }
    attributes.retain(|name, _| {
        let mut wanted = input.attribute_names.iter().chain(&input.message_system_attribute_names);
        wanted.any(|wanted| wanted == name || wanted == "All")
    });

    let mut description = json!({
        "MessageId": message.id,
        "ReceiptHandle": receipt_handle(&message.id, message.receive_count),
        "Body": message.body,
        "MD5OfBody": body_digest(&message.body),
    });
    if !attributes.is_empty() {
        description["Attributes"] = json!(attributes);
    }
    description
}
