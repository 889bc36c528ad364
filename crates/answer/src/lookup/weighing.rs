//! Tries the readings of a question in one table, and says how far each can be trusted.

use senn_records::links::classes::ClassWord;

use super::absence;
use super::aim::{Aim, Reckoning};
use super::condition::{Condition, select};
use super::finding::Finding;
use super::plan::{Plan, Reading};
use super::rejection::Rejection;
use super::sense::Sense;
use super::shape::Shape;
use super::telling::Telling;
use super::words::Sensed;
use crate::frames::{Kind, Origin, Role, View, is_spreadsheet};
use crate::question::{ASKING, Cue, Need, Tense, Word};
use crate::reply::Reply;

const MOST_READINGS: usize = 48;
/// What it costs to pass over a verb, and a word of the question before.
const VERB_PASSED_OVER: f32 = 0.55;
const FORGOTTEN: f32 = 0.3;
/// What it is worth that a small word fits too.
const SMALL_WORD: f32 = 0.06;
/// How far all words together may be from what the table says.
/// No row is an answer only if the words are just those of the table.
const MOST_COST_IF_NONE: f32 = 0.15;
/// Less is a synonym or a part of a compound.
const SAME_WORD: f32 = 0.7;
const MOST_COST_IF_COMPLETE: f32 = 0.05;
const MOST_COST_IF_SURE: f32 = 0.5;
const MOST_COST_IF_LIKELY: f32 = 0.75;
const MOST_COST: f32 = 1.1;
const HAS_ROWS: f32 = 0.3;
/// A collection has the rows of all files, and what was changed since.
const IS_COLLECTION: f32 = 0.14;
/// It is only asked if the question has one of its words, and then it has all that is due.
const IS_AGENDA: f32 = 0.05;
const NAMES_ITS_COLUMN: f32 = 0.15;
/// A follow-up likely puts a name in the place of another.
const REPLACES: f32 = 0.1;
const UNSURE: f32 = 0.15;
const IN_OTHER_TENSE: f32 = 0.5;
const LEAVES_ROWS_OUT: f32 = 0.2;
/// More rows than these are no answer to a question on one thing.
const FEW_ROWS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// The table has a place for the answer, and nothing in it.
    Missing,
    /// No row fits, which is an answer unless the papers have another.
    None,
    /// It has rows, but may be a misreading, so it is no answer.
    Unsure,
    /// It is an answer unless the papers have one: it nearly fits, or is itself part of a paper.
    Likely,
    Sure,
    /// Every word is a collection's own, and no row was left out: a model could add nothing.
    Complete,
}

/// What a follow-up keeps of a question.
#[derive(Clone, Debug, Default)]
pub struct Understood {
    /// Those that it was read by. Only those that select rows are needed in full.
    pub words: Vec<Word>,
    /// The one that the answer names, if the question asked who.
    pub focus: Option<String>,
    pub rows: usize,
    pub is_of_agenda: bool,
    /// Whether the question says which records it is about, as "Kuh" does.
    pub has_noun: bool,
}

pub struct Candidate<'a> {
    pub score: f32,

    pub grade: Grade,
    pub telling: Telling<'a>,
    pub understood: Understood,
    passed_over: Option<String>,
}

