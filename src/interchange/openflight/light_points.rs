//! Light points and light faces, as Points with Light Rendering Properties.

use std::collections::hash_map::Entry;
use std::f64::consts::{PI, TAU};

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Checked;
use super::build::{Builder, Context, Made, Part};
use super::database::Node;
use super::look::Tint;
use super::opcode::Opcode;
use super::record::Record;
use crate::graph::Handle;
use crate::interchange::import::{bounded, fields};
use crate::interchange::light_points::Colour;
use crate::schema::Class;

/// What the lights of one node have in common. Angles are radians, and times seconds.
#[derive(Default)]
struct Fitting {
    /// For a light whose vertex has none.
    tint: Option<Tint>,
    intensity: f64,
    /// 0 for one that shines all round, or 1 or 2.
    lobes: i32,
    /// In place of each vertex's normal.
    direction: Option<DVec3>,
    /// The colour and intensity of the second lobe, if it has its own.
    back: Option<(Tint, f64)>,
    widths: [f64; 2],
    roll: f64,
    fades: bool,
    /// The share of its intensity that is seen outside a lobe.
    ambient: f64,
    is_calligraphic: bool,
    pixels: f64,
    /// In metres, or 0.
    range: f64,
    timing: Timing,
}

#[derive(Default)]
struct Timing {
    /// Its period, delay and duration.
    flash: Option<[f64; 3]>,
    /// The period of a turn, which is negative if it is clockwise.
    turn: Option<f64>,
}

impl Builder {
    pub fn light_points(&mut self, node: Node<'_>, context: &Context) -> Checked<Made> {
        let record = node.record();
        if record.opcode == Opcode::LIGHT_POINT {
            let flags = record.flags(140);
            let timing = self.timing(
                record.triple(120),
                record.triple(144),
                [9, 10, 11].map(|it| flags.has(it)),
            );
            let fitting = Fitting { timing, ..self.fitting(record, 140) };
            return self.add_lights(node, &fitting, context);
        }
        let [appearance, animation] = record.need(12)?;
        let owner = self.files.owner(context.source, Opcode::APPEARANCE, appearance);
        let absent = || record.fault(format_args!("the palette has no appearance {appearance}"));
        let entry = owner
            .as_ref()
            .and_then(|it| it.entry(Opcode::APPEARANCE, appearance))
            .ok_or_else(absent)?;
        let mut fitting = self.fitting(entry.shifted(256), 124);
        fitting.range = entry.real(384).max(0.0) * node.database.metres;
        let owner = self.files.owner(context.source, Opcode::ANIMATION, animation);
        match owner.as_ref().and_then(|it| it.entry(Opcode::ANIMATION, animation)) {
            Some(entry) => fitting.timing = self.animation_timing(entry),
            None => self.omissions.dropped(
                "light-point",
                "uses of an animation that no palette has",
                animation >= 0,
            ),
        }
        self.add_lights(node, &fitting, context)
    }

    /// A face that is drawn as a light at each vertex.
    pub fn light_face(&mut self, node: Node<'_>, context: &Context) -> Checked<Made> {
        let fitting = Fitting {
            tint: node.tint(0),
            intensity: 1.0,
            lobes: i32::from(node.face_fields().at::<u8>(18)) - 8,
            direction: node.ancillary(Opcode::VECTOR).and_then(|it| it.triple(4).try_normalize()),
            back: node.tint(1).map(|tint| (tint, 1.0)),
            widths: [PI; 2],
            pixels: 2.0,
            ..Fitting::default()
        };
        self.add_lights(node, &fitting, context)
    }

