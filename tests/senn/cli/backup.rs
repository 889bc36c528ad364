use std::fs;

use super::relay::{Relay, Step};
use super::{NOTE, Shell, start, text};

#[test]
fn a_restore_of_many_pages_that_broke_off_goes_on_where_it_stopped() {
    let (server, shell) = start();
    for number in 0..101 {
        shell.write(&format!("Hof/{number}.md"), format!("{NOTE} Nummer {number}"));
    }
    shell.data(&["upload", "Hof"]);
    shell.data(&["backup", "hof.zip"]);
    let (file, created) = (shell.path("hof.zip"), shell.data(&["workspace", "create", "Kopie"]));
    let restore = ["restore", "--yes", file.to_str().unwrap()];
    let through = |relay: &Relay| {
        let shell = Shell::elsewhere().with("SENN_URL", &relay.url);
        shell.with("SENN_OWNER_KEY", text(&created["OwnerKey"]))
    };

    // The workspace, the start, the records, the first page's 200 files, and then its items twice.
    let mut steps = vec![Step::Pass; 203];
    steps.extend([Step::LoseReply, Step::Pass, Step::Answer(400)]);
    through(&Relay::before(&server, &steps)).failure(&restore, "unexpected_reply");
    let relay = Relay::before(&server, &[]);
    assert_eq!(through(&relay).data(&restore)["Documents"], 101);
    assert_eq!(relay.requests().iter().filter(|it| it.contains("/restore/files")).count(), 2);

    for command in [&["documents", "list"][..], &["search", "Nummer 100"]] {
        assert_eq!(shell.data(&[command, &["--workspace", "Kopie"]].concat()), shell.data(command));
    }
    let restored = shell.data(&["usage", "--restored", "--workspace", "Kopie"]);
    assert_eq!(restored["Credits"], 101);
}

#[test]
fn a_backup_replaces_only_a_backup_and_only_once_it_is_whole() {
    let (server, shell) = start();
    shell.write("klauen.md", NOTE);
    shell.failure(&["backup", "klauen.md"], "local_error");
    shell.data(&["workspace", "create", "anders"]);
    shell.data(&["--workspace", "anders", "backup", "anders.zip"]);
    shell.failure(&["backup", "anders.zip"], "local_error");
    assert_eq!(fs::read_to_string(shell.path("klauen.md")).unwrap(), NOTE);

    shell.data(&["backup", "hof.zip"]);
    let first = fs::read(shell.path("hof.zip")).unwrap();
    let relay = Relay::before(&server, &[Step::Pass, Step::Pass, Step::Answer(400)]);
    let key = &server.variables()["SENN_OWNER_KEY"];
    let shell = shell.with("SENN_URL", &relay.url).with("SENN_OWNER_KEY", key);
    shell.failure(&["backup", "hof.zip"], "unexpected_reply");
    assert_eq!(fs::read(shell.path("hof.zip")).unwrap(), first);
    assert_eq!(fs::read_dir(shell.path("")).unwrap().count(), 3);
}

#[test]
fn a_restore_names_its_next_steps_for_its_own_workspace_and_again_when_it_is_repeated() {
    let (_server, shell) = start();
    let create = "agenthub mcp create uipath --slug stall --folder-path Shared";
    shell.data(&Vec::from_iter(create.split(' ')));
    shell.data(&["calendar", "Natel Vreni"]);
    shell.data(&["backup", "hof.zip"]);
    let created = shell.text(&["workspace", "create", "Hof & Co"]);
    assert!(created.contains("senn --workspace 'Hof & Co' upload"), "{created}");

    let restore = ["--workspace", "Hof & Co", "restore", "hof.zip"];
    let printed = shell.text(&restore);
    assert!(printed.contains("senn --workspace 'Hof & Co' token rotate tok_"), "{printed}");
    assert!(printed.contains("No calendar's link") && printed.contains("Natel Vreni"), "{printed}");
    let again = shell.failure(&restore, "invalid_request");
    assert!(printed.contains(text(&again["Data"]["TokensToRotate"][0]["Id"])), "{again}");
    assert!(shell.failure(&["restore", "hof.zip"], "invalid_request")["Data"].is_null());
}
