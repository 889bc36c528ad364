//! Starts reports, and reads them.

use senn_functions::{Environment, Error, serve};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(Environment::load()?.api(senn_agent::research::mount)?, || async {}).await
}
