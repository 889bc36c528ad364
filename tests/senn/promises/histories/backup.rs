//! The backup that histories restore.

use tokio::sync::OnceCell;

use super::actors::{contacts_of, note};
use crate::harness::World;
use crate::keeping::snapshot::{Saved, save};

/// The number of its contacts, which no action has.
pub const CONTACTS: u8 = 20;

/// Two versions of one file, another file that is on its way, two contacts, a token and a ledger.
pub async fn backup() -> &'static [Saved] {
    static BACKUP: OnceCell<Vec<Saved>> = OnceCell::const_new();
    let make = async || {
        let (world, farm) = World::with_farm().await;
        for wording in [1, 2] {
            farm.agent.ingest("0.md", &note(wording)).await;
            world.advance(1);
        }
        farm.owner.import("contacts", &format!("Name\n{}", contacts_of(CONTACTS).join("\n"))).await;
        farm.agent.train("1.md", &note(3)).await.ok();
        save(&farm.owner).await
    };
    BACKUP.get_or_init(|| Box::pin(make())).await
}
