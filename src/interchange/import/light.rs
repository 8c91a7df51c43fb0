//! Another format's light as a Light Source.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use super::approximation::Approximation;
use super::draft::{Draft, Drafted, bounded, fields};
use super::{Light, LightKind};
use crate::graph::{Handle, Loss, Treatment};
use crate::interchange::drm_light::{DrmLight, Lobe, Reach, Signature, Spread};
use crate::schema::Class;

impl Light {
    /// Adds the light to `union`. `matrix` maps its frame to the union's, `lux` is what a
    /// factor of 1 stands for, and `exported_lux` what it stood for in the export that made the file.
    pub(super) fn add_to(
        &self,
        draft: &mut Draft,
        union: Handle,
        matrix: DAffine3,
        lux: f64,
        exported_lux: Option<f64>,
        losses: &mut Vec<Loss>,
    ) -> Drafted<Handle> {
        let (values, errors) =
            match self.unedited().and_then(|it| dimmed(it, lux / exported_lux.unwrap_or(lux))) {
                Some(original) => (original, None),
                None => {
                    let approximation = Approximation::of(self, lux);
                    (self.approximated(&approximation), Some(approximation.losses))
                }
            };
        let light = self.store(draft, &values, matrix)?;
        draft.attach(union, light);

        let id = draft.name(light, self.name.as_deref());
        if self.original.is_some() && errors.is_some() {
            let message =
                "the DRM fields that ride on it no longer describe it, so its own values win";
            losses.push(Loss::new("light", Treatment::Dropped, Some(id.clone()), message));
        }
        losses.extend(errors.into_iter().flatten().map(|(kind, message, error)| Loss {
            error: Some(error),
            ..Loss::new(kind, Treatment::Approximated, Some(id.clone()), message)
        }));
        Ok(light)
    }

    /// The fields that an import gives it.
    pub(crate) fn drm_fields(&self) -> DrmLight {
        self.unedited().unwrap_or_else(|| self.approximated(&Approximation::of(self, 1.0)))
    }

    /// The DRM light that it was exported from, unless it has been changed since.
    fn unedited(&self) -> Option<DrmLight> {
        DrmLight::from_json(self.original.as_ref()?).filter(|it| it.describes(&self.signature()))
    }

    fn signature(&self) -> Signature {
        let spread = match self.kind {
            LightKind::Point => Spread::Point,
            LightKind::Spot(half_angle) => Spread::Spot(2.0 * half_angle),
            LightKind::Directional => Spread::Directional,
        };
        Signature::new(&self.native, spread, self.is_active)
    }

    fn approximated(&self, approximation: &Approximation) -> DrmLight {
        let reach =
            Reach { radius: approximation.radius, attenuation_factors: approximation.factors };
        let lobe = match self.kind {
            LightKind::Spot(half_angle) => Some(Lobe {
                widths: [2.0 * bounded(half_angle, PI); 2],
                drop_off_rates: [approximation.drop_off_rate; 2],
                vertical_axis: None,
            }),
            LightKind::Point | LightKind::Directional => None,
        };
        let reach = (self.kind != LightKind::Directional).then_some(reach);
        DrmLight::global(
            approximation.colour.to_array(),
            self.is_active,
            reach,
            lobe,
            self.signature(),
        )
    }

    fn store(&self, draft: &mut Draft, values: &DrmLight, matrix: DAffine3) -> Drafted<Handle> {
        let up = values.lobe.and_then(|lobe| lobe.vertical_axis).map_or(self.up, DVec3::from);
        let (light, located) = values.create(draft, self.axes(up, matrix))?;
        draft.locate(located, matrix.transform_point3(self.position))?;
        Ok(light)
    }

    /// Its direction and vertical axis, made perpendicular. A direction that `matrix` scales to
    /// zero stays as it was given.
    pub(crate) fn axes(&self, up: DVec3, matrix: DAffine3) -> (DVec3, DVec3) {
        let given = self.direction.normalize_or(DVec3::NEG_Z);
        let direction = matrix.transform_vector3(given).normalize_or(given);
        let across = [matrix.transform_vector3(up), DVec3::Y, DVec3::Z]
            .map(|up| up.normalize_or_zero().reject_from_normalized(direction));
        let up = across.into_iter().find(|up| up.length() > 1e-6);
        (direction, up.unwrap_or(DVec3::X).normalize())
    }
}

impl DrmLight {
    /// The Light Source, and the object that still needs its Location.
    pub(crate) fn create(
        &self,
        draft: &mut Draft,
        (direction, up): (DVec3, DVec3),
    ) -> Drafted<(Handle, Handle)> {
        let mut class = Class::InfiniteLight;
        let mut fields = Vec::from(fields![
            apply_to_children: self.apply_to_children,
            override_positional_lights: self.override_positional_lights,
            override_infinite_lights: self.override_infinite_lights,
            active_light_value: self.active_light_value,
        ]);
        if let Some(Reach { radius, attenuation_factors: [a, b, c] }) = self.reach {
            class = Class::PositionalLight;
            fields.extend(fields![
                radius: radius, constant_attenuation_factor: a,
                linear_attenuation_factor: b, quadratic_attenuation_factor: c,
            ]);
        }
        if let Some(Lobe { drop_off_rates: [across, up], .. }) = self.lobe {
            class = Class::SpotLight;
            fields.extend(fields![horizontal_drop_off_rate: across, vertical_drop_off_rate: up]);
        }
        let light = draft.create(class, &fields)?;
        draft.colour(light, Class::AmbientColour, self.ambient)?;
        draft.colour(light, Class::DiffuseColour, self.diffuse)?;
        draft.colour(light, Class::SpecularColour, self.specular)?;
        if let Some(label) = &self.classification {
            draft.add(light, Class::ClassificationData, &fields![tag: &**label])?;
        }

        if let Some(Lobe { widths: [across, high], .. }) = self.lobe {
            let widths = fields![horizontal_width: across, vertical_width: high];
            let lobe = draft.add(light, Class::LobeData, &widths)?;
            draft.vector(lobe, "LIGHT_DIRECTION", direction)?;
            draft.vector(lobe, "VERTICAL_AXIS", up)?;
        }
        let located = match self.reach {
            Some(_) => light,
            None => draft.vector(light, "LIGHT_DIRECTION", direction)?,
        };
        Ok((light, located))
    }
}

/// The same light in a scene where a factor of 1 stands for `times` as many lux. An Infinite Light
/// has no factors to change.
fn dimmed(mut light: DrmLight, times: f64) -> Option<DrmLight> {
    if times != 1.0 {
        let factors = &mut light.reach.as_mut()?.attenuation_factors;
        *factors = factors.map(|factor| factor * times);
        factors.iter().sum::<f64>().is_normal().then_some(())?;
    }
    Some(light)
}
