use serde_json::{Value, json};

use super::{NOTE, QUESTION, Shell, start, text};

#[test]
fn an_answer_names_the_id_to_follow_it_up_with() {
    let (_server, shell) = start();
    shell.write(
        "klauen.md",
        format!("{NOTE}\n\nBei Schafen machen wir die Klauenpflege einmal im Jahr."),
    );
    shell.data(&["upload", "klauen.md"]);
    let printed = shell.text(&["ask", QUESTION]);
    let id = printed.trim_end().rsplit_once("--after ").unwrap().1;
    let printed = shell.text(&["ask", "--after", id, "und bei Schafen?"]);
    assert!(printed.starts_with("Verstanden als:") && printed.contains("einmal"), "{printed}");
}

#[test]
fn an_answer_is_followed_by_its_sources_and_a_refusal_is_a_success() {
    let (_server, shell) = start();
    shell.write("klauen.md", NOTE);
    shell.data(&["upload", "klauen.md"]);

    let printed = shell.text(&["ask", QUESTION]);
    assert!(printed.contains("zweimal im Jahr"), "{printed}");
    assert!(printed.contains("\n\n[1] klauen.md › Klauenpflege (added 20"), "{printed}");
    assert_eq!(shell.data(&["ask", "Wer", "gewann", "die", "Schachpartie?"])["Refused"], true);

    let usage = shell.data(&["usage"]);
    assert_eq!([&usage["Credits"], &usage["Answers"], &usage["Documents"]], [2, 2, 1]);
    assert_eq!(shell.data(&["usage", "--since", "2999-01-01"])["Credits"], 0);
    shell.failure(&["usage", "--since", "gestern"], "invalid_request");
}

#[test]
fn output_flags_work_in_any_case_on_either_side_of_the_command() {
    let (_server, shell) = start();
    let printed =
        shell.text(&["--output", "JSON", "workspace", "list", "--output-filter", "Items[].Name"]);
    let envelope = json!({"Result": "Success", "Code": "WorkspaceList", "Data": ["default"]});
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), envelope);

    let filtered = ["--output-filter", "Items[0].Name", "workspace", "list", "--output=Table"];
    assert_eq!(shell.text(&filtered), "default\n");
}

#[test]
fn a_malformed_filter_does_nothing_and_a_failing_one_loses_no_key() {
    let (_server, shell) = start();
    for malformed in ["Items[", "Items[99999999999]"] {
        shell.failure(&["workspace", "create", "Hof", "--output-filter", malformed], "usage");
    }
    let create = ["workspace", "create", "Hof", "--output-filter", "abs(Name)"];
    let failure = shell.failure(&create, "invalid_filter");
    assert!(text(&failure["Data"]["OwnerKey"]).starts_with("senn_owner_"));
}

#[test]
fn a_usage_error_comes_in_the_envelope() {
    let shell = Shell::elsewhere();
    let failure = shell.failure(&["ask", "--frage"], "usage");
    assert!(text(&failure["Message"]).contains("--frage"));
    shell.failure(&["token"], "usage");
    shell.failure(&["token", "create", "Agent"], "usage");

    let for_people = shell.command(&["frage"]).output().unwrap();
    assert_eq!((for_people.status.code(), for_people.stdout.len()), (Some(2), 0));
    assert!(shell.text(&["token", "create", "--help"]).contains("training.write"));
}

#[test]
fn no_command_means_serve() {
    let (_server, shell) = start();
    // A second server is refused before it takes the default port.
    assert_eq!(shell.failure(&[], "local_error"), shell.failure(&["serve"], "local_error"));
}

#[test]
fn control_characters_in_a_name_are_never_printed() {
    let (_server, shell) = start();
    let name = "a\u{1b}[2J\u{9b}2J\u{202e}\nb";
    assert_eq!(shell.data(&["token", "create", name, "--all-scopes"])["Name"], name);
    for format in ["table", "json"] {
        let printed = shell.text(&["token", "list", "--output", format]);
        assert!(!printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{printed:?}");
    }
    assert_eq!(shell.text(&["token", "list"]).lines().count(), 3);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let (_server, shell) = start();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = shell.command(&["workspace", "list"]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
