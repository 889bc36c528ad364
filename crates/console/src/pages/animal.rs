//! What an animal's page has beside her fields.

use futures_util::try_join;
use senn_core::agent::{Origin, Passage, Record, Releases, SEARCH};
use senn_core::text::fold;
use senn_core::{Collection, Problem, limits};
use serde_json::{Value, json};

use super::collection::{self, Shown};
use super::releases;
use crate::form;
use crate::visit::Owner;

const WORK_FIELDS: [&str; 8] = [
    "done_date",
    "due_date",
    "product",
    "quantity",
    "milk_withdrawal_days",
    "milk_release_date",
    "meat_withdrawal_days",
    "meat_release_date",
];

pub struct Life {
    /// None without a journal.
    pub releases: Option<Releases>,
    /// Her records in other lists, newest first, under their headings.
    pub lists: Vec<(&'static str, Vec<Shown>)>,
    /// A passage of each of the farm's files that names her.
    pub papers: Vec<Passage>,
    pub treatment_path: String,
}

impl Life {
    pub async fn of(owner: &Owner<'_>, id: &str, animal: &Record) -> Result<Self, Problem> {
        let (releases, work, young, papers) = try_join!(
            releases::read(owner, Some(id)),
            linked(owner, Collection::WorkItems, json!({"animal": id, "sort": "-done_date"})),
            linked(owner, Collection::Animals, json!({"mother": id, "sort": "-birth_date"})),
            papers(owner, animal),
        )?;
        let heading = |item: &Record| match item.get("kind").and_then(Value::as_str) {
            Some("treatment") => "Behandlungen",
            Some("calving") => "Abkalbungen",
            Some("insemination") => "Besamungen",
            _ => "Weitere Einträge",
        };
        let of_work = |wanted| {
            let items = work.iter().filter(|item| heading(item) == wanted);
            (wanted, items.map(|item| shown(Collection::WorkItems, item, &WORK_FIELDS)).collect())
        };
        let mut lists = Vec::from(
            ["Behandlungen", "Abkalbungen", "Besamungen", "Weitere Einträge"].map(of_work),
        );
        let young =
            young.iter().map(|it| shown(Collection::Animals, it, &["birth_date", "status"]));
        lists.insert(2, ("Nachkommen", young.collect::<Vec<_>>()));
        lists.retain(|(_, items)| !items.is_empty());
        let treatment_path =
            form::link("/console/treatment", &[("animal", &collection::called(animal))]);
        Ok(Self { releases, lists, papers, treatment_path })
    }
}

fn shown(collection: Collection, record: &Record, fields: &[&str]) -> Shown {
    let fields: Vec<_> = fields.iter().filter_map(|name| collection.field(name)).collect();
    let mut shown = collection::shown(collection, record, &fields);
    shown.cells.retain(|cell| !cell.text.is_empty());
    shown
}

async fn linked(
    owner: &Owner<'_>,
    collection: Collection,
    mut query: Value,
) -> Result<Vec<Record>, Problem> {
    query["limit"] = limits::MOST_PAGE_ITEMS.into();
    Ok(owner.run(&collection::operations(collection.name())?.list, query).await?.items)
}

/// A search also finds what is only like its words, so each hit must hold her name or her tag.
async fn papers(owner: &Owner<'_>, animal: &Record) -> Result<Vec<Passage>, Problem> {
    let [name, tag] =
        ["name", "ear_tag"].map(|it| animal.get(it).and_then(Value::as_str).unwrap_or_default());
    let words: String = format!("{name} {tag}").chars().take(limits::QUESTION_CHARS).collect();
    let spaced =
        |text: &str| format!(" {} ", fold(text).replace(|it: char| !it.is_alphanumeric(), " "));
    let digits = |text: &str| text.replace([' ', '.'], "");
    let (name, tag) = (spaced(name), digits(tag));
    let mut hits = owner.run(&SEARCH, json!({"q": words, "limit": limits::MOST_HITS})).await?.items;
    let mut files = std::collections::HashSet::new();
    hits.retain_mut(|hit| {
        let names_her = |line: &&str| {
            (!name.trim().is_empty() && spaced(line).contains(&name))
                || (!tag.is_empty() && digits(line).contains(&tag))
        };
        hit.text = hit.text.lines().find(names_her).unwrap_or_default().into();
        hit.origin == Origin::Workspace && !hit.text.is_empty() && files.insert(hit.document_id)
    });
    Ok(hits)
}
