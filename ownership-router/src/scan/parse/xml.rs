//! Just enough XML for `pom.xml` and `.csproj` files.

use plaintext::{Damage, FileError, Limits, Text, line_of};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

#[derive(Debug, Default)]
pub(in crate::scan) struct Element {
    name: String,
    text: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
}

/// The root element.
pub(in crate::scan) fn root(file: &Text, limits: &Limits) -> Result<Element, FileError> {
    let (text, damaged) = (file.as_str(), |damage| FileError::damaged(file.path(), damage));
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|error| {
            damaged(Damage::Syntax {
                line: line_of(text, reader.error_position() as usize),
                column: 1,
                message: error.to_string(),
            })
        })?;
        match (event, open.last_mut()) {
            (Event::Start(start), _) => open.push(Element::new(&start)),
            (Event::Text(text), Some(element)) => element.text.push_str(&text),
            (Event::CData(text), Some(element)) => element.text.push_str(&text),
            (Event::GeneralRef(name), Some(element)) if &*name == "amp" => element.text.push('&'),
            (Event::End(_), _) => match (open.pop().unwrap_or_default(), open.last_mut()) {
                (element, Some(parent)) => parent.children.push(element),
                (root, None) => return Ok(root),
            },
            (Event::Eof, Some(_)) => return Err(damaged(Damage::CutShort)),
            (Event::Eof, None) => return Err(damaged(Damage::Empty)),
            _ => {}
        }
        if open.len() > limits.depth {
            return Err(damaged(Damage::TooDeep));
        }
    }
}

impl Element {
    fn new(start: &BytesStart<'_>) -> Self {
        let mut attributes = start.attributes();
        attributes.with_checks(false);
        let attributes = attributes.map_while(Result::ok);
        Self {
            name: start.local_name().as_ref().to_owned(),
            attributes: attributes.map(|a| (a.key.as_ref().into(), a.value.into())).collect(),
            ..Self::default()
        }
    }

    pub(in crate::scan) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The text of the first child called `name`.
    pub(in crate::scan) fn text_of<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).next().map(Self::text)
    }

    pub(in crate::scan) fn text(&self) -> &str {
        self.text.trim()
    }

    pub(in crate::scan) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}
