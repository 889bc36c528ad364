//! Usage is exact, although it reads sums and hardly any entry of the ledger.

use std::collections::BTreeSet;

use senn_core::{Credits, ModelTokens, Product};
use senn_store::{Charge, Payer};
use serde_json::json;

use super::{DAY, HOUR, MINUTE, at_charge};
use crate::harness::{Farm, Fault, QUESTION, World, text};

const DAYS: i64 = 4;
const ANSWERS_A_DAY: i64 = 300;

/// Charges two credits for each of so many answers.
async fn pay(world: &World, farm: &Farm, answers: i64) {
    let payer = Payer { workspace: farm.id.parse().unwrap(), token: None, capped: false };
    let charge = Charge { payer, product: Product::Answer, credits: Credits(2) };
    let store = &world.store;
    for _ in 0..answers {
        let paid = store.settle(charge, ModelTokens::default(), None, "", store.transaction());
        Box::pin(paid).await.unwrap();
    }
}

#[tokio::test]
async fn any_period_has_the_same_usage_before_and_after_the_ledger_is_tallied() {
    let (world, farm) = World::with_farm().await;
    let (mut moments, mut dates) = (Vec::new(), Vec::new());
    for _ in 0..DAYS {
        world.advance(DAY);
        moments.push(world.store.now().to_string());
        dates.push(world.store.now().date_in_zurich().to_string());
        pay(&world, &farm, ANSWERS_A_DAY).await;
    }

    // The last day is in counters at first, and then in the tally.
    for starts in [&moments, &dates, &moments, &dates] {
        for (first, since) in starts.iter().enumerate().rev() {
            for (later_days, until) in (0..).zip(&starts[first..]) {
                let period = farm.owner.get("/owner/usage").query("since", since);
                let usage = period.query("until", until).await.ok();
                assert_eq!(usage["answers"], (later_days + 1) * ANSWERS_A_DAY, "{since} {until}");
                assert_eq!(usage["days"][0]["credits"], 2 * ANSWERS_A_DAY);
            }
        }
        let backwards = farm.owner.get("/owner/usage").query("since", &starts[2]);
        assert_eq!(backwards.query("until", &starts[1]).await.ok()["answers"], 0);
        assert_eq!(farm.spent().await, 2 * DAYS * ANSWERS_A_DAY);
        world.advance(HOUR);
    }
    assert_eq!(world.items("LEDGER#").await.len() as i64, DAYS * ANSWERS_A_DAY + 1);
}

#[tokio::test]
async fn a_ledger_of_more_days_than_a_tally_holds_is_added_up_whole() {
    let (world, farm) = World::with_farm().await;
    for days in [300, 600, 610] {
        for _ in farm.spent().await / 2..days {
            pay(&world, &farm, 1).await;
            world.advance(DAY);
        }
        assert_eq!([farm.spent().await, farm.spent().await], [2 * days; 2]);
    }
    assert_eq!(world.items("LEDGER#").await.len(), 610 + 2);
}

#[tokio::test]
async fn ten_times_the_entries_cost_usage_no_more_whether_they_are_new_or_old() {
    let (world, small) = World::with_farm().await;
    let large = world.operator().create_farm().await;
    pay(&world, &small, 30).await;
    pay(&world, &large, 300).await;
    for _ in 0..2 {
        let (calls, bytes) = world.wire.traffic_of(small.spent()).await;
        let (large_calls, large_bytes) = world.wire.traffic_of(large.spent()).await;
        assert!(large_calls == calls && large_bytes < bytes + 50, "{bytes} {large_bytes}");
        world.advance(2 * HOUR);
        assert_eq!((small.spent().await, large.spent().await), (60, 600));
    }
}

#[tokio::test]
async fn a_charge_that_lands_after_usage_has_passed_its_time_is_counted() {
    let (world, farm) = World::with_answer().await;
    world.advance(HOUR - 1);
    let (held_up, late) = (at_charge(&world, Fault::Held), farm.agent.ask(QUESTION));
    tokio::select! {
        reply = late.into_future() => panic!("the handler ended with {reply:?}"),
        () = held_up.caught(1) => {}
    }
    world.advance(30 * MINUTE);
    pay(&world.instance(), &farm, 1).await;
    assert_eq!(farm.spent().await, 2);

    assert!(held_up.land().await);
    for _ in 0..4 {
        assert_eq!(farm.spent().await, 3);
        world.advance(HOUR);
    }
}

#[tokio::test]
async fn charges_that_are_under_way_together_share_no_counter() {
    let (world, farm) = World::with_farm().await;
    let held = at_charge(&world, Fault::Held);
    let release = async {
        held.caught(2).await;
        drop(held);
    };
    tokio::join!(pay(&world, &farm, 1), pay(&world, &farm, 1), release);
    pay(&world, &farm, 5).await;
    let counters = world.items("COUNTER#").await;
    assert_eq!(BTreeSet::from_iter(counters.iter().map(|it| text(&it["sk"]["S"]))).len(), 2);
    assert_eq!(farm.spent().await, 14);
}

#[tokio::test]
async fn entries_of_format_1_count_from_the_first_minute_after_an_upgrade() {
    let (world, farm) = World::with_farm().await;
    pay(&world, &farm, 3).await;
    for mut entry in world.items("LEDGER#").await {
        entry.as_object_mut().unwrap().remove("is_counted").unwrap();
        entry["format"] = json!({"N": "1"});
        world.dynamodb("PutItem", json!({"Item": entry})).await;
    }
    for counter in world.items("COUNTER#").await {
        let key = json!({"pk": counter["pk"], "sk": counter["sk"]});
        world.dynamodb("DeleteItem", json!({"Key": key})).await;
    }
    world.advance(MINUTE);
    pay(&world, &farm, 2).await;
    for _ in 0..4 {
        assert_eq!(farm.spent().await, 10);
        world.advance(HOUR);
    }
}
