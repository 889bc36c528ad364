//! A secret URL that serves the agenda to a phone. It is a token that works nowhere else.

use std::collections::BTreeSet;

use http::Method;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::Token;
use crate::Access::Owner;
use crate::{Operation, Scope, Secret, limits};

/// Where calendars are served. `{secret}` may end in `.ics`.
pub const CALENDAR_PATH: &str = "/calendar/{secret}";
/// The `resource` of a calendar's token.
pub const CALENDAR_RESOURCE: &str = "/calendar";

/// A calendar to create.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCalendar {
    /// Says whose phone it is for.
    #[schemars(length(min = 1, max = limits::NAME_CHARS), pattern(crate::patterns::filled()))]
    pub name: String,
    /// What it may read; by default, animals and work items.
    #[serde(default)]
    #[schemars(schema_with = "reading_scopes")]
    pub scopes: BTreeSet<Scope>,
}

fn reading_scopes(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "items": {"type": "string", "enum": Scope::READING}})
}

/// A new calendar.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Calendar {
    /// Its token, which is listed and revoked like any other.
    #[serde(flatten)]
    pub details: Token,
    /// Its URL is the API's with this after it. It is shown this once.
    pub path: Secret,
}

pub static CREATE_CALENDAR: Operation<NewCalendar, Calendar> =
    Operation::new("create_calendar", Method::POST, "/owner/calendars", Owner)
        .described("Creates a secret URL that serves the agenda as iCalendar.");
