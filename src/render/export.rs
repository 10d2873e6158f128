//! Results as files, and what is shown of one that went to a file.

use super::Render;
use super::json::{Object, text};
use super::layout::printable;
use super::page::Page;
use crate::budget::Budget;
use crate::error::Result;
use crate::report::Saved;

/// Data that can be saved.
pub trait Export: Render + Sized + 'static {
    /// The first is the one for a pipe.
    const FORMATS: &[Format<Self>];
    /// Whether its text says more than the file does.
    const IS_ALSO_SHOWN: bool = false;
}

pub struct Format<T> {
    pub ending: &'static str,
    pub write: fn(&T, &Budget) -> Result<String>,
}

impl<T: Export> Render for Saved<T> {
    fn json(&self) -> Object<'_> {
        let mut object = self.data.json();
        object.push(("file", text(&self.path)));
        object
    }

    fn text(&self, page: &mut Page) {
        if T::IS_ALSO_SHOWN {
            self.data.text(page);
        }
        page.line(format!("Wrote {}", printable(&self.path)));
    }
}
