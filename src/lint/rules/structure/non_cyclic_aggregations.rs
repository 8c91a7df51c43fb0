//! Objects that are components of themselves, at any remove.

use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "non-cyclic-aggregations",
    severity: Severity::Error,
    summary: "An object can be reached from itself through components",
    required: "no object lies in its own component tree",
    mend: "point the component link that leads back up at the object that was meant, or unlink it",
    checks: &[Check::Document(check)],
};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    OnPath,
    Done,
}

/// A depth-first search, in which each cycle shows as a link to an object still on the path.
fn check(context: &Context<'_>, sink: &mut Sink) {
    let transmittal = context.transmittal();
    let mut visits = vec![Visit::NotYet; transmittal.handle_count() as usize];
    let mut path = Vec::new();
    for start in context.reach().rejoined.iter().filter_map(|&start| transmittal.object(start)) {
        let mut next = Some(start);
        loop {
            match next.map(|object| (object, &mut visits[object.handle().index()])) {
                Some((object, visit @ Visit::NotYet)) => {
                    *visit = Visit::OnPath;
                    path.push((object, object.components_backward()));
                }
                Some((object, Visit::OnPath)) => {
                    let below = path.last().map(|(last, _)| *last).filter(|last| *last != object);
                    let found = below.map_or("it is its own component".into(), |below| {
                        format!("it is a component of {below}, which lies below it")
                    });
                    sink.add(&RULE, object, found);
                }
                Some((_, Visit::Done)) => {}
                None => {
                    if let Some((finished, _)) = path.pop() {
                        visits[finished.handle().index()] = Visit::Done;
                    }
                }
            }
            let Some((_, components)) = path.last_mut() else { break };
            next = components.next();
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_very_long_cycle_is_one_finding_and_paths_into_it_are_shortened() {
        let (mut sketch, root) = Sketch::new();
        let top = sketch.add(root, Class::Vertex, json!({}));
        let bottom = (0..30_000).fold(top, |above, _| sketch.add(above, Class::Vertex, json!({})));
        sketch.attach(bottom, top, None);
        let document = sketch.finish();
        let findings = crate::lint::check(&document, &Default::default());

        let cycles = findings.iter().filter(|finding| finding.rule().id == RULE.id);
        assert_eq!(
            cycles.map(|finding| finding.to_string()).collect::<Vec<_>>(),
            ["Vertex 1: it is a component of Vertex 30001, which lies below it"]
        );
        let deepest = findings.iter().find(|it| it.object().unwrap().handle() == bottom);
        let path = deepest.unwrap().path();
        assert!(path.is_shortened && path.objects.last().unwrap().handle() == bottom);
    }
}
