use super::{Choice, Collection, Declaration, Field, Kind};
use crate::Scope;

pub const PLACES: Declaration = Declaration {
    name: "places",
    list_tool: "list_places",
    get_tool: "get_place",
    create_tool: "create_place",
    update_tool: "update_place",
    description: "The farm's land and buildings.",
    scope: Scope::PlacesRead,
    writing_scopes: [Scope::PlacesWrite, Scope::PlacesRead],
    key: &[&["name"]],
    title: &["name"],
    dated_by: &[],
    summary: &["kind", "area_ares", "crop"],
    singular: "Ort",
    plural: "Orte",
    asked: "Parzelle Schlag Schläge Grundstück Standort Landstück",
    fields: FIELDS,
};

const FIELDS: &[Field] = &[
    Field::new("name", Kind::Text, "What the farm calls it.")
        .required()
        .headed(&["Name", "Flurname", "Schlag", "Parzelle", "Bezeichnung"])
        .asked("Flurname"),
    Field::new("kind", Kind::Choice(KINDS), "Farmland is field, meadow, pasture and orchard.")
        .headed(&["Art", "Typ", "Nutzungsart"])
        .asked("Art Typ Nutzungsart"),
    Field::new("parcel_number", Kind::Text, "The land register's number; places may share one.")
        .headed(&["Parzellen-Nr.", "Parz.-Nr.", "Grundstück-Nr.", "GB-Nr."])
        .asked(
            "Parzellennummer Parzellennr Parzellen_Nr Parzellen_Nummer Parz_Nr Grundstücknummer \
             Grundstücksnummer Grundstück_Nr Grundbuchnummer GB_Nr GB_Nummer",
        ),
    Field::new("municipality", Kind::Text, "The municipality that it lies in.")
        .headed(&["Gemeinde"])
        .asked("Gemeinde Gemeindegebiet"),
    Field::new("area_ares", Kind::Decimal, "The area in ares; 100 make a hectare.")
        .additive()
        .headed(&["Fläche (a)", "Aren", "Fläche (ha)", "Hektaren", "Fläche (m2)", "Fläche"])
        .asked("Grösse gross misst umfasst"),
    Field::new("crop", Kind::Text, "The main crop.")
        .headed(&["Kultur", "Hauptkultur", "Nutzung"])
        .varieties(&["Winter", "Sommer"])
        .asked(
            "Kultur Hauptkultur Nutzung Frucht wächst wachsen angebaut angepflanzt angesät baue \
             baut bauen anbauen Anbau genutzt",
        ),
    Field::new("crop_year", Kind::Integer, "The harvest year of crop.")
        .headed(&["Jahr", "Erntejahr", "Bezugsjahr"])
        .asked("Erntejahr Bezugsjahr"),
    Field::new("tenure", Kind::Choice(TENURES), "Whether the farm owns or leases it.")
        .headed(&["Eigentum/Pacht", "Besitzverhältnis"])
        .asked("Besitzverhältnis Eigentumsverhältnis"),
    Field::new("lessor", Kind::Link(Collection::Contacts), "Who it is leased from.")
        .headed(&["Verpächter", "Eigentümer"])
        .asked("Verpächter Verpächterin Eigentümer Besitzer Landbesitzer verpachtet"),
    Field::new("biodiversity", Kind::Boolean, "Whether it is an area for biodiversity (BFF).")
        .headed(&["BFF", "Ökofläche", "Biodiversitätsförderfläche"])
        .asked(
            "BFF Ökofläche Biodiversitätsförderfläche Biodiversitätsfläche Biodiversität Öko \
             Ökoausgleich Ausgleichsfläche",
        ),
    Field::new("geometry", Kind::Text, "Its outline or coordinates, as given.")
        .headed(&["Geometrie", "Koordinaten"])
        .asked("Geometrie Koordinaten"),
    Field::new("notes", Kind::Text, "Remarks.")
        .headed(&["Bemerkung", "Bemerkungen"])
        .asked("Bemerkung Notiz notiert vermerkt"),
];

const KINDS: &[Choice] = &[
    Choice::new("field", &["Acker"]).plural("Äcker").asked("Ackerland Feld"),
    Choice::new("meadow", &["Wiese"]).plural("Wiesen").asked("Matte Wiesland"),
    Choice::new("pasture", &["Weide"]).plural("Weiden").asked("Weideland"),
    Choice::new("orchard", &["Obstanlage"]).plural("Obstanlagen").asked("Obstgarten"),
    Choice::new("alp", &["Alp"]).plural("Alpen").asked("Sömmerung gesömmert gealpt"),
    Choice::new("forest", &["Wald"]).plural("Wälder"),
    Choice::new("barn", &["Stall"]).plural("Ställe"),
    Choice::new("building", &["Gebäude"]).plural("Gebäude"),
    Choice::new("other", &["Anderes", "Andere", "Sonstiges", "Übrige"]),
];

const TENURES: &[Choice] = &[
    Choice::new("owned", &["Eigentum"])
        .asked("eigen Eigenland Besitz gehört_mir gehören_mir gehört_uns gehören_uns"),
    Choice::new("leased", &["Pacht"]).asked("gepachtet Pachtland pachte pachten zugepachtet"),
];
