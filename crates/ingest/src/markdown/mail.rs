//! Reading a mail: who wrote it and when, its text, and each attachment under its name.

use jiff::civil::Date;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use senn_core::messages;

use super::blocks::Block;
use super::picture::Allowance;
use super::{DAMAGED, Format, html, plain_text, recognise};

/// Mails that are attached to mails are followed this deep.
const DEEPEST_FORWARD: usize = 8;
/// A picture within the text that has fewer bytes and pixels than these is a logo.
const LARGEST_LOGO_BYTES: usize = 30_000;
const LARGEST_LOGO_PIXELS: u64 = 50_000;

pub fn read(file: &[u8], allowance: &mut Allowance) -> Result<Vec<Block>, String> {
    read_message(&MessageParser::new().parse(file).ok_or(DAMAGED)?, 0, allowance)
}

fn read_message(
    mail: &Message,
    depth: usize,
    allowance: &mut Allowance,
) -> Result<Vec<Block>, String> {
    if has_subtype(mail.root_part(), &["encrypted", "pkcs7-mime", "x-pkcs7-mime"]) {
        return Err(messages::ENCRYPTED_MAIL.into());
    }
    let mut blocks = head(mail);
    let is_text = |part: &&MessagePart| part.is_text();
    // The HTML form has the tables, which the plain one runs together.
    for part in mail.html_bodies().filter(is_text) {
        let text = part.text_contents().unwrap_or_default();
        let body = if part.is_text_html() {
            html::read_mail(text)?
        } else {
            paragraphs(&unwrapped(part, text))
        };
        blocks.extend(body.into_iter().filter_map(|block| nested(block, messages::THE_MAIL)));
        if part.is_encoding_problem {
            blocks.push(Block::Unread(messages::DAMAGED_MAIL.into()));
        }
    }
    for (number, part) in (1..).zip(mail.attachments().filter(|part| !is_decoration(part))) {
        let name = part.attachment_name().map_or_else(|| number.to_string(), Into::into);
        let place = messages::the_attachment(&name);
        match read_attachment(mail, part, &name, depth, allowance) {
            Ok(inner) => {
                blocks.push(Block::Heading { level: 2, text: format!("Anhang {name}") });
                blocks.extend(inner.into_iter().filter_map(|block| nested(block, &place)));
            }
            Err(reason) => blocks.push(Block::Unread(messages::unread_attachment(&name, &reason))),
        }
    }
    Ok(blocks)
}

