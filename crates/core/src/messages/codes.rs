//! What each problem's code means, for a problem whose own sentence has no German.

use crate::Code;

/// What went wrong and what to do, in German.
pub fn german_of(code: Code) -> &'static str {
    match code {
        Code::MalformedJson | Code::InvalidRequest => {
            "Eine Angabe fehlt oder ist ungültig. Prüfen Sie Ihre Angaben."
        }
        Code::MissingToken => "Die Anfrage hat keinen Zugangsschlüssel.",
        Code::InvalidToken => "Der Zugangsschlüssel ist unbekannt, widerrufen oder abgelaufen.",
        Code::CreditsExhausted => "Das Guthaben dieses Zugangs ist aufgebraucht.",
        Code::InsufficientScope | Code::WrongCredential => "Dieser Zugang darf das nicht.",
        Code::FileProtected => {
            "Eine App darf diese Datei nicht ersetzen. Wählen Sie einen anderen Namen."
        }
        Code::ForeignOrigin => {
            "Die Anfrage kommt von einer fremden oder veralteten Seite. Laden Sie die Seite neu."
        }
        Code::NotGranted => "Dieser Zugang ist für diesen Server nicht freigegeben.",
        Code::NotFound => "Das gibt es nicht, oder es ist gelöscht oder abgelaufen.",
        Code::MethodNotAllowed => "Diese Adresse nimmt solche Anfragen nicht an.",
        Code::IdempotencyConflict => "Diese Anfrage wurde schon mit anderen Angaben gesendet.",
        Code::TooLarge => "Das ist zu gross. Teilen Sie die Datei auf, oder kürzen Sie den Text.",
        Code::BlockProtected => {
            "Das würde eine Sperre verkürzen. Das darf nur, wer den Betrieb führt."
        }
        Code::UnknownAnimal => "Dieses Tier ist nicht erfasst.",
        Code::NameTaken => "Dieser Name ist schon vergeben.",
        Code::Ambiguous => "Dieser Name ist nicht eindeutig.",
        Code::InUse => "Das wird noch gebraucht und bleibt deshalb bestehen.",
        Code::NeedsConfirmation => {
            "Das würde mehr als ein Fünftel der Einträge entfernen und muss bestätigt werden."
        }
        Code::ChangedSince => "Die Aufzeichnungen haben sich inzwischen geändert.",
        Code::NoJournal => {
            "Es ist kein Behandlungsjournal erfasst. Senn kann deshalb nicht sagen, wer gesperrt ist."
        }
        Code::QueryRefused => "Die Abfrage dauert zu lange, oder ihr Ergebnis ist zu gross.",
        Code::WrongServerType | Code::AllTools => "Bei diesem Server geht das nicht.",
        Code::UpstreamFailed => "Die Verbindung zum Anbieter ist nicht zustande gekommen.",
        Code::RateLimited => "Das sind zu viele Anfragen. Warten Sie eine Minute.",
        Code::DiskFull => {
            "Die Festplatte des Servers ist voll, darum wurde nichts gespeichert. Schaffen Sie dort Platz, und versuchen Sie es nochmals."
        }
        Code::Internal => {
            "In Senn ist ein Fehler aufgetreten. Kommt er wieder, nennen Sie dem Betreiber die Kennung der Anfrage."
        }
        Code::InProgress | Code::Unavailable | Code::ModelUnavailable | Code::Timeout => {
            "Senn ist gerade ausgelastet. Senden Sie dieselbe Anfrage gleich nochmals."
        }
    }
}
