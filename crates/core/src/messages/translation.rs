//! Reads an English message back into its wording and arguments, and words those in German.

use super::{Wording, wordings};
use crate::Collection;

/// Ways to split a text that are tried. Arguments hold users' text, which can allow very many.
const ATTEMPTS: u32 = 2_000;
/// Messages within messages.
const DEPTH: u32 = 8;

/// What an argument is, which decides how it reads in German. Any other is a user's text, and stays.
enum Kind {
    /// Another message.
    Message,
    /// A list of the API's names for collections, fields and choices.
    Names,
    /// A user's text in quotation marks.
    Quote,
    /// Digits.
    Number,
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        match name {
            "message" => Some(Self::Message),
            "names" => Some(Self::Names),
            "quote" => Some(Self::Quote),
            "number" => Some(Self::Number),
            _ => None,
        }
    }
}

/// A message in German, or several that each have a line. None if it is not in the catalogue.
pub fn german(english: &str) -> Option<String> {
    let line = |line: &str| Translation { attempts: ATTEMPTS }.message(line, DEPTH);
    line(english)
        .or_else(|| Some(english.lines().map(line).collect::<Option<Vec<_>>>()?.join("\n")))
}

/// The German text of each argument, by its name.
type Arguments = Vec<(&'static str, String)>;

struct Translation {
    attempts: u32,
}

impl Translation {
    fn message(&mut self, text: &str, depth: u32) -> Option<String> {
        let depth = depth.checked_sub(1)?;
        wordings().find_map(|wording| {
            let ending = wording.english.rsplit('}').next()?;
            let arguments =
                text.ends_with(ending).then(|| self.read(wording, wording.english, text, depth))?;
            Some(filled(wording.german, &arguments?))
        })
    }

    /// The arguments with which `pattern`, the rest of a wording's English, is `text`.
    fn read(
        &mut self,
        wording: &Wording,
        pattern: &'static str,
        text: &str,
        depth: u32,
    ) -> Option<Arguments> {
        let Some((before, name, after)) = first_argument(pattern) else {
            return (pattern == text).then(Vec::new);
        };
        let (text, next) = (text.strip_prefix(before)?, after.split('{').next()?);
        let ends: Vec<_> = match after {
            "" => vec![text.len()],
            _ => text.match_indices(next).map(|(end, _)| end).collect(),
        };
        ends.into_iter().find_map(|end| {
            self.attempts = self.attempts.checked_sub(1)?;
            let value = self.argument(kind(wording, name), &text[..end], depth)?;
            let mut arguments = self.read(wording, after, &text[end..], depth)?;
            arguments.push((name, value));
            Some(arguments)
        })
    }

    fn argument(&mut self, kind: Option<Kind>, text: &str, depth: u32) -> Option<String> {
        match kind {
            Some(Kind::Message) => self.message(text, depth),
            // A list of names must end within its sentence, or it would take in the next one
            // untranslated.
            Some(Kind::Names) => (!text.contains(". ")).then(|| names(text)),
            Some(Kind::Quote) => Some(format!("«{}»", text.strip_prefix('"')?.strip_suffix('"')?)),
            Some(Kind::Number) => text.parse::<u64>().ok().map(|_| text.into()),
            None => Some(text.into()),
        }
    }
}

/// What is before a pattern's first pair of braces, in it and after it.
fn first_argument(pattern: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = pattern.split_once('{')?;
    rest.split_once('}').map(|(inside, after)| (before, inside, after))
}

fn kind(wording: &Wording, name: &str) -> Option<Kind> {
    let mut inside = wording.german.split(['{', '}']).skip(1).step_by(2);
    inside.find_map(|it| Kind::named(it.strip_prefix(name)?.strip_prefix(':')?))
}

fn filled(pattern: &str, arguments: &Arguments) -> String {
    let Some((before, inside, after)) = first_argument(pattern) else { return pattern.into() };
    let value = arguments.iter().find(|(name, _)| inside.split(':').next() == Some(name));
    [before, value.map_or("", |(_, value)| value), &filled(after, arguments)].concat()
}

fn names(list: &str) -> String {
    let either = |names: &str| names.split(" or ").map(name).collect::<Vec<_>>().join(" oder ");
    list.split(", ").map(either).collect::<Vec<_>>().join(", ")
}

fn name(name: &str) -> &str {
    let all = Collection::ALL.into_iter();
    let collection = all.clone().find(|it| it.name() == name).map(|it| it.declaration().plural);
    let field = || all.clone().find_map(|it| it.field(name)).map(|field| field.label());
    // A choice is listed as `cow (Kuh)`.
    let choice = || {
        let (name, label) = name.strip_suffix(')')?.split_once(" (")?;
        let mut choices = all.clone().flat_map(Collection::fields).flat_map(|it| it.choices());
        choices.any(|choice| choice.name == name).then_some(label)
    };
    let word = || wordings().find(|it| it.english == name).map(|it| it.german);
    collection.or_else(field).or_else(choice).or_else(word).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::messages;

    #[test]
    fn every_message_is_read_back_as_itself() {
        for wording in wordings() {
            let names = wording.english.split(['{', '}']).skip(1).step_by(2);
            let samples = names.map(|name| match kind(wording, name) {
                Some(Kind::Message) => (name, messages::NEGATIVE, "ist kleiner als null"),
                Some(Kind::Names) => (name, "ear_tag or name", "Ohrmarke oder Name"),
                Some(Kind::Quote) => (name, "\"a b\"", "«a b»"),
                Some(Kind::Number) | None => (name, "7", "7"),
            });
            let (english, expected): (Arguments, Arguments) =
                samples.map(|(name, en, de)| ((name, en.into()), (name, de.into()))).unzip();
            for inside in wording.german.split(['{', '}']).skip(1).step_by(2) {
                let (name, kind) = inside.split_once(':').unwrap_or((inside, "names"));
                let is_given = english.iter().any(|(given, _)| *given == name);
                assert!(is_given && Kind::named(kind).is_some(), "{}", wording.german);
            }
            let sentence = filled(wording.english, &english);
            assert_eq!(german(&sentence), Some(filled(wording.german, &expected)), "{sentence}");
        }
    }

    #[test]
    fn messages_nest_and_a_users_text_stays_as_it_is() {
        let fault = messages::fault("\"the file is below zero {row}\"", messages::NO_DATE);
        let finding = messages::left_out(messages::at_cell(3, "Geb.: Tag", fault));
        assert_eq!(
            german(&format!("{}\n{finding}", messages::bad_rows(messages::ONE_BAD_ROW))).unwrap(),
            "Die Datei hat eine fehlerhafte Zeile. Es wurde nichts geändert.\nZeile 3, Spalte «Geb.: Tag»: \
             «the file is below zero {row}» ist kein Datum. Schreiben Sie es wie 31.03.2026. Die Zeile wurde ausgelassen."
        );
    }

    #[test]
    fn a_list_of_names_does_not_swallow_the_sentence_after_it() {
        let refusal = messages::unconfirmed(messages::would_remove(3, 4, Collection::Contacts));
        assert_eq!(
            german(&refusal).unwrap(),
            "Das würde 3 von 4 Einträgen unter «Kontakte» entfernen. Es wurde noch nichts geändert."
        );
    }

    #[test]
    fn other_text_has_no_translation_however_it_can_be_split() {
        for text in ["Something else.".into(), "the file of and ".repeat(500)] {
            assert_eq!(german(&text), None);
        }
    }
}
