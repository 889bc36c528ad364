use super::{Choice, Collection, Declaration, Field, Kind};
use crate::Scope;

pub const LETTERS: Declaration = Declaration {
    name: "letters",
    list_tool: "list_letters",
    get_tool: "get_letter",
    create_tool: "create_letter",
    update_tool: "update_letter",
    description: "Letters and invoices that the farm received or sent.",
    scope: Scope::LettersRead,
    writing_scopes: [Scope::LettersWrite, Scope::LettersRead],
    key: &[&["direction"], &["letter_date"], &["contact"], &["subject"], &["reference"]],
    title: &["subject"],
    dated_by: &["letter_date"],
    summary: &[
        "direction",
        "letter_date",
        "contact",
        "reference",
        "deadline",
        "status",
        "amount_chf",
    ],
    singular: "Brief",
    plural: "Briefe",
    asked: "Post Korrespondenz Schriftstück Briefverkehr",
    fields: FIELDS,
};

const FIELDS: &[Field] = &[
    Field::new("subject", Kind::Text, "What it is about.")
        .required()
        .headed(&["Betreff", "Titel", "Gegenstand", "Was", "Buchungstext"])
        .asked("Betreff"),
    Field::new("direction", Kind::Choice(DIRECTIONS), "Never add up amounts of both directions.")
        .required()
        .headed(&["Richtung", "Ein/Aus"])
        .asked("Richtung"),
    Field::new("kind", Kind::Choice(KINDS), "The kind of letter.")
        .headed(&["Art", "Typ"])
        .asked("Art Typ"),
    Field::new("letter_date", Kind::Date, "The date that it bears.")
        .headed(&["Datum", "Briefdatum"])
        .asked("Briefdatum Rechnungsdatum datiert"),
    Field::new("contact", Kind::Link(Collection::Contacts), "The other party.")
        .headed(&["Kontakt", "Absender", "Empfänger", "Von", "An", "Lieferant", "Kunde"])
        .asked("Absender Empfänger"),
    Field::new("reference", Kind::Text, "Its reference or invoice number.")
        .headed(&["Referenz", "Zeichen", "Rechnungs-Nr.", "Beleg"])
        .asked("Referenz Zeichen Aktenzeichen Rechnungsnummer Rechnungs_Nr"),
    Field::new("deadline", Kind::Date, "The deadline as recorded, never worked out from the text.")
        .headed(&["Frist", "Zahlbar bis", "Einsprachefrist", "Antwort bis"])
        .asked(
            "Frist zahlbar Zahlungsfrist Antwortfrist Zahlungstermin fällig Fälligkeit Deadline",
        ),
    Field::new("status", Kind::Choice(STATUSES), "Done means paid or answered.")
        .headed(&["Status", "Bezahlt"])
        .asked("Status"),
    Field::new("amount_chf", Kind::Decimal, "The amount in francs.")
        .additive()
        .headed(&["Betrag", "Betrag CHF"])
        .asked("Betrag Beträge Rechnungsbetrag hoch Höhe Wert"),
    Field::new("body", Kind::Text, "Its text.")
        .headed(&["Text", "Inhalt"])
        .asked("Text Inhalt Wortlaut"),
    Field::new("document", Kind::Document, "The document that holds it, by file name.")
        .headed(&["Datei", "Beilage", "Scan"])
        .asked("Datei Beilage Scan"),
];

const DIRECTIONS: &[Choice] = &[
    Choice::new("incoming", &["Eingang"]).asked(
        "eingegangen eingehend erhalten bekommen gekriegt eingetroffen reingekommen \
         hereingekommen angekommen Posteingang",
    ),
    Choice::new("outgoing", &["Ausgang"]).asked("ausgehend ausgegangen rausgegangen Postausgang"),
];

const KINDS: &[Choice] = &[
    Choice::new("invoice", &["Rechnung"]).plural("Rechnungen").asked("Faktura"),
    Choice::new("decision", &["Verfügung"]).plural("Verfügungen").asked("Entscheid Bescheid"),
    Choice::new("notice", &["Mitteilung"]).plural("Mitteilungen"),
    Choice::new("contract", &["Vertrag"]).plural("Verträge"),
    Choice::new("application", &["Gesuch"]).plural("Gesuche").asked("Antrag Anträge"),
    Choice::new("other", &["Anderes", "Andere", "Sonstiges", "Übrige"]),
];

const STATUSES: &[Choice] = &[
    Choice::new("open", &["offen", "pendent"]).asked("unbeantwortet ausstehend unerledigt hängig"),
    Choice::new("done", &["erledigt", "bezahlt", "beantwortet"]),
    Choice::new("draft", &["Entwurf"]).asked("Entwürfe"),
];
