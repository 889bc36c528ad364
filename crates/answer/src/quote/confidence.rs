//! How likely it is that the quotes answer the question.

use senn_search::{Found, Hit};

use super::candidate::Candidate;
use super::excerpt::Excerpt;
use super::signs::{breadth, is_a_title, is_total};
use super::subject::{self, lacked_by_document, missing_words, subjects};
use super::weights::{Seen, Sign, one_if};
use super::wording::{Cue, Wording};

/// About so many sentences fit in an answer.
const USUAL_QUOTES: usize = 3;
const AS_GOOD_AS_A_SYNONYM: f32 = 0.84;
const FAINT: f32 = 0.25;
const BRIEF_BYTES: usize = 80;

/// What speaks for and against `quotes`, which were chosen around the `best` of `candidates`.
pub(super) fn signs(
    found: &Found,
    asked: &Wording,
    best: &Candidate,
    candidates: &[Candidate],
    quotes: &[Excerpt],
) -> Vec<Seen> {
    let passage = &found.passages[best.passage];
    let lacking = candidates.iter().filter(|other| other.lacks.is_some());
    let outdone_by = lacking.map(|other| other.read(found).relevance - best.read(found).relevance);
    let mut quoted = vec![0.0_f32; found.words.len()];
    for read in
        quotes.iter().flat_map(|quote| quote.sentences().map(|at| &quote.passage.sentences[at]))
    {
        quoted.iter_mut().zip(&read.word_coverage).for_each(|(all, own)| *all = all.max(*own));
    }
    let rivals = found.passages.iter().filter(|it| it.hit.document_id != passage.hit.document_id);
    let in_document = breadth(found, &passage.document_coverage);
    // The share of the question in framing words that the passage lacks. It is discounted, so that
    // a wordy question does not count as badly matched.
    let chatter: f32 = found
        .words
        .iter()
        .zip(&passage.word_coverage)
        .filter(|(word, _)| word.is_light)
        .map(|(word, coverage)| word.share * (1.0 - coverage))
        .sum();
    let unknown = found.words.iter().filter(|it| !it.is_light && !it.is_found);
    let own = [
        (Sign::AtFirst, 1.0),
        (Sign::StandIn, outdone_by.fold(0.0, f32::max)),
        (
            Sign::Defines,
            one_if(
                asked.asks_for_definition()
                    && Wording::of([passage.text_of(best.sentence)]).is_definition(),
            ),
        ),
        (
            Sign::Lowercase,
            one_if(asked.texts.iter().all(|text| !text.contains(char::is_uppercase))),
        ),
        (Sign::MissesThePoint, one_if(subject::misses_the_point(found, best))),
        (Sign::Misnamed, one_if(subject::is_misnamed(found, best))),
        (Sign::DocumentBreadth, in_document),
        (
            Sign::DocumentLead,
            in_document
                - rivals.map(|it| breadth(found, &it.document_coverage)).fold(0.0, f32::max),
        ),
        (Sign::Unknown, unknown.clone().map(|it| it.share).sum()),
        (Sign::QuotedBreadth, breadth(found, &quoted)),
        (Sign::BestGives, one_if(best.gives.is_some())),
        (Sign::BestIsRow, one_if(subject::is_row(passage.text_of(best.sentence)))),
        (Sign::BestLacks, one_if(best.lacks.is_some())),
        (
            Sign::BestIsTotal,
            one_if(is_total(best.wanted(), &Wording::of([passage.text_of(best.sentence)]))),
        ),
        (Sign::WantsNothing, one_if(best.wanted().is_none())),
        (
            Sign::AsksForRule,
            one_if(
                [Cue::Permission, Cue::Duty, Cue::Bound, Cue::Law]
                    .into_iter()
                    .any(|it| asked.has(it)),
            ),
        ),
        (Sign::AsksWhatWas, one_if(asked.has(Cue::Past))),
        (Sign::NounInDocument, weakest_noun(found, &passage.document_coverage)),
        (Sign::NounInQuotes, weakest_noun(found, &quoted)),
        (Sign::UnknownNoun, unknown.filter(|it| it.could_be_noun).map(|it| it.share).sum()),
        (
            Sign::SaysNothingNew,
            one_if(
                quotes.iter().map(|it| it.text().len()).sum::<usize>() < BRIEF_BYTES
                    && best.gives.is_none(),
            ),
        ),
        (Sign::Faint, one_if(best.read(found).relevance < FAINT * (1.0 - chatter))),
    ];
    [
        &own[..],
        &by_its_words(found, asked, best),
        &for_nouns_lacked(found, best),
        &beside_the_others(found, best, candidates),
    ]
    .concat()
}

fn weakest_noun(found: &Found, coverage: &[f32]) -> f32 {
    subjects(found, coverage).filter(|it| it.0.could_be_noun).map(|it| it.1).fold(1.0, f32::min)
}

fn by_its_words(found: &Found, asked: &Wording, best: &Candidate) -> [Seen; 6] {
    let read = best.read(found);
    let subjects = subjects(found, &read.word_coverage).count().max(1);
    [
        (Sign::BestRelevance, read.relevance),
        (Sign::BestBreadth, breadth(found, &read.word_coverage)),
        (Sign::BestDensity, read.density),
        (Sign::Subjects, (subjects as f32).ln()),
        (Sign::OpenQuestion, one_if(asked.has(Cue::QuestionWord))),
        (Sign::BestIsTitle, one_if(is_a_title(&found.passages[best.passage], best.sentence))),
    ]
}

fn for_nouns_lacked(found: &Found, best: &Candidate) -> [Seen; 3] {
    let nouns = subjects(found, &best.read(found).word_coverage).filter(|(it, _)| it.could_be_noun);
    let widest_gap =
        nouns.map(|(word, coverage)| word.share * (1.0 - coverage)).fold(0.0, f32::max);
    let passage = &found.passages[best.passage];
    let missing = missing_words(found, &passage.word_coverage);
    let gives_figure = best.gives.is_some_and(|wanted| !wanted.is_a_time());
    [
        (Sign::FigureOfAnother, widest_gap * one_if(gives_figure)),
        (
            Sign::PassageLacksNoun,
            missing.filter(|word| word.could_be_noun).map(|word| word.share).sum(),
        ),
        (
            Sign::DocumentLacksNoun,
            lacked_by_document(found, passage).map(|(_, word)| word.share).sum(),
        ),
    ]
}

fn beside_the_others(found: &Found, best: &Candidate, candidates: &[Candidate]) -> [Seen; 3] {
    let hit = &found.passages[best.passage].hit;
    let quoted = candidates.iter().take(USUAL_QUOTES).map(|other| other.chance);
    // A broad question has many good answers, so a low chance for each is no bad sign.
    let is_broad = best.gives.is_none()
        && subjects(found, &best.read(found).word_coverage)
            .all(|(_, it)| it >= AS_GOOD_AS_A_SYNONYM);
    let in_passage = candidates.iter().filter(|other| other.passage == best.passage);
    [
        (Sign::QuotedChance, if is_broad { 1.0 } else { quoted.sum() }),
        (Sign::PassageChance, in_passage.map(|other| other.chance).sum()),
        (Sign::Lead, (1.0 - best_rival(found, hit) / hit.score).max(0.0)),
    ]
}

/// The best score in any other document. A copy of the passage is no rival.
fn best_rival(found: &Found, hit: &Hit) -> f32 {
    let rivals = (found.passages.iter().map(|other| &other.hit))
        .filter(|other| other.document_id != hit.document_id && other.text != hit.text);
    rivals.map(|rival| rival.score).fold(0.0, f32::max)
}
