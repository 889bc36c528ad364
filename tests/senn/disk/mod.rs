//! The real binary on a disk of its own, which loses power or fills up. These tests mount an image,
//! so they need root and Linux, and run only when asked for: see `.ci/disk`.

mod filling;
mod image;
mod load;
mod power;

use std::time::Duration;

/// Far less than the minutes for which a lease or a message in flight would hold a job up.
const PATIENCE: Duration = Duration::from_secs(60);

/// What `look` gives, once it gives something.
async fn eventually<T>(look: impl AsyncFn() -> Option<T>) -> T {
    let wait = async {
        loop {
            match look().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, wait).await.expect("it never came")
}
