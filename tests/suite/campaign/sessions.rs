//! Puts questions to the solver, in fresh sessions of every kind, and keeps count of what they reach.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use grundy::{ErrorKind, Options};

use super::naive::{Game, Table};
use super::questions::Question;
use crate::support::{Driver, interpreted, tunings};

/// What may stop a question before its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Never,
    /// The tests count no allocations, so this many bytes bound each table, and stop a search at the same place every
    /// time.
    Memory(usize),
    /// Ctrl-C is down during every other question, which stops at its next look at the budget.
    Interrupt,
}

#[derive(Default)]
pub struct Campaign {
    answers: usize,
    positions: usize,
    /// Methods and widths, each with the tuning under which it was reached.
    reached: BTreeSet<(&'static str, String)>,
}

impl Campaign {
    /// Under each tuning: with statistics, and without, since only then are rows fetched ahead.
    pub fn ask<G: Game>(&mut self, table: &Table<G>, count: usize, cut: Cut, rng: &mut Rng) {
        for (tuning, mut options) in tunings() {
            for stats in [true, false] {
                options.stats = stats;
                self.session((tuning, options.clone()), cut, &table.game.source(), &table.questions(count, rng));
            }
        }
    }

    pub fn ask_interpreter<G: Game>(&mut self, table: &Table<G>, count: usize, cut: Cut, rng: &mut Rng) {
        self.session(("interpreted", interpreted()), cut, &table.game.source(), &table.questions(count, rng));
    }

    pub fn session(&mut self, (tuning, mut options): (&'static str, Options), cut: Cut, rules: &str, all: &[Question]) {
        if let Cut::Memory(bytes) = cut {
            options.max_memory = bytes;
        }
        let mut program = format!("# tuning: {tuning}, stats: {}, cut: {cut:?}\n{rules}", options.stats);
        let (interrupt, mut driver) = (options.interrupt.clone(), Driver::new(options));
        driver.output(rules);
        let (mut reached, mut was_cut) = (BTreeSet::new(), false);
        for (index, question) in all.iter().enumerate() {
            program += &format!("{}\n", question.statement);
            interrupt.store(cut == Cut::Interrupt && index % 2 == 1, Relaxed);
            match catch_unwind(AssertUnwindSafe(|| driver.run(&question.statement))) {
                Ok(Ok(_)) => {
                    (self.answers, self.positions) = (self.answers + 1, self.positions + question.positions);
                    reached.extend(question.widths.iter().map(|&width| width.to_owned()));
                    reached.extend(was_cut.then(|| format!("answers after {}", cut.name())));
                }
                Ok(Err(error)) if error.kind() == ErrorKind::Interrupted && interrupt.load(Relaxed) => was_cut = true,
                Ok(Err(error)) if matches!(cut, Cut::Memory(_)) && error.message().contains("memory limit") => {
                    was_cut = true
                }
                Ok(Err(error)) => panic!("{error}\n--- at the end of ---\n{program}"),
                Err(_) => panic!("a panic at the end of\n{program}"),
            }
            note_methods(&driver, &mut reached);
        }
        self.reached.extend(reached.into_iter().map(|what| (tuning, what)));
    }

    pub fn has_reached(&self, tuning: &'static str, what: &str) -> bool {
        self.reached.contains(&(tuning, what.to_owned()))
    }

    /// Fails unless each of these methods and widths was reached under each tuning.
    #[track_caller]
    pub fn finish(self, wanted: &[&str]) {
        println!("{} answers checked, about {} positions", self.answers, self.positions);
        for (tuning, _) in tunings() {
            let reached: Vec<_> = self.reached.iter().filter(|one| one.0 == tuning).map(|one| &*one.1).collect();
            let missed: Vec<_> = wanted.iter().filter(|what| !reached.contains(what)).collect();
            assert!(missed.is_empty(), "the {tuning} tuning missed {missed:?}, and reached {reached:?}");
        }
    }
}

impl Cut {
    fn name(self) -> &'static str {
        if self == Cut::Interrupt { "Ctrl-C" } else { "the memory limit" }
    }
}

/// From notes such as `values by native code, dense table, running lines: 9 states, 20 moves`.
fn note_methods(driver: &Driver, reached: &mut BTreeSet<String>) {
    for remark in &driver.host.remarks {
        let text = remark.to_string();
        for line in text.lines().filter(|line| line.ends_with(" moves")) {
            let methods: Vec<_> = line.rsplit(": ").nth(1).unwrap().trim().split(", ").collect();
            if let [goal, store, ..] = methods[..] {
                if store == "hash table" && reached.contains(&format!("{goal}, dense table")) {
                    reached.insert("dense giving way to hashed".to_owned());
                }
                reached.insert(format!("{goal}, {store}"));
            }
            reached.extend(methods.iter().map(|method| method.split(" (").next().unwrap().to_owned()));
        }
    }
}
