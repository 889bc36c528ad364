//! Why a command failed, whether the server or the CLI found out.

use std::fmt::Display;

use senn_core::{Code, Problem};

use super::output::Report;

pub type Result<T> = std::result::Result<T, Failure>;

/// The code of a command line that cannot be carried out as it was typed.
pub const USAGE: &str = "usage";
/// The code of a request that got no reply.
pub const UNREACHABLE: &str = "unreachable";

#[derive(Debug)]
pub struct Failure {
    /// The server's `code`, or one of the CLI's own.
    pub code: String,
    pub message: String,
    /// What to do, where the message does not say.
    pub instructions: Option<String>,
    /// The arguments of a `senn` command that helps, or none.
    pub next: Vec<String>,
    /// What the command did or found all the same.
    pub partial: Option<Box<Report>>,
}

impl Failure {
    pub fn new(code: impl Display, message: impl Display) -> Self {
        let (code, message) = (code.to_string(), message.to_string());
        Self { code, message, instructions: None, next: Vec::new(), partial: None }
    }

    pub fn instructing(self, instructions: impl Into<String>) -> Self {
        Self { instructions: Some(instructions.into()), ..self }
    }

    pub fn suggesting(self, next: Vec<String>) -> Self {
        Self { next, ..self }
    }

    /// The suggested command, for a POSIX shell.
    pub fn next_command(&self) -> Option<String> {
        let words = shlex::try_join(self.next.iter().map(String::as_str)).ok()?;
        (!words.is_empty()).then(|| format!("senn {words}"))
    }

    /// Gives the suggested command these flags too.
    pub fn carrying(mut self, flags: Vec<String>) -> Self {
        if !self.next.is_empty() {
            let end = self.next.iter().position(|word| word == "--").unwrap_or(self.next.len());
            self.next.splice(end..end, flags);
        }
        self
    }

    pub fn after(self, partial: Report) -> Self {
        Self { partial: Some(Box::new(partial)), ..self }
    }

    /// Whether the server answered with this code.
    pub fn is(&self, code: Code) -> bool {
        self.code == code.to_string()
    }
}

/// The words that give a flag its value, if it has one.
pub fn flag_words(flag: &str, value: Option<impl Display>) -> Vec<String> {
    match value.map(|value| value.to_string()) {
        Some(value) if value.starts_with('-') => vec![format!("{flag}={value}")],
        Some(value) => vec![flag.into(), value],
        None => Vec::new(),
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let of_server = error.downcast_ref::<Problem>().map(|problem| problem.code.to_string());
        Self::new(of_server.unwrap_or("local_error".into()), format!("{error:#}"))
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::new(Code::Internal, error)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::new(problem.code, problem.detail)
    }
}
