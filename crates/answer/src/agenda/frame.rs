//! The agenda as a table, to which questions are put like to any other.

use std::sync::Arc;

use senn_core::Scope;
use senn_core::agent::{AgendaEntry, AgendaKind};
use senn_records::{Decimal, Farm};

use crate::format::number;
use crate::frames::{Column, Frame, Origin, Role, Value, View, day_cell};

/// `scopes` are those that it took to make the entries.
pub fn view(entries: &[AgendaEntry], scopes: Vec<Scope>, farm: &Farm) -> View {
    let text = |text: &str| (text.to_owned(), Value::Text);
    let choice = |name: &'static str| (name.to_owned(), Value::Choice(name));
    let francs = |amount: f64| {
        let mut amount = Decimal::try_from(amount).ok()?;
        amount.rescale(2);
        Some((format!("CHF {}", number(amount)), Value::Number(amount, String::new())))
    };
    let column = |heading, field, role, cell: &dyn Fn(&AgendaEntry) -> Option<(String, Value)>| {
        Column { field, role, ..Column::new(heading, entries.iter().map(cell)) }
    };
    let columns = vec![
        column("Was", "title", Role::Name, &|it| Some(text(&it.title))),
        column("am", "due", Role::Plain, &|it| Some(day_cell(it.day))),
        column("Stand", "state", Role::Hidden, &|it| {
            Some(choice(if it.overdue { "überfällig" } else { "anstehend" }))
        }),
        column("Art", "kind", Role::Hidden, &|it| Some(choice(kind(it.kind).0))),
        column("Richtung", "direction", Role::Plain, &|it| kind(it.kind).1.map(choice)),
        column("betrifft", "who", Role::Plain, &|it| {
            it.who.as_deref().filter(|_| it.kind != AgendaKind::Calving).map(text)
        }),
        column("Tier", "animal", Role::Plain, &|it| {
            it.who.as_deref().filter(|_| it.kind == AgendaKind::Calving).map(text)
        }),
        column("Betrag", "amount_chf", Role::Quantity, &|it| francs(it.amount_chf?)),
    ];
    let origin = Origin::Agenda(entries.iter().map(|it| it.source.clone()).collect(), scopes);
    let mut frame = Frame::new(origin, entries.len(), columns);
    frame.date = Some(1);
    let mut view = View::of(Arc::new(frame), farm);
    view.joins.retain(|join| view.frame.columns[join.column].field == "animal");
    view
}

/// The word for a kind in `data/records.txt`, and an invoice's direction.
fn kind(kind: AgendaKind) -> (&'static str, Option<&'static str>) {
    match kind {
        AgendaKind::Task => ("Arbeit", None),
        AgendaKind::Payable => ("Rechnung", Some("Eingang")),
        AgendaKind::Receivable => ("Rechnung", Some("Ausgang")),
        AgendaKind::Calving => ("Geburt", None),
        _ => ("Termin", None),
    }
}
