//! A plot of two variables, boiled down to a small grid of shades.

use super::scale::{Blocks, Scale};
use crate::report::{Measure, Plot};
use crate::value::Outcome;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shade {
    /// A P-position, or a position with no SG value.
    Outcome(Outcome),
    /// An index into `HeatMap::levels`.
    Level(usize),
}

pub struct HeatMap {
    pub axes: [Blocks; 2],
    pub levels: Blocks,
    /// Row by row from the bottom; `None` where the family has no member.
    cells: Vec<Option<Shade>>,
    /// Some blocks hold a P-position and are not marked, because there are so many.
    thinned: bool,
}

#[derive(Clone, Default)]
struct Counts {
    points: u64,
    outcomes: [u64; 3],
    values: u64,
    total: i128,
}

impl HeatMap {
    pub fn new(plot: &Plot, [columns, rows]: [usize; 2], levels: usize) -> HeatMap {
        let axes = [Blocks::new(plot.axis(0), columns), Blocks::new(plot.axis(1), rows)];
        let shaded = plot.points.iter().filter(|point| point.outcome != Some(Outcome::P));
        let levels = Blocks::new(Scale::over(shaded.filter_map(|point| point.value)), levels);
        let mut blocks = vec![Counts::default(); axes[0].count * axes[1].count];
        for point in &plot.points {
            let counts = &mut blocks[axes[1].index(point.at[1]) * axes[0].count + axes[0].index(point.at[0])];
            counts.points += 1;
            if let Some(outcome) = point.outcome {
                counts.outcomes[outcome as usize] += 1;
            }
            if let Some(value) = point.value.filter(|_| point.outcome != Some(Outcome::P)) {
                counts.values += 1;
                counts.total += i128::from(value);
            }
        }
        // Rare P-positions must survive the shrinking, and common ones must not flood the picture.
        let losses = |counts: &Counts| counts.outcomes[Outcome::P as usize];
        let all_losses: u64 = blocks.iter().map(losses).sum();
        let is_marked = |counts: &Counts| {
            losses(counts) > 0 && losses(counts) * plot.points.len() as u64 >= all_losses * counts.points
        };
        let shade = |counts: &Counts| match counts.values {
            _ if is_marked(counts) => Shade::Outcome(Outcome::P),
            0 if counts.outcomes[Outcome::D as usize] > counts.outcomes[Outcome::N as usize] => {
                Shade::Outcome(Outcome::D)
            }
            0 => Shade::Outcome(Outcome::N),
            count => Shade::Level(
                levels.index((2 * counts.total + i128::from(count)).div_euclid(2 * i128::from(count)) as i64),
            ),
        };
        let cells = blocks.iter().map(|counts| (counts.points > 0).then(|| shade(counts))).collect();
        let thinned = blocks.iter().any(|counts| losses(counts) > 0 && !is_marked(counts));
        HeatMap { axes, levels, cells, thinned }
    }

    pub fn row(&self, index: usize) -> &[Option<Shade>] {
        &self.cells[index * self.axes[0].count..][..self.axes[0].count]
    }

    /// The shades in use, each with its meaning.
    pub fn legend(&self, plot: &Plot) -> Vec<(Shade, String)> {
        let meaning = |shade: Shade| match (shade, plot.measure) {
            (Shade::Outcome(outcome @ (Outcome::N | Outcome::D)), Measure::Sg) => format!("{outcome}, no sg"),
            (Shade::Outcome(outcome), _) => format!("{outcome}-position"),
            (Shade::Level(level), measure) => {
                let (Scale { low, high }, sg) =
                    (self.levels.block(level), if measure == Measure::Sg { "sg " } else { "" });
                if low == high { format!("{sg}{}", plot.height_name(low)) } else { format!("{sg}{low}..{high}") }
            }
        };
        let used: std::collections::BTreeSet<Shade> = self.cells.iter().flatten().copied().collect();
        used.into_iter().map(|shade| (shade, meaning(shade))).collect()
    }

    /// What a cell means, when it is more than one point.
    pub fn footnote(&self, plot: &Plot) -> Option<String> {
        let rule = match (plot.measure, self.thinned) {
            (Measure::Int | Measure::Bool, _) => "their mean",
            (_, false) => "P if any of them is",
            (_, true) => "P where P-positions are denser than on average",
        };
        let [across, up] = self.axes.map(|axis| axis.size);
        (across > 1 || up > 1).then(|| format!("A cell stands for {across} by {up} points, and shows {rule}."))
    }

    /// Picks a level's entry from a ramp, using the whole ramp however few the levels are.
    pub fn on_ramp<T: Copy>(&self, ramp: &[T], level: usize) -> T {
        ramp[level * (ramp.len() - 1) / (self.levels.count - 1).max(1)]
    }
}
