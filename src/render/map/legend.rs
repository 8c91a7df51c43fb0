//! The header above the plot, with the scale bar and north, and the key below it.

use glam::{DVec2, DVec3};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight};

use super::aim::Aim;
use super::canvas::{Canvas, Colour, Font, distance_to_arrowhead, rgb};
use super::lux::{self, Levels};
use super::marker::{Marker, Markers, Symbol};
use super::overhead::Overhead;
use super::plan::Plan;
use super::points::{self, Square, Squares};
use super::raster::Mark;
use super::relief;
use super::shade::{self, Scale};
use super::sight::{Disc, Sight};
use super::sketch::Kind;
use crate::light::points::Eye;
use crate::light::{Setting, State};
use crate::render::View;
use crate::wording::{Count, Grouped, Rounded};

pub(super) const HEADER_HEIGHT: usize = 56;
pub(super) const KEY_HEIGHT: usize = 64;

const PANEL: Colour = rgb(0x1b1e26);
const BORDER: Colour = rgb(0x4a5060);
const TITLE: Font =
    Font { weight: FontWeight::Bold, height: RasterHeight::Size20, colour: rgb(0xffffff) };
const LABEL: Font =
    Font { weight: FontWeight::Regular, height: RasterHeight::Size16, colour: rgb(0xe4e8f0) };

// In pixels.
const PADDING: usize = 16;
const LINE: usize = 20;
const SWATCH: usize = 22;
const LONGEST_BAR: f64 = 160.0;

/// What the colours of a map stand for.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Light(Scale),
    Lux(Levels),
}

/// What is drawn over the surfaces.
pub(super) enum Overlay<'o> {
    /// With how many features of each kind meet the plot.
    Marks(&'o Markers, &'o Squares, [(Kind, usize); 3]),
    /// With how many of the seen points are on the plot.
    Sight { sight: &'o Sight, drawn: usize },
}

/// What an entry of the key explains.
enum Sample {
    Ramp,
    Heights,
    Plain(Colour),
    Unlit,
    Nothing,
    Marker { symbol: Symbol, is_on: bool },
    Square(State),
    Feature(Kind),
    Disc,
}

pub(super) fn map_header(
    view: &View<'_>,
    width: usize,
    overhead: &Overhead,
    cut: Option<f64>,
) -> Canvas {
    let mut canvas = Canvas::plain(width, HEADER_HEIGHT, PANEL);
    let mut right = width - PADDING;
    if view.compass.is_geographic {
        right = north(&mut canvas, right, overhead.across(DVec3::Y)) - 2 * PADDING;
    }
    let room =
        scale_bar(&mut canvas, right, overhead.metres_per_pixel, view.features.chart.is_some())
            - 2 * PADDING;
    canvas.text([PADDING, 8], TITLE, &TITLE.fit(&file_name(view), room));
    canvas.text([PADDING, 32], LABEL, &LABEL.fit(&caption(view, cut), room));
    canvas
}

/// It says where the eye stands, which way it looks, and under what conditions.
pub(super) fn eye_header(view: &View<'_>, eye: &Eye, aim: &Aim) -> Canvas {
    let mut canvas = Canvas::plain(aim.plan.width, HEADER_HEIGHT, PANEL);
    let [x, y, z] = eye.position();
    let title = format!("{} from {x},{y},{z}", file_name(view));
    let tenths = |degrees: f64| (degrees * 10.0).round() / 10.0;
    let way = format!(
        "heading {}°, pitch {}°, {}° wide",
        Rounded(tenths(aim.heading).rem_euclid(360.0)),
        Rounded(tenths(aim.pitch)),
        Rounded(aim.fov)
    );
    let when = eye.when.map(|seconds| format!("at {} s", Rounded(seconds)));
    let visibility = eye.visibility.map(|metres| format!("visibility {} m", Rounded(metres)));
    let parts: Vec<_> =
        [Some(way), when, visibility, Some(caption(view, None))].into_iter().flatten().collect();
    let room = aim.plan.width - 2 * PADDING;
    canvas.text([PADDING, 8], TITLE, &TITLE.fit(&title, room));
    canvas.text([PADDING, 32], LABEL, &LABEL.fit(&parts.join(", "), room));
    canvas
}

