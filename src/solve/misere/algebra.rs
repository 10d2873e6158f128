//! Outcomes, values and genera of misère sums. Search and quotients take turns, each with more work than before, so
//! an answer costs a small multiple of what the better method needs.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::allowance::{Allowance, Halt};
use super::genus::Sequences;
use super::monoid::Element;
use super::quotient::Quotient;
use super::search::{Measure, Memo};
use super::sums::{Form, Sums};
use crate::budget::Budget;
use crate::error::Result;

/// The moves that a search may try before a quotient gets a turn.
const FIRST_TURN: u64 = 1 << 14;

/// A quotient that takes more work than this is probably infinite.
const LAST_TURN: u64 = 1 << 24;

/// Values are read off a quotient only below this.
const MOST_NIM_HEAPS: u32 = 64;

#[derive(Default)]
pub struct Algebra {
    pub sums: Sums,
    pub(super) by_options: FxHashMap<Rc<[Form]>, Form>,
    /// By [`Measure`].
    pub(super) memos: [Memo; 2],
    /// For each sum, bit s says that it is won with s stars.
    pub(super) won: Vec<u8>,
    pub(super) sequences: Sequences,
    pub(super) outcomes: Quotient,
    /// A second quotient, which holds Nim heaps too: G has value k when G + Nim(k) is lost.
    pub(super) values: Quotient,
    nim_heaps: Vec<Form>,
}

impl Algebra {
    pub fn is_lost(&mut self, form: Form, budget: &Budget) -> Result<bool> {
        self.take_turns(
            budget,
            |algebra, work| algebra.search_outcome(form, work, budget),
            |algebra, work, last| algebra.outcomes.cover(&[form], &algebra.sums, work, last),
        )
    }

    /// A tame sum is not built, for it may be long.
    pub fn is_sum_lost(&mut self, [a, b]: [Form; 2], budget: &Budget) -> Result<bool> {
        if let Some(value) = self.sums.traits(a).plus(self.sums.traits(b)).tame_value() {
            return Ok(value == 0);
        }
        let sum = self.sums.add(&[a, b], budget)?;
        self.is_lost(sum, budget)
    }

    /// The elements of these games in one quotient, if there is one within reach.
    pub fn elements(&mut self, forms: &[Form], budget: &Budget) -> Result<Option<Vec<Element>>> {
        match self.outcomes.cover(forms, &self.sums, &Allowance::new(LAST_TURN, budget), true) {
            Err(Halt::Failed(error)) => Err(error),
            _ => Ok(forms.iter().map(|&form| self.outcomes.element(form, &self.sums)).collect()),
        }
    }

    pub fn value(&mut self, form: Form, budget: &Budget) -> Result<u32> {
        self.measure(form, Measure::Value, budget)
    }

    pub fn genus(&mut self, form: Form, budget: &Budget) -> Result<String> {
        let number = self.measure(form, Measure::Genus, budget)?;
        Ok(self.sequences.text(self.sums.traits(form).normal, number))
    }

    fn measure(&mut self, form: Form, measure: Measure, budget: &Budget) -> Result<u32> {
        self.take_turns(
            budget,
            |algebra, work| algebra.search_measure(form, measure, work, budget),
            |algebra, work, last| {
                let roots = [form, algebra.largest_nim_heap(form, budget).map_err(Halt::Failed)?];
                algebra.values.cover(&roots, &algebra.sums, work, last)
            },
        )
    }

    fn take_turns<T>(
        &mut self,
        budget: &Budget,
        search: impl Fn(&mut Algebra, u64) -> Result<Option<T>>,
        cover: impl Fn(&mut Algebra, &Allowance, bool) -> Result<(), Halt>,
    ) -> Result<T> {
        let mut work = FIRST_TURN;
        loop {
            if let Some(answer) = search(self, work)? {
                return Ok(answer);
            }
            work = match cover(self, &Allowance::new(work, budget), work >= LAST_TURN) {
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::OutOfSteps) => work.saturating_mul(2),
                Ok(()) | Err(Halt::Hopeless) => u64::MAX,
            };
        }
    }

    /// Lists the Nim heaps below the power of two that bounds the normal values in reach of `form`.
    pub(super) fn largest_nim_heap(&mut self, form: Form, budget: &Budget) -> Result<Form> {
        let atoms = Quotient::reachable(&[form], &self.sums, |_| false);
        let bits = atoms.iter().fold(3, |bits, &atom| bits | self.sums.atoms[atom as usize].traits.normal);
        let count = (bits.min(MOST_NIM_HEAPS - 1) + 1).next_power_of_two() as usize;
        while self.nim_heaps.len() < count {
            let heap = self.with_options(&mut self.nim_heaps.clone(), budget)?;
            self.nim_heaps.push(heap);
        }
        Ok(self.nim_heaps[count - 1])
    }

    fn value_of_element(&self, element: Element) -> Option<u32> {
        let monoid = &self.values.monoid;
        let mut heaps = self.nim_heaps.iter().map_while(|&heap| self.values.element(heap, &self.sums));
        heaps.position(|heap| monoid.is_lost(monoid.product(element, heap))).map(|value| value as u32)
    }

    #[inline]
    pub(super) fn measure_by_quotient(&mut self, form: Form, measure: Measure) -> Option<u32> {
        let mut element = self.values.element(form, &self.sums)?;
        if measure == Measure::Value {
            return self.value_of_element(element);
        }
        let two = self.values.element(*self.nim_heaps.get(2)?, &self.sums)?;
        let mut met = Vec::new();
        while !met.contains(&element) {
            met.push(element);
            element = self.values.monoid.product(element, two);
        }
        // Every genus ends with period 2, so the cycle of elements shows that ending.
        met.push(element);
        let sequence = met.into_iter().map(|element| self.value_of_element(element)).collect::<Option<_>>()?;
        Some(self.sequences.number(sequence))
    }
}
