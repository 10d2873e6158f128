//! Graph files. What is not plainly an edge is understood and remarked on, or refused; never misread in silence.

mod dot;
mod formats;
mod header;
mod lines;
mod list;
mod rows;
mod settings;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::source::{SourceId, Span};
use crate::value::Vertices;
pub use settings::Settings;

#[derive(Default)]
pub struct EdgeList {
    pub vertices: Vertices,
    pub edges: Vec<(u32, u32)>,
    /// Warnings and notes on how the file was understood.
    pub remarks: Vec<Error>,
}

struct Reader<'a> {
    text: &'a str,
    source: SourceId,
    settings: &'a Settings,
    budget: &'a Budget,
    list: EdgeList,
}

pub fn read(text: &str, source: SourceId, settings: &Settings, budget: &Budget) -> Result<EdgeList> {
    let mut reader = Reader { text, source, settings, budget, list: EdgeList::default() };
    let skipped: usize = text.split_inclusive('\n').take(settings.skip.unwrap_or(0)).map(str::len).sum();
    let body = &text[skipped..];
    if !reader.dot(body)? {
        reader.refuse_other_formats(body)?;
        reader.edge_list(body)?;
        reader.doubt_direction()?;
    }
    if settings.undirected == Some(true) {
        reader.list.edges.extend(reader.missing_reverses());
    }
    Ok(reader.list)
}

impl Reader<'_> {
    fn missing_reverses(&self) -> Vec<(u32, u32)> {
        let present: FxHashSet<_> = self.list.edges.iter().collect();
        self.list.edges.iter().map(|&(from, to)| (to, from)).filter(|reverse| !present.contains(reverse)).collect()
    }

    /// Where `piece`, a slice of the file's text, starts.
    fn offset(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn error(&self, piece: &str, message: impl Into<String>, hint: &str) -> Error {
        let start = self.offset(piece);
        Error::new(message).at(Span::new(self.source, start, start + piece.len())).with_hint(hint)
    }

    fn note(&mut self, piece: &str, message: impl Into<String>, hint: &str) {
        self.remark(ErrorKind::Note, self.error(piece, message, hint));
    }

    fn warn(&mut self, piece: &str, message: impl Into<String>, hint: &str) {
        self.remark(ErrorKind::Warning, self.error(piece, message, hint));
    }

    /// Each thing is said once, of the first place that it is true of.
    fn remark(&mut self, kind: ErrorKind, mut remark: Error) {
        remark.0.kind = kind;
        if self.list.remarks.iter().all(|earlier| earlier.message() != remark.message()) {
            self.list.remarks.push(remark);
        }
    }
}
