use senn_core::Collection;
use senn_records::Farm;

use crate::farm::{ask, refusal, table, whole, without};

#[test]
fn a_condition_that_is_not_understood_is_refused_by_its_word() {
    assert!(refusal(&whole(), "Wie viele Kühe sind trächtig?").contains("«trächtig»"));
    assert!(refusal(&whole(), "Welche Ohrmarke hat Bela?").contains("«Bela»"));
    for question in [
        "Wie viel Milch gibt Bella pro Tag?",
        "Wo war Bella am 3.3.2026?",
        "Wann wurde meine Rechnung bezahlt?",
    ] {
        refusal(&whole(), question);
    }
}

#[test]
fn wishes_to_write_or_send_are_refused() {
    for wish in [
        "Lösche den Kontakt Mia Kunz",
        "Bella ist verkauft",
        "Behandlung für Nella erfassen",
        "schick dem tierarzt eine mail",
        "Erstell mir eine Rede zum Jubiläum",
    ] {
        assert!(refusal(&whole(), wish).contains("nur lesen"), "{wish}");
    }
}

#[test]
fn a_missing_scope_is_named_and_hides_whether_a_name_exists() {
    let farm = without(&[Collection::Animals]);
    for question in [
        "Wo steht {}?",
        "Welche Ohrmarke hat {}?",
        "Wann ist {} geboren?",
        "Ab wann darf ich die Milch von {} liefern?",
    ] {
        let [known, unknown] =
            ["Nella", "Zenzi"].map(|name| refusal(&farm, &question.replace("{}", name)));
        assert!(known == unknown && known.contains("animals.read"), "{question}: {known}");
    }
    assert!(refusal(&farm, "Wie viele Kühe habe ich?").contains("animals.read"));
    assert!(refusal(&farm, "Wo steht Bella?").contains("animals.read"));
    assert!(
        refusal(&without(&[Collection::WorkItems]), "Ist die Milch von Bella frei?")
            .contains("work_items.read")
    );
}

#[test]
fn no_record_answers_a_question_on_rules_advice_or_habits() {
    let empty: Farm = Collection::ALL.into_iter().map(|it| table(it, "")).collect();
    for question in [
        "Wie oft muss ich die Kühe melken?",
        "Bis wann muss ein Kalb die Ohrmarken haben?",
        "Wie viele Kühe darf ich im Laufstall halten?",
        "Wie oft Klauenpflege beim Milchvieh?",
        "Wann gehen die Rinder auf die Alp?",
        "Wann setzen wir die Kälber ab?",
        "Wo ist der Ersatzschlüssel?",
        "Was sind Ökoflächen?",
        "Wie alt wird eine Kuh?",
        "",
    ] {
        for farm in [&whole(), &empty, &Farm::default()] {
            refusal(farm, question);
        }
    }
}

#[test]
fn any_jumble_of_known_words_gets_a_reply_that_needs_no_hidden_scope() {
    let words: Vec<_> = "wie viele welche wann wo nicht ohne und oder von bis ab über ende letzten kühe Bella Lotti 5678 \
        mutter weizen ha rechnungen offen milch frei 31.12.9999 0 99999 jahre mai ch ß½ arbeiten tierarzt"
        .split_whitespace()
        .collect();
    let (whole, partial, mut random) =
        (whole(), without(&[Collection::Animals]), fastrand::Rng::with_seed(1));
    for _ in 0..600 {
        let question: Vec<_> =
            (0..random.usize(1..7)).filter_map(|_| random.choice(&words).copied()).collect();
        ask(&whole, &question.join(" "));
        let reply = format!("{:?}", ask(&partial, &question.join(" ")));
        assert!(!reply.contains("CH 120") && !reply.contains("AnimalsRead"), "{question:?}");
    }
}
