//! The metadata that the DRM demands and other formats lack. None comes from the clock or the account.

use chrono::{Datelike, Month, NaiveDate};

use super::draft::{Draft, Drafted, fields};
use crate::graph::{Edge, Handle, Loss, Plain, Treatment};
use crate::schema::Class;
use crate::wording::Flag;

const UNKNOWN: &str = "unknown";

/// What the user states. A placeholder stands in for the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Metadata {
    pub title: Option<String>,
    pub keywords: Vec<String>,
    /// A name, and an e-mail address if there is one.
    pub contact: Option<(String, Option<String>)>,
    pub date: Option<NaiveDate>,
    /// A label of `SE_MD_ClassificationCode`.
    pub marking: Option<String>,
}

/// What a file says of itself.
pub(super) struct Provenance<'p> {
    pub stem: &'p str,
    pub summary: &'p str,
    pub copyright: Option<&'p str>,
}

impl Metadata {
    /// Begins a transmittal, and returns its root.
    pub(super) fn begin(&self, draft: &mut Draft, source: &Provenance<'_>) -> Drafted<Handle> {
        let stem = Some(source.stem).filter(|stem| !stem.trim().is_empty());
        let title = self.title.as_deref().or(stem).unwrap_or(UNKNOWN);
        let root = draft.create(Class::TransmittalRoot, &fields![name: title])?;
        let created = fields![time_significance: "CREATION_DATE", time_value: self.time_value()];
        draft.add(root, Class::AbsoluteTime, &created)?;
        let quality = draft.add(root, Class::DataQuality, &[])?;
        draft.add(quality, Class::Lineage, &fields![statement: source.summary])?;

        let about = draft.add(root, Class::Identification, &fields![abstract: source.summary])?;
        let citation = draft.add(about, Class::Citation, &fields![title: title])?;
        draft.add(citation, Class::AbsoluteTime, &created)?;
        let keywords: indexmap::IndexSet<_> = self.keywords.iter().map(String::as_str).collect();
        let keywords = if keywords.is_empty() { vec![UNKNOWN] } else { Vec::from_iter(keywords) };
        draft.add(about, Class::Keywords, &fields![keyword_array: keywords, type: "THEME"])?;
        self.add_contact(draft, about)?;
        let marking = match self.marking.as_deref() {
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
    pub(super) fn supplied(&self) -> impl Iterator<Item = Loss> {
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
            let message = format!("{supplied}; {} {effect}", Flag::Option(option));
            Loss::new("metadata", Treatment::Supplied, None, message)
        })
    }

    fn time_value(&self) -> Plain {
        let date = self.date.unwrap_or_default();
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
