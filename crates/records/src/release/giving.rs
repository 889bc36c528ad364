//! Tells from a clause's form that a drug was given, when no word of it is known as a drug.

use senn_core::text::{is_one_of, plain};
use senn_german::numbers::cardinal;
use senn_german::{fold, is_function_word, stem, thesaurus, words};

/// What a dose is counted in.
const FORMS: &str = "tube tuben tablette bolus boli ampulle oblette zaepfchen infusion kapsel";
/// Verbs of giving and getting whose object comes before them, and those that it follows.
const CLOSING_VERBS: &str = "gegeben geben eingegeben bekommen erhalten gekriegt verabreicht \
    verschrieben verordnet ggae gaeh uebercho oebercho becho";
const OPENING_VERBS: &str = "gab gebe bekam bekommt erhielt erhaelt kriegt";
const VETS: &str = "tierarzt tieraerzt veterinaer doktor dokter ta dr";
const AILMENTS: &str = "itis entzuend fieber krank durchfall huste lahm lahmt panaritium flocken \
    viertel infekt ketose nachgeburt abszess grippe wuermer egel kolik schmerz wunde festlieg";
/// What a sick animal or its owner gets that withholds nothing: feed, care, young and news.
const HARMLESS: &str = "heu emd gras silage futter ration wasser milch liter kg salz mineral \
    vitamin kalzium calcium ca elektrolyt globuli melkfett magnet klotz verband ohrmarke kalb \
    zwilling rechnung bericht befund resultat ergebnis bescheid termin entwarnung auskunft \
    zeugnis diagnose besuch anruf rat tipp ok metzger haendler box boxe platz stroh";
/// The endings of made-up names, and the German ones that only look like them.
const BRAND_ENDINGS: &str = "in an am ax ex ix ox il ol yl vet ject fen cur mec";
const GERMAN_ENDINGS: &str = "ein sam eil";
const SHORTEST_BRAND: usize = 5;
/// Shorter words are found by chance in longer ones.
const SHORTEST_PART: usize = 4;

/// That a drug was given.
pub struct Dose {
    /// Its name, if the clause shows it.
    pub drug: Option<String>,
}

/// A clause can tell of a dose only if a word of it has one of these in it.
pub fn cues<'a>() -> impl Iterator<Item = &'a str> {
    [FORMS, CLOSING_VERBS, OPENING_VERBS].into_iter().flat_map(str::split_whitespace)
}

/// Whether a text speaks of an ailment or a vet.
pub fn speaks_of_illness(text: &str) -> bool {
    words(&plain(text)).iter().any(|word| has(AILMENTS, word) || has(VETS, word))
}

/// The dose that `clause` tells of: a counted form such as "2 Tuben", a made-up name that is given
/// or got, or, where there is `illness`, anything given or got that is not plainly harmless.
pub fn dose_in(clause: &str, illness: bool, is_animal: impl Fn(&str) -> bool) -> Option<Dose> {
    let text = plain(clause);
    let words = words(&text);
    let before = |at: usize, count: usize| &words[at.saturating_sub(count)..at];
    let follows = |at, count, listed| before(at, count).iter().any(|it| is_one_of(listed, it));
    let brand = |at: usize| {
        let word = *words.get(at)?;
        let is_person = follows(at, 1, "an von vom bei beim dem der");
        (is_brand(word) && !is_person && !is_animal(word)).then(|| word.to_owned())
    };
    let is_harmless_at = |at: usize| {
        words.get(at).is_some_and(|word| has(HARMLESS, word) && !has(AILMENTS, word))
            && !follows(at, 1, "in ins im mit zum zur")
    };
    let is_denied = |at| follows(at, 1, "nicht nie") || follows(at, 2, "kein keine nichts ohne");

    let is_bought = words.iter().any(|it| is_one_of("bestellt bestellen gekauft kaufen", it));
    let counted = (0..words.len()).find(|&at| {
        is_form(words[at])
            && before(at, 2).iter().any(|it| is_count(it))
            && !(is_bought || is_denied(at) || (at - 1..=at + 1).any(is_harmless_at))
    });
    if let Some(at) = counted {
        return Some(Dose { drug: brand(at + 1) });
    }

    (0..words.len()).filter(|at| !is_denied(*at)).find_map(|verb| {
        let (mut object, nearest) = match words[verb] {
            word if is_one_of(OPENING_VERBS, word) => (verb + 1..words.len(), verb + 1),
            word if is_one_of(CLOSING_VERBS, word) => {
                let start = words[..verb].iter().rposition(|it| *it == "und").unwrap_or(0);
                (start..verb, verb.checked_sub(1)?)
            }
            _ => return None,
        };
        let drug = brand(nearest);
        // "Fieber bekommen" gets only the ailment, unlike "etwas gegen Fieber bekommen".
        let falls_ill = words.get(nearest).is_some_and(|it| has(AILMENTS, it))
            && !follows(nearest, 3, "gegen wegen fuer ins in");
        let is_nothing = words.get(nearest).is_none_or(|it| is_one_of("kein keine nichts", it));
        let is_harmless = falls_ill || is_nothing || object.any(is_harmless_at);
        let is_medical = illness || is_form(words.get(nearest)?) || words[verb] == "verabreicht";
        (drug.is_some() || (is_medical && !is_harmless)).then_some(Dose { drug })
    })
}

/// Whether `word` is one of `listed`, or a compound of one.
fn has(listed: &str, word: &str) -> bool {
    listed.split_whitespace().any(|part| match part.len() {
        ..SHORTEST_PART => word == part,
        SHORTEST_PART => word.ends_with(part),
        _ => word.contains(part),
    })
}

fn is_form(word: &str) -> bool {
    has(FORMS, word) && !word.contains("stube")
}

fn is_count(word: &str) -> bool {
    word.starts_with(char::is_numeric)
        || cardinal(&fold(word)).is_some()
        || is_one_of("eine einen einer e en halbe", word)
}

/// Whether a word looks made up: it ends as such names do, and is no German word or compound.
fn is_brand(word: &str) -> bool {
    let ends_in = |endings: &str| endings.split_whitespace().any(|it| word.ends_with(it));
    let folded = fold(word);
    let is_known = |part: &str| thesaurus::knows(&stem(part));
    let is_compound = |at| folded.split_at_checked(at).is_some_and(|it| is_known(it.0));
    word.len() >= SHORTEST_BRAND
        && ends_in(BRAND_ENDINGS)
        && !ends_in(GERMAN_ENDINGS)
        && ![HARMLESS, VETS].iter().any(|listed| has(listed, word))
        && !is_function_word(&folded)
        && !is_known(&folded)
        && !(SHORTEST_PART..=folded.len().saturating_sub(SHORTEST_PART))
            .any(|at| is_compound(at) && is_known(&folded[at..]))
}
