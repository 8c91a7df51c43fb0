//! The benchmark still runs, on scenes that are sound. It is not timed here.

use std::process::Command;

use crate::support::project;

#[test]
#[ignore = "needs Python, the packages of tools/requirements.txt, GNU time and osgconv"]
fn it_measures_each_command_on_each_shape() {
    let mut command = Command::new("python3");
    command.arg("-B").arg(project("tools/bench/run.py")).args([
        "tiny",
        "city:1",
        "geodetic:1",
        "town:20",
        "forest:20",
        "points:1",
        "lamps:8",
        "grid:20",
        "flight:1",
        "features:50",
        "growth:1000",
    ]);
    let output = command.args(["--runs", "1", "--sedris", env!("CARGO_BIN_EXE_sedris")]).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tables = String::from_utf8(output.stdout).unwrap();
    assert!(tables.contains("`city:1`: 14,531 objects"), "{tables}");
    assert_eq!(tables.matches("\n| `lint` |").count(), 4, "{tables}");
    assert!(tables.contains("They agree to 0.5% at 100.00% of the points"), "{tables}");
    assert!(tables.contains("Of the 207 light points, "), "{tables}");
    assert!(tables.contains("| `trees` | 200 | "), "{tables}");
    assert!(tables.contains("The page is "), "{tables}");
}
