//! The objects' files.
//!
//! A file is *pending* while its put or its deletion may or may not reach the catalogue, and only a
//! pending file is ever removed. So a catalogue that is lost or outdated costs no object.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::directory::create_private;
use crate::syncer::Syncer;
use crate::{LocalError, Options};

pub(super) const PENDING: &str = ".pending";
const RANDOM_CHARS: usize = 24;
/// Leaves room for the rest of a name in the 255 bytes that file systems allow.
const LONGEST_ADDRESS: usize = 200;

pub(super) struct Files {
    pub(super) folder: PathBuf,
    names: Syncer,
    pub(super) is_scratch: bool,
}

impl Files {
    pub(super) fn open(folder: PathBuf, options: Options) -> Result<Self, LocalError> {
        create_private(&folder)?;
        Ok(Self { names: Syncer::of(&folder, options)?, folder, is_scratch: options.is_scratch })
    }

    /// A pending file. Its name says whose it is, unless the key is too long for that.
    pub(super) fn create(&self, bucket: &str, key: &str) -> io::Result<NamedTempFile> {
        let address =
            form_urlencoded::Serializer::new(String::new()).append_pair(bucket, key).finish();
        let suffix = match address.len() <= LONGEST_ADDRESS {
            true => format!("@{address}@{PENDING}"),
            false => PENDING.into(),
        };
        let mut builder = tempfile::Builder::new();
        builder.prefix("").rand_bytes(RANDOM_CHARS).suffix(&suffix).tempfile_in(&self.folder)
    }

    /// Brings a new file to the disk, with its name.
    pub(super) fn sync(&self, file: &File) -> io::Result<()> {
        if !self.is_scratch {
            file.sync_data()?;
        }
        self.names.sync()
    }

    /// The open file stays readable even if the object is then replaced or deleted.
    pub(super) fn read(&self, name: &str) -> io::Result<File> {
        // In this order, as it may be settled between the two.
        File::open(self.pending(name)).or_else(|_| File::open(self.folder.join(name)))
    }

    /// Ends a file's time as pending. If that fails it is read as it is, and the next start tries again.
    pub(super) fn settle(&self, name: &str) {
        fs::rename(self.pending(name), self.folder.join(name)).ok();
    }

    /// Makes files pending, before the catalogue forgets them.
    pub(super) fn unsettle(&self, names: &[String]) -> io::Result<()> {
        for name in names {
            // One that is missing, or whose name does not fit on a full disk, is still deleted.
            fs::rename(self.folder.join(name), self.pending(name)).ok();
        }
        if names.is_empty() { Ok(()) } else { self.names.sync() }
    }

    /// Removes a file that the catalogue has forgotten. If that fails, the next start tries again.
    pub(super) fn remove(&self, name: &str) {
        fs::remove_file(self.pending(name))
            .or_else(|_| fs::remove_file(self.folder.join(name)))
            .ok();
    }

    fn pending(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}{PENDING}"))
    }
}

/// The name under which the catalogue knows the file at `path`.
pub(super) fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(PENDING).unwrap_or(&name).into()
}

/// The bucket and the key of the object that a file was made for, if its name has them.
pub(super) fn address_in(name: &str) -> Option<(String, String)> {
    form_urlencoded::parse(name.split('@').nth(1)?.as_bytes()).into_owned().next()
}
