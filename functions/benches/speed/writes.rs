//! Writes and deletions of single records, on a usual farm and on one of ten times its size.

use fastrand::Rng;
use serde_json::json;

use crate::farm::Farm;
use crate::invented;
use crate::request::{Request, text};
use crate::stage::{Cost, Stage};
use crate::tables::{Goals, figure, millis, ratio, row, table};

/// More than an amendment takes, so that each kind of write pays for a fold.
const RUNS: usize = 210;
const MOST_GROWTH: f64 = 2.0;

pub async fn measure(stage: &Stage, seed: u64, goals: &mut Goals) {
    let farms = [fill(stage, seed, 1).await, fill(stage, seed, 10).await];
    let today = text(&farms[0].call(farms[0].agent("GET /releases")).await, "on");
    table("Writes, mean", &["ms", "CPU ms", "store calls", "kB", "10×: time", "10×: kB"]);
    let task = |farm: &Farm, _, number: usize| {
        farm.agent("POST /work-items")
            .json(json!({"title": "Misten", "external_id": number.to_string()}))
    };
    let treatment = |farm: &Farm, _, number: usize| {
        farm.agent("POST /work-items").json(json!({
            "title": "Fieber", "animal": invented::name(number % 200), "product": format!("Neu{number}"),
            "done_date": today, "milk_withdrawal_days": 5, "meat_withdrawal_days": 10,
        }))
    };
    let mut ids = Vec::new();
    for farm in &farms {
        let old = farm.call(farm.agent("GET /work-items?limit=200&fields=title")).await;
        let next =
            format!("GET /work-items?limit=200&fields=title&cursor={}", text(&old, "next_cursor"));
        let pages = [farm.call(farm.agent(&next)).await, old];
        ids.push(Vec::from_iter(
            pages.iter().flat_map(|it| it["items"].as_array().unwrap()).map(|it| text(it, "id")),
        ));
    }
    let deletion = |farm: &Farm, size: usize, number: usize| {
        farm.owner(&format!("DELETE /owner/records/work-items/{}", ids[size][number]))
    };
    let animal = |farm: &Farm, _, number| {
        farm.agent("POST /animals").json(json!({"name": invented::name(50_000 + number)}))
    };
    compare(stage, &farms, goals, ("add a task", RUNS), task).await;
    compare(stage, &farms, goals, ("add a treatment", RUNS), treatment).await;
    compare(stage, &farms, goals, ("delete a treatment", RUNS), deletion).await;
    compare(stage, &farms, goals, ("add an animal", RUNS / 10), animal).await;
}

async fn fill(stage: &Stage, seed: u64, size: usize) -> Farm<'_> {
    let farm = stage.farm(&format!("Hof {size}")).await;
    for (collection, file) in invented::collections(&mut Rng::with_seed(seed), size) {
        farm.import(collection, &file).await;
    }
    farm
}

/// The farms take turns, so both meet the same noise. The first round warms the function.
async fn compare(
    stage: &Stage,
    farms: &[Farm<'_>; 2],
    goals: &mut Goals,
    (label, runs): (&str, usize),
    request: impl Fn(&Farm, usize, usize) -> Request,
) {
    let mut costs = [Vec::new(), Vec::new()];
    for number in 0..=runs {
        for (size, (farm, costs)) in farms.iter().zip(&mut costs).enumerate() {
            costs.push(stage.send(request(farm, size, number)).await);
        }
    }
    let [usual, large] = costs.map(|costs| Cost::mean(&costs[1..], runs));
    let (calls, bytes) = (figure(usual.calls), figure(usual.kilobytes));
    let growth = ratio(large.time, usual.time);
    row(
        label,
        &[millis(usual.time), millis(usual.cpu), calls, bytes, growth, figure(large.kilobytes)],
    );
    let growth = large.time.div_duration_f64(usual.time);
    goals.stay_within(&format!("10×: time to {label}, as a ratio"), growth, MOST_GROWTH);
}
