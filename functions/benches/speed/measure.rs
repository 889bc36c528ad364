//! What a process spends, as Linux counts it.

use std::collections::HashMap;
use std::fs;
use std::time::{Duration, Instant};

/// Measures a process's CPU time from now on, in all its threads.
pub struct CpuWatch {
    process: u32,
    before: HashMap<String, u64>,
}

impl CpuWatch {
    pub fn start(process: u32) -> Self {
        Self { process, before: nanos_by_thread(process) }
    }

    /// From the process's own start.
    pub fn since_birth(process: u32) -> Self {
        Self { process, before: HashMap::new() }
    }

    /// A thread that has ended is not counted. Tokio's end after ten idle seconds.
    pub fn elapsed(&self) -> Duration {
        let threads = nanos_by_thread(self.process).into_iter();
        let spent = threads.map(|(thread, nanos)| nanos - self.before.get(&thread).unwrap_or(&0));
        Duration::from_nanos(spent.sum())
    }
}

fn nanos_by_thread(process: u32) -> HashMap<String, u64> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let nanos = |thread: fs::DirEntry| {
        let counters = fs::read_to_string(thread.path().join("schedstat")).ok()?;
        Some((thread.file_name().into_string().ok()?, counters.split(' ').next()?.parse().ok()?))
    };
    threads.filter_map(nanos).collect()
}

/// The CPU time of a process and of its children that have ended, in steps of 10 ms.
pub fn cpu_with_children(process: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let ticks = stat.split(' ').skip(13).take(4).map(|ticks| ticks.parse::<u64>().unwrap());
    Duration::from_millis(10 * ticks.sum::<u64>())
}

/// The most memory that a process has held, in MiB.
pub fn peak_memory(process: u32) -> f64 {
    memory(process, "VmHWM:")
}

/// What it holds now, in MiB. That includes the pages of its program that it has run.
pub fn resident_memory(process: u32) -> f64 {
    memory(process, "VmRSS:")
}

fn memory(process: u32, label: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kibibytes = status.split_whitespace().skip_while(|word| *word != label).nth(1);
    kibibytes.unwrap().parse::<f64>().unwrap() / 1024.0
}

/// How long `work` takes.
pub async fn timed(work: impl Future) -> Duration {
    let started = Instant::now();
    work.await;
    started.elapsed()
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
