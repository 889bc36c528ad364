use std::fs;
use std::io::{Cursor, read_to_string};

use senn_core::Digest;
use serde_json::{Value, json};

use crate::cli::Shell;
use crate::harness::{Deployment, Farm, NOTE, QUESTION, Server, column};
use crate::keeping::workspace::{fill, gateway_view, view};

fn shell(deployment: &Deployment, farm: &Farm) -> Shell {
    super::shell(deployment).with("SENN_OWNER_KEY", farm.owner.secret())
}

/// The totals and the days of a ledger.
async fn usage(farm: &Farm, ledger: &str) -> Value {
    let mut usage = farm.owner.get("/owner/usage").query("ledger", ledger).await.ok();
    usage["tokens"].take();
    usage
}

#[tokio::test]
async fn a_workspace_goes_to_a_laptop_and_back_and_is_the_same_but_for_its_secrets() {
    let deployment = Deployment::open();
    let farm = deployment.farm().await;
    let filled = fill(&farm).await;
    let (before, report) = (view(&farm.agent).await, farm.agent.get(&filled.report).await.ok());
    let (spent, tokens) = (usage(&farm, "own").await, farm.owner.get("/owner/tokens").await.ok());
    let away = shell(&deployment, &farm);
    assert_eq!(away.data(&["backup", "hof.zip"])["Documents"], 5);

    let (laptop, file) = (Server::start(&["--no-demo"]), away.path("hof.zip"));
    let local = Shell::elsewhere().with("SENN_DATA_DIR", laptop.data_dir().to_str().unwrap());
    let file = file.to_str().unwrap();
    local.data(&["restore", file]);
    fs::remove_file(file).unwrap();
    local.data(&["backup", file]);

    let copy = deployment.farm().await;
    let restored = shell(&deployment, &copy)
        .with("SENN_OPERATOR_KEY", deployment.operator.secret())
        .data(&["restore", file]);
    assert_eq!((copy.spent().await, usage(&copy, "restored").await), (0, spent));
    assert_eq!(copy.agent.get(&filled.report).await.ok(), report);
    assert_eq!(view(&copy.agent).await, before);
    assert_eq!(gateway_view(&copy.owner).await, gateway_view(&farm.owner).await);
    let listed = copy.owner.get("/owner/tokens").await.ok();
    assert_eq!(listed["items"].as_array().unwrap()[..5], tokens["items"].as_array().unwrap()[..]);
    assert_eq!(view(&laptop.farm().await.agent).await["/animals"], before["/animals"]);

    let to_set = json!([
        {"Holder": "asset", "Folder": "Shared", "Name": "KEY", "Settings": ["value"]},
        {"Holder": "server", "Folder": "Shared", "Name": "api", "Settings": ["--header X-Farm"]},
    ]);
    assert_eq!(restored["SecretsToSet"], to_set);
    let (id, old_secret) = filled.capped;
    let to_rotate = column(&restored["TokensToRotate"], "Name");
    assert!(to_rotate.contains(&"capped".into()) && !to_rotate.contains(&"revoked".into()));
    let new_secret = copy.owner.rotate_token(&id).await;
    new_secret.research(QUESTION).await.problem(402, "credits_exhausted");
    let added = new_secret.ingest("neu.md", NOTE).await;
    old_secret.get(&format!("/documents/{added}")).await.problem(404, "not_found");
    let left = copy.owner.get("/owner/usage").await.ok()["tokens"].take();
    let left = left.as_array().unwrap().iter().find(|token| token["token_id"] == id).unwrap();
    assert_eq!(left["credits_left"], 3);

    let again = shell(&deployment, &copy).failure(&["restore", file], "invalid_request");
    assert!(again["Message"].as_str().unwrap().contains("not empty"), "{again}");
}

#[tokio::test]
async fn a_backup_holds_no_secret_and_no_hash_of_one() {
    let deployment = Deployment::open();
    let farm = deployment.farm().await;
    let shell = shell(&deployment, &farm);
    assert_eq!(shell.data(&["backup", "hof.zip"])["Tokens"], 1);
    let mut zip =
        zip::ZipArchive::new(Cursor::new(fs::read(shell.path("hof.zip")).unwrap())).unwrap();
    let all: String =
        (0..zip.len()).map(|at| read_to_string(zip.by_index(at).unwrap()).unwrap()).collect();
    assert!(all.contains("rate_limit"));
    for secret in [farm.owner.secret(), farm.agent.secret()] {
        assert!(!all.contains(secret) && !all.contains(&Digest::of(secret).to_string()));
    }
}

#[tokio::test]
async fn a_damaged_or_truncated_backup_is_refused_before_anything_is_changed() {
    let deployment = Deployment::open();
    let (farm, copy) = (deployment.farm().await, deployment.farm().await);
    farm.agent.ingest("klauen.md", NOTE).await;
    let (saving, restoring) = (shell(&deployment, &farm), shell(&deployment, &copy));
    saving.data(&["backup", "hof.zip"]);
    let whole = fs::read(saving.path("hof.zip")).unwrap();

    for at in [0, 10, whole.len() / 2, whole.len() - 70, whole.len() - 1] {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped[..], &whole[..at]] {
            fs::write(restoring.path("hof.zip"), damaged).unwrap();
            restoring.failure(&["restore", "hof.zip"], "damaged_backup");
        }
    }
    assert_eq!(copy.agent.get("/documents").await.ok()["items"], json!([]));
    assert_eq!(column(&copy.owner.get("/owner/tokens").await.ok()["items"], "id").len(), 1);
}

#[tokio::test]
async fn without_the_operator_key_a_restore_names_its_price_and_asks_first() {
    let deployment = Deployment::open();
    let (farm, copy) = (deployment.farm().await, deployment.farm().await);
    farm.agent.ingest("klauen.md", NOTE).await;
    let (saving, restoring) = (shell(&deployment, &farm), shell(&deployment, &copy));
    let file = restoring.path("hof.zip");
    saving.data(&["backup", file.to_str().unwrap()]);

    let refusal = restoring.failure(&["restore", "hof.zip"], "needs_confirmation");
    assert!(refusal["Message"].as_str().unwrap().contains("1 credit"), "{refusal}");
    restoring.data(&["restore", "hof.zip", "--yes"]);
    assert_eq!((copy.spent().await, copy.agent.found("Klauenpflege").await.len()), (1, 1));
}
