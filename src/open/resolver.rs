//! Resolver files, which say where the transmittal with each URN is.

use std::collections::HashMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take, take_till1, take_while, take_while1};
use nom::character::complete::one_of;
use nom::combinator::{iterator, rest, value, verify};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::{limits, text_file};

const VERSION: &str = "4.1:stf:4.1";
const FOLDER_MACRO: &str = "CUR_RESOLVE_DIR";

/// A mistake spoils only its own line, and is told when a URN is missed.
#[derive(Default)]
pub(super) struct Resolver {
    entries: HashMap<String, Entry>,
    /// Why a line that was meant for a URN does not serve, by that URN in lower case.
    near_misses: HashMap<String, (usize, String)>,
    first_mistake: Option<(Option<usize>, String)>,
}

pub(super) struct Entry {
    pub line: usize,
    pub location: Result<PathBuf, String>,
}

impl Resolver {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Option<Self> {
        let found = fs::metadata(path).ok()?;
        let read = || {
            if !found.is_file() {
                return Err("this is not a regular file".to_string());
            }
            limits::RESOLVER_BYTES.admit(found.len()).map_err(|past| format!("it has {past}"))?;
            let bytes = fs::read(path).map_err(|error| error.to_string())?;
            // A comment in an old encoding does no harm, so bytes that are not UTF-8 may pass.
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            if text.contains('\0') {
                return Err(text_file::NOT_TEXT.into());
            }
            let path = path::absolute(path).map_err(|error| error.to_string())?;
            Ok(Self::parse(&text, path.parent().unwrap_or(&path)))
        };
        Some(
            read()
                .unwrap_or_else(|why| Self { first_mistake: Some((None, why)), ..Self::default() }),
        )
    }

    /// The first line for `urn`.
    pub fn entry(&self, urn: &str) -> Option<&Entry> {
        self.entries.get(urn)
    }

    /// What may be the reason that it has no entry for `urn`, and on which line.
    pub fn hint(&self, urn: &str) -> Option<(Option<usize>, &str)> {
        let near = self.near_misses.get(&urn.to_ascii_lowercase());
        let near = near.map(|(line, why)| (Some(*line), why.as_str()));
        near.or(self.first_mistake.as_ref().map(|(line, why)| (*line, why.as_str())))
    }

    fn parse(text: &str, folder: &Path) -> Self {
        let (mut resolver, mut macros) = (Self::default(), Macros::new(folder));
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (line, text) in (1..).zip(text.split(['\n', '\r'])) {
            let text = text.split('#').next().unwrap_or_default().trim();
            if !text.is_empty()
                && let Err(why) = resolver.take(line, text, &mut macros, folder)
            {
                resolver.first_mistake.get_or_insert((Some(line), why));
            }
        }
        resolver
    }

    fn take(
        &mut self,
        line: usize,
        text: &str,
        macros: &mut Macros,
        folder: &Path,
    ) -> Result<(), String> {
        let expected = "expected `TRANSMITTAL urn 4.1:stf:4.1 location` or `DEFINE NAME text`";
        match statement(text).map_err(|_| expected)?.1 {
            Statement::Define(name, text) => {
                let text = macros.expand(text).map_err(|why| match why.starts_with("on line") {
                    true => why,
                    false => format!("on line {line}, {why}"),
                });
                macros.texts.insert(name.into(), text);
            }
            Statement::Transmittal(urn, version, place) => {
                let (urn, version) = (macros.expand(urn)?, macros.expand(version)?);
                let is_usable = version.eq_ignore_ascii_case(VERSION);
                let why = match is_usable {
                    true => "its URN differs in letter case".into(),
                    false => format!("skipped, since its version is {version:?}, not {VERSION}"),
                };
                self.near_misses.entry(urn.to_ascii_lowercase()).or_insert((line, why));
                if is_usable {
                    let location = macros.expand(place).and_then(|place| location(&place, folder));
                    self.entries.entry(urn).or_insert(Entry { line, location });
                }
            }
        }
        Ok(())
    }
}

enum Statement<'a> {
    Define(&'a str, &'a str),
    Transmittal(&'a str, &'a str, &'a str),
}

/// Words are split before macros are expanded, so a folder's name may have spaces.
fn statement(line: &str) -> IResult<&str, Statement<'_>> {
    let gap = || take_while1(char::is_whitespace);
    let word = || terminated(take_till1(char::is_whitespace), gap());
    let define = (tag_no_case("DEFINE"), gap(), name, gap(), rest);
    let transmittal = (tag_no_case("TRANSMITTAL"), gap(), word(), word(), rest);
    alt((
        define.map(|(_, _, name, _, text)| Statement::Define(name, text)),
        transmittal.map(|(_, _, urn, version, place)| Statement::Transmittal(urn, version, place)),
    ))
    .parse(line)
}

fn name(input: &str) -> IResult<&str, &str> {
    take_while1(|it: char| it.is_alphanumeric() || it == '_')(input)
}

