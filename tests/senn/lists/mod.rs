//! A farm's lists, from their upload to records, queries and releases. A world's day is 15.01.2027.

mod agenda;
mod calendar;
mod console;
mod feeding;
mod milder;
mod notes;
mod queries;
mod questions;
mod releases;
mod scopes;
mod sheets;
mod writing;

use serde_json::{Value, json};

use crate::harness::{Call, Client, Farm, World, column, text};

pub const HERD: &str = "Ohrmarken-Nr.;Name;Kategorie;Geb.-Datum;Hörner\n\
    CH 120.1234.5678.9;Bella;Kuh;04.03.2020;ja\nCH 120.1234.4150.1;Flora;Kuh;01.12.2021;nein\n\
    CH 120.5566.7788.1;Zoé;Kuh;09.09.2019;nein\n";
pub const JOURNAL: &str = "Datum;Tier;Grund;Mittel;Karenzfrist Milch;Karenzfrist Fleisch\n\
    13.01.2027;Bella;Euterentzündung;Euterol;5;10\n02.03.2025;alle Gusti;Würmer;Wurmex;;28\n";
/// It has the sheets "Kühe", which feeds the animals, and "Silo".
const WORKBOOK: &[u8] = include_bytes!("../formats/files/hof.xlsx");

async fn farm_with(files: &[(&str, &str)]) -> (World, Farm) {
    let (world, farm) = World::with_farm().await;
    for (name, file) in files {
        farm.owner.upload(name, file).await;
    }
    (world, farm)
}

async fn treated_farm() -> (World, Farm) {
    farm_with(&[("tiere.csv", HERD), ("journal.csv", JOURNAL)]).await
}

fn query(agent: &Client, sql: &str) -> Call {
    agent.post("/query", json!({"sql": sql}))
}

async fn rows(agent: &Client, sql: &str) -> Value {
    query(agent, sql).await.ok()["rows"].take()
}

async fn names(farm: &Farm, path: &str) -> Vec<String> {
    column(&farm.agent.get(path).await.ok()["items"], "name")
}

async fn answer(agent: &Client, question: &str) -> String {
    text(&agent.ask(question).await.ok()["answer"])
}

async fn milk(agent: &Client, animal: &str) -> Value {
    agent.get("/releases").query("animal", animal).await.ok()["items"][0]["verdicts"][0].take()
}
