//! The verdicts as the API gives them.

use senn_core::agent::{ReadReleases, Releases};
use senn_core::{Code, Problem, limits};
use senn_records::{Date, Farm, Subject};

/// The verdicts on one animal or group, or else on all that are not free.
pub fn list(farm: &Farm, asked: &ReadReleases, today: Date) -> Result<Releases, Problem> {
    let name = asked
        .animal
        .as_deref()
        .map(|name| Problem::unless_filled("animal", name, limits::NAME_CHARS))
        .transpose()?;
    let journal = farm.journal(asked.on.unwrap_or(today), today)?;
    let standings = match name.map(|name| journal.called(name)) {
        None => journal.withheld(&[], &[]),
        Some(subjects) if subjects.is_empty() && journal.can_tell() => {
            return Err(Problem::new(
                Code::NotFound,
                "No animal or group is called so. Give a name, an ear tag, an id or a pen.",
            ));
        }
        Some(subjects) => {
            // A group may be free while some of its animals are not.
            let groups = Subject::groups(&subjects);
            let mut members =
                if groups.is_empty() { Vec::new() } else { journal.withheld(&groups, &[]) };
            members.retain(|member| !subjects.iter().any(|asked| asked.is(&member.subject)));
            subjects
                .into_iter()
                .map(|subject| journal.standing(subject, &[]))
                .chain(members)
                .collect()
        }
    };
    if !journal.can_tell_of(&standings) {
        let detail = "No treatment journal is recorded, so no release can be told. The owner uploads it with `senn upload`, whose report says what it became.";
        return Err(Problem::new(Code::NoJournal, detail));
    }
    let (mut items, mut bytes) = (Vec::new(), 0);
    for standing in standings.iter().take(limits::DETAILS) {
        let release = journal.to_release(standing);
        bytes += 40 * release.members.len()
            + release.verdicts.iter().map(|it| it.text.len() + 250).sum::<usize>();
        if bytes > limits::PAGE_BYTES && !items.is_empty() {
            break;
        }
        items.push(release);
    }
    Ok(Releases {
        on: journal.on(),
        omitted: standings.len() - items.len(),
        items,
        doubts: journal.farm_doubts().map(Into::into).collect(),
        journal: journal.freshness(),
    })
}
