//! Takes the console's function through its paths, as a browser and an app would.

use senn_core::Digest;
use senn_core::console::{UPSTREAM, UPSTREAM_CALLBACK};
use senn_store::Queue;
use serde_json::{Value, json};

use crate::farm::{Farm, HOOF_CARE, QUESTION};
use crate::feeding;
use crate::request::{Request, text};

const ORIGIN: &str = "https://example.execute-api.eu-central-2.amazonaws.com";
const REDIRECT_URI: &str = "https://app.example/callback";
/// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

type Fields<'a> = [(&'a str, &'a str)];

struct Browser<'a> {
    farm: &'a Farm<'a>,
    cookie: String,
    csrf: String,
}

fn encode(fields: &Fields) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

fn between<'a>(text: &'a str, start: &str, end: char) -> &'a str {
    text.split_once(start).unwrap().1.split(end).next().unwrap()
}

impl<'a> Browser<'a> {
    /// Signs in, with the key and then with a link.
    async fn of(farm: &'a Farm<'a>) -> Self {
        let mut browser = Browser { farm, cookie: "none=1".into(), csrf: String::new() };
        let link = text(&farm.call(farm.owner("POST /owner/console-links")).await, "path");
        browser.read(&link).await;
        for field in [("key", &*farm.owner_key), ("link", between(&link, "link=", '&'))] {
            let response = browser.send("POST /console/sign-in", &[field]).await;
            browser.cookie = between(response["cookies"][0].as_str().unwrap(), "", ';').into();
        }
        browser.csrf =
            between(&browser.read("/console").await, r#"name="csrf" value=""#, '"').into();
        browser
    }

    /// The function's response. API Gateway keeps cookies apart from the headers, both ways.
    async fn send(&self, line: &str, fields: &Fields<'_>) -> Value {
        let mut event = Request::new("", line).v2("$default");
        event["headers"]["origin"] = json!(ORIGIN);
        event["cookies"] = json!(["other=1", self.cookie]);
        event["body"] = json!(encode(&[fields, &[("csrf", &self.csrf)]].concat()));
        let function = if line.contains(UPSTREAM) { "OwnerGateway" } else { "Console" };
        self.farm.deployment.invoke(function, &event).await
    }

    async fn read(&self, path: &str) -> String {
        let response = self.send(&format!("GET {path}"), &[]).await;
        assert_eq!(response["statusCode"], 200, "{path}: {response}");
        text(&response, "body")
    }

    /// Where a form leads.
    async fn submit(&self, path: &str, fields: &Fields<'_>) -> String {
        let response = self.send(&format!("POST {path}"), fields).await;
        assert_eq!(response["statusCode"], 303, "{path}: {response}");
        text(&response["headers"], "location")
    }

    async fn json(&self, path: &str, fields: &Fields<'_>) -> Value {
        let response = self.send(&format!("POST {path}"), fields).await;
        serde_json::from_str(&text(&response, "body")).unwrap_or_else(|_| panic!("{response}"))
    }

    /// Puts a file, and returns its upload's id.
    async fn put(&self, path: &str, content: &str) -> String {
        let (size, hash) = (content.len().to_string(), Digest::of(content).to_string());
        let file = [("file_name", "konsole.md"), ("size", &size), ("sha256", &hash)];
        let upload = self.json(path, &file).await;
        self.farm.put(&upload, content).await;
        text(&upload, "upload_id")
    }
}

/// The farm's `mcp_path` must be a gateway server's.
pub async fn use_every_page(farm: &Farm<'_>) {
    let browser = Browser::of(farm).await;
    import(&browser).await;
    upload_and_ask(&browser).await;
    connect(&browser).await;
    let server = farm.mcp_path.replace("/mcp", "/console/servers");
    for path in ["/console/apps", "/console/usage", "/console/servers", &server] {
        browser.read(path).await;
    }
    browser.submit("/console/sign-out", &[]).await;
}

/// Signs Senn in from a server's `connect_url`, to an authorization server that takes any code.
pub async fn sign_in_upstream(farm: &Farm<'_>, page: &str) {
    let browser = Browser::of(farm).await;
    browser.read(page).await;
    let state = between(&browser.submit(page, &[]).await, "state=", '&').to_owned();
    let back = browser.send(&format!("GET {UPSTREAM_CALLBACK}?code=1&state={state}"), &[]).await;
    assert_eq!(back["statusCode"], 303, "{back}");
}

async fn import(browser: &Browser<'_>) {
    for (collection, file, title) in [
        ("contacts", "Name\nEva", "Eva"),
        ("places", "Name\nMatte", "Matte"),
        ("animals", "Ohrmarke\nCH10000001", "10000001"),
        ("work-items", "Aufgabe\nHeuen", "Heuen"),
        ("listings", "Titel\nHeu", "Heu"),
        ("letters", "Betreff;Richtung\nOfferte;Eingang", "Offerte"),
    ] {
        let upload = browser.put("/console/import-files", file).await;
        let fields = [("upload_id", &*upload), ("collection", collection), ("confirmed", "yes")];
        browser.json("/console/imports", &fields).await;
        while browser.read(&format!("/console/imports/{upload}")).await.contains("data-busy") {
            browser.farm.deployment.work().await;
        }
        assert!(browser.read(&format!("/console/records/{collection}")).await.contains(title));
    }
}

async fn upload_and_ask(browser: &Browser<'_>) {
    let farm = browser.farm;
    let upload = browser.put("/console/uploads", HOOF_CARE).await;
    let accepted = browser.json("/console/documents", &[("upload_id", &upload)]).await;
    assert_eq!(farm.finish(&accepted).await, "ready");
    browser.read("/console/documents").await;

    let answer = browser.submit("/console/answers", &[("question", QUESTION)]).await;
    assert!(browser.read(&format!("{answer}/1")).await.contains("<mark"));
    let previous =
        between(&browser.read(&answer).await, r#"name="previous" value=""#, '"').to_owned();
    browser.submit("/console/answers", &[("question", QUESTION), ("previous", &previous)]).await;
    assert_eq!(browser.send("POST /console/reports", &[]).await["statusCode"], 400);
    let report = browser.submit("/console/reports", &[("question", QUESTION)]).await;
    while browser.read(&report).await.contains("data-busy") {
        farm.deployment.work_on(Queue::Research).await;
    }
    browser.read("/console/reports").await;

    // A document that is still queued has a job to end, and a capped token to refund.
    let queued = farm.call(farm.post("neu.md", "Neu")).await;
    for document in [accepted, queued] {
        let path = format!("/console/documents/{}/delete", text(&document, "document_id"));
        browser.submit(&path, &[]).await;
    }
    for (name, list) in feeding::LISTS {
        let id = text(&feeding::upload(farm, name, list).await, "document_id");
        if name == "tiere.csv" {
            mend(browser, &id).await;
        }
        let path = format!("/console/documents/{id}/delete");
        let asked = text(&browser.send(&format!("POST {path}"), &[]).await, "body");
        if asked.contains(r#"name="yes""#) {
            browser.submit(&path, &[("yes", between(&asked, r#"name="yes" value=""#, '"'))]).await;
        }
    }
    let holds = browser.read("/console/changes").await;
    browser
        .submit("/console/holds", &[("name", between(&holds, r#"name="name" value=""#, '"'))])
        .await;
}

/// Looks at an uploaded list of animals, and changes and restores what it has supplied.
async fn mend(browser: &Browser<'_>, document: &str) {
    let document = format!("/console/documents/{document}");
    let form = [("collection", "animals"), ("column:Rasse", "extra")];
    browser.read(&format!("{document}/tables/1")).await;
    let preview = browser.submit(&format!("{document}/tables/1"), &form).await;
    while browser.read(&preview).await.contains("data-busy") {
        browser.farm.deployment.work().await;
    }
    let page = browser.read("/console/records/animals").await;
    let animal = format!("/console/records/animals/rec_{}", between(&page, "/animals/rec_", '"'));
    browser.read(&animal).await;
    browser.submit(&format!("{animal}/edit"), &[("breed", "Jersey"), ("shown:breed", "-")]).await;
    let change = browser.submit(&format!("{animal}/delete"), &[("nonce", "n")]).await;
    browser.read(&change).await;
    browser.submit(&format!("{change}/undo"), &[("nonce", "n")]).await;
}

async fn connect(browser: &Browser<'_>) {
    let farm = browser.farm;
    let register = Request::new("", "POST /oauth/register");
    let client = farm.call(register.json(json!({"redirect_uris": [REDIRECT_URI]}))).await;
    let (id, resource) = (text(&client, "client_id"), format!("{ORIGIN}{}", farm.mcp_path));
    let app = [("client_id", &*id), ("redirect_uri", REDIRECT_URI), ("resource", &resource)];
    let proof = [("code_challenge", CHALLENGE), ("code_challenge_method", "S256")];
    let request = encode(&[&app[..], &proof, &[("response_type", "code")]].concat());
    let yes = [("request", &*request), ("decision", "allow"), ("scope", "ask"), ("credits", "5")];
    let back = browser.submit("/console/authorize", &yes).await;

    let apps = browser.read("/console/apps").await;
    let cap = format!("/console/apps/tok_{}/cap", between(&apps, "/console/apps/tok_", '/'));
    assert_eq!(browser.submit(&cap, &[("credits", "9")]).await, "/console/apps");
    let calendar = browser.send("POST /console/apps/calendar", &[]).await;
    assert_eq!(calendar["statusCode"], 200, "{calendar}");

    let code = between(&back, "code=", '&');
    let grant = [("grant_type", "authorization_code"), ("code", code), ("code_verifier", VERIFIER)];
    let redeem = [&app[..], &grant].concat();
    let token = text(&browser.json("/oauth/token", &redeem).await, "access_token");
    let list = Request::new(&token, &format!("POST {}", farm.mcp_path));
    let mut list =
        list.json(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})).v2("$default");
    list["headers"]["content-type"] = json!("application/json");
    assert_eq!(farm.deployment.invoke("Gateway", &list).await["statusCode"], 200);
    assert_eq!(browser.json("/oauth/token", &redeem).await["error"], "invalid_grant");
}
