//! Scans and photos, read by a model.

use std::io::Cursor;

use senn_ingest::Parser;
use senn_ingest::markdown::{INSTALL_TESSERACT, tesseract_languages};
use serde_json::{Value, json};

use super::provider::{INPUT_TOKENS, KEY, OUTPUT_TOKENS, Protocol, Provider, Step, say};
use crate::cli::Shell;
use crate::formats::send;
use crate::harness::{Farm, Message, Server, World, text};

const RECEIPT: &[u8] = include_bytes!("../formats/files/bon.png");
const TWO_PAGES: &[u8] = include_bytes!("../formats/files/zwei-seiten.tif");
const PAGE: &str = "Here it is:\n<page># Bon\n\nDas Viehsalz kostet 12.80 Franken.</page>";
const NO_TESSERACT: &str = "/nonexistent/tesseract";

struct Desk {
    world: World,
    farm: Farm,
    model: Provider,
    parser: Parser,
}

impl Desk {
    async fn new(protocol: Protocol, tesseract: &str) -> Self {
        let ((world, farm), model) = (World::with_farm().await, Provider::start(protocol).await);
        let parser = Parser {
            tesseract: tesseract.into(),
            model: model.model(world.store.clock()).map(Into::into),
            ..Parser::new(env!("CARGO_BIN_EXE_senn"))
        };
        Self { world, farm, model, parser }
    }

    async fn work(&self) {
        let event = Message::event(&self.world.take_messages().await);
        Box::pin(senn_ingest::work(&self.world.store, &self.parser, event)).await;
    }

    /// The document after one attempt, in which the model takes exactly these steps.
    async fn read(&self, file: &[u8], steps: Vec<Step>) -> Value {
        self.model.will(steps.clone());
        let accepted = send(&self.farm, "bon.png", file).await;
        self.work().await;
        assert_eq!(self.model.seen().len(), steps.len());
        self.document(&accepted["document_id"]).await
    }

    async fn document(&self, id: &Value) -> Value {
        self.farm.agent.get(&format!("/documents/{}", text(id))).await.ok()
    }

    async fn usage(&self) -> Value {
        let usage = self.farm.owner.get("/owner/usage").await.ok();
        json!([usage["credits"], usage["input_tokens"], usage["output_tokens"]])
    }
}

#[tokio::test]
async fn each_provider_is_shown_each_page_once_and_its_tokens_are_recorded() {
    for protocol in Protocol::ALL {
        let desk = Desk::new(protocol, NO_TESSERACT).await;
        let document = desk.read(TWO_PAGES, vec![say(PAGE), say(PAGE)]).await;
        let content = text(&document["content"]);
        assert!(content.matches("12.80").count() == 2 && !content.contains("Here"), "{content}");
        assert_eq!((&document["recognised"], &document["warnings"]), (&json!(true), &json!([])));
        assert_eq!(desk.model.seen()[0].messages[0].pictures, [(760, 360)]);

        desk.farm.owner.post("/owner/reindex", json!({})).await.ok();
        desk.work().await;
        assert_eq!(desk.document(&document["id"]).await["content"], content);
        assert_eq!(desk.usage().await, json!([1, 2 * INPUT_TOKENS, 2 * OUTPUT_TOKENS]));
    }
}

#[tokio::test]
async fn a_large_photo_is_shrunk_and_what_is_illegible_gets_a_warning() {
    let mut photo = Cursor::new(Vec::new());
    image::GrayImage::new(3000, 300).write_to(&mut photo, image::ImageFormat::Png).unwrap();
    let desk = Desk::new(Protocol::Bedrock, NO_TESSERACT).await;
    let document = desk.read(photo.get_ref(), vec![say("<page>Heu 4[?] kg</page>")]).await;
    assert_eq!(desk.model.seen()[0].messages[0].pictures, [(2576, 258)]);
    assert_eq!(document["warnings"], json!(["The picture is illegible where [?] stands."]));
}

#[tokio::test]
async fn where_the_model_gives_no_page_tesseract_reads_it_or_the_file_fails_and_is_refunded() {
    let is_installed =
        tesseract_languages("tesseract".as_ref()).await.is_some_and(|it| !it.is_empty());
    for tesseract in [NO_TESSERACT].into_iter().chain(is_installed.then_some("tesseract")) {
        let desk = Desk::new(Protocol::OpenAi, tesseract).await;
        for (step, reason) in [
            (Step::Fail(400, "This model takes no images."), "whether it reads images"),
            (say("I see no picture."), "no transcript"),
            (Step::Say(PAGE.into(), Some("length")), "no transcript"),
        ] {
            let document = desk.read(RECEIPT, vec![step]).await;
            if tesseract == NO_TESSERACT {
                let error = text(&document["error"]);
                assert!(error.contains(reason) && error.ends_with(INSTALL_TESSERACT), "{error}");
            } else {
                assert!(
                    text(&document["content"]).contains("| Weidedraht | 46.90 |"),
                    "{document}"
                );
            }
        }
        let credits = if tesseract == NO_TESSERACT { 0 } else { 3 };
        assert_eq!(desk.usage().await, json!([credits, 2 * INPUT_TOKENS, 2 * OUTPUT_TOKENS]));
    }
}

#[tokio::test]
async fn without_tesseract_a_file_waits_for_a_busy_model_but_not_for_ever() {
    for (last, step, said) in
        [(say(PAGE), "ready", "12.80"), (Step::Throttle(600), "failed", "later")]
    {
        let desk = Desk::new(Protocol::Anthropic, NO_TESSERACT).await;
        let id = desk.read(RECEIPT, vec![Step::Throttle(600)]).await["id"].take();
        for step in [Step::Throttle(600), Step::Throttle(600), last] {
            assert_eq!(desk.document(&id).await["error"], Value::Null);
            desk.model.will([step]);
            desk.world.sweep_after(600).await;
            desk.work().await;
        }
        let document = desk.document(&id).await;
        assert!(
            document["processing_step"] == step && document.to_string().contains(said),
            "{document}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_server_shows_pictures_to_its_model_and_sources_say_that_they_were_recognised() {
    let provider = Provider::start(Protocol::Anthropic).await;
    let flags =
        ["--no-demo", "--model", Protocol::Anthropic.choice(), "--model-url", &provider.url];
    let mut server =
        Server::start_with(&flags, &[("SENN_MODEL_KEY", KEY), ("PATH", "/nonexistent")]);
    assert!(!server.greeting().contains(INSTALL_TESSERACT));
    provider.will([say(PAGE)]);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bon.png");
    std::fs::write(&file, RECEIPT).unwrap();
    Shell::beside(&server).data(&["upload", file.to_str().unwrap()]);

    server.restart(&["--no-demo"]);
    assert!(server.greeting().contains(INSTALL_TESSERACT));
    let shell = Shell::beside(&server);
    for command in ["ask", "research"] {
        let shown = shell.text(&[command, "Was kostet das Viehsalz?"]);
        assert!(shown.contains("12.80") && shown.contains("recognised in a picture"), "{shown}");
    }
    let checks = shell.data(&["doctor"]);
    let scans =
        checks["Items"].as_array().unwrap().iter().find(|it| it["Name"] == "scans").unwrap();
    assert!(scans["Status"] == "warning" && text(&scans["Detail"]).ends_with(INSTALL_TESSERACT));
}
