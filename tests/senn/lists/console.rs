//! A farm's lists in the console: verdicts, mappings, changes, and pages that have grown old.

use serde_json::json;

use super::{HERD, farm_with, milk, names, treated_farm};
use crate::harness::{Browser, World, parameter, text};

const DAY: u64 = 24 * 60 * 60;

/// The value of a page's hidden field.
fn hidden<'a>(page: &'a str, name: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!(r#"name="{name}" value=""#)).unwrap();
    rest.split('"').next().unwrap()
}

async fn ask(browser: &Browser, question: &str, previous: &str) -> String {
    let form = [("question", question), ("previous", previous)];
    browser.submit("/console/answers", &form).await.location()
}

#[tokio::test]
async fn the_start_page_says_who_is_blocked_and_never_nobody_without_a_journal() {
    let (_world, farm) = farm_with(&[("tiere.csv", HERD)]).await;
    let page = farm.owner.browser().await.read("/console").await;
    assert!(page.contains("kein Behandlungsjournal") && !page.contains("Keine laufende"));

    let (_world, farm) = treated_farm().await;
    let page = farm.owner.browser().await.read("/console").await;
    assert!(page.contains("Milch gesperrt bis 18.01.2027") && !page.contains("Flora"), "{page}");
    assert!(page.contains(&text(&milk(&farm.agent, "Bella").await["text"])));
}

#[tokio::test]
async fn an_animals_page_has_her_verdict_her_treatments_and_only_the_papers_that_name_her() {
    let (_world, farm) = treated_farm().await;
    farm.owner.upload("schau.md", "Bella gewann an der Viehschau.").await;
    farm.owner.upload("fremd.md", "Bellas Nachbarin heisst Bellavista.").await;
    let id = text(&farm.agent.get("/animals").query("name", "Bella").await.ok()["items"][0]["id"]);
    let page = farm.owner.browser().await.read(&format!("/console/records/animals/{id}")).await;
    for said in
        ["Fleisch gesperrt bis 23.01.2027", "<h2>Behandlungen", "Mittel: Euterol", "schau.md"]
    {
        assert!(page.contains(said), "{said} in {page}");
    }
    assert!(!page.contains("fremd.md") && !page.contains("Wurmex"));
}

#[tokio::test]
async fn a_deleted_treatment_keeps_its_block_until_the_owner_ends_that_by_name() {
    let (_world, farm) = treated_farm().await;
    let (browser, verdict) = (farm.owner.browser().await, milk(&farm.agent, "Bella").await);
    let delete = format!("/console/records/work-items/{}/delete", text(&verdict["treatments"][0]));
    let change = browser.submit(&delete, &[("nonce", "n")]).await.location();
    assert_eq!(browser.submit(&delete, &[("nonce", "n")]).await.location(), change);
    assert!(browser.read(&change).await.contains("Diese Sperre bleibt"));
    assert_eq!(milk(&farm.agent, "Bella").await["status"], "blocked");

    let holds = browser.read("/console/changes").await;
    browser.submit("/console/holds", &[("name", hidden(&holds, "name"))]).await.location();
    assert_ne!(milk(&farm.agent, "Bella").await["status"], "blocked");
}

#[tokio::test]
async fn a_yes_holds_only_for_as_much_as_its_question_has_named() {
    let (_world, farm) = World::with_farm().await;
    let delete =
        format!("/console/documents/{}/delete", farm.owner.upload("tiere.csv", HERD).await);
    let browser = farm.owner.browser().await;
    let first = browser.submit(&delete, &[]).await.page(200);
    farm.owner.import("animals", "Ohrmarke;Name\nCH 120.1234.7777.2;Nora").await;
    let second = browser.submit(&delete, &[("yes", hidden(&first, "yes"))]).await.page(200);
    assert!(first.contains("3 von 3 Tieren") && second.contains("3 von 4 Tieren"));
    browser.submit(&delete, &[("yes", hidden(&second, "yes"))]).await.location();
    assert_eq!(names(&farm, "/animals").await, ["Nora"]);
}

