//! One way for every question: tables, papers, the law and the agenda. The day is 15 January 2027.

use serde_json::{Value, json};

use super::{HERD, answer, farm_with};
use crate::harness::{Farm, World, column, text};

const MACHINES: &str = "Gerät;Betriebsstunden;nächste Prüfung\nTraktor;3876;20.01.2027\nHoflader;1200;05.01.2027\nMäher;100;15.06.2028\n";
const INVOICES: &str = "Datum;Lieferant;Was;Betrag CHF;fällig;bezahlt am
01.12.2026;Mühle Tal;Futter;4517.90;31.12.2026;
02.12.2026;Garage Berg;Pneus;800.00;02.01.2027;20.12.2026
";
const LETTER: &str =
    "# Entscheid\n\nDatum: 10.01.2027\n\nEinsprache kann bis zum 22. Januar 2027 erhoben werden.";
const VISIT: &str = "# Besuch\n\nDie Nachkontrolle von Flora ist am 21.01.2027.\n\nDie Klauen schneidet Herr Zemp zweimal im Jahr.";
const CONTRACT: &str = "# Pachtvertrag\n\nDie Kündigungsfrist der Pacht beträgt 18 Monate.";
const LAW: &str = "# Bundesgesetz über die Pacht\n\n## Art. 18 Tod\n\nDie Kündigungsfrist der Pacht beträgt sechs Monate.";

async fn farm() -> (World, Farm) {
    let files = [
        ("tiere.csv", HERD),
        ("maschinen.csv", MACHINES),
        ("rechnungen.csv", INVOICES),
        ("entscheid.md", LETTER),
        ("besuch.md", VISIT),
        ("vertrag.md", CONTRACT),
    ];
    farm_with(&files).await
}

#[tokio::test]
async fn the_agenda_has_invoices_columns_and_letters_and_keeps_its_ids() {
    let (_world, farm) = farm().await;

    let items = farm.agent.get("/agenda").await.ok()["items"].take();

    assert_eq!(
        column(&items, "day"),
        ["2026-12-31", "2027-01-05", "2027-01-20", "2027-01-21", "2027-01-22"],
        "{items}"
    );
    assert_eq!(column(&items, "kind"), ["payable", "table", "table", "paper", "paper"]);
    assert_eq!([&items[1]["overdue"], &items[2]["overdue"]], [true, false]);
    assert_eq!(items[4]["source"]["file_name"], "entscheid.md");
    let overdue = answer(&farm.agent, "ist etwas überfällig").await;
    assert!(
        overdue.contains("4'517.90") && overdue.contains("Hoflader") && !overdue.contains("Pneus"),
        "{overdue}"
    );
    assert!(answer(&farm.agent, "Was steht nächste Woche an?").await.contains("Einsprache"));

    farm.owner.upload("maschinen.csv", &MACHINES.replace("20.01.", "25.01.")).await;
    let moved = farm.agent.get("/agenda?from=2027-01-25&to=2027-01-25").await.ok();
    assert_eq!(column(&moved["items"], "id"), [text(&items[2]["id"])]);
    farm.agent.get("/agenda?from=2027-02-01&to=2027-01-01").await.problem(400, "invalid_request");
}

#[tokio::test]
async fn the_agenda_and_a_refusal_hold_only_what_the_token_may_read() {
    let (_world, farm) = farm().await;
    let token = async |scopes: Value| farm.owner.create_token(json!({"scopes": scopes})).await.1;
    let (of_papers, of_letters) = (
        token(json!(["ask", "documents.read"])).await,
        token(json!(["ask", "letters.read"])).await,
    );

    assert_eq!(column(&of_letters.get("/agenda").await.ok()["items"], "kind"), ["payable"]);
    let mut seen = of_papers.get("/agenda").await.ok().to_string();
    for question in ["Was ist überfällig?", "Wann liefert die Mühle Tal Futter?"] {
        seen += &of_papers.ask(question).await.ok().to_string();
    }
    assert!(seen.contains("Hoflader") && !seen.contains("517"), "{seen}");
}

#[tokio::test]
async fn a_cows_name_hides_no_note_and_no_law_the_farms_contract() {
    let (world, farm) = farm().await;
    world.share("pachtgesetz.md", LAW).await;

    assert!(
        answer(&farm.agent, "wann ist die Nachkontrolle von Flora").await.contains("21.01.2027")
    );
    let beside_shared_law = answer(&farm.agent, "Kündigungsfrist Pacht").await;
    farm.owner.upload("gesetz.md", LAW).await;
    for told in [beside_shared_law, answer(&farm.agent, "Kündigungsfrist Pacht").await] {
        assert!(told.contains("18 Monate") && !told.contains("sechs"), "{told}");
    }
    let shared = farm.agent.get("/search?q=Pacht&origin=knowledge_base").await.ok();
    assert_eq!(column(&shared["items"], "file_name"), ["pachtgesetz.md"]);
    let one = farm
        .agent
        .get("/search?q=Pacht")
        .query("document", &text(&shared["items"][0]["document_id"]))
        .await
        .ok();
    assert_eq!(one["items"][0]["text"], shared["items"][0]["text"]);
    assert_eq!(column(&one["items"], "file_name"), ["pachtgesetz.md"]);
}