    /// `record` is laid out as a light point's, but for the offset of its flags.
    fn fitting(&mut self, record: Record<'_>, flags: usize) -> Fitting {
        let flags = record.flags(flags);
        let times = [15, 16, 17].map(|it| flags.has(it));
        let what = "flags that show a light point only by day, dusk or night";
        self.omissions.dropped(
            "light-point",
            what,
            times.contains(&true) && times.contains(&false),
        );
        let (lobes, fades) = (record.at::<i32>(96).clamp(0, 2), record.real(112) > 0.0);
        self.omissions.approximated(
            "light-point",
            "falloff exponents, which became linear",
            fades && lobes > 0,
        );
        self.omissions.approximated(
            "light-point",
            "intensities above 1, which became 1",
            record.real(24) > 1.0,
        );
        Fitting {
            intensity: record.real(24),
            lobes,
            back: Tint::indexed(record.get(16))
                .filter(|_| !flags.has(1))
                .map(|tint| (tint, record.real(28))),
            widths: [100, 104].map(|at| bounded(record.real(at).to_radians(), TAU)),
            roll: record.real(108).to_radians(),
            fades,
            ambient: bounded(record.real(116), 1.0),
            is_calligraphic: record.at::<i32>(20) == 1,
            pixels: record.real(56).max(0.0),
            ..Fitting::default()
        }
    }

    fn timing(
        &mut self,
        times: DVec3,
        axis: DVec3,
        [flashes, turns, is_anticlockwise]: [bool; 3],
    ) -> Timing {
        let [period, delay, duration] = times.to_array();
        let is_tilted = turns && axis.truncate() != glam::DVec2::ZERO;
        self.omissions.approximated(
            "light-point",
            "axes of rotation, which became vertical",
            is_tilted,
        );
        let sense = if is_anticlockwise == (axis.z >= 0.0) { 1.0 } else { -1.0 };
        Timing {
            flash: (flashes && period > 0.0 && duration > 0.0)
                .then(|| [period, delay.rem_euclid(period), duration.min(period)]),
            turn: (turns && period > 0.0).then_some(sense * period),
        }
    }

    fn animation_timing(&mut self, entry: Record<'_>) -> Timing {
        const STROBE: i32 = 2;
        const MORSE: i32 = 3;
        let (flags, kind, mut times) = (entry.flags(292), entry.at::<i32>(296), entry.triple(268));
        let steps = (0..entry.at::<i32>(1336).max(0) as usize).map_while(|at| {
            entry
                .get::<u32>(1340 + 12 * at)
                .map(|state| (state, entry.real(1344 + 12 * at).max(0.0)))
        });
        // Of a sequence, the first time that it is on.
        let steps: Vec<_> = steps.filter(|_| kind == 0).collect();
        let seconds = |steps: &[(u32, f64)]| steps.iter().map(|it| it.1).sum::<f64>();
        if let Some(first) = steps.iter().position(|it| it.0 != 1) {
            times = DVec3::new(seconds(&steps), times.y + seconds(&steps[..first]), steps[first].1);
        }
        let is_coded = kind == MORSE || steps.iter().filter(|it| it.0 != 1).count() > 1;
        self.omissions.approximated(
            "light-point",
            "Morse codes and sequences, which became one flash",
            is_coded,
        );
        let flashes = flags.has(0) || kind == STROBE || !steps.is_empty();
        self.timing(times, entry.triple(280), [flashes, flags.has(1), flags.has(2)])
    }

    fn add_lights(
        &mut self,
        node: Node<'_>,
        fitting: &Fitting,
        context: &Context,
    ) -> Checked<Made> {
        let (mut made, mut known, name) = (Made::default(), FxHashMap::default(), node.name());
        for light in self.rings(node)?.iter().flatten() {
            let is_nowhere = !light.position.as_vec3().is_finite();
            self.omissions.dropped(
                "light-point",
                "light points whose position is no number",
                is_nowhere,
            );
            if is_nowhere {
                continue;
            }
            let direction = fitting.direction.or(light.normal).filter(|_| fitting.lobes > 0);
            let what = "light points with a lobe and no direction, which now shine all round";
            self.omissions.approximated(
                "light-point",
                what,
                fitting.lobes > 0 && direction.is_none(),
            );
            let tint = light.tint.or(fitting.tint);
            let key = (tint, direction.map(|it| it.to_array().map(f64::to_bits)));
            let attributes = match known.entry(key) {
                Entry::Occupied(attributes) => attributes.into_mut(),
                Entry::Vacant(slot) => slot.insert(self.light_attributes(
                    fitting,
                    tint,
                    direction,
                    light.position,
                    context,
                )?),
            };
            let point = self.draft.create(Class::Point, &[])?;
            self.locate(point, light.position, context.is_on_earth)?;
            attributes.iter().for_each(|&it| self.draft.attach(point, it));
            self.draft.name(point, Some(&name));
            made.parts.push(Part::Primitive(point));
            made.enclose([light.position]);
            node.carry();
        }
        Ok(made)
    }

