//! One way to read a question in one table: which rows, and which of their columns.

use super::condition::{Condition, Test};
use super::rejection::Rejection;
use super::sense::Sense;
use super::shape::Shape;
use super::words::Sensed;
use crate::frames::{At, Kind, Role, Value, View};
use crate::question::{Cue, Need, Tense};

/// Columns whose headings fit a word so nearly alike are all given.
const TIE: f32 = 0.02;
const MOST_TIED: usize = 4;

/// A question's words, each in one of its senses or passed over.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub view: &'a View,
    pub shape: &'a Shape,
    pub words: &'a [Sensed],
    pub senses: &'a [Option<&'a Sense>],
}

#[derive(Clone, Default)]
pub struct Plan {
    pub conditions: Vec<Condition>,
    /// The columns that are asked for, each with the first word that does so.
    pub asked: Vec<(At, usize)>,
    /// The column whose values are counted or listed, in place of the rows.
    pub subject: Option<At>,
    pub noun: Option<[&'static str; 2]>,
    /// The words of the question before that this one has replaced.
    pub replaced: Vec<usize>,
    /// Whether it takes a word for a heading where a value would say more: the word is denied, or asks
    /// for the very column that a word far from it selects by.
    pub has_idle_heading: bool,
    /// Whether it denies a column that is empty, and only resembles the word.
    pub denies_nothing: bool,
    /// Whether it asks "was" anew, which any cell of a row may answer.
    pub is_open: bool,
}

impl Plan {
    pub fn of(reading: Reading) -> Result<Self, Rejection> {
        let is_open =
            reading.words.iter().any(|it| it.word.folded == "was" && !it.word.is_inherited);
        let mut plan = Self { is_open, ..Self::default() };
        plan.read_conditions(reading)?;
        plan.read_headings(reading);
        plan.read_subject(reading);
        plan.check_kin(reading)?;
        if plan.denies_nothing { Err(Rejection::Unclear) } else { Ok(plan) }
    }

    pub fn tested(&self) -> impl Iterator<Item = At> + Clone {
        self.conditions.iter().flat_map(Condition::columns)
    }

