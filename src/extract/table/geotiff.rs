//! A grid as a raster: its pixels' places, its bands, and the tags that GDAL reads.

use std::collections::BTreeSet;
use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, Seek, Write};

use tiff::encoder::{
    DirectoryEncoder, TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard, TiffValue,
};
use tiff::tags::{
    CompressionMethod, PhotometricInterpretation, PlanarConfiguration, SampleFormat, Tag,
};
use tiff::{TiffError, TiffResult};

use super::crs::{Crs, REALS_TAG, TEXT_TAG};
use super::placed::{Dimension, Placed};
use crate::graph::{CellKind, Cells, PropertyCells, Srf};
use crate::scene::grid::Grid;
use crate::schema::edcs;
use crate::wording::{Grouped, Safe};

const GDAL_METADATA: Tag = Tag::Unknown(42112);

/// Only one strip is in memory at a time.
const STRIP_BYTES: usize = 1 << 20;

pub(super) struct Raster<'p> {
    placed: &'p Placed<'p>,
    grid: &'p Grid<'p>,
    /// From west to east, and from north to south.
    sides: [Side; 2],
    /// The other axes.
    layers: Vec<&'p Dimension>,
    crs: Option<Crs>,
}

/// How the pixels along one side of the picture lie on an axis.
struct Side {
    axis: usize,
    length: usize,
    stride: usize,
    is_reversed: bool,
    /// The coordinate of the first pixel's outer edge.
    edge: f64,
    pixel: f64,
}

/// How all the bands hold their numbers.
#[derive(Clone, Copy)]
struct Samples {
    format: SampleFormat,
    no_data: f64,
}

impl<'p> Raster<'p> {
    /// The error is a clause about the table.
    pub fn new(placed: &'p Placed<'p>) -> Result<Self, String> {
        let grid =
            placed.grid.as_ref().ok_or("it is no Property Grid, so it has no place on a map")?;
        let is_placed = grid.hook().is_ok() || !grid.is_relative();
        let crs = Srf::of(grid.table.object).filter(|_| is_placed).and_then(Crs::new);
        let mut scale = match (&crs, grid.frame.angles()) {
            (None, _) => [1.0; 2],
            (_, 0) => [grid.frame.units().x; 2],
            _ => [grid.frame.units().x / 1_f64.to_radians(); 2],
        };
        if crs.is_some() && grid.frame.template == "PLANETODETIC" {
            scale[0] = -scale[0];
        }
        let [x, y] = grid.frame.horizontal();
        let sides = [Side::new(grid, x, scale[0], 1.0)?, Side::new(grid, y, scale[1], -1.0)?];
        let is_layer = |axis| sides.iter().all(|side| side.axis != axis);
        let layers = placed.dimensions.iter().filter(|it| it.axis.is_some_and(is_layer)).collect();
        let raster = Self { placed, grid, sides, layers, crs };
        match raster.band_count() {
            ..=0xFFFF => Ok(raster),
            bands => Err(format!("it needs {} bands, and TIFF has 65,535", Grouped(bands))),
        }
    }

    /// What a reader cannot learn from the file about its frame.
    pub fn warning(&self) -> Option<String> {
        let (grid, frame) = (self.grid.table.object, &self.grid.frame);
        match &self.crs {
            None => Some(format!("{grid}: the GeoTIFF has coordinates of {frame}, and no CRS")),
            Some(crs) => crs.lacks_datum().then(|| {
                format!("{grid}: the GeoTIFF has the ellipsoid of {frame}, but no datum shift")
            }),
        }
    }

    pub fn write(
        &self,
        cells: &Cells<'_>,
        time: Option<String>,
        out: impl Write + Seek,
    ) -> io::Result<()> {
        let (metadata, samples) = (self.metadata(time), self.samples(cells));
        let values = self.grid.table.cell_count() * self.grid.table.properties.len();
        let strips = self.band_count() * self.sides[1].length.div_ceil(self.rows_per_strip());
        let bytes = values * samples.bits() / 8 + metadata.len() + 16 * strips + STRIP_BYTES;
        let mut out = BufWriter::new(out);
        let written = match u32::try_from(bytes) {
            Ok(_) => self.encode::<TiffKindStandard>(cells, samples, &metadata, &mut out),
            Err(_) => self.encode::<TiffKindBig>(cells, samples, &metadata, &mut out),
        };
        written.map_err(|error| match error {
            TiffError::IoError(error) => error,
            error => io::Error::other(error),
        })?;
        out.flush()
    }

