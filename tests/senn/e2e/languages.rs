//! Messages in the language of `Accept-Language`.

use serde_json::json;

use crate::harness::{Deployment, text};

#[tokio::test]
async fn a_problem_is_german_only_where_german_ranks_above_english() {
    let farm = Deployment::open().farm().await;
    let (english, german) =
        ("question is empty. Send some text in it.", "«Frage» ist leer. Geben Sie etwas ein.");
    for (languages, detail) in [
        ("de-CH", german),
        ("fr, DE;q=0.8, en;q=0.5", german),
        ("en, de", english),
        ("de;q=0", english),
        ("de;q=x, dek, *", english),
        ("", english),
    ] {
        let refused = farm.agent.ask(" ").header("accept-language", languages).await;
        assert_eq!(refused.problem(400, "invalid_request"), detail, "{languages}");
    }
    let missing = farm.agent.get("/documents/none").header("accept-language", "de").await;
    assert!(missing.problem(404, "not_found").starts_with("Das gibt es nicht"));
}

#[tokio::test]
async fn why_a_file_an_import_or_a_report_failed_is_stored_once_and_read_in_either_language() {
    let farm = Deployment::open().farm().await;
    let file = farm.agent.train("alt.rtf", "{\\rtf1 Heu}").await.ok();
    let rows = "Ohrmarke;Name\nCH 120.1234.5678.9;Bella\nCH 120.1234.5678.9;Flora";
    let import = farm.owner.start_import("animals", rows, json!({})).await;
    let report = farm.agent.research("Wie funktioniert ein Vulkan?").await.ok();
    for (client, job, english, german) in [
        (&farm.agent, file, "This file is Rich Text", "Diese Datei ist ein RTF-Dokument."),
        (
            &farm.owner,
            import,
            "same key (ear_tag",
            "Zeile 3: Sie hat dieselben Angaben (Ohrmarke oder Name) wie Zeile 2",
        ),
        (&farm.agent, report, "Nothing was found", "Es wurde nichts zum Zitieren gefunden."),
    ] {
        assert!(text(&client.ended(&job).await["error"]).contains(english));
        let polled = client.get(&text(&job["poll"])).header("accept-language", "de").await.ok();
        assert!(text(&polled["error"]).contains(german), "{polled}");
    }
}
