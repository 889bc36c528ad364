use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Server, text};

/// Far longer than the server waits.
const GIVING_UP: Duration = Duration::from_secs(90);
const PAUSE: Duration = Duration::from_millis(200);
/// More than the sockets' buffers take.
const LARGE: usize = 24 << 20;

fn send(server: &Server, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.url().trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(GIVING_UP)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

#[track_caller]
fn read_until_dropped(mut stream: TcpStream) {
    let end = stream.read_to_end(&mut Vec::new()).map_err(|error| error.kind());
    assert!(matches!(end, Ok(_) | Err(ErrorKind::ConnectionReset)), "{end:?}");
}

/// Sends a byte now and then, until the server hangs up.
#[track_caller]
fn trickle_until_dropped(stream: &mut TcpStream) {
    let mut writes =
        (0..GIVING_UP.as_millis() / PAUSE.as_millis()).inspect(|_| thread::sleep(PAUSE));
    assert!(writes.any(|_| stream.write_all(b" ").is_err()));
}

#[tokio::test]
async fn clients_that_stall_or_trickle_are_dropped() {
    let server = Server::start(&["--no-demo"]);
    let (owner, url) = (server.client("SENN_OWNER_KEY"), server.url());
    let head = |method: &str, target: &str| {
        let (path, host) = (target.trim_start_matches(&url), url.trim_start_matches("http://"));
        format!("{method} {path} HTTP/1.1\r\nhost: {host}\r\n")
    };
    let upload = owner.start_upload("halb.md", "zehn Bytes").await.ok();
    let put =
        head("PUT", &text(&upload["url"])) + "if-none-match: *\r\ncontent-length: 10\r\n\r\nzehn";
    let post = head("POST", "/chat/ask") + "content-length: 100000\r\n\r\n{";
    let answered = head("GET", "/openapi.json") + "\r\n";
    let unread = (head("GET", "/owner/openapi.json") + "\r\n").repeat(LARGE / 100_000);

    let stalled = ["", "GET /docum", &answered, &post, &put].map(|start| send(&server, start));
    let mut not_reading = send(&server, &unread);
    trickle_until_dropped(&mut send(&server, &post));
    stalled.into_iter().for_each(read_until_dropped);
    trickle_until_dropped(&mut not_reading);

    assert_eq!(owner.put(&upload, "zehn Bytes").await.status, 200);
    owner.post("/owner/documents", json!({"upload_id": upload["upload_id"]})).await.ok();
}
