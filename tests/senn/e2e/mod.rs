//! What holds of any deployment. Each test has workspaces of its own, and assumes no speed.

mod access;
mod backup;
mod bad_input;
mod charging;
mod console;
mod contract;
mod doctor;
mod german;
mod imports;
mod isolation;
mod languages;
mod limits;
mod lists;
mod oauth;
mod oauth_discovery;
mod rate_limit;
mod reindex;
mod reports;
mod research;
mod sessions;
mod shapes;
mod tokens;
mod uploads;
mod versions;
mod workspaces;
mod writes;

/// An id of the right shape that names nothing.
fn unknown(prefix: &str) -> String {
    format!("{prefix}_{}", uuid::Uuid::now_v7().simple())
}
mod mcp;
mod origins;
mod parity;
mod records;

/// A shell whose CLI speaks to the deployment. It cannot set `Host`, so it takes the emulator's path.
fn shell(deployment: &crate::harness::Deployment) -> crate::cli::Shell {
    let host = std::env::var("SENN_TEST_HOST").unwrap_or_default();
    let path = host.split_once('.').map(|(api, _)| format!("/_aws/execute-api/{api}/$default"));
    let url = format!("{}{}", deployment.url, path.unwrap_or_default());
    crate::cli::Shell::elsewhere().with("SENN_URL", &url)
}
