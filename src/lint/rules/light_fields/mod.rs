//! Rules for the stored fields of lights and of the vectors that aim them.

mod degenerate_light;
mod lobe_data_vectors;
mod reference_vector_type;
mod required_reference_vector_location;

use super::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &degenerate_light::RULE,
    &lobe_data_vectors::RULE,
    &reference_vector_type::RULE,
    &required_reference_vector_location::RULE,
];
