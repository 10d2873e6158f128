//! The same rules, spelt in different ways, get the same theorem.

use crate::support::{error, json, output};

#[track_caller]
fn assert_all_like(model: &str, basis: &str, definitions: &[&str]) {
    for definition in definitions {
        for heap in ["10**18", "10**18 - 3"] {
            let reports = json(&format!("{definition}\nG({heap})\n{}", model.replace('#', heap)));
            assert_eq!(reports[0]["basis"], basis, "{definition}");
            assert_eq!(reports[0]["sg"], reports[1]["sg"], "{definition}");
            assert_eq!(reports[0]["winning"] == serde_json::json!([]), reports[0]["sg"] == 0, "{definition}");
        }
    }
}

#[test]
fn nim() {
    let definitions = [
        "game G(n) { move to(rest in 0..<n) -> G(rest) }",
        "game G(n: int) { move take(k in 0..n + 5) if 0 < k <= n -> G(n - k) }",
        "game G(n) { move some(k in 1..<n) -> G(n - k); move all if n > 0 -> empty }",
        "game G(n) { move one if n >= 1 -> G(n - 1); move more(k in 2..n) -> G(n - k) }",
        "fn after(n, k) = G(n - k)\ngame G(n) { let choices = 1..n; move take(k in choices) -> after(n, k) }",
        "game G(n) { move take(k in 1..n, side in 0..1) -> G(n - k) }",
    ];
    assert_all_like("Nim(#)", "theorem", &definitions);
}

#[test]
fn bash() {
    let definitions = [
        "game G(n) { move take(k in 1..min(6, n)) -> G(n - k) }",
        "game G(n) { move take(k in 1..n) if not k > 6 -> G(n - k) }",
        "let most = 7\ngame G(n) { move take(k in 1..<most) let left = n - k if left >= 0 -> G(left) }",
        "game G(n) { move to(rest in max(0, n - 6)..<n) -> G(rest) }",
        "game G(n) { param m = 6; move take(k in 1..(if n < m then n else m)) -> G(n - k, m = m) }",
        "game G(n) { move take(k in [6, 5, 4, 3, 2, 1]) if n >= k -> G(n - k) }",
        "game G(n) { move take(k in 1..6) if n > 0 -> G(max(n - k, 0)) }",
    ];
    assert_all_like("Bash(#, m = 6)", "theorem", &definitions);
    let race = "game G(total) { param goal = 2 * 10**18; move add(k in 1..6) if total + k <= goal -> G(total + k) }";
    assert_all_like("Bash(2 * 10**18 - (#), m = 6)", "theorem", &[race]);
}

#[test]
fn subtraction() {
    let definitions = [
        "game G(n) { move take(k in 1..n) if k in {1, 3, 4} -> G(n - k) }",
        "game G(n) { move take(k in 1..4) if k != 2 and k <= n -> G(n - k) }",
        "game G(n) { move take(k in 1..min(n, 4)) if k % 2 == 1 or k == 4 -> G(n - k) }",
        "game G(n) { move a if n >= 1 -> G(n - 1); move b if n > 2 -> G(n - 3); move c if 4 <= n -> G(n - 4) }",
        "game G(n) { move take((a, b) in [(1, 0), (1, 2), (2, 2)]) if a + b <= n -> G(n - a - b) }",
        "fn allowed(n) = [k for k in [1, 3, 4] if k <= n]\ngame G(n) { move take(k in allowed(n)) -> G(n - k) }",
    ];
    assert_all_like("Subtraction(#)", "period", &definitions);
}

#[test]
fn kayles() {
    let definitions = [
        "game G(n) { move knock(k in 1..2, i in 0..(n - k) / 2) -> G(i) + G(n - k - i) }",
        "game G(n) { move knock(i in 0..n, k in {1, 2}) if i + k <= n -> G(n - i - k, i) }",
        "game G(n) { move knock(first in 1..n, last in first..min(first + 1, n)) -> G(first - 1) + G(n - last) }",
        "game G(n) { move knock(k in 1..2, i in 0..n) let (a, b) = (i, n - k - i) if a <= b -> G(a) + G(b) }",
        "fn cut(n, i, k) = G(i) + G(n - i - k)\ngame G(n) { move knock(k in [1, 2], i in 0..n - k) -> cut(n, i, k) }",
    ];
    assert_all_like("Octal(#)", "period", &definitions);
}

#[test]
fn lasker() {
    let definitions = [
        "game G(n) { move split(k in 1..<n) -> G(n - k) + G(k); move to(k in 0..<n) -> G(k) }",
        "game G(n) { move cut(k in 0..<n, both in [false, true]) if k > 0 or not both -> if both then G(k, n - k) else G(k) }",
    ];
    assert_all_like("Lasker(#)", "theorem", &definitions);
}

#[test]
fn wythoff() {
    let rules = "move x(i in 0..<a) -> Q(i, b); move y(k in 1..b) -> Q(a, b - k)";
    let lost = "Q(618033988749894848, 10**18)";
    let diagonal = "move both(k in 1..a) if k <= b -> Q(a - k, b - k)";
    assert_eq!(output(&format!("game Q(a, b) {{ {rules}; {diagonal} }}\noutcome({lost})")), "P");
    for near_miss in
        ["move both(k in 2..min(a, b)) -> Q(a - k, b - k)", "move both(k in 1..min(a, b, 9)) -> Q(a - k, b - k)", ""]
    {
        assert_eq!(json(&format!("game Q(a, b) {{ {rules}; {near_miss} }}\nQ(3, 5)"))[0]["basis"], "search");
    }
}

#[test]
fn a_fault_is_never_turned_into_a_value() {
    let faulty = [
        ("move take(k in 1..3) -> G(n - k)", "G(9)", "not possible"),
        ("move take(k in 1..3) if k <= n and n * n > k -> G(n - k)", "G(4 * 10**18)", "overflow"),
        ("move take(k in [1, 2]) if k <= n and [1][k] == 1 -> G(n - k)", "G(9)", "index"),
        ("move take(k in 1..isqrt(n - 1) + 1) if k * k <= n -> G(n - k * k)", "G(9)", "isqrt"),
    ];
    for (rule, position, says) in faulty {
        let error = error(&format!("game G(n) {{ {rule} }}\nsg({position})")).to_string();
        assert!(error.contains(says), "{error}");
    }
    // Only a proof, whose ints have no bound, gets past this overflow.
    let game = "game G(n) { move take(k in 1..3) if k <= n and 4 * n > k -> G(n - k) }";
    assert_eq!(json(&format!("{game}\nG(4 * 10**18)"))[0]["basis"], "proof");
}

#[test]
fn a_fault_in_a_heap_that_is_not_reached_is_not_reported() {
    let game = "game G(n) { move take(k in 1..n) if 100 / (k - 20) != 7 -> G(n - k) }";
    assert_eq!(output(&format!("{game}\nsg(G(19))")), "19");
    assert!(error(&format!("{game}\nsg(G(20))")).message().contains("zero"));
}
