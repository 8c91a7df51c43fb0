//! A Control Link's indices, and the bounds that they select.

use super::index_fields;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "control-link-constraints",
    severity: Severity::Error,
    summary: "A Control Link selects an Expression that it lacks, or its bounds are reversed",
    required: "each index is at most the number of the link's Expressions, counting from 1",
    mend: "correct the index, or add the Expression",
    checks: &[
        Check::Each(&[Class::ControlLink], check_indices),
        Check::Each(&[Class::ControlLink], check_bounds),
    ],
};

fn check_indices(link: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let count = link.components_of(Class::Expression).count() as i64;
    for field in index_fields(link) {
        if let Some(index) = link.integer(field).filter(|&index| index > count) {
            let found = format!("its {field} is {index}, and its Expressions number {count}");
            sink.add(&RULE, link, found);
        }
    }
}

fn check_bounds(link: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let bound = |side: &str| {
        let field = index_fields(link).find(|field| field.starts_with(side))?;
        context.unset_variables().selected(link, field)
    };
    if let (Some(lower), Some(upper)) = (bound("lower_"), bound("upper_"))
        && lower > upper
    {
        sink.add(&RULE, link, format!("its lower bound is {lower} and its upper bound {upper}"))
            .required("the lower bound does not exceed the upper")
            .mend("exchange the two indices, or correct the Expressions");
    }
}