#[tokio::test]
async fn a_mapping_is_corrected_from_the_stored_file_unless_its_preview_has_grown_old() {
    let (world, farm) = World::with_farm().await;
    let document = format!("/console/documents/{}", farm.owner.upload("tiere.csv", HERD).await);
    let (browser, table) = (farm.owner.browser().await, format!("{document}/tables/1"));
    assert!(browser.read(&table).await.contains("Wie bisher: Eigene Spalte"));
    let outcome = async |path: &str, form: &[(&str, &str)]| {
        let import = browser.submit(path, form).await.location();
        assert!(parameter(&import, "document").is_some());
        world.work().await;
        browser.read(&import).await
    };
    let preview =
        async || outcome(&table, &[("collection", "animals"), ("column:Hörner", "breed")]).await;
    let apply = async |preview: &str| {
        outcome(&format!("{document}/mapping"), &[("preview", hidden(preview, "preview"))]).await
    };
    let breed = async || farm.agent.get("/animals").await.ok()["items"][0]["breed"].take();

    let old = preview().await;
    assert!(
        old.contains("<dt>Rasse</dt><dd><ins>ja</ins>") && old.contains("<del>ja</del>"),
        "{old}"
    );
    farm.owner.import("contacts", "Name\nEva").await;
    assert!(apply(&old).await.contains("seit der Vorschau verändert"));
    assert_eq!(breed().await, json!(null));
    apply(&preview().await).await;
    assert_eq!(
        (breed().await, names(&farm, "/animals").await.len(), farm.spent().await),
        (json!("ja"), 3, 1)
    );
}

#[tokio::test]
async fn an_upload_that_would_remove_much_is_confirmed_without_its_file_or_a_charge() {
    let list = |count| {
        (0..count).fold("Name;Telefon;Ort".to_owned(), |list, it| {
            format!("{list}\nEva Nummer{it};079 000 00 0{it};Au")
        })
    };
    let (world, farm) = farm_with(&[("adressen.csv", &list(9))]).await;
    let document =
        format!("/console/documents/{}", farm.owner.upload("adressen.csv", &list(6)).await);
    let (browser, confirm) = (farm.owner.browser().await, format!("{document}/confirm"));
    let old = browser.read(&document).await;
    assert!(old.contains("3 von 9 Einträgen"), "{old}");
    farm.owner.import("places", "Name\nRain").await;
    browser.submit(&confirm, &[("basis", hidden(&old, "basis"))]).await.page(422);
    browser
        .submit(&confirm, &[("basis", hidden(&browser.read(&document).await, "basis"))])
        .await
        .location();
    world.work().await;
    assert_eq!((names(&farm, "/contacts").await.len(), farm.spent().await), (6, 2));
}