#[tokio::test]
async fn a_farms_own_column_is_asked_and_a_refusal_is_free_and_names_the_nearest() {
    let (_world, farm) = farm().await;
    assert!(
        answer(&farm.agent, "Welches Gerät hat die meisten Betriebsstunden?")
            .await
            .starts_with("Traktor")
    );
    let before = farm.spent().await;

    let refusal = farm.agent.ask("Betriebsstunden vom Traktor im Gebirge").await.ok();

    assert_eq!(
        (&refusal["refused"], &refusal["nearest"][0]["file_name"]),
        (&json!(true), &json!("maschinen.csv"))
    );
    assert_eq!(farm.spent().await, before);
}

#[tokio::test]
async fn a_report_takes_a_topic_and_is_refunded_without_an_answer() {
    let (world, farm) = farm().await;
    let report = async |question: &str| {
        let started = farm.agent.research(question).await.ok();
        world.research(&world.take_research_messages().await, None).await;
        farm.agent.poll(&started).await
    };

    assert!(text(&report("Bericht über meine Kühe").await["report"]).contains("Flora"));
    let both = text(&report("Flora").await["report"]);
    assert!(both.contains("Aus den Aufzeichnungen") && both.contains("Nachkontrolle"), "{both}");
    let before = farm.spent().await;
    assert_eq!(report("Wie teuer ist die Nachkontrolle?").await["status"], "failed");
    assert_eq!(farm.spent().await, before);
}

#[tokio::test]
async fn no_note_column_or_follow_up_gives_a_day_that_the_journal_overrules() {
    let journal = "Datum;Tier;Grund;Mittel;Absetzfrist Milch;Absetzfrist Fleisch\n14.01.2027;Bella;Mastitis;Euterol;10;20\n";
    let note = "# Besuch\n\nBella ist ab 17.1.2027 wieder lieferbar.";
    let list = "Kuh;Box;Tank ab;Schlachtbar ab\nBella;1;17.01.2027;18.01.2027\nZoé;2;;\n";
    let (_world, farm) = farm_with(&[
        ("tiere.csv", HERD),
        ("journal.csv", journal),
        ("besuch.md", note),
        ("boxen.csv", list),
    ])
    .await;

    for question in [
        "Darf ich Bella am 18.1. wieder melken?",
        "Wie viel Milch von Bella darf ich abliefern?",
        "Wann kommt Bella in den Tank?",
        "Darf die Milch von Berta in den Tank?",
    ] {
        let reply = farm.agent.ask(question).await.ok();
        assert!(
            reply["refused"] == true || text(&reply["answer"]).contains("gesperrt bis"),
            "{question}: {reply}"
        );
    }
    assert_eq!(
        column(&farm.agent.get("/agenda").await.ok()["items"], "kind"),
        ["release", "release"]
    );

    let earlier = farm.agent.ask("Ist die Milch von Flora frei?").await.ok();
    let follow_up =
        json!({"question": "Und die von Belinda?", "previous_message_id": earlier["message_id"]});
    assert_eq!(farm.agent.post("/chat/ask", follow_up).await.ok()["refused"], true);
    assert!(
        answer(&farm.agent, "Ist die Milch von Zoé und Belinda frei?")
            .await
            .starts_with("Kein Tier heisst «Belinda»")
    );
}

#[tokio::test]
async fn a_follow_up_never_gets_another_drugs_period() {
    let note = "# Apotheke\n\n## Euterol\n\nEuterol ist ein Trockensteller.\n\n## Wurmex\n\nDie Wartezeit beträgt 15 Tage.";
    let (_world, farm) = farm_with(&[("apotheke.md", note)]).await;
    let earlier = farm.agent.ask("Was ist Euterol?").await.ok();
    assert_eq!(earlier["refused"], false);

    let follow_up = json!({"question": "Und wie lange ist die Wartezeit?", "previous_message_id": earlier["message_id"]});

    assert_eq!(farm.agent.post("/chat/ask", follow_up).await.ok()["refused"], true);
    assert_eq!(farm.agent.ask("Sperrzeit Euterol").await.ok()["refused"], true);
}

