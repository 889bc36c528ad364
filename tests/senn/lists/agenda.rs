//! Which deadlines the agenda finds in papers and columns.

use serde_json::json;

use super::{HERD, JOURNAL, farm_with};
use crate::harness::{Client, column};

const DATED: &str = "Sursee, 4. Januar 2027\n\n";

async fn listed(agent: &Client, field: &str) -> Vec<String> {
    column(&agent.get("/agenda?to=2028-12-31").await.ok()["items"], field)
}

/// Asserts the days that each paper gives, to a token that knows the herd and to one that does not.
async fn assert_days(papers: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (paper, expected) in papers {
        let (_world, farm) = farm_with(&[("tiere.csv", HERD), ("brief.txt", paper)]).await;
        let of_papers = farm.owner.create_token(json!({"scopes": ["documents.read"]})).await.1;
        for agent in [&farm.agent, &of_papers] {
            let days = listed(agent, "day").await.join(" ");
            wrong.extend((days != *expected).then(|| format!("{paper}: {days}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[tokio::test]
async fn only_a_verdict_on_animals_is_left_to_the_release_rule() {
    assert_days(&[
        ("Die Wartefrist für das Baugesuch läuft bis 26. Januar 2027.", "2027-01-26"),
        (
            "Die Kühe sind bis 25. Januar 2027 zu melden, danach ist das Portal gesperrt.",
            "2027-01-25",
        ),
        (
            "Zum Stall der Kühe: bewilligt. Die Wartefrist für das Gesuch läuft bis 26.1.2027.",
            "2027-01-26",
        ),
        ("Der Platz ist frei, bitte bis 27. Januar 2027 bestätigen.", "2027-01-27"),
        ("Das Stroh kann ab 28. Januar 2027 geliefert werden.", "2027-01-28"),
        ("Flora ist bis 26. Januar 2027 gesperrt.", ""),
        ("Die Milch ist ab 26. Januar 2027 frei.", ""),
        ("Die Kälber sind bis 26. Januar 2027 gesperrt.", ""),
        ("Flora hustet. Sie ist ab 26. Januar 2027 frei.", ""),
        ("Flora hustet. Laut der Praxis ist sie ab 26. Januar 2027 frei.", ""),
        ("Flora hustet. Die Wartefrist für das Mittel läuft bis 26. Januar 2027.", ""),
    ])
    .await;
}

#[tokio::test]
async fn a_deadline_without_a_year_is_the_next_such_day() {
    assert_days(&[
        (&format!("{DATED}Die Mängel sind bis 31. August zu beheben."), "2027-08-31"),
        (&format!("{DATED}Ihr Gesuch vom 3. November ist bis 30.9. zu ergänzen."), "2027-09-30"),
        (&format!("{DATED}Es wurden Mängel festgestellt, Frist: 28. August."), "2027-08-28"),
        ("Das Gesuch muss bis 15. April eingereicht werden.", "2027-04-15"),
        ("Der Pachtzins ist am 1. November fällig.", "2027-11-01"),
        (&format!("{DATED}Die Rinder waren bis 15. September auf der Alp."), ""),
        ("12.6. Heuen bis 14.6.", ""),
        ("Am 20. Mai Gülle geführt.", ""),
    ])
    .await;
}

#[tokio::test]
async fn a_period_counts_from_its_papers_date_as_the_earliest_end() {
    let ruling =
        format!("{DATED}Gegen diese Verfügung kann innert 30 Tagen Einsprache erhoben werden.");
    assert_days(&[
        (&ruling, "2027-02-03"),
        (
            &format!("{DATED}Rekurs ist innerhalb von zwanzig Tagen seit Zustellung möglich."),
            "2027-01-24",
        ),
        (&format!("{DATED}Die Beschwerdefrist beträgt 30 Tage."), "2027-02-03"),
        (&format!("{DATED}Ein Kalb ist innert 20 Tagen nach der Geburt zu markieren."), ""),
        (&format!("{DATED}Die Kündigungsfrist beträgt 6 Monate."), ""),
        ("Einsprache ist innert 30 Tagen möglich.", ""),
    ])
    .await;
    let (_world, farm) = farm_with(&[("verfügung.txt", &ruling)]).await;
    assert!(listed(&farm.agent, "title").await[0].starts_with("Frühestes Fristende"));
}

#[tokio::test]
async fn a_long_contract_keeps_its_deadline() {
    let clauses: String =
        (0..60).map(|at| format!("## Ziffer {at}\n\nDas Land wird gepflegt.\n\n")).collect();
    let contract =
        format!("# Pacht\n\n{clauses}Die Kündigung muss bis 20. Januar 2027 eintreffen.");
    let (_world, farm) = farm_with(&[("pacht.md", &contract)]).await;
    assert_eq!(listed(&farm.agent, "day").await, ["2027-01-20"]);
}

#[tokio::test]
async fn a_paper_that_feeds_the_journal_keeps_its_deadline_for_those_who_may_read_it() {
    let rows: Vec<_> =
        JOURNAL.lines().map(|row| format!("|{}|\n", row.replace(';', "|"))).collect();
    let visit =
        format!("Nachkontrolle bis 20. Januar 2027.\n\n{}|-|-|-|-|-|-|\n{}", rows[0], rows[1]);
    let (_world, farm) = farm_with(&[("tiere.csv", HERD), ("besuch.md", &visit)]).await;
    let of_papers = farm.owner.create_token(json!({"scopes": ["documents.read"]})).await.1;
    for _ in 0..2 {
        assert_eq!(listed(&of_papers, "kind").await, [""; 0]);
        assert_eq!(listed(&farm.agent, "kind").await, ["release", "paper", "release"]);
    }
}

#[tokio::test]
async fn a_due_date_replaces_only_its_own_cows_birth_unless_the_list_is_the_herds() {
    let herd = format!("{HERD}CH 120.1234.2222.3;Nora;Kuh;;\nCH 120.1234.3333.4;Lotti;Kuh;;\n");
    let served = "Datum;Kuh;Stier\n01.05.2026;Bella;Max\n02.05.2026;Flora;Max\n03.05.2026;Zoé;Max\n\
                  04.05.2026;Nora;Max\n01.12.2026;Lotti;Max";
    let (_world, farm) = farm_with(&[("tiere.csv", &herd), ("Besamungen.csv", served)]).await;

    let one = "Kuh;Kalbetermin;Box\nNora;25.01.2027;1\n";
    farm.owner.upload("Trächtig.csv", one).await;
    assert_eq!(listed(&farm.agent, "who").await, ["Nora", "Bella", "Flora", "Zoé", "Lotti"]);

    farm.owner.upload("Trächtig.csv", &format!("{one}Bella;10.02.2027;2\nZoé;12.02.2027;3")).await;
    assert_eq!(listed(&farm.agent, "who").await, ["Nora", "Bella", "Zoé", "Lotti"]);
}

#[tokio::test]
async fn a_date_stays_overdue_while_its_list_is_kept_up_and_no_later_row_replaces_it() {
    let old = "Gerät;Nächste Prüfung;Ort\nFeuerlöscher;01.11.2025;Stall\nKran;01.02.2025;Tenn\n";
    let (_world, farm) = farm_with(&[("wartung.csv", old)]).await;
    assert_eq!(listed(&farm.agent, "day").await, [""; 0]);
    farm.owner.upload("wartung.csv", &format!("{old}Kran;01.02.2027;Tenn")).await;
    assert_eq!(listed(&farm.agent, "day").await, ["2025-11-01", "2027-02-01"]);
}
