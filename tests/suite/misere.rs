//! Misère forms, tame sums and quotients, against the search of whole positions and against published results.

use fastrand::Rng;

use crate::random::seeds;
use crate::support::{Driver, error, fast, output, plain};

#[test]
fn random_octal_games_get_the_plain_answers() {
    for seed in seeds(0..60) {
        let mut rng = Rng::with_seed(seed);
        let digits: String = (0..rng.usize(1..4)).map(|_| rng.digit(8)).collect();
        let code = format!("{}.{digits}", if rng.u8(..5) == 0 { 4 } else { 0 });
        let mut drivers = [fast(), plain()].map(Driver::new);
        for _ in 0..6 {
            let heaps = [rng.usize(..12), rng.usize(..8), rng.usize(..5)];
            let position = format!("Octal({heaps:?}, code = \"{code}\") + Nim({})", rng.usize(..4));
            for question in
                ["outcome(misere(@))", "[(m, m.part) for m in winning(misere(@))]", "misere_sg(@)", "genus(@)"]
            {
                let question = question.replace('@', &position);
                let [found, wanted] = drivers.each_mut().map(|driver| driver.output(&question));
                assert_eq!(found, wanted, "{question}");
            }
        }
    }
}

#[test]
fn a_genus_lists_the_values_beside_more_and_more_heaps_of_two() {
    for (code, heap) in [("0.77", 5), ("0.07", 10), ("0.07", 12), ("0.312", 4), ("4.7", 11), ("0.123", 8)] {
        let position = format!("Octal({heap}, code = \"{code}\")");
        let genus = output(&format!("print(genus({position}))"));
        let mut digits = genus.split_once('^').unwrap().1.to_owned();
        digits += &digits[digits.len() - 2..].repeat(2);
        let listed =
            format!("print(join([str(misere_sg({position} + k * Nim(2))) for k in 0..<{}], \"\"))", digits.len());
        assert_eq!(Driver::new(plain()).output(&listed), digits, "{position}");
    }
}

/// A player loses when, and only when, no move leaves a loss. With the small cases, that settles every outcome.
#[test]
fn large_kayles_positions_obey_the_rule_of_the_game() {
    let program = "fn consistent(p: position) = wins(p) == any(not wins(m.to) for m in moves(p))
        assert all(consistent(misere(Kayles(n) + Kayles(n / 3) + Kayles(n % 13))) for n in 100..130)
        print(outcome(misere(1001 * Kayles(5))), outcome(misere(1000 * Kayles(5))))";
    assert_eq!(output(program), "N N");
}

#[test]
fn a_period_of_the_quotient_agrees_with_the_heaps_themselves() {
    let mut periodic = 0;
    for code in ["0.77", "0.123", "0.15", "0.34", "0.312", "0.52", "0.75"] {
        let mut driver = Driver::new(fast());
        // The small heap is solved as it is, and a heap over 1,023 by its place in the period.
        let game = format!("fn heaps(sizes: [int]) = misere(Octal(sizes, code = \"{code}\"))\n");
        driver.output(&game);
        driver.output(
            "assert all(wins(heaps([n, k, n / 2])) == wins(heaps([n + 120 * 10**15, k, n / 2])) for n in 72..130 for k in 0..12)
            let p = heaps([1300, 5, 9])
            assert all(not wins(m.to) for m in winning(p)) and wins(p) == (len(winning(p)) > 0)
            heaps([10**18, 5])",
        );
        periodic += usize::from(driver.host.json[0]["basis"] == "period");
    }
    assert_eq!(periodic, 7);
}

#[test]
fn a_huge_heap_is_answered_or_refused_at_once() {
    assert_eq!(
        output("print(genus(Nim(10**12)), genus(Bash(4 * 10**12 + 1)))"),
        "(1000000000000)^(1000000000000)(1000000000002) 1^031"
    );
    assert_eq!(output("print([outcome(misere(Bash(10**18 + k))) for k in 0..3])"), "[N, P, N, N]");
    for query in ["outcome(misere(Nim(10**18) + Kayles(5)))", "genus(Kayles(10**18))"] {
        assert!(error(query).message().contains("out of reach"), "{query}");
    }
}

#[test]
fn a_long_tame_sum_follows_nim() {
    let program = "let p = sum(Subtraction(n % 50, amounts = {2, 5, 7}) for n in 0..<20003)
        let q = misere(p + Nim(sg(p) ^ 4))
        print(outcome(q), misere_sg(q), len(winning(q)), genus(20001 * Nim(1)))";
    assert_eq!(output(program), "N 4 1 1^031");
}

#[test]
fn values_are_refused_where_an_ending_or_a_cycle_can_be_reached() {
    for query in ["misere_sg", "genus"] {
        let ending = error(&format!("{query}(Cutting(2, 3) + Nim(1))")).to_string();
        assert!(ending.contains("an ending holds in Cutting(1, 1)"), "{ending}");
        let cycle = error(&format!("graph G {{ a -> b; b -> b, c }}\n{query}(G(\"a\") + Nim(1))")).to_string();
        assert!(cycle.contains("a cycle passes through G(\"b\")"), "{cycle}");
    }
}
