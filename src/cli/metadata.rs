//! The options of `convert` that replace an import's placeholder metadata.

use chrono::{Datelike, NaiveDate};
use clap::ValueEnum;

use crate::{Marking, Metadata};

#[derive(clap::Args)]
#[command(next_help_heading = "Metadata, from SceneGraph3D, glTF or OpenFlight")]
pub(super) struct MetadataArguments {
    /// The transmittal's title [default: the name of IN]
    #[arg(long, value_name = "TEXT", value_parser = text)]
    title: Option<String>,
    /// A keyword; repeat it for more
    #[arg(long, value_name = "WORD", value_parser = text)]
    keyword: Vec<String>,
    // As a doc comment, the angle brackets would be an HTML tag to rustdoc.
    #[arg(help = r#"The point of contact, as NAME, EMAIL or "NAME <EMAIL>""#)]
    #[arg(long, value_name = "WHO", value_parser = contact)]
    contact: Option<(String, Option<String>)>,
    /// The date of creation
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date)]
    date: Option<NaiveDate>,
    /// The security marking
    #[arg(long, ignore_case = true)]
    marking: Option<MarkingName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MarkingName {
    Unclassified,
    Restricted,
    Confidential,
    Secret,
    #[value(aliases = ["top_secret", "top secret"])]
    TopSecret,
}

impl MetadataArguments {
    pub fn metadata(&self) -> Metadata {
        let metadata = self.title.iter().fold(Metadata::default(), Metadata::title);
        let mut metadata = self.keyword.iter().fold(metadata, Metadata::keyword);
        if let Some((name, email)) = &self.contact {
            metadata = metadata.contact(name, email.as_deref());
        }
        if let Some(date) = self.date {
            metadata = metadata.date(date.year(), date.month(), date.day());
        }
        self.marking.map(Marking::from).into_iter().fold(metadata, Metadata::marking)
    }
}

impl From<MarkingName> for Marking {
    fn from(name: MarkingName) -> Self {
        match name {
            MarkingName::Unclassified => Self::Unclassified,
            MarkingName::Restricted => Self::Restricted,
            MarkingName::Confidential => Self::Confidential,
            MarkingName::Secret => Self::Secret,
            MarkingName::TopSecret => Self::TopSecret,
        }
    }
}

fn text(given: &str) -> Result<String, &'static str> {
    Some(given.trim()).filter(|text| !text.is_empty()).map(Into::into).ok_or("expected some text")
}

fn contact(given: &str) -> Result<(String, Option<String>), &'static str> {
    let given = text(given)?;
    let (name, email) = match given.strip_suffix('>').and_then(|it| it.rsplit_once('<')) {
        Some((name, email)) => (name, email.trim()),
        None if given.contains('@') => ("", &*given),
        None => return Ok((given, None)),
    };
    let has_parts = email.split_once('@').is_some_and(|(at, on)| !at.is_empty() && !on.is_empty());
    if !has_parts || email.contains(char::is_whitespace) {
        return Err(
            "expected a name, an e-mail address, or both as in \"Survey <maps@example.org>\"",
        );
    }
    Ok((text(name).unwrap_or_else(|_| email.into()), Some(email.into())))
}

fn date(given: &str) -> Result<NaiveDate, &'static str> {
    let date = given.trim().parse().ok();
    date.filter(|date: &NaiveDate| (1000..=9999).contains(&date.year()))
        .ok_or("expected a date such as 2024-03-31")
}
