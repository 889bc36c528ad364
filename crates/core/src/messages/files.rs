//! Why a file, or a part of it, was not read.

catalogue! {
    EMPTY_FILE:
        "The file is empty. Check that it is the right one.",
        "Die Datei ist leer. Prüfen Sie, ob es die richtige ist.";
    large_file(most):
        "The file is over {most} MB. Split it.",
        "Die Datei ist grösser als {most} MB. Teilen Sie sie auf.";
    DAMAGED:
        "This file is damaged or incomplete. Save or download it again, and send the new copy.",
        "Diese Datei ist beschädigt oder unvollständig. Speichern Sie sie neu, und laden Sie die neue \
         Kopie hoch.";
    ENCRYPTED:
        "This file is encrypted. Save a copy without a password, and send that.",
        "Diese Datei ist verschlüsselt. Speichern Sie eine Kopie ohne Passwort, und laden Sie diese hoch.";
    NO_WORDS:
        "The file has no words to search. Check that it is the right one.",
        "Die Datei enthält keinen Text. Prüfen Sie, ob es die richtige ist.";
    CHANGED_IN_UPLOAD:
        "The file changed while it was uploaded. Upload it again.",
        "Die Datei hat sich beim Hochladen verändert. Laden Sie sie nochmals hoch.";
    slow_to_read(seconds):
        "Reading this file takes more than {seconds} s. Split it into smaller files.",
        "Das Lesen dieser Datei dauert länger als {seconds} Sekunden. Teilen Sie sie auf.";
    TOO_MUCH_MEMORY:
        "Reading this file takes too much memory. Split it into smaller files.",
        "Das Lesen dieser Datei braucht zu viel Speicher. Teilen Sie sie auf.";
    too_much_text(most):
        "This file holds more than {most} MB of text. Split it into smaller files.",
        "Diese Datei enthält mehr als {most} MB Text. Teilen Sie sie auf.";
    unpacks_too_large(most):
        "This file unpacks to more than {most} MB. Split it into smaller files.",
        "Diese Datei ist entpackt grösser als {most} MB. Teilen Sie sie auf.";
    index_full(most):
        "The workspace's index would pass {most} MB. Delete some documents.",
        "Das Suchverzeichnis würde grösser als {most} MB. Löschen Sie einige Dokumente.";
    ORIGINAL_LOST:
        "Its original is lost. Upload the file again.",
        "Das Original ist verloren. Laden Sie die Datei nochmals hoch.";
    TEXT_ONLY:
        "Its original is lost, so only its text is kept. Upload the file again.",
        "Das Original ist verloren, nur der Text ist erhalten. Laden Sie die Datei nochmals hoch.";
    HEIC:
        "This file is a HEIC photo. Send it as a JPEG: on an iPhone, choose Settings > Camera > Formats > \
         Most Compatible and take it again, or on a Mac, open it in Preview and choose File > Export.",
        "Diese Datei ist ein HEIC-Foto. Senn braucht JPEG: Wählen Sie auf dem iPhone Einstellungen > \
         Kamera > Formate > Maximale Kompatibilität und fotografieren Sie nochmals, oder öffnen Sie es \
         auf dem Mac in der Vorschau und wählen Sie Ablage > Exportieren.";
    OTHER_IMAGE:
        "This file is a GIF, WebP or AVIF image. Save it as a JPEG or PNG.",
        "Diese Datei ist ein GIF-, WebP- oder AVIF-Bild. Speichern Sie es als JPEG oder PNG.";
    OUTLOOK:
        "This file is an Outlook message (.msg). Save it as .eml, or print it to a PDF.",
        "Diese Datei ist eine Outlook-Nachricht (.msg). Speichern Sie sie als .eml oder als PDF.";
    unsupported(what):
        "This file is {what}. Save it as PDF, DOCX, XLSX, HTML, Markdown or plain text.",
        "Diese Datei ist {what:message}. Speichern Sie sie als PDF, DOCX, XLSX oder Text.";
    NOT_TEXT: "not text", "kein Text";
    RTF_DOCUMENT: "Rich Text (RTF)", "ein RTF-Dokument";
    OLD_WORD: "an old Word document (.doc)", "ein altes Word-Dokument (.doc)";
    OLD_OFFICE: "in an old Office format, such as .ppt", "in einem alten Office-Format wie .ppt";
    POWERPOINT: "a PowerPoint presentation", "eine PowerPoint-Präsentation";
    ZIP_ARCHIVE: "a ZIP archive, and no document", "ein ZIP-Archiv und kein Dokument";
    OPEN_PRESENTATION:
        "an OpenDocument presentation or drawing",
        "eine OpenDocument-Präsentation oder -Zeichnung";
    ENCRYPTED_MAIL:
        "This mail is encrypted. Open it, print it to a PDF, and send that.",
        "Diese E-Mail ist verschlüsselt. Öffnen Sie sie, speichern Sie sie als PDF, und laden Sie dieses \
         hoch.";
    DAMAGED_MAIL:
        "The mail is cut off or damaged, so some of its text may be missing.",
        "Die E-Mail ist abgeschnitten oder beschädigt. Es kann Text fehlen.";
    unread_attachment(name, reason):
        "The attachment {name} was not read. {reason}",
        "Der Anhang {name} wurde nicht gelesen. {reason:message}";
    FORWARDED_OFTEN:
        "It is forwarded too many times. Save it, and send it alone.",
        "Er ist zu oft weitergeleitet. Speichern Sie ihn, und laden Sie ihn einzeln hoch.";
    THE_MAIL: "the mail", "der E-Mail";
    the_attachment(name): "the attachment {name}", "der Beilage {name}";
    THE_FILE: "the file", "der Datei";
    the_sheet(name): "the sheet {name}", "der Tabelle «{name}»";
    in_part(place, warning): "In {place}: {warning}", "In {place:message}: {warning:message}";
    in_sheet(place, warning): "In {place}, {warning}", "In {place:message} {warning:message}";
    HIDDEN_SHEET:
        "nothing was read, as it is hidden.",
        "wurde nichts gelesen, weil sie ausgeblendet ist.";
    hidden_parts(what):
        "what is hidden was not read: {what}.",
        "wurde Ausgeblendetes nicht gelesen: {what:message}.";
    struck_rows(numbers):
        "rows that are struck out were not read: {numbers}.",
        "wurden durchgestrichene Zeilen nicht gelesen: {numbers}.";
    struck_rows_kept(numbers):
        "rows that are struck out were read like the others: {numbers}. Delete those that must not count.",
        "wurden durchgestrichene Zeilen wie die anderen gelesen: {numbers}. Löschen Sie, was nicht zählen soll.";
    ONE_HIDDEN_ROW: "1 hidden row", "1 Zeile";
    hidden_rows(count): "{count} hidden rows", "{count:number} Zeilen";
    ONE_HIDDEN_COLUMN: "1 hidden column", "1 Spalte";
    hidden_columns(count): "{count} hidden columns", "{count:number} Spalten";
    both(one, other): "{one} and {other}", "{one:message} und {other:message}";
    uncalculated(cells):
        "formulas have no saved result: {cells}. Open the file in a spreadsheet program, and save it \
         again.",
        "fehlt das Ergebnis von Formeln: {cells:names}. Öffnen Sie die Datei im Tabellenprogramm, und \
         speichern Sie sie neu.";
    AND_MORE: "and more", "und weitere";
    misread_row(row, fault):
        "row {row} may be misread. {fault}",
        "ist Zeile {row} vielleicht falsch gelesen. {fault:message}";
    read_as_text(reason):
        "It was read as text, and as no table. {reason}",
        "Sie wurde als Text gelesen und nicht als Tabelle. {reason:message}";
    large_table(columns, cells):
        "A table past {columns} columns or {cells} cells can be searched, but not queried, and feeds \
         nothing.",
        "Eine Tabelle mit mehr als {columns} Spalten oder {cells} Zellen wird durchsucht, aber weder \
         ausgewertet noch übernommen.";
    UNREAD_FORMULA:
        "A formula, chart or embedded file was not read.",
        "Eine Formel, ein Diagramm oder eine eingebettete Datei wurde nicht gelesen.";
    UNREAD_CHARTS: "Charts and diagrams were not read.", "Diagramme wurden nicht gelesen.";
    UNREAD_EMBEDDED:
        "Embedded files and controls were not read.",
        "Eingebettete Dateien und Steuerelemente wurden nicht gelesen.";
    UNREAD_PICTURES:
        "Large pictures were not read. If one is a paper, send it as a file of its own.",
        "Grosse Bilder wurden nicht gelesen. Ist eines ein Schriftstück, laden Sie es einzeln hoch.";
    unread_on_pages(what, pages):
        "{what} on page {pages} could not be read.",
        "Auf Seite {pages} nicht lesbar: {what:message}.";
    A_LARGE_PICTURE: "A large picture", "ein grosses Bild";
    SOME_CHARACTERS: "Some characters", "einige Zeichen";
    MISSING_PAGES:
        "Some pages are missing from the file. Save or download it again.",
        "In der Datei fehlen Seiten. Speichern Sie sie neu.";
    UNREAD_PDF_FILES:
        "The files that are attached to the PDF were not read.",
        "Die Dateien, die am PDF hängen, wurden nicht gelesen.";
    XFA_FORM:
        "The form is an XFA form, and was not read. Print it to a new PDF.",
        "Dieses XFA-Formular wurde nicht gelesen. Drucken Sie es in ein neues PDF.";
    more_unread(more):
        "{more} more parts were not read.",
        "{more:number} weitere Teile wurden nicht gelesen.";
    THE_PICTURE: "The picture", "Das Bild";
    page(number): "Page {number}", "Seite {number:number}";
    part_of(part, whole): "{part} of {whole}", "{part:message} in {whole:message}";
    unread_part(place, reason):
        "{place} was not read. {reason}",
        "{place:message} wurde nicht gelesen. {reason:message}";
    damaged_part(place):
        "{place} was not read. It is damaged.",
        "{place:message} ist beschädigt und wurde nicht gelesen.";
    illegible(place, mark):
        "{place} is illegible where {mark} stands.",
        "{place:message} ist unleserlich, wo {mark} steht.";
    unread_scan(reason):
        "This file is a scan or a photo. {reason}",
        "Diese Datei ist eingescannt oder fotografiert. {reason:message}";
    unread_scans(unread, pages, reason):
        "{unread} of this file's {pages} pages are scans. {reason}",
        "{unread:number} der {pages} Seiten sind eingescannt. {reason:message}";
    NO_TIME_LEFT:
        "There was no time left. Split the file into smaller ones.",
        "Die Zeit hat nicht gereicht. Teilen Sie die Datei auf.";
    NOTHING_RECOGNISED:
        "No text was recognised in it. If it has some, send a sharper picture.",
        "Es wurde kein Text erkannt. Falls es welchen hat, machen Sie ein schärferes Bild.";
    TOO_MANY_SCANS:
        "The file has too many scanned pages. Split it into smaller ones.",
        "Die Datei hat zu viele eingescannte Seiten. Teilen Sie sie auf.";
    TOO_MANY_PIXELS:
        "This picture is too large. Send it with fewer pixels.",
        "Dieses Bild ist zu gross. Verkleinern Sie es.";
    RARE_PICTURE:
        "This picture is of a rare kind. Save it as a JPEG or PNG.",
        "Dieses Bild hat ein seltenes Format. Speichern Sie es als JPEG oder PNG.";
    no_tesseract(command):
        "Reading pictures needs tesseract with German, French or Italian. Install it where Senn runs, and \
         send the file again: {command}",
        "Die Texterkennung ist nicht eingerichtet. Wer Senn betreibt, muss dafür Tesseract installieren.";
    model_read_nothing(reason, command):
        "The language model {reason}. Or install tesseract where Senn runs: {command}",
        "Das Sprachmodell {reason:message}.";
    MODEL_IS_DOWN:
        "is not available. Send the file again later",
        "ist nicht erreichbar. Laden Sie die Datei später nochmals hoch";
    MODEL_REFUSED:
        "refused it. Ask the operator whether it reads images, and has quota left",
        "hat das Bild abgelehnt. Fragen Sie beim Betreiber nach";
    MODEL_GAVE_NOTHING:
        "gave no transcript of it. Send a sharper picture",
        "konnte nichts entziffern. Machen Sie ein schärferes Bild";
}
