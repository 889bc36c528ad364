//! The owner's routes for the gateway's folders, assets, resources and servers, and the console's
//! pages for signing in to an upstream.

use senn_functions::{Environment, Error, serve};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let environment = Environment::load()?;
    let gateway = environment.gateway()?;
    let mut api = environment.api(|api| gateway.mount_management(api))?;
    senn_console::mount(&mut api, Vec::new(), Some(gateway));
    serve(api, || async {}).await
}
