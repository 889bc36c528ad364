use super::relay::Step::{Answer, LoseReply, Pass};
use super::relay::{Relay, Step};
use super::{NOTE, QUESTION, Shell, start};
use crate::harness::Server;

/// A shell that has the server's keys, and reaches it through a relay.
fn through_relay(server: &Server, steps: &[Step]) -> (Relay, Shell) {
    let (relay, keys) = (Relay::before(server, steps), server.variables());
    let shell = Shell::elsewhere().with("SENN_URL", &relay.url);
    let shell = shell.with("SENN_OWNER_KEY", &keys["SENN_OWNER_KEY"]);
    (relay, shell.with("SENN_TOKEN", &keys["SENN_TOKEN"]))
}

#[test]
fn a_question_whose_reply_is_lost_is_repeated_and_charged_once() {
    let (server, direct) = start();
    direct.write("klauen.md", NOTE);
    direct.data(&["upload", "klauen.md"]);
    let (relay, shell) = through_relay(&server, &[LoseReply, Answer(503), Answer(429)]);
    shell.data(&["ask", QUESTION]);
    assert_eq!(relay.requests().len(), 4);
    assert_eq!(direct.data(&["usage"])["Credits"], 2);
}

#[test]
fn an_upload_whose_last_reply_is_lost_is_charged_once() {
    let (server, direct) = start();
    let (_relay, shell) = through_relay(&server, &[Pass, LoseReply]);
    shell.write("klauen.md", NOTE);
    assert_eq!(shell.data(&["upload", "klauen.md"])["Uploaded"], 1);
    assert_eq!(direct.data(&["usage"])["Credits"], 1);
}

#[test]
fn a_write_without_a_key_is_repeated_only_after_a_429() {
    let (server, direct) = start();
    let (relay, shell) = through_relay(&server, &[Answer(429), LoseReply, Answer(503)]);
    let create = ["token", "create", "Agent", "--all-scopes"];
    shell.failure(&create, "unreachable");
    shell.failure(&create, "unexpected_reply");
    assert_eq!(relay.requests().len(), 3);
    assert_eq!(direct.data(&["token", "list"])["Total"], 2);
}

#[test]
fn a_read_gives_up_after_six_attempts_and_follows_no_redirect() {
    let (server, _) = start();
    for (status, attempts) in [(503, 6), (429, 6), (307, 1)] {
        let (relay, shell) = through_relay(&server, &[Answer(status); 10]);
        shell.failure(&["usage"], "unexpected_reply");
        assert_eq!(relay.requests().len(), attempts);
    }
}
