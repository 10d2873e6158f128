//! What was proved of a family, as automata on the family's own variables. It is for people: to draw, to write as
//! code, and to hold a formula or a period against.

use super::automata::{Automaton, Label, Numeration, Point, Set, Sets, Term, Track};
use super::coordinates::VALUE;
use super::equation::label_of;
use super::prover::Prover;
use super::translate::{Loops, Sum, Symbolic, Translator};
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::Rules;
use crate::heaps::Period;
use crate::ir::{CompareOp, Expr, Family, Query, Type};
use crate::value::{Outcome, Value};

/// The variables are on the tracks from 0.
pub struct Pattern {
    pub numeration: Numeration,
    tracks: Vec<Track>,
    /// The members' outcomes' labels.
    outcomes: Set,
    /// Each member with its SG value or int, if it has one.
    values: Option<Set>,
    /// Whether some member has no SG value.
    pub has_decided: bool,
}

/// An automaton as a table. It starts in state 0.
pub struct Machine {
    /// By state: 0 outside the family, and then 1, 2 and 3 for P, N and D. Of a machine for values: 1 where it accepts.
    pub labels: Vec<Label>,
    /// By state, then by letter. A letter's number has a digit for each variable, the first being the least
    /// significant; in a machine for values, the value's digit is the most significant.
    pub next: Vec<Vec<usize>>,
}

impl Pattern {
    fn new(prover: &Prover, family: &Family) -> Pattern {
        let (numeration, tracks) = (prover.sets.numeration, (0..family.variables.len()).collect());
        Pattern { numeration, tracks, outcomes: prover.sets.truth(false), values: None, has_decided: false }
    }

    /// The variables on the translator's path, unless one is no int or may be negative.
    fn variables(family: &Family, translator: &mut Translator) -> Result<Option<Vec<Term>>> {
        let (sets, mut terms) = (translator.sets, Vec::new());
        for variable in &family.variables {
            let Symbolic::Int(term) = translator.variable(variable.slot) else { return Ok(None) };
            if !sets.and(&sets.compare(&term, CompareOp::Less, &sets.number(0))?, &translator.path()?)?.is_empty() {
                return Ok(None);
            }
            terms.push(term);
        }
        Ok(Some(terms))
    }

    fn add_values(&mut self, sets: &Sets, within: &Set, variables: &[Term], value: Term) -> Result<()> {
        let graph = sets.image(within, &[variables, &[value]].concat(), &[&self.tracks[..], &[VALUE]].concat())?;
        self.values = Some(sets.or(&graph, &self.values.take().unwrap_or(sets.truth(false)))?);
        Ok(())
    }

    /// Of a family of positions.
    pub(super) fn of(prover: &Prover, family: &Family, frame: &[Value], has_values: bool) -> Result<Option<Pattern>> {
        let (sets, ask) = (prover.sets, |query, sum: &Sum, within: &Set| prover.ask(query, sum, within));
        let (mut pattern, mut is_whole) = (Pattern::new(prover, family), true);
        Translator::new(sets, prover.rules, frame, Some(&ask)).each_member(family, &mut |this, sum| {
            let (Some(variables), within) = (Pattern::variables(family, this)?, this.path()?) else {
                is_whole = false;
                return Ok(());
            };
            if !within.is_empty() {
                let labels = sets.and(&prover.outcomes(&sum, &within)?, &within)?;
                pattern.outcomes = sets.or(&pattern.outcomes, &sets.image(&labels, &variables, &pattern.tracks)?)?;
            }
            if has_values {
                let (value, decided) = ask(Query::Sg, &sum, &within)?;
                pattern.has_decided |= !sets.and(&decided, &within)?.is_empty();
                pattern.add_values(sets, &within, &variables, value.term(sets)?)?;
            }
            Ok(())
        })?;
        Ok(is_whole.then_some(pattern))
    }

    /// Of a family of ints, none negative, or of bools as 0 and 1.
    pub(super) fn of_numbers(prover: &Prover, family: &Family, frame: &[Value]) -> Result<Option<Pattern>> {
        let (sets, ask) = (prover.sets, |query, sum: &Sum, within: &Set| prover.ask(query, sum, within));
        let (mut pattern, mut is_whole) = (Pattern::new(prover, family), true);
        let mut translator = Translator::new(sets, prover.rules, frame, Some(&ask));
        translator.each_binding(&family.clauses, Loops::Outermost, &mut |this| {
            let (value, variables, within) =
                (this.term(&family.item)?, Pattern::variables(family, this)?, this.path()?);
            let is_natural = sets.compare(&value, CompareOp::GreaterEqual, &sets.number(0))?;
            is_whole &= variables.is_some() && sets.without(&within, &is_natural)?.is_empty();
            variables.map_or(Ok(()), |variables| pattern.add_values(sets, &within, &variables, value))
        })?;
        Ok((is_whole && translator.faults.is_empty()).then_some(pattern))
    }

