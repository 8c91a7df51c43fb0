//! `sedris completions` and `sedris man`

use std::fs;

use crate::support::{sedris, stdout, subcommands};

fn script(shell: &str) -> String {
    stdout(&mut sedris(["completions", shell]))
}

#[test]
fn each_shell_learns_the_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(script(shell).contains("write-baseline"), "{shell}");
    }
}

/// What bash offers at the end of a line.
#[cfg(unix)]
fn offered(line: &str) -> String {
    let ask = format!(
        r#"COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _sedris sedris "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
        echo -n "${{COMPREPLY[*]}}""#
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ask.sh"), script("bash") + &ask).unwrap();
    let output = std::process::Command::new("bash").arg("ask.sh").current_dir(&folder).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_rules_classes_and_paths() {
    assert_eq!(offered("sedris ill"), "illuminance");
    assert_eq!(offered("sedris lights a.stf --expl"), "--explain");
    assert_eq!(offered("sedris rules useless"), "useless-light");
    assert_eq!(offered("sedris lint a.stf --ignore useless"), "useless-light");
    assert_eq!(offered("sedris lint a.stf --baseline as"), "ask.sh");
    assert_eq!(offered("sedris schema Spot"), "Spot_Light");
    assert!(sedris(["schema", "Spot_Light"]).output().unwrap().status.success());
}

#[test]
fn each_command_has_a_man_page_with_its_examples() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("man/man1");
    assert!(sedris(["man"]).arg(&folder).status().unwrap().success());
    let page = |name: &str| fs::read_to_string(folder.join(format!("{name}.1"))).unwrap();
    assert!(page("sedris").contains(".SH \"EXIT STATUS\"\n"));
    assert!(page("sedris-lint").contains(r"\-\-write\-baseline"));
    let names = subcommands();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), names.len() + 1);
    for name in names {
        let page = page(&format!("sedris-{name}"));
        let (_, examples) = page.split_once(".SH EXAMPLES\n").unwrap();
        assert!(examples.replace(r"\-", "-").contains(&format!("sedris {name}")), "{page}");
    }
}
