//! Levels of detail, switches and animations.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::Checked;
use super::build::{Builder, Context, Made, Part};
use super::database::Node;
use super::opcode::Opcode;
use super::record::Record;
use crate::graph::{Edge, Handle, Plain};
use crate::interchange::import::{bounded, fields};
use crate::schema::Class;
use crate::space::bounds;

/// The seconds that a frame lasts where a file does not say.
const FRAME: f64 = 0.1;

/// Lengths are metres.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// From where, and up to where, it is seen. Without a range, `size` decides.
    range: Option<[f64; 2]>,
    size: f64,
    centre: DVec3,
    is_on_earth: bool,
}

impl Level {
    fn of(node: Node<'_>) -> Self {
        let (record, metres) = (node.record(), node.database.metres);
        let length = |offset| bounded(record.at::<f64>(offset) * metres, f32::MAX.into());
        let (near, far) = (length(24), length(16));
        let centre = Some(DVec3::from_array(record.at(40)) * metres).filter(|it| it.is_finite());
        let range = (near > 0.0 || far > 0.0).then_some([near.min(far), far]);
        Self { range, size: length(72), centre: centre.unwrap_or_default(), is_on_earth: false }
    }
}

impl Node<'_> {
    /// Whether a group shows its children in turn.
    pub fn is_animated(self) -> bool {
        let (flags, is_late) = (self.record().flags(16), self.database.revision >= 1580);
        flags.has(1) || flags.has(if is_late { 6 } else { 2 })
    }
}

impl Builder {
    /// The DRM has a range lie within the one above it. That is all that is seen of it anyway.
    pub fn enter_level(&mut self, node: Node<'_>, context: &mut Context) {
        let mut level = Level::of(node);
        if let (Some(range), Some(Level { range: Some([near, far]), centre, .. })) =
            (level.range, context.level)
        {
            level.range = Some(range.map(|it| it.clamp(near, far)));
            let is_changed = level.range != Some(range) && centre != level.centre;
            self.omissions.approximated(
                "lod",
                "ranges cut to fit one above with another centre",
                is_changed,
            );
        }
        match level.range {
            Some(_) => context.level = Some(level),
            None => context.sizes += 1,
        }
    }

    pub fn level(
        &mut self,
        node: Node<'_>,
        context: &Context,
        is_on_earth: bool,
        mut made: Made,
    ) -> Checked<Made> {
        let [Part::Hierarchy(hierarchy)] = made.parts[..] else { return Ok(made) };
        let own = Level::of(node);
        let range = own.range.and(context.level).and_then(|it| it.range);
        // The DRM does not nest levels that go by size.
        let is_plain = range.is_none() && (own.size == 0.0 || context.sizes > 1);
        self.omissions.approximated(
            "lod",
            "levels without a range, kept as plain groups",
            is_plain,
        );
        self.omissions.dropped(
            "lod",
            "significant sizes of levels with a range",
            range.is_some() && own.size > 0.0,
        );
        self.omissions.dropped("lod", "transition ranges", node.record().at::<f64>(64) > 0.0);
        if !is_plain {
            let centre = node.matrix()?.transform_point3(own.centre);
            made.parts[0] =
                Part::Level(Level { range, centre, is_on_earth, ..own }.into(), hierarchy);
            made.enclose(range.map(|_| centre));
        }
        Ok(made)
    }

    /// Sibling levels share an organiser unless they are seen together, which its branches are not.
    pub fn organise_levels(&mut self, mut levels: Vec<(Level, Handle)>) -> Checked<Vec<Handle>> {
        let span = |level: &Level| level.range.unwrap_or([level.size, level.size.next_up()]);
        levels.sort_by(|a, b| span(&a.0)[0].total_cmp(&span(&b.0)[0]));
        // For each kind, where each organiser's last level ends. Such bits sort as their reals do.
        let (mut organisers, mut ends) = (Vec::new(), [BTreeSet::new(), BTreeSet::new()]);
        for (level, hierarchy) in levels {
            let ([near, far], ends) = (span(&level), &mut ends[usize::from(level.range.is_some())]);
            let nearest = ends.range(..=(near.to_bits(), usize::MAX)).next_back();
            let first = nearest.and_then(|&(end, _)| ends.range((end, 0)..).next()).copied();
            let at = match first.filter(|_| near < far).and_then(|it| ends.take(&it)) {
                Some((_, at)) => at,
                None => {
                    let kind =
                        if level.range.is_some() { "DISTANCE" } else { "SPATIAL_RESOLUTION" };
                    organisers.push(
                        self.draft
                            .create(Class::LodRelatedGeometry, &fields![lod_data_type: kind])?,
                    );
                    organisers.len() - 1
                }
            };
            ends.extend((near < far).then_some((far.to_bits(), at)));
            let data = self.lod_data(level)?;
            self.draft.transmittal.add_edge(
                organisers[at],
                hierarchy,
                Edge::composition(Some(data)),
            );
        }
        Ok(organisers)
    }