    pub fn asked_of_kind<'a>(
        &'a self,
        view: &'a View,
        kind: Kind,
    ) -> impl Iterator<Item = (At, usize)> + 'a {
        self.asked.iter().copied().filter(move |(at, _)| view.column(*at).kind == kind)
    }

    /// Whether it picks out someone or something by name.
    pub fn names_one(&self, view: &View) -> bool {
        let mut tested = self
            .conditions
            .iter()
            .filter(|it| !it.is_negated)
            .flat_map(Condition::tests)
            .filter(|it| it.label.is_none());
        tested.any(|test| {
            view.is_naming(test.at()) && view.column(view.origin(test.at())).role != Role::Kin
        })
    }

    fn read_conditions(&mut self, reading: Reading) -> Result<(), Rejection> {
        let words = &reading.shape.question.words;
        for (at, sense) in reading.chosen().filter(|(_, it)| !it.tests.is_empty()) {
            let (tests, negation) = (sense.tests.clone(), reading.negation_of(at));
            let is_rival =
                |other: &[Test]| other[0].at() == tests[0].at() && other[0].excludes(&tests[0]);
            if !words[at].is_inherited {
                let is_outdone = |it: &Condition| {
                    words[it.words[0]].is_inherited
                        && it
                            .any
                            .iter()
                            .any(|other| is_rival(other) || reading.names_instead(other, &tests))
                };
                self.replaced.extend(
                    self.conditions.extract_if(.., |it| is_outdone(it)).flat_map(|it| it.words),
                );
            }
            if let Some(last) = self.conditions.last_mut().filter(|_| negation.is_none()) {
                let between = &words[last.words[last.words.len() - 1] + 1..at];
                let is_next = between
                    .iter()
                    .all(|it| it.need < Need::Some && !it.has(&[Cue::Have, Cue::Past]));
                let newest = last.any.len() - 1;
                let is_listed = reading.shape.question.text.contains(',')
                    || words[at..].iter().any(|it| it.has(&[Cue::Or]));
                if is_next
                    && (between.iter().any(|it| it.has(&[Cue::Or]))
                        || (is_listed && is_rival(&last.any[newest])))
                {
                    // "Gedüngt und geerntet" wants both, but each is a work item of its own, and a
                    // condition sees one row.
                    if words[at].may_be_verb()
                        && between.iter().any(|it| it.folded == "und")
                        && reading.view.frame.collection() == Some(senn_core::Collection::WorkItems)
                    {
                        return Err(Rejection::Unclear);
                    }
                    last.any.push(tests);
                    last.words.push(at);
                    continue;
                }
                if between.is_empty() && last.any[newest][0].at() == tests[0].at() {
                    last.any[newest].extend(tests);
                    last.words.push(at);
                    continue;
                }
                // In "Ziegen und weibliche Kälber", "Kälber" belongs to the second alternative alone,
                // and a new condition would apply it to both.
                if between.is_empty() && last.any.iter().any(|it| it[0].at() != last.any[0][0].at())
                {
                    return Err(Rejection::Unclear);
                }
            }
            let tests = tests
                .into_iter()
                .map(|test| negation.map_or(test.clone(), |word| reading.negated(test, word)));
            self.conditions.push(Condition {
                any: vec![tests.collect()],
                is_negated: negation.is_some(),
                by_row: None,
                words: vec![at],
            });
        }
        // "Kühe ohne Kalb" asks about offspring. Read as "cows that are no calves", it would give
        // all cows.
        let positive = || {
            self.conditions
                .iter()
                .filter(|it| !it.is_negated && it.any.len() == 1)
                .flat_map(Condition::tests)
        };
        // Likewise, "Rechnungen, die nicht bezahlt sind" denies the payment, and not that they are
        // invoices.
        let is_idle = |it: &Condition| {
            let is_offspring = it.words.iter().any(|at| words[*at].has(&[Cue::Offspring]));
            let is_of_several_columns = it.any.iter().any(|tests| tests.len() > 2);
            let clashes = |test: &Test, other: &Test| {
                (is_offspring && other.excludes(test))
                    || (is_of_several_columns && other.at() == test.at())
            };
            it.is_negated && it.tests().any(|test| positive().any(|other| clashes(test, other)))
        };
        // In "Parzellen von Leuten aus Oberwil", it is the people who are from there.
        let chosen: Vec<_> =
            reading.chosen().filter(|(at, _)| words[*at].need > Need::Little).collect();
        let is_misplaced = |pair: &[(usize, &Sense)]| {
            let [(first, noun), (word, sense)] = pair else { return false };
            let by_heading = noun
                .headings
                .iter()
                .filter(|it| reading.view.column(it.0).role != Role::Kin)
                .find_map(|it| reading.view.join_from(it.0));
            let via = noun.via.filter(|_| noun.noun.is_some()).or(by_heading);
            let could_be_theirs =
                reading.words[*word].senses.iter().any(|it| it.via == via && !it.tests.is_empty());
            let is_own = sense.via.is_none()
                && sense.tests.first().is_some_and(|it| reading.view.join_from(it.at()).is_none());
            via.is_some()
                && Some(*first) != reading.shape.subject
                && is_own
                && could_be_theirs
                && word - first > 1
        };
        if self.conditions.iter().any(is_idle) || chosen.windows(2).any(is_misplaced) {
            return Err(Rejection::Unclear);
        }
        // No row could pass both, so that is not what was meant.
        let required: Vec<_> = positive().collect();
        let is_possible = |test: &Test| test.among[0].1.contains(&true);
        let contradict = |(at, one): (usize, &&Test)| {
            required[..at]
                .iter()
                .any(|other| one.excludes(other) && is_possible(one) && is_possible(other))
        };
        if required.iter().enumerate().any(contradict) { Err(Rejection::Unclear) } else { Ok(()) }
    }

    /// The fewest columns that account for all the words that are headings.
    fn read_headings(&mut self, reading: Reading) {
        let Reading { view, shape, .. } = reading;
        let words = &shape.question.words;
        let only_announces = |word: usize, sense: &Sense| {
            let others = self.conditions.iter().filter(|it| {
                !it.words.contains(&word) && it.tests().all(|test| test.label.is_none())
            });
            sense.tests.is_empty()
                && others
                    .flat_map(Condition::columns)
                    .any(|at| sense.headings.iter().any(|it| it.0 == view.origin(at)))
        };
        let is_next_to_value = |word: usize| {
            self.conditions
                .iter()
                .flat_map(|it| &it.words)
                .any(|at| at.abs_diff(word) == 1 || *at == word + 2)
        };
        let is_idle = reading.chosen().any(|(at, it)| {
            !it.headings.is_empty() && only_announces(at, it) && !is_next_to_value(at)
        });
        let mut open: Vec<_> = reading
            .chosen()
            .filter(|(at, it)| !it.headings.is_empty() && !only_announces(*at, it))
            .collect();
        self.has_idle_heading = is_idle;
        while let Some(&(word, first)) = open.first() {
            let fit = |&(at, _): &(At, f32)| {
                let each = open.iter().map(|(_, it)| {
                    it.headings.iter().filter(|it| it.0 == at).map(|it| it.1).fold(0.0, f32::max)
                });
                (at, each.sum::<f32>() + reading.suits(at))
            };
            let fits: Vec<_> = first.headings.iter().map(fit).collect();
            let best = fits.iter().map(|it| it.1).fold(f32::MIN, f32::max);
            let mut tied: Vec<_> =
                fits.into_iter().filter(|it| it.1 > best - TIE).map(|it| it.0).collect();
            tied.dedup();
            tied.truncate(MOST_TIED);
            let covered: Vec<_> = open
                .extract_if(.., |(_, it)| it.headings.iter().any(|it| it.0 == tied[0]))
                .map(|it| it.0)
                .collect();
            let word = covered.iter().copied().find(|it| !words[*it].is_inherited).unwrap_or(word);
            let negation = covered
                .iter()
                .find_map(|it| reading.negation_of(*it))
                .filter(|_| first.tests.is_empty());
            self.has_idle_heading |= negation.is_some();
            self.denies_nothing |=
                negation.is_some() && first.worth < 1.0 && view.column(tied[0]).entries.is_empty();
            let is_flag = view.column(tied[0]).kind == Kind::Flag
                && !self.names_one(view)
                && first.tests.is_empty();
            if negation.is_some() || is_flag {
                let has = |at: &At| {
                    Test::new(view, *at, |entry| entry.value != Value::Flag(false))
                        .labelled(&view.column(*at).heading)
                };
                let any = tied.iter().map(|at| vec![has(at)]).collect();
                self.conditions.push(Condition {
                    any,
                    is_negated: negation.is_some(),
                    by_row: None,
                    words: covered,
                });
            } else {
                self.asked.extend(tied.into_iter().map(|at| (at, word)));
            }
        }
        let asks_anew = self
            .asked
            .iter()
            .any(|(_, word)| !words[*word].is_inherited && words[*word].need > Need::Little);
        let is_outdone = |(at, word): &mut (At, usize)| {
            asks_anew
                && words[*word].is_inherited
                && words[*word].need == Need::Some
                && !(view.column(*at).kind == Kind::Date && shape.question.period().is_some())
        };
        self.replaced.extend(self.asked.extract_if(.., is_outdone).map(|it| it.1));
    }

    fn read_subject(&mut self, reading: Reading) {
        let Reading { view, shape, senses, .. } = reading;
        let nouns = || {
            reading
                .chosen()
                .filter(|(at, it)| it.noun.is_some() && reading.negation_of(*at).is_none())
        };
        // The noun may come after an adjective, as in "welche offenen Rechnungen" or "die beste
        // Kuh".
        let word = shape
            .subject
            .filter(|at| senses[*at].is_some_and(|it| it.noun.is_some() || it.tests.is_empty()))
            .or_else(|| {
                nouns().map(|it| it.0).find(|at| {
                    shape.subject.is_some_and(|first| *at == first + 1)
                        || shape.has(&[Cue::Most, Cue::Least])
                })
            });
        let sense = word.and_then(|at| senses[at]);
        self.subject = match sense {
            Some(Sense { via: Some(via), noun: Some(_), .. }) => {
                Some(At::own(view.joins[*via].column))
            }
            _ => self
                .asked
                .iter()
                .find(|(at, of)| {
                    Some(*of) == word && matches!(view.column(*at).kind, Kind::Text | Kind::Choice)
                })
                .map(|it| it.0),
        };
        let via = self.subject.and_then(|at| view.join_from(at));
        let is_one_of_several =
            |at: usize| self.conditions.iter().any(|it| it.any.len() > 1 && it.words.contains(&at));
        let fitting = nouns().filter(|(at, it)| {
            it.via == via && !is_one_of_several(*at) && (via.is_some() || self.subject.is_none())
        });
        self.noun = fitting
            .max_by_key(|(at, it)| (!it.tests.is_empty(), Some(*at) == word))
            .and_then(|(_, it)| it.noun);
    }

    /// A name is looked for among mothers and fathers only if the question speaks of kin. What is
    /// then asked about a parent is read from the parent's own record.
    fn check_kin(&mut self, reading: Reading) -> Result<(), Rejection> {
        let view = reading.view;
        let is_kin = |at: At| view.column(view.origin(at)).role == Role::Kin;
        let is_said = |at: At| {
            reading.chosen().any(|(word, it)| {
                let stands_before_name =
                    self.conditions.iter().any(|it| it.words.contains(&(word + 1)));
                it.is_of_kin
                    || (stands_before_name && it.headings.iter().any(|it| it.0 == view.origin(at)))
                    || reading.words[word].word.has(&[Cue::Offspring])
            })
        };
        // "Das Kalb von Jolanda" asks for an animal, and not for a column that counts her calves.
        let counts_offspring = self
            .asked_of_kind(view, Kind::Number)
            .any(|it| reading.words[it.1].word.has(&[Cue::Offspring]));
        if counts_offspring
            && !reading.shape.has(&[
                Cue::Count,
                Cue::Amount,
                Cue::Most,
                Cue::Least,
                Cue::Sum,
                Cue::Mean,
            ])
        {
            return Err(Rejection::Unclear);
        }
        // Nor does "die Kälber" ask for a column of calving dates.
        let dates_offspring = self
            .asked_of_kind(view, Kind::Date)
            .any(|it| reading.words[it.1].word.has(&[Cue::Offspring]));
        if dates_offspring && !reading.shape.has(&[Cue::When, Cue::Last, Cue::First, Cue::Next]) {
            return Err(Rejection::Unclear);
        }
        let tests_kin = self.tested().any(is_kin);
        if self.tested().any(|at| is_kin(at) && !is_said(at))
            || (!tests_kin && reading.chosen().any(|(_, it)| it.is_of_kin))
        {
            return Err(Rejection::Unclear);
        }
        let Some(&(parent, word)) = self.asked.iter().find(|(at, _)| is_kin(*at)) else {
            return Ok(());
        };
        // In "eine verkaufte Mutter" the adjective describes the parent, but would be tested on the
        // child.
        let is_described = word > 0
            && self.conditions.iter().any(|it| {
                it.words.contains(&(word - 1)) && it.tests().all(|it| it.label.is_some())
            });
        match view.join_from(parent).filter(|_| view.table.is_some()) {
            _ if is_described => return Err(Rejection::Unclear),
            Some(via) => self
                .asked
                .iter_mut()
                .filter(|it| it.0 != parent && it.0.via.is_none())
                .for_each(|it| it.0.via = Some(via)),
            None if self.asked.iter().any(|it| !is_kin(it.0) && it.1 != word) => {
                return Err(Rejection::Unclear);
            }
            None => {}
        }
        Ok(())
    }
}

