//! Office files: ZIP archives of XML parts.

use std::io::{Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use senn_core::limits;
use senn_core::messages;
use zip::ZipArchive;
use zip::result::ZipError;

use super::blocks::Block;
use super::format::unsupported;
use super::{DAMAGED, ENCRYPTED, docx, odt, sheets};

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// An XML element. Names have no prefix, which each program may choose for itself.
#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// How much of its parent's text comes before it.
    pub offset: usize,
}

pub fn read(name: &str, file: &[u8]) -> Result<Vec<Block>, String> {
    let mut archive = Archive(ZipArchive::new(Cursor::new(file)).map_err(|_| DAMAGED)?);
    if archive.0.decompressed_size().is_some_and(|size| size > limits::UNPACKED_BYTES.into()) {
        let most = limits::UNPACKED_BYTES >> 20;
        return Err(messages::unpacks_too_large(most));
    }
    let relationships = archive.part("_rels/.rels")?;
    let is_main = |link: &&Element| link.attribute("Type").ends_with("/officeDocument");
    let main = relationships.children.iter().find(is_main).map(|link| link.attribute("Target"));
    match main.unwrap_or_default().trim_start_matches('/') {
        main if main.starts_with("word/") => docx::read(&mut archive, main),
        "xl/workbook.xml" => sheets::read_workbook(name, file),
        main if main.starts_with("ppt/") => Err(unsupported(messages::POWERPOINT)),
        _ if archive.0.index_for_name("META-INF/manifest.xml").is_some() => {
            read_open_document(&mut archive, name, file)
        }
        _ => Err(unsupported(messages::ZIP_ARCHIVE)),
    }
}

fn read_open_document(
    archive: &mut Archive,
    name: &str,
    file: &[u8],
) -> Result<Vec<Block>, String> {
    let manifest = archive.part("META-INF/manifest.xml")?;
    if manifest.children.iter().any(|entry| entry.find("encryption-data").is_some()) {
        return Err(ENCRYPTED.into());
    }
    let whole = manifest.children.iter().find(|entry| entry.attribute("full-path") == "/");
    match whole.map_or("", |entry| entry.attribute("media-type")) {
        kind if kind.contains(".text") => odt::read(archive),
        kind if kind.contains(".spreadsheet") => sheets::read_workbook(name, file),
        _ => Err(unsupported(messages::OPEN_PRESENTATION)),
    }
}

impl Archive<'_> {
    /// The root of a part. An absent part is empty.
    pub fn part(&mut self, name: &str) -> Result<Element, String> {
        let mut bytes = Vec::new();
        match self.0.by_name(name) {
            Ok(part) => part.take(limits::UNPACKED_BYTES).read_to_end(&mut bytes).ok(),
            Err(ZipError::FileNotFound) => return Ok(Element::default()),
            Err(_) => None,
        }
        .and_then(|_| parse(&encoding_rs::UTF_8.decode(&bytes).0))
        .ok_or_else(|| DAMAGED.into())
    }
}

pub fn parse(xml: &str) -> Option<Element> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut open = vec![Element::default()];
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => open.push(Element::new(&tag)?),
            Event::End(_) => {
                let mut element = open.pop()?;
                element.children.shrink_to_fit();
                element.offset = open.last()?.text.len();
                open.last_mut()?.children.push(element);
            }
            Event::Text(text) => open.last_mut()?.text.push_str(&text.xml10_content()),
            Event::CData(text) => open.last_mut()?.text.push_str(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content());
                open.last_mut()?.text.push_str(&unescape(&reference).ok()?);
            }
            Event::Eof => return open.pop().filter(|_| open.is_empty())?.children.pop(),
            _ => {}
        }
    }
}

impl Element {
    fn new(tag: &BytesStart) -> Option<Element> {
        let mut element = Element { name: tag.local_name().as_ref().into(), ..Element::default() };
        for attribute in tag.attributes() {
            let attribute = attribute.ok()?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
            element.attributes.push((attribute.key.local_name().as_ref().into(), value.into()));
        }
        element.attributes.shrink_to_fit();
        Some(element)
    }

    /// Empty if it is absent.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Whether `is_wanted` holds for an element anywhere within this one.
    pub fn holds(&self, is_wanted: &impl Fn(&Element) -> bool) -> bool {
        self.children.iter().any(|child| is_wanted(child) || child.holds(is_wanted))
    }

    /// The first element on a path such as `pPr/numPr`.
    pub fn find(&self, path: &str) -> Option<&Element> {
        (path.split('/'))
            .try_fold(self, |outer, name| outer.children.iter().find(|child| child.name == name))
    }

    /// The `val` of the element on a path.
    pub fn value(&self, path: &str) -> Option<&str> {
        self.find(path).map(|element| element.attribute("val"))
    }

    /// Whether the switch on a path is there, and not turned off.
    pub fn is_on(&self, path: &str) -> bool {
        self.value(path).is_some_and(|value| !matches!(value, "0" | "false" | "off"))
    }
}
