//! Runs a script. One thing happens at a time, in the order of an agenda that only the seed fills.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use fastrand::Rng;
use futures_util::future::LocalBoxFuture;
use futures_util::{FutureExt, TryStreamExt};
use senn_core::{Clock, Ids, Time};
use senn_store::{Payer, Queue};
use serde_json::json;
use tokio::sync::{Notify, oneshot};

use super::actors::{Caller, Stage, unless_stopped, work};
use super::faults::{Dice, Fault, throttling};
use super::history::History;
use super::script::{Action, Script};
use super::services::{Call, Letter, Services, success};
use super::switchboard::{Answer, Switchboard, Waiting, Wish};
use crate::harness::{World, wire};

/// Far more than five attempts need. A job that is still open then is left to the checker.
const MOST_SWEEPS: usize = 30;
const MINUTE_MILLIS: u64 = 60_000;
const VISIBILITY_MILLIS: u64 = 6 * MINUTE_MILLIS;
const RECEIVES_BEFORE_DEAD_LETTER: u8 = 5;
const PATIENCE: Duration = Duration::from_secs(300);

enum Event {
    Arrive(Box<Call>, Option<Fault>, oneshot::Sender<Answer>),
    Wake(usize, oneshot::Sender<Answer>),
    Land(Box<Call>),
    Deliver(Letter),
}

struct Actor<'a> {
    /// It ends with the message that must come again, if any.
    work: Option<LocalBoxFuture<'a, Option<Letter>>>,
    is_client: bool,
    stop: Rc<Notify>,
    alarm: Arc<Alarm>,
}

#[derive(Default)]
struct Alarm(Notify);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}

struct Simulation<'a> {
    stage: &'a Stage<'a>,
    services: Services<'a>,
    dice: Dice,
    actors: Vec<Actor<'a>>,
    /// By time, and then by the order of entry.
    agenda: BTreeMap<(Time, usize), Event>,
    entries: usize,
    sweeps: Vec<Time>,
}

/// The history of `seed`, in a new workspace of `world`.
pub async fn simulate(world: &World, seed: u64) -> History {
    let mut random = Rng::with_seed(seed);
    let script = Script::new(&mut random);
    let name = uuid::Uuid::now_v7().to_string();
    let created = world.store.create_workspace(&name, false).await.unwrap().unwrap();
    let owner = world.operator().with(created.owner_key.expose());
    let settings = json!({"credits": script.credits, "rate_limit": script.rate_limit});
    let (token_id, agent) = owner.create_token(settings).await;
    let (workspace, capped) = (created.workspace.id, script.credits.is_some());
    let payer = Payer { workspace, token: token_id.parse().ok(), capped };

    // In the token's first minute, at that minute's end, or in one that has yet to be opened.
    let start = [0, MINUTE_MILLIS - random.u64(..100), MINUTE_MILLIS][random.usize(..3)];
    let clock = Clock::manual(world.store.now() + Duration::from_millis(start));
    let switchboard = Switchboard::default();
    let stage = Stage {
        world,
        store: switchboard.store(world, clock.clone(), Ids::seeded(seed)),
        switchboard,
        history: RefCell::new(History::new(script, clock)),
        owner_key: owner.secret().into(),
        backup: super::backup::backup().await,
        workspace: workspace.to_string(),
        token_id,
        token: RefCell::new(agent.secret().into()),
    };
    let services = Services { world, tokens: HashSet::new() };
    let (actors, agenda, sweeps) = Default::default();
    let dice = Dice::new(random);
    Simulation { stage: &stage, services, dice, actors, agenda, entries: 0, sweeps }.run().await;

    let mut history = stage.history.into_inner();
    history.ledger = world.store.ledger(workspace, None).try_collect().await.unwrap();
    history.credits_left = world.store.credits_left(payer).await.unwrap().map(|left| left.0);
    if history.erases_its_workspace() {
        let objects = world.object_keys("").await.into_iter();
        history.objects_left = objects.filter(|key| key.contains(&workspace.to_string())).collect();
    }
    super::services::clear(world, &history).await;
    history
}

impl<'a> Simulation<'a> {
    async fn run(mut self) {
        let Script { acts, sweeps_litter, .. } = self.stage.history.borrow().script.clone();
        let last = acts.len() - 1;
        for (number, act) in acts.into_iter().enumerate() {
            if sweeps_litter && number == last {
                self.sweep_at(self.now() + Duration::from_secs(2 * 60 * 60)).await;
                self.run_until_quiet().await;
            }
            self.dice.begin_act(act.has_faults);
            for actions in act.clients {
                self.start_client(actions).await;
            }
            self.run_until_quiet().await;
        }
    }

