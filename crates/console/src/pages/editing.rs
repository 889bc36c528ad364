//! The form that adds or changes a record, and its short kind for a treatment.

use std::collections::BTreeMap;

use askama::Template;
use http::{Method, StatusCode};
use senn_core::agent::{Record, Written};
use senn_core::collections::{Field, Kind};
use senn_core::owner::{ADD_RECORD, UPDATE_RECORD};
use senn_core::{Collection, Digest, Problem, limits};
use serde_json::{Value, json};

use super::{collection, saved};
use crate::reply::{self, PageResult};
use crate::visit::Owner;
use crate::{form, german};

/// Followed by a field's name, this holds a hash of what the form first showed. Only what differs
/// is written, so a form that was left open takes back no other change.
const SHOWN: &str = "shown:";

/// What a treatment's fields are called, in the order of a journal.
const TREATMENT: [(&str, &str); 11] = [
    ("animal", "Tier oder Gruppe"),
    ("title", "Grund"),
    ("product", "Mittel"),
    ("quantity", "Menge"),
    ("done_date", "Letzte Gabe"),
    ("milk_withdrawal_days", "Absetzfrist Milch in Tagen"),
    ("meat_withdrawal_days", "Absetzfrist Fleisch in Tagen"),
    ("supplier", "Abgegeben von"),
    ("first_dose_date", "Erste Gabe, falls mehrere"),
    ("organ_withdrawal_days", "Absetzfrist Organe in Tagen"),
    ("egg_withdrawal_days", "Absetzfrist Eier in Tagen"),
];
/// What a form calls the fields whose headings say too little beside an empty box.
const LABELS: [(&str, &str); 13] = [
    ("area_ares", "Fläche in Aren"),
    ("biodiversity", "Biodiversitätsförderfläche"),
    ("crop_year", "Erntejahr"),
    ("amount_chf", "Betrag in Franken"),
    ("price_chf", "Preis in Franken"),
    ("price_unit", "Preis pro (Einheit)"),
    ("published_date", "Aufgeschaltet am"),
    ("due_date", "Fällig am"),
    ("milked", "Wird gemolken"),
    ("milk_release_date", "Milch frei ab"),
    ("meat_release_date", "Fleisch frei ab"),
    ("organ_release_date", "Organe frei ab"),
    ("egg_release_date", "Eier frei ab"),
];
/// Without these, a treatment blocks nobody or has no end.
const NEEDED: [&str; 2] = ["animal", "done_date"];

/// What a form is for.
pub enum Purpose<'a> {
    Treatment,
    Adding(&'a str),
    Changing(&'a str, &'a str),
}

#[derive(Template)]
#[template(path = "editing.html")]
struct Editing<'a> {
    owner: &'a Owner<'a>,
    title: String,
    back: String,
    is_treatment: bool,
    inputs: Vec<Input>,
    /// Those on the farm, to choose from.
    animals: Vec<String>,
    notice: Option<String>,
}

struct Input {
    name: String,
    label: String,
    kind: Kind,
    is_required: bool,
    value: String,
    shown: String,
}

impl Input {
    fn new(name: String, label: &str, kind: Kind, value: String) -> Self {
        Self { name, label: label.into(), kind, is_required: false, shown: hash(&value), value }
    }

    fn of(field: &Field, label: &str, record: &Record) -> Self {
        let value =
            record.get(field.name).map(|it| collection::plain(it.get("text").unwrap_or(it)));
        let input = Self::new(field.name.into(), label, field.kind, value.unwrap_or_default());
        Self { is_required: field.required, ..input }
    }

    /// Each value that it can have, with its label.
    fn options(&self) -> Vec<(&'static str, &'static str)> {
        match self.kind {
            Kind::Choice(choices) => choices.iter().map(|it| (it.name, it.label())).collect(),
            Kind::Boolean => vec![("true", "ja"), ("false", "nein")],
            _ => Vec::new(),
        }
    }

    fn has(&self, value: &str) -> bool {
        self.value == value
    }
}

/// A browser sends a line's end as two characters.
fn normal(text: &str) -> String {
    text.replace("\r\n", "\n")
}

fn hash(text: &str) -> String {
    Digest::of(normal(text)).to_string()
}

/// Shows the form, or saves it. A refusal shows it again, as it was filled in.
pub async fn answer(owner: &Owner<'_>, purpose: Purpose<'_>) -> PageResult {
    let (collection, id) = match purpose {
        Purpose::Treatment => (Collection::WorkItems, None),
        Purpose::Adding(collection) => (collection::operations(collection)?.collection, None),
        Purpose::Changing(collection, id) => {
            (collection::operations(collection)?.collection, Some(id))
        }
    };
    let is_treatment = matches!(purpose, Purpose::Treatment);
    if owner.visit.request.method() == Method::GET {
        return reply::page(&Editing::of(owner, collection, id, is_treatment).await?);
    }
    match save(owner, collection, id, is_treatment).await {
        Ok(written) => {
            if let Some(change) = written.outcome.change_id {
                saved::keep(owner, change, &written.outcome.warnings).await;
            }
            reply::redirect(&onward(collection, &written, is_treatment))
        }
        Err(problem) if problem.code.status().is_client_error() => {
            let mut page = Editing::of(owner, collection, id, is_treatment).await?;
            for input in &mut page.inputs {
                input.value = owner.form().text(&input.name).into();
                input.shown = owner.form().text(&format!("{SHOWN}{}", input.name)).into();
            }
            let names: Vec<_> = problem
                .candidates
                .iter()
                .filter_map(Value::as_object)
                .map(collection::called)
                .collect();
            let hint = if names.is_empty() {
                String::new()
            } else {
                format!(" In Frage kommt: {}.", names.join(", "))
            };
            page.notice = Some(german::problem(&problem) + &hint);
            reply::page_with(StatusCode::UNPROCESSABLE_ENTITY, &page)
        }
        Err(problem) => Err(problem),
    }
}

