//! Holds the arithmetic against the interpreter's, and checks what is read from some rules.

use fastrand::Rng;

use super::shape::moves::{ENDLESS, Halves, Leaves};
use super::shape::{Classified, Shape};
use super::symbolic::Operation;
use super::term::Term;
use super::{Dependency, Interval, Linear, Unknown, depends_on, depends_through_calls};
use crate::builtins::ints::arithmetic;
use crate::eval::Rules;
use crate::ir::{Builtin, CompareOp, IntOp};
use crate::value::Part;
use crate::{Host, Options, Report, Script, Session};

struct Silent;

impl Host for Silent {
    fn report(&mut self, _: Report) -> std::io::Result<()> {
        Ok(())
    }
}

/// The rules, and the parts of `start`.
pub fn load(definitions: &str, start: &str) -> (Rules, Vec<Part>) {
    let (mut session, text) = (Session::new(Options::default()), format!("{definitions}\nlet start = {start}"));
    session.run(Script::typed("test", &text), &mut Silent).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let parts = session.world.globals.borrow().last().unwrap().as_position().parts.clone();
    (Rules::new(session.world.clone()), parts)
}

#[test]
fn intervals_hold_every_result_and_foresee_every_failure() {
    use IntOp::*;
    let ints = [i64::MIN, -(1 << 40), -7, -1, 0, 1, 2, 5, 63, 64, 1 << 32, i64::MAX];
    let stretches: Vec<_> = (1..5).flat_map(|length| ints.windows(length)).collect();
    let interval = |ints: &[i64]| Interval::new(ints[0], ints[ints.len() - 1]);
    for op in [Add, Subtract, Multiply, Divide, Remainder, Power, And, Or, Xor, ShiftLeft, ShiftRight] {
        for (a, b) in stretches.iter().flat_map(|a| stretches.iter().map(move |b| (a, b))) {
            let (bounds, is_safe) = Interval::arithmetic(op, interval(a), interval(b));
            let holds = |x, y| arithmetic(op, x, y).map_or(!is_safe, |result| bounds.contains(result));
            assert!(a.iter().all(|&x| b.iter().all(|&y| holds(x, y))), "{a:?} {op:?} {b:?}");
        }
    }
}

/// A term in two constants, and its value at these.
fn random_term(rng: &mut Rng, at: [i64; 2], depth: usize) -> Option<(Term, i64)> {
    let (index, number) = (rng.usize(..2), rng.i64(1..5));
    if depth == 0 {
        return Some((Linear::from(Unknown::Constant(index)).times(number - 2)?.into(), at[index] * (number - 2)));
    }
    let ((a, x), (b, y)) = (random_term(rng, at, depth - 1)?, random_term(rng, at, depth - 1)?);
    Some(match rng.u8(..6) {
        0 => (a.arithmetic(IntOp::Subtract, &b)?, x - y),
        1 => (a.arithmetic(IntOp::Divide, &number.into())?, x.div_euclid(number)),
        2 => (a.arithmetic(IntOp::Add, &number.into())?, x + number),
        3 => (Term::apply(Operation::Builtin(Builtin::Min), &[a, b])?, x.min(y)),
        4 => (Term::choice(a.compare(CompareOp::Greater, &b)?, a, b)?, x.max(y)),
        _ => (Term::choice(a.compare(CompareOp::NotEqual, &number.into())?, b, a)?, if x != number { y } else { x }),
    })
}

#[test]
fn terms_and_their_conditions_are_exact() {
    let (mut rng, mut followed) = (Rng::with_seed(1), 0);
    for _ in 0..400 {
        let (at, guess) = ([rng.i64(-5..6), rng.i64(-5..6)], rng.i64(-1..2));
        let Some((term, value)) = random_term(&mut rng, at, 2) else { continue };
        let systems = term.compare(CompareOp::Equal, &(value + guess).into()).unwrap().systems().unwrap();
        let holds = systems.iter().any(|system| system.0.iter().all(|member| member.constant_part(&at) >= 0));
        assert_eq!(holds, guess == 0, "{term:?} at {at:?}");
        assert!(term.bounds(&|_| Interval::new(-5, 5)).contains(value.into()), "{term:?} at {at:?}");
        followed += 1;
    }
    assert!(followed > 300, "{followed}");
}

#[test]
fn an_expression_depends_on_what_is_bound_outside_it() {
    let game = "let top = 2\nfn f(x) = x + top
        game G(n) { param p = 1; let half = n / 2; move m(k in 1..9) -> G(sum(f(i) + k for i in 0..half) + p) }";
    let (rules, parts) = load(game, "G(1)");
    let (program, game, mut found) = (rules.world.program(), rules.game(&parts[0]), Vec::new());
    depends_on(&game.rules[0].target, |dependency| {
        found.push(dependency);
        false
    });
    use Dependency::*;
    assert!(matches!(found[..], [InheritedParams, Let(0), Function(_), Slot(_), Param(0)]), "{found:?}");
    assert!(depends_through_calls(&program, &game.rules[0].target, |on| matches!(on, Global(_))));
    assert!(!depends_through_calls(&program, &game.rules[0].target, |on| on == Effect));
}

#[test]
fn a_rule_on_one_heap_is_read_as_a_class_of_moves() {
    let class = |rule: &str| {
        let (rules, parts) = load(&format!("fn cut(n, i) = [i, n - i - 2]\ngame G(n) {{ move m{rule} }}"), "G(1)");
        let Shape::OneHeap(readings) = Shape::of(&rules.world.program(), &rules.game(&parts[0])) else { return None };
        let Classified::Moves(class) = readings[0][0].outlines[0].classify(&[], false)? else { return None };
        Some((class.take.first, class.take.last, class.leaves))
    };
    assert_eq!(class("(k in 2..min(n, 5)) -> G(n - k)"), Some((2, 5, Leaves::One { least: 0 })));
    assert_eq!(class("(rest in 3..<n) -> G(rest)"), Some((1, ENDLESS, Leaves::One { least: 3 })));
    let halves = Leaves::Two(Halves { least: [1, 1], gap: None });
    assert_eq!(class("(i in 1..n - 3) -> G(cut(n, i))"), Some((2, 2, halves)));
    assert_eq!(class("(k in 1..3) -> G(n / k)"), None);
}