    fn point(&self, variables: &[i64]) -> Point {
        self.tracks.iter().copied().zip(variables.iter().map(|&number| number.into())).collect()
    }

    /// None outside the family.
    pub fn outcome(&self, variables: &[i64]) -> Option<Outcome> {
        let label = self.outcomes.label_at(self.numeration, &self.point(variables));
        Outcome::ALL.into_iter().find(|&outcome| label_of(outcome) == label)
    }

    pub fn value(&self, variables: &[i64]) -> Option<i64> {
        self.values.as_ref()?.function_at(self.numeration, &self.point(variables), VALUE)?.try_into().ok()
    }

    pub fn has_draws(&self) -> bool {
        self.outcomes.labels().contains(&label_of(Outcome::D))
    }

    /// Of the automaton for outcomes, and of that for values.
    pub fn states(&self) -> (usize, Option<usize>) {
        (self.outcomes.states(), self.values.as_ref().map(|values| values.states()))
    }

    /// The least value of each variable.
    pub fn least(&self, budget: &Budget) -> Result<Vec<i64>> {
        let sets = Sets::new(self.numeration, budget);
        let least = |&track| {
            Ok(sets
                .values_on(
                    track,
                    self.values.as_ref().filter(|_| self.outcomes.is_empty()).unwrap_or(&self.outcomes),
                    1,
                )?
                .pop()
                .map_or(0, |least| least.min(1 << 62) as i64))
        };
        self.tracks.iter().map(least).collect()
    }

    /// Some small members at which `formula` does not give the value, or for a bool whether the mover wins. None if
    /// there is none at all. The variables are the formula's first slots.
    pub fn differences(&self, rules: &Rules, formula: &Expr, slots: usize) -> Result<Option<Vec<Vec<i64>>>> {
        let sets = Sets::new(self.numeration, &rules.world.budget);
        let mut translator = Translator::new(&sets, rules, &[], None);
        translator.set_frame(self.tracks.iter().map(|&track| Symbolic::Int(sets.track(track))).collect(), slots);
        let truth = match (&formula.ty, &self.values) {
            (ty, Some(values)) if *ty == Type::Int || self.outcomes.is_empty() => values.clone(),
            _ => {
                let wins = sets.labelled(&self.outcomes, label_of(Outcome::N))?;
                sets.and(&sets.holds(VALUE, &Symbolic::Bool(wins).term(&sets)?)?, &self.outcomes)?
            }
        };
        let members = sets.exists(&[VALUE], &truth)?;
        let claimed = translator.given(&members, |this| this.term(formula))?;
        if let Some(fault) = translator.faults.first() {
            return Err(fault.obstacle());
        }
        let wrong =
            sets.without(&members, &sets.exists(&[VALUE], &sets.and(&truth, &sets.holds(VALUE, &claimed)?)?)?)?;
        let number =
            |point: &Point, track| point.iter().find(|own| own.0 == track).map_or(0, |own| own.1).try_into().ok();
        let variables = |point: Point| self.tracks.iter().map(|&track| number(&point, track)).collect();
        Ok((!wrong.is_empty()).then_some(sets.short_members(&wrong)?.into_iter().filter_map(variables).collect()))
    }

    /// Whether, in a family of one variable, each number from the period's start on is a member, and keeps the period.
    pub fn has_period(&self, Period { start, length, saltus }: Period, budget: &Budget) -> Result<bool> {
        let (sets, Some(values)) = (Sets::new(self.numeration, budget), &self.values) else { return Ok(false) };
        let later =
            [sets.add(&sets.track(0), &sets.number(length))?, sets.add(&sets.track(VALUE), &sets.number(saltus))?];
        let repeats = sets.exists(&[VALUE], &sets.and(values, &sets.substitute(values, &[0, VALUE], &later)?)?)?;
        Ok(sets
            .without(&sets.compare(&sets.track(0), CompareOp::GreaterEqual, &sets.number(start))?, &repeats)?
            .is_empty())
    }

    pub fn outcome_machine(&self, budget: &Budget) -> Result<Machine> {
        self.machine(&self.outcomes, &self.tracks, budget)
    }

    pub fn value_machine(&self, budget: &Budget) -> Result<Option<Machine>> {
        let tracks = [&self.tracks[..], &[VALUE]].concat();
        self.values.as_ref().map(|values| self.machine(values, &tracks, budget)).transpose()
    }

    fn machine(&self, automaton: &Automaton, tracks: &[Track], budget: &Budget) -> Result<Machine> {
        let radix = self.numeration.radix();
        let letters = radix.saturating_pow(tracks.len() as u32);
        budget.reserve::<usize>(letters.saturating_mul(automaton.states()))?;
        let digit = |letter: usize, track| {
            (letter / radix.pow(tracks.partition_point(|&own| own < track) as u32) % radix) as u8
        };
        let row = |state| (0..letters).map(|letter| automaton.next(state, |track| digit(letter, track))).collect();
        Ok(Machine { labels: automaton.labels().to_vec(), next: (0..automaton.states()).map(row).collect() })
    }
}
