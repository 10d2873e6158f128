//! Graphviz's DOT. A vertex goes by its id, and an edge goes the way that its arrow is drawn.

use indexmap::IndexSet;

use super::Reader;
use super::lines::first_line;
use super::rows::name;
use crate::error::{Error, Result};
use crate::text::encoding::is_space;

const MAX_NESTING: usize = 100;

/// What an edge's attributes say of its meaning.
#[derive(Clone, Copy)]
struct Drawing {
    forward: bool,
    backward: bool,
    is_invisible: bool,
}

struct Parser<'r, 'a> {
    reader: &'r mut Reader<'a>,
    rest: &'a str,
    /// `->` in a `digraph`, and `--` in a `graph`.
    arrow: &'static str,
}

impl<'a> Reader<'a> {
    /// Reads the text if it opens as `strict digraph NAME {` does, and says whether it did.
    pub(super) fn dot(&mut self, text: &'a str) -> Result<bool> {
        let mut parser = Parser { reader: self, rest: text, arrow: "->" };
        let (is_strict, is_directed) = (parser.take("strict"), parser.take("digraph"));
        if (is_directed || parser.take("graph")).then(|| parser.id()).is_none() || !parser.take("{") {
            return Ok(false);
        }
        parser.arrow = if is_directed { "->" } else { "--" };
        let backward = !is_directed && parser.reader.settings.undirected != Some(false);
        parser.block(Drawing { forward: true, backward, is_invisible: false }, 0)?;
        parser.take(";");
        if !parser.peek().is_empty() {
            return Err(parser.expected("the end of the file after one graph"));
        }
        if is_strict {
            self.list.edges = Vec::from_iter(self.list.edges.drain(..).collect::<IndexSet<_>>());
        }
        Ok(true)
    }
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.') || !character.is_ascii() && !is_space(character)
}

/// `None` for a mark, and for a quote or bracket that is never closed.
fn token_length(text: &str) -> Option<usize> {
    let (mut is_escaped, mut depth) = (true, 0);
    let closes_string = |byte| {
        let was_escaped = std::mem::take(&mut is_escaped);
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    };
    let closes_html = |byte| {
        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
        depth == 0
    };
    let word = || text.len() - text.strip_prefix('-').unwrap_or(text).trim_start_matches(is_letter).len();
    match text.as_bytes() {
        [] => Some(0),
        [b'-', b'-' | b'>', ..] => Some(2),
        [b'"', ..] => text.bytes().position(closes_string).map(|end| end + 1),
        [b'<', ..] => text.bytes().position(closes_html).map(|end| end + 1),
        _ => Some(word()).filter(|&length| length > 0),
    }
}