/// The readings that hold, or else how near the table came and why it failed.
pub fn candidates<'a>(
    view: &'a View,
    shape: &Shape,
    words: &[Sensed],
) -> Result<Vec<Candidate<'a>>, (f32, Rejection)> {
    let is_needed = |at: &usize| {
        words[*at].word.need == Need::Full
            && words[*at].word.period.is_none()
            && !shape.used.contains(at)
    };
    let needed: Vec<_> = (0..words.len()).filter(is_needed).collect();
    let unknown: Vec<_> = needed
        .iter()
        .map(|at| &words[*at])
        .filter(|it| it.senses.is_empty())
        .map(|it| &it.word)
        .collect();
    let nearness = needed
        .iter()
        .filter_map(|at| words[*at].senses.first())
        .map(|it| it.worth.min(1.0))
        .sum::<f32>()
        / needed.len().max(1) as f32;
    let not_found =
        || (nearness, Rejection::Unknown(unknown.iter().map(|it| it.typed.clone()).collect()));
    if unknown.len() > 1
        || unknown.iter().any(|it| !it.may_be_verb())
        || (!unknown.is_empty() && (needed.len() < 3 || shape.has(&[Cue::Not])))
    {
        return Err(not_found());
    }
    if shape.has_second_question() || shape.compares_without_figure() {
        return Err((nearness, Rejection::Unclear));
    }
    let (mut found, mut failure) = (Vec::<Candidate>::new(), None);
    for (cost, senses) in readings(shape, words) {
        if found
            .iter()
            .any(|it| it.score > HAS_ROWS + IS_COLLECTION + NAMES_ITS_COLUMN + REPLACES - cost)
        {
            break;
        }
        match weigh(view, Reading { view, shape, words, senses: &senses }, cost) {
            Ok(candidate) if unknown.is_empty() => found.push(candidate),
            Ok(candidate) if candidate.is_about_one_thing() => {
                found.push(Candidate { passed_over: Some(unknown[0].typed.clone()), ..candidate })
            }
            Ok(_) => failure = failure.or(Some(not_found().1)),
            Err(why) => failure = failure.or(Some(why)),
        }
    }
    if found.is_empty() {
        Err(failure.map_or((0.0, Rejection::Unclear), |why| (nearness, why)))
    } else {
        Ok(found)
    }
}

/// A sense for each word, and how far all are from the words: the nearest first.
fn readings<'a>(shape: &Shape, words: &'a [Sensed]) -> Vec<(f32, Vec<Option<&'a Sense>>)> {
    let mut readings = vec![(0.0, Vec::new())];
    for (at, Sensed { word, senses, .. }) in words.iter().enumerate() {
        let senses = if shape.used.contains(&at) { &[][..] } else { senses };
        let passing_over = match word.need {
            _ if word.period.is_some() || shape.used.contains(&at) => Some(0.0),
            Need::Nothing | Need::Little => Some(0.0),
            Need::Some => Some(FORGOTTEN),
            Need::Full => senses.is_empty().then_some(VERB_PASSED_OVER),
        };
        let cost = |sense: &Sense| {
            if word.need == Need::Little { -SMALL_WORD * sense.worth } else { 1.0 - sense.worth }
        };
        let options: Vec<_> = senses
            .iter()
            .map(|it| (cost(it), Some(it)))
            .chain(passing_over.map(|cost| (cost, None)))
            .collect();
        let extended = |(sum, chosen): (f32, Vec<_>)| {
            options.iter().map(move |(cost, sense)| (sum + cost, [&chosen[..], &[*sense]].concat()))
        };
        readings = readings.into_iter().flat_map(extended).collect();
        readings.sort_by(|a, b| a.0.total_cmp(&b.0));
        readings.truncate(MOST_READINGS);
    }
    readings.retain(|(cost, senses)| {
        let is_found =
            |(word, sense): (&Sensed, &Option<_>)| sense.is_some() && word.word.need > Need::Little;
        *cost <= MOST_COST && (words.iter().zip(senses).any(is_found) || shape.has(&[Cue::Short]))
    });
    readings
}

