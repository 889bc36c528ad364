//! Markdown as pieces of a page. Its only tags are the fixed ones here: a document's own HTML,
//! links and images are shown as text.

mod quote;

use pulldown_cmark::{BrokenLink, Event, HeadingLevel, LinkType, Options, Parser, Tag};

pub use self::quote::QuoteSpan;

const PAGE_START: char = '\u{c}';

pub enum Piece {
    Tag(&'static str),
    Text(String),
    /// Text of the quoted passage, and whether the page opens at it.
    Quoted(String, bool),
    /// Opens a list's item with this number, which may be the day of a date.
    Numbered(u64),
    /// Opens a link to the citation with this number.
    Citation(usize),
}

/// `[1]` up to `[citations]` become links.
pub fn pieces(markdown: &str, citations: usize) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for page in markdown.split(PAGE_START).filter(|page| !page.trim().is_empty()) {
        if !pieces.is_empty() {
            pieces.push(Piece::Tag("<hr>"));
        }
        add_page(&mut pieces, page, citations);
    }
    pieces
}

/// Text whose `-`, `>` and `*` are signs, and no markup.
pub fn plain(text: &str) -> Vec<Piece> {
    vec![Piece::Tag("<pre>"), Piece::Text(text.into()), Piece::Tag("</pre>")]
}

/// An answer, whose only markup is `[1]` up to `[citations]`. A number stays on its sentence's line.
pub fn cited(answer: &str, citations: usize) -> Vec<Piece> {
    let answer = answer.replace(" [", "\u{a0}[");
    let mut parts = answer.split('[');
    let mut pieces = Vec::from_iter(parts.next().map(|first| Piece::Text(first.into())));
    for part in parts {
        let number = part.split_once(']').and_then(|(it, rest)| Some((it.parse().ok()?, rest)));
        match number.filter(|(number, _)| (1..=citations).contains(number)) {
            Some((number, rest)) => pieces.extend([
                Piece::Citation(number),
                Piece::Text(number.to_string()),
                Piece::Tag("]</a>"),
                Piece::Text(rest.into()),
            ]),
            None => pieces.push(Piece::Text(format!("[{part}"))),
        }
    }
    pieces
}

fn add_page(pieces: &mut Vec<Piece>, markdown: &str, citations: usize) {
    let cited = |link: BrokenLink| {
        let number = link.reference.parse().ok().filter(|it| (1..=citations).contains(it));
        number.map(|number| (number.to_string().into(), "".into()))
    };
    let events =
        Parser::new_with_broken_link_callback(markdown, Options::ENABLE_TABLES, Some(cited));
    let mut closing = Vec::new();
    for (event, place) in events.into_offset_iter() {
        pieces.push(match event {
            Event::Start(Tag::Item) => {
                closing.push("</li>");
                let number = markdown[place].trim_start().split(['.', ')']).next();
                number.and_then(|it| it.parse().ok()).map_or(Piece::Tag("<li>"), Piece::Numbered)
            }
            Event::Start(tag) => {
                let (open, close) = tags(&tag);
                closing.push(close);
                open
            }
            Event::End(_) => Piece::Tag(closing.pop().unwrap_or_default()),
            Event::Html(html) if html.starts_with("<!--") && html.trim_end().ends_with("-->") => {
                continue;
            }
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                Piece::Text(text.into_string())
            }
            Event::SoftBreak => Piece::Text("\n".into()),
            Event::HardBreak => Piece::Tag("<br>"),
            Event::Rule => Piece::Tag("<hr>"),
            _ => continue,
        });
    }
}

/// Headings are a level down, under the page's own.
fn tags(tag: &Tag) -> (Piece, &'static str) {
    let (open, close) = match tag {
        Tag::Link { link_type: LinkType::ShortcutUnknown, dest_url, .. } => {
            return (Piece::Citation(dest_url.parse().unwrap_or_default()), "]</a>");
        }
        Tag::Heading { level: HeadingLevel::H1, .. } => ("<h2>", "</h2>"),
        Tag::Heading { level: HeadingLevel::H2, .. } => ("<h3>", "</h3>"),
        Tag::Heading { .. } => ("<h4>", "</h4>"),
        Tag::Paragraph | Tag::HtmlBlock => ("<p>", "</p>"),
        Tag::BlockQuote(_) => ("<blockquote>", "</blockquote>"),
        Tag::CodeBlock(_) => ("<pre>", "</pre>"),
        Tag::List(None) => ("<ul>", "</ul>"),
        Tag::List(Some(_)) => ("<ol>", "</ol>"),
        Tag::Emphasis => ("<em>", "</em>"),
        Tag::Strong => ("<strong>", "</strong>"),
        Tag::Table(_) => (r#"<div class="wide" tabindex="0"><table>"#, "</table></div>"),
        Tag::TableHead => ("<thead><tr>", "</tr></thead>"),
        Tag::TableRow => ("<tr>", "</tr>"),
        Tag::TableCell => ("<td>", "</td>"),
        _ => ("", ""),
    };
    (Piece::Tag(open), close)
}
