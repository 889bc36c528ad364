use super::{found, markdown, office, reading};

const STYLES: &str = r#"<styles>
    <style styleId="berschrift1"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
    <style styleId="Eigene"><name val="Eigene"/><basedOn val="Zweite"/></style>
    <style styleId="Zweite"><name val="Zweite"/><pPr><outlineLvl val="1"/></pPr></style>
    <style styleId="Verzeichnis1"><name val="toc 1"/></style></styles>"#;
const NUMBERING: &str = r#"<numbering><abstractNum abstractNumId="0">
    <lvl ilvl="0"><start val="1"/><numFmt val="decimal"/><lvlText val="Art. %1"/></lvl>
    <lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%2."/></lvl>
    <lvl ilvl="2"><start val="1"/><numFmt val="upperRoman"/><lvlText val="%1.%3"/></lvl></abstractNum>
    <num numId="1"><abstractNumId val="0"/></num>
    <num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="1"><startOverride val="5"/></lvlOverride></num>
    </numbering>"#;
const FOOTNOTES: &str =
    r#"<footnotes><footnote id="7"><p><r><t>Ohne Kälber.</t></r></p></footnote></footnotes>"#;

fn docx(body: &str) -> Vec<u8> {
    let document = format!(r#"<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>"#);
    office(&[
        ("word/document.xml", &document),
        ("word/styles.xml", STYLES),
        ("word/numbering.xml", NUMBERING),
        ("word/footnotes.xml", FOOTNOTES),
    ])
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>")
}

fn item(list: u8, depth: u8, text: &str) -> String {
    paragraph(&format!(r#"<numPr><ilvl val="{depth}"/><numId val="{list}"/></numPr>"#), text)
}

#[tokio::test]
async fn headings_and_items_have_the_numbers_that_word_shows() {
    let styled = |style, text| paragraph(&format!(r#"<pStyle val="{style}"/>"#), text);
    let body = [
        styled("Verzeichnis1", "Futter 1"),
        styled("berschrift1", "Futter"),
        item(1, 1, "Heu") + &item(1, 2, "Emd") + &item(1, 1, "Mais"),
        styled("berschrift1", "Wasser") + &styled("Eigene", "Tränken"),
        item(1, 1, "Trog") + &item(2, 1, "Fass") + &item(2, 1, "Bach"),
    ];
    let expected = "# Art. 1 Futter\na. Heu\n1.I Emd\nb. Mais\n# Art. 2 Wasser\n## Tränken\na. Trog\ne. Fass\nf. Bach";
    assert_eq!(markdown("vertrag.txt", &docx(&body.concat())).await, expected);
}

#[tokio::test]
async fn deleted_hidden_and_struck_out_text_is_left_out() {
    let body = r#"<p><pPr><rPr><del/></rPr></pPr><r><t>Die Frist </t></r></p>
        <p><r><t>beträgt </t></r><del><r><delText>3</delText></r></del><ins><r><t>5</t></r></ins>
        <moveFrom><r><t>0</t></r></moveFrom><r><rPr><vanish/></rPr><t>1</t></r>
        <r><rPr><strike/></rPr><t> Wochen</t></r><r><instrText>REF Frist</instrText></r>
        <r><rPr><strike val="0"/></rPr><t> Tage.</t></r></p>"#;
    assert_eq!(markdown("a.docx", &docx(body)).await, "Die Frist beträgt 5 Tage.");
}

#[tokio::test]
async fn a_footnote_and_a_power_do_not_join_their_numbers() {
    let body = r#"<p><r><t>Platz für 15</t></r><r><footnoteReference id="7"/></r><r><t> auf 90 m</t></r>
        <r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></p>"#;
    assert_eq!(
        markdown("a.docx", &docx(body)).await,
        "Platz für 15 [1] auf 90 m²\n[1] Ohne Kälber."
    );
}

#[tokio::test]
async fn text_that_looks_like_markup_stays_text() {
    let text = "# 2*5 ml *oder* _3_ &lt;b&gt; &amp;amp; [a](b) | `c` \\";
    let expected = "# 2*5 ml *oder* _3_ <b> &amp; [a](b) | `c` \\";
    assert_eq!(found("a.docx", &docx(&paragraph("", text)), "ml").await.1, expected);
}

#[tokio::test]
async fn a_merged_cell_belongs_to_each_of_its_rows() {
    let cell = |merge, text| format!("<tc><tcPr>{merge}</tcPr>{}</tc>", paragraph("", text));
    let rows = [
        format!("<trPr><tblHeader/></trPr>{}{}", cell("", "Kuh"), cell("", "Mittel")),
        cell(r#"<vMerge val="restart"/>"#, "Bella") + &cell("", "Euterfit"),
        format!("<trPr><del/></trPr>{}{}", cell("", "Gina"), cell("", "Zinkol")),
        cell("<vMerge/>", "") + &cell("", "Wurmex"),
    ];
    let file = docx(&format!("<tbl><tr>{}</tr></tbl>", rows.join("</tr><tr>")));
    let expected = "- Kuh: Bella; Mittel: Euterfit\n- Kuh: Bella; Mittel: Wurmex";
    assert_eq!(found("a.docx", &file, "Wurmex").await.1, expected);
}

#[tokio::test]
async fn a_symbol_font_keeps_its_units_and_its_ticks() {
    let expected = "Selen: Kälber erhalten 50 µg pro Tag.\nJod: Kälber erhalten 80 µg pro Tag.\n\
        Kobalt: Kälber erhalten 20 µg pro Tag.\nDie Milch lagert bei ≤ 6 °C.\nKolostrum: ≥ 3 Liter, ± 0,5.\n\
        ☑ Weidegang ☐ Anbindestall\n✓ Laufhof ✗ Kuhtrainer\n☑ Bio ☐ IP";
    assert_eq!(markdown("a.docx", include_bytes!("files/spurenelemente.docx")).await, expected);
}

#[tokio::test]
async fn the_figures_of_an_equation_do_not_run_together() {
    let t = |text: &str| format!("<r><t>{text}</t></r>");
    let equations = [
        format!("<sSup><e>{}</e><sup>{}</sup></sSup>", t("10"), t("5")),
        format!("{}<f><num>{}</num><den>{}</den></f>", t("1"), t("1"), t("2")),
        format!("<f><num>{}</num><den>{}</den></f>", t("a+2"), t("30")),
        format!("<rad><deg>{}</deg><e>{}</e></rad>", t("3"), t("27")),
        format!("<sSub><e>{}</e><sub>{}</sub></sSub>", t("B"), t("12")),
    ];
    let body = equations.map(|equation| format!("<p><oMath>{equation}</oMath></p>")).concat();
    assert_eq!(markdown("a.docx", &docx(&body)).await, "10⁵\n1 ½\n(a+2)/30\n³√27\nB₁₂");
}

#[tokio::test]
async fn a_form_shows_what_was_chosen_and_ticked() {
    let field = |data| format!("<r><fldChar><ffData>{data}</ffData></fldChar></r>");
    let list = field(
        r#"<ddList><result val="1"/><listEntry val="Anbindestall"/><listEntry val="Laufstall"/></ddList>"#,
    );
    let tick = field("<checkBox><checked/></checkBox>");
    let body = format!("<p><r><t>Haltung: </t></r>{list}</p><p>{tick}<r><t> RAUS</t></r></p>");
    assert_eq!(markdown("a.docx", &docx(&body)).await, "Haltung: Laufstall\n☒ RAUS");
}

#[tokio::test]
async fn a_header_is_kept_without_its_page_number_and_a_chart_is_named() {
    let body = paragraph("", "Behandelt.") + "<p><r><drawing><chart/></drawing></r></p>";
    let header = r#"<hdr><p><r><t>CH 120.0000.4711.3 Seite </t></r><fldSimple instr="PAGE"><r><t>2</t></r></fldSimple></p></hdr>"#;
    let file = office(&[
        ("word/document.xml", &format!("<document><body>{body}</body></document>")),
        (
            "word/_rels/document.xml.rels",
            r#"<Relationships><Relationship Type="/header" Target="h.xml"/></Relationships>"#,
        ),
        ("word/h.xml", header),
        ("docProps/core.xml", "<coreProperties><title>Blatt für Bella</title></coreProperties>"),
    ]);
    let read = reading("a.docx", &file).await;
    assert_eq!(read.markdown, "CH 120.0000.4711.3\nBehandelt.");
    assert_eq!(read.warnings, ["Charts and diagrams were not read."]);
    assert_eq!(read.title.unwrap(), "Blatt für Bella");
}
