//! Takes the functions through uploads that feed records, and all that reads or undoes those.

use senn_core::Digest;
use serde_json::{Value, json};

use crate::farm::Farm;
use crate::request::{Request, text};

/// A list for each collection.
pub const LISTS: [(&str, &str); 6] = [
    ("tiere.csv", "Ohrmarke;Name;Rasse\nCH 120.1234.5678.9;Bella;BV\nCH 120.1234.4150.1;Flora;BV"),
    ("adressen.csv", "Name;Telefon;Ort\nEva Arm;079 000 00 01;Au\nUrs Bur;079 000 00 02;Bern"),
    ("parzellen.csv", "Parzelle;Fläche ha;Kultur\nRain;1.5;Weizen\nBoden;2.5;Mais"),
    (
        "journal.csv",
        "Datum;Tier;Grund;Absetzfrist Milch\n1.1.2020;Bella;Fieber;TA fragen\n1.1.2099;Flora;Euter;5",
    ),
    ("inserate.csv", "Titel;Preis;Menge;Einheit\nEier;0.7;100;Stück\nMost;2;50;l"),
    (
        "rechnungen.csv",
        "Absender;Betreff;Betrag;zahlbar bis\nLandi;Futter;80;1.1.2027\nWerk;Strom;90;2.1.2027",
    ),
];

pub async fn feed_and_take_back(farm: &Farm<'_>) {
    let mut documents = Vec::new();
    for (name, list) in LISTS {
        let fed = upload(farm, name, list).await;
        assert!(fed["change_id"].is_string(), "{fed}");
        documents.push(text(&fed, "document_id"));
    }
    let (name, list) = LISTS[0];
    upload(farm, name, &format!("{list}\nCH 120.1234.7777.2;Nora;BV")).await;
    let again = json!({"file_name": "adressen.csv", "size": LISTS[1].1.len(), "sha256": Digest::of(LISTS[1].1)});
    farm.call(farm.owner("POST /owner/uploads").json(again)).await;
    read(farm, &documents[0]).await;

    for id in documents.iter().rev() {
        farm.call(farm.owner(&format!("DELETE /owner/documents/{id}?versions=all&yes=true"))).await;
    }
    let holds = farm.call(farm.owner("GET /owner/holds")).await;
    let hold = json!({"name": holds["items"][0]["name"]});
    farm.call(farm.owner("POST /owner/holds/confirm").json(hold)).await;
    let last = text(&farm.call(farm.owner("GET /owner/changes")).await["items"][0], "id");
    farm.call(farm.owner(&format!("GET /owner/changes/{last}"))).await;
    farm.call(farm.owner(&format!("POST /owner/changes/{last}/undo")).json(json!({}))).await;
}

async fn read(farm: &Farm<'_>, old_version: &str) {
    farm.call(farm.agent("GET /tables")).await;
    farm.call(farm.agent("GET /releases")).await;
    farm.call(farm.agent("GET /agenda")).await;
    let sql = json!({"sql": "SELECT count(*) FROM animals"});
    farm.call(farm.agent("POST /query").json(sql)).await;
    let narrow = json!({"name": "papers", "scopes": ["documents.read"]});
    let token = text(&farm.call(farm.owner("POST /owner/tokens").json(narrow)).await, "token");
    farm.call(Request::new(&token, &format!("GET /documents/{old_version}"))).await;
}

/// The upload's state once its records have changed.
pub async fn upload(farm: &Farm<'_>, name: &str, list: &str) -> Value {
    let accepted = farm.call(farm.upload(name, list).await).await;
    loop {
        let state = farm.call(farm.owner(&format!("GET {}", text(&accepted, "poll")))).await;
        match state["status"].as_str() {
            Some("queued" | "running") => farm.deployment.work().await,
            _ => return state,
        }
    }
}
