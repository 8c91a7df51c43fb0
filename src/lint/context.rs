//! What checks know beyond their own object. An analysis is made when a check first asks for it.
//!
//! A lazy analysis must not use rayon: a thread that waits inside one may be handed a check that
//! asks for the same analysis, and would then wait for itself.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::reach::Reach;
use super::rules::AllPaths;
use super::rules::geometry::{Hulls, Purpose};
use super::rules::scoping::Trees;
use super::srf_scopes::{SrfScope, SrfScopes};
use crate::graph::{Document, Fault, Handle, Object, Transmittal};
use crate::scene::expression::Variables;
use crate::schema::Role;

pub(super) struct Context<'a> {
    document: &'a Document,
    options: Options,
    reach: Reach,
    hulls: [OnceLock<Hulls>; 2],
    srf_scopes: SrfScopes<'a>,
    unset_variables: Variables,
    trees: OnceLock<Trees<'a>>,
    inheritance: OnceLock<AllPaths<'a>>,
    associations: OnceLock<FxHashSet<(Handle, Handle)>>,
    pub(super) lod_data: OnceLock<FxHashMap<Handle, Vec<Handle>>>,
    dangling_links: OnceLock<FxHashSet<(Handle, Role)>>,
}

impl<'a> Context<'a> {
    pub fn new(document: &'a Document, options: Options) -> Self {
        let (associations, dangling_links) = Default::default();
        let (reach, srf_scopes) =
            rayon::join(|| Reach::of(document), || SrfScopes::new(document.transmittal()));
        Self {
            document,
            options,
            reach,
            hulls: Default::default(),
            srf_scopes,
            unset_variables: Variables::default(),
            trees: OnceLock::new(),
            inheritance: OnceLock::new(),
            lod_data: OnceLock::new(),
            associations,
            dangling_links,
        }
    }

    pub fn document(&self) -> &'a Document {
        self.document
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn transmittal(&self) -> &'a Transmittal {
        self.document.transmittal()
    }

    /// What the reader found wrong.
    pub fn faults(&self) -> &'a [Fault] {
        &self.document.faults
    }

    pub fn reach(&self) -> &Reach {
        &self.reach
    }

    /// The owner of the SRF that is in effect at an object, with its frame.
    #[inline]
    pub fn srf_scope(&self, object: Object<'_>) -> Option<&SrfScope<'a>> {
        self.srf_scopes.of(object)
    }

    /// The values to evaluate Expressions with: lint gives no Variable one.
    pub fn unset_variables(&self) -> &Variables {
        &self.unset_variables
    }

    pub fn hulls(&self, purpose: Purpose) -> &Hulls {
        self.hulls[purpose as usize].get_or_init(|| Hulls::new(self, purpose))
    }

    pub fn trees(&self) -> &Trees<'a> {
        self.trees.get_or_init(|| Trees::new(self))
    }

    pub fn inheritance(&self) -> &AllPaths<'a> {
        self.inheritance.get_or_init(|| AllPaths::new(self.transmittal()))
    }

    pub fn into_reach(self) -> Reach {
        self.reach
    }

    /// Whether `from` lists `to` as an associate, without a walk of its list.
    pub fn associates(&self, from: Object<'_>, to: Object<'_>) -> bool {
        let associations =
            self.associations.get_or_init(|| self.transmittal().associations().collect());
        associations.contains(&(from.handle(), to.handle()))
    }

    /// Whether an entry of this list names a link object that is not there.
    pub fn has_dangling_link(&self, object: Object<'_>, role: Role) -> bool {
        let lists = self.dangling_links.get_or_init(|| {
            let list = |fault: &Fault| match *fault {
                Fault::Dangling { object, role, is_link: true, .. } => Some((object, role)),
                _ => None,
            };
            self.faults().iter().filter_map(list).collect()
        });
        lists.contains(&(object.handle(), role))
    }
}
