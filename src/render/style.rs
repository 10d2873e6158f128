//! What the terminal can show. Colour only ever repeats what the text already says.

use std::fmt::Display;

use anstyle::AnsiColor::{Cyan, Magenta, Yellow};

use super::layout::{Align, pad};
use crate::value::Outcome;

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub width: usize,
    pub colour: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style { width: 80, colour: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Plain,
    /// The answer itself.
    Strong,
    /// Headings, axes and asides.
    Faint,
    /// A P-position: rare, so it is the loudest.
    Losing,
    /// An N-position or a winning move.
    Winning,
    Drawn,
}

impl Ink {
    pub fn of(outcome: Outcome) -> Ink {
        match outcome {
            Outcome::P => Ink::Losing,
            Outcome::N => Ink::Winning,
            Outcome::D => Ink::Drawn,
        }
    }
}

impl Style {
    pub fn paint(self, ink: Ink, text: impl Display) -> String {
        // No red against green, which many readers cannot tell apart.
        let codes = match if self.colour { ink } else { Ink::Plain } {
            Ink::Plain => return text.to_string(),
            Ink::Strong => anstyle::Style::new().bold(),
            Ink::Faint => anstyle::Style::new().dimmed(),
            Ink::Losing => Yellow.on_default().bold(),
            Ink::Winning => Cyan.on_default(),
            Ink::Drawn => Magenta.on_default(),
        };
        format!("{codes}{text}{codes:#}")
    }

    pub fn title(self, title: &str, margin: usize) -> String {
        pad(&self.paint(Ink::Faint, title), margin, Align::Left)
    }

    /// The letter P, N or D in its colour.
    pub fn outcome(self, outcome: Outcome) -> String {
        self.paint(Ink::of(outcome), outcome)
    }
}
