//! Values that depend on the tracks.

use std::rc::Rc;

use crate::error::{Error, Result};
use crate::eval::Rules;
use crate::ir::Type;
use crate::proof::automata::{Point, Set, Sets, Term};
use crate::proof::coordinates::{Coordinates, int};
use crate::value::{Instance, IntRange, Part, Play, Position, Value};

#[derive(Clone)]
pub enum Symbolic {
    Int(Term),
    Bool(Set),
    /// Neither an int nor a bool.
    Known(Value),
    /// A list, a tuple, or a set that may have repeats. Each item is there where its set holds.
    Items(Rc<[(Set, Symbolic)]>),
    /// Its first item, and its last if it has one.
    Range(Term, Option<Term>),
    Position(Rc<Sum>),
    /// One value on each of some disjoint sets, and none elsewhere. No value is an int, a bool or cases again.
    Cases(Rc<[(Set, Symbolic)]>),
}

#[derive(Clone)]
pub struct SymbolicPart {
    /// Shared by all values of the moving `param`s.
    pub instance: Rc<Instance>,
    pub coordinates: Rc<Coordinates>,
    pub numbers: Vec<Term>,
}

#[derive(Clone, Default)]
pub struct Sum {
    pub parts: Vec<SymbolicPart>,
    /// `Mixed` has no flags here.
    pub play: Play,
}

impl Sum {
    pub fn of(part: SymbolicPart) -> Sum {
        Sum { play: Play::of(part.instance.signature.misere), parts: vec![part] }
    }

    pub fn plus(mut self, other: &Sum) -> Sum {
        self.parts.extend_from_slice(&other.parts);
        self.play = match (self.play, &other.play) {
            (Play::Open, play) => play.clone(),
            (own, play) if *play == Play::Open || own == *play => own,
            _ => Play::Mixed(Vec::new()),
        };
        self
    }
}

impl SymbolicPart {
    /// None unless each field is an int or a bool.
    pub fn of(sets: &Sets, rules: &Rules, part: &Part) -> Option<SymbolicPart> {
        let coordinates = Rc::new(Coordinates::of(&rules.world.program(), part.game())?);
        let numbers = coordinates.numbers(part).map(|number| sets.number(number)).collect();
        Some(SymbolicPart { instance: coordinates.shared(&part.instance), coordinates, numbers })
    }

    pub fn at(&self, sets: &Sets, rules: &Rules, point: &Point) -> Result<Part> {
        let numbers = self.numbers.iter().map(|term| number_at(sets, term, point)).collect::<Result<Vec<_>>>()?;
        self.coordinates.part(rules, &self.instance, &numbers)
    }
}

pub fn number_at(sets: &Sets, term: &Term, point: &Point) -> Result<i128> {
    sets.value_at(term, point)?.ok_or_else(no_value)
}

fn no_value() -> Error {
    Error::limit("a value of the proof cannot be written out")
}

/// A list, set or tuple, as `ty` says.
pub(super) fn collection(items: Vec<Value>, ty: &Type) -> Value {
    match ty {
        Type::Set(_) => Value::set(items),
        Type::Tuple(_) => Value::tuple(items),
        _ => Value::list(items),
    }
}

/// The type of a collection's item at this place.
pub(super) fn item_type(ty: &Type, place: usize) -> Type {
    if let Type::Tuple(members) = ty { members[place].clone() } else { ty.item().expect("it is a collection") }
}

impl Symbolic {
    /// What a fault gives.
    pub fn nothing() -> Symbolic {
        Symbolic::Cases(Rc::new([]))
    }

    pub fn of(sets: &Sets, value: Value) -> Symbolic {
        match value {
            Value::Int(number) => Symbolic::Int(sets.number(number)),
            Value::Bool(truth) => Symbolic::Bool(sets.truth(truth)),
            Value::Range(range) => Symbolic::Range(sets.number(range.first), Some(sets.number(range.last))),
            other => Symbolic::Known(other),
        }
    }

    /// An int, or a bool as 0 or 1.
    pub fn term(self, sets: &Sets) -> Result<Term> {
        match self {
            Symbolic::Int(term) => Ok(term),
            Symbolic::Bool(set) => sets.choose(&set, &sets.number(1), &sets.number(0)),
            _ => Ok(Term::default()),
        }
    }

    pub fn set(self, sets: &Sets) -> Set {
        if let Symbolic::Bool(set) = self { set } else { sets.truth(false) }
    }

    /// Each value on its set. The sets are disjoint.
    pub fn merged(sets: &Sets, cases: Vec<(Set, Symbolic)>) -> Result<Symbolic> {
        let (mut terms, mut truths, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (set, value) in cases {
            match value {
                value if set.is_everything() => return Ok(value),
                Symbolic::Int(term) => terms.push((set, term)),
                Symbolic::Bool(truth) => truths.push(sets.and(&set, &truth)),
                Symbolic::Cases(inner) => {
                    for (own, value) in inner.iter() {
                        others.push((sets.and(&set, own)?, value.clone()));
                    }
                }
                value => others.push((set, value)),
            }
        }
        Ok(match () {
            _ if !terms.is_empty() => Symbolic::Int(sets.cases(terms)?),
            _ if !truths.is_empty() => Symbolic::Bool(sets.any(truths)?),
            _ => Symbolic::Cases(others.into()),
        })
    }

    /// The value at a point that gives all its tracks.
    pub fn at(&self, ty: &Type, sets: &Sets, rules: &Rules, point: &Point) -> Result<Value> {
        let holds = |set: &Set| set.label_at(sets.numeration, point) != 0;
        let number = |term| int(number_at(sets, term, point)?);
        Ok(match self {
            Symbolic::Int(term) => Value::Int(number(term)?),
            Symbolic::Bool(set) => Value::Bool(holds(set)),
            Symbolic::Known(value) => value.clone(),
            Symbolic::Items(items) => {
                let present = items.iter().enumerate().filter(|item| holds(&item.1.0));
                let values = present.map(|(place, item)| item.1.at(&item_type(ty, place), sets, rules, point));
                collection(values.collect::<Result<_>>()?, ty)
            }
            Symbolic::Range(first, last) => {
                Value::range(IntRange::new(number(first)?, number(last.as_ref().ok_or_else(no_value)?)?, true))
            }
            Symbolic::Position(sum) if matches!(sum.play, Play::Mixed(_)) => return Err(no_value()),
            Symbolic::Position(sum) => {
                let parts = sum.parts.iter().map(|part| part.at(sets, rules, point)).collect::<Result<_>>()?;
                Value::position(Position { parts, play: sum.play.clone() })
            }
            Symbolic::Cases(cases) => {
                cases.iter().find(|case| holds(&case.0)).ok_or_else(no_value)?.1.at(ty, sets, rules, point)?
            }
        })
    }
}
