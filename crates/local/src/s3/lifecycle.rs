//! Lifecycle rules that expire the objects under a prefix after some days.

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::Connection;
use s3s::dto::{ExpirationStatus, LifecycleRule};
use s3s::s3_error;

use super::error::StorageError;
use super::storage::{Bucket, Storage};
use crate::LocalError;

pub(super) const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS expirations (
        bucket TEXT NOT NULL,
        prefix TEXT NOT NULL,
        days INTEGER NOT NULL
    );
";

/// No text holds the byte 0xFF, so the range is that of the keys with the prefix.
const EXPIRED: &str = "
    SELECT key FROM expirations CROSS JOIN objects
    WHERE expirations.bucket = ?1 AND objects.bucket = ?1 AND key >= prefix AND key < prefix || x'ff'
        AND modified_at + days * 86400000 <= ?2
";

impl Bucket<'_> {
    /// Replaces the bucket's lifecycle rules.
    pub(super) fn set_lifecycle(&self, rules: Vec<LifecycleRule>) -> Result<(), StorageError> {
        let transaction = self.catalogue.unchecked_transaction()?;
        transaction.execute("DELETE FROM expirations WHERE bucket = ?1", [self.name])?;
        for rule in rules.into_iter().filter(|r| r.status.as_str() == ExpirationStatus::ENABLED) {
            let prefix = rule.filter.and_then(|filter| filter.prefix);
            let Some((prefix, days)) = prefix.zip(rule.expiration.and_then(|end| end.days)) else {
                return Err(s3_error!(NotImplemented, "A rule needs a prefix and days.").into());
            };
            let row = (self.name, prefix, days);
            transaction.execute("INSERT INTO expirations VALUES (?1, ?2, ?3)", row)?;
        }
        Ok(transaction.commit()?)
    }
}

impl Storage {
    pub(super) async fn expire_objects(&self, now: SystemTime) -> Result<(), LocalError> {
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64;
        let with_rules = |catalogue: &mut Connection| {
            let mut buckets =
                catalogue.prepare_cached("SELECT DISTINCT bucket FROM expirations")?;
            let buckets = buckets.query_map([], |row| row.get(0))?;
            Ok::<Vec<String>, LocalError>(buckets.collect::<Result<_, _>>()?)
        };
        let expire = move |bucket: &Bucket| {
            let expired: Vec<String> = (bucket.catalogue.prepare_cached(EXPIRED)?)
                .query_map((bucket.name, now), |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            bucket.delete(&expired)
        };
        for name in self.catalogue.run(with_rules).await? {
            self.in_bucket(name, expire).await.map_err(std::io::Error::other)?;
        }
        Ok(())
    }
}
