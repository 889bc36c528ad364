use std::os::unix::fs::PermissionsExt;

use super::{NOTE, QUESTION, Shell, column, start, text};

#[test]
fn a_created_workspace_can_be_picked_after_the_port_has_changed() {
    let (mut server, shell) = start();
    shell.data(&["workspace", "create", "Hof Müller"]);
    shell.write("klauen.md", NOTE);
    shell.data(&["--workspace", "Hof Müller", "upload", "klauen.md"]);
    assert_eq!(shell.data(&["ask", QUESTION, "--workspace", "hof müller"])["Refused"], false);

    server.restart(&["--no-demo"]);
    assert_eq!(shell.data(&["search", "Klauenpflege", "--workspace", "Hof Müller"])["Count"], 1);
    assert_eq!(shell.data(&["search", "Klauenpflege"])["Count"], 0);
    let tokens = shell.data(&["token", "list", "--workspace", "Hof Müller"]);
    assert_eq!(column(&tokens, "Name"), ["senn cli"]);

    shell.failure(&["workspace", "delete", "Hof Müller"], "needs_confirmation");
    shell.data(&["usage", "--workspace", "Hof Müller"]);
    shell.data(&["workspace", "delete", "Hof Müller", "--yes"]);
    shell.failure(&["usage", "--workspace", "Hof Müller"], "missing_credential");
    assert_eq!(column(&shell.data(&["workspace", "list"]), "Name"), ["default"]);
}

#[test]
fn an_answer_without_a_chosen_workspace_says_whose_it_is_once_others_are_saved() {
    let (_server, shell) = start();
    let said = |arguments: &[&str]| {
        String::from_utf8(shell.command(arguments).output().unwrap().stderr).unwrap()
    };
    assert_eq!(said(&["agenda"]), "");
    shell.data(&["workspace", "create", "Hof"]);
    let notice =
        "This is the workspace \"default\". For another, pass --workspace NAME. Saved are: Hof.\n";
    assert_eq!(said(&["agenda"]), notice);
    assert!(
        said(&["releases"]).starts_with(notice) && said(&["ask", QUESTION]).starts_with(notice)
    );
    assert_eq!(said(&["agenda", "--workspace", "Hof"]), "");
    shell.data(&["agenda"]);
}

#[test]
fn workspaces_created_at_once_are_all_saved_for_their_owner_alone() {
    let (server, _) = start();
    let (shell, names) = (&Shell::of_operator(&server), ["A", "B", "C", "D"]);
    std::thread::scope(|scope| {
        for name in names {
            scope.spawn(move || shell.data(&["workspace", "create", name]));
        }
    });
    for name in names {
        shell.data(&["usage", "--workspace", name]);
    }
    let saved = shell.path("home/.senn/workspaces.json").metadata().unwrap();
    assert_eq!(saved.permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_key_that_cannot_be_saved_is_still_shown() {
    let (server, _) = start();
    let shell = Shell::of_operator(&server);
    shell.write("home", "a file where the directory would go");
    let output = shell.command(&["workspace", "create", "Hof"]).output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).contains("SENN_OWNER_KEY=senn_owner_"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("not saved"));
}

#[test]
fn rotated_keys_replace_the_saved_ones_and_survive_a_restart() {
    let (mut server, shell) = start();
    let first = shell.data(&["workspace", "create", "Hof"]);
    let operator = shell.data(&["operator", "rotate"]);
    let own = shell.data(&["workspace", "rotate"]);
    for command in
        [&["workspace", "rotate", "Hof"][..], &["workspace", "rotate", "--workspace=Hof"]]
    {
        assert_eq!(shell.data(command)["Id"], first["Id"]);
        shell.data(&["usage", "--workspace", "Hof"]);
    }

    server.restart(&["--no-demo"]);
    assert_eq!(server.variables()["SENN_OPERATOR_KEY"], operator["OperatorKey"]);
    assert_eq!(server.variables()["SENN_OWNER_KEY"], own["OwnerKey"]);
    shell.data(&["workspace", "list"]);
    shell.with("SENN_OWNER_KEY", text(&first["OwnerKey"])).failure(&["usage"], "invalid_token");
}

#[test]
fn deleting_the_servers_own_workspace_removes_its_keys() {
    let (server, shell) = start();
    for not_a_name in ["..", "", "def\nault"] {
        shell.failure(&["workspace", "delete", not_a_name, "--yes"], "usage");
    }
    shell.data(&["workspace", "delete", "default", "--yes"]);
    assert_eq!(Vec::from_iter(server.variables().keys()), ["SENN_OPERATOR_KEY", "SENN_URL"]);
    shell.failure(&["usage"], "missing_credential");
}

#[test]
fn a_name_that_api_gateway_would_cut_short_is_never_sent() {
    let shell =
        Shell::elsewhere().with("SENN_URL", "http://127.0.0.1:1").with("SENN_OPERATOR_KEY", "k");
    for name in ["hof?", "hof#2", "hof/", "ho%66"] {
        shell.failure(&["workspace", "rotate", name], "not_found");
    }
}
