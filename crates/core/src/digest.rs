use std::fmt;
use std::io::{self, BufRead};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// A SHA-256 hash, written in hex.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Digest(
    #[serde(with = "hex")]
    #[schemars(with = "String", pattern("^[0-9a-fA-F]{64}$"))]
    [u8; 32],
);

impl Digest {
    /// The hash of `bytes`.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The hash of more bytes than fit in memory.
    pub fn of_reader(mut reader: impl BufRead) -> io::Result<Self> {
        let mut hash = Sha256::new();
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            hash.update(chunk);
            reader.consume(length);
        }
        Ok(Self(hash.finalize().into()))
    }

    /// The same for equal JSON values, however their keys were ordered or their text escaped.
    pub fn of_json(value: &serde_json::Value) -> Self {
        // Any crate in the build can make serde_json keep keys in the order they came.
        let mut sorted = value.clone();
        sorted.sort_all_objects();
        Self::of(sorted.to_string())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}
