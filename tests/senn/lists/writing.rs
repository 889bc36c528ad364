//! Single records, written by agents and by the owner.

use serde_json::{Value, json};

use super::{HERD, JOURNAL, answer, farm_with, milk, treated_farm};
use crate::harness::{Call, Client, Farm, column, text};

pub fn treatment(animal: &str) -> Value {
    json!({
        "kind": "treatment", "title": "Mastitis", "animal": animal, "product": "Ubrolexin",
        "quantity": "1 Injektor", "done_date": "2027-01-15", "supplier": "Praxis Fabelbach",
        "milk_withdrawal_days": 5, "meat_withdrawal_days": 10,
    })
}

pub fn with(mut record: Value, changes: Value) -> Value {
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    record
}

pub fn update(agent: &Client, collection: &str, record: &Value, fields: Value) -> Call {
    agent.patch(&format!("/{collection}/{}", text(&record["id"])), fields)
}

pub fn correct(farm: &Farm, record: &Value, values: Value) -> Call {
    update(&farm.owner, "owner/records/work-items", record, json!({"values": values}))
}

pub async fn first(farm: &Farm, list: &str) -> Value {
    farm.agent.get(list).await.ok()["items"][0].take()
}

pub async fn count(farm: &Farm, list: &str) -> usize {
    farm.agent.get(list).await.ok()["items"].as_array().unwrap().len()
}

#[tokio::test]
async fn a_treatment_blocks_at_once_is_free_and_is_recorded_once_for_its_key() {
    let (world, farm) = treated_farm().await;
    let ((token, agent), spent) = (farm.owner.create_token(json!({})).await, farm.spent().await);
    let record = || agent.post("/work-items", treatment("Flora")).key("k");
    let written = record().await;
    let reply = written.ok();
    assert_eq!(reply["animal"]["id"], first(&farm, "/animals?name=Flora").await["id"]);
    assert_eq!((&reply["created"], &reply["missing"]), (&json!(true), &json!([])));
    let verdict = milk(&agent.at(&world.instance()), "Flora").await;
    assert_eq!(
        (&verdict["free_from"], &reply["releases"][0]["verdicts"][0]),
        (&json!("2027-01-21"), &verdict)
    );

    let again = record().await;
    assert_eq!((&again.body, again.header("idempotent-replayed")), (&written.body, "true"));
    agent.post("/work-items", treatment("Zoé")).key("k").await.problem(409, "idempotency_conflict");
    assert_eq!(agent.post("/work-items", treatment("Flora")).await.ok()["change_id"], Value::Null);
    assert_eq!(
        (count(&farm, "/work-items?product=Ubrolexin").await, farm.spent().await),
        (1, spent)
    );
    let said = answer(&agent, "Darf ich die Milch von Flora liefern?").await;
    assert!(said.contains("gesperrt bis 20.01.2027"), "{said}");

    let change = farm.owner.get("/owner/changes").await.ok()["items"][0].take();
    assert_eq!((&change["id"], &change["token_id"]), (&reply["change_id"], &json!(token)));
    let undo = format!("/owner/changes/{}/undo", text(&change["id"]));
    let held = farm.owner.post(&undo, json!({})).await.ok()["held"][0].take();
    assert_eq!(count(&farm, "/work-items?product=Ubrolexin").await, 0);
    assert_eq!(milk(&agent, "Flora").await["status"], "blocked");
    farm.owner.post("/owner/holds/confirm", json!({"name": held})).await.ok();
    assert_eq!(milk(&agent, "Flora").await["status"], "none_recorded");
}

