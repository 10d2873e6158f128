//! Holds native code against `--plain` on random rules of the forms that it treats specially, and on near misses.
//! In these tests a search changes its method, and a fold is compiled, after only a few steps.

use fastrand::Rng;

use crate::{Error, ErrorKind, Host, Options, Report, Script, Session};

#[derive(Default)]
struct Transcript {
    output: Vec<String>,
    stats: String,
}

impl Host for Transcript {
    fn report(&mut self, report: Report) -> std::io::Result<()> {
        self.output.push(report.to_string());
        Ok(())
    }

    fn remark(&mut self, remark: Error) {
        self.stats += &remark.to_string();
    }
}

fn run(program: &str, options: Options, stats: bool) -> (Result<Vec<String>, ErrorKind>, String) {
    let mut transcript = Transcript::default();
    let result = Session::new(Options { stats, ..options }).run(Script::typed("test", program), &mut transcript);
    (result.map(|()| transcript.output).map_err(|error| error.kind()), transcript.stats)
}

fn plain() -> Options {
    Options { plain: true, ..Options::default() }
}

/// For large sums, which the plain search cannot do. The interpreted search is itself held against that.
fn interpreted() -> Options {
    Options { interpret: true, ..Options::default() }
}

/// Each of `methods` must be named in the stats of some program, so that the programs are known to reach it.
fn agree(seeds: u64, reference: fn() -> Options, methods: &[&str], program: impl Fn(&mut Rng) -> String) {
    #[allow(clippy::disallowed_methods)] // A longer campaign is asked for from outside.
    let seeds = seeds * std::env::var("GRUNDY_SEED_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let (mut all_stats, mut answered) = (String::new(), 0);
    for seed in 0..seeds {
        let program = program(&mut Rng::with_seed(seed));
        let ((native, stats), (expected, _)) =
            (run(&program, Options::default(), !methods.is_empty()), run(&program, reference(), false));
        assert_eq!(native, expected, "seed {seed}:\n{program}");
        all_stats += &stats;
        answered += u64::from(expected.is_ok());
    }
    assert!(2 * answered > seeds, "only {answered} programs ran to their end");
    methods.iter().for_each(|method| assert!(all_stats.contains(method), "no program was solved by {method}"));
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn linear_guard(random: &mut Rng) -> String {
    let comparison = |random: &mut Rng| {
        let left = pick(random, &["k", "2 * k", "a - k", "k * m", "b - 3 * k", "k * (b - 2)", "abs(k - b)", "k % 2"]);
        let right = pick(random, &["b", "a", "m + 4", "a - k", "a / 2", "0", "min(a, 15)"]);
        format!("{left} {} {right}", pick(random, &["<", "<=", "<=", ">", ">=", "!=", "!=", "=="]))
    };
    match random.u8(..8) {
        0..3 => String::new(),
        3..5 => format!("if {}", comparison(random)),
        5 => format!("if {} or {}", comparison(random), comparison(random)),
        6 => format!("if not ({} and {})", comparison(random), comparison(random)),
        _ => "if not (2 <= k < b)".to_owned(),
    }
}

/// A game `G(a, b)` whose moves run along lines. `first` and `others` say which of the forms its rules may have.
fn linear_game(random: &mut Rng, first: &[usize], others: &[usize], ending: &str) -> String {
    let moves = [
        ("1..a", "G(a - k, b)"),
        ("0..<b", "G(a, k)"),
        ("1..min(a, b)", "G(a - k, b - k)"),
        ("1..a", "G(a - k, min(2 * k, b))"),
        ("1..a", "G(max(0, a - m * k), if k < 5 then b else max(b - 1, 0))"),
        ("1..min(a, 34)", "G(a - k, b)"),
        ("1..min(b, 34)", "G(a, b - k)"),
        ("1..a / max(b, 1)", "G(a - k * max(b, 1), b)"),
        ("1..<a", "G(k, b) + G(a - k, b)"),
        ("0..<b", "G(a, k) + G(a, b - 1 - k)"),
        ("1..a", "G(max(0, k - 2), b) + G(a - k, b / 2)"),
        ("1..a / 2", "G(a - k, b) + G(a - 2 * k, b)"),
    ];
    let rules = (0..random.usize(1..4)).map(|index| {
        let (range, target) = moves[*random.choice(if index == 0 { first } else { others }).unwrap()];
        format!("  move m{index}(k in {range}) {} -> {target}\n", linear_guard(random))
    });
    format!("game G(a, b) {{\n  param m = 2\n  {ending}\n{}}}\n", rules.collect::<String>())
}

/// Comprehension clauses over a rectangle, upwards or downwards.
fn rectangle(random: &mut Rng, sizes: [(u32, u32); 3]) -> String {
    let (a, b) = sizes[random.usize(..3)];
    let order = pick(random, &["list", "reverse"]);
    format!("for a in {order}(0..{a}) for b in {order}(0..{b})")
}

const SINGLE: [usize; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
const ENDINGS: [&str; 5] = ["", "", "", "lose if a == 1 and b <= 1", "win if a == 2 and b == 1"];

#[test]
fn moves_along_lines() {
    agree(40, plain, &["running lines"], |random| {
        let ending = pick(random, &ENDINGS);
        let questions =
            if ending.is_empty() { "sg(@), wins(@), misere_sg(@)" } else { "outcome(@), outcome(misere(@))" };
        let (questions, cells) =
            (questions.replace('@', "G(a, b, m = m)"), rectangle(random, [(40, 4), (4, 40), (15, 15)]));
        let settings = pick(random, &["[2]", "[1]", "[3]", "1..4"]);
        format!(
            "{}for m in {settings} {{ print([({questions}) {cells}]) }}",
            linear_game(random, &SINGLE, &SINGLE, ending)
        )
    });
}

#[test]
fn splits_along_lines() {
    let table = |random: &mut Rng, first: &[usize], others: &[usize], sizes| {
        let ending = pick(random, &ENDINGS);
        let (game, cells) = (linear_game(random, first, others, ending), rectangle(random, sizes));
        let value = if ending.is_empty() { "sg(G(a, b))" } else { "[wins(G(a, b) + Nim(heap)) for heap in 0..3]" };
        format!("{game}print([{value} {cells}])")
    };
    agree(8, plain, &["paired lines"], |random| table(random, &[8], &[0, 8], [(14, 0), (13, 1), (15, 0)]));
    agree(30, interpreted, &["paired lines"], |random| {
        table(random, &[8, 9, 10, 11], &[0, 1, 2, 3, 6, 8, 9], [(60, 3), (3, 60), (18, 18)])
    });
}

#[test]
fn values_outgrow_the_entries() {
    let nim = "move take(k in 1..a) -> G(a - k, b); move turn if b > 0 -> G(a, b / 2**20)";
    for root in ["G(300, 1)", "G(300, 2**50)"] {
        agree(1, plain, &["native code"], |_| format!("game G(a, b) {{ {nim} }}; print(sg({root}))"));
    }
    let wide = "game G(a, b) { move take(k in 1..a) -> G(a - k, b) }; print(sg(G(33000, 0)))";
    assert_eq!(run(wide, Options::default(), false).0, Ok(vec!["33000".to_owned()]));
}

#[test]
fn one_value_at_a_time() {
    agree(30, plain, &["one value at a time"], |random| {
        let pieces =
            ["[(r, c + 1)], [(r + 1, c)]", "[(r, c + 1), (r + 1, c)], [(r - 1, c)]", "[(r, c + 1)], [(r + 1, c + 1)]"];
        let piece = random.usize(..3);
        // Only dominoes stay within a region, and may be turned.
        let same_as = [
            "same as sum(G(shape(piece)) for piece in regions(free))",
            "same as sum(G(piece) for piece in regions(free))",
            "",
        ];
        let same_as = same_as[random.usize(piece..3)];
        let (rows, columns) = [(3, 4), (1, 14), (2, 6), (4, 3), (12, 1)][random.usize(..5)];
        let holes = (0..2).map(|_| format!("({}, {})", random.u8(..4), random.u8(..4))).collect::<Vec<_>>().join(", ");
        format!(
            "game G(free: board) {{
               {same_as}
               move place((r, c) in free, rest in [{}]) if set(rest) <= free -> G(free - set(rest) - {{(r, c)}})
             }}
             let start = G(grid({rows}, {columns}) - {{{holes}}})
             print(sg(start), [sg(m.to) for m in moves(start)])",
            pieces[piece]
        )
    });
}

#[test]
fn two_cores_share_a_search() {
    agree(24, interpreted, &["two cores"], |random| {
        // A value above 24 makes the search take every mex.
        let lowered = "G(sort(replace(heaps, i, x)))";
        let extra = [
            String::new(),
            "move split(i in 0..<5) if heaps[i] == 7 -> G(replace(heaps, i, 2)) + G([0, 0, 0, 1, heaps[i] - 3])"
                .to_owned(),
            "move all if heaps[2] == 1 -> empty".to_owned(),
            format!("move fault(i in 0..<5, x in 0..<heaps[i]) if 9 / (heaps[i] - x - 11) > 9 -> {lowered}"),
            "move grow if heaps == [0, 0, 2, 2, 7] -> G([0, 0, 0, 1, 90])".to_owned(),
            "move back if heaps == [0, 0, 0, 0, 3] -> G([0, 0, 0, 0, 4])".to_owned(),
        ];
        format!(
            "game G(heaps: [nat]) {{
               move lower(i in 0..<5, x in 0..<heaps[i]) -> {lowered}
               {}
             }}
             let start = G([0, 0, {}, 3, {}])
             print(outcome(start + Nim(1)), [outcome(m.to + Nim(m.args[1])) for m in moves(start) if m.name == \"lower\"])",
            random.choice(&extra).unwrap(),
            random.u8(1..4),
            random.u8(32..40)
        )
    });
}

#[test]
fn cycles_are_labelled_backwards() {
    agree(30, plain, &["dense table, backward labelling", "hash table, backward labelling"], |random| {
        let (size, scale) = (random.u32(5..300), pick(random, &["1", "10**12"]));
        let ending = pick(random, &["", "lose if v == 3", "draw if v == 4", "move quit if v % 17 == 0 -> empty"]);
        format!(
            "game G(at) {{
               let v = at / {scale}
               {ending}
               move hop(k in 1..v % {}) -> G((v * (k + {}) + k) % {size} * {scale})
             }}
             print([(outcome(G(v * {scale})), outcome(misere(G(v * {scale})))) for v in 0..<{size}])",
            random.u8(3..7),
            random.u8(1..9)
        )
    });
}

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
    agree(40, interpreted, &[], |random| {
        let (ending, splits) = (
            pick(random, &[ENDINGS[0], ENDINGS[3], ENDINGS[4], "play misere", "draw if a == 3 and b == 2"]),
            random.bool(),
        );
        let has_values = ending.is_empty() || (splits && ending.ends_with('1'));
        let game = linear_game(random, if splits && has_values { &[8, 9, 10, 11] } else { &SINGLE }, &SINGLE, ending);
        let items =
            ["if wins(G(a, b)) then 1 else 0", "index([P, N, D], outcome(G(b, a)))", "sg(G(a, b)) + sg(G(b, 1))"];
        let item = pick(random, &items[..if ending.is_empty() { 3 } else { 2 }]);
        format!("{game}print(sum((a * 1000 + b + 1) * ({item}) {}))", rectangle(random, [(150, 2), (2, 80), (20, 20)]))
    });
}

