//! How geometry looks out of the window: its colours, its texture and which of its sides show.

mod glow;
mod paint;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::glow::Glow;
pub use self::paint::Paint;
use super::expression::Variables;
use super::inheritance::{HandsDown, Stated, Tables};
use super::{BranchId, Scene};
use crate::graph::{Handle, Object};
use crate::schema::Class;

/// What the attributes in effect at one object come to. Those for other sensors are passed over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Appearance {
    pub front: Option<Paint>,
    pub back: Option<Paint>,
    /// The nearest Colour, if it leads to no Primitive Colour and so is passed over.
    pub broken_colour: Option<Handle>,
    pub mapping: Option<Mapping>,
    pub sides: Sides,
    /// Whether it has Light Rendering Properties.
    pub is_light_point: bool,
    /// Whether Rendering Properties bind its colours to all that is below.
    binds_colours: bool,
    /// Whether the Presentation Domain in effect leaves out the view from the window.
    pub(super) is_for_sensors: bool,
}

/// An Image Mapping Function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mapping {
    pub function: Handle,
    /// Its place among its owner's functions, and so among each Vertex's Texture Coordinates.
    slot: usize,
}

/// The sides of a surface that are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Sides {
    #[default]
    Front,
    Back,
    Both,
}

/// The appearance that each branch of a scene hands down.
#[derive(Debug)]
pub(crate) struct Appearances {
    tables: Tables,
    distinct: IndexSet<Appearance, FxBuildHasher>,
    branches: Vec<u32>,
}

impl Scene<'_> {
    pub(crate) fn appearances(&self) -> &Appearances {
        self.appearances.get_or_init(|| Appearances::new(self))
    }
}

impl Appearances {
    fn new(scene: &Scene<'_>) -> Self {
        let tables = Tables::new(scene.transmittal(), |table| {
            table.component(Class::PresentationDomain).is_none_or(has_window)
        });
        let distinct = [Appearance::default()].into_iter().collect();
        let mut all = Self { tables, distinct, branches: Vec::new() };
        let mut known = FxHashMap::default();
        for branch in scene.branches() {
            let above = branch.parent.map_or(0, |parent| all.branches[parent as usize]);
            let variables = &scene.placement_of(branch).variables;
            let key = (above, branch.object, std::sync::Arc::as_ptr(variables));
            let own = *known.entry(key).or_insert_with(|| {
                if HandsDown::of(branch.object) == HandsDown::Nothing {
                    return 0;
                }
                let owners = scene.enclosing_primitive(branch).into_iter().chain([branch.object]);
                let own = owners.fold(all.distinct[above as usize], |above, owner| {
                    all.below(above, owner, variables)
                });
                all.distinct.insert_full(own).0 as u32
            });
            all.branches.push(own);
        }
        all
    }

    /// What a branch hands down to its primitives.
    pub fn of(&self, branch: BranchId) -> &Appearance {
        &self.distinct[self.branches[branch as usize] as usize]
    }

    /// A number that branches share if they hand down the same.
    pub fn number(&self, branch: BranchId) -> u32 {
        self.branches[branch as usize]
    }

    /// The appearance of an aggregate, primitive or Vertex that inherits `above`.
    pub fn below(
        &self,
        above: Appearance,
        object: Object<'_>,
        variables: &Variables,
    ) -> Appearance {
        let (stated, mut own) = (self.stated(object, variables), above);
        if stated.is_empty() {
            return own;
        }
        let domain = stated.of_class(Class::PresentationDomain).next();
        let is_for_sensors = domain.map_or(above.is_for_sensors, |it| !has_window(it));
        let is_seen = |it: Object<'_>| {
            it.component(Class::PresentationDomain).map_or(!is_for_sensors, has_window)
        };
        let seen = |class| stated.strongest(move |it| it.is_a(class) && is_seen(it));
        own.is_for_sensors = is_for_sensors;
        own.is_light_point |= stated.of_class(Class::LightRenderingProperties).next().is_some();

