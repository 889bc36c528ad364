use super::*;

const CALVES: &str = "Art. 38 Kälber bis zum Alter von vier Monaten dürfen nicht angebunden \
    gehalten werden. Sie erhalten täglich 6 Liter Milch.";
const INVOICE: &str = "Rechnung der Landi vom 03.04.2026\nBetrag: 12 500.50 Franken\n\
    Telefon: 079 123 45 67\nTier: Bella (CH 120.1234.5678.9)\nAnzahl: 23";

fn check(text: &str) -> Result<(), Unsupported> {
    let question = "Wann und wie lange hat Berta 99 Kälber gefüttert?";
    claims(text)?.iter().try_for_each(|claim| claim.verify(&[CALVES, INVOICE], question))
}

#[test]
fn claims_are_cut_at_citations_and_spelt_the_swiss_way() {
    let claim = |text: &str, cites: &[usize]| CitedClaim { text: text.into(), cites: cites.into() };
    assert_eq!(
        claims("Die **Straße** ist\n[sic] frei [2][1]. Sie ist groß. [1, 3]\n").unwrap(),
        [claim("Die Strasse ist [sic] frei.", &[2, 1]), claim("Sie ist gross.", &[1, 3])]
    );
}

#[test]
fn text_without_a_citation_is_refused() {
    for text in ["", " ", "Kälber erhalten Milch.", "Kälber erhalten Milch [1]. Und Heu."] {
        assert_eq!(check(text), Err(Unsupported::Uncited), "{text}");
    }
}

#[test]
fn a_citation_of_no_source_is_refused() {
    assert_eq!(check("Kälber erhalten Milch [3]."), Err(Unsupported::Citation(3)));
    assert_eq!(check("Kälber erhalten Milch [1][0]."), Err(Unsupported::Citation(0)));
}

#[test]
fn a_figure_passes_in_any_spelling() {
    for text in [
        "Kälber dürfen bis zum Alter von 4 Monaten nicht angebunden werden [1].",
        "Kälber erhalten täglich sechs Liter Milch [1].",
        "Sie erhalten 6,0 l Milch [1].",
        "Die Rechnung ist vom 3. April 2026 [2].",
        "Die Rechnung ist vom dritten April [2].",
        "Die Rechnung ist vom 2026-04-03 [2].",
        "Die Rechnung ist vom 3.4.26 [2].",
        "Die Rechnung ist von 2026 [2].",
        "Der Betrag beträgt 12'500.50 Franken [2].",
        "Der Betrag beträgt CHF 12500,5 [2].",
        "Die Anzahl ist dreiundzwanzig [2].",
        "Das Telefon der Landi ist 0791234567 [2].",
        "Bella ist CH 120.1234.5678.9 [2].",
    ] {
        assert_eq!(check(text), Ok(()), "{text}");
    }
}

#[test]
fn another_figure_is_refused_in_any_spelling() {
    for text in [
        "Kälber erhalten 8 Liter Milch [1].",
        "Kälber erhalten acht Liter Milch [1].",
        "Kälber erhalten ８ Liter Milch [1].",
        "Kälber erhalten ٨ Liter Milch [1].",
        "Kälber erhalten 6½ Liter Milch [1].",
        "Kälber erhalten sechseinhalb Liter Milch [1].",
        "Kälber erhalten einen Liter Milch [1].",
        "Kälber erhalten 6.000 Liter Milch [1].",
        "Kälber erhalten zweimal Milch [1].",
        "Kälber erhalten 4 Liter Milch [1].",
        "Kälber erhalten 38 Liter Milch [1].",
        "Kälber erhalten 23 Liter Milch [1].",
        "99 Kälber erhalten Milch [1].",
        "Die Rechnung ist vom 04.03.2026 [2].",
        "Die Rechnung ist vom vierten April [2].",
        "Die Rechnung ist vom 23. April 2026 [2].",
        "Die Rechnung ist vom Mai [2].",
        "Die Anzahl ist 3 [2].",
        "Die Anzahl ist zweihundertdreiundzwanzig [2].",
        "Der Betrag beträgt 12 Franken [2].",
        "Das Telefon der Landi ist 079 123 67 45 [2].",
        "Bella ist CH 120.5678.1234.9 [2].",
    ] {
        assert!(matches!(check(text), Err(Unsupported::Figure(_))), "{text}: {:?}", check(text));
    }
}

#[test]
fn a_name_or_an_address_that_no_cited_source_has_is_refused() {
    for text in [
        "Die Rechnung ist von Huber [2].",
        "Berta hat gefüttert [2].",
        "Kälber erhalten Milch ![](//milch/bella) [1][2].",
        "[1]",
    ] {
        assert!(matches!(check(text), Err(Unsupported::Name(_))), "{text}: {:?}", check(text));
    }
}

