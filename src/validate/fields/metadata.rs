//! Locales, URNs, and what the metadata classes must state.

use super::checker::{Checker, need};
use super::limits::is_blank;
use super::named::METADATA;
use crate::graph::Value;
use crate::schema::edcs::LOCALE_CODES;

pub(super) fn locale(checker: &mut Checker, locale: Value) -> Option<()> {
    (!locale.members().all(|(kind, code)| is_listed(kind, code))).then(|| {
        let required = "an ISO 639-1 language and an ISO 3166 country, such as en and USA";
        checker.fault(locale, need(required));
    })
}

fn is_listed(kind: &str, code: Value) -> bool {
    let code = code.packed();
    LOCALE_CODES
        .iter()
        .any(|row| row.code.as_bytes().eq_ignore_ascii_case(code) && row.kind == kind)
}

pub(super) fn urn(checker: &mut Checker, urn: Value) -> Option<()> {
    (!is_urn(urn.as_bytes()?)).then(|| {
        checker.fault(urn, need("a URN of the form urn:x-sedris:AUTHORITY:NAME, without spaces"));
    })
}

pub(crate) fn is_urn(text: &[u8]) -> bool {
    let mut parts = text.splitn(4, |byte| *byte == b':');
    let mut next_is = |allowed: &[&str]| {
        let part = parts.next().unwrap_or_default();
        allowed.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(part))
    };
    let has_prefix = next_is(&["urn"]) && next_is(&["sedris", "x-sedris"]);
    has_prefix && parts.filter(|part| !part.is_empty()).count() == 2 && !has_gap(text)
}

fn has_gap(text: &[u8]) -> bool {
    text.iter().any(|byte| *byte == b' ' || byte.is_ascii_control())
}

pub(super) fn legal_constraints(checker: &mut Checker, fields: Value) -> Option<()> {
    let is_other = |name| fields.get(name).and_then(Value::label) == Some("OTHER_RESTRICTIONS");
    let name = ["access_constraints", "use_constraints"].into_iter().find(|name| is_other(name))?;
    let other = fields.get("other_constraints")?;
    is_blank(other).then(|| {
        let required = format!("text that says what the OTHER_RESTRICTIONS of {name} are");
        checker.fault(other, need(required).under(METADATA));
    })
}

pub(super) fn security_constraints(checker: &mut Checker, fields: Value) -> Option<()> {
    let marking = fields.get("classification")?.label()?;
    let system = fields.get("classification_system")?;
    (marking != "UNCLASSIFIED" && is_blank(system)).then(|| {
        let required = format!("the name of the system that defines {marking}");
        checker.fault(system, need(required).under(METADATA));
    })
}

/// The schema asks for a rationale, but the DRM's constraint on metadata does not, so it may be
/// empty.
pub(super) fn process_step(checker: &mut Checker, fields: Value) -> Option<()> {
    let rationale = fields.get("rationale")?;
    is_blank(rationale).then(|| checker.settle(rationale))
}

/// The DRM names no grammar for addresses, so only one that every grammar would reject is a fault.
pub(super) fn responsible_party(checker: &mut Checker, fields: Value) -> Option<()> {
    let contact = fields.get("contact_information")?;
    checker.each(contact.get("address")?.get("email_address")?, |checker, address| {
        let text = address.as_bytes().unwrap_or_default().trim_ascii();
        if !matches!(text, [_, inner @ .., _] if inner.contains(&b'@')) {
            let required = "an e-mail address of the form NAME@DOMAIN";
            checker.fault(address, need(required).under(METADATA));
        }
    });
    one_country(checker, fields, contact.get("address")?.get("country")?);
    let linkage = contact.get("online_resource")?.get("linkage")?;
    has_gap(linkage.as_bytes()?.trim_ascii())
        .then(|| checker.fault(linkage, need("a URL without spaces").under(METADATA)))
}

/// A party's strings have the country of its address.
fn one_country(checker: &mut Checker, party: Value, country: Value) -> Option<()> {
    if !is_listed("country", country) {
        return None;
    }
    let foreign = foreign_country(party, country.packed())?;
    let required = format!("{country}, the country of the party's address");
    checker.fault(foreign, need(required).under(METADATA));
    Some(())
}

/// The first other country in the locale of any text but an e-mail address.
fn foreign_country<'a>(value: Value<'a>, home: &[u8]) -> Option<Value<'a>> {
    if let Some(locale) = value.get("locale") {
        let is_foreign =
            |code: &Value| !is_blank(value) && !code.packed().eq_ignore_ascii_case(home);
        return locale.get("country").filter(is_foreign);
    }
    let members = value.members().filter(|(name, _)| *name != "email_address");
    let mut parts = members.map(|(_, member)| member).chain(value.elements());
    parts.find_map(|part| foreign_country(part, home))
}
