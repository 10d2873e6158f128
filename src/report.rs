//! A result on its way from the session to the host.

use std::fmt;

use crate::render::json::{Json, Object};
use crate::render::page::{self, Page};

/// What the terminal can show.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub width: usize,
    pub colour: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style { width: 80, colour: false }
    }
}

/// The two forms of every result. The data lives beside the statement that makes it, and this is implemented in
/// `render`.
pub(crate) trait Render {
    /// One object, with a `"kind"`.
    fn json(&self) -> Object<'_>;

    /// Lines for people.
    fn text(&self, page: &mut Page);
}

/// What one showing statement produced. It displays as plain text for 80 columns.
pub struct Report(pub(crate) Box<dyn Render>);

impl Report {
    pub(crate) fn new(data: impl Render + 'static) -> Report {
        Report(Box::new(data))
    }

    /// The line that `--json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.json()).expect("the keys are strings")
    }

    pub(crate) fn json(&self) -> Json<'_> {
        Json::Object(self.0.json())
    }

    pub(crate) fn text(&self, style: Style) -> impl fmt::Display {
        page::lines(style, |page| self.0.text(page))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.text(Style::default()).fmt(out)
    }
}
