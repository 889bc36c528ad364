//! Why a record was not written, and what is worth checking in one that was.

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
    MILDER:
        "This would make a verdict on milk, meat or eggs milder, so nothing was stored. Only the owner \
         can do that, with `senn records update` and `senn confirm`.",
        "Das würde eine Sperre verkürzen oder einen Zweifel aufheben. Es wurde nichts gespeichert. Das \
         darf nur, wer den Betrieb führt.";
    OWNERS_TREATMENT:
        "This treatment is in the owner's journal, so nothing was stored. Only the owner corrects it. \
         Record what is new as a treatment of its own.",
        "Diese Behandlung steht im Journal des Betriebs. Es wurde nichts gespeichert. Korrigieren darf \
         sie nur, wer den Betrieb führt. Tragen Sie Neues als eigene Behandlung ein.";
    MISSING_PERIODS:
        "It is stored without all its withdrawal periods, so its animals are uncertain. Ask for them, \
         and add them with an update.",
        "Es fehlen Absetzfristen, darum gelten die Tiere als nicht sicher. Fragen Sie danach, und \
         tragen Sie sie nach.";
    about_it(predicate): "It {predicate}", "Der Eintrag {predicate:message}";
    loose_link(field, text, predicate):
        "Its {field} \"{text}\" {predicate}, and is kept as text.",
        "«{text}» {predicate:message} und bleibt als Text stehen.";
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
