//! Every operation of the agent API, and the owner's reads: warm and cold, at both sizes.

use senn_core::Collection;

use crate::farm::HOOF_CARE;
use crate::invented;
use crate::request::{Request, text};
use crate::stage::{Cost, Stage};
use crate::tables::{Goals, figure, in_millis, millis, ratio, row, table};
use crate::workers::FullFarm;

const WARM_RUNS: usize = 60;
const SLOW_RUNS: usize = 3;
const COLD_RUNS: usize = 3;
const MOST_GROWTH: f64 = 2.0;

/// Makes an operation's requests. Equal numbers give equal questions.
type Maker<'a> = Box<dyn Fn(usize) -> Request + 'a>;
type Case<'a> = (String, Maker<'a>);

pub async fn measure(stage: &Stage, [usual, large]: &[FullFarm<'_>; 2], goals: &mut Goals) {
    let warm = ["ms", "CPU ms", "MCP: CPU ms", "store calls", "kB", "slow: ms", "10×: time"];
    let cold = ["cold: ms", "cold: kB", "cold, MCP: ms", "cold, slow: ms", "cold, slow, 10×: ms"];
    table("Operations", &[&warm[..], &cold].concat());
    let (mut steepest, mut slowest_asks) = (0.0_f64, [0.0_f64; 2]);
    for ((label, usual), (_, large)) in cases(usual).await.into_iter().zip(cases(large).await) {
        let is_owners = usual(0).path.starts_with("/owner");
        let as_tool = |number| {
            let mut request = usual(number);
            request.over_mcp = !is_owners;
            request
        };
        let [rest, grown, mcp] = in_turns(stage, [&usual, &large, &as_tool], WARM_RUNS).await;
        let [slow] = stage.port.slowly(in_turns(stage, [&usual], SLOW_RUNS)).await;
        let (cold, cold_mcp) =
            (cold_starts(stage, &usual).await, cold_starts(stage, &as_tool).await);
        let cold_slow = stage.port.slowly(cold_starts(stage, &usual)).await;
        let cold_grown = stage.port.slowly(cold_starts(stage, &large)).await;

        let of_tool = |time| if is_owners { String::new() } else { millis(time) };
        let cells = [
            millis(rest.time),
            millis(rest.cpu),
            of_tool(mcp.cpu),
            format!("{:.0}", rest.calls),
            figure(rest.kilobytes),
            millis(slow.time),
            ratio(grown.time, rest.time),
            millis(cold.time),
            figure(cold.kilobytes),
            of_tool(cold_mcp.time),
            millis(cold_slow.time),
            millis(cold_grown.time),
        ];
        row(&label, &cells);

        let growth = grown.time.div_duration_f64(rest.time);
        if growth > MOST_GROWTH {
            goals.stay_within(&format!("10×: time of {label}, as a ratio"), growth, MOST_GROWTH);
        } else {
            steepest = steepest.max(growth);
        }
        if label.starts_with("ask") {
            for (slowest, cost) in slowest_asks.iter_mut().zip([cold_slow, cold_grown]) {
                *slowest = slowest.max(in_millis(cost.time));
            }
        }
    }
    goals.stay_within("10×: time of any other warm request, as a ratio", steepest, MOST_GROWTH);
    let [usual, large] = slowest_asks;
    goals.stay_within("a cold `ask` on the slow store, at worst, in ms", usual, 100.0);
    goals.stay_within("10×: the same, in ms", large, 200.0);
}

/// The usual warm cost of each kind of request. They take turns, so all meet the same noise.
async fn in_turns<const KINDS: usize>(
    stage: &Stage,
    kinds: [&dyn Fn(usize) -> Request; KINDS],
    runs: usize,
) -> [Cost; KINDS] {
    let mut costs = [(); KINDS].map(|()| Vec::new());
    for number in 0..=runs {
        for (request, costs) in kinds.iter().zip(&mut costs) {
            costs.push(stage.send(request(number)).await);
        }
    }
    costs.map(|costs| Cost::usual(&costs[1..]))
}

async fn cold_starts(stage: &Stage, request: &dyn Fn(usize) -> Request) -> Cost {
    let mut costs = Vec::new();
    for number in 0..COLD_RUNS {
        costs.push(stage.send_cold(request(number)).await);
    }
    Cost::usual(&costs)
}

async fn cases<'a>(full: &'a FullFarm<'_>) -> Vec<Case<'a>> {
    let (farm, questions) = (&full.farm, &full.questions);
    let get = |label: &str, target: String| -> Case<'a> {
        let line = format!("GET {target}");
        let by = move |_| {
            if target.starts_with("/owner") { farm.owner(&line) } else { farm.agent(&line) }
        };
        (label.into(), Box::new(by))
    };
    let first_id = async |path: &str| {
        text(&farm.call(farm.agent(&format!("GET {path}"))).await["items"][0], "id")
    };

    let mut cases = Vec::new();
    let names = Collection::ALL.map(|collection| collection.to_string());
    for name in names.iter().map(String::as_str).chain(["documents"]) {
        let path = format!("/{}", name.replace('_', "-"));
        cases.push(get(&format!("get one of {name}"), format!("{path}/{}", first_id(&path).await)));
        cases.push(get(&format!("list {name}"), path));
    }
    let report = farm.call(farm.research(&questions[0])).await;
    assert_eq!(farm.report(&report).await["status"], "succeeded");
    cases.extend([
        get("list, filtered", "/work-items?product=Mittel7&done_date.gte=2026-12-01".into()),
        get("list, with `q`", "/work-items?q=Mittel77".into()),
        get("list documents, by name", "/documents?file_name=77.md".into()),
        get("list documents, with `q`", "/documents?q=77.md".into()),
        get("tables", "/tables".into()),
        get("releases of the herd", "/releases".into()),
        get("agenda", "/agenda".into()),
        get("poll a document", format!("/training/{}", first_id("/documents").await)),
        get("read a report", text(&report, "poll")),
        get("owner: list tokens", "/owner/tokens".into()),
        get("owner: usage", "/owner/usage".into()),
    ]);

    let about_documents = |number: usize| farm.ask(&questions[number]);
    let release = |cow| {
        farm.ask(&format!("Ab wann darf ich die Milch von {} wieder liefern?", invented::name(cow)))
    };
    let count = |_| farm.ask("Wie viele Kühe habe ich?");
    let search = |number: usize| {
        farm.agent(&format!("GET /search?limit=5&q={}", questions[number].replace(' ', "+")))
    };
    let replay = move |_| about_documents(0).idempotency_key("again");
    for request in [replay(0), release(0), count(0)] {
        assert_eq!(farm.call(request.clone()).await["refused"], false, "{request:?}");
    }
    let fresh = || fastrand::u64(..).to_string();
    let with_key = move |request: Request| request.idempotency_key(&fresh());
    let query = |_| {
        let sql = "SELECT product, count(*) FROM work_items GROUP BY 1 ORDER BY 2 DESC LIMIT 3";
        farm.agent("POST /query").json(serde_json::json!({"sql": sql}))
    };
    let others: [(_, Maker); 8] = [
        ("query", Box::new(query)),
        ("search", Box::new(search)),
        ("ask about documents", Box::new(move |number| with_key(about_documents(number)))),
        ("ask for a count", Box::new(move |number| with_key(count(number)))),
        ("ask for a release date", Box::new(move |cow| with_key(release(cow)))),
        ("replay", Box::new(replay)),
        ("start a report", Box::new(move |number| with_key(farm.research(&questions[number])))),
        ("post a document", Box::new(move |_| with_key(farm.post(&fresh(), HOOF_CARE)))),
    ];
    cases.extend(others.map(|(label, request)| (label.to_owned(), request)));
    cases
}
