//! The texels of an Image, whatever their signature, depth and order.

use std::borrow::Cow;

use crate::graph::{Bulk, Object, to_rgb};
use crate::limits;
use crate::schema::Class;
use crate::space::Cause;

const CLASSIFICATION: &str = "classification";

pub(crate) struct Texels<'a> {
    pub width: usize,
    pub height: usize,
    /// The slices of a 3D image. Their rows follow each other, in stored order.
    pub slices: usize,
    level: usize,
    bulk: Cow<'a, Bulk>,
    /// In the order in which they are stored in a texel.
    pub components: Vec<Component>,
    bits: usize,
    kind: Kind,
    is_little_endian: bool,
    /// The way that neighbouring texels run, and then the way that their lines do.
    scan: &'static str,
    /// The class of Colour Data whose numbers it has.
    colour_model: Class,
}

/// One number of each texel, such as its alpha.
#[derive(Clone, Copy)]
pub(crate) struct Component {
    pub name: &'static str,
    pub bits: usize,
    /// In bits, from the start of the texel.
    offset: usize,
    /// The stored values that stand for 0 and for 1.
    range: [f64; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unsigned,
    Signed,
    Real,
}

impl<'a> Texels<'a> {
    /// The first level of an Image that can coat a surface. An error continues a sentence about it.
    pub fn of(image: Object<'a>) -> Result<Self, Cause> {
        let signature = image.label("image_signature").ok_or("its fields are damaged")?;
        if !matches!(
            signature,
            "ALPHA" | "LUMINANCE" | "LUMINANCE_AND_ALPHA" | "123COLOUR" | "123COLOUR_ALPHA"
        ) {
            return Err(Cause::new(format_args!("its signature {signature} is no picture")));
        }
        match Self::level(image, 0)? {
            Self { slices: 2.., .. } => Err("it has three dimensions".into()),
            flat => Ok(flat),
        }
    }

    /// A MIP level of any Image. The first is 0.
    pub fn level(image: Object<'a>, level: usize) -> Result<Self, Cause> {
        let signature = image.label("image_signature").ok_or("its fields are damaged")?;
        let kind = match image.label("component_data_type") {
            Some("SIGNED_INTEGER") => Kind::Signed,
            Some("FLOATING_POINT") => Kind::Real,
            _ => Kind::Unsigned,
        };
        let (mut components, mut bits) = (Vec::new(), 0);
        for name in component_names(signature)? {
            let component = Component::new(image, name, kind, bits)?;
            bits += component.bits;
            components.push(component);
        }
        let size = image.level_sizes().nth(level).filter(|size| !size.contains(&0));
        let [width, height, slices] = size.ok_or("it has no size")?;
        let needed = (width as u128 * height as u128 * slices as u128 * bits as u128).div_ceil(8);
        let admitted = limits::IMAGE_BYTES.admit(needed.try_into().unwrap_or(u64::MAX));
        admitted.map_err(|past| Cause::new(format_args!("it has {past}")))?;
        let texels = Self {
            width,
            height,
            slices,
            level,
            components,
            bits,
            kind,
            is_little_endian: image.is_set("data_is_little_endian"),
            scan: image.label("scan_direction").ok_or("its scan direction is unknown")?,
            colour_model: match image.label("colour_model") {
                Some("CMY") => Class::CmyColour,
                Some("HSV") => Class::HsvColour,
                _ => Class::RgbColour,
            },
            bulk: image.bulk().map_err(Cause::new)?.ok_or("it has no texels")?,
        };
        match texels.bytes().len() {
            found if found as u128 == needed => Ok(texels),
            0 => Err(Cause::new(format_args!("its level {level} was never written"))),
            found => Err(Cause::new(format_args!(
                "its level {level} has {found} bytes, and its fields call for {needed}"
            ))),
        }
    }

    /// Whether its numbers are indices or codes, which mean nothing once they are scaled.
    pub fn are_codes(&self) -> bool {
        matches!(self.components[0].name, CLASSIFICATION | "material_1" | "image_index")
    }

    /// Whether 16 bits cannot tell all its values apart.
    pub fn is_deep(&self) -> bool {
        self.components.iter().any(|it| it.bits > 16)
    }

