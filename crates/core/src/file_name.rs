use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Problem, limits};

/// What makes two documents versions of one file. It is a label, and never opens anything.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct FileName(String);

impl FileName {
    /// Checks a name. macOS spells `ü` as two characters, so it is composed first.
    pub fn new(name: &str) -> Result<Self, Problem> {
        let name = Problem::unless_filled("file_name", name, limits::FILE_NAME_CHARS)?;
        if name.contains(char::is_control) {
            return Err(Problem::invalid("file_name has a control character. Remove it."));
        }
        Ok(Self(name.nfc().collect()))
    }

    /// Whether `new` could have given it. Composing can make a name up to three times as long.
    pub fn is_sound(&self) -> bool {
        let name = self.as_str();
        (1..=3 * limits::FILE_NAME_CHARS).contains(&name.chars().count())
            && name == name.trim()
            && !name.contains(char::is_control)
            && is_nfc(name)
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}
