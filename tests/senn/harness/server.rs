use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{Client, Farm};

const STARTING_TIME: Duration = Duration::from_secs(120);

/// The `senn` binary, or the one at `SENN_TEST_BINARY`, with none of this machine's settings.
pub fn senn() -> Command {
    let binary = std::env::var_os("SENN_TEST_BINARY");
    let mut command = Command::new(binary.unwrap_or(env!("CARGO_BIN_EXE_senn").into()));
    command.env_clear().env("AWS_EC2_METADATA_DISABLED", "true").stdin(Stdio::null());
    command
}

/// `senn serve` on a free port and a directory of its own.
pub struct Server {
    folder: TempDir,
    environment: &'static [(&'static str, &'static str)],
    /// The watchdog, then the server.
    processes: Vec<Child>,
}

impl Server {
    /// Starts one with `flags`, and returns once it has printed its greeting.
    pub fn start(flags: &[&str]) -> Self {
        Self::start_with(flags, &[])
    }

    /// The same, with these variables.
    pub fn start_with(flags: &[&str], environment: &'static [(&str, &str)]) -> Self {
        let mut server =
            Self { folder: TempDir::new().unwrap(), environment, processes: Vec::new() };
        server.restart(flags);
        server
    }

    /// Kills it, and starts another on the same directory and a new port.
    pub fn restart(&mut self, flags: &[&str]) {
        self.launch(flags);
        let started = Instant::now();
        while !self.greeting().contains("curl ") {
            let running = self.processes[1].try_wait().unwrap().is_none();
            assert!(running && started.elapsed() < STARTING_TIME, "no start: {}", self.log());
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// The same, without waiting for its greeting.
    pub fn launch(&mut self, flags: &[&str]) {
        self.kill();
        let log = File::options().create(true).append(true).open(self.file("log")).unwrap();
        let mut command = senn();
        command.envs(self.environment.iter().copied());
        command.args(["serve", "--port", "0", "--data-dir"]).arg(self.data_dir()).args(flags);
        let server = command.stdout(File::create(self.file("greeting")).unwrap()).stderr(log);
        let server = server.spawn().unwrap();
        // Its input ends when this process does, however that comes about.
        let mut watchdog = Command::new("sh");
        watchdog.args(["-c", &format!("read -r _; kill -9 {}", server.id())]).stdin(Stdio::piped());
        self.processes = vec![watchdog.spawn().unwrap(), server];
    }

    /// Runs `work` while it stands still.
    pub fn while_paused(&self, work: impl FnOnce()) {
        self.signal(Signal::STOP);
        work();
        self.signal(Signal::CONT);
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.processes[1]), signal).unwrap();
    }

    /// Ends it as `kill` does, and waits for that.
    pub fn stop(&mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        let status = self.processes[1].wait().unwrap();
        self.kill();
        status
    }

    /// Ends it as `kill -9` does.
    pub fn kill(&mut self) {
        for mut process in self.processes.drain(..) {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    /// Has Linux refuse it, and each child, more than so many bytes of memory.
    pub fn cap_memory(&self, bytes: u64) {
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Resource, Rlimit, prlimit};
            let cap = Rlimit { current: Some(bytes), maximum: Some(bytes) };
            prlimit(Some(Pid::from_child(&self.processes[1])), Resource::Data, cap).unwrap();
        }
    }

    /// The kilobytes of memory that it holds, as Linux counts them.
    pub fn resident_kilobytes(&self) -> u64 {
        let status = read(Path::new(&format!("/proc/{}/status", self.processes[1].id())));
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim_end_matches("kB").trim().parse().unwrap()
    }

    /// Its process.
    pub fn pid(&self) -> u32 {
        self.processes[1].id()
    }

    /// Its `--data-dir`.
    pub fn data_dir(&self) -> PathBuf {
        self.file("data")
    }

    /// What the last start printed.
    pub fn greeting(&self) -> String {
        read(&self.file("greeting"))
    }

    /// What all starts have logged.
    pub fn log(&self) -> String {
        read(&self.file("log"))
    }

    /// What `senn.env` holds.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let lines = read(&self.data_dir().join("senn.env"));
        let pairs = lines.lines().map(|line| line.split_once('=').unwrap());
        pairs.map(|(name, value)| (name.into(), value.into())).collect()
    }

    /// Where it listens.
    pub fn url(&self) -> String {
        self.variables()["SENN_URL"].clone()
    }

    /// A client with the secret that `senn.env` holds in `variable`.
    pub fn client(&self, variable: &str) -> Client {
        Client::over_http(self.url(), None, None).with(&self.variables()[variable])
    }

    /// The workspace that `senn.env` leads to.
    pub async fn farm(&self) -> Farm {
        let owner = self.client("SENN_OWNER_KEY");
        let workspace = owner.get("/owner/workspace").await.ok();
        Farm::new(&workspace, owner, self.client("SENN_TOKEN"))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}
