//! A finding in German, the answer first.

use jiff::civil::Date;
use senn_core::agent::{Passage, Source};
use senn_core::{Collection, RecordId, Scope};
use senn_records::Record;

use super::aim::{Aim, Group, Reckoning};
use super::finding::{Figure, Finding, name_of};
use super::labels::{self, in_dative};
use super::plan::Plan;
use crate::format::{age, measure, name, number, short, short_name};
use crate::frames::{At, Kind, Origin, Role, View};
use crate::reply::{MOST_RECORDS, Reply};

/// So many rows are shown with all their cells.
const WHOLE_ROWS: usize = 2;
const MOST_CELLS: usize = 14;
/// A count or a sum of no more rows shows them.
const FEW_ROWS: usize = 12;
const MOST_NAMES: usize = 300;
/// A list of more characters first names everyone.
const LONG_LIST: usize = 500;
const PASSAGE_CHARS: usize = 1500;

pub struct Telling<'a> {
    pub view: &'a View,
    pub plan: Plan,
    pub aim: Aim,
    pub finding: Finding,
    pub today: Date,
}

impl Telling<'_> {
    pub fn add_to(&self, reply: &mut Reply) {
        let Self { view, plan, aim, finding, .. } = self;
        let (mark, names) = (self.cite(reply), self.names());
        let heading = labels::heading(
            view,
            plan,
            aim,
            if plan.subject.is_some() { names.len() } else { finding.rows.len() },
        );
        let is_reckoned = !finding.figures.is_empty() || aim.reckoning == Reckoning::Count;
        let rows = &finding.rows[..finding.rows.len().min(MOST_RECORDS)];
        let lines: Vec<_> = rows
            .iter()
            .map(|row| {
                self.line(
                    *row,
                    rows.len()
                        <= if view.table.is_some() || is_reckoned {
                            WHOLE_ROWS
                        } else {
                            2 * WHOLE_ROWS
                        },
                )
            })
            .collect();
        let origin =
            if mark.is_empty() { String::new() } else { format!(" in {}", labels::table(view)) };

        match (&finding.figures[..], &lines[..]) {
            ([only], _) if only.group.is_empty() => reply.say(format!(
                "{}, aus {}{origin}.{mark}",
                self.figure(only),
                in_dative(&heading)
            )),
            ([_, ..], _) => {
                let figures: Vec<_> =
                    finding.figures.iter().take(MOST_NAMES).map(|it| self.figure(it)).collect();
                reply.say(format!(
                    "{}. Aus {}{origin}.{mark}",
                    figures.join("; "),
                    in_dative(&heading)
                ));
            }
            ([], []) => reply.say(format!("{heading}{origin}: keine erfasst.{mark}")),
            ([], [only]) if !is_reckoned => {
                reply.say(format!("{only}{mark}"));
                let is_plain = plan.names_one(view)
                    && aim.turn.is_none()
                    && plan.conditions.len() <= 2
                    && origin.is_empty();
                reply.say_if(!is_plain, format!("Aus {heading}{origin}."));
            }
            _ => {
                let says_more = (lines.iter().any(|line| line.contains(": "))
                    || (!plan.asked.is_empty() && plan.subject.is_none()))
                    && (!is_reckoned || lines.len() <= FEW_ROWS);
                let names_first = (!says_more && !is_reckoned)
                    || (plan.subject.is_some() && names.len() <= MOST_RECORDS)
                    || (!is_reckoned && lines.iter().map(String::len).sum::<usize>() > LONG_LIST);
                let more = if names.len() > MOST_NAMES {
                    format!(" und {} weitere", number(names.len() - MOST_NAMES))
                } else {
                    String::new()
                };
                let named = if names_first && !names.is_empty() {
                    format!(": {}{more}", names[..names.len().min(MOST_NAMES)].join(", "))
                } else {
                    String::new()
                };
                reply.say(format!("{heading}{origin}{named}.{mark}"));
                if !says_more {
                    return self.tell_undecided(reply);
                }
            }
        }
        self.tell_undecided(reply);
        if (lines.len() > 1 || is_reckoned) && (!is_reckoned || finding.rows.len() <= FEW_ROWS) {
            lines.iter().for_each(|line| reply.say(format!("- {line}")));
            reply.say_if(
                finding.rows.len() > rows.len(),
                format!("… und {} weitere.", number(finding.rows.len() - rows.len())),
            );
        }
    }

    /// What each row is called, or else each value of the subject once.
    pub fn names(&self) -> Vec<String> {
        let Self { view, plan, finding, .. } = self;
        let of_row = |row: &usize| match (plan.subject, view.record(*row)) {
            (Some(at), _) => name_of(view, Group::By(at), *row),
            (None, Some(record)) if record.collection == Collection::Letters => {
                self.line_of(*row, view.field("contact").into_iter().chain(view.field("reference")))
            }
            (None, Some(record)) => short_name(record),
            (None, None) => name_of(view, Group::By(self.naming()), *row),
        };
        let mut seen = std::collections::HashSet::new();
        // Two animals or people with one name are listed twice, so the row is part of the key.
        let key = |row: usize, name: &String| {
            (
                plan.subject.map_or(Some(row), |at| view.joins[view.join_from(at)?].rows[row]),
                name.to_lowercase(),
            )
        };
        let names = finding
            .rows
            .iter()
            .map(|row| (*row, of_row(row)))
            .filter(|(row, name)| !name.is_empty() && seen.insert(key(*row, name)));
        names.map(|(_, name)| short(&name)).collect()
    }

    fn naming(&self) -> At {
        At::own(self.view.frame.with_role(Role::Name).next().unwrap_or_default())
    }

    fn figure(&self, Figure { group, amount, unit, rows }: &Figure) -> String {
        let group =
            if group.is_empty() && self.aim.group.is_some() { "ohne Angabe" } else { group };
        let (Some(amount), Some(at)) = (amount, self.aim.measure) else {
            return format!("{}: {}", short(group), number(rows.len()));
        };
        let (column, amount) =
            (self.view.column(at), if self.finding.is_mean { amount.round_dp(2) } else { *amount });
        let field = self.view.frame_of(at.via).collection().and_then(|it| it.field(column.field));
        let figure = field.map_or(number(amount.normalize()), |field| measure(field, amount));
        let way = if self.finding.is_mean { "im Schnitt" } else { "zusammen" };
        let lead = if group.is_empty() { String::new() } else { format!("{}: ", short(group)) };
        format!("{lead}{} {way} {figure} {unit}", column.heading).trim_end().into()
    }

    fn line(&self, row: usize, is_whole: bool) -> String {
        let Self { view, plan, aim, .. } = self;
        let asked = aim
            .measure
            .filter(|_| {
                aim.is_measure_named || aim.reckoning != Reckoning::List || aim.rank.is_some()
            })
            .filter(|_| aim.reckoning != Reckoning::Count);
        let asked: Vec<_> = asked
            .into_iter()
            .chain(aim.when)
            .chain(plan.asked.iter().flat_map(|it| [view.origin(it.0), it.0]))
            .collect();
        let own = (0..view.frame.columns.len()).map(At::own);
        let declared = |names: &'static [&'static str]| {
            names.iter().filter_map(|name| view.field(name)).collect::<Vec<_>>()
        };
        let others: Vec<_> = match view.frame.collection() {
            Some(it @ (Collection::WorkItems | Collection::Letters | Collection::Listings))
                if is_whole =>
            {
                declared(it.declaration().summary)
                    .into_iter()
                    .chain(view.field("assignee"))
                    .chain(own.filter(|at| view.column(*at).field.is_empty()))
                    .collect()
            }
            Some(_) if is_whole && (asked.is_empty() || plan.is_open) => own.collect(),
            Some(Collection::WorkItems) => declared(&["animal", "place", "product", "day"]),
            Some(Collection::Letters) => {
                declared(&["contact", "reference", "amount_chf", "deadline"])
            }
            Some(Collection::Contacts) if asked.is_empty() => {
                declared(&["organization", "phone", "mobile"])
            }
            Some(_) => Vec::new(),
            None if matches!(view.frame.origin, Origin::Agenda(..)) => {
                declared(&["due", "who", "amount_chf", "direction"])
            }
            None if is_whole || view.frame.columns.len() <= 4 => own.collect(),

            None => view
                .frame
                .date
                .map(At::own)
                .into_iter()
                .chain(view.joins.first().map(|it| At::own(it.column)))
                .chain(own.take(1))
                .collect(),
        };
        let tested = plan
            .conditions
            .iter()
            .filter(|it| it.words.len() == 1 && !it.is_negated)
            .flat_map(|it| it.columns())
            .map(|at| view.origin(at));
        let tested = tested.filter(|at| {
            matches!(view.column(*at).kind, Kind::Date | Kind::Number)
                || (is_whole && view.column(*at).kind == Kind::Text)
        });
        let unknown = asked
            .iter()
            .filter(|at| self.finding.is_blank && view.place(**at, row).is_none())
            .map(|at| view.column(*at).heading.as_str());
        let unknown = unknown.fold(Vec::new(), |mut all, it| {
            all.extend(Some(it).filter(|it| !all.contains(it)));
            all
        });
        let line = self.line_of(row, asked.iter().copied().chain(others).chain(tested));
        if unknown.is_empty() {
            line
        } else {
            format!("{line}; {} nicht erfasst", unknown.join(", "))
        }
    }

    fn line_of(&self, row: usize, columns: impl Iterator<Item = At>) -> String {
        let (view, record) = (self.view, self.view.record(row));
        let is_in_name = |at: At| {
            at.via.is_none()
                && if record.is_some() {
                    view.column(at).role == Role::Name
                } else {
                    at == self.naming()
                }
        };
        let (mut shown, mut facts) = (Vec::new(), Vec::new());
        for at in columns {
            // A work item's day is when it was done, or else when it is due.
            let dated = record.filter(|_| view.column(at).field == "day").and_then(|it| {
                it.collection.declaration().dated_by.iter().find(|field| it.get(field).is_some())
            });
            let at = dated.and_then(|field| view.field(field)).unwrap_or(at);
            let column = view.column(at);
            let Some(entry) = view
                .entry(at, row)
                .filter(|_| !shown.contains(&at) && !is_in_name(at) && column.role != Role::Hidden)
            else {
                continue;
            };
            // A cell that names a firm is shown as it is, and not as the contact person that it
            // links to.
            let is_of_firm = |it: &&Record| {
                it.text("organization").is_some()
                    && entry.text.contains(char::is_alphabetic)
                    && entry.text.parse::<RecordId>().is_err()
            };
            let linked = view.linked(at, row).filter(|it| record.is_some() && !is_of_firm(it));
            let value = linked.map_or(short(&entry.text), name);
            let has_left =
                record.is_some_and(|it| it.collection == Collection::Animals && !it.is_present());
            facts.push(match (column.field, entry.days()) {
                ("place", _) if has_left => format!("letzter Standort {value}"),
                ("birth_date", Some(born)) if !has_left => {
                    format!("{} {value}{}", column.heading, age(born.first, self.today))
                }
                _ if column.kind == Kind::Choice
                    && !self.plan.asked.iter().any(|it| it.0 == at) =>
                {
                    value
                }
                _ if column.heading.starts_with("Spalte ") => value,
                _ => format!("{} {value}", short(&column.heading)),
            });
            shown.push(at);
        }
        facts.truncate(MOST_CELLS);
        let named = || {
            view.entry(self.naming(), row).map(|it| match view.column(self.naming()) {
                column if column.kind == Kind::Number => format!("{} {}", column.heading, it.text),
                _ => short(&it.text),
            })
        };
        record
            .map(name)
            .or_else(named)
            .into_iter()
            .chain((!facts.is_empty()).then(|| facts.join(", ")))
            .collect::<Vec<_>>()
            .join(": ")
    }

    fn tell_undecided(&self, reply: &mut Reply) {
        for (at, count) in &self.finding.undecided {
            let entries = if *count == 1 { "Eintrag" } else { "Einträge" };
            reply.say(format!(
                "Nicht berücksichtigt: {} {entries}, wo «{}» leer ist oder unklar.",
                number(count),
                self.view.column(*at).heading
            ));
        }
    }

    /// Adds its sources and their scopes, and gives the mark that refers to a file's table.
    fn cite(&self, reply: &mut Reply) -> String {
        let Self { view, plan, finding, .. } = self;
        let used = plan
            .tested()
            .chain(plan.asked.iter().map(|it| it.0))
            .chain(plan.subject)
            .filter_map(|at| at.via.or(view.join_from(at)));
        let shown = (0..view.joins.len()).filter(|via| {
            view.table.is_some()
                && finding.rows.iter().any(|row| view.joins[*via].rows[*row].is_some())
        });
        reply.scopes.extend(
            used.chain(shown)
                .filter_map(|via| view.frame_of(Some(via)).collection())
                .chain(view.frame.collection())
                .map(Collection::scope),
        );
        let rows = finding.rows.iter().take(MOST_RECORDS);
        match &view.frame.origin {
            Origin::Collection(_) => rows
                .filter_map(|row| view.record(*row))
                .for_each(|record| reply.cite_record(record)),
            Origin::Agenda(sources, scopes) => {
                rows.for_each(|row| _ = reply.cite(sources[*row].clone()));
                reply.scopes.extend(scopes);
            }
            Origin::File { passage, .. } => {
                let lines: Vec<_> = rows
                    .map(|row| self.line_of(*row, (0..view.frame.columns.len()).map(At::own)))
                    .collect();
                let text = senn_core::text::shorten(&lines.join("\n"), PASSAGE_CHARS);
                reply.scopes.insert(Scope::DocumentsRead);
                return format!(
                    " [{}]",
                    reply.cite(Source::Passage(Passage { text, ..passage.clone() }))
                );
            }
        }
        String::new()
    }
}
