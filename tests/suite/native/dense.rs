//! Games whose fields are a few ints.

use super::*;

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
fn ranges_that_are_chosen_or_joined_make_lines() {
    for (query, source) in [
        ("sg", "if b % 2 == 0 then 1..a else 2..a - 1"),
        ("wins", "if b % 2 == 0 then a / 2..a else 9..a - 1"),
        ("sg", "(1..min(a, 2)) + (5..a)"),
        ("sg", "amounts(a, b)"),
    ] {
        agree(3, plain, &["running lines"], |random| {
            format!(
                "fn amounts(n, b) -> [int] = if b == 0 then 3..n else [n / (b + 1)] + amounts(n, 0)
                 game G(a, b) {{ move take(k in {source}) if k > 0 -> G(a - k, b); move turn if b > 1 -> G(a, b - 1) }}
                 print([{query}(G(a, b)) for a in 0..{} for b in 1..4])",
                random.u8(30..60)
            )
        });
    }
}

#[test]
fn a_heap_in_a_list_makes_lines_in_any_spelling() {
    for target in [
        "replace(h, i, h[i] - k)",
        "h[..<i] + [h[i] - k] + h[i + 1..]",
        "[if j == i then h[j] - k else h[j] for j in 0..<len(h)]",
        "[if j == i then x - k else x for (j, x) in enumerate(h)]",
        "[x - k * d for (x, d) in zip(h, units[i])]",
        "reverse(lessened(reverse(h), len(h) - 1 - i, k))",
    ] {
        agree(2, plain, &["running lines"], |random| {
            format!(
                "let units = [[1, 0], [0, 1]]
                 fn lessened(xs: [int], i, k) = xs[..<i] + [xs[i] - k] + xs[i + 1..]
                 game G(h: [nat]) {{ move take(i in 0..<len(h), k in {}..h[i]) if k <= h[1 - i] + 9 -> G({target}) }}
                 print([sg(G([a, b])) for a in 0..{} for b in 0..12])",
                random.u8(1..3),
                random.u8(20..30)
            )
        });
    }
}

/// Each set of the nearest amounts has code of its own.
#[test]
fn rows_as_vectors_with_any_moves_along_them() {
    for set in 0..16 {
        let along: Vec<_> = [1, 2, 3, 5].into_iter().enumerate().filter(|own| set >> own.0 & 1 == 1).collect();
        let rules: String =
            along.iter().map(|(_, k)| format!("move take_{k} if b >= {k} -> G(a, b - {k})\n")).collect();
        agree(1, plain, &["rows as vectors"], |_| {
            format!(
                "game G(a, b) {{
                   move both(k in 0..min(b, 1)) if a > k -> G(a - 1 - k, b - k)
                   move across if a > 0 and b > 0 -> G(a - 1, b - 1)
                   {rules}
                 }}
                 print(sg(G(40, 60)), [sg(G(a, b)) for a in 0..40 for b in 0..60])"
            )
        });
    }
}

#[test]
fn splits_along_lines() {
    let table = |random: &mut Rng, first: &[usize], others: &[usize], sizes| {
        let ending = pick(random, &ENDINGS);
        let (game, cells) = (linear_game(random, first, others, ending), rectangle(random, sizes));
        let value = if ending.is_empty() { "sg(G(a, b))" } else { "[wins(G(a, b) + Nim(heap)) for heap in 0..3]" };
        format!("{game}print([{value} {cells}])")
    };
    agree(8, plain, &["dense table"], |random| table(random, &[8], &[0, 8], [(14, 0), (13, 1), (15, 0)]));
    agree(30, interpreted, &["paired lines"], |random| {
        table(random, &[8, 9, 10, 11], &[0, 1, 2, 3, 6, 8, 9], [(60, 3), (3, 60), (18, 18)])
    });
}

