//! Expressions put together with no regard for types. What the checker accepts must run without a panic, and give the
//! same value in compiled rules as in the interpreter.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::seeds;
use crate::support::{Driver, fast_modes};

/// `n` is a small int that is not known when the rules are compiled.
const ATOMS: &str = r#"n; n; n; 0; 1; -2; 70; true; n > 1; "ab"; ""; []; {}; [n, 1]; {n, 3}; 0..n; (n, 1); grid(2, n); P; Nim(n); empty"#;
const OPERATORS: &str = "@ + @; @ - @; @ * @; @ | @; @ & @; @ ^ @; @ % @; @ == @; @ < @; @ >= @; @ in @; @ != @ <= @; not @; @..@; \
    [@]; [@, @]; {@}; {@, @}; (@, @); @[0]; @[1]; @[@]; @[@..]; @[..<@]; @.args; if @ then @ else @; if n > 1 then @ else @; \
    [x for x in @]; {x for x in @ if x != @}; [(x, y) for x in @ for y in @]; [b for (a, b) in @]; [a for [a, b] in @]; \
    [x + @ for x in @]; [y for x in @ for y in x]; [x for _ in 1..2 let x = @]; sum(x for x in @); max(x for x in @); \
    any(x == @ for x in @); min(@, @); replace(@, 0, @); remove(@, @); index(@, @); zip(@, @); combinations(@, 2); \
    join(@, @); split(@, @); starts_with(@, @); components(@, @); adjacency(@, @); undirected(@, @); gcd(@, @)";
const FUNCTIONS: &str = "len sum all any xor mex sort reverse list set enumerate count min max product regions shape cells \
    str int ord chr abs bin parts misere Nim Chomp Cram";

#[test]
fn what_the_checker_accepts_runs() {
    let functions = FUNCTIONS.split_whitespace().map(|name| format!("{name}(@)"));
    let forms: Vec<_> = OPERATORS.split("; ").map(str::to_owned).chain(functions).collect();
    let mut accepted = 0;
    for seed in seeds(0..1) {
        let rng = &mut Rng::with_seed(seed);
        let mut drivers = fast_modes().map(|(_, mut options)| {
            // Some values are huge, and every mode must then refuse them.
            options.max_memory = 1 << 20;
            Driver::new(options)
        });
        let mut pool: Vec<_> = ATOMS.split("; ").map(|atom| format!("({atom})")).collect();
        for _ in 0..600 {
            let mut expr = rng.choice(&forms).unwrap().clone();
            while expr.contains('@') {
                expr = expr.replacen('@', rng.choice(&pool).unwrap(), 1);
            }
            // From `heap == 29` the game is a Nim heap whose size depends on all of the value's text.
            let program = format!(
                "game G(n, heap) {{
                   let digest = sum((i + 1) * ord(c) for (i, c) in enumerate(str({expr}))) % 29
                   move down(v in 0..<(if heap == 29 then digest else heap)) -> G(n, v)
                 }}
                 [sg(G(n, 29)) for n in 0..3]"
            );
            let mut run = |index: usize| {
                let result =
                    catch_unwind(AssertUnwindSafe(|| drivers[index].run(&program).map_err(|error| error.kind())));
                result.unwrap_or_else(|_| panic!("seed {seed}: {expr}"))
            };
            let found = run(0);
            assert!(found == run(1) && found == run(2), "seed {seed}: {expr}");
            // Nested repeats and ranges of 70 grow too fast to be built on.
            if found.is_ok() && expr.len() < 70 && expr.matches("70").count() < 2 {
                pool.push(format!("({expr})"));
                accepted += 1;
            }
        }
    }
    assert!(accepted > 100);
}