        let mut functions = stated.of_class(Class::ImageMappingFunction).enumerate().peekable();
        if functions.peek().is_some() {
            let base = functions.find(|&(_, it)| is_seen(it) && !it.is_set("image_detail_mapping"));
            own.mapping = base.map(|(slot, it)| Mapping { function: it.handle(), slot });
        }
        if let Some(properties) = seen(Class::RenderingProperties).next() {
            own.render(properties);
        }
        if !above.binds_colours {
            let colours = seen(Class::Colour).map(|it| (it, self.paint(it, variables)));
            own.paint(colours, object.is_a(Class::Vertex));
        }
        own.binds_colours &= own.front.or(own.back).is_some();
        own
    }

    pub(super) fn stated<'a>(&self, owner: Object<'a>, variables: &Variables) -> Stated<'a> {
        Stated::by(owner, |index| {
            self.tables.entry(index, variables.driven(index, "index", "expression_index")?)
        })
    }

    fn paint(&self, colour: Object<'_>, variables: &Variables) -> Option<Paint> {
        Some(Paint::new(colour, self.parts(colour, variables)?, variables))
    }

    /// The Primitive Colour that a Colour holds or selects.
    fn parts<'a>(&self, colour: Object<'a>, variables: &Variables) -> Option<Object<'a>> {
        match colour.class() {
            Class::ColourIndex => {
                self.tables.entry(colour, variables.driven(colour, "index", "colour_index")?)
            }
            _ => colour.component(Class::PrimitiveColour),
        }
    }
}

impl Appearance {
    /// A side that has no Colour takes the other's.
    pub fn side(&self, is_back: bool) -> Option<Paint> {
        if is_back { self.back.or(self.front) } else { self.front.or(self.back) }
    }

    fn render(&mut self, properties: Object<'_>) {
        let draws = |side| properties.field("side").is_some_and(|sides| sides.contains(side));
        self.sides = match (draws("FRONT"), draws("BACK")) {
            (true, true) => Sides::Both,
            (false, true) => Sides::Back,
            (_, false) => Sides::Front,
        };
        self.binds_colours |= properties.label("colour_binding") == Some("PARENT_OVERRIDE");
    }

    /// An object's Colours replace all that it inherits. A Vertex inherits nothing, so its own
    /// only tint the sides that they name.
    fn paint<'a>(
        &mut self,
        colours: impl Iterator<Item = (Object<'a>, Option<Paint>)>,
        is_vertex: bool,
    ) {
        let (mut front, mut back, mut broken, mut has_some) = (None, None, None, false);
        for (colour, paint) in colours {
            let maps = |label| colour.field("colour_mapping").is_some_and(|it| it.contains(label));
            if maps("FRONT_PRIMARY") || maps("PRIMARY_LIGHT_RENDERING_BEHAVIOUR") {
                front = front.or(paint);
            }
            if maps("BACK_PRIMARY") {
                back = back.or(paint);
            }
            has_some |= paint.is_some();
            broken = broken.or(paint.is_none().then_some(colour.handle()));
        }
        if has_some || broken.is_some() {
            self.broken_colour = broken;
        }
        if is_vertex || !has_some {
            (front, back) = (front.or(self.front), back.or(self.back));
        }
        (self.front, self.back) = (front, back);
    }
}

impl Mapping {
    /// A Vertex's s and t, from the image's lower left corner.
    pub fn coordinates(self, vertex: Object<'_>, variables: &Variables) -> Option<[f64; 2]> {
        let stored = vertex.components_of(Class::TextureCoordinate).nth(self.slot)?;
        let s = variables.driven(stored, "s", "s_expression_index")?;
        Some([s, variables.driven(stored, "t", "t_expression_index")?])
    }
}

fn has_window(domain: Object<'_>) -> bool {
    domain.field("presentation_domain").is_some_and(|domains| domains.contains("OTW"))
}
