//! What S3 tells the inbox's queue.

use percent_encoding::percent_decode_str;
use senn_core::WorkspaceId;
use serde::{Deserialize, Deserializer, Serialize};

/// What the keys of the inbox start with.
pub const INBOX_PREFIX: &str = "inbox/";

/// One put of an object.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InboxObject {
    /// Its key, decoded.
    #[serde(deserialize_with = "encoded_key")]
    pub key: String,
    /// Its size in bytes.
    #[serde(default)]
    pub size: u64,
    pub(super) e_tag: String,
    /// Its place among the puts of that key.
    pub sequencer: Sequencer,
}

/// Orders the events of one key, and says nothing about those of another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sequencer(String);

#[derive(Deserialize)]
struct Notification {
    /// The test event that S3 sends first has none.
    #[serde(default, rename = "Records")]
    records: Vec<Record>,
}

#[derive(Deserialize)]
struct Record {
    s3: Entity,
}

#[derive(Deserialize)]
struct Entity {
    bucket: Bucket,
    object: InboxObject,
}

#[derive(Deserialize)]
struct Bucket {
    name: String,
}

impl InboxObject {
    /// The objects that a message announces. None if it is not an event of `bucket`.
    pub fn all_in(message: &str, bucket: &str) -> Option<Vec<Self>> {
        let records = serde_json::from_str::<Notification>(message).ok()?.records;
        let own = |record: Record| (record.s3.bucket.name == bucket).then_some(record.s3.object);
        records.into_iter().map(own).collect()
    }

    /// The workspace that its key names, and the rest of the key.
    pub fn address(&self) -> Option<(WorkspaceId, &str)> {
        let (folder, name) = self.key.strip_prefix(INBOX_PREFIX)?.split_once('/')?;
        // An id in capitals parses too, but erasing the workspace would miss that folder.
        let workspace = folder.parse().ok().filter(|id: &WorkspaceId| id.to_string() == folder)?;
        Some((workspace, name))
    }
}

impl Sequencer {
    /// Compares as the number that it is, which has no fixed length.
    pub fn rank(&self) -> (usize, String) {
        let digits = self.0.trim_start_matches('0');
        (digits.len(), digits.to_ascii_uppercase())
    }
}

/// A key as events and listings give it: URL-encoded, with `+` for a space.
pub fn decode_key(encoded: &str) -> String {
    percent_decode_str(&encoded.replace('+', " ")).decode_utf8_lossy().into_owned()
}

fn encoded_key<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|key| decode_key(&key))
}

#[cfg(test)]
mod tests {
    use super::Sequencer;

    #[test]
    fn sequencers_of_different_lengths_compare_as_numbers() {
        let rank = |text: &str| Sequencer(text.into()).rank();
        assert!(rank("FF") < rank("0100"));
        assert!(rank("0055AED6DCD90281E5") < rank("55AED6DCD90281E6"));
        assert_eq!(rank("00ab"), rank("AB"));
    }
}
