//! A position as a row of ints. Its fields must be ints, bools, tuples, or lists of ints or bools whose lengths are
//! agreed.

use crate::ir::Type;
use crate::value::Value;

pub fn has_coordinates(ty: &Type) -> bool {
    match ty {
        Type::Tuple(members) => members.iter().all(has_coordinates),
        Type::List(item) => matches!(**item, Type::Int | Type::Bool),
        _ => matches!(ty, Type::Int | Type::Bool),
    }
}

#[derive(Default)]
pub struct Coordinates {
    pub ints: Vec<i64>,
    /// Of each list.
    pub lengths: Vec<usize>,
}

impl Coordinates {
    /// None if the fields have none, or more than `most`.
    pub fn of(fields: &[Value], types: &[Type], most: usize) -> Option<Coordinates> {
        let mut all = Coordinates::default();
        let fit = fields.iter().zip(types).all(|(value, ty)| has_coordinates(ty) && all.push(value, ty, most));
        fit.then_some(all)
    }

    fn push(&mut self, value: &Value, ty: &Type, most: usize) -> bool {
        match ty {
            Type::Tuple(members) => value.items().zip(&**members).all(|(member, ty)| self.push(&member, ty, most)),
            Type::List(ty) => {
                self.lengths.push(value.len() as usize);
                value.items().all(|item| self.push(&item, ty, most))
            }
            _ => {
                self.ints.push(if *ty == Type::Bool { value.as_bool().into() } else { value.as_int() });
                self.ints.len() <= most
            }
        }
    }
}

/// Takes one value off the front of the ints and the lengths.
pub fn take_value(ints: &mut &[i64], lengths: &mut &[usize], ty: &Type) -> Value {
    match ty {
        Type::Tuple(members) => Value::tuple(members.iter().map(|ty| take_value(ints, lengths, ty)).collect()),
        Type::List(ty) => {
            let length = *lengths.split_off_first().expect("each list has a length");
            Value::list((0..length).map(|_| take_value(ints, lengths, ty)).collect())
        }
        _ => {
            let int = *ints.split_off_first().expect("each int has a coordinate");
            if *ty == Type::Bool { Value::Bool(int != 0) } else { Value::Int(int) }
        }
    }
}
