use std::fs;

use serde_json::Value;

use super::{NOTE, Shell, column, start, text};
use crate::harness::Server;

/// Overwrites the files of the objects whose key has `folder` in it, as a failing disk might.
fn zero(server: &Server, folder: &str) {
    for file in fs::read_dir(server.data_dir().join("services/objects")).unwrap() {
        let file = file.unwrap();
        if file.file_name().to_str().unwrap().contains(&format!("={folder}")) {
            fs::write(file.path(), vec![0; file.metadata().unwrap().len() as usize]).unwrap();
        }
    }
}

fn files_check(report: &Value) -> &Value {
    report["Items"].as_array().unwrap().iter().find(|check| check["Name"] == "files").unwrap()
}

fn farm() -> (Server, Shell) {
    let (server, shell) = start();
    shell.write("klauen.md", NOTE);
    shell.data(&["workspace", "create", "hof"]);
    shell.data(&["--workspace", "hof", "upload", "klauen.md"]);
    (server, shell)
}

#[test]
fn doctor_finds_damage_in_any_saved_workspace_and_names_the_repair_that_mends_it() {
    let (server, shell) = farm();
    shell.data(&["upload", "--knowledge-base", "klauen.md"]);
    zero(&server, "segments");
    zero(&server, "texts");
    let report = shell.failure(&["doctor"], "unhealthy");
    let detail = text(&files_check(&report["Data"])["Detail"]);
    for part in
        ["text of klauen.md", "`senn --workspace hof repair`", "`senn repair --knowledge-base`"]
    {
        assert!(detail.contains(part), "{detail}");
    }

    assert_eq!(shell.data(&["--workspace", "hof", "repair"])["Damage"][1]["Part"], "index");
    shell.data(&["repair", "--knowledge-base"]);
    assert_eq!(files_check(&shell.data(&["doctor"]))["Status"], "passed");
    assert_eq!(shell.data(&["--workspace", "hof", "search", "Klauenpflege"])["Count"], 2);
}

#[test]
fn a_repair_asks_before_it_gives_anything_up() {
    let (server, shell) = farm();
    zero(&server, "originals");
    let refusal = shell.failure(&["--workspace", "hof", "repair"], "needs_confirmation");
    assert!(text(&refusal["Message"]).contains("the original of klauen.md"), "{refusal}");
    assert!(
        shell.text(&["--workspace", "hof", "repair", "--yes"]).contains("Upload the file again")
    );
    let again = shell.data(&["--workspace", "hof", "upload", "klauen.md"]);
    assert_eq!(column(&again, "Status"), ["uploaded"]);
}

#[test]
fn an_incomplete_backup_says_what_it_lacks_and_leaves_the_earlier_one() {
    let (server, shell) = farm();
    let backup = ["--workspace", "hof", "backup", "hof.zip"];
    shell.data(&backup);
    let earlier = fs::read(shell.path("hof.zip")).unwrap();
    zero(&server, "originals");

    let failure = shell.failure(&backup, "backup_incomplete");
    assert!(text(&failure["Message"]).contains("the original of klauen.md"), "{failure}");
    assert_eq!(fs::read(shell.path("hof.zip")).unwrap(), earlier);
    let restored = shell.text(&["restore", text(&failure["Data"]["File"])]);
    assert!(restored.contains("Not in the backup: the original of klauen.md"), "{restored}");
    assert_eq!(shell.data(&["search", "Klauenpflege"])["Count"], 1);
}
