//! What misère theory needs to know of a game on one heap.

use super::{Heaps, Period, lone_field, periodicity};
use crate::analysis::shape::moves::Leaves;
use crate::error::Result;
use crate::eval::Rules;
use crate::value::Part;

/// No search gets through this many positions.
const COUNTLESS: i64 = 1_000_000_000;

impl Heaps {
    /// Whether the part's field counts the counters of a heap, in a game where a long enough repeat proves a period.
    pub fn may_repeat(&mut self, rules: &Rules, part: &Part) -> Result<bool> {
        let Some((heap, _)) = self.game(rules, part.game()).heap(rules, &part.instance)? else { return Ok(false) };
        let counts_counters = |field| field > 0 && heap.counters(field) == Some(field);
        Ok(heap.is_provable() && !heap.game.scale.upward && lone_field(part).is_some_and(counts_counters))
    }

    /// The period that these elements of a monoid prove, for the heaps 0, 1, 2, ... of a game that `may_repeat`. The
    /// proof pairs the options of two heaps, so it serves any commutative product as it serves XOR.
    pub fn period_of_elements(&mut self, rules: &Rules, part: &Part, elements: &[u16]) -> Result<Option<Period>> {
        let Some((heap, _)) = self.game(rules, part.game()).heap(rules, &part.instance)? else { return Ok(None) };
        periodicity::proved(&heap.game.moves, elements, &rules.world.budget)
    }

    /// Whether the part surely reaches more heaps than a search could visit.
    pub fn is_countless(&mut self, rules: &Rules, part: &Part) -> Result<bool> {
        let Some(field) = lone_field(part).filter(|&field| field > COUNTLESS) else { return Ok(false) };
        let Some((heap, _)) = self.game(rules, part.game()).heap(rules, &part.instance)? else { return Ok(false) };
        let Some(counters) = heap.counters(field) else { return Ok(false) };
        let is_ordinary = heap.game.moves.classes.iter().all(|class| class.heaps.first < counters / 2)
            && heap.game.moves.largest_least() < counters / 4;
        let mut lasting = heap.game.moves.lasting().filter(|class| class.leaves != Leaves::Nothing);
        Ok(is_ordinary && lasting.any(|class| class.take.first < counters / COUNTLESS))
    }
}
