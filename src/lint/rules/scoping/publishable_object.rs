//! What other transmittals may refer to.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "publishable-object",
    severity: Severity::Error,
    summary: "An object is published that may not be",
    required: "a published object is of a publishable class and, if of a link class, is a link object",
    mend: "move the label to an aggregate of the object that may be published",
    checks: &[Check::Document(check)],
};

fn check(context: &Context<'_>, sink: &mut Sink) {
    let transmittal = context.transmittal();
    let links = LazyCell::new(|| {
        transmittal.edges().filter_map(|(.., edge)| edge.link()).collect::<FxHashSet<_>>()
    });
    for (label, object) in transmittal.published().filter(|(_, it)| transmittal.is_own(it.handle()))
    {
        let class = object.class();
        if !class.is_publishable() {
            sink.add(
                &RULE,
                object,
                format!("it is published as {label:?}, but its class is not publishable"),
            );
        } else if class.is_link()
            && !context.reach().is_partial
            && !links.contains(&object.handle())
        {
            sink.add(
                &RULE,
                object,
                format!("it is published as {label:?}, but is not a link object"),
            );
        }
    }
}
