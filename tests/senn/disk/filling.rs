use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use futures_util::future::join_all;
use serde_json::json;

use super::eventually;
use super::image::OnImage;
use crate::cli::Shell;
use crate::harness::{Call, NOTE, QUESTION};

const BACKLOG: usize = 60;

/// Takes all the space that there is, as another program would.
fn fill(path: &Path) {
    let mut file = File::options().create(true).append(true).open(path).unwrap();
    for size in [1 << 20, 1 << 12] {
        while file.write_all(&vec![1; size]).is_ok() {}
    }
}

/// Sends a request until the disk is too full for it, and returns how often it was not.
async fn until_refused(call: impl Fn() -> Call, before_each: impl Fn()) -> usize {
    for successes in 0..1000 {
        before_each();
        let reply = call().await;
        if reply.status >= 300 {
            reply.problem(507, "disk_full");
            return successes;
        }
    }
    panic!("the disk never filled up");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs root"]
async fn a_full_disk_is_named_leaves_reads_and_backups_working_and_is_recovered_from() {
    let mut disk = OnImage::start(64, &["--no-demo"]);
    let (mut farm, filler) = (disk.server.farm().await, disk.server.data_dir().join("filler"));
    farm.agent = farm.owner.create_token(json!({"rate_limit": 1_000_000})).await.1;
    let shell = Shell::elsewhere().with("SENN_DATA_DIR", disk.server.data_dir().to_str().unwrap());
    let first = farm.agent.ingest("klauen.md", NOTE).await;
    let unwanted = farm.agent.ingest("weg.md", "Das Heu ist trocken.").await;
    farm.owner.import("contacts", "Name\nEva").await;
    let long = "Die Herde war auf der Weide.\n\n".repeat(3000);
    let backlog = (0..BACKLOG).map(|n| farm.agent.train(&format!("{n}.md"), &long).spawn());
    let backlog: Vec<_> = join_all(backlog).await.into_iter().map(|reply| reply.ok()).collect();
    let reads_work = async || {
        assert_eq!(farm.agent.found("Klauenpflege").await, [first.as_str()]);
        farm.agent.get("/contacts").await.ok();
        shell.data(&["backup", "hof.zip"]);
    };

    // The reserve pays for what is small.
    disk.server.while_paused(|| fill(&filler));
    let documents = 3 + BACKLOG + until_refused(|| farm.agent.train("mehr.md", &long), || ()).await;
    shell.write("gross.md", long.repeat(100));
    let refusal = shell.failure(&["upload", "gross.md"], "upload_failed");
    assert!(refusal.to_string().contains("disk is full"), "{refusal}");
    reads_work().await;
    farm.agent.ask(QUESTION).await.ok();
    farm.owner.export("contacts").await;
    farm.owner.delete_document(&unwanted).await.ok();
    let queued = farm.agent.get("/documents?processing_step=queued").await.ok();
    assert_ne!(queued["items"], json!([]), "nothing was interrupted");

    // Then the other program takes that too, and the table's log runs out of room.
    let answers = 1 + until_refused(|| farm.agent.ask(QUESTION), || fill(&filler)).await;
    reads_work().await;

    fs::remove_file(&filler).unwrap();
    let freed = Instant::now();
    let accepted = eventually(async || {
        Some(farm.agent.train("neu.md", NOTE).await).filter(|it| it.status != 507)
    });
    let accepted = accepted.await.ok();
    println!("A document was accepted {:.1?} after space was freed.", freed.elapsed());
    for accepted in backlog.iter().chain([&accepted]) {
        eventually(async || Some(farm.agent.ready(accepted).await)).await;
    }
    println!("The interrupted ones were ready after {:.1?}.", freed.elapsed());
    assert_eq!(farm.spent().await, (documents + answers) as i64);

    fill(&filler);
    disk.restart();
    assert_eq!(disk.server.client("SENN_OWNER_KEY").check_files().await, json!([]));
    shell.data(&["backup", "hof.zip"]);
}
