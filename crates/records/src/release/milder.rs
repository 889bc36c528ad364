//! Whether an agent's write makes a verdict milder. Holds let a change settle a doubt, or end a dry
//! period without a drug; an agent may not.

use jiff::civil::Date;
use senn_core::Problem;

use super::holds::covers;
use super::journal::Subject;
use super::verdict::{Doubt, Flaw, Sum, Verdict};
use crate::{Farm, Record};

/// Whether any verdict for the day `on` is milder in `after`. The doubt of a row that `is_own` may
/// turn into a block.
pub fn is_any_milder(
    [before, after]: [&Farm; 2],
    [on, today]: [Date; 2],
    is_own: impl Fn(&Record) -> bool,
) -> Result<bool, Problem> {
    let (old, new) = (before.journal(on, today)?, after.journal(on, today)?);
    let ((running_before, groups), (running_after, _)) = (old.running(), new.running());
    let animals = old.concerned(&running_before).into_iter().map(|row| {
        let now_at = new.animals.row(old.animals.records()[row].id);
        (Subject::Animal(row), now_at.map(Subject::Animal))
    });
    let groups = groups.into_iter().map(|group| (group.clone(), Some(group)));
    Ok(animals.chain(groups).any(|(subject, successor)| {
        old.produce_of(&subject).into_iter().any(|produce| {
            let was = old.verdict_among(&subject, produce, &running_before);
            was.is_withheld()
                && successor.as_ref().is_none_or(|successor| {
                    let calvings =
                        [old.patient(&subject), new.patient(successor)].map(|it| it.calvings);
                    let is = new.verdict_among(successor, produce, &running_after);
                    !is_as_strict(&was, &is, calvings, &is_own)
                })
        })
    }))
}

fn is_as_strict(
    was: &Verdict,
    is: &Verdict,
    [known, calvings]: [&[Date]; 2],
    is_own: impl Fn(&Record) -> bool,
) -> bool {
    let has_calved = calvings.iter().any(|day| !known.contains(day));
    let blocks_stay = was.blocks.iter().all(|block| {
        covers(is, block, calvings) || (has_calved && matches!(block.sum, Sum::Dry(..)))
    });
    let doubts_stay = was.doubts.iter().all(|doubt| {
        let Doubt::Row(treatment, flaw) = doubt else { return true };
        let id = treatment.record.id;
        let stays =
            is.doubts.iter().any(|it| matches!(it, Doubt::Row(own, _) if own.record.id == id));
        let blocks = is.blocks.iter().any(|it| it.treatment.is_some_and(|it| it.record.id == id));
        stays || (blocks && is_own(treatment.record)) || (has_calved && *flaw == Flaw::NoCalving)
    });
    blocks_stay && doubts_stay
}
