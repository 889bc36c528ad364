//! XML as a tree of elements.

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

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
