//! Wavefront MTL materials. Each statement is either read or counted as unread.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use super::statements::{Unread, numbers, statements};
use super::texture_map::TextureMap;
use crate::interchange::import::Material;

/// The diffuse colour that MTL gives a material without one.
pub(super) const GREY: [f64; 3] = [0.8; 3];

/// From CIE XYZ to linear RGB with the primaries of sRGB.
const FROM_XYZ: DMat3 = DMat3::from_cols_array(&[
    3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570,
]);

/// Statements that have no effect with this value, which is how exporters write them for every
/// material.
#[rustfmt::skip]
const NEUTRAL: [(&str, f64); 9] = [
    ("illum", 2.0), ("ni", 1.0), ("tf", 1.0), ("pm", 0.0), ("ps", 0.0), ("pc", 0.0), ("pcr", 0.0),
    ("aniso", 0.0), ("anisor", 0.0),
];

#[derive(Default)]
pub(super) struct Library {
    pub entries: FxHashMap<String, Entry>,
    /// What belongs to no material.
    pub unread: Unread,
}

/// A material as it is stated.
#[derive(Default)]
pub(super) struct Entry {
    diffuse: Option<[f64; 3]>,
    ambient: Option<[f64; 3]>,
    specular: Option<[f64; 3]>,
    emissive: Option<[f64; 3]>,
    shininess: Option<f64>,
    /// `d`
    opacity: Option<f64>,
    /// `Tr`
    translucency: Option<f64>,
    /// `illum 1`
    is_matt: bool,
    /// `map_Kd`
    pub map: Option<TextureMap>,
    unread: Unread,
}

pub(super) fn mtl(text: &str) -> Result<Library, String> {
    let (mut library, mut entries) = (Library::default(), Vec::<(String, Entry)>::new());
    statements(text, |_, keyword, rest| {
        match entries.last_mut() {
            _ if keyword == "newmtl" => entries.push((rest.into(), Entry::default())),
            Some((_, entry)) => entry.read(keyword, rest)?,
            None => library.unread.add("material", "statements before the first `newmtl`", 1),
        }
        Ok(())
    })?;
    for (name, entry) in entries {
        let is_redefined = library.entries.insert(name, entry).is_some();
        library.unread.add("material", "materials that a later one replaces", is_redefined.into());
    }
    Ok(library)
}

impl Entry {
    fn read(&mut self, keyword: &str, rest: &str) -> Result<(), String> {
        let (option, operands) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
        let has = |word: &str| option.eq_ignore_ascii_case(word);
        let colour = || match has("xyz") {
            true => channels(operands).map(|xyz| (FROM_XYZ * DVec3::from(xyz)).to_array()),
            false => channels(rest),
        };
        let share = |text| numbers(text).map(|[share]| share.clamp(0.0, 1.0));
        let map = (keyword == "map_kd").then(|| TextureMap::read(rest, &mut self.unread)).flatten();
        let mut unread = |kind, what: &str| {
            self.unread.add_statement(kind, what);
            false
        };
        let replaces = match keyword {
            "kd" | "ka" | "ks" | "ke" if has("spectral") => {
                unread("material", &format!("{keyword} spectral"))
            }
            "kd" => differs(&mut self.diffuse, colour()?),
            "ka" => differs(&mut self.ambient, colour()?),
            "ks" => differs(&mut self.specular, colour()?),
            "ke" => differs(&mut self.emissive, colour()?),
            "ns" => differs(&mut self.shininess, numbers::<1>(rest)?[0].max(0.0)),
            "d" if has("-halo") => {
                unread("material", "d -halo");
                differs(&mut self.opacity, share(operands)?)
            }
            "d" => differs(&mut self.opacity, share(rest)?),
            "tr" => differs(&mut self.translucency, share(rest)?),
            "illum" if rest == "1" => {
                self.is_matt = true;
                false
            }
            "map_kd" if map.is_some() => {
                std::mem::replace(&mut self.map, map).is_some_and(|old| Some(old) != self.map)
            }
            _ if is_neutral(keyword, rest) => false,
            "bump" | "disp" | "decal" | "refl" | "norm" => unread("texture", keyword),
            _ if keyword.starts_with("map_") => unread("texture", keyword),
            _ => unread("material", keyword),
        };
        self.unread.add("material", "values that a later one replaces", replaces.into());
        Ok(())
    }

    /// Adds what the material lacks of its statements to `unread`.
    pub fn material(&self, unread: &mut Unread) -> Material {
        unread.join(&self.unread);
        // Exporters disagree on which way `Tr` runs, but not on `d`.
        let translucency = self.opacity.map(|opacity| 1.0 - opacity).or(self.translucency);
        if translucency.zip(self.translucency).is_some_and(|(a, b)| (a - b).abs() > 1e-3) {
            unread.add("material", "`tr` statements that `d` contradicts", 1);
        }
        let specular = self.specular.unwrap_or_default();
        if self.is_matt && specular != [0.0; 3] {
            unread.add_statement("material", "illum");
        }
        let has_highlight = self.specular.is_some() || self.shininess.is_some();
        Material {
            // Exporters leave `Kd` out where the texture is all the colour.
            diffuse: self.diffuse.unwrap_or(if self.map.is_some() { [1.0; 3] } else { GREY }),
            ambient: self.ambient,
            specular: has_highlight.then(|| (specular, self.shininess.unwrap_or_default())),
            emissive: self.emissive,
            translucency: translucency.unwrap_or_default(),
            ..Material::default()
        }
    }
}

/// Sets a value, and says whether that replaces another.
fn differs<T: Copy + PartialEq>(slot: &mut Option<T>, value: T) -> bool {
    slot.replace(value).is_some_and(|old| old != value)
}

/// One number stands for all three.
fn channels(text: &str) -> Result<[f64; 3], String> {
    match text.split_ascii_whitespace().count() {
        1 => numbers(text).map(|[grey]| [grey; 3]),
        _ => numbers(text),
    }
}

fn is_neutral(keyword: &str, rest: &str) -> bool {
    NEUTRAL.iter().any(|&(name, value)| name == keyword && channels(rest) == Ok([value; 3]))
}