impl<'a> Parser<'_, 'a> {
    /// The next token as written; empty at the end.
    fn peek(&mut self) -> &'a str {
        loop {
            self.rest = self.rest.trim_start_matches(is_space);
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.rest = &self.rest[first_line(self.rest).len()..];
            } else if let Some((_, rest)) = self.rest.strip_prefix("/*").and_then(|rest| rest.split_once("*/")) {
                self.rest = rest;
            } else {
                return &self.rest[..token_length(self.rest).unwrap_or(1)];
            }
        }
    }

    fn take(&mut self, wanted: &str) -> bool {
        let is_next = self.peek().eq_ignore_ascii_case(wanted);
        self.rest = &self.rest[if is_next { wanted.len() } else { 0 }..];
        is_next
    }

    fn expected(&mut self, what: &str) -> Error {
        let hint = "DOT reads `digraph { a -> b }` or `graph { a -- b }`; put an unusual name in double quotes";
        let found = self.peek();
        self.reader.error(found, format!("expected {what} in this DOT file"), hint)
    }

    /// A word, a number, `<HTML>`, or quoted strings joined by `+`.
    fn id(&mut self) -> Result<String> {
        let mut id = String::new();
        loop {
            let token = self.peek();
            match token.as_bytes() {
                [b'"' | b'<', _, ..] => id += &token[1..token.len() - 1].replace("\\\n", "").replace("\\\"", "\""),
                _ if token.ends_with(is_letter) => id += token,
                _ => return Err(self.expected("a name, or `}`")),
            }
            self.take(token);
            if !self.take("+") {
                return Ok(id);
            }
        }
    }

    /// The statements up to `}`. Returns the vertices that they name.
    fn block(&mut self, mut drawing: Drawing, depth: usize) -> Result<Vec<u32>> {
        if depth > MAX_NESTING {
            return Err(self.expected(&format!("at most {MAX_NESTING} levels of subgraphs")));
        }
        let mut vertices = IndexSet::new();
        while !self.take("}") {
            self.reader.budget.spend(1)?;
            let start = self.rest;
            if self.take("edge") {
                drawing = self.attributes(drawing, false)?;
            } else if self.take("node") || self.take("graph") || self.take(";") {
                self.attributes(drawing, false)?;
            } else if self.id().is_ok() && self.take("=") {
                self.id()?;
            } else {
                self.rest = start;
                vertices.extend(self.chain(drawing, depth)?.concat());
            }
        }
        Ok(Vec::from_iter(vertices))
    }

    /// `a -> {b c} -> d [attributes]`, or one end alone. Returns the vertices of each end.
    fn chain(&mut self, drawing: Drawing, depth: usize) -> Result<Vec<Vec<u32>>> {
        let (start, mut ends) = (self.peek(), vec![self.end(drawing, depth)?]);
        while self.take(self.arrow) {
            ends.push(self.end(drawing, depth)?);
        }
        if matches!(self.peek(), "->" | "--") {
            return Err(self.expected(&format!("`{}`", self.arrow)));
        }
        let drawing = self.attributes(drawing, ends.len() == 1)?;
        if drawing.is_invisible && ends.len() > 1 {
            self.reader.warn(start, "left out the invisible edges", "a move is an edge that is drawn");
        }
        for pair in ends.windows(2).filter(|_| !drawing.is_invisible) {
            for (&from, &to) in pair[0].iter().flat_map(|from| pair[1].iter().map(move |to| (from, to))) {
                self.reader.budget.spend(1)?;
                self.reader.list.edges.extend(drawing.forward.then_some((from, to)));
                self.reader
                    .list
                    .edges
                    .extend((drawing.backward && !(drawing.forward && from == to)).then_some((to, from)));
            }
        }
        Ok(ends)
    }

    /// A subgraph, or vertices with their ports: `a:north, b`.
    fn end(&mut self, drawing: Drawing, depth: usize) -> Result<Vec<u32>> {
        if self.take("subgraph") && self.id().is_ok() && self.peek() != "{" {
            return Err(self.expected("`{`"));
        } else if self.take("{") {
            return self.block(drawing, depth + 1);
        }
        let mut vertices = Vec::new();
        while vertices.is_empty() || self.take(",") {
            let name = name(&self.id()?);
            vertices.push(self.reader.list.vertices.0.insert_full(name.as_str().into()).0 as u32);
            while self.take(":") {
                self.id()?;
            }
        }
        Ok(vertices)
    }

    fn attributes(&mut self, mut drawing: Drawing, of_vertex: bool) -> Result<Drawing> {
        while self.take("[") {
            while !self.take("]") {
                let (place, name) = (self.peek(), self.id()?);
                let value = if self.take("=") { self.id()? } else { String::new() };
                let _ = self.take(",") || self.take(";");
                if name == "style" {
                    drawing.is_invisible = value.contains("invis");
                } else if name == "label" && of_vertex {
                    self.reader.note(
                        place,
                        "a vertex goes by its id, not by its label",
                        "the id stands before the `[`",
                    );
                } else if name == "dir" && self.reader.settings.undirected != Some(false) {
                    (drawing.forward, drawing.backward) = (value != "back", value != "forward");
                    let hint = "`with undirected = false` takes each edge as it is written";
                    self.reader.note(place, "took each edge the way that `dir` draws it", hint);
                }
            }
        }
        Ok(drawing)
    }
}
