use serde_json::Value;

use crate::harness::{Client, Deployment, NOTE, column, text};

async fn passages(agent: &Client, words: &str) -> Vec<Value> {
    agent.get("/search").query("q", words).await.ok()["items"].as_array().unwrap().clone()
}

#[tokio::test]
async fn words_are_found_in_other_spellings_and_forms() {
    let agent = Deployment::open().farm().await.agent;
    let id = agent.ingest("pacht.md", "Kündigung, Straße, Größe").await;
    for word in ["Kuendigung", "kündigen", "Strasse", "Grösse"] {
        assert_eq!(agent.found(word).await, [id.as_str()], "{word}");
    }
}

#[tokio::test]
async fn a_compound_cites_its_parts_and_not_a_word_that_only_looks_like_it() {
    let agent = Deployment::open().farm().await.agent;
    let id = agent.ingest("a.md", "Die Pflege der Klauen ist im März fällig.").await;
    agent.ingest("b.md", "Die Klausurprüfung ist im April fällig.").await;
    let answer = agent.ask("Wann ist die Klauenpflege fällig?").await.ok();
    assert_eq!(column(&answer["sources"], "document_id"), [id.as_str()], "{answer}");
    assert_eq!(agent.found("Klauenpflege").await, [id]);
}

#[tokio::test]
async fn a_byte_order_mark_or_crlf_gives_the_same_passages() {
    let agent = Deployment::open().farm().await.agent;
    let note = format!("{NOTE}Dazu kommt der Klauenpfleger.\n");
    agent.ingest("a.md", &note).await;
    agent.ingest("b.md", &format!("\u{feff}{note}")).await;
    agent.ingest("c.md", &note.replace('\n', "\r\n")).await;

    let found = passages(&agent, "Klauenpflege").await;
    assert_eq!(found.len(), 3);
    for passage in &found {
        assert_eq!(passage["heading"], "Klauenpflege");
        assert_eq!(passage["text"], found[0]["text"]);
    }
}

#[tokio::test]
async fn a_heading_and_its_one_short_sentence_are_one_passage() {
    let agent = Deployment::open().farm().await.agent;
    agent.ingest("notiz.md", "# Silowalze\n\nSteht bei Meiers.\n").await;
    let found = passages(&agent, "Silowalze").await;
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["heading"], "Silowalze");
    assert!(text(&found[0]["text"]).contains("Steht bei Meiers."));
}

#[tokio::test]
async fn a_law_answers_for_a_rule_and_only_the_farms_own_papers_for_a_fact() {
    let agent = Deployment::open().farm().await.agent;
    let law = "# Verordnung über Seuchen\n\n## Art. 1 Impfung\n\nDie Schafe werden im Frühling \
        geimpft.\n\n## Art. 2 Beiträge\n\nDer Kanton zahlt die Beiträge bis am 10. November aus.";
    agent.ingest("seuchen.md", law).await;
    let contract = "# Pachtvertrag\n\n## Art. 1 Zins\n\nDer Pachtzins wurde am 3. Mai 2020 erhöht.";
    agent.ingest("pacht.md", contract).await;

    let answer = agent.ask("Wurden die Schafe geimpft?").await.ok();
    assert!(
        answer["refused"] == true && text(&answer["answer"]).contains("nur Vorschriften"),
        "{answer}"
    );
    for (question, said) in [
        ("Müssen die Schafe geimpft werden?", "im Frühling"),
        ("Wann zahlt der Kanton die Beiträge aus?", "10. November"),
        ("Wann wurde der Pachtzins erhöht?", "3. Mai 2020"),
    ] {
        let answer = agent.ask(question).await.ok();
        assert!(text(&answer["answer"]).contains(said), "{question}: {answer}");
    }
}
