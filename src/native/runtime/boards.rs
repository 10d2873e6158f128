//! `regions` and `shape` on boards that are masks.

use super::words::Rectangle;

/// What the board functions need to know of a rectangle.
pub struct Grid {
    rectangle: Rectangle,
    first_column: u64,
    last_column: u64,
}

impl Grid {
    pub fn new(rectangle: Rectangle) -> Grid {
        let first_column = (0..rectangle.rows).fold(0, |mask, row| mask | 1 << (row * rectangle.columns));
        Grid { rectangle, first_column, last_column: first_column << (rectangle.columns - 1) }
    }

    /// The piece that holds the board's least cell.
    #[inline]
    pub fn first_region(&self, board: u64) -> u64 {
        let down = self.rectangle.columns as u32;
        let mut piece = board & board.wrapping_neg();
        loop {
            let across = (piece & !self.last_column) << 1 | (piece & !self.first_column) >> 1;
            let grown = (piece | across | piece.unbounded_shl(down) | piece.unbounded_shr(down)) & board;
            if grown == piece {
                return piece;
            }
            piece = grown;
        }
    }

    /// As the built-in `shape`. None if the result leaves the rectangle.
    #[inline]
    pub fn shape(&self, board: u64) -> Option<u64> {
        match board {
            0 => Some(0),
            _ if self.rectangle == Rectangle::SQUARE => Some(square_shape(board)),
            _ => self.any_shape(board),
        }
    }

    fn any_shape(&self, board: u64) -> Option<u64> {
        let columns = self.rectangle.columns as u32;
        let board = board >> (board.trailing_zeros() / columns * columns);
        let height = board.ilog2() / columns + 1;
        let row = |board: u64, index: u32| board >> (index * columns) & (u64::MAX >> (64 - columns));
        let used = (0..height).fold(0, |used, index| used | row(board, index));
        let (board, width) = (board >> used.trailing_zeros(), used.ilog2() + 1 - used.trailing_zeros());

        let least_image = |board: u64, height: u32, width: u32| {
            let flipped =
                (0..height).fold(0, |image, index| image | row(board, index) << ((height - 1 - index) * columns));
            let turned = |board: u64| board.reverse_bits() >> (64 - (height - 1) * columns - width);
            least(least(board, flipped), least(turned(board), turned(flipped)))
        };
        if height < width {
            return Some(least_image(board, height, width));
        }
        if i64::from(width) > self.rectangle.rows || height > columns {
            return None;
        }
        let (mut rest, mut transposed) = (board, 0);
        while rest != 0 {
            let cell = rest.trailing_zeros();
            transposed |= 1 << (cell % columns * columns + cell / columns);
            rest &= rest - 1;
        }
        let best = least_image(transposed, width, height);
        Some(if height == width { least(best, least_image(board, height, width)) } else { best })
    }
}

/// Of two boards with as many cells, the first in the order of sets: the one with the least cell that the other lacks.
#[inline]
fn least(a: u64, b: u64) -> u64 {
    let differing = a ^ b;
    if a & differing & differing.wrapping_neg() != 0 { a } else { b }
}

/// Exchanges the bits in `mask` with those `distance` above them.
#[inline]
fn exchange(board: u64, mask: u64, distance: u32) -> u64 {
    let differing = (board ^ board >> distance) & mask;
    board ^ differing ^ differing << distance
}

/// In the 8 by 8 rectangle a row is a byte.
#[inline]
fn square_shape(board: u64) -> u64 {
    let board = board >> (board.trailing_zeros() & !7);
    let used = [32, 16, 8].into_iter().fold(board, |used, distance| used | used >> distance) as u8;
    let (height, width) = (board.ilog2() / 8 + 1, used.ilog2() + 1 - used.trailing_zeros());
    let board = board >> used.trailing_zeros();

    let least_image = |board: u64, height: u32, width: u32| {
        let flip = |board: u64| board.swap_bytes() >> (64 - 8 * height);
        let turned = board.reverse_bits() >> (72 - 8 * height - width);
        least(least(board, flip(board)), least(turned, flip(turned)))
    };
    if height < width {
        return least_image(board, height, width);
    }
    let steps = [(0x00AA_00AA_00AA_00AA, 7), (0x0000_CCCC_0000_CCCC, 14), (0x0000_0000_F0F0_F0F0, 28)];
    let transposed = steps.into_iter().fold(board, |board, (mask, distance)| exchange(board, mask, distance));
    let best = least_image(transposed, width, height);
    if height == width { least(best, least_image(board, height, width)) } else { best }
}

#[cfg(test)]
mod tests {
    use super::super::words::{Masks, Pool};
    use super::*;
    use crate::budget::Budget;
    use crate::builtins;
    use crate::ir::{Builtin, Type};
    use crate::value::Value;

    #[test]
    fn masks_agree_with_the_built_ins() {
        let mut random = fastrand::Rng::with_seed(5);
        for (rows, columns) in [(8, 8), (3, 21), (1, 64), (64, 1), (16, 4), (6, 10), (7, 9)] {
            let rectangle = Rectangle { rows, columns };
            let (grid, masks, ty) =
                (Grid::new(rectangle), Masks { ints: true, boards: Some(rectangle) }, Type::board());
            let mask_of = |board: &Value| {
                let mut words = Vec::new();
                masks.write(board, &ty, &mut words, &mut Pool::default()).ok().map(|()| words[0] as u64)
            };
            for _ in 0..1500 {
                let (top, left) = (random.i64(0..rows), random.i64(0..columns));
                let (bottom, right) = (random.i64(top..rows), random.i64(left..columns));
                let cells = (top..=bottom).flat_map(|row| (left..=right).map(move |column| row * columns + column));
                let cells: Vec<_> = cells.filter(|_| random.u8(..) < 170).collect();
                let board = cells.iter().fold(0u64, |board, cell| board | 1 << cell);
                let pair = |cell: &i64| Value::tuple(vec![Value::Int(cell / columns), Value::Int(cell % columns)]);
                let value = [Value::Set(cells.iter().map(pair).collect::<Vec<_>>().into())];
                let call = |builtin| builtins::call(builtin, &value, &ty, &Budget::default()).unwrap();
                assert_eq!(grid.shape(board), mask_of(&call(Builtin::Shape)), "{} in {rectangle:?}", value[0]);
                let first = call(Builtin::Regions).item(0).and_then(|piece| mask_of(&piece));
                assert_eq!(grid.first_region(board), first.unwrap_or(0), "{} in {rectangle:?}", value[0]);
            }
        }
    }
}
