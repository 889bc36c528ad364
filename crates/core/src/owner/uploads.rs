use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Document;
use crate::page::flag;
use crate::{Digest, DocumentId, ObjectId};

/// A file that the owner is about to upload.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewUpload {
    /// Its name, which may be a path.
    #[schemars(length(min = 1, max = crate::limits::FILE_NAME_CHARS), pattern(crate::patterns::file_name()))]
    pub file_name: String,
    /// Its size in bytes; 100 MB at most.
    #[schemars(range(min = 1, max = crate::limits::FILE_BYTES))]
    pub size: u64,
    /// Its SHA-256 hash.
    pub sha256: Digest,
    /// Let its tables feed no collection.
    #[serde(default)]
    pub no_records: bool,
    /// Let it remove or depart more than a fifth of a collection.
    #[serde(default)]
    pub yes: bool,
}

/// What to do with the file.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Upload {
    /// Nothing: the file's newest version has these very bytes.
    Unchanged {
        /// That version. It may still be on its way to `ready`, or be fed to the collections anew.
        document_id: DocumentId,
    },
    /// `PUT` it at `url` within 15 minutes, then finish the upload.
    Expected {
        /// Names the upload when finishing it.
        upload_id: ObjectId,
        /// Takes one `PUT`, without a bearer token.
        url: String,
        /// The headers that the `PUT` must carry.
        headers: BTreeMap<String, String>,
    },
}

/// An upload whose file has been put.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinishUpload {
    /// The upload.
    pub upload_id: ObjectId,
}

/// Which file to delete.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteFile {
    /// The id of any of its versions.
    pub id: String,
    /// Which of them go. Without it all do, unless `id` is not the current version: that is `ambiguous`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub versions: Option<Versions>,
    /// Go on even if that removes more than a fifth of a collection.
    #[serde(default, deserialize_with = "flag")]
    pub yes: bool,
}

/// Which versions of a file to delete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Versions {
    /// The whole file.
    All,
    /// Only the one that is named. It cannot be the searched one, unless there is no other.
    One,
}

/// A file, or a version of one, that is gone.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct DeletedFile {
    /// The version that was named.
    #[serde(flatten)]
    pub document: Document,
    /// What that did to the records.
    pub change: Option<super::Change>,
}
