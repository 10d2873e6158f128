//! What is shown of a result that went to a file.

use super::json::{Object, text};
use super::layout::printable;
use super::page::Page;
use crate::report::Render;
use crate::session::commands::export::Saved;

impl<T: Render> Render for Saved<T> {
    fn json(&self) -> Object<'_> {
        let mut object = self.data.json();
        object.push(("file", text(&self.path)));
        object
    }

    fn text(&self, page: &mut Page) {
        page.line(format!("Wrote {}", printable(&self.path)));
    }
}
