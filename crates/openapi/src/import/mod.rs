//! From a document to its tools.

mod arguments;
mod body;
mod layout;
mod parameters;
mod servers;
mod template;

use http::Method;
use serde_json::value::RawValue;

use crate::document::{Document, Object, as_json};
use crate::schema::Schemas;
use crate::text::shorten;
use crate::{Error, Plan};
use template::Template;

const METHODS: [&str; 9] =
    ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
/// Some model APIs refuse a tool with a longer one.
const MAX_DESCRIPTION_BYTES: usize = 1024;
const MAX_OPERATIONS: usize = 50_000;
/// Operations share their components, so a small document could describe gigabytes of tools.
const MAX_TOTAL_SCHEMA_BYTES: usize = 100 << 20;

/// What a document offers.
#[derive(Debug, Default)]
pub struct Description {
    /// The first server, with its variables' defaults. It may be relative, such as `/v1`.
    pub base_url: Option<String>,
    /// In the document's order.
    pub operations: Vec<Operation>,
    /// The operations that could not be converted.
    pub skipped: Vec<Skipped>,
}

/// An operation that has no tool.
#[derive(Clone, Debug, PartialEq)]
pub struct Skipped {
    /// Its `operationId`, or else its method and path.
    pub operation: String,
    /// A sentence for the user.
    pub reason: String,
}

/// One operation, as a tool.
#[derive(Clone, Debug)]
pub struct Operation {
    /// Such as `GET /pets/{id}`. No other operation has it.
    pub key: String,
    /// The `operationId` as written, or made from method and path: maybe not valid, nor distinct.
    pub name: String,
    /// Never empty, and at most 1,024 bytes.
    pub description: String,
    /// As the document gives them.
    pub tags: Vec<String>,
    /// That of its requests.
    pub method: Method,
    /// A self-contained JSON Schema 2020-12 for an object.
    pub input_schema: Box<RawValue>,
    /// Turns arguments that fit the schema into a request.
    pub plan: Plan,
}

/// Reads a Swagger 2.0 or OpenAPI 3 document, in JSON or YAML.
///
/// `supplied` names, in any case, the headers and query parameters that the owner supplies. Such
/// parameters are left out of the tools.
pub fn read(text: &str, supplied: &[String]) -> Result<Description, Error> {
    let json = as_json(text)?;
    let document = Document::new(&json)?;
    let mut importer = Importer {
        document: &document,
        supplied,
        schemas: Schemas::new(&document),
        description: Description { base_url: servers::base_url(&document), ..Default::default() },
        schema_bytes: 0,
    };
    let paths = document.root.object("paths");
    if let Some(reference) = paths.text("$ref") {
        document.target(&reference)?;
    }
    for (path, item) in paths.members().filter(|(path, _)| !path.starts_with("x-")) {
        match document.follow(item) {
            Ok(item) => importer.path_item(path, &item),
            Err(error) => importer.skip(path.to_owned(), error),
        }
        importer.check_limits()?;
    }
    let description = importer.description;
    if description.operations.is_empty() && description.skipped.is_empty() {
        return Err(Error("The document has no operations under `paths`.".into()));
    }
    Ok(description)
}

struct Importer<'a> {
    document: &'a Document<'a>,
    supplied: &'a [String],
    schemas: Schemas<'a>,
    description: Description,
    schema_bytes: usize,
}

impl<'a> Importer<'a> {
    fn path_item(&mut self, path: &str, item: &Object<'a>) {
        let mut methods = Vec::new();
        for (word, raw) in item.members() {
            let is_method = METHODS.iter().any(|method| method.eq_ignore_ascii_case(word));
            let method = Method::try_from(word.to_uppercase().as_str()).ok();
            let Some(method) = method.filter(|method| is_method && !methods.contains(method))
            else {
                continue;
            };
            methods.push(method.clone());
            let key = format!("{method} {path}");
            let converted = self.document.follow(raw);
            match converted.and_then(|written| self.operation(method, path, item, &written)) {
                Ok(operation) => {
                    self.schema_bytes += operation.input_schema.get().len();
                    self.description.operations.push(operation);
                }
                Err(error) => self.skip(Object::of(raw).text("operationId").unwrap_or(key), error),
            }
        }
    }

    fn check_limits(&self) -> Result<(), Error> {
        if self.description.operations.len() + self.description.skipped.len() > MAX_OPERATIONS {
            return Err(Error("The document has over 50,000 operations. Split it.".into()));
        }
        let is_exhausted = self.document.is_exhausted() || self.schemas.is_exhausted();
        if is_exhausted || self.schema_bytes > MAX_TOTAL_SCHEMA_BYTES {
            return Err(Error(
                "The document is too large once its references are followed. Split it.".into(),
            ));
        }
        Ok(())
    }

    fn skip(&mut self, operation: String, error: Error) {
        self.description.skipped.push(Skipped { operation, reason: error.0 });
    }

    fn operation(
        &mut self,
        method: Method,
        path: &str,
        item: &Object<'a>,
        written: &Object<'a>,
    ) -> Result<Operation, Error> {
        let declared = parameters::declared(self.document, item, written)?;
        let template = Template::new(path, |place, name| {
            declared.iter().any(|known| known.name == name && known.place.as_deref() == Some(place))
        })?;
        let parameters = self.parameters(&declared, &template)?;
        let body = self.body(written, &declared)?;
        let arguments = arguments::gather(&mut self.schemas, parameters, body)?;
        let server = servers::own(item, written, &mut self.description.base_url);
        let key = format!("{method} {path}");
        Ok(Operation {
            name: written.text("operationId").unwrap_or_else(|| made_up_name(&method, path)),
            description: describe(&key, item, written),
            tags: written.texts("tags"),
            input_schema: arguments.schema,
            plan: Plan {
                method: method.to_string(),
                path: template.path,
                server,
                parameters: arguments.parameters,
                body: arguments.body,
            },
            key,
            method,
        })
    }
}

/// `GET /pets/{id}` is `get_pets_by_id`.
fn made_up_name(method: &Method, path: &str) -> String {
    let phrase = format!("{} {}", method.as_str().to_lowercase(), path.replace('{', " by "));
    let words = phrase.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

fn describe(key: &str, item: &Object, written: &Object) -> String {
    let told = |object: &Object| match (object.text("summary"), object.text("description")) {
        (Some(summary), Some(details)) if !details.starts_with(&summary) => {
            Some(format!("{summary}\n\n{details}"))
        }
        (summary, details) => details.or(summary),
    };
    let text = told(written).unwrap_or_else(|| match told(item) {
        Some(shared) => format!("{key}\n\n{shared}"),
        None => key.to_owned(),
    });
    let warning = if written.is("deprecated") { "Deprecated. " } else { "" };
    shorten(&format!("{warning}{text}"), MAX_DESCRIPTION_BYTES).into_owned()
}
