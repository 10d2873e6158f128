//! Games given as tables, solved here from the definition, so that `--plain` too is held against something else.

use std::collections::BTreeMap;

use fastrand::Rng;
use grundy::ErrorKind;

use super::seeds;
use crate::support::{Driver, fast_modes, plain};

/// In rising rank.
const ENDINGS: [&str; 3] = ["draw", "win", "lose"];
const LOSE: usize = 2;
/// The Nim heaps that follow a table's own states.
const HEAPS: usize = 4;

struct Table {
    endings: Vec<Option<usize>>,
    /// For each state its options, each a list of parts.
    options: Vec<Vec<Vec<usize>>>,
}

/// An outcome with its remoteness.
type Label = (char, Option<usize>);

impl Table {
    fn random(rng: &mut Rng, size: usize) -> Table {
        let (cycles, with_endings) = (rng.bool(), rng.bool());
        let lowest_ending = rng.usize(..3);
        let mut table = Table { endings: Vec::new(), options: Vec::new() };
        // Only states above every cycle split, or the game would be infinite.
        let cyclic = if cycles { rng.usize(2..=size) } else { 0 };
        for state in 0..size {
            table.endings.push((with_endings && rng.u8(..4) == 0).then(|| rng.usize(lowest_ending..3)));
            let count = if state == 0 && !cycles { 0 } else { rng.usize(..4) };
            let mut option = |_| {
                let parts = if state < cyclic { 1 } else { [0, 1, 1, 1, 2, 2][rng.usize(..6)] };
                (0..parts).map(|_| rng.usize(..state.max(cyclic))).collect()
            };
            table.options.push((0..count).map(&mut option).collect());
        }
        table
    }

    fn program(&self) -> String {
        let mut text = "game T(v) {\n".to_owned();
        for (state, options) in self.options.iter().enumerate() {
            text.extend(self.endings[state].map(|ending| format!("  {} if v == {state}\n", ENDINGS[ending])));
            text.extend(options.iter().map(|parts| format!("  move go if v == {state} -> {}\n", written(parts))));
        }
        text + "}\n"
    }

    fn add_heaps(&mut self) {
        let first = self.options.len();
        self.endings.extend([None; HEAPS]);
        self.options.extend((0..HEAPS).map(|heap| (0..heap).map(|less| vec![first + less]).collect()));
    }

    fn ending(&self, position: &[usize]) -> Option<usize> {
        position.iter().filter_map(|&part| self.endings[part]).max()
    }

    fn canonical(&self, mut position: Vec<usize>) -> Vec<usize> {
        position.retain(|&part| self.endings[part].is_some() || !self.options[part].is_empty());
        position.sort();
        position
    }

    fn successors(&self, position: &[usize]) -> Vec<Vec<usize>> {
        let played = (0..position.len()).filter(|_| self.ending(position).is_none());
        let results = |at: usize| {
            self.options[position[at]].iter().map(move |parts| [&position[..at], parts, &position[at + 1..]].concat())
        };
        played.flat_map(results).map(|after| self.canonical(after)).collect()
    }

    /// Every position that can be reached, with its label. A round of the labelling is one move of remoteness.
    fn labels(&self, start: &[usize], misere: bool) -> BTreeMap<Vec<usize>, Label> {
        let (mut graph, mut pending) = (BTreeMap::new(), vec![self.canonical(start.to_vec())]);
        while let Some(position) = pending.pop() {
            graph.entry(position).or_insert_with_key(|position| {
                let successors = self.successors(position);
                pending.extend(successors.clone());
                successors
            });
        }
        let mut labels: BTreeMap<_, Label> = graph.keys().map(|position| (position.clone(), ('D', None))).collect();
        for round in 0.. {
            let outcome = |position: &Vec<usize>| match (self.ending(position), &graph[position]) {
                (Some(ending), _) => ['D', 'N', 'P'][ending],
                (None, next) if next.is_empty() => ['P', 'N'][usize::from(misere)],
                (None, next) if next.iter().any(|after| labels[after].0 == 'P') => 'N',
                (None, next) if next.iter().all(|after| labels[after].0 == 'N') => 'P',
                _ => 'D',
            };
            let open = labels.iter().filter(|entry| entry.1.0 == 'D');
            let found = open.map(|(position, _)| (position.clone(), (outcome(position), Some(round))));
            let found: Vec<_> = found.filter(|entry| entry.1.0 != 'D').collect();
            if found.is_empty() {
                break;
            }
            labels.extend(found);
        }
        labels
    }

    /// The Nim heap that makes the position a loss, unless a part is decided.
    fn sg(&self, position: &[usize]) -> Option<usize> {
        let can_win_at_once = |part: usize| self.options[part].iter().any(|parts| self.ending(parts) == Some(LOSE));
        if position.iter().any(|&part| self.endings[part].is_some() || can_win_at_once(part)) {
            return None;
        }
        let with_heap = |heap| self.canonical([position, &[self.options.len() - HEAPS + heap]].concat());
        // No state has more than three options, so no value needs more than two bits.
        let labels = self.labels(&with_heap(3), false);
        (0..4).find(|&heap| labels[&with_heap(heap)].0 == 'P')
    }

    /// Each query with its answer; `None` stands for an error.
    fn answers(&self, position: &[usize], misere: bool) -> Vec<(&'static str, Option<String>)> {
        let labels = self.labels(position, misere);
        let (outcome, remoteness) = labels[&self.canonical(position.to_vec())];
        let next = self.successors(position);
        let mut answers = vec![
            ("outcome(@)", Some(outcome.to_string())),
            ("len(winning(@))", Some(next.iter().filter(|after| labels[*after].0 == 'P').count().to_string())),
            ("remoteness(@)", remoteness.map(|moves| moves.to_string())),
            ("states(@)", Some(labels.len().to_string())),
            ("len(moves(@))", Some(next.len().to_string())),
        ];
        if !self.endings.contains(&Some(0)) {
            answers.push(("sg(@)", self.sg(position).filter(|_| !misere).map(|value| value.to_string())));
        }
        answers
    }
}

fn written(parts: &[usize]) -> String {
    let parts: Vec<_> = parts.iter().map(|part| format!("T({part})")).collect();
    if parts.is_empty() { "empty".to_owned() } else { parts.join(" + ") }
}

#[test]
fn every_mode_follows_the_definition() {
    let modes = [("plain", plain())].into_iter().chain(fast_modes());
    let mut drivers: Vec<_> = modes.map(|(mode, options)| (mode, Driver::new(options))).collect();
    for seed in seeds(0..100) {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.usize(3..8);
        let mut table = Table::random(rng, size);
        let program = table.program();
        table.add_heaps();
        let mut questions = Vec::new();
        for _ in 0..5 {
            let position: Vec<_> = (0..rng.usize(1..=3)).map(|_| rng.usize(..size)).collect();
            let misere = rng.u8(..4) == 0;
            let subject = format!("{}({})", if misere { "misere" } else { "" }, written(&position));
            questions.extend(
                table
                    .answers(&position, misere)
                    .into_iter()
                    .map(|(query, answer)| (query.replace('@', &subject), answer)),
            );
        }
        rng.shuffle(&mut questions);
        for (mode, driver) in &mut drivers {
            driver.output(&program);
            for (question, wanted) in &questions {
                let found = driver.run(question).map_err(|error| error.kind());
                assert_eq!(
                    found,
                    wanted.clone().ok_or(ErrorKind::Program),
                    "seed {seed}, {mode}:\n{program}{question}"
                );
            }
        }
    }
}
