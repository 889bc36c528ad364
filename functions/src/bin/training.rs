//! Accepts documents, and tells how far their ingest has come.

use senn_functions::{Environment, Error, serve};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(Environment::load()?.api(senn_agent::training::mount)?, || async {}).await
}
