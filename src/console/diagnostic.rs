//! Errors, warnings and notes, for people through miette and for scripts as JSON.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, Report,
    Severity, SourceCode, SourceSpan, SpanContents, ThemeStyles,
};
use serde_json::json;
use unicode_width::UnicodeWidthChar;

use crate::error::{Error, ErrorKind};
use crate::render::Style;
use crate::render::layout::joined;

/// The columns that the line number and its rule take.
const GUTTER: usize = 10;

/// The most of a source line that is shown, however wide the terminal.
const MAX_EXCERPT: usize = 160;

/// One diagnostic, without its `others`, with a line break at the end.
pub fn text(error: &Error, style: Style) -> String {
    let mut theme = if style.colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    theme.styles = if style.colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
    (theme.characters.error, theme.characters.warning, theme.characters.advice) =
        ("error:".into(), "warning:".into(), "note:".into());
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(style.width.max(20))
        .with_break_words(false)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation)
        .with_word_separator(textwrap::WordSeparator::AsciiSpace)
        .with_links(false);
    let lines = [&error.0.message].into_iter().chain(&error.0.notes).map(|line| harmless(line));
    let mut diagnostic = MietteDiagnostic::new(joined(lines, "\n")).with_severity(severity(error));
    diagnostic.help = error.hint().map(harmless);
    let report = match Excerpt::of(error, style.width.saturating_sub(GUTTER).clamp(16, MAX_EXCERPT)) {
        Some(it) => Report::new(diagnostic.with_label(LabeledSpan::underline(it.marked))).with_source_code(it),
        None => Report::new(diagnostic),
    };
    let mut rendered = String::new();
    match handler.render_report(&mut rendered, &*report) {
        Ok(()) => format!("{}\n", rendered.trim_matches('\n')),
        Err(fmt::Error) => format!("{error}\n"),
    }
}

/// One diagnostic, without its `others`.
pub fn json(error: &Error) -> serde_json::Value {
    let kind = match severity(error) {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Advice => "note",
    };
    let place = error.place();
    json!({
        "kind": kind,
        "message": error.message(),
        "file": place.map(|place| place.0),
        "line": place.map(|place| place.1),
        "column": place.map(|place| place.2),
        "notes": error.0.notes,
        "hint": error.hint(),
    })
}

fn severity(error: &Error) -> Severity {
    match error.kind() {
        ErrorKind::Warning => Severity::Warning,
        ErrorKind::Note => Severity::Advice,
        _ => Severity::Error,
    }
}

/// Keeps a user's text from steering the terminal.
fn harmless(text: &str) -> String {
    let stand_in = |character: char| match character {
        '\t' | '\r' => ' ',
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() && character != '\n' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(stand_in).collect()
}

/// The part of one line that is shown. miette counts columns in bytes and fails on very long lines, so it gets only
/// this.
#[derive(Debug)]
struct Excerpt {
    name: String,
    line: usize,
    column: usize,
    text: String,
    marked: SourceSpan,
}

impl Excerpt {
    fn of(error: &Error, room: usize) -> Option<Excerpt> {
        let (name, line, column) = error.place()?;
        let (whole, span) = (&error.0.source.as_ref()?.text, error.0.span?);
        let (above, below) = whole.split_at(whole.floor_char_boundary(span.start as usize));
        let (before, rest) = (above.rsplit('\n').next()?, below.split('\n').next()?.trim_end());

        let rest_columns = fitting(rest.chars(), room).1;
        let (kept, columns) = fitting(before.chars().rev(), (room - rest_columns).max(room / 2));
        let mut text =
            if kept < before.len() { "…" } else { "" }.to_owned() + &harmless(&before[before.len() - kept..]);
        let (shown, beyond) = rest.split_at(fitting(rest.chars(), room - columns).0);
        let (marked, after) = shown.split_at(shown.floor_char_boundary(span.end.saturating_sub(span.start) as usize));

        let start = text.len();
        text += &harmless(marked);
        let marked = (start..text.len()).into();
        text += &harmless(after);
        // The space gives a mark at the end of the line something to stand under.
        text += match (shown, beyond) {
            ("", "") => " ",
            (_, "") => "",
            _ => "…",
        };
        Some(Excerpt { name: harmless(name), line, column, text, marked })
    }
}

/// The bytes and the columns of as many `characters` as fit in `room` columns.
fn fitting(characters: impl Iterator<Item = char>, room: usize) -> (usize, usize) {
    let totals = characters.scan((0, 0), |(bytes, columns), character| {
        *bytes += character.len_utf8();
        *columns += character.width().unwrap_or(1).max(1);
        Some((*bytes, *columns))
    });
    totals.take_while(|&(_, columns)| columns <= room).last().unwrap_or_default()
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (name, text, whole) = (self.name.clone(), self.text.as_bytes(), (0..self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(name, text, whole, self.line - 1, self.column - 1, 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::layout::width;
    use crate::source::{Source, Sources, Span};

    fn error_at(program: &str, piece: &str) -> Error {
        let mut sources = Sources::default();
        let source = sources.add(Source { name: "a.game".into(), path: None, text: program.into(), lines_before: 0 });
        let start = program.rfind(piece).unwrap();
        Error::new("wrong").at(Span::new(source, start, start + piece.len())).located(&sources)
    }

    #[test]
    fn the_column_counts_characters_and_the_mark_lines_up_under_wide_ones() {
        let shown = text(&error_at("1\n拈(\t石頭)\n", "石頭"), Style::default());
        assert_eq!(shown, "  error: wrong\n   ╭─[a.game:2:4]\n 2 │ 拈( 石頭)\n   ·     ────\n   ╰────\n");
    }

    #[test]
    fn a_long_line_is_cut_to_the_terminal_around_the_fault() {
        let program = format!("{}here\x1b[2J{}", "石".repeat(100_000), "y".repeat(100_000));
        let shown = text(&error_at(&program, "here"), Style { width: 40, colour: false });
        assert!(shown.contains("a.game:1:100001") && shown.contains("石here") && !shown.contains('\x1b'), "{shown}");
        assert!(shown.lines().all(|line| width(line) <= 40), "{shown}");
    }

    #[test]
    fn the_end_of_the_text_can_be_pointed_at() {
        for program in ["", "1 +", "1 +\n"] {
            assert!(text(&error_at(program, ""), Style::default()).contains('▲'), "{program}");
        }
    }
}