fn weigh<'a>(view: &'a View, reading: Reading, cost: f32) -> Result<Candidate<'a>, Rejection> {
    let Reading { shape, words, .. } = reading;
    let today = shape.question.today;
    let mut plan = Plan::of(reading)?;
    // "Welche Kühe sind abgegangen?" is a question to the herd, and not to a list that names cows.
    let mut own =
        reading.chosen().filter(|(at, _)| words[*at].word.need > Need::Little).map(|it| it.1);
    let is_work = view.frame.collection() == Some(senn_core::Collection::WorkItems);
    let is_linked = |sense: &Sense| {
        let mut columns = sense
            .tests
            .iter()
            .map(|it| it.at())
            .chain(sense.headings.iter().map(|it| it.0))
            .peekable();
        sense.via.is_some()
            || (columns.peek().is_some()
                && columns.all(|at| {
                    (view.join_from(at).is_some() && view.column(at).role != Role::Kin)
                        || (is_work && view.column(at).field == "species")
                }))
    };
    let is_of_linked = (plan.subject.is_some()
        || !plan.names_one(view)
        || (is_work && shape.has(&[Cue::Count, Cue::Amount]))
        || plan.asked.iter().any(|it| it.0.via.is_some()))
        && !shape.has(&[Cue::Not, Cue::Short])
        && own.all(is_linked);
    // "Geburtsgewicht" is not the date of birth and the weight.
    let headings = |at: usize| {
        reading.senses[at]
            .filter(|it| it.tests.is_empty() && !it.headings.is_empty())
            .map(|it| &it.headings)
    };
    let is_two_things = |at: usize| {
        headings(at).zip(headings(at + 1)).is_some_and(|(first, last)| {
            first.iter().all(|it| last.iter().all(|other| other.0 != it.0))
        })
    };
    // Tasks name goats too.
    let is_only_of_animals =
        is_work && shape.question.subjects().all(|it| ClassWord::of(&it.folded).is_some());
    if is_of_linked
        || is_only_of_animals
        || (0..words.len()).any(|at| words[at].opens_compound && is_two_things(at))
    {
        return Err(Rejection::Unclear);
    }
    plan.apply_period(reading)?;
    plan.add_implied(reading)?;
    plan.add_shortage(reading)?;
    plan.ask_what_is_instead(reading);
    let aim = Aim::of(reading, &mut plan)?;
    let is_denied = |(at, sense): &(usize, &Sense)| {
        reading.negation_of(*at).is_some() && sense.tests.is_empty() && sense.headings.is_empty()
    };
    let denies_noun = reading.chosen().any(|it| {
        is_denied(&it)
            && !words[reading.negation_of(it.0).unwrap_or_default()].word.has(&[Cue::Except])
    });
    let is_not_applied = denies_noun
        || (shape.has(&[Cue::Not])
            && !plan.conditions.iter().any(|it| it.is_negated)
            && !reading.chosen().any(|it| is_denied(&it)));
    let understood = Understood { words: kept_words(reading, &plan), ..Understood::default() };
    let (names_its_column, is_named) = (
        aim.when.or(aim.measure).is_some_and(|at| plan.asked.iter().any(|it| it.0 == at)),
        plan.names_one(view),
    );
    let is_collection = !matches!(view.frame.origin, Origin::File { .. });
    let telling = match absence::of(view, shape, &plan, &aim, denies_noun).transpose()? {
        Some(telling) => telling,
        None if is_not_applied => return Err(Rejection::Unclear),
        None => Telling { view, finding: Finding::of(view, shape, &plan, &aim), plan, aim, today },
    };

    let Telling { view, plan, aim, finding, .. } = &telling;
    let counted_by =
        plan.asked_of_kind(view, Kind::Date).next().filter(|_| aim.reckoning == Reckoning::Count);
    let dated_by =
        aim.when.or(counted_by.map(|it| it.0)).or(view.frame.date.map(crate::frames::At::own));
    let days = || finding.rows.iter().filter_map(|row| view.entry(dated_by?, *row)?.days());
    let has_rows = !finding.rows.is_empty() && !finding.is_blank;
    let is_in_other_tense = has_rows
        && days().next().is_some()
        && match shape.tense {
            Tense::Ahead => {
                // What is due may be overdue.
                let has_happened = |at| {
                    matches!(
                        view.column(at).field,
                        "letter_date" | "birth_date" | "last_calving_date" | "day"
                    )
                };
                aim.when.is_some_and(|at| !is_collection || (has_happened(at) && !is_work))
                    && days().all(|it| it.last < today)
            }
            Tense::Past => days().all(|it| it.first > today),
            Tense::Open => false,
        };
    let wants_one = aim.when.is_some()
        || matches!(aim.reckoning, Reckoning::Amount | Reckoning::Sum | Reckoning::Mean)
        || aim.rank.is_some()
        || (is_named && shape.has(&[Cue::Who]))
        || plan
            .asked
            .iter()
            .any(|it| Some(it.0) != plan.subject && view.column(it.0).kind != Kind::Date);
    let is_selective = plan.conditions.iter().any(|it| !it.words.is_empty()) || plan.noun.is_some();
    let is_of_kind_only = plan
        .conditions
        .iter()
        .flat_map(Condition::tests)
        .all(|it| matches!(view.column(it.at()).field, "kind" | "direction"));
    let is_selective = is_selective
        && !(is_of_kind_only
            && aim.when.is_some()
            && aim.turn.is_none()
            && view.frame.collection() == Some(senn_core::Collection::Letters));
    let is_vague = !is_selective
        && finding.figures.is_empty()
        && aim.reckoning != Reckoning::Count
        && finding.rows.len() > 1
        && !shape.has(&[Cue::Which]);
    let lacks_figure = matches!(aim.reckoning, Reckoning::Amount | Reckoning::Sum)
        && aim.measure.is_none()
        && finding.rows.len() > 2;
    let only_in_remarks = plan.tested().any(|at| view.column(at).role == Role::Remark)
        && !is_named
        && plan.noun.is_none()
        && !(shape.has(&[Cue::Who, Cue::Which]) && shape.question.subjects().count() == 1)
        && !(view.frame.collection() == Some(senn_core::Collection::Contacts)
            && finding.rows.len() == 1
            && !plan.asked.is_empty());
    let could_show = plan
        .tested()
        .all(|at| !view.column(at).entries.is_empty() || view.column(at).field == "status")
        && finding.undecided.is_empty()
        && has_such_rows(view, words, plan);
    let is_unselected = plan.conditions.iter().all(|it| {
        it.words.is_empty()
            || it.tests().all(|it| it.label.is_some() && view.column(it.at()).kind == Kind::Date)
    });
    // A paper states its own total, which may rest on more than this table.
    let is_in_paper = matches!(&view.frame.origin, Origin::File { passage, .. } if !is_spreadsheet(&passage.file_name));
    let adds_up_a_paper = is_unselected && !finding.figures.is_empty() && is_in_paper;
    let is_amount = aim.reckoning == Reckoning::Amount;
    // Any of a paper's tables has its title.
    let has_only_title = is_in_paper
        && is_amount
        && plan.asked.is_empty()
        && plan.tested().all(|at| view.column(at).kind == Kind::Date);
    let is_figure_for_a_name = is_amount
        && shape.has(&[Cue::Who])
        && !shape.has(&[Cue::Amount, Cue::Count, Cue::Sum])
        && !finding.figures.is_empty()
        && !is_selective;
    // What was bought or harvested is not what is left.
    let asks_for_stock = shape.has(&[Cue::Amount, Cue::Count])
        && words.iter().any(|it| it.word.folded == "noch")
        && (is_work || view.frame.collection() == Some(senn_core::Collection::Letters))
        && plan.tested().all(|at| view.column(at).field != "status")
        && shape.tense != Tense::Ahead;
    // What was or will be done to a cow is not how she is now.
    let asks_for_state = is_work
        && shape.has(&[Cue::Now])
        && shape.has(&[Cue::Which, Cue::Who])
        && plan.noun.is_none()
        && plan.tested().all(|at| view.column(at).field != "status");
    let ignores_column = is_unselected
        && aim.group.is_none()
        && !finding.figures.is_empty()
        && plan.asked_of_kind(view, Kind::Text).next().is_some();
    let is_mere_likeness = reading.chosen().any(|(at, it)| {
        words[at].is_in_files
            && words[at].word.need == Need::Full
            && (words[at].is_part || it.worth < SAME_WORD)
    });
    // Cows that were born "im März" were so in any year.
    let is_of_any_year =
        shape.question.period().is_some_and(|it| it.lacks_year && it.day().is_none())
            && plan.tested().any(|at| view.column(at).field == "birth_date");
    let is_long = finding.rows.len() > 2 * FEW_ROWS
        && finding.figures.is_empty()
        && aim.reckoning != Reckoning::Count;
    let asks_for_list = shape.has(&[Cue::Which, Cue::Who, Cue::Exists])
        || plan.noun.is_some() && plan.asked.is_empty()
        || !shape.has(&ASKING) && plan.asked.is_empty()
        || matches!(view.frame.origin, Origin::Agenda(..));
    // "Was kostet eine?" says nothing of what.
    let names_nothing = aim.reckoning == Reckoning::Amount
        && finding.rows.len() > 1
        && words.iter().all(|it| {
            it.word.need < Need::Some
                || (it.word.has(&[Cue::Amount]) && !it.word.is_inherited)
                || it.word.has(&[Cue::Figure])
        });
    // "Parzellen von …" asks which there are.
    let allows_none = shape.allows_none(view.table.is_some())
        || (reading.senses[0].is_some_and(|it| it.noun.is_some())
            && words[0].word.folded.ends_with('n'));
    let grade = match () {
        // "Was bekommen die Kälber?" does not ask which there are.
        () if shape.has(&[Cue::What])
            && !shape.has(&[Cue::Which, Cue::I, Cue::Mine])
            && view.frame.collection() == Some(senn_core::Collection::Animals)
            && plan.asked.is_empty()
            && plan.noun.is_some()
            && !is_named
            && aim.rank.is_none() =>
        {
            return Err(Rejection::Unclear);
        }
        () if names_nothing
            || ignores_column
            || has_only_title
            || is_figure_for_a_name
            || asks_for_stock
            || asks_for_state
            || (is_long && !asks_for_list) =>
        {
            return Err(Rejection::Unclear);
        }
        () if !has_rows
            && (cost > MOST_COST_IF_NONE
                || is_mere_likeness
                || is_of_any_year
                || plan.conditions.iter().filter(|it| !it.words.is_empty()).count() > 3) =>
        {
            return Err(Rejection::NoRow);
        }
        () if lacks_figure || (aim.reckoning == Reckoning::Sum && aim.measure.is_none()) => {
            return Err(Rejection::Lacks("keine Zahl"));
        }
        () if !has_rows
            && (wants_one || finding.is_blank || !could_show || cost > MOST_COST_IF_SURE)
            && aim.reckoning != Reckoning::Count =>
        {
            Grade::Missing
        }
        // Only some questions can be answered with "none".
        () if !has_rows && (!could_show || !allows_none) => Grade::Missing,
        () if !has_rows => Grade::None,
        () if is_in_other_tense || is_vague || only_in_remarks || adds_up_a_paper => Grade::Unsure,
        () if cost > MOST_COST_IF_SURE
            || (is_mere_likeness && aim.turn.is_none() && aim.rank.is_none()) =>
        {
            // The figure of one that is named stands with its heading, so a reader sees what it is.
            let is_checkable = is_named
                && aim.measure.is_some()
                && matches!(aim.reckoning, Reckoning::Amount | Reckoning::Sum);
            let is_of_a_rule = shape.has(&[Cue::Modal, Cue::Habit, Cue::Norm]);
            if is_checkable && !is_of_a_rule && !is_work && cost < MOST_COST_IF_LIKELY {
                Grade::Likely
            } else {
                Grade::Unsure
            }
        }
        () if is_in_paper => Grade::Likely,
        () if cost <= MOST_COST_IF_COMPLETE
            && view.table.is_some()
            && finding.undecided.is_empty()
            && shape.question.period().is_none() =>
        {
            Grade::Complete
        }
        () => Grade::Sure,
    };
    let left_out = finding.undecided.iter().map(|it| it.1).sum::<usize>() as f32;
    let signs = [
        (HAS_ROWS, has_rows),
        (HAS_ROWS / 2.0, finding.is_blank && is_named),
        (IS_COLLECTION, is_collection),
        (IS_AGENDA, matches!(view.frame.origin, Origin::Agenda(..))),
        (NAMES_ITS_COLUMN, names_its_column),
        (-IN_OTHER_TENSE, is_in_other_tense),
        (
            -LEAVES_ROWS_OUT
                * (2.0 * left_out / (left_out + finding.rows.len() as f32).max(1.0)).min(1.0),
            true,
        ),
        (
            -UNSURE,
            grade == Grade::Unsure
                || (grade == Grade::Likely && (cost > MOST_COST_IF_SURE || is_mere_likeness))
                || (grade == Grade::Missing && !finding.is_blank),
        ),
        (REPLACES, !plan.replaced.is_empty()),
        (-REPLACES, plan.has_idle_heading),
    ];
    let score = signs.iter().filter(|it| it.1).map(|it| it.0).sum::<f32>() - cost;
    let asks_who =
        shape.has(&[Cue::Who, Cue::Which, Cue::Most, Cue::Least]) && finding.rows.len() == 1;
    let linked = plan
        .asked
        .iter()
        .find_map(|it| view.linked(it.0, *finding.rows.first()?))
        .map(crate::format::short_name);
    let focus = linked.or_else(|| telling.names().pop().filter(|_| !is_named)).filter(|_| asks_who);
    Ok(Candidate {
        score,
        grade,
        understood: Understood {
            is_of_agenda: matches!(view.frame.origin, Origin::Agenda(..)),
            focus,
            has_noun: plan.noun.is_some(),
            rows: finding.rows.len(),
            ..understood
        },
        telling,
        passed_over: None,
    })
}

