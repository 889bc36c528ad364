use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::civil::date;

use super::{found, reading};

const HEAD: &str = "From: =?utf-8?q?K=C3=A4serei?= <k@kaese.example>\r\nTo: sepp@hof.example\r\n\
    Date: Wed, 30 Dec 2026 23:42:10 +0100\r\nSubject: =?iso-8859-1?q?Milchpr=FCfung?=\r\nMIME-Version: 1.0\r\n";
const WRITTEN_HEAD: &str =
    "# Milchprüfung\nVon: Käserei (k@kaese.example)\nAn: sepp@hof.example\nDatum: 30.12.2026";

fn attachment(kind: &str, name: &str, file: &[u8]) -> String {
    format!(
        "Content-Type: {kind}\r\nContent-Disposition: attachment; filename=\"{name}\"\r\n\
         Content-Transfer-Encoding: base64\r\n\r\n{}",
        BASE64_STANDARD.encode(file)
    )
}

fn mail(kind: &str, parts: &[&str]) -> Vec<u8> {
    let parts = parts.join("\r\n--b\r\n");
    format!("{HEAD}Content-Type: multipart/{kind}; boundary=b\r\n\r\n--b\r\n{parts}\r\n--b--\r\n")
        .into()
}

#[tokio::test]
async fn a_mail_is_decoded_whatever_it_is_called_and_has_its_subject_and_day() {
    let file = format!(
        "{HEAD}Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
         Die K=C3=A4serei zahlt 7=\r\n4 Rappen.\r\n"
    );
    for name in ["a.eml", "a.txt"] {
        let read = reading(name, file.as_bytes()).await;
        assert_eq!(read.markdown, format!("{WRITTEN_HEAD}\nDie Käserei zahlt 74 Rappen."));
        assert_eq!(
            (read.title.as_deref(), read.date),
            (Some("Milchprüfung"), Some(date(2026, 12, 30)))
        );
        assert!(read.is_mail && read.warnings.is_empty());
    }
}

#[tokio::test]
async fn a_note_that_starts_like_a_mail_stays_as_it_is() {
    let note = "From: Sepp\nTo: Monika\nSubject: Heu";
    let read = reading("a.txt", note.as_bytes()).await;
    assert_eq!((read.markdown.as_str(), read.is_mail), (note, false));
}

#[tokio::test]
async fn of_two_forms_of_the_body_the_one_with_tables_is_read_once() {
    let html =
        "Content-Type: text/html\r\n\r\n<table><tr><th>Kuh<th>Zellen<tr><td>Bella<td>94</table>";
    let file = mail("alternative", &["Content-Type: text/plain\r\n\r\nKuh Zellen Bella 94", html]);
    let expected = format!("{WRITTEN_HEAD}\n| Kuh | Zellen |\n|---|---|\n| Bella | 94 |");
    assert_eq!(reading("a.eml", &file).await.markdown, expected);
}

#[tokio::test]
async fn attachments_are_read_under_their_names_or_named_in_a_warning() {
    let forwarded = "Content-Type: message/rfc822\r\n\r\nSubject: Probe\r\n\r\nHemmstoff negativ.";
    let file = mail(
        "mixed",
        &[
            "Content-Type: text/plain\r\n\r\nSiehe Anhang.",
            &attachment("application/pdf", "milch.pdf", include_bytes!("files/milch.pdf")),
            &attachment("application/rtf", "brief.rtf", b"{\\rtf1 Heu}"),
            &attachment("image/png", "bon.png", include_bytes!("files/bon.png")),
            forwarded,
        ],
    );
    let read = reading("a.eml", &file).await;
    for part in
        ["## Anhang milch.pdf\n| Kuh | Laktation | Milch kg |", "### Probe\nHemmstoff negativ."]
    {
        assert!(read.markdown.contains(part), "{}", read.markdown);
    }
    assert_eq!(read.title.unwrap(), "Milchprüfung");
    let [picture, letter] = &read.warnings[..] else { panic!("{:?}", read.warnings) };
    assert!(
        picture.starts_with("The picture of the attachment bon.png was not read."),
        "{picture}"
    );
    assert!(
        letter.starts_with("The attachment brief.rtf was not read. This file is Rich Text"),
        "{letter}"
    );
    assert_eq!(
        found(
            "a.eml",
            &mail(
                "mixed",
                &[&attachment("application/pdf", "m.pdf", include_bytes!("files/milch.pdf"))]
            ),
            "7450"
        )
        .await
        .0,
        None
    );
}

#[tokio::test]
async fn styles_and_attachments_without_a_charset_change_no_figure() {
    let body = "Content-Type: text/html\r\n\r\n<p>80 <span style=\"font-family: Symbol\">m</span>g, \
        10<span style=\"vertical-align: super\">5</span> Keime, <span style=\"text-decoration: line-through\">19</span>26 Fr.</p>";
    let file =
        mail("mixed", &[body, &attachment("text/plain", "a.txt", b"K\xe4se mit 60 \xb5g Jod")]);

    let read = reading("a.eml", &file).await.markdown.replace('μ', "µ");

    assert!(
        read.contains("80 µg, 10⁵ Keime, 26 Fr.") && read.contains("Käse mit 60 µg Jod"),
        "{read}"
    );
}

#[tokio::test]
async fn a_pasted_screenshot_is_no_logo() {
    let screenshot = include_bytes!("../../../src/cli/commands/doctor/quittung.png");
    let pasted = attachment("image/png", "bild.png", screenshot).replace("attachment;", "inline;");
    let file = mail(
        "related",
        &[
            "Content-Type: text/plain\r\n\r\nSiehe Bild.",
            &format!("Content-ID: <bild>\r\n{pasted}"),
        ],
    );

    let read = reading("a.eml", &file).await;

    assert!(read.markdown.contains("Anhang bild.png"), "{}", read.markdown);
}
