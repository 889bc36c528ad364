use senn_core::DocumentId;
use senn_core::owner::FedSheet;
use serde::{Deserialize, Serialize};

/// The sheets of a searchable document that feed a collection. Reading one takes that collection's scope.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    /// The document.
    pub document: DocumentId,
    /// Its sheets.
    pub sheets: Vec<FedSheet>,
}