    fn encode<K: TiffKind>(
        &self,
        cells: &Cells<'_>,
        samples: Samples,
        metadata: &str,
        out: impl Write + Seek,
    ) -> TiffResult<()> {
        let mut encoder = TiffEncoder::<_, K>::new_generic(out)?;
        let mut image = encoder.image_directory()?;
        match samples.format {
            SampleFormat::Int => self.strips(cells, samples, |it| it as i32, &mut image),
            SampleFormat::Uint => self.strips(cells, samples, |it| it as u32, &mut image),
            _ => self.strips(cells, samples, |it| it, &mut image),
        }?;
        let ([x, y], bands) = (&self.sides, self.band_count());
        image.write_tag(Tag::ImageWidth, x.length as u32)?;
        image.write_tag(Tag::ImageLength, y.length as u32)?;
        image.write_tag(Tag::RowsPerStrip, self.rows_per_strip() as u32)?;
        image.write_tag(Tag::Compression, CompressionMethod::None)?;
        image.write_tag(Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero)?;
        image.write_tag(Tag::PlanarConfiguration, PlanarConfiguration::Planar)?;
        image.write_tag(Tag::SamplesPerPixel, bands as u16)?;
        image.write_tag(Tag::BitsPerSample, &vec![samples.bits() as u16; bands][..])?;
        image.write_tag(Tag::SampleFormat, &vec![samples.format; bands][..])?;
        if bands > 1 {
            image.write_tag(Tag::ExtraSamples, &vec![0_u16; bands - 1][..])?;
        }
        image.write_tag(Tag::ModelPixelScaleTag, [x.pixel, y.pixel, 0.0])?;
        image.write_tag(Tag::ModelTiepointTag, [0.0, 0.0, 0.0, x.edge, y.edge, 0.0])?;
        if let Some((directory, reals, text)) = self.crs.as_ref().map(Crs::encoded) {
            image.write_tag(Tag::GeoKeyDirectoryTag, &directory[..])?;
            if !reals.is_empty() {
                image.write_tag(Tag::from_u16_exhaustive(REALS_TAG), &reals[..])?;
                image.write_tag(Tag::from_u16_exhaustive(TEXT_TAG), &*text)?;
            }
        }
        image.write_tag(GDAL_METADATA, metadata)?;
        image.write_tag(Tag::GdalNodata, &*format!("{:?}", samples.no_data).to_lowercase())?;
        image.finish()
    }

