use super::{Choice, Declaration, Field, Kind};
use crate::Scope;

pub const CONTACTS: Declaration = Declaration {
    name: "contacts",
    list_tool: "list_contacts",
    get_tool: "get_contact",
    create_tool: "create_contact",
    update_tool: "update_contact",
    description: "The people and firms that the farm deals with.",
    scope: Scope::ContactsRead,
    writing_scopes: [Scope::ContactsWrite, Scope::ContactsRead],
    key: &[&["name"], &["organization"]],
    title: &["name"],
    dated_by: &[],
    summary: &["organization", "role", "phone", "mobile"],
    singular: "Kontakt",
    plural: "Kontakte",
    asked: "Person Leute Adressbuch Telefonbuch Kontaktperson Ansprechperson Ansprechpartner",
    fields: FIELDS,
};

const FIELDS: &[Field] = &[
    Field::new("name", Kind::Text, "The person, or the organization if there is none.")
        .required()
        .headed(&["Name", "Kontakt"]),
    Field::new("organization", Kind::Text, "The firm, farm or office.")
        .headed(&["Firma", "Betrieb", "Organisation"])
        .asked("Firma Organisation Praxis Unternehmen arbeitet"),
    Field::new("role", Kind::Choice(ROLES), "What they are to the farm.")
        .headed(&["Rolle", "Funktion", "Position", "Kategorie", "Kategorien"])
        .asked("Rolle Funktion Beruf"),
    Field::new("phone", Kind::Text, "The landline, as typed.")
        .headed(&["Telefon", "Tel.", "Festnetz", "Telefon geschäftlich", "Telefon privat"])
        .asked("Festnetz"),
    Field::new("mobile", Kind::Text, "The mobile number, as typed.")
        .headed(&["Natel", "Handy", "Mobil", "Mobiltelefon"])
        .asked("Natel Handy Mobil Mobile Mobiltelefon"),
    Field::new("email", Kind::Text, "The e-mail address.")
        .headed(&["E-Mail", "E-Mail-Adresse", "Mail"])
        .asked("Email Mail E_Mail Mailadresse Emailadresse E_Mail_Adresse Mail_Adresse"),
    Field::new("street", Kind::Text, "The street and number.")
        .headed(&["Strasse", "Adresse", "Strasse geschäftlich", "Strasse privat"])
        .asked("Strasse Hausnummer"),
    Field::new("postal_code", Kind::Text, "The postal code.")
        .headed(&[
            "PLZ",
            "Postleitzahl",
            "PLZ geschäftlich",
            "PLZ privat",
            "Postleitzahl geschäftlich",
            "Postleitzahl privat",
        ])
        .asked("PLZ Postleitzahl"),
    Field::new("city", Kind::Text, "The town or village.")
        .headed(&["Ort", "Wohnort", "Ort geschäftlich", "Ort privat"])
        .asked("Wohnort Ortschaft Dorf Ort Gemeinde"),
    Field::new("notes", Kind::Text, "Remarks.")
        .headed(&["Bemerkung", "Bemerkungen", "Notizen"])
        .asked("Bemerkung Notiz notiert vermerkt"),
];

const ROLES: &[Choice] = &[
    Choice::new("vet", &["Tierarzt", "Tierärztin"])
        .plural("Tierärzte")
        .asked("Veterinär Viehdoktor Vehdokter Tierdoktor Bestandestierarzt Hoftierarzt Vet"),
    Choice::new("inseminator", &["Besamer", "Besamerin"])
        .plural("Besamer")
        .asked("Besamungstechniker"),
    Choice::new("hoof_trimmer", &["Klauenpfleger", "Klauenpflegerin"])
        .plural("Klauenpfleger")
        .asked("Klauenschneider"),
    Choice::new("livestock_dealer", &["Viehhändler", "Viehhändlerin"])
        .plural("Viehhändler")
        .asked("Händler Vehhändler"),
    Choice::new("contractor", &["Lohnunternehmer", "Lohnunternehmerin"])
        .plural("Lohnunternehmer")
        .asked("Lohnunternehmen Lohner"),
    Choice::new("mechanic", &["Landmaschinenmechaniker", "Landmaschinenmechanikerin"])
        .plural("Landmaschinenmechaniker")
        .asked("Mechaniker Mech Landmaschinenmech Werkstatt"),
    Choice::new("accountant", &["Treuhänder", "Treuhänderin"])
        .plural("Treuhänder")
        .asked("Treuhand Buchhalter Treuhandbüro"),
    Choice::new("inspector", &["Kontrolleur", "Kontrolleurin"])
        .plural("Kontrolleure")
        .asked("Kontrollstelle Inspektor"),
    Choice::new("authority", &["Amt"]).plural("Ämter").asked("Behörde Landwirtschaftsamt"),
    Choice::new("supplier", &["Lieferant", "Lieferantin"]).plural("Lieferanten"),
    Choice::new("customer", &["Kunde", "Abnehmer", "Kundin"]).plural("Kunden").asked("Kundschaft"),
    Choice::new("employee", &["Mitarbeiter", "Mitarbeiterin"])
        .plural("Mitarbeiter")
        .asked("Angestellte Mitarbeitende Personal"),
    Choice::new("lessor", &["Verpächter", "Verpächterin"]).plural("Verpächter"),
    Choice::new("neighbour", &["Nachbar", "Nachbarin"]).plural("Nachbarn"),
    Choice::new("other", &["Anderes", "Andere", "Sonstiges", "Übrige"]),
];
