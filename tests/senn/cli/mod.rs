//! The real binary, against a real server.

mod backup;
mod credentials;
mod doctor;
mod documents;
mod manual;
mod output;
mod records;
mod reindex;
mod relay;
mod repair;
mod research;
mod retries;
mod tokens;
mod upload;
mod workspaces;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{Server, senn};

const NOTE: &str = "# Klauenpflege\n\nDie Klauenpflege beim Milchvieh erfolgt zweimal im Jahr.\n";
const QUESTION: &str = "Wie oft Klauenpflege beim Milchvieh?";

/// A user's shell, with a working directory of its own.
pub struct Shell {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Shell {
    /// One whose data directory is the server's.
    pub fn beside(server: &Server) -> Self {
        Self::elsewhere().with("SENN_DATA_DIR", server.data_dir().to_str().unwrap())
    }

    /// One whose data directory does not exist yet.
    pub fn elsewhere() -> Self {
        let shell = Self { folder: TempDir::new().unwrap(), variables: Vec::new() };
        shell.with("SENN_DATA_DIR", "home/.senn")
    }

    /// One that knows only the server's URL and operator key.
    pub fn of_operator(server: &Server) -> Self {
        let key = &server.variables()["SENN_OPERATOR_KEY"];
        Self::elsewhere().with("SENN_URL", &server.url()).with("SENN_OPERATOR_KEY", key)
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = senn();
        command.current_dir(self.folder.path()).envs(self.variables.clone()).args(arguments);
        command
    }

    /// What a command that must succeed prints for people.
    #[track_caller]
    pub fn text(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The `Data` of a command that must succeed.
    #[track_caller]
    pub fn data(&self, arguments: &[&str]) -> Value {
        self.envelope(arguments, "Success")["Data"].take()
    }

    /// The envelope of a command that must fail with `code`.
    #[track_caller]
    pub fn failure(&self, arguments: &[&str], code: &str) -> Value {
        let envelope = self.envelope(arguments, "Failure");
        assert_eq!(envelope["ErrorCode"], code, "{envelope}");
        assert!(!text(&envelope["Message"]).is_empty());
        assert!(!text(&envelope["Instructions"]).is_empty());
        envelope
    }

    #[track_caller]
    fn envelope(&self, arguments: &[&str], result: &str) -> Value {
        let output = self.command(arguments).args(["--output", "json"]).output().unwrap();
        let Ok::<Value, _>(envelope) = serde_json::from_slice(&output.stdout) else {
            panic!("not JSON: {output:?}")
        };
        assert_eq!(envelope["Result"], result, "{envelope}");
        assert_eq!(output.status.success(), result == "Success");
        envelope
    }
}

/// A server with an empty workspace, and a shell beside it.
fn start() -> (Server, Shell) {
    let server = Server::start(&["--no-demo"]);
    let shell = Shell::beside(&server);
    (server, shell)
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// One field of every item of a list.
#[track_caller]
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list["Items"].as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}
