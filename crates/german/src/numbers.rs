//! German numbers that are written out.

const SMALL: [&str; 20] = [
    "null", "ein", "zwei", "drei", "vier", "funf", "sechs", "sieben", "acht", "neun", "zehn",
    "elf", "zwolf", "dreizehn", "vierzehn", "funfzehn", "sechzehn", "siebzehn", "achtzehn",
    "neunzehn",
];
const TENS: [&str; 8] =
    ["zwanzig", "dreissig", "vierzig", "funfzig", "sechzig", "siebzig", "achtzig", "neunzig"];
const IRREGULAR: [(&str, &str); 9] = [
    ("halb", "0.5"),
    ("halfte", "0.5"),
    ("anderthalb", "1.5"),
    ("doppelt", "2"),
    ("zwo", "2"),
    ("dritt", "3"),
    ("siebt", "7"),
    ("dutzend", "12"),
    ("million", "1000000"),
];
const ENDINGS: [&str; 6] = ["", "e", "en", "em", "er", "es"];
/// What makes another word of a number, and the unit that it gives it.
const SUFFIXES: [(&str, Option<&str>); 9] = [
    ("mal", Some("mal")),
    ("malig", Some("mal")),
    ("fach", Some("fach")),
    ("stundig", Some("stunde")),
    ("tagig", Some("tag")),
    ("wochig", Some("woche")),
    ("monatig", Some("monat")),
    ("jahrig", Some("jahr")),
    ("prozentig", Some("%")),
];

/// The number that a folded word is, in digits, and the unit that it has built in.
///
/// `ein` and its forms are left out: they are articles unless a unit follows.
pub fn read(word: &str) -> Option<(String, Option<&'static str>)> {
    if let Some(number) = cardinal(word).filter(|_| word != "ein") {
        return Some((number.to_string(), None));
    }
    let mut roots = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    roots.find_map(|root| {
        let is_inflected = root.len() < word.len();
        if let Some((_, number)) = IRREGULAR.iter().find(|(known, _)| *known == root) {
            return Some(((*number).into(), None));
        }
        if let Some(whole) = root.strip_suffix("einhalb").and_then(cardinal) {
            return Some((format!("{whole}.5"), None));
        }
        let with_unit = (SUFFIXES.iter())
            .find_map(|(suffix, unit)| Some((cardinal(root.strip_suffix(suffix)?)?, *unit)));
        let ordinal = || Some((ordinal(root).filter(|_| is_inflected)?, None));
        with_unit.or_else(ordinal).map(|(number, unit)| (number.to_string(), unit))
    })
}

fn ordinal(root: &str) -> Option<u32> {
    match root {
        "erst" => Some(1),
        "acht" => Some(8),
        _ => ["t", "st"].iter().find_map(|suffix| cardinal(root.strip_suffix(suffix)?)),
    }
}

/// The whole number that a folded word counts.
pub fn cardinal(word: &str) -> Option<u32> {
    for (scale, size) in [("tausend", 1000), ("hundert", 100)] {
        if let Some((times, rest)) = word.split_once(scale) {
            let times = if times.is_empty() { 1 } else { cardinal(times)? };
            let rest = rest.strip_prefix("und").unwrap_or(rest);
            let rest = if rest.is_empty() { 0 } else { cardinal(rest)? };
            return times.checked_mul(size)?.checked_add(rest);
        }
    }
    let place = |words: &[&str], word| (0..).zip(words).find(|it| *it.1 == word).map(|it| it.0);
    let tens = |word| place(&TENS, word).map(|at: u32| 20 + 10 * at);
    match word.split_once("und") {
        Some((ones, rest)) => Some(place(&SMALL[..10], ones)? + tens(rest)?),
        None if word == "eins" => Some(1),
        None => place(&SMALL, word).or_else(|| tens(word)),
    }
}
