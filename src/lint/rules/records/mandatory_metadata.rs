//! The metadata that spans objects. `validate::fields` judges each object's own text.

use super::{repeated_components, require_distinct};
use crate::graph::Relation;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "mandatory-metadata",
    severity: Severity::Error,
    summary: "Metadata is missing, malformed or given twice",
    required: "the root's Identification has a Citation, Keywords, Security Constraints and a point of contact",
    mend: "add what is missing",
    checks: &[
        Check::Each(&[Class::TransmittalRoot], check_root),
        Check::Each(&[Class::Citation], check_citation),
        Check::Each(&[Class::Identification], check_keywords),
        Check::Each(&[Class::Lineage], check_lineage),
        Check::Each(&[Class::ProcessStep], check_process_step),
        Check::Each(&[Class::Citation, Class::Identification, Class::ProcessStep], check_parties),
    ],
};

fn role(relation: Relation<'_>) -> Option<&'static str> {
    relation.link_object()?.label("role")
}

/// Each Responsible Party, and its role if that is known.
fn roles(owner: Object<'_>) -> impl Iterator<Item = (Object<'_>, Option<&'static str>)> {
    owner.component_relations().filter_map(|relation| {
        let party = relation.to.object().filter(|it| it.is_a(Class::ResponsibleParty))?;
        Some((party, role(relation)))
    })
}

fn check_root(root: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for identification in
        root.components_of(Class::Identification).filter(|it| it.has_all_components())
    {
        for class in [Class::Citation, Class::Keywords, Class::SecurityConstraints] {
            if identification.component(class).is_none() {
                sink.add(
                    &RULE,
                    identification,
                    format!("it describes the transmittal, and has no {class}"),
                )
                .mend(format!("give it a {class} component"));
            }
        }
        if !roles(identification).any(|(_, role)| role.is_none_or(|it| it == "POINT_OF_CONTACT")) {
            sink.add(
                &RULE,
                identification,
                "it describes the transmittal, and has no POINT_OF_CONTACT",
            )
            .mend("attach a Responsible Party through Role Data with that role");
        }
    }
}

fn check_citation(citation: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    require_distinct(&RULE, citation, Class::AbsoluteTime, "time_significance", sink);
}

fn check_keywords(identification: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    require_distinct(&RULE, identification, Class::Keywords, "type", sink);
}

fn check_lineage(lineage: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if lineage.fields().is_some()
        && lineage.text("statement").trim().is_empty()
        && lineage.has_all_components()
        && [Class::ProcessStep, Class::Source].iter().all(|&it| lineage.component(it).is_none())
    {
        sink.add(&RULE, lineage, "it has no statement, Process Step or Source")
            .required("a Lineage has at least one of the three")
            .mend("say in its statement where the data came from, or remove it");
    }
}

fn check_process_step(step: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for time in step.components_of(Class::AbsoluteTime) {
        if let Some(significance) = time.label("time_significance").filter(|&it| it != "OCCURRENCE")
        {
            sink.add(&RULE, step, format!("its {time} has the significance {significance}"))
                .required("the time of a Process Step is an OCCURRENCE")
                .mend("set time_significance to OCCURRENCE");
        }
    }
    for (party, role) in roles(step) {
        if let Some(role) = role.filter(|&it| it != "PROCESSOR") {
            sink.add(&RULE, step, format!("its {party} has the role {role}"))
                .required("each party to a Process Step is a PROCESSOR")
                .mend("set the role in the Role Data to PROCESSOR");
        }
    }
}

fn check_parties<'a>(owner: Object<'a>, _: &Context<'a>, sink: &mut Sink) {
    let identity = |party: Object<'a>, relation| {
        party.fields()?;
        let names = ["individual_name", "position_name", "organization_name"];
        Some((role(relation)?, names.map(|name| party.text(name))))
    };
    for [first, repeat] in repeated_components(owner, Class::ResponsibleParty, identity) {
        sink.add(&RULE, owner, format!("its {first} and {repeat} have the same role and names"))
            .required("a party is listed once for each of its roles")
            .mend("merge the two, or correct the role of one");
    }
}
