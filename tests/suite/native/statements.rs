//! A statement's folds and loops.

use super::*;

#[test]
fn a_statements_folds() {
    agree(80, plain, &[], |random| {
        let ints = [
            "sg(G(a, b))",
            "a * b - limit",
            "sg(Bash(a, m = limit))",
            "sg(Nim(a, b) + G(b, 1))",
            "sg(Bash(a, m = b + 1))",
            "twice(a)",
            "60 / (9 - a - b)",
            "sg(G(a - b, 1))",
            "depth(a)",
            "table[b]",
        ];
        let bools = [
            "wins(G(a, b))",
            "outcome(G(a, b)) == P",
            "wins(Last(a))",
            "wins(Last(a, b))",
            "wins(Nim(a) + G(b, 2))",
            "a + b < 9",
            "a + b > 8",
        ];
        let (int, truth) = (pick(random, &ints), pick(random, &bools));
        let clauses = format!(
            "for a in 0..{} for b in 0..limit {}",
            random.u8(3..7),
            pick(random, &["", "if a != b", "if not wins(G(b, a))"])
        );
        let statement = match random.u8(..8) {
            0..4 => format!("print({}({int} {clauses}))", pick(random, &["sum", "xor", "min", "max"])),
            4..7 => format!("print({}({truth} {clauses}))", pick(random, &["count", "all", "any"])),
            _ => format!(
                "assert {}",
                pick(
                    random,
                    &[&format!("all({truth} or a < 5 {clauses})"), &format!("not any(a > 4 and {truth} {clauses})")]
                )
            ),
        };
        format!(
            "game G(a, b) {{ move left(k in 1..min(a, 2)) -> G(a - k, b); move right if b > 0 -> G(a + 1, b - 1) }}
             game Last(n) {{ play misere; move take(k in 1..min(n, 2)) -> Last(n - k) }}
             fn twice(n) = 2 * sg(Nim(n))
             fn depth(n) -> int = if n == 0 then sg(G(1, 1)) else 1 + depth(n - 1)
             let table = [3, 1, 4, 1]
             for limit in 2..3 {{ {statement} }}"
        )
    });
}

#[test]
fn a_fold_settles_positions_itself() {
    let program = |random: &mut Rng, may_split: bool| {
        let (ending, splits) = (
            pick(random, &[ENDINGS[0], ENDINGS[3], ENDINGS[4], "play misere", "draw if a == 3 and b == 2"]),
            random.bool() && may_split,
        );
        let has_values = ending.is_empty() || (splits && ending.ends_with('1'));
        let game = linear_game(random, if splits && has_values { &[8, 9, 10, 11] } else { &SINGLE }, &SINGLE, ending);
        let items =
            ["if wins(G(a, b)) then 1 else 0", "index([P, N, D], outcome(G(b, a)))", "sg(G(a, b)) + sg(G(b, 1))"];
        let item = pick(random, &items[..if ending.is_empty() { 3 } else { 2 }]);
        format!("{game}print(sum((a * 1000 + b + 1) * ({item}) {}))", rectangle(random, [(150, 2), (2, 80), (20, 20)]))
    };
    agree(15, plain, &[], |random| program(random, false));
    agree(40, interpreted, &[], |random| program(random, true));
}

#[test]
fn answers_are_fetched_along_any_row() {
    agree(80, plain, &[], |random| {
        let items = [
            "sg(G(@))",
            "misere_sg(G(@))",
            "int(wins(misere(G(@))))",
            "sg(Pair((@)))",
            "sg(Row([@]))",
            "sg(Step(a, by = b + 1)) + sg(Step(40 - a, by = 2))",
            "sg(Kayles(a)) + int(wins(Step(a + b, by = 3)))",
            "int(wins(Step([a, b, 3][..<1 + a % 3], by = 2))) + sg(sum(Step(x, by = 2) for x in 0..b % 3))",
            "int(outcome(sum(G(x, b) for x in a..a + a % 2)) == P)",
        ];
        let place = pick(random, &["a, b", "b, a", "a, a", "a, 2 * b", "a + b, 13 - b", "a * b % 11, b"]);
        let guard = pick(random, &["", "", "if (a + b) % 3 != 0", "if b <= a", "if a + b < 14"]);
        // A position just beyond those that are asked about may have a faulty move. A search for a P may miss one.
        let (item, trap) = (pick(random, &items), "move trap if b == 14 and 1 / (a - 3) > 0 -> empty");
        let trap = if item.starts_with("int(") { "" } else { pick(random, &["", trap]) };
        format!(
            "game G(a, b) {{ move left(k in 1..min(a, 2)) -> G(a - k, b); move down(k in 1..b) -> G(a, b - k); {trap} }}
             game Pair(p: (nat, nat)) {{ move left(k in 1..p[0]) -> Pair((p[0] - k, p[1] / 2)) }}
             game Row(h: [nat]) {{ move take(i in 0..1) if h[i] > i -> Row(replace(h, i, h[i] - i - 1)) }}
             game Step(n) {{ param by: nat; move take(k in [1, by, by + 3]) if k <= n -> Step(n - k) }}
             print(sum((a * 100 + b + 1) * ({}) {} {guard}))",
            item.replace('@', place),
            rectangle(random, [(9, 4), (3, 13), (7, 7)])
        )
    });
}

