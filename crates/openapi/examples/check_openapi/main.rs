//! Calls every operation of some documents, and checks each request against its document.
//!
//! Values are made from the document's own schemas, by code that shares nothing with the
//! converter. The tool's schema must accept them, and the request must carry each in its place.
//!
//! `cargo run --release -p senn-openapi --example check_openapi -- DOCUMENT...`

mod request;
mod source;
mod values;

use std::process::ExitCode;

use senn_openapi::{Operation, Plan};
use serde_json::{Map, Value};
use source::SourceDocument;
use values::Values;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const BASE: &str = "http://127.0.0.1:9/base?owner_key=1";
const CALLS: u64 = 3;

fn main() -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        if let Err(error) = check_document(&path) {
            println!("FAILED {path}: {error}");
            code = ExitCode::FAILURE;
        }
    }
    code
}

fn check_document(path: &str) -> Outcome<()> {
    let text = std::fs::read_to_string(path)?;
    let description = senn_openapi::read(&text, &[])?;
    let source = SourceDocument::parse(&text)?;
    let (mut failures, mut unfit) = (0, 0);
    for operation in &description.operations {
        match check_operation(&source, operation) {
            Ok(calls) => unfit += calls,
            Err(error) => {
                println!("  {}: {:.300}", operation.key, error.to_string());
                failures += 1;
            }
        }
    }
    for skipped in &description.skipped {
        println!("  skipped {}: {}", skipped.operation, skipped.reason);
    }
    let (tools, expected) = (description.operations.len(), source.operation_count());
    let tally = format!("{tools} tools of {expected}, {failures} wrong, {unfit} unfit values");
    if failures > 0 || tools != expected {
        return Err(tally.into());
    }
    println!("ok {path}: {tally}");
    Ok(())
}

/// Gives the number of values that the document refuses as well as the tool.
fn check_operation(source: &SourceDocument, operation: &Operation) -> Outcome<usize> {
    let schema: Value = serde_json::from_str(operation.input_schema.get())?;
    let validator = jsonschema::validator_for(&schema).map_err(|error| error.to_string())?;
    let stored = serde_json::to_value(&operation.plan)?;
    let plan: Plan = serde_json::from_value(stored.clone())?;
    let mut unfit = 0;
    for seed in 0..CALLS {
        let call = source.call(&operation.key, &stored, &mut Values::new(source, seed))?;
        let mut arguments = Map::new();
        for given in call.parameters.iter().chain(&call.body) {
            match &given.argument {
                Some(name) => arguments.extend([(name.clone(), given.value.clone())]),
                None => arguments.extend(given.value.as_object().cloned().unwrap_or_default()),
            }
        }
        if let Err(error) = validator.validate(&arguments.clone().into()) {
            if call.parameters.iter().chain(&call.body).all(|given| source.allows(given)) {
                let place = error.instance_path();
                return Err(format!("valid arguments are refused at {place}: {error}").into());
            }
            println!(
                "  unfit {} at {}: {:.100}",
                operation.key,
                error.instance_path(),
                error.to_string()
            );
            unfit += 1;
        }
        request::check(&call, &plan.request(&BASE.parse()?, &arguments)?)?;
    }
    Ok(unfit)
}
