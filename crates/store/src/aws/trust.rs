//! Which certificates vouch for AWS.

use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::{self, PemObject};

/// The five that Amazon Trust Services tells clients to trust, from Mozilla's list.
const AMAZON_ROOTS: &[u8] = include_bytes!("amazon-roots.pem");
/// China and the European Sovereign Cloud have authorities of their own.
const OTHER_PARTITIONS: [&str; 2] = ["cn-", "eusc-"];

/// The roots in the file `bundle`, or else those that will do. Reading all of the system's takes a
/// third of a cold start, and is needless where no proxy or other endpoint can come between.
pub fn roots(bundle: Option<&str>, region: &str, is_direct: bool) -> Result<RootCertStore, String> {
    let certificates: Result<Vec<_>, pem::Error> = match bundle {
        Some(path) => CertificateDer::pem_file_iter(path).and_then(Iterator::collect),
        None if is_direct && !OTHER_PARTITIONS.iter().any(|prefix| region.starts_with(prefix)) => {
            CertificateDer::pem_slice_iter(AMAZON_ROOTS).collect()
        }
        None => Ok(rustls_native_certs::load_native_certs().certs),
    };
    let unreadable = |error| format!("AWS_CA_BUNDLE, {}: {error}", bundle.unwrap_or_default());
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates.map_err(unreadable)?);
    match bundle {
        Some(path) if roots.is_empty() => Err(format!("AWS_CA_BUNDLE, {path}: no certificate")),
        _ => Ok(roots),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_direct_line_to_a_usual_region_does_without_the_systems_roots() {
        let trusted = |region, is_direct| roots(None, region, is_direct).unwrap().roots;
        let amazons = trusted("eu-central-2", true);
        assert_eq!(amazons.len(), 5);
        assert_ne!(trusted("eu-central-2", false), amazons);
        assert_ne!(trusted("eusc-de-east-1", true), amazons);
    }
}
