//! Objects as files, and a SQLite catalogue that gives them their keys.
//!
//! An object exists once its row is committed, which happens after its file is whole and on disk.
//! That makes a put atomic and its condition free of races.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Row};
use s3s::dto::ETagCondition;
use s3s::{S3Error, s3_error};
use tokio::sync::Mutex;

use super::error::StorageError;
use super::files::{Files, name_of};
use super::upload::Upload;
use super::{lifecycle, notifications, reconciling};
use crate::directory::{OBJECTS, S3_CATALOGUE};
use crate::sqlite::{Database, log_of, noting_changes, now_in_milliseconds, open_connection};
use crate::{LocalError, Options};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS buckets (name TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS objects (
        bucket TEXT NOT NULL,
        key TEXT NOT NULL,
        file_name TEXT NOT NULL,
        size INTEGER NOT NULL,
        etag TEXT NOT NULL,
        modified_at INTEGER NOT NULL,
        headers TEXT NOT NULL,
        PRIMARY KEY (bucket, key)
    ) WITHOUT ROWID;
";

pub(super) struct Storage {
    pub(super) catalogue: Database<Connection>,
    /// Held while events go to their queues.
    pub(super) delivering: Mutex<()>,
    pub(super) files: Arc<Files>,
}

/// The catalogue and the files, held by one caller at a time.
pub(super) struct Bucket<'a> {
    pub(super) name: &'a str,
    pub(super) catalogue: &'a Connection,
    files: &'a Files,
    outcomes: &'a RefCell<Outcomes>,
}

/// The files whose objects have come and gone. They stay pending until that is on disk.
#[derive(Default)]
struct Outcomes {
    put: Vec<String>,
    deleted: Vec<String>,
}

pub(super) struct StoredObject {
    pub(super) key: String,
    file_name: String,
    pub(super) size: i64,
    pub(super) etag: String,
    pub(super) modified_at: u64,
    /// What is handed back with the content, as JSON.
    pub(super) headers: String,
}

impl Storage {
    pub(super) fn open(directory: &Path, options: Options) -> Result<Storage, LocalError> {
        let (files, path) =
            (Files::open(directory.join(OBJECTS), options)?, directory.join(S3_CATALOGUE));
        let had_log = log_of(&path).exists();
        let schema = [SCHEMA, notifications::SCHEMA, lifecycle::SCHEMA].concat();
        let connection = open_connection(&path, &schema)?;
        let strays = reconciling::strays(&connection, &files)?;
        // Senn 0.1.0 did not mark a database that needs its log.
        if !strays.is_empty() && !had_log && !options.salvage {
            return Err(LocalError::Incomplete { missing: vec![log_of(&path)] });
        }
        reconciling::take_in(&connection, strays, directory)?;
        let catalogue = Database::new(connection, &path, options)?;
        Ok(Storage { catalogue, delivering: Mutex::default(), files: Arc::new(files) })
    }

    pub(super) async fn create_bucket(&self, name: String) -> Result<(), StorageError> {
        let create = move |catalogue: &mut Connection| {
            if catalogue.execute("INSERT OR IGNORE INTO buckets VALUES (?1)", [name])? == 0 {
                return Err(s3_error!(BucketAlreadyOwnedByYou).into());
            }
            Ok(())
        };
        self.catalogue.run(create).await
    }

    /// Runs `work` alone on a bucket, which must exist.
    pub(super) async fn in_bucket<T: Send + 'static>(
        &self,
        name: String,
        work: impl FnOnce(&Bucket) -> Result<T, StorageError> + Send + 'static,
    ) -> Result<T, StorageError> {
        let files = self.files.clone();
        let checked = move |catalogue: &Connection, outcomes: &RefCell<Outcomes>| {
            if !catalogue
                .prepare_cached("SELECT 1 FROM buckets WHERE name = ?1")?
                .exists([&name])?
            {
                return Err(s3_error!(NoSuchBucket).into());
            }
            work(&Bucket { name: &name, catalogue, files: &files, outcomes })
        };
        let run = |catalogue: &mut Connection| {
            let outcomes = RefCell::default();
            noting_changes(catalogue, |catalogue| (checked(catalogue, &outcomes), outcomes.take()))
        };
        let files = self.files.clone();
        let afterwards = move |(output, Outcomes { put, deleted })| {
            put.iter().for_each(|name| files.settle(name));
            deleted.iter().for_each(|name| files.remove(name));
            output
        };
        self.catalogue.run_then(run, afterwards).await?
    }
}

