//! Games that can go on for ever: a finite strategy is found whatever the order of the rules.

use std::collections::HashMap;

use grundy::ErrorKind;

use crate::support::{Driver, capped, fast, grundy, interpreted};

/// The outcomes that a finite strategy gives the numbers up to `last`, if it stays among them. True is a win.
fn labelled(last: i64, misere: bool, options: impl Fn(i64) -> Vec<i64>) -> HashMap<i64, bool> {
    let mut wins = HashMap::new();
    loop {
        let before = wins.len();
        for n in 0..=last {
            let known: Vec<Option<bool>> = options(n).iter().map(|option| wins.get(option).copied()).collect();
            if known.contains(&Some(false)) {
                wins.insert(n, true);
            } else if !known.contains(&None) {
                wins.insert(n, misere && known.is_empty());
            }
        }
        if wins.len() == before {
            return wins;
        }
    }
}

/// A session for each order of the rules, with native code and without.
fn sessions(head: &str, rules: &[&str]) -> Vec<(Driver, String)> {
    let mut sessions = Vec::new();
    for (turn, options) in (0..rules.len()).flat_map(|turn| [(turn, fast()), (turn, interpreted())]) {
        let game = format!("game {head} {{ {} }}", [&rules[turn..], &rules[..turn]].concat().join("; "));
        let mut driver = Driver::new(capped(options));
        driver.output(&game);
        sessions.push((driver, game));
    }
    sessions
}

#[track_caller]
fn assert_in_any_order(head: &str, rules: &[&str], question: &str, answer: &str) {
    for (mut driver, game) in sessions(head, rules) {
        assert_eq!(driver.output(question), answer, "{game}\n{question}");
    }
}

const SAY: [&str; 2] = ["move up if n > 1 -> G(n + 1)", "move down(p in divisors(n)) if is_prime(p) -> G(n / p)"];

fn by_a_prime(n: i64) -> Vec<i64> {
    let is_prime = |p: &i64| (2..*p).take_while(|d| d * d <= *p).all(|d| p % d != 0);
    (2..=n).filter(|p| n % p == 0).filter(is_prime).map(|p| n / p).collect()
}