/// The first question leaves gaps, and rows then start among them.
#[test]
fn rows_of_fixed_steps_start_anywhere() {
    agree(30, plain, &["rows as vectors"], |random| {
        let [back, further, down, start] = [1..5, 3..9, 0..3, 0..20].map(|range| random.u8(range));
        let (query, first) = (pick(random, &["sg(@)", "misere_sg(@)", "wins(@)"]), random.u8(..12));
        format!(
            "game G(a, b) {{ move step((x, y) in [(0, {back}), (0, {further}), (1, {down})]) if x <= a and y <= b -> G(a - x, b - y) }}
             print({}, sum((a + 2 * b) * int({}) for a in {first}..20 for b in {start}..40))",
            query.replace('@', "G(30, 45)"),
            query.replace('@', "G(a, b)")
        )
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
fn remoteness_with_and_without_cycles() {
    let methods = [
        "remoteness by native code, hash table:",
        "remoteness by native code, dense table, backward",
        "remoteness by native code, hash table, backward",
    ];
    agree(60, plain, &methods, |random| {
        let (size, scale) = (random.u32(5..200), pick(random, &["1", "10**12"]));
        let ending =
            ["", "lose if v == 3", "win if v % 13 == 5", "draw if v == 4", "move quit if v % 17 == 0 -> empty"];
        let target = ["(v * (k + 3) + k) % size", "v * k / 7", "if k == 1 then v - 1 else v * v * k % size", "v - k"];
        format!(
            "let size = {size}
             game G(at) {{ let v = at / {scale}; {}\n move hop(k in 1..v % {}) -> G(({}) * {scale}) }}
             fn length(p: position) = if outcome(p) == D then -1 else remoteness(p)
             print([(length(G(v * {scale})), length(misere(G(v * {scale})))) for v in {}(0..<size)])
             print(sum(v * remoteness(G(v * {scale})) for v in 0..<size if outcome(G(v * {scale})) != D))",
            pick(random, &ending),
            random.u8(3..7),
            pick(random, &target),
            pick(random, &["list", "reverse"])
        )
    });
}

#[test]
fn params_that_moves_change() {
    let program = |random: &mut Rng, may_split: bool| {
        let targets = [
            "G(n - k, most = min(2 * k, n))",
            "G(n - k, most = most + 1 - k, odd = not odd)",
            "G(n - k, most = max(1, 3 - k) * 10 ** 12)",
            "G(n - k, most = 4 - k)",
            "G([n - k, k / 3], most = k) + G(k - 1)",
            "G(n - k, most = sum([most % 3, step]), step = step)",
            "G(n - k, step = 1 + k % 2)",
            "again(n - k, k + 1, step)",
        ];
        let targets: Vec<_> = targets.into_iter().filter(|target| may_split || !target.contains("+ G(")).collect();
        let ending = pick(random, &["", "", "lose if n == 1 and most == 2", "same as G(n, most = n) if most > n"]);
        format!(
            "fn again(n, most, step) = G(n, most = most, odd = false, step = step)
             game G(n) {{ param most: nat = 2; param odd = false; param step = 1; {ending}
               move take(k in 1..min(n, most)) if k >= step or odd -> {}
               move other if n > 6 and odd -> {} }}
             print([outcome(G(n, most = most, step = step) + Nim(1)) for step in 1..5 for n in 0..14 for most in 0..3])
             print(sum(n * int(wins(G(n, most = most))) for most in 1..4 for n in 0..20))",
            pick(random, &targets),
            pick(random, &targets).replace("n - k", "n - 5").replace('k', "3")
        )
    };
    agree(30, plain, &["dense table", "hash table"], |random| program(random, false));
    agree(50, interpreted, &["dense table", "hash table"], |random| program(random, true));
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
fn lines_are_found_in_any_spelling() {
    let program = |random: &mut Rng, may_split: bool| {
        let rules = [
            "(i in 0..1, k in 1..h[i]) -> G(replace(h, i, h[i] - k))",
            "(k in 1..min(h)) -> G([x - k for x in h])",
            "(k in 1..max(h), m in 1..3) let rest = [h[i] - (m >> i & 1) * k for i in 0..1] if min(rest) >= 0 -> G(rest)",
            "(k in 1..h[0]) -> G(sort([h[0] - k, h[1]]))",
            "(k in 1..h[0]) -> ordered(h[1], h[0] - k)",
            "(k in 1..h[1]) let (a, b) = (h[0], h[1] - (k << 1)) if fits(b) -> G([a, b])",
            "(k in 1..<h[0]) if max(k, 3) < min(h[0] - k, 50) -> sum(G([x, h[1]]) for x in [k, h[0] - k])",
            "((x, y) in [(i, h[1] - i) for i in 1..<h[1]]) if x != y -> G([h[0], x]) + G([h[0], y])",
            "(k in 1..<h[1]) -> G([0, k]) + G([h[0], h[1] - k]) + G([h[0] / 2, k - 1])",
            "(k in 1..h[0]) -> if h[1] % 2 == 0 or k > 9 then G([h[0] - k, h[1]]) else G([k - 1, 0])",
            "(k in 1..h[1]) if k * h[0] <= h[1] and h[0] > 0 -> G([h[0], h[1] - k * h[0]])",
            // Near misses: not linear, a list of another length, an overflow, and negative heaps.
            "(k in 1..h[0]) -> G([(h[0] - k) / 2, h[1]])",
            "(k in 1..h[0]) if len(h) == 2 -> G([h[0] - k, h[1]] + [0] * int(h == [9, 1]))",
            "(k in 1..h[0]) let unused = G([h[0] - 2 * k + 20, 0]) -> G([h[0] - k, h[1]])",
            "(k in 1..h[0]) if k << 58 > 0 -> G([h[0] - k, h[1]])",
            "(k in 1..min(h[0], 30)) -> G([h[0] - k, h[1] - int(k == 30)])",
        ];
        let splits = |rule: &str| rule.contains("+ G(") || rule.contains("sum(G(");
        let rules: Vec<_> = rules.into_iter().filter(|rule| may_split || !splits(rule)).collect();
        let rules: String =
            (0..random.usize(1..4)).map(|index| format!("move m{index}{}\n", pick(random, &rules))).collect();
        format!(
            "fn ordered(a, b) = G([min(a, b), max(a, b)])
             fn fits(n) = not (n < 0)
             game G(h: [nat]) {{ {rules} }}
             print(sum((a * 100 + b + 1) * sg(G([a, b])) {}))",
            rectangle(random, [(80, 2), (2, 80), (16, 16)])
        )
    };
    agree(30, plain, &["running lines"], |random| program(random, false));
    agree(60, interpreted, &["running lines", "paired lines"], |random| program(random, true));
}

#[test]
fn a_deep_search_fills_the_table_in_order() {
    agree(60, plain, &["filled in order"], |random| {
        let (x, y) = (pick(random, &["x - 1", "x + 1"]), pick(random, &["y - 1", "y + 1"]));
        let targets = [(x, "y"), ("x", y), (x, y), (x, "y / 2"), (x, "24 - y"), ("x * 7 % 25", y), (x, "y + 2")];
        let rules = (0..random.usize(2..5)).map(|index| {
            let (x, y) = targets[if index < 2 { index } else { random.usize(..targets.len()) }];
            let guard = pick(random, &["true", "true", "(x * y) % 5 != 1", "t"]);
            format!(
                "move m{index} if 0 <= {x} <= 24 and 0 <= {y} <= 24 and {guard} -> G({x}, {y}, t != (x % 3 == 0))\n"
            )
        });
        let rules: String = rules.collect();
        let [x, y] = [x, y].map(|step| if step.contains('-') { 22 } else { 2 });
        // These lie in the table, but play does not reach them.
        let trap = pick(random, &["", "move trap if y == far and 1 / (y - far) > 0 -> empty", "lose if y == far"]);
        let ending = pick(random, &["", "", "win if x == 9 and y == 7", "play misere"]);
        let asked =
            if ending.is_empty() { "outcome(@), outcome(@ + Nim(1)), outcome(@ + Nim(2))" } else { "outcome(@)" };
        format!(
            "let far = {}
             game G(x, y, t: bool) {{ {ending}\n {}\n {rules} }}
             print({})
             print([outcome(G({x}, {y}, false)), outcome(G(12, 12, true))])",
            if y == 2 { 0 } else { 23 },
            if rules.contains("24 - y") || rules.contains("y / 2") || rules.contains("y + 2") { "" } else { trap },
            asked.replace('@', &format!("G({x}, {y}, true)"))
        )
    });
}
