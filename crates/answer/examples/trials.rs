//! Tries weights on questions, for `.ci/fit.py`. Each line of input is JSON with `documents`, as pairs
//! of a name and Markdown, and `questions`. Each line of output is the trial of one question.

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;

use senn_answer::{Weights, trial};
use senn_search::{Index, Segment, index_document};
use serde::Deserialize;

#[derive(Deserialize)]
struct Set {
    documents: Vec<(String, String)>,
    questions: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("Name a file of weights.")?;
    let weights =
        Weights::read(&std::fs::read_to_string(path)?).ok_or("Each sign needs a weight.")?;
    for line in std::io::stdin().lines() {
        let (Set { documents, questions }, mut segments) =
            (serde_json::from_str(&line?)?, Vec::new());
        for (number, (name, markdown)) in (1..).zip(documents) {
            if let Some(new) =
                index_document(format!("doc_{number:032x}").parse()?, &name, &markdown)?
            {
                segments.push(Arc::new(Segment::open(new.bytes.into())?));
            }
        }
        let index = Index::new(segments, &HashSet::new())?;
        for question in questions {
            println!("{}", trial(&index, &question, &weights)?);
        }
    }
    Ok(())
}
