//! Spells the options that the library's messages advise as the flags that set them.

use std::fmt;

use crate::wording::Flag;

pub(super) fn spell(flag: Flag<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match flag {
        Flag::Limit(name) => write!(f, "--limit {name}=N"),
        Flag::Option(path) => f.write_str(match path.rsplit("::").next().unwrap_or(path) {
            "active_states" => "--state active",
            "alternate" => "--alternate N",
            "distance" => "--distance M",
            "frame" => "--frame N",
            "lod" => "--lod finest|coarsest",
            "record" => "--write-baseline",
            "rules" => "`sedris rules`",
            "save" => "`sedris extract`",
            "replace" => "--force",
            "with_shadows" => "--shadows",
            "time" => "--time WHEN",
            name => return write!(f, "--{}", name.replace('_', "-")),
        }),
    }
}
