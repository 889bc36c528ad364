use serde::Deserialize;

/// What a word does to a question, other than naming a field or a condition. `data/phrases.txt`
/// has the words of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Cue {
    // These may be left over in a plan: they change no result.
    Filler,
    Article,
    I,
    Me,
    Mine,
    Have,
    Exists,
    Be,
    Past,
    Called,
    At,
    With,
    From,
    To,
    And,
    Now,
    Still,
    Total,
    Which,
    List,
    What,
    // These too, but for some plans they are a doubt.
    Recorded,
    /// On this farm.
    Here,
    Pronoun,
    Again,
    Only,
    Each,
    /// "Ab", "über" or "unter" where no number or day follows.
    Bound,
    /// How old something is, which is not when it was born.
    Age,
    /// A length of time that is not said to be an age.
    Duration,
    /// Said of a deadline, but of a contract too.
    Expires,
    /// The question opens with a verb, so it asks for yes or no.
    Whether,

    // Each of the rest must be taken by some rule, or there is no plan.
    /// "Eine Kuh" speaks of cows in general, unless something ties it to the farm.
    Indefinite,
    Or,
    /// "Wird" and "werden": what is still to happen, or always does.
    Becomes,
    /// "Gehört" says nothing beside a name, and asks for a rule without one.
    Belongs,
    Not,
    Without,
    AnyStatus,
    Count,
    Amount,
    Sum,
    Who,
    Where,
    When,
    Until,
    Since,
    How,
    HowOften,
    HowLong,
    Per,
    Last,
    First,
    Next,
    Most,
    Least,
    Modal,
    /// Asks what is allowed or usual. No rule takes it.
    Norm,
    /// An imperative that would change or send something.
    Order,
    /// The same as an infinitive.
    Edit,
    Milk,
    Meat,
    Organs,
    Eggs,
    /// A price, a yield or the like, which no question on a release asks for.
    Figure,
    Free,
    Blocked,
    /// Means a release only beside a modal verb, as "geschlachtet" does.
    Permitted,
    /// The passing of a withdrawal period.
    Lapse,
    Origin,
    Does,
    SquareMetres,
    Grown,
    Stock,
    Size,
    /// What the records do not tell, such as a kind of animal or an average. No rule takes it.
    Unrecorded,
    Births,
    /// Coming or going, which needs a date field to say which.
    Moves,
    Grazes,
    Offspring,
    Descends,
    Chore,
    Overdue,
    Sire,
    /// "Geführt": manure to the field, or a cow to the bull.
    Led,
    Pay,
    Owe,
    Sent,
    Appeal,
    /// "Zurück" is about a deadline only where something must go back.
    Returns,
    /// The journal tells who was ill, not who is.
    Ill,
}

impl Cue {
    /// Whether a plan may ignore it.
    pub fn is_light(self) -> bool {
        self as u8 <= Self::Whether as u8
    }
}

/// The cues of a question that no rule has taken yet.
#[derive(Clone, Debug, Default)]
pub struct Cues(pub Vec<Cue>);

impl Cues {
    pub fn has(&self, cue: Cue) -> bool {
        self.0.contains(&cue)
    }

    pub fn any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.has(cue))
    }

    /// Accounts for `cue`, and says whether it was there.
    pub fn take(&mut self, cue: Cue) -> bool {
        self.take_any(&[cue])
    }

    pub fn take_any(&mut self, cues: &[Cue]) -> bool {
        let before = self.0.len();
        self.0.retain(|cue| !cues.contains(cue));
        self.0.len() < before
    }

    pub fn are_accounted_for(&self) -> bool {
        self.0.iter().all(|cue| cue.is_light())
    }
}
