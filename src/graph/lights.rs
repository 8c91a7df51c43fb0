//! Typed views of the Light Source hierarchy and its components.

use super::view::view;
use super::{Object, Value};
use crate::schema::Class;

view! {
    /// Any light.
    LightSource(LightSource): Object
}
view! {
    /// A light from infinitely far away, such as the sun.
    InfiniteLight(InfiniteLight): LightSource
}
view! {
    /// A light with a position and a limited reach.
    BasePositionalLight(BasePositionalLight): LightSource
}
view! {
    /// A light that shines equally in all directions.
    PositionalLight(PositionalLight): BasePositionalLight
}
view! {
    /// A light that shines into an elliptical cone.
    SpotLight(SpotLight): BasePositionalLight
}
view! {
    /// The axes and widths of a cone.
    LobeData(LobeData): Object
}
view! {
    /// A position in the spatial reference frame of its scope.
    Location(Location): Object
}
view! {
    /// A direction.
    ReferenceVector(ReferenceVector): Object
}
view! {
    /// An RGB, CMY or HSV Colour.
    ColourData(ColourData): Object
}
view! {
    /// What an object stands for, as an EDCS classification.
    ClassificationData(ClassificationData): Object
}
view! {
    /// Switches a light by an Expression.
    LightSourceControlLink(LightSourceControlLink): Object
}

impl<'a> LightSource<'a> {
    /// Whether it lights only what is below its aggregates, instead of the whole scene.
    pub fn apply_to_children(self) -> bool {
        self.is_set("apply_to_children")
    }

    /// Whether it displaces the Positional and Spot Lights that its aggregates would inherit.
    pub fn override_positional_lights(self) -> bool {
        self.is_set("override_positional_lights")
    }

    /// Whether it displaces the Infinite Lights that its aggregates would inherit.
    pub fn override_infinite_lights(self) -> bool {
        self.is_set("override_infinite_lights")
    }

    /// Whether it is on, unless a control link says otherwise.
    pub fn active_light_value(self) -> bool {
        self.is_set("active_light_value")
    }

    /// The content of its Ambient Colour.
    pub fn ambient_colour(self) -> Option<ColourData<'a>> {
        self.colour(Class::AmbientColour)
    }

    /// The content of its Diffuse Colour.
    pub fn diffuse_colour(self) -> Option<ColourData<'a>> {
        self.colour(Class::DiffuseColour)
    }

    /// The content of its Specular Colour.
    pub fn specular_colour(self) -> Option<ColourData<'a>> {
        self.colour(Class::SpecularColour)
    }

    /// What it stands for, such as the sun or a street lamp.
    pub fn classification_data(self) -> Option<ClassificationData<'a>> {
        ClassificationData::new(self.component(Class::ClassificationData)?)
    }

    /// What switches it at run time.
    pub fn control_link(self) -> Option<LightSourceControlLink<'a>> {
        LightSourceControlLink::new(self.component(Class::LightSourceControlLink)?)
    }

    fn colour(self, class: Class) -> Option<ColourData<'a>> {
        ColourData::new(self.component(class)?.component(Class::ColourData)?)
    }
}

impl<'a> InfiniteLight<'a> {
    /// The way its light travels.
    pub fn direction(self) -> Option<ReferenceVector<'a>> {
        ReferenceVector::new(self.component(Class::ReferenceVector)?)
    }
}

impl<'a> BasePositionalLight<'a> {
    /// How far it reaches, in metres.
    pub fn radius(self) -> f64 {
        self.number("radius")
    }

    /// The constant, linear and quadratic factors a, b, c of 1 / (a + b·d + c·d²).
    pub fn attenuation_factors(self) -> [f64; 3] {
        ["constant_attenuation_factor", "linear_attenuation_factor", "quadratic_attenuation_factor"]
            .map(|name| self.number(name))
    }

    /// Its Location 3D.
    pub fn location(self) -> Option<Location<'a>> {
        Location::new(self.component(Class::Location3d)?)
    }
}

impl<'a> SpotLight<'a> {
    /// The share of its strength lost for each radian off the axis, sideways.
    pub fn horizontal_drop_off_rate(self) -> f64 {
        self.number("horizontal_drop_off_rate")
    }

