//! Senn as its users meet it.
//!
//! `e2e` needs only a URL and an operator key: set `SENN_TEST_URL` and `SENN_TEST_OPERATOR_KEY` to
//! run it against a deployment. `process` kills servers, and `promises` moves the clock.
#![allow(clippy::unwrap_used)]

mod agenthub;
mod cli;
mod disk;
mod e2e;
mod examples;
mod formats;
mod gateway;
mod generated;
pub mod harness;
mod keeping;
mod lists;
mod models;
mod process;
mod promises;
mod soak;
mod template;
