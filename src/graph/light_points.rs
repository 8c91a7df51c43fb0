//! Typed views of Light Rendering Properties and their behaviours, which make light points.

use super::view::view;
use super::{LobeData, Location, Object, ReferenceVector};
use crate::schema::Class;

view! {
    /// Makes geometry look luminous. It lights nothing.
    LightRenderingProperties(LightRenderingProperties): Object
}
view! {
    /// Switches and dims a light point by Expressions.
    LightRenderingPropertiesControlLink(LightRenderingPropertiesControlLink): Object
}
view! {
    /// Any way in which a light point varies with direction or time.
    LightRenderingBehaviour(LightRenderingBehaviour): Object
}
view! {
    /// Shows a light point within a lobe.
    DirectionalLightBehaviour(DirectionalLightBehaviour): LightRenderingBehaviour
}
view! {
    /// An elliptical lobe, which a plane may divide between two colours.
    ConeDirectionalLight(ConeDirectionalLight): DirectionalLightBehaviour
}
view! {
    /// A rectangular lobe.
    PyramidDirectionalLight(PyramidDirectionalLight): DirectionalLightBehaviour
}
view! {
    /// A rectangular lobe in which one colour passes into another, as in a PAPI.
    BlendDirectionalLight(BlendDirectionalLight): DirectionalLightBehaviour
}
view! {
    /// Shows a light point to an eye within a volume.
    VolumeLightBehaviour(VolumeLightBehaviour): LightRenderingBehaviour
}
view! {
    /// Turns a light point on for a part of each period.
    FlashingLightBehaviour(FlashingLightBehaviour): LightRenderingBehaviour
}
view! {
    /// Turns a light point on for half of each period.
    StrobingLightBehaviour(StrobingLightBehaviour): LightRenderingBehaviour
}
view! {
    /// Turns a light point's lobes about the vertical.
    RotatingLightBehaviour(RotatingLightBehaviour): LightRenderingBehaviour
}
view! {
    /// Moves a light point in a straight line.
    MovingLightBehaviour(MovingLightBehaviour): LightRenderingBehaviour
}
view! {
    /// Lets a light point's intensity vary at random.
    TwinklingLightBehaviour(TwinklingLightBehaviour): LightRenderingBehaviour
}

impl<'a> LightRenderingProperties<'a> {
    /// `RASTER` or `CALLIGRAPHIC`.
    pub fn display_type(self) -> Option<&'static str> {
        self.label("display_type")
    }

    /// Its size on the display, in pixels. It is 0 if that is not stated.
    pub fn light_diameter(self) -> f64 {
        self.number("light_diameter")
    }

    /// The metres beyond which it is not seen. It is 0 if there is no such range.
    pub fn light_extinguishing_range(self) -> f64 {
        self.number("light_extinguishing_range")
    }

    /// Whether it was generated at random to fill an area.
    pub fn random_area_light(self) -> bool {
        self.is_set("random_area_light")
    }

    /// Whether it is on, unless a control link says otherwise.
    pub fn active_light_value(self) -> bool {
        self.is_set("active_light_value")
    }

    /// Its candela at an intensity of 1, unless a control link says otherwise, or 0 if unstated.
    pub fn candela_value(self) -> f64 {
        self.number("candela_value")
    }

    /// Those of its behaviours whose fields are not damaged.
    pub fn behaviours(self) -> impl Iterator<Item = LightRenderingBehaviour<'a>> {
        self.components().filter_map(LightRenderingBehaviour::new)
    }

    /// What switches or dims it at run time.
    pub fn control_link(self) -> Option<LightRenderingPropertiesControlLink<'a>> {
        self.components().find_map(LightRenderingPropertiesControlLink::new)
    }
}

impl<'a> LightRenderingPropertiesControlLink<'a> {
    /// The Expression that stands for `active_light_value`.
    pub fn active_expression(self) -> Option<Object<'a>> {
        self.selected_expression("active_expression_index")
    }

    /// The Expression that stands for `candela_value`.
    pub fn candela_value_expression(self) -> Option<Object<'a>> {
        self.selected_expression("candela_value_expression_index")
    }

    /// The Expression below which that may not fall.
    pub fn lower_candela_value(self) -> Option<Object<'a>> {
        self.selected_expression("lower_candela_value_index")
    }

    /// The Expression above which that may not rise.
    pub fn upper_candela_value(self) -> Option<Object<'a>> {
        self.selected_expression("upper_candela_value_index")
    }
}

