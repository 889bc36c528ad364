//! What the console's pages show and charge.

use futures_util::future::join_all;
use serde_json::json;

use crate::harness::{Browser, Deployment, NOTE, QUESTION, text};

const MARKUP: &str = "<img src=x onerror=alert(1)>";

async fn ask(browser: &Browser, question: &str) -> String {
    browser.submit("/console/answers", &[("nonce", "n"), ("question", question)]).await.location()
}

/// All that a page marks as quoted.
fn marked(page: &str) -> String {
    let marks = page.split("<mark").skip(1);
    marks.map(|rest| rest.split(['>', '<']).nth(1).unwrap()).collect()
}

#[tokio::test]
async fn a_form_that_is_sent_again_is_charged_once_and_one_that_was_changed_is_answered() {
    let farm = Deployment::open().farm().await;
    farm.agent.ingest("klauen.md", NOTE).await;
    let browser = farm.owner.browser().await;
    for (path, spent) in [("/console/answers", 2), ("/console/reports", 12)] {
        let send = |_| browser.submit(path, &[("nonce", "n"), ("question", QUESTION)]).spawn();
        let replies = join_all((0..3).map(send)).await;
        assert!(replies.iter().all(|reply| reply.location() == replies[0].location()));
        browser.read(&replies[0].location()).await;
        assert_eq!(farm.spent().await, spent);
    }
    let other = browser.read(&ask(&browser, "Wie funktioniert ein Vulkan?").await).await;
    assert!(other.contains("Keine Antwort in den Quellen"));
    assert!(browser.read("/console/usage").await.contains("<dt>Credits</dt><dd>12</dd>"));
}

