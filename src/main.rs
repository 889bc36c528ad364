//! The `senn` command: a client of any Senn deployment, and with `serve` a whole one.

mod cli;
mod data_dir;
mod serve;

/// glibc's allocator keeps most of what a server has freed. mimalloc would map a gigabyte before a
/// parser's memory limit is set, and so get round it.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> std::process::ExitCode {
    senn_ingest::parse_if_child();
    run()
}

#[tokio::main]
async fn run() -> std::process::ExitCode {
    cli::run().await
}