impl<'a> Reading<'a> {
    pub fn chosen(self) -> impl Iterator<Item = (usize, &'a Sense)> + Clone {
        self.senses.iter().enumerate().filter_map(|(at, sense)| Some((at, (*sense)?)))
    }

    /// The "nicht" or "ohne" that denies a word. One that ends the question denies the last.
    pub fn negation_of(self, word: usize) -> Option<usize> {
        let words = &self.shape.question.words;
        let is_meaningful = |at: &usize| {
            self.senses[*at]
                .is_some_and(|it| words[*at].need > Need::Little || !it.tests.is_empty())
        };
        let mut negations = (0..words.len()).filter(|at| words[*at].has(&[Cue::Not]));
        negations.find(|not| {
            (*not..words.len()).find(is_meaningful).or_else(|| (0..*not).rfind(is_meaningful))
                == Some(word)
        })
    }

    /// Says what an empty cell means for a denied test. If a cow's breed is not entered, "kein
    /// Braunvieh" is undecided; if her name is not, "nicht Bella" holds.
    fn negated(self, test: Test, word: usize) -> Test {
        let column = self.view.column(test.at());
        let is_sparse = (column.field.is_empty()
            && 2 * column.filled() <= self.view.frame_of(test.at().via).rows)
            || column.role != Role::Plain;
        let leaves_out = self.words[word].word.has(&[Cue::Except]);
        Test {
            if_empty: if is_sparse || leaves_out {
                Some(test.if_empty == Some(true))
            } else {
                test.if_empty.filter(|it| *it)
            },
            ..test
        }
    }

