//! What is wrong with a row or a cell, or worth checking.

catalogue! {
    at_cell(row, column, finding):
        "Row {row}, column {column}: {finding}",
        "Zeile {row:number}, Spalte «{column}»: {finding:message}";
    at_row(row, finding): "Row {row}: {finding}", "Zeile {row:number}: {finding:message}";
    at_column(column, finding):
        "Column {column}: {finding}",
        "Spalte «{column}»: {finding:message}";
    bad_rows(count):
        "The file has {count}, so nothing was changed.",
        "Die Datei hat {count:message}. Es wurde nichts geändert.";
    ONE_BAD_ROW: "1 bad row", "eine fehlerhafte Zeile";
    some_bad_rows(count): "{count} bad rows", "{count:number} fehlerhafte Zeilen";
    SEE_THE_REPORT: "The report names them all.", "Der Bericht nennt alle.";
    left_out(finding):
        "{finding} The row was left out.",
        "{finding:message} Die Zeile wurde ausgelassen.";
    missing_and_kept(title):
        "{title} is missing from this version, and was kept.",
        "{title} fehlt in dieser Version und wurde behalten.";
    more_findings(more): "And {more} more.", "Und {more} weitere.";
    EMPTY_CELL:
        "It is empty. Fill it, or remove the row.",
        "Die Zelle ist leer. Füllen Sie sie aus, oder entfernen Sie die Zeile.";
    large_record(most):
        "Its record would hold over {most} KB. Upload long text as a document.",
        "Der Eintrag wäre grösser als {most} KB. Laden Sie lange Texte als Dokument hoch.";
    same_key(rival, key):
        "It differs from {rival}, which has the same key ({key}). Keep one, or tell them apart.",
        "Sie hat dieselben Angaben ({key:names}) wie {rival:message}, weicht aber sonst davon ab. \
         Behalten Sie eine, oder machen Sie sie unterscheidbar.";
    row(number): "row {number}", "Zeile {number:number}";
    stored_record(id): "the record {id}", "ein gespeicherter Eintrag";
    lost_digits(cell):
        "{cell} has lost its last digits in a spreadsheet. Format the column as text, and enter it again.",
        "{cell:quote} hat im Tabellenprogramm die letzten Ziffern verloren. Formatieren Sie die Spalte \
         als Text, und geben Sie den Wert neu ein.";
    each_of_more(more, predicate):
        "Each of {more} more {predicate}",
        "Ebenso {more} weitere: Der Wert {predicate:message}";
    warning(subject, predicate): "{subject} {predicate}", "{subject:quote} {predicate:message}";
    fault(cell, predicate): "{cell} {predicate}.", "{cell:quote} {predicate:message}.";
    REPEATED_ROW:
        "repeats an earlier row, and counts once.",
        "wiederholt eine frühere Zeile und zählt einmal.";
    TOTALS:
        "starts a row of totals, which was skipped.",
        "beginnt eine Summenzeile, die übersprungen wurde.";
    REPEATED_HEADINGS:
        "repeats the headings, and was skipped.",
        "wiederholt die Überschriften und wurde übersprungen.";
    NOTE: "is a note, and was skipped.", "ist eine Notiz und wurde übersprungen.";
    SUBHEADING: "is a subheading, and no record.", "ist ein Zwischentitel und kein Eintrag.";
    SHORT_ROW:
        "starts a row that ends early. Check its columns.",
        "beginnt eine Zeile, die zu früh endet. Prüfen Sie ihre Spalten.";
    OTHER_TABLE:
        "starts another table, which was not read.",
        "beginnt eine weitere Tabelle, die nicht gelesen wurde.";
    OUTSIDE_THE_TABLE:
        "stands outside the table, and was skipped.",
        "steht ausserhalb der Tabelle und wurde übersprungen.";
    MISFIT:
        "does not fit its field, and is kept in extra.",
        "passt nicht ins Feld und bleibt als Zusatzangabe erhalten.";
    BACK_AGAIN:
        "had departed without a date, and is present again.",
        "galt ohne Datum als abgegangen und ist wieder anwesend.";
    NO_DOCUMENT: "is not among the documents", "ist nicht unter den Dokumenten";
    no_target(collection):
        "is not among the {collection}",
        "steht nicht unter «{collection:names}»";
    several_targets(count, collection):
        "could be any of {count} {collection}",
        "passt auf {count:number} {collection:names}";
    NOT_YES_OR_NO: "is neither ja nor nein", "ist weder ja noch nein";
    TAKEN_AS_EMPTY: "was read as an empty cell.", "wurde als leere Zelle gelesen.";
    NO_VALUE:
        "is no value. Correct the cell, and save the file again",
        "ist kein Wert. Korrigieren Sie die Zelle, und speichern Sie die Datei neu";
    NO_DATE:
        "is not a date. Write it like 31.03.2026",
        "ist kein Datum. Schreiben Sie es wie 31.03.2026";
    DAY_OR_MONTH:
        "could have its day or its month first. Write it like 31.03.2026",
        "kann mit dem Tag oder dem Monat beginnen. Schreiben Sie es wie 31.03.2026";
    LOST_ZERO:
        "may have lost its leading 0 or + in a spreadsheet.",
        "hat im Tabellenprogramm vielleicht vorne eine 0 oder ein + verloren.";
    TAKEN_AS_TAG: "was read as a cattle tag, CH 120…", "wurde als Rinder-Ohrmarke gelesen, CH 120…";
    FOREIGN_TAG:
        "is not a Swiss tag of cattle, sheep or goats, and was kept.",
        "ist keine Schweizer Ohrmarke für Rinder, Schafe oder Ziegen und wurde so übernommen.";
    no_choice(choices): "is none of {choices}", "ist nichts von: {choices:names}";
    OTHER_CHOICE:
        "is not a known word. It counts as other, and is kept in extra.",
        "ist unbekannt. Es zählt als «Anderes» und bleibt als Zusatzangabe erhalten.";
    DAY_COUNT:
        "was read as a spreadsheet's count of days.",
        "wurde als Tageszahl eines Tabellenprogramms gelesen.";
    NO_NUMBER:
        "is not a number. Write it like 1250.50",
        "ist keine Zahl. Schreiben Sie sie wie 1250.50";
    THOUSANDS_OR_FRACTION:
        "could be thousands or a fraction. Write thousands like 1'250, and a fraction like 1.25 or 1.2500",
        "kann Tausender oder Kommastellen meinen. Schreiben Sie Tausender wie 1'250 und Kommastellen wie \
         1.25 oder 1.2500";
    NEGATIVE: "is below zero", "ist kleiner als null";
    NO_WHOLE_NUMBER: "is not a whole number like 2026", "ist keine ganze Zahl wie 2026";
    NO_UNIT:
        "has no unit. Head the column Fläche (a), Fläche (ha) or Fläche (m2)",
        "hat keine Einheit. Nennen Sie die Spalte Fläche (a), Fläche (ha) oder Fläche (m2)";
    NO_AREA: "is not one number in a, ha or m2", "ist nicht eine einzelne Zahl in a, ha oder m2";
    NO_FRANCS:
        "is not a plain amount in francs. Write it like 1250.50",
        "ist kein einfacher Betrag in Franken. Schreiben Sie ihn wie 1250.50";
    MORE_THAN_A_NUMBER:
        "is more than a number. Leave out the rest",
        "ist mehr als eine Zahl. Lassen Sie den Rest weg";
    UNKNOWN_STATUS:
        "is not a known status. The animal has left, and this is in extra.",
        "ist kein bekannter Status. Das Tier gilt als abgegangen, und das Wort bleibt als Zusatzangabe \
         erhalten.";
    PRESENT_BY_STATUS:
        "has a departure date, and counts as present because its status says so.",
        "hat ein Abgangsdatum, gilt aber wegen des Status als anwesend.";
    STAYS_GONE:
        "is stored as having left, and stays so. If it is back, give it the status anwesend.",
        "ist als abgegangen gespeichert und bleibt es. Ist das Tier zurück, geben Sie ihm den Status \
         «anwesend».";
    EARLY_RELEASE:
        "is released before its last dose. Check the dates.",
        "ist vor der letzten Gabe freigegeben. Prüfen Sie die Daten.";
    NO_ANIMAL:
        "is a treatment of no animal. Name one in a column headed Tier or Ohrmarke.",
        "ist eine Behandlung ohne Tier. Nennen Sie es in einer Spalte «Tier» oder «Ohrmarke».";
    FUTURE_BIRTH:
        "is born in the future. Check the date.",
        "ist in der Zukunft geboren. Prüfen Sie das Datum.";
    FUTURE_DEPARTURE:
        "leaves in the future, and already counts as gone. To keep it, give it the status anwesend.",
        "geht erst künftig ab und gilt schon als abgegangen. Soll das Tier noch zählen, geben Sie ihm den \
         Status «anwesend».";
    FUTURE_WORK:
        "counts as done, on a day in the future. Put planned dates under Termin.",
        "gilt als erledigt, an einem Tag in der Zukunft. Geplante Daten gehören unter «Termin».";
}
