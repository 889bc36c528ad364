//! Questions. An answer is shown from its idempotency key, so going back to it costs nothing.

use askama::Template;
use futures_util::future::try_join_all;
use senn_core::agent::{ASK, Answer, Source};
use senn_core::{Code, Problem, Scope, limits, messages};
use senn_store::{AskedQuestion, ReplayKey};
use serde_json::json;

use super::{ask, sources};
use crate::markdown::{self, Piece};
use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{german, once};

const NEWEST: usize = 5;
const LISTED: usize = 50;

#[derive(Template)]
#[template(path = "ask.html")]
struct Answered<'a> {
    owner: &'a Owner<'a>,
    path: String,
    question: String,
    answer: Answer,
    pieces: Vec<Piece>,
    earlier: Earlier,
}

#[derive(Template)]
#[template(path = "answers.html")]
struct Answers<'a> {
    owner: &'a Owner<'a>,
    earlier: Earlier,
}

/// Some of the owner's questions, newest first.
pub struct Earlier {
    /// Each is answered, or is being answered.
    pub entries: Vec<(AskedQuestion, bool)>,
    pub next: Option<String>,
}

impl Earlier {
    pub async fn newest(owner: &Owner<'_>) -> Result<Self, Problem> {
        Self::among(owner, owner.store().questions(owner.workspace.id).await?, 0, NEWEST).await
    }

    async fn among(
        owner: &Owner<'_>,
        all: Vec<AskedQuestion>,
        from: usize,
        count: usize,
    ) -> Result<Self, Problem> {
        let end = from.saturating_add(count);
        let next = (end < all.len()).then(|| format!("/console/answers?from={end}"));
        let entry = |asked: AskedQuestion| async move {
            let is_answered = response(owner, &asked.key.to_string()).await?.is_some();
            let may_run = owner.store().now().since(asked.asked_at) < once::WORK_TIME;
            Ok::<_, Problem>((is_answered || may_run).then_some((asked, is_answered)))
        };
        let entries = try_join_all(all.into_iter().skip(from).take(count).map(entry)).await?;
        Ok(Self { entries: entries.into_iter().flatten().collect(), next })
    }

    pub fn is_busy(&self) -> bool {
        self.entries.iter().any(|(_, is_answered)| !is_answered)
    }
}

pub fn cost(owner: &Owner) -> Option<String> {
    german::cost(Scope::Ask, owner.visit.api.prices())
}

fn path(key: &str) -> String {
    format!("/console/answers/{key}")
}

pub async fn list(owner: &Owner<'_>) -> PageResult {
    let (all, from) =
        (owner.store().questions(owner.workspace.id).await?, owner.form().text("from"));
    let earlier = Earlier::among(owner, all, from.parse().unwrap_or(0), LISTED).await?;
    reply::page(&Answers { owner, earlier })
}

pub async fn ask(owner: &Owner<'_>) -> PageResult {
    let (form, store) = (owner.form(), owner.store());
    let text = Problem::unless_filled("question", form.text("question"), limits::QUESTION_CHARS)?;
    // If the earlier answer has expired while its page was open, the question is asked without it.
    let previous = match form.text("previous").parse() {
        Ok(id) => store.history(owner.principal().payer(), id).await?.map(|_| id),
        Err(_) => None,
    };
    let question = json!({"question": text, "previous_message_id": previous});
    let (workspace, key) = (owner.workspace.id, owner.idempotency_key(&question));
    store
        .keep_question(&AskedQuestion { workspace, key, text: text.into(), asked_at: store.now() })
        .await?;
    owner.buy(&ASK, question).await?;
    reply::redirect(&path(&key.to_string()))
}

pub async fn show(owner: &Owner<'_>, key: &str) -> PageResult {
    let answer = find(owner, key).await?;
    let all = owner.store().questions(owner.workspace.id).await?;
    let own = all.iter().find(|asked| asked.key.to_string() == key);
    let question = own.map_or("Antwort".into(), |asked| asked.text.clone());
    let mut earlier = Earlier::among(owner, all, 0, NEWEST).await?;
    earlier.entries.retain(|(asked, _)| asked.key.to_string() != key);
    let pieces = markdown::cited(&answer.answer, answer.sources.len());
    reply::page(&Answered { owner, path: path(key), question, answer, pieces, earlier })
}

pub async fn source(owner: &Owner<'_>, key: &str, number: &str) -> PageResult {
    let Answer { answer, sources, .. } = find(owner, key).await?;
    sources::open(owner, &sources, number, &answer, &path(key)).await
}

async fn response(owner: &Owner<'_>, key: &str) -> Result<Option<String>, Problem> {
    Ok(owner.store().response(ReplayKey::new(owner.principal().payer(), ASK.row.name, key)).await?)
}

async fn find(owner: &Owner<'_>, key: &str) -> Result<Answer, Problem> {
    let answer = response(owner, key).await?.and_then(|it| serde_json::from_str(&it).ok());
    let mut answer: Answer =
        answer.ok_or_else(|| Problem::new(Code::NotFound, messages::ANSWER_IS_GONE))?;
    // A refusal's nearest passages are listed and opened like an answer's sources.
    answer.sources.append(&mut answer.nearest);
    Ok(answer)
}
