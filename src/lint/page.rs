//! A rule's page, `pages/ID.md`: its explanation, its clauses, and cases that break and keep them.
//!
//! The one text serves `sedris rules`, the manual and the tests. After the explanation come
//! `## Clauses`, a numbered list in which a clause that starts with `Not checked:` gives the reason,
//! and then cases. `## Bad 2: words` heads a fragment of the text form that must draw a finding
//! with those words, and `## Good 1, 2: title` one that must draw none. The numbers name the
//! clauses. A rule of one clause has neither list nor numbers. A fault that no text can have,
//! such as damage, is sketched in a `text` block instead of a `drm` one, and is not run.

use super::Rule;

/// The rule id and text of each page.
static PAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

#[derive(Debug, Default)]
pub(crate) struct Page<'t> {
    pub explanation: &'t str,
    pub clauses: Vec<Clause<'t>>,
    /// The first bad and the first good one are the examples.
    pub cases: Vec<Case<'t>>,
}

#[derive(Debug)]
pub(crate) struct Clause<'t> {
    pub number: u32,
    pub text: &'t str,
}

#[derive(Debug)]
pub(crate) struct Case<'t> {
    pub is_bad: bool,
    pub clauses: Vec<u32>,
    pub title: &'t str,
    /// The code block's language: `drm` or `text`.
    pub language: &'t str,
    pub fragment: &'t str,
}

impl Clause<'_> {
    pub fn is_checked(&self) -> bool {
        !self.text.starts_with("Not checked:")
    }
}

impl<'t> Case<'t> {
    fn parse(kind: &str, title: &'t str, body: &'t str) -> Option<Self> {
        let (language, fragment) = body.split("```").nth(1)?.split_once('\n')?;
        let clauses = kind.split([' ', ',']).filter_map(|number| number.parse().ok()).collect();
        let (language, fragment) = (language.trim(), fragment.trim());
        Some(Self { is_bad: kind.starts_with("Bad"), clauses, title, language, fragment })
    }
}

impl Page<'static> {
    pub fn of(rule: &Rule) -> Self {
        let page = PAGES.iter().find(|(id, _)| *id == rule.id);
        page.map(|(_, text)| Self::parse(text)).unwrap_or_default()
    }
}

impl<'t> Page<'t> {
    pub fn parse(text: &'t str) -> Self {
        let mut sections = text.split("\n## ");
        let mut page =
            Page { explanation: sections.next().unwrap_or_default().trim(), ..Page::default() };
        for (heading, body) in sections.filter_map(|section| section.split_once('\n')) {
            match heading.trim().split_once(": ") {
                Some((kind, title)) => page.cases.extend(Case::parse(kind, title, body)),
                None => page.clauses.extend(body.lines().filter_map(|line| {
                    let (number, text) = line.split_once(". ")?;
                    Some(Clause { number: number.parse().ok()?, text: text.trim() })
                })),
            }
        }
        page
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::lint;
    use crate::schema::{Class, Role};
    use crate::validate::relationships::admitting;

    /// What a fragment may stand in, below the Transmittal Root. The first chain that admits its
    /// first object is taken.
    const SCAFFOLDS: &[&str] = &[
        "",
        "Environment Root > Union Of Geometry Hierarchy",
        "Environment Root > Union Of Geometry Hierarchy > Union Of Primitive Geometry",
        "Environment Root > Union Of Geometry Hierarchy > Union Of Primitive Geometry > Polygon",
        "Environment Root > Union Of Features",
        "Environment Root",
        "Model Library",
        "Data Table Library",
        "Image Library",
        "Colour Table Library",
        "Property Set Table Library",
        r#"Identification(abstract: "A case.")"#,
        "Data Quality",
        "Data Quality > Lineage",
    ];

    fn whole(fragment: &str) -> Result<String, String> {
        let class = |text: &str| {
            let line =
                text.lines().map(str::trim).find(|line| !line.starts_with('#')).unwrap_or_default();
            let line = line
                .split_once(']')
                .filter(|_| line.starts_with('['))
                .map_or(line, |(_, rest)| rest);
            let line = line.split(" published ").next().unwrap_or_default();
            line.split(['(', '{', '@', ';'])
                .next()
                .unwrap_or_default()
                .parse::<Class>()
                .map_err(|e| e.to_string())
        };
        let first = class(fragment)?;
        if first == Class::TransmittalRoot {
            return Ok(format!("drm 1\n{fragment}\n"));
        }
        let chain = |scaffold: &&'static str| -> Vec<_> {
            ["Transmittal Root"]
                .into_iter()
                .chain(scaffold.split(" > ").filter(|step| !step.is_empty()))
                .collect()
        };
        let admits = |chain: &Vec<&str>| {
            admitting(class(chain[chain.len() - 1]).unwrap(), Role::Component, first).is_some()
        };
        let chain = SCAFFOLDS
            .iter()
            .map(chain)
            .find(admits)
            .ok_or(format!("no scaffold admits a {first}"))?;
        Ok(format!("drm 1\n{} {{\n{fragment}\n{}\n", chain.join(" { "), "} ".repeat(chain.len())))
    }

