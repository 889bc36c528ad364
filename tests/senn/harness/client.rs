use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Method, Request, header, request};
use serde_json::Value;

use super::{Reply, Server, World};

/// Calls a Senn with one credential, or with none.
#[derive(Clone)]
pub struct Client {
    target: Target,
    secret: Option<String>,
}

#[derive(Clone)]
enum Target {
    Http { http: reqwest::Client, url: String, host: Option<String>, _server: Option<Arc<Server>> },
    World(World),
}

impl Client {
    pub(super) fn over_http(url: String, host: Option<String>, own: Option<Arc<Server>>) -> Self {
        // A test that blocks its thread would not see the server hang up on an idle connection.
        let http =
            senn_http::client_for(&url.parse().unwrap()).pool_idle_timeout(Duration::from_secs(5));
        let http = http.no_proxy().build().unwrap();
        Self { target: Target::Http { http, url, host, _server: own }, secret: None }
    }

    pub(super) fn in_process(world: World) -> Self {
        Self { target: Target::World(world), secret: None }
    }

    pub(super) fn world(&self) -> Option<&World> {
        let Target::World(world) = &self.target else { return None };
        Some(world)
    }

    /// The same Senn, with another credential.
    pub fn with(&self, secret: &str) -> Self {
        Self { target: self.target.clone(), secret: Some(secret.into()) }
    }

    /// The same Senn, with no credential.
    pub fn anonymous(&self) -> Self {
        Self { target: self.target.clone(), secret: None }
    }

    /// The same credential, at another instance.
    pub fn at(&self, instance: &World) -> Self {
        Self::in_process(instance.clone()).with(self.secret())
    }

    /// Its credential.
    pub fn secret(&self) -> &str {
        self.secret.as_deref().unwrap()
    }

    /// The scheme and host that Senn sees in its requests.
    pub fn origin(&self) -> String {
        match &self.target {
            Target::Http { host: Some(host), .. } => format!("http://{host}"),
            Target::Http { url, .. } => url.clone(),
            Target::World(_) => World::URL.into(),
        }
    }

    /// A request without a body.
    pub fn call(&self, method: Method, path: &str) -> Call {
        let mut request = Request::builder().method(method);
        if let Some(secret) = &self.secret {
            request = request.header(header::AUTHORIZATION, format!("Bearer {secret}"));
        }
        if let Target::Http { host: Some(host), .. } = &self.target {
            request = request.header(header::HOST, host);
        }
        let base = match &self.target {
            Target::Http { url, .. } => url,
            Target::World(_) => World::URL,
        };
        let url = format!("{base}{path}").parse().unwrap();
        Call { target: self.target.clone(), url, request, body: Bytes::new() }
    }

    /// A `GET`.
    pub fn get(&self, path: &str) -> Call {
        self.call(Method::GET, path)
    }

    /// A `DELETE`.
    pub fn delete(&self, path: &str) -> Call {
        self.call(Method::DELETE, path)
    }

    /// A `POST` of JSON.
    pub fn post(&self, path: &str, body: Value) -> Call {
        self.post_raw(path, body.to_string())
    }

    /// A `PATCH` of JSON.
    pub fn patch(&self, path: &str, body: Value) -> Call {
        self.post(path, body).by(Method::PATCH)
    }

    /// A `POST` of these very bytes.
    pub fn post_raw(&self, path: &str, body: impl Into<Bytes>) -> Call {
        let call = self.call(Method::POST, path).header("content-type", "application/json");
        Call { body: body.into(), ..call }
    }

    /// A `POST` of a form.
    pub fn post_form(&self, path: &str, fields: &[(&str, &str)]) -> Call {
        let mut url = reqwest::Url::parse(World::URL).unwrap();
        url.query_pairs_mut().extend_pairs(fields);
        let call = self.call(Method::POST, path);
        let call = call.header("content-type", "application/x-www-form-urlencoded");
        Call { body: url.query().unwrap().to_owned().into(), ..call }
    }

    /// A `GET` of a presigned URL.
    pub fn download(&self, url: &Value) -> Call {
        let url = url.as_str().unwrap().parse().unwrap();
        Call { target: self.target.clone(), url, request: Request::builder(), body: Bytes::new() }
    }

    /// The `PUT` that a started upload asks for.
    pub fn put(&self, upload: &Value, body: impl Into<Bytes>) -> Call {
        let mut request = Request::builder().method(Method::PUT);
        for (name, value) in upload["headers"].as_object().unwrap() {
            request = request.header(name, value.as_str().unwrap());
        }
        let url = upload["url"].as_str().unwrap().parse().unwrap();
        Call { target: self.target.clone(), url, request, body: body.into() }
    }
}

/// A request, which is sent when it is awaited.
pub struct Call {
    target: Target,
    url: reqwest::Url,
    request: request::Builder,
    body: Bytes,
}

impl Call {
    /// The same with another method.
    pub fn by(self, method: Method) -> Self {
        Self { request: self.request.method(method), ..self }
    }

    /// Adds a header.
    pub fn header(self, name: &str, value: &str) -> Self {
        Self { request: self.request.header(name, value), ..self }
    }

    /// Adds an idempotency key.
    pub fn key(self, key: &str) -> Self {
        self.header("idempotency-key", key)
    }

    /// Adds to the query string.
    pub fn query(mut self, name: &str, value: &str) -> Self {
        self.url.query_pairs_mut().append_pair(name, value);
        self
    }

    /// Sends it now, and lets the test go on.
    pub fn spawn(self) -> BoxFuture<'static, Reply> {
        tokio::spawn(self.into_future()).map(Result::unwrap).boxed()
    }

    /// Sends it to a server that may be dead.
    pub async fn try_send(self) -> reqwest::Result<Reply> {
        let request = self.request.uri(self.url.as_str()).body(self.body).unwrap();
        match &self.target {
            Target::World(world) => {
                let (head, body) = world.handle(request).await.into_parts();
                Ok(Reply { status: head.status.as_u16(), headers: head.headers, body })
            }
            Target::Http { http, .. } => {
                let response = http.execute(request.try_into()?).await?;
                let (status, headers) = (response.status().as_u16(), response.headers().clone());
                Ok(Reply { status, headers, body: response.bytes().await? })
            }
        }
    }
}

impl IntoFuture for Call {
    type Output = Reply;
    type IntoFuture = BoxFuture<'static, Reply>;

    fn into_future(self) -> Self::IntoFuture {
        self.try_send().map(Result::unwrap).boxed()
    }
}