#[tokio::test]
async fn a_stock_is_held_against_its_minimum() {
    let stock =
        "Artikel;vorhanden;Mindestbestand\nEierkartons;40;100\nSalzstein;6;2\nMilchfilter;300;50\n";
    let (_world, farm) = farm_with(&[("lager.csv", stock)]).await;

    let said = answer(&farm.agent, "Was ist unter dem Mindestbestand?").await;

    assert!(said.contains("Eierkartons") && !said.contains("Salzstein"), "{said}");
}

#[tokio::test]
async fn days_share_their_month_and_a_follow_up_goes_back_by_one() {
    let sales = "Datum;Umsatz Fr.\n03.11.2026;110\n03.12.2026;200\n05.12.2026;350\n09.12.2026;420\n14.12.2026;90\n";
    let (_world, farm) = farm_with(&[("laden.csv", sales)]).await;

    let said = answer(&farm.agent, "Wie viel Umsatz vom 4. bis 10. Dezember?").await;
    assert!(said.contains("770"), "{said}");

    let earlier = farm.agent.ask("Wie viel Umsatz im Dezember?").await.ok();
    let follow_up =
        json!({"question": "Und im Monat davor?", "previous_message_id": earlier["message_id"]});
    let said = text(&farm.agent.post("/chat/ask", follow_up).await.ok()["answer"]);
    assert!(said.contains("110") && !said.contains("350"), "{said}");
}

#[tokio::test]
async fn a_herds_column_of_terms_is_of_calvings_and_a_state_is_told_as_it_is() {
    let herd = "Name;Ohrmarke;Kategorie;Anz. Kalbungen;Termin;Befund\nBella;CH 120.1234.5678.9;Kuh;3;27.01.2027;trächtig\nFlora;CH 120.1234.4150.1;Kuh;2;;leer\n";
    let (_world, farm) = farm_with(&[("tiere.csv", herd)]).await;

    assert_eq!(column(&farm.agent.get("/agenda").await.ok()["items"], "kind"), ["calving"]);
    assert!(answer(&farm.agent, "wann kalbt bella").await.contains("27.01.2027"));
    let said = answer(&farm.agent, "Ist Flora trächtig?").await;
    assert!(said.contains("leer"), "{said}");
}

#[tokio::test]
async fn rows_that_mention_a_thing_are_not_counted_in_its_place() {
    let invoices = format!("{INVOICES}03.12.2026;Zemp;Klauen 33 Kühe;660.00;02.01.2027;\n");
    let (_world, farm) = farm_with(&[("rechnungen.csv", &invoices)]).await;

    let reply = farm.agent.ask("Wie viele Kühe?").await.ok();

    assert_eq!(reply["refused"], true, "{reply}");
}

#[tokio::test]
async fn a_diarys_line_is_quoted_without_its_neighbours() {
    let diary = "12.1. Hoflader beim Mechaniker, Schlauch am Hubarm\n13.1. Viehwaage an Toni ausgelehnt bis Ende Monat\n14.1. Stroh bestellt, zwei Fuder kommen am Montag\n";
    let (_world, farm) = farm_with(&[("zettel.txt", diary)]).await;

    let said = answer(&farm.agent, "An wen ist die Viehwaage ausgelehnt?").await;

    assert!(said.contains("Toni") && !said.contains("Stroh"), "{said}");
}

#[tokio::test]
async fn what_must_be_paid_by_a_day_goes_by_its_deadline() {
    let invoices = format!(
        "{INVOICES}03.01.2027;Zemp;Klauen;660.00;02.03.2027;\n04.01.2027;Landi;Salz;75.00;12.02.2027;\n"
    );
    let (_world, farm) = farm_with(&[("rechnungen.csv", &invoices)]).await;

    let said = answer(&farm.agent, "Welche Rechnungen muss ich bis Mitte Februar zahlen?").await;

    assert!(said.contains("Landi") && said.contains("Mühle") && !said.contains("Zemp"), "{said}");
}

#[tokio::test]
async fn a_column_of_trades_is_known_by_a_few_of_them() {
    let trades =
        "Tierärztin Besamer Klauenpfleger Senn Dachdecker Imker Förster Kaminfeger".split(' ');
    let names = "Caduff Luzi Walli Gujan Flütsch Egli Roffler Thöny".split(' ');
    let rows = names
        .zip(trades)
        .zip(10..)
        .map(|((name, trade), at)| format!("{name};{trade};079 555 33 {at}\n"));
    let list = format!("Wer;Wofür;Natel\n{}", String::from_iter(rows));
    let (_world, farm) = farm_with(&[("telefonliste.csv", &list)]).await;

    assert!(answer(&farm.agent, "nummer tierarzt").await.contains("079 555 33 10"));
    assert!(answer(&farm.agent, "nummer imker").await.contains("079 555 33 15"));
}