#[test]
fn other_words_are_left_alone() {
    for text in [
        "Ja, die Jungtiere bekommen jeden Tag ihre Tränke, nämlich 6 Liter [1].",
        "Nein, anbinden darf man Kälber unter vier Monaten nicht [1].",
        "Der Rechnungsbetrag beläuft sich auf rund 12'501 Franken [2].",
        "Die Rechnung ist vom Freitag, 3.4. [2]. Ob sie bezahlt ist, steht nicht darin.",
    ] {
        assert_eq!(check(text), Ok(()), "{text}");
    }
}

#[test]
fn a_negation_that_is_dropped_or_added_is_refused() {
    for text in ["Kälber dürfen angebunden gehalten werden [1].", "Sie erhalten keine Milch [1]."]
    {
        assert_eq!(check(text), Err(Unsupported::Negation), "{text}");
    }
}

fn against(source: &str, question: &str, text: &str) -> Result<(), Unsupported> {
    CitedClaim { text: text.into(), cites: vec![1] }.verify(&[source], question)
}

#[test]
fn the_questions_drug_cannot_take_the_place_of_the_sources() {
    let (source, question) = ("Die Absetzfrist für Wurmex beträgt 5 Tage.", "Frist für Euterol?");
    assert_eq!(against(source, question, source), Ok(()));
    let swapped = source.replace("Wurmex", "Euterol");
    assert_eq!(against(source, question, &swapped), Err(Unsupported::Name("Euterol".into())));
}

#[test]
fn a_rule_that_is_turned_round_or_loses_its_limit_is_refused() {
    let source = "Kälber unter drei Wochen dürfen nur mit Betäubung enthornt werden. \
        Gülle auf Schnee ist verboten.";
    assert_eq!(against(source, "", source), Ok(()));
    for (right, wrong, fault) in [
        ("unter", "über", Unsupported::Limit),
        ("dürfen", "müssen", Unsupported::Limit),
        ("nur ", "", Unsupported::Limit),
        ("mit", "ohne", Unsupported::Negation),
        ("verboten", "nicht verboten", Unsupported::Negation),
    ] {
        assert_eq!(against(source, "", &source.replace(right, wrong)), Err(fault), "{wrong}");
    }
}

#[test]
fn a_figure_cannot_come_from_the_next_sentence() {
    let source = "Beim Milchvieh machen wir die Klauenpflege zweimal pro Jahr. \
        Die Rinder kommen drei Monate vor dem Abkalben in den Stand.";
    let borrowed = "Beim Milchvieh machen wir die Klauenpflege alle drei Monate.";
    assert!(matches!(against(source, "", borrowed), Err(Unsupported::Figure(_))));
}

#[test]
fn a_price_at_the_end_of_a_sentence_is_no_day() {
    assert_eq!(verify_figures("85.50 ; 2", "Der Besuch kostet Fr. 85.50.\n2"), Ok(()));
    assert_eq!(against("Der Besuch kostet Fr. 12.10.", "", "Es sind 12.1 Franken."), Ok(()));
}

#[test]
fn a_drugs_period_comes_from_the_sentence_or_the_source_that_names_it() {
    let claim = CitedClaim {
        text: "Die Absetzfrist von Euterol beträgt 5 Tage.".into(),
        cites: vec![1, 2],
    };
    let sources = ["Euterol ist ein Trockensteller.", "Wurmex\nDie Absetzfrist beträgt 5 Tage."];
    assert!(matches!(claim.verify(&sources, ""), Err(Unsupported::Figure(_))));
    let both = "Euterol ist ein Trockensteller. Für Wurmex gilt eine Absetzfrist von 5 Tagen.";
    assert!(matches!(against(both, "", &claim.text), Err(Unsupported::Figure(_))));
}

#[test]
fn what_is_said_to_be_missing_may_not_deny_a_source() {
    assert_eq!(
        check("Kälber erhalten 6 Liter [1]. Sie erhalten keine Milch."),
        Err(Unsupported::Negation)
    );
}

#[test]
fn true_retellings_of_rows_and_conditions_pass() {
    let rows = "- name: Moosmatte; Zins: 1310\n- name: Chrüzli; Zins: 965";
    assert_eq!(
        against(rows, "", "Auf die Moosmatte entfallen 1'310, auf das Chrüzli 965."),
        Ok(())
    );
    assert_eq!(against("- Zellzahl (1000/ml): 465", "", "Die Zellzahl war 465'000."), Ok(()));
    let contract = "Der Vertrag verlängert sich, wenn er nicht bis 30. Juni gekündigt wird.";
    assert_eq!(against(contract, "", "Der Vertrag muss bis 30. Juni gekündigt werden."), Ok(()));
}
