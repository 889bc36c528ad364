//! The gateway as agents meet it. Servers are set up through the owner API; `agenthub` has the CLI.

mod access;
mod agents;
mod commands;
mod endpoints;
mod functions;
pub mod hub;
mod large;
#[path = "../../../crates/upstream/tests/upstream/recorder.rs"]
mod recorder;
mod remote;
pub mod stand_ins;
pub mod swagger;
