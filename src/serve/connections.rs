//! Takes connections, but never so many that the store is left without descriptors.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tower::ServiceExt;

use super::patience::{Impatient, PATIENCE};

/// What the process asks the system for. The usual default is 1,024, and on macOS 256.
const DESCRIPTORS: u64 = 8192;

/// A connection may hold an object's file too, and a third is left for the rest.
static PLACES: LazyLock<Arc<Semaphore>> =
    LazyLock::new(|| Arc::new(Semaphore::new(descriptors() as usize / 3)));

/// Serves `router`. Past the limit, a client waits in the system's queue.
pub async fn serve(mut listener: TcpListener, router: Router) -> Infallible {
    let watch_body = |request: Request<_>| request.map(|body| Impatient::new(Body::new(body)));
    let service = TowerToHyperService::new(router.map_request(watch_body));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    loop {
        let place = PLACES.clone().acquire_owned().await;
        let (stream, _) = Listener::accept(&mut listener).await;
        stream.set_nodelay(true).ok();
        let connection =
            http.serve_connection(TokioIo::new(Impatient::new(stream)), service.clone());
        tokio::spawn(async move {
            connection.await.ok();
            drop(place);
        });
    }
}

/// Raises the limit on descriptors as far as is allowed and needed, and returns it.
fn descriptors() -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let (current, wanted) =
        (current.unwrap_or(u64::MAX), maximum.unwrap_or(u64::MAX).min(DESCRIPTORS));
    let is_enough = current >= wanted
        || setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).is_ok();
    if is_enough { wanted } else { current }
}
