//! What a line typed during `play` means.

use std::rc::Rc;

use crate::error::Result;
use crate::eval::Rules;
use crate::ir::{Clause, Pattern, Rule};
use crate::report::{Prefix, part_label};
use crate::solve::Solver;
use crate::value::{Move, Part, Position, Value};

pub enum Typed {
    /// The different moves that the text fits.
    Moves(Vec<Move>),
    Hint,
    List,
    Undo,
    Quit,
    Help,
    Nothing,
}

/// The names and numbers in a text. Full-width forms count as their ASCII twins.
fn words(text: &str) -> Vec<String> {
    let narrow = |letter: char| match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(letter) - 0xfee0) as u8),
        _ => letter,
    };
    let text: String = text.chars().map(narrow).collect();
    let pieces = text.split(|letter: char| letter.is_whitespace() || "()[]{},:\"“”\u{feff}".contains(letter));
    pieces.filter(|piece| !piece.is_empty()).map(str::to_owned).collect()
}

fn names_part(words: &[String], position: &Position, index: usize) -> bool {
    let words = words.strip_prefix(&["part".to_owned()]).unwrap_or(words);
    matches!(words, [word] if word.eq_ignore_ascii_case(&part_label(index)) || *word == (index + 1).to_string())
        || words.first() == Some(&position.parts[index].instance.signature.name)
            && *words == self::words(&position.parts[index].to_string())
}

/// Whether the words are the move's, with or without its part: `take 2`, `take 2 in B`, `B take 2`.
fn fits(typed: &[String], played: &Move) -> bool {
    let own = words(&played.to_string());
    let is_part = |words: &[String]| names_part(words, &played.origin, played.part);
    let part_after = |rest: &[String]| match rest {
        [] => true,
        [link, part @ ..] => ["in", "on", "from"].contains(&link.as_str()) && is_part(part),
    };
    typed.strip_prefix(&own[..]).is_some_and(part_after) || typed.strip_suffix(&own[..]).is_some_and(is_part)
}

pub fn read(solver: &mut Solver, position: &Position, moves: &Prefix<Move>, line: &str) -> Result<Typed> {
    let typed = words(line);
    let mut found: Vec<Move> = moves.items.iter().filter(|played| fits(&typed, played)).cloned().collect();
    if !moves.is_all {
        found.extend(unlisted(&solver.rules, position, &typed)?);
    }
    // Equal parts give equal games, so there is nothing to ask.
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|played| seen.insert((position.parts[played.part].clone(), played.result.clone())));
    // A move may have a command's name. The command is then written as in the REPL, with a colon.
    if !found.is_empty() && !line.trim_start().starts_with(':') {
        return Ok(Typed::Moves(found));
    }
    Ok(match typed.join(" ").to_lowercase().as_str() {
        "" => Typed::Nothing,
        "hint" | "h" => Typed::Hint,
        "moves" | "m" => Typed::List,
        "undo" | "u" => Typed::Undo,
        "quit" | "q" | "exit" | "resign" => Typed::Quit,
        "help" | "?" => Typed::Help,
        other => Typed::Moves(numbered(&moves.items, other).into_iter().collect()),
    })
}

fn numbered(moves: &[Move], text: &str) -> Option<Move> {
    moves.get(text.parse::<usize>().ok()?.checked_sub(1)?).cloned()
}

/// The answer to "which one": a part where the candidates are in different parts, and else a number in their list.
pub fn pick(candidates: &[Move], line: &str) -> Option<Move> {
    let typed = words(line);
    if candidates.windows(2).any(|pair| pair[0].part == pair[1].part) {
        return numbered(candidates, &typed.join(" "));
    }
    candidates.iter().find(|played| names_part(&typed, &played.origin, played.part)).cloned()
}

/// Where there are too many moves to list, the typed numbers are tried as the binders of each rule of that name.
fn unlisted(rules: &Rules, position: &Position, typed: &[String]) -> Result<Vec<Move>> {
    let (origin, mut found) = (Rc::new(position.clone()), Vec::new());
    for (index, part) in position.parts.iter().enumerate() {
        rules.world.budget.spend(64)?;
        for rule in &rules.game(part).rules {
            let after_name = typed.iter().skip_while(|word| **word != *rule.name).skip(1);
            let binders: Vec<Value> = after_name.map_while(|word| word.parse().ok()).map(Value::Int).collect();
            if let Some(result) = apply(rules, part, rule, &binders)? {
                found.push(Move { part: index, name: rule.name.clone(), binders, result, origin: origin.clone() });
            }
        }
    }
    found.retain(|played| fits(typed, played));
    Ok(found)
}

/// What the rule makes of the part, if it allows these ints as its binders.
fn apply(rules: &Rules, part: &Part, rule: &Rule, binders: &[Value]) -> Result<Option<Vec<Part>>> {
    let (mut bound, mut binders) = (Vec::new(), binders.iter());
    for clause in &rule.clauses {
        let value = rules.evaluate(part, clause.expr(), &bound)?;
        let holds = |binder: &Value| match &value {
            Value::Range(range) => (range.first..=range.last).contains(&binder.as_int()),
            other => other.items().any(|item| matches!(item, Value::Int(_)) && item == *binder),
        };
        match clause {
            Clause::If(_) if value.as_bool() => {}
            Clause::Let(Pattern::Local(slot), _) => bound.push((*slot, value)),
            Clause::For(Pattern::Local(slot), _) => match binders.next().filter(|binder| holds(binder)) {
                Some(binder) => bound.push((*slot, binder.clone())),
                None => return Ok(None),
            },
            _ => return Ok(None),
        }
    }
    if binders.next().is_some() || part.instance.signature.vertices.is_some() {
        return Ok(None);
    }
    Ok(Some(rules.evaluate(part, &rule.target, &bound)?.as_position().parts.clone()))
}
