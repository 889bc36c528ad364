//! What holds with each provider.

use serde_json::{Value, json};

use super::provider::{INPUT_TOKENS, KEY, OUTPUT_TOKENS, Protocol, Provider, Step, call, say};
use super::{Scene, search};
use crate::harness::{QUESTION, column, text};

const WRITTEN: &str = "Die Klauenpflege beim Milchvieh machen wir 2 Mal pro Jahr [1].";
const ANSWER: &str = "Die Klauenpflege beim Milchvieh machen wir 2 Mal pro Jahr. [1]";
const QUOTE: &str = "Beim Milchvieh machen wir die Klauenpflege zweimal pro Jahr. [1]";
/// It is not told as a question on a release.
const RELEASE: &str = "Der Käser drängelt wegen Bella, wann nimmt er sie?";

async fn with_each_provider(test: impl AsyncFn(Scene, Protocol)) {
    for protocol in Protocol::ALL {
        test(Scene::new(protocol).await, protocol).await;
    }
}

#[tokio::test]
async fn a_supported_answer_leaves_with_its_source_and_its_tokens_are_recorded() {
    with_each_provider(async |scene, _| {
        let before = scene.farm.spent().await;
        let answer = scene.ask(QUESTION, [search(), say(WRITTEN)]).await;
        assert_eq!((&answer["answer"], &answer["refused"]), (&json!(ANSWER), &json!(false)));
        assert_eq!(column(&answer["sources"], "file_name"), ["klauen.md"]);

        let first = &scene.model.seen()[0];
        assert_eq!(first.tools, ["search", "read", "query", "tables", "releases", "agenda"]);
        assert!(!first.system.contains("Klauenpflege"));
        let usage = scene.usage().await;
        assert_eq!(usage["credits"], before + 1);
        assert_eq!(usage["input_tokens"], 2 * INPUT_TOKENS);
        assert_eq!(usage["output_tokens"], 2 * OUTPUT_TOKENS);
    })
    .await;
}

#[tokio::test]
async fn the_results_of_two_calls_in_one_turn_go_back_in_one_message() {
    with_each_provider(async |scene, _| {
        let count = json!({"sql": "SELECT count(*) AS n FROM animals"});
        let calls =
            Step::Call(vec![("search", json!({"query": "Klauenpflege"})), ("query", count)]);
        scene.ask(QUESTION, [calls, say(WRITTEN)]).await;
        let results = scene.model.seen()[1].results();
        assert_eq!(results[0]["sources"][0]["source"], 1);
        assert_eq!(results[1]["sources"], json!([{"source": 2, "text": "1 rows\n- n: 3"}]));
    })
    .await;
}

#[tokio::test]
async fn at_the_turn_limit_the_closing_request_still_declares_the_tools() {
    with_each_provider(async |scene, _| {
        let answer =
            scene.ask(QUESTION, [search(), search(), search(), search(), say(WRITTEN)]).await;
        assert_eq!(answer["answer"], ANSWER);
        let closing = scene.model.seen().pop().unwrap();
        assert_eq!((closing.tools.len(), &closing.results()[0]["rounds_left"]), (6, &json!(0)));

        let answer = scene.ask(QUESTION, [(); 5].map(|()| search())).await;
        assert_eq!(answer["refused"], true);
    })
    .await;
}

#[tokio::test]
async fn a_tool_that_fails_with_an_empty_message_gives_the_model_an_error_with_text() {
    use senn_model::{Conversation, Message, Tool};
    for protocol in Protocol::ALL {
        let (provider, clock) = (Provider::start(protocol).await, senn_core::Clock::system());
        let model = provider.model(&clock).unwrap();
        let deadline = clock.now() + senn_core::limits::REQUEST_TIME;
        let schema = json!({"type": "object"});
        let mut conversation = Conversation {
            system: "Answer.".into(),
            messages: vec![Message::User(QUESTION.into())],
            tools: vec![Tool { name: "search", description: "Searches.".into(), schema }],
            max_tokens: 10,
        };
        provider.will([search(), say("Gut.")]);
        let turn = model.reply(&conversation, deadline).await.unwrap();
        let result = turn.calls[0].result(Err(" ".into()));
        conversation.messages.extend([Message::Model(turn), Message::Results(vec![result])]);
        assert_eq!(model.reply(&conversation, deadline).await.unwrap().text, "Gut.");
        assert_eq!(provider.seen()[1].messages[2].results[0].1, "The tool failed.");
    }
}

#[tokio::test]
async fn malformed_calls_get_errors_and_the_model_may_try_again() {
    with_each_provider(async |scene, _| {
        let malformed = Step::Call(vec![
            ("search", json!("{\"query\": \"Klau")),
            ("functions.erase all", json!({})),
            ("query", json!({"sql": "SELECT horns FROM animals"})),
            ("read", json!({"file_name": "fehlt.md"})),
            ("releases", json!({"animal": "Zenzi"})),
            ("search", json!({"query": 7})),
            ("search", json!({"query": "one call too many"})),
        ]);
        let answer = scene.ask(QUESTION, [malformed, search(), say(WRITTEN)]).await;
        assert_eq!(answer["answer"], ANSWER);
        let errors = column(&Value::from(scene.model.seen()[1].results()), "error");
        let causes = [
            "`query`",
            "no such tool",
            "horns",
            "No file",
            "No animal",
            "expected a string",
            "6 calls",
        ];
        assert_eq!(errors.len(), causes.len());
        for (error, cause) in errors.iter().zip(causes) {
            assert!(error.contains(cause), "{error}");
        }
    })
    .await;
}

