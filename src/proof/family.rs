//! Decides a claim for every member of a family: a condition, or the `formula`s of the members' games.

use std::fmt;

use super::automata::{Numeration, Point, Set, Sets, Term};
use super::coordinates::int;
use super::equation::label_of;
use super::pattern::Pattern;
use super::prover::Prover;
use super::questions::unless_fault;
use super::translate::{Binder, Loops, Sum, Symbolic, SymbolicPart, Translator, number_at};
use super::{Means, Proofs};
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{CompareOp, Family, Query, Type};
use crate::source::Span;
use crate::value::{Outcome, Part, Play, Value};

/// The steps that SG values get when the outcomes are proved without them, for each state that is allowed: in a family
/// with one variable, and with more, where a pattern is rare and the search for it is dear.
const STEPS_FOR_VALUES: [u64; 2] = [6_000, 400];

pub enum Verdict {
    Proved(Proof),
    /// The claim at this place is false for this member.
    Refuted(Vec<Member>, Span),
    /// The family itself fails where its first loops have these items. If the interpreter does not agree, the error
    /// says why nothing is proved.
    Fails(Vec<Value>, Error),
}

pub struct Proof {
    pub numeration: Numeration,
    /// Whether `formula sg` and `formula wins` were among the claims.
    pub formulas: [bool; 2],
    /// Of a family of positions: whether its SG values are proved as well as its outcomes.
    pub has_values: bool,
    /// Of a family of positions whose variables are ints, none negative.
    pub pattern: Option<Pattern>,
}

/// The value of one of a family's variables.
pub enum Member {
    Value(Value),
    /// An int past 64 bits.
    Large(i128),
}

impl fmt::Display for Member {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Member::Value(value) => value.fmt(out),
            Member::Large(number) => number.fmt(out),
        }
    }
}

/// Where a member comes in its family: for each loop, a number that rises from item to item.
pub(super) fn place_of(sets: &Sets, binders: &[Binder], point: &Point) -> Result<Vec<i128>> {
    binders.iter().map(|binder| number_at(sets, &binder.order, point)).collect()
}

/// One pass through a family.
struct Claims<'a> {
    prover: &'a Prover<'a>,
    family: &'a Family,
    /// If given, nothing is proved, and the formulas are taken to be false only at these parts.
    known_false: Option<&'a [(Part, Query)]>,
    formulas: [bool; 2],
    /// The first counterexample so far, after its place.
    first: Option<(Vec<i128>, Verdict)>,
}

impl Proofs {
    /// `frame` holds the statement's slots. An error of the kind `Limit` says why the answer is unknown.
    pub fn prove(&mut self, means: &Means, family: &Family, frame: &[Value]) -> Result<Verdict> {
        let rules = means.rules;
        self.findings.false_formulas.clear();
        let (mut proof, mut domains) = match self.search(means, |prover| Claims::decide(prover, family, frame, None)) {
            Ok((Verdict::Proved(proof), domains)) if family.item.ty == Type::Position => (proof, domains),
            Ok((verdict, _)) => return Ok(verdict),
            Err(error) if error.kind() == ErrorKind::Limit && !self.findings.false_formulas.is_empty() => {
                // The truth is unknown, but it is known to differ from a formula somewhere.
                let parts = std::mem::take(&mut self.findings.false_formulas);
                let decide = |prover: &Prover| Claims::decide(prover, family, frame, Some(&parts));
                let verdict = self.consult(rules, Numeration::Binary, decide)?;
                return verdict.filter(|verdict| matches!(verdict, Verdict::Refuted(..))).ok_or(error);
            }
            Err(error) => return Err(error),
        };
        let steps = STEPS_FOR_VALUES[usize::from(family.variables.len() > 1)] * means.states as u64;
        let values =
            |prover: &Prover| each_member(prover, family, frame, |sum, within| prover.ask(Query::Sg, sum, within));
        proof.has_values = self.attempt(means, (proof.numeration, steps), &mut domains, values)?.is_ok_and(|has| has);
        let pattern = |prover: &Prover| Pattern::of(prover, family, frame, proof.has_values);
        proof.pattern = self.consult(rules, proof.numeration, pattern)?.flatten();
        Ok(Verdict::Proved(proof))
    }

    /// The pattern of a family's ints or bools, if one is proved.
    pub fn numbers(&mut self, means: &Means, family: &Family, frame: &[Value]) -> Result<Option<Pattern>> {
        let found = self.search(means, |prover| Pattern::of_numbers(prover, family, frame));
        Ok(unless_fault(means.rules, found)?.and_then(|found| found.0))
    }
}

/// Asks about each member, and says whether all are under normal play.
fn each_member<T>(
    prover: &Prover,
    family: &Family,
    frame: &[Value],
    ask: impl Fn(&Sum, &Set) -> Result<T>,
) -> Result<bool> {
    let (inner, mut is_normal) = (|query, sum: &Sum, within: &Set| prover.ask(query, sum, within), true);
    Translator::new(prover.sets, prover.rules, frame, Some(&inner)).each_member(family, &mut |this, sum| {
        is_normal &= sum.play != Play::Misere;
        ask(&sum, &this.path()?).map(drop)
    })?;
    Ok(is_normal)
}

