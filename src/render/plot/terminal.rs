//! Plots drawn with characters.

use anstyle::{Ansi256Color, AnsiColor};

use super::heat::{HeatMap, Shade};
use super::scale::Blocks;
use crate::render::layout::{Align, clip, fill, pad, widest};
use crate::render::page::Page;
use crate::render::{Ink, Style};
use crate::report::Plot;
use crate::value::Outcome;

const SCATTER_ROWS: usize = 16;
const HEAT_ROWS: usize = 42;

/// The bit of a Braille character for each dot, by column and then from the bottom up.
const DOTS: [[u32; 4]; 2] = [[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]];

pub fn scatter(plot: &Plot, page: &mut Page) {
    let style = page.style;
    let (across, rows) = (plot.axis(0), Blocks::new(plot.heights(), SCATTER_ROWS));
    let labels: Vec<String> = (0..rows.count).map(|row| plot.height_name(rows.block(row).low)).collect();
    let room = room_beside(&labels, style);
    // With a column for every point, a point is a character. Otherwise it is one of a character's eight dots.
    let is_roomy = across.len() <= room as u128;
    let columns = if is_roomy { across.len() as usize * (room / across.len() as usize).min(3) } else { room };
    let mut cells = vec![vec![(0, false); columns]; rows.count];
    for point in &plot.points {
        let Some(height) = plot.height(point) else { continue };
        let (row, half) = (rows.index(height), across.stretch(point.at[0], 2 * columns));
        let cell = &mut cells[row][half / 2];
        cell.0 |= DOTS[half % 2][rows.block(row).stretch(height, 4)];
        cell.1 |= point.outcome == Some(Outcome::P);
    }
    let character = |&(dots, is_losing): &(u32, bool)| match (dots, is_roomy, is_losing) {
        (0, ..) => " ".to_owned(),
        (_, true, true) => style.paint(Ink::Losing, 'P'),
        (_, true, false) => style.paint(Ink::Winning, '•'),
        _ => style
            .paint(if is_losing { Ink::Losing } else { Ink::Winning }, char::from_u32(0x2800 + dots).unwrap_or('•')),
    };
    let lines = cells.iter().map(|row| row.iter().map(character).collect()).collect();
    let ticks = across.ticks(columns / (across.digits() + 3));
    let ticks: Vec<_> = ticks.into_iter().map(|tick| (across.stretch(tick, columns), tick)).collect();
    framed(page, plot, plot.measure_name(), &labels, lines, columns, &ticks);
    plot.left_out().iter().for_each(|note| page.say(note));
}

pub fn heat_map(plot: &Plot, page: &mut Page) {
    let style = page.style;
    let room = room_beside(&[" ".repeat(plot.axis(1).digits())], style);
    // A character is about twice as high as it is wide, so a square cell takes two.
    let map = HeatMap::new(plot, [room, HEAT_ROWS], if style.colour { 6 } else { 3 });
    let [across, up] = map.axes;
    let cell_width = if 2 * across.count <= room { 2 } else { 1 };
    let cell = |shade: Shade, columns: usize| {
        let (background, letter) = match shade {
            Shade::Outcome(Outcome::P) => (208, '█'),
            Shade::Outcome(Outcome::N) => (153, if map.levels.count > 1 { 'N' } else { '.' }),
            Shade::Outcome(Outcome::D) => (245, 'D'),
            Shade::Level(level) => {
                (map.on_ramp(&[195, 153, 111, 69, 26, 19], level), map.on_ramp(&['.', ':', '+'], level))
            }
        };
        let codes = AnsiColor::Black.on(Ansi256Color(background));
        match (style.colour, shade) {
            (false, Shade::Outcome(Outcome::P)) => letter.to_string().repeat(columns),
            (false, _) => format!("{letter:columns$}"),
            (true, Shade::Outcome(outcome)) => format!("{codes}{outcome:columns$}{codes:#}"),
            (true, Shade::Level(_)) => format!("{codes}{:columns$}{codes:#}", ""),
        }
    };
    let line = |row: usize| {
        let cells = map.row(row).iter();
        cells.map(|shade| shade.map_or(" ".repeat(cell_width), |shade| cell(shade, cell_width))).collect()
    };
    let mut labels = vec![String::new(); up.count];
    for tick in up.scale.ticks(if up.count <= 12 { up.count } else { up.count / 3 }) {
        labels[up.index(tick)] = tick.to_string();
    }
    let columns = across.count * cell_width;
    let ticks = across.scale.ticks(columns / (across.scale.digits() + 3));
    let ticks: Vec<_> = ticks.into_iter().map(|tick| (across.index(tick) * cell_width, tick)).collect();
    framed(page, plot, &plot.variables[1], &labels, (0..up.count).map(line).collect(), columns, &ticks);
    let legend = map.legend(plot).into_iter().map(|(shade, meaning)| format!("{} {meaning} ", cell(shade, 2)));
    fill("", legend, style.width).lines().for_each(|line| page.line(line.trim_end()));
    map.footnote(plot).iter().for_each(|note| page.say(note));
}

fn room_beside(labels: &[String], style: Style) -> usize {
    style.width.min(160).saturating_sub(widest(labels) + 3).max(8)
}

/// Puts the title and the axes round `rows`, which run from the bottom up.
fn framed(
    page: &mut Page,
    plot: &Plot,
    upright: &str,
    labels: &[String],
    rows: Vec<String>,
    columns: usize,
    ticks: &[(usize, i64)],
) {
    let style = page.style;
    let (margin, faint) = (widest(labels), |text: String| style.paint(Ink::Faint, text));
    page.line(style.paint(Ink::Strong, clip(&plot.title, style.width)));
    page.line(faint(clip(upright, style.width)));
    for (label, row) in labels.iter().zip(rows).rev() {
        let axis = format!("{} {}", pad(label, margin, Align::Right), if label.is_empty() { '│' } else { '┤' });
        page.line(faint(axis) + row.trim_end());
    }
    let (mut axis, mut numbers) = (vec!['─'; columns], String::new());
    for &(column, tick) in ticks {
        let text = tick.to_string();
        let start = (margin + 2 + column).saturating_sub(text.len() / 2).min(style.width.saturating_sub(text.len()));
        if numbers.is_empty() || start > numbers.len() {
            axis[column] = '┬';
            numbers = format!("{numbers:start$}{text}");
        }
    }
    page.line(faint(format!("{:margin$} └{}", "", String::from_iter(axis))));
    page.line(faint(numbers));
    let name = pad(&clip(&plot.variables[0], columns.max(8)), columns, Align::Centre);
    page.line(faint(format!("{:margin$}  {}", "", name.trim_end())));
}
