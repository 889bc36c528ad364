//! Follow-up questions such as "Und Flora?". One keeps whatever it does not replace of the question
//! before. The reply says how it was understood, so that a misreading shows.

use senn_core::Problem;
use senn_core::agent::{Answer, Origin, Source};
use senn_german::fold;
use senn_store::{Exchange, History};

use crate::desk::Desk;
use crate::lookup::{Grade, Understood};
use crate::question::{ASKING, Cue, Need, Question, Word};
use crate::quote::{is_per_drug, quote};
use crate::refusals::{self, Caller};
use crate::release::ReleaseQuestion;
use crate::reply::Reply;
use crate::router::{By, Routed, quotation, route};

const EXCHANGES_KEPT: usize = 3;
const ANSWER_CHARS_KEPT: usize = 1_000;
/// A question with at most so many subjects may be a follow-up even without "und" or a pronoun.
const FEW_SUBJECTS: usize = 2;

/// A reply, with the whole question that it answers.
pub struct InContext {
    pub routed: Routed,
    pub question: String,
    /// How the question was understood, if it needed the one before.
    pub understood_as: Option<String>,
    /// False if it needs the one before, and could not be completed.
    pub stands_alone: bool,
}

pub async fn answer(
    desk: &Desk<'_>,
    question: &Question,
    history: &History,
    caller: Caller,
) -> Result<InContext, Problem> {
    let alone = route(desk, question, caller).await?;
    let as_asked = |routed| InContext {
        routed,
        question: question.text.clone(),
        understood_as: None,
        stands_alone: true,
    };
    let is_whole = !alone.reply.refused
        && question.has(&ASKING)
        && question.has(&[Cue::I, Cue::Mine])
        && question.opens_with_and()
        && !question.has(&[Cue::Pronoun])
        && question.subjects().next().is_some();
    let leans_back = question.leans_back() && !is_whole;
    let may_lean = question.subjects().count() <= FEW_SUBJECTS && is_vague(&alone, question);
    let Some(last) =
        history.exchanges.last().filter(|_| (leans_back || may_lean) && !question.is_wish())
    else {
        return Ok(as_asked(alone));
    };
    if last.stands_alone
        && let Some(completed) =
            complete(desk, question, &Question::new(&last.question, desk.today), caller).await?
    {
        return Ok(completed);
    }
    let points_back = question.has(&[Cue::Pronoun])
        || question.words.iter().any(|it| is_per_drug(&it.folded))
        || question.subjects().count() < FEW_SUBJECTS
        || !question.has(&ASKING);
    if leans_back && (points_back || alone.reply.refused) {
        let reply =
            Reply { nearest: alone.reply.nearest, ..Reply::refusal(refusals::UNCLEAR_FOLLOW_UP) };
        return Ok(InContext {
            stands_alone: false,
            ..as_asked(Routed { reply, by: By::Nothing, understood: None })
        });
    }
    Ok(as_asked(alone))
}

/// Whether a question by itself selects nothing, so that it is likely about the same as the last.
fn is_vague(alone: &Routed, question: &Question) -> bool {
    match alone.by {
        By::Rule => question.words.len() <= 3 && !question.has(&[Cue::Which, Cue::Who]),
        By::Table(grade) => {
            grade < Grade::Likely
                || alone.understood.as_ref().is_some_and(|it| {
                    // "Mit welchem Muni zuletzt?" is vague too: alone, it gives the last row of any
                    // cow.
                    let is_of_one = question.has(&[Cue::Last, Cue::First])
                        && question.subjects().count() == 1
                        && !it.has_noun;
                    (it.rows > 1 || is_of_one)
                        && it.words.iter().all(|word| word.need != Need::Full)
                        && !question.has(&[Cue::Count])
                        && (!question.has(&[Cue::Which])
                            || question.words.len() <= FEW_SUBJECTS
                            || is_of_one)
                })
        }
        By::Quote => question.subjects().count() < FEW_SUBJECTS,
        By::Nothing => true,
    }
}

