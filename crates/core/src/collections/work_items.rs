use super::{Choice, Collection, Declaration, Field, Kind};
use crate::Scope;

pub const WORK_ITEMS: Declaration = Declaration {
    name: "work-items",
    list_tool: "list_work_items",
    get_tool: "get_work_item",
    create_tool: "create_work_item",
    update_tool: "update_work_item",
    description: "Tasks and what was done: field work, treatments and the rest.",
    scope: Scope::WorkItemsRead,
    writing_scopes: [Scope::WorkItemsWrite, Scope::WorkItemsRead],
    key: &[&["title"], &["place"], &["animal"], &["product"], &["due_date", "done_date"]],
    title: &["title"],
    dated_by: &["done_date", "due_date"],
    summary: &["status", "due_date", "done_date", "place", "animal", "product", "quantity"],
    singular: "Arbeit",
    plural: "Arbeiten",
    asked: "Aufgabe Auftrag Aufträge Massnahme Job Task Todo To_do Ämtli Büez",
    fields: FIELDS,
};

const FIELDS: &[Field] = &[
    Field::new("title", Kind::Text, "What is to be done; for a treatment, the reason.")
        .required()
        .headed(&[
            "Aufgabe",
            "Arbeit",
            "Massnahme",
            "Titel",
            "Behandlungsgrund",
            "Diagnose",
            "Krankheit",
            "Was",
            "Pendenz",
        ])
        .asked("Behandlungsgrund Diagnose Grund"),
    Field::new("kind", Kind::Choice(KINDS), "The kind of work.")
        .headed(&["Art", "Kategorie", "Tätigkeit"])
        .asked("Art Tätigkeit"),
    Field::new("status", Kind::Choice(STATUSES), "Not yet done is open and in_progress.")
        .headed(&["Status", "Erledigt"])
        .asked("Status Stand"),
    Field::new("due_date", Kind::Date, "When it is due.")
        .headed(&["Fällig", "Fällig am", "Termin", "Geplant", "Bis", "Frist"])
        .asked("fällig Fälligkeit Termin"),
    Field::new("done_date", Kind::Date, "When it was done; for a treatment, the last dose.")
        .headed(&[
            "Erledigt am",
            "Datum",
            "Ausgeführt",
            "Letzte Anwendung",
            "Datum letzte Anwendung",
            "Behandlungsdatum",
            "Letztes Behandlungsdatum",
            "Letzte Behandlung",
        ]),
    Field::new("assignee", Kind::Link(Collection::Contacts), "Who does or did it.")
        .headed(&["Zuständig", "Wer", "Ausgeführt von", "Behandelt durch"])
        .asked("zuständig verantwortlich zugeteilt zugewiesen"),
    Field::new("place", Kind::Link(Collection::Places), "Where it is done.")
        .headed(&["Parzelle", "Schlag", "Ort", "Feld"]),
    Field::new("animal", Kind::Link(Collection::Animals), "The animal that it concerns.")
        .headed(&["Tier", "Ohrmarke", "Ohrmarkennummer", "Tier-Nr.", "Tier-Nr./Name", "Kuh"]),
    Field::new("product", Kind::Text, "The drug, fertiliser, seed or other product used.")
        .headed(&[
            "Mittel",
            "Produkt",
            "Präparat",
            "Handelsname",
            "Dünger",
            "Sorte",
            "Medikament",
            "Arzneimittel",
            "Tierarzneimittel",
        ])
        .asked(
            "Mittel Produkt Präparat Dünger Sorte Medikament Medi Arzneimittel Spritzmittel \
             Pflanzenschutzmittel womit mit_was",
        ),
    Field::new("quantity", Kind::Text, "How much, with its unit.")
        .additive()
        .headed(&["Menge", "Aufwandmenge", "Dosis", "Ertrag"])
        .asked("Menge Aufwandmenge Dosis Dosierung Ertrag"),
    Field::new("milk_release_date", Kind::Date, "The first day on which milk may be delivered.")
        .headed(&["Freigabe Milch", "Milch frei ab", "Freigabedatum Milch"]),
    Field::new(
        "meat_release_date",
        Kind::Date,
        "The first day on which the animal may be slaughtered.",
    )
    .headed(&["Freigabe Fleisch", "Fleisch frei ab", "Freigabedatum Fleisch"]),
    Field::new("organ_release_date", Kind::Date, "The same for its organs, if that differs.")
        .headed(&["Freigabe Organe"]),
    Field::new("egg_release_date", Kind::Date, "The same for eggs.").headed(&["Freigabe Eier"]),
    Field::new("milk_withdrawal_days", Kind::Integer, "Days after the last dose without milk.")
        .headed(&["Absetzfrist Milch"]),
    Field::new("meat_withdrawal_days", Kind::Integer, "The same for meat.")
        .headed(&["Absetzfrist Fleisch"]),
    Field::new("organ_withdrawal_days", Kind::Integer, "The same for organs.")
        .headed(&["Absetzfrist Organe"]),
    Field::new("egg_withdrawal_days", Kind::Integer, "The same for eggs.")
        .headed(&["Absetzfrist Eier"]),
    Field::new("first_dose_date", Kind::Date, "The first dose, if there were several.")
        .headed(&["Erste Anwendung"]),
    Field::new("species", Kind::Text, "The kind of animal that its journal is about.")
        .headed(&["Tierart"]),
    Field::new("supplier", Kind::Text, "The vet or practice that prescribed or supplied the drug.")
        .headed(&["Abgegeben von"]),
];

const KINDS: &[Choice] = &[
    Choice::new("sowing", &["Saat"]).plural("Saaten").asked("Aussaat Ansaat gesät säen ausgesät"),
    Choice::new("fertilising", &["Düngung"]).plural("Düngungen").asked("gedüngt düngen"),
    Choice::new("plant_protection", &["Pflanzenschutz"])
        .plural("Pflanzenschutzarbeiten")
        .asked("gespritzt spritzen Spritzung"),
    Choice::new("harvest", &["Ernte"]).plural("Ernten").asked("geerntet abgeerntet"),
    Choice::new("treatment", &["Behandlung"])
        .plural("Behandlungen")
        .asked("behandelt behandeln Tierbehandlung Behandlungsjournal"),
    Choice::new("insemination", &["Besamung"])
        .plural("Besamungen")
        .asked("besamt besamen KB belegt"),
    Choice::new("calving", &["Abkalbung", "Ablammung"]),
    Choice::new("animal_care", &["Tierpflege"]).plural("Tierpflegearbeiten"),
    Choice::new("maintenance", &["Unterhalt"]).plural("Unterhaltsarbeiten"),
    Choice::new("admin", &["Büro"])
        .plural("Büroarbeiten")
        .asked("Administration administrativ Admin Papierkram Bürokram"),
    Choice::new("other", &["Anderes", "Andere", "Sonstiges", "Übrige"]),
];

const STATUSES: &[Choice] = &[
    Choice::new("open", &["offen"]),
    Choice::new("in_progress", &["in Arbeit"])
        .asked("angefangen begonnen laufend in_Bearbeitung im_Gang"),
    Choice::new("done", &["erledigt"])
        .asked("gemacht fertig abgeschlossen ausgeführt durchgeführt abgehakt getan geschafft"),
    Choice::new("cancelled", &["abgesagt"]).asked("storniert gestrichen abgebrochen annulliert"),
];
