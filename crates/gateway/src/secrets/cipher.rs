use base64::prelude::{BASE64_STANDARD, Engine};
use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::hkdf::{HKDF_SHA256, Salt};
use ring::rand::{SystemRandom, generate};
use senn_core::{Code, Problem, WorkspaceId};
use senn_store::gateway::Sealed;

use crate::Gateway;

/// A shorter key was not generated, and could be guessed.
const LEAST_KEY_BYTES: usize = 32;

/// AES-256-GCM, under a key that is derived for one workspace from the deployment's.
#[derive(Clone)]
pub struct Cipher(LessSafeKey);

impl Gateway {
    pub(crate) async fn cipher(&self, workspace: WorkspaceId) -> Result<Cipher, Problem> {
        Cipher::new(self.key.current(self.store.clock()).await?.expose().trim(), workspace)
    }
}

impl Cipher {
    fn new(key: &str, workspace: WorkspaceId) -> Result<Self, Problem> {
        if key.len() < LEAST_KEY_BYTES {
            return Err(Problem::internal("the gateway's key is too short"));
        }
        let master = Salt::new(HKDF_SHA256, b"senn gateway").extract(key.as_bytes());
        let workspace = workspace.to_string();
        let purpose = [workspace.as_bytes()];
        let derived = master.expand(&purpose, &AES_256_GCM).map_err(Problem::internal)?;
        Ok(Self(LessSafeKey::new(UnboundKey::from(derived))))
    }

    pub fn seal(&self, text: &str) -> Result<Sealed, Problem> {
        let nonce: [u8; NONCE_LEN] =
            generate(&SystemRandom::new()).map_err(Problem::internal)?.expose();
        let mut bytes = text.as_bytes().to_vec();
        self.0
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes)
            .map_err(Problem::internal)?;
        Ok(Sealed(BASE64_STANDARD.encode([&nonce[..], &bytes].concat())))
    }

    /// The text of `sealed`, which the owner knows as `what`.
    pub fn open(&self, sealed: &Sealed, what: &str) -> Result<String, Problem> {
        let opened = || {
            let mut bytes = BASE64_STANDARD.decode(&sealed.0).ok()?;
            let (nonce, rest) = bytes.split_at_mut_checked(NONCE_LEN)?;
            let nonce = Nonce::try_assume_unique_for_key(nonce).ok()?;
            let text = self.0.open_in_place(nonce, Aad::empty(), rest).ok()?;
            String::from_utf8(text.to_vec()).ok()
        };
        opened().ok_or_else(|| {
            let detail =
                format!("This deployment cannot read {what}. The owner must set it again.");
            Problem::new(Code::UpstreamFailed, detail)
        })
    }
}

#[cfg(test)]
mod tests {
    use senn_core::{Ids, Time};

    use super::*;

    #[test]
    fn a_secret_opens_only_with_its_key_in_its_workspace() -> Result<(), Problem> {
        let ids = Ids::seeded(1);
        let (own, other) = (ids.next(Time::from_millis(0)), ids.next(Time::from_millis(0)));
        let (key, other_key) = ("k".repeat(32), "l".repeat(32));
        let sealed = Cipher::new(&key, own)?.seal("Käse")?;
        assert_eq!(Cipher::new(&key, own)?.open(&sealed, "it")?, "Käse");
        assert_ne!(Cipher::new(&key, own)?.seal("Käse")?, sealed);
        assert!(Cipher::new(&key, other)?.open(&sealed, "it").is_err());
        assert!(Cipher::new(&other_key, own)?.open(&sealed, "it").is_err());
        Ok(())
    }
}
