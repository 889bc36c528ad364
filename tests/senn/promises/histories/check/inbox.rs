//! Promises 1, 3 and 5, for the inbox.

use std::collections::{BTreeMap, BTreeSet};

use super::super::history::History;
use super::{Verdict, require};

pub fn each_put_ends_once(history: &History) -> Verdict {
    let mut documents = BTreeSet::new();
    for put in &history.puts {
        let own = history.results.iter().filter(|result| result["sequencer"] == put.sequencer);
        let results: Vec<_> = own.collect();
        require(!results.is_empty(), || format!("the put of step {} has no result", put.step))?;
        // A deletion can come between a result and its repetition.
        let is_one = history.erases_its_workspace() || results.iter().all(|it| *it == results[0]);
        require(is_one, || format!("the put of step {} has the results {results:?}", put.step))?;
        let accepted = results.iter().filter(|result| result["processing_step"] != "skipped");
        documents.extend(accepted.filter_map(|result| result["document_id"].as_str()));
    }
    let lives = history.lives("DOCUMENT").into_iter();
    let mut arrived = lives.filter(|(_, life)| life[0].item["document"]["supplied_by"] == "inbox");
    match arrived.find(|(id, _)| !documents.contains(id)) {
        Some((id, _)) => Err(format!("{id} is the result of no put")),
        None => Ok(()),
    }
}

pub fn the_last_put_wins(history: &History) -> Verdict {
    if history.erases_its_workspace() {
        return Ok(());
    }
    let last: BTreeMap<_, _> = history.puts.iter().map(|put| (&put.file_name, put)).collect();
    last.into_values().try_for_each(|put| {
        let versions = history.writes_of("DOCUMENT").map(|write| &write.item);
        let newest = versions
            .filter(|it| it["document"]["file_name"] == put.file_name)
            .max_by_key(|it| it["document"]["version"].as_u64());
        require(newest.is_some_and(|it| it["sha256"] == put.sha256.to_string()), || {
            format!("the put of step {} is not its file's newest version", put.step)
        })
    })
}
