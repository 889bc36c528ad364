//! The agenda behind a secret URL.

use serde_json::{Value, json};

use super::treated_farm;
use crate::harness::{Farm, text};

async fn calendar(farm: &Farm, scopes: &[&str]) -> Value {
    farm.owner.post("/owner/calendars", json!({"name": "Natel", "scopes": scopes})).await.ok()
}

/// Each event's lines, unfolded.
async fn events(farm: &Farm, calendar: &Value) -> Vec<String> {
    let feed = farm.owner.anonymous().get(&text(&calendar["path"])).await;
    assert_eq!((feed.status, feed.header("content-type")), (200, "text/calendar; charset=utf-8"));
    let unfolded = String::from_utf8(feed.body.into()).unwrap().replace("\r\n ", "");
    unfolded.split("\r\nBEGIN:VEVENT\r\n").skip(1).map(String::from).collect()
}

#[track_caller]
fn property<'a>(events: &'a [String], summary: &str, name: &str) -> &'a str {
    let event =
        events.iter().find(|it| it.contains(summary)).unwrap_or_else(|| panic!("{events:?}"));
    event.lines().find_map(|line| line.strip_prefix(name)).unwrap()
}

#[tokio::test]
async fn an_entry_keeps_its_id_when_it_changes_and_its_name_stays_text() {
    let (_world, farm) = treated_farm().await;
    let task = json!({"title": "Zaun, Tor;\r\nBEGIN:VEVENT\r\n=1+1", "due_date": "2027-02-01", "status": "open"});
    let (task, calendar) =
        (farm.agent.post("/work-items", task).await.ok(), calendar(&farm, &[]).await);
    let before = events(&farm, &calendar).await;
    assert_eq!(before.len(), 3, "{before:?}");
    assert!(property(&before, "Zaun", "SUMMARY:").starts_with("Zaun\\, Tor\\;"));
    assert_eq!(property(&before, "Milch von Bella", "DTSTART"), ";VALUE=DATE:20270119");
    assert_eq!(property(&before, "Milch von Bella", "TRIGGER:"), "PT5H");

    let moved = json!({"title": "Zaun ersetzen", "due_date": "2027-09-01"});
    farm.agent.patch(&format!("/work-items/{}", text(&task["id"])), moved).await.ok();
    let after = events(&farm, &calendar).await;
    assert_eq!(property(&after, "Zaun", "UID:"), property(&before, "Zaun", "UID:"));
    assert_eq!(property(&after, "Zaun", "DTSTART"), ";VALUE=DATE:20270901");
}

#[tokio::test]
async fn a_calendar_shows_what_its_scopes_allow_and_nothing_that_an_agent_has_sent() {
    let (_world, farm) = treated_farm().await;
    farm.owner.upload("kontrolle.md", "Die Kontrolle findet am 10.02.2027 statt.").await;
    farm.agent.ingest("fremd.md", "Der Viehhändler kommt am 11.02.2027.").await;
    assert!(farm.agent.get("/agenda").await.ok().to_string().contains("Viehhändler"));

    let usual = events(&farm, &calendar(&farm, &[]).await).await.concat();
    assert!(usual.contains("Bella") && !usual.contains("Kontrolle"), "{usual}");
    let papers = events(&farm, &calendar(&farm, &["documents.read"]).await).await;
    assert!(papers.len() == 1 && papers[0].contains("Kontrolle"), "{papers:?}");
    let writing = json!({"name": "Natel", "scopes": ["work_items.write"]});
    farm.owner.post("/owner/calendars", writing).await.problem(400, "invalid_request");
}

#[tokio::test]
async fn a_calendars_secret_opens_only_its_feed_is_stored_hashed_and_can_be_revoked() {
    let (world, farm) = treated_farm().await;
    let (calendar, nobody) = (calendar(&farm, &[]).await, farm.owner.anonymous());
    let path = text(&calendar["path"]);
    let secret = path.strip_prefix("/calendar/").unwrap().strip_suffix(".ics").unwrap();
    assert!(!json!(world.items("").await).to_string().contains(secret));
    nobody.with(secret).get("/animals").await.problem(401, "invalid_token");
    nobody.with(secret).call_tool("list_animals", json!({})).await.problem(401, "invalid_token");
    for other in [farm.agent.secret(), farm.owner.secret()] {
        nobody.get(&format!("/calendar/{other}.ics")).await.problem(401, "invalid_token");
    }
    assert_eq!(nobody.get(&path).await.status, 200);
    farm.owner.delete(&format!("/owner/tokens/{}", text(&calendar["id"]))).await.ok();
    nobody.get(&path).await.problem(401, "invalid_token");
}

#[tokio::test]
async fn a_calendar_goes_on_past_the_agendas_first_page() {
    let (_world, farm) = treated_farm().await;
    let rows: String =
        (0..700).map(|n| format!("\nAufgabe {n};{}.03.2027;offen", 1 + n % 28)).collect();
    farm.owner.import("work-items", &format!("Aufgabe;Termin;Status{rows}")).await;
    assert_eq!(events(&farm, &calendar(&farm, &["work_items.read"]).await).await.len(), 700);
}
