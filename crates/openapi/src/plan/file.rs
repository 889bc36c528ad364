//! A file among a tool's arguments.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value;

use crate::Error;

/// The bytes of `{"text": …}` or `{"base64": …}`.
pub fn file_content(name: &str, file: &Value) -> Result<Vec<u8>, Error> {
    match (file["text"].as_str(), file["base64"].as_str()) {
        (Some(text), None | Some("")) => Ok(text.into()),
        (None | Some(""), Some(base64)) => {
            let digits: String = base64.split_ascii_whitespace().collect();
            let content = STANDARD_NO_PAD.decode(digits.trim_end_matches('='));
            content.map_err(|_| Error(format!("The `base64` of `{name}` is not valid base64.")))
        }
        _ => Err(Error(format!("The file `{name}` needs either `text` or `base64`."))),
    }
}
