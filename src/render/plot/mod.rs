//! `plot`: values against one variable, or a heat map for two.

mod heat;
mod scale;
mod svg;
mod terminal;

use super::json::{Object, array, object, texts};
use super::page::Page;
use super::{Export, Format, Render};
use crate::report::{Measure, Plot, Point};
use crate::value::Outcome;
use scale::Scale;

impl Render for Plot {
    fn json(&self) -> Object<'_> {
        let ranges = (0..self.variables.len()).map(|axis| self.axis(axis));
        object! {
            "kind": "plot",
            "variables": texts(&self.variables),
            "ranges": array(ranges.map(|range| [range.low, range.high].into())),
            "of": self.measure_name(),
            "points": self.points.len(),
        }
    }

    fn text(&self, page: &mut Page) {
        if self.variables.len() == 1 { terminal::scatter(self, page) } else { terminal::heat_map(self, page) }
    }
}

impl Export for Plot {
    const FORMATS: &[Format<Plot>] = &[Format { ending: "svg", write: |plot, _| Ok(plot.svg()) }];
}

/// Outcomes from the bottom of a plot to its top.
const OUTCOMES: [Outcome; 3] = [Outcome::P, Outcome::N, Outcome::D];

impl Plot {
    fn svg(&self) -> String {
        if self.variables.len() == 1 { svg::scatter(self) } else { svg::heat_map(self) }
    }

    fn axis(&self, axis: usize) -> Scale {
        Scale::over(self.points.iter().map(|point| point.at[axis]))
    }

    fn measure_name(&self) -> &'static str {
        match self.measure {
            Measure::Sg | Measure::MisereSg => "sg",
            Measure::Outcome => "outcome",
            Measure::Int | Measure::Bool => "value",
        }
    }

    /// How high a point stands; `None` for a position without the SG value that the others have.
    fn height(&self, point: &Point) -> Option<i64> {
        match self.measure {
            Measure::Outcome => OUTCOMES.iter().position(|&outcome| point.outcome == Some(outcome)).map(|at| at as i64),
            _ => point.value,
        }
    }

    fn heights(&self) -> Scale {
        let always = if matches!(self.measure, Measure::Outcome | Measure::Bool) { 0..2 } else { 0..0 };
        Scale::over(self.points.iter().filter_map(|point| self.height(point)).chain(always))
    }

    fn height_name(&self, height: i64) -> String {
        match self.measure {
            Measure::Outcome => OUTCOMES[height as usize].to_string(),
            Measure::Bool => (height != 0).to_string(),
            _ => height.to_string(),
        }
    }

    fn left_out(&self) -> Option<String> {
        let count = self.points.iter().filter(|point| self.height(point).is_none()).count();
        (count > 0).then(|| format!("Left out: {} with no SG value.", super::layout::counted(count as u64, "position")))
    }
}
