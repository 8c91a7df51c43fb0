//! Checks each part of a value against its type. It recurses only as deep as the schema's types
//! nest.

use super::checker::{Checker, either, need};
use super::limits::{self, LISTED};
use super::{classes, frame, metadata};
use crate::graph::Value;
use crate::schema::{Dictionary, Kind, Limits};

pub(super) fn check(checker: &mut Checker, value: Value) {
    let ty = value.ty();
    match ty.kind {
        Kind::Record(_, checks) => {
            rule_of_type(checker, value);
            for (field, member) in value.fields() {
                limited(checker, member, &field.limits);
            }
            for check in checks {
                limits::across(checker, value, check);
            }
        }
        Kind::Union(_) => value.arm().into_iter().for_each(|(_, arm)| check(checker, arm)),
        Kind::Enum(_, values) if value.label().is_none() => {
            let labels: Vec<_> = values.iter().map(|(_, label)| *label).collect();
            let any = format!("a listed value of {}", ty.name);
            checker.fault(value, need(if labels.len() <= LISTED { either(&labels) } else { any }));
        }
        Kind::Code(dictionary) => code(checker, value, dictionary),
        Kind::Set(labels) => {
            if value.as_i64().is_some_and(|bits| bits >> labels.len() != 0) {
                let mend = format!("clear the bits above bit {}", labels.len() - 1);
                checker.fault(value, need(format!("only the flags of {}", ty.name)).mend(mend));
            }
            rule_of_type(checker, value);
        }
        _ => {}
    }
    limits::check(checker, value, &ty.limits);
}

/// A member, with the limits that its field adds.
fn limited(checker: &mut Checker, member: Value, added: &Limits) {
    let one = |checker: &mut Checker, value| {
        limits::check(checker, value, added);
        check(checker, value);
    };
    if !matches!(member.ty().kind, Kind::Array(..)) {
        return one(checker, member);
    }
    checker.each(member, one);
    if added.distinct {
        limits::distinct(checker, member);
    }
}

fn rule_of_type(checker: &mut Checker, value: Value) -> Option<()> {
    match value.ty().name {
        "SE_Locale" | "EDCS_Locale" => metadata::locale(checker, value),
        "SE_URN" => metadata::urn(checker, value),
        "SE_Polygon_Flag" => classes::polygon_flags(checker, value),
        "SE_Colour_Mapping" => classes::colour_mapping(checker, value),
        "SE_HSV_Data" => classes::hue(checker, value),
        "SE_SRF_Context_Info" => frame::context(checker, value),
        "SRM_SRF_Parameters_Info" => frame::reference_transformation(checker, value),
        "SRM_SRFT_Parameters" => frame::abstract_orm(checker, value),
        "SRM_LSR_3D_Parameters" => frame::directions(checker, value),
        _ => None,
    }
}

fn code(checker: &mut Checker, value: Value, dictionary: Dictionary) {
    let (noun, is_known) = match dictionary {
        Dictionary::Attribute => ("attribute", value.label().is_some()),
        Dictionary::Classification => ("classification", value.label().is_some()),
        Dictionary::Scale => ("unit scale", value.label().is_some()),
        Dictionary::Unit => ("unit", value.label().is_some()),
        Dictionary::ValueCharacteristic => ("value characteristic", value.label().is_some()),
        // An enumerant depends on its attribute, so the class's own rule checks it fully.
        Dictionary::Enumerant => ("enumerant", value.as_i64() > Some(0)),
    };
    if !is_known {
        checker.fault(value, need(format!("the code of an EDCS 4.4 {noun}")));
    }
}