fn file_name(view: &View<'_>) -> String {
    let path = view.query.lighting.scene().document().path();
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The scene's Variables that have a value, as `--set` takes them, and how much is drawn.
fn caption(view: &View<'_>, cut: Option<f64>) -> String {
    let scene = view.query.lighting.scene();
    let own = scene.variables().filter(|&(root, ..)| root == scene.root(view.root));
    let settings = own.filter_map(|(_, variable, value)| {
        let Setting { name, value } = Setting::new(variable, value);
        Some(format!("{name}={}", value?))
    });
    let sizes =
        [Count(view.row_count(), "primitive"), Count(view.features.shapes.len(), "feature")];
    let sizes = sizes.into_iter().filter(|it| it.0 > 0).map(|it| it.to_string());
    let angles = view.features.chart.map(|_| {
        let [low, high] = view.bounds.map(|it| view.in_scene(it).to_array().map(Rounded));
        format!("{}° to {}° across, {}° to {}° up", low[0], high[0], low[1], high[1])
    });
    let cut = cut.map(|metres| format!("cut at {} m", Rounded(metres)));
    let shadows = view.query.lighting.has_shadows().then(|| "with shadows".into());
    settings.chain(sizes).chain(angles).chain(cut).chain(shadows).collect::<Vec<_>>().join(", ")
}

/// Gives its left edge.
fn north(canvas: &mut Canvas, right: usize, way: DVec2) -> usize {
    let (middle, size) = (right - 8, 11.0);
    canvas.shape(DVec2::new(middle as f64, 20.0), 1.2 * size, LABEL.colour, |offset| {
        distance_to_arrowhead(offset, way, size)
    });
    canvas.text([middle - LABEL.width("N") / 2, 32], LABEL, "N");
    middle - 8
}

/// Its length is 1, 2 or 5 times a power of ten. A chart has degrees for metres. Gives its left
/// edge.
fn scale_bar(canvas: &mut Canvas, right: usize, metres_per_pixel: f64, is_chart: bool) -> usize {
    let most = LONGEST_BAR * metres_per_pixel;
    let power = 10f64.powf(most.log10().floor());
    let metres = [5.0 * power, 2.0 * power].into_iter().find(|&it| it <= most).unwrap_or(power);
    let left = right - (metres / metres_per_pixel).min(LONGEST_BAR).round() as usize;
    canvas.rectangle(left..right, 25..27, |_| LABEL.colour);
    for tick in [left, right - 2] {
        canvas.rectangle(tick..tick + 2, 18..27, |_| LABEL.colour);
    }
    let label = match metres {
        _ if is_chart => format!("{}°", Rounded(metres)),
        1000.0.. => format!("{} km", Rounded(metres / 1000.0)),
        0.1.. => format!("{} m", Rounded(metres)),
        _ => format!("{} mm", Rounded(metres * 1000.0)),
    };
    canvas.text([(left + right - LABEL.width(&label)) / 2, 32], LABEL, &label);
    left
}

pub(super) fn key(plan: Plan, key: Option<Key>, overlay: Overlay<'_>) -> Canvas {
    let overlay = match overlay {
        Overlay::Marks(markers, squares, features) => marks(markers, squares, features),
        Overlay::Sight { sight, drawn } => sightings(sight, drawn),
    };
    let mut placed = Vec::new();
    let mut lines = 0;
    for entries in [key.map(surfaces).unwrap_or_default(), overlay] {
        let mut x = plan.width;
        for (sample, label) in entries {
            let width = sample.width() + 6 + LABEL.width(&label);
            if x + width > plan.width {
                (x, lines) = (PADDING, lines + 1);
            }
            placed.push((x, lines - 1, sample, label));
            x += width + PADDING;
        }
    }
    let mut canvas = Canvas::plain(plan.width, KEY_HEIGHT, PANEL);
    let pitch = LINE.min(KEY_HEIGHT / lines);
    for (x, line, sample, label) in placed {
        let y = (KEY_HEIGHT - lines * pitch + pitch / 4) / 2 + line * pitch;
        sample.draw(&mut canvas, [x, y]);
        canvas.text([x + sample.width() + 6, y], LABEL, &label);
    }
    canvas
}

fn surfaces(key: Key) -> Vec<(Sample, String)> {
    let mut entries = vec![
        (Sample::Plain(shade::VOID), "no geometry".to_owned()),
        (Sample::Unlit, "unlit".to_owned()),
    ];
    match key {
        Key::Light(Scale::Colour { exposure }) => {
            entries.push((Sample::Ramp, format!("lit, at exposure {exposure:?}")));
        }
        Key::Light(Scale::Own { heights, .. }) => {
            entries[1] = (Sample::Nothing, "no lights, so in its own colours".into());
            entries.extend(heights.map(|heights| {
                let [low, high] = heights.map(|metres| metres.round() as i64);
                (Sample::Heights, format!("terrain from {low} to {high} m"))
            }));
        }
        Key::Lux(Levels(levels)) => {
            let label = |lux: f64| {
                if lux >= 1000.0 {
                    Grouped(lux as usize).to_string()
                } else {
                    Rounded(lux).to_string()
                }
            };
            let labels = [format!("<{}", label(levels[0]))].into_iter().chain(levels.map(label));
            entries.extend(lux::COLOURS.map(Sample::Plain).into_iter().zip(labels));
            if let Some((_, last)) = entries.last_mut() {
                last.push_str("+ lux");
            }
        }
        Key::Light(Scale::Count) => entries.extend(shade::COUNTS.map(|(least, name, colour)| {
            (Sample::Plain(colour), format!("{name}{}", if least == 1 { " light" } else { "" }))
        })),
    }
    entries
}

fn marks(
    markers: &Markers,
    squares: &Squares,
    features: [(Kind, usize); 3],
) -> Vec<(Sample, String)> {
    let mut entries = lights(markers);
    for (state, name) in [(State::On, "on"), (State::Off, "off"), (State::Invalid, "invalid")] {
        let count = squares.count(state);
        let label = format!("{} {name}", Count(count, "light point"));
        entries.extend((count > 0).then_some((Sample::Square(state), label)));
    }
    let features = features.into_iter().filter(|&(_, count)| count > 0);
    entries.extend(
        features
            .map(|(kind, count)| (Sample::Feature(kind), Count(count, kind.noun()).to_string())),
    );
    if entries.is_empty() {
        entries.push((Sample::Nothing, "no light stands on this map".into()));
    }
    entries
}

fn sightings(sight: &Sight, drawn: usize) -> Vec<(Sample, String)> {
    let (seen, all) = (sight.places.len(), sight.count());
    if all == 0 {
        return vec![(Sample::Nothing, "no light points".into())];
    }
    let mut label = format!("{} of {} seen", Grouped(seen), Count(all, "light point"));
    if drawn < seen {
        label += &format!(", {} of them in the picture", Grouped(drawn));
    }
    let unseen = sight.unseen.iter().map(|(reason, count)| format!("{} {reason}", Grouped(*count)));
    [(Sample::Disc, label)].into_iter().chain(unseen.map(|it| (Sample::Nothing, it))).collect()
}

fn lights(markers: &Markers) -> Vec<(Sample, String)> {
    let spot = Symbol::Spot(DVec2::X);
    let kinds = [
        (Symbol::Positional, "positional"),
        (spot, "spot"),
        (Symbol::UprightSpot, "vertical spot"),
        (Symbol::Infinite, "infinite"),
        (Symbol::Invalid, "invalid"),
    ];
    let kind = |it: &Marker| if let Symbol::Spot(_) = it.symbol { spot } else { it.symbol };
    let entry = |(symbol, name), is_on| {
        let count = markers.all.iter().filter(|it| (kind(it), it.is_on) == (symbol, is_on)).count();
        let state = match symbol {
            Symbol::Invalid => "",
            _ if is_on => " on",
            _ => " off",
        };
        let label = format!("{} {name}{state}", Grouped(count));
        (count > 0).then_some((Sample::Marker { symbol, is_on }, label))
    };
    kinds.into_iter().flat_map(|kind| [entry(kind, true), entry(kind, false)]).flatten().collect()
}

impl Sample {
    fn width(&self) -> usize {
        match self {
            Sample::Ramp | Sample::Heights => 4 * SWATCH,
            Sample::Nothing => 0,
            _ => SWATCH,
        }
    }

    fn draw(&self, canvas: &mut Canvas, [left, top]: [usize; 2]) {
        let (right, bottom) = (left + self.width(), top + 15);
        let centre = DVec2::new((left + right) as f64, (top + bottom) as f64) / 2.0;
        let mut swatch = |colour: &dyn Fn([usize; 2]) -> Colour| {
            canvas.rectangle(left..right, top..bottom, |_| BORDER);
            canvas.rectangle(left + 1..right - 1, top + 1..bottom - 1, colour);
        };
        match *self {
            Sample::Ramp => swatch(&|[x, _]| {
                shade::tone(DVec3::splat(3.0 * ((x - left) as f64 / self.width() as f64).powi(2)))
            }),
            Sample::Heights => {
                swatch(&|[x, _]| relief::tint((x - left) as f64 / self.width() as f64))
            }
            Sample::Nothing => {}
            Sample::Plain(colour) => swatch(&|_| colour),
            Sample::Unlit => {
                swatch(&|at| shade::unlit(Colour::splat(0.5), Mark::Surface(DVec3::Z), at))
            }
            Sample::Marker { symbol, is_on } => symbol.draw(canvas, centre, 4.5, is_on),
            Sample::Square(state) => {
                Square { state, colour: Colour::ONE }.draw(canvas, centre, points::LARGEST + 1.0);
            }
            Sample::Feature(kind) => kind.draw(canvas, centre),
            Sample::Disc => {
                Disc::SAMPLE.draw_halo(canvas, centre);
                Disc::SAMPLE.draw(canvas, centre);
            }
        }
    }
}