    /// Writes the bands one after another.
    fn strips<T: Copy, W: Write + Seek, K: TiffKind>(
        &self,
        cells: &Cells<'_>,
        samples: Samples,
        narrow: impl Fn(f64) -> T,
        image: &mut DirectoryEncoder<'_, W, K>,
    ) -> TiffResult<()>
    where
        [T]: TiffValue,
    {
        let ([x, y], no_data) = (&self.sides, narrow(samples.no_data));
        let (mut strip, mut offsets, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        for (property, layer) in self.bands() {
            let (cells, start) = (cells.property(property), self.start_of(layer));
            for top in (0..y.length).step_by(self.rows_per_strip()) {
                let rows = self.rows_per_strip().min(y.length - top);
                strip.resize(rows * x.length, no_data);
                // A strip has few rows, so this order stays in the cache whichever axis is first.
                for column in 0..x.length {
                    let start = start + x.offset(column);
                    for row in 0..rows {
                        let number = cells.number(start + y.offset(top + row));
                        strip[row * x.length + column] = number.map_or(no_data, &narrow);
                    }
                }
                offsets.push(K::convert_offset(image.write_data(&strip[..])?)?);
                sizes.push(size_of_val(&strip[..]) as u32);
            }
        }
        image.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
        image.write_tag(Tag::StripByteCounts, &sizes[..])
    }

    fn rows_per_strip(&self) -> usize {
        let [x, y] = &self.sides;
        (STRIP_BYTES / (x.length * size_of::<f64>())).clamp(1, y.length)
    }

    fn layer_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.length).product()
    }

    fn band_count(&self) -> usize {
        self.grid.table.properties.len() * self.layer_count()
    }

    /// The property and the layer of each band.
    fn bands(&self) -> impl Iterator<Item = (usize, usize)> {
        let layers = self.layer_count();
        (0..self.band_count()).map(move |band| (band / layers, band % layers))
    }

    /// Where a layer is on each of the other axes, the last axis first.
    fn indices(&self, layer: usize) -> impl Iterator<Item = (&Dimension, usize)> {
        self.layers.iter().rev().scan(layer, |rest, &dimension| {
            let index = *rest % dimension.length;
            *rest /= dimension.length;
            Some((dimension, index))
        })
    }

    /// The index of a layer's first cell.
    fn start_of(&self, layer: usize) -> usize {
        let moved = self.indices(layer).filter(|&(_, index)| index > 0);
        moved.filter_map(|(it, index)| Some(self.grid.table.stride(it.axis?) * index)).sum()
    }

    /// Integers stay integers, and a sentinel stays the no-data value, wherever that loses nothing.
    fn samples(&self, cells: &Cells<'_>) -> Samples {
        let properties = &self.grid.table.properties;
        let all = |kinds: [CellKind; 2]| {
            properties.iter().all(|it| it.kind().is_some_and(|kind| kinds.contains(&kind)))
        };
        let (format, extreme) = if all([CellKind::Signed, CellKind::SignedInterval]) {
            (SampleFormat::Int, i32::MIN.into())
        } else if all([CellKind::Unsigned, CellKind::UnsignedInterval]) {
            (SampleFormat::Uint, u32::MAX.into())
        } else {
            (SampleFormat::IEEEFP, f64::NAN)
        };
        let fits = |number: f64| match format {
            SampleFormat::Int => f64::from(number as i32) == number,
            SampleFormat::Uint => f64::from(number as u32) == number,
            _ => !number.is_nan(),
        };
        let is_free = |number: f64| {
            cells.properties().all(|cells: PropertyCells| {
                cells.property.is_sentinel(number)
                    || (0..self.grid.table.cell_count()).all(|at| cells.number(at) != Some(number))
            })
        };
        let sentinel = properties.iter().find_map(|property| property.single_sentinel());
        match sentinel.into_iter().chain([extreme]).find(|&it| fits(it) && is_free(it)) {
            Some(no_data) => Samples { format, no_data },
            None => Samples { format: SampleFormat::IEEEFP, no_data: f64::NAN },
        }
    }

    /// The frame, the time, the enumerants' labels, and each band's name and unit.
    fn metadata(&self, time: Option<String>) -> String {
        let mut xml = String::from("<GDALMetadata>\n");
        let mut item = |attributes: std::fmt::Arguments, value: &dyn Display| {
            _ = writeln!(xml, "  <Item {attributes}>{}</Item>", escaped(value));
        };
        item(format_args!(r#"name="SEDRIS_FRAME""#), &self.grid.frame);
        if let Some(time) = time {
            item(format_args!(r#"name="SEDRIS_TIME""#), &time);
        }
        let properties = &self.grid.table.properties;
        let enumerated = properties.iter().filter(|it| it.value_type == "ENUMERATION");
        let enumerated = enumerated.filter_map(|it| Some((it.attribute?, &it.label)));
        for (attribute, label) in BTreeSet::from_iter(enumerated) {
            for enumerant in edcs::enumerants(attribute) {
                item(format_args!(r#"name="{label}.{}""#, enumerant.code), &enumerant.label);
            }
        }
        for (band, (property, layer)) in self.bands().enumerate() {
            let property = &properties[property];
            let places = self.indices(layer).map(|(dimension, index)| {
                let unit = dimension.unit.as_ref().map(|unit| format!(" {unit}"));
                let value = self.placed.value(dimension, index);
                format!("{}={value}{}", dimension.label, unit.unwrap_or_default())
            });
            let mut name: Vec<_> = places.chain([property.label.clone()]).collect();
            name.reverse();
            let name = name.join(", ");
            item(format_args!(r#"name="DESCRIPTION" sample="{band}" role="description""#), &name);
            if let Some(unit) = property.unit.name() {
                item(format_args!(r#"name="UNITTYPE" sample="{band}" role="unittype""#), &unit);
            }
        }
        xml + "</GDALMetadata>"
    }
}

impl Side {
    /// `scale` turns the grid's coordinate into the raster's, and `direction` is the sign of the
    /// step from a pixel to the next.
    fn new(grid: &Grid<'_>, coordinate: usize, scale: f64, direction: f64) -> Result<Self, String> {
        let axis = grid.axis_along(coordinate);
        let axis =
            axis.ok_or("it lacks the two horizontal axes of a raster; CSV takes any grid")?;
        let (label, length) = (&grid.table.axes[axis].label, grid.table.axes[axis].length);
        let step = grid.step(coordinate).ok_or_else(|| {
            let fault =
                if length == 1 { "gives its one cell no width" } else { "is not evenly spaced" };
            format!("its axis {label} {fault}; CSV takes any grid")
        })? * scale;
        let is_reversed = step * direction < 0.0;
        let first = grid.coordinate(coordinate, if is_reversed { length - 1 } else { 0 }) * scale;
        let (pixel, stride) = (step.abs(), grid.table.stride(axis));
        Ok(Self { axis, length, stride, is_reversed, edge: first - direction * pixel / 2.0, pixel })
    }

    /// What a pixel's place on this side adds to its cell's index.
    #[inline]
    fn offset(&self, pixel: usize) -> usize {
        self.stride * if self.is_reversed { self.length - 1 - pixel } else { pixel }
    }
}

impl Samples {
    fn bits(self) -> usize {
        if self.format == SampleFormat::IEEEFP { 64 } else { 32 }
    }
}

/// A TIFF's text is ASCII, and GDAL unescapes an item twice.
fn escaped(text: &dyn Display) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' | '\u{80}'.. => format!("&amp;#{};", u32::from(c)),
        _ => c.into(),
    };
    Safe(text).to_string().chars().map(escape).collect()
}
