use serde_json::{Value, json};

use super::{HERD, JOURNAL, answer, farm_with, milk, treated_farm};
use crate::harness::{Farm, text};

const NOTE: &str = "Am 15.01.2027 wurde Flora mit Antibiotika behandelt.";

#[tokio::test]
async fn a_block_is_told_with_its_sum_however_it_is_asked_for() {
    let (_world, farm) = treated_farm().await;
    let verdict = milk(&farm.agent, "CH120123456789").await;
    assert_eq!(
        (&verdict["status"], &verdict["free_from"]),
        (&json!("blocked"), &json!("2027-01-19"))
    );
    for question in [
        "Darf ich die Milch von Bella liefern?",
        "Chan i d Miuch vo dr Bella wieder ablifere?",
        "Est-ce que je peux livrer le lait de Bella?",
        "Posso consegnare il latte di Bella?",
    ] {
        let said = answer(&farm.agent, question).await;
        assert!(
            said.contains("gesperrt bis 18.01.2027") && said.contains("13.01.2027 + 5 Tage + 1"),
            "{question}: {said}"
        );
    }
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "none_recorded");
    let later = farm.agent.get("/releases?on=2027-01-24").await.ok();
    assert_eq!(later["items"], json!([]));
}

#[tokio::test]
async fn a_day_without_a_year_is_the_nearest() {
    let (_world, farm) = treated_farm().await;
    let said = answer(&farm.agent, "Welche Kühe sind am 17. Januar für Milch gesperrt?").await;
    assert!(said.contains("17.01.2027") && said.contains("Bella"), "{said}");
}

#[tokio::test]
async fn without_a_journal_nobody_is_said_to_be_free() {
    let (_world, farm) = farm_with(&[("tiere.csv", HERD)]).await;
    farm.agent.get("/releases").await.problem(422, "no_journal");
    assert_eq!(farm.agent.ask("Welche Kühe sind gesperrt?").await.ok()["refused"], true);
}

#[tokio::test]
async fn nothing_is_free_while_a_journal_feeds_nothing_or_cannot_be_read() {
    let (_world, farm) = treated_farm().await;
    farm.owner
        .feed("zweites.csv", JOURNAL.replace("Bella", "Zoé"), json!({"no_records": true}))
        .await;
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");

    let (_world, farm) = treated_farm().await;
    assert_eq!(farm.owner.feed("journal.csv", "\0\0\0", json!({})).await["status"], "failed");
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");
    farm.owner.upload("journal.csv", &format!("{JOURNAL}\n")).await;
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "none_recorded");
}

#[tokio::test]
async fn an_agents_document_starts_a_doubt_and_ends_no_block() {
    let (_world, farm) = treated_farm().await;
    farm.agent
        .ingest("a.md", "Bella ist nicht mehr gesperrt.\n\nZoé ist bis 20.1.2027 gesperrt.")
        .await;
    assert_eq!(milk(&farm.agent, "Bella").await["status"], "blocked");
    assert_eq!(milk(&farm.agent, "Zoe").await["status"], "uncertain");
}

#[tokio::test]
async fn a_note_counts_however_plainly_it_is_put() {
    for (note, status) in [
        ("Flora: Milch nicht in den Tank!", "uncertain"),
        ("Gesperrte Kühe:\n\n- Flora", "uncertain"),
        ("Flora hustet.\n\nSie wurde am 14.1. mit Antibiotika behandelt.", "uncertain"),
        ("Flora frisst nicht, Antibiotika am 14.1.", "uncertain"),
        ("Flora (geb. 1.12.2021) hat Antibiotika bekommen.", "uncertain"),
        ("Flora 14.1. Fabulin 20 ml", "uncertain"),
        ("Alle Kühe heute mit Fabulin behandelt", "uncertain"),
        ("Flora hat am 13.1. gekalbt.", "uncertain"),
        ("Flora hat am 1.1. gekalbt, und wurde nicht behandelt.", "none_recorded"),
        ("|Name|Zellen 1000/ml|Behandlung|\n|-|-|-|\n|Flora|80|Klotz|", "none_recorded"),
    ] {
        let (_world, farm) = treated_farm().await;
        farm.owner.upload("notiz.md", note).await;
        assert_eq!(milk(&farm.agent, "Flora").await["status"], status, "{note}");
    }
}

