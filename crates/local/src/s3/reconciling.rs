//! Brings the catalogue and the files into line at a start.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use s3s::crypto::{Checksum, Md5};

use super::files::{Files, PENDING, address_in, name_of};
use crate::LocalError;
use crate::completeness::folder_aside;
use crate::sqlite::now_in_milliseconds;

const PLAIN_HEADERS: &str = r#"{"content_type":"binary/octet-stream"}"#;

/// Ends the puts and deletions that broke off, and returns the files that the catalogue should know
/// and does not.
pub(super) fn strays(catalogue: &Connection, files: &Files) -> Result<Vec<PathBuf>, LocalError> {
    let known: HashSet<String> = (catalogue.prepare("SELECT file_name FROM objects")?)
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let paths: Vec<_> = fs::read_dir(&files.folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(LocalError::file(&files.folder))?;
    let mut strays = Vec::new();
    for path in paths {
        let name = name_of(&path);
        match (known.contains(&name), path.to_string_lossy().ends_with(PENDING)) {
            (true, true) => files.settle(&name),
            (true, false) => {}
            (false, true) => files.remove(&name),
            (false, false) => strays.push(path),
        }
    }
    Ok(strays)
}

/// Catalogues the strays whose names say what they are, and sets the others aside.
pub(super) fn take_in(
    catalogue: &Connection,
    strays: Vec<PathBuf>,
    data: &Path,
) -> Result<(), LocalError> {
    let (mut adopted, mut unknown) = (0, Vec::new());
    for path in strays {
        if adopt(catalogue, &path)? { adopted += 1 } else { unknown.push(path) }
    }
    if adopted > 0 {
        tracing::warn!(files = adopted, "objects that the catalogue had lost are back in it");
    }
    if !unknown.is_empty() {
        let folder = folder_aside(data)?;
        for path in &unknown {
            fs::rename(path, folder.join(name_of(path))).map_err(LocalError::file(path))?;
        }
        let (files, folder) = (unknown.len(), folder.display());
        tracing::warn!(files, %folder, "files that the catalogue does not know are set aside");
    }
    Ok(())
}

fn adopt(catalogue: &Connection, path: &Path) -> Result<bool, LocalError> {
    let name = name_of(path);
    let Some((bucket, key)) = address_in(&name) else { return Ok(false) };
    let content = fs::read(path).map_err(LocalError::file(path))?;
    let etag = hex::encode(Md5::checksum(&content));
    catalogue.execute("INSERT OR IGNORE INTO buckets VALUES (?1)", [&bucket])?;
    let row = (bucket, key, name, content.len(), etag, now_in_milliseconds(), PLAIN_HEADERS);
    let insert = "INSERT OR IGNORE INTO objects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
    Ok(catalogue.execute(insert, row)? > 0)
}
