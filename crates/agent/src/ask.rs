//! Search, and answers.

use std::sync::Arc;
use std::time::Duration;

use senn_answer::{Answered, Asked, Library};
use senn_api::{Api, Bill, Call, Receipt};
use senn_core::agent::{ASK, Answer, Hits, Question, SEARCH, Search};
use senn_core::{Code, ModelTokens, Problem, limits};
use senn_model::Model;
use senn_store::History;

/// A model must end this long before the request does.
const TIME_TO_PAY: Duration = Duration::from_secs(1);

/// Mounts all that needs the indexes, on one cache of them.
pub fn mount(api: &mut Api) {
    let library = Arc::new(Library::new(api.store().clone()));
    crate::tables::mount(api, &library);
    crate::writes::mount(api, &library);
    crate::calendar::mount(api, &library);
    let (shared, model) = (library.clone(), api.model());
    api.mount(&SEARCH, move |call, input| search(shared.clone(), call, input));
    api.mount_charged(&ASK, move |call, input, bill| {
        ask(library.clone(), model.clone(), call, input, bill)
    });
}

async fn search(library: Arc<Library>, call: Call, input: Search) -> Result<Hits, Problem> {
    Ok(Hits {
        items: library.search(call.workspace(), &input, &|scope| call.has_scope(scope)).await?,
    })
}

async fn ask(
    library: Arc<Library>,
    model: Option<Arc<Model>>,
    call: Call,
    input: Question,
    bill: Bill<Answer>,
) -> Result<Receipt, Problem> {
    let question = Problem::unless_filled("question", &input.question, limits::QUESTION_CHARS)?;
    let (store, asker) = (&call.store, call.payer());
    let history = match &input.previous_message_id {
        Some(id) => history(&call, id).await?,
        None => History::default(),
    };
    let now = store.now();
    let asked = Asked {
        workspace: asker.workspace,
        question,
        history,
        message_id: store.new_id(),
        model: model.as_deref(),
        instructions: call.persona().map(|persona| persona.instructions.as_str()),
        deadline: now + call.deadline().since(now).saturating_sub(TIME_TO_PAY),
    };
    let Answered { answer, history, model_tokens } =
        library.converse(asked, &|scope| call.has_scope(scope)).await?;
    let message = store.keep_message(asker, answer.message_id, history)?;
    let is_free = answer.refused && model_tokens == ModelTokens::default();
    let bill = if is_free { bill.waived() } else { bill };
    let receipt = bill.with_model_tokens(model_tokens).pay(&answer, message).await?;
    receipt.ok_or_else(|| Problem::internal("a new message's id was taken"))
}

async fn history(call: &Call, id: &str) -> Result<History, Problem> {
    let missing = || {
        let detail = "This token has no such message, or it is over a day old. Ask the whole \
            question, without previous_message_id.";
        Problem::new(Code::NotFound, detail)
    };
    let id = id.parse().map_err(|_| missing())?;
    call.store.history(call.payer(), id).await?.ok_or_else(missing)
}
