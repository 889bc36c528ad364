//! One reading on its way to a plan. Each step accounts for some of its parts and cues, and gives
//! up on what it cannot place, so that no condition is ever dropped.

use jiff::civil::Date;
use senn_core::Collection;
use senn_core::collections::{Field, Kind};
use senn_records::{Farm, Query, Want};

use super::condition::Condition;
use super::cue::{Cue, Cues};
use super::period::Period;
use super::plan::{Pick, Plan};
use super::reading::{Part, Via};

pub struct Draft<'a> {
    pub farm: &'a Farm,
    pub today: Date,
    pub collection: Collection,
    pub parts: Vec<Part>,
    pub cues: Cues,
    pub period: Option<Period>,
    pub conditions: Vec<Condition>,
    /// The fields asked for.
    pub fields: Vec<&'static Field>,
    /// The link whose target those fields are of.
    pub through: Option<&'static Field>,
    pub pick: Option<Pick>,
    /// Whether the records asked about are called by name.
    pub is_named: bool,
    /// Whether the question calls anything by name.
    pub has_name: bool,
    /// Whether this is the work or post that the records asked about must have.
    pub is_backlink: bool,
}

impl<'a> Draft<'a> {
    pub fn new(
        farm: &'a Farm,
        today: Date,
        collection: Collection,
        parts: Vec<Part>,
        period: Option<Period>,
    ) -> Self {
        let cues = Cues(parts.iter().flat_map(|part| part.sense.cues.clone()).collect());
        let is_name = |Part { sense, .. }: &Part| {
            sense.is_name()
                || (sense.is_own_word
                    && !sense.is_topic
                    && sense.collection != Some(Collection::Places))
        };
        Self {
            has_name: parts.iter().any(is_name),
            farm,
            today,
            collection,
            parts,
            cues,
            period,
            conditions: Vec::new(),
            fields: Vec::new(),
            through: None,
            pick: None,
            is_named: false,
            is_backlink: false,
        }
    }

    pub fn plan(mut self) -> Option<Plan> {
        let mut drawn_on: Vec<_> =
            self.parts.iter().filter_map(|part| part.sense.collection).collect();
        if drawn_on.is_empty() {
            return None;
        }
        drawn_on.push(self.collection);
        // A word that is idle in talk of one collection, as "angemeldet" is of land, may matter elsewhere.
        let is_stray = |idle: &Part| {
            let is_company =
                |it: &Part| it.sense.collection == idle.sense.collection && it.sense.is_content();
            idle.via != Via::Itself && !self.parts.iter().any(is_company)
        };
        if self.parts.iter().any(is_stray) {
            return None;
        }
        let is_guess = self.is_guess();
        let is_particular = self.has_name
            || self.period.is_some()
            || self.cues.any(&[Cue::I, Cue::Me, Cue::Mine, Cue::Exists]);
        if is_particular || self.parts.iter().any(|part| part.place.is_head) {
            self.cues.take(Cue::Indefinite);
        }

        if self.has_name {
            self.cues.take(Cue::Belongs);
        }

        self.settle_names()?;
        self.gather()?;
        self.join_backlinks()?;
        self.apply_rules()?;
        let output = self.output()?;
        // If a guess finds nothing, that is likelier a misreading than a proof that there is none.
        if is_guess && self.finds_nothing() {
            return None;
        }
        let Self { collection, conditions, pick, is_named, .. } = self;
        (self.cues.are_accounted_for() && self.period.is_none()).then_some(Plan {
            collection,
            conditions,
            pick,
            output,
            is_named,
            drawn_on,
        })
    }

    /// Whether the reading takes a word for a title, or reaches over a link with little to go on.
    fn is_guess(&self) -> bool {
        let has_noun = self.own_parts().any(|part| part.sense.is_noun);
        self.parts.iter().any(|Part { sense, via, place }| match via {
            _ if sense.is_topic || (self.collection == Collection::Listings && !has_noun) => true,
            _ if sense.is_name() || self.period.is_some() || place.negation.is_some() => false,
            Via::Itself => false,
            Via::Link(_) => !has_noun && self.collection == Collection::WorkItems,
            Via::Backlink(_) => !self.has_head(),
        })
    }

