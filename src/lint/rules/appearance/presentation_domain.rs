//! Each colour and texture says which sensors it is for, and no two compete for one.

use super::AllPaths;
use super::possibilities::{Possibilities, domains, may_have};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "presentation-domain-constraints",
    severity: Severity::Error,
    summary: "A Presentation Domain is missing or empty, or two overlap",
    required: "a colour, a texture or Rendering Properties has a Presentation Domain with at least one flag",
    mend: "add a Presentation Domain, such as [OTW], to it or to an object above it",
    checks: &[],
};

pub(super) fn check_present<'a>(
    attribute: Object<'a>,
    attributes: &Possibilities,
    inheritance: &AllPaths<'a>,
    sink: &mut Sink,
) {
    let may_have_domain = attributes.may_have_domain
        || may_have(attribute, Class::PresentationDomain)
        || (attribute.class() == Class::ColourIndex
            && inheritance.table_may_give_domain(attribute));
    if !may_have_domain {
        sink.add(&RULE, attribute, "it has no Presentation Domain, and inherits none");
    }
}

pub(super) fn check_image(image: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if image.component(Class::ImageAnchor).is_some() && !may_have(image, Class::PresentationDomain)
    {
        sink.add(&RULE, image, "it has an Image Anchor but no Presentation Domain")
            .required("an anchored Image has a Presentation Domain")
            .mend("add a Presentation Domain, such as [OTW], to the Image");
    }
}

pub(super) fn check_set(set: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    check_disjoint(set, set.component(Class::PresentationDomain).map_or(0, domains), sink);
}

/// `inherited` serves the components that have no domain of their own.
pub(super) fn check_disjoint(owner: Object<'_>, inherited: u32, sink: &mut Sink) {
    let domains_of = |it: Object<'_>| match it.component(Class::PresentationDomain) {
        Some(domain) => domains(domain),
        None if it.has_all_components() => inherited,
        None => 0,
    };
    let mapping = |it: Object<'_>| it.field("colour_mapping").map_or(0, |flags| flags.bits());
    let of = |class| owner.components_backward().filter(move |it| it.is_a(class));
    if of(Class::ImageMappingFunction).nth(1).is_some()
        && let Some([a, b]) = clash(of(Class::ImageMappingFunction).map(|it| (it, domains_of(it))))
    {
        sink.add(&RULE, owner, format!("its {a} and {b} share a presentation domain"))
            .required("the Image Mapping Functions of one object have disjoint domains")
            .mend("take the shared flags out of one Presentation Domain");
    }
    if of(Class::Colour).nth(1).is_none() {
        return;
    }
    let mapped_to = |bit: u32| of(Class::Colour).filter(move |&it| mapping(it) >> bit & 1 == 1);
    let mut bits =
        0..u32::BITS - of(Class::Colour).fold(0, |all, it| all | mapping(it)).leading_zeros();
    if let Some([a, b]) = bits.find_map(|bit| clash(mapped_to(bit).map(|it| (it, domains_of(it)))))
    {
        sink.add(
            &RULE,
            owner,
            format!("its {a} and {b} share a colour mapping and a presentation domain"),
        )
        .required("the colours of one object that have the same mapping have disjoint domains")
        .mend("give one colour another domain or mapping, or remove it");
    }
}

/// Two objects that have a flag in common.
fn clash<'a>(flagged: impl Iterator<Item = (Object<'a>, u32)>) -> Option<[Object<'a>; 2]> {
    // Disjoint sets of flags are few, so this list is short.
    let mut seen = smallvec::SmallVec::<[(Object<'a>, u32); 8]>::new();
    for (object, flags) in flagged.filter(|&(_, flags)| flags != 0) {
        if let Some(&(other, _)) = seen.iter().find(|(_, other)| other & flags != 0) {
            return Some([object, other]);
        }
        seen.push((object, flags));
    }
    None
}
