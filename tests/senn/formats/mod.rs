//! Files of each format, from their bytes to their text and their passages.

mod about;
mod docx;
mod failures;
mod html;
mod mail;
mod odt;
mod pdf;
mod pdf_file;
mod pdf_forms;
mod pdf_tables;
mod scans;
mod xlsx;

use std::io::{Cursor, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use senn_ingest::Parser;
use senn_ingest::markdown::{Reading, from_file};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::harness::{Farm, World};

pub async fn send(farm: &Farm, name: &str, file: &[u8]) -> Value {
    let body = json!({"file_name": name, "content_base64": BASE64_STANDARD.encode(file)});
    farm.agent.post("/training", body).await.ok()
}

/// The file's Markdown without empty lines. `¶` stands for the start of a page.
async fn markdown(name: &str, file: &[u8]) -> String {
    let (_world, farm) = World::with_farm().await;
    let id = farm.agent.ready(&send(&farm, name, file).await).await;
    let document = farm.agent.get(&format!("/documents/{id}")).await.ok();
    compact(document["content"].as_str().unwrap())
}

fn compact(markdown: &str) -> String {
    markdown.replace("\n\n", "\n").replace('\u{c}', "¶").trim().into()
}

/// One that finds no tesseract, so that it reads the same on every machine.
fn parser() -> Parser {
    Parser { tesseract: "/nonexistent/tesseract".into(), ..Parser::new(env!("CARGO_BIN_EXE_senn")) }
}

/// All that is read of a file, with its Markdown as [`markdown`] gives it.
async fn reading(name: &str, file: &[u8]) -> Reading {
    let reading = from_file(&parser(), name, file.to_vec().into()).await.unwrap().unwrap();
    Reading { markdown: compact(&reading.markdown), ..reading }
}

/// The page and the text of the passage that best matches `words`.
async fn found(name: &str, file: &[u8], words: &str) -> (Option<u64>, String) {
    let (_world, farm) = World::with_farm().await;
    farm.agent.ready(&send(&farm, name, file).await).await;
    let hit = &farm.agent.get("/search").query("q", words).await.ok()["items"][0];
    (hit["page"].as_u64(), hit["text"].as_str().unwrap().into())
}

/// An Office file. The first part is the main one.
pub fn office(parts: &[(&str, &str)]) -> Vec<u8> {
    let main = format!(
        r#"<Relationships><Relationship Id="r" Target="{}" Type="{}"/></Relationships>"#,
        parts[0].0,
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument",
    );
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts.iter().chain([&("_rels/.rels", main.as_str())]) {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
