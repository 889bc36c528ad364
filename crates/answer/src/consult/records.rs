//! The tools over records: the typed query, and the release function.

use schemars::JsonSchema;
use senn_core::agent::{RecordSource, Source};
use senn_core::collections::{Field, Kind as FieldKind};
use senn_core::withdrawal::Produce;
use senn_core::{Collection, Problem};
use senn_records::{Date, Farm, Query, Record, Want};
use serde::Deserialize;

use super::describe;
use super::evidence::{Exhibit, Kind};
use crate::grammar::{Parsed, ReleaseQuestion};
use crate::wording::format::short;
use crate::wording::{self, Caller, Reply};

/// The records that one call shows, or that one finding names as its sources.
const MOST_RECORDS: usize = 20;
const MOST_NAMESAKES: usize = 5;
/// End the names of the fields that a model neither sees nor filters by, lest it work out a date.
const WITHHELD: [&str; 2] = ["_release_date", "_withdrawal_days"];

/// Whether `text` is or has the name of such a field.
pub fn is_withheld(text: &str) -> bool {
    WITHHELD.iter().any(|ending| text.contains(ending))
}

/// Whose release to look up.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReleaseOf {
    /// The animal's name or ear tag, or its group or pen, as the question gives it.
    animal: String,
    /// What is to be released.
    product: Produce,
}

/// Tells a model of the collections that hold something, unless there are none.
pub fn query_description(farm: &Farm) -> Option<String> {
    let filled = Collection::ALL.into_iter().filter(|&collection| {
        farm.table(collection).is_some_and(|table| !table.records().is_empty())
    });
    let collections = filled.map(|collection| {
        let shown = collection.fields().iter().filter(|field| !is_withheld(field.name));
        let fields: String = shown.map(field_description).collect();
        format!("\n\n{collection}: {}{fields}", collection.declaration().description)
    });
    let collections = Some(collections.collect::<String>()).filter(|text| !text.is_empty())?;
    Some(format!(
        "Filters, counts and adds up the farm's records. The first source says what was found in \
         all; at most {MOST_RECORDS} records follow it. Write days like 2027-03-31. Animals that \
         have left match too, unless you filter by status.{collections}"
    ))
}

fn field_description(field: &Field) -> String {
    let kind = match field.kind {
        FieldKind::Choice(choices) => {
            choices.iter().map(|choice| choice.name).collect::<Vec<_>>().join("|")
        }
        FieldKind::Link(target) => format!("link to {target}"),
        FieldKind::Decimal | FieldKind::Integer => "number".into(),
        FieldKind::Date => "day".into(),
        FieldKind::Boolean => "true|false".into(),
        FieldKind::Text | FieldKind::EarTag | FieldKind::Document => "text".into(),
    };
    format!("\n- {} ({kind}): {}", field.name, field.description)
}

/// The query's finding, which will have the number `finding`, and then its records.
pub fn query(farm: &Farm, query: Query, finding: usize) -> Result<Vec<Exhibit>, Problem> {
    if is_withheld(&serde_json::to_string(&query).map_err(Problem::internal)?) {
        return Err(Problem::invalid("Release dates cannot be queried. Use the tool release."));
    }
    // A list is counted too, so that a page is never taken for the whole.
    let (after, shown, want) = match query.want {
        Want::List { after, limit } => (after, limit.min(MOST_RECORDS), Want::Count),
        Want::Count | Want::Sum(_) => (None, 0, query.want),
        Want::Earliest(_) | Want::Latest(_) => (None, MOST_RECORDS, query.want),
    };
    let query = Query { want, ..query };
    let found = query.run(farm)?;
    let total = Exhibit {
        kind: Kind::Finding(query.collection),
        text: describe::finding(farm, &query, &found),
        sources: found.records.iter().take(MOST_RECORDS).map(|it| record_source(it)).collect(),
    };
    let page = found.records.iter().filter(|record| Some(record.id) > after).take(shown);
    let records = page.map(|record| Exhibit {
        kind: Kind::Record { id: record.id, finding },
        text: describe::record(farm, record),
        sources: vec![record_source(record)],
    });
    Ok([total].into_iter().chain(records).collect())
}

/// The release of each present animal that has the name, as a model must not choose among them.
pub fn release(farm: &Farm, of: &ReleaseOf, today: Date) -> Result<Exhibit, Problem> {
    let subjects = farm.journal(today, today)?.called(&of.animal);
    if !(1..=MOST_NAMESAKES).contains(&subjects.len()) {
        let count = subjects.len();
        return Err(Problem::invalid(format!("{count} animals are called so. Give an ear tag.")));
    }
    let asked = Parsed::Release(ReleaseQuestion {
        subjects,
        produce: vec![of.product],
        on: today,
        is_list: false,
    });
    let (text, sources) = match wording::reply(farm, &asked, today, Caller::Token) {
        Reply::Answered { answer, sources, passages, .. } => (
            answer,
            sources
                .into_iter()
                .map(Source::Record)
                .chain(passages.into_iter().map(Source::Passage))
                .collect(),
        ),
        Reply::Refused { reason, .. } => return Err(Problem::invalid(reason)),
        Reply::NotAboutRecords => Default::default(),
    };
    Ok(Exhibit { kind: Kind::Release, text, sources })
}

fn record_source(record: &Record) -> Source {
    let Record { collection, id, .. } = *record;
    Source::Record(RecordSource { collection, id, title: short(record.title()) })
}
