//! Which words find which.

use std::collections::HashSet;

use senn_search::Index;

use crate::{index_of, segment, texts};

#[track_caller]
fn assert_finds(text: &str, queries: &[&str]) {
    let index = index_of(&[text, "Der Briefkasten steht an der Einfahrt."]);
    for query in queries {
        assert_eq!(texts(&index, query).len(), 1, "{query} in {text}");
    }
}

#[test]
fn umlauts_and_sharp_s_are_found_in_any_spelling() {
    let queries = ["Kuendigung", "kündigen", "Strasse", "Grösse", "GROESSE", "Ku\u{308}ndigung"];
    assert_finds("Kündigung, Straße, Größe", &queries);
    assert_finds("Kuendigung, Strasse, Gro\u{308}sse", &["Kündigung", "Straße", "Größe"]);
}

#[test]
fn inflected_and_derived_forms_are_found() {
    assert_finds("Die Kälber trinken.", &["Kalb", "Kälbern", "des Kalbes", "getrunken"]);
    assert_finds("Die Milch wird abgekühlt.", &["abkühlen", "abzukühlen", "Abkühlung"]);
    assert_finds("Gut gepflegte Eier", &["pflegen", "Ei"]);
}

#[test]
fn a_compound_finds_its_parts_but_not_a_compound_that_shares_letters() {
    let index = index_of(&[
        "Die Rasenpflege besorgt der Nachbar.",
        "Die Pflege der Klauen ist im Herbst fällig.",
        "Im Pflegeheim gibt es Blaubeeren.",
        "Die Klauenseuche ist meldepflichtig.",
    ]);
    assert_eq!(texts(&index, "Klauenpflege"), ["Die Pflege der Klauen ist im Herbst fällig."]);
}

#[test]
fn parts_find_their_compound() {
    assert_finds("Die Klauenpflege ist fällig.", &["Klauen", "Pflege der Klauen", "klauen pflege"]);
    assert_finds("Die Kündigungsfrist läuft.", &["Frist", "kündigen", "kuendigungs frist"]);
    assert_finds("Alle Milchkühe sind draussen.", &["Kuh", "Milch"]);
}

#[test]
fn a_word_inside_another_by_chance_is_not_found() {
    let index = index_of(&["Heute steigt der Milchpreis. Die Scheune hat einen Nachweis."]);
    for query in ["Heu", "Reis", "Eis", "Nacht"] {
        assert_eq!(texts(&index, query), [""; 0], "{query}");
    }
}

#[test]
fn a_slip_of_the_finger_is_forgiven_in_a_long_word_only() {
    assert_finds("Der Kompressor ist neu.", &["Kompresor", "Kompressro", "Komprassor"]);
    assert!(texts(&index_of(&["Der Hund bellt."]), "Hand").is_empty());
}

#[test]
fn a_synonym_is_found_after_the_word_itself() {
    let index = index_of(&["Die Ziege hinkt.", "Die Geiss meckert.", "Der Hahn kräht."]);
    assert_eq!(texts(&index, "Ziege"), ["Die Ziege hinkt.", "Die Geiss meckert."]);
}

#[test]
fn numbers_are_found_whole() {
    assert_finds("Ohrmarke CH 120.1234.5678.9, 3,5 ml, 12'000 Franken", &["1234", "3.5", "12000"]);
    assert!(texts(&index_of(&["Es sind 3,5 ml."]), "5").is_empty());
}

#[test]
fn the_title_the_headings_and_the_file_name_count() {
    let markdown = "# Maschinen\n\n## Ladewagen\n\n### Reifen\n\nDrei Bar genügen.";
    let segments = vec![segment(1, "werkstatt/Unterhalt_2026.md", markdown)];
    let index = Index::new(segments, &HashSet::new()).unwrap();
    for query in ["Maschine", "Ladewagen", "Reifen", "Werkstatt", "Unterhalt"] {
        assert_eq!(texts(&index, query), ["Drei Bar genügen."], "{query}");
    }
    assert!(texts(&index, "md").is_empty());
}

#[test]
fn words_in_one_sentence_beat_the_same_words_apart() {
    let together = "Der Zaun ist neu. Die Pumpe steht im Keller.";
    let index = index_of(&[together, "Die Pumpe ist neu. Der Zaun steht im Keller."]);
    assert_eq!(texts(&index, "Pumpe Keller")[0], together);
}

#[test]
fn a_query_is_never_syntax() {
    assert_finds(
        "Das Heu ist trocken.",
        &["-Heu", "text:Heu", "\"Heu", "Heu AND (Zebra", "Heu*~^"],
    );
    let index = index_of(&["Das Heu ist trocken."]);
    for query in ["", "*", "der die das", "\0"] {
        assert!(texts(&index, query).is_empty());
    }
}

#[test]
fn a_smaller_limit_gives_the_start_of_the_same_list() {
    let notes: Vec<String> = (0..40).map(|n| format!("Heu {}", "Stroh ".repeat(n % 7))).collect();
    let index = index_of(&notes.iter().map(String::as_str).collect::<Vec<_>>());
    let all = index.search("Heu Stroh", 50).unwrap();
    assert_eq!(all.len(), 40);
    assert!(all.is_sorted_by(|a, b| a.score >= b.score));
    for limit in [0, 1, 5, 20] {
        assert_eq!(index.search("Heu Stroh", limit).unwrap(), all[..limit]);
    }
}

#[test]
fn a_verb_finds_its_forms_with_other_vowels() {
    assert_finds("Der Zins wird abgezogen.", &["abziehen"]);
    assert_finds("Das Heu wird abgegeben.", &["abgeben", "abzugeben"]);
    assert_finds("Die Entnahme ist gratis.", &["entnehmen", "entnommen"]);
}

#[test]
fn a_word_finds_one_that_only_ends_otherwise() {
    assert_finds("Die Kalibrierung ist fällig.", &["Kalibration"]);
    assert!(texts(&index_of(&["Die Kontrolle ist fällig."]), "Kontroverse").is_empty());
}

#[test]
fn words_of_one_sort_find_the_sort_but_not_each_other() {
    let index = index_of(&["Die Zwiebeln sind reif.", "Das Gemüse ist reif."]);
    assert_eq!(texts(&index, "Salat"), ["Das Gemüse ist reif."]);
}

#[test]
fn a_short_unknown_stem_is_not_found_at_the_start_of_another_word() {
    assert!(texts(&index_of(&["Die Seriosität ist wichtig."]), "Serien").is_empty());
}

#[test]
fn an_everyday_word_finds_the_official_one_after_itself() {
    assert_finds("Die Schlachtung ist im Mai.", &["metzgen", "Metzger"]);
    let index = index_of(&["Die Kennzeichnung fehlt.", "Die Ohrmarke fehlt."]);
    assert_eq!(texts(&index, "Ohrmarke")[0], "Die Ohrmarke fehlt.");
}

#[test]
fn a_slip_in_a_listed_word_finds_its_synonym() {
    assert_finds("Die Equiden stehen draussen.", &["Pfred"]);
}

#[test]
fn a_part_is_found_wherever_it_stands_in_a_large_vocabulary() {
    let letter = |number: usize| char::from(b'b' + (number % 3) as u8);
    let word = |n| format!("{}o{}", letter(n).to_string().repeat(n % 17 + 2), letter(n / 17));
    let notes: Vec<String> = (0..40).map(|n| format!("## {n}\n\n{}kompressor", word(n))).collect();
    assert_eq!(texts(&index_of(&[&notes.join("\n\n")]), "Kompressor").len(), 40);
}