#[tokio::test]
async fn a_source_opens_at_its_passage_even_far_into_a_long_document() {
    let farm = Deployment::open().farm().await;
    let filler = format!("## Heu\n\n{}\n\n", "Das Heu liegt im Stock. ".repeat(40)).repeat(330);
    let note =
        "# Klauenpflege\n\nBeim **Milchvieh** machen wir die\nKlauenpflege 2 Mal pro Jahr.\n";
    farm.agent.ingest("hof.md", &format!("{filler}{note}\n# Schluss\n\nEnde.")).await;
    let browser = farm.owner.browser().await;
    let answer = ask(&browser, QUESTION).await;
    assert!(browser.read(&answer).await.contains(&format!("{answer}/1#quote")));
    let source = browser.read(&format!("{answer}/1")).await;
    assert_eq!(marked(&source), "Beim Milchvieh machen wir die\nKlauenpflege 2 Mal pro Jahr.");
    assert_eq!(source.matches(r#"id="quote""#).count(), 1);
    browser.open(&format!("{answer}/99")).await.page(404);
}

#[tokio::test]
async fn a_sentence_is_marked_under_its_own_heading_and_beside_a_table() {
    let farm = Deployment::open().farm().await;
    let sentence = "Der Service findet jeden Frühling statt.";
    let table = "| Teil | Firma |\n|---|---|\n| Pumpe | Meier |\n| Schlauch | Huber |";
    let note = format!(
        "# Traktor\n\nNicht die Melkmaschine.\n\n{sentence}\n\n# Melkmaschine\n\n{table}\n\n{sentence}\n"
    );
    farm.agent.ingest("service.md", &note).await;
    let browser = farm.owner.browser().await;
    let answer = ask(&browser, "Wann findet der Service der Melkmaschine mit Pumpe statt?").await;
    let source = browser.read(&format!("{answer}/1")).await;
    let (tractor, machine) = source.split_once("<h2>Melkmaschine").unwrap();
    assert!(!tractor.contains("<mark") && marked(machine).contains(sentence), "{source}");
}

#[tokio::test]
async fn a_quoted_table_is_marked_in_its_document() {
    let farm = Deployment::open().farm().await;
    let table = "| Alter | Milch pro Tag |\n|---|---|\n| erste Woche | 6 Liter |\n| zweite Woche | 8 Liter |";
    farm.agent.ingest("kaelber.md", &format!("# Tränkeplan\n\n{table}\n")).await;
    let report = farm.agent.report("Wie viel Milch pro Tag steht im Tränkeplan?").await;
    let source = format!("/console/reports/{}/1", text(&report["job_id"]));
    assert!(marked(&farm.owner.browser().await.read(&source).await).contains("erste Woche6 Liter"));
}

#[tokio::test]
async fn a_documents_dates_and_signs_are_shown_as_they_were_written() {
    let farm = Deployment::open().farm().await;
    let browser = farm.owner.browser().await;
    let shown = async |file_name, content| {
        let id = farm.agent.ingest(file_name, content).await;
        browser.read(&format!("/console/documents/{id}")).await
    };
    let dates = shown("termine.md", "3. März Impfung\n17. April Entwurmung\n").await;
    assert!(dates.contains(r#"<li value="17">April"#), "{dates}");
    let signs = shown("Lager.TXT", "- 18 Grad im Lager\n\n2*3*4 Meter\n").await;
    assert!(signs.contains("- 18 Grad") && signs.contains("2*3*4"), "{signs}");
}

#[tokio::test]
async fn users_text_stays_text_on_every_page_that_shows_it() {
    let farm = Deployment::open().farm().await;
    let links =
        "[a](javascript:alert(1)) ![b](https://other.example/b.png) <https://other.example>";
    let note = format!("{NOTE}{MARKUP} {links}\n\n<script>alert(1)</script>\n\n```\n{MARKUP}\n```");
    let document = farm.agent.ingest(&format!("{MARKUP}.md"), &note).await;
    farm.owner.create_token(json!({"name": MARKUP, "credits": 5})).await;
    let question = format!("{QUESTION} {MARKUP}");
    let report = text(&farm.agent.report(&question).await["job_id"]);
    let browser = farm.owner.browser().await;
    for path in [
        ask(&browser, &question).await,
        format!("/console/documents/{document}"),
        format!("/console/reports/{report}"),
        "/console/documents".into(),
        "/console/reports".into(),
        "/console/apps".into(),
        "/console/usage".into(),
        "/console/records?q=%22%3E%3Cimg+src%3Dx".into(),
    ] {
        let reply = browser.open(&path).await;
        let policy = reply.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        let page = reply.page(200);
        assert!(page.contains("&#60;img src=x"), "{path}");
        for live in ["<img src=x", "<script>", "=\"javascript:", "=\"http"] {
            assert!(!page.contains(live), "{live} in {path}");
        }
    }
}

#[tokio::test]
async fn another_workspaces_answers_documents_and_tokens_are_not_found() {
    let deployment = Deployment::open();
    let (farm, other) = (deployment.farm().await, deployment.farm().await);
    let document = format!("/console/documents/{}", farm.agent.ingest("klauen.md", NOTE).await);
    let (token, agent) = farm.owner.create_token(json!({})).await;
    let answer = ask(&farm.owner.browser().await, QUESTION).await;

    let stranger = other.owner.browser().await;
    for path in [&answer, &document] {
        stranger.open(path).await.page(404);
    }
    for path in [format!("{document}/delete"), format!("/console/apps/{token}/revoke")] {
        stranger.submit(&path, &[]).await.page(404);
    }
    assert_eq!(agent.found("Klauenpflege").await.len(), 1);
}

#[tokio::test]
async fn a_report_is_not_bought_twice_from_two_showings_of_its_form_unless_that_is_meant() {
    let farm = Deployment::open().farm().await;
    farm.agent.ingest("klauen.md", NOTE).await;
    let browser = farm.owner.browser().await;
    let start = async |nonce, anew| {
        let form = [("nonce", nonce), ("question", QUESTION), ("anew", anew)];
        browser.submit("/console/reports", &form).await.location()
    };
    assert_eq!(start("a", "").await, start("b", "").await);
    assert_eq!(farm.spent().await, 11);
    assert_eq!(start("c", "on").await, start("c", "on").await);
    assert_eq!(farm.spent().await, 21);
}

#[tokio::test]
async fn a_used_up_cap_shows_and_can_be_raised_but_not_lowered() {
    let farm = Deployment::open().farm().await;
    let (id, agent) = farm.owner.create_token(json!({"credits": 1})).await;
    agent.ingest("klauen.md", NOTE).await;
    let (browser, cap) = (farm.owner.browser().await, format!("/console/apps/{id}/cap"));
    assert!(browser.read("/console/apps").await.contains("Guthaben aufgebraucht"));
    for _ in 0..2 {
        browser.submit(&cap, &[("credits", "2")]).await.location();
    }
    assert!(browser.submit(&cap, &[("credits", "1")]).await.page(400).contains("nur erhöhen"));
    agent.ask(QUESTION).await.ok();
    agent.ask(QUESTION).await.problem(402, "credits_exhausted");
}

#[tokio::test]
async fn the_root_leads_to_the_console() {
    assert_eq!(Deployment::open().operator.anonymous().get("/").await.location(), "/console");
}
