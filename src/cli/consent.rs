//! Asks before a change that the server takes only with `yes`.

use std::io::{self, IsTerminal};

use senn_core::Code;

use super::failure::Result;
use super::output::warn;

/// Whether a person is there, and agrees to `what`. A script never does.
pub fn agrees(what: &str) -> bool {
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        return false;
    }
    warn(&format!("{what} Go on? [y/N]"));
    let mut reply = String::new();
    io::stdin().read_line(&mut reply).is_ok()
        && ["y", "yes", "j", "ja"].contains(&reply.trim().to_lowercase().as_str())
}

/// Sends a request with `yes` as given, and once more with it if it needs that and is agreed to.
pub async fn asking_first<T>(yes: bool, send: impl AsyncFn(bool) -> Result<T>) -> Result<T> {
    match send(yes).await {
        Err(failure)
            if failure.is(Code::NeedsConfirmation)
                && agrees(failure.message.split_inclusive('.').next().unwrap_or_default()) =>
        {
            send(true).await
        }
        outcome => outcome,
    }
}