    fn finds_nothing(&self) -> bool {
        let is_sure = |condition: &&Condition| !condition.is_ambiguous;
        let filters = self.conditions.iter().filter(is_sure).map(|it| it.filter.clone()).collect();
        let query = Query {
            collection: self.collection,
            filters,
            want: Want::List { after: None, limit: 1 },
        };
        query.run(self.farm).is_ok_and(|found| found.records.is_empty())
    }

    /// Applies what is understood of the collection without being said.
    pub fn apply_rules(&mut self) -> Option<()> {
        match self.collection {
            Collection::Animals => self.animals(),
            Collection::Places => self.places(),
            Collection::WorkItems => self.work(),
            Collection::Contacts => self.contacts(),
            Collection::Letters => self.letters(),
            Collection::Listings => self.listings(),
        }?;
        let clashes = |one: &Condition| self.conditions.iter().any(|other| one.excludes(other));
        (!self.conditions.iter().any(clashes)).then_some(())
    }

    pub fn own_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| {
            part.sense.collection == Some(self.collection) && part.via == Via::Itself
        })
    }

    pub fn has_head(&self) -> bool {
        self.own_parts().any(|part| part.place.is_head)
    }

    pub fn one_of(&self, field: &str, choices: &[&str]) -> Option<Condition> {
        Condition::one_of(self.collection, field, choices)
    }

    pub fn is_restricted(&self, field: &str) -> bool {
        self.conditions.iter().any(|condition| condition.field == field)
    }

    /// Whether some condition on `field` allows `choice`.
    pub fn allows(&self, field: &str, choice: &str) -> bool {
        self.conditions.iter().any(|it| it.field == field && it.choices.contains(&choice))
    }

    /// Requires `field` to be one of `choices`, unless the question says otherwise.
    pub fn assume(&mut self, field: &str, choices: &[&str]) {
        if !self.is_restricted(field) {
            self.conditions.extend(self.one_of(field, choices));
        }
    }

    /// What "muss erledigt werden" is not done yet: it has one of `statuses`.
    pub fn reopen(&mut self, statuses: &[&str]) {
        self.conditions.retain(|it| it.field != "status" || it.choices != ["done"]);
        self.assume("status", statuses);
    }

    /// What is overdue has one of `statuses`, and a `date` before today.
    pub fn take_overdue(&mut self, statuses: &[&str], date: &str) -> Option<()> {
        if self.cues.take(Cue::Overdue) {
            self.assume("status", statuses);
            let before_today = Period::new(Date::MIN, self.today.yesterday().ok()?);
            self.conditions.push(before_today.on(self.collection.field(date)?));
        }
        Some(())
    }

    pub fn asks_for(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }

    pub fn show(&mut self, names: &[&str]) {
        self.fields.extend(names.iter().filter_map(|name| self.collection.field(name)));
    }

    /// The date field that the question names.
    pub fn named_date(&self) -> Option<&'static str> {
        self.fields.iter().find(|field| field.kind == Kind::Date).map(|field| field.name)
    }

    /// Applies the question's period, "zuletzt", "nächste" and "wann" to the date field `name`.
    pub fn date_by(&mut self, name: &str, is_future: bool) -> Option<()> {
        let field = self.collection.field(name)?;
        if let Some(period) = self.period.take() {
            (!period.is_rough).then_some(())?;
            self.conditions.push(period.leaning(is_future, self.today).on(field));
        }
        let is_next = self.cues.take(Cue::Next);
        if is_next {
            is_future.then_some(())?;
            self.conditions.push(Period::new(self.today, Date::MAX).on(field));
        }
        let is_highest = self.cues.take(Cue::Last);
        if is_highest || is_next || self.cues.take(Cue::First) {
            self.pick.replace(Pick { field, is_highest }).is_none().then_some(())?;
        }
        if self.cues.take(Cue::When) {
            self.fields.push(field);
        }
        Some(())
    }
}
