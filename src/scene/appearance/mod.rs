//! How geometry looks out of the window: its colours, its texture and which of its sides show.

mod paint;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub(crate) use self::paint::Paint;
use super::expression::Variables;
use super::{BranchId, Path, Scene};
use crate::graph::{Handle, Object, Transmittal};
use crate::schema::Class;

/// What is in effect at one object. The nearest statement on the path decides each part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Appearance<'a> {
    pub front: Option<Paint>,
    pub back: Option<Paint>,
    /// The nearest Colour, if it leads to no Primitive Colour and so is passed over.
    pub broken_colour: Option<Object<'a>>,
    pub mapping: Option<Mapping<'a>>,
    pub sides: Sides,
    /// Whether it has Light Rendering Properties.
    pub is_light_point: bool,
    /// Whether Rendering Properties bind its colours to all that is below.
    binds_colours: bool,
    /// Whether the Presentation Domain in effect leaves out the view from the window.
    is_for_sensors: bool,
}

/// An Image Mapping Function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mapping<'a> {
    pub function: Object<'a>,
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

/// The appearance of every branch of some scenes.
#[derive(Debug)]
pub(crate) struct Appearances<'p> {
    scene: &'p Scene<'p>,
    /// For each Colour or Property Set Table Group, the entries of the table in use.
    tables: FxHashMap<Handle, Vec<Object<'p>>>,
    distinct: IndexSet<Appearance<'p>, FxBuildHasher>,
    branches: Vec<u32>,
}

