//! Games whose moves lead to one another share a table. A position there starts with its game's number in the group.
//! A game that is alone may have `param`s that its moves change, which then follow its fields.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::ir::{Game, GameId, Naturals, Type};
use crate::value::Value;

#[derive(Clone)]
pub struct GameGroup {
    /// The game that is asked about comes first.
    pub members: Vec<Rc<Game>>,
    /// Of a position in the table.
    pub types: Vec<Type>,
    pub naturals: Vec<Naturals>,
    pub moving_params: Vec<usize>,
}

impl GameGroup {
    /// The first game alone, unless the others can share its table. Shorter lists of fields are filled with zeros.
    pub fn new(mut members: Vec<Rc<Game>>, moving_params: &[usize]) -> GameGroup {
        let longest = members.iter().max_by_key(|game| game.fields.len()).expect("a group has a game").clone();
        let fits = |game: &Rc<Game>| {
            let (shared, rest) = longest.fields.split_at(game.fields.len());
            game.params.is_empty()
                && game.same_as.is_empty()
                && game
                    .fields
                    .iter()
                    .zip(shared)
                    .all(|(own, other)| (&own.ty, &own.naturals) == (&other.ty, &other.naturals))
                && (rest.is_empty() || longest.fields.iter().all(|field| field.ty == Type::Int))
        };
        if !members.iter().all(fits) {
            members.truncate(1);
        }
        let (number, fields) = if members.len() > 1 {
            (Some((Type::Int, Naturals::Here)), &longest.fields)
        } else {
            (None, &members[0].fields)
        };
        let fields = fields.iter().chain(moving_params.iter().map(|&index| &members[0].params[index].field));
        let (types, naturals) =
            number.into_iter().chain(fields.map(|field| (field.ty.clone(), field.naturals.clone()))).unzip();
        GameGroup { members, types, naturals, moving_params: moving_params.to_vec() }
    }

    pub fn first(&self) -> &Game {
        &self.members[0]
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.members.len() > 1
    }

    pub fn number(&self, game: GameId) -> Option<usize> {
        self.members.iter().position(|member| member.signature.id == game)
    }

    /// A member's fields as the table has them, with `int` to make the number and the zeros.
    pub fn widened<T>(
        &self,
        number: usize,
        fields: impl IntoIterator<Item = T>,
        mut int: impl FnMut(i64) -> T,
    ) -> SmallVec<[T; 4]> {
        let mut all: SmallVec<[T; 4]> =
            self.is_shared().then(|| int(number as i64)).into_iter().chain(fields).collect();
        all.resize_with(self.types.len().max(all.len()), || int(0));
        all
    }

    /// The game of a position in the table, and its own fields.
    pub fn narrowed<'v>(&self, fields: &'v [Value]) -> (&Game, &'v [Value]) {
        let game = &self.members[if self.is_shared() { fields[0].as_int() as usize } else { 0 }];
        (game, &fields[usize::from(self.is_shared())..][..game.fields.len()])
    }
}
