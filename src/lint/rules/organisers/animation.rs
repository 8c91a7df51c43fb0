//! An animation's frames, and the runs of them that it plays.

use super::branches::{listed_twice, members};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "animation-related-organizing-principle",
    severity: Severity::Error,
    summary: "An animation repeats a frame, or plays frames that it lacks",
    required: "1 ≤ beginning_frame ≤ ending_frame ≤ the number of frames",
    mend: "correct the frame numbers, or add the frames",
    checks: &[Check::Each(&[Class::AnimationRelatedGeometry], check)],
};

const FRAMES: &[Class] = &[Class::GeometryHierarchy];

fn check(animation: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for frame in listed_twice(animation, FRAMES) {
        sink.add(&RULE, animation, format!("it lists the frame {frame} twice"))
            .required("each frame is listed once")
            .mend("make the repeat a copy, or list the frame once");
    }
    let count = members(animation, FRAMES).count() as i64;
    let is_counted = count > 0 && animation.has_all_components();
    for behaviour in animation.components_of(Class::AnimationBehaviour) {
        // A frame number of 0 is left to the field checks.
        let frame = |field| behaviour.integer(field).filter(|&frame| frame > 0);
        let (Some(first), Some(last)) = (frame("beginning_frame"), frame("ending_frame")) else {
            continue;
        };
        let mut ends = [("beginning_frame", first), ("ending_frame", last)].into_iter();
        if let Some((field, frame)) = ends.find(|end| is_counted && end.1 > count) {
            let found =
                format!("its {field} is {frame}, and the frames of {animation} number {count}");
            sink.add(&RULE, behaviour, found).field(field);
        } else if last < first {
            sink.add(
                &RULE,
                behaviour,
                format!("it begins at frame {first} and ends at frame {last}"),
            )
            .field("ending_frame")
            .mend("exchange the two numbers");
        }
    }
}
