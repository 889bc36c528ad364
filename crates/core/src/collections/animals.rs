use super::{Choice, Collection, Declaration, Field, Kind};
use crate::Scope;

pub const ANIMALS: Declaration = Declaration {
    name: "animals",
    list_tool: "list_animals",
    get_tool: "get_animal",
    create_tool: "create_animal",
    update_tool: "update_animal",
    description: "The farm's animals, present and past.",
    scope: Scope::AnimalsRead,
    writing_scopes: [Scope::AnimalsWrite, Scope::AnimalsRead],
    key: &[&["ear_tag", "name"]],
    title: &["name", "ear_tag"],
    dated_by: &["birth_date"],
    summary: &["category"],
    singular: "Tier",
    plural: "Tiere",
    asked: "Vieh Veh Viecher Herde Tierbestand Viehbestand Nutztier",
    fields: FIELDS,
};

const FIELDS: &[Field] = &[
    Field::new(
        "ear_tag",
        Kind::EarTag,
        "The official ear tag, such as CH 120.1234.5678.9; a newborn may have none.",
    )
    .headed(&["Ohrmarke", "Ohrmarkennummer", "OM", "TVD-Nr.", "Tier-ID"])
    .asked("Ohrmarke Ohrenmarke OM TVD Marke Tiernummer Tier_ID"),
    Field::new("name", Kind::Text, "Its name; names repeat.")
        .headed(&["Name", "Tiername"])
        .asked("Tiername"),
    Field::new("species", Kind::Choice(SPECIES), "Its species.")
        .headed(&["Tierart", "Gattung"])
        .asked("Tierart Gattung"),
    Field::new("category", Kind::Choice(CATEGORIES), "For cattle only.")
        .headed(&["Kategorie", "Tierkategorie"])
        .asked("Kategorie Tierkategorie"),
    Field::new("sex", Kind::Choice(SEXES), "Its sex.").headed(&["Geschlecht"]).asked("Geschlecht"),
    Field::new("breed", Kind::Text, "Its breed.").headed(&["Rasse"]).asked("Rasse"),
    Field::new("birth_date", Kind::Date, "When it was born.")
        .headed(&["Geburtsdatum", "Geb.", "geboren"])
        .asked("Geburtsdatum Geburtstag Geburt geboren geb Jahrgang zur_Welt auf_die_Welt"),
    Field::new(
        "mother",
        Kind::Link(Collection::Animals),
        "Its mother, who is often not in the herd.",
    )
    .headed(&["Mutter", "Ohrmarke Mutter", "Ohrmarkennummer (Mutter)", "Muttertier", "Aus der"])
    .asked("Mutter Muttertier Mami Mama Mueter"),
    Field::new(
        "place",
        Kind::Link(Collection::Places),
        "Where it is; for one that has left, where it last was.",
    )
    .headed(&["Standort", "Stall", "Weide"])
    .asked("Standort Aufenthaltsort"),
    Field::new("status", Kind::Choice(STATUSES), "Present includes on the alp.")
        .headed(&["Status", "Abgangsgrund"])
        .asked("Status Abgangsgrund"),
    Field::new("arrival_date", Kind::Date, "When it came; its birth if it was born here.")
        .headed(&["Zugangsdatum", "Zugang"])
        .asked("Zugangsdatum Zugang Zugänge zugegangen"),
    Field::new("departure_date", Kind::Date, "When it left or died.")
        .headed(&["Abgangsdatum", "Abgang", "Todesdatum", "Weg am", "Fort am", "Austritt"])
        .asked("Abgangsdatum Verkaufsdatum"),
    Field::new("number", Kind::Text, "The farm's own number for it.").headed(&[
        "Stall-Nr.",
        "Nr.",
        "Halsband",
        "Kuh-Nr.",
    ]),
    Field::new("first_calving_date", Kind::Date, "When she first gave birth.").headed(&[
        "Erstabkalbung",
        "Erste Kalbung",
        "Erstkalbedatum",
    ]),
    Field::new("last_calving_date", Kind::Date, "When she last gave birth, as her list has it.")
        .headed(&["Letzte Kalbung", "Abkalbung", "Kalbedatum", "gekalbt", "Ablammung"]),
    Field::new(
        "milked",
        Kind::Boolean,
        "False for a suckler cow, or a herd that is kept for meat.",
    )
    .headed(&["Gemolken"]),
];

const SPECIES: &[Choice] = &[
    Choice::new("cattle", &["Rindvieh"])
        .plural("Stück Rindvieh")
        .asked("Rindviecher Rindveh Rindergattung"),
    Choice::new("sheep", &["Schaf"]).plural("Schafe").asked("Schäfli"),
    Choice::new("goat", &["Ziege", "Geiss"]).plural("Ziegen").asked("Geissli"),
    Choice::new("pig", &["Schwein"]).plural("Schweine").asked("Sau Säue Säuli"),
    Choice::new("equid", &["Equide", "Pferd", "Esel", "Pony"])
        .plural("Equiden")
        .asked("Ross Rösser"),
    Choice::new("poultry", &["Geflügel", "Huhn"]).plural("Stück Geflügel").asked("Hühner"),
    Choice::new("other", &["Anderes", "Andere", "Sonstiges", "Übrige"]),
];

const CATEGORIES: &[Choice] = &[
    Choice::new("cow", &["Kuh"]).plural("Kühe").asked("Milchkuh Milchkühe Chue Chüe Chueh"),
    Choice::new("heifer", &["Rind", "Gusti"])
        .plural("Gusti")
        .asked("Guschti Jungrind Aufzuchtrind Färse"),
    Choice::new("calf", &["Kalb"]).plural("Kälber").asked("Kälbli Chalb Chälber Chälbli Kälbchen"),
    Choice::new("bull", &["Stier", "Muni"]).plural("Stiere").asked("Bulle Zuchtstier"),
    Choice::new("steer", &["Ochse"]).plural("Ochsen"),
];

const SEXES: &[Choice] =
    &[Choice::new("female", &["weiblich", "w"]), Choice::new("male", &["männlich", "m"])];

const STATUSES: &[Choice] = &[
    Choice::new("present", &["anwesend"]).asked("lebend lebt leben"),
    Choice::new("sold", &["verkauft"]).asked("Verkauf Verkäufe"),
    Choice::new("slaughtered", &["geschlachtet"]).asked("gemetzget Schlachtung"),
    Choice::new("dead", &["verendet"]).asked("gestorben tot starb"),
    Choice::new("departed", &["abgegangen"]),
];
