//! The kinds of record.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Opcode(pub u16);

/// What a record is in the structure of a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It opens or closes a level, or continues another record.
    Framing,
    /// Nodes refer to it, if it is of any use, by the index at this offset.
    Entry(usize),
    /// A palette that nothing refers to by index.
    Palette,
    Vertex,
    Node,
    /// It describes the node before it.
    Ancillary,
}

macro_rules! opcodes {
    ($($($name:ident =)? ($code:literal, $what:literal, $role:expr);)*) => {
        impl Opcode {
            $($(pub const $name: Self = Self($code);)?)*

            fn about(self) -> Option<(&'static str, Role)> {
                use Role::*;
                match self.0 {
                    $($code => Some(($what, $role)),)*
                    _ => None,
                }
            }
        }
    };
}

opcodes! {
    HEADER = (1, "header", Node);
    GROUP = (2, "group", Node);
    OBJECT = (4, "object", Node);
    FACE = (5, "face", Node);
    PUSH = (10, "push", Framing);
    POP = (11, "pop", Framing);
    DOF = (14, "degree of freedom", Node);
    PUSH_SUBFACE = (19, "push subface", Framing);
    POP_SUBFACE = (20, "pop subface", Framing);
    PUSH_EXTENSION = (21, "push extension", Framing);
    POP_EXTENSION = (22, "pop extension", Framing);
    CONTINUATION = (23, "continuation", Framing);
    COMMENT = (31, "comment", Ancillary);
    COLOURS = (32, "colour palette", Palette);
    LONG_ID = (33, "long id", Ancillary);
    MATRIX = (49, "matrix", Ancillary);
    VECTOR = (50, "vector", Ancillary);
    (52, "multitexture", Ancillary);
    (53, "UV list", Ancillary);
    (55, "binary separating plane", Node);
    REPLICATE = (60, "replicate", Ancillary);
    INSTANCE = (61, "instance reference", Node);
    DEFINITION = (62, "instance definition", Node);
    EXTERNAL = (63, "external reference", Node);
    TEXTURE = (64, "texture", Entry(204));
    VERTICES = (67, "vertex palette", Palette);
    (68, "vertex", Vertex);
    VERTEX_NORMAL = (69, "vertex with a normal", Vertex);
    VERTEX_NORMAL_UV = (70, "vertex with a normal and UV", Vertex);
    VERTEX_UV = (71, "vertex with UV", Vertex);
    VERTEX_LIST = (72, "vertex list", Node);
    LOD = (73, "level of detail", Node);
    (74, "bounding box", Ancillary);
    (76, "rotation about an edge", Ancillary);
    (78, "translation step", Ancillary);
    (79, "scale step", Ancillary);
    (80, "rotation about a point", Ancillary);
    (81, "rotation and scale to a point", Ancillary);
    (82, "put step", Ancillary);
    (83, "eyepoint palette", Palette);
    MESH = (84, "mesh", Node);
    POOL = (85, "local vertex pool", Ancillary);
    MESH_PRIMITIVE = (86, "mesh primitive", Node);
    (87, "road segment", Node);
    MORPH_LIST = (89, "morph vertex list", Node);
    (90, "linkage palette", Palette);
    (91, "sound", Node);
    (92, "road path", Node);
    (93, "sound palette", Palette);
    (94, "general matrix step", Ancillary);
    (95, "text", Node);
    SWITCH = (96, "switch", Node);
    (97, "line style palette", Palette);
    (98, "clip region", Node);
    (100, "extension", Node);
    LIGHT_SOURCE = (101, "light source", Node);
    LIGHT = (102, "light source palette entry", Entry(4));
    (105, "bounding sphere", Ancillary);
    (106, "bounding cylinder", Ancillary);
    (107, "bounding hull", Ancillary);
    (108, "bounding volume centre", Ancillary);
    (109, "bounding volume orientation", Ancillary);
    (110, "bounding histogram", Ancillary);
    LIGHT_POINT = (111, "light point", Node);
    (112, "texture mapping palette", Palette);
    MATERIAL = (113, "material", Entry(4));
    (114, "name table", Palette);
    (115, "adaptive terrain", Node);
    PUSH_ATTRIBUTE = (122, "push attribute", Framing);
    POP_ATTRIBUTE = (123, "pop attribute", Framing);
    (126, "curve", Node);
    (127, "road construction", Node);
    APPEARANCE = (128, "light point appearance", Entry(264));
    ANIMATION = (129, "light point animation", Entry(264));
    INDEXED_LIGHT_POINT = (130, "indexed light point", Node);
    LIGHT_POINT_SYSTEM = (131, "light point system", Node);
    MASK_NAME = (132, "indexed string", Ancillary);
    (133, "shader palette", Palette);
}

impl Opcode {
    /// `None` if it is unknown.
    pub fn role(self) -> Option<Role> {
        self.about().map(|(_, role)| role)
    }
}

/// `face (5)`.
impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.about().map_or("unknown record", |(name, _)| name), self.0)
    }
}
