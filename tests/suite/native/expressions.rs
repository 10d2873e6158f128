//! Expressions that have code of their own.

use super::*;

#[test]
fn functions_that_recurse() {
    agree(60, plain, &["native code"], |random| {
        let binders = [
            "(k in 1..n) if euclid(n, k) == 1",
            "(k in digits(n * 37))",
            "(k in digits(n ** 9) + [n / 2], j in digits(k + n)) if j < 5",
            "(k in (if n % 3 == 0 then 1..n / 2 else [2, 40 / (40 - n)]) + grown([1], n % 3))",
            " let xs = digits(n) let a = xs + [1] let b = xs + [n % 4, 3] let k = sum(a + [2]) - sum(b) + len(xs) + 2",
            "(k in [(3 - n) / 4 + n / 3, (5 - n) % 7, (5 - n) % (n + 1), (n - 9) / (n - 50) + 1, 2 - (n - 9) % -3])",
            "(k in 1..3) if is_even(n * k * 40 + 190)",
            " let k = depth(n * 9) % 4",
            " let k = halves(n)[0] + len(halves(n)[1])",
            " let k = len(grown([n], n % 9)) % 7",
            " let k = factorial(n / 2) % 5",
            "(c in str(n * 41 - 300)) if c != \"-\" let k = int(c)",
            "(c in str(30 - n)) let k = int(c)",
            "(k in [isqrt(n * n - 1 + int(n == 0)) % 3, isqrt(n)])",
            "(k in sort([n % 3, 2, n % 5, n / 7])[1..2])",
        ];
        format!(
            "fn euclid(a, b) = if b == 0 then a else euclid(b, a % b)
             fn digits(n) -> [int] = if n == 0 then [] else digits(n / 10) + [n % 10]
             fn is_even(n) -> bool = n == 0 or is_odd(n - 1)
             fn is_odd(n) -> bool = n != 0 and is_even(n - 1)
             fn depth(n) -> int = if n == 0 then 0 else 1 + depth(n - 1)
             fn halves(n) -> (int, {{int}}) = if n == 0 then (1, {{}}) else (halves(n / 2)[0] + 1, halves(n / 3)[1] | {{2 * n}})
             fn grown(xs: [int], n) -> [int] = if n == 0 then xs else [x + 1 for x in grown(xs, n - 1) for _ in 0..1]
             fn factorial(n) -> int = if n == 0 then 1 else n * factorial(n - 1)
             game G(n, spare) {{ move take{} if 0 < k <= n -> G(n - k, spare) }}
             print(sum((n + 1) * sg(G(n, 0)) for n in 0..{size}), sum(euclid(n, 12) + len(digits(n)) for n in 0..{size}))",
            pick(random, &binders),
            size = random.u8(25..46)
        )
    });
}

/// Some of its operations can fail, and some outgrow 32 bits or single precision.
fn int_of_binder(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(random, &["k", "k", "k", "n", "(n - k)", "3", "7", "(k - 5)", "(n + 8388590)", "2147483600"])
            .to_owned();
    }
    let forms = [
        "A + B",
        "A - B",
        "A * B",
        "A / (B + 1)",
        "A % (B + 1)",
        "A % B",
        "A & B",
        "A | B",
        "A ^ B",
        "A << B % 9",
        "A >> B % 40",
        "gcd(A, B)",
        "gcd(A, B)",
        "min(A, B)",
        "max(A, B)",
        "abs(A - B)",
        "popcount(A)",
        "A ** 2",
        "mixed(A, B)",
        "if A < B then k else 100 / n",
    ];
    let form = pick(random, &forms);
    format!(
        "({})",
        form.replace('A', &int_of_binder(random, depth - 1)).replace('B', &int_of_binder(random, depth / 2))
    )
}

