//! Holds native code against `--plain` on random rules of the forms that it treats specially, and on near misses.
//! With the tiny tuning a search changes its method, and a fold is compiled, after only a few steps.

mod dense;
mod expressions;
mod hashed;
mod statements;

use fastrand::Rng;
use grundy::{Error, ErrorKind, Host, Options, Report, Script, Session, Tuning};

use crate::support::{interpreted, plain};

const INPUT: &[u8] =
    b"3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3 2 3 8 4 6 2 6 4 3 3 8 3 2 7 9 5 0 2 8 8 4 1 9 7 1 6 9 3 9 x 7 5 1";

#[derive(Default)]
struct Transcript {
    output: Vec<String>,
    stats: String,
    input: &'static [u8],
}

impl Host for Transcript {
    fn report(&mut self, report: Report) -> std::io::Result<()> {
        self.output.push(report.to_string());
        Ok(())
    }

    fn read_input(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        std::io::Read::read(&mut self.input, buffer)
    }

    fn remark(&mut self, remark: Error) {
        self.stats += &remark.to_string();
    }
}

/// What was printed, and the error that ended it if one did.
type Output = Result<Vec<String>, (ErrorKind, Vec<String>)>;

fn run(program: &str, mut options: Options, stats: bool) -> (Output, String) {
    options.stats = stats;
    let mut transcript = Transcript { input: INPUT, ..Transcript::default() };
    let result = Session::new(options).run(Script::typed("test", program), &mut transcript);
    let Transcript { output, stats, .. } = transcript;
    (result.map(|()| output.clone()).map_err(|error| (error.kind(), output)), stats)
}

fn tiny() -> Options {
    let mut options = Options::default();
    options.tuning = Tuning::tiny();
    options
}

/// Each of `methods` must be named in the stats of some program, so that the programs are known to reach it. The
/// `reference` is `--plain`, or for large sums the interpreted search, which is itself held against that.
fn agree(seeds: u64, reference: fn() -> Options, methods: &[&str], program: impl Fn(&mut Rng) -> String) {
    let seeds = seeds * std::env::var("GRUNDY_SEED_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let (mut all_stats, mut answered) = (String::new(), 0);
    for seed in 0..seeds {
        let program = program(&mut Rng::with_seed(seed));
        let expected = run(&program, reference(), false).0;
        // `--stats` makes other code, and has no answers fetched ahead.
        for stats in [false, true].into_iter().take(1 + usize::from(!methods.is_empty())) {
            let (native, stats) = run(&program, tiny(), stats);
            assert_eq!(native, expected, "seed {seed}:\n{program}");
            all_stats += &stats;
        }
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
