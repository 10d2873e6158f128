//! Every way to an answer that is not the general search: formulas, theorems, kernels and native code.
//! None is reached under `--plain`, and the callers have seen that no ending holds.

use std::rc::Rc;

use super::{Basis, Mode, Solver, Worth};
use crate::error::Result;
use crate::eval::code_of;
use crate::ir::Query;
use crate::native::Asked;
use crate::value::{Instance, Outcome, Part};

impl Solver {
    /// The SG value of a part by a formula, a theorem or a heap kernel, which also say that it is not decided. No
    /// search is needed, so the part may be huge.
    pub(super) fn claimed_value(&mut self, part: &Part) -> Result<Option<i64>> {
        if self.mode == Mode::Fast
            && let Some(value) = self.rules.formula_sg(part)?
        {
            self.rest_on(Basis::Formula);
            return Ok(Some(value));
        }
        self.heap_value(part)
    }

    /// The worth of a part by a faster search than the general one.
    pub(super) fn accelerated_worth(&mut self, part: &Part) -> Result<Option<Worth>> {
        self.native_worth(part)
    }

    /// The outcome of a part that is the whole position.
    pub(super) fn lone_outcome(&mut self, part: &Part, misere: bool) -> Result<Option<Outcome>> {
        if self.mode == Mode::Fast
            && part.instance.signature.misere == misere
            && let Some(wins) = self.rules.formula_wins(part)?
        {
            self.rest_on(Basis::Formula);
            return Ok(Some(if wins { Outcome::N } else { Outcome::P }));
        }
        if !misere && let Some(outcome) = self.heap_outcome(part)? {
            return Ok(Some(outcome));
        }
        self.native_outcome(part, misere)
    }

    /// See [`Effects::quick_query`](crate::eval::Effects::quick_query). Here an ending may hold.
    #[inline(always)]
    pub fn quick_query(&mut self, query: Query, instance: &Rc<Instance>, fields: &[i64]) -> Result<Option<i64>> {
        if self.ledger.is_some() {
            let counts = |answer: &Result<Option<i64>>| !matches!(answer, Ok(None));
            return self.measured(instance.game(), counts, |this| this.quick_answer(query, instance, fields));
        }
        self.quick_answer(query, instance, fields)
    }

    #[inline(always)]
    fn quick_answer(&mut self, query: Query, instance: &Rc<Instance>, fields: &[i64]) -> Result<Option<i64>> {
        match self.quick_heap_query(query, instance, fields)? {
            None => self.quick_native_query((query, instance.signature.misere), instance, (fields, &[])),
            answer => Ok(answer),
        }
    }

    /// See [`Oracle::answer`](crate::native::Oracle::answer).
    pub fn coded_answer(&mut self, asked: &Asked, coordinates: &[i64]) -> Result<i64> {
        let quick = match asked {
            _ if is_plain(asked) => self.quick_query(asked.query, &asked.instance, coordinates)?,
            _ if self.ledger.is_some() => None,
            _ => {
                self.quick_native_query((asked.query, asked.misere), &asked.instance, (coordinates, &asked.lengths))?
            }
        };
        quick.map_or_else(|| self.answer(asked.query, &asked.position(&self.rules, coordinates)).map(code_of), Ok)
    }

    /// See [`Oracle::answers_after`](crate::native::Oracle::answers_after). `--stats` counts each query, so it gets
    /// none.
    pub fn answers_after(&mut self, asked: &Asked, first: &[i64], steps: &[i64], answers: &mut [i64]) -> Result<usize> {
        match (first, steps) {
            _ if self.ledger.is_some() => Ok(0),
            (&[first], &[step])
                if is_plain(asked)
                    && let count @ 1.. = self.heap_answers_after(asked, first, step, answers) =>
            {
                Ok(count)
            }
            _ => self.native_answers_after(asked, [first, steps], answers),
        }
    }
}

/// Whether it is of the kind that `quick_query` takes.
fn is_plain(asked: &Asked) -> bool {
    matches!(asked.query, Query::Sg | Query::Wins | Query::Outcome)
        && asked.misere == asked.instance.signature.misere
        && asked.lengths.is_empty()
}