#[test]
fn guards_are_evaluated_in_batches() {
    agree(150, plain, &["guards in batches"], |random| {
        let test = |random: &mut Rng| {
            let (int, op) = (int_of_binder(random, 2), pick(random, &["==", "!=", "<", "<=", ">", ">="]));
            format!("{int} {}", pick(random, &["% 3 @ 1", "@ k", "& 6 @ n & 6", "@ 1 <= n % 9"]).replace('@', op))
        };
        let (a, b) = (test(random), test(random));
        let guard = pick(random, &["if A", "if A and B", "if A or not (B)", "let j = k * 2 if A if j != n % 7 and B"]);
        // The values come first, because a search for a P may miss a faulty move.
        let size = pick(random, &["20", "40", "300"]);
        format!(
            "fn mixed(a, b) {{ let c = a + 1; c % 5 * b }}
             game G(n, spare) {{ move take(k in 1..n) {} -> G((n - k) / 2, spare) }}
             let heaps = {size} - 19..{size}
             print([sg(G(n, 0)) for n in heaps], [wins(G(n, 0)) for n in heaps])",
            guard.replace('A', &a).replace('B', &b)
        )
    });
}

/// The sizes go past one batch, and the values past one byte.
#[test]
fn guarded_moves_along_a_line() {
    agree(48, interpreted, &["guards in batches"], |random| {
        let guard = pick(random, &["(n + 1) % k != 1", "k % 3 != n % 3", "gcd(n, k) == 1", "k & n == k", "k % 9 > 4"]);
        let target = [
            "-> G(n - k, m)",
            "-> G(k - 1, m)",
            "let left = n - k -> G(left, 1 - m)",
            "and 2 * k <= n -> G(n - 2 * k, m)",
            "and k > 4 -> G(k - 5, m / 2)",
            "-> G(n - k, m) + G(k - 1, 0)",
            "and 2 * k <= n + 1 -> G(n - 2 * k, m)",
            "-> G(max(n - 2 * k, 0), m)",
        ];
        let (target, size) = (pick(random, &target), pick(random, &["30", "200", "560"]));
        let query = if target.contains("+ G") { "sg" } else { pick(random, &["sg", "sg", "misere_sg"]) };
        format!(
            "game G(n, m) {{ move take(k in 1..n) if {guard} {target} }}
             print({query}(G({size} / 2, 1)), sum((n + 1) * {query}(G(n, 1)) for n in 0..{size}))"
        )
    });
}

#[test]
fn factors_and_divisors_as_moves() {
    agree(24, plain, &["native code"], |random| {
        let binders = [
            "(k in divisors(n))",
            "(k in factor(n + 1))",
            "(k in divisors(n % 13)) if k > 11 or k < 2",
            "(k in factor(n % 13 + 1)) if k > 12 or k < 3",
            "(k in factor(37 - n))",
            "(j in divisors(n - 3), k in factor(j * 1031 * 1033))",
            "(j in factor(n + 1), k in divisors(j * 720720))",
            " let a = divisors(n) let b = factor(n + 2) let k = sum(a) % 5 + sum(b) % 3",
        ];
        format!(
            "game G(n, spare) {{ move take{} if 0 < k <= n -> G(n - k, spare) }}
             print(sum((n + 1) * sg(G(n, 0)) + sum(divisors(n)) * len(factor(n + 1)) for n in 0..{}))",
            pick(random, &binders),
            random.u8(25..46)
        )
    });
}

#[test]
fn guards_that_test_a_bit() {
    agree(60, plain, &["native code"], |random| {
        let bit = pick(random, &["m >> i & 1", "1 & m >> i", "(m >> i) % 2", "m & 1 << i", "2 ** i & m", "m >> i & 3"]);
        let (test, more) =
            (pick(random, &["== 0", "!= 0", "> 0", "== 1", "!= 1"]), pick(random, &["", "and i != 2", "or i == 1"]));
        let range = pick(random, &["0..6", "1..<left", "left..5", "57..62", "60..63", "left - 2..4"]);
        format!(
            "game G(m: int, left) {{ move flip(i in {range}) if {bit} {test} {more} if left > 0 -> G(m ^ 1 << i % 7, left - 1) }}
             print([sg(G(m, 4)) for m in [0, 5, 127, -3, 2 ** 60 + 44]])"
        )
    });
}