#[derive(Clone, Copy)]
enum MacroToken<'a> {
    Open,
    Close(&'a str),
    Macro(&'a str),
    Text(&'a str),
}

fn piece(input: &str) -> IResult<&str, MacroToken<'_>> {
    alt((
        value(MacroToken::Open, (tag("$"), one_of("({"))),
        preceded(tag("$"), name).map(MacroToken::Macro),
        alt((tag(")"), tag("}"))).map(MacroToken::Close),
        alt((take_till1(|it| "$)}".contains(it)), take(1_usize))).map(MacroToken::Text),
    ))
    .parse(input)
}

/// A definition is expanded where it stands, so none can refer to itself.
struct Macros {
    texts: HashMap<String, Result<String, String>>,
    /// How many more bytes expansion may make in this file.
    budget: usize,
}

impl Macros {
    fn new(folder: &Path) -> Self {
        let folder = (FOLDER_MACRO.into(), Ok(folder.to_string_lossy().into()));
        Self { texts: HashMap::from([folder]), budget: 4 * limits::RESOLVER_BYTES.size() }
    }

    fn expand(&mut self, text: &str) -> Result<String, String> {
        // `names` has the start in `out` of each name whose bracket is open.
        let (mut out, mut names) = (String::new(), Vec::new());
        for piece in iterator(text, piece) {
            let text = match piece {
                MacroToken::Open => {
                    names.push(out.len());
                    continue;
                }
                MacroToken::Close(bracket) => match names.pop() {
                    Some(start) => self.text(out.split_off(start).trim())?,
                    None => bracket,
                },
                MacroToken::Macro(name) => self.text(name)?,
                MacroToken::Text(text) => text,
            };
            limits::MACRO_BYTES
                .admit(out.len() + text.len())
                .map_err(|past| format!("it has {past}"))?;
            out.push_str(text);
            let left = self.budget.checked_sub(text.len());
            self.budget =
                left.ok_or("the file's macros expand to four times the limit resolver-bytes")?;
        }
        if names.is_empty() { Ok(out) } else { Err("a macro's bracket is not closed".into()) }
    }

    fn text(&self, name: &str) -> Result<&str, String> {
        let text = self.texts.get(name).or_else(|| self.texts.get(&name.to_ascii_uppercase()));
        let shown: String = name.chars().take(64).collect();
        let text = text.ok_or_else(|| format!("no earlier line defines the macro {shown:?}"))?;
        text.as_deref().map_err(String::clone)
    }
}

/// The local path that a location stands for.
fn location(text: &str, folder: &Path) -> Result<PathBuf, String> {
    let text = text.replace('\\', "/");
    let local: IResult<_, _> =
        alt((tag_no_case("file:///"), tag_no_case("file://localhost/"))).parse(text.as_str());
    let path = local.map_or(text.as_str(), |(path, _)| path);
    match scheme(path).map(|(_, scheme)| scheme) {
        Ok(drive) if drive.len() == 1 && cfg!(windows) => Ok(path.into()),
        Ok(drive) if drive.len() == 1 => {
            Err(format!("the location is on the Windows drive {drive}:, which is not here"))
        }
        Ok(file) if file.eq_ignore_ascii_case("file") => {
            Err("a file: location must start with file:/// or file://localhost/".into())
        }
        Ok(other) => Err(format!("the scheme {other}: is refused; only local files are read")),
        Err(_) if path.starts_with("//") => {
            Err("a network path is refused; only local files are read".into())
        }
        Err(_) => Ok(folder.join(path).components().collect()),
    }
}

fn scheme(input: &str) -> IResult<&str, &str> {
    let letters = take_while(|it: char| it.is_ascii_alphanumeric() || "+-.".contains(it));
    let starts_well = |it: &str| it.starts_with(|first: char| first.is_ascii_alphabetic());
    terminated(verify(letters, starts_well), tag(":")).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn located(before: &str, place: &str) -> Result<PathBuf, String> {
        let text = format!("{before}\nTRANSMITTAL urn:a 4.1:stf:4.1 {place} # a comment");
        Resolver::parse(&text, Path::new("/my data")).entry("urn:a").unwrap().location.clone()
    }

    #[test]
    fn every_form_of_a_location_gives_the_same_file() {
        let macros = "\u{feff}define HERE file:///$CUR_RESOLVE_DIR\r\nDEFINE N 1\rDEFINE SUB1 lib";
        for place in [
            "lib/a.stf",
            r".\lib\a.stf",
            "file:///lib/a.stf",
            "FILE://localhost//my data/lib/a.stf",
            "$(HERE)/${SUB1}/a.stf",
            "$here/$(SUB$(N))/a.stf",
        ] {
            assert_eq!(located(macros, place), Ok("/my data/lib/a.stf".into()), "{place}");
        }
    }

    #[test]
    fn what_is_not_a_local_path_is_refused_by_name() {
        for (place, cause) in [
            ("https://example.invalid/a.stf", "the scheme https: is refused"),
            ("file://example.invalid/a.stf", "must start with file:///"),
            (r"\\example.invalid\a.stf", "a network path"),
            ("$(NONE)/a.stf", "no earlier line defines the macro \"NONE\""),
            ("$(A/a.stf", "not closed"),
            ("$A", "on line 1, no earlier line defines the macro \"A\""),
        ] {
            assert!(located("DEFINE A $A", place).unwrap_err().contains(cause), "{place}");
        }
    }

    #[test]
    fn doubling_macros_stop_at_the_limit() {
        let macros = format!("DEFINE A x\n{}", "DEFINE A $A$A\n".repeat(200));
        assert_eq!(
            located(&macros, "$A").unwrap_err(),
            "on line 14, it has more than 4,096 bytes in one expanded word of a resolver file, \
             which is the limit (`set_limit(\"macro-bytes\", N)` raises it)"
        );
    }
}
