//! Takes every function through all its paths, and holds its calls against its role.
//!
//! Every agent's operation runs with its example. Any other path to the store needs a step here. The
//! test then prints what each role lacks, and what it has to spare. Each step runs with an agent
//! that speaks REST, with one at `/mcp`, and with one at a server of the gateway.

use std::time::Duration;

use senn_core::{Collection, Digest, Prices, Product, Row, agent, limits, owner};
use senn_store::{Claimed, Payer, Queue, ReplayKey, Ticket};
use serde_json::{Value, json};

use crate::aws::account::WORKSPACE_ROLE;
use crate::aws::{Call, OPERATOR_KEY};
use crate::backup;
use crate::console;
use crate::deployment::Deployment;
use crate::examples;
use crate::farm::{Farm, HOOF_CARE, QUESTION};
use crate::feeding;
use crate::gateway;
use crate::iam::{self, Grants};
use crate::repair;
use crate::request::{Request, text};
use crate::writing;

const ONE_PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==";
pub const OVERDUE: Duration = Duration::from_secs(2 * 60 * 60);
pub const HOPELESS: Duration = Duration::from_secs(25 * 60 * 60);

#[tokio::test]
async fn every_call_is_allowed_and_nothing_is_allowed_that_is_never_needed() {
    let mut deployment = Deployment::new().await;
    deployment.open_the_gateway().await;
    for (over_mcp, through_gateway) in [(false, false), (true, false), (true, true)] {
        let new_farm = async |name: &str| {
            let mut farm = Farm { over_mcp, ..Farm::new(&deployment, name).await };
            if through_gateway {
                farm.mcp_path = gateway::create_platform_server(&farm).await;
            }
            farm
        };
        call_the_examples(&new_farm(&format!("Beispiel {over_mcp} {through_gateway}")).await).await;
        let farm = new_farm("Hof").await;
        if through_gateway {
            console::use_every_page(&farm).await;
            gateway::select_tools(&farm).await;
            gateway::bind_and_call(&farm).await;
            gateway::import_and_call(&farm).await;
            gateway::sweep_refreshes(&farm).await;
        }
        ingest_and_read(&farm).await;
        charge_once(&farm).await;
        import_and_export(&farm).await;
        writing::write_to_each_collection(&farm).await;
        writing::subscribe_to_a_calendar(&farm).await;
        feeding::feed_and_take_back(&farm).await;
        take_in_and_reindex(&farm).await;
        research(&farm).await;
        backup::save_and_restore(&farm).await;
        repair::lose_and_repair(&farm).await;
        merge_and_delete(&farm).await;
        sweep_what_is_overdue(&farm).await;
        manage_tokens(&farm).await;
        erase(&farm).await;
    }
    let farm = Farm::new(&deployment, "Alp").await;
    fill_the_knowledge_base(&farm).await;
    rotate_keys(&farm).await;

    let mut faults = Vec::new();
    let succeeded = deployment.succeeded.lock().unwrap().clone();
    let rows = agent::OPERATIONS.iter().chain(owner::OPERATIONS);
    let left_out = rows.filter(|row| !succeeded.contains(row.name));
    faults.extend(left_out.map(|row| format!("the scenario leaves out {}", row.name)));
    for function in deployment.template.functions().into_iter().chain([WORKSPACE_ROLE]) {
        let allowed = iam::allowed(&deployment.template, function);
        let needed = iam::needed(&deployment, function);
        let all_allowed: Grants = allowed.iter().flatten().cloned().collect();
        let all_needed: Grants = needed.iter().flatten().cloned().collect();
        let (lacking, spare) = (&all_needed - &all_allowed, &all_allowed - &all_needed);
        faults.extend(lacking.iter().map(|grant| format!("{function} lacks {grant}")));
        faults.extend(spare.iter().map(|grant| format!("{function} never needs {grant}")));
        for call in needed.iter().filter(|call| call.is_subset(&all_allowed)) {
            if !allowed.iter().any(|statement| call.is_subset(statement)) {
                faults.push(format!("{function} needs in one statement {call:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

async fn call_the_examples(farm: &Farm<'_>) {
    farm.train(examples::NOTE_NAME, HOOF_CARE).await;
    farm.import("animals", "Ohrmarke;Name\nCH 120.1234.5678.9;Bella").await;
    let journal =
        "Diagnose;Tier;Mittel;Datum;Freigabe Milch\nFieber;Bella;Euterol;1.3.2020;8.3.2020";
    farm.import("work-items", journal).await;
    let call = async |row: &'static Row, arguments: Value| {
        let reply = farm.call(request_for(farm, row, &arguments)).await;
        // No worker runs by itself here, and the next example polls the job.
        match row.price {
            Some(Product::Document) => drop(farm.finish(&reply).await),
            Some(Product::Report) => drop(farm.report(&reply).await),
            _ => {}
        }
        reply
    };
    examples::run(call).await;
}

/// The agent's request for an operation, with a tool's arguments.
fn request_for(farm: &Farm, row: &Row, arguments: &Value) -> Request {
    let (path, rest) = examples::path_and_rest(row, arguments);
    if row.has_body() || farm.over_mcp {
        return farm.agent(&format!("{} {path}", row.method)).json(rest.into());
    }
    let pairs = rest.iter().map(|(name, value)| (name, examples::plain(value)));
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    farm.agent(&format!("{} {path}?{query}", row.method))
}

async fn ingest_and_read(farm: &Farm<'_>) {
    farm.train("klauen.md", HOOF_CARE).await;
    let replacement = farm.train("klauen.md", HOOF_CARE).await;
    let unreadable = farm.call(farm.post("bild.png", "\0\0\0")).await;
    assert_eq!(farm.finish(&unreadable).await, "failed");

    // The model declines, and there may be no tesseract, so this can end either way.
    let photo = json!({"file_name": "foto.png", "content_base64": ONE_PIXEL});
    let photo = farm.call(farm.agent("POST /training").json(photo)).await;
    farm.finish(&photo).await;
    farm.call(farm.owner(&format!("DELETE /owner/documents/{}", text(&photo, "document_id"))))
        .await;

    let uploaded = farm.call(farm.upload("weide.md", "Die Weide wird im Mai gemäht.").await).await;
    assert_eq!(farm.finish(&uploaded).await, "ready");
    farm.call(farm.owner(&format!("GET {}", text(&uploaded, "poll")))).await;
    farm.call(farm.owner("GET /owner/documents")).await;

    farm.call(farm.agent("GET /documents")).await;
    farm.call(farm.agent("GET /documents?file_name=klauen.md")).await;
    farm.call(farm.agent("GET /documents?q=klauen")).await;
    farm.call(farm.agent(&format!("GET /documents/{replacement}"))).await;
    farm.call(farm.agent("GET /search?q=Weide")).await;
    let answer = farm.call(farm.ask(QUESTION)).await;
    let follow_up =
        json!({"question": "Und bei Schafen?", "previous_message_id": answer["message_id"]});
    farm.call(farm.agent("POST /chat/ask").json(follow_up)).await;
}

async fn charge_once(farm: &Farm<'_>) {
    let workspace = farm.id.parse().unwrap();
    let token = Payer { workspace, token: farm.token_id.parse().ok(), capped: true };
    let the_owner = Payer { workspace, token: None, capped: false };
    let unknown = json!({"upload_id": "obj_00000000000000000000000000000000"});
    let contact = |name| farm.agent("POST /contacts").json(json!({"name": name}));
    let cases = [
        (&agent::RECORDS[0].create.row, token, contact("Rösli"), contact(" ")),
        (&agent::ASK.row, token, farm.ask(QUESTION), farm.ask(" ")),
        (&agent::START_RESEARCH.row, token, farm.research(QUESTION), farm.research(" ")),
        (&agent::START_TRAINING.row, token, farm.post("a.md", "Heu"), farm.post("a.md", " ")),
        (
            &owner::FINISH_UPLOAD.row,
            the_owner,
            farm.upload("b.md", "Stroh").await,
            farm.owner("POST /owner/documents").json(unknown),
        ),
    ];
    for (row, payer, good, bad) in cases {
        let refused = farm.deployment.send(bad.idempotency_key("refused")).await;
        assert!((400..500).contains(&refused.status), "{refused:?}");
        wait_behind_a_duplicate(farm, row, payer, good).await;
    }
}

/// Holds the request's key until the function has looked whether it is free again.
async fn wait_behind_a_duplicate(farm: &Farm<'_>, row: &Row, payer: Payer, request: Request) {
    let store = &farm.deployment.store;
    let (key, body) = (ReplayKey::new(payer, row.name, "held"), request.body.clone().unwrap());
    let claimed =
        store.claim(key, Digest::of_json(&body), store.now() + limits::REQUEST_TIME).await;
    let Ok(Claimed::Granted(claim)) = claimed else { panic!("{claimed:?}") };

    let mut calls = farm.deployment.aws.calls.subscribe();
    let before = calls.borrow().len();
    let is_look = |call: &Call| {
        call.target.as_ref().is_some_and(|target| target.ends_with(".GetItem"))
            && call.mentions("REPLAY#")
    };
    let release = async {
        let look = calls.wait_for(|calls| calls[before..].iter().any(is_look));
        drop(tokio::time::timeout(limits::REQUEST_TIME, look).await.unwrap());
        store.release_claim(&claim).await.unwrap();
    };
    tokio::join!(farm.call(request.idempotency_key("held")), release);
}

async fn research(farm: &Farm<'_>) {
    let deployment = farm.deployment;
    let started = farm.call(farm.research(QUESTION)).await;
    assert_eq!(farm.report(&started).await["status"], "succeeded");
    let fruitless = farm.call(farm.research("Wie funktioniert ein Vulkan?")).await;
    assert_eq!(farm.report(&fruitless).await["status"], "failed");

    // An attempt that breaks off leaves its draft to the next.
    let resumed = deployment.backdate(OVERDUE, farm.research(QUESTION)).await;
    let ticket = Ticket {
        workspace: farm.id.parse().unwrap(),
        job: text(&resumed, "job_id").parse().unwrap(),
    };
    let event = json!({"Records": [{"messageId": "again", "body": json!(ticket).to_string()}]});
    deployment.aws.fail_calls_with(Some("HEAD#"));
    deployment.invoke("ResearchWorker", &event).await;
    deployment.aws.fail_calls_with(None);
    deployment.invoke("ResearchWorker", &event).await;
    assert_eq!(farm.report(&resumed).await["status"], "succeeded");

    deployment.backdate(OVERDUE, farm.research(QUESTION)).await;
    let hopeless = deployment.backdate(HOPELESS, farm.research(QUESTION)).await;
    deployment.invoke("Sweeper", &json!({})).await;
    assert_eq!(farm.report(&hopeless).await["status"], "failed");
}

async fn merge_and_delete(farm: &Farm<'_>) {
    let mut documents = Vec::new();
    for number in 0..11 {
        documents.push(farm.train(&format!("{number}.md"), HOOF_CARE).await);
    }
    let deletion = |id: &str| farm.owner(&format!("DELETE /owner/documents/{id}"));
    let waiting = farm.call(farm.post("wartet.md", HOOF_CARE)).await;
    farm.call(deletion(&text(&waiting, "document_id"))).await;

    // Deleting from a merged segment starts a merge. The second is left for the sweeper to give up.
    farm.call(deletion(&documents[0])).await;
    farm.deployment.work().await;
    farm.deployment.backdate(HOPELESS, deletion(&documents[1])).await;
}

async fn import_and_export(farm: &Farm<'_>) {
    farm.import("contacts", "Name\nEva\nUrs").await;
    farm.import("places", "Name\nAu\nMatte").await;
    farm.import("animals", "Ohrmarke\nCH10000001\nCH10000002").await;
    let files = [
        ("work-items", "Aufgabe\nHeuen\nEmden"),
        ("listings", "Titel\nHeu\nEmd"),
        ("letters", "Betreff;Richtung;Datei\nA;Eingang;klauen.md\nB;Eingang;klauen.md"),
    ];
    for (collection, file) in files {
        farm.import(collection, file).await;
        farm.download(&text(&farm.import(collection, file).await, "report_url")).await;
    }
    farm.call(farm.ask("Wie viele Tiere haben wir?")).await;
    for collection in Collection::ALL {
        let id =
            text(&farm.call(farm.agent(&format!("GET /{collection}"))).await["items"][0], "id");
        farm.call(farm.agent(&format!("GET /{collection}/{id}"))).await;
        farm.call(farm.owner(&format!("DELETE /owner/records/{collection}/{id}"))).await;
    }
    let export = farm.call(farm.owner("GET /owner/exports/letters")).await;
    farm.download(&text(&export, "url")).await;
}

async fn sweep_what_is_overdue(farm: &Farm<'_>) {
    let deployment = farm.deployment;
    let overdue = deployment.backdate(OVERDUE, farm.post("spät.md", HOOF_CARE)).await;
    let hopeless = deployment.backdate(HOPELESS, farm.post("alt.md", HOOF_CARE)).await;
    let import =
        deployment.backdate(HOPELESS, farm.import_request("places", "Name\nAu").await).await;
    let never_sent = json!({"file_name": "nie.md", "size": 1, "sha256": Digest::of("x")});
    deployment.backdate(OVERDUE, farm.owner("POST /owner/uploads").json(never_sent)).await;

    deployment.invoke("Sweeper", &json!({})).await;
    assert_eq!(farm.step(&hopeless).await, "failed");
    let import = farm.call(farm.owner(&format!("GET {}", text(&import, "poll")))).await;
    assert_eq!(import["status"], "failed");
    assert_eq!(farm.finish(&overdue).await, "ready");
}

async fn take_in_and_reindex(farm: &Farm<'_>) {
    let (deployment, key) = (farm.deployment, |name| format!("inbox/{}/{name}", farm.id));
    deployment.change_object("PUT", &key("heu.md"), "Das Heu ist trocken.").await;
    deployment.change_object("PUT", &key("weg.md"), "Gleich wieder weg.").await;
    deployment.change_object("DELETE", &key("weg.md"), "").await;
    deployment.work_on(Queue::Inbox).await;
    farm.train("danach.md", HOOF_CARE).await;
    deployment.change_object("PUT", &key("heu.md"), "Das Heu ist trocken.").await;
    deployment.work_on(Queue::Inbox).await;

    let knowledge_base =
        |method| Request::new(OPERATOR_KEY, &format!("{method} /owner/knowledge-base/reindex"));
    let own = |method| farm.owner(&format!("{method} /owner/reindex"));
    for (start, poll) in
        [(own("POST"), own("GET")), (knowledge_base("POST"), knowledge_base("GET"))]
    {
        let mut reindex = farm.call(start).await;
        while reindex["status"] == "running" {
            deployment.work().await;
            reindex = farm.call(poll.clone()).await;
        }
        assert_eq!(reindex["status"], "succeeded", "{reindex}");
    }

    // Its worker never comes, so the sweeper sends its result once the document is gone.
    deployment.change_object("PUT", &key("offen.md"), "Noch unterwegs.").await;
    let past = deployment.store_in_the_past(OVERDUE);
    let worker = |event| senn_ingest::work_on_inbox(&past, event, Prices::default());
    past.trigger(Queue::Inbox, worker).await.unwrap();
    let listed = farm.call(farm.owner("GET /owner/documents?processing_step=queued")).await;
    let id = text(&listed["items"][0], "id");
    farm.call(farm.owner(&format!("DELETE /owner/documents/{id}"))).await;
}

async fn manage_tokens(farm: &Farm<'_>) {
    let token = json!({"name": "second", "scopes": ["ask"]});
    let id = text(&farm.call(farm.owner("POST /owner/tokens").json(token)).await, "id");
    farm.call(farm.owner(&format!("POST /owner/tokens/{id}/rotate"))).await;
    farm.call(farm.owner(&format!("DELETE /owner/tokens/{id}"))).await;
    farm.call(farm.owner("GET /owner/tokens")).await;
    farm.call(farm.owner("GET /owner/usage")).await;
}

/// The workspace must hold every kind of item by now, so this leaves a job and an upload open.
async fn erase(farm: &Farm<'_>) {
    farm.call(farm.post("offen.md", HOOF_CARE)).await;
    farm.upload("halb.md", HOOF_CARE).await;
    farm.call(Request::new(OPERATOR_KEY, "GET /owner/workspaces")).await;
    farm.call(Request::new(OPERATOR_KEY, &format!("DELETE /owner/workspaces/{}", farm.id))).await;
    farm.deployment.invoke("Sweeper", &json!({})).await;
}

async fn fill_the_knowledge_base(farm: &Farm<'_>) {
    let operator = |method, path: &str| {
        Request::new(OPERATOR_KEY, &format!("{method} /owner/knowledge-base/{path}"))
    };
    let file =
        json!({"file_name": "a.md", "size": HOOF_CARE.len(), "sha256": Digest::of(HOOF_CARE)});
    let upload = farm.call(operator("POST", "uploads").json(file)).await;
    farm.put(&upload, HOOF_CARE).await;
    let finish = operator("POST", "documents").json(json!({"upload_id": upload["upload_id"]}));
    let id = text(&farm.call(finish).await, "document_id");
    for (method, path) in [
        ("GET", format!("training/{id}")),
        ("GET", "documents".into()),
        ("DELETE", format!("documents/{id}")),
    ] {
        farm.call(operator(method, &path)).await;
    }
}

async fn rotate_keys(farm: &Farm<'_>) {
    farm.call(farm.owner("GET /owner/workspace")).await;
    farm.call(farm.owner("POST /owner/workspace/rotate")).await;
    let reset = format!("POST /owner/workspaces/{}/rotate", farm.id);
    farm.call(Request::new(OPERATOR_KEY, &reset)).await;
    farm.call(Request::new(OPERATOR_KEY, "POST /owner/operator/rotate")).await;
}
