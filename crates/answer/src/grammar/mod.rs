//! Plans the typed query for a German question.
//!
//! The question is cut into [`terms`], whose senses come from the declarations, from a list of
//! phrases and from the farm's own names. A [`reading`] chooses one sense for each, and the
//! [`rules`] make a [`Plan`] of it only if they account for every word. It is used unless there are
//! [`doubts`]. What has no plan is refused or left to the documents, as [`routing`] decides.

mod clause;
mod condition;
mod cue;
mod doubts;
mod draft;
mod lexicon;
mod names;
mod period;
mod plan;
mod quantity;
mod reading;
mod release;
mod repair;
mod routing;
mod rules;
mod sense;
mod tenor;
mod terms;
mod wish;

use jiff::civil::Date;
use senn_core::Collection;
use senn_records::Farm;

use self::clause::Clause;
pub use self::lexicon::prepare;
pub use self::plan::{Output, Pick, Plan};
use self::reading::Understood;
pub use self::release::ReleaseQuestion;
use self::routing::Claim;
pub use self::tenor::{Tenor, tenor};

/// No question that can be planned has more terms.
const MOST_TERMS: usize = 40;

/// What the grammar makes of a question.
pub enum Parsed {
    Planned(Plan),
    Release(ReleaseQuestion),
    /// It wants something changed or sent.
    Wish,
    /// It is about the records, but was not understood.
    Unplanned {
        /// The words that mean nothing here.
        unknown: Vec<String>,
        /// The collections that its other words point to.
        concerns: Vec<Collection>,
        /// If not empty: a document that has all these words may answer it after all.
        unless_documents_have: Vec<String>,
    },
    NotAboutRecords,
}

pub fn parse(farm: &Farm, question: &str, today: Date) -> Parsed {
    let terms = terms::read(farm, question, today);
    if wish::is_wish(&terms, question.contains('?')) {
        return Parsed::Wish;
    }
    if let Some(asked) = ReleaseQuestion::of(farm, question, &terms, today) {
        return Parsed::Release(asked);
    }
    let clause = (terms.len() <= MOST_TERMS).then(|| Clause::of(&terms)).flatten();
    let claim = match clause.and_then(|clause| reading::plan(farm, &clause, today)) {
        Some(Understood::Surely(plan)) => return Parsed::Planned(plan),
        Some(Understood::Doubtfully) => Claim::Sure,
        None => routing::claim(farm, &terms),
    };
    let runs = terms.split(|term| !term.is_unknown()).filter(|run| !run.is_empty());
    let unknown = runs.map(|run| run.iter().map(|term| &*term.typed).collect::<Vec<_>>().join(" "));
    let unknown: Vec<_> = unknown.collect();
    let unless_documents_have = match claim {
        Claim::None => return Parsed::NotAboutRecords,
        Claim::Likely if unknown.is_empty() => {
            terms.iter().filter(|term| !term.is_small()).map(|term| term.typed.clone()).collect()
        }
        Claim::Likely => unknown.clone(),
        Claim::Sure => Vec::new(),
    };
    Parsed::Unplanned { unknown, concerns: routing::concerns(&terms), unless_documents_have }
}

/// A fragment that follows a question on a release, as a question that stands alone.
pub fn complete_release(farm: &Farm, last: &str, fragment: &str, today: Date) -> Option<String> {
    let Parsed::Release(last) = parse(farm, last, today) else { return None };
    last.followed_by(farm, fragment, &terms::read(farm, fragment, today), today)
}
