//! The read tools: which of them a token has, and running a model's calls.

use jiff::civil::Date;
use schemars::{JsonSchema, schema_for};
use senn_core::agent::{AgendaKind, Origin, ReadAgenda};
use senn_core::withdrawal::Produce;
use senn_core::{Code, Problem, Scope, limits};
use senn_model::{Tool, ToolCall, ToolResult};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::evidence::{Evidence, Exhibit};
use super::{overview, query};
use crate::agenda;
use crate::desk::Desk;
use crate::release::{self, ReleaseQuestion};
use crate::shelf::Shelf;

const CALLS_IN_A_ROUND: usize = 6;
const PASSAGES: usize = 5;
/// What one call reads of a document.
const READ_BYTES: usize = 14_000;
const MOST_ENTRIES: usize = 60;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// A few German words that the passage would contain.
    query: String,
    /// True to search the knowledge base, which has the law, in place of the farm's files.
    #[serde(default)]
    law: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    file_name: String,
    /// The passages to skip, to go on in a long file.
    #[serde(default)]
    skip: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Query {
    sql: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Tables {
    /// A word of a table's name, title or headings.
    word: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Releases {
    /// A name, an ear tag, a group or a pen. Without it, all that are not free.
    #[serde(default)]
    animal: String,
    /// Without any, all that it gives.
    #[serde(default)]
    products: Vec<Produce>,
    /// Like 2027-03-31; today by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    on: Option<Date>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Agenda {
    /// Like 2027-03-31. Without it, from today, and all that is overdue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    from: Option<Date>,
    /// 30 days later by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    to: Option<Date>,
}

pub struct Tools<'a> {
    desk: &'a Desk<'a>,
    /// What the model was asked, whose figures it may reckon with.
    asked: String,
    pub evidence: Evidence,
    /// The last scope that a call failed for want of.
    pub missing_scope: Option<Scope>,
}

impl<'a> Tools<'a> {
    pub fn new(desk: &'a Desk<'a>, asked: String) -> Self {
        Self { desk, asked, evidence: Evidence::default(), missing_scope: None }
    }

    /// Those that the caller's scopes allow.
    pub fn declarations(&self) -> Vec<Tool> {
        let Self { desk, .. } = self;
        let reads_any = Scope::READING.into_iter().any(|it| desk.may_read(it));
        let tools = [
            (true, tool::<Search>("search", "Finds passages in the farm's files, or in the law.")),
            (
                desk.may_read(Scope::DocumentsRead),
                tool::<Read>("read", "Reads one of the farm's files whole."),
            ),
            (
                reads_any,
                tool::<Query>(
                    "query",
                    "Runs one SQLite SELECT on the tables. Use it for every count, sum, average, ranking, difference and date, also without FROM on figures from sources. Dates are text like 2027-03-31, and LIKE ignores case and umlauts.",
                ),
            ),
            (
                reads_any,
                tool::<Tables>("tables", "Gives the columns of tables that were only named."),
            ),
            (
                desk.farm.journal(desk.today, desk.today).is_ok(),
                tool::<Releases>(
                    "releases",
                    "Says whether and until when milk, meat or eggs are blocked. Cite it in a sentence of its own: the reply then carries its text unchanged.",
                ),
            ),
            (
                reads_any,
                tool::<Agenda>(
                    "agenda",
                    "Lists what is due or overdue: tasks, invoices both ways, releases, calvings, and dates in tables, letters and mails.",
                ),
            ),
        ];
        tools.into_iter().filter(|it| it.0).map(|it| it.1).collect()
    }

    /// A result for each call. A bad call is the model's to correct; only Senn's own fault fails.
    pub async fn run(
        &mut self,
        calls: &[ToolCall],
        rounds_left: u32,
    ) -> Result<Vec<ToolResult>, Problem> {
        let mut results = Vec::new();
        for (position, call) in calls.iter().enumerate() {
            let outcome = match self.call(call, position).await {
                Ok(found) => Ok(json!({"sources": found, "rounds_left": rounds_left}).to_string()),
                Err(problem) if problem.code.status().is_server_error() => return Err(problem),
                Err(problem) => {
                    self.missing_scope = problem.scope.or(self.missing_scope);
                    Err(json!({"error": problem.detail, "rounds_left": rounds_left}).to_string())
                }
            };
            results.push(call.result(outcome));
        }
        Ok(results)
    }

    /// The passages of `shelf` that best match `words`, as the model sees them.
    pub fn search(&mut self, shelf: &Shelf, words: &str) -> Result<Vec<Value>, Problem> {
        let hits = shelf.index.search(words, PASSAGES).map_err(Problem::internal)?;
        Ok(hits
            .into_iter()
            .map(|hit| {
                self.evidence.add(Exhibit::of_passage(shelf.passage(hit.clone()), &hit.outline))
            })
            .collect())
    }

    async fn call(&mut self, call: &ToolCall, position: usize) -> Result<Vec<Value>, Problem> {
        let desk = self.desk;
        if position >= CALLS_IN_A_ROUND {
            return Err(Problem::invalid(format!(
                "Make {CALLS_IN_A_ROUND} calls a round at most."
            )));
        }
        if self.evidence.is_full() {
            return Err(Problem::invalid("You have read all that you may. Answer now."));
        }
        let exhibits = match call.name.as_str() {
            "search" => {
                let Search { query, law } = arguments(call)?;
                let shelf = desk
                    .shelf(Some(if law { Origin::KnowledgeBase } else { Origin::Workspace }), None)
                    .await?;
                return self.search(
                    &shelf,
                    Problem::unless_filled("query", &query, limits::QUESTION_CHARS)?,
                );
            }
            "read" => return self.read(&arguments(call)?).await,
            "tables" => {
                return Ok(overview::tables(desk, &arguments::<Tables>(call)?.word, &[])?
                    .into_iter()
                    .map(Value::from)
                    .collect());
            }
            "query" => {
                let Query { sql } = arguments(call)?;
                let known = format!("{}\n{}", self.asked, self.evidence.texts().join("\n"));
                vec![query::run(
                    desk,
                    Problem::unless_filled("sql", &sql, limits::SQL_CHARS)?,
                    &known,
                )?]
            }
            "releases" => vec![releases(desk, arguments(call)?)?],
            "agenda" => agenda(desk, arguments(call)?)?,
            _ => return Err(Problem::invalid("There is no such tool. Use a declared one.")),
        };
        Ok(exhibits.into_iter().map(|exhibit| self.evidence.add(exhibit)).collect())
    }

    async fn read(&mut self, Read { file_name, skip }: &Read) -> Result<Vec<Value>, Problem> {
        let shelf = self.desk.shelf(Some(Origin::Workspace), None).await?;
        let is_it = |(id, segment): &(_, &std::sync::Arc<senn_search::Segment>)| {
            segment.file_name(*id).is_ok_and(|name| name == *file_name)
        };
        let (document, _) = self.desk.documents().into_iter().find(is_it).ok_or_else(|| {
            Problem::new(Code::NotFound, "No file has that name. Give it as it is listed.")
        })?;
        let (hits, mut bytes, mut shown) =
            (shelf.index.passages_of(document).map_err(Problem::internal)?, 0, Vec::new());
        for (at, hit) in hits.into_iter().enumerate().skip(*skip) {
            if bytes > READ_BYTES {
                shown.push(json!({"note": format!("The file goes on: skip {at}.")}));
                break;
            }
            bytes += hit.text.len();
            shown.push(
                self.evidence.add(Exhibit::of_passage(shelf.passage(hit.clone()), &hit.outline)),
            );
        }
        Ok(shown)
    }
}

/// Gives the verdict of every animal that has the name, as a model must not choose among them.
fn releases(desk: &Desk, Releases { animal, products, on }: Releases) -> Result<Exhibit, Problem> {
    let (farm, on) = (desk.for_releases()?, on.unwrap_or(desk.today));
    let subjects =
        if animal.is_empty() { Vec::new() } else { farm.journal(on, desk.today)?.called(&animal) };
    if subjects.is_empty() && !animal.is_empty() {
        return Err(Problem::new(Code::NotFound, "No animal or group is called so."));
    }
    let reply = release::tell(
        farm,
        &ReleaseQuestion {
            is_list: subjects.is_empty(),
            subjects,
            produce: products,
            on,
            strangers: Vec::new(),
        },
        desk.today,
    )?;
    Ok(Exhibit { text: reply.text, sources: reply.sources, is_verdict: true, ..Exhibit::default() })
}

fn agenda(desk: &Desk, Agenda { from, to }: Agenda) -> Result<Vec<Exhibit>, Problem> {
    let entries = agenda::list(desk, &ReadAgenda { from, to })?.items;
    let count = Exhibit {
        text: format!("{} entries, of which at most {MOST_ENTRIES} follow", entries.len()),
        context: format!("{}; {}", from.unwrap_or(desk.today), to.unwrap_or(desk.today)),
        ..Exhibit::default()
    };
    let exhibits = entries.into_iter().take(MOST_ENTRIES).map(|entry| {
        let is_verdict = entry.kind == AgendaKind::Release;
        let facts = [
            Some(format!("{} {:?}: {}", entry.day, entry.kind, entry.title)),
            entry.who,
            entry.amount_chf.map(|it| format!("CHF {it:.2}")),
            entry.overdue.then(|| "überfällig".into()),
            if let senn_core::agent::Source::Passage(it) = &entry.source {
                Some(it.file_name.clone())
            } else {
                None
            },
        ];
        let text = if is_verdict {
            format!("{}.", entry.title)
        } else {
            facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
        };
        let context = if let senn_core::agent::Source::Passage(passage) = &entry.source {
            format!("{} {}", passage.file_name, passage.text)
        } else {
            String::new()
        };
        Exhibit { text, context, is_verdict, sources: vec![entry.source], origin: None }
    });
    Ok([count].into_iter().chain(exhibits).collect())
}

fn tool<Arguments: JsonSchema>(name: &'static str, description: &str) -> Tool {
    let mut schema = schema_for!(Arguments);
    for unneeded in ["$schema", "title", "description"] {
        schema.remove(unneeded);
    }
    Tool { name, description: description.into(), schema: schema.into() }
}

fn arguments<Arguments: DeserializeOwned>(call: &ToolCall) -> Result<Arguments, Problem> {
    serde_json::from_value(call.arguments.clone().into()).map_err(|error| {
        Problem::invalid(format!("Send the arguments as one JSON object that fits: {error}."))
    })
}