impl Bucket<'_> {
    pub(super) fn find(&self, key: &str) -> rusqlite::Result<Option<StoredObject>> {
        let mut statement = self
            .catalogue
            .prepare_cached("SELECT * FROM objects WHERE bucket = ?1 AND key = ?2")?;
        statement.query_row((self.name, key), StoredObject::from_row).optional()
    }

    pub(super) fn open(&self, object: &StoredObject) -> Result<File, StorageError> {
        match self.files.read(&object.file_name) {
            Ok(file) if file.metadata()?.len() == object.size.unsigned_abs() => Ok(file),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Err(lost().into()),
        }
    }

    pub(super) fn put(
        &self,
        key: &str,
        mut upload: Upload,
        headers: &str,
    ) -> Result<(), StorageError> {
        let replaced = Vec::from_iter(self.find(key)?.map(|object| object.file_name));
        self.files.unsettle(&replaced)?;
        let transaction = self.catalogue.unchecked_transaction()?;
        let file_name = name_of(upload.file.path());
        self.catalogue
            .prepare_cached("INSERT OR REPLACE INTO objects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?
            .execute((
                self.name,
                key,
                &file_name,
                upload.size,
                &upload.etag,
                now_in_milliseconds(),
                headers,
            ))?;
        self.raise_put_event(key, &upload)?;
        transaction.commit()?;
        upload.file.disable_cleanup(true);
        let mut outcomes = self.outcomes.borrow_mut();
        outcomes.put.push(file_name);
        outcomes.deleted.extend(replaced);
        Ok(())
    }

    pub(super) fn delete(&self, keys: &[String]) -> Result<(), StorageError> {
        let transaction = self.catalogue.unchecked_transaction()?;
        let mut delete = (self.catalogue).prepare_cached(
            "DELETE FROM objects WHERE bucket = ?1 AND key = ?2 RETURNING file_name",
        )?;
        let mut deleted = Vec::new();
        for key in keys {
            deleted.extend(delete.query_row((self.name, key), |row| row.get(0)).optional()?);
        }
        self.files.unsettle(&deleted)?;
        transaction.commit()?;
        self.outcomes.borrow_mut().deleted.extend(deleted);
        Ok(())
    }

    /// Up to `limit` objects under `prefix` whose keys follow `after`, in the order of their bytes.
    pub(super) fn list(
        &self,
        prefix: &str,
        after: &str,
        limit: usize,
    ) -> Result<Vec<StoredObject>, StorageError> {
        let mut statement = self.catalogue.prepare_cached(
            "SELECT * FROM objects WHERE bucket = ?1 AND key >= ?2 AND +key <> ?3 ORDER BY key LIMIT ?4",
        )?;
        let objects = statement
            .query_map((self.name, prefix.max(after), after, limit), StoredObject::from_row)?
            .take_while(|row| row.as_ref().map_or(true, |object| object.key.starts_with(prefix)));
        Ok(objects.collect::<Result<_, _>>()?)
    }
}

/// S3 never gives other bytes than it took, so an object whose file is gone or altered is missing.
pub(super) fn lost() -> S3Error {
    s3_error!(NoSuchKey, "The object's file is missing or damaged.")
}

impl StoredObject {
    fn from_row(row: &Row) -> rusqlite::Result<StoredObject> {
        Ok(StoredObject {
            key: row.get("key")?,
            file_name: row.get("file_name")?,
            size: row.get("size")?,
            etag: row.get("etag")?,
            modified_at: row.get("modified_at")?,
            headers: row.get("headers")?,
        })
    }

    pub(super) fn matches(&self, condition: &ETagCondition) -> bool {
        condition.as_etag().is_none_or(|etag| etag.value() == self.etag)
    }
}
