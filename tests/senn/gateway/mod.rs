//! The gateway as agents meet it. Servers are set up through the owner API; `agenthub` has the CLI.

mod access;
mod agents;
mod bundles;
mod commands;
mod endpoints;
mod functions;
pub mod hub;
mod large;
mod oauth;
pub mod protected;
#[path = "../../../crates/upstream/tests/upstream/recorder.rs"]
mod recorder;
mod remote;
mod resources;
pub mod stand_ins;
pub mod swagger;
