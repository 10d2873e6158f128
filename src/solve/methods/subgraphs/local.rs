//! Games such as Node-Kayles, in which a move depends only on its own vertices and their neighbours.
//!
//! The moves of a subgraph are then those of the whole graph, cut down to it, and none can fail. So the search may skip
//! positions: it asks whether a piece has an option of some value, and stops at the first. It tries first the moves that
//! leave small pieces.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Shape, arguments, growth, is_slot, shape_of};
use crate::budget::Budget;
use crate::builtins::CollectionOp;
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::graph::masks::{Mask, MaskGraph, members};
use crate::ir::{Builtin, Clause, Expr, ExprKind, Pattern, Rule, Slot};

/// Whether a rule, whose last binder is what it deletes, speaks only of some vertices and their neighbours.
pub fn is_local(rule: &Rule) -> bool {
    fn is_vertex(expr: &Expr, bound: &[Slot]) -> bool {
        bound.iter().any(|&slot| is_slot(expr, slot))
    }
    fn are_near(expr: &Expr, bound: &[Slot]) -> bool {
        match &expr.kind {
            ExprKind::Collection(items) => items.iter().all(|item| is_vertex(item, bound)),
            ExprKind::Index(graph, vertex) => is_slot(graph, 0) && is_vertex(vertex, bound),
            ExprKind::Builtin(Builtin::Set | Builtin::List, inner) => are_near(&inner[0], bound),
            ExprKind::Combine(CollectionOp::Concatenate | CollectionOp::Union, a, b) => {
                are_near(a, bound) && are_near(b, bound)
            }
            _ => false,
        }
    }
    let are_all = |expr: &Expr| {
        matches!(&expr.kind, ExprKind::Range(bounds) if matches!(bounds.start.kind, ExprKind::Int(0))
            && !bounds.inclusive
            && bounds.end.as_ref().and_then(|end| arguments(end, Builtin::Len)).is_some_and(|list| is_slot(&list[0], 0)))
    };
    let mut bound = Vec::new();
    rule.clauses.iter().all(|clause| match clause {
        Clause::For(Pattern::Local(slot), among) if are_all(among) || are_near(among, &bound) => {
            bound.push(*slot);
            true
        }
        Clause::For(Pattern::Ignore, Expr { kind: ExprKind::Collection(deleted), .. }) => {
            std::ptr::eq(clause, &rule.clauses[rule.clauses.len() - 1]) && are_near(&deleted[0], &bound)
        }
        Clause::If(Expr { kind: ExprKind::Compare(first, links), .. }) => {
            is_vertex(first, &bound) && links.iter().all(|link| is_vertex(&link.1, &bound))
        }
        _ => false,
    })
}

#[derive(Clone, Copy)]
pub struct LocalMove {
    /// The vertices that it names.
    pub needs: Mask,
    pub deletes: Mask,
}

impl LocalMove {
    /// Whether it deletes something in every subgraph that has it.
    pub fn always_deletes(&self) -> bool {
        self.needs & self.deletes != 0
    }
}

/// The values that a piece's options are known to have, and not to have, as bits.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    has: u32,
    lacks: u32,
}

impl Facts {
    fn value(self) -> Option<u32> {
        Some(self.has.trailing_ones()).filter(|&least| self.lacks.unbounded_shr(least) & 1 == 1)
    }

    fn has(self, value: u32) -> Option<bool> {
        ((self.has | self.lacks) >> value & 1 == 1).then_some(self.has >> value & 1 == 1)
    }

    fn rules_out(self, value: u32) -> bool {
        self.has >> value & 1 == 1 || self.lacks & ((1 << value) - 1) != 0
    }
}

/// What is known of one graph's pieces.
pub struct Board {
    pub graph: Graph,
    masks: MaskGraph,
    moves: Vec<LocalMove>,
    /// By representative. A `Mask` as the key would be padded.
    facts: FxHashMap<[u64; 2], Facts>,
    expanded: u64,
}

impl Board {
    pub fn new(graph: Graph, moves: Vec<LocalMove>) -> Board {
        Board { masks: MaskGraph::new(&graph), graph, moves, facts: FxHashMap::default(), expanded: 0 }
    }
}

/// What lasts from one graph to the next.
#[derive(Default)]
pub struct Lasting {
    by_shape: FxHashMap<Shape, Facts>,
    pub pieces: u64,
    pub moves: u64,
}

pub struct Search<'a> {
    pub board: &'a mut Board,
    pub lasting: &'a mut Lasting,
    pub deletions: &'a [Rule],
    pub budget: &'a Budget,
    pub game: &'a str,
    pub pieces_by_shape: u64,
}

/// The XOR of the pieces whose values are known, and the representatives of the others, the largest last.
struct Sum {
    known: u32,
    unknown: SmallVec<[Mask; 2]>,
}

fn key(piece: Mask) -> [u64; 2] {
    [piece as u64, (piece >> 64) as u64]
}

