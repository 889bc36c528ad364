//! The `senn` command: a client of any Senn deployment, and with `serve` a whole one.

mod cli;
mod data_dir;
mod serve;

fn main() -> std::process::ExitCode {
    senn_ingest::parse_if_child();
    run()
}

#[tokio::main]
async fn run() -> std::process::ExitCode {
    cli::run().await
}