async fn save(
    owner: &Owner<'_>,
    collection: Collection,
    id: Option<&str>,
    is_treatment: bool,
) -> Result<Written, Problem> {
    let form = owner.form();
    let changed = form.after(SHOWN).filter(|(name, shown)| hash(form.text(name)) != *shown);
    let mut values: BTreeMap<_, _> =
        changed.map(|(name, _)| (name, normal(form.text(name)))).collect();
    if is_treatment {
        for name in NEEDED {
            Problem::unless_filled(name, form.text(name), limits::WRITTEN_CHARS)?;
        }
        values.extend([("kind", "treatment".into()), ("status", "done".into())]);
    }
    match id {
        Some(id) => {
            owner
                .run(&UPDATE_RECORD, json!({"collection": collection, "id": id, "values": values}))
                .await
        }
        None => owner.run(&ADD_RECORD, json!({"collection": collection, "values": values})).await,
    }
}

/// After a treatment, the page with its verdict.
fn onward(
    collection: Collection,
    Written { outcome, record }: &Written,
    is_treatment: bool,
) -> String {
    let patient = record.get("animal").and_then(|it| it["id"].as_str());
    let page = match (outcome.change_id, patient) {
        (Some(change), _) if !outcome.held.is_empty() => return super::changes::path(change),
        (_, Some(id)) if is_treatment => format!("/console/records/animals/{id}"),
        _ if is_treatment => "/console".into(),
        _ => format!(
            "/console/records/{collection}/{}",
            record.get("id").map(collection::plain).unwrap_or_default()
        ),
    };
    form::link(&page, &[("saved", &outcome.change_id.map(|it| it.to_string()).unwrap_or_default())])
}

impl<'a> Editing<'a> {
    async fn of(
        owner: &'a Owner<'a>,
        collection: Collection,
        id: Option<&str>,
        is_treatment: bool,
    ) -> Result<Self, Problem> {
        let (list, singular) =
            (format!("/console/records/{collection}"), collection.declaration().singular);
        let (title, back, inputs) = match id {
            Some(id) => {
                let record = owner
                    .run(&collection::operations(collection.name())?.get, json!({"id": id}))
                    .await?;
                (
                    format!("{singular} bearbeiten"),
                    format!("{list}/{id}"),
                    inputs(collection, &record),
                )
            }
            None if is_treatment => {
                ("Behandlung eintragen".into(), "/console".into(), treatment(owner))
            }
            None => (format!("{singular} hinzufügen"), list, inputs(collection, &Record::new())),
        };
        let mut animals = Vec::new();
        if inputs.iter().any(|input| input.kind == Kind::Link(Collection::Animals)) {
            let herd =
                json!({"status": "present", "sort": "name", "limit": limits::MOST_PAGE_ITEMS});
            animals.extend(
                owner
                    .run(&collection::operations("animals")?.list, herd)
                    .await?
                    .items
                    .iter()
                    .map(collection::called),
            );
        }
        Ok(Self { owner, title, back, is_treatment, inputs, animals, notice: None })
    }
}

fn inputs(collection: Collection, record: &Record) -> Vec<Input> {
    let is_treatment = record.get("kind").is_some_and(|kind| kind == "treatment");
    let label = |field: &Field| {
        let is_for_drugs = field.name.ends_with("_days") || field.name == "first_dose_date";
        let mut labels = TREATMENT.iter().filter(|_| is_treatment || is_for_drugs).chain(&LABELS);
        labels.find(|(name, _)| *name == field.name).map_or(field.label(), |(_, label)| label)
    };
    let fields = collection.fields().iter().map(|field| Input::of(field, label(field), record));
    let own = record.get("extra").and_then(Value::as_object).into_iter().flatten();
    let own = own.map(|(heading, text)| {
        Input::new(format!("extra.{heading}"), heading, Kind::Text, collection::plain(text))
    });
    fields.chain(own).collect()
}

fn treatment(owner: &Owner) -> Vec<Input> {
    let input = |(name, label)| {
        let mut input = Input::of(Collection::WorkItems.field(name)?, label, &Record::new());
        input.is_required |= NEEDED.contains(&name);
        input.value = match name {
            "animal" => owner.form().text("animal").into(),
            "done_date" => owner.store().now().date_in_zurich().to_string(),
            _ => String::new(),
        };
        Some(input)
    };
    TREATMENT.into_iter().filter_map(input).collect()
}