#[tokio::test]
async fn no_write_of_an_agent_makes_a_verdict_milder() {
    let (_world, farm) = treated_farm().await;
    let agent = &farm.agent;
    let own =
        agent.post("/work-items", with(treatment("Flora"), json!({"external_id": "1"}))).await.ok();
    let (filed, flora) = (
        first(&farm, "/work-items?product=Euterol").await,
        first(&farm, "/animals?name=Flora").await,
    );
    let before = agent.get("/releases").await.ok();
    for fields in [
        json!({"milk_withdrawal_days": 1}),
        json!({"meat_withdrawal_days": null}),
        json!({"done_date": "2027-01-02"}),
        json!({"done_date": null, "status": "cancelled"}),
        json!({"animal": "Zoé"}),
        json!({"kind": "other", "milk_withdrawal_days": null, "meat_withdrawal_days": null}),
    ] {
        for record in [&own, &filed] {
            update(agent, "work-items", record, fields.clone())
                .await
                .problem(403, "block_protected");
        }
    }
    let shorter = with(treatment("Flora"), json!({"external_id": "1", "milk_withdrawal_days": 0}));
    agent.post("/work-items", shorter).await.problem(403, "block_protected");
    for fields in [
        json!({"name": "Berta"}),
        json!({"ear_tag": "CH 120.0000.0000.1"}),
        json!({"species": "pig"}),
        json!({"milked": false}),
        json!({"status": "sold"}),
    ] {
        update(agent, "animals", &flora, fields).await.problem(403, "block_protected");
    }
    let namesake = json!({"name": "Flora", "ear_tag": "CH 120.0000.0000.1"});
    agent.post("/animals", namesake).await.problem(403, "block_protected");
    assert_eq!(agent.get("/releases").await.ok(), before);

    // Its periods keep a row a treatment, whatever its kind.
    update(agent, "work-items", &own, json!({"kind": "other"})).await.ok();
    update(agent, "animals", &flora, json!({"place": "Weide", "breed": "BV"})).await.ok();
    update(agent, "animals", &first(&farm, "/animals?name=Zoé").await, json!({"name": "Zora"}))
        .await
        .ok();
    assert_eq!(milk(agent, "Flora").await["free_from"], "2027-01-21");
    let longer = update(agent, "work-items", &filed, json!({"done_date": "2027-01-15"})).await.ok();
    assert_eq!(longer["first_dose_date"], "2027-01-13");
    assert_eq!(milk(agent, "Bella").await["free_from"], "2027-01-21");
}

#[tokio::test]
async fn an_agent_rewrites_no_block_that_is_over_and_none_of_a_group() {
    let (_world, farm) = treated_farm().await;
    for fields in [json!({"done_date": "2026-06-01"}), json!({"animal": "alle Kühe"})] {
        let written = farm.agent.post("/work-items", with(treatment("Flora"), fields)).await.ok();
        for milder in [json!({"milk_withdrawal_days": 1}), json!({"animal": "Zoé"})] {
            update(&farm.agent, "work-items", &written, milder)
                .await
                .problem(403, "block_protected");
        }
    }
    assert_eq!(milk(&farm.agent, "Zoé").await["status"], "blocked");
}

#[tokio::test]
async fn a_treatment_without_periods_is_uncertain_until_its_writer_turns_that_into_a_block() {
    let (_world, farm) = treated_farm().await;
    let bare = json!({"kind": "treatment", "title": "Fieber", "animal": "Flora", "done_date": "2027-01-12"});
    let written = farm.agent.post("/work-items", bare).await.ok();
    let missing =
        ["product", "quantity", "supplier", "milk_withdrawal_days", "meat_withdrawal_days"];
    assert_eq!(written["missing"], json!(missing));
    assert_eq!(written["releases"][0]["verdicts"][0]["status"], "uncertain");
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");

    let (_, other) = farm.owner.create_token(json!({})).await;
    let fill = |agent, days: u8| {
        update(agent, "work-items", &written, json!({"milk_withdrawal_days": days}))
    };
    fill(&other, 5).await.problem(403, "block_protected");
    fill(&farm.agent, 1).await.problem(403, "block_protected");
    fill(&farm.agent, 5).await.ok();
    assert_eq!(milk(&farm.agent, "Flora").await["free_from"], "2027-01-18");

    let unsorted = json!({"title": "Euter", "animal": "Zoé", "product": "Ubrolexin"});
    assert!(
        farm.agent
            .post("/work-items", unsorted)
            .await
            .problem(400, "invalid_request")
            .contains("kind")
    );
}

#[tokio::test]
async fn an_agent_settles_a_notes_doubt_only_with_a_block() {
    let (_world, farm) = treated_farm().await;
    farm.owner.upload("notiz.md", "Am 10.01.2027 wurde Flora mit Antibiotika behandelt.").await;
    let flora = first(&farm, "/animals?name=Flora").await;
    update(&farm.agent, "animals", &flora, json!({"name": "Berta"}))
        .await
        .problem(403, "block_protected");
    let over = json!({"done_date": "2027-01-10", "milk_withdrawal_days": 0});
    let written = farm.agent.post("/work-items", with(treatment("Flora"), over)).await.ok();
    assert_eq!(milk(&farm.agent, "Flora").await["status"], "uncertain");
    update(&farm.agent, "work-items", &written, json!({"milk_withdrawal_days": 7})).await.ok();
    let verdict = milk(&farm.agent, "Flora").await;
    assert_eq!((&verdict["status"], &verdict["certain"]), (&json!("blocked"), &json!(true)));
}

