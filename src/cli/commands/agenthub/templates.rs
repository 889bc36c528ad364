//! Payloads to fill in. Their keys stay in camelCase, so that `--file` takes them back.

use senn_core::gateway::{Category, ServerType};
use serde_json::{Value, json};

use crate::cli::output::Report;

pub fn server(server_type: ServerType) -> Report {
    let mut payload = match server_type {
        ServerType::Uipath => json!({}),
        ServerType::Platform => json!({"service": "knowledge", "useAllTools": true, "tools": []}),
        ServerType::Remote => json!({"uri": "", "headers": {}}),
        ServerType::Swagger => json!({"specUrl": null, "baseUrl": null, "headers": {}}),
        ServerType::Command => json!({"command": "", "args": [], "env": {}}),
        ServerType::Coded => json!({"function": ""}),
        ServerType::Bundle => json!({"members": []}),
    };
    payload["type"] = (server_type as u8).into();
    payload["name"] = "My server".into();
    payload["slug"] = "my-server".into();
    payload["description"] = "".into();
    report("McpServerTemplate", payload)
}

pub fn tool(category: Category) -> Report {
    let payload = json!({
        "type": 0,
        "name": "My tool",
        "processType": category,
        "description": "",
        "targetIdentifier": "",
        "targetFolderKey": "",
    });
    report("McpToolTemplate", payload)
}

fn report(code: &'static str, data: Value) -> Report {
    Report { code, text: format!("{data:#}"), data, file: None }.into_file()
}
