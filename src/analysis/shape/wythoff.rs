//! Recognises Wythoff's game: take any number from one of two heaps, or the same number from both.

use super::Reading;
use crate::analysis::{Linear, System, Unknown};
use crate::ir::{Game, Program};

/// If the rules are Wythoff's, the size of heap up to which they cannot overflow.
pub fn safe_size(program: &Program, game: &Game) -> Option<i64> {
    let fields = [0, 1].map(|heap| (heap, Unknown::Field(heap)));
    let heaps = System(fields.map(|field| field.1.into()).to_vec());
    let kinds = [[true, false], [false, true], [true, true]].map(|marked| taking_from(marked).and(&heaps));
    let (mut found, mut safe_size) = ([false; 3], i64::MAX);
    for rule in &game.rules {
        let reading = Reading::of(program, game, &fields, (rule, 0), 0).0.filter(|reading| reading.steps.is_empty())?;
        safe_size = safe_size.min(reading.safe_size(false));
        for mut case in reading.cases {
            (case.fields.len() == 2).then(|| case.solve_for_pieces(reading.binders.len()))??;
            let moves = case.system.and(&heaps);
            let index = kinds.iter().position(|kind| moves.implies(kind))?;
            found[index] |= kinds[index].implies(&moves);
        }
    }
    (found == [true; 3]).then_some(safe_size)
}

/// The moves that take the same number from the marked heaps, and nothing from the other.
fn taking_from(marked: [bool; 2]) -> System {
    let taken = |heap| Linear::from(Unknown::Field(heap)) - Unknown::Piece(heap);
    let amount = taken(usize::from(!marked[0]));
    let mut system = System(vec![&amount - 1, Unknown::Piece(0).into(), Unknown::Piece(1).into()]);
    for (heap, is_marked) in marked.into_iter().enumerate() {
        system.require_zero(if is_marked { taken(heap) - &amount } else { taken(heap) });
    }
    system
}
