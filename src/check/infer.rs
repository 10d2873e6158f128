//! Type inference, as a fixpoint.
//!
//! Every type that is not written down has a [`Hole`], which starts as `Unknown` and only rises. `Unknown` fits
//! everywhere, so an error is real whenever it is found, and a faulty expression causes no second one. A unit is
//! checked again when a hole that it read has risen. What is still unknown at the end holds ints.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declare::{Outline, Unit};
use super::environment::{Environment, Item};
use super::scope::Checker;
use super::types::{is_vague, join, or_ints};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::ir::{self, FunctionId, GameId, GlobalId, Type};
use crate::source::{Sources, Span};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hole {
    Returns(FunctionId),
    Global(GlobalId),
    Param(GameId, usize),
    /// A local name, or a `[]` or `{}`.
    At(Span),
}

#[derive(Default)]
pub struct Holes {
    types: FxHashMap<Hole, Type>,
    /// The units that have read each hole while it was vague.
    readers: FxHashMap<Hole, FxHashSet<usize>>,
    pending: BTreeSet<usize>,
    current: usize,
    /// Nothing rises any more.
    settled: bool,
}

pub enum Lowered {
    Function(FunctionId, ir::Function),
    Game(std::rc::Rc<ir::Game>),
    Statement(ir::TopLevel),
}

/// A statement's claim on the name of a top-level `let`. What is wrong with it depends on who uses that `let`.
pub enum GlobalWrite {
    Assigns(GlobalId, Span),
    Hides(GlobalId, Span),
    /// As a binder may, around calls of these definitions.
    Shadows(GlobalId, Span, Vec<Item>),
}

pub struct CheckedUnit {
    pub lowered: Lowered,
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    pub writes: Vec<GlobalWrite>,
}

impl Holes {
    fn new(outline: &Outline) -> Holes {
        let environment = &outline.environment;
        let mut types = FxHashMap::default();
        types.extend(outline.global_at.values().map(|&id| (Hole::Global(id), Type::Unknown)));
        for unit in &outline.units {
            match *unit {
                Unit::Function(id) => types.extend([(Hole::Returns(id), environment.functions[id].returns.clone())]),
                Unit::Game(id) => {
                    let params = environment.games[id].params.iter().enumerate();
                    types.extend(params.map(|(index, param)| (Hole::Param(id, index), param.ty.clone())));
                }
                Unit::Statement(..) => {}
            }
        }
        Holes { types, pending: (0..outline.units.len()).collect(), ..Holes::default() }
    }

    pub fn read(&mut self, hole: Hole, environment: &Environment) -> Type {
        let program = &environment.program;
        let ty = match (self.types.get(&hole), hole) {
            (Some(ty), _) => ty.clone(),
            (None, Hole::Returns(id)) => program.functions[id].body.ty.clone(),
            (None, Hole::Global(id)) => program.globals[id].ty.clone(),
            (None, Hole::Param(game, index)) => program.games[game].params[index].field.ty.clone(),
            (None, Hole::At(_)) => Type::Unknown,
        };
        if !is_vague(&ty) {
            return ty;
        }
        self.readers.entry(hole).or_default().insert(self.current);
        if self.settled { or_ints(&ty) } else { ty }
    }

    /// Raises the hole to at least `ty`. Where the two clash it stays, and the caller's own check reports that.
    pub fn raise(&mut self, hole: Hole, ty: &Type) {
        if let Hole::At(_) = hole {
            self.types.entry(hole).or_insert(Type::Unknown);
        }
        let Some(known) = self.types.get_mut(&hole).filter(|_| !self.settled) else { return };
        if let Some(higher) = join(known, ty).filter(|higher| higher != known) {
            *known = higher;
            self.pending.extend(self.readers.remove(&hole).into_iter().flatten());
        }
    }

    pub fn of_global(&self, id: GlobalId) -> Type {
        or_ints(&self.types[&Hole::Global(id)])
    }

    fn settle(&mut self) {
        self.settled = true;
        self.pending.extend(self.readers.drain().flat_map(|(_, readers)| readers));
    }

    /// The next unit to check, in sweeps, so that one with many callees does not run again after each.
    fn next(&mut self) -> Option<usize> {
        self.current = *self.pending.range(self.current + 1..).next().or(self.pending.first())?;
        self.pending.take(&self.current)
    }
}

pub fn infer(outline: &Outline, sources: &Sources, budget: &Budget) -> Result<(Vec<CheckedUnit>, Holes)> {
    let mut holes = Holes::new(outline);
    holes.current = outline.units.len();
    let mut outputs: Vec<Option<CheckedUnit>> = outline.units.iter().map(|_| None).collect();
    loop {
        while let Some(index) = holes.next() {
            budget.spend(1 << 10)?;
            outputs[index] = Some(check_unit(outline, index, &mut holes, sources));
        }
        let failed = !outline.errors.is_empty() || outputs.iter().flatten().any(|output| !output.errors.is_empty());
        if failed || holes.settled {
            return Ok((outputs.into_iter().flatten().collect(), holes));
        }
        holes.settle();
    }
}

fn check_unit(outline: &Outline, index: usize, holes: &mut Holes, sources: &Sources) -> CheckedUnit {
    let mut checker = Checker::new(outline, outline.units[index], holes, sources);
    let (lowered, item) = match outline.units[index] {
        Unit::Function(id) => (Lowered::Function(id, checker.function(id)), Some(Item::Function(id))),
        Unit::Game(id) => (Lowered::Game(checker.game(id).into()), Some(Item::Game(id))),
        Unit::Statement(statement, _) => (Lowered::Statement(checker.top_level(statement)), None),
    };
    let Checker { mut errors, mut warnings, writes, .. } = checker;
    if let Some(item) = item.filter(|_| index >= outline.first_rechecked) {
        let name = outline.environment.name_of(item);
        let note = format!("`{name}` would break, so nothing was redefined; give both new definitions in one input");
        errors = errors.into_iter().map(|error| error.with_note(&note)).collect();
        warnings.clear();
    }
    CheckedUnit { lowered, errors, warnings, writes }
}
