//! Random rules that have a pattern. Each is proved and held against `--plain`, and each false claim is refuted.

use fastrand::Rng;
use serde_json::json;

use super::{counterexample, proved};
use crate::random::seeds;
use crate::support::{Driver, fast, plain};

/// Moves on a heap `n` with no bound, and a small number `s`.
fn random_move(rng: &mut Rng) -> String {
    let [a, b, c] = [rng.u8(1..4), rng.u8(2..5), rng.u8(..3)];
    let guard = match rng.u8(..8) {
        0 => format!(" if n % {b} != {c}"),
        1 => format!(" if (s - n) / 2 % 2 == {}", c % 2),
        2 => format!(" if min(n, {b}) > s or abs(n - 9) < {a}"),
        3 => format!(" if (n ^ s) & {a} != 0"),
        4 => format!(" if any(n == {b} * j + s for j in 0..n)"),
        _ => String::new(),
    };
    match rng.u8(..7) {
        0 => format!("(k in {{{a}, {}}}) if k <= n{guard} -> G(n - k, s)", a + b),
        1 => format!("(k in 1..min(n, s + {a})){guard} -> G(n - k, k % 3)"),
        2 => format!("(k in 1..n) if k % {b} == 1 and k > {c}{guard} -> G(n - k, s)"),
        3 => format!("(j in 0..<s){guard} -> G(n, j)"),
        4 => format!("((i, j) in [(1, 0), ({a}, 1)]) if i <= n and j <= s{guard} -> G(n - i, s - j)"),
        5 => format!(" let m = n - {a} if m >= 0{guard} -> if s == {c} then G(m, 2 - s) else G(m, s)"),
        _ => format!("(k in 1..{b}) if k <= n{guard} -> G(n - k, s)"),
    }
}

/// The clauses of `G(n, s)`.
fn random_clauses(rng: &mut Rng) -> String {
    let mut clauses: Vec<String> =
        (0..rng.u8(1..4)).map(|number| format!("move m{number}{}", random_move(rng))).collect();
    if rng.u8(..4) == 0 {
        clauses.push("play misere".to_owned());
    }
    if rng.u8(..4) == 0 {
        clauses.push(format!("{} if n == {} + s", rng.choice(["win", "lose", "draw"]).unwrap(), rng.u8(..9)));
    }
    clauses.join("\n")
}

#[test]
fn proved_games_agree_with_the_plain_search() {
    for seed in seeds(0..24) {
        let rules = format!("game G(n, s) {{\n{}\n}}\n", random_clauses(&mut Rng::with_seed(seed)));
        println!("seed {seed}\n{rules}");
        let mut driver = Driver::new(fast());
        driver.output(&format!("{rules}prove G(0.., 0..2)"));
        let report = driver.host.json.pop().unwrap();
        let mut plain = Driver::new(plain());
        plain.output(&rules);
        let mut questions = vec!["(outcome(G(n, s)), [(m, m.to) for m in winning(G(n, s))])"];
        questions.extend((report["sg_proved"] == true && !rules.contains(" if n == ")).then_some("sg(G(n, s))"));
        let all = |item: &str| format!("[{item} for n in 0..150 for s in 0..2]");
        for question in questions {
            assert_eq!(driver.output(&all(question)), plain.output(&all(question)));
        }
        if let Some(formula) = report["formula"].as_str() {
            assert_eq!(plain.output(&all(formula)), plain.output(&all("wins(G(n, s))")));
        }
        for position in ["G(100, 1)", "G(10**18, 2)"] {
            driver.output(position);
            assert_eq!(driver.host.json[0]["basis"], "proof");
        }
    }
}

/// Take 1 to m: the value is n % (m + 1).
#[test]
fn true_claims_changed_in_one_far_place_are_refuted() {
    for seed in seeds(0..12) {
        let mut rng = Rng::with_seed(seed);
        let (most, far) = (rng.i64(1..6), rng.i64(1 << 33..1 << 62));
        let (period, take) = (most + 1, format!("move take(k in 1..{most}) if k <= n -> G(n - k)"));
        let claim = match seed % 2 {
            0 => |period, change: &str| format!("formula sg = n % {period} + int({change})"),
            _ => |period, change: &str| format!("formula wins = (n % {period} != 0) != ({change})"),
        };
        let program =
            |clauses: &[&str]| format!("game G(n) {{\n{}\n}}\nprove G(0..) with states = 300", clauses.join("\n"));
        proved(&program(&[&take, &claim(period, "false")]));
        assert_eq!(counterexample(&program(&[&take, &claim(period, &format!("n == {far}"))])), json!({"n": far}));
        // One more move, from a P-position to another.
        let far = far / period * period;
        let jump = format!("move jump if n == {far} -> G({})", period * rng.i64(0..1000));
        assert_eq!(counterexample(&program(&[&take, &jump, &claim(period, "false")])), json!({"n": far}));
    }
}
