//! How alike a farm's heading is to a declared one: "Geb.-Datum", "Abgang am", "Ohrmarken-Nr.".

use senn_core::text::{is_one_of, plain};

/// Words that tell no column from another.
const FILLERS: &str =
    "am an auf das dem der des die e im in n pro per und vom zum zur chf fr franken ca";
/// Words that only say what type a column has, also at the end of a compound.
const MARKERS: [(&str, &str); 5] =
    [("datum", "datum"), ("dat", "datum"), ("nummer", "nr"), ("nr", "nr"), ("no", "nr")];
const PLANS: [&str; 10] = [
    "termin", "plan", "soll", "naechst", "erwart", "voraus", "faellig", "berechn", "frist",
    "prognos",
];
/// The penalty for each word of a heading that matches none of the declared heading's.
const STRAY_WORD: f32 = 0.15;

/// A heading's telling words, and the marker of its type.
#[derive(Debug)]
pub struct Words {
    words: Vec<String>,
    marker: Option<&'static str>,
}

impl Words {
    pub fn of(heading: &str) -> Self {
        let (mut words, mut marker) = (Vec::new(), None);
        for word in
            plain(heading).split(|letter: char| !letter.is_alphabetic()).filter(|it| !it.is_empty())
        {
            let is_marked = |(ending, _): &&(&str, &str)| {
                word == *ending || (word.ends_with(ending) && *ending != "no" && *ending != "dat")
            };
            let found = MARKERS.iter().find(is_marked);
            marker = found.map(|it| it.1).or(marker);
            let rest = found.map_or(word, |(ending, _)| &word[..word.len() - ending.len()]);
            words.extend(
                Some(rest).filter(|it| !it.is_empty() && !is_one_of(FILLERS, it)).map(String::from),
            );
        }
        Self { words, marker }
    }

    /// At most 1, for the same words. With `is_typed`, the column's values fit the field, so a
    /// looser match counts too, such as the start of a compound.
    pub fn likeness(&self, declared: &Self, is_typed: bool) -> f32 {
        let marks = match (self.marker, declared.marker) {
            (own, theirs) if own == theirs => 0.0,
            (Some("nr"), _) | (_, Some("nr")) if !is_typed => 0.45,
            _ => 0.05,
        };
        if declared.words.is_empty() {
            let is_marked = self.marker.is_some() && self.marker == declared.marker;
            return if is_marked {
                1.0 - 3.5 * STRAY_WORD * self.words.len().min(2) as f32
            } else {
                0.0
            };
        }
        let best = |wanted: &String| {
            self.words.iter().map(|word| alike(word, wanted, is_typed)).fold(0.0, f32::max)
        };
        let least = declared.words.iter().map(best).fold(1.0, f32::min);
        let is_explained =
            |word: &String| declared.words.iter().any(|it| alike(word, it, is_typed) > 0.0);
        let stray = self.words.iter().filter(|word| !is_explained(word)).count();
        // The last word says what a column holds: "Arzneimittel Dosis" is the dose, not the drug.
        let ends_otherwise = self.words.last().is_some_and(|last| !is_explained(last));
        least - marks - STRAY_WORD * (stray as f32 + f32::from(ends_otherwise) / 2.0)
    }
}

fn alike(word: &str, declared: &str, is_typed: bool) -> f32 {
    let shared = word.bytes().zip(declared.bytes()).take_while(|(a, b)| a == b).count();
    let shorter = word.len().min(declared.len());
    match () {
        () if word == declared => 1.0,
        () if shorter < 3 => 0.0,
        () if shared == declared.len() && word.len() - shared <= 2 && shared > 3 => 0.9,
        () if shared == word.len() && (is_typed || shared > 3 || declared.len() > 6) => 0.8,
        () if shorter > 5 && strsim::osa_distance(word, declared) == 1 => 0.8,
        () if shared >= 5 && 3 * shared >= 2 * word.len().max(declared.len()) => 0.7,
        () if shorter > 3 && word.len() > declared.len() + 2 && word.ends_with(declared) => 0.65,
        () if is_typed && (shared == declared.len() || shared >= 6) => 0.6,
        () => 0.0,
    }
}

/// Whether a heading is about what is still to come, as "Kalbetermin" is and "Kalbedatum" is not.
pub fn is_planned(heading: &str) -> bool {
    let heading = plain(heading);
    PLANS.iter().any(|plan| heading.contains(plan))
}
