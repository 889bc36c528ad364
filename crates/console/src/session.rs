//! Signing in and out, and the two checks against other sites' requests.

use std::time::Duration;

use askama::Template;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use http::{Method, StatusCode, header};
use senn_core::console::{HOME, SIGN_IN};
use senn_core::owner::Workspace;
use senn_core::{Code, Digest, Problem, Secret, SecretKind, limits};

use crate::form;
use crate::reply::{self, PageResult};
use crate::visit::{Owner, Visit};

const CONSENT: &str = "/console/authorize";
const LINK_IS_OVER: &str = "Dieser Link ist abgelaufen oder wurde schon benutzt.";
const WRONG_KEY: &str = "Das ist kein gültiger Besitzerschlüssel.";
const SESSION_IS_OVER: &str = "Sie sind nicht mehr angemeldet. Es wurde nichts geändert.";

#[derive(Default, Template)]
#[template(path = "sign_in.html")]
struct SignIn<'a> {
    /// A live link, and where it leads.
    link: Option<(&'a str, Workspace)>,
    next: &'a str,
    notice: Option<&'a str>,
}

const SESSION: &str = "senn";
/// The app's request that waits for a sign-in, which may come by a link in another tab.
const WAITING: &str = "senn-consent";

/// A cookie's name and attributes. Ports share their cookies, so on loopback the path keeps it
/// from an app's own listener. On HTTPS the prefix keeps neighbouring hosts from setting it.
fn cookie(visit: &Visit, name: &str) -> (String, &'static str) {
    match visit.origin.starts_with("https:") {
        true => (format!("__Host-{name}"), "Path=/; Secure"),
        false => (name.into(), "Path=/console"),
    }
}

/// `Lax`, since an app's site sends the owner to the consent page.
fn with_cookie(
    visit: &Visit,
    reply: PageResult,
    name: &str,
    value: &str,
    life: Duration,
) -> PageResult {
    let ((name, attributes), seconds) = (cookie(visit, name), life.as_secs());
    let cookie = format!("{name}={value}; {attributes}; Max-Age={seconds}; HttpOnly; SameSite=Lax");
    let mut response = reply?;
    response.headers_mut().append(header::SET_COOKIE, cookie.parse().map_err(Problem::internal)?);
    Ok(response)
}

fn cookie_value<'a>(visit: &'a Visit, name: &str) -> Option<&'a str> {
    let (name, headers) = (cookie(visit, name).0, visit.request.headers().get_all(header::COOKIE));
    let mut pairs = headers.iter().flat_map(|header| header.as_bytes().split(|byte| *byte == b';'));
    pairs.find_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(&name)?.strip_prefix('='))
}

/// Whoever is signed in. Only the cookie counts, and never a bearer token.
pub async fn owner<'a>(visit: &'a Visit<'a>) -> Result<Option<Owner<'a>>, Problem> {
    let Some(session) = cookie_value(visit, SESSION).map(secret) else { return Ok(None) };
    let workspace = visit.store().workspace_of_session(&session).await?;
    Ok(workspace.map(|workspace| Owner { visit, workspace, session }))
}

/// The page of the consent that a visit asks for or answers.
pub fn consent_page(visit: &Visit) -> Option<String> {
    let query = match *visit.request.method() {
        Method::GET => visit.request.uri().query(),
        _ => visit.form.get("request"),
    };
    query
        .filter(|_| visit.request.uri().path() == CONSENT)
        .map(|it| format!("{CONSENT}?{it}"))
        .filter(|it| is_own(it))
}

fn is_own(path: &str) -> bool {
    path.starts_with("/console/") && path.bytes().all(|it| it.is_ascii_graphic())
}

/// Sends a stranger to sign in, and then back.
pub fn demand(visit: &Visit) -> PageResult {
    if let Some(page) = consent_page(visit) {
        let sign_in = reply::redirect(&form::link(SIGN_IN, &[("next", &page)]));
        let value = BASE64_URL_SAFE_NO_PAD.encode(page);
        return with_cookie(visit, sign_in, WAITING, &value, limits::LINK_LIFE);
    }
    if visit.request.method() != Method::GET {
        return refuse("", SESSION_IS_OVER);
    }
    let next = visit.request.uri().path_and_query().map_or("", |next| next.as_str());
    reply::redirect(&form::link(SIGN_IN, &[("next", next)]))
}

/// A link is only shown here, since mail and chat programs fetch links by themselves.
pub async fn show(visit: &Visit<'_>) -> PageResult {
    let next = visit.form.text("next");
    let Some(link) = visit.form.get("link") else {
        return reply::page(&SignIn { next, ..SignIn::default() });
    };
    match visit.store().workspace_of_link(&secret(link)).await? {
        Some(workspace) => {
            reply::page(&SignIn { link: Some((link, workspace)), next, notice: None })
        }
        None => refuse(next, LINK_IS_OVER),
    }
}

pub async fn sign_in(visit: &Visit<'_>) -> PageResult {
    let (store, form) = (visit.store(), &visit.form);
    let salt = form.get("salt").map_or_else(new_salt, Digest::of);
    let (session, notice) = match form.get("link") {
        Some(link) => (store.sign_in_with_link(&secret(link), salt).await?, LINK_IS_OVER),
        None => (store.sign_in_with_key(&secret(form.text("key"))).await?, WRONG_KEY),
    };
    let Some(session) = session else { return refuse(form.text("next"), notice) };
    // An earlier session in this browser is ended, since without its cookie nobody could sign it
    // out.
    if let Some(earlier) = cookie_value(visit, SESSION).map(secret).filter(|it| *it != session) {
        store.sign_out(&earlier).await?;
    }
    let waiting = cookie_value(visit, WAITING)
        .and_then(|value| String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(value).ok()?).ok());
    let next = form.get("next").or(waiting.as_deref()).filter(|it| is_own(it)).unwrap_or(HOME);
    let reply =
        with_cookie(visit, reply::redirect(next), SESSION, session.expose(), limits::SESSION_LIFE);
    if waiting.is_some() { with_cookie(visit, reply, WAITING, "", Duration::ZERO) } else { reply }
}

/// Known only to one showing of a link's page.
fn new_salt() -> Digest {
    Secret::generate(SecretKind::Session).digest()
}

/// Signing out succeeds even if the session has ended already.
pub async fn sign_out(visit: &Visit<'_>) -> PageResult {
    if let Some(owner) = owner(visit).await? {
        require_csrf(&owner)?;
        visit.store().sign_out(&owner.session).await?;
    }
    with_cookie(visit, reply::redirect(SIGN_IN), SESSION, "", Duration::ZERO)
}

/// Browsers name the page that sent a form. This also covers signing in, which has no session yet.
pub fn require_own_origin(visit: &Visit) -> Result<(), Problem> {
    match visit.request.headers().get(header::ORIGIN) {
        Some(origin) if *origin == *visit.origin => Ok(()),
        _ => Err(foreign()),
    }
}

pub fn require_csrf(owner: &Owner) -> Result<(), Problem> {
    // As hashes, so that the time that comparing takes tells nothing.
    let is_own = Digest::of(owner.form().text("csrf")) == Digest::of(owner.csrf());
    is_own.then_some(()).ok_or_else(foreign)
}

fn foreign() -> Problem {
    Problem::new(Code::ForeignOrigin, "The form is not from a page of this session.")
}

fn refuse(next: &str, notice: &str) -> PageResult {
    reply::page_with(StatusCode::FORBIDDEN, &SignIn { link: None, next, notice: Some(notice) })
}

fn secret(text: &str) -> Secret {
    text.trim().to_owned().into()
}
