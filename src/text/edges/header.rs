//! What stands above the edges: a title, a header, or counts.

use super::Reader;
use super::lines::ARROW;
use super::list::is_number;
use super::rows::Row;
use super::settings::Columns;
use crate::error::Result;

/// Headings of the two ends, in lower case and without spaces or marks. A word such as `node` may follow or precede.
const HEADINGS: [&[&str]; 2] = [
    &["from", "source", "src", "origin", "tail", "parent", "起点", "起點", "von", "1"],
    &["to", "target", "dst", "dest", "destination", "head", "child", "next", "successor", "终点", "終點", "nach", "2"],
];

/// What pandas, R and databases write above a column that numbers the rows.
const INDEX_HEADINGS: [&str; 4] = ["", "index", "id", "unnamed: 0"];

/// How far down a header may stand, under a title.
pub const TITLE_ROWS: usize = 6;

pub const IF_AN_EDGE: &str =
    "if it is an edge, write it with an arrow: `a -> b`; if not, put `#` before it, or leave it out `with skip = 1`";

/// The rows of edges, and how to read them.
pub struct Listing<'r, 'a> {
    pub header: Option<&'r Row<'a>>,
    pub rows: &'r [Row<'a>],
    /// The columns that an edge goes from and to.
    pub ends: [usize; 2],
}

fn is_heading(cell: &str, headings: &[&str]) -> bool {
    let plain: String = cell.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    let core = ["node", "vertex", "state", "position", "name", "id"]
        .iter()
        .fold(plain.clone(), |rest, word| rest.replace(word, ""));
    headings.contains(&&*core) && !is_number(&plain)
}

/// Whether none of the names in `row` comes up in `others`.
fn stands_apart(row: &Row, others: &[Row]) -> bool {
    let names = &row.cells[..row.cells.len().min(16)];
    !others.iter().flat_map(|other| &other.cells).any(|name| !name.is_empty() && names.contains(name))
}

fn numbers(row: &Row) -> Option<Vec<u64>> {
    row.cells.iter().map(|cell| cell.parse().ok()).collect()
}

impl<'a> Reader<'a> {
    /// The columns of the two ends, if the row has their headings.
    pub(super) fn headed_ends(&self, row: &Row) -> Option<[usize; 2]> {
        let column = |end: usize| match &self.settings.columns {
            Some(Columns::Named(names)) => row.cells.iter().position(|cell| *cell == names[end]),
            _ => row.cells.iter().position(|cell| is_heading(cell, HEADINGS[end])),
        };
        (row.separator != ARROW).then_some([column(0)?, column(1)?])
    }

    pub(super) fn listing<'r>(&mut self, rows: &'r [Row<'a>]) -> Result<Listing<'r, 'a>> {
        let is_named = matches!(self.settings.columns, Some(Columns::Named(_)));
        let headed = rows.iter().take(TITLE_ROWS).enumerate().find_map(|(index, row)| {
            let (ends, below) = (self.headed_ends(row)?, &rows[index + 1..]);
            let is_title = |title: &Row| {
                (title.separator, title.cells.len()) != (row.separator, row.cells.len())
                    || stands_apart(title, &rows[index..])
            };
            let is_header = is_named || rows[..index].iter().all(is_title) && stands_apart(row, below);
            is_header.then_some(Listing { header: Some(row), rows: below, ends })
        });
        let mut listing = match (headed, rows) {
            (Some(listing), _) => listing,
            (None, [first, ..]) if is_named => {
                let hint = "spell them as the file does, or give their numbers: `with columns = (1, 2)`";
                return Err(self.error(first.line, "no header has the columns that are named after `with`", hint));
            }
            (None, [first, below @ ..]) if self.has_index(first, below)? => {
                Listing { header: Some(first), rows: below, ends: [1, 2] }
            }
            _ => Listing { header: None, rows, ends: [0, 1] },
        };
        if let Some(Columns::Numbered(ends)) = self.settings.columns {
            listing.ends = ends;
        }
        if listing.header.is_none() {
            listing.rows = self.skip_heading(rows, listing.ends);
            listing.rows = if self.settings.skip.is_some() { listing.rows } else { self.skip_counts(listing.rows)? };
        }
        if let Some(header) = listing.header.filter(|_| !is_named) {
            let [from, to] = listing.ends.map(|column| header.cell(column));
            let others = if header.cells.len() > 2 { "; other columns are not used" } else { "" };
            let message = format!("took this line as a header: edges go from `{from}` to `{to}`{others}");
            let hint = format!("`with columns = ({from:?}, {to:?})` says so; an edge would be `{from} -> {to}`");
            self.note(header.line, message, &hint);
        }
        Ok(listing)
    }

