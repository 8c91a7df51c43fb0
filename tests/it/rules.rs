//! `sedris rules`

use insta_cmd::assert_cmd_snapshot;
use sedris::lint;

use crate::support::{assert_conforms, complaint, documents, sedris, stdout};

#[test]
fn a_rule() {
    assert_cmd_snapshot!(sedris(["rules", "Time_Dependency"]));
}

#[test]
fn the_list_has_a_line_for_each_rule() {
    let text = stdout(&mut sedris(["rules"]));
    for rule in lint::rules() {
        let line = text.lines().find(|line| line.split(' ').next() == Some(rule.id()));
        assert!(line.is_some_and(|line| line.ends_with(rule.summary())), "{}", rule.id());
    }
}

#[test]
fn a_mistyped_id_gets_a_suggestion() {
    let (status, message) = complaint(&sedris(["rules", "componnet-count"]).output().unwrap());
    assert_eq!(status, 2);
    assert!(message.ends_with("did you mean \"component-count\"?\n"), "{message}");
}

#[test]
fn json_follows_its_schema() {
    let list = sedris(["rules", "--format", "json"]).output().unwrap().stdout;
    assert_conforms("rules", &documents(&list));
    let rule = sedris(["rules", "time-dependency", "--format", "json"]).output().unwrap().stdout;
    let rule = documents(&rule);
    assert_conforms("rule", &rule);
    assert_eq!(rule[0]["clauses"][1]["checked"], false);
}
