//! How a tool's arguments become a request. Plans are stored, so their field names are a format.

mod address;
mod body;
mod file;
mod multipart;
mod style;

use std::collections::BTreeMap;

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, COOKIE};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

use crate::Error;
use style::Escape;
pub use style::{Layout, Style};

/// Where each of an operation's arguments goes in its request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub(crate) method: String,
    /// With `{name}` for each path parameter, and any query that the document fixes.
    pub(crate) path: String,
    /// The operation's own. It counts only if it is on the base URL's origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) server: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) body: Option<Body>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "in")]
    pub place: Place,
    /// Where the tool calls it something else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    #[serde(flatten)]
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Path,
    Query,
    Header,
    Cookie,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub format: Format,
    pub content_type: String,
    /// The one that holds the body. Without it, every argument that is no parameter is a field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// Whether it is sent even with no fields.
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: bool,
    /// Those of a form that are not written in the usual way.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, Field>,
}

/// In order of preference, where an operation takes several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Json,
    Multipart,
    Form,
    Text,
    Binary,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Parameter {
    pub fn argument(&self) -> &str {
        self.argument.as_deref().unwrap_or(&self.name)
    }

    fn refusal(&self, cause: &str) -> Error {
        Error(format!("The argument `{}` {cause}.", self.argument()))
    }
}

impl Plan {
    /// The request for a call whose arguments fit the tool's schema. The query of `base` is kept.
    pub fn request(
        &self,
        base: &Url,
        arguments: &Map<String, Value>,
    ) -> Result<Request<Bytes>, Error> {
        let url = self.url(base, arguments)?;
        let mut headers = self.headers(arguments)?;
        let (content_type, content) = self.content(arguments)?.unzip();
        let content = content.unwrap_or_default();
        let invalid = |error: http::Error| Error(format!("The request cannot be made: {error}."));
        let mut request = Request::builder().method(self.method.as_str()).uri(url.as_str());
        if let Some(content_type) = content_type {
            request = request.header(CONTENT_TYPE, content_type);
        }
        let mut request = request.body(Bytes::from(content)).map_err(invalid)?;
        // Clients leave it off an empty body, and some servers then answer 411.
        let expects_body = [Method::POST, Method::PUT, Method::PATCH].contains(request.method());
        if expects_body && request.body().is_empty() {
            headers.insert(CONTENT_LENGTH, HeaderValue::from(0));
        }
        request.headers_mut().extend(headers);
        Ok(request)
    }

    /// The parameters in `place` that have a value. Null is none.
    fn given<'p>(
        &'p self,
        place: Place,
        arguments: &'p Map<String, Value>,
    ) -> impl Iterator<Item = (&'p Parameter, &'p Value)> {
        let placed = self.parameters.iter().filter(move |parameter| parameter.place == place);
        placed.filter_map(|parameter| {
            Some((parameter, arguments.get(parameter.argument()).filter(|value| !value.is_null())?))
        })
    }

    fn headers(&self, arguments: &Map<String, Value>) -> Result<HeaderMap, Error> {
        let mut headers = HeaderMap::new();
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, */*;q=0.8"));
        for (parameter, value) in self.given(Place::Header, arguments) {
            let text = parameter.layout.text(&parameter.name, value, Escape::Nothing);
            let (Ok(name), Ok(value)) =
                (HeaderName::try_from(&parameter.name), HeaderValue::from_bytes(text.as_bytes()))
            else {
                return Err(parameter.refusal("is a header, which cannot hold a control character"));
            };
            headers.insert(name, value);
        }
        let cookies = self.given(Place::Cookie, arguments).flat_map(|(parameter, value)| {
            parameter.layout.pairs(&parameter.name, value, Escape::Cookie)
        });
        let cookies = style::join(cookies, "; ");
        if let Some(cookies) = HeaderValue::try_from(cookies).ok().filter(|all| !all.is_empty()) {
            headers.insert(COOKIE, cookies);
        }
        Ok(headers)
    }
}