impl Search<'_> {
    pub fn value(&mut self) -> Result<i64> {
        let all = self.board.masks.all();
        let Sum { known, unknown } = self.sum(all, all).0;
        unknown.into_iter().try_fold(known, |total, piece| Ok(total ^ self.value_of(piece)?)).map(i64::from)
    }

    /// Whether the graph without these vertices has this value.
    pub fn rest_is(&mut self, deleted: Mask, value: i64) -> Result<bool> {
        let rest = self.board.masks.all() & !deleted;
        let sum = self.sum(rest, rest).0;
        self.is(&sum, value.try_into().unwrap_or(u32::MAX))
    }

    fn facts(&self, piece: Mask) -> Facts {
        self.board.facts.get(&key(piece)).copied().unwrap_or_default()
    }

    /// Also gives the facts of some piece whose value is not known.
    #[inline]
    fn sum(&self, rest: Mask, border: Mask) -> (Sum, Facts) {
        let (mut sum, mut open) = (Sum { known: 0, unknown: SmallVec::new() }, Facts::default());
        for piece in self.board.masks.pieces(rest, border) {
            let piece = self.board.masks.representative(piece);
            let facts = self.facts(piece);
            match (facts.value(), sum.unknown.iter().position(|&other| other == piece)) {
                (Some(value), _) => sum.known ^= value,
                // Two of a kind cancel.
                (_, Some(twin)) => {
                    sum.unknown.remove(twin);
                    open = Facts::default();
                }
                _ => {
                    sum.unknown.push(piece);
                    open = facts;
                }
            }
        }
        sum.unknown.sort_unstable_by_key(|piece| piece.count_ones());
        (sum, open)
    }

    fn value_of(&mut self, piece: Mask) -> Result<u32> {
        let mut value = 0;
        while self.has_option(piece, value)? {
            value += 1;
        }
        Ok(value)
    }

    fn is(&mut self, sum: &Sum, value: u32) -> Result<bool> {
        let mut value = value ^ sum.known;
        let Some((&largest, others)) = sum.unknown.split_last() else { return Ok(value == 0) };
        for &piece in others {
            value ^= self.value_of(piece)?;
        }
        if value >= u32::BITS {
            return Ok(self.value_of(largest)? == value);
        }
        if self.facts(largest).rules_out(value) || self.has_option(largest, value)? {
            return Ok(false);
        }
        (0..value).try_fold(true, |all, less| Ok(all && self.has_option(largest, less)?))
    }

    fn has_option(&mut self, piece: Mask, value: u32) -> Result<bool> {
        if value >= u32::BITS {
            return Err(Error::new("the value is too large for this search"));
        }
        let mut facts = self.facts(piece);
        if let Some(answer) = facts.has(value) {
            return Ok(answer);
        }
        let Board { graph, masks, expanded, .. } = &*self.board;
        let shape = (*expanded < self.pieces_by_shape || !masks.is_regular())
            .then(|| shape_of(&graph.induced(&Vec::from_iter(members(piece))), self.budget))
            .transpose()?;
        if let Some(shared) = shape.as_ref().and_then(|shape| self.lasting.by_shape.get(shape)) {
            facts = Facts { has: facts.has | shared.has, lacks: facts.lacks | shared.lacks };
        }
        if facts.has(value).is_none() {
            let found = stacker::maybe_grow(1 << 20, 1 << 23, || self.expand(piece, value, &mut facts))?;
            *if found { &mut facts.has } else { &mut facts.lacks } |= 1 << value;
        }
        self.budget.make_room(growth(&self.board.facts) + growth(&self.lasting.by_shape))?;
        self.lasting.by_shape.extend(shape.map(|shape| (shape, facts)));
        self.lasting.pieces += u64::from(self.board.facts.insert(key(piece), facts).is_none());
        Ok(facts.has(value) == Some(true))
    }

    /// Looks for an option of this value, and notes the others that are known already.
    fn expand(&mut self, piece: Mask, value: u32, facts: &mut Facts) -> Result<bool> {
        self.board.expanded += 1;
        self.budget.spend(4 * self.board.moves.len() as u64)?;
        self.budget.set_task(self.game, self.lasting.pieces);
        let mut open = Vec::with_capacity(piece.count_ones() as usize);
        for LocalMove { deletes, .. } in self.board.moves.iter().filter(|own| own.needs & !piece == 0) {
            self.lasting.moves += 1;
            let (sum, some) = self.sum(piece & !deletes, self.board.masks.around(piece & deletes));
            match &sum.unknown[..] {
                [] if sum.known == value => return Ok(true),
                [] => facts.has |= 1 << sum.known,
                [_] if some.rules_out(value ^ sum.known) => {}
                // A second piece must be solved in full.
                [.., largest] => open.push((largest.count_ones() + u32::from(sum.unknown.len() > 1), sum)),
            }
        }
        open.sort_by_key(|option| option.0);
        open.iter().try_fold(false, |found, option| Ok(found || self.is(&option.1, value)?))
    }
}
