//! Every path. Whatever is not listed as public needs a session, and every change a `POST`.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::Method;
use senn_store::Principal;

use crate::oauth::{clients, consent, exchange, metadata};
use crate::pages::editing::{self, Purpose};
use crate::pages::{
    apps, ask, calendar, changes, documents, imports, mapping, records, reports, servers, start,
    tables, uploads, upstream, usage,
};
use crate::reply::{self, PageResult, unknown_page};
use crate::visit::{Owner, Visit};
use crate::{assets, once, session};

/// Answers, and notes in `principal` who was signed in.
pub async fn answer(visit: &Visit<'_>, principal: &mut Option<Principal>) -> PageResult {
    let (method, path) = (visit.request.method(), visit.request.uri().path());
    let segments: Vec<_> = path.trim_end_matches('/').split('/').skip(1).collect();
    if method == Method::POST && segments.first() == Some(&"console") {
        session::require_own_origin(visit)?;
    }
    match (method.as_str(), &segments[..]) {
        ("GET", [".well-known", "oauth-authorization-server"]) => metadata::of_server(visit),
        ("GET", [".well-known", "oauth-protected-resource", rest @ ..]) => {
            metadata::of_resource(visit, rest)
        }
        ("GET", ["oauth", "client.json"]) => upstream::describe_client(visit),
        ("POST", ["oauth", "register"]) => clients::register(visit),
        ("POST", ["oauth", "token"]) => exchange::answer(visit).boxed().await,
        ("GET", ["console", "assets", name]) => assets::serve(name),
        ("GET", ["console", "sign-in"]) => session::show(visit).boxed().await,
        ("POST", ["console", "sign-in"]) => session::sign_in(visit).boxed().await,
        ("POST", ["console", "sign-out"]) => session::sign_out(visit).boxed().await,
        (method, ["console", rest @ ..]) => {
            let Some(owner) = session::owner(visit).boxed().await? else {
                return session::demand(visit);
            };
            *principal = Some(owner.principal());
            if let Some(Err(foreign)) = (method != "GET").then(|| session::require_csrf(&owner)) {
                // If the owner has signed in anew since a consent page was shown, that page is
                // shown again.
                return session::consent_page(visit)
                    .map_or(Err(foreign), |it| reply::redirect(&it));
            }
            for_owner(&owner, method, rest).ok_or_else(unknown_page)?.await
        }
        _ => Err(unknown_page()),
    }
}

fn for_owner<'a>(
    owner: &'a Owner<'a>,
    method: &str,
    path: &'a [&'a str],
) -> Option<BoxFuture<'a, PageResult>> {
    let edit = |purpose| once::form(owner, editing::answer(owner, purpose)).boxed();
    Some(match (method, path) {
        // It is here, and not under /oauth, since the session's cookie is sent only here.
        ("GET", ["authorize"]) => consent::show(owner).boxed(),
        ("POST", ["authorize"]) => consent::decide(owner).boxed(),
        ("GET", []) => start::show(owner).boxed(),
        ("GET", ["answers"]) => ask::list(owner).boxed(),
        ("POST", ["answers"]) => ask::ask(owner).boxed(),
        ("GET", ["answers", key]) => ask::show(owner, key).boxed(),
        ("GET", ["answers", key, number]) => ask::source(owner, key, number).boxed(),
        ("GET", ["reports"]) => reports::list(owner).boxed(),
        ("POST", ["reports"]) => reports::start(owner).boxed(),
        ("GET", ["reports", id]) => reports::show(owner, id).boxed(),
        ("GET", ["reports", id, number]) => reports::source(owner, id, number).boxed(),
        ("GET", ["documents"]) => documents::list(owner).boxed(),
        ("POST", ["uploads"]) => uploads::start(owner).boxed(),
        ("POST", ["documents"]) => uploads::finish(owner).boxed(),
        ("GET", ["documents", id]) => documents::show(owner, id).boxed(),
        ("POST", ["documents", id, "delete"]) => {
            once::form(owner, documents::delete(owner, id)).boxed()
        }
        ("POST", ["documents", id, "confirm"]) => {
            once::form(owner, uploads::confirm(owner, id)).boxed()
        }
        ("GET", ["documents", id, "tables", place]) => mapping::show(owner, id, place).boxed(),
        ("POST", ["documents", id, "tables", place]) => mapping::preview(owner, id, place).boxed(),
        ("POST", ["documents", id, "mapping"]) => {
            once::form(owner, mapping::apply(owner, id)).boxed()
        }
        ("GET", ["tables"]) => tables::list(owner).boxed(),
        ("GET", ["tables", "rows"]) => tables::show(owner).boxed(),
        ("GET", ["changes"]) => changes::list(owner).boxed(),
        ("GET", ["changes", id]) => changes::show(owner, id).boxed(),
        ("POST", ["changes", id, "undo"]) => once::form(owner, changes::undo(owner, id)).boxed(),
        ("POST", ["holds"]) => once::form(owner, changes::end_hold(owner)).boxed(),
        ("GET", ["records"]) => records::list(owner, "animals").boxed(),
        ("GET", ["records", collection]) => records::list(owner, collection).boxed(),
        ("GET", ["records", collection, "import"]) => imports::choose(owner, collection).boxed(),
        ("GET" | "POST", ["treatment"]) => edit(Purpose::Treatment),
        ("GET" | "POST", ["records", collection, "new"]) => edit(Purpose::Adding(collection)),
        ("GET" | "POST", ["records", collection, id, "edit"]) => {
            edit(Purpose::Changing(collection, id))
        }
        ("GET", ["records", collection, id]) => records::show(owner, collection, id).boxed(),
        ("POST", ["records", collection, id, "delete"]) => {
            once::form(owner, records::delete(owner, collection, id)).boxed()
        }
        ("POST", ["import-files"]) => imports::upload(owner).boxed(),
        ("POST", ["imports"]) => imports::start(owner).boxed(),
        ("GET", ["imports", id]) => imports::show(owner, id).boxed(),
        ("GET", ["apps"]) => apps::list(owner).boxed(),
        ("POST", ["apps", "calendar"]) => calendar::create(owner).boxed(),
        ("POST", ["apps", id, "revoke"]) => apps::revoke(owner, id).boxed(),
        ("POST", ["apps", id, "cap"]) => apps::raise_cap(owner, id).boxed(),
        ("GET", ["usage"]) => usage::show(owner).boxed(),
        ("GET", ["servers"]) => servers::list(owner).boxed(),
        ("GET", ["servers", folder, slug]) => servers::show(owner, folder, slug).boxed(),
        ("GET", ["upstream", "callback"]) => upstream::finish(owner).boxed(),
        ("GET", ["upstream", folder, slug]) => upstream::show(owner, folder, slug).boxed(),
        ("POST", ["upstream", folder, slug]) => upstream::start(owner, folder, slug).boxed(),
        _ => return None,
    })
}
