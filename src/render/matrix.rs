//! The solution of a matrix game.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::json::{Json, Object, array, object, objects, text, texts};
use super::layout::{clip, counted, grouped, joined, listed, widest, width};
use super::page::Page;
use super::{Ink, Render};
use crate::matrix::{Cell, Dominated, Equilibrium, Solution};

const PLAYERS: [&str; 2] = ["row", "column"];
const MARGIN: usize = 16;
const EQUILIBRIA_SHOWN: usize = 40;

impl Render for Solution {
    fn json(&self) -> Object<'_> {
        let equilibria = self.equilibria.iter().map(|Equilibrium { mixes: [row, column], payoffs }| {
            object! {"row": texts(row), "column": texts(column), "payoffs": texts(payoffs)}
        });
        let dominated = self.dominated.iter().map(|found| {
            let names = &self.strategies[found.player];
            let (player, by) = (PLAYERS[found.player], found.by.map(|by| &*names[by]));
            object! {"player": player, "strategy": text(&names[found.strategy]), "by": by, "strictly": found.strictly}
        });
        let names = |[row, column]: [usize; 2]| texts([&self.strategies[0][row], &self.strategies[1][column]]);
        let cells = |test: fn(&Cell) -> bool| array(self.cells_where(test).map(names));
        let best_replies =
            object! {"row": cells(|cell| cell.best_reply[0]), "column": cells(|cell| cell.best_reply[1])};
        object! {
            "kind": "matrix",
            "name": text(&self.name),
            "rows": texts(&self.strategies[0]),
            "columns": texts(&self.strategies[1]),
            "equilibria": objects(equilibria),
            "degenerate": self.degenerate,
            "dominated": objects(dominated),
            "best_replies": Json::Object(best_replies),
            "pareto_optimal": cells(|cell| cell.pareto_optimal),
            "zero_sum": self.is_zero_sum(),
            "value": self.value().filter(|_| self.is_zero_sum()).map(ToString::to_string),
        }
    }

    fn text(&self, page: &mut Page) {
        let style = page.style;
        let name = style.paint(Ink::Strong, &self.name);
        page.say(format!("{name}: payoffs are (row, column), and * marks a best reply."));
        self.payoff_table(page);
        page.line("");
        for (index, sentence) in self.dominance().iter().enumerate() {
            page.indented(&style.title(if index == 0 { "Dominated" } else { "" }, MARGIN), sentence);
        }
        let optimal = self.cells_where(|cell| cell.pareto_optimal).map(|at| self.cell_name(at));
        let optimal = if self.constant_sum.is_some() { vec!["every cell".to_owned()] } else { listed(optimal) };
        page.list(&style.title("Pareto-optimal", MARGIN), optimal);
        page.indented(&style.title("Zero-sum", MARGIN), self.sum_in_words());
        page.line("");
        self.list_equilibria(page);
    }
}

impl Solution {
    fn is_zero_sum(&self) -> bool {
        self.constant_sum.as_ref().is_some_and(Zero::is_zero)
    }

    /// With a constant sum, every equilibrium gives the row player the same.
    fn value(&self) -> Option<&BigRational> {
        self.constant_sum.as_ref().and(self.equilibria.first()).map(|found| &found.payoffs[0])
    }

    fn strategy(&self, player: usize, index: usize) -> String {
        clip(&self.strategies[player][index], 24)
    }

    fn cell_name(&self, [row, column]: [usize; 2]) -> String {
        format!("({}, {})", self.strategy(0, row), self.strategy(1, column))
    }

    fn cells_where(&self, test: fn(&Cell) -> bool) -> impl Iterator<Item = [usize; 2]> {
        let places = (0..self.cells.len()).flat_map(|row| (0..self.cells[row].len()).map(move |column| [row, column]));
        places.filter(move |&[row, column]| test(&self.cells[row][column]))
    }

