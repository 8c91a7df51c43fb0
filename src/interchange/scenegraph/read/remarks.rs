//! What the engine would silently ignore or change in a scene.

use std::ops::Range;

use glam::DVec3;
use serde_json::json;

use crate::graph::Remark;
use crate::interchange::scenegraph::attributes::{Dialect, TAGS, Tag, Values};
use crate::interchange::scenegraph::element::{Attribute, Element};
use crate::interchange::scenegraph::light::{ORIGINAL, type_says};
use crate::interchange::scenegraph::resolve::ResolvedElement;
use crate::interchange::scenegraph::value::{Misreading, Type, Value};
use crate::schema::spelling::DidYouMean;

/// Each row is an element, an attribute, and a second attribute whose presence makes the engine
/// ignore the first.
const REPLACED: [(&str, &str, &str); 5] = [
    ("light", "range", "far_range"),
    ("light", "apperture", "aperture"),
    ("user", "lookat", "target"),
    ("spinner", "start_angle", "rotation"),
    ("spinner", "axis", "rotation"),
];

#[derive(Default)]
pub(super) struct Remarks(pub Vec<Remark>);

impl Remarks {
    pub fn of(elements: &[Element], resolved: &[ResolvedElement], dialect: Dialect) -> Self {
        let mut remarks = Self::default();
        for (element, this) in elements.iter().zip(resolved) {
            let values = Values { element, dialect };
            match (this.tag.and(Tag::of(element)), this.parent) {
                (Some(tag), _) if tag.is_documented => remarks.check(tag, values),
                (None, Some(parent)) if resolved[parent].tag.is_some() => {
                    remarks.skipped(element, &elements[parent]);
                }
                _ => {}
            }
        }
        remarks
    }

    pub fn add(&mut self, rule: &'static str, span: &Range<usize>, found: String, mend: &str) {
        let (span, mend) = (Some(span.clone()), mend.to_owned());
        self.0.push(Remark { rule, object: None, span, found, mend });
    }

    fn skipped(&mut self, element: &Element, parent: &Element) {
        let (name, skipped) = (&element.name, "so it is skipped with all that it holds");
        let (found, mend) = if Tag::of(element).is_some() {
            (format!("<{}> cannot hold <{name}>, {skipped}", parent.name), "move it out")
        } else {
            let guess = DidYouMean::among(TAGS.iter().map(|tag| tag.name), name);
            (format!("<{name}> is unknown, {skipped}{guess}"), "correct its name, or remove it")
        };
        self.add("scene-ignored-element", &element.span, found, mend);
    }

    fn check(&mut self, tag: &Tag, values: Values<'_>) {
        let Values { element, dialect } = values;
        for attribute in element.attributes.iter().filter(|it| it.name != ORIGINAL) {
            let Some(definition) = tag.attribute(&attribute.name, dialect) else {
                self.unknown(tag, attribute, dialect);
                continue;
            };
            if let (value, Some(misreading)) = Value::read(definition, Some(&attribute.value)) {
                self.misread(attribute, definition.1, misreading, value);
            }
        }
        for (_, name, other) in REPLACED.into_iter().filter(|it| it.0 == tag.name) {
            let is_replaced = values.either(other, name) == other;
            if let Some(attribute) = element.attribute(name).filter(|_| is_replaced) {
                let found = format!("{name} is ignored, because {other} takes its place");
                self.add(
                    "scene-ignored-attribute",
                    &attribute.name_span,
                    found,
                    "merge the two into one",
                );
            }
        }
        let [degrees, axis @ ..] = values.numbers::<4>("rotation");
        if degrees != 0.0 && DVec3::from(axis) == DVec3::ZERO {
            let found = "the rotation has no axis, so it turns nothing".into();
            let mend = "write the angle in degrees first, and then the axis";
            self.add("scene-value", place(element, &["rotation"]), found, mend);
        }
        if tag.name == "light" {
            self.light(values);
        }
    }

