//! The metadata that the DRM demands and other formats lack. None comes from the clock or the account.

use std::path::Path;

use chrono::{Datelike, Month, NaiveDate};

use super::draft::{Draft, Drafted, fields};
use crate::graph::{Edge, Handle, Loss, Plain, Transmittal, Treatment};
use crate::schema::Class;
use crate::wording::Flag;

const UNKNOWN: &str = "unknown";

/// What the DRM demands of a transmittal and other formats do not say. A placeholder stands
/// in for whatever is not given, and [`Document::losses`](crate::Document::losses) names it.
///
/// ```
/// use sedris::{Marking, Metadata, OpenOptions};
///
/// let metadata = Metadata::default()
///     .title("Old town")
///     .keyword("courtyard")
///     .contact("Survey", Some("maps@example.org"))
///     .date(2024, 3, 31)
///     .marking(Marking::Restricted);
/// let document = OpenOptions::default().metadata(metadata).open("transmittals/courtyard.scene")?;
/// assert!(document.losses().iter().all(|loss| !loss.message.contains("Metadata::")));
/// # Ok::<(), sedris::OpenError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Metadata {
    title: Option<String>,
    keywords: Vec<String>,
    /// A name, and an e-mail address if there is one.
    contact: Option<(String, Option<String>)>,
    /// The year, month and day.
    date: Option<(i32, u32, u32)>,
    marking: Option<Marking>,
}

/// A security marking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Marking {
    /// Available for general disclosure.
    Unclassified,
    /// Not for general disclosure.
    Restricted,
    /// For those who can be entrusted with it.
    Confidential,
    /// Kept from all but a select group.
    Secret,
    /// Of the highest secrecy.
    TopSecret,
}

impl Marking {
    /// Its label in `SE_MD_ClassificationCode`.
    fn label(self) -> &'static str {
        match self {
            Self::Unclassified => "UNCLASSIFIED",
            Self::Restricted => "RESTRICTED",
            Self::Confidential => "CONFIDENTIAL",
            Self::Secret => "SECRET",
            Self::TopSecret => "TOP_SECRET",
        }
    }
}

/// What a file says of itself.
pub(crate) struct Provenance<'p> {
    pub path: &'p Path,
    pub format: &'p str,
    pub copyright: Option<&'p str>,
    /// The lux that a factor of 1 stands for.
    pub lux: f64,
}

impl<'p> Provenance<'p> {
    pub fn new(path: &'p Path, format: &'p str) -> Self {
        Self { path, format, copyright: None, lux: 1.0 }
    }
}

impl Metadata {
    /// The transmittal's title, in place of the file's name.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Adds a keyword.
    pub fn keyword(mut self, keyword: impl Into<String>) -> Self {
        self.keywords.push(keyword.into());
        self
    }

    /// The point of contact.
    pub fn contact(self, name: impl Into<String>, email: Option<&str>) -> Self {
        Self { contact: Some((name.into(), email.map(Into::into))), ..self }
    }

    /// The date of creation. The year has four digits, and the month and day count from 1.
    pub fn date(self, year: i32, month: u32, day: u32) -> Self {
        Self { date: Some((year, month, day)), ..self }
    }

    /// The security marking.
    pub fn marking(self, marking: Marking) -> Self {
        Self { marking: Some(marking), ..self }
    }

    /// Refuses what would make a transmittal that breaks the DRM.
    pub(crate) fn check(&self) -> Result<(), String> {
        let contact = self.contact.iter().flat_map(|(name, email)| email.iter().chain([name]));
        if self.title.iter().chain(&self.keywords).chain(contact).any(|it| it.trim().is_empty()) {
            return Err("the metadata has a blank title, keyword or contact".into());
        }
        match self.date {
            Some((year, month, day)) if self.calendar_date().is_none() => {
                Err(format!("the metadata's date {year}-{month:02}-{day:02} is not a date"))
            }
            _ => Ok(()),
        }
    }

    fn calendar_date(&self) -> Option<NaiveDate> {
        let (year, month, day) = self.date.filter(|(year, ..)| (1000..=9999).contains(year))?;
        NaiveDate::from_ymd_opt(year, month, day)
    }

