//! Two tools in place of thousands: one finds a tool, and one calls it.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use senn_api::mcp::{Called, ToolResult};
use senn_core::{DocumentId, Problem, Time, limits};
use senn_search::{Hit, Index, Segment};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Visit;
use crate::offers::{Offer, Offers, Patterns};
use crate::shorten;

const FIND_TOOL: &str = "find_tools";
const CALL_TOOL: &str = "call_tool";
const USUAL_HITS: u64 = 5;
const MOST_HITS: u64 = 20;
/// What a tool is for is said at the start, and this much stays one passage.
const INDEXED_CHARS: usize = 400;
/// Hits that are ordered again by their name and first line. In an API a query's words are common.
const CANDIDATES: usize = 200;

#[derive(Default, Deserialize)]
struct Described {
    title: Option<String>,
    description: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Find {
    query: String,
    limit: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CallByName {
    name: String,
    arguments: Option<Map<String, Value>>,
}

pub fn offers() -> Offers {
    let find = json!({
        "name": FIND_TOOL,
        "description": "Finds this server's tools by what they do, and returns the best with \
                        their input schemas. Then call one with call_tool.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "query": {"type": "string", "description": "A few words for the task, in the language of the tools' descriptions; or a tool's name."},
                "limit": {"type": "integer", "minimum": 1, "maximum": MOST_HITS, "default": USUAL_HITS},
            },
            "required": ["query"],
            "additionalProperties": false,
        },
        "annotations": {"readOnlyHint": true},
    });
    let call = json!({
        "name": CALL_TOOL,
        "description": "Calls a tool that find_tools has returned.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "name": {"type": "string"},
                "arguments": {"type": "object", "description": "As the tool's input schema says."},
            },
            "required": ["name"],
            "additionalProperties": false,
        },
    });
    Offers::new(vec![Offer::own(&find, None), Offer::own(&call, None)])
}

/// A passage for each tool, whose heading ends in its position among `offers`.
pub fn index(offers: &Offers, patterns: &Patterns) -> Result<Index, Problem> {
    let mut markdown = String::new();
    for (position, offer) in offers.all().iter().enumerate().filter(|(_, it)| patterns.keep(it)) {
        let Described { title, description } = described(offer);
        let said = [title, description].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let (name, tags) = (words(&offer.name), words(&offer.tags.join(" ")));
        let text = shorten(&format!("{name}. {}", words(&said)), INDEXED_CHARS);
        writeln!(markdown, "# {name} x{position}\n\n{text} {}.\n", shorten(&tags, INDEXED_CHARS))
            .map_err(Problem::internal)?;
    }
    let id = DocumentId::first_at(Time::from_millis(0));
    let segment = senn_search::index_document(id, "", &markdown).map_err(Problem::internal)?;
    let segment = segment.map(|new| Segment::open(new.bytes.into()).map(Arc::new)).transpose();
    Index::new(Vec::from_iter(segment.map_err(Problem::internal)?), &HashSet::new())
        .map_err(Problem::internal)
}

fn described(offer: &Offer) -> Described {
    serde_json::from_str(offer.definition.get()).unwrap_or_default()
}

/// From 0 to 1: how nearly the tool's name, title or first line says just what was `asked`.
fn likeness(asked: &HashSet<String>, offer: &Offer) -> f32 {
    let Described { title, description } = described(offer);
    let first_line = description.as_deref().and_then(|text| text.lines().next());
    let overlap = |text| {
        let said = stems(text);
        2.0 * asked.intersection(&said).count() as f32 / (asked.len() + said.len()).max(1) as f32
    };
    let headlines = [Some(offer.name.as_str()), title.as_deref(), first_line];
    headlines.into_iter().flatten().map(overlap).fold(0.0, f32::max)
}

fn stems(text: &str) -> HashSet<String> {
    let words = words(text).to_lowercase();
    let telling = words.split_whitespace().filter(|word| !matches!(*word, "a" | "an" | "the"));
    telling.map(|word| word.trim_end_matches('s').into()).collect()
}

/// Plain words, with those of `snake_case` and `camelCase` apart.
fn words(text: &str) -> String {
    let (mut words, mut last) = (String::new(), ' ');
    for letter in text.chars().map(|c| if c.is_alphanumeric() { c } else { ' ' }) {
        if last.is_lowercase() && letter.is_uppercase() {
            words.push(' ');
        }
        if letter != ' ' || last != ' ' {
            words.push(letter);
        }
        last = letter;
    }
    words
}

impl Visit {
    pub(super) async fn call_through_search(
        &self,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Called {
        let outcome = match name {
            FIND_TOOL => self.find(arguments).await,
            CALL_TOOL => match read(arguments) {
                Ok(CallByName { name, arguments }) => {
                    match self.call_and_log(&name, arguments.unwrap_or_default()).await {
                        Called::Unknown => {
                            Err(Problem::invalid("There is no such tool. Use find_tools."))
                        }
                        called => return called,
                    }
                }
                Err(problem) => Err(problem),
            },
            _ => return Called::Unknown,
        };
        Called::Answered(outcome.unwrap_or_else(|problem| self.failed(problem)))
    }

    async fn find(&self, arguments: Map<String, Value>) -> Result<ToolResult, Problem> {
        let Find { query, limit } = read(arguments)?;
        let query = Problem::unless_filled("query", &query, limits::QUESTION_CHARS)?;
        let limit =
            Problem::unless_within("limit", limit.unwrap_or(USUAL_HITS), 1..=MOST_HITS)? as usize;
        let offers = self.server.offers().await?;
        let index = self.server.index(&offers).await?;
        let hits = index.search(&words(query), CANDIDATES).map_err(Problem::internal)?;

        let offer_of =
            |heading: &str| offers.all().get(heading.rsplit_once('x')?.1.parse::<usize>().ok()?);
        let (asked, best) = (stems(query), hits.first().map_or(1.0, |hit| hit.score));
        let rank = |hit: &Hit| {
            let offer = offer_of(hit.heading.as_deref()?)?;
            Some((offer, likeness(&asked, offer) + hit.score / best / 2.0))
        };
        let mut ranked: Vec<_> = hits.iter().filter_map(rank).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let found = ranked.into_iter().map(|(offer, _)| offer);
        let (mut seen, mut bytes) = (HashSet::new(), 0);
        let found = (offers.named(query).into_iter().chain(found))
            .filter(|offer| self.may_see(offer) && seen.insert(&offer.name))
            .take(limit)
            .take_while(|offer| {
                let is_first = bytes == 0;
                bytes += ToolResult::success(offer.definition.get()).json.len();
                is_first || bytes < limits::TOOL_RESULT_BYTES
            });
        let tools: Vec<_> = found.map(|offer| offer.definition.get()).collect();
        Ok(ToolResult::success(&format!(r#"{{"tools":[{}]}}"#, tools.join(","))))
    }
}

fn read<Arguments: DeserializeOwned>(arguments: Map<String, Value>) -> Result<Arguments, Problem> {
    serde_json::from_value(arguments.into()).map_err(|error| {
        Problem::invalid(format!("Correct the arguments: {}.", shorten(&error.to_string(), 300)))
    })
}
