//! One child, from its start until its process group is gone.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, io, path};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::PROGRAM;
use crate::failure::{Fault, QUOTE_CHARS, quoting};
use crate::lock;
use crate::mcp::{Inbox, UNANSWERED_BYTES};

/// As long as Lambda lets anything run, so no call is still waiting by then.
const IDLE_TIME: Duration = Duration::from_secs(15 * 60);
/// How long a child has to take each hint that it should end.
const GRACE: Duration = Duration::from_millis(300);
/// Enough of standard error to find a whole secret in it, before it is cut for a quote.
const TAIL_BYTES: usize = 16 * 1024;
/// A value that is shorter is no secret, and hiding it would garble a quote.
const SHORTEST_SECRET: usize = 6;

pub struct Process {
    child: tokio::process::Child,
    pipes: (ChildStdin, ChildStdout, ChildStderr),
    group: Group,
    home: TempDir,
    secrets: Vec<String>,
}

/// A child and all that it started. Dropping this kills them, even as the runtime shuts down.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        // This fails only if they are gone already.
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

impl Process {
    pub fn start(
        program: &str,
        args: &[String],
        variables: &BTreeMap<String, String>,
    ) -> Result<Self, Fault> {
        Self::spawn(program, args, variables).map_err(|error| {
            Fault::before(match error.kind() {
                io::ErrorKind::NotFound => format!("{PROGRAM} {program:?} is not installed."),
                _ => format!("{PROGRAM} {program:?} could not be started: {error}."),
            })
        })
    }

    fn spawn(
        program: &str,
        args: &[String],
        variables: &BTreeMap<String, String>,
    ) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let home = tempfile::Builder::new().prefix("senn-home-").permissions(private).tempdir()?;
        // The operator meant a relative path from Senn's directory, not from the child's.
        let program = if program.contains('/') { path::absolute(program)? } else { program.into() };
        let mut child = Command::new(program)
            .args(args)
            .env_clear()
            .envs(variables)
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", home.path())
            .current_dir(home.path())
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;

        let pid = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let (Some(group), Some(stdin), Some(stdout), Some(stderr)) =
            (pid.map(Group), child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let secrets = variables.values().filter(|value| value.len() >= SHORTEST_SECRET);
        let secrets = secrets.cloned().collect();
        Ok(Self { child, pipes: (stdin, stdout, stderr), group, home, secrets })
    }

    /// Carries messages until the child ends, idles or loses its inbox, and then reaps it.
    pub async fn supervise(
        self,
        inbox: Arc<Inbox>,
        input: mpsc::Sender<Vec<u8>>,
        mut queue: mpsc::Receiver<Vec<u8>>,
    ) {
        let Self { mut child, pipes: (stdin, stdout, stderr), group, home, secrets } = self;
        let tail = Arc::new(Mutex::default());
        let mut messages = tokio::spawn(read_messages(stdout, inbox.clone(), input));
        let errors = tokio::spawn(read_tail(stderr, inbox.clone(), tail.clone()));
        tokio::select! {
            _ = child.wait() => {}
            _ = &mut messages => {}
            () = write_messages(stdin, &mut queue) => {}
            () = close_when_idle(&inbox) => {}
            () = inbox.closed() => {}
        }

        let status = end(child, group).await;
        // The last reply, and the reason for a failure, may still be in the pipes.
        for mut reader in [messages, errors] {
            if !reader.is_finished() && timeout(GRACE, &mut reader).await.is_err() {
                reader.abort();
            }
        }
        let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
        let words = last_words(&lock(&tail), &secrets);
        inbox.close(Fault::during(quoting(&format!("{PROGRAM} ended{status}"), &words)));
        // The child's home is removed on another thread, as a package manager leaves thousands of
        // files there.
        let _ = tokio::task::spawn_blocking(|| drop(home)).await;
    }
}

/// Ends a child whose input has been closed. The status is there if it went by itself.
async fn end(mut child: tokio::process::Child, group: Group) -> Option<ExitStatus> {
    if let Ok(status) = timeout(GRACE, child.wait()).await {
        return status.ok();
    }
    let _ = kill_process_group(group.0, Signal::TERM);
    let _ = timeout(GRACE, child.wait()).await;
    drop(group);
    // The child is killed by itself too, as it may have left its process group.
    let _ = child.kill().await;
    None
}

async fn write_messages(mut stdin: ChildStdin, queue: &mut mpsc::Receiver<Vec<u8>>) {
    while let Some(mut message) = queue.recv().await {
        message.push(b'\n');
        if stdin.write_all(&message).await.is_err() {
            return;
        }
    }
}

async fn read_messages(stdout: ChildStdout, inbox: Arc<Inbox>, input: mpsc::Sender<Vec<u8>>) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let mut bounded = (&mut stdout).take(UNANSWERED_BYTES as u64 + 1);
        let Ok(1..) = bounded.read_until(b'\n', &mut line).await else { return };
        if !inbox.admit(line.len()) {
            return;
        }
        if let Some(answer) = inbox.receive(&line) {
            // The answer is dropped if the pipe is full: waiting for a child that waits for Senn to
            // read would be a deadlock.
            let _ = input.try_send(answer);
        }
    }
}

async fn read_tail(mut stderr: ChildStderr, inbox: Arc<Inbox>, tail: Arc<Mutex<Vec<u8>>>) {
    let mut chunk = vec![0; TAIL_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        let mut tail = lock(&tail);
        tail.extend_from_slice(&chunk[..length]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
        if !inbox.admit(length) {
            return;
        }
    }
}

async fn close_when_idle(inbox: &Inbox) {
    loop {
        let since = inbox.last_used();
        sleep(IDLE_TIME.saturating_sub(since.elapsed())).await;
        if inbox.close_if_unused(since, stopped()) {
            return;
        }
    }
}

/// The last whole words of standard error that fit a quote, without the variables' values.
fn last_words(tail: &[u8], secrets: &[String]) -> String {
    let text = String::from_utf8_lossy(tail).into_owned();
    let text = secrets.iter().fold(text, |text, secret| text.replace(secret, "****"));
    if text.len() < QUOTE_CHARS {
        return text;
    }
    let end = &text[text.ceil_char_boundary(text.len() - QUOTE_CHARS)..];
    end.split_once(char::is_whitespace).unwrap_or_default().1.to_owned()
}

pub(super) fn stopped() -> Fault {
    Fault::during(format!("{PROGRAM} was stopped."))
}