    fn unknown(&mut self, tag: &Tag, attribute: &Attribute, dialect: Dialect) {
        let Attribute { name, name_span, .. } = attribute;
        let guess = DidYouMean::among(tag.attributes(dialect).map(|it| it.0), name);
        let found = format!("<{}> has no attribute {name} in {}{guess}", tag.name, dialect.name());
        self.add("scene-ignored-attribute", name_span, found, "correct its name, or remove it");
    }

    fn misread(
        &mut self,
        attribute: &Attribute,
        kind: Type,
        misreading: Misreading,
        value: Option<Value>,
    ) {
        let fault = match misreading {
            Misreading::NoNumber if matches!(kind, Type::Vector(_)) => {
                "has a component that is no number".into()
            }
            Misreading::NoNumber => "is no number that the engine can hold".into(),
            Misreading::TrailingText => "has text after a number".into(),
            Misreading::Length(1) => "has 1 component".into(),
            Misreading::Length(count) => format!("has {count} components"),
            Misreading::UnknownWord(_) => "is no word that the engine knows".to_owned(),
        };
        let mend = match (misreading, kind) {
            (Misreading::UnknownWord(words), _) => format!("write one of {}", words.join(", ")),
            (_, Type::Vector(length)) => format!("write {length} numbers, with decimal points"),
            (_, Type::Int) => "write a whole number".into(),
            _ => "write a number, with a decimal point and no unit".to_owned(),
        };
        let result = value.map_or("ignored".into(), |value| format!("read as {}", json!(value)));
        let Attribute { name, value, value_span, .. } = attribute;
        let found = format!("{name}=\"{value:.60}\" {fault}, so it is {result}");
        self.add("scene-value", value_span, found, &mend);
    }

    fn light(&mut self, values: Values<'_>) {
        let element = values.element;
        let float = |name| values.float(name).unwrap_or_default();
        let mut remark = |rule, names: &[&str], found, mend: &str| {
            self.add(rule, place(element, names), found, mend);
        };
        let (far, angle) =
            (values.either("far_range", "range"), values.either("aperture", "apperture"));

        let has_near_range = element.get("near_range").is_some() || values.is_set("shadows");
        if has_near_range && float("near_range") >= float(far) {
            let (near, range) = (float("near_range"), float(far));
            let found = format!("near_range is {near}, which is not below the {far} of {range}");
            let mend = format!("lower near_range, or raise {far}");
            remark("scene-light-range", &["near_range", far], found, &mend);
        }
        if values.vector("target") == values.vector("position") {
            let found = format!("target and position are both {}", values.vector("target"));
            let mend = "give the light a target away from its position";
            remark("scene-light-target", &["target", "position"], found, mend);
        }
        let lowest = |name| values.float(name).unwrap_or_else(|| values.vector(name).min_element());
        for name in [far, angle, "flux", "color"].into_iter().filter(|&name| lowest(name) < 0.0) {
            let found = format!("{name} is negative, and is read as 0");
            remark("scene-value", &[name], found, "write no value below 0");
        }
        if values.float("penumbra").is_some_and(|core| core >= float(angle)) {
            let found = format!("penumbra is not below {angle}, so the cone has a hard edge");
            remark("scene-value", &["penumbra"], found, "write the angle of the fully lit core");
        }
        let kinds = ["spot", "directional", "parallel", "point", "omni", "positional", "none"];
        if let Some(word) = element.get("type").filter(|_| !type_says(values, &kinds)) {
            let found = format!("type=\"{word:.60}\" is no known kind of light, so it is ignored");
            remark("scene-value", &["type"], found, "write spotlight, point or directional");
        }
    }
}

/// The value of the first of these attributes that is written, or else the element's name.
pub(super) fn place<'e>(element: &'e Element, names: &[&str]) -> &'e Range<usize> {
    let attribute = names.iter().find_map(|name| element.attribute(name));
    attribute.map_or(&element.span, |attribute| &attribute.value_span)
}
