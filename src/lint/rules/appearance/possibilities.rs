//! The inheritable attributes that rules depend on, reduced to a few bits.

use crate::graph::Object;
use crate::lint::rules::common::is_non_planar;
use crate::scene::inheritance::Stated;
use crate::schema::Class;

/// What may be in effect at an object. Each path to it adds possibilities, and a rule is broken
/// only if none of them keeps it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Possibilities {
    pub may_be_classified: bool,
    pub may_be_unclassified: bool,
    pub may_have_domain: bool,
    /// The flags that the Presentation Domain has on every path.
    pub common_domains: u32,
    pub may_have_light_rendering: bool,
    pub texturing: Texturing,
}

/// What the Image Mapping Functions in effect ask of a Vertex.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Texturing {
    /// Bit n is set if n Texture Coordinates will do.
    pub counts: u32,
    pub may_be_planar: bool,
}

/// What one object states, which overrides what is above it.
#[derive(Clone, Copy, Default)]
pub(super) struct Overrides {
    /// Some of it is damaged, elsewhere, or chosen at run time.
    is_unknown: bool,
    is_classified: bool,
    domains: Option<u32>,
    has_light_rendering: bool,
    texturing: Option<Texturing>,
}

impl Possibilities {
    /// At the top of a hierarchy.
    pub const NONE: Self = Self {
        may_be_classified: false,
        may_be_unclassified: true,
        may_have_domain: false,
        common_domains: 0,
        may_have_light_rendering: false,
        texturing: Texturing { counts: 1, may_be_planar: true },
    };

    pub const UNKNOWN: Self = Self {
        may_be_classified: true,
        may_have_domain: true,
        may_have_light_rendering: true,
        texturing: Texturing::UNKNOWN,
        ..Self::NONE
    };

    pub fn or(self, other: Self) -> Self {
        Self {
            may_be_classified: self.may_be_classified | other.may_be_classified,
            may_be_unclassified: self.may_be_unclassified | other.may_be_unclassified,
            may_have_domain: self.may_have_domain | other.may_have_domain,
            common_domains: self.common_domains & other.common_domains,
            may_have_light_rendering: self.may_have_light_rendering
                | other.may_have_light_rendering,
            texturing: Texturing {
                counts: self.texturing.counts | other.texturing.counts,
                may_be_planar: self.texturing.may_be_planar | other.texturing.may_be_planar,
            },
        }
    }

    pub fn unclassified(self) -> Self {
        Self { may_be_classified: false, may_be_unclassified: true, ..self }
    }

    pub fn overridden_by(mut self, stated: Overrides) -> Self {
        if stated.is_unknown {
            self = Self { may_be_unclassified: self.may_be_unclassified, ..Self::UNKNOWN };
        }
        if stated.is_classified {
            (self.may_be_classified, self.may_be_unclassified) = (true, false);
        }
        if let Some(domains) = stated.domains {
            (self.may_have_domain, self.common_domains) = (true, domains);
        }
        self.may_have_light_rendering |= stated.has_light_rendering;
        self.texturing = stated.texturing.unwrap_or(self.texturing);
        self
    }
}

impl Texturing {
    const UNKNOWN: Self = Self { counts: u32::MAX, may_be_planar: true };

    fn of(stated: &Stated<'_>) -> Self {
        let functions = || stated.of_class(Class::ImageMappingFunction);
        if functions().any(is_non_planar) {
            return Self { counts: 1, may_be_planar: false };
        }
        let Some(all) = 1_u32.checked_shl(functions().count() as u32) else { return Self::UNKNOWN };
        // An anchor places the image by itself.
        let unanchored = 1 << functions().filter(|&it| !may_be_anchored(it)).count();
        Self { counts: all | unanchored, may_be_planar: true }
    }

    pub fn admits(self, count: usize) -> bool {
        self == Self::UNKNOWN || (count < 32 && self.counts >> count & 1 == 1)
    }
}

impl Overrides {
    pub fn classification() -> Self {
        Self { is_classified: true, ..Self::default() }
    }

    pub fn new(owner: Object<'_>, stated: &Stated<'_>) -> Self {
        let first = |class| stated.of_class(class).next();
        let is_whole = owner.has_all_components();
        let texturing = || if is_whole { Texturing::of(stated) } else { Texturing::UNKNOWN };
        Self {
            is_unknown: !is_whole || stated.lacks_a_set,
            is_classified: first(Class::ClassificationData).is_some(),
            domains: first(Class::PresentationDomain).map(domains),
            has_light_rendering: first(Class::LightRenderingProperties).is_some(),
            texturing: first(Class::ImageMappingFunction).map(|_| texturing()),
        }
    }
}

/// The flags of a Presentation Domain.
pub(super) fn domains(domain: Object<'_>) -> u32 {
    domain.field("presentation_domain").map_or(0, |flags| flags.bits())
}

/// False only if an Image Mapping Function and its Image are both known to lack an Image Anchor.
pub(super) fn may_be_anchored(function: Object<'_>) -> bool {
    may_have(function, Class::ImageAnchor)
        || function.associate(Class::Image).is_none_or(|image| may_have(image, Class::ImageAnchor))
}

pub(super) fn may_have(owner: Object<'_>, class: Class) -> bool {
    owner.component(class).is_some() || !owner.has_all_components()
}