    /// Whether a follow-up's name replaces the earlier one, as "Und Flora?" does Bella, although
    /// one is found in a cell and the other through a link.
    fn names_instead(self, old: &[Test], new: &[Test]) -> bool {
        let [old, new] = [&old[0], &new[0]];
        self.view.origin(old.at()) == self.view.origin(new.at())
            && old.at() != new.at()
            && old.label.is_some() == new.label.is_some()
    }

    /// How well a column suits the question's small words and its period.
    pub fn suits(self, at: At) -> f32 {
        let (column, shape, today) = (self.view.column(at), self.shape, self.shape.question.today);
        let by_kind = match column.kind {
            Kind::Date if shape.has(&[Cue::When, Cue::Next, Cue::Age]) => 0.3,
            Kind::Number
                if shape.has(&[
                    Cue::Amount,
                    Cue::Count,
                    Cue::Sum,
                    Cue::Mean,
                    Cue::Most,
                    Cue::Least,
                ]) || !shape.bounds.is_empty() =>
            {
                0.2
            }
            _ => 0.0,
        };
        let lies_ahead =
            column.kind == Kind::Date && column.span().is_some_and(|it| it.last >= today);
        let by_period = match (column.period, shape.question.period()) {
            (Some(own), Some(asked)) => {
                if asked
                    .readings(false, today)
                    .iter()
                    .any(|it| own.contains(*it) || (own.lacks_year && it.contains(own)))
                {
                    0.6
                } else {
                    -2.0
                }
            }
            (Some(own), None) => {
                -0.01
                    * (own.first.year() - today.saturating_sub(jiff::Span::new().months(3)).year())
                        .abs()
                        .min(3) as f32
                    * 3.0
            }
            _ => 0.0,
        };
        by_kind + by_period + if lies_ahead && shape.tense == Tense::Ahead { 0.3 } else { 0.0 }
            - if column.entries.is_empty() && column.field.is_empty() { 0.3 } else { 0.0 }
    }
}
