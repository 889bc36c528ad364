//! Why a table feeds nothing, or cannot be imported.

catalogue! {
    no_table_file(format):
        "This file is {format}. Save it as XLSX or CSV, without a password.",
        "Diese Datei ist {format:message}. Speichern Sie sie ohne Passwort als XLSX oder CSV.";
    A_PDF: "a PDF", "ein PDF";
    RICH_TEXT: "Rich Text", "ein RTF-Text";
    COMPRESSED: "compressed", "komprimiert";
    DAMAGED_WORKBOOK:
        "This file is damaged, has a password, or is no workbook. Save it again as XLSX or CSV.",
        "Diese Datei ist beschädigt, hat ein Passwort oder ist keine Tabelle. Speichern Sie sie neu als \
         XLSX oder CSV.";
    JSON_ARRAY:
        "This file is a JSON array. Write one object on each line.",
        "Diese Datei ist eine JSON-Liste. Schreiben Sie auf jede Zeile ein Objekt.";
    not_json(position):
        "It is not one JSON object. Check character {position}.",
        "Das ist nicht genau ein JSON-Objekt. Prüfen Sie Zeichen {position}.";
    too_many_keys(most):
        "The file has over {most} keys. Leave some out.",
        "Die Datei hat mehr als {most} Schlüssel. Lassen Sie einige weg.";
    too_many_rows(most):
        "The file has over {most} rows. Import fewer.",
        "Die Datei hat mehr als {most} Zeilen. Teilen Sie sie auf.";
    too_many_columns(most):
        "The file has over {most} columns. Leave some out.",
        "Die Datei hat mehr als {most} Spalten. Lassen Sie einige weg.";
    TOO_MANY_CELLS:
        "The file holds too much. Leave out some rows, columns or sheets.",
        "Die Datei enthält zu viel. Lassen Sie Zeilen, Spalten oder Blätter weg.";
    OPEN_QUOTATION:
        "A quotation mark opens a cell and none closes it. Add one, or remove it.",
        "Ein Anführungszeichen wird nicht geschlossen. Ergänzen oder entfernen Sie es.";
    SPARE_CELLS:
        "It has more cells than there are headings. Put quotation marks around a cell that has the \
         separator in it.",
        "Sie hat mehr Zellen als Überschriften. Setzen Sie Zellen, die das Trennzeichen enthalten, in \
         Anführungszeichen.";
    NOT_WANTED:
        "It was uploaded with --no-records, or to the demo workspace.",
        "Sie wurde nur zum Nachschlagen hochgeladen, oder in den erfundenen Hof.";
    IN_A_MAIL:
        "A mail and its attachments feed nothing. Upload the list by itself.",
        "Aus E-Mails und ihren Anhängen wird nichts übernommen. Laden Sie die Liste einzeln hoch.";
    RECOGNISED:
        "Its text was recognised in a picture, and may be misread.",
        "Ihr Text wurde in einem Bild erkannt und kann falsch gelesen sein.";
    AMONG_TEXT:
        "It is a small part of a longer text.",
        "Sie ist ein kleiner Teil eines längeren Textes.";
    too_many_sheets(most):
        "Over {most} sheets would feed the collections. Delete some files.",
        "Es würden mehr als {most} Tabellen übernommen. Löschen Sie einige Dateien.";
    UNMAPPED_JOURNAL:
        "It looks like a treatment journal, but its animals or dates were not found. Nothing counts as \
         free until `senn import work-items FILE --map` names them.",
        "Sie sieht aus wie ein Behandlungsjournal, aber Tiere oder Daten wurden nicht gefunden. Nichts \
         gilt als frei, bis diese Spalten zugeordnet sind.";
    TREATMENTS: "treatments", "Behandlungen";
    INSEMINATIONS: "inseminations", "Besamungen";
    CALVINGS: "calvings", "Abkalbungen";
    DEPARTURES: "animals that have left", "Abgänge";
    HERD: "animals", "Tiere";
    INVOICES: "invoices", "Rechnungen";
    CONTACTS: "contacts", "Kontakte";
    PLACES: "places", "Flächen und Gebäude";
    FIELD_WORK: "field work", "Feldarbeiten";
    TASKS: "tasks", "Aufgaben";
    LISTINGS: "listings", "Inserate";
    RECORDS: "records", "Aufzeichnungen";
    NO_SHEETS:
        "Only a workbook has sheets. Import this file without --sheet.",
        "Diese Datei hat keine Tabellenblätter. Geben Sie keines an.";
    choose_a_sheet(sheets):
        "Choose one of these sheets with --sheet: {sheets}.",
        "Wählen Sie eines dieser Tabellenblätter: {sheets}.";
    several_tables(collection):
        "The sheet has several tables of {collection}. Upload the file, which reads them all.",
        "Das Blatt hat mehrere Tabellen für {collection:names}. Laden Sie die Datei als Dokument hoch; \
         dabei werden alle gelesen.";
    several_sheets(collection, sheets):
        "Several sheets could hold {collection}: {sheets}. Choose one with --sheet.",
        "Für {collection:names} kommen mehrere Tabellenblätter in Frage: {sheets}. Wählen Sie eines.";
    other_list(kind, fitting, collection):
        "This is a list of {kind}, which belongs in {fitting}, so nothing was changed. To import it as \
         {collection} all the same, name a column with --map 'HEADING=FIELD'.",
        "Diese Liste enthält {kind:message} und gehört unter {fitting:names}. Es wurde nichts geändert. \
         Soll sie trotzdem unter {collection:names}, ordnen Sie eine Spalte selbst zu.";
    lacking_column(field, headings, collection, seen, target):
        "No column is headed {field} or {headings}, which {collection} need. The likeliest row of \
         headings has {seen}. Check the file and the collection, or name the column with --map \
         'HEADING={target}'.",
        "Für {collection:names} braucht es eine Spalte {headings:names}. Gefunden wurde: {seen:names}. \
         Prüfen Sie die Datei, oder ordnen Sie die Spalte selbst zu.";
    NOTHING: "nothing", "nichts";
    no_such_field(collection, field, fields):
        "{collection} have no field {field}. Use extra or one of: {fields}.",
        "{collection:names} haben kein Feld {field:quote}. Es gibt: {fields:names}.";
    no_such_column(heading, headings):
        "No column is headed {heading}. There are: {headings}.",
        "Keine Spalte heisst {heading:quote}. Es gibt: {headings}.";
    unread_sheet(name):
        "The sheet {name} was not read. --sheet chooses it.",
        "Das Tabellenblatt {name:quote} wurde nicht gelesen. Sie können es auswählen.";
    NO_ROWS:
        "The file has no rows below its headings.",
        "Die Datei hat unter den Überschriften keine Zeilen.";
    own_columns(headings):
        "Kept as the farm's own columns, in extra: {headings}. --map gives one a field.",
        "Als eigene Spalten behalten: {headings}. Sie können sie einem Feld zuordnen.";
    no_key_column(field, count):
        "The file has no column for {field}, which is part of the key, so it cannot update the {count} \
         records that have one.",
        "Die Datei hat keine Spalte für «{field:names}». Die {count} Einträge mit dieser Angabe werden \
         deshalb nicht wiedererkannt.";
    OVERTAKEN:
        "This import was held up, and a later one has changed the collection since. Import the file again \
         if it is still wanted.",
        "Dieser Import hat sich verzögert, und ein späterer ist ihm zuvorgekommen. Importieren Sie die \
         Datei bei Bedarf nochmals.";
    CHANGED_IN_IMPORT:
        "The file changed while it was uploaded. Import it again.",
        "Die Datei hat sich beim Hochladen verändert. Importieren Sie sie nochmals.";
    STALE_PREVIEW:
        "The records have changed since the preview, so nothing was changed. Preview it again.",
        "Die Aufzeichnungen haben sich seit der Vorschau verändert. Es wurde nichts geändert. Zeigen Sie \
         die Vorschau nochmals an.";
}
