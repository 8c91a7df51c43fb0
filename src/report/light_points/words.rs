//! Light points in a person's words.

use crate::light::State;
use crate::light::points::{Eye, LightPoint, Reason, Sighting};
use crate::report::lights::page::metres;
use crate::schema::Class;
use crate::wording::Rounded;

pub(crate) fn state(state: State) -> &'static str {
    match state {
        State::On => "on",
        State::Off => "off",
        State::Invalid => "invalid",
    }
}

/// The nearest of the colours that signal lights have. Lamps are warm, so white is generous.
pub(crate) fn colour([red, green, blue]: [f64; 3]) -> &'static str {
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let hue = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
    match hue {
        _ if most == 0.0 => "black",
        _ if least >= 0.7 * most => "white",
        -40.0..15.0 if least >= 0.3 * most => "pink",
        -20.0..15.0 => "red",
        15.0..50.0 => "amber",
        50.0..75.0 => "yellow",
        75.0..170.0 => "green",
        -160.0..-90.0 => "blue",
        -90.0..-20.0 => "purple",
        _ => "cyan",
    }
}

/// `white`, or `white/red` with a secondary colour.
pub(crate) fn colours(point: LightPoint<'_>) -> String {
    let glows = [point.primary()].into_iter().chain(point.secondary());
    glows.map(|glow| colour(glow.rgb)).collect::<Vec<_>>().join("/")
}

/// `cone, strobing 0.5 s`.
pub(crate) fn behaviour(point: LightPoint<'_>) -> String {
    let behaviours = point.properties().into_iter().flat_map(|it| it.behaviours());
    let words = behaviours.map(|it| {
        let class = it.class().to_string().to_lowercase();
        let kind = class.split(' ').next().unwrap_or_default();
        it.field("period")
            .and_then(|period| period.as_f64())
            .map_or(kind.into(), |period| format!("{kind} {} s", Rounded(period)))
    });
    words.collect::<Vec<_>>().join(", ")
}

pub(super) fn range(point: LightPoint<'_>) -> Option<f64> {
    Some(point.fitting.conduct.as_ref().ok()?.range).filter(|range| range.is_finite())
}

/// Why a point is invalid, or what switches it.
pub(super) fn why(point: LightPoint<'_>) -> String {
    match (point.cause(), point.switch(), point.state()) {
        (Some(cause), ..) => cause.to_string(),
        _ if point.fitting.is_for_sensors => "it is for other sensors than the eye".into(),
        (_, Some(switch), _) => format!("switched by {switch}"),
        (.., State::Off) => "active_light_value is false".into(),
        _ => String::new(),
    }
}

/// What a sighting takes for granted: its name in reports, and a phrase.
pub(super) fn notes(
    sighting: &Sighting<'_>,
    eye: &Eye,
) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let (point, is_shining) = (sighting.point, sighting.point.state() == State::On);
    let conduct = point.fitting.conduct.as_ref().ok();
    let untimed = conduct.map(|it| &it.timing).filter(|_| is_shining && eye.when.is_none());
    let twinkles = point.fitting.properties.component(Class::TwinklingLightBehaviour).is_some();
    let notes = [
        (point.is_assumed(), "stored-state", "as stored"),
        (untimed.is_some_and(|it| !it.flashes.is_empty()), "flash-on", "flashes, taken as on"),
        (untimed.is_some_and(|it| it.spin != 0.0), "facing-eye", "turns, taken as facing the eye"),
        (untimed.is_some_and(|it| !it.motions.is_empty()), "at-start", "moves, taken at its start"),
        (is_shining && twinkles, "twinkles", "twinkles"),
    ];
    notes.into_iter().filter(|it| it.0).map(|(_, name, phrase)| (name, phrase))
}

/// The evidence for a sighting's reason, and its notes.
pub(super) fn evidence(sighting: &Sighting<'_>, eye: &Eye) -> String {
    let angles = sighting.shown.and_then(|shown| shown.angles).map(|it| it.map(f64::to_degrees));
    let evidence = match (sighting.reason, angles) {
        (Reason::Invalid | Reason::Off, _) => return why(sighting.point),
        (Reason::OutOfRange, _) => {
            range(sighting.point).map(|it| format!("its range is {}", metres(it)))
        }
        (Reason::OutsideLobe, Some(angles)) if angles.x.abs() > 90.0 => {
            Some("the eye is behind it".into())
        }
        (Reason::OutsideLobe, Some(angles)) => Some(format!(
            "the eye is {:.1}° aside and {:.1}° {} its axis",
            angles.x.abs(),
            angles.y.abs(),
            if angles.y < 0.0 { "below" } else { "above" }
        )),
        (Reason::Hidden { by }, _) => Some(format!("by {by}")),
        _ => None,
    };
    // One warning speaks for all the stored states.
    let notes = notes(sighting, eye).filter(|it| it.0 != "stored-state").map(|it| it.1.to_owned());
    evidence.into_iter().chain(notes).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
#[test]
fn signal_colours_have_their_names() {
    let named = [
        ([1.0, 0.95, 0.8], "white"),
        ([1.0, 0.5, 0.5], "pink"),
        ([0.6, 0.0, 0.05], "red"),
        ([1.0, 0.75, 0.0], "amber"),
        ([1.0, 1.0, 0.0], "yellow"),
        ([0.0, 1.0, 0.4], "green"),
        ([0.0, 0.2, 1.0], "blue"),
        ([0.0; 3], "black"),
    ];
    assert_eq!(named.map(|(rgb, _)| colour(rgb)), named.map(|(_, name)| name));
}
