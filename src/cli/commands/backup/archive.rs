//! The file of a backup: a ZIP archive of a manifest, pages of items, and their files by hash. Its
//! comment, the last thing in it, is the SHA-256 hash of all the bytes before.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use senn_core::owner::{Damage, FileKind, RestoreFile, Workspace};
use senn_core::{Digest, Time, limits};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::cli::output::text::one_line;

const MANIFEST: &str = "senn-backup.json";
const CHECKSUM_CHARS: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the items' shapes, which only the server needs to know.
    pub format: u32,
    pub workspace: Workspace,
    pub started_at: Time,
    pub pages: usize,
    pub items: u32,
    /// What could not be read when it was made.
    #[serde(default)]
    pub damage: Vec<Damage>,
}

impl Manifest {
    /// A line for each thing that could not be read, each after a line break.
    pub fn lacking(&self) -> String {
        self.damage
            .iter()
            .map(|it| format!("\nNot in the backup: {}.", one_line(&it.name)))
            .collect()
    }
}

/// An item as the server gave it, and its files.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub item: Value,
    pub files: Vec<RestoreFile>,
}

/// Writes beside the archive's path, which it takes only once it is whole. Only its owner can read it.
pub struct ArchiveWriter {
    zip: ZipWriter<BufWriter<NamedTempFile>>,
    written: HashSet<String>,
}

impl ArchiveWriter {
    pub fn create(path: &Path, workspace: &Workspace) -> Result<Self> {
        match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            existing => require_replaceable(existing?, workspace)?,
        }
        let file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        Ok(Self { zip: ZipWriter::new(BufWriter::new(file)), written: HashSet::new() })
    }

    pub fn add_file(
        &mut self,
        kind: FileKind,
        sha256: Digest,
        bytes: &[u8],
    ) -> Result<RestoreFile> {
        // A Markdown file's original and its text are often the same bytes, which are stored once.
        if self.written.insert(file_name(sha256)) {
            self.add(&file_name(sha256), bytes)?;
        }
        Ok(RestoreFile { kind, size: bytes.len() as u64, sha256 })
    }

    pub fn add_page(&mut self, number: usize, entries: &[Entry]) -> Result<()> {
        self.add(&page_name(number), &serde_json::to_vec(entries)?)
    }

    /// Returns the archive's size.
    pub fn finish(mut self, manifest: &Manifest, path: &Path) -> Result<u64> {
        self.add(MANIFEST, &serde_json::to_vec_pretty(manifest)?)?;
        self.zip.set_comment("0".repeat(CHECKSUM_CHARS))?;
        let mut file = self.zip.finish()?.into_inner().map_err(|error| error.into_error())?;
        let checksum = checksum(file.as_file())?;
        file.seek(SeekFrom::End(-(CHECKSUM_CHARS as i64)))?;
        file.write_all(checksum.to_string().as_bytes())?;
        file.as_file().sync_all()?;
        let bytes = file.persist(path)?.metadata()?.len();
        File::open(path.parent().unwrap_or(path))?.sync_all()?;
        Ok(bytes)
    }

    fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.zip.start_file(name, SimpleFileOptions::default())?;
        Ok(self.zip.write_all(bytes)?)
    }
}

/// An archive of which every byte is as it was written.
pub struct ArchiveReader {
    pub checksum: Digest,
    pub manifest: Manifest,
    zip: ZipArchive<BufReader<File>>,
}

impl ArchiveReader {
    pub fn open(file: File) -> Result<Self> {
        let checksum = checksum(&file)?;
        let mut written = Vec::new();
        (&file).read_to_end(&mut written)?;
        ensure!(written == checksum.to_string().as_bytes(), "its checksum does not match");
        let mut zip = ZipArchive::new(BufReader::new(file))?;
        Ok(Self { checksum, manifest: read_json(&mut zip, MANIFEST)?, zip })
    }

    pub fn page(&mut self, number: usize) -> Result<Vec<Entry>> {
        read_json(&mut self.zip, &page_name(number))
    }

    pub fn file(&mut self, file: RestoreFile) -> Result<Vec<u8>> {
        let name = file_name(file.sha256);
        let bytes = read(&mut self.zip, &name, file.kind.most_bytes())?;
        let is_whole = bytes.len() as u64 == file.size && Digest::of(&bytes) == file.sha256;
        ensure!(is_whole, "{name} does not match its hash");
        Ok(bytes)
    }
}

/// Typing `backup` for `restore` in a new workspace must not cost the only copy of the old one.
fn require_replaceable(file: File, workspace: &Workspace) -> Result<()> {
    if file.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Ok(());
    }
    let zip = ZipArchive::new(BufReader::new(file)).ok();
    let manifest = zip.and_then(|mut zip| read_json::<Manifest>(&mut zip, MANIFEST).ok());
    let saved = manifest.context("it exists, and is not a backup")?.workspace;
    ensure!(saved.id == workspace.id, "it is the backup of another workspace, {}", saved.name);
    Ok(())
}

fn page_name(number: usize) -> String {
    format!("items/{number:06}.json")
}

fn file_name(sha256: Digest) -> String {
    format!("files/{sha256}")
}

/// Hashes all that comes before the checksum, and leaves the file at that.
fn checksum(mut file: &File) -> Result<Digest> {
    let length = file.metadata()?.len().saturating_sub(CHECKSUM_CHARS as u64);
    file.rewind()?;
    Ok(Digest::of_reader(BufReader::new(file.take(length)))?)
}

fn read_json<T: DeserializeOwned>(zip: &mut ZipArchive<BufReader<File>>, name: &str) -> Result<T> {
    let bytes = read(zip, name, limits::REQUEST_BYTES as u64)?;
    serde_json::from_slice(&bytes).ok().with_context(|| format!("{name} is malformed"))
}

fn read(zip: &mut ZipArchive<BufReader<File>>, name: &str, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let entry = zip.by_name(name).with_context(|| format!("it lacks {name}"))?;
    entry.take(most + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= most, "{name} is too large");
    Ok(bytes)
}
