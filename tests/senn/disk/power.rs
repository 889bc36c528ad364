//! `SENN_POWER_CUTS` is how often the power is cut.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tokio::task::block_in_place;
use tokio::time::sleep;

use super::image::OnImage;
use super::load::Writer;
use crate::harness::Server;

const FLAGS: &[&str] = &["--no-demo", "--aws-listen", "127.0.0.1:0"];
const WRITERS: u64 = 4;
/// Each cut checks all of a workspace, so a new one is begun now and then.
const CUTS_A_WORKSPACE: u64 = 5;

fn services_url(server: &Server) -> String {
    let greeting = server.greeting();
    greeting
        .lines()
        .find_map(|line| line.strip_prefix("DynamoDB, SQS and S3 are at "))
        .unwrap()
        .into()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs root"]
async fn power_cuts_lose_nothing_that_was_acknowledged_and_leave_nothing_unreadable() {
    let cuts: u64 = std::env::var("SENN_POWER_CUTS").map_or(10, |text| text.parse().unwrap());
    let (mut disk, mut random) = (OnImage::start(1024, FLAGS), fastrand::Rng::with_seed(1));
    let (mut acknowledged, mut starts_cut) = (0, 0);
    for first in (0..cuts).step_by(CUTS_A_WORKSPACE as usize) {
        let farm = disk.server.client("SENN_OPERATOR_KEY").create_farm().await;
        let mut writers =
            join_all((0..WRITERS).map(|n| Writer::new(&farm.owner, first * WRITERS + n))).await;
        for _ in first..cuts.min(first + CUTS_A_WORKSPACE) {
            let (client, services) =
                (disk.server.client("SENN_OPERATOR_KEY"), services_url(&disk.server));
            let loads: Vec<_> = (writers.drain(..))
                .map(|mut writer| {
                    let (client, services) = (client.clone(), services.clone());
                    tokio::spawn(async move {
                        writer.write(&client, &services).await;
                        writer
                    })
                })
                .collect();
            sleep(Duration::from_millis(random.u64(..800))).await;
            disk.write_some_back(&mut random);
            sleep(Duration::from_millis(random.u64(..200))).await;
            assert!(
                loads.iter().all(|load| !load.is_finished()),
                "a request failed: {}",
                errors(&disk.server)
            );
            block_in_place(|| disk.cut_power());
            writers.extend(join_all(loads).await.into_iter().map(Result::unwrap));

            // A start recovers, resumes jobs and sweeps, and may be cut short too.
            if random.u8(..4) == 0 {
                disk.server.launch(FLAGS);
                sleep(Duration::from_millis(random.u64(..300))).await;
                block_in_place(|| disk.cut_power());
                starts_cut += 1;
            }
            block_in_place(|| disk.restart());
            join_all(writers.iter().map(|writer| writer.assert_nothing_is_lost(&disk.server)))
                .await;
            let owner = disk.server.client("SENN_OPERATOR_KEY").with(farm.owner.secret());
            assert_eq!(owner.check_files().await, json!([]));
        }
        acknowledged += writers.iter().map(|writer| writer.acknowledged).sum::<usize>();
        // Its erasure falls among the next cuts.
        disk.server
            .client("SENN_OPERATOR_KEY")
            .delete(&format!("/owner/workspaces/{}", farm.id))
            .await
            .ok();
    }
    assert!(!disk.server.log().contains("set aside"), "{}", errors(&disk.server));
    assert!(acknowledged as u64 > cuts);
    println!(
        "{cuts} cuts under load and {starts_cut} during a start lost none of {acknowledged} acknowledged writes."
    );
}

fn errors(server: &Server) -> String {
    let log = server.log();
    let lines =
        log.lines().rev().filter(|line| line.contains("\"code\"") || !line.contains("INFO"));
    lines.take(10).collect::<Vec<_>>().join("\n")
}
