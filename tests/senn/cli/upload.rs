use std::fs::File;

use senn_core::limits;

use super::{NOTE, Shell, column, start, text};
use crate::harness::Server;

#[test]
fn a_folder_gives_the_same_names_however_its_path_is_typed() {
    let (_server, shell) = start();
    for name in ["a.md", "Stall/b.txt", ".hidden.md", ".git/config", "~$brief.docx", "Thumbs.db"] {
        shell.write(&format!("Hof/{name}"), NOTE);
    }
    let uploaded = shell.data(&["upload", "Hof"]);
    assert_eq!(column(&uploaded, "FileName"), ["Hof/Stall/b.txt", "Hof/a.md"]);
    assert_eq!(column(&shell.data(&["documents", "list"]), "ProcessingStep"), ["ready"; 2]);

    for path in ["./Hof/", "Hof/.", "Hof/Stall/..", shell.path("Hof").to_str().unwrap()] {
        assert_eq!(column(&shell.data(&["upload", path]), "Status"), ["unchanged"; 2]);
    }
    shell.write("Hof/a.md", "Neu.");
    assert!(shell.text(&["upload", "Hof"]).ends_with("1 uploaded, 1 unchanged (free).\n"));
    assert_eq!(shell.data(&["usage"])["Credits"], 3);
}

#[test]
fn two_files_of_one_name_are_refused_before_anything_is_sent() {
    let (_server, shell) = start();
    for name in ["a/notiz.md", "b/notiz.md", "andere.md"] {
        shell.write(name, NOTE);
    }
    shell.failure(&["upload", "andere.md", "a/notiz.md", "b/notiz.md"], "duplicate_name");
    assert_eq!(shell.data(&["documents", "list"])["Total"], 0);
    assert_eq!(shell.data(&["upload", "andere.md", "./andere.md"])["Total"], 1);
}

#[test]
fn bad_files_are_named_with_their_causes_and_stop_no_other() {
    let (_server, shell) = start();
    shell.write("Hof/gut.md", NOTE);
    shell.write("Hof/leer.md", "");
    shell.write("Hof/bild.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    File::create(shell.path("Hof/gross.md")).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();

    let failure = shell.failure(&["upload", "Hof", "fehlt.md"], "upload_failed");
    for named in [
        "Hof/leer.md: The file is empty",
        "Hof/bild.png: This file is",
        "Hof/gross.md: The file is over 100 MB",
        "fehlt.md: Cannot read it",
    ] {
        assert!(text(&failure["Message"]).contains(named), "{failure}");
    }
    assert_eq!([&failure["Data"]["Uploaded"], &failure["Data"]["Failed"]], [1, 4]);
    assert_eq!(column(&shell.data(&["search", "Klauenpflege"]), "FileName"), ["Hof/gut.md"]);
    assert_eq!(shell.data(&["usage"])["Credits"], 1);
}

#[test]
fn a_link_in_a_folder_is_reported_and_not_followed() {
    let (_server, shell) = start();
    shell.write("Hof/a.md", NOTE);
    shell.write("privat.md", NOTE);
    std::os::unix::fs::symlink("../privat.md", shell.path("Hof/link.md")).unwrap();
    assert_eq!(column(&shell.data(&["upload", "Hof"]), "Status"), ["uploaded", "skipped"]);
    assert_eq!(column(&shell.data(&["upload", "Hof/link.md"]), "FileName"), ["link.md"]);
}

#[test]
fn a_folder_without_files_is_a_failure() {
    let (_server, shell) = start();
    shell.write("Hof/.hidden.md", NOTE);
    shell.failure(&["upload", "Hof"], "no_files");
}

#[test]
fn an_upload_says_so_if_it_joins_the_invented_farm() {
    let server = Server::start(&[]);
    let shell = Shell::beside(&server);
    shell.write("klauen.md", NOTE);
    shell.data(&["workspace", "create", "Hof"]);
    let warns = |flags: &[&str]| {
        let output = shell.command(&["upload", "klauen.md"]).args(flags).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stderr).contains("demo workspace")
    };
    assert!(warns(&[]) && !warns(&["--workspace", "Hof"]) && !warns(&["--knowledge-base"]));
}
