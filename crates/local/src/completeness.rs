//! Keeps the services from starting on a part of their data, such as a copy that lacks some files.
//! They would take the part for the whole, and erase what it does not name.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::LocalError;
use crate::directory::{
    LOST_WRITES, OBJECTS, QUEUES, S3_CATALOGUE, TABLES, create_private, sync_directory,
};
use crate::sqlite::{log_of, needs_its_log, now_in_milliseconds};

/// Refuses a directory that lacks a database, or the log of one that was not closed.
pub(crate) fn require_complete(data: &Path) -> Result<(), LocalError> {
    let missing = missing_files(data)?;
    if missing.is_empty() { Ok(()) } else { Err(LocalError::Incomplete { missing }) }
}

fn missing_files(data: &Path) -> Result<Vec<PathBuf>, LocalError> {
    let objects = data.join(OBJECTS);
    let has_objects = fs::read_dir(&objects).is_ok_and(|mut files| files.next().is_some());
    let mut missing = Vec::new();
    for path in [TABLES, S3_CATALOGUE, QUEUES].map(|name| data.join(name)) {
        match needs_its_log(&path) {
            // Marking a database as in use writes to its log, so an empty log is a lost one.
            Ok(true) if !fs::metadata(log_of(&path)).is_ok_and(|log| log.len() > 0) => {
                missing.push(log_of(&path))
            }
            Ok(false) if is_cut_off(&path) => missing.push(path),
            Ok(_) => {}
            // A first start may have broken off before it came to this one.
            Err(error) if is_absent(&error) => missing.extend(has_objects.then_some(path)),
            Err(source) => return Err(LocalError::File { path, source }),
        }
    }
    Ok(missing)
}

/// Whether a database that was closed is shorter than its header says.
fn is_cut_off(path: &Path) -> bool {
    let mut header = [0; 32];
    let length = fs::File::open(path)
        .and_then(|mut file| file.read_exact(&mut header).and(file.metadata()).map(|it| it.len()));
    let page_bytes = u64::from(u16::from_be_bytes([header[16], header[17]]));
    let pages = u64::from(u32::from_be_bytes([header[28], header[29], header[30], header[31]]));
    !needs_its_log(path).unwrap_or(true) && length.is_ok_and(|length| length < pages * page_bytes)
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::UnexpectedEof)
}

/// A new folder for files that nothing will read or erase.
pub(crate) fn folder_aside(data: &Path) -> Result<PathBuf, LocalError> {
    let folder = data.join(format!("set-aside-{}", now_in_milliseconds()));
    create_private(&folder).map(|()| folder)
}

/// Copies all that is left. An outdated table may list objects as litter that were kept since, and the
/// sweeper would erase them.
pub(crate) fn set_all_aside(data: &Path) -> Result<PathBuf, LocalError> {
    // Once the table has been opened, nothing else shows that it has lost its last writes.
    if missing_files(data)?.contains(&log_of(&data.join(TABLES))) {
        let mark = data.join(LOST_WRITES);
        fs::File::create(&mark).map_err(LocalError::file(&mark))?;
        sync_directory(data)?;
    }
    let folder = folder_aside(data)?;
    let copy =
        |from: &Path, to: &Path| fs::copy(from, to).and_then(|_| fs::File::open(to)?.sync_all());
    for name in [TABLES, S3_CATALOGUE, QUEUES].map(PathBuf::from) {
        for name in [log_of(&name), name].iter().filter(|name| data.join(name).exists()) {
            copy(&data.join(name), &folder.join(name)).map_err(LocalError::file(&folder))?;
        }
    }
    for path in [TABLES, S3_CATALOGUE, QUEUES].map(|name| data.join(name)) {
        if is_cut_off(&path) {
            fs::remove_file(&path).map_err(LocalError::file(&path))?;
        }
    }
    let objects = folder.join(OBJECTS);
    create_private(&objects)?;
    for file in fs::read_dir(data.join(OBJECTS)).into_iter().flatten() {
        // An object never changes, so a link does for a copy, and takes no space.
        let link = |file: fs::DirEntry| {
            let (from, to) = (file.path(), objects.join(file.file_name()));
            fs::hard_link(&from, &to).or_else(|_| copy(&from, &to))
        };
        file.and_then(link).map_err(LocalError::file(&objects))?;
    }
    sync_directory(&objects)?;
    sync_directory(&folder).map(|()| folder)
}
