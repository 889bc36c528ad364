use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Call, Deployment, NOTE, QUESTION, Reply, column};

/// Sends a request fifty times at once, and returns the one reply that they all got.
async fn fifty_at_once(call: impl Fn() -> Call) -> Reply {
    let patiently = async |_| {
        // A slow deployment may ask for a retry.
        for _ in 0..5 {
            let reply = call().key("key").await;
            if reply.status != 503 {
                return reply;
            }
        }
        panic!("the deployment stays unavailable");
    };
    let mut replies = join_all((0..50).map(patiently)).await;
    let last = replies.pop().unwrap();
    for reply in replies {
        assert_eq!((reply.status, &reply.body), (last.status, &last.body));
    }
    last
}

#[tokio::test]
async fn fifty_questions_with_one_key_give_one_answer_and_one_charge() {
    let farm = Deployment::open().farm().await;
    farm.agent.ingest("klauen.md", NOTE).await;
    assert_eq!(fifty_at_once(|| farm.agent.ask(QUESTION)).await.ok()["refused"], false);
    assert_eq!(farm.spent().await, 2);
}

#[tokio::test]
async fn fifty_documents_with_one_key_give_one_document_and_one_charge() {
    let farm = Deployment::open().farm().await;
    let accepted = fifty_at_once(|| farm.agent.train("klauen.md", NOTE)).await;
    assert_eq!(accepted.status, 202);
    let id = farm.agent.ready(&accepted.ok()).await;
    assert_eq!(column(&farm.agent.get("/documents").await.ok()["items"], "id"), [id]);
    assert_eq!(farm.spent().await, 1);
}

#[tokio::test]
async fn a_key_belongs_to_one_body_one_token_and_one_operation() {
    let farm = Deployment::open().farm().await;
    let (_, other) = farm.owner.create_token(json!({})).await;
    farm.owner.upload("pflege.md", NOTE).await;
    let first = farm.agent.ask(QUESTION).key("key").await;
    let replay = farm.agent.ask(QUESTION).key("key").await;
    assert_eq!((&replay.body, replay.header("idempotent-replayed")), (&first.body, "true"));
    farm.agent.ask("Wann?").key("key").await.problem(409, "idempotency_conflict");
    assert_eq!(farm.spent().await, 2);

    for new in [other.ask(QUESTION).key("key"), farm.agent.ask(QUESTION), farm.agent.ask(QUESTION)]
    {
        assert_ne!(new.await.ok()["message_id"], first.ok()["message_id"]);
    }
    farm.agent.train("klauen.md", NOTE).key("key").await.ok();
    assert_eq!(farm.spent().await, 6);
}

#[tokio::test]
async fn a_token_past_its_credits_gets_402_and_may_still_read_and_replay() {
    let farm = Deployment::open().farm().await;
    let (_, agent) = farm.owner.create_token(json!({"credits": 2})).await;
    agent.ingest("klauen.md", NOTE).await;
    let answer = agent.ask(QUESTION).key("key").await;

    agent.ask(QUESTION).await.problem(402, "credits_exhausted");
    agent.train("weide.md", "Weide").await.problem(402, "credits_exhausted");
    assert_eq!(agent.ask(QUESTION).key("key").await.ok(), answer.ok());
    assert_eq!(agent.found("Klauenpflege").await.len(), 1);
    assert_eq!(farm.spent().await, 2);
}

#[tokio::test]
async fn usage_says_who_spent_what() {
    let farm = Deployment::open().farm().await;
    let (id, agent) = farm.owner.create_token(json!({"name": "Claude", "credits": 10})).await;
    farm.owner.upload("klauen.md", NOTE).await;
    agent.ask(QUESTION).await.ok();
    agent.ask("Wann wurde der Traktor gekauft?").await.ok();

    let usage = farm.owner.get("/owner/usage").await.ok();
    assert_eq!(
        [&usage["credits"], &usage["answers"], &usage["documents"]],
        [2, 2, 1],
        "the refusal is free"
    );
    let tokens = usage["tokens"].as_array().unwrap();
    let of = |id| tokens.iter().find(|token| token["token_id"] == id).unwrap();
    let (owner, claude) = (of(json!(null)), of(json!(id)));
    assert_eq!([&owner["credits"], &claude["credits"], &claude["credits_left"]], [1, 1, 9]);
    assert_eq!(claude["name"], "Claude");
    for (since, credits) in [("2020-01-01", 2), ("2200-01-01", 0)] {
        let usage = farm.owner.get("/owner/usage").query("since", since).await.ok();
        assert_eq!(usage["credits"], credits);
    }
}
