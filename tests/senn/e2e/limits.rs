//! Input past each stated limit is refused, by a server that has little memory.
//!
//! `formats` has a parser's time and memory, and `promises` a request's time and a full index.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use senn_core::{Row, agent, limits};
use serde_json::{Value, json};

use crate::harness::{Belongings, Deployment, QUESTION, Reply, input_schema, rows, text};

const MEMORY_BYTES: u64 = 400 << 20;

#[track_caller]
fn assert_refused(reply: &Reply, limit: &str, what: &str) {
    assert!(matches!(reply.status, 400 | 413), "{what} got {}", reply.status);
    let detail = text(&reply.json()["detail"]);
    assert!(detail.contains(limit) && detail.len() < 1000, "{what}: {detail:.1000}");
}

/// For each bound in a schema: where it is, a value just past it, and how a refusal may name it.
fn past_bounds(schema: &Value) -> Vec<(Vec<String>, Value, u64)> {
    let mut found = Vec::new();
    for (field, property) in schema["properties"].as_object().into_iter().flatten() {
        let bound = |keyword: &str| property[keyword].as_u64();
        let text = bound("maxLength").map(|most| (json!("x".repeat(most as usize + 1)), most));
        let is_stated = |most: &u64| ![0, u32::MAX.into(), u64::MAX].contains(most);
        let number = bound("maximum").filter(is_stated).map(|most| (json!(most + 1), most));
        let own = text.into_iter().chain(number).map(|(value, most)| (Vec::new(), value, most));
        for (mut path, value, most) in own.chain(past_bounds(property)) {
            path.insert(0, field.clone());
            found.push((path, value, most));
        }
    }
    found
}

fn with(mut arguments: Value, path: &[impl AsRef<str>], value: Value) -> Value {
    *path.iter().fold(&mut arguments, |place, field| &mut place[field.as_ref()]) = value;
    arguments
}

fn row(name: &str) -> &'static Row {
    rows().into_iter().find(|row| row.name == name).unwrap()
}

#[tokio::test]
async fn every_argument_past_its_limit_is_refused_and_changes_nothing() {
    let own = Belongings::create(&Deployment::with_memory_cap(MEMORY_BYTES)).await;
    let (before, agent) = (own.contents().await, &own.farm.agent);
    let send = async |row: &Row, path: &[String], value, limit: &str| {
        let reply = own.client(row).operate(row, &with(own.arguments(row), path, value), None);
        assert_refused(&reply.await, limit, &format!("{path:?} of {}", row.name));
    };

    let mut tried = 0;
    for row in rows() {
        for (path, value, most) in past_bounds(&input_schema(row)) {
            let limit = match path[0].as_str() {
                "size" => " MB".into(),
                "cursor" => "next_cursor".into(),
                _ => most.to_string(),
            };
            // What is looked up under so long a name is only unknown.
            if path != ["id"] && row.method != http::Method::DELETE {
                send(row, &path, value, &limit).await;
                tried += 1;
            }
        }
        if row.takes_key() {
            let key = "k".repeat(limits::KEY_CHARS + 1);
            let reply = own.client(row).operate(row, &own.arguments(row), Some(&key)).await;
            assert_refused(&reply, "255", row.name);
        }
    }
    assert!(tried > 30, "the schemas state only {tried} bounds");

    let longer = |most: usize| json!("x".repeat(most + 1));
    let schema = json!({"type": "object", "description": longer(limits::SCHEMA_BYTES)});
    for (name, path, value, limit) in [
        ("create_folder", "path", longer(limits::PATH_CHARS), "250"),
        ("set_asset", "name", longer(limits::NAME_CHARS), "100"),
        ("set_asset", "value", longer(limits::SECRET_BYTES), "16 KB"),
        ("create_server", "fields.name", longer(limits::NAME_CHARS), "100"),
        ("create_server", "fields.slug", longer(50), "50"),
        ("create_server", "fields.description", longer(limits::DESCRIPTION_CHARS), "8000"),
        ("create_resource", "fields.instructions", longer(limits::DESCRIPTION_CHARS), "8000"),
        ("create_resource", "fields.outputSchema", schema.clone(), "64 KB"),
        ("bind_tool", "options.metadata", schema, "64 KB"),
    ] {
        send(row(name), &path.split('.').map(Into::into).collect::<Vec<_>>(), value, limit).await;
    }

    let body = json!({"file_name": "a.md", "content": "a".repeat(limits::REQUEST_BYTES)});
    assert_refused(&agent.post("/training", body.clone()).await, "4 MB", "a body");
    for path in [agent::MCP_PATH, &own.mcp_path] {
        assert_refused(
            &agent.call_tool_at(path, "start_training", body.clone()).await,
            "4 MB",
            path,
        );
    }
    let nested = format!("{{\"question\": {}", "[".repeat(1_000_000));
    agent.post_raw("/chat/ask", nested).await.problem(400, "malformed_json");
    assert_eq!(own.contents().await, before);
    agent.ask(QUESTION).await.ok();
}

