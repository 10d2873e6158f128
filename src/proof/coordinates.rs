//! A part as a tuple of numbers, and that tuple on tracks.

use std::rc::Rc;

use super::automata::{Point, Set, Sets, Term, Track};
use crate::analysis::Reach;
use crate::error::{Error, Result};
use crate::eval::Rules;
use crate::ir::{CompareOp, Field, GameId, Naturals, Program, Type};
use crate::value::{Instance, Part, Value};

/// A position's tracks lie this far apart. Between them are those of the parts that a move leaves, since a diagram
/// stays small when the tracks that are compared are near each other.
pub const STRIDE: Track = 8;

/// The track of an SG value, which comes after those of any position.
pub const VALUE: Track = Sets::FIRST_FRESH_TRACK / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Nat,
    /// On two tracks, of which one holds 0: the positive part and the negative.
    Int,
    Bool,
}

impl Sort {
    fn of(field: &Field) -> Option<Sort> {
        match (&field.ty, &field.naturals) {
            (Type::Int, Naturals::Here) => Some(Sort::Nat),
            (Type::Int, _) => Some(Sort::Int),
            (Type::Bool, _) => Some(Sort::Bool),
            _ => None,
        }
    }

    pub fn value(self, number: i64) -> Value {
        if self == Sort::Bool { Value::Bool(number != 0) } else { Value::Int(number) }
    }
}

/// What varies in a game's parts: its fields, and then the `param`s that its moves change.
#[derive(Debug)]
pub struct Coordinates {
    pub sorts: Vec<Sort>,
    pub moving_params: Vec<usize>,
}

impl Coordinates {
    /// None unless each field is an int or a bool.
    pub fn of(program: &Program, id: GameId) -> Option<Coordinates> {
        let (game, moving_params) = (program.game(id), Reach::of(program, id).moving_params);
        let fields = game.fields.iter().chain(moving_params.iter().map(|&index| &game.params[index].field));
        Some(Coordinates { sorts: fields.map(Sort::of).collect::<Option<_>>()?, moving_params })
    }

    pub fn fields(&self) -> usize {
        self.sorts.len() - self.moving_params.len()
    }

    /// The instance that stands for all those that differ only in the moving `param`s.
    pub fn shared(&self, instance: &Rc<Instance>) -> Rc<Instance> {
        if self.moving_params.is_empty() {
            return instance.clone();
        }
        let mut params = instance.params.clone();
        for (&index, sort) in self.moving_params.iter().zip(&self.sorts[self.fields()..]) {
            params[index] = sort.value(0);
        }
        Rc::new(Instance::new(instance.signature.clone(), params, instance.is_default.clone()))
    }

    pub fn numbers(&self, part: &Part) -> impl Iterator<Item = i128> {
        let values = part.fields.iter().chain(self.moving_params.iter().map(|&index| &part.instance.params[index]));
        values.map(|value| if let Value::Bool(truth) = value { (*truth).into() } else { value.as_int().into() })
    }

    pub fn part(&self, rules: &Rules, shared: &Rc<Instance>, numbers: &[i128]) -> Result<Part> {
        let values = self.sorts.iter().zip(numbers).map(|(sort, &number)| Ok(sort.value(int(number)?)));
        let mut fields: smallvec::SmallVec<_> = values.collect::<Result<_>>()?;
        let settings = self.moving_params.iter().copied().zip(fields.drain(self.fields()..)).collect();
        let instance = match self.moving_params.is_empty() {
            true => shared.clone(),
            false => rules.interpret(|run| run.instantiate(shared.game(), settings, Some(shared.clone())))?,
        };
        Ok(Part { instance, fields })
    }
}

/// A proof's number as an int of the language.
pub fn int(number: i128) -> Result<i64> {
    number.try_into().map_err(|_| Error::overflow(format!("overflow: {number} does not fit in a 64-bit int")))
}

/// Where a tuple's numbers are written.
#[derive(Debug)]
pub struct Layout {
    sorts: Vec<Sort>,
    pub tracks: Vec<Track>,
}

impl Layout {
    pub fn new(sorts: Vec<Sort>) -> Layout {
        let count = sorts.len() + sorts.iter().filter(|&&sort| sort == Sort::Int).count();
        Layout { sorts, tracks: (0..count).map(|index| index * STRIDE).collect() }
    }

    /// Each number's sort, and its tracks among these.
    fn each<'a>(&self, mut tracks: &'a [Track]) -> impl Iterator<Item = (Sort, &'a [Track])> {
        self.sorts.iter().map(move |&sort| {
            (sort, tracks.split_off(..if sort == Sort::Int { 2 } else { 1 }).expect("each number has its tracks"))
        })
    }

    /// The words that are some tuple's.
    pub fn tuples(&self, sets: &Sets) -> Result<Set> {
        sets.all(self.each(&self.tracks).map(|(sort, own)| match sort {
            Sort::Nat => Ok(sets.truth(true)),
            Sort::Int => sets.or(&sets.constant(own[0], 0)?, &sets.constant(own[1], 0)?),
            Sort::Bool => sets.compare(&sets.track(own[0]), CompareOp::LessEqual, &sets.number(1)),
        }))
    }

    /// The tuple that is written on these tracks.
    pub fn read(&self, sets: &Sets, tracks: &[Track]) -> Result<Vec<Term>> {
        let number = |own: &[Track]| match *own {
            [positive, negative] => sets.subtract(&sets.track(positive), &sets.track(negative)),
            _ => Ok(sets.track(own[0])),
        };
        self.each(tracks).map(|(_, own)| number(own)).collect()
    }

    /// What each track holds for this tuple.
    pub fn write(&self, sets: &Sets, tuple: &[Term]) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for (&sort, term) in self.sorts.iter().zip(tuple) {
            if sort == Sort::Int {
                terms.push(sets.max(term, &sets.number(0))?);
                terms.push(sets.max(&sets.scale(term, -1)?, &sets.number(0))?);
            } else {
                terms.push(term.clone());
            }
        }
        Ok(terms)
    }

    pub fn point(&self, tuple: impl Iterator<Item = i128>) -> Point {
        let placed = self.each(&self.tracks).zip(tuple);
        placed.flat_map(|((_, own), number)| own.iter().copied().zip([number.max(0), (-number).max(0)])).collect()
    }

    /// The tuple that a point has on these tracks.
    pub fn tuple(&self, tracks: &[Track], point: &Point) -> Vec<i128> {
        let on = |track: &Track| point.iter().find(|own| own.0 == *track).map_or(0, |own| own.1);
        self.each(tracks).map(|(_, own)| on(&own[0]) - own.get(1).map_or(0, on)).collect()
    }
}
