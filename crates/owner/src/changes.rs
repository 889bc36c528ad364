//! The changes to the records, taking one back, and ending the blocks that they left standing.

use futures_util::{StreamExt, TryStreamExt};
use senn_api::{Api, Call};
use senn_core::owner::{self, Action, ById, Change, Confirm, Hold, Holds, ListChanges, Undo};
use senn_core::{Code, Collection, ListQuery, Nothing, Page, Problem, limits, messages};
use senn_records::{Difference, import};
use senn_store::Alteration;

use crate::editing::{begin, commit, confirmed, until_current};

pub fn mount(api: &mut Api) {
    api.mount(&owner::LIST_CHANGES, list);
    api.mount(&owner::GET_CHANGE, get);
    api.mount(&owner::UNDO_CHANGE, undo);
    api.mount(&owner::LIST_HOLDS, holds);
    api.mount(&owner::CONFIRM_HOLD, confirm);
}

async fn list(call: Call, input: ListChanges) -> Result<Page<Change>, Problem> {
    let limit = ListQuery { limit: input.limit, ..ListQuery::default() }.page_items()?;
    // The one at the cursor comes too, and one more shows whether there is another page.
    let all = call.store.changes(call.workspace(), input.cursor, limit as i32 + 2);
    let mut items: Vec<_> = all.take(limit + 1).try_collect().await?;
    let has_more = items.drain(limit.min(items.len())..).count() > 0;
    Ok(Page {
        next_cursor: items.last().filter(|_| has_more).map(|last| last.id.to_string()),
        items,
    })
}

async fn get(call: Call, input: ById) -> Result<Change, Problem> {
    let (change, difference) = find(&call, &input.id).await?;
    Ok(Change { records: difference.records(limits::DETAILS), ..change })
}

async fn undo(call: Call, input: Undo) -> Result<Change, Problem> {
    until_current(|| async {
        let (change, difference) = find(&call, &input.id).await?;
        if let Some(later) = change.undone_by {
            return Err(Problem::new(Code::ChangedSince, messages::undone_already(later)));
        }
        let (head, mut edit) = begin(&call, |_| true).await?;
        difference.undo(&mut edit, &head.corrections)?;
        let alteration = confirmed(
            edit.finish().map_err(Problem::invalid)?,
            head,
            Action::Undo,
            &change.subject,
            input.yes,
        )?;
        commit(&call, &Alteration { undoes: Some(change.id), ..alteration }).await
    })
    .await
}

async fn holds(call: Call, _: Nothing) -> Result<Holds, Problem> {
    let (_, edit) = begin(&call, |other| import::needs(Collection::WorkItems, other)).await?;
    let standing = edit.standing_holds().map_err(Problem::internal)?;
    Ok(Holds {
        items: standing
            .iter()
            .take(limits::DETAILS)
            .map(|hold| Hold { name: hold.name(), animals: hold.animals() })
            .collect(),
    })
}

async fn confirm(call: Call, input: Confirm) -> Result<Change, Problem> {
    let name = Problem::unless_filled("name", &input.name, limits::QUESTION_CHARS)?;
    until_current(|| async {
        let (head, mut edit) =
            begin(&call, |other| import::needs(Collection::WorkItems, other)).await?;
        if !edit.lift(name) {
            return Err(Problem::new(Code::NotFound, messages::NO_SUCH_HOLD));
        }
        commit(
            &call,
            &confirmed(
                edit.finish().map_err(Problem::invalid)?,
                head,
                Action::Confirm,
                name,
                true,
            )?,
        )
        .await
    })
    .await
}

async fn find(call: &Call, id: &str) -> Result<(Change, Difference), Problem> {
    let missing = || Problem::new(Code::NotFound, messages::NO_SUCH_CHANGE);
    let (change, bytes) = call
        .store
        .change(call.workspace(), id.parse().map_err(|_| missing())?)
        .await?
        .ok_or_else(missing)?;
    Ok((
        change,
        Difference::decode(&bytes).ok_or_else(|| Problem::internal("a change is damaged"))?,
    ))
}
