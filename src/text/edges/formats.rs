//! What a file says of itself: that it has another format, which is refused by name, or that it is undirected.

use rustc_hash::FxHashSet;

use super::Reader;
use super::lines::first_line;
use super::list::is_number;
use crate::error::Result;

/// Each format, with the starts of lines that only it has, in lower case.
const FORMATS: [(&str, &[&str]); 9] = [
    ("Pajek", &["*vertices", "*arcs", "*edges"]),
    ("Matrix Market", &["%%matrixmarket"]),
    ("DIMACS", &["p edge ", "p edges ", "p col ", "p sp ", "p max ", "p min ", "p tw "]),
    ("GML", &["graph [", "graph[", "node [", "creator \"", "graph\n["]),
    ("GraphML", &["<graphml"]),
    ("GEXF", &["<gexf"]),
    ("GDF", &["nodedef>"]),
    ("UCINET DL", &["dl n=", "dl n ="]),
    ("JSON", &["{\"", "[{\"", "\"nodes\":", "\"edges\":", "\"links\":"]),
];

/// How a file says that its edges go both ways: in words, or as KONECT, Pajek, DIMACS and Matrix Market do.
const UNDIRECTED: [&str; 9] =
    ["undirected", "无向", "無向", "% sym ", "*edges", "p edge ", "p col ", " symmetric\n", " hermitian\n"];

const CONVERT: &str = "save it as DOT, or as an edge list: one `a,b` a line";

fn words(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| line.split_whitespace().collect()).collect()
}

impl Reader<'_> {
    pub(super) fn refuse_other_formats(&mut self, body: &str) -> Result<()> {
        // networkx writes the time above an adjacency list, and nothing above an edge list.
        let is_adjacency = body.starts_with('#') && body.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "));
        for line in body.lines().map(str::trim_start) {
            // XML may have all its tags on one line.
            let rest = &self.text[self.offset(line)..];
            let rest = rest.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>")).map_or(rest, |split| split.1);
            let opens = |start: &&str| rest.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start));
            let is_numeric = line.starts_with(|first: char| first.is_ascii_digit());
            if !is_numeric && let Some((name, _)) = FORMATS.iter().find(|format| format.1.iter().any(opens)) {
                let hint = self.settings_for(name).unwrap_or(CONVERT.to_owned());
                return Err(self.error(line, format!("this is a {name} file, not an edge list"), &hint));
            }
            if is_adjacency && !line.starts_with('#') && (line.split(' ').count() > 2 || line.ends_with('}')) {
                return Err(self.error(line, "this is an adjacency list of networkx", "save it with `write_edgelist`"));
            }
        }
        self.refuse_tgf(body)
    }

    /// The settings that read the edges of a file, if they are all that its last part holds.
    fn settings_for(&self, format: &str) -> Option<String> {
        let lower = self.text.to_ascii_lowercase();
        let lines = words(&lower);
        let is_edge = |words: &[&str]| match format {
            "DIMACS" => matches!(words, ["e" | "a", _, _, ..]),
            _ => words.len() > 1 && is_number(words[0]) && is_number(words[1]),
        };
        let last_other = lines.iter().rposition(|words| !words.is_empty() && !is_edge(words))?;
        let (skip, columns) = match (format, &lines[last_other][..]) {
            ("Pajek", ["*arcs" | "*edges"]) if lower.matches("\n*").count() == 1 => (last_other + 1, "(1, 2)"),
            ("Matrix Market", _) if lines[0].contains(&"coordinate") => (last_other + 2, "(1, 2)"),
            ("DIMACS", _) if !lines[..last_other].iter().any(|words| is_edge(words)) => (last_other + 1, "(2, 3)"),
            _ => return None,
        };
        let both_ways = if UNDIRECTED.iter().any(|word| lower.contains(word)) { ", undirected = true" } else { "" };
        Some(format!("to read its edges by number, write `with skip = {skip}, columns = {columns}{both_ways}`"))
    }

    /// A TGF file lists its vertices with their labels, then has a lone `#`, then edges between those vertices.
    fn refuse_tgf(&mut self, body: &str) -> Result<()> {
        let Some(at) = body.find("\n#\n").filter(|_| self.settings.columns.is_none()) else { return Ok(()) };
        let [mut vertices, mut edges] = [&body[..at], &body[at + 3..]].map(words);
        [&mut vertices, &mut edges].into_iter().for_each(|lines| lines.retain(|words| !words.is_empty()));
        let ids: FxHashSet<_> = vertices.iter().map(|words| words[0]).collect();
        let is_edge = |words: &Vec<&str>| words.len() > 1 && ids.contains(words[0]) && ids.contains(words[1]);
        let has_labels = vertices.iter().any(|words| words.len() > 1) || edges.iter().any(|words| words.len() > 2);
        if ids.len() == vertices.len() && !edges.is_empty() && edges.iter().all(is_edge) && has_labels {
            let skip = self.settings.skip.unwrap_or(0) + body[..at].split('\n').count() + 1;
            let hint = format!("to read its edges by id, write `with skip = {skip}, columns = (1, 2)`");
            if !vertices.iter().any(|words| is_edge(words) && words[0] != words[1]) {
                return Err(self.error(&body[at + 1..at + 2], "this is a TGF file, not an edge list", &hint));
            }
            self.warn(&body[at + 1..at + 2], "took this as a comment, though the file may be TGF", &hint);
        }
        Ok(())
    }

    /// A file that calls itself undirected must list each edge both ways, or else have the setting.
    pub(super) fn doubt_direction(&mut self) -> Result<()> {
        let lower = self.text.to_ascii_lowercase();
        let is_name = |word: &str| self.list.vertices.0.iter().any(|name| name.to_ascii_lowercase().contains(word));
        let is_meant = |word: &str| !word.ends_with('\n') || lower.starts_with("%%matrixmarket");
        let found = UNDIRECTED.iter().find_map(|word| lower.find(word).filter(|_| is_meant(word) && !is_name(word)));
        if let Some(at) = found.filter(|_| self.settings.undirected.is_none() && !self.missing_reverses().is_empty()) {
            let line = first_line(&self.text[lower[..at].rfind('\n').map_or(0, |end| end + 1)..]);
            let hint = "write `with undirected = true`, or `false` if each edge goes only the way it is written";
            if !line.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "directed" | "not")) {
                return Err(self.error(line, "this file says that its graph is undirected", hint));
            }
            self.warn(line, "took this graph as directed", hint);
        }
        Ok(())
    }
}
