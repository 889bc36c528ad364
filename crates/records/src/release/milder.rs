//! Whether an agent's write makes a verdict milder. This is stricter than `holds`, which lets the
//! owner settle a doubt, or end a dry period without a drug. An agent may do neither.

use jiff::civil::Date;
use senn_core::Problem;

use super::holds::covers;
use super::journal::Subject;
use super::papers::SLACK_DAYS;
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
                    let (known, mut calvings) =
                        (old.patient(&subject).calvings, new.patient(successor).calvings.to_vec());
                    calvings.retain(|day| !known.contains(day) && *day <= today);
                    let is = new.verdict_among(successor, produce, &running_after);
                    !is_as_strict(&was, &is, (&calvings, today), &is_own)
                })
        })
    }))
}

/// Whether `is` keeps every block and doubt of `was`. Of the `calvings` that the write adds, only
/// one of the last `SLACK_DAYS` may end a dry period: backdating one would also skip the days for
/// which milk is blocked after it.
fn is_as_strict(
    was: &Verdict,
    is: &Verdict,
    (calvings, today): (&[Date], Date),
    is_own: impl Fn(&Record) -> bool,
) -> bool {
    let (fresh, backdated): (Vec<Date>, Vec<Date>) =
        calvings.iter().partition(|day| (today - **day).get_days() <= SLACK_DAYS);
    let blocks_stay = was.blocks.iter().all(|block| {
        covers(is, block, &fresh) || (!fresh.is_empty() && matches!(block.sum, Sum::Dry(None, _)))
    });
    let doubts_stay = was.doubts.iter().all(|doubt| {
        let Doubt::Row(treatment, flaw) = doubt else { return true };
        let id = treatment.record.id;
        let stays =
            is.doubts.iter().any(|it| matches!(it, Doubt::Row(own, _) if own.record.id == id));
        let blocks = is.blocks.iter().any(|block| {
            block.treatment.is_some_and(|it| {
                it.record.id == id
                    && block.release.is_none_or(|release| it.entry.withholds_until(release, is.on))
            })
        });
        match flaw {
            Flaw::NoCalving if backdated.iter().any(|day| *day >= treatment.entry.day) => false,
            Flaw::NoCalving if !fresh.is_empty() => true,
            _ => stays || (blocks && is_own(treatment.record)),
        }
    });
    blocks_stay && doubts_stay
}
