//! Finds the files behind the paths, and names them.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use senn_core::FileName;
use walkdir::{DirEntry, WalkDir};

use super::report::{Outcome, Status};
use crate::cli::failure::{Failure, Result};

/// What Windows hides by an attribute, which a copy loses.
const HIDDEN_ON_WINDOWS: [&str; 2] = ["thumbs.db", "desktop.ini"];

/// A file to send.
#[derive(Clone)]
pub struct File {
    pub name: String,
    pub path: PathBuf,
}

#[derive(Default)]
struct FileList {
    by_name: BTreeMap<String, PathBuf>,
    unsent: Vec<Outcome>,
}

/// The files to send, and those that cannot be sent.
pub fn gather(paths: &[PathBuf]) -> Result<(Vec<File>, Vec<Outcome>)> {
    let mut found = FileList::default();
    for path in paths {
        match path.canonicalize() {
            Ok(folder) if folder.is_dir() => found.add_folder(&folder)?,
            Ok(_) if is_lock_file(path) => found.leave(path, Status::Skipped, "It is a lock file."),
            Ok(file) => found.add_file(Path::new(path.file_name().unwrap_or_default()), file)?,
            Err(error) => found.leave(path, Status::Failed, cannot_read(&error)),
        }
    }
    if found.by_name.is_empty() && found.unsent.is_empty() {
        return Err(Failure::new("no_files", "There is no file to upload.")
            .instructing("Check the paths. Hidden files in a folder are left out."));
    }
    let files = found.by_name.into_iter().map(|(name, path)| File { name, path });
    Ok((files.collect(), found.unsent))
}

pub fn cannot_read(error: &io::Error) -> String {
    format!("Cannot read it: {error}.")
}

impl FileList {
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let above = folder.parent().unwrap_or(folder);
        let name_of = |path: &Path| path.strip_prefix(above).unwrap_or(path).to_owned();
        let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
        for entry in WalkDir::new(folder).into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                // A link could lead out of the folder, to files that nobody meant to share.
                Ok(link) if link.path_is_symlink() => {
                    let cause = "It is a link. To upload it, give its own path.";
                    self.leave(&name_of(link.path()), Status::Skipped, cause);
                }
                Ok(file) => self.add_file(&name_of(file.path()), file.into_path())?,
                Err(error) => {
                    let name = name_of(error.path().unwrap_or(folder));
                    let cause = error.io_error().map_or_else(|| error.to_string(), cannot_read);
                    self.leave(&name, Status::Failed, cause);
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, relative: &Path, path: PathBuf) -> Result<()> {
        let name = match name_file(relative, &path) {
            Ok(name) => name.as_str().to_owned(),
            Err(cause) => {
                self.leave(relative, Status::Failed, cause);
                return Ok(());
            }
        };
        let first = self.by_name.entry(name.clone()).or_insert_with(|| path.clone());
        if *first == path {
            return Ok(());
        }
        let (first, second) = (first.display(), path.display());
        let message = format!("{first} and {second} would both be named {name}.");
        Err(Failure::new("duplicate_name", message)
            .instructing("Nothing was sent. Rename one, or upload a folder that holds both."))
    }

    fn leave(&mut self, name: &Path, status: Status, cause: impl ToString) {
        self.unsent.push(Outcome::unsent(name.display().to_string(), status, cause));
    }
}

fn name_file(relative: &Path, path: &Path) -> std::result::Result<FileName, String> {
    if !path.is_file() {
        return Err("It is not a regular file.".into());
    }
    let parts: Option<Vec<_>> = relative.iter().map(|part| part.to_str()).collect();
    let parts = parts.ok_or("Its name is not valid Unicode. Rename it.")?;
    FileName::new(&parts.join("/")).map_err(|problem| problem.detail)
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with('.') || HIDDEN_ON_WINDOWS.contains(&name.as_str()) || is_lock_file(path)
}

/// Office keeps one beside an open document, and a shell's `*` includes it.
fn is_lock_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
}
