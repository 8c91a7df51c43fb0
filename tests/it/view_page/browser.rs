//! A page that is open in headless Chromium, through `tools/browser/drive.mjs`.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Page;
use crate::support::project;

pub struct Browser {
    driver: Child,
    replies: BufReader<ChildStdout>,
}

#[derive(Deserialize)]
pub struct Reply {
    #[serde(default)]
    pub value: Value,
    /// Console errors, exceptions and requests.
    pub problems: Vec<String>,
}

impl Browser {
    pub fn start(page: &Path, options: &[&str]) -> Self {
        let mut command = Command::new("node");
        command.arg(project("tools/browser/drive.mjs")).arg(page).args(options);
        let mut driver =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Node.js runs");
        Self { replies: BufReader::new(driver.stdout.take().unwrap()), driver }
    }

    pub fn attempt(&mut self, action: &Value) -> Reply {
        writeln!(self.driver.stdin.as_ref().unwrap(), "{action}").unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the driver replies; its standard error says why not")
    }

    /// Any problem in the page fails the test.
    pub fn act(&mut self, action: Value) -> Value {
        let Reply { value, problems } = self.attempt(&action);
        assert!(problems.is_empty(), "{action}: {problems:#?}");
        value
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.act(json!(["evaluate", expression]))
    }

    /// Of the visible elements that match.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.act(json!(["texts", selector]))).unwrap()
    }

    /// The colours that a user sees at these places.
    pub fn pixels(&mut self, places: &[[f64; 2]]) -> Vec<[u8; 3]> {
        let shot = BASE64_STANDARD.decode(self.act(json!(["screenshot"])).as_str().unwrap());
        let mut reader = png::Decoder::new(Cursor::new(shot.unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixel = |&[x, y]: &[f64; 2]| {
            let line = &bytes[y as usize * frame.line_size..][..frame.line_size];
            *line[x as usize * frame.color_type.samples()..].first_chunk().unwrap()
        };
        places.iter().map(pixel).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes the driver's input, at which it closes Chromium.
        self.driver.wait().ok();
    }
}

/// The page's own controls.
impl Browser {
    pub fn open(page: &Page) -> Self {
        let mut browser = Self::start(&page.path(), &[]);
        assert_eq!(browser.act(json!(["open"])), "ready");
        browser
    }

    pub fn look_down(&mut self) {
        self.evaluate("sedris.set({markers: false})");
        self.evaluate("sedris.lookDown()");
    }

    pub fn project(&mut self, point: &Value) -> [f64; 2] {
        serde_json::from_value(self.evaluate(&format!("sedris.project({point})"))).unwrap()
    }

    /// Gives the selection.
    pub fn click_point(&mut self, point: &Value) -> Value {
        let [x, y] = self.project(point);
        self.act(json!(["clickAt", x, y]));
        self.evaluate("sedris.selection()")
    }

    /// Gives the selection.
    pub fn click_entry(&mut self, list: &str, text: &str) -> Value {
        self.act(json!(["click", format!("{list} button"), text]));
        self.evaluate("sedris.selection()")
    }

    pub fn search(&mut self, list: &str, text: &str) -> Vec<String> {
        self.act(json!(["fill", "#search", text]));
        self.texts(&format!("{list} button"))
    }

    pub fn assert_details(&mut self, phrases: &[&str]) {
        let details = self.texts("#details").concat();
        for phrase in phrases {
            assert!(details.contains(phrase), "{phrase:?} is not in: {details}");
        }
    }
}
