//! The signs by which a quote is chosen and trusted, and what each counts. See `docs/answers.md`.

use std::sync::LazyLock;

use strum::{EnumCount, EnumString, IntoStaticStr};

static FITTED: LazyLock<[Weights; 2]> = LazyLock::new(|| {
    [include_str!("../../data/weights/papers.txt"), include_str!("../../data/weights/law.txt")]
        .map(|text| Weights::read(text).unwrap_or_default())
});

#[derive(Clone, Copy, Debug, EnumCount, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Sign {
    // These rank the sentences that are found for one question.
    /// Its passage's score in the search.
    Score,
    /// How far its passage is about each subject.
    PassageBreadth,
    /// How much of the question its document has: an act on leases does not say "Pacht" in every
    /// article.
    DocumentCoverage,
    /// Another document is named after a noun that its own lacks.
    NamesAnother,
    /// How little its heading says besides the question. Further words often mark a special case.
    HeadingDensity,
    OutlineDensity,
    /// Its passage's length: among many sentences, one is likelier to fit by chance.
    ManySentences,
    Relevance,
    /// How far it is about each subject, so that one rare word is not enough.
    Breadth,
    Rarity,
    /// It says little else.
    Density,
    /// It also has the `mindestens` or the `Tage` of the question.
    Framing,
    /// The sentence before has what it lacks.
    BeforeIt,
    InItsItems,
    Item,
    Narrower,
    Title,
    /// It has the kind of answer that is wanted.
    Gives,
    Lacks,
    Number,
    Bound,
    /// Both it and the question have such a word.
    Permission,
    Duty,
    Negation,
    Definition,
    /// It refers to another provision, where the answer then often is.
    Reference,
    Government,
    /// A time is wanted, and it names a day.
    Day,
    /// A figure is wanted, and it has one with its unit.
    Unit,
    /// It is a line of an address or a letterhead.
    Fragment,
    Row,
    /// How much of the question it has that its document's name and outline lack.
    BeyondTitle,
    /// How far the file's name has the subjects.
    Named,
    /// It has a digit and is no law: in a note or a letter, what is asked for is mostly a figure.
    Figure,
    /// A price or an amount is wanted, and it has a word such as "Total" and a number.
    Total,
    /// It is a line of a mail's head, or cited from the mail before.
    MailHead,
    /// Its document's coverage of the subject that is covered least.
    DocumentWeakest,
    /// It has a word that its passage's other sentences lack.
    Distinct,

    // These tell whether the best of them are an answer.
    /// The odds with nothing to go by.
    AtFirst,
    BestRelevance,
    BestBreadth,
    BestDensity,
    /// How many subjects the question has: a few match by chance more easily.
    Subjects,
    /// The question has a question word. One without is answered by any sentence on the matter.
    OpenQuestion,
    BestIsTitle,
    /// It has the wanted figure but lacks a noun, so the figure may be that of something else.
    FigureOfAnother,
    PassageLacksNoun,
    DocumentLacksNoun,
    QuotedChance,
    PassageChance,
    /// How far its document is ahead of the next.
    Lead,
    Defines,
    /// The question is all in lower case, so it has more typos and does not show its nouns.
    Lowercase,
    /// Another sentence fits better, but lacks the kind of answer.
    StandIn,
    /// It is not about a word that the question turns on.
    MissesThePoint,
    DocumentBreadth,
    /// Its document has more of the subjects than any other.
    DocumentLead,
    /// The share of the words that no document has.
    Unknown,
    /// How far the quotes together are about each subject.
    QuotedBreadth,
    BestGives,
    BestIsRow,
    /// The best sentence fits poorly. Among a few notes, it may lead only for lack of rivals.
    Faint,
    /// Another document or section is named after a noun that it lacks.
    Misnamed,
    /// It lacks the kind of answer that is wanted.
    BestLacks,
    BestIsTotal,
    /// The coverage of the least covered noun, in its document and in the quotes.
    NounInDocument,
    NounInQuotes,
    /// The share of the nouns that no document has.
    UnknownNoun,
    /// The quotes are very short, and give no wanted figure or time.
    SaysNothingNew,
    /// It asks for a yes or a no, or for no particular kind of answer.
    WantsNothing,
    /// It asks what must or may be, or names the law.
    AsksForRule,
    /// It asks what was.
    AsksWhatWas,
}

/// A sign, and how far what it stands for holds.
pub type Seen = (Sign, f32);

/// A weight for each sign.
#[derive(Clone, Debug, Default)]
pub struct Weights(Vec<f32>);

impl Weights {
    /// Those of `data/weights`. Laws have their own, as they are worded unlike notes and letters.
    pub fn fitted(is_for_law: bool) -> &'static Self {
        &FITTED[usize::from(is_for_law)]
    }

    /// From lines of a name and a number. None unless each sign has one.
    pub fn read(text: &str) -> Option<Self> {
        let mut weights = vec![None; Sign::COUNT];
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let (name, weight) = line.split_once(' ')?;
            weights[name.parse::<Sign>().ok()? as usize] = weight.parse().ok();
        }
        weights.into_iter().collect::<Option<_>>().map(Self)
    }

    pub(super) fn weigh(&self, signs: &[Seen]) -> f32 {
        signs
            .iter()
            .map(|(sign, value)| self.0.get(*sign as usize).map_or(0.0, |weight| weight * value))
            .sum()
    }
}

pub fn one_if(holds: bool) -> f32 {
    holds.into()
}

#[test]
fn every_sign_has_a_weight() {
    assert_eq!(FITTED.each_ref().map(|it| it.0.len()), [Sign::COUNT; 2]);
}
