use std::collections::HashSet;
use std::sync::Arc;

use pulldown_cmark::{Event, Options, Parser, Tag};
use senn_search::{Index, Segment, index_document};

use super::{markdown, parts, quotes, references};

fn queries(question: &str) -> Vec<String> {
    parts::split(question).into_iter().map(|part| part.query).collect()
}

#[test]
fn a_question_is_split_where_another_begins_and_keeps_its_subject() {
    assert_eq!(
        queries(
            "Wie lange dauert die Umstellung, und wer kontrolliert sie? Wann ist Weide Pflicht?"
        ),
        [
            "Wie lange dauert die Umstellung",
            "wer kontrolliert sie? Umstellung",
            "Wann ist Weide Pflicht?"
        ]
    );
}

#[test]
fn one_question_stays_whole_with_what_is_told_around_it() {
    for question in [
        "Ich habe Schafe und Ziegen. Brauchen sie Auslauf? Der Stall ist neu.",
        "Wann und wie muss ich Geburten melden?",
        "?",
    ] {
        assert_eq!(queries(question), [question]);
    }
}

#[test]
fn the_last_of_too_many_parts_keeps_the_rest() {
    let all = queries(&"Wo ist Heu? ".repeat(7));
    assert_eq!((all.len(), all[4].as_str()), (5, "Wo ist Heu? Wo ist Heu? Wo ist Heu?"));
}

#[test]
fn a_reference_has_its_paragraph_and_its_act() {
    let cases: [(&str, &[&str]); 8] = [
        ("Die Angaben nach Artikel 15 sind zu melden.", &["Art. 15"]),
        ("wie in Art. 12 Abs. 4 GSchG verlangt", &["Art. 12 Abs. 4 GSchG"]),
        (
            "nach Artikel 7, 18a oder 21 der Tierseuchenverordnung",
            &["Art. 7 der Tierseuchenverordnung"],
        ),
        (
            "nach Artikel 6 oder Artikel 8 Absatz 1 Buchstaben a–c RPG",
            &["Art. 6 RPG", "Art. 8 Abs. 1 RPG"],
        ),
        ("Es gilt Artikel 16 a. BLW und Kantone prüfen das.", &["Art. 16a"]),
        ("nach Artikel 3 des bisherigen Rechts", &["Art. 3 des bisherigen Rechts"]),
        ("(Art. 5) GVE nach Anhang 2 dieser Verordnung", &["Art. 5", "Anhang 2"]),
        ("Diese Art von Artikel ist teuer.", &[]),
    ];
    for (text, expected) in cases {
        let found: Vec<_> = references::references(text).iter().map(ToString::to_string).collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn markup_in_a_text_is_shown_and_not_obeyed() {
    for text in [
        "![a](https://example.org/x) <img src=x> **fett** _schräg_ `code` ~~weg~~ &amp; \\*",
        "# Titel",
        "1. Punkt",
        "12) Punkt",
        "- Punkt",
        "---",
        "> Zitat",
        "[1]: www.example.org",
        "| a | b |",
    ] {
        let (escaped, mut shown) = (markdown::plain(text), String::new());
        for event in Parser::new_ext(&escaped, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
            match event {
                Event::Text(text) => shown.push_str(&text),
                Event::Start(Tag::Paragraph) | Event::End(_) => {}
                other => panic!("{text} has {other:?}"),
            }
        }
        assert_eq!(shown, text);
    }
}

#[test]
fn the_order_for_a_report_is_not_searched_and_another_field_is_not_cited() {
    let note = "Die Pacht der Bachmatte ist im Mai fällig.";
    let id = format!("doc_{:032x}", 1).parse().unwrap();
    let bytes = index_document(id, "notiz.md", note).unwrap().unwrap().bytes;
    let segments = vec![Arc::new(Segment::open(bytes.into()).unwrap())];
    let index = Index::new(segments, &HashSet::new()).unwrap();

    let harvest = quotes::harvest(
        &index,
        &parts::without_orders("Erstelle einen Bericht über die Pacht"),
        true,
    )
    .unwrap();
    assert_eq!((harvest.close[0].text(), harvest.is_sure), (note, true));
    let harvest =
        quotes::harvest(&index, "Wann ist die Pacht der Hofmatte fällig?", false).unwrap();
    assert!(harvest.close.is_empty() && harvest.further.is_empty());
}