impl Claims<'_> {
    fn decide(
        prover: &Prover,
        family: &Family,
        frame: &[Value],
        known_false: Option<&[(Part, Query)]>,
    ) -> Result<Verdict> {
        let (sets, ask) = (prover.sets, |query, sum: &Sum, within: &Set| prover.ask(query, sum, within));
        let mut claims = Claims { prover, family, known_false, formulas: [false; 2], first: None };
        let mut translator = Translator::new(sets, prover.rules, frame, Some(&ask));
        match family.item.ty {
            Type::Position => translator.each_member(family, &mut |this, sum| claims.of_position(this, &sum))?,
            _ => translator.each_binding(&family.clauses, Loops::Outermost, &mut |this| {
                let holds = this.truth(&family.item)?;
                claims.note_false(this, &sets.not(&holds)?, family.item.span)
            })?,
        }
        if let Some(fault) = translator.faults.iter().min_by_key(|fault| fault.construct.is_some()) {
            let point = sets.first_member(&Binder::tracks(&fault.binders), &fault.set)?.expect("a fault is somewhere");
            return match (Binder::values(&fault.binders, sets, prover.rules, &point), &fault.construct) {
                (Ok(items), None) => Ok(Verdict::Fails(items, fault.obstacle())),
                _ => Err(fault.obstacle()),
            };
        }
        let proof = Proof { numeration: sets.numeration, formulas: claims.formulas, has_values: false, pattern: None };
        Ok(claims.first.map_or(Verdict::Proved(proof), |first| first.1))
    }

    /// A position's outcome must be proved, and each of its parts' formulas.
    fn of_position(&mut self, translator: &mut Translator, sum: &Sum) -> Result<()> {
        let (sets, mut has_formula) = (self.prover.sets, false);
        if let Play::Mixed(_) = sum.play {
            let error = Error::new("this sum mixes normal and misère play, so it has no outcome");
            return Err(error
                .at(self.family.item.span)
                .with_hint("put the whole sum in `misere(...)` or `normal(...)`"));
        }
        for part in &sum.parts {
            let game = self.prover.rules.world.program().game(part.instance.game()).clone();
            for (index, (query, formula)) in
                [(Query::Sg, &game.formula_sg), (Query::Wins, &game.formula_wins)].iter().enumerate()
            {
                let Some(formula) = formula else { continue };
                (self.formulas[index], has_formula) = (true, true);
                // Endings are tested before formulas.
                let open = sets.not(&sets.any(translator.endings(part)?.map(Ok))?)?;
                translator.given(&open, |this| {
                    let claimed = this.within(part, |this, _| this.term(formula))?;
                    if let Some(fault) = this.faults.iter().find(|fault| fault.construct.is_some()) {
                        return Err(fault.obstacle());
                    }
                    let wrong = match self.known_false {
                        Some(known) => self.is_among(part, *query, known)?,
                        None => {
                            let play = Play::of(*query == Query::Wins && game.signature.misere);
                            self.differs(&Sum { parts: vec![part.clone()], play }, *query, claimed, &this.path()?)?
                        }
                    };
                    self.note_false(this, &wrong, formula.span)
                })?;
            }
        }
        if self.first.is_none() && self.known_false.is_none() {
            let outcomes = self.prover.ask(Query::Outcome, sum, &translator.path()?);
            return outcomes.map(drop).map_err(|error| match has_formula && error.kind() == ErrorKind::Limit {
                true => {
                    error.with_note("the formulas hold, but the outcomes of these positions do not follow from them")
                }
                false => error,
            });
        }
        Ok(())
    }

    /// Where a formula's value is not the truth. No formula is true of a draw, or of a part that has no SG value.
    fn differs(&self, part: &Sum, query: Query, claimed: Term, within: &Set) -> Result<Set> {
        let sets = self.prover.sets;
        let truth = match query {
            _ if within.is_empty() => return Ok(within.clone()),
            Query::Sg => self.prover.ask(query, part, within)?.0.term(sets)?,
            _ => {
                let labels = self.prover.outcomes(part, within)?;
                let case = |outcome, wins| Ok((sets.labelled(&labels, label_of(outcome))?, sets.number(wins)));
                sets.cases([case(Outcome::P, 0), case(Outcome::N, 1)].into_iter().collect::<Result<Vec<_>>>()?)?
            }
        };
        sets.not(&sets.compare(&truth, CompareOp::Equal, &claimed)?)
    }

    fn is_among(&self, part: &SymbolicPart, query: Query, known: &[(Part, Query)]) -> Result<Set> {
        let (sets, rules) = (self.prover.sets, self.prover.rules);
        let known = known.iter().filter(|own| own.1 == query).filter_map(|own| SymbolicPart::of(sets, rules, &own.0));
        sets.any(known.filter(|known| known.instance == part.instance).map(|known| {
            sets.all(part.numbers.iter().zip(&known.numbers).map(|(a, b)| sets.compare(a, CompareOp::Equal, b)))
        }))
    }

    fn note_false(&mut self, translator: &mut Translator, wrong: &Set, claim: Span) -> Result<()> {
        let (sets, wrong) = (self.prover.sets, self.prover.sets.and(wrong, &translator.path()?)?);
        // Where there is a fault, the variables may have no values. The fault is reported instead.
        let first = sets.first_member(&Binder::tracks(&translator.binders), &wrong)?;
        let Some(point) = first.filter(|_| translator.faults.is_empty()) else { return Ok(()) };
        let place = place_of(sets, &translator.binders, &point)?;
        if self.first.as_ref().is_none_or(|first| place < first.0) {
            let member = self.family.variables.iter().map(|variable| match translator.variable(variable.slot) {
                Symbolic::Int(term) => {
                    let number = number_at(sets, &term, &point)?;
                    Ok(int(number).map_or(Member::Large(number), |number| Member::Value(Value::Int(number))))
                }
                other => other.at(&variable.ty, sets, self.prover.rules, &point).map(Member::Value),
            });
            self.first = Some((place, Verdict::Refuted(member.collect::<Result<_>>()?, claim)));
        }
        Ok(())
    }
}
