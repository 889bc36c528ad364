//! Lists of invoices, and whether they are incoming or outgoing.

use senn_core::text::{is_one_of, plain};
use senn_tables::ColumnKind;

use super::{Shape, Trial};
use crate::Value;
use crate::mapping::context::topic;
use crate::mapping::is_planned;
use senn_german::words;

const DIRECTIONS: [(&str, &str); 2] = [
    ("outgoing", "debitor gestellt kunde ausgang kaeufer abnehmer guthaben verschickt"),
    (
        "incoming",
        "kreditor lieferant eingang eingegangen erhalten rechnungssteller absender zahlen zahlungen",
    ),
];

impl Trial<'_> {
    pub(super) fn invoices(&mut self) -> bool {
        if self.has("direction") {
            return self.has("subject");
        }
        let is_party = |&at: &usize| {
            topic(&self.table.columns[at].heading, &DIRECTIONS).is_some()
                || plain(&self.table.columns[at].heading).starts_with("firma")
                || words(&plain(&self.table.columns[at].heading))
                    .first()
                    .is_some_and(|it| is_one_of("wer name von an", it))
        };
        if !self.has("contact") {
            self.open_columns()
                .find(|at| is_party(at) && self.sample(*at).has_words())
                .into_iter()
                .for_each(|at| self.give(at, "contact"));
        }
        let is_sum = |&at: &usize| {
            self.table.columns[at].kind == ColumnKind::Number
                && topic(
                    &self.table.columns[at].heading,
                    &[((), "chf fr. franken total brutto summe")],
                )
                .is_some()
        };
        if !self.has("amount_chf") {
            self.open_columns().find(is_sum).into_iter().for_each(|at| self.give(at, "amount_chf"));
        }
        self.take_ticks();
        // A column of short cells in which "offen" occurs is the status, whatever its heading.
        let says_open = |&at: &usize| {
            self.table.cells(at).any(|cell| plain(&cell.text()) == "offen")
                && self.sample(at).mostly(|it| it.len() <= "bezahlt".len())
        };
        self.open_columns()
            .find(says_open)
            .filter(|_| !self.has("status"))
            .into_iter()
            .for_each(|at| self.give(at, "status"));
        if self.topic == Some(Shape::Invoices) {
            let heading = |trial: &Self, at: usize| plain(&trial.table.columns[at].heading);
            let (due, others): (Vec<_>, Vec<_>) =
                self.open_columns().filter(|&at| self.sample(at).has_dates()).partition(|&at| {
                    heading(self, at).contains("bis")
                        || heading(self, at).contains("fall")
                        || is_planned(&heading(self, at))
                });
            for (field, found) in [("deadline", due), ("letter_date", others)] {
                found
                    .first()
                    .filter(|_| !self.has(field))
                    .into_iter()
                    .for_each(|&at| self.give(at, field));
            }
            self.take_ticks();
            if !self.has("subject") {
                self.take_longest_words("subject");
            }
        }
        let is_number = |&at: &usize| {
            matches!(
                words(&plain(&self.table.columns[at].heading))[..],
                ["nr" | "nummer"] | ["rg" | "re" | "rech", "nr"]
            )
        };
        self.open_columns()
            .find(is_number)
            .filter(|_| !self.has("reference"))
            .into_iter()
            .for_each(|at| self.give(at, "reference"));
        let party = self
            .mapping
            .column("contact")
            .and_then(|at| topic(&self.table.columns[at].heading, &DIRECTIONS));
        let by_heading = self.mapping.column("contact").and_then(|at| {
            match *words(&plain(&self.table.columns[at].heading)).first()? {
                "an" => Some("outgoing"),
                "von" | "firma" => Some("incoming"),
                _ => None,
            }
        });
        let Some(direction) =
            party.or(self.mapping.context.nearest(|name| topic(name, &DIRECTIONS))).or(by_heading)
        else {
            return false;
        };
        self.set("direction", Value::Choice(direction));
        self.set("kind", Value::Choice("invoice"));
        self.set("subject", Value::Text("Rechnung".into()));
        let is_tracked =
            self.has("deadline") || self.has("status") || self.topic == Some(Shape::Invoices);
        is_tracked
            && self.has("amount_chf")
            && self.has("contact")
            && (self.has("letter_date") || self.has("deadline"))
    }
}
