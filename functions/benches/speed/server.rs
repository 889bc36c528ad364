//! What `senn serve` spends on a farm's folder, on a large herd and on many records. Its CPU includes
//! the embedded store's.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use jiff::ToSpan;
use senn_core::Clock;
use tempfile::TempDir;

use crate::invented;
use crate::measure::{CpuWatch, cpu_with_children, peak_memory, resident_memory};
use crate::tables::{Goals, in_millis};

const COWS: usize = 1_000;
const TREATMENTS: usize = 10_000;
const QUESTIONS: u32 = 20;
const WHO_IS_BLOCKED: &str = "Welche Kühe sind heute gesperrt?";
/// The allocator hands freed memory back after a delay.
const REST: Duration = Duration::from_secs(15);

pub fn measure(folder: &Path, seed: u64, goals: &mut Goals) {
    let server = Server::start();
    server.run(&["workspace", "create", "folder"]);
    let before = cpu_with_children(server.id());
    server.run(&["--workspace", "folder", "upload", folder.to_str().unwrap()]);
    let cpu = in_millis(cpu_with_children(server.id()) - before);
    goals.stay_within("CPU of a farm's folder, from upload to ready, ms", cpu, 1000.0);

    for (herd, first_treated) in [("linked", 0), ("unlinked", COWS)] {
        server.run(&["workspace", "create", herd]);
        for (collection, file) in herd_files(&mut Rng::with_seed(seed), first_treated) {
            server.import(herd, collection, &file);
        }
        let ask = || server.run(&["--workspace", herd, "ask", WHO_IS_BLOCKED]);
        assert!(ask().contains("gesperrt"));
        let watch = CpuWatch::start(server.id());
        (0..QUESTIONS).for_each(|_| drop(ask()));
        let what =
            format!("CPU of who is blocked, {COWS} cows, {TREATMENTS} {herd} treatments, ms");
        goals.stay_within(&what, in_millis(watch.elapsed() / QUESTIONS), 20.0);
    }

    // A collection holds at most 100,000, so they are two farms'.
    let server = Server::start();
    for farm in ["one", "other"] {
        server.run(&["workspace", "create", farm]);
        for (collection, file) in invented::collections(&mut Rng::with_seed(seed), 50) {
            server.import(farm, collection, &file);
        }
        for question in [WHO_IS_BLOCKED, "Wie viele Kühe habe ich?"] {
            server.run(&["--workspace", farm, "ask", question]);
        }
    }
    sleep(REST);
    let (resting, peak) = (resident_memory(server.id()), peak_memory(server.id()));
    goals.stay_within("memory with 200,000 records, asked about, MiB", resting, 300.0);
    goals.stay_within("its peak, while they are imported, MiB", peak, 300.0);
}

/// A year's treatments, of the cows from this number on. Only the first `COWS` are listed.
fn herd_files(random: &mut Rng, first_treated: usize) -> [(&'static str, String); 2] {
    let today = Clock::system().now().date_in_zurich();
    let mut animals = String::from("Ohrmarke;Name;Kategorie\n");
    for cow in 0..COWS {
        writeln!(animals, "CH 120.9000.{cow:04}.1;{};Kuh", invented::name(cow)).unwrap();
    }
    let mut journal =
        String::from("Diagnose;Tier;Mittel;Datum;Absetzfrist Milch;Absetzfrist Fleisch\n");
    for number in 0..TREATMENTS {
        let cow = invented::name(first_treated + number % COWS);
        let day = today - random.i64(0..365).days();
        writeln!(journal, "Mastitis;{cow};Mittel{};{day};5;10", number % 499).unwrap();
    }
    [("animals", animals), ("work-items", journal)]
}

struct Server {
    process: Child,
    folder: TempDir,
}

impl Server {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut serve = senn(folder.path());
        serve
            .args(["serve", "--port", "0", "--no-demo"])
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let server = Self { process: serve.spawn().unwrap(), folder };
        while !server.folder.path().join("data/senn.env").exists() {
            sleep(Duration::from_millis(50));
        }
        server
    }

    fn id(&self) -> u32 {
        self.process.id()
    }

    /// What a command that must succeed prints.
    fn run(&self, arguments: &[&str]) -> String {
        let output = senn(self.folder.path()).args(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn import(&self, workspace: &str, collection: &str, file: &str) {
        fs::write(self.folder.path().join("list.csv"), file).unwrap();
        self.run(&["--workspace", workspace, "import", collection, "list.csv"]);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// The `senn` command, working in `folder`.
pub fn senn(folder: &Path) -> Command {
    let mut senn = Command::new(PathBuf::from(env!("CARGO_BIN_EXE_ask")).with_file_name("senn"));
    senn.current_dir(folder).env_clear().env("SENN_DATA_DIR", folder.join("data"));
    senn
}
