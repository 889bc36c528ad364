use super::{Choice, Collection, Declaration, Field, Kind};
use crate::Scope;

pub const LISTINGS: Declaration = Declaration {
    name: "listings",
    list_tool: "list_listings",
    get_tool: "get_listing",
    create_tool: "create_listing",
    update_tool: "update_listing",
    description: "What the farm offers or is looking for.",
    scope: Scope::ListingsRead,
    writing_scopes: [Scope::ListingsWrite, Scope::ListingsRead],
    key: &[&["title"], &["published_date"]],
    title: &["title"],
    dated_by: &["published_date"],
    summary: &["kind", "status", "price_chf", "price_unit", "quantity"],
    singular: "Inserat",
    plural: "Inserate",
    asked: "Anzeige Kleinanzeige Annonce Marktplatz",
    fields: FIELDS,
};

const FIELDS: &[Field] = &[
    Field::new("title", Kind::Text, "What it advertises.")
        .required()
        .headed(&["Titel", "Inserat", "Bezeichnung"])
        .asked("Titel"),
    Field::new("kind", Kind::Choice(KINDS), "Whether the farm offers or wants it.")
        .headed(&["Art", "Angebot/Gesuch"])
        .asked("Art"),
    Field::new("category", Kind::Choice(CATEGORIES), "Its section.")
        .headed(&["Rubrik", "Kategorie"])
        .asked("Rubrik Kategorie"),
    Field::new("description", Kind::Text, "Its text.")
        .headed(&["Beschreibung", "Text"])
        .asked("Beschreibung Beschrieb Text"),
    Field::new("price_chf", Kind::Decimal, "Francs per price_unit; empty means on request.")
        .headed(&["Preis", "Preis CHF", "Fr."])
        .asked("Preis kostet kosten teuer verlange verlangen Verkaufspreis"),
    Field::new("price_unit", Kind::Text, "What the price is for, such as Stück, Balle or kg.")
        .headed(&["Einheit", "pro"])
        .asked("Einheit"),
    Field::new("quantity", Kind::Decimal, "How many of price_unit.")
        .headed(&["Menge", "Anzahl"])
        .asked("Menge"),
    Field::new("status", Kind::Choice(STATUSES), "Where it stands.")
        .headed(&["Status"])
        .asked("Status"),
    Field::new("published_date", Kind::Date, "When it was published.")
        .headed(&["Aufgeschaltet", "Datum", "Publiziert"])
        .asked("publiziert veröffentlicht"),
    Field::new("expires_date", Kind::Date, "When it expires.")
        .headed(&["Gültig bis", "Ablauf"])
        .asked("gültig Ablauf Ablaufdatum"),
    Field::new("animal", Kind::Link(Collection::Animals), "The animal on offer.")
        .headed(&["Tier", "Ohrmarke"]),
];

const KINDS: &[Choice] = &[
    Choice::new("offer", &["Biete", "Angebot"])
        .plural("Angebote")
        .asked("biete bieten angeboten anbieten verkaufe zu_verkaufen zum_Verkauf"),
    Choice::new("wanted", &["Suche", "Gesuch"]).plural("Suchinserate").asked("suchen gesucht"),
];

const CATEGORIES: &[Choice] = &[
    Choice::new("animal", &["Tiere"]),
    Choice::new("feed", &["Futter"]),
    Choice::new("machine", &["Maschinen"]),
    Choice::new("produce", &["Hofprodukte"]),
    Choice::new("service", &["Dienstleistung"]),
    Choice::new("other", &["Anderes", "Andere", "Sonstiges", "Übrige"]),
];

const STATUSES: &[Choice] = &[
    Choice::new("draft", &["Entwurf"]).asked("Entwürfe"),
    Choice::new("active", &["aktiv"]).asked("online laufend laufen läuft aufgeschaltet geschaltet"),
    Choice::new("sold", &["verkauft"]),
    Choice::new("expired", &["abgelaufen"]),
];
