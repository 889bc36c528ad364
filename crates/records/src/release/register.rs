//! The treatment journal for an inspector, with the entries of SR 812.212.27, Art. 28 para. 1.

use jiff::civil::Date;
use senn_core::withdrawal::Produce;

use super::entries::Place;
use super::journal::{Journal, Subject};
use super::terms::Term;
use super::verdict::{Flaw, Treatment};
use crate::Value;
use crate::mapping::topic;

/// Parts of the farm's own headings for who supplied a drug.
const SUPPLIER_HEADINGS: &str = "abgabe abgegeben herkunft tierarzt tieraerzt verschr bezug";

/// One line of it: each heading, with its cell.
pub type RegisterLine = Vec<(String, Option<Value>)>;

impl<'a> Journal<'a> {
    /// A line for each treatment, the oldest first.
    pub fn register(&self) -> Vec<RegisterLine> {
        let mut entries: Vec<_> = self.entries.all.iter().collect();
        entries.sort_by_key(|entry| (entry.first_dose.unwrap_or(entry.day), entry.day));
        entries.into_iter().map(|entry| self.line(self.treatment(entry))).collect()
    }

    fn line(&self, treatment: Treatment<'a>) -> RegisterLine {
        let Treatment { entry, record } = treatment;
        let field = |name| record.get(name).cloned();
        let text = |text: String| (!text.is_empty()).then_some(Value::Text(text));
        let animals = entry.whom.sure.iter().map(|&row| &self.animals.records()[row]);
        let tags: Vec<_> = animals.filter_map(|animal| animal.text("ear_tag")).collect();
        let mut extra: Vec<_> = record.extra.iter().collect();
        let supplier = field("supplier").or_else(|| {
            let at =
                extra.iter().position(|it| topic(it.0, &[((), SUPPLIER_HEADINGS)]).is_some())?;
            text(extra.remove(at).1.clone())
        });
        let state = match (entry.place, record.text("status")) {
            (Place::Hold(_), _) => Some("Gelöscht oder berichtigt; die Sperre gilt weiter"),
            (_, Some("cancelled")) => Some("Abgebrochen"),
            _ => entry.is_open.then_some("Nicht abgeschlossen"),
        };
        let remarks = extra.iter().map(|(heading, cell)| format!("{heading}: {cell}"));
        let remarks: Vec<_> = state.map(String::from).into_iter().chain(remarks).collect();

        let mut line: RegisterLine = vec![
            ("Erste Anwendung".into(), field("first_dose_date").or(field("done_date"))),
            ("Letzte Anwendung".into(), field("done_date")),
            ("Tier oder Gruppe".into(), field("animal")),
            ("Ohrmarke".into(), text(tags.join(", "))),
            ("Indikation".into(), field("title")),
            ("Handelsname".into(), field("product")),
            ("Menge".into(), field("quantity")),
        ];
        line.extend(
            Produce::ALL
                .map(|it| (format!("Absetzfrist {} (Tage)", it.label()), period(treatment, it))),
        );
        line.extend(
            Produce::ALL
                .map(|it| (format!("Freigabe {}", it.label()), self.release(treatment, it))),
        );
        line.extend([
            ("Abgegeben von".into(), supplier),
            ("Behandelt durch".into(), field("assignee")),
            ("Bemerkungen".into(), text(remarks.join("; "))),
        ]);
        line
    }

    /// The first day on which this treatment withholds `produce` of none of its animals.
    fn release(&self, treatment: Treatment<'a>, produce: Produce) -> Option<Value> {
        let whom = &treatment.entry.whom;
        let animals = whom.sure.iter().chain(&whom.maybe).copied().map(Subject::Animal);
        let groups = whom.groups.iter().map(|it| Subject::Group(it.clone(), String::new()));
        let effects =
            animals.chain(groups).map(|it| treatment.effect(produce, self.patient(&it), self.on));
        let (blocks, flaws): (Vec<_>, Vec<_>) = effects.unzip();
        let last = blocks.iter().flatten().map(|it| it.release.unwrap_or(Date::MAX)).max();
        match last {
            _ if flaws.iter().flatten().any(|flaw| *flaw != Flaw::NoPeriod)
                && treatment.entry.terms(produce).next().is_some() =>
            {
                Some(Value::Text("unklar".into()))
            }
            Some(Date::MAX) => Some(Value::Text("nach dem Abkalben".into())),
            last => last.map(Value::Date),
        }
    }
}

fn period(treatment: Treatment, produce: Produce) -> Option<Value> {
    let terms = treatment.entry.terms(produce);
    let after_calving = terms.clone().find_map(|term| match term {
        Term::AfterCalving(days) => Some(Value::Text(format!("{} nach dem Abkalben", days?))),
        _ => None,
    });
    let days = terms.filter_map(|term| if let Term::Days(days) = term { Some(days) } else { None });
    after_calving.or(days.max().map(|days| Value::Integer(days.into())))
}
