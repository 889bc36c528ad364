//! The CLI's commands, from their start to their exit, with warm functions and workers behind them.

use std::fs;
use std::sync::Arc;

use axum::Router;
use axum::serve::ListenerExt;
use bytes::Bytes;
use http::{HeaderMap, Method, Response, Uri};
use senn_store::Queue;
use tempfile::TempDir;
use tokio::net::TcpListener;

use crate::deployment::Deployment;
use crate::request::{Request, text};
use crate::stage::{Cost, Stage};
use crate::tables::{figure, millis, row, table};
use crate::workers::FullFarm;
use crate::{invented, server};

const RUNS: usize = 3;
/// `?` stands for a question, and `*` for a new name.
const COMMANDS: [&str; 10] = [
    "ask ?",
    "search ?",
    "research ?",
    "upload note.md",
    "documents list",
    "import animals animals.csv",
    "export work-items",
    "token create * --all-scopes",
    "token list",
    "usage",
];

pub async fn measure(stage: &Stage, [usual, large]: &[FullFarm<'_>; 2]) {
    let url = serve_api(stage.deployment.clone()).await;
    let commands = async {
        table("CLI", &["ms", "store calls", "kB", "slow: ms", "10×: ms"]);
        for command in COMMANDS {
            let cost = run(stage, &url, usual, command).await;
            let slow = stage.port.slowly(run(stage, &url, usual, command)).await;
            let grown = run(stage, &url, large, command).await;
            let (calls, bytes) = (format!("{:.0}", cost.calls), figure(cost.kilobytes));
            let words = command.split(' ').take_while(|word| !word.contains(['?', '*', '.']));
            let label = format!("`senn {}`", words.collect::<Vec<_>>().join(" "));
            row(&label, &[millis(cost.time), calls, bytes, millis(slow.time), millis(grown.time)]);
        }
    };
    let work_on = async |queue| loop {
        stage.deployment.work_on(queue).await;
    };
    tokio::select! {
        () = commands => {}
        () = work_on(Queue::Training) => {}
        () = work_on(Queue::Research) => {}
    }
}

async fn run(stage: &Stage, url: &str, full: &FullFarm<'_>, command: &str) -> Cost {
    let (folder, mut costs) = (TempDir::new().unwrap(), Vec::new());
    fs::write(folder.path().join("animals.csv"), &full.animals_file).unwrap();
    for question in &full.questions[..=RUNS] {
        let note = invented::document(&mut fastrand::Rng::new()).content;
        fs::write(folder.path().join("note.md"), note).unwrap();
        let mut senn = server::senn(folder.path());
        senn.env("SENN_URL", url).env("SSL_CERT_FILE", stage.port.certificate());
        senn.env("SENN_TOKEN", &full.farm.token).env("SENN_OWNER_KEY", &full.farm.owner_key);
        senn.args(command.split(' ').map(|word| match word {
            "?" => question.clone(),
            "*" => fastrand::u64(..).to_string(),
            word => word.into(),
        }));
        let run_to_its_end = async {
            let output = tokio::task::spawn_blocking(move || senn.output()).await.unwrap();
            assert!(output.as_ref().is_ok_and(|it| it.status.success()), "{command}: {output:?}");
        };
        costs.push(stage.traffic_of(run_to_its_end).await);
    }
    Cost::usual(&costs[1..])
}

/// Stands in for API Gateway, and returns its URL.
async fn serve_api(deployment: Arc<Deployment>) -> String {
    let forward = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
        let request = Request::new("", &format!("{method} {uri}"));
        let mut event = request.v2("$default");
        event["body"] = str::from_utf8(&body).unwrap().into();
        for (name, value) in &headers {
            event["headers"][name.as_str()] = value.to_str().unwrap().into();
        }
        let reply = deployment.invoke(deployment.function_for(&request), &event).await;
        let status = reply["statusCode"].as_u64().unwrap() as u16;
        let response = Response::builder().status(status);
        let response = response.header("content-type", text(&reply["headers"], "content-type"));
        response.body(text(&reply, "body")).unwrap()
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    tokio::spawn(axum::serve(listener, Router::new().fallback(forward)).into_future());
    url
}