#[test]
fn one_heap_that_can_grow_has_the_outcomes_of_backward_labelling() {
    type Options = fn(i64) -> Vec<i64>;
    let games: [(&[&str], Options); 5] = [
        (&["move add if n % 2 == 0 and n > 0 -> G(n + 2)", "move take if n > 0 -> G(n - 1)"], |n| {
            (n % 2 == 0).then_some(n + 2).into_iter().chain([n - 1]).filter(|_| n > 0).collect()
        }),
        (&SAY, |n| by_a_prime(n).into_iter().chain((n > 1).then_some(n + 1)).collect()),
        (&["move double if n > 1 -> G(2 * n + 1)", SAY[1]], |n| {
            by_a_prime(n).into_iter().chain((n > 1).then_some(2 * n + 1)).collect()
        }),
        (&["move square if n % 3 != 0 and n > 1 -> G(n * n + 1)", "move take(k in 1..2) if k <= n -> G(n - k)"], |n| {
            (1..=n.min(2)).map(|k| n - k).chain((n % 3 != 0 && n > 1).then_some(n * n + 1)).collect()
        }),
        (&["move add(k in 1..2) if n % 2 == 1 -> G(n + 2 * k)", "move halve if n > 0 -> G(n / 2)"], |n| {
            [n + 2, n + 4].into_iter().filter(|_| n % 2 == 1).chain((n > 0).then_some(n / 2)).collect()
        }),
    ];
    let mut counts = [[0; 2]; 2];
    for ((rules, options), misere) in games.iter().flat_map(|game| [(game, false), (game, true)]) {
        let wins = labelled(600, misere, options);
        let asked: Vec<i64> = (1..=60).rev().filter(|n| wins.contains_key(n)).collect();
        asked.iter().for_each(|n| counts[usize::from(misere)][usize::from(wins[n])] += 1);
        let position = if misere { "misere(G(n))" } else { "G(n)" };
        let answers: Vec<bool> = asked.iter().map(|n| wins[n]).collect();
        assert_in_any_order(
            "G(n)",
            rules,
            &format!("print([wins({position}) for n in {asked:?}])"),
            &format!("{answers:?}"),
        );
    }
    assert!(counts.as_flattened().iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn the_endless_branch_may_lie_deep_in_a_long_game() {
    let rules = [
        "move flee if n % 2 == 1 and n < 9 and m == 0 -> G(n, 1)",
        "move run if m > 0 -> G(n, m + 1)",
        "move take if n > 0 and m == 0 -> G(n - 1, 0)",
    ];
    assert_in_any_order("G(n, m)", &rules, "print(outcome(G(5000, 0)), outcome(G(5001, 0)))", "P N");
}

#[test]
fn several_fields_lists_and_strings_may_grow() {
    let rules = [
        "move grow(k in 1..2) if a != b -> G(a + k, b + k)",
        "move left(k in 1..a) -> G(a - k, b)",
        "move right(k in 1..b) -> G(a, b - k)",
    ];
    assert_in_any_order("G(a, b)", &rules, "print(outcome(G(7, 7)), outcome(G(3, 9)))", "P N");
    let rules = ["move push if len(xs) % 2 == 1 -> G(xs + [0, 1])", "move pop if len(xs) > 0 -> G(xs[1..])"];
    assert_in_any_order("G(xs: [nat])", &rules, "print(outcome(G([1] * 20)), outcome(G([1] * 21)))", "P N");
    let rules = ["move repeat if len(s) % 2 == 1 -> G(s + s + s)", "move cut if len(s) > 0 -> G(s[1..])"];
    assert_in_any_order("G(s: str)", &rules, "print(outcome(G(\"abcd\")), outcome(G(\"abcde\")))", "P N");
}

#[test]
fn a_rule_with_countless_moves_does_not_hide_the_next() {
    let rules = ["move add(k in 1..n % 2 * 1e15) -> G(n + 2 * k)", "move take if n > 0 -> G(n - 1)"];
    assert_in_any_order("G(n)", &rules, "print(outcome(G(6)), outcome(G(7)))", "P N");
}

#[test]
fn sums_are_solved_though_no_part_has_a_value_in_reach() {
    // Only an odd heap grows, and it stays odd, so the winner can always leave even heaps.
    let rules = ["move add if n % 2 == 1 -> G(n + 2)", "move take if n > 0 -> G(n - 1)"];
    assert_in_any_order("G(n)", &rules, "print(outcome(G(2) + G(4)), outcome(G(3) + G(4)))", "P N");
    // Two heaps as the digits of one number. A heap that outgrows its digit leaves the table.
    let say = |n: i64| by_a_prime(n).into_iter().chain((n > 1).then_some(if n < 39 { n + 1 } else { 9999 }));
    let wins = labelled(1599, false, |both| {
        let (a, b) = (both / 40, both % 40);
        say(a).map(|a| 40 * a + b).chain(say(b).map(|b| 40 * a + b)).collect()
    });
    let pairs = (1..10).flat_map(|a| (a..10).map(move |b| (a, b)));
    let (asked, answers): (Vec<_>, Vec<bool>) =
        pairs.filter_map(|(a, b)| Some(((a, b), wins.get(&(40 * a + b))?))).unzip();
    assert!(asked.iter().filter(|pair| pair.0 > 1).count() >= 2, "{asked:?}");
    assert_in_any_order(
        "G(n)",
        &SAY,
        &format!("print([wins(G(a) + G(b)) for (a, b) in {asked:?}])"),
        &format!("{answers:?}"),
    );
    let rules = ["move add if n > 1 -> G(n + 1)", "move drop if n > 0 -> G(min(1, n - 1))"];
    assert_in_any_order("G(n)", &rules, "print(outcome(misere(G(5) + G(1) + G(1))))", "N");
}

#[test]
fn winning_moves_and_remoteness_are_found_too() {
    let question = "print(sort([str(m) for m in winning(G(48) + G(1))]), [remoteness(G(n)) for n in 1..6])";
    assert_in_any_order("G(n)", &SAY, question, "[\"down(3)\", \"up\"] [0, 1, 1, 2, 1, 2]");
}

#[test]
fn an_overflow_is_an_error_only_where_the_answer_needs_the_move() {
    let rules = ["move square if n > 1 -> G(n * n)", "move stop if n % 2 == 0 and n > 0 -> G(0)"];
    for (mut driver, game) in sessions("G(n)", &rules) {
        assert_eq!(driver.output("print(outcome(G(2)), outcome(G(1e18)))"), "N N", "{game}");
        driver.output("G(1e18)");
        assert_eq!(driver.host.json[0]["winning"][0]["move"], "stop", "{game}");
        assert_eq!(driver.host.json[0]["winning_complete"], false, "{game}");
        for question in ["outcome(G(3))", "sg(G(2))", "winning(G(1e18))"] {
            let error = driver.error(question);
            assert!(error.kind() == ErrorKind::Program && error.message().contains("overflow"), "{game}\n{error}");
        }
    }
    // This game ends, so only the overflow stands in the way.
    let rules = ["move square if left > 0 -> G(n * n, left - 1)", "move stop if left > 0 -> G(n, 0)"];
    assert_in_any_order("G(n, left)", &rules, "print(outcome(G(3, 20)))", "N");
}

#[test]
fn reports_show_the_outcome_where_the_value_is_out_of_reach() {
    for (mut driver, game) in sessions("G(n)", &SAY) {
        let text = driver.output("G(48)\ntable G(2..4)\nexplain G(48)");
        let report = &driver.host.json[0];
        assert!(report["outcome"] == "N" && report["sg"].is_null() && text.contains("out of reach"), "{game}\n{text}");
        assert_eq!(report["winning"].as_array().unwrap().len(), 2, "{game}");
        let outcomes: Vec<_> = driver.host.json[1]["rows"].as_array().unwrap().iter().map(|row| &row[1]).collect();
        assert_eq!(outcomes, ["N", "N", "P"], "{game}");
    }
}

#[test]
fn a_deep_game_that_ends_is_left_to_the_depth_first_search() {
    // Its rules' form does not show that it ends.
    let program = "game G(n) { move on if n != 300001 -> G(n + 1) }\nprint(outcome(G(0)), sg(G(1)))";
    let done = grundy(&["--stats", "-e", program], "");
    assert!(done.stdout == "N 0\n" && !done.stderr.contains("deepening"), "{done:?}");
    // Here deepening would find the first answer sooner, but the later ones need the whole graph.
    let ring = "game G(a, b) { lose if a == b; move go(k in {1, 2 + a % 3, 7}) -> G(b, (a * 3 + k) % 450) }";
    let done = grundy(&["--stats", "-e", ring, "-e", "[outcome(G(0, b)) for b in 1..3]"], "");
    assert!(done.status == Some(0) && !done.stderr.contains("deepening"), "{done:?}");
    let done = grundy(
        &["--stats", "--max-memory", "50M", "-e", &format!("game G(n) {{ {} }}\nwins(G(1e6))", SAY.join("; "))],
        "",
    );
    assert!(done.status == Some(0) && done.stderr.contains("deepening"), "{done:?}");
}

#[test]
fn a_limit_asks_whether_the_game_ends_only_if_that_is_in_doubt() {
    for (rule, start, is_in_doubt) in [
        ("move up -> G(a + 1, b)", "0, 0", true),
        ("move take(k in 1..a / 2) -> G(a - k, b)", "3e7, 0", false),
        ("move cut(k in 1..b / a) if a > 0 -> G(min(a, b - k * a), max(a, b - k * a))", "1, 3e7", false),
        ("move down if a > 0 -> G(a - 1, b + isqrt(a) % 3)", "1e9, 0", false),
    ] {
        for query in ["sg", "states"] {
            let program = format!("game G(a, b) {{ {rule} }}\n{query}(G({start}))");
            let done = grundy(&["--max-memory", "20M", "-e", &program], "");
            let said = done.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(done.status == Some(3) && said.contains("does it end?") == is_in_doubt, "{program}\n{done:?}");
        }
    }
}
