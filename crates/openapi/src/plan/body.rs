//! A request's body.

use serde_json::{Map, Value};

use super::file::file_content;
use super::style::{self, Escape, plain};
use super::{Body, Field, Format, Layout, Plan, Style, multipart};
use crate::Error;

impl Plan {
    /// The content's type and bytes, if there is any to send.
    pub(super) fn content(
        &self,
        arguments: &Map<String, Value>,
    ) -> Result<Option<(String, Vec<u8>)>, Error> {
        let Some(body) = &self.body else { return Ok(None) };
        if let Some(argument) = &body.argument {
            let is_meant = |value: &&Value| !value.is_null() || body.format == Format::Json;
            let value = arguments.get(argument).filter(is_meant);
            return value.map(|value| body.write(argument, value)).transpose();
        }
        let mut fields = arguments.clone();
        for parameter in &self.parameters {
            fields.remove(parameter.argument());
        }
        (body.required || !fields.is_empty())
            .then(|| body.write("body", &fields.into()))
            .transpose()
    }
}

impl Body {
    fn write(&self, argument: &str, value: &Value) -> Result<(String, Vec<u8>), Error> {
        let content = match (self.format, value) {
            (Format::Json, _) => value.to_string().into_bytes(),
            (Format::Text, _) => plain(value).into_bytes(),
            (Format::Binary, _) => file_content(argument, value)?,
            (Format::Form, Value::Object(fields)) => self.form(fields).into_bytes(),
            (Format::Multipart, Value::Object(fields)) => return multipart::write(self, fields),
            _ => return Err(Error(format!("The argument `{argument}` must be an object."))),
        };
        Ok((self.content_type.clone(), content))
    }

    fn form(&self, fields: &Map<String, Value>) -> String {
        let pairs = fields.iter().flat_map(|(name, value)| {
            let field = self.fields.get(name);
            let is_json = value.is_object() || field.is_some_and(Field::is_json);
            let style = if is_json { Style::Json } else { Style::CommaDelimited };
            let usual = Layout { style, explode: true, allow_reserved: false };
            field.and_then(|field| field.layout).unwrap_or(usual).pairs(name, value, Escape::Url)
        });
        style::join(pairs, "&")
    }
}

impl Field {
    pub(super) fn is_json(&self) -> bool {
        self.content_type.as_ref().is_some_and(|content_type| content_type.contains("json"))
    }
}
