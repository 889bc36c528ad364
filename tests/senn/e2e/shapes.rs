//! `fields` and `sort`, and results that are small enough for a model.

use serde_json::{Value, json};

use crate::harness::{Client, Deployment, Farm, column, text};

/// The result of a tool, which must be small, and its text.
async fn small(agent: &Client, tool: &str, arguments: Value) -> (Value, String) {
    let reply = agent.call_tool(tool, arguments).await;
    assert!(reply.body.len() < 50_000, "{tool}: {}", reply.body.len());
    let mut result = reply.ok()["result"].take();
    (result["structuredContent"].take(), text(&result["content"][0]["text"]))
}

/// The items of each page.
async fn pages(agent: &Client, tool: &str, mut arguments: Value) -> Vec<Vec<Value>> {
    let mut pages = Vec::new();
    loop {
        let (page, written) = small(agent, tool, arguments.clone()).await;
        assert!(written.starts_with(r#"{"next_cursor":"#), "{written}");
        pages.push(page["items"].as_array().unwrap().clone());
        if page["next_cursor"].is_null() {
            return pages;
        }
        arguments["cursor"] = page["next_cursor"].clone();
    }
}

async fn farm_with_places() -> Farm {
    let farm = Deployment::open().farm().await;
    let places = "Name;Fläche (a)\nZelg;90\nÖlberg;100\nmatte;\nAu;90\nRain;7.5";
    farm.owner.import("places", places).await;
    farm
}

#[tokio::test]
async fn a_list_is_sorted_across_its_pages_with_empty_fields_last() {
    let agent = farm_with_places().await.agent;
    let sorted = async |sort: &str, field: &str| {
        let arguments = json!({"sort": sort, "limit": 2, "fields": field});
        let items = pages(&agent, "list_places", arguments).await.concat();
        assert!(items.iter().all(|it| it.as_object().unwrap().len() == 2 && it["id"].is_string()));
        items.iter().map(|item| item[field].clone()).collect::<Value>()
    };
    assert_eq!(sorted("name", "name").await, json!(["Au", "matte", "Ölberg", "Rain", "Zelg"]));
    let areas = sorted("-area_ares", "area_ares").await;
    let areas: Vec<_> = areas.as_array().unwrap().iter().map(Value::as_f64).collect();
    assert_eq!(areas, [Some(100.0), Some(90.0), Some(90.0), Some(7.5), None]);
}

#[tokio::test]
async fn an_unknown_field_and_a_cursor_of_another_order_are_refused() {
    let agent = farm_with_places().await.agent;
    for query in ["fields=name,farbe", "sort=-farbe", "sort=extra", "fields="] {
        let refusal = agent.get(&format!("/places?{query}")).await.problem(400, "invalid_request");
        assert!(refusal.contains("area_ares"), "{refusal}");
    }
    let cursor = text(&agent.get("/places?sort=name&limit=1").await.ok()["next_cursor"]);
    agent.get("/places?sort=-name").query("cursor", &cursor).await.problem(400, "invalid_request");
}

#[tokio::test]
async fn documents_are_sorted_and_a_long_one_comes_whole_in_small_parts() {
    let agent = Deployment::open().farm().await.agent;
    let content = "Die \"Kühe\" grasen.\n\n".repeat(5_000);
    let id = agent.ingest("lang.md", &content).await;
    for name in ["b.md", "a.md"] {
        agent.ingest(name, "Eine Notiz.").await;
    }
    let arguments =
        json!({"sort": "file_name", "fields": "file_name", "limit": 2, "searchable": true});
    let listed = Value::from(pages(&agent, "list_documents", arguments).await.concat());
    assert_eq!(column(&listed, "file_name"), ["a.md", "b.md", "lang.md"]);
    assert_eq!(listed[2], json!({"id": id, "file_name": "lang.md"}));

    let (mut read, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let (part, written) =
            small(&agent, "get_document", json!({"id": id, "offset": offset})).await;
        assert!(written.starts_with(r#"{"next_offset":"#));
        read += &text(&part["content"]);
        offset = part["next_offset"].clone();
    }
    assert_eq!(read, content);

    let (hits, written) = small(&agent, "search", json!({"q": "grasen", "limit": 50})).await;
    assert!(written.starts_with(r#"{"cut":"This is not all: items"#), "{written}");
    assert!((5..50).contains(&hits["items"].as_array().unwrap().len()));
}

#[tokio::test]
async fn many_records_are_paged_a_huge_one_is_cut_and_a_query_is_never_partly_answered() {
    let farm = Deployment::open().farm().await;
    let rows = (0..200)
        .map(|row| format!("Person {row};{}\n", "ü".repeat(if row == 7 { 60_000 } else { 100 })));
    farm.owner.import("contacts", &format!("Name;Hobby\n{}", rows.collect::<String>())).await;
    let listed = pages(&farm.agent, "list_contacts", json!({"limit": 200, "fields": "name"})).await;
    assert_eq!(listed.iter().map(Vec::len).collect::<Vec<_>>(), [200]);

    let (mut arguments, mut count, mut cut) = (json!({"limit": 200}), 0, 0);
    loop {
        let (page, _) = small(&farm.agent, "list_contacts", arguments.clone()).await;
        count += page["items"].as_array().unwrap().len();
        cut += usize::from(page["cut"].is_string());
        let Some(cursor) = page["next_cursor"].as_str() else { break };
        arguments["cursor"] = cursor.into();
    }
    assert_eq!((count, cut), (200, 1));

    let sql = json!({"sql": "SELECT * FROM contacts"});
    let (rows, refusal) = small(&farm.agent, "query", sql.clone()).await;
    assert!(
        rows.is_null() && refusal.contains("200 rows") && refusal.contains("LIMIT"),
        "{refusal}"
    );
    assert_eq!(farm.agent.post("/query", sql).await.ok()["rows"].as_array().unwrap().len(), 200);
}

#[tokio::test]
async fn releases_that_do_not_fit_are_counted_as_omitted() {
    let farm = Deployment::open().farm().await;
    let animals: String =
        (0..120).map(|cow| format!("CH 120.0000.{cow:04}.0;Kuh{cow};Rindvieh;Kuh;w\n")).collect();
    farm.owner
        .import("animals", &format!("Ohrmarke;Name;Tierart;Kategorie;Geschlecht\n{animals}"))
        .await;
    let doses = (0..120).map(|cow| {
        format!(
            "Euter;Behandlung;erledigt;02.01.2020;CH 120.0000.{cow:04}.0;Mastiplus;01.01.2099\n"
        )
    });
    let journal = format!(
        "Aufgabe;Art;Status;Erledigt am;Tier;Mittel;Freigabe Milch\n{}",
        doses.collect::<String>()
    );
    farm.owner.import("work-items", &journal).await;
    let (releases, _) = small(&farm.agent, "get_releases", json!({})).await;
    let (shown, omitted) =
        (releases["items"].as_array().unwrap().len() as u64, releases["omitted"].as_u64().unwrap());
    assert!(
        shown + omitted == 120 && omitted > 0 && releases["cut"].is_null(),
        "{shown} {omitted}"
    );
}
