//! The owner's console, and OAuth.

use senn_functions::{Environment, Error, serve};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let mut api = Environment::load()?.api_with_model(senn_console::mount_operations)?;
    senn_console::mount(&mut api, Vec::new(), None);
    serve(api, || async {}).await
}
