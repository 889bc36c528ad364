//! Starting on a directory of which files are missing, outdated or altered.

use std::fs;
use std::path::{Path, PathBuf};

use senn_local::{LocalError, Options, Services};
use tempfile::TempDir;

use crate::fixture::{BUCKET, Clients, Fixture};
use crate::{dynamodb, s3};

const KEY: &str = "Kühe/a b@c=d.pending";

async fn filled() -> Fixture {
    let fixture = Fixture::with_bucket().await;
    dynamodb::create_table(&fixture).await;
    dynamodb::put(&fixture, "kept").send().await.unwrap();
    s3::put(&fixture, KEY, "whole").send().await.unwrap();
    fixture
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).collect()
}

/// A copy of the fixture as it is now, without the files whose name has `left_out` in it.
fn copy_without(fixture: &Fixture, left_out: &str) -> TempDir {
    let copy = TempDir::new().unwrap();
    for folder in ["services", "services/objects"] {
        fs::create_dir(copy.path().join(folder)).unwrap();
        for file in files_in(&fixture.path().join(folder)) {
            let name = file.file_name().unwrap();
            if !name.to_str().unwrap().contains(left_out) {
                fs::copy(&file, copy.path().join(folder).join(name)).unwrap();
            }
        }
    }
    copy
}

#[tokio::test]
async fn a_copy_that_lacks_a_database_or_its_log_is_refused_every_time_and_left_alone() {
    let fixture = filled().await;
    for left_out in
        ["s3.sqlite", "dynamodb.sqlite", "-wal", "dynamodb.sqlite-wal", "sqs.sqlite-wal"]
    {
        let copy = copy_without(&fixture, left_out);
        for _ in 0..2 {
            let error = Services::open(copy.path()).unwrap_err();
            assert!(matches!(error, LocalError::Incomplete { .. }), "{error}");
            assert!(error.to_string().contains(left_out), "{error}");
        }
        assert_eq!(files_in(&copy.path().join("services/objects")).len(), 1);
    }
}

#[tokio::test]
async fn closing_leaves_files_that_are_whole_without_their_logs() {
    let fixture = filled().await;
    fixture.services.close().await.unwrap();
    dynamodb::put(&fixture, "late").send().await.unwrap_err();

    let copy = Fixture::in_directory(copy_without(&fixture, ".sqlite-"));
    assert!(dynamodb::get(&copy, "kept").await.is_some());
    assert_eq!(copy.read_object(KEY).await, b"whole");
}

#[tokio::test]
async fn salvaging_catalogues_the_objects_again_and_keeps_every_file_aside() {
    let fixture = filled().await;
    s3::put(&fixture, &"long".repeat(100), "nameless").send().await.unwrap();
    let copy = copy_without(&fixture, "s3.sqlite");

    let options = Options { salvage: true, ..Options::default() };
    let services = Services::open_with(copy.path(), options).unwrap();
    let clients = Clients::signing_with(&services, "key", "secret");
    assert_eq!(s3::keys(&clients).await, [KEY]);
    let object = clients.s3.get_object().bucket(BUCKET).key(KEY).send().await.unwrap();
    assert_eq!(object.body.collect().await.unwrap().to_vec(), b"whole");

    clients.s3.delete_object().bucket(BUCKET).key(KEY).send().await.unwrap();
    let aside = files_in(&services.set_aside().unwrap().join("objects"));
    let mut contents: Vec<_> = aside.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    contents.sort();
    assert_eq!(contents, ["nameless", "whole"]);
}

#[tokio::test]
async fn an_object_that_was_copied_after_its_catalogue_is_kept() {
    let fixture = filled().await;
    let copy = copy_without(&fixture, "@");
    s3::put(&fixture, "later", "too").send().await.unwrap();
    for file in fixture.object_files() {
        let name = file.file_name().unwrap();
        fs::copy(&file, copy.path().join("services/objects").join(name)).unwrap();
    }
    assert_eq!(Fixture::in_directory(copy).read_object("later").await, b"too");
}

#[tokio::test]
async fn a_file_that_a_crash_left_pending_is_kept_if_the_catalogue_has_it() {
    let fixture = filled().await;
    let files = fixture.object_files();
    fs::rename(&files[0], format!("{}.pending", files[0].display())).unwrap();
    assert_eq!(fixture.read_object(KEY).await, b"whole");
    assert_eq!(fixture.restart().object_files(), files);
}

#[tokio::test]
async fn a_file_that_is_altered_cut_short_or_gone_reads_as_missing() {
    let fixture = filled().await;
    let file = fixture.object_files().remove(0);
    for content in [Some("whale"), Some("who"), None] {
        content.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        let error = fixture.s3.get_object().bucket(BUCKET).key(KEY).send().await.unwrap_err();
        assert!(error.into_service_error().is_no_such_key());
    }
}

#[tokio::test]
async fn a_copy_that_broke_off_within_a_file_is_refused_and_can_be_salvaged() {
    let fixture = filled().await;
    let cut = |name: &str, length: u64| {
        let copy = copy_without(&fixture, "nothing");
        let file = fs::OpenOptions::new().write(true).open(copy.path().join("services").join(name));
        file.unwrap().set_len(length).unwrap();
        assert!(Services::open(copy.path()).unwrap_err().to_string().contains(name), "{name}");
        copy
    };
    cut("dynamodb.sqlite-wal", 0);
    fixture.services.close().await.unwrap();
    let copy = cut("s3.sqlite", 4096);

    let options = Options { salvage: true, ..Options::default() };
    let services = Services::open_with(copy.path(), options).unwrap();

    assert_eq!(s3::keys(&Clients::signing_with(&services, "key", "secret")).await, [KEY]);
}
