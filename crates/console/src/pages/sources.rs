//! The sources of answers and reports. A link names its source by number, and so holds no quote.

use askama::Template;
use senn_core::agent::Source;
use senn_core::{Code, Problem};

use super::{documents, records};
use crate::german;
use crate::reply::{self, PageResult};
use crate::visit::Owner;

#[derive(Template)]
#[template(path = "source_gone.html")]
struct Gone<'a> {
    owner: &'a Owner<'a>,
    source: &'a Source,
    back: &'a str,
}

/// Opens the source with this number. `back` is the page that cites it, in the words of `answer`.
pub async fn open(
    owner: &Owner<'_>,
    sources: &[Source],
    number: &str,
    answer: &str,
    back: &str,
) -> PageResult {
    let place = number.parse::<usize>().ok().and_then(|number| sources.get(number.checked_sub(1)?));
    let source = place.ok_or_else(|| Problem::not_found("source"))?;
    let shown = match source {
        Source::Passage(passage) => documents::show_passage(owner, passage, answer, back).await,
        Source::Record(it) => {
            records::show_from(owner, it.collection.name(), &it.id.to_string(), Some(back)).await
        }
    };
    match shown {
        Err(problem) if problem.code == Code::NotFound => {
            reply::page(&Gone { owner, source, back })
        }
        shown => shown,
    }
}