async fn complete(
    desk: &Desk<'_>,
    question: &Question,
    earlier: &Question,
    caller: Caller,
) -> Result<Option<InContext>, Problem> {
    let release = ReleaseQuestion::of(&desk.farm, earlier);
    if let Some(text) = release.and_then(|it| it.followed_by(&desk.farm, question)) {
        let routed = route(desk, &Question::new(&text, desk.today), caller).await?;
        return Ok(Some(InContext {
            routed,
            question: text.clone(),
            understood_as: Some(text),
            stands_alone: true,
        }));
    }
    let before = route(desk, earlier, caller).await?;
    let mut best = None::<(Routed, Question)>;
    if before.by == By::Quote {
        best = in_same_papers(desk, question, earlier, &before.reply).await?;
    }
    for merged in readings(question, earlier, before.understood.as_ref()) {
        if before.reply.refused && !question.has(&ASKING)
            || best.as_ref().is_some_and(|it| it.0.by != By::Table(Grade::None))
        {
            break;
        }
        let routed = route(desk, &merged, caller).await?;
        let is_about_it = match routed.by {
            By::Quote => {
                is_said(question, &routed.reply)
                    && (adds_to(question, &routed.reply, &before.reply)
                        || question.subjects().next().is_some())
            }
            // Follow-ups to a release were handled above. Merging here could give an unknown name
            // the verdict on the last animal.
            By::Rule => before.by != By::Rule,
            _ => true,
        };
        if !routed.reply.refused
            && is_about_it
            && (best.is_none() || routed.by != By::Table(Grade::None))
        {
            best = Some((routed, merged));
        }
    }
    Ok(best.map(|(routed, merged)| {
        let words = routed.understood.as_ref().map_or(&merged.words, |it| &it.words);
        let telling: Vec<_> = words
            .iter()
            .filter(|it| it.need > Need::Little || it.has(&ASKING) || it.has(&[Cue::Not]))
            .map(|it| it.typed.as_str())
            .collect();
        let (question, understood_as) =
            (merged.of_words(words.iter().cloned()).text, Some(telling.join(" · ")));
        InContext { routed, question, understood_as, stands_alone: true }
    }))
}

/// After a quote, tries the quoted paper first, and then all papers of the same origin.
async fn in_same_papers(
    desk: &Desk<'_>,
    question: &Question,
    earlier: &Question,
    before: &Reply,
) -> Result<Option<(Routed, Question)>, Problem> {
    let Some(Source::Passage(quoted)) = before.sources.first() else { return Ok(None) };
    let (merged, asks_anew) = (question.after(earlier), question.has(&ASKING));
    let same = desk.shelf(Some(quoted.origin), Some(quoted.document_id)).await?;
    let all = if quoted.origin == Origin::Workspace {
        desk.papers()?
    } else {
        desk.shelf(Some(quoted.origin), None).await?
    };
    let has_subject = question.subjects().next().is_some();
    let tries = [
        (
            asks_anew && has_subject && !question.words.iter().any(|it| is_per_drug(&it.folded)),
            &same,
            question,
        ),
        (asks_anew || has_subject, &same, &merged),
        (true, &all, &merged),
    ];
    for (_, shelf, asked) in tries.into_iter().filter(|it| it.0) {
        let reply = quotation(quote(&shelf.index, &asked.text).map_err(Problem::internal)?, shelf);
        let states_release =
            ReleaseQuestion::instead_of(&desk.farm, &merged, &reply.text).is_some();
        let is_new = adds_to(question, &reply, before) || has_subject;
        if !reply.refused
            && !states_release
            && is_new
            && (std::ptr::eq(asked, question) || is_said(question, &reply))
        {
            return Ok(Some((Routed { reply, by: By::Quote, understood: None }, merged.clone())));
        }
    }
    Ok(None)
}