#[tokio::test]
async fn an_invented_citation_does_not_leave() {
    with_each_provider(async |scene, _| {
        let invented = say(&WRITTEN.replace("[1]", "[7]"));
        let answer = scene.ask(QUESTION, [search(), invented.clone(), invented]).await;

        assert_eq!(answer["refused"], true);
        assert!(scene.model.seen()[2].messages[4].texts[0].contains("[7]"));
        assert_eq!(scene.usage().await["input_tokens"], 3 * INPUT_TOKENS);
    })
    .await;
}

#[tokio::test]
async fn a_release_date_from_the_wrong_treatment_does_not_leave() {
    with_each_provider(async |scene, _| {
        let peek = call("query", json!({"sql": "SELECT animal, milk_release_date FROM work_items ORDER BY done_date DESC LIMIT 1"}));
        let [first, second] = ["Bella ist ab 12.01.2027 frei [1].", "Ab 12.01.2027 darf er ihre Milch in den Tank nehmen [1]."].map(say);
        let answer = scene.ask(RELEASE, [peek, first, second]).await;
        assert_eq!(answer["refused"], true, "{answer}");
        let release = call("releases", json!({"animal": "Bella", "products": ["milk"]}));
        let answer = scene.ask(RELEASE, [release, say("Ab dem 12. Januar 2027 [1].")]).await;
        let sentence = &scene.model.seen()[1].results()[0]["sources"][0]["text"];
        assert_eq!(&answer["answer"], sentence);
        assert!(text(sentence).contains("frei ab 27.01.2027"), "{sentence}");
        assert_eq!(column(&answer["sources"], "title"), ["Bella", "Euterentzündung"]);
    })
    .await;
}

#[tokio::test]
async fn a_turn_that_stops_for_any_other_reason_is_not_used() {
    with_each_provider(async |scene, protocol| {
        let (reasons, errors): (_, &[_]) = match protocol {
            Protocol::Bedrock => (
                "max_tokens model_context_window_exceeded content_filtered guardrail_intervened \
                 malformed_model_output malformed_tool_use new_reason",
                &[
                    (400, "Input is too long for requested model."),
                    (424, "Model produced invalid sequence as part of ToolUse."),
                ],
            ),
            Protocol::Anthropic => (
                "max_tokens model_context_window_exceeded refusal pause_turn new_reason",
                &[(400, "prompt is too long: 200001 tokens")],
            ),
            Protocol::OpenAi => (
                "length content_filter function_call new_reason",
                &[(400, "exceed_context_size_error"), (500, "error parsing tool call: raw='{'")],
            ),
        };
        let stops = reasons.split(' ').map(|reason| Step::Say(WRITTEN.into(), Some(reason)));
        for step in stops.chain(errors.iter().map(|&(status, text)| Step::Fail(status, text))) {
            let answer = scene.ask(QUESTION, [search(), step]).await;
            assert_eq!([&answer["by_model"], &answer["model_failed"]], [false, true]);
        }
    })
    .await;
}

#[tokio::test]
async fn throttling_and_a_passing_fault_are_retried() {
    with_each_provider(async |scene, _| {
        let steps = [Step::Throttle(0), search(), Step::Fail(503, "Down."), say(WRITTEN)];
        assert_eq!(scene.ask(QUESTION, steps).await["answer"], ANSWER);
    })
    .await;
}

#[tokio::test]
async fn in_an_outage_the_answer_is_that_without_a_model_and_says_so() {
    with_each_provider(async |scene, protocol| {
        let before = scene.farm.spent().await;
        let elsewhere = Provider::start(protocol).await;
        let cases = [
            vec![Step::Throttle(60)],
            vec![Step::Fail(500, KEY), Step::Garble, Step::Fail(503, KEY)],
            vec![search(), Step::Fail(403, KEY)],
            vec![Step::Redirect(format!("{}/messages", elsewhere.url))],
        ];
        for steps in &cases {
            scene.model.will(steps.clone());
            let answer = scene.agent.ask(QUESTION).await.ok();

            assert_eq!(
                [&answer["answer"], &answer["model_failed"], &answer["by_model"]],
                [&json!(QUOTE), &json!(true), &json!(false)]
            );
            assert_eq!(scene.model.seen().len(), steps.len());
        }
        assert!(elsewhere.seen().is_empty());
        assert_eq!(
            scene.ask("Wie funktioniert ein Vulkan?", [Step::Fail(403, KEY)]).await["refused"],
            true
        );
        assert_eq!(scene.farm.spent().await, before + cases.len() as i64, "the refusal is free");
    })
    .await;
}

#[tokio::test]
async fn a_model_that_never_answers_is_done_without_in_time() {
    with_each_provider(async |scene, _| {
        scene.model.will([Step::Hang]);
        let reply = scene.agent.ask(QUESTION).spawn();
        scene.model.until_asked().await;
        scene.world.advance(24);
        let answer = reply.await.ok();
        assert_eq!((&answer["answer"], &answer["model_failed"]), (&json!(QUOTE), &json!(true)));
    })
    .await;
}
