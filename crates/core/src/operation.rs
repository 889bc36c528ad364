use std::fmt::Display;
use std::marker::PhantomData;

use http::{Method, StatusCode};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::{Product, Scope};

/// Who may call an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// An agent token with this scope.
    Agent(Scope),
    /// An agent token with all of these scopes.
    AgentWithAll(&'static [Scope]),
    /// An agent token with any of these scopes. It sees what those allow.
    AgentWithAny(&'static [Scope]),
    /// A workspace's owner key.
    Owner,
    /// The operator key.
    Operator,
}

impl Access {
    /// The scopes that it names; none if it is not for agents.
    pub fn scopes(&self) -> &[Scope] {
        match self {
            Self::Agent(scope) => std::slice::from_ref(scope),
            Self::AgentWithAll(scopes) | Self::AgentWithAny(scopes) => scopes,
            Self::Owner | Self::Operator => &[],
        }
    }

    /// Whether it is for agent tokens.
    pub fn is_for_agents(self) -> bool {
        !self.scopes().is_empty()
    }

    /// The credential that it takes, in words, with `quote` around each scope.
    pub fn credential(self, quote: &str) -> String {
        let scopes: Vec<_> =
            self.scopes().iter().map(|scope| format!("{quote}{scope}{quote}")).collect();
        match self {
            Self::Agent(_) => format!("an agent token with the scope {}", scopes.concat()),
            Self::AgentWithAll(_) => {
                format!("an agent token with the scopes {}", scopes.join(" and "))
            }
            Self::AgentWithAny(_) => {
                format!("an agent token with any of the scopes {}", scopes.join(", "))
            }
            Self::Owner => "the workspace's owner key".into(),
            Self::Operator => "the operator key".into(),
        }
    }

    /// The first scope that a token lacks for it.
    pub fn lacking(self, has: impl Fn(Scope) -> bool) -> Option<Scope> {
        let is_met = matches!(self, Self::AgentWithAny(any) if any.iter().any(|scope| has(*scope)));
        self.scopes().iter().copied().find(|scope| !is_met && !has(*scope))
    }
}

/// A row of a table of operations.
#[derive(Debug)]
pub struct Row {
    /// Its name in logs and in idempotency keys.
    pub name: &'static str,
    /// What it does, for a model or a programmer who has read nothing else.
    pub description: &'static str,
    /// Its HTTP method. `POST` and `PATCH` take the input as a JSON body, the others as a query string.
    pub method: Method,
    /// Its path, in which `{field}` is a field of the input.
    pub path: &'static str,
    /// Who may call it.
    pub access: Access,
    /// The status of a success.
    pub status: StatusCode,
    /// What it charges for.
    pub price: Option<Product>,
    /// Whether it adds or changes a record.
    pub writes_record: bool,
    /// Whether it only reads, and is a `POST` because its input is too long for a URL.
    reads_by_post: bool,
    /// The JSON Schema of its input.
    pub input: fn(&mut SchemaGenerator) -> Schema,
    /// The JSON Schema of its output.
    pub output: fn(&mut SchemaGenerator) -> Schema,
}

impl Row {
    /// Whether its input is a JSON body.
    pub fn has_body(&self) -> bool {
        matches!(self.method, Method::POST | Method::PATCH)
    }

    /// Its path, with `id` for the field that the path ends in.
    pub fn path_to(&self, id: impl Display) -> String {
        let start = self.path.split_once('{').map_or(self.path, |(start, _)| start);
        format!("{start}{id}")
    }

    /// Whether it takes an idempotency key.
    pub fn takes_key(&self) -> bool {
        self.price.is_some() || self.writes_record
    }

    /// Whether it changes nothing and costs nothing.
    pub fn only_reads(&self) -> bool {
        self.method == Method::GET || self.reads_by_post
    }
}

/// A [`Row`] with its types, which the compiler holds its handler and its callers to.
pub struct Operation<Input, Output> {
    /// The row.
    pub row: Row,
    types: PhantomData<fn(Input) -> Output>,
}

impl<Input: JsonSchema, Output: JsonSchema> Operation<Input, Output> {
    pub(crate) const fn new(
        name: &'static str,
        method: Method,
        path: &'static str,
        access: Access,
    ) -> Self {
        let (input, output) = (Input::json_schema, Output::json_schema);
        let status = StatusCode::OK;
        let row = Row {
            name,
            description: "",
            method,
            path,
            access,
            status,
            price: None,
            writes_record: false,
            reads_by_post: false,
            input,
            output,
        };
        Self { row, types: PhantomData }
    }

    pub(crate) const fn described(mut self, description: &'static str) -> Self {
        self.row.description = description;
        self
    }

    /// For an input whose fields come from a declaration, and not from its type.
    pub(crate) const fn taking(mut self, input: fn(&mut SchemaGenerator) -> Schema) -> Self {
        self.row.input = input;
        self
    }

    /// The same for an output.
    pub(crate) const fn giving(mut self, output: fn(&mut SchemaGenerator) -> Schema) -> Self {
        self.row.output = output;
        self
    }

    pub(crate) const fn answering(mut self, status: StatusCode) -> Self {
        self.row.status = status;
        self
    }

    pub(crate) const fn writing(mut self) -> Self {
        self.row.writes_record = true;
        self
    }

    pub(crate) const fn only_reading(mut self) -> Self {
        self.row.reads_by_post = true;
        self
    }

    pub(crate) const fn charging(mut self, product: Product) -> Self {
        self.row.price = Some(product);
        self
    }
}

/// The input of an operation that takes none.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}
