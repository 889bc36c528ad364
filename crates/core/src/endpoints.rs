use http::Method;

use crate::{agent, gateway, owner};

/// The routes that are no operations.
pub static ENDPOINTS: [(Method, &str); 5] = [
    (Method::GET, owner::CALENDAR_PATH),
    (Method::POST, gateway::MCP_PATH),
    (Method::POST, agent::MCP_PATH),
    (Method::GET, agent::OPENAPI_PATH),
    (Method::GET, owner::OPENAPI_PATH),
];
