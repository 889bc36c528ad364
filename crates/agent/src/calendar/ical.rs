//! The agenda's entries as iCalendar (RFC 5545).

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::Time;
use senn_core::agent::{AgendaEntry, AgendaKind, Source};

/// A calendar needs one component at least, which the time zone is while nothing is due.
const HEAD: &str = "BEGIN:VCALENDAR VERSION:2.0 PRODID:-//Senn//Agenda//DE NAME:Senn X-WR-CALNAME:Senn \
    REFRESH-INTERVAL;VALUE=DURATION:PT1H X-PUBLISHED-TTL:PT1H BEGIN:VTIMEZONE TZID:UTC BEGIN:STANDARD \
    DTSTART:19700101T000000 TZOFFSETFROM:+0000 TZOFFSETTO:+0000 END:STANDARD END:VTIMEZONE";
const LINE_BYTES: usize = 75;
/// At 18:00 on the day before.
const THE_EVENING_BEFORE: &str = "-PT6H";
/// At 05:00 on the day itself. A reminder of a release on the evening before would come while that
/// milk is still blocked.
const THAT_MORNING: &str = "PT5H";

pub fn calendar(entries: &[AgendaEntry], now: Time) -> String {
    let events = entries.iter().flat_map(|entry| event(entry, now));
    let lines = HEAD.split(' ').map(String::from).chain(events).chain(["END:VCALENDAR".into()]);
    lines.map(|line| folded(&line)).collect()
}

fn event(entry: &AgendaEntry, now: Time) -> Vec<String> {
    let is_release = entry.kind == AgendaKind::Release;
    let mut summary = format!("{}{}", if entry.overdue { "Überfällig: " } else { "" }, entry.title);
    summary.extend(entry.who.as_ref().map(|who| format!(" ({who})")));
    let mut details = Vec::from_iter(entry.amount_chf.map(|amount| format!("CHF {amount:.2}")));
    if let Source::Passage(passage) = &entry.source {
        details.push(format!("Aus {}", passage.file_name));
    }
    if is_release {
        // A phone may show it long after it was fetched.
        let today = now.date_in_zurich().strftime("%d.%m.%Y");
        details.push(format!("Stand {today}. Vor dem Abliefern die Freigabe in Senn prüfen."));
    }
    let day = |day: Date| day.strftime("%Y%m%d");
    let stamp = jiff::Timestamp::from_millisecond(now.millis()).unwrap_or_default();
    vec![
        "BEGIN:VEVENT".into(),
        format!("UID:{}@senn", text(&entry.id)),
        format!("DTSTAMP:{}", stamp.strftime("%Y%m%dT%H%M%SZ")),
        format!("DTSTART;VALUE=DATE:{}", day(entry.day)),
        format!("DTEND;VALUE=DATE:{}", day(entry.day.saturating_add(1.day()))),
        format!("SUMMARY:{}", text(&summary)),
        format!("DESCRIPTION:{}", text(&details.join("\n"))),
        "TRANSP:TRANSPARENT".into(),
        "BEGIN:VALARM".into(),
        "ACTION:DISPLAY".into(),
        format!("DESCRIPTION:{}", text(&summary)),
        format!("TRIGGER:{}", if is_release { THAT_MORNING } else { THE_EVENING_BEFORE }),
        "END:VALARM".into(),
        "END:VEVENT".into(),
    ]
}

/// A value that can end neither itself nor its line.
fn text(plain: &str) -> String {
    let escape = |letter| match letter {
        '\\' | ';' | ',' => format!("\\{letter}"),
        '\n' | '\u{2028}' | '\u{2029}' => "\\n".into(),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    plain.replace("\r\n", "\n").chars().map(escape).collect()
}

fn folded(line: &str) -> String {
    let (mut folded, mut bytes) = (String::new(), 0);
    for letter in line.chars() {
        if bytes + letter.len_utf8() > LINE_BYTES {
            folded.push_str("\r\n ");
            bytes = 1;
        }
        folded.push(letter);
        bytes += letter.len_utf8();
    }
    folded + "\r\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_ends_no_value_and_no_line() {
        assert_eq!(text("a,b;c\\d\r\nEND:VEVENT\r\u{85}\0"), "a\\,b\\;c\\\\d\\nEND:VEVENT   ");
    }

    #[test]
    fn a_long_line_is_folded_between_characters() {
        let line = format!("SUMMARY:{}", "Kühe 🐄 ".repeat(40));
        let folded = folded(&line);
        assert!(folded.split("\r\n").all(|part| part.len() <= LINE_BYTES));
        assert_eq!(folded.replace("\r\n ", ""), line + "\r\n");
    }
}