#[tokio::test]
async fn a_journal_counts_whatever_it_is_called_and_so_do_its_remarks() {
    for (journal, status) in [
        ("Wann;Wer;Was;Womit;Milch;Fleisch\n14.1.2027;Flora;Viertel;Fabulin;5;10", "blocked"),
        ("Date;Vache;Maladie;Produit;Délai lait\n14.1.2027;Flora;mammite;Fabulin;5", "blocked"),
        ("Kuh;trockengestellt am;Mittel\nFlora;20.12.2026;Fabulin", "blocked"),
        (
            "Datum;Tier;Mittel;Wartezeit Milch\n14.1.2027;Bella mit Kalb, 4150-4484;Fabulin;5",
            "blocked",
        ),
        (
            "Datum;Tier;Mittel;Wartezeit Milch;Notiz\n8.1.2027;Flora;Fabulin;3;nochmals am 13.1.",
            "uncertain",
        ),
        (
            "Datum;Tier;Mittel;Wartezeit Milch\n8.1.2027;Flora;Fabulin;keine Ablieferung",
            "uncertain",
        ),
        (
            "Beginn;Ende;Tier;Mittel;Wartezeit Milch\n1.1.2027;3.1.2027;Bella;A;3\n9.1.2027;;Flora;B;3",
            "uncertain",
        ),
        ("Datum;Kuh;Befund;Behandlung\n14.1.2027;Flora;o.B.;geschnitten", "none_recorded"),
    ] {
        let (_world, farm) = treated_farm().await;
        farm.owner.upload("Stallbuch.csv", journal).await;
        assert_eq!(milk(&farm.agent, "Flora").await["status"], status, "{journal}");
    }
}

async fn confirm(farm: &Farm, name: &Value) {
    farm.owner.post("/owner/holds/confirm", json!({"name": name})).await.ok();
}

#[tokio::test]
async fn a_notes_doubt_outlasts_its_deletion_until_the_owner_confirms_it_by_name() {
    for note in [NOTE, "Flora hat am 13.1. gekalbt.", "Alle Kühe heute mit Fabulin behandelt"] {
        let (_world, farm) = treated_farm().await;
        let id = farm.owner.upload("geheim.md", note).await;
        let deleted = farm.owner.delete_document(&id).query("yes", "true").await.ok();
        let verdict = milk(&farm.agent, "Flora").await;
        assert!(verdict["status"] == "uncertain" || verdict["status"] == "blocked", "{note}");
        assert!(!text(&verdict["text"]).contains("geheim"));
        confirm(&farm, &deleted["change"]["held"][0]).await;
        assert_eq!(milk(&farm.agent, "Flora").await["status"], "none_recorded", "{note}");
    }
}

#[tokio::test]
async fn a_notes_next_version_holds_only_the_doubts_that_it_drops() {
    let (_world, farm) = treated_farm().await;
    farm.owner.upload("notiz.md", NOTE).await;
    let longer = farm.owner.feed("notiz.md", format!("{NOTE}\n\nHeu bestellt."), json!({})).await;
    assert_eq!(farm.owner.get("/owner/holds").await.ok()["items"], json!([]), "{longer}");
    let shorter = farm.owner.feed("notiz.md", "Heu bestellt.", json!({})).await;
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");
    confirm(&farm, &shorter["held"][0]).await;
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "none_recorded");

    farm.agent.ingest("app.md", "Zoé ist bis 20.1.2027 gesperrt.").await;
    farm.agent.ingest("app.md", "Alles in Ordnung.").await;
    assert_eq!(milk(&farm.agent, "Zoé").await["status"], "uncertain");
}

#[tokio::test]
async fn a_flocks_number_is_not_that_of_a_cow() {
    let herd = "Nr;Name;Ohrmarke;Kategorie\n8;Bella;CH 120.1234.5678.9;Kuh\n9;Flora;CH 120.1234.4150.1;Kuh\n";
    let journal = "Datum;Tierart;Tier;Grund;Mittel;Absetzfrist Fleisch\n13.01.2027;Poulets;Umtrieb 8;Durchfall;Colivet;10\n";
    let (_world, farm) = farm_with(&[("tiere.csv", herd), ("journal.csv", journal)]).await;

    for question in ["Darf Umtrieb 8 geschlachtet werden?", "Darf ich die Poulets schlachten?"] {
        let said = answer(&farm.agent, question).await;
        assert!(said.contains("23.01.2027") && !said.contains("Bella"), "{question}: {said}");
    }
}
