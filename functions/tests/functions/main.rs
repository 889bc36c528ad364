//! The built function binaries, run as the template says, under a stand-in for Lambda.
#![allow(clippy::unwrap_used)]

mod aws;
mod backup;
mod console;
mod deployment;
mod events;
#[path = "../../../tests/senn/examples.rs"]
mod examples;
mod farm;
mod feeding;
mod gateway;
mod iam;
mod repair;
mod request;
mod roles;
mod runtime_api;
#[path = "../../../tests/senn/template/file.rs"]
mod template;
mod writing;
