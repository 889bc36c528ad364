//! An operation's path, query, header and cookie parameters.

use http::HeaderName;
use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::template::Template;
use super::{Importer, layout};
use crate::Error;
use crate::document::{Document, Object, Version};
use crate::plan::{Layout, Parameter, Place, Style};
use crate::schema::{Id, Schema};
use crate::text::shorten;

const MAX_PARAMETERS: usize = 1000;
/// They frame, route or authorise a request, so no argument may set them.
const OUR_HEADERS: [&str; 21] = [
    "accept",
    "accept-encoding",
    "authorization",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "cookie",
    "expect",
    "forwarded",
    "host",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
    "x-original-url",
    "x-rewrite-url",
];
const OUR_HEADER_PREFIXES: [&str; 2] = ["proxy-", "x-forwarded-"];

/// A parameter as the document has it.
pub struct Declared<'a> {
    pub name: String,
    pub place: Option<String>,
    pub written: Object<'a>,
    /// Its schema. In Swagger 2, that is the parameter itself.
    pub schema: Option<&'a RawValue>,
}

/// A parameter that the tool takes.
pub struct Input {
    pub parameter: Parameter,
    pub schema: Id,
    pub is_required: bool,
}

/// The path's parameters and the operation's, which override them.
pub fn declared<'a>(
    document: &Document<'a>,
    item: &Object<'a>,
    operation: &Object<'a>,
) -> Result<Vec<Declared<'a>>, Error> {
    let mut all = IndexMap::new();
    for owner in [item, operation] {
        if owner.object("parameters").members().next().is_some() {
            return Err(Error("Its `parameters` is not a list.".into()));
        }
        for raw in owner.list("parameters") {
            let (raw, written) = document.follow_to_text(raw)?;
            let place = written.text("in").map(|place| place.to_lowercase());
            let name = written.text("name").or(place.clone().filter(|place| place == "body"));
            let name = match name {
                Some(name) => name,
                None if written.is("required") => {
                    return Err(Error("A required parameter has no `name`.".into()));
                }
                // Exports from Postman keep its blank rows.
                None => continue,
            };
            let is_header = place.as_deref() == Some("header");
            let identity =
                (place.clone(), if is_header { name.to_lowercase() } else { name.clone() });
            let schema = written.get("schema").or(Some(raw));
            all.insert(identity, Declared { name, place, written, schema });
        }
    }
    if all.len() > MAX_PARAMETERS {
        return Err(Error("It has over 1,000 parameters.".into()));
    }
    Ok(all.into_values().collect())
}

impl<'a> Importer<'a> {
    pub(super) fn parameters(
        &mut self,
        declared: &[Declared<'a>],
        template: &Template,
    ) -> Result<Vec<Input>, Error> {
        let mut inputs = Vec::new();
        for parameter in declared {
            if let Some(place) = place_of(parameter, template)? {
                inputs.push(self.input(parameter, place));
            }
        }
        let in_path = template.path_names.iter().map(|name| (name, Place::Path));
        for (name, place) in
            in_path.chain(template.query_names.iter().map(|name| (name, Place::Query)))
        {
            if !inputs
                .iter()
                .any(|input| input.parameter.name == *name && input.parameter.place == place)
            {
                let layout = Layout::default();
                let parameter = Parameter { name: name.clone(), place, argument: None, layout };
                let schema = self.schemas.add(Schema::of_type("string"));
                inputs.push(Input { parameter, schema, is_required: true });
            }
        }
        inputs.retain(|input| !self.is_ours(&input.parameter));
        Ok(inputs)
    }

    fn input(&mut self, declared: &Declared<'a>, place: Place) -> Input {
        let written = &declared.written;
        let content = written.object("content");
        let (schema, layout) = match content.members().next() {
            Some((media_type, media)) => {
                let style =
                    if media_type.contains("json") { Style::Json } else { Style::default() };
                (Object::of(media).get("schema"), Layout { style, ..Layout::default() })
            }
            None if self.document.version == Version::Swagger2 => {
                (declared.schema, layout::from_collection_format(written))
            }
            None => (declared.schema, layout::from_style(written, place)),
        };
        let notes = Schema {
            same_as: Some(self.schemas.find(schema)),
            description: written.text("description").map(Into::into),
            is_deprecated: written.is("deprecated"),
            ..Schema::default()
        };
        Input {
            parameter: Parameter { name: declared.name.clone(), place, argument: None, layout },
            schema: self.schemas.add(notes),
            is_required: place == Place::Path || written.is("required"),
        }
    }

    fn is_ours(&self, parameter: &Parameter) -> bool {
        let is_supplied =
            |name: &str| self.supplied.iter().any(|ours| ours.eq_ignore_ascii_case(name));
        match parameter.place {
            Place::Path => false,
            Place::Query => is_supplied(&parameter.name),
            Place::Cookie => is_supplied("cookie"),
            Place::Header => {
                // Many servers read `_` and `-` in a header's name alike.
                let name = parameter.name.to_lowercase().replace('_', "-");
                is_supplied(&parameter.name)
                    || is_supplied(&name)
                    || OUR_HEADERS.contains(&name.as_str())
                    || OUR_HEADER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            }
        }
    }
}

/// `None` for what belongs to the body, and for a path parameter that the path has no place for.
fn place_of(parameter: &Declared, template: &Template) -> Result<Option<Place>, Error> {
    let fault =
        |cause| Error(format!("The parameter `{}` {cause}.", shorten(&parameter.name, 100)));
    match parameter.place.as_deref() {
        Some("path") | None if template.path_names.contains(&parameter.name) => {
            Ok(Some(Place::Path))
        }
        Some("path") | None if template.query_names.contains(&parameter.name) => {
            Ok(Some(Place::Query))
        }
        Some("path" | "body" | "formdata") => Ok(None),
        Some("query") => Ok(Some(Place::Query)),
        Some("cookie") => Ok(Some(Place::Cookie)),
        Some("header") if HeaderName::try_from(&parameter.name).is_ok() => Ok(Some(Place::Header)),
        Some("header") => Err(fault("is a header, but that is not a header's name")),
        Some(_) => Err(fault("has an `in` that is not path, query, header or cookie")),
        None => Err(fault("has no `in` to say where it goes")),
    }
}