fn head(mail: &Message) -> Vec<Block> {
    let date = mail.date().and_then(|sent| {
        Date::new(
            sent.year.try_into().ok()?,
            sent.month.try_into().ok()?,
            sent.day.try_into().ok()?,
        )
        .ok()
    });
    let people = |label: &str, list: Option<&Address>| {
        let person = |person: &mail_parser::Addr| match (person.name(), person.address()) {
            (Some(name), Some(address)) => format!("{name} ({address})"),
            (name, address) => name.or(address).unwrap_or_default().into(),
        };
        Some(format!("{label}: {}", list?.iter().map(person).collect::<Vec<_>>().join(", ")))
    };
    let sent = date.map(|date| format!("Datum: {}", senn_german::calendar::day(date)));
    let lines =
        [people("Von", mail.from()), people("An", mail.to()), people("Kopie", mail.cc()), sent];
    let subject = mail.subject().into_iter().flat_map(|subject| {
        [Block::Title(subject.into()), Block::Heading { level: 1, text: subject.into() }]
    });
    let lines = Block::Paragraph(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    subject.chain(date.map(Block::Date)).chain([lines]).collect()
}

fn read_attachment(
    mail: &Message,
    part: &MessagePart,
    name: &str,
    depth: usize,
    allowance: &mut Allowance,
) -> Result<Vec<Block>, String> {
    let mut forwarded = |mail: &Message| match depth {
        DEEPEST_FORWARD => Err(messages::FORWARDED_OFTEN.into()),
        _ => read_message(mail, depth + 1, allowance),
    };
    let undeclared = undeclared_text(mail, part);
    let file = undeclared.as_deref().unwrap_or(part.contents());
    match &part.body {
        _ if part.is_encoding_problem => Err(DAMAGED.into()),
        PartType::Message(mail) => forwarded(mail),
        PartType::Html(_) => html::read(file),
        _ => match recognise(name, file)? {
            Some(Format::Mail) => forwarded(&MessageParser::new().parse(file).ok_or(DAMAGED)?),
            Some(format) => super::read(format, name, file.into(), allowance),
            None => Ok(paragraphs(&plain_text(file))),
        },
    }
}

/// The bytes of a text that names no charset. The library takes it for UTF-8, which loses its umlauts.
fn undeclared_text(mail: &Message, part: &MessagePart) -> Option<Vec<u8>> {
    let has_charset = part.content_type().and_then(|kind| kind.attribute("charset")).is_some();
    let body = mail.raw_message.get(part.offset_body as usize..part.offset_end as usize)?;
    match part.encoding {
        _ if has_charset || !part.is_text() => None,
        Encoding::Base64 => base64_decode(body),
        Encoding::QuotedPrintable => quoted_printable_decode(body),
        Encoding::None => Some(body.into()),
    }
}

/// A screenshot of a few lines has as few bytes as a logo, but more pixels.
fn is_small(picture: &[u8]) -> bool {
    let reader = image::ImageReader::new(std::io::Cursor::new(picture)).with_guessed_format();
    let size = reader.ok().and_then(|it| it.into_dimensions().ok());
    picture.len() < LARGEST_LOGO_BYTES
        && size.is_none_or(|(width, height)| {
            u64::from(width) * u64::from(height) < LARGEST_LOGO_PIXELS
        })
}

fn has_subtype(part: &MessagePart, subtypes: &[&str]) -> bool {
    part.content_type().and_then(|kind| kind.subtype()).is_some_and(|it| subtypes.contains(&it))
}

/// A logo or a signature, which the sender did not mean as an attachment.
fn is_decoration(part: &MessagePart) -> bool {
    let is_image = part.content_type().is_some_and(|kind| kind.ctype() == "image");
    let is_attached = part.content_disposition().is_some_and(|it| it.is_attachment());
    (is_image && !is_attached && part.content_id().is_some() && is_small(part.contents()))
        || has_subtype(part, &["pkcs7-signature", "x-pkcs7-signature", "pgp-signature"])
}

/// In flowed text, a line that ends with a space goes on in the next.
fn unwrapped(part: &MessagePart, text: &str) -> String {
    let is = |name, value: &str| {
        part.content_type()
            .and_then(|kind| kind.attribute(name))
            .is_some_and(|it| it.eq_ignore_ascii_case(value))
    };
    let text = text.replace("\r\n", "\n");
    match is("format", "flowed") {
        true => text
            .replace("\n-- \n", "\n--\n")
            .replace(" \n", if is("delsp", "yes") { "" } else { " " }),
        false => text,
    }
}

fn paragraphs(text: &str) -> Vec<Block> {
    let lines: Vec<&str> = text.lines().collect();
    lines
        .split(|line| line.trim().is_empty())
        .map(|lines| Block::Paragraph(lines.join("\n")))
        .collect()
}

/// A block of what stands at `place`, as a part of the mail. Its pages are not the mail's.
fn nested(block: Block, place: &str) -> Option<Block> {
    Some(match block {
        Block::Page | Block::Title(_) | Block::Date(_) | Block::Workbook(_) => return None,
        Block::Heading { level, text } => Block::Heading { level: level + 2, text },
        Block::Verbatim(text) => Block::Paragraph(text),
        Block::Unread(warning) => Block::Unread(messages::in_part(place, warning)),
        Block::Picture(mut picture) => {
            picture.place = messages::part_of(&picture.place, place);
            Block::Picture(picture)
        }
        other => other,
    })
}
