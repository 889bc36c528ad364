//! Which notes raise a doubt about a release, and for how long.

use serde_json::json;

use super::{HERD, JOURNAL, farm_with, treated_farm};
use crate::harness::{Farm, column};

const DAY: u64 = 86_400;

/// The status of her milk, meat and organs.
async fn statuses(farm: &Farm, animal: &str) -> Vec<String> {
    let releases = farm.agent.get("/releases").query("animal", animal).await.ok();
    column(&releases["items"][0]["verdicts"], "status")
}

/// The notes for which Flora's milk does not have `status`.
async fn without_status<'a>(status: &str, notes: &[&'a str]) -> Vec<&'a str> {
    let mut others = Vec::new();
    for note in notes {
        let (_world, farm) = treated_farm().await;
        farm.owner.upload("zettel.txt", &format!("14.1.2027: {note}")).await;
        others.extend((statuses(&farm, "Flora").await[0] != status).then_some(*note));
    }
    others
}

#[tokio::test]
async fn a_drug_that_is_in_no_list_raises_a_doubt() {
    let notes = [
        "Flora hat Mastitis, eine Tube Mastiplan gegeben.",
        "Flora vom Tierarzt Draxxin bekommen.",
        "Flora Euterentzündung, Tierarzt war da, 2 Tuben Synulox.",
        "Flora 3 Tabletten",
        "Flora Baytril gegeben",
        "Flora bekam vom Tierarzt etwas gegen Fieber.",
        "Flora hat etwas gegen Fieber bekommen.",
        "Flora lahmt. Habe ihr ein Pulver ins Futter gegeben.",
        "Flora hät vom Vehdokter öppis übercho",
    ];
    assert_eq!(without_status("uncertain", &notes).await, [""; 0]);
}

#[tokio::test]
async fn feed_care_and_news_raise_none() {
    let notes = [
        "Flora hat Fieber bekommen.",
        "Flora hat Durchfall, nur Heu gegeben.",
        "Flora hat Mastitis und nur 12 Liter gegeben.",
        "Flora hat Besuch vom Tierarzt bekommen.",
        "Rechnung vom Tierarzt für Flora bekommen.",
        "Der Tierarzt hat Flora nichts gegeben.",
        "Der Tierarzt hat für Flora Entwarnung gegeben.",
        "Flora hat Mastitis, keine Tube gegeben.",
        "Flora 1 Bolus Calcium gegeben.",
        "Für Flora 4 Tuben bestellt.",
        "Flora hat eine neue Glocke bekommen.",
        "Flora hat einen neuen Weideplan bekommen.",
        "Kilian hat Flora Silage gegeben.",
        "Das Foto von Flora hängt in einer Stube.",
    ];
    assert_eq!(without_status("none_recorded", &notes).await, [""; 0]);
}

#[tokio::test]
async fn the_journal_accounts_only_for_the_drug_and_the_period_that_it_has() {
    for (note, is_certain) in [
        ("13.1.2027: Bella hat Mastitis, eine Tube gegeben.", true),
        ("13.1.2027: Bella Euterol gegeben, Absetzfrist Milch 5 Tage, Fleisch 10 Tage.", true),
        ("13.1.2027: Bella Draxxin gegeben.", false),
        ("Am 13.1. Draxxin gegeben:\n- Bella 2 Tuben", false),
        ("13.1.2027: Bella Euterol gegeben, Absetzfrist Fleisch 120 Tage.", false),
    ] {
        let (_world, farm) = treated_farm().await;
        farm.owner.upload("zettel.txt", note).await;
        assert_eq!(super::milk(&farm.agent, "Bella").await["certain"], is_certain, "{note}");
    }
}

#[tokio::test]
async fn a_note_counts_until_the_period_that_it_states_is_over() {
    for note in [
        "14.1.2027: Flora Draxxin gespritzt, Absetzfrist Fleisch 120 Tage.",
        "14.1.2027: Flora Draxxin gespritzt. Milch 5 Tage, Fleisch 120 Tage.",
        "Flora am 2.1.2027 behandelt. Am 14.1.2027 nochmals behandelt. Fleisch 120 Tage.",
        "14.1.2027: Flora Draxxin gespritzt, Wartezeit Milch 5 Fleisch 120.",
        "14.1.2027: Flora Draxxin gespritzt, Fleisch gesperrt bis 14.5.",
        "14.1.2027: Flora Draxxin gespritzt, schlachten erst ab 15. Mai 2027.",
    ] {
        let (world, farm) = treated_farm().await;
        farm.owner.upload("zettel.txt", note).await;
        world.advance(119 * DAY);
        let expected = ["none_recorded", "uncertain", "uncertain"];
        assert_eq!(statuses(&farm, "Flora").await, expected, "{note}");
        world.advance(DAY);
        assert_eq!(statuses(&farm, "Flora").await, ["none_recorded"; 3], "{note}");
    }
}

#[tokio::test]
async fn an_old_note_counts_only_for_a_period_of_its_own() {
    for (note, meat) in [
        ("28.10.2026: Flora Draxxin gespritzt, Absetzfrist Fleisch 120 Tage.", "uncertain"),
        ("28.10.2026: Flora Draxxin gespritzt, Absetzfrist Fleisch 30 Tage.", "none_recorded"),
        ("28.10.2026: Flora Draxxin gespritzt, seit 200 Tagen trächtig.", "none_recorded"),
    ] {
        let (_world, farm) = treated_farm().await;
        farm.owner.upload("zettel.txt", note).await;
        assert_eq!(statuses(&farm, "Flora").await[1], meat, "{note}");
    }
}

#[tokio::test]
async fn a_stated_period_outlasts_its_notes_deletion() {
    let (world, farm) = treated_farm().await;
    let note = "14.1.2027: Flora Draxxin gespritzt, Absetzfrist Fleisch 276 Tage.";
    let id = farm.owner.upload("zettel.txt", note).await;
    world.advance(100 * DAY);
    farm.owner.delete_document(&id).query("yes", "true").await.ok();
    world.advance(100 * DAY);
    assert_eq!(statuses(&farm, "Flora").await[..2], ["none_recorded", "blocked"]);
}

#[tokio::test]
async fn nothing_is_free_while_a_photo_of_the_journal_cannot_be_read() {
    let (_world, farm) = farm_with(&[("tiere.csv", HERD), ("journal.csv", JOURNAL)]).await;
    let photo = farm.owner.feed("Arzneibüechli.heic", "\0\0\0", json!({})).await;
    assert_eq!(photo["status"], "failed");
    assert_eq!(statuses(&farm, "Flora").await, ["uncertain"; 3]);
}