#[tokio::test]
async fn a_table_is_browsed_whatever_its_name_and_its_cells_stay_text() {
    let rows: String = (1..=60).map(|it| format!("\n{it};<b>Silo</b>;03.01.2027")).collect();
    let (_world, farm) =
        farm_with(&[("a\"; DROP.csv", &format!("Probe;Lager;Gemessen{rows}"))]).await;
    let browser = farm.owner.browser().await;
    let link = |page: &str, start: &str| {
        let (_, rest) = page.split_once(&format!(r#"href="{start}"#)).unwrap();
        format!("{start}{}", rest.split('"').next().unwrap()).replace("&#38;", "&")
    };
    let first =
        browser.read(&link(&browser.read("/console/tables").await, "/console/tables/rows")).await;
    assert!(
        first.contains("<td>50</td>")
            && first.contains("<td>03.01.2027</td>")
            && !first.contains("<b>")
    );
    let second = browser.read(&link(&first, "/console/tables/rows")).await;
    assert!(second.contains("<td>51</td>") && !second.contains("<td>50</td>"));
}

#[tokio::test]
async fn an_answer_is_listed_for_its_day_and_its_page_takes_a_question_after_that() {
    let (world, farm) = treated_farm().await;
    let browser = farm.owner.browser().await;
    let answer = ask(&browser, "Wie viele Kühe habe ich?", "").await;
    let page = browser.read(&answer).await;
    assert!(
        browser.read(&format!("{answer}/1")).await.contains(&format!(r#"href="{answer}">Zurück"#))
    );
    world.advance(DAY - 1);
    assert!(browser.read("/console/answers").await.contains(&answer));
    world.advance(1);
    assert!(!browser.read("/console/answers").await.contains("Kühe"));
    let next = ask(&browser, "Wie viele Tiere habe ich?", hidden(&page, "previous")).await;
    assert!(browser.read(&next).await.contains("3 Tiere"));
}

#[tokio::test]
async fn an_ended_app_has_no_balance_and_is_listed_for_thirty_days() {
    let (world, farm) = World::with_farm().await;
    let (_, agent) = farm
        .owner
        .create_token(json!({"name": "Melkhelfer", "credits": 777, "expires_in": 60}))
        .await;
    agent.ingest("a.md", "Heu").await;
    assert!(farm.owner.browser().await.read("/console/usage").await.contains(">776<"));
    for (days, is_listed) in [(1, true), (30, false)] {
        world.advance(days * DAY);
        for path in ["/console/usage", "/console/apps"] {
            let page = farm.owner.browser().await.read(path).await;
            assert!(page.contains("Melkhelfer") == is_listed && !page.contains(">776<"), "{path}");
        }
    }
}

/// Sends the form at `path` with the hashes that `page` has shown, and only `values` filled in.
fn fill_in(
    browser: &Browser,
    path: &str,
    page: &str,
    values: &[(&str, &str)],
) -> crate::harness::Call {
    let names: Vec<_> = values.iter().map(|(name, _)| format!("shown:{name}")).collect();
    let shown: Vec<_> = names.iter().map(|name| (name.as_str(), hidden(page, name))).collect();
    browser.submit(path, &[values, &shown, &[("nonce", hidden(page, "nonce"))]].concat())
}

#[tokio::test]
async fn a_treatment_is_recorded_once_and_one_of_an_unknown_animal_keeps_what_was_typed() {
    let (_world, farm) = treated_farm().await;
    let (browser, path) = (farm.owner.browser().await, "/console/treatment");
    let page = browser.read(path).await;
    let send = |animal| {
        let days = ("milk_withdrawal_days", "3");
        fill_in(
            &browser,
            path,
            &page,
            &[("animal", animal), ("title", "Fieber"), ("done_date", "2027-01-15"), days],
        )
    };
    let refused = send("Flory").await.page(422);
    for said in
        ["«Flory» ist weder", "In Frage kommt: Flora CH 120.1234.4150.1", r#"value="Fieber""#]
    {
        assert!(refused.contains(said), "{said} in {refused}");
    }
    let saved = send("Flora CH 120.1234.4150.1").await.location();
    assert_eq!(send("Flora CH 120.1234.4150.1").await.location(), saved);
    let her_page = browser.read(&saved).await;
    assert!(
        her_page.contains("Milch gesperrt bis 18.01.2027")
            && her_page.contains("Fleisch nicht sicher")
            && her_page.contains("Es fehlen Absetzfristen")
    );
}

#[tokio::test]
async fn a_form_that_was_left_open_writes_only_what_was_changed_in_it() {
    let (_world, farm) = treated_farm().await;
    let bella =
        async || farm.agent.get("/animals").query("name", "Bella").await.ok()["items"][0].take();
    let (browser, path) = (
        farm.owner.browser().await,
        format!("/console/records/animals/{}/edit", text(&bella().await["id"])),
    );
    let (old, new) = (browser.read(&path).await, browser.read(&path).await);
    fill_in(&browser, &path, &new, &[("breed", "Jersey")]).await.location();
    fill_in(&browser, &path, &old, &[("breed", ""), ("birth_date", ""), ("extra.Hörner", "nein")])
        .await
        .location();
    let bella = bella().await;
    assert_eq!(
        [&bella["breed"], &bella["birth_date"], &bella["extra"]["Hörner"]],
        [&json!("Jersey"), &json!(null), &json!("nein")]
    );
}

#[tokio::test]
async fn the_start_page_has_what_is_due_and_a_refusal_what_may_help() {
    let (_world, farm) = World::with_farm().await;
    let tasks = "Aufgabe;Fällig;Status\nZaun flicken;20.01.2027;offen\nWaage eichen;02.01.2027;offen\nHeuen;01.06.2027;offen";
    farm.owner.import("work-items", tasks).await;
    farm.agent.ingest("klauen.md", crate::harness::NOTE).await;
    let browser = farm.owner.browser().await;
    let page = browser.read("/console").await;
    assert!(
        page.contains("Zaun flicken") && page.contains("Überfällig: 1") && !page.contains("Heuen"),
        "{page}"
    );

    let refusal = ask(&browser, "Was kostet die Klauenpflege beim Milchvieh?", "").await;
    assert!(browser.read(&refusal).await.contains("Das könnte weiterhelfen"));
    assert!(browser.read(&format!("{refusal}/1")).await.contains("<mark"));
}

#[tokio::test]
async fn the_calendar_link_is_made_in_the_console() {
    let (_world, farm) = World::with_farm().await;
    farm.owner.import("work-items", "Aufgabe;Fällig;Status\nZaun flicken;20.01.2027;offen").await;
    let browser = farm.owner.browser().await;

    let reply = browser.submit("/console/apps/calendar", &[]).await;

    let page = String::from_utf8_lossy(&reply.body).into_owned();
    let secret = page.split("/calendar/").nth(1).unwrap().split('<').next().unwrap();
    let feed = farm.agent.anonymous().get(&format!("/calendar/{secret}")).await;
    assert!(String::from_utf8_lossy(&feed.body).contains("Zaun flicken"), "{feed:?}");
}

#[tokio::test]
async fn a_double_tap_makes_one_calendar_and_a_later_repeat_leaves_its_link_alone() {
    let (world, farm) = World::with_farm().await;
    let browser = farm.owner.browser().await;
    let tap = || browser.submit("/console/apps/calendar", &[("nonce", "n")]);
    tap().await.page(200);
    let page = tap().await.page(200);
    world.advance(60);
    assert_eq!(tap().await.location(), "/console/apps");

    let secret = page.split("/calendar/").nth(1).unwrap().split('<').next().unwrap();
    assert_eq!(farm.agent.anonymous().get(&format!("/calendar/{secret}")).await.status, 200);
    let tokens = farm.owner.get("/owner/tokens").await.ok().to_string();
    assert_eq!(tokens.matches("Kalender").count(), 1);
}

#[tokio::test]
async fn a_treatment_is_corrected_under_the_labels_that_it_was_recorded_with() {
    let (_world, farm) = treated_farm().await;
    let id = text(&milk(&farm.agent, "Bella").await["treatments"][0]);
    let path = format!("/console/records/work-items/{id}/edit");
    let page = farm.owner.browser().await.read(&path).await;
    assert!(
        page.contains(">Grund<") && page.contains(">Letzte Gabe<") && !page.contains(">Aufgabe<")
    );
}

#[tokio::test]
async fn the_question_before_a_large_deletion_is_all_german() {
    let list = "Name;Telefon;Ort\nEva Egli;079 000 00 01;Au\nUrs Aebi;079 000 00 02;Au";
    let (_world, farm) = World::with_farm().await;
    let id = farm.owner.upload("adressen.csv", list).await;
    let browser = farm.owner.browser().await;
    let page = browser.submit(&format!("/console/documents/{id}/delete"), &[]).await.page(200);
    assert!(page.contains("unter «Kontakte» entfernen") && !page.contains("--yes"), "{page}");
}