    /// Whether the first thing that is advised loses content.
    fn leads_with_loss(mend: &str) -> bool {
        let first = mend.split([',', ';']).next().unwrap_or_default();
        first.split(' ').any(|word| ["remove", "delete", "drop", "discard"].contains(&word))
    }

    #[test]
    fn no_advice_leads_with_losing_content() {
        let mut wrong: Vec<_> = lint::rules().map(|rule| rule.mend.to_owned()).collect();
        wrong.retain(|mend| leads_with_loss(mend));
        // The source also holds the advice for faults that no page can show.
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut paths = vec![root.join("src/lint/rules"), root.join("src/validate")];
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
                continue;
            }
            let text = fs::read_to_string(path).unwrap();
            let is_loss = |it: &&str| it.starts_with("remove ") || it.starts_with("delete ");
            wrong.extend(text.split('"').filter(is_loss).map(Into::into));
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    fn run(rule: &Rule, case: &Case<'_>) -> Result<(), String> {
        let document =
            crate::encoding::text::read(Path::new("case"), whole(case.fragment)?.into_bytes());
        let document = document.map_err(|error| error.to_string())?;
        let findings = lint::check(&document, &Default::default());
        if let Some(it) = findings.iter().find(|it| leads_with_loss(it.mend())) {
            return Err(format!("{it:?} advises {:?}", it.mend()));
        }
        let mut found: Vec<_> =
            findings.iter().filter(|it| it.rule().id == rule.id).map(|it| it.to_string()).collect();
        // A scaffold lacks components, which is no fault of the fragment in it.
        if rule.id == "component-count" {
            found.retain(|it| it.split(' ').next() == case.fragment.split(' ').next());
        }
        let is_right = if case.is_bad {
            found.iter().any(|it| it.contains(case.title))
        } else {
            found.is_empty()
        };
        is_right.then_some(()).ok_or(format!("found {found:?}"))
    }

    #[test]
    fn every_page_is_named_for_a_rule() {
        for (id, _) in PAGES {
            assert!(lint::rules().any(|rule| rule.id == *id), "no rule is registered as {id}");
        }
    }

    #[test]
    fn each_clause_has_a_case_that_breaks_it_and_one_that_keeps_it() {
        let (folder, mut wrong) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lint/pages"), Vec::new());
        for rule in lint::rules() {
            let Ok(text) = fs::read_to_string(folder.join(format!("{}.md", rule.id))) else {
                continue;
            };
            let page = Page::parse(&text);
            for case in page.cases.iter().filter(|case| case.language != "text") {
                wrong.extend(
                    run(rule, case)
                        .err()
                        .map(|error| format!("{}, {:?}: {error}", rule.id, case.title)),
                );
            }
            for clause in page.clauses.iter().filter(|clause| clause.is_checked()) {
                let has = |is_bad| {
                    page.cases
                        .iter()
                        .any(|it| it.is_bad == is_bad && it.clauses.contains(&clause.number))
                };
                wrong.extend(
                    (!has(true) || !has(false))
                        .then(|| format!("{}: clause {} lacks a case", rule.id, clause.number)),
                );
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}
