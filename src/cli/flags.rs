//! Spells the options that the library's messages advise as the flags that set them.

use std::fmt;

use crate::wording::Flag;

pub(super) fn spell(flag: Flag<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match flag {
        Flag::Limit(name) => write!(f, "--limit {name}=N"),
        Flag::Option(name) => f.write_str(match name {
            "active_states" => "--state active",
            "alternate" => "--alternate N",
            "distance" => "--distance M",
            "frame" => "--frame N",
            "lod" => "--lod finest|coarsest",
            "replace" => "--force",
            "state" => "--state ATTRIBUTE=VALUE",
            "time" => "--time WHEN",
            _ => return write!(f, "--{}", name.replace('_', "-")),
        }),
    }
}
