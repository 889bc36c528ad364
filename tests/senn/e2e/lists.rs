use serde_json::json;

use crate::harness::{Client, Deployment, Farm, column, text};

async fn farm_with_files() -> Farm {
    let farm = Deployment::open().farm().await;
    for name in ["Kühe/Bella.md", "Weide.md", "Kühe/Fiona.md", "Weide.md"] {
        farm.agent.ingest(name, "Eine Notiz.").await;
    }
    farm.owner.upload("Pacht.md", "Der Pachtvertrag läuft sechs Jahre.").await;
    farm
}

/// The file names on each page.
async fn pages(agent: &Client, query: &str) -> Vec<Vec<String>> {
    let first = format!("/documents?{query}");
    let (mut page, mut pages) = (agent.get(&first).await.ok(), Vec::new());
    loop {
        pages.push(column(&page["items"], "file_name"));
        let Some(cursor) = page["next_cursor"].as_str() else { return pages };
        page = agent.get(&first).query("cursor", cursor).await.ok();
    }
}

#[tokio::test]
async fn filters_and_cursors_give_each_match_once_and_oldest_first() {
    let agent = farm_with_files().await.agent;
    let (bella, fiona, weide, pacht) = ("Kühe/Bella.md", "Kühe/Fiona.md", "Weide.md", "Pacht.md");
    let cases: [(&str, &[&[&str]]); 12] = [
        ("limit=2", &[&[bella, weide], &[fiona, weide], &[pacht]]),
        ("limit=5", &[&[bella, weide, fiona, weide, pacht]]),
        ("q=kuehe&limit=1", &[&[bella], &[fiona]]),
        ("q=fiona+K%C3%BChe", &[&[fiona]]),
        ("file_name=weide.md&searchable=true", &[&[weide]]),
        ("file_name=WEIDE.md&limit=1", &[&[weide], &[weide]]),
        ("file_name=+kuehe/bella.md", &[&[bella]]),
        ("file_name=Bella.md", &[&[]]),
        ("version.gte=2", &[&[weide]]),
        ("supplied_by=owner&created_at.gte=2020-01-01", &[&[pacht]]),
        ("size.lte=11&processing_step=ready", &[&[bella, weide, fiona, weide]]),
        ("created_at.lte=2020-01-01T00:00:00Z", &[&[]]),
    ];
    for (query, expected) in cases {
        assert_eq!(pages(&agent, query).await, expected, "{query}");
    }
}

#[tokio::test]
async fn a_bad_filter_or_limit_is_a_400_that_names_it() {
    let agent = Deployment::open().farm().await.agent;
    for (query, named) in [
        ("colour=red", "colour"),
        ("file_name.gte=a", "file_name.gte"),
        ("version.above=1", "version.above"),
        ("version=one", "version"),
        ("created_at.gte=gestern", "created_at.gte"),
        ("processing_step=done", "ready"),
        ("limit=0", "limit"),
        ("limit=201", "200"),
        ("limit=many", "limit"),
        ("cursor=nonsense", "cursor"),
    ] {
        let detail =
            agent.get(&format!("/documents?{query}")).await.problem(400, "invalid_request");
        assert!(detail.contains(named), "{query}: {detail}");
    }
}

#[tokio::test]
async fn a_cursor_serves_only_its_own_list() {
    let deployment = Deployment::open();
    let (farm, other) = (deployment.farm().await, deployment.farm().await);
    farm.owner.create_token(json!({})).await;
    let cursor = text(&farm.owner.get("/owner/tokens?limit=1").await.ok()["next_cursor"]);

    let rest = farm.owner.get("/owner/tokens").query("cursor", &cursor).await.ok();
    assert_eq!(column(&rest["items"], "name"), ["agent"]);
    for call in [
        other.owner.get("/owner/tokens"),
        farm.owner.get("/owner/tokens?q=agent"),
        farm.owner.get("/owner/documents"),
    ] {
        call.query("cursor", &cursor).await.problem(400, "invalid_request");
    }
}
