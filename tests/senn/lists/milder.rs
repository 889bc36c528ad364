//! The ways round the rule that only the owner makes a verdict milder.

use serde_json::json;

use super::writing::{correct, count, first, treatment, update, with};
use super::{HERD, JOURNAL, answer, farm_with, milk, treated_farm};
use crate::harness::Call;

const NOTE: &str = "Am 15.01.2027 wurde Flora mit Antibiotika behandelt.";

async fn refused(write: Call) {
    write.await.problem(403, "block_protected");
}

#[tokio::test]
async fn a_journals_row_outranks_what_an_agent_wrote_of_the_same_treatment_before() {
    let bare = "Datum;Tier;Grund;Mittel;Karenzfrist Milch;Karenzfrist Fleisch\n";
    for (written, row, status) in [
        (json!({}), "10.01.2027;Flora;Trockenstellen;Ubrolexin;1;10", "blocked"),
        (json!({"kind": "other"}), "10.01.2027;Flora;Euter;Ubrolexin;8;10", "blocked"),
        (json!({"milk_withdrawal_days": 0}), "10.01.2027;Flora;Euter;Ubrolexin;;10", "uncertain"),
    ] {
        let (_world, farm) = treated_farm().await;
        let over = json!({"done_date": "2027-01-10", "milk_withdrawal_days": 1});
        let is_treatment = written.get("kind").is_none();
        farm.agent.post("/work-items", with(with(treatment("Flora"), over), written)).await.ok();
        farm.owner.upload("stall.csv", &format!("{bare}{row}\n")).await;
        assert_eq!(milk(&farm.agent, "Flora").await["status"], status, "{row}");
        if is_treatment {
            assert_eq!(count(&farm, "/work-items?q=Ubrolexin").await, 1, "{row}");
            assert_eq!(first(&farm, "/work-items?q=Ubrolexin").await["quantity"], "1 Injektor");
        }
    }
}

#[tokio::test]
async fn what_an_agent_says_of_an_animal_hides_no_later_block_or_doubt() {
    for fields in [
        json!({"milked": false}),
        json!({"category": "heifer"}),
        json!({"sex": "male"}),
        json!({"species": "pig"}),
        json!({"status": "sold"}),
    ] {
        for days in ["5", ""] {
            let (_world, farm) = treated_farm().await;
            let flora = first(&farm, "/animals?name=Flora").await;
            update(&farm.agent, "animals", &flora, fields.clone()).await.ok();
            let row = format!("{JOURNAL}15.01.2027;Flora;Euter;Ubrolexin;{days};10\n");
            farm.owner.upload("journal.csv", &row).await;
            let listed = farm.agent.get("/releases").await.ok().to_string();
            assert!(listed.contains("Milch von Flora"), "{fields} {days}: {listed}");
            let said = answer(&farm.agent, "Welche Kühe sind für Milch gesperrt?").await;
            assert!(said.contains("Flora"), "{fields} {days}: {said}");
        }
    }
}

#[tokio::test]
async fn a_milk_block_is_listed_for_a_cow_that_is_not_milked_or_that_only_an_agent_knows() {
    let (_world, farm) = treated_farm().await;
    let flora = first(&farm, "/animals?name=Flora").await;
    let values = json!({"values": {"milked": "nein"}});
    update(&farm.owner, "owner/records/animals", &flora, values).await.ok();
    farm.agent.post("/animals", json!({"name": "Olga", "category": "calf"})).await.ok();
    for name in ["Flora", "Olga"] {
        farm.agent.post("/work-items", treatment(name)).await.ok();
        let listed = farm.agent.get("/releases").await.ok().to_string();
        assert!(listed.contains(&format!("Milch von {name}")), "{listed}");
    }
}

#[tokio::test]
async fn only_the_owner_settles_a_treatments_doubt_with_no_days() {
    let (_world, farm) = treated_farm().await;
    let bare = with(treatment("Flora"), json!({"milk_withdrawal_days": null}));
    let written = farm.agent.post("/work-items", bare).await.ok();
    for nil in [
        json!({"milk_withdrawal_days": 0}),
        json!({"milk_withdrawal_days": 0, "done_date": "2027-01-16"}),
        json!({"milk_release_date": "2027-01-16"}),
        json!({"extra": {"Wartezeit Milch": "0"}}),
    ] {
        refused(update(&farm.agent, "work-items", &written, nil)).await;
    }
    correct(&farm, &written, json!({"milk_withdrawal_days": "0"})).await.ok();
    assert_eq!(milk(&farm.agent, "Flora").await["certain"], true);
}

#[tokio::test]
async fn an_agents_treatment_of_no_days_does_not_account_for_a_note() {
    let none = json!({"milk_withdrawal_days": null, "meat_withdrawal_days": null});
    for nil in
        [json!({"milk_withdrawal_days": 0}), with(none, json!({"extra": {"Wartezeit": "0"}}))]
    {
        let (world, farm) = treated_farm().await;
        farm.owner.upload("notiz.md", NOTE).await;
        farm.agent.post("/work-items", with(treatment("Flora"), nil)).await.ok();
        world.advance(2 * 24 * 60 * 60);
        assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");
    }
}

