use super::pdf_file::{draw, pdf, text};
use super::{found, markdown};

fn row(font: &str, top: u32, cells: &[&str]) -> String {
    let cells = (70..).step_by(130).zip(cells).filter(|(_, cell)| !cell.is_empty());
    cells.map(|(left, cell)| draw(font, 10, left, top, cell)).collect()
}

/// Each is from a left and a top to a right and a bottom.
fn rules(rules: &[[u32; 4]]) -> String {
    rules
        .iter()
        .map(|[x0, y0, x1, y1]| format!("{x0} {} m {x1} {} l S\n", 842 - y0, 842 - y1))
        .collect()
}

/// Rules around three columns of [`row`], at these heights.
fn grid(heights: &[u32]) -> String {
    let level = heights.iter().map(|y| [65, *y, 455, *y]);
    let upright = [65, 195, 325, 455].map(|x| [x, heights[0], x, heights[heights.len() - 1]]);
    rules(&Vec::from_iter(level.chain(upright)))
}

#[tokio::test]
async fn a_table_keeps_its_empty_cells_and_its_header_on_the_next_page() {
    let first = [
        row("Bold", 600, &["Mittel", "Milch", "Fleisch"]),
        text(70, 616, &["Euterfit für tro-", "ckene Kühe"])
            + &row("Plain", 616, &["", "5 Tage", "14 Tage"]),
        row("Plain", 644, &["Kalbofix", "", "28 Tage"]),
    ];
    let second = row("Plain", 200, &["Wurmex", "-", "35 Tage"])
        + &row("Plain", 216, &["Zinkol", "0 Tage", "1 Tag"]);
    let header = "| Mittel | Milch | Fleisch |\n|---|---|---|";
    let expected = format!(
        "¶\n{header}\n| Euterfit für trockene Kühe | 5 Tage | 14 Tage |\n| Kalbofix |  | 28 Tage |\n\
         ¶\n{header}\n| Wurmex | - | 35 Tage |\n| Zinkol | 0 Tage | 1 Tag |"
    );
    assert_eq!(markdown("a.pdf", &pdf(&[first.concat(), second])).await, expected);
}

#[tokio::test]
async fn a_table_that_is_drawn_by_column_is_read_by_row() {
    let page = text(70, 200, &["Kuh", "Bella", "Flora", "Gina"])
        + &text(200, 200, &["Milch", "21 kg", "30 kg", "18 kg"]);
    let expected =
        "- Kuh: Bella; Milch: 21 kg\n- Kuh: Flora; Milch: 30 kg\n- Kuh: Gina; Milch: 18 kg";
    assert_eq!(found("a.pdf", &pdf(&[page]), "Flora").await.1, expected);
}

#[tokio::test]
async fn cells_that_character_spacing_parts_are_not_glued() {
    let expected = "¶\n| Kuh | Laktation | Milch kg |\n|---|---|---|\n\
        | Bella | 3 | 7450 |\n| Fiona | 5 | 8120 |\n| Wolke | 2 | 6900 |";
    assert_eq!(markdown("a.pdf", include_bytes!("files/milch.pdf")).await, expected);
}

#[tokio::test]
async fn an_empty_cell_shifts_no_figure_with_rules_or_without() {
    let expected = "¶\n| Mittel | Milch | Fleisch | Organe |\n|---|---|---|---|\n\
        | Fabulin |  | 14 | 21 |\n| Sagomycin | 5 |  | 30 |\n| Traumazol | 4 | 9 |  |";
    assert_eq!(markdown("a.pdf", include_bytes!("files/fristen.pdf")).await, expected);

    let at_right = |top, cells: [&str; 4]| {
        let figures = cells[1..].iter().map(|cell| format!("{cell:>14}"));
        row(
            "Plain",
            top,
            &Vec::from_iter([cells[0].to_owned()].into_iter().chain(figures))
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        )
    };
    let page = row("Bold", 200, &["Mittel", "Milch", "Fleisch", "Organe"])
        + &at_right(216, ["Fabulin", "", "14", "21"])
        + &at_right(232, ["Sagomycin", "5", "", "30"])
        + &at_right(248, ["Traumazol", "4", "9", ""]);
    assert_eq!(markdown("a.pdf", &pdf(&[page])).await, expected);
}

