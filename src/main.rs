//! The `senn` command: a client of any Senn deployment, and with `serve` a whole one.

mod cli;
mod data_dir;
mod serve;

/// glibc's keeps much of what a long-running server has freed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    senn_ingest::parse_if_child();
    run()
}

#[tokio::main]
async fn run() -> std::process::ExitCode {
    cli::run().await
}
