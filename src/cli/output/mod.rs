//! All that a command prints goes through here.

mod envelope;
mod progress;
mod report;
pub mod text;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use jmespath::JmespathError;
use senn_core::gateway::MASK;
use serde_json::Value;

pub use self::progress::{progress_bar, spinner};
pub use self::report::Report;
use super::failure::{Failure, Result, USAGE, flag_words};

/// Where the help lists the flags that every command takes.
pub const HEADING: &str = "Options of every command";

#[derive(clap::Args)]
pub struct Output {
    /// Print for people or for programs
    #[arg(long = "output", global = true, ignore_case = true, default_value = "table")]
    #[arg(help_heading = HEADING)]
    format: Format,
    /// Print only what this JMESPath expression picks from the JSON's Data
    #[arg(long = "output-filter", global = true, value_name = "JMESPATH")]
    #[arg(value_parser = check_filter, help_heading = HEADING)]
    filter: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Output {
    /// Prints a command's outcome, and gives the status to exit with.
    pub fn print(&self, outcome: Result<Report>) -> ExitCode {
        let outcome = outcome.and_then(|report| self.filter(report));
        let printed = match (self.format, &outcome) {
            (Format::Json, _) => write_line(io::stdout(), &envelope::render(&outcome)),
            (Format::Table, Ok(Report { file: Some(file), .. })) if !io::stdout().is_terminal() => {
                write_bytes(io::stdout(), file)
            }
            (Format::Table, Ok(report)) => write_line(io::stdout(), &text::safe(&report.text)),
            (Format::Table, Err(failure)) => print_failure(failure),
        };
        if let Err(error) = printed {
            warn(&format!("Cannot print the result: {error}"));
            return ExitCode::FAILURE;
        }
        match outcome {
            Ok(_) => ExitCode::SUCCESS,
            Err(failure) if failure.code == USAGE => ExitCode::from(2),
            Err(_) => ExitCode::FAILURE,
        }
    }

    /// The flags that make another command print in the same format.
    pub fn flags(&self) -> Vec<String> {
        flag_words("--output", (self.format == Format::Json).then_some("json"))
    }

    fn filter(&self, report: Report) -> Result<Report> {
        let Some(filter) = &self.filter else { return Ok(report) };
        match jmespath::compile(filter).and_then(|filter| filter.search(&report.data)) {
            Ok(picked) => {
                let data = serde_json::to_value(&*picked)?;
                Ok(Report { text: plain(&data), data, file: None, ..report })
            }
            // The result may hold a key that is shown only once.
            Err(error) => Err(Failure::new("invalid_filter", error.reason)
                .instructing("The command itself succeeded; its result is printed unfiltered.")
                .after(report)),
        }
    }
}

/// Prints the help, the version, or what is wrong with the command line.
pub fn print_usage(mut error: clap::Error) -> ExitCode {
    if !error.use_stderr() {
        let _ = error.print();
        return ExitCode::SUCCESS;
    }
    mask_stray_value(&mut error);
    let rendered = error.to_string();
    if !asks_for_json() {
        let _ = write_line(io::stderr(), &text::safe(rendered.trim_end()));
        return ExitCode::from(2);
    }
    let (message, instructions) = match rendered.strip_prefix("error: ") {
        Some(rest) => rest.split_once("\n\n").unwrap_or((rest, "See --help.")),
        None => ("A subcommand is missing.", rendered.as_str()),
    };
    let failure = Failure::new(USAGE, message.trim()).instructing(instructions.trim());
    Output { format: Format::Json, filter: None }.print(Err(failure))
}

/// Tells the user something on standard error, which leaves standard output to the result.
pub fn warn(message: &str) {
    let _ = write_line(io::stderr(), &text::safe(message));
}

/// Refuses a malformed filter before the command has done anything.
fn check_filter(filter: &str) -> std::result::Result<String, String> {
    let describe = |error: JmespathError| error.reason.to_string();
    jmespath::compile(filter).map(|_| filter.into()).map_err(describe)
}

/// A secret that was typed without its quotes, or in the wrong place, arrives as a stray word.
fn mask_stray_value(error: &mut clap::Error) {
    let takes_secrets = std::env::args_os().any(|argument| argument == "agenthub");
    let stray = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    let is_value = stray.is_some_and(|stray| !stray.starts_with('-'));
    if takes_secrets && is_value && error.kind() == ErrorKind::UnknownArgument {
        let tip = "put quotes around a value with spaces; an asset's value goes on standard input";
        error.insert(ContextKind::InvalidArg, ContextValue::String(MASK.into()));
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
}

/// The parser stops at the first mistake, which may come before `--output`.
fn asks_for_json() -> bool {
    let arguments = std::env::args_os().take_while(|argument| argument != "--");
    let arguments: Vec<_> = arguments.map(|argument| argument.to_ascii_lowercase()).collect();
    arguments.iter().any(|argument| argument == "--output=json")
        || arguments.windows(2).any(|pair| pair == ["--output", "json"])
}

fn print_failure(failure: &Failure) -> io::Result<()> {
    if let Some(partial) = &failure.partial {
        write_line(io::stdout(), &text::safe(&partial.text))?;
    }
    warn(&format!("error: {}", failure.message));
    if let Some(instructions) = &failure.instructions {
        warn(instructions);
    }
    if let Some(command) = failure.next_command() {
        warn(&format!("Next: {command}"));
    }
    Ok(())
}

/// A filter's result as a script wants it: text without quotes, and a list of texts line by line.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            items.iter().map(plain).collect::<Vec<_>>().join("\n")
        }
        other => format!("{other:#}"),
    }
}

/// A reader that has had enough, such as `head`, is no error.
pub fn write_line(stream: impl Write, line: &str) -> io::Result<()> {
    write_bytes(stream, format!("{line}\n").as_bytes())
}

fn write_bytes(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
