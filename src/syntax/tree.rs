//! What the builders of statements, definitions and expressions share: walking pest's pairs, spans, and depth.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::ast::Name;
use super::grammar::{Pair, Rule, is_punctuation};
use super::{MAX_DEPTH, MAX_NESTING};
use crate::error::{Error, Result};
use crate::source::{SourceId, Span};

pub struct Builder {
    pub source: SourceId,
    nesting: usize,
    /// The depth of the deepest expression finished since this was last reset.
    pub deepest: usize,
}

impl Builder {
    pub fn new(source: SourceId) -> Builder {
        Builder { source, nesting: 0, deepest: 0 }
    }

    /// A pair's span without the space and comments that pest skipped after its last token.
    pub fn span(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        Span::new(self.source, pair.as_span().start(), last.as_span().end())
    }

    pub fn name(&self, pair: Pair) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span(&pair) }
    }

    /// Builds `pair` one level further in.
    pub fn nested<'a, T>(&mut self, pair: Pair<'a>, build: impl FnOnce(&mut Self, Pair<'a>) -> Result<T>) -> Result<T> {
        if self.nesting > MAX_NESTING {
            let start = pair.as_span().start();
            return Err(too_nested(Span::new(self.source, start, start)));
        }
        self.nesting += 1;
        let built = build(self, pair);
        self.nesting -= 1;
        built
    }
}

pub fn too_nested(span: Span) -> Error {
    Error::new(format!("this is nested more than {MAX_NESTING} levels deep"))
        .at(span)
        .with_hint("name some of the inner parts with `let`")
}

pub fn check_depth(depth: usize, span: Span) -> Result<usize> {
    if depth <= MAX_DEPTH {
        return Ok(depth);
    }
    Err(Error::new(format!("this expression chains more than {MAX_DEPTH} operations"))
        .at(span)
        .with_hint("put the terms in a list, as in `sum([a, b, c])`, or name some of them with `let`"))
}

/// The children of a pair, without keywords and marks.
pub struct Children<'a>(Peekable<Pairs<'a, Rule>>);

impl<'a> Children<'a> {
    pub fn of(pair: Pair<'a>) -> Children<'a> {
        Children(pair.into_inner().peekable())
    }

    /// A child that the grammar guarantees.
    pub fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this part")
    }

    /// The next child, if it is of this rule.
    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.skip_marks();
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    fn skip_marks(&mut self) {
        while self.0.next_if(|pair| is_punctuation(pair.as_rule())).is_some() {}
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.skip_marks();
        self.0.next()
    }
}

/// The one child that carries meaning.
pub fn only_child(pair: Pair) -> Pair {
    Children::of(pair).required()
}
