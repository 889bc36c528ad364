use std::borrow::Cow;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use uuid::Uuid;

use crate::{Guid, Time};

/// Names a farm's workspace.
pub type WorkspaceId = Id<kind::Workspace>;
/// Names an agent token, whatever its current secret.
pub type TokenId = Id<kind::Token>;
/// Names one version of a file.
pub type DocumentId = Id<kind::Document>;
/// Names a record, whatever becomes of its fields.
pub type RecordId = Id<kind::Record>;
/// Names a step in which records changed.
pub type ChangeId = Id<kind::Change>;
/// Names a piece of long work.
pub type JobId = Id<kind::Job>;
/// Names an answer.
pub type MessageId = Id<kind::Message>;
/// Names an immutable stored object.
pub type ObjectId = Id<kind::Object>;
/// Names the run of a state machine that outlasted its call.
pub type RunId = Id<kind::Run>;
/// Names one write or one request, so that its author can recognise it later.
pub type Stamp = Id<kind::Stamp>;

/// What an [`Id`] names.
pub trait IdKind: Copy + Ord + Hash {
    /// What such ids start with.
    const PREFIX: &'static str;
}

mod kind {
    macro_rules! kinds {
        ($($name:ident $prefix:literal),*) => {$(
            #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum $name {}
            impl super::IdKind for $name {
                const PREFIX: &'static str = $prefix;
            }
        )*};
    }
    kinds!(Workspace "ws_", Token "tok_", Document "doc_", Record "rec_", Change "chg_", Job "job_", Message "msg_", Object "obj_", Run "run_", Stamp "st_");
}

/// A prefix and a version 7 UUID in hex, so ids sort by the millisecond in which they were made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id<Kind>(Uuid, PhantomData<Kind>);

impl WorkspaceId {
    /// Holds the documents that all workspaces share. It has no owner and no tokens.
    pub const KNOWLEDGE_BASE: Self = Self(Uuid::nil(), PhantomData);
}

impl<Kind: IdKind> Id<Kind> {
    /// When it was made.
    pub fn made_at(self) -> Time {
        Time::from_millis((self.0.as_u128() >> 80) as i64)
    }

    /// An id that sorts before all those made at `time` or later.
    pub fn first_at(time: Time) -> Self {
        Self::new(time, [0; 10])
    }

    /// One of `count` groups, over which ids spread evenly.
    pub fn shard(self, count: u8) -> u8 {
        self.0.as_bytes()[15] % count
    }

    /// The same id, written as the gateway writes them.
    pub fn guid(self) -> Guid {
        Guid(self.0)
    }

    fn new(time: Time, random: [u8; 10]) -> Self {
        let millis = time.millis().try_into().unwrap_or_default();
        let uuid = uuid::Builder::from_unix_timestamp_millis(millis, &random).into_uuid();
        Self(uuid, PhantomData)
    }
}

impl<Kind: IdKind> fmt::Display for Id<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", Kind::PREFIX, self.0.simple())
    }
}

impl<Kind: IdKind> fmt::Debug for Id<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The text is not an id of the expected kind.
#[derive(Debug, thiserror::Error)]
#[error("expected an id that starts with {0}")]
pub struct NotAnId(&'static str);

impl<Kind: IdKind> FromStr for Id<Kind> {
    type Err = NotAnId;

    fn from_str(text: &str) -> Result<Self, NotAnId> {
        text.strip_prefix(Kind::PREFIX)
            .and_then(|digits| digits.parse::<uuid::fmt::Simple>().ok())
            .map(|simple| Self(simple.into_uuid(), PhantomData))
            .ok_or(NotAnId(Kind::PREFIX))
    }
}

impl<Kind: IdKind> Serialize for Id<Kind> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, Kind: IdKind> Deserialize<'de> for Id<Kind> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl<Kind: IdKind> JsonSchema for Id<Kind> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Kind::PREFIX.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": format!("^{}[0-9a-f]{{32}}$", Kind::PREFIX)})
    }
}

/// The source of ids. It is passed in, so that a test can repeat a history.
#[derive(Clone)]
pub struct Ids(Option<Arc<Mutex<fastrand::Rng>>>);

impl Ids {
    /// Ids from the operating system's randomness.
    pub fn random() -> Self {
        Self(None)
    }

    /// The same ids for the same seed and times.
    pub fn seeded(seed: u64) -> Self {
        Self(Some(Arc::new(Mutex::new(fastrand::Rng::with_seed(seed)))))
    }

    /// A new id.
    pub fn next<Kind: IdKind>(&self, now: Time) -> Id<Kind> {
        let Some(seeded) = &self.0 else {
            return Id::new(now, crate::secret::random_bytes());
        };
        let mut bytes = [0; 10];
        seeded.lock().unwrap_or_else(PoisonError::into_inner).fill(&mut bytes);
        Id::new(now, bytes)
    }
}