    pub fn alpha(&self) -> Option<Component> {
        self.components.iter().find(|component| component.name == "alpha").copied()
    }

    /// The red, green, blue and alpha of a texel. An image of alpha alone is white.
    pub fn rgba(&self, x: usize, y: usize) -> [f64; 4] {
        let share = |component| self.share(component, x, y);
        let [red, green, blue] = match self.components[..] {
            [a, b, c, ..] => match (self.colour_model, [a, b, c].map(share)) {
                (Class::HsvColour, [hue, saturation, value]) => {
                    to_rgb(Class::HsvColour, [360.0 * hue, saturation, value])
                }
                (model, coordinates) => to_rgb(model, coordinates),
            },
            [grey, ..] if grey.name == "luminance" => [share(grey); 3],
            _ => [1.0; 3],
        };
        [red, green, blue, self.alpha().map_or(1.0, share)]
    }

    /// A component of the texel `x` from the left and `y` from the top, from 0 to 1.
    pub fn share(&self, component: Component, x: usize, y: usize) -> f64 {
        let [low, high] = component.range;
        let share = (self.value(component, x, y) - low) / (high - low);
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    /// The same as it is stored.
    pub fn value(&self, Component { bits, offset, .. }: Component, x: usize, y: usize) -> f64 {
        let start = self.index(x, y) * self.bits + offset;
        let bytes = &self.bytes()[start / 8..(start + bits).div_ceil(8)];
        let join = |word: u128, &byte: &u8| word << 8 | u128::from(byte);
        let word = match self.is_little_endian && start.is_multiple_of(8) && bits.is_multiple_of(8)
        {
            true => bytes.iter().rev().fold(0, join),
            false => bytes.iter().fold(0, join) >> (8 * bytes.len() - start % 8 - bits),
        };
        let top = (word as u64) << (64 - bits);
        match (self.kind, bits) {
            (Kind::Unsigned, _) => (top >> (64 - bits)) as f64,
            (Kind::Signed, _) => (top.cast_signed() >> (64 - bits)) as f64,
            (Kind::Real, 32) => f32::from_bits(word as u32).into(),
            (Kind::Real, _) => f64::from_bits(word as u64),
        }
    }

    fn index(&self, x: usize, y: usize) -> usize {
        let (slice, y) = (y / self.height, y % self.height);
        let x = if self.scan.contains("LEFT") { self.width - 1 - x } else { x };
        let y = if self.scan.contains("UP") { self.height - 1 - y } else { y };
        let is_in_columns = self.scan.starts_with(['U', 'D']);
        let within = if is_in_columns { x * self.height + y } else { y * self.width + x };
        slice * self.width * self.height + within
    }

    fn bytes(&self) -> &[u8] {
        match &*self.bulk {
            Bulk::Image(levels) if let Some(Some(bytes)) = levels.get(self.level) => bytes,
            _ => &[],
        }
    }
}

/// In the order in which a texel stores them, as the fields `bits_of_…` name them.
fn component_names(signature: &str) -> Result<&'static [&'static str], Cause> {
    const COLOUR: &[&str] =
        &["colour_coordinate_1", "colour_coordinate_2", "colour_coordinate_3", "alpha"];
    Ok(match signature {
        "ALPHA" => &["alpha"],
        "LUMINANCE" => &["luminance"],
        "LUMINANCE_AND_ALPHA" => &["luminance", "alpha"],
        "COLOUR_COORDINATE_1" => &COLOUR[..1],
        "COLOUR_COORDINATE_2" => &COLOUR[1..2],
        "COLOUR_COORDINATE_3" => &COLOUR[2..3],
        "123COLOUR" => &COLOUR[..3],
        "123COLOUR_ALPHA" => COLOUR,
        "BUMP_MAP_HEIGHT" => &["bump_map_height"],
        "BUMP_MAP_UV" => &["bump_map_u", "bump_map_v"],
        "EDCS_CLASSIFICATION_CODE" => &[CLASSIFICATION],
        "IMAGE_INDEX" => &["image_index"],
        "ONE_MATERIAL" => &["material_1"],
        "TWO_MATERIALS" => &["material_1", "material_2", "material_2_percentage"],
        "THREE_MATERIALS" => &[
            "material_1",
            "material_2",
            "material_3",
            "material_2_percentage",
            "material_3_percentage",
        ],
        _ => return Err(Cause::new(format_args!("its signature {signature} is unknown"))),
    })
}

impl Component {
    fn new(
        image: Object<'_>,
        name: &'static str,
        kind: Kind,
        offset: usize,
    ) -> Result<Self, Cause> {
        let stored_as = |prefix| {
            image.field(&format!("{prefix}_of_{name}")).and_then(|it| it.as_f64()).unwrap_or(0.0)
        };
        // No field gives the size of an EDCS code.
        let bits =
            if name == CLASSIFICATION { i32::BITS as usize } else { stored_as("bits") as usize };
        let (stated, values) =
            ([stored_as("min_value"), stored_as("max_value")], 2f64.powi(bits as i32));
        let range = match (kind, bits) {
            (Kind::Unsigned, 1..=64) => [0.0, values - 1.0],
            (Kind::Signed, 1..=64) => [-values / 2.0, values / 2.0 - 1.0],
            (Kind::Real, 32 | 64) if stated[0] < stated[1] => stated,
            (Kind::Real, 32 | 64) => [0.0, 1.0],
            _ => return Err(Cause::new(format_args!("its {name} has {bits} bits"))),
        };
        Ok(Self { name, bits, offset, range })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The alphas of an image of 3 by 2, row by row from the top, in fifteenths.
    fn alphas(fields: &str, hex: &str) -> Result<Vec<f64>, Cause> {
        let text = format!(
            "drm 1\nTransmittal Root {{ Image @it(name: \"a\", scan_direction_z: NONE, {fields},
             mip_extents_array: [(size_horizontal: 3, size_vertical: 2, size_z: 1)]) {{ level [\"{hex}\"] }} }}"
        );
        let document = crate::OpenOptions::default().read(text.as_bytes(), "image.drm").unwrap();
        let texels = Texels::of(document.transmittal().find("it").unwrap())?;
        Ok((0..6)
            .map(|at| (15.0 * texels.share(texels.alpha().unwrap(), at % 3, at / 3)).round())
            .collect())
    }

    #[test]
    fn every_scan_direction_gives_the_same_picture() {
        let nibbles =
            "image_signature: ALPHA, component_data_type: UNSIGNED_INTEGER, bits_of_alpha: 4";
        for (scan, hex) in [
            ("RIGHT_DOWN", "abcdef"),
            ("RIGHT_UP", "defabc"),
            ("LEFT_DOWN", "cbafed"),
            ("LEFT_UP", "fedcba"),
            ("DOWN_RIGHT", "adbecf"),
            ("DOWN_LEFT", "cfbead"),
            ("UP_RIGHT", "daebfc"),
            ("UP_LEFT", "fcebda"),
        ] {
            let found = alphas(&format!("{nibbles}, scan_direction: {scan}"), hex);
            assert_eq!(found.unwrap(), [10.0, 11.0, 12.0, 13.0, 14.0, 15.0], "{scan}");
        }
        assert!(alphas(&format!("{nibbles}, scan_direction: RIGHT_UP"), "abcd").is_err());
    }

    #[test]
    fn every_kind_of_number_gives_a_share() {
        for (fields, texel, expected) in [
            ("UNSIGNED_INTEGER, bits_of_luminance: 16, bits_of_alpha: 16", "ffff3300", 3.0),
            (
                "UNSIGNED_INTEGER, bits_of_luminance: 16, bits_of_alpha: 16, data_is_little_endian: true",
                "ffff0033",
                3.0,
            ),
            ("UNSIGNED_INTEGER, bits_of_luminance: 7, bits_of_alpha: 1", "01", 15.0),
            ("SIGNED_INTEGER, bits_of_luminance: 8, bits_of_alpha: 8", "00b3", 3.0),
            ("FLOATING_POINT, bits_of_luminance: 32, bits_of_alpha: 32", "000000003e4ccccd", 3.0),
        ] {
            let fields = format!(
                "image_signature: LUMINANCE_AND_ALPHA, scan_direction: RIGHT_UP, component_data_type: {fields}"
            );
            assert_eq!(alphas(&fields, &texel.repeat(6)).unwrap(), [expected; 6], "{fields}");
        }
    }
}
