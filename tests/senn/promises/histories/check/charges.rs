//! Promises 1 and 2.

use senn_store::EntryKind;

use super::super::actors::RESTORE_ITEMS;
use super::super::history::{History, Request};
use super::super::script::Action;
use super::{Verdict, require};

/// The credits of each charge that a request made, whenever it landed.
fn charges(history: &History, request: &Request) -> Vec<i64> {
    let entries = history.writes_of("LEDGER").filter(|write| request.made(write.actor, write.sent));
    let charges = entries.filter(|write| write.item["kind"] == "charge");
    charges.map(|write| write.item["charge"]["credits"].as_i64().unwrap()).collect()
}

fn with_same_key<'a>(history: &'a History, request: &Request) -> impl Iterator<Item = &'a Request> {
    let (key, request_ends) = (request.action.key(), request.steps.end);
    // A key is erased with its workspace, and so is whatever is charged after that.
    let erasure = history.writes_of("LITTER").find(|write| write.item["remains"] == "workspace");
    let erased = erasure.map_or(usize::MAX, |write| write.step);
    let is_remembered = move |other: &Request| request_ends.max(other.steps.end) < erased;
    history
        .requests
        .iter()
        .filter(move |other| key.is_some() && other.action.key() == key && is_remembered(other))
}

pub fn once_for_a_key(history: &History) -> Verdict {
    history.requests.iter().try_for_each(|request| {
        let count = with_same_key(history, request).flat_map(|r| charges(history, r)).count();
        require(count <= 1, || format!("{:?} was charged {count} times", request.action))
    })
}

pub fn one_answer_for_a_key(history: &History) -> Verdict {
    for request in &history.requests {
        let (step, mut others) = (request.steps.end, with_same_key(history, request));
        if request.status() == Some(409) {
            let has_rival = others.any(|other| other.action != request.action);
            require(has_rival, || format!("the 409 of step {step} had no other body"))?;
        } else if let Some(reply) = request.success() {
            let differs = |other: &Request| {
                other
                    .success()
                    .is_some_and(|o| o.body != reply.body || other.action != request.action)
            };
            require(!others.any(differs), || format!("step {step} is not its key's only answer"))?;
        }
    }
    Ok(())
}

pub fn only_for_results(history: &History) -> Verdict {
    // A restore charges as each document is stored, whatever becomes of the request. The sum is checked below.
    for request in history.requests.iter().filter(|request| request.path != RESTORE_ITEMS) {
        let is_refusal = |reply: &crate::harness::Reply| reply.json()["refused"] == true;
        let price = match request.path.as_str() {
            // A refusal is free, and of a request without a reply nobody knows whether it was one.
            "/chat/ask"
                if request.success().map_or(charges(history, request) == [0], is_refusal) =>
            {
                Some(0)
            }
            "/chat/ask" | "/training" | "/owner/documents" => Some(1),
            "/research" => Some(10),
            _ => None,
        };
        let (step, charged) = (request.steps.end, charges(history, request));
        let due = price.filter(|_| request.success().is_some() && !request.is_replay());
        let is_right = charged == due.as_slice()
            || (is_in_doubt(history, request) && charged == price.as_slice());
        require(is_right, || format!("the request that ends at step {step} cost {charged:?}"))?;

        let mut same_key =
            history.requests.iter().filter(|other| other.action.key() == request.action.key());
        let is_paid = request.action.key().is_some()
            && same_key.any(|other| !charges(history, other).is_empty());
        let is_free = matches!(request.action, Action::Write { .. });
        require(!request.is_replay() || is_paid || is_free, || {
            format!("step {step} replays no charge")
        })?;
    }
    Ok(())
}

/// Whether Senn could not learn if it had charged: its process stopped, or the store did not take
/// the void entry either. A retry with the same key then gets the result, if there is one.
fn is_in_doubt(history: &History, request: &Request) -> bool {
    let last = history.inquiries.iter().rfind(|(actor, step, _)| request.made(*actor, *step));
    request.reply.is_none() || last.is_some_and(|(_, _, is_answered)| !is_answered)
}

fn spent(history: &History, counts: impl Fn(bool) -> bool) -> i64 {
    let entries = history.ledger.iter().filter(|entry| counts(entry.charge.payer.token.is_some()));
    let credits = entries.map(|entry| match entry.kind {
        EntryKind::Charge => entry.charge.credits.0,
        EntryKind::Refund => -entry.charge.credits.0,
        EntryKind::ModelUse | EntryKind::Void => 0,
    });
    credits.sum()
}

pub fn ledger_adds_up(history: &History) -> Verdict {
    if history.erases_its_workspace() {
        return Ok(());
    }
    let count = |kind, pointer, value: &str| {
        let lives = history.lives(kind).into_values();
        let has = |item: &serde_json::Value| item.pointer(pointer).is_some_and(|v| v == value);
        lives.filter(|life| life.iter().any(|write| has(&write.item))).count() as i64
    };
    let asks = history.requests.iter().filter(|r| matches!(r.action, Action::Ask { .. }));
    // A refusal is noted with no credits, which `only_for_results` checks.
    let charged = asks.flat_map(|request| charges(history, request));
    let answers = charged.filter(|credits| *credits > 0).count() as i64;
    let results = answers
        + count("DOCUMENT", "/document/processing_step", "ready")
        + 10 * count("REPORT", "/status", "succeeded");
    let spent = spent(history, |_| true);
    // A job that never ends is the third promise's breach.
    let has_open_job = history.items().any(|write| write.kind == "JOB");
    require(spent == results || has_open_job, || format!("{spent} were spent on {results}"))
}

pub fn cap_holds(history: &History) -> Verdict {
    let Some(cap) = history.script.credits else {
        let is_refused = history.requests.iter().any(|request| request.status() == Some(402));
        return require(!is_refused, || "a token without a cap got 402".into());
    };
    if history.erases_its_workspace() {
        return Ok(());
    }
    let (spent, left) = (spent(history, |by_token| by_token), history.credits_left);
    require(spent <= cap && left == Some(cap - spent), || {
        format!("of {cap} credits, {spent} are spent and {left:?} left")
    })
}
