//! Programs that serve MCP on their standard input and output.

mod allowed;
mod children;
mod process;
mod runner;

pub use self::allowed::check;
pub use self::children::{Child, Children};
pub use self::runner::{Errand, Runner, RunnerEvent};

/// How a sentence about a command starts.
pub const PROGRAM: &str = "The program";