/// Whether the table has any row of the kind that is asked about, with the columns that select it. If
/// no treatment ever names a field, that none names this one says nothing.
fn has_such_rows(view: &View, words: &[Sensed], plan: &Plan) -> bool {
    let is_kind = |it: &&Condition| {
        !it.words.is_empty()
            && it.tests().all(|it| {
                it.label.is_some()
                    && view.column(it.at()).kind == Kind::Choice
                    && view.column(it.at()).field != "status"
            })
    };
    let (kinds, others): (Vec<_>, Vec<_>) = plan.conditions.iter().partition(is_kind);
    let (rows, _) = select(view, &kinds.iter().copied().cloned().collect::<Vec<_>>());
    let is_filled = |it: &&Condition| {
        it.by_row.is_some()
            || it
                .columns()
                .any(|at| rows.iter().any(|row| view.place(view.origin(at), *row).is_some()))
    };
    // A farm without goats has none, unless its files speak of them.
    let mut others = others.iter().filter(|it| !it.words.is_empty());
    match kinds[..] {
        [only] if rows.is_empty() => {
            others.next().is_none() && !only.words.iter().any(|at| words[*at].is_in_files)
        }
        _ => !rows.is_empty() && others.all(is_filled),
    }
}

fn kept_words(reading: Reading, plan: &Plan) -> Vec<Word> {
    let kept = reading.words.iter().enumerate().filter(|(at, it)| {
        !plan.replaced.contains(at) && (it.word.need != Need::Some || reading.senses[*at].is_some())
    });
    kept.map(|(at, Sensed { word, .. })| {
        let selects = word.period.is_some()
            || word.number.is_some()
            || plan.conditions.iter().any(|it| it.words.contains(&at));
        let mut word = word.clone();
        word.need = if word.need > Need::Little {
            if selects { Need::Full } else { Need::Some }
        } else {
            word.need
        };
        word
    })
    .collect()
}

