//! Rows to edges, with a warning where a row or a name may not have been meant so.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::Reader;
use super::header::{IF_AN_EDGE, Listing};
use super::lines::{ARROW, CELL_ERRORS, has_arrow};
use super::rows::{Row, SEPARATORS, is_bare, name};
use crate::error::Result;

const TWO_NAMES: &str = "an edge is two names";

/// What programs write into a cell that has no value.
const NO_VALUE: [&str; 8] = ["NaN", "nan", "NA", "N/A", "n/a", "null", "NULL", "None"];

impl<'a> Reader<'a> {
    pub(super) fn edge_list(&mut self, body: &'a str) -> Result<()> {
        let rows = self.rows(&self.lines(body)?)?;
        let listing @ Listing { header, rows, ends } = self.listing(&rows)?;
        let Some(first) = rows.first() else {
            return Err(self.error(&body[..0], "this file has no edges", "write one a line: `a b`, `a,b` or `a -> b`"));
        };
        if self.settings.comments.is_none() {
            self.doubt_comments(body, rows, ends[0].max(ends[1]) + 1)?;
        }
        let (width, has_floats) = (self.width(&listing), self.has_floats(&listing));
        let is_usual = |&usual: &char| 2 * rows.iter().filter(|row| row.separator == usual).count() > rows.len();
        let usual = header.map(|row| row.separator).or_else(|| SEPARATORS.into_iter().find(is_usual)).unwrap_or(ARROW);
        // A line such as `New York` is one name if other lines use it as one.
        let long_names: FxHashSet<_> =
            rows.iter().flat_map(|row| &row.cells).filter(|name| name.contains(' ')).collect();

        let mut may_be_headings = Vec::new();
        for row in rows {
            self.budget.spend(1)?;
            let [from, to] = ends.map(|column| row.cell(column));
            let lone = match row.separator {
                _ if row.cells.len() == 1 => Some(row.cell(0)),
                ' ' if !long_names.is_empty() => long_names.get(&name(row.line)).map(|name| name.as_str()),
                ARROW => None,
                _ => Some(from.max(to)).filter(|_| row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1),
            };
            if let Some(name) = lone {
                self.vertex(name, row, has_floats)?;
                self.note(row.line, "took each line with one name as a vertex, not an edge", TWO_NAMES);
                continue;
            }
            if row.separator == ARROW {
                let before = row.line.split("->").next().unwrap_or_default().trim();
                if header.is_some_and(|header| header.cells.len() > 2) && usual != ' ' && before.contains(usual) {
                    return Err(self.error(
                        row.line,
                        "this line has both columns and an arrow",
                        "quote the arrow's cell",
                    ));
                }
                (1..row.cells.len().max(2)).try_for_each(|to| self.edge(row, [0, to], has_floats))?;
                continue;
            }
            self.doubt_separator(row, [from, to], usual, header.is_some())?;
            if row.cells.len() > width {
                let hint = "an edge is two names: quote a name that holds spaces, write an adjacency list as \
                            `a -> b, c`, or pick two `with columns = (1, 2)`";
                return Err(self.error(row.line, format!("this line has {} columns", row.cells.len()), hint));
            }
            let is_first = std::ptr::eq(row, first) && header.is_none() && !is_number(from) && !is_number(to);
            if is_first || row.separator == ' ' && usual != ' ' {
                may_be_headings.push((self.list.edges.len(), row.line));
            }
            self.edge(row, ends, has_floats)?;
        }
        if self.list.edges.is_empty() && rows.len() > 1 {
            let hint = "the two names of an edge are apart by spaces, a tab, a comma, a semicolon or ->; \
                        give any other mark `with separator = \"|\"`";
            return Err(self.error(first.line, "no line of this file is an edge", hint));
        }
        self.doubt_strays(&may_be_headings);
        self.doubt_names();
        Ok(())
    }

    /// How many cells a row may have. Where every row ends in the same count of further numbers, they are weights.
    fn width(&mut self, Listing { header, rows, .. }: &Listing) -> usize {
        let width = rows[0].cells.len();
        let is_weighted = |row: &Row| {
            row.separator != ARROW && row.cells.len() == width && row.cells[2..].iter().all(|cell| is_number(cell))
        };
        if self.settings.columns.is_some() {
            return usize::MAX;
        } else if header.is_some() || width <= 2 || !rows.iter().all(is_weighted) {
            return header.map_or(2, |header| header.cells.len());
        }
        let hint = "`with columns = (1, 2)` says so, and `(2, 3)` that the first is an index; \
                    write an adjacency list as `a -> b, c`";
        self.warn(rows[0].line, "the third column is not used: an edge has no weight", hint);
        width
    }

    /// Whether every vertex is a whole number, and some are written as numerical libraries do: `7.0`, `7e+00`.
    fn has_floats(&mut self, listing: &Listing) -> bool {
        let ends = || listing.rows.iter().flat_map(|row| listing.ends.map(|column| (row.line, row.cell(column))));
        let Some((line, float)) = ends().find(|(_, name)| whole_float(name).is_some()) else { return false };
        let all_whole =
            ends().all(|(_, end)| end.is_empty() || end.parse::<i64>().is_ok() || whole_float(end).is_some());
        if all_whole {
            let hint = "write them without a point to be rid of this note";
            self.note(line, format!("took `{float}` and its like as whole numbers"), hint);
        }
        all_whole
    }

    fn edge(&mut self, row: &Row, [from, to]: [usize; 2], has_floats: bool) -> Result<()> {
        let edge = (self.vertex(row.cell(from), row, has_floats)?, self.vertex(row.cell(to), row, has_floats)?);
        self.list.edges.push(edge);
        Ok(())
    }