    /// The share of its strength lost for each radian off the axis, up or down.
    pub fn vertical_drop_off_rate(self) -> f64 {
        self.number("vertical_drop_off_rate")
    }

    /// Its cone.
    pub fn lobe_data(self) -> Option<LobeData<'a>> {
        LobeData::new(self.component(Class::LobeData)?)
    }
}

impl<'a> LobeData<'a> {
    /// The full angle across, in radians.
    pub fn horizontal_width(self) -> f64 {
        self.number("horizontal_width")
    }

    /// The full angle from top to bottom, in radians.
    pub fn vertical_width(self) -> f64 {
        self.number("vertical_width")
    }

    /// The vector of type `LIGHT_DIRECTION`.
    pub fn light_direction(self) -> Option<ReferenceVector<'a>> {
        self.vector("LIGHT_DIRECTION")
    }

    /// The vector of type `VERTICAL_AXIS`.
    pub fn vertical_axis(self) -> Option<ReferenceVector<'a>> {
        self.vector("VERTICAL_AXIS")
    }

    fn vector(self, vector_type: &str) -> Option<ReferenceVector<'a>> {
        let mut vectors = self.components().filter_map(ReferenceVector::new);
        vectors.find(|vector| vector.vector_type() == Some(vector_type))
    }
}

impl Location<'_> {
    /// The coordinates in the order and units of its frame. The third is 0 if it has only two.
    #[inline(always)]
    pub fn coordinate(self) -> [f64; 3] {
        self.fields().map_or([f64::NAN; 3], Value::reals)
    }
}

impl<'a> ReferenceVector<'a> {
    /// The direction, in the tangent frame at its Location.
    pub fn unit_vector(self) -> [f64; 3] {
        self.viewed("unit_vector").reals()
    }

    /// The label of its type, such as `LIGHT_DIRECTION`.
    pub fn vector_type(self) -> Option<&'static str> {
        self.label("vector_type")
    }

    /// Its own Location.
    pub fn location(self) -> Option<Location<'a>> {
        Location::new(self.component(Class::Location)?)
    }
}

impl ColourData<'_> {
    /// Red, green and blue, from 0 to 1.
    pub fn rgb(self) -> [f64; 3] {
        to_rgb(self.class(), self.coordinates())
    }

    /// The three numbers in its own colour model.
    pub(crate) fn coordinates(self) -> [f64; 3] {
        self.fields().map_or([0.0; 3], Value::reals)
    }
}

/// Converts three numbers of the colour model of a class of Colour Data.
pub(crate) fn to_rgb(class: Class, coordinates: [f64; 3]) -> [f64; 3] {
    match class {
        Class::CmyColour => coordinates.map(|part| 1.0 - part),
        Class::HsvColour => {
            let [hue, saturation, value] = coordinates;
            // A grey's hue may be infinite.
            let sector = if hue.is_finite() { hue / 60.0 } else { 0.0 };
            [5.0, 3.0, 1.0].map(|offset: f64| {
                let k = (offset + sector).rem_euclid(6.0);
                value * (1.0 - saturation * k.min(4.0 - k).clamp(0.0, 1.0))
            })
        }
        _ => coordinates,
    }
}

impl ClassificationData<'_> {
    /// The EDCS classification code.
    pub fn tag(self) -> i32 {
        self.number("tag") as i32
    }

    /// The code's EDCS label, such as `SUN`.
    pub fn tag_label(self) -> Option<&'static str> {
        self.label("tag")
    }
}

impl<'a> LightSourceControlLink<'a> {
    /// The Expression that `expression_index` selects.
    pub fn expression(self) -> Option<Object<'a>> {
        self.selected_expression("expression_index")
    }
}

impl<'a> Object<'a> {
    /// The Expression that an index field of a Control Link selects. Indices count from 1.
    pub(crate) fn selected_expression(self, index_field: &str) -> Option<Object<'a>> {
        let index = usize::try_from(self.integer(index_field)?).ok()?.checked_sub(1)?;
        self.components_of(Class::Expression).nth(index)
    }
}
