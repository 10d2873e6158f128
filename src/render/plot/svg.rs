//! Plots as SVG. A large one is drawn on a grid, so that the file stays small however many points it has.

use std::fmt::Write;

use super::heat::{HeatMap, Shade};
use super::scale::Scale;
use crate::render::layout::{clip, width};
use crate::render::svg::{BLACK, BLUE, END, GREY, MIDDLE, ORANGE, Svg, TEXT_SIZE, text_width};
use crate::report::{Measure, Plot};
use crate::value::Outcome;

const TOP: f64 = 56.0;
const MOST_MARKERS: usize = 1500;
const MOST_HEAT_CELLS: usize = 140;
const BLUES: [&str; 8] = ["#f1f6fb", "#dbe9f6", "#c0d9ee", "#9fc6e4", "#7aaed7", "#5593c7", "#3676b4", "#1c5796"];

/// The rectangle that the data is drawn in.
struct PlotArea {
    left: f64,
    size: [f64; 2],
}

/// An axis's name, and its ticks as fractions of its length.
struct Axis<'a> {
    name: &'a str,
    ticks: Vec<(f64, String)>,
}

impl PlotArea {
    fn beside(vertical: &Axis, size: [f64; 2]) -> PlotArea {
        let widest = vertical.ticks.iter().map(|(_, text)| text_width(text, TEXT_SIZE)).fold(0.0, f64::max);
        PlotArea { left: (widest + 56.0).round(), size }
    }

    fn place(&self, [across, up]: [f64; 2]) -> [f64; 2] {
        [self.left + across * self.size[0], TOP + (1.0 - up) * self.size[1]]
    }

