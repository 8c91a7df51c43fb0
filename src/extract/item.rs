//! One thing that can be extracted, and the forms that it can take.

use std::fmt;
use std::io::{Seek, Write};
use std::path::Path;

use super::{ExtractError, Features, Image, Notes, Table};
use crate::graph::Object;
use crate::schema::Class;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Csv,
    GeoJson,
    GeoTiff,
    Npy,
    Png,
}

const EXTENSIONS: [(&str, Form); 6] = [
    ("csv", Form::Csv),
    ("geojson", Form::GeoJson),
    ("tif", Form::GeoTiff),
    ("npy", Form::Npy),
    ("png", Form::Png),
    ("tiff", Form::GeoTiff),
];

impl Form {
    /// The one that a file's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        EXTENSIONS.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|it| it.1)
    }

    pub fn extension(self) -> &'static str {
        EXTENSIONS.into_iter().find(|it| it.1 == self).map_or("", |it| it.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Item<'i, 'a> {
    Table(Table<'a>),
    /// With one of its levels.
    Image(Image<'a>, usize),
    Features(&'i Features<'a>),
}

impl<'a> Item<'_, 'a> {
    pub fn object(self) -> Option<Object<'a>> {
        match self {
            Self::Table(table) => Some(table.object()),
            Self::Image(image, _) => Some(image.object()),
            Self::Features(_) => None,
        }
    }

    pub fn hook_point(self) -> Option<Object<'a>> {
        if let Self::Table(table) = self { table.hook_point() } else { None }
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Table(table) if table.is_grid() => "grid",
            Self::Table(_) => "table",
            Self::Image(..) => "image",
            Self::Features(_) => "features",
        }
    }

    pub fn classification(self) -> Option<&'static str> {
        self.object()?.component(Class::ClassificationData)?.label("tag")
    }

    /// Those that suit its kind, of which its content may still rule some out.
    pub fn usual_forms(self) -> &'static [Form] {
        match self {
            Self::Table(table) if table.is_grid() => &[Form::GeoTiff, Form::Csv, Form::Npy],
            Self::Table(_) => &[Form::Csv, Form::Npy],
            Self::Image(..) => &[Form::Png],
            Self::Features(_) => &[Form::GeoJson, Form::Csv],
        }
    }

    /// Those that it can take, as far as its fields tell.
    pub fn forms(self) -> impl Iterator<Item = Form> {
        self.usual_forms().iter().copied().filter(move |form| match (self, form) {
            (Self::Table(table), Form::GeoTiff) => table.fits_geotiff().is_ok(),
            (Self::Table(table), Form::Npy) => table.fits_npy().is_ok(),
            _ => true,
        })
    }

    pub fn write(self, form: Form, out: impl Write + Seek) -> Result<Notes, ExtractError> {
        match (self, form) {
            (Self::Table(table), Form::Csv) => table.write_csv(out),
            (Self::Table(table), Form::Npy) => table.write_npy(out),
            (Self::Table(table), Form::GeoTiff) => table.write_geotiff(out),
            (Self::Image(image, level), Form::Png) => image.write_png(level, out),
            (Self::Features(features), Form::GeoJson) => features.write_geojson(out),
            (Self::Features(features), Form::Csv) => features.write_csv(out),
            _ => {
                let fitting: Vec<_> = self.forms().map(Form::extension).collect();
                let (wanted, fitting) = (form.extension(), fitting.join(" or ."));
                Err(ExtractError::new(
                    self,
                    format_args!("it cannot be .{wanted}, only .{fitting}"),
                ))
            }
        }
    }
}

impl fmt::Display for Item<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.object() {
            Some(object) => object.fmt(f),
            None => f.write_str("the features"),
        }
    }
}
