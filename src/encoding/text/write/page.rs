//! Indented lines, streamed. The last few stay in memory, so that they can be laid out again.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

/// The length in bytes that a line exceeds only if it cannot be broken.
const WIDTH: usize = 100;
/// Deeper lines are indented no further, or the text would grow with the square of the depth.
const DEEPEST_INDENT: usize = 24;
/// How much text stays in memory. It exceeds the most that [`Page::close_block`] can join
/// into one line.
const RETAINED: usize = 4096;
const BATCH: usize = 64 * 1024;

pub(super) struct Page<'w> {
    out: &'w mut dyn Write,
    /// The text that is not yet written out. It begins at the start of a line.
    text: String,
    /// Where the last line starts.
    line: usize,
    depth: usize,
}

impl<'w> Page<'w> {
    pub fn new(out: &'w mut dyn Write) -> Self {
        Self { out, text: String::new(), line: 0, depth: 0 }
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn show(&mut self, value: impl fmt::Display) {
        write!(self.text, "{value}").expect("a String takes any text");
    }

    /// Shows a value if that leaves `spare` columns of the line, and says whether it did.
    pub fn show_if_it_fits(&mut self, value: impl fmt::Display, spare: usize) -> bool {
        let start = self.text.len();
        self.show(value);
        let fits = self.text.len() - self.line + spare <= WIDTH;
        if !fits {
            self.text.truncate(start);
        }
        fits
    }

    pub fn new_line(&mut self) -> io::Result<()> {
        if self.text.len() > BATCH {
            let done = self.start_of_line(self.text.len() - RETAINED);
            self.out.write_all(self.text.drain(..done).as_str().as_bytes())?;
        }
        self.text.push('\n');
        self.line = self.text.len();
        self.text.extend(std::iter::repeat_n("  ", self.depth.min(DEEPEST_INDENT)));
        Ok(())
    }

    /// Writes an opening bracket, and indents the lines that follow.
    pub fn open(&mut self, bracket: &str) {
        self.push(bracket);
        self.depth += 1;
    }

    /// Writes a closing bracket on a line of its own.
    pub fn close(&mut self, bracket: &str) -> io::Result<()> {
        self.depth -= 1;
        self.new_line()?;
        self.push(bracket);
        Ok(())
    }

    /// Closes a brace. A block of one line moves up beside its head if there is room.
    pub fn close_block(&mut self) -> io::Result<()> {
        let head_end = self.line - 1;
        if self.text[..head_end].ends_with('{') {
            let head_start = self.start_of_line(head_end);
            let head = &self.text[head_start..head_end];
            let body = self.text[self.line..].trim_ascii_start();
            let head_is_whole = !head.trim_ascii_start().starts_with(')');
            if head_is_whole && head.len() + body.len() + "  }".len() <= WIDTH {
                self.text.replace_range(head_end..self.text.len() - body.len(), " ");
                self.push(" }");
                self.line = head_start;
                self.depth -= 1;
                return Ok(());
            }
        }
        self.close("}")
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.text.push('\n');
        self.out.write_all(self.text.as_bytes())
    }

    fn start_of_line(&self, within: usize) -> usize {
        let before = &self.text.as_bytes()[..within];
        before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)
    }
}