impl<'p> Appearances<'p> {
    pub fn new(transmittal: &'p Transmittal, scene: &'p Scene<'p>) -> Self {
        let is_group =
            |class| matches!(class, Class::ColourTableGroup | Class::PropertySetTableGroup);
        let tables = transmittal.objects_where(is_group).filter_map(entries).collect();
        let distinct = [Appearance::default()].into_iter().collect();
        let mut all = Self { scene, tables, distinct, branches: Vec::new() };
        let mut known = FxHashMap::default();
        for (id, branch) in (0..).zip(scene.branches()) {
            let above = branch.parent.map_or(0, |parent| all.branches[parent as usize]);
            let variables = &scene.placement(id).variables;
            let own = *known.entry((above, branch.object, variables.bits())).or_insert_with(|| {
                // A union within a primitive is that primitive's child, though not its branch.
                let is_union = branch.object.is_a(Class::UnionOfPrimitiveGeometry);
                let aggregates = is_union.then(|| branch.object.aggregates());
                let primitive =
                    aggregates.into_iter().flatten().find(|it| it.is_a(Class::PrimitiveGeometry));
                let owners = primitive.into_iter().chain([branch.object]);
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
    pub fn of(&self, branch: BranchId) -> &Appearance<'p> {
        &self.distinct[self.branches[branch as usize] as usize]
    }

    /// One diffuse colour for a row: the mean of its Vertices' colours, each of which falls back on
    /// the primitive's. `None` if there is no Colour.
    pub fn diffuse(&self, path: Path<'p>) -> Option<[f64; 3]> {
        let variables = &self.scene.placement(path.branch).variables;
        let own = self.below(*self.of(path.branch), path.primitive, variables);
        let diffuse = |it: Appearance| Some(glam::DVec3::from(it.front.or(it.back)?.diffuse));
        let vertices = path.primitive.components_of(Class::Vertex);
        let (sum, count) = (vertices.filter_map(|it| diffuse(self.below(own, it, variables))))
            .fold((glam::DVec3::ZERO, 0.0), |(sum, count), rgb| (sum + rgb, count + 1.0));
        if count > 0.0 { Some((sum / count).into()) } else { diffuse(own).map(Into::into) }
    }

    /// The appearance of an aggregate, primitive or Vertex that inherits `above`.
    pub fn below(
        &self,
        above: Appearance<'p>,
        object: Object<'p>,
        variables: &Variables,
    ) -> Appearance<'p> {
        let own = statements(object);
        let sets = (own.iter().filter(|it| it.class() == Class::PropertySetIndex))
            .filter_map(|&index| self.entry(index, "expression_index", variables));
        // The weakest goes first: an object's own statements win, and then its first set's.
        let mut layers: SmallVec<[_; 1]> = sets.rev().map(statements).collect();
        layers.push(own);

        let mut result = above;
        let domain = layers.iter().flatten().rfind(|it| it.class() == Class::PresentationDomain);
        result.is_for_sensors = domain.map_or(above.is_for_sensors, |&it| !has_window(it));
        for layer in &layers {
            let functions = layer.iter().filter(|it| it.class() == Class::ImageMappingFunction);
            if functions.clone().next().is_some() {
                result.mapping = (functions.enumerate())
                    .find(|(_, it)| result.admits(**it) && !it.is_set("image_detail_mapping"))
                    .map(|(slot, &function)| Mapping { function, slot });
            }
            for &statement in layer.iter().rev() {
                match statement.class() {
                    Class::LightRenderingProperties => result.is_light_point = true,
                    _ if !result.admits(statement) => {}
                    Class::RenderingProperties => result.render(statement),
                    Class::InlineColour | Class::ColourIndex if !above.binds_colours => {
                        result.paint(statement, self.paint(statement, variables))
                    }
                    _ => {}
                }
            }
        }
        result.binds_colours &= result.front.or(result.back).is_some();
        result
    }

    fn paint(&self, colour: Object<'p>, variables: &Variables) -> Option<Paint> {
        let parts = (colour.component(Class::PrimitiveColour))
            .or_else(|| self.entry(colour, "colour_index", variables))?;
        Some(Paint::new(colour, parts, variables))
    }

    /// What a Colour Index or Property Set Index selects.
    fn entry(&self, index: Object<'p>, link: &str, variables: &Variables) -> Option<Object<'p>> {
        let entries = index.associates().find_map(|group| self.tables.get(&group.handle()))?;
        entries.get((variables.driven(index, "index", link)? as usize).checked_sub(1)?).copied()
    }
}

impl<'a> Appearance<'a> {
    /// Whether a primitive that looks like this can be seen out of the window.
    pub fn shows(&self, primitive: Object<'_>, variables: &Variables) -> bool {
        let link = primitive.component(Class::PolygonControlLink);
        let driven = link.and_then(|link| variables.selected(link, "invisible_expression_index"));
        let flag = |label| primitive.field("polygon_flags").is_some_and(|it| it.contains(label));
        let has_look = self.front.or(self.back).is_some() || self.mapping.is_some();
        !driven.map_or(flag("INVISIBLE"), |value| value != 0.0)
            && !flag("INACTIVE")
            && (has_look || !self.is_for_sensors)
    }

    fn admits(&self, statement: Object<'_>) -> bool {
        statement.component(Class::PresentationDomain).map_or(!self.is_for_sensors, has_window)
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

    fn paint(&mut self, colour: Object<'a>, paint: Option<Paint>) {
        self.broken_colour = paint.is_none().then_some(colour);
        let maps = |label| colour.field("colour_mapping").is_some_and(|it| it.contains(label));
        if maps("FRONT_PRIMARY") || maps("PRIMARY_LIGHT_RENDERING_BEHAVIOUR") {
            self.front = paint.or(self.front);
        }
        if maps("BACK_PRIMARY") {
            self.back = paint.or(self.back);
        }
    }
}

impl Mapping<'_> {
    /// A Vertex's s and t, from the image's lower left corner.
    pub fn coordinates(self, vertex: Object<'_>, variables: &Variables) -> Option<[f64; 2]> {
        let stored = vertex.components_of(Class::TextureCoordinate).nth(self.slot)?;
        let s = variables.driven(stored, "s", "s_expression_index")?;
        Some([s, variables.driven(stored, "t", "t_expression_index")?])
    }
}

/// The components that bear on appearance.
fn statements(owner: Object<'_>) -> SmallVec<[Object<'_>; 4]> {
    use Class::*;
    let bears = |it: &Object<'_>| {
        matches!(
            it.class(),
            InlineColour
                | ColourIndex
                | ImageMappingFunction
                | RenderingProperties
                | LightRenderingProperties
                | PresentationDomain
                | PropertySetIndex
        )
    };
    owner.components().filter(bears).collect()
}

/// The entries of a group's primary table or, if that is only for sensors, of the first that is not.
fn entries(group: Object<'_>) -> Option<(Handle, Vec<Object<'_>>)> {
    let (table, entry) = match group.class() {
        Class::ColourTableGroup => (Class::ColourTable, Class::PrimitiveColour),
        Class::PropertySetTableGroup => (Class::PropertySetTable, Class::PropertySet),
        _ => return None,
    };
    let primary = usize::try_from(group.integer("primary_table_index")? - 1).ok();
    let primary = primary.and_then(|index| group.components_of(table).nth(index));
    let table = (primary.into_iter().chain(group.components_of(table)))
        .find(|table| table.component(Class::PresentationDomain).is_none_or(has_window))?;
    Some((group.handle(), table.components_of(entry).collect()))
}

fn has_window(domain: Object<'_>) -> bool {
    domain.field("presentation_domain").is_some_and(|domains| domains.contains("OTW"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Options;

    #[test]
    fn a_row_has_its_nearest_colour_for_the_window() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/export/yard.drm");
        let document = crate::open(path).unwrap();
        let scene = Scene::new(&document, &Options::default()).unwrap();
        let appearances = Appearances::new(document.transmittal(), &scene);
        let colours: Vec<_> =
            scene.rows(0..scene.row_count()).filter_map(|row| appearances.diffuse(row)).collect();
        let (indexed, yellow, red_to_yellow) = ([0.0, 0.5, 0.25], [1.0, 1.0, 0.0], [1.0, 0.5, 0.0]);
        assert_eq!(colours, [indexed, indexed, indexed, yellow, red_to_yellow]);
    }
}
