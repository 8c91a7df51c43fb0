//! What the reader of another program's format returns beside the transmittal that it made.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Document, Handle, Object, Source, Storage, Transmittal};
use crate::schema::Class;

/// The `abstract` of the Identification on a union whose Point stands in for absent geometry.
pub(crate) const PLACEHOLDER: &str =
    "A placeholder: the source has no geometry, and a union may not be empty.";

/// The lint rule for a missing mesh. Every command warns of those, since they make answers partial.
pub(crate) const MISSING_MESH: &str = "missing-mesh";

#[derive(Debug, Default)]
pub(crate) struct Foreign {
    /// `SceneGraph3D`, `glTF` or `OpenFlight`.
    pub format: &'static str,
    /// Such as the dialect or the generator.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub detail: String,
    /// By Light Source.
    pub lights: FxHashMap<Handle, NativeLight>,
    /// What the transmittal has lost of the file.
    pub losses: Vec<Loss>,
    /// A sentence for each light that the file defines and that no answer includes.
    pub unread_lights: Vec<String>,
    /// A sentence for each rule of its format that the file breaks, and how it was read even so.
    pub warnings: Vec<String>,
    /// A sentence for each mesh that the scene would draw, and that no answer includes.
    pub absent_meshes: Vec<String>,
    /// What is doubtful in the file itself, for lint.
    pub remarks: Vec<Remark>,
    /// The file's text, if positions in it mean something to a person.
    pub source: Option<Source>,
}

impl Foreign {
    pub fn new(format: &'static str, detail: String) -> Self {
        Self { format, detail, ..Self::default() }
    }

    pub fn into_document(self, path: &Path, transmittal: Transmittal) -> Document {
        let storage = Storage::Foreign(Arc::new(self));
        Document { path: path.into(), transmittal, storage, faults: Vec::new() }
    }
}

/// A light as its own format defines it. Its place and cone are those of its Light Source.
#[derive(Clone, Debug)]
pub(crate) struct NativeLight {
    /// As written, so it may exceed 1.
    pub colour: [f64; 3],
    /// In metres, in the scene. `None` keeps the Light Source's radius.
    pub range: Option<f64>,
    pub law: Law,
    /// `None` for a hard edge, or no cone.
    pub fade: Option<Fade>,
    /// `None` for a light that casts shadows as a point does.
    pub shadows: Option<NativeShadows>,
    /// Every attribute by its own name, typed, with defaults filled in.
    pub attributes: serde_json::Map<String, serde_json::Value>,
}

/// SceneGraph3D's `shadows`, `near_range` and `size`. The lengths are metres in the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NativeShadows {
    pub is_cast: bool,
    pub near: f64,
    pub diameter: f64,
}

/// Strength by distance d, within the range R.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Law {
    /// This factor everywhere. It is the only law of an Infinite Light.
    Constant(f64),
    /// 1 − d/R.
    Linear,
    /// `intensity` / d², times 1 − (d/R)⁴ if it is windowed.
    InverseSquare { intensity: f64, windowed: bool },
}

/// A round spot's strength falls as t^exponent, where t runs from 1 to 0 with the cosine of the
/// angle off the axis, between these half angles in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fade {
    pub inner: f64,
    pub outer: f64,
    pub exponent: f64,
}

/// Something in a foreign file that its engine would ignore or change, or that is missing.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    /// The id of the lint rule that reports it.
    pub rule: &'static str,
    /// The object that the element became, if any.
    pub object: Option<Handle>,
    /// In [`Foreign::source`].
    pub span: Option<Range<usize>>,
    pub found: String,
    pub mend: String,
}

/// One thing that a conversion did not carry exactly.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Loss {
    /// What it concerns, such as `falloff`, `cone-edge`, `scope` or `metadata`.
    pub kind: &'static str,
    /// What became of it.
    pub treatment: Treatment,
    /// The id or name of the object in the source. Null for the file as a whole.
    pub object: Option<String>,
    /// A sentence that says what was done.
    pub message: String,
    /// The largest error in a light's factor, as a share of its full brightness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f64>,
    /// Pairs of a primitive and a light that affects it which only the output has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs_gained: Option<usize>,
    /// Likewise, which only the source has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs_lost: Option<usize>,
}

/// What a conversion did with something that it could not carry exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Treatment {
    /// The output does not have it.
    Dropped,
    /// The output has something like it.
    Approximated,
    /// The output needs it and the source lacks it, so a placeholder stands in. Nothing is lost.
    Supplied,
}

impl Loss {
    pub(crate) fn new(
        kind: &'static str,
        treatment: Treatment,
        object: Option<String>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            treatment,
            object,
            message: message.into(),
            error: None,
            pairs_gained: None,
            pairs_lost: None,
        }
    }
}

impl Document {
    /// What the transmittal lacks of a SceneGraph3D, glTF or OpenFlight file. The other formats lose nothing.
    pub fn losses(&self) -> &[Loss] {
        self.foreign().map_or(&[], |foreign| &foreign.losses)
    }

    /// What every command says of another program's file that it could read only in part, or
    /// only by overlooking a fault.
    pub(crate) fn reading_warnings(&self) -> impl Iterator<Item = String> {
        let overlooked = self.foreign().into_iter().flat_map(|foreign| foreign.warnings.clone());
        overlooked.chain(self.missing_meshes())
    }

    /// As [`Foreign::absent_meshes`].
    pub(crate) fn absent_meshes(&self) -> impl Iterator<Item = String> {
        self.foreign().into_iter().flat_map(|foreign| foreign.absent_meshes.iter().cloned())
    }

    /// One sentence for each mesh or material of a scene that could not be had, at its first use.
    pub(crate) fn missing_meshes(&self) -> impl Iterator<Item = String> {
        let (foreign, mut seen) = (self.foreign(), FxHashSet::default());
        let remarks = foreign.into_iter().flat_map(|foreign| &foreign.remarks);
        remarks.filter(move |it| it.rule == MISSING_MESH && seen.insert(&it.found)).filter_map(
            move |remark| {
                let position = foreign?.source.as_ref()?.position(remark.span.as_ref()?.start);
                Some(format!("line {}: {}", position.line, remark.found))
            },
        )
    }
}

impl Object<'_> {
    /// Whether it is a union that was made only to hold a placeholder Point.
    pub(crate) fn is_placeholder(self) -> bool {
        self.is_a(Class::UnionOfPrimitiveGeometry)
            && self
                .component(Class::Identification)
                .is_some_and(|about| about.text("abstract") == PLACEHOLDER)
    }
}