    async fn run_until_quiet(&mut self) {
        loop {
            let next = self.agenda.first_key_value().map(|((time, _), _)| *time);
            if let Some(time) =
                self.next_sweep().filter(|time| next.is_none_or(|next| *time < next))
            {
                self.sweep_at(time).await;
                continue;
            }
            let Some(((time, _), event)) = self.agenda.pop_first() else { return };
            self.stage.store.clock().advance(time.since(self.now()));
            match event {
                // The caller has stopped, or has given the call up.
                Event::Arrive(_, _, answer) if answer.is_closed() => {}
                Event::Arrive(call, fault, answer) => self.arrive(*call, fault, answer).await,
                Event::Wake(actor, answer) => {
                    answer.send(None).ok();
                    self.settle(actor, false).await;
                }
                Event::Land(call) => {
                    if self.apply(&call, "lands late").await.status().is_success() {
                        self.reach("a late call landed");
                    }
                }
                Event::Deliver(letter) => self.start_worker(letter).await,
            }
        }
    }

    /// Sweeps are dear, so of those that run each minute, only one is run that has a job, a
    /// result or a deleted workspace to see to.
    fn next_sweep(&self) -> Option<Time> {
        let history = self.stage.history.borrow();
        let awaited = history
            .items()
            .filter(|write| write.kind != "LITTER" || write.item["remains"].is_string());
        let due = awaited.filter_map(|write| write.item["due_time"].as_i64()).min()?;
        let earliest = self.sweeps.last().map(|last| *last + Duration::from_millis(MINUTE_MILLIS));
        let time = Time::from_millis(due).max(earliest.unwrap_or(history.started_at));
        (self.sweeps.len() < MOST_SWEEPS).then_some(time)
    }

    async fn sweep_at(&mut self, time: Time) {
        let (store, stop) = (&self.stage.store, Rc::new(Notify::new()));
        store.clock().advance(time.since(self.now()));
        self.sweeps.push(self.now());
        self.note(format!("actor {} sweeps", self.actors.len()));
        let stopped = stop.clone();
        let sweep = async move { unless_stopped(&stopped, store.sweep()).await.and(None) };
        self.start(sweep.boxed_local(), stop, false).await;
    }

    async fn start_client(&mut self, actions: Vec<Action>) {
        let (stage, actor, stop) = (self.stage, self.actors.len(), Rc::new(Notify::new()));
        let mut caller = Caller::new(stage, actor, stop.clone());
        let client = async move {
            for action in actions {
                caller.perform(action).await;
            }
            None
        };
        self.start(client.boxed_local(), stop, true).await;
    }

    async fn start_worker(&mut self, mut letter: Letter) {
        let (store, stop) = (&self.stage.store, Rc::new(Notify::new()));
        letter.receives += 1;
        let job = letter.body.find("job_").map_or("an event", |at| &letter.body[at..][..36]);
        self.note(format!("actor {} receives {job}", self.actors.len()));
        let stopped = stop.clone();
        let worker = async move {
            let is_done = unless_stopped(&stopped, work(store, &letter)).await == Some(true);
            // The operator redrives the inbox's dead letters.
            let most =
                RECEIVES_BEFORE_DEAD_LETTER * if letter.queue == Queue::Inbox { 2 } else { 1 };
            (!is_done && letter.receives < most).then_some(letter)
        };
        self.start(worker.boxed_local(), stop, false).await;
    }

    async fn start(
        &mut self,
        work: LocalBoxFuture<'a, Option<Letter>>,
        stop: Rc<Notify>,
        is_client: bool,
    ) {
        // Tokio would otherwise make it yield at moments of its own choosing.
        let work = Some(tokio::task::unconstrained(work).boxed_local());
        self.actors.push(Actor { work, is_client, stop, alarm: Arc::default() });
        self.settle(self.actors.len() - 1, false).await;
    }

    /// Runs an actor until it ends or waits for the simulation. If it `will_retry`, it pauses first.
    async fn settle(&mut self, actor: usize, mut will_retry: bool) {
        let alarm = self.actors[actor].alarm.clone();
        let waker = Waker::from(alarm.clone());
        while let Some(work) = &mut self.actors[actor].work {
            if let Poll::Ready(letter) = work.poll_unpin(&mut Context::from_waker(&waker)) {
                self.actors[actor].work = None;
                if let Some(letter) = letter {
                    self.enter(VISIBILITY_MILLIS, Event::Deliver(letter));
                }
            }
            for waiting in self.stage.switchboard.take() {
                will_retry = false;
                self.plan(actor, waiting);
            }
            if alarm.0.notified().now_or_never().is_some() || self.actors[actor].work.is_none() {
                continue;
            }
            if !will_retry && self.is_waiting(actor) {
                return;
            }
            // It is computing, or pausing before a retry.
            tokio::time::timeout(PATIENCE, alarm.0.notified()).await.expect("an actor is stuck");
        }
    }

    fn is_waiting(&self, actor: usize) -> bool {
        self.agenda.values().any(|event| match event {
            Event::Arrive(call, _, answer) => call.actor == actor && !answer.is_closed(),
            Event::Wake(sleeper, _) => *sleeper == actor,
            Event::Land(_) | Event::Deliver(_) => false,
        })
    }