impl<'a> DirectionalLightBehaviour<'a> {
    /// Its axes and widths.
    pub fn lobe_data(self) -> Option<LobeData<'a>> {
        LobeData::new(self.component(Class::LobeData)?)
    }

    /// Where its vectors hold. The lobe's tip is the light point.
    pub fn location(self) -> Option<Location<'a>> {
        Location::new(self.component(Class::Location)?)
    }
}

macro_rules! fading {
    ($($name:ident),*) => {$(
        impl $name<'_> {
            /// Whether it is as bright at its edge as in its middle.
            pub fn use_full_intensity(self) -> bool {
                self.is_set("use_full_intensity")
            }

            /// The intensity that it fades to at its edge, and has outside.
            pub fn minimum_colour_intensity(self) -> f64 {
                self.number("minimum_colour_intensity")
            }
        }
    )*};
}

fading!(ConeDirectionalLight, PyramidDirectionalLight, VolumeLightBehaviour);

impl ConeDirectionalLight<'_> {
    /// Whether the secondary colour shows below [`Self::plane_angular_offset`].
    pub fn has_plane(self) -> bool {
        self.is_set("has_plane")
    }

    /// Of the dividing plane above the axis, in radians.
    pub fn plane_angular_offset(self) -> f64 {
        self.number("plane_angular_offset")
    }

    /// Whether nothing shows from behind.
    pub fn invisible_behind(self) -> bool {
        self.is_set("invisible_behind")
    }
}

impl PyramidDirectionalLight<'_> {
    /// Whether nothing shows from behind.
    pub fn invisible_behind(self) -> bool {
        self.is_set("invisible_behind")
    }
}

impl BlendDirectionalLight<'_> {
    /// The radians above the axis from which the primary colour shows alone.
    pub fn upper_plane_angular_offset(self) -> f64 {
        self.number("upper_plane_angular_offset")
    }

    /// The radians above the axis below which the secondary colour shows alone.
    pub fn lower_plane_angular_offset(self) -> f64 {
        self.number("lower_plane_angular_offset")
    }
}

impl<'a> VolumeLightBehaviour<'a> {
    /// The volume's centre.
    pub fn location(self) -> Option<Location<'a>> {
        Location::new(self.component(Class::Location3d)?)
    }

    /// The volume's shape and size.
    pub fn volume_extent(self) -> Option<Object<'a>> {
        self.component(Class::VolumeExtent)
    }
}

impl FlashingLightBehaviour<'_> {
    /// From one flash to the next, in seconds.
    pub fn period(self) -> f64 {
        self.number("period")
    }

    /// Before the first flash, in seconds.
    pub fn delay(self) -> f64 {
        self.number("delay")
    }

    /// Of each flash, in seconds.
    pub fn duration(self) -> f64 {
        self.number("duration")
    }
}

impl StrobingLightBehaviour<'_> {
    /// From one flash to the next, in seconds. At 0 the light is steady.
    pub fn period(self) -> f64 {
        self.number("period")
    }

    /// Before the first flash, in seconds.
    pub fn delay(self) -> f64 {
        self.number("delay")
    }
}

impl RotatingLightBehaviour<'_> {
    /// The seconds for one turn, which is counter-clockwise from above unless this is negative.
    pub fn period(self) -> f64 {
        self.number("period")
    }
}

impl<'a> MovingLightBehaviour<'a> {
    /// In metres a second.
    pub fn speed(self) -> f64 {
        self.number("speed")
    }

    /// Before it starts, in seconds.
    pub fn delay(self) -> f64 {
        self.number("delay")
    }

    /// The way that it moves.
    pub fn direction(self) -> Option<ReferenceVector<'a>> {
        ReferenceVector::new(self.component(Class::ReferenceVector)?)
    }
}