    fn lod_data(&mut self, level: Level) -> Checked<Handle> {
        let Some([near, far]) = level.range else {
            let size = fields![spatial_resolution: level.size, unit: "METRE"];
            return self.draft.create(Class::SpatialResolutionLodData, &size);
        };
        let data = self
            .draft
            .create(Class::DistanceLodData, &fields![minimum_range: near, maximum_range: far])?;
        self.locate(data, level.centre, level.is_on_earth).map(|()| data)
    }

    /// A variant for each mask, and one more for the children that no mask shows. They are told
    /// apart by `COUNT`, since `OBJECT_VARIANT` is an index, which no state may be.
    pub fn switch(
        &mut self,
        node: Node<'_>,
        context: &Context,
        children: Vec<Made>,
    ) -> Checked<Made> {
        let record = node.carry();
        let (masks, bounds) = (masks(record)?, bounds_of(&children));
        let mut shown = Vec::from_iter((0..=masks.len()).map(|_| Vec::new()));
        for (at, child) in children.iter().enumerate().filter(|(_, it)| !it.parts.is_empty()) {
            self.spend(masks.len())?;
            let hierarchy = self.branch(&child.parts, context.is_on_earth)?;
            let is_on = |mask: &[[u8; 4]]| {
                mask.get(at / 32)
                    .is_some_and(|&word| u32::from_be_bytes(word) >> (at % 32) & 1 == 1)
            };
            let mut variants = (0..masks.len()).filter(|&mask| is_on(masks[mask])).peekable();
            let spare = variants.peek().is_none().then_some(masks.len());
            variants
                .chain(spare)
                .for_each(|variant| shown[variant].push(Part::Hierarchy(hierarchy)));
        }
        shown.pop_if(|spare| spare.is_empty());

        let variant = |number: usize| {
            Plain::tagged(
                "COUNT",
                Plain::Record(fields![value: Plain::tagged("SINGLE_VALUE", number as i64)].into()),
            )
        };
        let current = usize::try_from(record.at::<i32>(16)).ok().filter(|&it| it < masks.len());
        self.omissions.approximated(
            "switch",
            "switches without a current mask, set to the first",
            current.is_none(),
        );
        let state = fields![
            state_tag: "COUNT", active_state_value: variant(current.unwrap_or(0)),
            unique_descendants: false,
        ];
        let organiser = self.draft.create(Class::StateRelatedGeometry, &state)?;
        self.identify(organiser, node)?;
        let names = node
            .ancillaries(Opcode::MASK_NAME)
            .map(|it| (it.at::<u32>(4) as usize, it.text(8, 256)));
        let names: BTreeMap<_, _> = names.collect();
        for (number, parts) in shown.iter().enumerate() {
            let branch = if parts.is_empty() {
                self.nothing(context.is_on_earth)?
            } else {
                self.union(parts)?
            };
            let name = names.get(&number).map(|it| &**it);
            self.draft.name(branch, name);
            self.draft.identify(branch, name, None)?;
            let data =
                self.draft.create(Class::StateData, &fields![state_value: variant(number)])?;
            self.draft.transmittal.add_edge(organiser, branch, Edge::composition(Some(data)));
        }
        Ok(Made::hierarchy(organiser, bounds))
    }

    pub fn animation(
        &mut self,
        node: Node<'_>,
        context: &Context,
        frames: Vec<Made>,
    ) -> Checked<Made> {
        let (record, count) = (node.carry(), frames.len().min(u16::MAX.into()));
        let (flags, seconds) = (record.flags(16), record.real(36));
        let behaviour = fields![
            period: if seconds > 0.0 { seconds / count as f64 } else { FRAME },
            count: record.at::<i32>(32).clamp(0, u16::MAX.into()),
            forward_sequence_mode: !flags.has(2),
            beginning_frame: 1,
            ending_frame: count as i64,
        ];
        self.omissions.approximated(
            "animation",
            "animations without a duration, given 0.1 s a frame",
            seconds <= 0.0,
        );
        self.omissions.approximated(
            "animation",
            "animations that ran backwards",
            !flags.has(1) && flags.has(6),
        );
        self.omissions.dropped("animation", "pauses on a last frame", record.real(40) > 0.0);
        let organiser = self.draft.create(Class::AnimationRelatedGeometry, &[])?;
        self.identify(organiser, node)?;
        self.draft.add(organiser, Class::AnimationBehaviour, &behaviour)?;
        for frame in &frames {
            let frame = self.branch(&frame.parts, context.is_on_earth)?;
            self.draft.attach(organiser, frame);
        }
        Ok(Made::hierarchy(organiser, bounds_of(&frames)))
    }
}

/// The words of each mask of a switch.
fn masks(switch: Record<'_>) -> Checked<Vec<&[[u8; 4]]>> {
    let [count, size] = switch.need::<[u32; 2]>(20)?.map(|it| it as usize);
    let words = count.checked_mul(size).and_then(|all| switch.bytes[28..].as_chunks().0.get(..all));
    let words = words.ok_or_else(|| {
        switch.fault(format_args!("{count} masks of {size} words do not fit in it"))
    })?;
    Ok(words.chunks(size.max(1)).collect())
}

fn bounds_of(all: &[Made]) -> [DVec3; 2] {
    all.iter().map(|it| it.bounds).fold(bounds::EMPTY, bounds::join)
}
