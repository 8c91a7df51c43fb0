//! Finds objects by class, classification, attribute and place.
//!
//! ```
//! use sedris::find::{Matches, Query};
//!
//! let document = sedris::open("transmittals/roads.drm")?;
//! let tall = "HEIGHT_ABOVE_SURFACE_LEVEL > 30".parse()?;
//! let matches = Matches::new(&document, &Query::default().classification("TOWER").condition(tall))?;
//! for tower in matches.iter() {
//!     println!("{} at {:?}", tower.object(), tower.position());
//! }
//! # assert_eq!(matches.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod candidates;
mod condition;
mod place;

use std::fmt;

use self::candidates::Candidates;
pub use self::condition::Condition;
use self::place::{Places, Region};
use crate::graph::{Document, Object, Property};
use crate::scene::{self, Content, Placed, Scene, SceneError, Sites};
use crate::schema::spelling::DidYouMean;
use crate::schema::{Class, Dictionary};
use crate::wording::Flag;

/// What to find. Each thing that is asked narrows it.
///
/// By default it finds all geometry and features, and whatever else has a classification or a
/// Property Value.
#[derive(Clone, Debug, Default)]
pub struct Query {
    classes: Vec<Class>,
    classifications: Vec<String>,
    conditions: Vec<Condition>,
    region: Option<[[f64; 3]; 2]>,
    below: Option<String>,
    scene: scene::Options,
}

/// The objects that a [`Query`] finds, each once for each place where it stands.
#[derive(Debug)]
pub struct Matches<'a> {
    sites: Sites<'a>,
    /// Indices of `sites`.
    found: Vec<u32>,
    places: Places,
    gaps: Vec<String>,
    /// Why nothing was found.
    vacancy: Option<String>,
}

/// An object in one place.
#[derive(Clone, Copy)]
pub struct Match<'m> {
    placed: Placed<'m>,
    places: &'m Places,
}

/// Why a search cannot be made.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct FindError(#[from] Failure);

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Condition(String),
    #[error("no object has the id {0:?}{1}")]
    UnknownId(String, DidYouMean),
    #[error("{0} is no aggregate, model instance or primitive of a scene")]
    NotInScene(String),
    #[error("give {} two opposite corners, which differ on two axes", Flag::Option("region"))]
    NoArea,
    #[error(transparent)]
    Scene(#[from] SceneError),
}

impl Query {
    /// Objects of this class or a subclass. After several calls, any of the classes will do.
    #[must_use]
    pub fn class(mut self, class: Class) -> Self {
        self.classes.push(class);
        self
    }

    /// Objects that have or inherit this EDCS classification. After several calls, any will do.
    #[must_use]
    pub fn classification(mut self, label: impl Into<String>) -> Self {
        self.classifications.push(label.into());
        self
    }

    /// Objects that have or inherit a value that meets this. After several calls, all must hold.
    #[must_use]
    pub fn condition(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }

    /// Objects that reach between two opposite corners, in the scene's own coordinates.
    #[must_use]
    pub fn region(self, corners: [[f64; 2]; 2]) -> Self {
        self.region_3d(corners.map(|[first, second]| [first, second, 0.0]))
    }

    /// As [`Self::region`]. An axis on which the corners agree is not bounded.
    #[must_use]
    pub fn region_3d(self, corners: [[f64; 3]; 2]) -> Self {
        Self { region: Some(corners), ..self }
    }

    /// The aggregate, model instance or primitive with this id, and what is below it.
    #[must_use]
    pub fn below(self, id: impl Into<String>) -> Self {
        Self { below: Some(id.into()), ..self }
    }

    /// Chooses the scenes, and the branches of their geometry.
    #[must_use]
    pub fn scene(self, scene: scene::Options) -> Self {
        Self { scene, ..self }
    }

    fn labels(&self) -> Result<Vec<&'static str>, Failure> {
        let all = Dictionary::Classification;
        let label = |typed: &String| {
            let label = condition::named(all, typed).and_then(|code| all.label(code, None));
            label
                .ok_or_else(|| Failure::Condition(condition::unknown("classification", all, typed)))
        };
        self.classifications.iter().map(label).collect()
    }

    fn candidates<'a>(&self, document: &'a Document) -> Result<Sites<'a>, Failure> {
        let scene = Scene::of(Content::Both, document, &self.scene)?;
        let is_wanted = |class: &Class| self.classes.iter().any(|&wanted| class.is_a(wanted));
        let classes = (!self.classes.is_empty()).then(|| Class::all().filter(is_wanted).collect());
        let top = self.below.as_deref().map(|id| member(&scene, id)).transpose()?;
        let sites = Candidates::of(&scene, classes, top)?;
        Ok(Sites::new(scene, sites))
    }
}

/// The branch or primitive with this id.
fn member<'a>(scene: &Scene<'a>, id: &str) -> Result<Object<'a>, Failure> {
    let branches = || scene.branches().map(|branch| branch.object);
    let mut members = branches().chain(scene.rows(0..scene.row_count()).map(|it| it.primitive));
    let Some(object) = scene.transmittal().find(id) else {
        let ids = branches().take(200_000).map(|it| it.id().to_string());
        return Err(Failure::UnknownId(id.into(), DidYouMean::among(ids, id)));
    };
    members.find(|&it| it == object).ok_or_else(|| Failure::NotInScene(object.to_string()))
}