    fn draw_axes(&self, svg: &mut Svg, across: &Axis, vertical: &Axis) {
        let ([left, bottom], [right, _]) = (self.place([0.0, 0.0]), self.place([1.0, 1.0]));
        let mut path = format!("M{left} {TOP}V{bottom:.1}H{right:.1}");
        for (fraction, text) in &across.ticks {
            let [x, _] = self.place([*fraction, 0.0]);
            let _ = write!(path, "M{x:.1} {bottom:.1}v5");
            svg.text([x, bottom + 17.0], TEXT_SIZE, MIDDLE, text);
        }
        for (fraction, text) in &vertical.ticks {
            let [_, y] = self.place([0.0, *fraction]);
            let _ = write!(path, "M{left} {y:.1}h-5");
            svg.text([left - 9.0, y], TEXT_SIZE, END, text);
        }
        svg.add(format!(r#"<path d="{path}" fill="none" stroke="{BLACK}"/>"#));
        let [x, y] = self.place([0.5, 0.5]);
        svg.text([x, bottom + 42.0], 16.0, MIDDLE, &clip(across.name, 30));
        let turned = format!(r#"{MIDDLE} transform="rotate(-90 26 {y:.1})""#);
        svg.text([26.0, y], 16.0, if width(vertical.name) > 2 { &turned } else { MIDDLE }, &clip(vertical.name, 30));
    }

    /// Fills the cells of a grid over the area, as one stroke for each run in a row.
    fn draw_cells(
        &self,
        svg: &mut Svg,
        [columns, rows]: [usize; 2],
        colour: &str,
        filled: impl Fn(usize, usize) -> bool,
    ) {
        let mut path = String::new();
        for row in 0..rows {
            let cells: Vec<bool> = (0..columns).map(|column| filled(column, row)).collect();
            let (mut column, mut pen) = (0, None);
            for run in cells.chunk_by(|a, b| a == b) {
                if run[0] {
                    let _ = match pen.replace(column + run.len()) {
                        Some(pen) => write!(path, "m{} 0h{}", column - pen, run.len()),
                        None => write!(path, "M{column} {row}.5h{}", run.len()),
                    };
                }
                column += run.len();
            }
        }
        let ([x, y], across, up) = (self.place([0.0, 0.0]), self.size[0] / columns as f64, self.size[1] / rows as f64);
        if !path.is_empty() {
            let transform = format!("translate({x} {y:.1}) scale({across:.4} -{up:.4})");
            svg.add(format!(
                r#"<path transform="{transform}" stroke="{colour}" shape-rendering="crispEdges" d="{path}"/>"#
            ));
        }
    }

    /// Adds the legend and the footnote. `key` draws an entry's sample round a point.
    fn finish<T>(
        &self,
        mut svg: Svg,
        title: &str,
        legend: &[(T, String)],
        key: impl Fn(&mut Svg, &T, [f64; 2]),
        footnote: Option<String>,
    ) -> String {
        let [right, bottom] = self.place([1.0, 0.0]);
        let mut size = [right + 40.0, (bottom + 64.0).max(TOP + 24.0 * legend.len() as f64 + 20.0)];
        for (index, (entry, meaning)) in legend.iter().enumerate() {
            let y = TOP + 10.0 + 24.0 * index as f64;
            key(&mut svg, entry, [right + 30.0, y]);
            svg.text([right + 46.0, y], TEXT_SIZE, "", meaning);
            size[0] = size[0].max(right + 56.0 + text_width(meaning, TEXT_SIZE));
        }
        if let Some(note) = footnote {
            svg.text([20.0, size[1] + 4.0], 12.0, r##"fill="#555""##, &note);
            size = [size[0].max(text_width(&note, 12.0)), size[1] + 24.0];
        }
        svg.finish(&clip(title, 72), size)
    }
}

fn numbered(scale: Scale, most: usize, fraction: impl Fn(i64) -> f64) -> Vec<(f64, String)> {
    scale.ticks(most).into_iter().map(|tick| (fraction(tick), tick.to_string())).collect()
}

fn colour_of(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::P) => ORANGE,
        Some(Outcome::D) => GREY,
        _ => BLUE,
    }
}

/// A P-position is a square, and anything else a disc.
fn marker(svg: &mut Svg, outcome: Option<Outcome>, [x, y]: [f64; 2], radius: f64) {
    let fill = format!(r#"fill="{}""#, colour_of(outcome));
    match outcome {
        Some(Outcome::P) => svg.rectangle([x - radius, y - radius], [2.0 * radius; 2], &fill),
        _ => svg.add(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {fill}/>"#)),
    }
}

pub fn scatter(plot: &Plot) -> String {
    let (across, up) = (plot.axis(0), plot.heights());
    // The points keep clear of the axes.
    let inset = |scale: Scale, value: i64| 0.015 + 0.97 * scale.fraction(value);
    let ticks = up.ticks(10).into_iter().map(|tick| (inset(up, tick), plot.height_name(tick))).collect();
    let vertical = Axis { name: if plot.measure == Measure::Sg { "SG value" } else { plot.measure_name() }, ticks };
    let area = PlotArea::beside(&vertical, [720.0, if up.len() <= 3 { 160.0 } else { 340.0 }]);
    let mut svg = Svg::default();
    for (fraction, _) in &vertical.ticks {
        let [x, y] = area.place([0.0, *fraction]);
        svg.add(format!(r##"<path d="M{x} {y:.1}h{}" stroke="#e4e4e4"/>"##, area.size[0]));
    }
    let places = plot.points.iter().filter_map(|point| {
        plot.height(point).map(|height| (point.outcome, [inset(across, point.at[0]), inset(up, height)]))
    });
    let kinds = [None, Some(Outcome::N), Some(Outcome::D), Some(Outcome::P)];
    if plot.points.len() <= MOST_MARKERS {
        let radius = (340.0 / plot.points.len() as f64).clamp(2.0, 5.5);
        places.for_each(|(outcome, at)| marker(&mut svg, outcome, area.place(at), radius));
    } else {
        let [columns, rows] = area.size.map(|length| length as usize / 2);
        let mut cells = vec![0u8; columns * rows];
        for (outcome, [x, y]) in places {
            let kind = kinds.iter().position(|&kind| kind == outcome).unwrap_or(0);
            cells[(y * rows as f64) as usize * columns + (x * columns as f64) as usize] |= 1 << kind;
        }
        // A lone point must still be seen, so the fewer rows are in use, the thicker they are drawn.
        let thickness = (rows as f64 / up.len() as f64 / 2.0).clamp(1.0, 3.0);
        svg.add(format!(r#"<g stroke-width="{thickness:.1}" stroke-linecap="square">"#));
        for (kind, &outcome) in kinds.iter().enumerate() {
            let filled = |column: usize, row: usize| cells[row * columns + column] >> kind & 1 == 1;
            area.draw_cells(&mut svg, [columns, rows], colour_of(outcome), filled);
        }
        svg.add("</g>");
    }
    let ticks = numbered(across, (70 / (across.digits() + 2)).min(13), |tick| inset(across, tick));
    area.draw_axes(&mut svg, &Axis { name: &plot.variables[0], ticks }, &vertical);
    let is_drawn =
        |outcome: &Outcome| plot.points.iter().any(|at| at.outcome == Some(*outcome) && plot.height(at).is_some());
    let legend: Vec<_> =
        super::OUTCOMES.into_iter().filter(is_drawn).map(|it| (it, format!("{it}-position"))).collect();
    area.finish(svg, &plot.title, &legend, |svg, &outcome, at| marker(svg, Some(outcome), at, 5.5), plot.left_out())
}

pub fn heat_map(plot: &Plot) -> String {
    let map = HeatMap::new(plot, [MOST_HEAT_CELLS; 2], BLUES.len());
    let counts = map.axes.map(|axis| axis.count);
    // Cells are square unless that would make the picture a sliver.
    let side = (560 / counts[0].max(counts[1])).min(44);
    let cell = counts.map(|count| side.max((120 / count).min(24)) as f64);
    let size = [0, 1].map(|axis| cell[axis] * counts[axis] as f64);
    let [across, vertical] = [0, 1].map(|axis| {
        let blocks = map.axes[axis];
        let spacing = if axis == 0 { 9 * blocks.scale.digits() + 8 } else { 24 };
        let most = (size[axis] as usize / spacing).min(if counts[axis] <= 21 { 21 } else { 12 });
        Axis { name: &plot.variables[axis], ticks: numbered(blocks.scale, most, |tick| blocks.fraction(tick)) }
    });
    let (area, mut svg) = (PlotArea::beside(&vertical, size), Svg::default());
    let colour = |shade: Shade| match shade {
        Shade::Outcome(Outcome::N) if plot.measure == Measure::Sg => "#d9d9d9",
        Shade::Outcome(Outcome::N) => BLUES[1],
        Shade::Outcome(outcome) => colour_of(Some(outcome)),
        Shade::Level(level) => map.on_ramp(&BLUES, level),
    };
    let legend = map.legend(plot);
    for &(shade, _) in &legend {
        area.draw_cells(&mut svg, counts, colour(shade), |column, row| map.row(row)[column] == Some(shade));
    }
    let has_room = side >= 24 && map.axes.iter().all(|axis| axis.size == 1);
    if has_room && plot.measure != Measure::Bool && text_width("0", 12.0) * map.levels.scale.digits() as f64 <= cell[0]
    {
        for point in &plot.points {
            let [column, row] = [0, 1].map(|axis| map.axes[axis].index(point.at[axis]));
            let is_dark =
                map.row(row)[column].is_some_and(|shade| [ORANGE, BLUES[6], BLUES[7]].contains(&colour(shade)));
            let attributes = if is_dark { format!(r##"{MIDDLE} fill="#fff""##) } else { MIDDLE.to_owned() };
            let text = point.value.map(|value| value.to_string()).or(point.outcome.map(|outcome| outcome.to_string()));
            let at = area.place([0, 1].map(|axis| map.axes[axis].fraction(point.at[axis])));
            svg.text(at, 12.0, &attributes, &text.unwrap_or_default());
        }
    }
    area.draw_axes(&mut svg, &across, &vertical);
    let key = |svg: &mut Svg, &shade: &Shade, [x, y]: [f64; 2]| {
        svg.rectangle([x - 8.0, y - 8.0], [16.0; 2], &format!(r##"fill="{}" stroke="#bbb""##, colour(shade)));
    };
    area.finish(svg, &plot.title, &legend, key, map.footnote(plot))
}
