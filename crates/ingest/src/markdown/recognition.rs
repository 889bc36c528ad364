//! Filling a draft with the text of its pictures. This runs in the parent, which may reach a model.

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use senn_core::messages;
use senn_core::text::shorten;
use senn_store::JobResult;
use tokio::time::{Instant, timeout_at};

use super::blocks::{Block, to_markdown};
use super::{Draft, Reading, about, plain_text};

const NOT_READ: Block = Block::Remark("This page is a picture, and was not read.");
/// What a recogniser writes in place of what it cannot make out.
pub const ILLEGIBLE: &str = "[?]";
const MOST_WARNINGS: usize = 20;
const LONGEST_WARNING_CHARS: usize = 400;

/// Reads the text in a picture.
pub trait Recogniser: Sync {
    /// The Markdown of a grey JPEG of one page, or a reason for the file's sender. It is empty if
    /// the page has no text. An outer error is worth another attempt.
    fn read<'a>(&'a self, jpeg: &'a [u8]) -> BoxFuture<'a, JobResult<Result<String, String>>>;

    /// How many pictures it is given at once.
    fn at_once(&self) -> usize {
        1
    }
}

pub async fn complete(
    draft: Draft,
    recogniser: &dyn Recogniser,
    deadline: Instant,
) -> JobResult<Result<Reading, String>> {
    let mut reading = Reading { is_mail: draft.is_mail, ..Reading::default() };
    let (mut written, mut failures) = (0, Vec::new());
    let outcomes = read_all(&draft, recogniser, deadline).await?;
    for ((at, picture), outcome) in draft.pictures.iter().zip(outcomes) {
        reading.markdown += draft.markdown.get(written..*at).unwrap_or_default();
        written = *at;
        let reason = match outcome {
            Ok(text) if text.contains(char::is_alphanumeric) => {
                reading.markdown.extend([plain_text(text.as_bytes()).trim(), "\n\n"]);
                reading.is_recognised = true;
                if text.contains(ILLEGIBLE) {
                    let warning = messages::illegible(&picture.place, ILLEGIBLE);
                    reading.warnings.push(warning);
                }
                continue;
            }
            Ok(_) => messages::NOTHING_RECOGNISED.into(),
            Err(reason) => reason,
        };
        reading.markdown.extend([&to_markdown(&[NOT_READ]), picture.stamp.as_str()]);
        reading.warnings.push(messages::unread_part(&picture.place, &reason));
        failures.push(reason);
    }
    reading.markdown += draft.markdown.get(written..).unwrap_or_default();

    let pages = reading.markdown.matches('\u{c}').count().max(1);
    if let Some(reason) = failures.first().filter(|_| !reading.is_recognised && !draft.is_mail) {
        // Photos without text fail no file that has other pages. A missing recogniser does, if most
        // pages need it.
        let unread = failures.len();
        if unread == pages {
            return Ok(Err(messages::unread_scan(reason)));
        } else if unread * 2 > pages && reason != messages::NOTHING_RECOGNISED {
            return Ok(Err(messages::unread_scans(unread, pages, reason)));
        }
    }
    reading.warnings = abridged(reading.warnings.into_iter().chain(draft.warnings).collect());
    if !reading.warnings.is_empty() && reading.markdown.trim().is_empty() {
        return Ok(Err(reading.warnings.swap_remove(0)));
    }
    reading.title = match draft.title {
        subject if draft.is_mail => subject.as_deref().and_then(about::tidy),
        // Its headings are only the names of its sheets.
        _ if draft.sheets.is_some() => None,
        stated => about::title(&reading.markdown, stated.as_deref()),
    };
    reading.date = if draft.is_mail { draft.date } else { about::date(&reading.markdown) };
    reading.sheets = draft.sheets.map(|packed| packed.0);
    Ok(Ok(reading))
}

async fn read_all(
    draft: &Draft,
    recogniser: &dyn Recogniser,
    deadline: Instant,
) -> JobResult<Vec<Result<String, String>>> {
    let read = async |jpeg| {
        // A timeout polls once even when it is over, which would start a program or a request.
        if Instant::now() >= deadline {
            return Ok(Err(messages::NO_TIME_LEFT.into()));
        }
        timeout_at(deadline, recogniser.read(jpeg))
            .await
            .unwrap_or(Ok(Err(messages::NO_TIME_LEFT.into())))
    };
    let readings: Vec<_> = draft.pictures.iter().map(|(_, picture)| read(&picture.jpeg)).collect();
    stream::iter(readings).buffered(recogniser.at_once()).try_collect().await
}

/// Few and short enough to be stored with the document. Names in them are the sender's text.
fn abridged(mut warnings: Vec<String>) -> Vec<String> {
    warnings.dedup();
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.split_off(MOST_WARNINGS - 1).len();
        warnings.push(messages::more_unread(more));
    }
    let tidy =
        |warning: &String| shorten(&warning.replace(char::is_control, " "), LONGEST_WARNING_CHARS);
    warnings.iter().map(tidy).collect()
}
