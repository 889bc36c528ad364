//! What a sentence calls blocked or free: an animal, or something else, such as a portal.

use jiff::civil::Date;
use senn_core::text::is_one_of;
use senn_records::Journal;

use super::question::{is_animals, is_near, is_slaughter, produce_of, says_release};
use crate::question::{Need, Question, Word};

const ARTICLES: &str = "der die das den dem des ein eine einen ihr ihre unser unsere im am zum zur";
/// Parts of the words for what an animal's period is of.
const TREATMENTS: [&str; 6] = ["mittel", "medikament", "arznei", "behandl", "spritze", "antibiot"];

/// Whether a sentence with the words of a verdict is about animals. Without `journal`, any noun
/// that has no article may be an animal's name.
pub fn is_on_animals(
    sentence: &str,
    paragraph: &str,
    journal: Option<&Journal>,
    today: Date,
) -> bool {
    let read = |text: &str| Question::new(text, today).words;
    let mut clauses: Vec<_> = sentence.split(", ").map(read).collect();
    if clauses.iter().flatten().any(says_release) {
        clauses.retain(|clause| clause.iter().any(says_release));
    }
    let said = clauses.concat();
    let is_about_one = |text: &str, words: &[Word]| {
        words.iter().any(is_of_animals)
            || match journal {
                Some(journal) => journal.named_in(text).iter().any(|it| !it.is_kind()),
                None => nouns(words).any(|(_, has_article)| !has_article),
            }
    };
    // "Sie ist ab 20.1. frei" and "Die Wartefrist für das Mittel" lean on what stands around them.
    let has_pronoun = said.iter().any(|word| is_one_of("sie er", &word.folded));
    let names_thing = !has_pronoun
        && nouns(&said).any(|(noun, has_article)| {
            has_article && !TREATMENTS.iter().any(|it| noun.folded.contains(it))
        });
    is_about_one(sentence, &said) || (!names_thing && is_about_one(paragraph, &read(paragraph)))
}

fn is_of_animals(word: &Word) -> bool {
    produce_of(word).is_some()
        || is_animals(word)
        || is_slaughter(word)
        || word.folded.starts_with("absetz")
        || word.folded.ends_with("tank")
}

/// The nouns that are not about a release, and whether each follows an article.
fn nouns(words: &[Word]) -> impl Iterator<Item = (&Word, bool)> {
    words.iter().enumerate().filter_map(|(at, word)| {
        let is_noun = word.typed.starts_with(char::is_uppercase)
            && word.need == Need::Full
            && word.period.is_none();
        let has_article = at > 0 && is_one_of(ARTICLES, &words[at - 1].folded);
        (is_noun && !is_near(word)).then_some((word, has_article))
    })
}
