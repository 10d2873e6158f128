//! Random positions of a random game.

use super::expressions::{Kind, Writer};
use super::rules::Game;

/// A value of about this size.
pub fn value(writer: &mut Writer, kind: Kind, size: i64) -> String {
    let count = size.min(6) as usize;
    match kind {
        Kind::Nat => writer.rng.i64(0..=size).to_string(),
        Kind::Int => writer.rng.i64(-3..=size.min(20)).to_string(),
        Kind::Bool => writer.rng.bool().to_string(),
        Kind::List if size > 8 && writer.one_in(6) => format!("[{}]", writer.numbers(1..=1, 14, 70)),
        Kind::List => format!("[{}]", writer.numbers(0..=count.min(4), 0, 3)),
        Kind::Set => {
            let far = writer.pick(&["", "", "", "63, ", "64, ", "130, "]);
            format!("{{{far}{}}}", writer.numbers(0..=count, 0, 7))
        }
        Kind::Board => {
            let (rows, columns) = writer.pick(&[(1, 4), (2, 2), (2, 3), (3, 2), (1, 7), (2, 4), (3, 3)][..count + 1]);
            let (down, right) = writer.pick(&[(0, 0), (0, 0), (0, 0), (-1, -2), (6, 6), (0, 62)]);
            let cells = (0..rows * columns).filter(|_| !writer.one_in(7));
            let cells: Vec<_> =
                cells.map(|cell| format!("({}, {})", cell / columns + down, cell % columns + right)).collect();
            format!("{{{}}}", cells.join(", "))
        }
        Kind::Text => {
            format!("\"{}\"", (0..writer.rng.usize(..=count)).map(|_| writer.pick(&['a', 'b'])).collect::<String>())
        }
        Kind::Pair => format!("({})", writer.numbers(2..=2, 0, size.min(4))),
    }
}

pub fn call(writer: &mut Writer, game: &Game, mut arguments: Vec<String>) -> String {
    for setting in &game.settings {
        if !writer.one_in(3) {
            arguments.push(writer.fill(setting, 0));
        }
    }
    format!("{}({})", game.name, arguments.join(", "))
}

pub fn part(writer: &mut Writer, game: &Game, size: i64) -> String {
    let fields = game.fields.iter().map(|field| value(writer, field.1, size)).collect();
    call(writer, game, fields)
}

/// How large a lone part's fields may be.
fn room(game: &Game) -> i64 {
    match (game.fields.len(), game.traits.splits) {
        (1, false) => 80,
        (1, true) => 10,
        (2, false) => 9,
        (2, true) | (_, false) => 4,
        (_, true) => 2,
    }
}

pub fn position(writer: &mut Writer, game: &Game, misere: bool) -> String {
    let small = (room(game) / 2).min(5);
    let sum = match writer.rng.u8(..8) {
        0..5 => part(writer, game, room(game)),
        5 => format!("{} + {}", part(writer, game, small), part(writer, game, small)),
        6 => format!("2 * {}", part(writer, game, small)),
        _ => format!(
            "{} + {}",
            part(writer, game, small),
            writer.fill(if misere { "misere(Nim($c / 2))" } else { "Nim($c / 2)" }, 0)
        ),
    };
    match writer.one_in(5) {
        true => format!("{}({sum})", if misere { "normal" } else { "misere" }),
        false => sum,
    }
}

/// A sweep over a game of numbers, up or down, as a table of values is made.
pub fn family(writer: &mut Writer, game: &Game) -> Option<String> {
    if game.fields.iter().any(|field| field.1 != Kind::Nat) {
        return None;
    }
    let names: Vec<_> = game.fields.iter().map(|field| field.0.clone()).collect();
    let range = writer.pick(&["0..#", "0..#", "reverse(0..#)"]).replace('#', &(room(game) * 2 / 3).min(24).to_string());
    let clauses: String = names.iter().map(|name| format!(" for {name} in {range}")).collect();
    Some(call(writer, game, names) + &clauses)
}