#[tokio::test]
async fn an_agents_calving_ends_a_dry_period_only_while_it_is_news() {
    for (dried, free_from) in [
        ("Datum;Tier;Grund;Mittel;Karenzfrist Milch\n20.11.2026;Flora;Trockenstellen;Tube;10", 25),
        ("Datum;Tier;Grund;Mittel;Karenzfrist Milch\n20.07.2026;Flora;Trockenstellen;Tube;10", 25),
        ("Ohrmarke;Name;Rasse;Standort\nCH 120.1234.4150.1;Flora;BV;galt", 22),
    ] {
        let (_world, farm) = treated_farm().await;
        farm.owner.upload("stall.csv", dried).await;
        let (agent, flora) = (&farm.agent, first(&farm, "/animals?name=Flora").await);
        let calving =
            |day| json!({"kind": "calving", "title": "Kalb", "animal": "Flora", "done_date": day});
        for day in ["2026-12-01", "2027-01-08"] {
            refused(agent.post("/work-items", calving(day))).await;
            let calf = json!({"name": "Fini", "mother": "Flora", "birth_date": day});
            refused(agent.post("/animals", calf)).await;
            refused(update(agent, "animals", &flora, json!({"last_calving_date": day}))).await;
        }
        let calved = agent.post("/work-items", calving("2027-01-14")).await.ok();
        refused(update(agent, "work-items", &calved, json!({"done_date": "2027-01-13"}))).await;
        assert_eq!(milk(agent, "Flora").await["free_from"], format!("2027-01-{free_from}"));
    }
}

#[tokio::test]
async fn an_earlier_calving_does_not_account_for_the_one_in_a_note() {
    let (world, farm) = treated_farm().await;
    farm.owner.upload("notiz.md", "Flora hat am 13.1. gekalbt.").await;
    let calf = json!({"name": "Fini", "mother": "Flora", "birth_date": "2027-01-10"});
    farm.agent.post("/animals", calf).await.ok();
    world.advance(4 * 24 * 60 * 60);
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");
}

#[tokio::test]
async fn an_agents_treatment_blocks_its_animal_and_starts_no_journal() {
    let (_world, farm) = farm_with(&[("tiere.csv", HERD)]).await;
    let written = farm.agent.post("/work-items", treatment("Flora")).await.ok();
    let verdict = milk(&farm.agent, "Flora").await;
    assert_eq!(
        (&verdict["status"], &verdict),
        (&json!("blocked"), &written["releases"][0]["verdicts"][0])
    );
    farm.agent.get("/releases?animal=Bella").await.problem(422, "no_journal");
    let asked = farm.agent.ask("Darf ich die Milch von Bella liefern?").await.ok();
    assert_eq!(asked["refused"], true, "{asked}");
    let said = answer(&farm.agent, "Welche Kühe sind gesperrt?").await;
    assert!(said.contains("Flora") && said.contains("Bei allen übrigen nicht sicher"), "{said}");

    farm.owner.upload("journal.csv", JOURNAL).await;
    assert_eq!(milk(&farm.agent, "Zoé").await["status"], "none_recorded");
}

#[tokio::test]
async fn an_agent_changes_nothing_that_the_owners_journal_says() {
    let journal = format!("{JOURNAL}01.06.2026;Flora;Fieber;Kühlin;5;10\n");
    for is_imported in [false, true] {
        let (_world, farm) = farm_with(&[("tiere.csv", HERD)]).await;
        match is_imported {
            true => drop(farm.owner.import("work-items", &journal).await),
            false => drop(farm.owner.upload("journal.csv", &journal).await),
        }
        let running = first(&farm, "/work-items?product=Euterol").await;
        let over = first(&farm, "/work-items?q=Fieber").await;
        for fields in [
            json!({"title": "Kontrolle"}),
            json!({"product": "Wasser"}),
            json!({"kind": "other"}),
            json!({"status": "cancelled"}),
            json!({"milk_withdrawal_days": 1}),
            json!({"first_dose_date": "2027-01-14", "done_date": "2027-01-14"}),
            json!({"extra": {"Bemerkung": "nie gegeben"}}),
        ] {
            for row in [&running, &over] {
                refused(update(&farm.agent, "work-items", row, fields.clone())).await;
            }
        }
        let further = json!({"done_date": "2027-01-15", "milk_withdrawal_days": 6});
        refused(update(&farm.agent, "work-items", &over, further.clone())).await;
        let longer = update(&farm.agent, "work-items", &running, further).await.ok();
        assert_eq!(milk(&farm.agent, "Bella").await["free_from"], "2027-01-22", "{longer}");
        refused(update(&farm.agent, "work-items", &running, json!({"title": "Kontrolle"}))).await;
    }
}
