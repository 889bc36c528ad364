use super::{NOTE, column, start, text};

#[test]
fn a_name_deletes_all_versions_of_exactly_that_file() {
    let (_server, shell) = start();
    for (name, content) in [("kühe.md", NOTE), ("kühe.md", "Neu."), ("kuehe.md", NOTE)] {
        shell.write(name, content);
        shell.data(&["upload", name]);
    }
    let failure = shell.failure(&["documents", "delete", "Kühe.md"], "not_found");
    assert!(text(&failure["Instructions"]).contains("kühe.md"));

    assert_eq!(shell.data(&["documents", "delete", "ku\u{308}he.md"])["Version"], 2);
    let left = shell.data(&["documents", "list"]);
    assert_eq!(column(&left, "FileName"), ["kuehe.md"]);

    shell.data(&["documents", "delete", column(&left, "Id")[0]]);
    assert_eq!(shell.data(&["search", "Klauenpflege"])["Count"], 0);
}

#[test]
fn a_failed_version_is_discarded_alone() {
    let (_server, shell) = start();
    shell.write("klauen.md", NOTE);
    shell.data(&["upload", "klauen.md"]);
    shell.write("klauen.md", "\0\0\0");
    shell.failure(&["upload", "klauen.md"], "upload_failed");
    let listed = shell.data(&["documents", "list"]);
    let [good, failed] = column(&listed, "Id")[..] else { panic!("{listed}") };

    shell.failure(&["documents", "delete", failed], "ambiguous");
    shell.failure(&["documents", "delete", "klauen.md", "--versions", "one"], "usage");
    shell.data(&["documents", "delete", failed, "--versions", "one"]);
    assert_eq!(column(&shell.data(&["documents", "list"]), "Id"), [good]);
}
