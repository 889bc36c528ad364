//! Answers a question from a table, without a model.
//!
//! Each word is matched against each table's own title, headings and values. Every way to read the
//! words is a plan; those that account for all of them are carried out, and the best one answers.

mod absence;
mod aim;
mod candidate;
mod condition;
mod finding;
mod grade;
mod implied;
mod labels;
mod misreading;
mod plan;
mod readings;
mod rejection;
mod sense;
mod shape;
mod telling;
mod time;
mod trial;
mod understood;
mod weighing;
mod words;

use self::candidate::Candidate;
use self::readings::candidates;
use self::rejection::Rejection;
use self::shape::Shape;
use self::words::Words;
use crate::frames::View;
use crate::question::Question;
use crate::reply::Reply;

pub use self::grade::Grade;
pub use self::understood::Understood;

/// Readings that score so nearly alike are each answered.
const TIE: f32 = 0.015;
const MOST_TIED: usize = 3;

pub enum Lookup {
    Found(Grade, Reply, Understood),
    Missed(Option<Miss>),
}

/// Why the table that came nearest has no answer.
pub struct Miss {
    pub reason: String,
    /// Its place among the views.
    pub view: usize,
    pub has_all_words: bool,
}

pub fn look_up(views: &[View], question: &Question, is_in_files: &dyn Fn(&str) -> bool) -> Lookup {
    let words = Words::of(question, is_in_files);
    let (mut found, mut nearest) = (Vec::<Candidate>::new(), None::<(f32, Rejection, usize)>);
    for (at, view) in views
        .iter()
        .enumerate()
        .filter(|(_, view)| view.frame.rows > 0 || view.frame.declared_name() == "agenda")
    {
        let sensed = words.sensed(view);
        let shape = Shape::of(Question {
            words: sensed.iter().map(|it| it.word.clone()).collect(),
            ..question.clone()
        });
        match candidates(view, &shape, &sensed) {
            Ok(candidates) => found.extend(candidates),
            Err((nearness, why)) if nearest.as_ref().is_none_or(|it| nearness > it.0) => {
                nearest = Some((nearness, why, at))
            }
            Err(_) => {}
        }
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    for candidate in &found {
        tracing::trace!(table = labels::table(candidate.telling.view), candidate.score, grade = ?candidate.grade, rows = candidate.telling.finding.rows.len(), "a reading");
    }
    let Some(best) = found.first() else {
        return Lookup::Missed(nearest.filter(|it| it.0 >= 0.5).map(|(_, why, at)| Miss {
            reason: why.told(&labels::table(&views[at])),
            view: at,
            has_all_words: !matches!(why, Rejection::Unknown(_)),
        }));
    };
    let mut tied = Vec::<&Candidate>::new();
    for candidate in found.iter().take_while(|it| it.score > best.score - TIE) {
        tied.extend(Some(candidate).filter(|it| !tied.iter().any(|known| known.repeats(it))));
    }
    let mut reply = Reply { refused: best.grade == Grade::Missing, ..Reply::default() };
    tied.iter().take(MOST_TIED).for_each(|it| it.add_to(&mut reply));
    let grade = if tied.len() > MOST_TIED {
        best.grade.min(Grade::Unsure)
    } else if tied.len() > 1 {
        best.grade.min(Grade::Sure)
    } else {
        best.grade
    };
    reply.say_if(
        tied.len() > MOST_TIED,
        format!("Dazu passen noch {} weitere Tabellen.", tied.len().saturating_sub(MOST_TIED)),
    );
    Lookup::Found(grade, reply, best.understood.clone())
}
