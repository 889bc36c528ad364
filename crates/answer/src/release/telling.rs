//! Answers on milk and meat. The verdicts are the journal's own sentences.

use senn_core::agent::{ReleaseStatus, Source};
use senn_core::withdrawal::Produce;
use senn_core::{Collection, Problem, Scope};
use senn_german::calendar::day;
use senn_records::{Date, Farm, Journal, Standing, Subject, Verdict};

use super::question::ReleaseQuestion;
use crate::format::number;
use crate::reply::{MOST_RECORDS, Reply};

/// The animals that one line names.
const MOST_NAMES: usize = 300;
const NO_JOURNAL: &str =
    "Ohne Behandlungsjournal kann ich nicht sagen, was gesperrt oder frei ist.";

/// Without a journal it is a refusal, which only tells of the blocks that are known.
pub fn tell(farm: &Farm, asked: &ReleaseQuestion, today: Date) -> Result<Reply, Problem> {
    let mut reply = Reply::default();
    reply.say_each(asked.strangers.iter().map(|name| {
        format!(
            "Kein Tier heisst «{}». Für dieses gilt die Antwort nicht.",
            crate::format::short(name)
        )
    }));
    reply.refused = !reply.release(farm, asked, today)?;
    Ok(reply)
}

impl Reply {
    fn release(
        &mut self,
        farm: &Farm,
        asked: &ReleaseQuestion,
        today: Date,
    ) -> Result<bool, Problem> {
        self.scopes.extend([Collection::Animals, Collection::WorkItems].map(Collection::scope));
        let groups = Subject::groups(&asked.subjects);
        let is_list = asked.subjects.len() == groups.len() && (asked.is_list || groups.is_empty());
        // For a named animal, a future day gets today's verdict. That gives the day of release,
        // whereas the future day's could say "frei seit" while she is still blocked.
        let on = if is_list { asked.on } else { asked.on.min(today) };
        let journal = farm.journal(on, today)?;
        let mut withheld = match is_list || !groups.is_empty() {
            true => journal.withheld(&groups, &with_organs(&asked.produce)),
            false => Vec::new(),
        };
        let named = asked.subjects.iter().filter(|_| !is_list);
        let named: Vec<_> = named
            .take(MOST_RECORDS)
            .map(|it| journal.telling(it.clone(), &asked.produce))
            .collect();
        withheld.retain(|member| !named.iter().any(|it| it.subject.is(&member.subject)));
        withheld.iter_mut().for_each(|it| leave_out_organs(&journal, it, &asked.produce));
        withheld.retain(|standing| !standing.verdicts.is_empty());

        // A doubt that names a file makes the reply depend on the scope for documents.
        self.scopes.extend(
            journal.file_doubts().any(|doubt| doubt.contains('«')).then_some(Scope::DocumentsRead),
        );
        if !journal.can_tell_of(named.iter().chain(&withheld)) {
            self.say(NO_JOURNAL);
            self.say_each(journal.file_doubts().map(|it| format!("{it}.")));
            for standing in named.iter().chain(&withheld).take(MOST_RECORDS) {
                let blocked =
                    standing.verdicts.iter().filter(|it| it.status() == ReleaseStatus::Blocked);
                self.say_each(blocked.map(|verdict| journal.sentence(&standing.subject, verdict)));
            }
            return Ok(false);
        }
        if on < today && !is_list {
            self.say(format!("Stand am {}:", day(on)));
        }
        // If the group that was asked about is free, its blocked members are told first.
        let are_free = named.iter().flat_map(|it| &it.verdicts).all(|it| !it.is_withheld());
        if !are_free {
            named.iter().for_each(|standing| self.verdicts("", &journal, standing));
        }
        self.overview(&journal, &withheld, if is_list { &asked.produce } else { &[] }, is_list);
        if are_free {
            let lead = if withheld.is_empty() { "" } else { "Die übrigen: " };
            named.iter().for_each(|standing| self.verdicts(lead, &journal, standing));
        }
        withheld
            .iter()
            .take(MOST_RECORDS)
            .for_each(|standing| self.verdicts("- ", &journal, standing));
        self.say(journal.freshness());
        Ok(true)
    }

