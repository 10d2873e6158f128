//! `play`: a game against a perfect opponent.

mod opponent;
mod typed;

use std::rc::Rc;

use super::answers::{MOST_MOVES, first_moves, is_over};
use super::picture::picture;
use crate::error::{Error, Result};
use crate::host::output_error;
use crate::ir::Command;
use crate::render::Report;
use crate::report::{Board, Finish, GameRecord, Mistake, Player, Prefix, Step, Turn};
use crate::session::Context;
use crate::text::input_error;
use crate::value::{Brief, Move, Outcome, Position};
use opponent::advise;
use typed::Typed;

const MOST_PARTS_DRAWN: usize = 26;

enum Choice {
    Move(Move),
    Undo,
    Quit,
}

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    let (start, first) = (context.subject(command)?, first_player(context, command)?);
    // A position that cannot be solved fails now, and not in the middle of a game.
    context.solver.outcome(&start)?;
    say(context, Step::Opening { is_misere: start.is_misere() })?;
    let mut turns: Vec<Turn> = Vec::new();
    let finish = loop {
        let position = turns.last().map_or_else(|| Position::clone(&start), |turn| turn.played.to());
        let player = turns.last().map_or(first, |turn| turn.player.other());
        let outcome = context.solver.outcome(&position)?;
        let is_over = is_over(context.solver, &position)?;
        if is_over || player == Player::User || turns.is_empty() {
            show_board(context, &position, &start)?;
        }
        if is_over {
            break Some(Finish { to_move: player, outcome, ending: context.solver.ending(&position.parts)? });
        }
        let choice = match player {
            Player::User => ask_for_move(context, &position)?,
            Player::Computer => Choice::Move(advise(context.solver, &position)?.best.ok_or_else(|| {
                let message = format!("the computer cannot find its best move in {}", Brief(&position, 80));
                Error::limit(message).with_hint("play a smaller position")
            })?),
        };
        match choice {
            Choice::Move(played) => {
                say(context, Step::Played(player, played.clone()))?;
                let mistake = if player == Player::User { mistake(context, &played, outcome)? } else { None };
                turns.push(Turn { player, played, mistake });
            }
            Choice::Undo => {
                let last = turns.iter().rposition(|turn| turn.player == Player::User);
                let undone = last.and_then(|last| turns.drain(last..).next());
                say(context, Step::TakenBack(undone.map(|turn| turn.played)))?;
            }
            Choice::Quit => break None,
        }
    };
    context.emit(GameRecord { start, turns, finish })
}

fn first_player(context: &mut Context, command: &Command) -> Result<Player> {
    match context.setting(command, "first")?.map(|name| name.to_text()).as_deref() {
        None | Some("me" | "you" | "user" | "human") => Ok(Player::User),
        Some("computer") => Ok(Player::Computer),
        Some(other) => Err(Error::new(format!("{other:?} is not a player"))
            .with_hint("write `with first = \"computer\"` or `with first = \"me\"`")),
    }
}

fn say(context: &mut Context, step: Step) -> Result<()> {
    context.host.converse(Report(Box::new(step))).map_err(output_error)
}

fn ask(context: &mut Context, prompt: &str) -> Result<Option<String>> {
    let line = context.host.ask(prompt).map_err(input_error)?;
    // The time limit is for the computer's thinking, not the user's.
    context.budget().restart();
    context.budget().check().map(|()| line)
}

fn show_board(context: &mut Context, position: &Position, start: &Position) -> Result<()> {
    let (rules, mut parts) = (&context.solver.rules, Prefix { items: Vec::new(), is_all: true });
    for (index, part) in position.parts.iter().enumerate() {
        if position.parts.len() > 1 && rules.is_dead(part)? {
            continue;
        }
        if parts.items.len() == MOST_PARTS_DRAWN {
            parts.is_all = false;
            break;
        }
        parts.items.push((index, picture(rules, position, index, start)?));
    }
    say(context, Step::Board(Board { position: position.clone(), parts }))
}

fn ask_for_move(context: &mut Context, position: &Position) -> Result<Choice> {
    let moves = Rc::new(first_moves(context.solver, position, MOST_MOVES)?);
    say(context, Step::Moves { moves: moves.clone(), in_full: false })?;
    // The moves that the last line could have meant.
    let mut candidates: Vec<Move> = Vec::new();
    loop {
        let prompt = if candidates.is_empty() { "your move> " } else { "which one> " };
        let Some(line) = ask(context, prompt)? else { return Ok(Choice::Quit) };
        if let Some(played) = typed::pick(&std::mem::take(&mut candidates), &line) {
            return Ok(Choice::Move(played));
        }
        let step = match typed::read(context.solver, position, &moves, &line)? {
            Typed::Moves(mut found) if found.len() == 1 => return Ok(Choice::Move(found.remove(0))),
            Typed::Moves(found) if found.is_empty() => Step::NoSuchMove(line.trim().to_owned()),
            Typed::Moves(found) => {
                candidates.clone_from(&found);
                Step::Ambiguous(found)
            }
            Typed::Hint => Step::Hint(advise(context.solver, position)?),
            Typed::List => Step::Moves { moves: moves.clone(), in_full: true },
            Typed::Help => Step::Help,
            Typed::Undo => return Ok(Choice::Undo),
            Typed::Quit => return Ok(Choice::Quit),
            Typed::Nothing => continue,
        };
        say(context, step)?;
    }
}

fn mistake(context: &mut Context, played: &Move, before: Outcome) -> Result<Option<Mistake>> {
    let after = match context.solver.outcome(&played.to())? {
        Outcome::P => Outcome::N,
        Outcome::N => Outcome::P,
        Outcome::D => Outcome::D,
    };
    if after == before {
        return Ok(None);
    }
    Ok(Some(Mistake { before, after, better: advise(context.solver, &played.origin)?.best }))
}
