//! The values of fields that are left out. Each is valid, unlike many of the reference SDK's.
//!
//! Text files rely on these, so they belong to the text form's version: none may ever change.

use super::Plain;
use super::plain::USUAL_LOCALE;
use crate::schema::{Field, Kind, Type};

/// The default of a member of `record`, which is a class's fields or a record type.
pub(crate) fn default(record: &Type, field: &Field) -> Option<Plain> {
    particular(record.name, field.name).or_else(|| general(field))
}

/// An empty or neutral value, where the DRM allows one.
fn general(field: &Field) -> Option<Plain> {
    let ty = field.ty;
    if field.limits.non_empty && !matches!(ty.kind, Kind::Array(..)) || ty.limits.non_empty {
        return None;
    }
    match ty.kind {
        // These choose a direction or a side, and neither choice is a safe guess.
        _ if matches!(field.name, "forwards" | "front" | "positive" | "input") => None,
        _ if ty.is_boolean() => Some(false.into()),
        _ if ["bits_of_", "min_value_of_", "max_value_of_"]
            .iter()
            .any(|p| field.name.starts_with(p)) =>
        {
            Some(0.into())
        }
        _ if ty.is_localised() || ty.name == "SE_URL" => Some("".into()),
        Kind::Set(_) => Some(Plain::List(Vec::new())),
        Kind::Record(members, _) => {
            let all_default =
                members.iter().all(|member| member.derived || default(ty, member).is_some());
            all_default.then_some(Plain::Record(Vec::new()))
        }
        _ => None,
    }
}

fn particular(record: &str, field: &str) -> Option<Plain> {
    let label = Plain::label;
    Some(match (record, field) {
        (_, "locale") => USUAL_LOCALE.into(),
        (_, "credit" | "use_limitation" | "voice" | "facsimile" | "tdd_tty") => {
            Plain::List(Vec::new())
        }
        ("SE_CI_OnlineResource", "function") => label("INFORMATION"),

        (_, "major_DRM_version" | "major_EDCS_version" | "major_SRM_version") => 4.into(),
        (_, "minor_DRM_version" | "minor_SRM_version") => 1.into(),
        (_, "minor_EDCS_version") => 4.into(),
        (_, "interim_DRM_version" | "interim_EDCS_version" | "interim_SRM_version") => 0.into(),
        (
            "Transmittal Summary",
            "features_present"
            | "geometry_present"
            | "geometry_topology_present"
            | "data_tables_present"
            | "priority_values_present"
            | "mobility_values_present"
            | "thermal_values_present"
            | "terrain_lods_present"
            | "two_D_features_flag",
        ) => label("NONE"),
        (_, "colour_model") => label("RGB"),

        (_, "angular_unit") => label("DEGREE_ARC"),
        (_, "linear_unit") => label("METRE"),
        (_, "linear_scale" | "value_scale" | "unit_scale") => label("UNI"),
        (_, "value_unit") => label("UNITLESS"),
        (_, "component_data_table_ecc") => label("OBJECT"),
        ("SRM_Unused", "unused") => 0.into(),
        (_, "dss_code") => label("UNSPECIFIED"),
        (_, "srf_parameters_info") => lsr_with_w_up(),
        ("Model", "model_reference_type") => label("ROOT"),
        ("Model", "has_units") => true.into(),

        (_, "unique_descendants") => true.into(),
        (
            "Union Of Primitive Geometry" | "Union Of Geometry Hierarchy" | "Union Of Features",
            "strict_organizing_principle",
        ) => true.into(),
        (_, "union_reason") => label("OTHER"),
        (_, "ordering_reason") => label("NONE"),
        ("Line" | "Arc", "count") => 0.into(),
        (_, "colour_mapping") => ["FRONT_PRIMARY"].into(),
        (_, "presentation_domain") => ["OTW"].into(),
        (_, "intensity_level") => 1.into(),
        (_, "minimum_fade_band" | "maximum_fade_band") => 0.into(),

        (_, "active_light_value") => true.into(),
        (_, "constant_attenuation_factor") => 1.into(),
        (_, "linear_attenuation_factor" | "quadratic_attenuation_factor") => 0.into(),
        (_, "horizontal_drop_off_rate" | "vertical_drop_off_rate") => 0.into(),
        (_, "expression_index") => 1.into(),
        (_, "lower_expression_index" | "upper_expression_index") => 0.into(),
        _ => return None,
    })
}

fn lsr_with_w_up() -> Plain {
    let axes = ["POSITIVE_SECONDARY_AXIS", "POSITIVE_TERTIARY_AXIS"].map(Plain::label);
    let template = [Plain::label("ABSTRACT_3D"), Plain::tagged("LOCAL_SPACE_RECTANGULAR_3D", axes)];
    [Plain::label("ABSTRACT_3D_IDENTITY"), Plain::tagged("TEMPLATE", template)].into()
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::schema::Class;

    /// For each field name, the records that have it, by their particular default.
    type Uses = BTreeMap<&'static str, BTreeMap<Option<String>, BTreeSet<&'static str>>>;

    fn collect(ty: &'static Type, uses: &mut Uses) {
        match ty.kind {
            Kind::Array(element, _) => collect(element, uses),
            Kind::Union(arms) => arms.iter().for_each(|arm| collect(arm.ty, uses)),
            _ => {}
        }
        for field in ty.members().iter().filter(|field| !field.derived) {
            let default = particular(ty.name, field.name).map(|value| value.to_string());
            uses.entry(field.name).or_default().entry(default).or_default().insert(ty.name);
            collect(field.ty, uses);
        }
    }

    #[test]
    fn the_manual_lists_exactly_these() {
        let mut uses = Uses::new();
        let classes = Class::all().filter(|class| !class.is_abstract());
        classes.for_each(|class| collect(class.fields(), &mut uses));

        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for (field, defaults) in &uses {
            for (default, records) in defaults {
                let Some(default) = default else { continue };
                let records = Vec::from_iter(records.iter().copied()).join(", ");
                let only = if defaults.len() > 1 { format!(" ({records})") } else { String::new() };
                rows.entry(default).or_default().push(format!("`{field}`{only}"));
            }
        }
        let row =
            |(default, fields): (_, Vec<_>)| format!("| `{default}` | {} |\n", fields.join(", "));
        let rows: String = rows.into_iter().map(row).collect();
        let table = format!("| Default | Fields |\n|---|---|\n{rows}\n");
        let manual = include_str!("../../docs/text-form.md").replace('\r', "");
        assert!(manual.contains(&table), "docs/text-form.md should have:\n{table}");
    }
}