    /// Names everyone, and for a whole list says what holds for the rest.
    fn overview(
        &mut self,
        journal: &Journal,
        withheld: &[Standing],
        asked: &[Produce],
        is_whole: bool,
    ) {
        let (on, doubts) =
            (day(journal.on()), journal.farm_doubts().collect::<Vec<_>>().join("; "));
        for produce in Produce::ALL {
            let all = withheld.iter().flat_map(|standing| {
                standing.verdicts.iter().map(move |it| (&standing.subject, it))
            });
            let (mut blocked, mut dry, mut uncertain) = (Vec::new(), Vec::new(), Vec::new());
            for (subject, verdict) in all.filter(|(_, verdict)| verdict.produce == produce) {
                let name = journal.short_name(subject);
                match (verdict.status(), verdict.free_from().and_then(|it| it.yesterday().ok())) {
                    (ReleaseStatus::Blocked, _) if verdict.is_dry() => dry.push(name),
                    (ReleaseStatus::Blocked, Some(last)) => {
                        blocked.push(format!(
                            "{name} (bis {}{})",
                            if verdict.is_certain() { "" } else { "mindestens " },
                            day(last)
                        ));
                    }
                    _ => uncertain.push(name),
                }
            }
            let label = produce.label();
            if asked.contains(&produce)
                && blocked.is_empty()
                && uncertain.is_empty()
                && doubts.is_empty()
                && !withheld.is_empty()
                && dry.is_empty()
            {
                self.say(format!("{label} am {on}: keine laufende Absetzfrist erfasst."));
            }
            for (names, what) in [
                (blocked, format!("{label} am {on} gesperrt")),
                (uncertain, format!("{label} nicht sicher")),
                (dry, "Trocken, ohne Ablieferung".into()),
            ] {
                let more = names
                    .len()
                    .checked_sub(MOST_NAMES)
                    .filter(|more| *more > 0)
                    .map(|more| format!(" und {} weitere", number(more)));
                let listed = names[..names.len().min(MOST_NAMES)].join(", ");
                self.say_each(
                    (!names.is_empty())
                        .then(|| format!("{what}: {listed}{}.", more.unwrap_or_default())),
                );
            }
        }
        let what =
            asked.iter().map(|it| format!("{} ", it.label())).collect::<Vec<_>>().join("und ");
        self.say_each(is_whole.then(|| match (withheld.is_empty(), doubts.is_empty()) {
            (true, true) if what.is_empty() => {
                format!("Am {on}: keine laufende Absetzfrist erfasst.")
            }
            (true, true) => format!("{what}am {on}: keine laufende Absetzfrist erfasst."),
            (false, true) => "Bei den übrigen ist keine laufende Absetzfrist erfasst.".into(),
            (true, false) => format!("Am {on} bei allen Tieren nicht sicher. {doubts}."),
            (false, false) => format!("Bei allen übrigen nicht sicher. {doubts}."),
        }));
    }

    fn verdicts(&mut self, lead: &str, journal: &Journal, standing: &Standing) {
        journal.animal(&standing.subject).into_iter().for_each(|animal| self.cite_record(animal));
        for verdict in &standing.verdicts {
            verdict.treatments().into_iter().for_each(|treatment| self.cite_record(treatment));
            for hint in verdict.hints().filter(|hint| hint.quote.is_some()) {
                self.cite(Source::Passage(hint.passage.clone()));
            }
            self.say(format!("{lead}{}", journal.sentence(&standing.subject, verdict)));
        }
    }
}

/// Adds organs where meat is asked for, since slaughter yields both.
fn with_organs(asked: &[Produce]) -> Vec<Produce> {
    asked.iter().copied().chain(asked.contains(&Produce::Meat).then_some(Produce::Organs)).collect()
}

fn leave_out_organs(journal: &Journal, standing: &mut Standing, asked: &[Produce]) {
    let Standing { subject, verdicts } = standing;
    let adds_nothing = |it: &Verdict| {
        it.produce == Produce::Organs && it.repeats(&journal.verdict(subject, Produce::Meat))
    };
    verdicts.retain(|verdict| asked.contains(&verdict.produce) || !adds_nothing(verdict));
}
