//! Lists and results of a server over HTTP.

use senn_upstream::Failure;
use serde_json::{Value, json};

use crate::mcp_servers::{DONE, error, modern, remote, result, tool};
use crate::stand_in::{StandIn, reply};
use crate::{TIME, call, fails, upstreams};

/// Lists the tools of a server that makes each page from its cursor.
async fn list(page: fn(Option<&str>) -> Value) -> Result<Vec<String>, Failure> {
    let server = modern(move |seen| result(seen, page(seen.json()["params"]["cursor"].as_str())));
    let tools = upstreams().describe(&remote(&server.await), TIME).await?.tools;
    Ok(tools.iter().map(|tool| tool.get().to_owned()).collect())
}

#[tokio::test]
async fn a_result_passes_through_to_the_byte() {
    const RESULT: &str = r#"{"z":1.10, "content":[{"type":"smell","n":123456789012345678901234567890}],"a":"\u00fc"}"#;
    let server = remote(&modern(|seen| result(seen, RESULT)).await);
    let passed =
        upstreams().call_tool(&server, None, "a", &json!({}), &Default::default(), TIME).await;
    assert_eq!(passed.unwrap().get(), RESULT);
}

#[tokio::test]
async fn a_modern_call_repeats_its_name_and_marked_arguments_as_headers() {
    let server = modern(|seen| result(seen, DONE)).await;
    let marked = |name| json!({"x-mcp-header": name});
    let schema = json!({"properties": {
        "stall": marked("Stall"), "note": marked("Note"), "none": marked("None"),
        "odd": marked("a b\r\n"), "cow": {"properties": {"age": marked("Age")}},
    }});
    let arguments =
        json!({"stall": "Nord 1", "note": "a\r\nb", "none": null, "odd": 1, "cow": {"age": 4}});
    let (upstreams, remote) = (upstreams(), remote(&server));
    upstreams
        .call_tool(&remote, None, "kühe", &schema, arguments.as_object().unwrap(), TIME)
        .await
        .unwrap();

    let seen = server.take().pop().unwrap();
    let ours = seen.headers.keys().filter(|name| name.as_str().starts_with("mcp-"));
    let mut ours: Vec<_> =
        ours.map(|name| format!("{name}: {}", seen.header(name.as_str()))).collect();
    ours.sort();
    let expected = [
        "mcp-method: tools/call",
        "mcp-name: =?base64?a8O8aGU=?=",
        "mcp-param-age: 4",
        "mcp-param-note: =?base64?YQ0KYg==?=",
        "mcp-param-stall: Nord 1",
        "mcp-protocol-version: 2026-07-28",
    ];
    assert_eq!(ours, expected);
    let params = &seen.json()["params"];
    assert_eq!(params["_meta"]["io.modelcontextprotocol/protocolVersion"], "2026-07-28");
    assert_eq!((&params["arguments"], seen.header("x-api-key")), (&arguments, "k-1"));
}

#[tokio::test]
async fn three_pages_are_all_listed_when_one_cursor_is_empty() {
    let tools = list(|cursor| match cursor {
        None => json!({"tools": [{"name": "a"}], "nextCursor": ""}),
        Some("") => json!({"tools": [{"name": "b"}], "nextCursor": "last"}),
        Some(_) => json!({"tools": [{"name": "c"}], "nextCursor": null}),
    });
    assert_eq!(tools.await.unwrap().concat(), r#"{"name":"a"}{"name":"b"}{"name":"c"}"#);
}

#[tokio::test]
async fn a_list_that_would_not_end_fails() {
    fn endless(cursor: Option<&str>, tools: Value) -> Value {
        json!({"tools": tools, "nextCursor": format!("{}+", cursor.unwrap_or_default())})
    }
    fails(list(|_| json!({"tools": [], "nextCursor": "same"})).await, &["repeated a cursor"]);
    fails(list(|at| endless(at, json!(vec![json!({}); 4000]))).await, &["more than 10000 tools"]);
    fails(list(|at| endless(at, json!(["x".repeat(6 << 20)]))).await, &["more than 16 MB"]);
    fails(list(|_| json!({})).await, &["other than a list of tools"]);
}

#[tokio::test]
async fn what_is_no_finished_result_fails_saying_what_it_is() {
    let server = modern(|seen| match tool(seen).as_str() {
        "input" => result(seen, json!({"resultType": "input_required", "requestState": "x"})),
        "task" => result(seen, json!({"resultType": "task", "taskId": "1"})),
        "old task" => result(seen, json!({"task": {"taskId": "1"}})),
        "array" => result(seen, json!([null, null, null])),
        "large" => result(seen, json!({"content": "x".repeat(2 << 20)})),
        "error" => error(200, &seen.json()["id"], -32603, "Kuh\nfehlt"),
        "busy" => reply(429, "slow down"),
        _ => reply(200, "<html>Willkommen</html>"),
    })
    .await;
    let cases = [
        ("input", "asked for more input"),
        ("task", "started a task"),
        ("old task", "started a task"),
        ("array", "other than a tool's result"),
        ("large", "more than 2 MB"),
        ("error", "error -32603: \"Kuh fehlt\". The call may have had an effect."),
        ("busy", "429 Too Many Requests: \"slow down\". The call had no effect."),
        ("page", "other than an MCP response."),
    ];
    let upstreams = upstreams();
    for (name, phrase) in cases {
        fails(call(&upstreams, &remote(&server), name).await, &[phrase]);
    }
    assert_eq!(server.take().len(), 1 + cases.len());
}

#[tokio::test]
async fn a_quote_holds_no_path_no_query_and_no_half_word() {
    let words = |uri| format!("Cannot POST {uri} {}", "secretword ".repeat(200));
    let server = StandIn::start(move |seen| reply(404, words(seen.uri.clone()))).await;
    let failure = fails(call(&upstreams(), &remote(&server), "a").await, &["404", "had no effect"]);
    assert!(!failure.message.contains("hidden") && !failure.message.contains("hush"), "{failure}");
    assert!(
        failure.message.contains("secretword …\"") && failure.message.len() < 1200,
        "{failure}"
    );
}
