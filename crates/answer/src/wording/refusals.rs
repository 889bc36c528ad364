//! Why a question is not answered.

use senn_core::{Collection, Problem, Scope};
use senn_records::Farm;

use super::format;

pub const READ_ONLY: &str = "Ich kann nur lesen: Ändern, erfassen oder verschicken kann ich nichts. \
    Die Aufzeichnungen ändern sich durch einen Import.";
/// The unknown words that a refusal repeats.
const MOST_UNKNOWN: usize = 3;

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
        format!("Das darf ich nicht nachschlagen: {}", self.lacks(scope))
    }

    /// The refusal when the knowledge base has no answer and the farm's documents may not be read.
    pub fn missing_documents(self) -> String {
        let lacks = self.lacks(Scope::DocumentsRead);
        format!("Dafür müsste ich die Dokumente des Betriebs lesen. {lacks}")
    }

    fn lacks(self, scope: Scope) -> String {
        let who = match self {
            Self::Token => "Diesem Token",
            Self::Agent => "Diesem Agenten oder dem Token",
        };
        format!("{who} fehlt die Berechtigung {scope}.")
    }

    pub(super) fn not_computed(self, problem: &Problem) -> String {
        match problem.scope {
            Some(scope) => self.missing(scope),
            None => "Das lässt sich aus den Aufzeichnungen nicht berechnen.".into(),
        }
    }

    pub(super) fn not_understood(
        self,
        farm: &Farm,
        unknown: &[String],
        concerns: &[Collection],
    ) -> String {
        let is_hidden = |collection: &&Collection| farm.table(**collection).is_none();
        if let Some(hidden) = concerns.iter().find(is_hidden) {
            return self.missing(hidden.scope());
        }
        if unknown.is_empty() {
            return "So kann ich das aus den Aufzeichnungen nicht sicher beantworten. Frag bitte \
                    einfacher, und nach einer Sache auf einmal."
                .into();
        }
        let words: Vec<_> = unknown
            .iter()
            .take(MOST_UNKNOWN)
            .map(|word| format!("«{}»", format::short(word)))
            .collect();
        let mut reason = format!(
            "Zu {} finde ich in den Aufzeichnungen keinen Namen und keine Angabe.",
            words.join(", ")
        );
        let hidden: Vec<_> =
            Collection::ALL.iter().filter(is_hidden).map(|it| it.scope().to_string()).collect();
        if !hidden.is_empty() {
            reason.push_str(&format!(
                " Nicht nachgesehen habe ich, wo die Berechtigung fehlt: {}.",
                hidden.join(", ")
            ));
        }
        reason
    }
}
