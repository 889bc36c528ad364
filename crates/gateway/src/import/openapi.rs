//! The operations of an OpenAPI document.

use std::io::Read;

use bytes::Bytes;
use flate2::read::GzDecoder;
use http::{HeaderMap, Request, StatusCode};
use senn_core::{Code, Guid, Problem, limits};
use senn_openapi::{Description, Operation};
use senn_store::ObjectKey;
use senn_store::gateway::{Hidden, OAuth, Registry, Spec, ToolSource};
use serde_json::json;
use serde_json::value::to_raw_value;
use url::Url;

use super::generation::{Discovery, FoundTool, skipped};
use super::{READING_TIME, unreached, unread};
use crate::secrets::{Hiddens, Revealer, same_origin};
use crate::{Gateway, refused};

/// A swagger server's source, whose base URL the document may yet have to give.
pub struct ApiSettings {
    pub spec: Spec,
    /// The file that `spec` names, in gzip, if it is not stored yet.
    pub new_file: Option<Bytes>,
    pub base_url: Option<Hidden>,
    pub headers: Hiddens,
    pub oauth: Option<Box<OAuth>>,
}

impl Gateway {
    /// Converts the document of a server in `folder`.
    pub(crate) async fn read_api(
        &self,
        registry: &Registry,
        (folder, server): (Guid, Guid),
        settings: ApiSettings,
    ) -> Result<Discovery, Problem> {
        let ApiSettings { spec, new_file, base_url, headers, oauth } = settings;
        let mut revealer = Revealer::new(self, registry, folder).await?;
        let mut supplied: Vec<_> = headers.keys().cloned().collect();
        supplied.extend(oauth.as_ref().map(|_| "Authorization".into()));
        if let Some(base_url) = &base_url {
            supplied.extend(revealer.url(base_url).await?.query_pairs().map(|pair| pair.0.into()));
        }

        let (bytes, document) = match (&spec, new_file) {
            (Spec::File(id), Some(file)) => (file.clone(), Some((*id, file))),
            (Spec::File(id), None) => (
                self.store.read_object(ObjectKey::of_tools(registry.workspace(), *id)).await?,
                None,
            ),
            (Spec::Url(url), _) => {
                let is_apis = base_url.as_ref().is_some_and(|base| same_origin(base, url));
                let headers =
                    if is_apis { revealer.headers(&headers).await? } else { HeaderMap::new() };
                (self.fetch_document(&mut revealer, url, headers).await?, None)
            }
        };
        let is_packed = matches!(spec, Spec::File(_));
        let converted = tokio::task::spawn_blocking(move || convert(bytes, is_packed, &supplied));
        let description = converted.await.map_err(Problem::internal)??;

        // It is settled once, so that a later document cannot send the secrets elsewhere.
        let base_url = match base_url {
            Some(base_url) => base_url,
            None => {
                let named = named_base(description.base_url.as_deref(), &spec)?;
                let check = |url: &Url| self.upstreams.check_url(url).map_err(refused);
                let cipher = self.cipher(registry.workspace()).await?;
                let hidden = cipher.hide_url("The document's server", named.as_str(), check)?;
                // Only the owner may name an asset.
                Hidden { assets: Default::default(), ..hidden }
            }
        };
        let source = ToolSource::Swagger { spec, base_url, headers, oauth };
        // Wrong credentials should show now, and not in an agent's first call.
        if let Some(mut authorizer) = revealer.authorizer(server, &source).await? {
            authorizer.is_installed = false;
            let tried =
                self.authorized(Some(&authorizer), &mut revealer.scrubber, |_| async { Ok(()) });
            tried.await.map_err(|failure| unreached(&failure, &revealer.scrubber))?;
        }
        let left_out = description.skipped.iter().map(|it| skipped(&it.operation, &it.reason));
        Ok(Discovery {
            source,
            others: Default::default(),
            instructions: String::new(),
            document,
            skipped: left_out.collect(),
            tools: description.operations.into_iter().map(tool).collect::<Result<_, _>>()?,
        })
    }

    async fn fetch_document(
        &self,
        revealer: &mut Revealer<'_>,
        url: &Hidden,
        headers: HeaderMap,
    ) -> Result<Bytes, Problem> {
        let has_headers = !headers.is_empty();
        let request = Request::get(revealer.url(url).await?.as_str()).body(Bytes::new());
        let mut request =
            request.map_err(|_| Problem::invalid("--spec-url is not a valid URL."))?;
        *request.headers_mut() = headers;
        let has_secret = has_headers || revealer.scrubber.has_credential();
        let response = self.upstreams.send(request, has_secret, limits::SPEC_BYTES, READING_TIME);
        let response = response.await.map_err(|failure| unreached(&failure, &revealer.scrubber))?;
        match response.status() {
            status if status.is_success() => Ok(response.into_body()),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) if !has_headers => {
                Err(unread(format_args!(
                    "--spec-url answered {status}. It is sent the headers only if --base-url has \
                     the same origin; otherwise save the document and use --spec-file."
                )))
            }
            status => Err(unread(format_args!("--spec-url answered {status}."))),
        }
    }
}

fn convert(bytes: Bytes, is_packed: bool, supplied: &[String]) -> Result<Description, Problem> {
    let bytes = if is_packed { unpack(&bytes)? } else { bytes };
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(unread("The document is not text in UTF-8. Save it so."));
    }
    senn_openapi::read(&text, supplied).map_err(unread)
}

fn unpack(packed: &[u8]) -> Result<Bytes, Problem> {
    let mut bytes = Vec::new();
    let read = GzDecoder::new(packed).take(limits::SPEC_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|_| Problem::invalid("specGzip is not in gzip."))?;
    if bytes.len() > limits::SPEC_BYTES {
        let detail = format!("The document is over {} MB. Split it.", limits::SPEC_BYTES >> 20);
        return Err(Problem::new(Code::TooLarge, detail));
    }
    Ok(bytes.into())
}

/// A document's server, which may be relative to where the document is, and is `/` by default.
fn named_base(named: Option<&str>, spec: &Spec) -> Result<Url, Problem> {
    let location = match spec {
        Spec::Url(url) => Url::parse(&url.shown).ok(),
        Spec::File(_) => None,
    };
    let named = Url::options().base_url(location.as_ref()).parse(named.unwrap_or("/"));
    named.map_err(|_| {
        Problem::invalid("The document does not say where the API is. Pass --base-url.")
    })
}

fn tool(operation: Operation) -> Result<FoundTool, Problem> {
    let Operation { key, name, description, tags, method, input_schema, plan } = operation;
    let hints = json!({
        "readOnlyHint": method.is_safe(),
        "idempotentHint": method.is_idempotent(),
        "destructiveHint": !method.is_safe(),
    });
    let description = json!(description);
    let definition = format!(
        r#"{{"description":{description},"inputSchema":{input_schema},"annotations":{hints}}}"#
    );
    let plan = Some(to_raw_value(&plan).map_err(Problem::internal)?);
    Ok(FoundTool { key, wanted_name: name, tags, definition, plan })
}
