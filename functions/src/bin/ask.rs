//! Searches documents, queries tables, tells releases, writes records and answers questions.

use senn_functions::{Environment, Error, serve};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    // While the first request waits for the store.
    std::thread::spawn(senn_answer::prepare);
    serve(Environment::load()?.api_with_model(senn_agent::ask::mount)?, || async {}).await
}
