//! Accepting documents, and following their ingest.

use base64::prelude::{BASE64_STANDARD, Engine};
use senn_api::documents::{accept, find};
use senn_api::{Api, Bill, Call, Receipt};
use senn_core::agent::{
    Accepted, GET_TRAINING, NewDocument, PollTraining, START_TRAINING, Training,
};
use senn_core::{FileName, Problem};

/// Mounts `start_training` and `get_training`.
pub fn mount(api: &mut Api) {
    api.mount_charged(&START_TRAINING, start);
    api.mount(&GET_TRAINING, poll);
}

async fn start(call: Call, input: NewDocument, bill: Bill<Accepted>) -> Result<Receipt, Problem> {
    let file_name = FileName::new(&input.file_name)?;
    let bytes = file_bytes(input)?;
    let original = call.store.put_original(call.workspace(), file_name, bytes.into()).await?;
    accept(&call, &bill, || async { Ok(original.clone()) }).await
}

/// The state of an ingest, as soon as it has ended or the wait is over.
async fn poll(call: Call, input: PollTraining) -> Result<Training, Problem> {
    let look =
        || async { Ok(find(&call, call.workspace(), &input.document_id).await?.into_training()) };
    call.wait_for(input.wait, look, |training| training.status.has_ended()).await
}

fn file_bytes(input: NewDocument) -> Result<Vec<u8>, Problem> {
    let (field, bytes) = match (input.content, input.content_base64) {
        (Some(text), None) => ("content", text.into_bytes()),
        (None, Some(mut encoded)) => {
            // The base64 command wraps its lines.
            encoded.retain(|c| !c.is_ascii_whitespace());
            let not_base64 =
                |error| Problem::invalid(format!("content_base64 is not Base64: {error}"));
            ("content_base64", BASE64_STANDARD.decode(encoded).map_err(not_base64)?)
        }
        _ => return Err(Problem::invalid("Send exactly one of content and content_base64.")),
    };
    let is_blank = |text: &str| text.chars().all(|c| c.is_whitespace() || c == '\u{feff}');
    if str::from_utf8(&bytes).is_ok_and(is_blank) {
        return Err(Problem::invalid(format!("{field} is empty. Send the document's text in it.")));
    }
    Ok(bytes)
}