#[tokio::test]
async fn a_file_that_unpacks_past_its_limit_is_refused() {
    let farm = Deployment::with_memory_cap(MEMORY_BYTES).farm().await;
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&vec![b' '; limits::SPEC_BYTES + 1]).unwrap();
    let fields =
        json!({"slug": "gross", "specGzip": BASE64_STANDARD.encode(packer.finish().unwrap())});
    let server = json!({"folder_path": "Shared", "server_type": "swagger", "fields": fields});
    assert_refused(&farm.owner.post("/owner/gateway/servers", server).await, "50 MB", "a document");

    // The archive's directory is made to say that its one part has 2 GB.
    let mut docx = crate::formats::office(&[("word/document.xml", "<document/>")]);
    let entry = docx.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    docx[entry + 24..entry + 28].copy_from_slice(&(2_u32 << 30).to_le_bytes());
    let state = farm.agent.ended(&crate::formats::send(&farm, "a.docx", &docx).await).await;
    assert!(text(&state["error"]).contains("1024 MB"), "{state}");
    assert_eq!(farm.spent().await, 0);
}

#[tokio::test]
async fn an_import_past_a_limit_fails_and_changes_nothing() {
    let owner = Deployment::with_memory_cap(MEMORY_BYTES).farm().await.owner;
    let columns = |count| (0..count).map(|number| format!(";x{number}")).collect::<String>();
    let wide = |count| format!("Name{}\nEva{}", columns(count), columns(count));
    // JSON stores a backslash as two.
    let large = |number| format!("{number};{}\n", "\\".repeat(limits::RECORD_BYTES - 100));
    let count = limits::COLLECTION_BYTES / limits::RECORD_BYTES / 2 + 2;
    for (file, limit) in [
        (wide(limits::COLUMNS), "250 columns"),
        (wide(limits::EXTRA_COLUMNS + 1), "180 columns"),
        (format!("Name\n{}", "a\n".repeat(2 * limits::RECORDS)), "100000 rows"),
        (format!("Name;Bemerkung\nEva;{}", "x".repeat(limits::RECORD_BYTES)), "200 KB"),
        (format!("Name;Bemerkung\n{}", (0..count).map(large).collect::<String>()), "32 MB"),
    ] {
        let import = owner.try_import("contacts", &file, json!({})).await;
        let mut said = text(&import["error"]);
        if import["report_url"].is_string() {
            said += &owner.download(&import["report_url"]).await.json()["errors"].to_string();
        }
        assert!(said.contains(limit), "{said:.500} does not name {limit}");
    }
    assert_eq!(owner.exported("contacts", "name").await, [""; 0]);
}

#[tokio::test]
async fn a_folder_past_the_last_is_refused() {
    let owner = Deployment::with_memory_cap(MEMORY_BYTES).farm().await.owner;
    // Each path makes fifteen.
    let create = |number: usize| {
        owner
            .post("/owner/gateway/folders", json!({"path": format!("{number}{}", "/a".repeat(14))}))
    };
    for number in 1..=limits::FOLDERS / 15 {
        create(number).await.ok();
    }
    assert_refused(&create(0).await, "1000 folders", "a folder");
}
