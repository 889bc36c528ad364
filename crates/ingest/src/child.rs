//! Parsing in a child process, so that a file that exhausts or crashes a parser harms nothing else.
//!
//! The child is this same program. It takes the file on standard input, and writes either the
//! result or, with [`REFUSED`] as its exit code, a reason for the file's sender.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, Signal, setrlimit};
use senn_core::limits;
use senn_core::messages;
use senn_model::Model;
use senn_records::import::ImportFile;
use senn_store::{JobError, JobResult};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use crate::markdown::{self, Format};

const FLAG: &str = "--parse-file";
const REFUSED: i32 = 3;
const PANICKED: i32 = 101;
/// All that another program gets of the environment: where it and its data are.
const PROGRAM_SETTINGS: [&str; 2] = ["PATH", "TESSDATA_PREFIX"];

/// Runs parsers in child processes.
#[derive(Clone, Debug)]
pub struct Parser {
    /// A program whose `main` starts with [`parse_if_child`].
    pub program: PathBuf,
    /// The most memory that one child may take.
    pub memory_bytes: u64,
    /// How long one child may run.
    pub deadline: Duration,
    /// The program that recognises text in pictures. A bare name is looked for on the `PATH`.
    pub tesseract: PathBuf,
    /// The model that is shown pictures before that program is.
    pub model: Option<Arc<Model>>,
}

/// What a child is to do with its file.
#[derive(Serialize, Deserialize)]
pub(crate) enum Parse {
    /// Gives the [`markdown::Draft`] of a file with this name, as JSON.
    Markdown(Format, String),
    /// The child becomes this program, which so runs under the same limits.
    Program { program: PathBuf, arguments: Vec<String> },
    /// Gives the tables of a file of records, as JSON.
    Sheets { file_name: String, sheet: Option<String> },
}

#[derive(Serialize, Deserialize)]
struct Order {
    parse: Parse,
    memory_bytes: u64,
    seconds: u64,
}

impl Parser {
    /// Runs `program` under the usual limits.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let (memory_bytes, deadline) = (limits::PARSE_MEMORY_BYTES, limits::PARSE_TIME);
        let (program, tesseract) = (program.into(), "tesseract".into());
        Self { program, memory_bytes, deadline, tesseract, model: None }
    }

    /// Runs the current program.
    pub fn this_program() -> io::Result<Self> {
        // This name still leads to the program after an upgrade has replaced its file.
        if cfg!(target_os = "linux") {
            return Ok(Self::new("/proc/self/exe"));
        }
        std::env::current_exe().map(Self::new)
    }

    /// The result, or why this file will never give one. An outer error is worth another attempt.
    pub(crate) async fn run(&self, parse: Parse, file: &[u8]) -> JobResult<Result<String, String>> {
        let broken = |error| JobError::Work(format!("the parser could not run: {error}"));
        let mut child = self.start(parse).map_err(broken)?;
        let Ok(ended) = tokio::time::timeout(self.deadline, exchange(&mut child, file)).await
        else {
            child.kill().await.map_err(broken)?;
            let seconds = self.deadline.as_secs();
            return Ok(Err(messages::slow_to_read(seconds)));
        };
        let (status, output) = ended.map_err(broken)?;
        if output.len() as u64 > limits::FILE_BYTES {
            let most = limits::FILE_BYTES >> 20;
            return Ok(Err(messages::too_much_text(most)));
        }
        let text = || String::from_utf8(output).map_err(|error| broken(io::Error::other(error)));
        match (status.code(), status.signal().and_then(Signal::from_named_raw)) {
            (Some(0), _) => Ok(Ok(text()?)),
            (Some(REFUSED), _) => Ok(Err(text()?)),
            (Some(PANICKED), _) => Ok(Err(messages::DAMAGED.into())),
            // How Rust ends when it is refused memory, on the heap or the stack.
            (_, Some(Signal::ABORT | Signal::SEGV | Signal::BUS)) => {
                Ok(Err(messages::TOO_MUCH_MEMORY.into()))
            }
            // Ctrl-C and service managers signal the children together with their parent.
            (_, Some(Signal::INT | Signal::TERM)) => Err(JobError::Stopped),
            _ => Err(broken(io::Error::other(status.to_string()))),
        }
    }

    fn start(&self, parse: Parse) -> io::Result<Child> {
        let seconds = self.deadline.as_secs() + 1;
        let is_program = matches!(parse, Parse::Program { .. });
        let is_passed_on =
            |name: &OsString| is_program && PROGRAM_SETTINGS.iter().any(|it| name == it);
        let order = Order { parse, memory_bytes: self.memory_bytes, seconds };
        Command::new(&self.program)
            .args([FLAG, &serde_json::to_string(&order)?])
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| is_passed_on(name)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // A parser's messages quote the file, and so must not reach the log.
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
    }
}

async fn exchange(child: &mut Child, file: &[u8]) -> io::Result<(ExitStatus, Vec<u8>)> {
    if let Some(mut input) = child.stdin.take() {
        // If the child has stopped reading, its status says why.
        input.write_all(file).await.ok();
    }
    let mut output = Vec::new();
    if let Some(pipe) = child.stdout.take() {
        pipe.take(limits::FILE_BYTES + 1).read_to_end(&mut output).await?;
    }
    Ok((child.wait().await?, output))
}

/// If a [`Parser`] started this process, does its work and exits. Call it first in `main`.
pub fn parse_if_child() {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == FLAG) {
        let order = arguments.next().unwrap_or_default();
        std::process::exit(obey(order.as_encoded_bytes()).unwrap_or(1));
    }
}

fn obey(order: &[u8]) -> io::Result<i32> {
    let order: Order = serde_json::from_slice(order)?;
    lower_limit(Resource::Core, 0)?;
    // Ends a child whose parent was killed and cannot keep the deadline.
    lower_limit(Resource::Cpu, order.seconds)?;
    if cfg!(target_os = "linux") {
        lower_limit(Resource::Data, order.memory_bytes)?;
    }
    let mut file = Vec::new();
    if !matches!(order.parse, Parse::Program { .. }) {
        io::stdin().read_to_end(&mut file)?;
    }
    let outcome = match order.parse {
        Parse::Markdown(format, name) => markdown::convert(format, &name, file)
            .and_then(|draft| serde_json::to_string(&draft).map_err(|_| messages::DAMAGED.into())),
        Parse::Program { program, arguments } => {
            // Threads that wait for each other cost tesseract more time than they save.
            let mut command = std::process::Command::new(program);
            return Err(command.args(arguments).env("OMP_THREAD_LIMIT", "1").exec());
        }
        Parse::Sheets { file_name, sheet } => ImportFile::read(&file, &file_name, sheet.as_deref())
            .and_then(|sheets| {
                serde_json::to_string(&sheets).map_err(|_| messages::DAMAGED.into())
            }),
    };
    let (code, text) = outcome.map_or_else(|reason| (REFUSED, reason), |text| (0, text));
    io::stdout().write_all(text.as_bytes())?;
    io::stdout().flush()?;
    Ok(code)
}

fn lower_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = rustix::process::getrlimit(resource).maximum.unwrap_or(limit).min(limit);
    Ok(setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?)
}