#[tokio::test]
async fn a_calving_ends_a_dry_period_and_nothing_else_does() {
    let (_world, farm) = treated_farm().await;
    let dried = json!({"title": "Trockengestellt", "animal": "Flora", "done_date": "2026-11-20"});
    let dried = farm.agent.post("/work-items", dried).await.ok();
    assert_eq!(milk(&farm.agent, "Flora").await["free_from"], Value::Null);
    update(&farm.agent, "work-items", &dried, json!({"title": "Geputzt"}))
        .await
        .problem(403, "block_protected");
    let calf = json!({"name": "Fini", "mother": "Flora", "birth_date": "2027-01-14"});
    farm.agent.post("/animals", calf).await.ok();
    assert_eq!(milk(&farm.agent, "Flora").await["free_from"], "2027-01-22");
}

#[tokio::test]
async fn a_treatment_of_an_unclear_animal_is_refused_with_the_candidates_that_the_token_may_see() {
    let herd = format!("{HERD}CH 120.9999.8888.1;Zoé;Kuh;01.01.2022;nein\n");
    let (_world, farm) = farm_with(&[("tiere.csv", &herd)]).await;
    let scopes = json!({"scopes": ["work_items.read", "work_items.write"]});
    let (_, narrow) = farm.owner.create_token(scopes).await;
    for (animal, code, names) in [
        ("Zoé", "ambiguous", &["Zoé", "Zoé"][..]),
        ("Flor", "unknown_animal", &["Flora"]),
        ("Bella und Olga", "unknown_animal", &[]),
    ] {
        let refusal = farm.agent.post("/work-items", treatment(animal)).await;
        refusal.problem(422, code);
        let candidates = refusal.json().get("candidates").cloned().unwrap_or(json!([]));
        assert_eq!(column(&candidates, "name"), names);
        let refusal = narrow.post("/work-items", treatment(animal)).await;
        assert_eq!((refusal.status, refusal.json().get("candidates")), (422, None));
    }
    assert_eq!(count(&farm, "/work-items").await, 0);

    let unseen = narrow.post("/work-items", treatment("Flora")).await.ok();
    assert_eq!((&unseen["animal"]["id"], &unseen["releases"]), (&Value::Null, &json!([])));
    let zoe = first(&farm, "/animals?name=Zoé").await;
    let by_id = farm.agent.post("/work-items", treatment(&text(&zoe["id"]))).await.ok();
    assert_eq!(by_id["animal"], json!({"text": zoe["ear_tag"], "id": zoe["id"]}));
    assert_eq!(milk(&farm.agent, &text(&zoe["id"])).await["status"], "blocked");
}

#[tokio::test]
async fn a_written_treatment_and_its_later_row_in_the_journal_are_one_with_the_later_release() {
    let (world, farm) = treated_farm().await;
    let written = with(treatment("Flora"), json!({"external_id": "1"}));
    farm.agent.post("/work-items", written.clone()).await.ok();
    let journal =
        format!("{JOURNAL}15.01.2027;Flora 4150;Euter hinten links;Ubrolexin Injektor;7;4\n");
    let longer = format!("{journal}01.01.2026;Zoé;Fieber;Kühlin;1;1\n");
    for version in [&journal, &longer, JOURNAL] {
        world.advance(1);
        farm.owner.upload("journal.csv", version).await;
        farm.agent.post("/work-items", written.clone()).await.ok();
        assert_eq!(count(&farm, "/work-items?q=Ubrolexin").await, 1);
        let one = first(&farm, "/work-items?q=Ubrolexin").await;
        assert_eq!(
            (&one["milk_withdrawal_days"], &one["meat_withdrawal_days"]),
            (&json!(7), &json!(10))
        );
    }
}

#[tokio::test]
async fn a_files_next_version_neither_removes_nor_doubles_what_was_written() {
    let tasks = "Aufgabe;Termin;Status\nZaun flicken;01.02.2027;offen\nHeuen;01.06.2027;offen\n";
    let (_world, farm) = farm_with(&[("pendenzen.csv", tasks)]).await;
    let changes = json!({"title": "Zaun ersetzen", "due_date": "2027-04-01"});
    update(&farm.agent, "work-items", &first(&farm, "/work-items").await, changes).await.ok();
    farm.agent.post("/work-items", json!({"title": "Silo decken"})).await.ok();
    farm.owner.upload("pendenzen.csv", &format!("{tasks}Emden;01.08.2027;offen\n")).await;
    let mut titles = column(&farm.agent.get("/work-items").await.ok()["items"], "title");
    titles.sort();
    assert_eq!(titles, ["Emden", "Heuen", "Silo decken", "Zaun ersetzen"]);
}