impl Candidate<'_> {
    pub fn add_to(&self, reply: &mut Reply) {
        self.telling.add_to(reply);
        if let Some(word) = &self.passed_over {
            reply.say(format!("Das Wort «{}» steht dort nicht.", crate::format::short(word)));
        }
    }

    /// Whether it tells nothing that `other` does not.
    pub fn repeats(&self, other: &Self) -> bool {
        let [own, other] = [&self.telling, &other.telling];
        let is_same_table = std::ptr::eq(own.view, other.view);
        let is_part = other.finding.rows.iter().all(|row| own.finding.rows.contains(row))
            && own.plan.noun == other.plan.noun;
        (is_same_table && (is_part || own.finding.rows == other.finding.rows))
            || other.finding.rows.is_empty()
            || other.finding.is_blank
    }

    /// Whether a reader sees all that it rests on, and can tell if a verb was wrongly passed over.
    fn is_about_one_thing(&self) -> bool {
        let Telling { plan, aim, finding, .. } = &self.telling;
        let selects_by_value =
            plan.conditions.iter().flat_map(|it| it.tests()).any(|it| it.label.is_none());
        matches!(self.grade, Grade::Unsure | Grade::Likely)
            && selects_by_value
            && aim.reckoning != Reckoning::Count
            && finding.rows.len() <= FEW_ROWS
    }
}
