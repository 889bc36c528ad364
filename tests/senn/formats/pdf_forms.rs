use super::markdown;
use super::pdf_file::{pdf, pdf_with_field, text};

#[tokio::test]
async fn a_filled_field_follows_its_label() {
    let field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(vet)/V(Frau Zaugg)/Rect[150 638 300 652]>>";
    let page = text(70, 200, &["Tierärztin:", "", "Telefon:"]);
    let file = pdf_with_field(&[page], field);
    assert_eq!(markdown("a.pdf", &file).await, "¶\nTierärztin: Frau Zaugg\nTelefon:");
}

#[tokio::test]
async fn values_are_decoded_and_choices_show_their_labels_and_states() {
    let expected = "¶\nBetrieb: Fabelhof Küsnacht\nTierart: Kuh\nHaltungsform: Laufstall\nTier ist gesund: ☐ ja ☒ nein";
    assert_eq!(markdown("a.pdf", include_bytes!("files/meldung.pdf")).await, expected);
}

#[tokio::test]
async fn text_that_was_typed_onto_the_page_takes_the_place_of_the_dotted_line() {
    let typed = r"<</Type/Annot/Subtype/FreeText/Contents(80 \240)/Rect[150 638 300 652]>>";
    let file = pdf_with_field(&[text(70, 200, &["Betrag: ...................."])], typed);
    assert_eq!(markdown("a.pdf", &file).await, "¶\nBetrag: 80 €");
}

#[tokio::test]
async fn boxes_that_are_drawn_as_shapes_show_whether_they_are_crossed() {
    let boxes = "150 641 9 9 re S 220 641 9 9 re S 220 641 m 229 650 l S 220 650 m 229 641 l S\n";
    let page =
        text(70, 200, &["Mangel:"]) + boxes + &text(164, 200, &["ja"]) + &text(234, 200, &["nein"]);
    assert_eq!(markdown("a.pdf", &pdf(&[page])).await, "¶\nMangel: ☐ ja ☒ nein");
}
