//! Programs that serve MCP on their standard input and output.

mod allowed;
mod children;
mod errand;
mod process;

pub use self::allowed::check;
pub use self::children::{Child, Children};
pub use self::errand::{Errand, RunnerEvent};

/// How a sentence about a command starts.
pub const PROGRAM: &str = "The program";
