//! What the clients of a history set out to do. Each script is short and has one theme, so that its
//! few requests meet.

use fastrand::Rng;

use super::faults::Fault;

/// What a client does, with the retries that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Ask {
        key: Option<u8>,
        wording: u8,
    },
    /// Each `wording` is another text, and 0 is a file that cannot be read.
    Train {
        key: Option<u8>,
        file: u8,
        wording: u8,
    },
    Research {
        key: Option<u8>,
    },
    /// Adds the contact of this `number`: with a key, or else with an `external_id`.
    Write {
        key: Option<u8>,
        number: u8,
    },
    /// By the owner, as are those below.
    Upload {
        file: u8,
    },
    /// Uploads a version of the file that lists the two contacts of this `number`.
    Feed {
        file: u8,
        number: u8,
    },
    /// Undoes the last change that has been stored, if there is one.
    Undo,
    /// Deletes the file, if a version of it has been accepted.
    Delete {
        file: u8,
    },
    Reindex,
    /// Adds two contacts that only this `number` has.
    Import {
        number: u8,
    },
    /// Deletes the first contact of the last list.
    DeleteContact,
    Rotate,
    /// Takes the restore of the backup as far as it goes without waiting.
    Restore,
    /// By the operator.
    DeleteWorkspace,
    /// Puts a file in the inbox.
    Arrive {
        file: u8,
        wording: u8,
    },
    Search,
    ListContacts,
    /// The cheapest request that counts against the rate limit.
    Knock,
    /// Milliseconds.
    Wait(u64),
}

impl Action {
    /// Its idempotency key, with the operation that this belongs to.
    pub fn key(self) -> Option<(&'static str, u8)> {
        match self {
            Self::Ask { key, .. } => Some(("ask", key?)),
            Self::Train { key, .. } => Some(("train", key?)),
            Self::Research { key } => Some(("research", key?)),
            Self::Write { key, .. } => Some(("write", key?)),
            _ => None,
        }
    }
}

/// Clients that start together. It lasts until they and every job have ended.
#[derive(Clone, Debug)]
pub struct Act {
    pub clients: Vec<Vec<Action>>,
    pub has_faults: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub acts: Vec<Act>,
    /// The token's credits, if it is capped.
    pub credits: Option<i64>,
    pub rate_limit: usize,
    /// Leaving some faults out lets the others go further.
    pub faults: Vec<Fault>,
    /// One write in so many meets a fault.
    pub rarity: usize,
    /// Whether the first job stops every worker that takes it.
    pub has_poison: bool,
    /// Whether the litter is swept before the last act.
    pub sweeps_litter: bool,
}

impl Script {
    pub fn new(random: &mut Rng) -> Self {
        let mut script = Self {
            credits: (random.u8(..3) == 0).then(|| random.i64(1..4)),
            rate_limit: 600,
            faults: Fault::ALL.into_iter().filter(|_| random.bool()).collect(),
            rarity: random.usize(2..8),
            ..Self::default()
        };
        if random.u8(..3) == 0 {
            // Only one who outlives a claim or a lease puts its condition to the test.
            script.faults.extend([Fault::Stalled; 8]);
        }
        match random.u8(..100) {
            0..16 => script.race_for_keys(random),
            16..22 => script.write_records(random),
            22..28 => script.fill_the_inbox(random),
            28..31 => script.restore_twice_at_once(random),
            31..34 => script.delete_a_busy_workspace(random),
            34..42 => script.feed_records(random),
            42..62 => script.crowd_the_minute(random),
            62..82 => script.change_documents(random),
            82..87 => script.order_reports(random),
            87..92 => script.change_records(random),
            92..96 => script.delete_while_merging(random),
            96..98 => script.poison_a_job(random),
            _ => script.mix(random),
        }
        script
    }

    fn race_for_keys(&mut self, random: &mut Rng) {
        self.rate_limit = if random.u8(..8) == 0 { 2 } else { 600 };
        let clients = (0..random.u8(2..4)).map(|_| vec![start(random), ask(random)]);
        self.add(true, clients.collect());
    }

