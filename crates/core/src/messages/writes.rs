//! Why a record was not written.

catalogue! {
    unclear_animal(name, cause):
        "The animal \"{name}\" {cause}, so nothing was stored. Give an ear tag, or a group such as \
         \"alle Kälber\" or \"Bucht 4\". Add a new animal first.",
        "«{name}» {cause:message}. Es wurde nichts gespeichert. Geben Sie die Ohrmarke an, oder eine \
         Gruppe wie «alle Kälber». Ein neues Tier fügen Sie zuerst hinzu.";
    SEVERAL_ANIMALS: "could be several animals", "passt auf mehrere Tiere";
    UNLISTED_ANIMAL:
        "is no listed animal, and no whole group",
        "ist weder ein erfasstes Tier noch eine ganze Gruppe";
    needed_field(field): "The record needs {field}.", "Es fehlt: {field:names}.";
    TAKEN_TAG:
        "Another animal has this ear tag. Update that one.",
        "Ein anderes Tier hat diese Ohrmarke. Bearbeiten Sie jenes.";
    NEEDED_KIND:
        "It names an animal and a product, so give its kind: treatment for any drug.",
        "Wählen Sie zu Tier und Mittel auch die Art: bei jedem Medikament «Behandlung».";
    later_in_a_file(field):
        "An uploaded file gives a later {field}. Correct it there, and upload that again.",
        "In einer hochgeladenen Datei steht bei «{field:names}» ein späterer Wert. Korrigieren Sie \
         ihn dort, und laden Sie die Datei nochmals hoch.";
    distant_day(field, day):
        "This day is too far off: {field} is {day}. Check its year.",
        "«{field:names}» liegt zu weit weg: {day}. Prüfen Sie das Jahr.";
    long_value(field, most):
        "{field} has over {most} characters. Add long text as a document.",
        "«{field:names}» hat mehr als {most} Zeichen. Laden Sie lange Texte als Dokument hoch.";
    unfit_value(field, wanted):
        "Give {field} as {wanted}.",
        "Der Wert bei «{field:names}» passt nicht. Zahlen schreiben Sie ohne Einheit, wie 5 oder \
         1250.50, und ein Datum wie 2027-03-31.";
}
