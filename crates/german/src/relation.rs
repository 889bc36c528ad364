//! What the thesaurus says of two words. The build script writes it, and queries read it.

/// Starts a key of the table that is the root of listed terms. It is in no term.
pub const ROOT_MARK: char = '~';
/// Starts a key that is a noun as it is listed, folded.
pub const NOUN_MARK: char = '^';
/// Starts a key that is the term of a verb.
pub const VERB_MARK: char = '!';
/// Starts a key that is the term of an adjective or an adverb.
pub const ADJECTIVE_MARK: char = '+';

/// How a word of a text stands to one of a question, the closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// It means the same.
    Synonym,
    /// The official or learned word for it.
    Paraphrase,
    /// It takes in more: `Rind` for `Kuh`.
    Broader,
    /// What a text on the matter is likely to say: `Schlachtung` for `Metzger`.
    Hint,
}

impl Relation {
    /// Each at the position of its number.
    pub const ALL: [Self; 4] = [Self::Synonym, Self::Paraphrase, Self::Broader, Self::Hint];
}
