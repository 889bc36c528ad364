//! The promises, held against a history. Each is judged on its own, so that one breach hides no other.

mod charges;
mod documents;
mod inbox;
mod jobs;
mod rate;
mod records;
mod workspaces;
mod writes;

use std::collections::{BTreeMap, BTreeSet};

use senn_store::EntryKind;

use super::history::History;

/// What was wrong, if anything.
type Verdict = Result<(), String>;
type Check = fn(&History) -> Verdict;

const CHECKS: [(&str, Check); 22] = [
    ("1. a key is charged once", charges::once_for_a_key),
    ("1. a key has one answer", charges::one_answer_for_a_key),
    ("2. only results are charged", charges::only_for_results),
    ("2. the ledger adds up", charges::ledger_adds_up),
    ("2. a cap holds", charges::cap_holds),
    ("3. a 202 is never lost, and every job ends", jobs::all_end),
    ("3. a job ends once", jobs::end_once),
    ("3. a job has five attempts", jobs::five_attempts),
    ("3. each put in the inbox ends once", inbox::each_put_ends_once),
    ("4. ready means found", documents::ready_means_found),
    ("4. deleted means gone", documents::deleted_means_gone),
    ("4. an import is whole", records::imports_are_whole),
    ("4. the changes tell all", records::changes_tell_all),
    ("4. a change goes with its cause", records::changes_go_with_their_cause),
    ("4. a write is made once, and stays", writes::each_is_made_once_and_stays),
    ("4. what is referred to stays", documents::nothing_in_use_is_erased),
    ("5. versions keep their order", documents::versions_keep_their_order),
    ("5. the last put in the inbox wins", inbox::the_last_put_wins),
    ("6. the rate limit holds", rate::limit_holds),
    ("a restore is whole", workspaces::a_restore_is_whole),
    (
        "a deleted workspace is closed and erased",
        workspaces::a_deleted_workspace_is_closed_and_erased,
    ),
    ("no fault gives a 500", no_internal_errors),
];

/// The broken promises, each with its first breach.
pub fn breaches(history: &History) -> BTreeMap<&'static str, String> {
    CHECKS.into_iter().filter_map(|(name, check)| Some((name, check(history).err()?))).collect()
}

fn require(holds: bool, breach: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(breach()) }
}

fn no_internal_errors(history: &History) -> Verdict {
    let failed = history.requests.iter().find(|request| request.status() == Some(500));
    failed.map_or(Ok(()), |request| Err(format!("step {}", request.steps.end)))
}

/// The faults and outcomes that a history has.
pub fn reached(history: &History) -> BTreeSet<String> {
    let mut reached = history.reached.clone();
    for request in &history.requests {
        reached.insert(request.status().map_or("no reply".into(), |status| status.to_string()));
    }
    let has_entry = |kind| history.ledger.iter().any(|entry| entry.kind == kind);
    let has = |kind, pointer, value: &str| {
        history.writes_of(kind).any(|write| write.item.pointer(pointer).is_some_and(|v| v == value))
    };
    let step = "/document/processing_step";
    let outcomes = [
        ("replay", history.requests.iter().any(|request| request.is_replay())),
        ("void", has_entry(EntryKind::Void)),
        ("refund", has_entry(EntryKind::Refund)),
        ("document ready", has("DOCUMENT", step, "ready")),
        ("document failed", has("DOCUMENT", step, "failed")),
        ("document deleted", history.writes_of("DOCUMENT").any(|write| write.item.is_null())),
        ("version overtaken", documents::has_overtaken_version(history)),
        ("report succeeded", has("REPORT", "/status", "succeeded")),
        ("report failed", has("REPORT", "/status", "failed")),
        ("import succeeded", has("IMPORT", "/status", "succeeded")),
        ("list fed", has("CHANGE", "/change/action", "upload")),
        ("list withdrawn", has("CHANGE", "/change/action", "delete_file")),
        ("undo", has("CHANGE", "/change/action", "undo")),
        ("merge", has("JOB", "/task/type", "merge")),
        ("reindex", has("JOB", "/task/type", "reindex")),
        ("fifth attempt", history.writes_of("JOB").any(|write| write.item["attempts"] == 5)),
        ("inbox ready", history.results.iter().any(|result| result["processing_step"] == "ready")),
        (
            "inbox skipped",
            history.results.iter().any(|result| result["processing_step"] == "skipped"),
        ),
        ("restore succeeded", has("RESTORE", "/restore/status", "succeeded")),
        ("workspace erased", history.writes_of("WORKSPACE").any(|write| write.item.is_null())),
        ("record written", has("CHANGE", "/change/action", "add_record")),
        ("litter erased", !history.erasures.is_empty()),
    ];
    reached.extend(outcomes.into_iter().filter(|(_, is)| *is).map(|(name, _)| name.into()));
    reached
}