    /// Where the width runs out, the columns go on in a band below.
    fn payoff_table(&self, page: &mut Page) {
        let style = page.style;
        let payoff = |cell: &Cell, player: usize| match cell.best_reply[player] {
            true => style.paint(Ink::Winning, format!("{}*", cell.payoffs[player])),
            false => cell.payoffs[player].to_string(),
        };
        // Row 0 and column 0 hold the names.
        let entry = |row: usize, column: usize| match (row.checked_sub(1), column.checked_sub(1)) {
            (None, None) => String::new(),
            (Some(row), None) => self.strategy(0, row),
            (None, Some(column)) => format!(" {}", self.strategy(1, column)),
            (Some(row), Some(column)) => {
                format!(" ({}, {})", payoff(&self.cells[row][column], 0), payoff(&self.cells[row][column], 1))
            }
        };
        let rows = 0..=self.cells.len();
        let needed = |column| widest(rows.clone().map(|row| entry(row, column))) + 2;
        let mut columns = (1..=self.strategies[1].len()).peekable();
        while let Some(first) = columns.next() {
            let (mut band, mut used) = (vec![0, first], needed(0) + needed(first));
            while let Some(column) = columns.next_if(|&column| used + needed(column) <= style.width) {
                used += needed(column);
                band.push(column);
            }
            page.line("");
            page.rows("  ", rows.clone().map(|row| Vec::from_iter(band.iter().map(|&at| entry(row, at)))), &[]);
        }
    }

    fn dominance(&self) -> Vec<String> {
        let sentence = |found: &Dominated| {
            let how = if found.strictly { "strictly" } else { "weakly" };
            let by = found.by.map_or("a mix of the others".to_owned(), |by| self.strategy(found.player, by));
            format!("{} {}, {how} by {by}", PLAYERS[found.player], self.strategy(found.player, found.strategy))
        };
        let mut sentences: Vec<String> = self.dominated.iter().map(sentence).collect();
        let struck_out = (0..2).any(|player| self.survivors[player].len() < self.strategies[player].len());
        if sentences.is_empty() {
            sentences.push("none".to_owned());
        } else if struck_out {
            let left = |player: usize| {
                let names = self.survivors[player].iter().map(|&index| self.strategy(player, index));
                let plural = if self.survivors[player].len() == 1 { "" } else { "s" };
                format!("{}{plural} {}", PLAYERS[player], joined(names, ", "))
            };
            let [rows, columns] = [0, 1].map(left);
            sentences.push(format!("Striking out the strictly dominated, in turn, leaves {rows} and {columns}."));
        }
        sentences
    }

    fn sum_in_words(&self) -> String {
        match (&self.constant_sum, self.value()) {
            (Some(sum), Some(value)) if sum.is_zero() => format!("yes; the value to the row player is {value}"),
            (Some(sum), Some(value)) => {
                format!("no, but every cell adds up to {sum}; the value to the row player is {value}")
            }
            _ => "no".to_owned(),
        }
    }

    fn list_equilibria(&self, page: &mut Page) {
        let count = self.equilibria.len();
        let extreme = if self.degenerate { "extreme " } else { "" };
        let noun = if count == 1 { "equilibrium" } else { "equilibria" };
        page.line(page.style.paint(Ink::Strong, format!("{} {extreme}Nash {noun}", grouped(count as u64))));
        for found in self.equilibria.iter().take(EQUILIBRIA_SHOWN) {
            let mix = |player: usize| {
                let used = found.mixes[player].iter().enumerate().filter(|(_, share)| !share.is_zero());
                let term = |(index, share): (usize, &BigRational)| match share.is_one() {
                    true => self.strategy(player, index),
                    false => format!("{share} {}", self.strategy(player, index)),
                };
                used.map(term).collect::<Vec<_>>()
            };
            let payoffs = format!("payoffs ({})", joined(&found.payoffs, ", "));
            let pure = format!("  pure   ({}, {}), {payoffs}", mix(0).concat(), mix(1).concat());
            if found.strategies_used() == 2 && width(&pure) <= page.style.width {
                page.line(pure);
                continue;
            }
            let kind = if found.strategies_used() == 2 { "pure " } else { "mixed" };
            page.list(&format!("  {kind}  row     "), listed(mix(0)));
            page.list("         column  ", listed(mix(1)));
            page.indented("         ", payoffs);
        }
        if count > EQUILIBRIA_SHOWN {
            page.line(format!("  and {}; --json lists them all", counted((count - EQUILIBRIA_SHOWN) as u64, "other")));
        }
        if self.degenerate {
            let rest = match self.infinitely_many {
                true => {
                    "It has infinitely many equilibria; the others lie between extreme ones that share a strategy or \
                     a mix."
                }
                false => "Even so, it has no other equilibrium.",
            };
            page.say(format!("The game is degenerate: it has ties among best replies. {rest}"));
        }
    }
}
