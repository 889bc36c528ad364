use super::reading;

#[tokio::test]
async fn a_title_is_the_subject_and_not_the_letterhead() {
    for (text, title) in [
        ("# Landi AG\nDorfweg 1, 6149 Fabelwil\n## Rechnung 17\nDanke.", Some("Rechnung 17")),
        (
            "# Pachtvertrag\nPächter: Sepp, 6149 Fabelwil\n## Dauer\nSechs Jahre.",
            Some("Pachtvertrag"),
        ),
        ("Heu bestellen\n#3 ist lahm", None),
    ] {
        assert_eq!(reading("a.md", text.as_bytes()).await.title.as_deref(), title);
    }
}

#[tokio::test]
async fn a_date_is_the_documents_own_and_no_birthday_deadline_or_row() {
    for (text, date) in [
        (
            "Geburtsdatum: 17.03.2009\nSursee, den 4. Mai 2026\nZahlbar bis 30.06.2026",
            Some("2026-05-04"),
        ),
        ("Rechnungsdatum: 4.5.26", Some("2026-05-04")),
        ("Bulle, le 1er août 2026", Some("2026-08-01")),
        ("04.05.2026 10:47 Kasse 2", Some("2026-05-04")),
        ("Termin:\nDienstag, 5. Mai 2026", None),
        ("| Tag | Kuh |\n|---|---|\n| 04.05.2026 | Bella |", None),
        ("Datum: 31.02.2026", None),
    ] {
        let found = reading("a.md", text.as_bytes()).await.date;
        assert_eq!(found.map(|date| date.to_string()).as_deref(), date, "{text}");
    }
}
