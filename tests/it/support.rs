//! What the tests share.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use sedris::{Document, OpenError};
use serde_json::Value;
use tempfile::TempDir;

/// A path within the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file within the project.
pub fn project_text(path: &str) -> String {
    fs::read_to_string(project(path)).unwrap()
}

/// A path within the conformance data, which is `../shared` or where `SEDRIS_SHARED` says.
pub fn shared(path: &str) -> PathBuf {
    let folder = env::var_os("SEDRIS_SHARED").map_or_else(|| project("../shared"), PathBuf::from);
    let path = folder.join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// The binary, run from the project's folder.
pub fn sedris<S: AsRef<std::ffi::OsStr>>(arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sedris"));
    command.args(arguments).current_dir(project("")).env_remove("CLICOLOR_FORCE");
    command
}

/// `sedris lights`. `scene` is a file, perhaps with the flags that several calls have in common.
pub fn lights(scene: &str, flags: &str) -> Command {
    sedris(["lights"].into_iter().chain(scene.split_whitespace()).chain(flags.split_whitespace()))
}

/// What [`lights`] prints as JSON Lines. It must succeed.
#[track_caller]
pub fn lights_jsonl(scene: &str, flags: &str) -> Vec<Value> {
    documents(stdout(lights(scene, flags).args(["--format", "jsonl"])).as_bytes())
}

/// The standard output of a command, which must succeed.
#[track_caller]
pub fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {:?}", complaint(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// A temporary folder to write inputs and run commands in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with one file.
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Also creates the folders that `name` leads through.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, run in this folder with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = sedris(line.split_whitespace());
        command.current_dir(&self.0);
        command
    }
}

/// Opens `content` as a file called `name`.
pub fn open_as(name: &str, content: impl AsRef<[u8]>) -> Result<Document, OpenError> {
    sedris::open(Folder::with(name, content).path(name))
}

/// The names of the binary's commands, as its help lists them.
pub fn subcommands() -> Vec<String> {
    let help = stdout(&mut sedris(["--help"]));
    let lines = help.split_once("Commands:\n").unwrap().1.lines().take_while(|it| !it.is_empty());
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(Into::into).collect()
}

/// Makes cargo put what it builds under `folder`, and reuse the tests' compiled dependencies.
pub fn cargo_settings(folder: &Path) -> [(&'static str, PathBuf); 3] {
    [
        ("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap().into()),
        ("CARGO_TARGET_DIR", folder.join("target")),
        ("CARGO_INSTALL_ROOT", folder.into()),
    ]
}

/// The exit status and standard error.
pub fn complaint(output: &Output) -> (i32, String) {
    (output.status.code().expect("it exits"), String::from_utf8_lossy(&output.stderr).into())
}

/// The documents of a JSON or JSON Lines text.
pub fn documents(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
}

/// The documents of a JSON Lines file, which may be gzipped.
pub fn read_documents(path: &Path) -> Vec<Value> {
    let mut bytes = fs::read(path).unwrap();
    if path.extension().is_some_and(|extension| extension == "gz") {
        let compressed = std::mem::take(&mut bytes);
        flate2::read::GzDecoder::new(&compressed[..]).read_to_end(&mut bytes).unwrap();
    }
    documents(&bytes)
}

/// Compares a JSON array of three numbers, such as a position or a colour.
#[track_caller]
pub fn assert_near(found: &Value, expected: [f64; 3], tolerance: f64) {
    let is_near = |axis: usize| (found[axis].as_f64().unwrap() - expected[axis]).abs() < tolerance;
    assert!((0..3).all(is_near), "{found} is not {expected:?}");
}

/// Holds documents to `schema/reports/NAME.schema.json`.
pub fn assert_conforms<'a>(name: &str, documents: impl IntoIterator<Item = &'a Value>) {
    let schema = read_documents(&project(&format!("schema/reports/{name}.schema.json")));
    let validator = jsonschema::validator_for(&schema[0]).unwrap();
    let mut count = 0;
    for document in documents {
        validator.validate(document).unwrap_or_else(|error| panic!("{name}: {error}"));
        count += 1;
    }
    assert!(count > 0, "there is no {name} document to check");
}
