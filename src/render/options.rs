//! What to draw, and how.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Failure;
use crate::light::Wanted;
use crate::light::points::Eye;
use crate::wording::Flag;

/// The least width and height that have room for the legend.
const SMALLEST: [usize; 2] = [640, 240];
const LARGEST: usize = 8192;
/// In degrees.
const FIELDS_OF_VIEW: RangeInclusive<f64> = 0.01..=170.0;

/// What a picture shows. By default that is the whole scene, in its own colours, 1,280 pixels wide.
///
/// A page takes all but the size and the eye, and opens as they say.
#[derive(Clone, Debug, Default)]
pub struct Options {
    below: Option<String>,
    classification: Option<String>,
    mode: Option<Mode>,
    exposure: Option<f64>,
    size: Option<Size>,
    region: Option<Region>,
    cut: Option<f64>,
    lux: Option<f64>,
    top: Option<f64>,
    eye: Option<Eye>,
    look_at: Option<[f64; 3]>,
    fov: Option<f64>,
}

/// What the colour of a surface stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Its own colour under its lights.
    #[default]
    Colour,
    /// The number of lights that reach it.
    Count,
    /// The illuminance of its upper side, in false colours with contour lines. It needs a lighting
    /// with shadows.
    Lux,
}

/// Of the whole picture, in pixels. Without a height, it takes the shape of what it shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub width: usize,
    pub height: Option<usize>,
}

/// Two opposite corners, in the scene's own coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) enum Region {
    /// The third coordinate is that of the scene's centre.
    Flat([[f64; 2]; 2]),
    Solid([[f64; 3]; 2]),
}

/// The options, checked and with their defaults.
pub(super) struct Checked {
    pub mode: Mode,
    pub exposure: Option<f64>,
    pub size: Size,
    pub region: Option<Region>,
    pub cut: Option<f64>,
    pub lux: Option<f64>,
    pub top: Option<f64>,
    pub perspective: Option<Perspective>,
}

/// What turns a map into the picture that an eye has.
pub(super) struct Perspective {
    pub eye: Eye,
    pub look_at: Option<[f64; 3]>,
    pub fov: Option<f64>,
}

impl Options {
    /// Draws only what is below the aggregate, model instance or Environment Root with this id.
    #[must_use]
    pub fn below(self, id: impl Into<String>) -> Self {
        Self { below: Some(id.into()), ..self }
    }

    /// Draws only what stands for this EDCS label, or is part of what does.
    #[must_use]
    pub fn classification(self, label: impl Into<String>) -> Self {
        Self { classification: Some(label.into()), ..self }
    }

    /// Chooses what the colour of a surface stands for.
    #[must_use]
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// Multiplies the light by this, so that maps can be compared. Otherwise one is chosen to suit
    /// the picture. Only [`Mode::Colour`] has one.
    #[must_use]
    pub fn exposure(self, factor: f64) -> Self {
        Self { exposure: Some(factor), ..self }
    }