    fn vertex(&mut self, name: &str, row: &Row, has_floats: bool) -> Result<u32> {
        let whole = has_floats.then(|| whole_float(name)).flatten().map(|number| number.to_string());
        let name = whole.as_deref().unwrap_or(name);
        let (message, hint) = match self.list.vertices.0.get_index_of(name) {
            Some(index) => return Ok(index as u32),
            None if name.is_empty() => ("a name is missing on this line".into(), TWO_NAMES),
            None if name.contains('\n') => ("this quote is never closed".into(), "a name stands on one line"),
            None if has_arrow(name) && is_bare(name, row.line) => {
                ("this line has a second arrow".into(), "write one edge a line")
            }
            None if looks_like_syntax(name) && is_bare(name, row.line) => (
                format!("`{name}` does not look like the name of a vertex"),
                "an edge is `a b`, `a,b` or `a -> b`, and goes one way unless `with undirected = true`; \
                 put an unusual name in double quotes",
            ),
            None => return Ok(self.list.vertices.0.insert_full(name.into()).0 as u32),
        };
        Err(self.error(row.line, message, hint))
    }

    /// Looks into a row that has another separator than the file's usual one.
    fn doubt_separator(&mut self, row: &Row, ends: [&str; 2], usual: char, is_headed: bool) -> Result<()> {
        if row.separator == usual {
            return Ok(());
        } else if is_headed && row.separator == ' ' {
            return Err(self.error(row.line, "this line lacks the separator that the header has", TWO_NAMES));
        } else if ends.iter().any(|name| name.contains(usual) && is_bare(name, row.line)) {
            let message = format!("this line has both {usual:?} and another separator");
            let hint = format!("put the name in double quotes, or write `with separator = {:?}`", usual.to_string());
            if usual != ' ' && (is_headed || row.separator == '\t') {
                return Err(self.error(row.line, message, &hint));
            } else if usual != ' ' || row.line.split_whitespace().count() == 2 {
                self.warn(row.line, message, &hint);
            }
        }
        Ok(())
    }

    /// Warns of an edge that touches no other and looks like a header, a title or a footer.
    fn doubt_strays(&mut self, suspects: &[(usize, &str)]) {
        let edges = &self.list.edges;
        let mut degrees = vec![0u32; self.list.vertices.0.len()];
        edges.iter().flat_map(|&(from, to)| [from, to]).for_each(|end| degrees[end as usize] += 1);
        let is_stray = |&(from, to): &(u32, u32)| degrees[from as usize] + degrees[to as usize] == 2;
        if 2 * edges.iter().filter(|edge| is_stray(edge)).count() < edges.len()
            && let Some((_, line)) = suspects.iter().find(|(edge, _)| is_stray(&edges[*edge]))
        {
            self.warn(line, "took this line as an edge, though it touches no other and may be a heading", IF_AN_EDGE);
        }
    }

    /// Warns once where `7` and `07`, or `Rome` and `rome.`, are different vertices; and once of a missing value.
    fn doubt_names(&mut self) {
        let (text, names) = (self.text, &self.list.vertices.0);
        let place = |name: &str| text.find(name).map_or(&text[..0], |at| &text[at..at + name.len()]);
        let mut folds = FxHashMap::default();
        let clash = names.iter().find_map(|name| {
            let folded = fold(name).filter(|folded| **folded != **name)?;
            let other = names.get(&*folded).or_else(|| folds.insert(folded, name))?;
            Some((place(name), format!("`{other}` and `{name}` are two vertices")))
        });
        if let Some(word) = NO_VALUE.into_iter().find(|word| names.contains(*word)) {
            let hint = "if a value is missing here, fill it in or drop the line";
            self.warn(place(word), format!("took `{word}` as the name of a vertex"), hint);
        }
        if let Some((place, message)) = clash {
            self.warn(place, message, "if they are one, spell them alike");
        }
    }
}

/// What a name has in common with its other spellings. `None` where it has none: `a` and `A` are often both meant.
fn fold(name: &str) -> Option<String> {
    if name.len() == 1 || name.bytes().all(|byte| byte.is_ascii_digit()) && !name.starts_with('0') {
        return None;
    }
    let plain = name.nfkc().collect::<String>().trim_end_matches('.').to_lowercase();
    Some(plain.parse::<f64>().ok().filter(|_| plain.len() < 16).map_or(plain, |number| number.to_string()))
}

/// Not `1.000`, which is a thousand in much of the world, nor `1.2E+07`, which a spreadsheet has rounded.
fn whole_float(name: &str) -> Option<i64> {
    let has_all_digits = |(digits, power): (&str, &str)| {
        power.parse().is_ok_and(|power: usize| power < 4 || digits.bytes().filter(u8::is_ascii_digit).count() > power)
    };
    let is_exact = name.ends_with(".0")
        || name.ends_with(".00")
        || name.contains('+') && name.split_once("e+").or(name.split_once("E+")).is_some_and(has_all_digits);
    let number: f64 = is_exact.then(|| name.parse().ok())??;
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}

pub fn is_number(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_digit()) && name.parse::<f64>().is_ok()
}

/// Whether a name is more likely a piece of another notation: `(1`, `a:`, `--`, or `2 3` after a comma.
fn looks_like_syntax(name: &str) -> bool {
    let unbalanced = |[open, close]: [char; 2]| name.matches(open).count() != name.matches(close).count();
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(unbalanced)
        || name.starts_with(['"', '>'])
        || name.ends_with([':', '<', '-', '='])
        || CELL_ERRORS.contains(&name)
        || matches!(name, "=>" | "|" | "–" | "—" | "←" | "↔")
        || name.contains(' ') && name.split_whitespace().all(is_number)
        || name.contains(" [") && name.contains('=')
}
