use serde_json::json;

use super::{HERD, JOURNAL, farm_with, query, rows};
use crate::harness::{column, text};

const TESTS: &str = "Milchprüfung\nTag;Kuh;Milch kg\n1.12.26;Bella;21,5\n1.12.26;Flora 4150;30\n\
    5.1.27;Bella;24,5\n5.1.27;Flora 4150;trocken\nTotal;;76";

#[tokio::test]
async fn a_farms_own_table_is_described_typed_and_linked() {
    let files = [("tiere.csv", HERD), ("journal.csv", JOURNAL), ("Milch/Prüfung.csv", TESTS)];
    let (_world, farm) = farm_with(&files).await;
    let table = farm.agent.get("/tables?q=milchpruefung").await.ok()["items"][0].take();
    assert_eq!((&table["name"], &table["rows"]), (&json!("pruefung"), &json!(4)));
    assert_eq!(column(&table["columns"], "type")[..2], ["date", "text"]);

    let mean = r#"SELECT a.name, avg(p."Milch kg") FROM pruefung p JOIN animals a ON a.id = p."Kuh (id)"
        WHERE p.Tag >= '2026-12-01' GROUP BY 1 ORDER BY 2 DESC"#;
    assert_eq!(rows(&farm.agent, mean).await, json!([["Flora", 30], ["Bella", 23]]));
    let horned = r#"SELECT name FROM animals WHERE "Hörner" OR name LIKE 'zoe'"#;
    assert_eq!(rows(&farm.agent, horned).await, json!([["Bella"], ["Zoé"]]));
    assert_eq!(farm.spent().await, 3);
}

#[tokio::test]
async fn a_query_that_writes_guesses_or_runs_past_a_limit_is_refused_with_the_cause() {
    let (_world, farm) = farm_with(&[("tiere.csv", HERD)]).await;
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for (sql, cause) in [
        ("DELETE FROM animals", "SELECT"),
        ("SELECT 1; SELECT 2", "SELECT"),
        ("ATTACH 'x' AS x", "SELECT"),
        (r#"SELECT "Farbe" FROM animals"#, "Farbe"),
        ("SELECT * FROM kuehe", "kuehe"),
        (&format!("{endless} SELECT count(*) FROM n"), "2 s."),
        (&format!("{endless} SELECT i FROM n"), "rows"),
    ] {
        let refusal = query(&farm.agent, sql).await;
        assert!([400, 422].contains(&refusal.status), "{sql}: {refusal:?}");
        assert!(text(&refusal.json()["detail"]).contains(cause), "{sql}: {refusal:?}");
    }
    assert_eq!(rows(&farm.agent, "SELECT count(*) FROM animals").await, json!([[3]]));
}
