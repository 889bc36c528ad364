//! When a message is delivered, and to whom.

use std::time::{Duration, Instant};

use aws_sdk_sqs::types::QueueAttributeName;
use bytes::Bytes;
use serde_json::json;

use crate::fixture::Fixture;
use crate::sqs::{
    attribute, counts, create_queue, messages, receive, receive_bodies, send, with_queue,
};

#[tokio::test]
async fn long_polling_wakes_on_a_send_and_at_the_end_of_a_delay() {
    let (fixture, queue) = with_queue().await;
    for delay in [0, 1] {
        let poll = tokio::spawn(messages(receive(&fixture, &queue).wait_time_seconds(20)));
        tokio::time::sleep(Duration::from_millis(50)).await;
        let started = Instant::now();
        send(&fixture, &queue, "a").delay_seconds(delay).send().await.unwrap();
        assert_eq!(poll.await.unwrap().len(), 1);
        assert!((i64::from(delay) * 990..10_000).contains(&(started.elapsed().as_millis() as i64)));
    }
}

#[tokio::test]
async fn long_polling_an_empty_queue_ends_with_nothing() {
    let (fixture, queue) = with_queue().await;
    let started = Instant::now();
    assert!(messages(receive(&fixture, &queue).wait_time_seconds(1)).await.is_empty());
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn receiving_too_often_moves_a_message_to_the_dead_letter_queue() {
    let fixture = Fixture::new();
    let dead = create_queue(&fixture, "dead").await;
    let policy = json!({ "deadLetterTargetArn": attribute(&fixture, &dead, "QueueArn").await, "maxReceiveCount": "2" });
    fixture
        .sqs
        .create_queue()
        .queue_name("jobs")
        .attributes(QueueAttributeName::RedrivePolicy, policy.to_string())
        .send()
        .await
        .unwrap();
    send(&fixture, "jobs", "poison").send().await.unwrap();

    for expected in [1, 1, 0] {
        assert_eq!(messages(receive(&fixture, "jobs").visibility_timeout(0)).await.len(), expected);
    }
    assert_eq!(receive_bodies(&fixture, &dead).await, ["poison"]);
}

#[tokio::test]
async fn releasing_messages_after_a_restart_leaves_delays_alone() {
    let (fixture, queue) = with_queue().await;
    send(&fixture, &queue, "now").send().await.unwrap();
    send(&fixture, &queue, "later").delay_seconds(900).send().await.unwrap();
    assert_eq!(receive_bodies(&fixture, &queue).await, ["now"]);

    let fixture = fixture.restart();
    assert_eq!(counts(&fixture, &queue).await, ["0", "1", "1"]);
    fixture.services.release_messages().await.unwrap();
    assert_eq!(receive_bodies(&fixture, &queue).await, ["now"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn receiving_concurrently_delivers_each_message_once() {
    let (fixture, queue) = with_queue().await;
    for number in 0..25 {
        send(&fixture, &queue, &format!("{number:02}")).send().await.unwrap();
    }
    let polls: tokio::task::JoinSet<_> =
        (0..8).map(|_| messages(receive(&fixture, &queue))).collect();
    let mut bodies: Vec<_> =
        polls.join_all().await.concat().into_iter().filter_map(|message| message.body).collect();
    bodies.sort();
    assert_eq!(bodies, (0..25).map(|number| format!("{number:02}")).collect::<Vec<_>>());
}

#[tokio::test]
async fn receiving_behind_a_large_backlog_serves_a_quiet_group_at_once() {
    let directory = tempfile::TempDir::new().unwrap();
    let services =
        senn_local::Services::open_with(directory.path(), senn_local::Options::SCRATCH).unwrap();
    let fixture = crate::fixture::Clients::signing_with(&services, "key", "secret");
    let queue = crate::sqs::create_queue(&fixture, "jobs").await;
    // Without the SDK, which takes far longer over a send than the queue does.
    let body = Bytes::from(
        json!({ "QueueUrl": queue, "MessageBody": "busy", "MessageGroupId": "busy" }).to_string(),
    );
    for _ in 0..10_000 {
        let request = http::Request::post("/").header("x-amz-target", "AmazonSQS.SendMessage");
        fixture.services.handle(request.body(body.clone()).unwrap()).await;
    }
    send(&fixture, &queue, "quiet").message_group_id("quiet").send().await.unwrap();
    assert_eq!(counts(&fixture, &queue).await, ["10001", "0", "0"]);

    let started = Instant::now();
    assert_eq!(receive_bodies(&fixture, &queue).await[..3], ["busy", "quiet", "busy"]);
    assert!(started.elapsed() < Duration::from_secs(2));
}