#[tokio::test]
async fn an_external_id_names_one_record_for_one_token() {
    let (_world, farm) = treated_farm().await;
    let (_, other) = farm.owner.create_token(json!({})).await;
    let post = async |agent: &Client, key: &str, title: &str| {
        agent.post("/work-items", json!({"external_id": key, "title": title})).await.ok()
    };
    let (one, two) =
        (post(&farm.agent, "1", "Misten").await, post(&farm.agent, "2", "Misten").await);
    assert_ne!(one["id"], two["id"]);
    assert_ne!(post(&other, "1", "Füttern").await["id"], one["id"]);
    update(&farm.agent, "work-items", &one, json!({"status": "done"})).await.ok();
    correct(&farm, &one, json!({"quantity": "2 h"})).await.ok();
    let again = post(&farm.agent, "1", "Einstreuen").await;
    let fields = ["id", "created", "title", "status", "quantity"].map(|field| again[field].clone());
    assert_eq!(json!(fields), json!([one["id"], false, "Einstreuen", "done", "2 h"]));

    let bella = json!({"ear_tag": "CH120123456789", "breed": "BV", "external_id": "1"});
    assert_eq!(farm.agent.post("/animals", bella).await.ok()["name"], "Bella");
    let rival = json!({"ear_tag": "CH120123456789", "name": "Olga"});
    farm.agent.post("/animals", rival).await.problem(422, "name_taken");
}

#[tokio::test]
async fn the_owner_corrects_and_clears_values_and_confirms_a_shorter_block_by_name() {
    let (_world, farm) = treated_farm().await;
    let slip = with(treatment("Flora"), json!({"milk_withdrawal_days": 50}));
    let written = farm.agent.post("/work-items", slip).await.ok();
    let values = json!({"milk_withdrawal_days": "5", "quantity": "", "extra.Viertel": "hl", "due_date": "16.1.2027"});
    let corrected = correct(&farm, &written, values).await.ok();
    let fields =
        ["milk_withdrawal_days", "quantity", "extra", "due_date"].map(|it| corrected[it].clone());
    assert_eq!(json!(fields), json!([5, null, {"Viertel": "hl"}, "2027-01-16"]));
    assert_eq!(milk(&farm.agent, "Flora").await["free_from"], "2027-03-07");
    farm.owner.post("/owner/holds/confirm", json!({"name": corrected["held"][0]})).await.ok();
    assert_eq!(milk(&farm.agent, "Flora").await["free_from"], "2027-01-21");

    let filed = first(&farm, "/work-items?product=Euterol").await;
    let refusal = correct(&farm, &filed, json!({"milk_withdrawal_days": "1"})).await;
    assert!(refusal.problem(422, "in_use").contains("Correct it there"));
}

#[tokio::test]
async fn a_bad_value_is_refused_by_its_name() {
    let (_world, farm) = treated_farm().await;
    for (fields, named) in [
        (json!({"title": " "}), "title"),
        (json!({"titel": "Heuen"}), "titel"),
        (json!({"title": "x", "kind": "Mähen"}), "kind"),
        (json!({"title": "x", "due_date": "0027-01-01"}), "due_date"),
        (json!({"title": "x", "milk_withdrawal_days": -1}), "milk_withdrawal_days"),
        (json!({"title": "x", "milk_withdrawal_days": "5"}), "milk_withdrawal_days"),
        (json!({"title": "x", "animal": {"text": "Bella"}}), "animal"),
        (json!({"title": "x", "extra": {"a": 1}}), "extra"),
    ] {
        let detail = farm.agent.post("/work-items", fields).await.problem(400, "invalid_request");
        assert!(detail.contains(named), "{detail}");
    }
    let task = json!({"title": "Zäunen", "place": "Nirgends"});
    let warnings = farm.agent.post("/work-items", task).await.ok()["warnings"].take();
    assert!(text(&warnings[0]).contains("not among the places"), "{warnings}");
}

#[tokio::test]
async fn a_writes_warnings_are_german_for_those_who_ask_for_that() {
    let (_world, farm) = treated_farm().await;
    let doubtful =
        json!({"place": "Nirgends", "done_date": "2027-01-20", "milk_withdrawal_days": null});
    let write = farm.agent.post("/work-items", with(treatment("Flora"), doubtful));
    let warnings = write.header("accept-language", "de").await.ok()["warnings"].take();
    let starts = ["Der Eintrag gilt als erledigt", "«Nirgends» steht nicht", "Es fehlen"];
    for (at, start) in starts.into_iter().enumerate() {
        assert!(text(&warnings[at]).starts_with(start), "{warnings}");
    }
}
