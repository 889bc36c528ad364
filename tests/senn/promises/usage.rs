//! Usage stays exact once old entries of the ledger have been added up for good.

use senn_core::{Credits, ModelTokens, Product};
use senn_store::{Charge, Payer};

use super::DAY;
use crate::harness::World;

const DAYS: i64 = 4;
const ANSWERS_A_DAY: i64 = 300;

#[tokio::test]
async fn any_period_has_the_same_usage_before_and_after_the_ledger_is_tallied() {
    let (world, farm) = World::with_farm().await;
    let payer = Payer { workspace: farm.id.parse().unwrap(), token: None, capped: false };
    let charge = Charge { payer, product: Product::Answer, credits: Credits(2) };
    let (store, mut starts) = (&world.store, Vec::new());
    for _ in 0..DAYS {
        world.advance(DAY);
        starts.push(store.now().to_string());
        for _ in 0..ANSWERS_A_DAY {
            let paid = store.settle(charge, ModelTokens::default(), None, "", store.transaction());
            Box::pin(paid).await.unwrap();
        }
    }

    // The first round finds no tally until it has read from the start.
    for _ in 0..2 {
        for (first, since) in starts.iter().enumerate().rev() {
            for (later_days, until) in (0..).zip(&starts[first..]) {
                let period = farm.owner.get("/owner/usage").query("since", since);
                let usage = period.query("until", until).await.ok();
                assert_eq!(usage["answers"], (later_days + 1) * ANSWERS_A_DAY, "{since} {until}");
                assert_eq!(usage["days"][0]["credits"], 2 * ANSWERS_A_DAY);
            }
        }
        assert_eq!(farm.spent().await, 2 * DAYS * ANSWERS_A_DAY);
    }
    let tallies = async || world.items("LEDGER#").await.len() as i64 - DAYS * ANSWERS_A_DAY;
    assert_eq!(tallies().await, 1, "the second run has just ended, and may yet get an entry");
    world.advance(60 * 60);
    assert_eq!(farm.spent().await, 2 * DAYS * ANSWERS_A_DAY);
    assert_eq!((tallies().await, farm.spent().await), (2, 2 * DAYS * ANSWERS_A_DAY));
}