/// What the question may mean, the likeliest first.
fn readings(
    question: &Question,
    earlier: &Question,
    understood: Option<&Understood>,
) -> Vec<Question> {
    let mut readings = Vec::new();
    let asks_anew = question.has(&ASKING);
    if let Some(focus) = understood
        .and_then(|it| it.focus.as_ref())
        .filter(|_| asks_anew || question.has(&[Cue::Pronoun]))
    {
        readings.push(question.after(&Question::new(focus, question.today)));
    }
    let kept =
        understood.map_or_else(|| earlier.clone(), |it| earlier.of_words(it.words.iter().cloned()));
    // With a pronoun and a subject of its own, it keeps only the last question's main words. One
    // that gives only a time, such as "Und im Juli?", keeps all its conditions.
    let asks_of_them = question.has(&[Cue::Pronoun]) && question.subjects().next().is_some();
    let kept = if asks_of_them && !asks_anew {
        kept.of_words(kept.words.iter().filter(|it| it.need == Need::Full).cloned())
    } else {
        kept
    };
    let says_only_when = !asks_anew && question.subjects().next().is_none();
    let in_full = |word: &Word| Word {
        need: if word.need == Need::Some { Need::Full } else { word.need },
        ..word.clone()
    };
    readings.push(question.after(&if says_only_when {
        kept.of_words(kept.words.iter().map(in_full))
    } else {
        kept.clone()
    }));
    // Of a question on Bella's last calving, "Wer ist ihre Mutter?" keeps only Bella.
    let is_name = |word: &&Word| {
        word.need == Need::Full
            && word.period.is_none()
            && !word.may_be_verb()
            && !word.has(&[Cue::Deed, Cue::Free, Cue::Blocked])
    };
    let nouns: Vec<_> = kept.words.iter().filter(is_name).cloned().collect();
    let names: Vec<_> =
        nouns.iter().filter(|it| !senn_german::thesaurus::knows(&it.term)).cloned().collect();
    for words in [nouns, names].into_iter().filter(|it| asks_anew && !it.is_empty()) {
        readings.push(question.after(&kept.of_words(words.into_iter())));
    }
    // "Und der Traktor?" after a question on the mower puts one noun in the place of another.
    if !asks_anew && !says_only_when && understood.is_none() {
        let replaced = kept
            .words
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, word)| is_name(word))
            .map(|it| it.0)
            .take(FEW_SUBJECTS);
        readings.extend(replaced.map(|at| {
            question.after(&kept.of_words(
                kept.words.iter().enumerate().filter(|it| it.0 != at).map(|it| it.1.clone()),
            ))
        }));
    }
    readings.dedup_by(|a, b| a.text == b.text);
    readings
}

/// Whether `reply` is worth giving after `before`. The same quote may answer "Wann?" or "Wer?", but
/// not "Warum?".
fn adds_to(question: &Question, reply: &Reply, before: &Reply) -> bool {
    reply.text != before.text || (question.has(&ASKING) && !question.has(&[Cue::Why]))
}

/// Whether a quote has the question's own subjects.
fn is_said(question: &Question, reply: &Reply) -> bool {
    let headings = reply.sources.iter().filter_map(|it| {
        if let Source::Passage(it) = it {
            Some(format!("{} {:?}", it.file_name, it.heading))
        } else {
            None
        }
    });
    let said = fold(&headings.chain([reply.text.clone()]).collect::<String>());
    question.subjects().all(|word| {
        said.contains(senn_german::root(&word.term))
            || senn_german::compounds::splits(&word.folded).any(|(first, _)| said.contains(first))
    })
}

/// `history` with one more exchange, and without the oldest if that makes too many.
pub fn extend(
    mut history: History,
    question: String,
    stands_alone: bool,
    reply: &Answer,
) -> History {
    let answer = reply.answer.chars().take(ANSWER_CHARS_KEPT).collect();
    history.exchanges.push(Exchange { question, stands_alone, answer });
    history.exchanges.drain(..history.exchanges.len().saturating_sub(EXCHANGES_KEPT));
    history
}
