//! Text for people, written a line at a time, so that a long result is never held whole.

use std::fmt::{self, Display};

use super::layout::{Align, columns, fill, wrap};
use super::{Ink, Style};

/// Where the text of a field starts.
pub const FIELD_MARGIN: usize = 15;

pub struct Page<'a> {
    pub style: Style,
    out: &'a mut dyn fmt::Write,
    is_empty: bool,
    /// After a failure nothing more is written.
    written: fmt::Result,
}

/// The lines that `write` puts on a page, with no line break after the last.
pub fn lines(style: Style, write: impl Fn(&mut Page)) -> impl Display {
    fmt::from_fn(move |out| {
        let mut page = Page { style, out, is_empty: true, written: Ok(()) };
        write(&mut page);
        page.written
    })
}

impl Page<'_> {
    /// As it is, however long.
    pub fn line(&mut self, text: impl Display) {
        let is_first = std::mem::take(&mut self.is_empty);
        let write = |()| if is_first { write!(self.out, "{text}") } else { write!(self.out, "\n{text}") };
        self.written = self.written.and_then(write);
    }

    /// Wrapped to the page's width.
    pub fn say(&mut self, text: impl AsRef<str>) {
        self.indented("", text);
    }

    pub fn indented(&mut self, lead: &str, text: impl AsRef<str>) {
        self.line(wrap(lead, text.as_ref(), self.style.width));
    }

    pub fn paragraph(&mut self, text: impl AsRef<str>) {
        self.line("");
        self.say(text);
    }

    /// A legend or a tip, in faint type.
    pub fn aside(&mut self, text: &str) {
        self.line(self.style.paint(Ink::Faint, wrap("", text, self.style.width)));
    }

    /// Wrapped between the `pieces` only.
    pub fn list(&mut self, lead: &str, pieces: impl IntoIterator<Item = String>) {
        self.line(fill(lead, pieces, self.style.width));
    }

    /// Text with its title in the margin.
    pub fn field(&mut self, title: &str, text: impl AsRef<str>) {
        self.indented(&self.style.title(title, FIELD_MARGIN), text);
    }

    /// The rows are gone through twice: first for the widths of the columns.
    pub fn rows(&mut self, lead: &str, rows: impl IntoIterator<Item: AsRef<[String]>> + Clone, aligns: &[Align]) {
        columns(rows, aligns).for_each(|line| self.line(format_args!("{lead}{line}")));
    }
}