    /// The Light Rendering Properties and Colours of the lights that have this tint and direction.
    fn light_attributes(
        &mut self,
        fitting: &Fitting,
        tint: Option<Tint>,
        direction: Option<DVec3>,
        anchor: DVec3,
        context: &Context,
    ) -> Checked<Vec<Handle>> {
        let (gain, is_on) = context.system.unwrap_or((1.0, true));
        let colour = |tint, intensity: f64| Colour {
            rgb: self.rgb(tint, context.source).into(),
            intensity: bounded(gain * intensity, 1.0),
        };
        let front = colour(tint, fitting.intensity);
        let back = fitting.back.filter(|_| direction.is_some() && fitting.lobes == 2);
        let back = back.map(|(tint, intensity)| colour(Some(tint), intensity));
        let back = back.filter(|it| (it.rgb, it.intensity) != (front.rgb, front.intensity));

        let properties = self.properties(fitting, is_on)?;
        let senses = direction.into_iter().flat_map(|it| [(it, true), (-it, false)]);
        for sense in senses.take(fitting.lobes as usize) {
            let lobe = self.lobe(properties, fitting, sense, back.is_some())?;
            self.locate(lobe, anchor, context.is_on_earth)?;
        }
        let primary = front.create(&mut self.draft, "PRIMARY_LIGHT_RENDERING_BEHAVIOUR")?;
        let secondary =
            back.map(|it| it.create(&mut self.draft, "SECONDARY_LIGHT_RENDERING_BEHAVIOUR"));
        Ok([properties, primary].into_iter().chain(secondary.transpose()?).collect())
    }

    fn properties(&mut self, fitting: &Fitting, is_on: bool) -> Checked<Handle> {
        let fields = fields![
            display_type: if fitting.is_calligraphic { "CALLIGRAPHIC" } else { "RASTER" },
            light_diameter: fitting.pixels,
            light_extinguishing_range: fitting.range,
            active_light_value: is_on,
            candela_value: 0.0,
        ];
        let properties = self.draft.create(Class::LightRenderingProperties, &fields)?;
        if let Some([period, delay, duration]) = fitting.timing.flash {
            let times = fields![period: period, delay: delay, duration: duration];
            self.draft.add(properties, Class::FlashingLightBehaviour, &times)?;
        }
        if let Some(period) = fitting.timing.turn {
            self.draft.add(properties, Class::RotatingLightBehaviour, &fields![period: period])?;
        }
        Ok(properties)
    }

    /// Only a blend can show the secondary colour within a lobe and nothing outside, so a light of
    /// two colours has two, whose planes lie beyond their edges.
    fn lobe(
        &mut self,
        properties: Handle,
        fitting: &Fitting,
        (direction, is_front): (DVec3, bool),
        has_two_colours: bool,
    ) -> Checked<Handle> {
        let [across, high] = fitting.widths;
        let behaviour = if has_two_colours {
            let plane = if is_front { -PI } else { PI };
            let planes =
                fields![upper_plane_angular_offset: plane, lower_plane_angular_offset: plane];
            self.draft.add(properties, Class::BlendDirectionalLight, &planes)?
        } else {
            let strengths = fields![
                use_full_intensity: !fitting.fades,
                minimum_colour_intensity: fitting.ambient * bounded(fitting.intensity, 1.0),
                invisible_behind: across <= PI && high <= PI,
            ];
            self.draft.add(properties, Class::PyramidDirectionalLight, &strengths)?
        };
        let lobe = self.draft.add(
            behaviour,
            Class::LobeData,
            &fields![horizontal_width: across, vertical_width: high],
        )?;
        let up = DVec3::Z.reject_from_normalized(direction).try_normalize().unwrap_or(DVec3::Y);
        self.draft.vector(lobe, "LIGHT_DIRECTION", direction)?;
        self.draft.vector(lobe, "VERTICAL_AXIS", up.rotate_axis(direction, fitting.roll))?;
        Ok(behaviour)
    }
}