    /// Whether `first` is a header whose first column numbers the rows. The other two are then the ends.
    fn has_index(&self, first: &Row, below: &[Row]) -> Result<bool> {
        let has_index = first.cells.len() > 2
            && first.separator != ARROW
            && INDEX_HEADINGS.contains(&&*first.cell(0).to_lowercase())
            && below.iter().all(|row| is_number(row.cell(0)));
        let is_bits = |row: &Row| row.cells[1..].iter().all(|cell| cell == "0" || cell == "1");
        let is_matrix = || below.len() == 2 && below.iter().all(is_bits);
        if has_index && self.settings.columns.is_none() && (first.cells.len() > 3 || is_matrix()) {
            let hint = "name the two ends of an edge: `with columns = (2, 3)`; an adjacency matrix is not read";
            return Err(self.error(first.line, "the first column is an index, as pandas writes", hint));
        }
        Ok(has_index)
    }

    /// Passes over a line or two of words above numbered vertices.
    fn skip_heading<'r>(&mut self, rows: &'r [Row<'a>], ends: [usize; 2]) -> &'r [Row<'a>] {
        let has_words = |row: &Row| ends.iter().map(|&end| row.cell(end)).any(|end| !end.is_empty() && !is_number(end));
        let (top, below) = rows.split_at(rows.iter().rposition(has_words).map_or(0, |last| last + 1));
        let is_heading = |(index, row): (usize, &Row)| {
            row.separator != ARROW
                && !row.cells.iter().any(|cell| is_number(cell))
                && stands_apart(row, &top[index + 1..])
        };
        if top.len() > 2 || below.len() <= top.len() || !top.iter().enumerate().all(is_heading) {
            return rows;
        }
        for row in top {
            let message = format!("took `{}` as a heading, since the vertices below it are numbers", row.line.trim());
            self.warn(row.line, message, IF_AN_EDGE);
        }
        below
    }

    /// Passes over the `n` or `n m` that a judge's file starts with.
    fn skip_counts<'r>(&mut self, rows: &'r [Row<'a>]) -> Result<&'r [Row<'a>]> {
        let is_count = |row: &&Row| numbers(row).is_some_and(|numbers| numbers.len() == 1);
        let counts = rows.iter().take(2.min(rows.len().saturating_sub(1))).take_while(is_count).count();
        for row in &rows[..counts] {
            let message = format!("took this {} as a count, not as a vertex", row.cell(0));
            self.note(row.line, message, "if it is a vertex, write `with skip = 0`");
        }
        let [first, below @ ..] = rows else { return Ok(rows) };
        let Some(&[vertices, edges, ..]) = numbers(first).as_deref() else { return Ok(&rows[counts..]) };
        let ends = || below.iter().filter(|row| row.cells.len() > 1).flat_map(|row| &row.cells[..2]);
        let fits = |name: &str| name.parse().ok().is_none_or(|vertex: u64| vertex <= vertices);
        if first.separator == ARROW
            || below.is_empty()
            || !below.iter().all(|row| fits(row.cell(0)) && fits(row.cell(1)))
        {
            return Ok(rows);
        }
        let pairs = ends().count() as u64 / 2;
        let is_counted = edges == pairs || edges == below.len() as u64;
        // A line that names a vertex of some edge again says where play starts.
        let lone = below.iter().rfind(|row| row.cells.len() == 1);
        let has_start = lone.is_some_and(|start| ends().any(|name| name == start.cell(0)));
        let starts = rows.iter().map(|row| row.cell(0).parse::<u64>().ok());
        let runs_downwards = edges < vertices && starts.is_sorted_by(|above, below| below.is_some() && above >= below);

        let counts = format!("the counts of {vertices} vertices and {edges} edges");
        let hint = "if it is counts, write `with skip = 1`; if it is an edge, `with skip = 0`";
        if is_counted && (edges > vertices || has_start || !ends().any(|name| is_number(name))) {
            self.note(first.line, format!("took this line as {counts}"), hint);
            return Ok(below);
        }
        let doubt = format!("this line may be an edge, or {counts}");
        if is_counted && !runs_downwards {
            return Err(self.error(first.line, doubt, hint));
        }
        let has_last_line = edges > 1 && edges == pairs.saturating_sub(1);
        if is_counted || has_last_line || edges > vertices && first.cells.len() == 2 && below.len() > 1 {
            self.warn(first.line, format!("{doubt}; it was taken as an edge"), hint);
        }
        Ok(rows)
    }
}