#[tokio::test]
async fn the_next_page_has_the_header_despite_an_empty_column_or_a_late_title() {
    let files: [(&[u8], &str); 3] = [
        (include_bytes!("files/kontrolle.pdf"), "60"),
        (include_bytes!("files/leere-spalte.pdf"), ""),
        (include_bytes!("files/titel-zuletzt.pdf"), "60"),
    ];
    for (file, slurry) in files {
        let expected = format!(
            "¶\n| Parzelle | Gülle m3 | Mist t | Kompost t |\n|---|---|---|---|\n| Feld 40 | {slurry} | 43 | 47 |"
        );
        let text = markdown("a.pdf", file).await;
        assert!(text.contains(&expected), "{text}");
    }
}

#[tokio::test]
async fn one_row_on_the_next_page_has_the_header_and_a_new_table_has_its_own() {
    let first = row("Plain", 600, &["Mittel", "Milch", "Fleisch"])
        + &row("Plain", 616, &["Fabulin", "5", "14"]);
    let second = row("Plain", 200, &["Wurmex", "", "35"])
        + &row("Plain", 260, &["Kuh", "Alter", "Kälber"])
        + &row("Plain", 276, &["Bella", "7", "4"]);
    let header = "| Mittel | Milch | Fleisch |\n|---|---|---|";
    let expected = format!(
        "¶\n{header}\n| Fabulin | 5 | 14 |\n¶\n{header}\n| Wurmex |  | 35 |\n\
         | Kuh | Alter | Kälber |\n|---|---|---|\n| Bella | 7 | 4 |"
    );
    assert_eq!(markdown("a.pdf", &pdf(&[first, second])).await, expected);
}

#[tokio::test]
async fn rules_part_cells_that_touch_and_hold_wrapped_ones_together() {
    let page = grid(&[188, 204, 232])
        + &row("Bold", 200, &["Mittel", "Milch", "Fleisch"])
        + &text(70, 216, &["Euterfit", "Forte"])
        + &text(318, 222, &["3"])
        + &text(325, 222, &["14"]);
    let expected = "¶\n| Mittel | Milch | Fleisch |\n|---|---|---|\n| Euterfit Forte | 3 | 14 |";
    assert_eq!(markdown("a.pdf", &pdf(&[page])).await, expected);
}

#[tokio::test]
async fn merged_cells_name_each_column_and_each_row_that_they_cover() {
    let level =
        [(65, 188), (195, 204), (65, 220), (195, 236), (65, 252)].map(|(x, y)| [x, y, 455, y]);
    let upright = [(65, 188), (195, 188), (325, 204), (455, 188)].map(|(x, y)| [x, y, x, 252]);
    let page = rules(&level)
        + &rules(&upright)
        + &row("Plain", 200, &["Kuh", "Frist"])
        + &row("Plain", 216, &["", "Milch", "Fleisch"])
        + &row("Plain", 232, &["Bella", "3", "14"])
        + &row("Plain", 248, &["", "", "28"]);
    let expected = "¶\n| Kuh | Frist Milch | Frist Fleisch |\n|---|---|---|\n| Bella | 3 | 14 |\n| Bella |  | 28 |";
    assert_eq!(markdown("a.pdf", &pdf(&[page])).await, expected);
}

#[tokio::test]
async fn an_invoice_has_a_row_for_each_item_wherever_its_rules_are() {
    let items = row("Bold", 200, &["Artikel", "Menge", "Betrag"])
        + &row("Plain", 216, &["Salz", "2", "12.80"])
        + &row("Plain", 230, &["Draht", "1", "46.90"]);
    let expected = "¶\n| Artikel | Menge | Betrag |\n|---|---|---|\n| Salz | 2 | 12.80 |\n| Draht | 1 | 46.90 |";
    for rules in [grid(&[188, 204, 300]), grid(&[188, 204]), grid(&[204, 219, 235])] {
        assert_eq!(markdown("a.pdf", &pdf(&[rules + &items])).await, expected);
    }
}
