//! The directory where `senn serve` keeps its data, and tells the CLI how to reach it.

use std::collections::BTreeMap;
use std::fs::{DirBuilder, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub const URL: &str = "SENN_URL";
pub const OPERATOR_KEY: &str = "SENN_OPERATOR_KEY";
pub const OWNER_KEY: &str = "SENN_OWNER_KEY";
pub const TOKEN: &str = "SENN_TOKEN";
/// Which workspace the keys in `senn.env` are for, even once they have been rotated elsewhere.
pub const WORKSPACE_ID: &str = "SENN_WORKSPACE_ID";

pub type Variables = BTreeMap<String, String>;

pub struct DataDir(PathBuf);

impl DataDir {
    /// The directory that was chosen, or else `~/.senn`.
    pub fn new(chosen: Option<PathBuf>) -> Result<Self> {
        let usual = || std::env::home_dir().map(|home| home.join(".senn"));
        chosen.or_else(usual).map(Self).context("There is no home directory. Pass --data-dir.")
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn env_file(&self) -> PathBuf {
        self.0.join("senn.env")
    }

    /// What `senn.env` holds; nothing, if there is no such file.
    pub fn read_variables(&self) -> Result<Variables> {
        let path = self.env_file();
        match dotenvy::from_path_iter(&path).and_then(Iterator::collect) {
            Err(error) if error.not_found() => Ok(Variables::new()),
            // The parser's message would quote the line, with its secret.
            Err(dotenvy::Error::LineParse(..)) => {
                anyhow::bail!("{} has a line that is not NAME=value.", path.display())
            }
            read => read.with_context(|| format!("Cannot read {}", path.display())),
        }
    }

    pub fn write_variables(&self, variables: &Variables) -> Result<()> {
        let lines: String =
            variables.iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        self.write_private(&self.env_file(), &lines)
    }

    /// Creates the directory if need be, and keeps other commands from changing its keys until the
    /// returned file is dropped.
    pub fn lock(&self) -> Result<File> {
        let lock = || -> Result<File> {
            let mut builder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(&self.0)?;
            let file = File::create(self.0.join("keys.lock"))?;
            file.lock()?;
            Ok(file)
        };
        lock().with_context(|| format!("Cannot write to {}", self.0.display()))
    }

    /// Replaces a file whole or not at all. Only its owner can read a temporary file.
    pub fn write_private(&self, path: &Path, text: &str) -> Result<()> {
        let write = || -> Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(path)?;
            Ok(File::open(&self.0)?.sync_all()?)
        };
        write().with_context(|| format!("Cannot write {}", path.display()))
    }
}
