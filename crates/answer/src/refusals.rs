//! Why a question is not answered.

use senn_core::Scope;

pub const READ_ONLY: &str = "Ich kann nur lesen, und habe nichts gespeichert, geändert oder verschickt. \
    Erfassen können Sie in der Konsole, mit «senn records add» oder mit einem Werkzeug wie create_work_item.";
pub const FOREIGN: &str = "Ohne Sprachmodell verstehe ich nur deutsche Fragen. \
    Veuillez poser la question en allemand. Faccia la domanda in tedesco. Please ask in German.";
pub const NOT_FOUND: &str =
    "Dazu habe ich in den Dokumenten und Aufzeichnungen keine Antwort gefunden.";
pub const UNSURE: &str = "Eine Tabelle kommt der Frage nahe, passt aber nicht sicher. Fragen Sie mit ihren Spaltennamen.";
pub const ONLY_THE_JOURNAL: &str = "Wann Milch oder Fleisch frei ist, sage ich nur nach dem Journal. Nennen Sie das Tier, oder fragen Sie, welche Tiere gesperrt sind.";
pub const TWO_QUESTIONS: &str =
    "Fragen Sie bitte einzeln, wie es auf dem Betrieb ist und was vorgeschrieben ist.";
pub const UNCHECKED: &str = "Dazu habe ich keine Antwort, die sich an den Quellen prüfen liess.";
pub const ONLY_RULES: &str = "Wie es auf diesem Betrieb ist, habe ich nicht gefunden, nur Vorschriften. \
    Wenn Sie diese meinen, fragen Sie mit «muss», «darf» oder «gilt».";
pub const UNCLEAR_FOLLOW_UP: &str =
    "Ich weiss nicht sicher, worauf sich diese Frage bezieht. Stellen Sie sie bitte vollständig.";

/// Whose scopes a question is answered with.
#[derive(Clone, Copy)]
pub enum Caller {
    Token,
    /// An agent of the gateway, which has only the scopes of its tools.
    Agent,
}

impl Caller {
    /// The refusal for want of `scope`.
    pub fn missing(self, scope: Scope) -> String {
        let who = match self {
            Self::Token => "Diesem Token",
            Self::Agent => "Diesem Agenten oder dem Token",
        };
        let lead = match scope {
            Scope::DocumentsRead => "Dafür müsste ich die Dokumente des Betriebs lesen.",
            _ => "Das darf ich nicht nachschlagen:",
        };
        format!("{lead} {who} fehlt die Berechtigung {scope}.")
    }
}
