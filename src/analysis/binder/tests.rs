//! Follows rules in single positions, and holds the moves that come of it against the interpreter's.

use super::guards;
use super::known::{Folder, Known, Scope};
use super::pieces;
use super::steps::Step;
use crate::analysis::tests::load;
use crate::builtins::ints::{arithmetic, gcd};
use crate::eval::{Flow, Rules, code_of};
use crate::ir::{Clause, Expr, Pattern, Slot};
use crate::value::{Part, Value};

const SLOTS: usize = 16;

/// A game of one rule, whose fields are `a`, `b` and a list `h` of three, with some of its positions.
struct Example<'a> {
    rules: &'a Rules,
    parts: &'a [Part],
    scope: Scope<'a>,
    binder: Slot,
    source: &'a Expr,
    rest: Vec<&'a Clause>,
    target: &'a Expr,
}

fn with_example<T>(rule: &str, check: impl FnOnce(Example) -> T) -> T {
    let definitions = format!(
        "let steps = [(1, 0), (0, 2)]
        fn within(k, most) = 2 <= k <= most
        fn doubled(xs: [int]) = xs + xs
        game G(a, b, h: [nat]) {{ param c = 2; move take(k in 1..a) {rule} }}"
    );
    let (rules, parts) = load(&definitions, "sum(G(a, b, [a + b, b % 3 + a, 20]) for a in 1..14 for b in 1..9)");
    let (game, program, globals) = (rules.game(&parts[0]), rules.world.program(), rules.world.globals.borrow().clone());
    let [Clause::For(Pattern::Local(binder), source), rest @ ..] = &game.rules[0].clauses[..] else { unreachable!() };
    let slots = [(2, Known::Items(vec![Known::Scalar(None); 3]))].into_iter().collect();
    let scope = Scope {
        program: &program,
        globals: &globals,
        params: vec![Known::of(&Value::Int(2))],
        moving_params: &[],
        slots,
    };
    let (rest, target) = (rest.iter().collect(), &game.rules[0].target);
    check(Example { rules: &rules, parts: &parts, scope, binder: *binder, source, rest, target })
}

impl Example<'_> {
    fn value(&self, expr: &Expr, frame: &[Value], part: &Part) -> Value {
        self.rules.interpret(|run| run.value_in(expr, frame, SLOTS, Some(part.instance.clone()))).unwrap()
    }

    /// The ints of each target, by the interpreter.
    fn targets(&self, part: &Part) -> Vec<Vec<i64>> {
        let mut targets = Vec::new();
        let add = |parts: &[Part]| {
            let ints = |part: &Part| {
                part.fields[..2].iter().chain(part.fields[2].as_slice()).map(Value::as_int).collect::<Vec<_>>()
            };
            targets.push(parts.iter().flat_map(ints).collect());
            Ok(Flow::Continue)
        };
        self.rules.each_option(part, add).unwrap();
        targets
    }

    /// The value of each step, and the values of the binder that are left.
    fn run(&self, steps: &[Step], part: &Part) -> (Vec<Value>, Vec<i64>) {
        fn bind(pattern: &Pattern, value: &Value, frame: &mut Vec<Value>) {
            frame.resize(SLOTS, Value::Unset);
            match pattern {
                Pattern::Local(slot) => frame[*slot] = value.clone(),
                Pattern::Tuple(all) => {
                    all.iter().zip(value.as_slice()).for_each(|(own, value)| bind(own, value, frame))
                }
                _ => {}
            }
        }
        let (mut frames, mut values) = (vec![part.fields.to_vec()], Vec::<Value>::new());
        let mut binders: Vec<_> = self.value(self.source, &part.fields, part).items().map(code_of).collect();
        for step in steps {
            let int = |id: usize| code_of(values[id].clone());
            match *step {
                Step::Bind(ref pattern, id) => bind(pattern, &values[id], frames.last_mut().unwrap()),
                Step::Enter(_) => frames.push(Vec::new()),
                Step::Leave => drop(frames.pop()),
                Step::AtMost { slope, room } => binders.retain(|binder| int(slope) * binder <= int(room)),
                Step::Require(truth, wanted) => binders.retain(|_| (int(truth) != 0) == wanted),
                _ => {}
            }
            values.push(match *step {
                Step::Int(number) => Value::Int(number),
                Step::Value(ref expr) => self.value(expr, frames.last().unwrap(), part),
                Step::Item(list, at) => values[list].items().nth(at).unwrap(),
                Step::Arithmetic(op, a, b) => Value::Int(arithmetic(op, int(a), int(b)).unwrap()),
                Step::Min(a, b) => Value::Int(int(a).min(int(b))),
                Step::Max(a, b) => Value::Int(int(a).max(int(b))),
                _ => Value::Unset,
            });
        }
        (values, binders)
    }
}

