//! Indexing and searching, library against library: no store, no queue and no HTTP.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use senn_core::{Ids, Time};
use senn_search::{Index, Segment, index_document, merge};
use serde_json::Value;

use crate::measure::{CpuWatch, median};
use crate::request::text;
use crate::tables::{Goals, in_millis};

const HITS: usize = 5;
const ROUNDS: usize = 5;

pub fn compare(folder: &Path, goals: &mut Goals) {
    let output = super::python().arg("bm25s_search.py").arg(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seconds: Value = serde_json::from_slice(&output.stdout).unwrap();
    let peer = |work: &str| seconds[work].as_f64().unwrap() * 1000.0;

    let documents = lines(folder, "documents.jsonl");
    let watch = CpuWatch::start(std::process::id());
    let segment = index(&documents);
    let indexing = [in_millis(watch.elapsed()), peer("indexing")];
    goals.beat(
        &format!("bm25s: CPU of indexing {} documents, ms", documents.len()),
        indexing,
        10.0,
    );

    let questions = lines(folder, "questions.jsonl");
    let (mut first, mut again) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        // Opened anew, so that it remembers nothing of the last round's questions.
        let index = Index::new(vec![open(segment.clone())], &HashSet::new()).unwrap();
        for times in [&mut first, &mut again] {
            times.extend(questions.iter().map(|line| search(&index, &text(line, "question"))));
        }
    }
    for (what, times, goal) in [("a search", first, 1.0), ("the same search again", again, 2.0)] {
        goals.beat(&format!("bm25s: {what}, ms"), [in_millis(median(times)), peer("search")], goal);
    }
}

/// A segment for each document, as the worker makes them, merged into one.
fn index(documents: &[Value]) -> Vec<u8> {
    let ids = Ids::random();
    let segment = |document| {
        let (name, content) = (text(document, "file_name"), text(document, "content"));
        open(
            index_document(ids.next(Time::from_millis(0)), &name, &content).unwrap().unwrap().bytes,
        )
    };
    let segments: Vec<_> = documents.iter().map(segment).collect();
    merge(&segments, &HashSet::new()).unwrap().segment.unwrap().bytes
}

fn open(bytes: Vec<u8>) -> Arc<Segment> {
    Arc::new(Segment::open(bytes.into()).unwrap())
}

fn search(index: &Index, question: &str) -> Duration {
    let started = Instant::now();
    std::hint::black_box(index.search(question, HITS).unwrap());
    started.elapsed()
}

fn lines(folder: &Path, name: &str) -> Vec<Value> {
    let file = fs::read_to_string(folder.join(name)).unwrap();
    file.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