impl<'a> Matches<'a> {
    /// Makes the search.
    ///
    /// # Errors
    /// If `query` names what is not there, or there are more paths than the limit.
    pub fn new(document: &'a Document, query: &Query) -> Result<Self, FindError> {
        let labels = query.labels()?;
        let region = query.region.map(|it| Region::new(it).ok_or(Failure::NoArea)).transpose()?;
        let (sites, places) = (query.candidates(document)?, Places::new(region));
        let (mut found, mut gaps) = (Vec::new(), Vec::from_iter(sites.scene().gaps()));

        // The most tests that any object passed, to say which one left nothing.
        let (mut furthest, described) = (None, 1 + query.conditions.len());
        for (index, placed) in (0..).zip(sites.iter()) {
            let mut passed = described;
            if !labels.is_empty() || !query.conditions.is_empty() {
                let (label, properties) = placed.description();
                let is_met = |test: &&Condition| properties.iter().any(|it| test.holds_for(it));
                passed = match labels.is_empty() || label.is_some_and(|it| labels.contains(&it)) {
                    true => 1 + query.conditions.iter().take_while(is_met).count(),
                    false => 0,
                };
            }
            furthest = furthest.max(Some(passed));
            if passed == described {
                match region.map_or(Ok(true), |_| places.extent(&placed).map(|it| it.meets_region))
                {
                    Ok(is_within) => found.extend(is_within.then_some(index)),
                    Err(cause) => gaps.push(format!("{} cannot be placed: {cause}", placed.object)),
                }
            }
        }
        let vacancy = found.is_empty().then(|| match furthest {
            None if query.classes.is_empty() => "there is no geometry and no feature".into(),
            None => format!("there is no {}", either(&query.classes)),
            Some(0) => format!("no object that was searched is classified {}", either(&labels)),
            Some(passed) => match query.conditions.get(passed - 1) {
                Some(test) => {
                    format!("no object that is left meets the condition on {}", test.label())
                }
                None => "no object that is left reaches into the region".into(),
            },
        });
        Ok(Self { sites, found, places, gaps, vacancy })
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Those in the scenes, with an aggregate before what is below it, and then any others.
    pub fn iter(&self) -> impl Iterator<Item = Match<'_>> {
        self.range(0..self.len())
    }

    /// One sentence for each thing that is taken for granted, and for an empty answer.
    pub fn warnings(&self) -> Vec<String> {
        let vacancy = self.vacancy.iter().map(|cause| format!("nothing matches: {cause}"));
        self.scene().warnings().into_iter().chain(vacancy).collect()
    }

    /// One sentence for each place where a match may be missing.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    pub(crate) fn range(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = Match<'_>> {
        let found = self.found[range].iter().filter_map(|&index| self.sites.get(index as usize));
        found.map(|placed| Match { placed, places: &self.places })
    }

    pub(crate) fn scene(&self) -> &Scene<'a> {
        self.sites.scene()
    }
}

fn either(names: &[impl ToString]) -> String {
    names.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
}

impl<'m> Match<'m> {
    /// The object that was found.
    pub fn object(&self) -> Object<'m> {
        self.placed.object
    }

    /// The aggregates, model instances and primitive above it, from its Environment Root or Model
    /// down. Empty if it is in no scene, or is the root of one.
    pub fn path(&self) -> Vec<Object<'m>> {
        let Placed { scene, object, site, .. } = self.placed;
        let Some((branch, owner)) = site.within else { return Vec::new() };
        let above = scene.ancestry(branch).map(|branch| branch.object);
        let mut path: Vec<_> = scene.transmittal().object(owner).into_iter().chain(above).collect();
        path.dedup();
        path.retain(|&it| it != object);
        path.reverse();
        path
    }

    /// The model instances that place it, outermost first.
    pub fn via(&self) -> Vec<Object<'m>> {
        self.placed.via()
    }

    /// In its scene's own coordinates: its Location, an instance's origin, or else the centre of
    /// the box around it. `None` if it has no place, or cannot be placed.
    pub fn position(&self) -> Option<[f64; 3]> {
        self.places.extent(&self.placed).ok()?.centre().map(Into::into)
    }

    /// The EDCS label of its own or inherited classification.
    pub fn classification(&self) -> Option<&'static str> {
        self.description().0
    }

    /// The attributes that hold for it, the nearest first: its own, those of its Property Sets,
    /// and those that it inherits. Property Values are among them.
    pub fn attributes(&self) -> Vec<Object<'m>> {
        self.placed.attributes()
    }

    pub(crate) fn description(&self) -> (Option<&'static str>, Vec<Property<'m>>) {
        self.placed.description()
    }
}

impl fmt::Debug for Match<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("object", &self.object()).field("via", &self.via()).finish()
    }
}
