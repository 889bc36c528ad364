//! An index whose text stays in the store until it is read.

use serde_json::{Value, json};

use crate::harness::{Client, Fault, NOTE, QUESTION, World};

const DOUBT: &str = "Quitte hat heute Fieber und wurde mit Penicillin behandelt.";
const DEADLINE: &str = "Die Einsprache ist bis 30. November 2099 einzureichen.";

async fn replies(client: impl Fn() -> Client) -> Vec<Value> {
    let mut replies = Vec::new();
    for path in ["/search?q=Klauenpflege", "/releases?animal=Quitte", "/agenda?to=2099-12-31"] {
        replies.push(client().get(path).await.ok());
    }
    for question in [QUESTION, "Darf ich die Milch von Quitte liefern?"] {
        replies.push(client().ask(question).await.ok()["answer"].clone());
    }
    replies
}

#[tokio::test]
async fn a_cold_instance_reads_a_large_index_in_part_and_says_the_same() {
    let (world, farm) = World::with_farm().await;
    farm.import_small_farm().await;
    let mut random = fastrand::Rng::with_seed(1);
    for (name, text) in [("klauen.md", NOTE), ("notiz.md", DOUBT), ("brief.md", DEADLINE)] {
        farm.agent.ingest(name, text).await;
    }
    farm.owner.feed("hof.xlsx", include_bytes!("../formats/files/hof.xlsx"), json!({})).await;
    for number in 0..9 {
        let word = |_| (0..24).map(|_| random.lowercase()).chain([' ']).collect::<String>();
        let filler: String = (0..11_000).map(word).collect();
        farm.agent.ingest(&format!("{number}.md"), &filler).await;
    }
    farm.owner.post("/owner/reindex", json!({})).await.ok();
    world.work().await;

    let mut warm = Vec::new();
    for _ in 0..2 {
        warm = replies(|| farm.agent.clone()).await;
    }
    for (reply, part) in warm.iter().zip(["zweimal", "Fieber", "Einsprache", "zweimal", "Fieber"]) {
        assert!(reply.to_string().contains(part), "{reply}");
    }
    assert_eq!(replies(|| farm.agent.at(&world.instance())).await, warm);

    // Hiding the workbook's sheet of animals from this token takes the workbook's text.
    let narrow = farm.owner.create_token(json!({"scopes": ["ask", "documents.read"]})).await.1;
    assert_eq!(narrow.at(&world.instance()).ask(QUESTION).await.ok()["answer"], warm[3]);

    let cold = world.instance();
    let fetches = || cold.wire.take_calls().iter().filter(|call| *call == "S3 GET").count();
    farm.agent.at(&cold).ask("Wie viele Kühe habe ich?").await.ok();
    fetches();
    let lost = cold.wire.trap(Fault::Lost, "S3 GET", "segments");
    let spent = farm.spent().await;
    farm.agent.at(&cold).ask(QUESTION).await.problem(503, "unavailable");
    assert_eq!(farm.spent().await, spent, "text that cannot be fetched is no refusal");
    drop(lost);
    fetches();
    for expected in [1, 0] {
        assert_eq!(farm.agent.at(&cold).ask(QUESTION).await.ok()["answer"], warm[3]);
        assert_eq!(fetches(), expected);
    }
}
