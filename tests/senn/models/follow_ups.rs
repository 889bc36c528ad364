use serde_json::{Value, json};

use super::provider::{Protocol, call, say};
use super::{Scene, small_farm};
use crate::harness::{QUESTION, text};

const BORN: &str = "Wann wurde Bella geboren?";

#[tokio::test]
async fn a_follow_up_with_one_meaning_is_answered_and_says_how_it_was_understood() {
    let (_, farm) = small_farm().await;
    let note = "# Klauen der Schafe\n\nBei Schafen machen wir die Klauenpflege einmal pro Jahr.";
    farm.owner.upload("schafe.md", note).await;
    let cases = [
        (BORN, "und ihre Mutter?", "Mutter", "Flora"),
        (BORN, "Wann wurde sie zuletzt behandelt?", "Bella", "10.01."),
        (BORN, "Und Flora?", "Flora", "02.02.2017"),
        (BORN, "was ist mit Wolke", "Wolke", "04.04.2024"),
        ("Wer ist die Mutter von Bella?", "Wann wurde sie geboren?", "Flora", "02.02.2017"),
        (QUESTION, "und bei Schafen?", "Schafen", "einmal"),
        ("Wie viele Kühe haben wir?", "Und Schafe?", "Schafe", "1"),
        ("Wie viele Tiere haben wir?", "Wie viele davon sind Kühe?", "Kühe", "2"),
        ("Ab wann ist die Milch von Bella frei?", "und das Fleisch?", "Fleisch", "nicht sicher"),
    ];
    for (first, second, meaning, fact) in cases {
        let earlier = farm.agent.ask(first).await.ok();
        let answer = farm.agent.ask_after(&earlier, second).await.ok();
        let written = text(&answer["answer"]);
        let (understood, rest) = written.split_once('\n').unwrap_or_default();
        assert!(
            understood.starts_with("Verstanden als: «")
                && understood.contains(meaning)
                && rest.contains(fact),
            "{second}: {written}"
        );
        assert_eq!(answer["refused"], false);
    }
}

#[tokio::test]
async fn a_follow_up_that_could_mean_several_things_is_refused() {
    let (_, farm) = small_farm().await;
    let cases = [
        (BORN, "und wo?"),
        (BORN, "und bei Schafen?"),
        (QUESTION, "und im Winter?"),
        (QUESTION, "Und ohne Schafe?"),
        (QUESTION, "Wann wurde sie geboren?"),
        (QUESTION, "Sag mal, wann wurde sie geboren?"),
        (QUESTION, "Warum?"),
        (QUESTION, "und"),
    ];
    for (first, second) in cases {
        let earlier = farm.agent.ask(first).await.ok();
        let answer = farm.agent.ask_after(&earlier, second).await.ok();
        assert!(text(&answer["answer"]).ends_with("vollständig."), "{second}: {answer}");
        assert_eq!((&answer["refused"], &answer["sources"]), (&json!(true), &json!([])));
    }
}

#[tokio::test]
async fn a_whole_question_after_another_is_answered_as_it_is() {
    let (_, farm) = small_farm().await;
    let earlier = farm.agent.ask(BORN).await.ok();
    for question in
        [QUESTION, "Wie viele Kühe haben wir?", "Was ist Dinkel?", "Telefon Treuhänder", "Flora"]
    {
        let alone = farm.agent.ask(question).await.ok();
        assert_eq!(farm.agent.ask_after(&earlier, question).await.ok()["answer"], alone["answer"]);
    }
}

#[tokio::test]
async fn a_message_of_another_token_or_an_expired_one_is_a_free_404() {
    let (world, farm) = small_farm().await;
    let (id, asker) = farm.owner.create_token(json!({})).await;
    let earlier = asker.ask(BORN).await.ok();
    let rotated = farm.owner.rotate_token(&id).await;
    world.advance(24 * 60 * 60 - 1);
    rotated.ask_after(&earlier, "Und Flora?").await.ok();

    let before = farm.spent().await;
    let stranger = world.operator().create_farm().await.agent;
    for other in [&farm.agent, &stranger] {
        other.ask_after(&earlier, "Und Flora?").await.problem(404, "not_found");
    }
    rotated.ask_after(&json!({"message_id": "7"}), "Und Flora?").await.problem(404, "not_found");
    world.advance(1);
    rotated.ask_after(&earlier, "Und Flora?").await.problem(404, "not_found");
    assert_eq!(farm.spent().await, before);
}

#[tokio::test]
async fn messages_expire_and_are_erased_with_their_workspace() {
    let (world, farm) = small_farm().await;
    farm.agent.ask(BORN).await.ok();
    assert!(world.items("MESSAGE#").await[0]["ttl"]["N"].is_string());
    world.operator().delete(&format!("/owner/workspaces/{}", farm.id)).await.ok();
    world.sweep_after(2 * 60 * 60).await;
    assert_eq!(world.items("MESSAGE#").await, Vec::<Value>::new());
}

#[tokio::test]
async fn a_model_gets_a_follow_up_with_the_last_three_exchanges() {
    let scene = Scene::new(Protocol::Bedrock).await;
    let mut earlier = scene.ask(BORN, []).await;
    let whole =
        ["Wann wurde Flora geboren?", "Wann wurde Wolke geboren?", "Wie viele Tiere haben wir?"];
    for question in whole {
        earlier = scene.agent.ask_after(&earlier, question).await.ok();
    }

    let sheep =
        call("query", json!({"sql": "SELECT count(*) FROM animals WHERE species = 'sheep'"}));
    scene.model.will([sheep, say("1 Tier ist ein Schaf [1].")]);
    let answer = scene.agent.ask_after(&earlier, "Wie viele davon sind Schafe?").await.ok();

    assert!(text(&answer["answer"]).starts_with("1 Tier ist ein Schaf."), "{answer}");
    let asked: Value = scene.model.seen()[0].messages[0].texts[0].parse().unwrap();
    assert_eq!(crate::harness::column(&asked["earlier"], "question"), whole);
    // An earlier answer is no source.
    scene.model.will([say("Es sind 3 Tiere [1]."), say("Es sind 3 Tiere.")]);
    assert_eq!(scene.agent.ask_after(&earlier, "und davon?").await.ok()["by_model"], false);
}
