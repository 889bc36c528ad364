//! Serves the MCP servers that owners have composed.

use senn_functions::{Environment, Error, serve};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let environment = Environment::load()?;
    let gateway = environment.gateway()?;
    let api = environment.api_with_model(|api| {
        senn_agent::mount(api);
        gateway.mount_servers(api);
    })?;
    serve(api, || async {}).await
}