#[test]
fn pieces_hold_each_move_once() {
    for (rule, count) in [
        ("-> G(a - k, b, h)", 1),
        ("if k != b and 3 * k < a + b -> G(a - k, min(2 * k, b), h)", 4),
        ("if k < 3 or b * k > a let left = a - k -> G(max(0, left - b), abs(b - k), h)", 8),
        ("if not (2 <= k < b) -> G(k - 1, b, h) + G(a - k, if a % 2 == 0 then k else b, h)", 4),
        ("if within(k, min(a - k, b)) let xs = sort([a - k, k]) -> G(xs[0], xs[1], h)", 4),
        ("-> G(a, b, replace(h, c - 1, h[1] - k))", 1),
        ("-> G(a, b, [if i == c then x - k else x for (i, x) in enumerate(h)])", 1),
        ("-> G(a, b, h[..<1] + [h[1] - k] + h[c..])", 1),
        ("-> G(a, b, [x + k * d for (x, (d, _)) in zip(h, steps + steps)])", 1),
        ("let xs = doubled([k, b]) -> G(xs[len(xs) - 2], a - k, reverse(xs[1..3]))", 1),
    ] {
        with_example(rule, |example| {
            let pieces = pieces::read(&example.scope, example.binder, &example.rest, example.target).expect(rule);
            assert_eq!(pieces.len(), count, "{rule}");
            for part in example.parts {
                let (mut found, mut expected) = (Vec::<Vec<i64>>::new(), example.targets(part));
                for piece in &pieces {
                    let (values, binders) = example.run(&piece.steps, part);
                    let ints = || piece.parts.iter().flat_map(|part| &part.ints);
                    let at = |k| ints().map(|int| values[int.base].as_int() + values[int.slope].as_int() * k).collect();
                    found.extend(binders.into_iter().map(at));
                }
                found.sort();
                expected.sort();
                assert_eq!(found, expected, "{rule}");
            }
        });
    }
}

#[test]
fn other_rules_have_no_pieces() {
    for rule in [
        "if k % 2 == 0 -> G(a - k, b, h)",
        "if k * k <= a -> G(a - k, b, h)",
        "-> G(a / (k + 1), b, h)",
        "-> G(a, b, replace(h, b % 3, k))",
        "-> G(a - k, b, [x for x in h if x > b])",
    ] {
        assert!(
            with_example(rule, |own| pieces::read(&own.scope, own.binder, &own.rest, own.target)).is_none(),
            "{rule}"
        );
    }
}

#[test]
fn what_is_known_holds_in_every_position() {
    fn text(known: &Known, value: &Value) -> String {
        match known {
            Known::Scalar(Some(int)) => {
                assert_eq!(*int, code_of(value.clone()));
                int.to_string()
            }
            Known::Items(items) => {
                assert_eq!(items.len() as u64, value.len());
                format!("[{}]", Vec::from_iter(items.iter().zip(value.items()).map(|(a, b)| text(a, &b))).join(" "))
            }
            _ => "?".to_owned(),
        }
    }
    for (expression, wanted) in [
        ("(len(h) * c - 1, a + c, -7 / c, abs(1 - c))", "[5 ? -4 1]"),
        ("(c > 1 and a > 1, c > 2 and a > 1, a > 1 or c == 2, not within(c, 3), 1 < c < 2)", "[? 0 1 0 0]"),
        ("(if c == 2 then 1..3 else h, if a == 2 then 1..3 else h)", "[[1 2 3] ?]"),
        ("(h[1..], h[..c], h[2..<1], h[a % 2..], 0..<c, 0..100)", "[[? ?] [? ? ?] [] ? [0 1] ?]"),
        ("(sort([3, c]), reverse([a, c]), replace(h, 0, c), doubled([c]))", "[[? ?] [2 ?] [2 ? ?] [2 2]]"),
        ("[i + d for (i, (_, d)) in enumerate(steps) if i < c]", "[0 3]"),
        ("([x for x in h if x > a], {c, 2}, zip(h, 5..6), min(1..c))", "[? ? [[? 5] [? 6]] 1]"),
        ("[y for xs in [[1, 2], [x + 1 for x in 1..2 if x > 0 - a]] let [y, _] = xs]", "[1 ?]"),
    ] {
        with_example(&format!("let own = {expression} -> G(a - k, b, h)"), |example| {
            let expr = example.rest[0].expr();
            let known = Folder::new(&example.scope, example.scope.slots.clone()).known(expr);
            for part in example.parts {
                assert_eq!(text(&known, &example.value(expr, &part.fields, part)), wanted, "{expression}");
            }
        });
    }
}

#[test]
fn the_steps_of_guards_pass_the_same_moves() {
    use guards::Step::*;
    for guard in ["a % k == 0", "gcd(k, b) != 1 or not within(k ** 2, a)", "popcount(if k > b then k else a) >= 2"] {
        with_example(&format!("if {guard} -> G(k - 1, b, h)"), |example| {
            let guards = guards::read(&example.scope, example.binder, &example.rest).expect(guard);
            for part in example.parts {
                let (values, binders) = example.run(&guards.before, part);
                let passes = |&k: &i64| {
                    let mut ints: Vec<i64> = Vec::new();
                    for &step in &guards.steps {
                        ints.push(match step {
                            Binder => k,
                            Input(place) => values[guards.inputs[place]].as_int(),
                            Arithmetic(op, a, b) => arithmetic(op, ints[a], ints[b]).unwrap(),
                            Less(a, b) => (ints[a] < ints[b]).into(),
                            Equal(a, b) => (ints[a] == ints[b]).into(),
                            Min(a, b) => ints[a].min(ints[b]),
                            Max(a, b) => ints[a].max(ints[b]),
                            Gcd(a, b) => gcd(ints[a] as u64, ints[b] as u64) as i64,
                            Popcount(a) => ints[a].count_ones().into(),
                            Select(truth, a, b) => ints[if ints[truth] != 0 { a } else { b }],
                        });
                    }
                    ints.pop() != Some(0)
                };
                let expected = example.targets(part).into_iter().map(|target| target[0] + 1);
                assert!(binders.into_iter().filter(passes).eq(expected), "{guard}");
            }
        });
    }
}
