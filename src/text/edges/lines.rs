//! The lines of an edge list: its comments, quotes and separators.

use std::ops::Range;

use super::Reader;
use super::list::is_number;
use super::rows::Row;
use crate::error::Result;
use crate::text::encoding::is_space;

/// What a spreadsheet writes for a formula that failed. These are no comments.
pub const CELL_ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];

pub const QUOTES: [char; 2] = ['"', '“'];
pub const ARROW: char = '→';

const IF_A_NAME: &str = "write `with comments = false` if it is part of a name, or `true` if it starts a comment";

/// The separator that a character is, in its plain form.
fn plain(character: char) -> Option<char> {
    match character {
        ',' | '，' | '、' => Some(','),
        ';' | '；' => Some(';'),
        '\t' | '\n' | ARROW => Some(character),
        _ => is_space(character).then_some(' '),
    }
}

pub fn is_padding(character: char) -> bool {
    plain(character).is_some_and(|separator| separator != ARROW)
}

/// The separators and line breaks outside quotes, each with its place.
pub fn separators(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        end += quoted_length(&text[end..]).unwrap_or(0);
        loop {
            let (start, character) = (end, text[end..].chars().next()?);
            let is_arrow = text[start..].starts_with("->");
            end += if is_arrow { 2 } else { character.len_utf8() };
            if let Some(separator) = plain(if is_arrow { ARROW } else { character }) {
                return Some((start..end, separator));
            }
        }
    })
}

/// The length of the quoted name that `text` starts with. Inside it, `""` is a quote.
pub fn quoted_length(text: &str) -> Option<usize> {
    if text.starts_with('“') {
        return text.find('”').map(|at| at + '”'.len_utf8());
    }
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    (end > 0).then_some(end)
}

pub fn has_arrow(text: &str) -> bool {
    text.contains("->") || text.contains(ARROW)
}

pub fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

impl<'a> Reader<'a> {
    /// The lines that hold something. A quoted cell may run over several.
    pub(super) fn lines(&self, mut rest: &'a str) -> Result<Vec<&'a str>> {
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let line = &rest[..self.content_length(rest)?];
            self.budget.spend(1 + line.len() as u64 / 16)?;
            rest = rest[line.len()..].split_once('\n').map_or("", |(_, next)| next);
            lines.extend((!line.chars().all(|character| is_padding(character) || character == '"')).then_some(line));
        }
        Ok(lines)
    }

    /// How much of the first line stands before its comment, or before the `{'weight': 4}` that networkx adds.
    fn content_length(&self, text: &str) -> Result<usize> {
        let has_comments = self.settings.comments != Some(false);
        // Spreadsheets quote a comment that holds a comma, and may open with `sep=;`.
        let start = first_line(text).trim_start_matches(is_space);
        let is_comment = start == "%" || ["//", "% ", "%%", "\"# "].iter().any(|opening| start.starts_with(opening));
        if has_comments && is_comment || start.starts_with("sep=") {
            return Ok(0);
        }
        for (gap, separator) in [(0..0, ' ')].into_iter().chain(separators(text)) {
            let (before, rest) = text.split_at(gap.end);
            let is_comment = rest.starts_with('#') && !CELL_ERRORS.iter().any(|error| rest.starts_with(error));
            if separator == '\n' {
                return Ok(gap.start);
            } else if has_comments && is_comment || is_edge_data(before, separator, rest) {
                return Ok(gap.end);
            } else if rest.starts_with(QUOTES) && quoted_length(rest).is_none() {
                return Err(self.error(first_line(rest), "this quote is never closed", "a name stands on one line"));
            }
        }
        Ok(text.len())
    }

    /// A `#` that was taken to start a comment may be part of a name, as in `Room #1`. An edge takes `width` cells.
    pub(super) fn doubt_comments(&mut self, body: &str, rows: &[Row], width: usize) -> Result<()> {
        let Some(widest) = rows.iter().max_by_key(|row| row.cells.len()) else { return Ok(()) };
        let mut doubted = body.lines().find(|line| {
            line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
                && line.split(widest.separator).count() == widest.cells.len().max(2)
        });
        for row in rows {
            let comment = first_line(&self.text[self.offset(row.line) + row.line.len()..]);
            let Some(words) = comment.strip_prefix('#') else { continue };
            let is_short = row.cells.len() < width;
            let hides_cells = is_short && widest.separator != ' ' && words.contains(widest.separator);
            let is_closed = row.separator == ' ' || row.line.trim_end_matches(' ').ends_with(['\t', ',', ';', '"']);
            let follows_name = is_short || !is_closed && (row.cells.len() == width || row.separator == ARROW);
            let is_tag = follows_name && (is_number(words.trim()) || words.starts_with(char::is_alphanumeric));
            let numbers_a_word = is_number(words.trim()) && !row.cells.last().is_some_and(|last| is_number(last));
            if is_tag && (hides_cells || numbers_a_word && ![' ', ARROW].contains(&widest.separator)) {
                return Err(self.error(comment, "this `#` may be part of a name, or start a comment", IF_A_NAME));
            }
            doubted = doubted.or((is_tag || hides_cells).then_some(comment));
        }
        if let Some(comment) = doubted {
            self.warn(comment, "took this as a comment, though its `#` may be part of a name", IF_A_NAME);
        }
        Ok(())
    }
}

/// Whether `rest` is a Python dictionary after two names. In `a, b, {}` the `{}` is a vertex: the empty set.
fn is_edge_data(before: &str, separator: char, rest: &str) -> bool {
    (rest.starts_with("{}") || rest.starts_with("{'"))
        && !before.ends_with(", ")
        && !has_arrow(before)
        && first_line(rest).trim_end().ends_with('}')
        && separators(before.trim_matches(is_padding)).any(|(_, found)| found == separator)
}
