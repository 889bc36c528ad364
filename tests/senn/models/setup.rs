//! Choosing a model with `senn serve`.

use tempfile::TempDir;

use super::provider::{KEY, Protocol, Provider, Step, say};
use crate::cli::Shell;
use crate::harness::{QUESTION, Server, senn};

#[test]
fn settings_that_cannot_work_or_are_unsafe_stop_the_start() {
    let aws = [("AWS_ACCESS_KEY_ID", "test"), ("AWS_SECRET_ACCESS_KEY", "test")];
    let london = [aws[0], aws[1], ("AWS_REGION", "eu-west-2")];
    let key = [("SENN_MODEL_KEY", KEY)];
    let cases: [(&str, &[_], &str); 7] = [
        ("gpt", &[], "openai:NAME"),
        ("bedrock", &aws, "AWS_REGION"),
        ("bedrock", &london, "would leave Switzerland and the EU"),
        ("anthropic:m", &[], "SENN_MODEL_KEY"),
        ("openai:m", &key, "URL"),
        ("openai:m --model-url http://model.invalid/v1", &key, "unencrypted"),
        ("openai:m --model-url https://me:hidden@model.invalid/v1", &[], "no password"),
    ];
    for (model, variables, advice) in cases {
        let folder = TempDir::new().unwrap();
        let mut command = senn();
        command.args(["serve", "--port", "0", "--data-dir"]).arg(folder.path()).arg("--model");
        let output = command.args(model.split(' ')).envs(variables.to_vec()).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(advice), "{model}: {said}");
        assert!(!said.contains(KEY) && !said.contains("hidden"), "{said}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_server_asks_its_model_and_logs_neither_key_nor_text() {
    let provider = Provider::start(Protocol::Anthropic).await;
    let flags = ["--model", Protocol::Anthropic.choice(), "--model-url", &provider.url];
    let server = Server::start_with(&flags, &[("SENN_MODEL_KEY", KEY)]);
    let agent = server.client("SENN_TOKEN");

    provider.will([Step::Fail(401, KEY), say("Erfunden [99]."), say("Erfunden.")]);
    assert_eq!(agent.ask(QUESTION).await.ok()["model_failed"], true);
    agent.ask(QUESTION).await.ok();
    assert_eq!(provider.seen().len(), 3);
    let log = server.log();
    assert!(log.contains("status 401") && log.contains("uncited"), "{log}");
    assert!(["Erfunden", "Klauen", KEY].iter().all(|secret| !log.contains(secret)), "{log}");
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_fails_on_a_model_whose_every_turn_is_cut_off() {
    let provider = Provider::start(Protocol::OpenAi).await;
    let flags = ["--no-demo", "--model", Protocol::OpenAi.choice(), "--model-url", &provider.url];
    let server = Server::start_with(&flags, &[("SENN_MODEL_KEY", KEY)]);
    provider.will(vec![Step::Say(String::new(), Some("length")); 9]);
    let failure = Shell::beside(&server).failure(&["doctor"], "unhealthy").to_string();
    assert!(failure.contains("These checks failed: model."), "{failure}");
}
