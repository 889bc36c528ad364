//! The three tools: which of them a token has, and running a model's calls.

use schemars::{JsonSchema, schema_for};
use senn_core::agent::Source;
use senn_core::{Code, Problem, Scope, limits};
use senn_records::{Date, Farm, Query};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::evidence::{Evidence, Exhibit, Kind};
use super::records::{self, ReleaseOf};
use crate::library::Shelf;
use senn_model::{Tool, ToolCall, ToolResult};

const CALLS_IN_A_ROUND: usize = 4;
const PASSAGES: usize = 5;

/// What to search the documents for.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// A few German words that the passage would contain.
    query: String,
}

pub struct Tools<'a> {
    shelf: &'a Shelf,
    farm: &'a Farm,
    today: Date,
    pub evidence: Evidence,
    /// The last scope that a call failed for want of.
    pub missing_scope: Option<Scope>,
}

impl<'a> Tools<'a> {
    pub fn new(shelf: &'a Shelf, farm: &'a Farm, today: Date) -> Self {
        Self { shelf, farm, today, evidence: Evidence::default(), missing_scope: None }
    }

    /// The tools that have something to read.
    pub fn declarations(&self) -> Vec<Tool> {
        let mut tools = Vec::new();
        if !self.shelf.index.is_empty() {
            let description = "Finds passages in the farm's documents and the knowledge base.";
            tools.push(tool::<Search>("search", description.into()));
        }
        if let Some(description) = records::query_description(self.farm) {
            tools.push(tool::<Query>("query", description));
            if self.farm.journal(self.today, self.today).is_ok() {
                let description = "Says from when an animal's milk may be delivered, or it may be \
                    slaughtered. Cite its source: the reply then carries that sentence unchanged.";
                tools.push(tool::<ReleaseOf>("release", description.into()));
            }
        }
        tools
    }

    /// A result for each call. A bad call is the model's to correct; only Senn's own fault fails.
    pub fn run(
        &mut self,
        calls: &[ToolCall],
        rounds_left: u32,
    ) -> Result<Vec<ToolResult>, Problem> {
        let mut results = Vec::new();
        for (position, call) in calls.iter().enumerate() {
            let outcome = match self.call(call, position) {
                Ok(found) => Ok(json!({"sources": found, "rounds_left": rounds_left}).to_string()),
                Err(problem) if problem.code == Code::Internal => return Err(problem),
                Err(problem) => {
                    self.missing_scope = problem.scope.or(self.missing_scope);
                    Err(json!({"error": problem.detail, "rounds_left": rounds_left}).to_string())
                }
            };
            results.push(call.result(outcome));
        }
        Ok(results)
    }

    fn call(&mut self, call: &ToolCall, position: usize) -> Result<Vec<Value>, Problem> {
        if position >= CALLS_IN_A_ROUND {
            return Err(Problem::invalid(format!(
                "Make {CALLS_IN_A_ROUND} calls a round at most."
            )));
        }
        if self.evidence.is_full() {
            return Err(Problem::invalid("You have read all that you may. Answer now."));
        }
        let exhibits = match call.name.as_str() {
            "search" => self.search(&arguments(call)?)?,
            "query" => records::query(self.farm, arguments(call)?, self.evidence.next_number())?,
            "release" => vec![records::release(self.farm, &arguments(call)?, self.today)?],
            _ => return Err(Problem::invalid("There is no such tool. Use a declared one.")),
        };
        Ok(exhibits.into_iter().map(|exhibit| self.evidence.add(exhibit)).collect())
    }

    fn search(&self, Search { query }: &Search) -> Result<Vec<Exhibit>, Problem> {
        let query = Problem::unless_filled("query", query, limits::QUESTION_CHARS)?;
        let hits = self.shelf.index.search(query, PASSAGES).map_err(Problem::internal)?;
        let exhibits = hits.into_iter().map(|hit| Exhibit {
            kind: Kind::Passage,
            text: format!("{}\n{}\n{}", hit.file_name, hit.outline, hit.text),
            sources: vec![Source::Passage(self.shelf.passage(hit))],
        });
        Ok(exhibits.collect())
    }
}

fn tool<Arguments: JsonSchema>(name: &'static str, description: String) -> Tool {
    let mut schema = schema_for!(Arguments);
    for unneeded in ["$schema", "title", "description"] {
        schema.remove(unneeded);
    }
    Tool { name, description, schema: schema.into() }
}

fn arguments<Arguments: DeserializeOwned>(call: &ToolCall) -> Result<Arguments, Problem> {
    serde_json::from_value(call.arguments.clone().into()).map_err(|error| {
        Problem::invalid(format!("Send the arguments as one JSON object that fits: {error}."))
    })
}