    fn crowd_the_minute(&mut self, random: &mut Rng) {
        self.rate_limit = random.usize(1..4);
        let mut clients: Vec<_> = (0..3).map(|_| vec![Action::Knock; random.usize(1..4)]).collect();
        if random.u8(..3) == 0 {
            clients[0].insert(1, Action::Rotate);
        }
        self.add(true, clients);
    }

    fn change_documents(&mut self, random: &mut Rng) {
        let first = train(random, 1);
        let rival = match random.u8(..8) {
            0..2 => first,
            2 => Action::Upload { file: 0 },
            3 => Action::Delete { file: 0 },
            _ => train(random, 2),
        };
        let late = Action::Wait(random.u64(..400));
        let mut clients = vec![vec![first], vec![late, rival]];
        let then = [Action::Search, Action::Delete { file: 0 }, ask(random)];
        clients.push(vec![Action::Wait(random.u64(..800)), then[random.usize(..3)]]);
        self.add(true, clients);
        self.sweeps_litter = random.u8(..5) == 0;
        self.look(Action::Search);
    }

    fn order_reports(&mut self, random: &mut Rng) {
        self.credits = self.credits.map(|credits| 10 * credits);
        if random.u8(..3) == 0 {
            self.add(false, vec![vec![document(0)]]);
        }
        let clients = (0..2).map(|_| vec![start(random), Action::Research { key: key(random) }]);
        self.add(true, clients.collect());
    }

    fn change_records(&mut self, random: &mut Rng) {
        let mut later = |most| Action::Wait(random.u64(..most));
        let mut clients = vec![vec![Action::Import { number: 0 }]];
        clients.push(vec![later(200), Action::Import { number: 1 }]);
        clients.push(vec![later(700), Action::ListContacts, Action::DeleteContact]);
        self.add(true, clients);
        self.sweeps_litter = random.u8(..5) == 0;
        self.look(Action::ListContacts);
    }

    fn write_records(&mut self, random: &mut Rng) {
        let write =
            |number: u8| Action::Write { key: number.is_multiple_of(2).then_some(number), number };
        let rival = [Action::Import { number: 1 }, Action::Feed { file: 0, number: 10 }, write(3)];
        let mut clients = vec![vec![Action::Wait(random.u64(..200)), rival[random.usize(..3)]]];
        clients.extend(
            (0..3).map(|_| vec![start(random), write(random.u8(..3)), Action::ListContacts]),
        );
        self.add(true, clients);
        self.sweeps_litter = random.u8(..5) == 0;
        self.look(Action::ListContacts);
    }

    fn feed_records(&mut self, random: &mut Rng) {
        let feed = |file, number| Action::Feed { file, number };
        let mut later = |most| Action::Wait(random.u64(..most));
        let (soon, late, last) = (later(200), later(900), later(900));
        let rival = [feed(0, 11), feed(1, 11), Action::Import { number: 11 }][random.usize(..3)];
        let change = [Action::Undo, Action::Delete { file: 0 }];
        let mut clients = vec![vec![feed(0, 10)], vec![soon, rival, Action::ListContacts]];
        if rival != (Action::Import { number: 11 }) {
            clients.extend([late, last].map(|wait| vec![wait, change[random.usize(..2)]]));
        }
        self.add(true, clients);
        self.sweeps_litter = random.u8(..5) == 0;
        self.look(Action::ListContacts);
    }

    /// A reindex puts both documents in one segment, so that a deletion starts a merge.
    fn delete_while_merging(&mut self, random: &mut Rng) {
        self.credits = None;
        self.add(false, vec![vec![document(0), document(1)]]);
        let replacement = Action::Train { key: None, file: 1, wording: 9 };
        let (change, pause) = match random.u8(..4) {
            0 => (replacement, 0),
            _ => (Action::Delete { file: 1 }, random.u64(100..300)),
        };
        let mut first = Action::Reindex;
        if random.u8(..4) > 0 {
            self.add(false, vec![vec![first]]);
            first = Action::Delete { file: 0 };
        }
        self.add(true, vec![vec![first], vec![Action::Wait(pause), change]]);
        self.sweeps_litter = random.u8(..3) == 0;
        self.look(Action::Search);
    }

