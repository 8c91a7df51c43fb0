//! A scene file's elements. No entity but XML's own is expanded, and nothing is fetched.

use std::error::Error;
use std::ops::Range;

use quick_xml::encoding::DecodingReader;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::interchange::scenegraph::element::{Attribute, Element, is_name};
use crate::limits::{SCENE_DEPTH, SCENE_ELEMENTS};

/// An offset in the text, and what is wrong there.
pub(super) type ProblemAt = (usize, String);

/// Appends the file's characters to `text`, as far as they can be decoded.
pub(super) fn decode(bytes: &[u8], text: &mut String) -> Result<(), ProblemAt> {
    let mut reader = Reader::from_reader(DecodingReader::new(bytes));
    let declared = match reader.read_event_into(&mut Vec::new()) {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // A byte order mark overrules the declaration. Without one, a declaration that could be read as
    // ASCII cannot be in UTF-16, whatever it says.
    let detected = reader.get_ref().encoding();
    let declared = declared.filter(|it| it.is_ascii_compatible() && detected.is_ascii_compatible());
    let (decoded, encoding, is_damaged) = declared.unwrap_or(detected).decode(bytes);
    text.push_str(&decoded);
    if !is_damaged {
        return Ok(());
    }
    let problem = format!(
        "this is not {}; save the file as UTF-8, or name its encoding in the XML declaration",
        encoding.name()
    );
    Err((text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default(), problem))
}

/// The elements in document order. The first is a `world`.
pub(super) fn parse(text: &str) -> Result<Vec<Element>, ProblemAt> {
    let mut reader = Reader::from_str(text);
    let (mut elements, mut open) = (Vec::<Element>::new(), Vec::<usize>::new());
    loop {
        let at = reader.buffer_position() as usize;
        let event = reader.read_event();
        let event = event.map_err(|error| {
            let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
            (reader.error_position() as usize, cause)
        })?;
        let raw = &text[at..reader.buffer_position() as usize];
        let data = match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let element = element(text, tag, at + 1, open.len())?;
                if let Some(problem) = misplacement(&element, elements.len()) {
                    return Err((at, problem));
                }
                open.extend(matches!(event, Event::Start(_)).then_some(elements.len()));
                elements.push(element);
                continue;
            }
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Text(_) => raw.into(),
            Event::CData(data) => data.xml10_content(),
            Event::GeneralRef(_) => escape::unescape(raw).map_err(|_| (at, BAD_ENTITY.into()))?,
            Event::Eof => break,
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => continue,
        };
        match (open.last(), data.find(|c: char| !c.is_whitespace())) {
            (Some(&index), _) => elements[index].text.push_str(&data),
            (None, Some(start)) => {
                return Err((at + start, "there is text outside the <world> element".into()));
            }
            (None, None) => {}
        }
    }
    if let Some(unclosed) = open.last().map(|&index| &elements[index]) {
        let problem = format!("the file ends before this <{}> is closed", unclosed.name);
        return Err((unclosed.span.start, problem));
    }
    if elements.is_empty() {
        return Err((0, "there is no <world> element".into()));
    }
    for element in &mut elements {
        element.text = element.text.trim().into();
    }
    Ok(elements)
}

const BAD_ENTITY: &str =
    "only XML's own five entities and character references are read; write a plain & as &amp;";

fn misplacement(element: &Element, index: usize) -> Option<String> {
    Some(if index == 0 && !element.is("world") {
        format!("the root element is <{}>, and a SceneGraph3D scene's is <world>", element.name)
    } else if index > 0 && element.depth == 0 {
        format!("this <{}> comes after the end of the <world>", element.name)
    } else if let Err(past) = SCENE_DEPTH.admit(element.depth).and(SCENE_ELEMENTS.admit(index + 1))
    {
        format!("there are {past}")
    } else {
        return None;
    })
}

/// `start` is where the tag's name is in `text`.
fn element(
    text: &str,
    tag: &BytesStart<'_>,
    start: usize,
    depth: usize,
) -> Result<Element, ProblemAt> {
    // The parser hands out slices of the text, so their addresses say where they are.
    let span = |part: &str| -> Range<usize> {
        let offset = part.as_ptr().addr() - text.as_ptr().addr();
        offset..offset + part.len()
    };
    let named = |name: &str| match is_name(name) {
        true => Ok((name.to_owned(), span(name))),
        false => Err((span(name).start, format!("{name:.40?} is not a name that XML allows"))),
    };
    let (name, name_span) = named(tag.name().0)?;
    let attributes = tag.attributes().map(|attribute| {
        let attribute = attribute.map_err(|error| {
            let (offset, problem) = explained(error);
            (start + offset, problem.to_owned())
        })?;
        let ((name, name_span), value_span) = (named(attribute.key.0)?, span(&attribute.value));
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|_| (value_span.start, BAD_ENTITY.to_owned()))?.into();
        Ok(Attribute { name, value, name_span, value_span })
    });
    let attributes = attributes.collect::<Result<_, ProblemAt>>()?;
    Ok(Element { depth, name, attributes, span: name_span, ..Element::default() })
}

/// The library's own messages count bytes from the start of the tag.
fn explained(error: AttrError) -> (usize, &'static str) {
    match error {
        AttrError::ExpectedName(at) => (at, "an attribute's name must come before `=`"),
        AttrError::ExpectedEq(at) => (at, "an attribute's name must be followed by `=`"),
        AttrError::ExpectedValue(at) => (at, "`=` must be followed by a value"),
        AttrError::UnquotedValue(at) => (at, "a value must be in straight quotes"),
        AttrError::ExpectedQuote(at, _) => (at, "a value lacks its closing quote"),
        AttrError::Duplicated(at, _) => (at, "this attribute is given twice"),
    }
}