#[test]
fn games_that_lead_to_one_another() {
    agree(40, plain, &["dense table", "hash table", "cannot share"], |random| {
        let (fields, passed) =
            [("", ""), (", mark", ", n % 3"), (", mark", ", 10**15 + n"), (", mark: [nat]", ", [n]")]
                [random.usize(..4)];
        let ending = pick(random, &["", "", "lose if n == 2", "win if n == 3"]);
        let back = pick(random, &["A(n - k)", "A(n - k) + A(k / 2)", "if k > 2 then empty else A(n - k)"]);
        format!(
            "game A(n) {{ move take(k in 1..n) if k <= {} -> B(n - k{passed}); move pass if n > 5 -> A(n - 4) }}
             game B(n{fields}) {{ {ending}
 move take(k in 1..min(n, 3)) -> {back} }}
             print([(outcome(A(n)), wins(A(n) + Nim(1)), outcome(misere(B(n{passed})))) for n in 0..12])",
            random.u8(1..12)
        )
    });
}

#[test]
fn sets_too_large_for_a_mask() {
    agree(30, plain, &["hash table"], |random| {
        let (ty, item) = [("{int}", "40 * v - 70"), ("board", "(v % 2 - 1, 9 * v)")][random.usize(..2)];
        let guard =
            pick(random, &["at(v) in left", "{at(v), at(v + 1)} <= left", "left >= {at(v)} and at(v + 2) not in left"]);
        let rest = pick(
            random,
            &[
                "left - {at(v), at(v + 1)}",
                "left ^ {at(v)}",
                "left & {at(w) for w in [7, 1, 3, 1, 5, 0, 2] if w != v}",
                "left - {at(v)} | {x for x in left if x < at(v)}",
            ],
        );
        format!(
            "fn at(v) = {item}
             game G(left: {ty}) {{ move take(v in 0..7) if {guard} -> G({rest}) }}
             let start = G({{at(v) for v in 0..7 if v != {}}})
             print(sg(start), [sg(m.to) for m in moves(start)])",
            random.u8(..9)
        )
    });
}
