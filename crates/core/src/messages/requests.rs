//! Why a request, a change or a job has failed.

catalogue! {
    would_remove(lost, all, collection):
        "This would remove {lost} of {all} {collection}.",
        "Das würde {lost:number} von {all:number} Einträgen unter «{collection:names}» entfernen.";
    would_depart(lost, all):
        "This would remove or depart {lost} of {all} animals.",
        "Damit würden {lost} von {all} Tieren entfernt oder als abgegangen gelten.";
    unconfirmed(drastic):
        "{drastic} Nothing was changed. To go on, repeat it with --yes.",
        "{drastic:message} Es wurde noch nichts geändert.";
    collection_full(collection, what):
        "{collection} would hold over {what}, so nothing was changed.",
        "«{collection:names}» hätte mehr als {what:message}. Es wurde nichts geändert.";
    record_count(count): "{count} records", "{count:number} Einträge";
    extra_count(count): "{count} columns in extra", "{count:number} eigene Spalten";
    megabytes(count): "{count} MB", "{count:number} MB";
    changed_since(title, collection):
        "\"{title}\" in {collection} has changed since, so nothing was undone. Undo the later changes \
         first.",
        "«{title}» unter «{collection:names}» wurde seither geändert. Machen Sie zuerst die späteren \
         Änderungen rückgängig.";
    undone_already(change):
        "This change has been undone already, by {change}.",
        "Diese Änderung ist schon rückgängig gemacht.";
    ALREADY_SO:
        "The records are already as this would leave them.",
        "Die Aufzeichnungen sind schon so.";
    NO_SUCH_CHANGE:
        "There is no such change in the last 30 days. `senn changes` lists them.",
        "Diese Änderung gibt es nicht, oder sie ist älter als 30 Tage.";
    NO_SUCH_HOLD:
        "No block that was left standing has this name. `senn confirm` lists them. A treatment that is \
         still in the journal is corrected there first.",
        "Diese Sperre ist nicht mehr offen. Eine Behandlung, die noch im Journal steht, korrigieren Sie \
         zuerst dort.";
    other_version(version):
        "Version {version} is not the one that is searched, so nothing was deleted. Pass --versions \
         one to discard only it, or --versions all to delete the whole file.",
        "Version {version:number} ist nicht die gültige. Es wurde nichts gelöscht. Wählen Sie, ob nur \
         sie oder die ganze Datei gelöscht wird.";
    SEARCHED_VERSION:
        "This version is the one that is searched. Upload the right one first, and then discard it.",
        "Diese Version ist die gültige. Laden Sie zuerst die richtige hoch, und verwerfen Sie dann diese.";
    DEMO_WORKSPACE:
        "This is the demo workspace, whose farm is invented. Make your own with `senn workspace create \
         NAME`, then import with `--workspace NAME`.",
        "Dieser Hof ist erfunden und nimmt keine echten Daten auf.";
    UPLOAD_OVER:
        "This upload is unknown, finished or expired. Start another.",
        "Das Hochladen ist abgelaufen oder schon abgeschlossen. Beginnen Sie nochmals.";
    NOT_ARRIVED:
        "The file has not arrived. PUT it at the upload's url first.",
        "Die Datei ist nicht angekommen. Laden Sie sie nochmals hoch.";
    LONG_MAP:
        "map is too long. Name only the columns that were mistaken.",
        "Das sind zu viele Zuordnungen. Ändern Sie nur die Spalten, die falsch erkannt wurden.";
    CAP_ONLY_RISES:
        "A cap can only be raised. Give a higher number.",
        "Die Obergrenze lässt sich nur erhöhen. Geben Sie eine höhere Zahl an.";
    ANSWER_IS_GONE:
        "An answer is kept for a day. Ask again.",
        "Eine Antwort bleibt einen Tag lang erhalten. Fragen Sie nochmals.";
    EMPTY_MAP:
        "Give at least one column a field.",
        "Ordnen Sie mindestens eine Spalte einem Feld zu.";
    BROKE_OFF:
        "Five attempts at this job broke off. Send it again, or tell the operator.",
        "Fünf Versuche sind abgebrochen. Versuchen Sie es nochmals, oder melden Sie es dem Betreiber.";
    DELETED_BEFORE_RESULT:
        "The document or its workspace was deleted before this result was sent.",
        "Das Dokument oder sein Hof wurde gelöscht, bevor dieses Ergebnis gesendet wurde.";
    NEVER_FINISHED:
        "No worker finished this job in 24 hours. Send it again, or tell the operator.",
        "Das wurde in 24 Stunden nicht fertig. Versuchen Sie es nochmals, oder melden Sie es dem \
         Betreiber.";
    nothing_to_cite(gaps):
        "Nothing was found to cite, so the report is refunded. Ask in other words, or add a document that \
         holds the answer. {gaps}",
        "Es wurde nichts zum Zitieren gefunden. Fragen Sie mit anderen Worten, oder laden Sie ein \
         Dokument mit der Antwort hoch. {gaps}";
    LOST_REPORT:
        "The stored file of this report is lost. Start it again.",
        "Die gespeicherte Datei dieses Berichts ist verloren. Starten Sie ihn nochmals.";
    UNFINISHED_REPORT:
        "This report was not finished when the backup was made. Start it again.",
        "Dieser Bericht war bei der Sicherung noch nicht fertig. Starten Sie ihn nochmals.";
    blank_argument(name):
        "{name} is empty. Send some text in it.",
        "«{name:names}» ist leer. Geben Sie etwas ein.";
    long_argument(name, length, most):
        "{name} has {length} characters. Shorten it to {most} at most.",
        "«{name:names}» hat {length:number} Zeichen. Erlaubt sind höchstens {most}.";
    out_of_range(name, value, least, most):
        "{name} is {value}. Use a number from {least} to {most}.",
        "«{name:names}» ist {value:number}. Erlaubt ist eine Zahl von {least} bis {most}.";
    QUESTION: "question", "Frage";
    FILE_NAME: "file_name", "Dateiname";
    EXTRA: "extra", "Zusatzangabe";
}
