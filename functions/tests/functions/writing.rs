//! Takes the functions through the writes of single records, and a calendar.

use std::time::Duration;

use senn_core::Collection;
use serde_json::json;

use crate::farm::Farm;
use crate::request::{Request, text};

pub async fn write_to_each_collection(farm: &Farm<'_>) {
    let records = [
        json!({"name": "Ida"}),
        json!({"name": "Halde"}),
        json!({"name": "Olga"}),
        json!({"title": "Misten"}),
        json!({"title": "Stroh"}),
        json!({"subject": "Pacht", "direction": "incoming", "document": "klauen.md"}),
    ];
    for (collection, record) in Collection::ALL.into_iter().zip(records) {
        let id =
            text(&farm.call(farm.agent(&format!("POST /{collection}")).json(record)).await, "id");
        let change = |fields| farm.agent(&format!("PATCH /{collection}/{id}")).json(fields);
        farm.call(change(json!({"extra": {"Notiz": "neu"}}))).await;
        // An agent may not rename an animal whose release is uncertain.
        let renamed = change(json!({collection.declaration().title[0]: "Anders"}));
        let renamed = farm.deployment.send(renamed).await;
        assert!(renamed.status == 200 || renamed.body["code"] == "block_protected", "{renamed:?}");
    }
    let values = json!({"values": {"name": "Jakob"}});
    let id = text(&farm.call(farm.owner("POST /owner/records/contacts").json(values)).await, "id");
    let values = json!({"values": {"city": "Au"}});
    farm.call(farm.owner(&format!("PATCH /owner/records/contacts/{id}")).json(values)).await;
}

pub async fn subscribe_to_a_calendar(farm: &Farm<'_>) {
    let soon =
        (farm.deployment.store.now() + Duration::from_secs(9 * 24 * 60 * 60)).date_in_zurich();
    farm.train(
        "termin.md",
        &format!("Die Kontrolle findet am {} statt.", soon.strftime("%d.%m.%Y")),
    )
    .await;
    let calendar = json!({"name": "Natel", "scopes": ["documents.read"]});
    let path = text(&farm.call(farm.owner("POST /owner/calendars").json(calendar)).await, "path");
    let feed = farm
        .deployment
        .invoke("Search", &Request::new("", &format!("GET {path}")).v2("$default"))
        .await;
    assert!(text(&feed, "body").starts_with("BEGIN:VCALENDAR"), "{feed}");
}