    /// Makes the picture this many pixels wide, from 640 to 8,192, and as high as suits the scene.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { size: Some(Size { width, height: None }), ..self }
    }

    /// As [`Self::width`], with a height of from 240 to 8,192 pixels.
    #[must_use]
    pub fn size(self, width: usize, height: usize) -> Self {
        Self { size: Some(Size { width, height: Some(height) }), ..self }
    }

    /// Shows what lies between two opposite corners, in the scene's own coordinates. Their third
    /// coordinate is that of the scene's centre.
    #[must_use]
    pub fn region(self, corners: [[f64; 2]; 2]) -> Self {
        Self { region: Some(Region::Flat(corners)), ..self }
    }

    /// As [`Self::region`], for a frame whose first two coordinates do not span the ground.
    #[must_use]
    pub fn region_3d(self, corners: [[f64; 3]; 2]) -> Self {
        Self { region: Some(Region::Solid(corners)), ..self }
    }

    /// Looks under roofs: draws nothing more than this many metres above the lowest point.
    #[must_use]
    pub fn cut(self, metres: f64) -> Self {
        Self { cut: Some(metres), ..self }
    }

    /// For [`Mode::Lux`], as [`illuminance::Options::lux`](crate::light::illuminance::Options::lux).
    #[must_use]
    pub fn lux(self, lux: f64) -> Self {
        Self { lux: Some(lux), ..self }
    }

    /// For [`Mode::Lux`], starts the highest band of the scale at this many lux or the round number
    /// below, so that maps can be compared. Otherwise it suits the picture.
    #[must_use]
    pub fn top(self, lux: f64) -> Self {
        Self { top: Some(lux), ..self }
    }

    /// Draws the scene in perspective from this eye, with the light points that it sees, and not
    /// from above. It goes with neither [`Self::region`] nor [`Self::cut`].
    ///
    /// Levels of detail and states would hide each other, so the scene should be made
    /// [`with_single_branches`](crate::scene::Options::with_single_branches). A lighting's
    /// [`Shadows`](crate::light::Shadows) also say what hides a point.
    #[must_use]
    pub fn eye(self, eye: Eye) -> Self {
        Self { eye: Some(eye), ..self }
    }

    /// Turns the [`Self::eye`] towards this place, in the scene's own coordinates. Otherwise it looks
    /// at the light points that it sees, or else at the scene.
    #[must_use]
    pub fn look_at(self, place: [f64; 3]) -> Self {
        Self { look_at: Some(place), ..self }
    }

    /// Gives the [`Self::eye`] a field of view across the picture's width, from 0.01 to 170 degrees.
    /// Otherwise one is chosen to hold what it looks at.
    #[must_use]
    pub fn fov(self, degrees: f64) -> Self {
        Self { fov: Some(degrees), ..self }
    }

    pub(super) fn wanted(&self) -> Wanted<'_> {
        Wanted {
            below: self.below.as_deref(),
            classification: self.classification.as_deref(),
            ..Wanted::default()
        }
    }

    pub(super) fn checked(&self) -> Result<Checked, Failure> {
        let Self { exposure, region, cut, lux, top, look_at, fov, .. } = *self;
        let mode = self.mode.unwrap_or_default();
        let refuse = |option, rule: &str| {
            Err(Failure::BadOption(format!("{} {rule}", Flag::Option(option))))
        };
        for (option, value, own, name) in [
            ("exposure", exposure, Mode::Colour, "colour"),
            ("lux", lux, Mode::Lux, "lux"),
            ("top", top, Mode::Lux, "lux"),
        ] {
            match value {
                Some(_) if mode != own => {
                    return refuse(option, &format!("is only for the mode {name}"));
                }
                Some(it) if !(it.is_normal() && it > 0.0) => {
                    return refuse(option, "must be a number above 0");
                }
                _ => {}
            }
        }
        if cut.is_some_and(|metres| metres.is_nan() || metres < 0.0) {
            return refuse("cut", "must be 0 or more");
        }
        let eye = Flag::Option("eye");
        let of_map = region.and(Some("region")).or(cut.and(Some("cut")));
        match (&self.eye, of_map, look_at.and(Some("look_at")).or(fov.and(Some("fov")))) {
            (Some(_), Some(option), _) => {
                return refuse(option, &format!("is for a map from above, and not for {eye}"));
            }
            (None, _, Some(option)) => return refuse(option, &format!("needs {eye}")),
            _ => {}
        }
        if fov.is_some_and(|degrees| !FIELDS_OF_VIEW.contains(&degrees)) {
            let (least, most) = FIELDS_OF_VIEW.into_inner();
            return refuse("fov", &format!("must be from {least} to {most} degrees"));
        }
        let perspective = self.eye.map(|eye| Perspective { eye, look_at, fov });
        let size = self
            .size
            .unwrap_or(Size { width: 1280, height: None })
            .checked()
            .map_err(Failure::BadOption)?;
        Ok(Checked { mode, exposure, size, region, cut, lux, top, perspective })
    }

    pub(super) fn check_for_page(&self) -> Result<(), Failure> {
        let given = (self.size.and(Some("size")))
            .or(self.eye.and(Some("eye")))
            .or(self.look_at.and(Some("look_at")))
            .or(self.fov.and(Some("fov")));
        given.map_or(Ok(()), |name| {
            Err(Failure::BadOption(format!("{} is only for a .png map", Flag::Option(name))))
        })
    }
}

impl Size {
    fn checked(self) -> Result<Self, String> {
        for (name, pixels, least) in
            [("width", Some(self.width), SMALLEST[0]), ("height", self.height, SMALLEST[1])]
        {
            if pixels.is_some_and(|pixels| !(least..=LARGEST).contains(&pixels)) {
                return Err(format!("the {name} must be from {least} to {LARGEST} pixels"));
            }
        }
        Ok(self)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| {
            text.trim()
                .parse()
                .map_err(|_| "write a width in pixels, or WIDTHxHEIGHT such as 1920x1080")
        };
        let (width, height) =
            text.split_once(['x', 'X', '×']).map_or((text, None), |(w, h)| (w, Some(h)));
        Self { width: side(width)?, height: height.map(side).transpose()? }.checked()
    }
}
