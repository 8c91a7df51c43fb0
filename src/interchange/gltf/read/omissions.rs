//! What a glTF file has that its transmittal does not. All unread JSON is counted. The tables here
//! only excuse bookkeeping, and give the usual omissions better words than their paths.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::extensions::{Decision, decision};
use super::json::{ELEMENT, Json};
use super::own_extras;
use crate::graph::{Loss, Treatment};

/// A loss's kind, and what is counted.
pub(super) type Omission = (&'static str, &'static str);

pub(super) const SKINS: Omission = ("animation", "skins, so meshes stay in their pose at rest");
pub(super) const TARGETS: Omission =
    ("animation", "morph targets, so meshes stay as their weights shape them");
pub(super) const GLOSS: Omission = ("material", "materials' metalness and gloss");
const DATA: Omission = ("data", "accessors, views and buffers that nothing imported uses");
const TEXTURES: Omission = ("texture", "textures, with their images, samplers and uses");
const FILTERS: Omission = ("texture", "samplers' filters other than linear");

/// The ends of paths that say nothing about the scene.
const BOOKKEEPING: [&str; 7] = [
    ".accessors[].min",
    ".accessors[].max",
    ".accessors[].name",
    ".bufferViews[].name",
    ".bufferViews[].target",
    ".buffers[].name",
    ".skins[].skeleton",
];

/// By the end of a path. The first that matches holds.
const WORDS: [(&str, Omission); 26] = [
    (".animations[]", ("animation", "animations, so nodes are at rest")),
    (".skins[]", SKINS),
    (".targets[]", TARGETS),
    (".cameras[]", ("camera", "cameras")),
    (".nodes[].camera", ("camera", "the places of cameras")),
    (".textures[]", TEXTURES),
    (".images[]", TEXTURES),
    (".samplers[]", TEXTURES),
    ("Texture", TEXTURES),
    ("Filter", FILTERS),
    (".textures[].name", ("name", "textures' names")),
    (".samplers[].name", ("name", "samplers' names")),
    (".scenes[]", ("scene", "scenes other than the default")),
    (".nodes[]", ("scene", "nodes outside the default scene")),
    (".nodes[].mesh", ("geometry", "the meshes of hidden nodes")),
    (".meshes[]", ("geometry", "meshes that nothing shows")),
    (".primitives[]", ("geometry", "primitives without positions")),
    (".materials[]", ("material", "materials that nothing shows")),
    (".materials[].name", ("name", "materials' names")),
    (".meshes[].name", ("name", "the names of meshes that are no Model")),
    (".scenes[].name", ("name", "the scene's name")),
    (".nodes[].name", ("name", "the names of nodes without geometry")),
    (".lights[].name", ("name", "lights' names, which a Light Source has no field for")),
    (".accessors[]", DATA),
    (".bufferViews[]", DATA),
    (".buffers[]", DATA),
];

/// The most things that one message lists.
const LISTED: usize = 20;

#[derive(Default)]
pub(super) struct Omissions {
    /// By kind and words.
    counts: BTreeMap<(&'static str, String), usize>,
    /// The extensions that are not read, with the lights that they define or place.
    extensions: BTreeMap<String, BTreeSet<String>>,
    /// Those that name an object.
    pub named: Vec<Loss>,
    /// The faults that were the cause of some.
    pub warnings: IndexSet<String>,
}

impl Omissions {
    /// Counts something that was read, but that the transmittal holds only in part.
    pub fn note(&mut self, (kind, what): Omission) {
        self.add(kind, what.into(), 1);
    }

    /// Counts a texture that a fault keeps from being used, and warns of the fault.
    pub fn note_faulty_texture(&mut self, fault: &str) {
        self.note(("texture", "uses of textures that break glTF's rules"));
        self.warnings.insert(format!("{fault}, so a texture is left out"));
    }

    /// Takes the names of extensions that the file says it has.
    pub fn declare(&mut self, names: Vec<String>) {
        let unread = names.into_iter().filter(|name| decision(name) != Decision::Read);
        self.extensions.extend(unread.map(|name| (name, BTreeSet::new())));
    }