    fn fill_the_inbox(&mut self, random: &mut Rng) {
        let mut put = |most| {
            let (file, wording) = (u8::from(random.u8(..5) == 0), random.u8(1..4));
            vec![Action::Wait(random.u64(..most)), Action::Arrive { file, wording }]
        };
        self.add(true, vec![put(1), put(300), put(2_000)]);
        self.sweeps_litter = random.u8(..5) == 0;
        self.look(Action::Search);
    }

    fn restore_twice_at_once(&mut self, random: &mut Rng) {
        self.add(
            true,
            vec![vec![Action::Restore], vec![Action::Wait(random.u64(..3_000)), Action::Restore]],
        );
        // The items that are left, an index that has failed, its next try, and its end.
        for _ in 0..4 {
            self.add(false, vec![vec![Action::Restore]]);
        }
        self.sweeps_litter = true;
        self.add(false, vec![vec![Action::Search, Action::ListContacts]]);
    }

    fn delete_a_busy_workspace(&mut self, random: &mut Rng) {
        self.credits = self.credits.map(|credits| 20 * credits);
        self.add(false, vec![vec![document(0)]]);
        let work = [
            document(1),
            Action::Feed { file: 2, number: 10 },
            Action::Import { number: 0 },
            Action::Research { key: None },
            Action::Ask { key: Some(0), wording: 0 },
            Action::Arrive { file: 3, wording: 1 },
            Action::Reindex,
            Action::Rotate,
        ];
        let mut clients = vec![vec![Action::Wait(random.u64(..400)), Action::DeleteWorkspace]];
        clients.extend(
            (0..3).map(|_| vec![Action::Wait(random.u64(..200)), work[random.usize(..work.len())]]),
        );
        self.add(true, clients);
        self.add(false, vec![vec![Action::DeleteWorkspace, Action::Knock, Action::Reindex]]);
    }

    fn poison_a_job(&mut self, random: &mut Rng) {
        self.has_poison = true;
        self.credits = self.credits.map(|credits| 10 * credits);
        let jobs = [document(0), Action::Research { key: Some(0) }, Action::Import { number: 0 }];
        self.add(true, vec![vec![jobs[random.usize(..3)]]]);
    }

    fn mix(&mut self, random: &mut Rng) {
        (self.credits, self.rate_limit) = (self.credits.map(|n| 6 * n), random.usize(4..12));
        let mut action = |number| match random.u8(..10) {
            0..3 => train(random, number),
            3 => ask(random),
            4 => Action::Research { key: key(random) },
            5 => Action::Import { number },
            6 => Action::Delete { file: 0 },
            7 => Action::Upload { file: 0 },
            8 => Action::Reindex,
            _ => Action::Search,
        };
        self.add(true, (1..4).map(|n| vec![action(n), action(n + 3)]).collect());
        self.sweeps_litter = true;
        self.look(Action::Search);
    }

    fn add(&mut self, has_faults: bool, clients: Vec<Vec<Action>>) {
        self.acts.push(Act { clients, has_faults });
    }

    /// In a new minute, so that the rate limit has room.
    fn look(&mut self, action: Action) {
        self.add(false, vec![vec![Action::Wait(60_000), action]]);
    }
}

/// Most clients start at once, and some when a claim has run out.
fn start(random: &mut Rng) -> Action {
    Action::Wait(if random.u8(..4) == 0 { random.u64(..40_000) } else { random.u64(..60) })
}

fn key(random: &mut Rng) -> Option<u8> {
    [None, Some(0), Some(0), Some(0), Some(1)][random.usize(..5)]
}

fn ask(random: &mut Rng) -> Action {
    Action::Ask { key: key(random), wording: u8::from(random.u8(..6) == 0) }
}

fn train(random: &mut Rng, number: u8) -> Action {
    let wording = if random.u8(..5) == 0 { 0 } else { number };
    let key = (random.u8(..4) > 0).then_some(number);
    Action::Train { key, file: u8::from(random.u8(..6) == 0), wording }
}

fn document(file: u8) -> Action {
    Action::Train { key: Some(100 + file), file, wording: 1 + file }
}
