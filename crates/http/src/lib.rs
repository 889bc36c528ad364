//! What all of Senn's HTTP clients start from.

use std::net::IpAddr;

use reqwest::{Client, ClientBuilder, Url, redirect};
use rustls::crypto::CryptoProvider;
use rustls::crypto::ring::{self, kx_group};

/// A client for URLs like `url`: of its scheme and, unless proxies are turned off, of its host.
///
/// It follows no redirect, which would take a key or a body to a host that nobody named.
pub fn client_for(url: &Url) -> ClientBuilder {
    // This fails only if a provider is installed already.
    let _ = crypto().install_default();
    let mut client = Client::builder()
        .user_agent(concat!("senn/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none());
    if url.host_str().is_some_and(is_loopback) {
        client = client.no_proxy();
    }
    if url.scheme() == "http" {
        // Loading the system's certificates takes time, and fails on a machine that has none.
        client = client.tls_certs_only([]);
    }
    client
}

/// TLS on ring. By default it opens with a key on P-384, which takes longer than a cold read.
pub fn crypto() -> CryptoProvider {
    #[expect(deprecated, reason = "ring is the only provider that Senn builds")]
    let mut crypto = ring::default_provider();
    crypto.kx_groups = vec![kx_group::X25519, kx_group::SECP256R1, kx_group::SECP384R1];
    crypto
}

/// Whether a URL's host is the machine that uses it.
pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::is_loopback;

    #[test]
    fn a_name_that_only_looks_like_loopback_is_not() {
        for host in ["localhost", "127.0.0.1", "127.0.0.2", "[::1]"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["", "localhost.example", "127.0.0.1.example", "app.localhost", "[::]"] {
            assert!(!is_loopback(host), "{host}");
        }
    }
}
