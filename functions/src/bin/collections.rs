//! Lists and reads the seven collections: documents and the six of records.

use senn_functions::{Environment, Error, serve};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(Environment::load()?.api(senn_agent::mount_collections)?, || async {}).await
}
