//! The `period` statement.

use grundy::ErrorKind;
use serde_json::json;

use crate::support::{self, error, output};

/// The start, the period, the saltus and whether they are proved.
#[track_caller]
fn check(program: &str, expected: serde_json::Value) {
    let found = &support::json(program)[0];
    assert_eq!(json!([found["preperiod"], found["period"], found["saltus"], found["proved"]]), expected, "{program}");
}

#[test]
fn a_proof_needs_the_whole_range_of_its_theorem() {
    check("period Kayles(0..166)", json!([71, 12, 0, false]));
    check("period Kayles(0..167)", json!([71, 12, 0, true]));
    check("period Kayles(0..)\nperiod Kayles(0..166)", json!([71, 12, 0, true]));
    assert_eq!(support::json("period Kayles(0..)\nperiod Kayles(0..166)")[1]["proved"], false);
}

#[test]
fn the_start_lies_in_the_range() {
    check("period Kayles(100..)", json!([100, 12, 0, true]));
    check("game G(n) { move take(k in 1..2) if n - k >= 5 -> G(n - k) }\nperiod G(0..)", json!([5, 3, 0, true]));
}

#[test]
fn theorems_prove_arithmetic_and_long_periods() {
    check("period Nim(0..)", json!([0, 1, 1, true]));
    check("period Lasker(0..)", json!([1, 4, 4, true]));
    check("period misere(Nim(0..))", json!([2, 1, 1, true]));
    check("period Bash(0.., m = 10**15)", json!([0, 1_000_000_000_000_001_i64, 0, true]));
    check("period misere_sg(Subtraction(n)) for n in (0..)", json!([0, 7, 0, true]));
}

#[test]
fn a_late_exception_moves_the_start_or_spoils_the_proof() {
    let game = "game G(n) { move take(k in 1..2) if k <= n and n != 1000 -> G(n - k) }";
    check(&format!("{game}\nperiod G(0..900)"), json!([0, 3, 0, false]));
    check(&format!("{game}\nperiod G(0..)"), json!([1000, 3, 0, true]));
    check(
        "game G(n) { move take(k in 1..2) if k <= n and n % 1000 != 999 -> G(n - k) }\nperiod G(0..900)",
        json!([0, 3, 0, false]),
    );
}

#[test]
fn any_sequence_can_be_observed() {
    check("period n * n % 7 for n in 3..40", json!([3, 7, 0, false]));
    check("period max(n, 5) / 2 for n in 0..40", json!([4, 2, 1, true]));
    check("period min(n, 10**6) / 2 for n in 0..40", json!([0, 2, 1, false]));
    check("period outcome(Wythoff(n, 0)) for n in 0..9", json!([1, 1, 0, false]));
    check("period n % 4 for n in 0..10", json!([null, null, null, false]));
    check("period max(n, 22) for n in 0..40", json!([null, null, null, false]));
    check("period 1 for n in 0..0", json!([null, null, null, false]));
}

#[test]
fn without_a_period_the_known_facts_are_shown() {
    let text = output("period Grundy(0..3000)");
    assert!(text.contains("No period found") && text.contains("42, the last at n = 1222"), "{text}");
}

#[test]
fn an_open_range_that_no_theorem_can_end_is_refused() {
    let error = error("period Squares(0..)");
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.hint().unwrap().contains("an end"));
}

#[test]
fn families_that_are_no_sequence_are_refused() {
    assert!(error("period Wythoff(0..9, 0..9)").message().contains("one int variable"));
    assert!(error("period Kayles(n) for n in [1, 3]").message().contains("consecutive"));
    assert!(error("period Kayles(9..3)").message().contains("empty"));
}

#[test]
fn a_proved_period_shows_the_rules_values_and_not_a_wrong_formulas() {
    let shown =
        crate::support::output("game G(n) { move take(k in 1..min(n, 2)) -> G(n - k); formula sg = 7 }; period G(0..)");
    assert!(shown.contains("Values         0 1 2\n"), "{shown}");
}
