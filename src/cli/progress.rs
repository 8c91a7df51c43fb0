//! One line on a terminal that says what a long command is doing, and gives way to all other output.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use indicatif::{ProgressBar, ProgressStyle};

use crate::wording::Safe;

/// How long the terminal must have been silent before the line appears.
const DELAY: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(100);

/// `None` while progress is off.
static LINE: Mutex<Option<Line>> = Mutex::new(None);

struct Line {
    started: Instant,
    /// Since when nothing else has been written, or `None` while something is.
    silent_since: Option<Instant>,
    count: String,
    phase: String,
    /// The line, while it is on the screen. Dropping it erases it.
    bar: Option<ProgressBar>,
}

/// Shows the phases that `work` names, if standard error is a terminal.
pub(super) fn during<T>(work: impl FnOnce() -> T) -> T {
    if io::stderr().is_terminal() {
        set(Some(Line::new(Instant::now())));
        // If no thread can be started, the work goes on without a progress line.
        let _ = thread::Builder::new().spawn(|| {
            while update(|line| line.draw(Instant::now())) {
                thread::sleep(FRAME);
            }
        });
    }
    let result = work();
    set(None);
    result
}

/// Names what is done from now on, such as "reading", and to which file.
pub(super) fn phase(doing: &str, file: &Path) {
    update(|line| line.phase = format!("{doing} {}", Safe(file.display())));
}

/// Says which of several files is in hand, from 1.
pub(super) fn count(number: usize, total: usize) {
    if total > 1 {
        update(|line| line.count = format!("[{number} of {total}] "));
    }
}

/// Says what share of the phase is done.
pub(super) fn share(done: f64) {
    update(|line| {
        line.count = if done < 1.0 { format!("[{:.0}%] ", 100.0 * done) } else { String::new() }
    });
}

fn set(line: Option<Line>) {
    if let Ok(mut current) = LINE.lock() {
        *current = line;
    }
}

/// Returns whether progress is on.
fn update(change: impl FnOnce(&mut Line)) -> bool {
    LINE.lock().is_ok_and(|mut line| line.as_mut().map(change).is_some())
}

impl Line {
    fn new(started: Instant) -> Self {
        let (count, phase) = Default::default();
        Self { started, silent_since: Some(started), count, phase, bar: None }
    }

    fn is_due(&self, now: Instant) -> bool {
        !self.phase.is_empty() && self.silent_since.is_some_and(|since| now - since >= DELAY)
    }

    fn draw(&mut self, now: Instant) {
        if self.is_due(now) {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
                ProgressBar::new_spinner()
                    .with_style(style.expect("the template is valid"))
                    .with_elapsed(now - self.started)
            });
            bar.set_message(format!("{}{}", self.count, self.phase));
            bar.tick();
        }
    }

    fn give_way(&mut self) {
        (self.silent_since, self.bar) = (None, None);
    }
}

/// Where a stream leads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    Terminal,
    File,
    /// A program such as `head` or `less`, which may write to the terminal at any time once it has input.
    Program,
}

impl Reader {
    pub fn of_standard_output() -> Self {
        if io::stdout().is_terminal() {
            Self::Terminal
        } else if fs::metadata("/dev/stdout").is_ok_and(|it| it.is_file()) {
            Self::File
        } else {
            Self::Program
        }
    }
}

/// A stream that keeps the line off the screen from its first byte until it is dropped.
pub(super) struct WithoutProgress<W> {
    out: W,
    reader: Reader,
    last_byte: Option<u8>,
}

impl<W> WithoutProgress<W> {
    pub fn new(out: W, reader: Reader) -> Self {
        Self { out, reader, last_byte: None }
    }
}

impl<W: Write> Write for WithoutProgress<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.last_byte.is_none() && !bytes.is_empty() && self.reader != Reader::File {
            update(Line::give_way);
        }
        self.last_byte = bytes.last().copied().or(self.last_byte);
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl<W> Drop for WithoutProgress<W> {
    fn drop(&mut self) {
        match (self.reader, self.last_byte) {
            (Reader::File, _) | (_, None) => {}
            (Reader::Terminal, Some(b'\n')) => {
                update(|line| line.silent_since = Some(Instant::now()));
            }
            // The cursor's line is no longer ours to erase.
            _ => set(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_waits_for_a_phase_and_for_silence() {
        let start = Instant::now();
        let mut line = Line::new(start);
        assert!(!line.is_due(start + DELAY));
        line.phase = "reading town.stf".into();
        assert!(!line.is_due(start + DELAY / 2));
        assert!(line.is_due(start + DELAY));
        line.give_way();
        assert!(!line.is_due(start + DELAY * 10));
    }
}
