//! The search of sums that hold a wild game. It stops at tame sums, whose values follow from Nim.

use super::algebra::Algebra;
use super::mex;
use super::sums::{Form, Step, Temper};
use crate::budget::Budget;
use crate::error::Result;

const UNKNOWN: u32 = u32::MAX;

/// A number for each sum without its star. Adding the star flips the number's low bit.
#[derive(Default)]
pub struct Memo(Vec<u32>);

impl Memo {
    fn get(&self, form: Form) -> Option<u32> {
        self.0.get(form.sum()).filter(|&&number| number != UNKNOWN).map(|number| number ^ form.star())
    }

    fn set(&mut self, form: Form, number: u32) {
        if self.0.len() <= form.sum() {
            self.0.resize(form.sum() + 1, UNKNOWN);
        }
        self.0[form.sum()] = number ^ form.star();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// The misère value.
    Value,
    /// The number of the genus sequence.
    Genus,
}

/// A move that the search for an outcome has yet to try.
#[derive(Clone, Copy)]
struct Candidate {
    /// The most promising is the least.
    rank: (u32, u16),
    /// `None` takes the star.
    step: Option<Step>,
}

impl Algebra {
    #[inline]
    fn measured(&mut self, form: Form, measure: Measure) -> Option<u32> {
        self.memos[measure as usize].get(form).or_else(|| {
            let traits = self.sums.traits(form);
            let number = match measure {
                _ if traits.temper == Temper::Wild => self.measure_by_quotient(form, measure)?,
                Measure::Value => traits.tame_value()?,
                Measure::Genus => self.sequences.of_tame(traits),
            };
            self.memos[measure as usize].set(form, number);
            Some(number)
        })
    }

    /// Gives up, keeping what it has learnt, when `work` moves have been tried.
    pub fn search_measure(
        &mut self,
        form: Form,
        measure: Measure,
        mut work: u64,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        if let Some(known) = self.measured(form, measure) {
            return Ok(Some(known));
        }
        // The sums being searched, each with its next move and where its options' numbers start.
        let mut stack = vec![(form, Step::default(), 0)];
        let mut numbers = Vec::new();
        while let Some((form, next, start)) = stack.last_mut() {
            let Some(step) = self.sums.step_from(*form, *next) else {
                let options = &mut numbers[*start..];
                let number = match measure {
                    Measure::Value => mex(options.iter().copied()),
                    Measure::Genus => self.sequences.after_options(options),
                };
                self.memos[measure as usize].set(form.without_star(), number);
                numbers.truncate(*start);
                numbers.push(number ^ form.star());
                stack.pop();
                continue;
            };
            if work == 0 {
                return Ok(None);
            }
            work -= 1;
            next.option = step.option + 1;
            next.term = step.term;
            let option = self.sums.after(form.without_star(), step, budget)?;
            match self.measured(option, measure) {
                Some(number) => numbers.push(number),
                None => stack.push((option, Step::default(), numbers.len())),
            }
        }
        Ok(numbers.pop())
    }

    #[inline]
    fn known_lost(&mut self, form: Form) -> Option<bool> {
        let won = || self.won.get(form.sum()).is_some_and(|stars| stars >> form.star() & 1 == 1);
        if won() {
            return Some(false);
        }
        let by_quotient = self.outcomes.element(form, &self.sums).map(|element| self.outcomes.monoid.is_lost(element));
        by_quotient.or_else(|| self.measured(form, Measure::Value).map(|value| value == 0))
    }

    fn mark_won(&mut self, form: Form) {
        if self.won.len() <= form.sum() {
            self.won.resize(self.sums.count(), 0);
        }
        self.won[form.sum()] |= 1 << form.star();
    }

    /// Adds the moves of `form` whose result is unknown, the most promising last, or finds one that is known to win.
    fn list_candidates(&mut self, form: Form, candidates: &mut Vec<Candidate>, budget: &Budget) -> Result<bool> {
        let start = candidates.len();
        if form.star() == 1 {
            let traits = self.sums.traits(form.without_star());
            candidates.push(Candidate { rank: (traits.normal.min(2), traits.depth), step: None });
        }
        let mut next = Step::default();
        while let Some(step) = self.sums.step_from(form, next) {
            budget.spend(1)?;
            next = Step { option: step.option + 1, ..step };
            // Most lost positions are lost under normal play too, and nearly all the others have normal value 1.
            let (normal, depth) = self.sums.estimate(form, step);
            let known = if normal < 2 { self.sums.known_after(form, step)? } else { None };
            match known.and_then(|option| self.known_lost(option)) {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => candidates.push(Candidate { rank: (normal.min(2), depth), step: Some(step) }),
            }
        }
        candidates[start..].sort_unstable_by_key(|candidate| std::cmp::Reverse(candidate.rank));
        Ok(false)
    }

    /// Whether the player to move loses. Gives up, keeping what it has learnt, when `work` moves have been listed.
    pub fn search_outcome(&mut self, root: Form, mut work: u64, budget: &Budget) -> Result<Option<bool>> {
        // The sums being searched, each with where its candidates start.
        let mut stack: Vec<(Form, usize)> = Vec::new();
        let mut candidates = Vec::new();
        let mut form = root;
        loop {
            let mut found_win = match self.known_lost(form) {
                Some(lost) => lost,
                None if work == 0 => return Ok(None),
                None => {
                    let start = candidates.len();
                    stack.push((form, start));
                    let found_win = self.list_candidates(form, &mut candidates, budget)?;
                    work = work.saturating_sub((candidates.len() - start) as u64 + 1);
                    found_win
                }
            };
            form = loop {
                let Some(&(top, start)) = stack.last() else { return Ok(Some(found_win)) };
                if found_win {
                    self.mark_won(top);
                    candidates.truncate(start);
                } else if candidates.len() == start {
                    self.memos[Measure::Value as usize].set(top, 0);
                } else if let Some(step) = candidates.pop().and_then(|candidate| candidate.step) {
                    break self.sums.after(top, step, budget)?;
                } else {
                    break top.without_star();
                }
                stack.pop();
                found_win = !found_win;
            };
        }
    }
}