    fn plan(&mut self, actor: usize, Waiting { wish, answer }: Waiting) {
        let request = match wish {
            Wish::Wait(millis) => return self.enter(millis, Event::Wake(actor, answer)),
            Wish::Announce(body) => {
                // Nothing sends an event again, so S3 and SQS may not lose one.
                let (mut delays, _) = self.dice.deliveries();
                delays.extend(delays.is_empty().then_some(MINUTE_MILLIS));
                for delay in delays {
                    self.enter(
                        delay,
                        Event::Deliver(Letter {
                            queue: Queue::Inbox,
                            body: body.clone(),
                            receives: 0,
                        }),
                    );
                }
                return self.enter(0, Event::Wake(actor, answer));
            }
            Wish::Call(request) => *request,
        };
        let history = self.stage.history.borrow();
        let call = Call::new(actor, history.step(), request);
        let mut fault = self.dice.fault_of(&call, &history.script);
        if history.script.has_poison && call.input["Item"]["leased"]["BOOL"] == true {
            fault = Some(Fault::StopAfter);
        }
        let latency = self.dice.latency(&call, fault, self.actors[actor].is_client);
        self.enter(latency, Event::Arrive(Box::new(call), fault, answer));
    }

    async fn arrive(&mut self, call: Call, fault: Option<Fault>, answer: oneshot::Sender<Answer>) {
        // DynamoDB recognises a repeated transaction before it can meet another.
        let fault = fault.filter(|f| *f != Fault::Conflict || !self.services.has_applied(&call));
        let remark = fault.map(|fault| format!("{fault:?}")).unwrap_or_default();
        let response = match fault {
            None | Some(Fault::Stalled) => Some(self.apply(&call, &remark).await),
            Some(Fault::Unanswered | Fault::StopAfter) => {
                self.apply(&call, &remark).await;
                None
            }
            Some(fault) => {
                self.note(format!("actor {}   {}: {remark}", call.actor, call.label));
                self.answer_without_effect(&call, fault).await
            }
        };
        if fault.is_some() {
            self.reach(&remark);
        }
        if call.label == "PutItem LEDGER" {
            let is_answered = matches!(fault, None | Some(Fault::Stalled));
            self.stage.history.borrow_mut().inquiries.push((call.actor, call.sent, is_answered));
        }
        match fault {
            Some(Fault::StopBefore | Fault::StopAfter) => self.actors[call.actor].stop.notify_one(),
            _ => drop(answer.send(response)),
        }
        self.settle(call.actor, matches!(fault, Some(Fault::Conflict | Fault::Unprocessed))).await;
    }

    async fn answer_without_effect(&mut self, call: &Call, fault: Fault) -> Answer {
        // As often within a moment as within minutes.
        let lag = (10 * MINUTE_MILLIS) >> self.dice.random.u8(..14);
        match fault {
            Fault::Throttled => Some(throttling(call)),
            Fault::Conflict => Some(wire::conflict(&call.operation)),
            Fault::Unprocessed => Some(call.answer_in_part(self.stage.world).await),
            Fault::Stale => {
                let time = Time::from_millis(self.now().millis() - lag as i64);
                Some(call.answer_as_of(&self.stage.history.borrow(), time))
            }
            Fault::Late => {
                self.enter(lag / 20, Event::Land(Box::new(call.clone())));
                None
            }
            _ => None,
        }
    }

    async fn apply(&mut self, call: &Call, remark: &str) -> http::Response<bytes::Bytes> {
        let response = match call.operation.as_str() {
            "SendMessage" => self.post(call),
            _ => self.services.apply(call, &self.stage.history).await,
        };
        let verdict = if response.status().is_success() { "ok" } else { "refused" };
        self.note(format!("actor {}   {}: {verdict} {remark}", call.actor, call.label));
        response
    }

    fn post(&mut self, call: &Call) -> http::Response<bytes::Bytes> {
        let letter = Letter::sent_by(call);
        if letter.queue == Queue::Results {
            self.stage.history.borrow_mut().results.push(letter.body.parse().unwrap());
            return success(&json!({}));
        }
        let (delays, oddity) = self.dice.deliveries();
        for delay in delays {
            self.enter(delay, Event::Deliver(letter.clone()));
        }
        if let Some(oddity) = oddity {
            self.note(oddity.into());
            self.reach(oddity);
        }
        success(&json!({}))
    }

    fn enter(&mut self, after_millis: u64, event: Event) {
        self.entries += 1;
        self.agenda.insert((self.now() + Duration::from_millis(after_millis), self.entries), event);
    }

    fn now(&self) -> Time {
        self.stage.store.now()
    }

    fn note(&self, line: String) {
        self.stage.history.borrow_mut().note(line);
    }

    fn reach(&self, name: &str) {
        self.stage.history.borrow_mut().reached.insert(name.into());
    }
}