    /// Begins a transmittal, and returns its root.
    pub(crate) fn begin(&self, draft: &mut Draft, source: &Provenance<'_>) -> Drafted<Handle> {
        let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
        let summary = &*format!("Converted from {}.", source.format);
        let stem = Some(&*stem).filter(|stem| !stem.trim().is_empty());
        let title = self.title.as_deref().or(stem).unwrap_or(UNKNOWN);
        let root = draft.create(Class::TransmittalRoot, &fields![name: title])?;
        let created = fields![time_significance: "CREATION_DATE", time_value: self.time_value()];
        draft.add(root, Class::AbsoluteTime, &created)?;
        let quality = draft.add(root, Class::DataQuality, &[])?;
        draft.add(quality, Class::Lineage, &fields![statement: summary])?;

        let scale = Transmittal::lux_note(source.lux);
        let about = fields![abstract: summary, supplemental_information: &*scale];
        let about = draft.add(root, Class::Identification, &about)?;
        let citation = draft.add(about, Class::Citation, &fields![title: title])?;
        draft.add(citation, Class::AbsoluteTime, &created)?;
        let keywords: indexmap::IndexSet<_> = self.keywords.iter().map(String::as_str).collect();
        let keywords = if keywords.is_empty() { vec![UNKNOWN] } else { Vec::from_iter(keywords) };
        draft.add(about, Class::Keywords, &fields![keyword_array: keywords, type: "THEME"])?;
        self.add_contact(draft, about)?;
        let marking = match self.marking.map(Marking::label) {
            None => {
                fields![classification: "UNCLASSIFIED", user_note: "A placeholder: not reviewed."]
            }
            Some(marking) => fields![classification: marking, classification_system: UNKNOWN],
        };
        draft.add(about, Class::SecurityConstraints, &marking)?;
        if let Some(notice) = source.copyright.filter(|notice| !notice.trim().is_empty()) {
            let terms = fields![
                use_limitation: [notice], access_constraints: "COPYRIGHT", use_constraints: "COPYRIGHT",
            ];
            draft.add(about, Class::LegalConstraints, &terms)?;
        }
        Ok(root)
    }

    /// One for each placeholder.
    pub(crate) fn supplied(&self) -> impl Iterator<Item = Loss> {
        [
            (self.title.is_none(), "the title is the file's name", "title", "gives another"),
            (
                self.keywords.is_empty(),
                "the only keyword is \"unknown\"",
                "keyword",
                "gives others",
            ),
            (self.contact.is_none(), "the point of contact is \"unknown\"", "contact", "names one"),
            (self.date.is_none(), "the date is 1970-01-01", "date", "gives the true one"),
            (
                self.marking.is_none(),
                "the marking is UNCLASSIFIED, not reviewed",
                "marking",
                "sets it",
            ),
        ]
        .into_iter()
        .filter(|&(is_missing, ..)| is_missing)
        .map(|(_, supplied, option, effect)| {
            let method = format!("Metadata::{option}");
            let message = format!("{supplied}; {} {effect}", Flag::Option(&method));
            Loss::new("metadata", Treatment::Supplied, None, message)
        })
    }

    fn time_value(&self) -> Plain {
        let date = self.calendar_date().unwrap_or_default();
        let month = Month::try_from(date.month() as u8).map_or("", |month| month.name());
        let date =
            fields![year: date.year(), month: &*month.to_uppercase(), day: date.day() as i32];
        Plain::tagged("DATE_YMD", Plain::Record(date.into()))
    }

    fn add_contact(&self, draft: &mut Draft, about: Handle) -> Drafted {
        let name = self.contact.as_ref().map_or(UNKNOWN, |(name, _)| name);
        let email = self.contact.as_ref().and_then(|(_, email)| email.as_deref());
        // The country has to be that of the locale, which all of the text has.
        let address = fields![
            delivery_point: [UNKNOWN], country: "usa",
            email_address: [email.unwrap_or("unknown@unknown.invalid")],
        ];
        let contact = Plain::Record(fields![address: Plain::Record(address.into())].into());
        let party = fields![organization_name: name, contact_information: contact];
        let party = draft.create(Class::ResponsibleParty, &party)?;
        let role = draft.create(Class::RoleData, &fields![role: "POINT_OF_CONTACT"])?;
        draft.transmittal.add_edge(about, party, Edge::composition(Some(role)));
        Ok(())
    }
}
