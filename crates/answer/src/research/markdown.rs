//! Findings as a report. Whatever a user, a document or a model wrote goes in as plain text.

use std::ops::Range;

use senn_core::agent::{Origin, Passage, Source};

use super::findings::{Findings, Prose, Section};

const DIGEST: &str = "Dieser Bericht ist eine Zusammenstellung von Zitaten und Aufzeichnungen, \
    keine Zusammenfassung eines Sprachmodells.";
const WRITTEN: &str = "Die Sätze über den Zitaten hat ein Sprachmodell geschrieben. Ihre Zahlen, \
    Daten und Begriffe sind an den Zitaten geprüft; massgebend ist das Zitat.";
const WITHHELD: &str = "Zu diesem Abschnitt liegt keine geprüfte Zusammenfassung vor.";
const REFERRED: &str = "Auf diese Bestimmungen wird oben verwiesen.";
const FURTHER: &str = "Diese Stellen passen nur zum Teil, und können einen anderen Fall betreffen.";

/// The report on `question`.
pub fn report(question: &str, findings: &Findings) -> String {
    let is_written = |section: &Section| matches!(section.prose, Prose::Written(_));
    let note = if findings.sections.iter().any(is_written) { WRITTEN } else { DIGEST };
    let mut blocks = vec![format!("# {}", own_words(question)), format!("*{note}*")];

    for section in &findings.sections {
        let is_whole = section.question.to_lowercase() == one_line(question).to_lowercase();
        let origin = match (&section.prose, findings.sources.get(section.sources.start)) {
            (Prose::OfRecords(_), _) => "Aus den Aufzeichnungen",
            (_, Some(Source::Passage(Passage { origin: Origin::KnowledgeBase, .. }))) => {
                "Aus der Wissensbasis"
            }
            _ => "Aus den Dokumenten des Betriebs",
        };
        let has_sibling =
            findings.sections.iter().filter(|it| it.question == section.question).count() > 1;
        let heading = match (is_whole, has_sibling) {
            (true, true) => origin.into(),
            (true, false) => "Was am besten passt".into(),
            (false, true) => format!("{} – {origin}", own_words(&section.question)),
            (false, false) => own_words(&section.question),
        };
        blocks.push(format!("## {heading}"));
        blocks.extend(prose(&section.prose));
        blocks.extend(sources(findings, &section.sources));
    }
    if !findings.gaps.is_empty() {
        let gaps: Vec<_> =
            findings.gaps.iter().map(|gap| format!("- {}", own_words(gap))).collect();
        blocks.extend(["## Was offen bleibt".into(), gaps.join("\n")]);
    }
    let appendices = [
        ("Verweise", REFERRED, &findings.referred),
        ("Weitere Stellen", FURTHER, &findings.further),
    ];
    for (heading, note, range) in appendices.into_iter().filter(|(.., range)| !range.is_empty()) {
        blocks.extend([format!("## {heading}"), note.into()]);
        blocks.extend(sources(findings, range));
    }
    blocks.join("\n\n") + "\n"
}

fn prose(prose: &Prose) -> Vec<String> {
    match prose {
        Prose::Unwritten => Vec::new(),
        Prose::Withheld => vec![format!("*{WITHHELD}*")],
        Prose::OfRecords(answer) => {
            let line = |line: &str| match line.strip_prefix("- ") {
                Some(item) => format!("- {}", plain(item)),
                None => plain(line),
            };
            answer.lines().map(line).collect()
        }
        Prose::Written(claims) => {
            let cited = claims.iter().map(|(text, sources)| {
                let marks: String = sources.iter().map(|at| format!(" [{}]", at + 1)).collect();
                plain(text) + &marks
            });
            vec![cited.collect::<Vec<_>>().join(" ")]
        }
    }
}

fn sources(findings: &Findings, range: &Range<usize>) -> Vec<String> {
    let numbered = (1..).zip(&findings.sources).take(range.end).skip(range.start);
    let block = |(number, source): (usize, &Source)| match source {
        Source::Record(record) => format!("**[{number}]** Aufzeichnung: {}", plain(&record.title)),
        Source::Passage(passage) => {
            let lines = passage.text.lines().filter(|line| !line.trim().is_empty());
            let lines: Vec<_> = lines.map(|line| format!("> {}", plain(line))).collect();
            format!("**[{number}]** {}\n\n{}", place(passage), lines.join("\n>\n"))
        }
    };
    numbered.map(block).collect()
}

fn place(passage: &Passage) -> String {
    let mut names = vec![passage.file_name.clone()];
    names.extend(passage.heading.clone());
    names.extend(passage.page.map(|page| format!("Seite {page}")));
    let origin = match passage.origin {
        Origin::Workspace => "Dokument des Betriebs",
        Origin::KnowledgeBase => "Wissensbasis",
    };
    let added = passage.added_at.date_in_zurich().strftime("%d.%m.%Y");
    format!("{} ({origin}, abgelegt am {added})", plain(&names.join(", ")))
}

/// For what is no quote, and so takes Swiss spelling.
fn own_words(text: &str) -> String {
    plain(&text.replace('ß', "ss"))
}

fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One line that Markdown shows as it is: no link, image, tag, emphasis or block of its own.
pub fn plain(text: &str) -> String {
    let line = one_line(text);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::with_capacity(line.len());
    for (at, letter) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + letter.len_utf8()..]);
        let is_markup = match letter {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' => true,
            '-' | '+' | '=' => at == 0,
            '.' | ')' if at == digits => after.is_empty() || after.starts_with(' '),
            // Some renderers make a link of a bare address.
            '.' => before.ends_with("www"),
            ':' => after.starts_with("//"),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(letter);
    }
    escaped
}
