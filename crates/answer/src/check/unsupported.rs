//! Why a model's text may not leave.

/// Its message is for the model; it quotes the text, so it is not logged.
#[derive(Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Unsupported {
    /// Some of it cites nothing.
    #[error("Every sentence must end with the number of its source, like [1].")]
    Uncited,
    /// It cites a source that it was not given.
    #[error("No tool has returned a source [{0}].")]
    Citation(usize),
    /// It has a number or a date that its sources lack, or have for something else.
    #[error(
        "The number or date «{0}» is not in the sources that its sentence cites. Have query work it out, or leave it out."
    )]
    Figure(String),
    /// It has a name or an address that its sources lack.
    #[error("The sources that a sentence cites lack «{0}». Use their own words, or cite another.")]
    Name(String),
    /// It denies what its source affirms, or the reverse.
    #[error("A sentence and its source differ in a negation. Keep to the source's wording.")]
    Negation,
    /// It drops its source's limit, or turns it round.
    #[error("A sentence changes a limit or a condition. Keep to the source's wording.")]
    Limit,
    /// It says when milk or meat is released, which only the release function may.
    #[error(
        "Only the tool releases can say when milk or meat is free or blocked. Cite its result."
    )]
    Release,
}

impl Unsupported {
    /// Its kind, for the log.
    pub fn kind(&self) -> &'static str {
        self.into()
    }
}
