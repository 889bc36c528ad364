//! Senn's speed beside its peers, as Markdown. `.ci/speed` runs it; docs/performance.md has the method.
//!
//! It needs Linux, `openssl`, and a `python3` with the packages of `.ci/tools/peers.txt`.
#![allow(clippy::unwrap_used)]

// The tests' stand-ins, of which the benchmark needs only a part.
#[allow(dead_code)]
#[path = "../../tests/functions/aws.rs"]
mod aws;
#[allow(dead_code)]
#[path = "../../tests/functions/deployment.rs"]
mod deployment;
#[allow(dead_code)]
#[path = "../../tests/functions/farm.rs"]
mod farm;
#[allow(dead_code)]
#[path = "../../tests/functions/request.rs"]
mod request;
#[allow(dead_code)]
#[path = "../../tests/functions/runtime_api.rs"]
mod runtime_api;
#[allow(dead_code)]
#[path = "../../../tests/senn/template/file.rs"]
mod template;

mod cli;
mod invented;
mod measure;
mod operations;
mod peers;
mod port;
mod server;
mod stage;
mod syncs;
mod tables;
mod workers;
mod writes;

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use crate::stage::Stage;
use crate::tables::Goals;

#[derive(Parser)]
struct Arguments {
    /// What to measure [default: everything]
    sections: Vec<Section>,
    /// A folder with documents.jsonl and questions.jsonl, for bm25s
    #[arg(long, value_name = "FOLDER")]
    documents: Option<PathBuf>,
    /// A large OpenAPI document in JSON, for FastMCP
    #[arg(long, value_name = "FILE")]
    openapi: Option<PathBuf>,
    /// Repeats the farms of an earlier run
    #[arg(long, default_value_t = fastrand::u64(..100_000), hide_default_value = true)]
    seed: u64,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Powertools,
    Bm25s,
    Fastmcp,
    Workers,
    Cli,
    Operations,
    Writes,
    Syncs,
    Server,
}

#[tokio::main]
async fn main() {
    let Arguments { sections, documents, openapi, seed, .. } = Arguments::parse();
    let wants = |section| sections.is_empty() || sections.contains(&section);
    // Cargo runs this in the package's folder.
    let from_root = |path: PathBuf| Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    senn_http::crypto().install_default().unwrap();
    let mut goals = Goals::default();

    if wants(Section::Powertools) {
        peers::powertools::compare(&Stage::new().await, &mut goals).await;
    }
    match documents.map(from_root) {
        _ if !wants(Section::Bm25s) => {}
        Some(folder) => peers::bm25s::compare(&folder, &mut goals),
        None => eprintln!("Without --documents, bm25s is left out."),
    }
    if wants(Section::Fastmcp) {
        peers::fastmcp::compare(&Stage::new().await, openapi.map(from_root), &mut goals).await;
    }
    if [Section::Workers, Section::Cli, Section::Operations].into_iter().any(wants) {
        eprintln!("Filling two farms, with --seed {seed}.");
        let stage = Stage::new().await;
        let farms = workers::fill(&stage, seed).await;
        if wants(Section::Workers) {
            workers::measure(&stage, &farms, &mut goals).await;
        }
        if wants(Section::Cli) {
            cli::measure(&stage, &farms).await;
        }
        // Last, as it leaves its jobs in the queues.
        if wants(Section::Operations) {
            operations::measure(&stage, &farms, &mut goals).await;
        }
    }
    if wants(Section::Writes) {
        writes::measure(&Stage::new().await, seed, &mut goals).await;
    }
    if wants(Section::Syncs) {
        syncs::measure().await;
    }
    if wants(Section::Server) {
        server::measure(&from_root("tests/farms/toggenburg/files".into()), seed, &mut goals);
    }
    goals.print();
}
