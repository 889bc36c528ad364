//! Takes the functions through the writes of single records.

use senn_core::Collection;
use serde_json::json;

use crate::farm::Farm;
use crate::request::text;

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
        // An animal keeps her name while anything leaves her uncertain.
        let renamed = change(json!({collection.declaration().title[0]: "Anders"}));
        let renamed = farm.deployment.send(renamed).await;
        assert!(renamed.status == 200 || renamed.body["code"] == "block_protected", "{renamed:?}");
    }
    let values = json!({"values": {"name": "Jakob"}});
    let id = text(&farm.call(farm.owner("POST /owner/records/contacts").json(values)).await, "id");
    let values = json!({"values": {"city": "Au"}});
    farm.call(farm.owner(&format!("PATCH /owner/records/contacts/{id}")).json(values)).await;
}