#[test]
fn a_position_that_is_never_asked_about_cannot_end_the_run() {
    let small = |mut options: Options| {
        options.max_memory = 16 << 20;
        options
    };
    for trap in ["deep(260000) > n", "len([n] * 10**7) > 0", "9 / (n - 21) > 0"] {
        let program = |last: u32| {
            format!(
                "fn deep(n) -> int = if n == 0 then 0 else 1 + deep(n - 1)
                 game G(row, n) {{ move take if n > 0 -> G(row, n - 1); move trap if n == 21 and {trap} -> empty }}
                 print(sum(sg(G(row, n)) for row in 0..1 for n in 0..30 if n <= {last}))"
            )
        };
        assert_eq!(run(&program(20), small(tiny()), false).0, Ok(vec!["20".to_owned()]), "{trap}");
        assert!(run(&program(21), small(tiny()), false).0.is_err(), "{trap} is no trap");
    }
}

fn block(random: &mut Rng, depth: usize) -> String {
    let statements = (0..random.usize(1..4)).map(|index| {
        let ints = ["n", "total % 7", "read()", "sg(Bash(n, m = 1 + total % 3))", "len(str(total))", "sum(1..n)"];
        let (int, name) = (pick(random, &ints), format!("v{depth}_{index}"));
        let truth = pick(random, &["n % 3 == 0", "seen", "last == P", "more()", "total > 40", "wins(Nim(n, 5))"]);
        match random.u8(..if depth < 2 { 14 } else { 10 }) {
            0 | 1 => format!("total = (total * 3 + {int}) % 1000"),
            2 => format!("seen = not ({truth}); last = outcome(Nim({int} % 2))"),
            3 => format!("print(n, {int}, [total, n], 1..n % 3, (last, seen))"),
            4 => format!("print(if {truth} then \"yes\" else \"no\" + str(n))"),
            5 => format!("let {name} = {int}; {name} = {name} + 1; total = total + {name}"),
            6 => format!("if {truth} and n > 4 {{ {} }}", pick(random, &["break", "continue"])),
            7 => format!("let ({name}, _) = ({int}, 0); if {truth} {{ {name} = 2 }}; print({name})"),
            // The first two outgrow what the code can hold, and the interpreter takes over without an error.
            8 => pick(random, &["print(len({n * 9, 1}))", "print(len([n] * (n * n * n)))"]).to_owned(),
            9 => pick(random, &["assert n != 11", "print(9 / (n - 13))", "print(sg(Nim(12 - n)))"]).to_owned(),
            10 => format!("for {name} in 0..n % 5 {{ total = total + {name}; {} }}", block(random, depth + 1)),
            11 => format!("let {name} = 0; while {name} < 3 {{ {name} = {name} + 1; {} }}", block(random, depth + 1)),
            _ => format!("if {truth} {{ {} }} else {{ {} }}", block(random, depth + 1), block(random, depth + 1)),
        }
    });
    statements.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_statements_loops() {
    agree(120, plain, &[], |random| {
        let body = block(random, 0);
        let head = pick(
            random,
            &[
                "for n in 0..14 {",
                "for n in {2, 3, 5, 7, 8, 9, 10} {",
                "while turn < 12 { turn = turn + 1; let n = turn",
            ],
        );
        format!(
            "let (total, seen, last, turn) = (1, false, D, 0)
             {head}\n{body}\n}}
             print(total, seen, last, turn, if more() then read_word() else \"\")"
        )
    });
}
