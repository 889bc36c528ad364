//! The README and the docs say what is so.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{NOTE, Shell};
use crate::harness::Server;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn the_readmes_commands_run_as_they_are_written() {
    let server = Server::start(&[]);
    let shell = Shell::beside(&server);
    shell.write("Hof/klauen.md", NOTE);
    shell.write("Hof/tiere.csv", crate::lists::HERD);
    shell.write("Hof/journal.csv", crate::lists::JOURNAL);

    let readme = read("README.md");
    let lines: Vec<_> = readme.lines().filter(|line| line.starts_with("senn ")).collect();
    assert!(lines.len() >= 5);
    let mut sh = Command::new("/bin/sh");
    sh.env_clear().envs(shell.variables.clone()).current_dir(shell.path("."));
    sh.env("PATH", Path::new(env!("CARGO_BIN_EXE_senn")).parent().unwrap());
    let output = sh.args(["-ec", &lines.join("\n")]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("Kühe (anwesend)"), "{output:?}");
}

#[tokio::test]
async fn the_readmes_exchange_is_a_real_one() {
    let (server, readme) = (Server::start(&[]), read("README.md"));
    let (path, body) = (between(&readme, "curl -s $SENN_URL", " "), between(&readme, "-d '", "'"));
    let reply = server.client("SENN_TOKEN").post_raw(path, body.to_owned()).await.ok();
    let shown = between(&readme, "{\"answer\": \"", " …");
    assert!(reply["answer"].as_str().unwrap().starts_with(shown), "{reply}");
    assert_eq!(reply["sources"][0]["file_name"], between(&readme, "\"file_name\": \"", "\""));
}

#[test]
fn links_lead_to_files_and_the_readme_lists_every_page() {
    let docs = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let docs = docs.map(|name| Path::new("docs").join(name));
    let readme = read("README.md");
    let docs: Vec<_> = docs.filter(|page| page.extension().unwrap() == "md").collect();
    for page in &docs {
        assert!(readme.contains(&format!("({})", page.display())), "{page:?} is not listed");
    }
    let pages = docs.into_iter().chain(["README.md", "CONTRIBUTING.md"].map(Into::into));
    for page in pages {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let target = in_repository(page.parent().unwrap()).join(link);
            assert!(target.exists(), "{page:?} links to {link}");
        }
    }
}

#[test]
fn the_architecture_names_each_crates_dependencies_and_they_run_one_way() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let output =
        Command::new(env!("CARGO")).args(arguments).current_dir(in_repository("")).output();
    let metadata: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let short = |package: &Value| Some(package["name"].as_str()?.strip_prefix("senn-")?.to_owned());
    let packages = metadata["packages"].as_array().unwrap().iter();
    let crates: Vec<_> =
        packages.filter(|it| super::text(&it["manifest_path"]).contains("/crates/")).collect();

    let architecture = read("docs/architecture.md");
    let rows =
        between(&architecture, "## Crates", "\n## ").lines().filter(|line| line.starts_with("| `"));
    let mut above = BTreeSet::new();
    for row in rows {
        let cells: Vec<_> = row.split('|').collect();
        let name = cells[1].trim().trim_matches('`');
        let listed: BTreeSet<_> =
            cells[2].split('`').skip(1).step_by(2).map(String::from).collect();
        let package = crates.iter().find(|it| short(it).as_deref() == Some(name)).unwrap();
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        let real: BTreeSet<_> =
            dependencies.filter(|it| it["kind"].is_null()).filter_map(short).collect();
        assert_eq!(listed, real, "{name}");
        assert!(real.is_subset(&above), "{name} depends on a crate below it");
        above.insert(name.to_owned());
    }
    assert_eq!(above.len(), crates.len());
}