    /// Call it once all has been read. Ignored lights get a sentence in `unread_lights` too.
    pub fn losses(mut self, root: &Json, unread_lights: &mut Vec<String>) -> Vec<Loss> {
        let dropped = |kind, message: String| Loss::new(kind, Treatment::Dropped, None, message);
        let origin = take_origin(root);
        self.survey(root, &mut String::new());
        let counted = |((kind, what), count)| dropped(kind, format!("left out: {what} ({count})"));
        let mut losses: Vec<_> = self.counts.into_iter().map(counted).collect();
        for (name, lights) in self.extensions {
            let message = match decision(&name) {
                Decision::Ignored(what) => format!("{name} is ignored, and with it {what}"),
                Decision::Lights => ignored_lights(&name, &lights),
                Decision::Read | Decision::Refused(_) => format!("{name} is ignored"),
            };
            if decision(&name) == Decision::Lights {
                unread_lights.push(message.clone());
            }
            losses.push(dropped("extension", message));
        }
        losses.extend(origin.map(|origin| {
            let message = format!("the scene stays in its local frame, whose origin was {origin}");
            dropped("origin", message)
        }));
        losses.extend(self.named);
        losses
    }

    fn add(&mut self, kind: &'static str, what: String, count: usize) {
        if count > 0 {
            *self.counts.entry((kind, what)).or_default() += count;
        }
    }

    /// Counts the unread parts of something that has been opened.
    fn survey(&mut self, owner: &Json, path: &mut String) {
        let length = path.len();
        for (key, part) in owner.parts() {
            path.extend([if key == ELEMENT { "" } else { "." }, key]);
            match key {
                "extensions" if part.open().is_ok() => self.survey_extensions(owner, part, path),
                "extras" => {
                    let is_foreign = match part.open() {
                        Ok(extras) => extras.parts().any(|(key, it)| match key {
                            "sedris" if it.open().is_ok() => !is_all_read(it),
                            _ => true,
                        }),
                        Err(_) => part.count() > 0,
                    };
                    self.add("extras", "other programs' extras".into(), is_foreign.into());
                }
                _ => self.survey_part(part, path),
            }
            path.truncate(length);
        }
    }

    fn survey_part(&mut self, part: &Json, path: &mut String) {
        if part.is_read() {
            return self.survey(part, path);
        }
        if BOOKKEEPING.iter().any(|end| path.ends_with(end)) {
            return;
        }
        let names =
            |end: &str| path.ends_with(end) || path.ends_with(end.trim_end_matches(ELEMENT));
        match (WORDS.iter().find(|(end, _)| names(end)), path.rsplit_once(".attributes.")) {
            (Some(&(_, (kind, what))), _) => self.add(kind, what.into(), part.count()),
            (_, Some((_, name))) => self.add("attribute", format!("the attribute {name}"), 1),
            _ => {
                let what = format!("`{}`", path.trim_start_matches('.'));
                self.add("unread", what, part.count().min(1));
            }
        }
    }

    fn survey_extensions(&mut self, owner: &Json, extensions: &Json, path: &mut String) {
        let length = path.len();
        for (name, part) in extensions.parts() {
            if decision(name) == Decision::Read {
                path.extend([".", name]);
                self.survey_part(part, path);
                path.truncate(length);
                continue;
            }
            let lights = self.extensions.entry(name.into()).or_default();
            let defined = part.peek("lights").into_iter().flat_map(Json::parts).enumerate();
            let name = |it: &Json| it.glance::<String>("name").ok().flatten();
            let label = |(index, (_, it))| name(it).unwrap_or(format!("lights[{index}]"));
            lights.extend(defined.map(label).chain(name(owner)));
        }
    }
}

fn is_all_read(json: &Json) -> bool {
    json.is_read() && json.parts().all(|(_, part)| is_all_read(part))
}

fn ignored_lights(extension: &str, lights: &BTreeSet<String>) -> String {
    let mut message = format!("{extension} is ignored, so its light is left out");
    for (index, name) in lights.iter().take(LISTED).enumerate() {
        message += &format!("{} {name:?}", if index == 0 { ":" } else { "," });
    }
    if lights.len() > LISTED {
        message += &format!(" and {} more", lights.len() - LISTED);
    }
    message + "; only the lights of KHR_lights_punctual are read"
}

/// The place on the Earth that an export recorded for the scene that was read, or else for the file.
fn take_origin(root: &Json) -> Option<serde_json::Value> {
    let scenes = root.peek("scenes").into_iter().flat_map(Json::parts).map(|(_, scene)| scene);
    let owners = root.peek("asset").into_iter().chain(scenes.filter(|scene| scene.is_read()));
    owners.fold(None, |origin, it| {
        own_extras(it).and_then(|own| own.get("origin").ok().flatten()).or(origin)
    })
}
