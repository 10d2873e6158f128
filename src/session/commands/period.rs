//! `period`: where a sequence of values starts to repeat, and whether that is proved.

use std::rc::Rc;

use super::prove::pattern_of;
use super::quotient::outcome_period;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Flow;
use crate::heaps::{self, Period, PeriodSearch, Proof, RareValues};
use crate::ir::{Builtin, Clause, Command, Expr, ExprKind, Family, Pattern, Query, Type, Variable};
use crate::proof::STATES;
use crate::report::{Finding, Measure, Periodicity, Summary, WhyUnproved};
use crate::session::Context;
use crate::value::{Instance, Outcome, Part, Play, Position, Value};

/// How many values of the period are shown.
pub const MOST_SHOWN: i64 = 120;

/// A family that is one game at every heap of a range.
pub struct HeapFamily {
    pub instance: Rc<Instance>,
    pub misere: bool,
    pub first: i64,
    pub last: i64,
}

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    let family = &command.family;
    let [variable @ Variable { ty: Type::Int, .. }] = &family.variables[..] else {
        return Err(not_one_variable("period", family));
    };
    let heaps = heap_family(context, family)?;
    let subject = heaps.as_ref().map_or_else(|| context.written(command), |heaps| heaps.written(&variable.name));
    let report = |(checked, measure, finding)| Periodicity {
        subject,
        variable: variable.name.clone(),
        measure,
        checked,
        finding,
    };
    if context.solver.is_plain {
        let found = observed(context, family, heaps.as_ref(), WhyUnproved::Plain)?;
        return context.emit(report(found));
    }
    let no_quotient = match outcome_period(context, family) {
        Ok(Some(found)) => return context.emit(found),
        Err(error) if error.kind() == ErrorKind::Limit => context.budget().check().map(|()| Some(error))?,
        other => other.map(|_| None)?,
    };
    let search = match &heaps {
        Some(heaps) => context.solver.prove_period(&heaps.instance, heaps.misere, heaps.last).map_err(unfinished)?,
        None => PeriodSearch::Unprovable,
    };
    let reason = match (search, &heaps) {
        (PeriodSearch::Proved(proof), Some(heaps)) if let Some(proof) = heaps.showing(proof) => {
            let Period { start, length, .. } = proof.period;
            // The proof is about the rules, so the values must not come from a `formula`, which may be wrong.
            let has_formula = !heaps.misere && context.program.game(heaps.instance.game()).formula_sg.is_some();
            let mut by_rules = has_formula.then(|| context.solver.without_claims());
            let mut values = Vec::new();
            for field in start..start + length.min(MOST_SHOWN) {
                if let Some(solver) = &mut by_rules {
                    let part =
                        Part { instance: heaps.instance.clone(), fields: smallvec::smallvec![Value::Int(field)] };
                    values.push(Value::Int(solver.sg(&Position { parts: vec![part], play: Play::Normal })?));
                    continue;
                }
                context.interpret(|run| run.bind(&Pattern::Local(variable.slot), Value::Int(field)))?;
                let item = context.eval(&family.item)?;
                values.push(Value::Int(number(context, &item)?.1));
            }
            let measure = if heaps.misere { Measure::MisereSg } else { Measure::Sg };
            let checked = (heaps.first, proof.through.max(start + length));
            return context.emit(report((checked, measure, Finding::Proved(proof, values))));
        }
        (PeriodSearch::Unprovable, _) => WhyUnproved::NoTheorem,
        _ => WhyUnproved::RangeTooShort,
    };
    if is_open(family) {
        let unproved = || match (no_quotient, &heaps) {
            (Some(error), _) => unfinished(error).at(family.span),
            (_, Some(heaps)) if heaps.misere => offering_quotients(never_proved(family, reason), heaps, &variable.name),
            _ => never_proved(family, reason),
        };
        let found = by_automata(context, family)?.ok_or_else(unproved)?;
        return context.emit(report(found));
    }
    let (checked, measure, finding) = observed(context, family, heaps.as_ref(), reason)?;
    let finding = match finding {
        Finding::Observed(period, shown, WhyUnproved::NoTheorem)
            if let Some(pattern) = pattern_of(context, family, Query::Sg, STATES / 10)?
                && pattern.has_period(period, context.budget())? =>
        {
            Finding::ProvedByAutomata(period, shown)
        }
        finding => finding,
    };
    context.emit(report((checked, measure, finding)))
}

/// What the members themselves show. `reason` says why that is no proof.
fn observed(
    context: &mut Context,
    family: &Family,
    heaps: Option<&HeapFamily>,
    reason: WhyUnproved,
) -> Result<(Checked, Measure, Finding)> {
    let (first, values, measure) = match heaps {
        _ if is_open(family) => return Err(never_proved(family, reason)),
        Some(heaps) if let Some(values) = heaps.quick_values(context)? => (heaps.first, values, Measure::Sg),
        _ => measure_all(context, family)?,
    };
    let checked = (first, first + (values.len() - 1) as i64);
    Ok((checked, measure, observe(first, &values, measure, reason, context.budget())?))
}

pub fn is_open(family: &Family) -> bool {
    family.clauses.iter().any(|clause| matches!(&clause.expr().kind, ExprKind::Range(bounds) if bounds.end.is_none()))
}

/// The first and the last member that were used.
type Checked = (i64, i64);

/// The least period of a proved pattern.
fn by_automata(context: &mut Context, family: &Family) -> Result<Option<(Checked, Measure, Finding)>> {
    let Some(pattern) = pattern_of(context, family, Query::Sg, STATES)? else { return Ok(None) };
    let measure = match family.item.ty {
        Type::Position => Measure::Sg,
        Type::Bool => Measure::Bool,
        _ => Measure::Int,
    };
    let first = pattern.least(context.budget())?[0];
    for last in (6..=16).step_by(2).map(|power| first + (1 << power)) {
        let Some(values) = (first..=last).map(|place| pattern.value(&[place])).collect::<Option<Vec<_>>>() else {
            break;
        };
        if let Finding::Observed(period, shown, _) =
            observe(first, &values, measure, WhyUnproved::NoTheorem, context.budget())?
            && pattern.has_period(period, context.budget())?
        {
            return Ok(Some(((first, last), measure, Finding::ProvedByAutomata(period, shown))));
        }
    }
    Ok(None)
}

impl HeapFamily {
    /// The proof from the range's start on, if the range holds a repeat.
    fn showing(&self, proof: Proof) -> Option<Proof> {
        let period = Period { start: proof.period.start.max(self.first), ..proof.period };
        (period.start.checked_add(period.length)? <= self.last).then_some(Proof { period, ..proof })
    }

    /// The SG values, if the solver can give them all without the positions being built.
    fn quick_values(&self, context: &mut Context) -> Result<Option<Vec<i64>>> {
        if self.misere {
            return Ok(None);
        }
        let count = usize::try_from(self.last - self.first).unwrap_or(usize::MAX).saturating_add(1);
        context.budget().reserve::<i64>(count)?;
        let mut values = Vec::with_capacity(count);
        for field in self.first..=self.last {
            context.budget().spend(1)?;
            let Some(value) = context.solver.quick_query(Query::Sg, &self.instance, &[field])? else { return Ok(None) };
            values.push(value);
        }
        Ok(Some(values))
    }

    /// The first heap, and the last unless the range is open.
    pub fn ends(&self, family: &Family) -> (i64, Option<i64>) {
        (self.first, (!is_open(family)).then_some(self.last))
    }

    pub fn written(&self, variable: &str) -> String {
        let Instance { signature, params, is_default, .. } = &*self.instance;
        let set = signature.params.iter().zip(params).zip(is_default).filter(|param| !param.1);
        let settings: String = set.map(|((name, value), _)| format!(", {name} = {value}")).collect();
        let game = format!("{}({variable}{settings})", signature.name);
        match (self.misere, signature.misere) {
            (true, false) => format!("misere({game})"),
            (false, true) => format!("normal({game})"),
            _ => game,
        }
    }
}

fn heap_family(context: &mut Context, family: &Family) -> Result<Option<HeapFamily>> {
    let (query, position) = match &family.item.kind {
        ExprKind::Query(query @ (Query::Sg | Query::MisereSg), position) => (Some(*query), &**position),
        _ => (None, &family.item),
    };
    let heaps = heaps_of(context, family, position)?.filter(|heaps| !(heaps.misere && query == Some(Query::Sg)));
    Ok(heaps.map(|heaps| HeapFamily { misere: heaps.misere || query == Some(Query::MisereSg), ..heaps }))
}

/// The heaps that `whole`, a position in the family's item, goes through.
pub fn heaps_of(context: &mut Context, family: &Family, whole: &Expr) -> Result<Option<HeapFamily>> {
    let [Clause::For(Pattern::Local(slot), range)] = &family.clauses[..] else { return Ok(None) };
    let mut position = whole;
    while let ExprKind::Builtin(Builtin::Misere | Builtin::Normal, inner) = &position.kind {
        position = &inner[0];
    }
    let (ExprKind::Build(build), ExprKind::Range(_)) = (&position.kind, &range.kind) else { return Ok(None) };
    let is_variable = |expr: &Expr| matches!(expr.kind, ExprKind::Local(used) if used == *slot);
    let mut is_steady = matches!(&build.fields[..], [field] if is_variable(field));
    let mut look = |expr: &Expr| is_steady &= !is_variable(expr) && !matches!(expr.kind, ExprKind::Input(_));
    build.params.iter().map(|param| &param.1).for_each(|expr| expr.walk(&mut look));
    range.walk(&mut look);
    if !is_steady {
        return Ok(None);
    }
    let range = context.eval(range)?;
    let Some(first) = range.item(0) else { return Ok(None) };
    let last = if let Value::Range(range) = range { range.last } else { return Ok(None) };
    context.interpret(|run| run.bind(&Pattern::Local(*slot), first.clone()))?;
    let position = context.eval(whole)?.as_position().clone();
    let (instance, first) = (position.parts[0].instance.clone(), first.as_int());
    Ok((first >= 0).then_some(HeapFamily { instance, misere: position.is_misere(), first, last }))
}

fn number(context: &mut Context, item: &Value) -> Result<(Measure, i64)> {
    Ok(match item {
        Value::Position(position) if position.is_misere() => (Measure::MisereSg, context.solver.misere_sg(position)?),
        Value::Position(position) => (Measure::Sg, context.solver.sg(position)?),
        Value::Bool(truth) => (Measure::Bool, i64::from(*truth)),
        Value::Outcome(outcome) => (Measure::Outcome, *outcome as i64),
        other => (Measure::Int, other.as_int()),
    })
}

/// The first value of the variable, and the family's values.
fn measure_all(context: &mut Context, family: &Family) -> Result<(i64, Vec<i64>, Measure)> {
    let (mut first, mut values, mut measure) = (None, Vec::new(), Measure::Int);
    context.each_member(family, |context, variables, item| {
        let place = variables[0].as_int();
        if first.get_or_insert(place).checked_add(values.len() as i64) != Some(place) {
            let name = &family.variables[0].name;
            return Err(Error::new(format!("`period` needs consecutive values of `{name}`, but they jump to {place}"))
                .at(family.span)
                .with_hint("put the step in the position, as in `period Kayles(2 * k) for k in 0..500`"));
        }
        if values.len() == values.capacity() {
            context.budget().make_room(size_of_val(&values[..]))?;
        }
        let (kind, value) = number(context, &item)?;
        measure = kind;
        values.push(value);
        Ok(Flow::Continue)
    })?;
    let empty = || Error::new("this family is empty").at(family.span).with_hint("`a..b` is empty when `a` is past `b`");
    Ok((first.ok_or_else(empty)?, values, measure))
}

fn observe(first: i64, values: &[i64], measure: Measure, reason: WhyUnproved, budget: &Budget) -> Result<Finding> {
    let is_number = !matches!(measure, Measure::Bool | Measure::Outcome);
    let Some(period) = heaps::observed(values, is_number, budget)? else {
        return summary(first, values, measure, budget).map(Finding::None);
    };
    let value = |&number: &i64| match measure {
        Measure::Bool => Value::Bool(number != 0),
        Measure::Outcome => Value::Outcome([Outcome::P, Outcome::N, Outcome::D][number as usize]),
        _ => Value::Int(number),
    };
    let shown = values[period.start as usize..][..period.length.min(MOST_SHOWN) as usize].iter().map(value).collect();
    // A longer range can prove only an ordinary period.
    let reason = if period.saltus != 0 && matches!(reason, WhyUnproved::RangeTooShort) {
        WhyUnproved::NoTheorem
    } else {
        reason
    };
    Ok(Finding::Observed(Period { start: first + period.start, ..period }, shown, reason))
}

fn summary(first: i64, values: &[i64], measure: Measure, budget: &Budget) -> Result<Summary> {
    budget.spend(values.len() as u64)?;
    let placed = || values.iter().enumerate().map(|(index, &value)| (value, first + index as i64));
    let largest = placed().min_by_key(|&(value, _)| std::cmp::Reverse(value)).unwrap_or_default();
    let zeros = placed().filter(|placed| placed.0 == 0).zip(1..).last().map(|((_, place), count)| (count, place));
    let rare = (measure == Measure::Sg).then(|| RareValues::among(first, values)).flatten();
    Ok(Summary { largest, zeros, rare })
}

pub fn not_one_variable(verb: &str, family: &Family) -> Error {
    let count = family.variables.len();
    let found = if count == 1 { "its variable is no int".to_owned() } else { format!("this family has {count}") };
    Error::new(format!("`{verb}` follows one int variable, and {found}")).at(family.span).with_hint(format!(
        "write one range, as in `{verb} Kayles(0..)`, and put any other in a `for` loop around the statement"
    ))
}

fn never_proved(family: &Family, reason: WhyUnproved) -> Error {
    let why = match reason {
        WhyUnproved::Plain => "--plain uses no theorem",
        WhyUnproved::NoTheorem => "no theorem here covers this family",
        WhyUnproved::RangeTooShort => "the proof needs heaps too large for an int",
    };
    Error::limit(format!("an open range ends only with a proof, and {why}"))
        .at(family.span)
        .with_hint("give the range an end, such as `0..1000`, to see what can be observed")
}

fn offering_quotients(error: Error, heaps: &HeapFamily, variable: &str) -> Error {
    let (position, clause) = (heaps.written(variable), format!("for {variable} in ({}..)", heaps.first));
    error.with_note("this asks for `misere_sg`, of which a misère quotient says nothing").with_hint(format!(
        "try `period outcome({position}) {clause}` or `quotient {position} {clause}`; or give the range an end"
    ))
}

fn unfinished(error: Error) -> Error {
    if error.kind() != ErrorKind::Limit {
        return error;
    }
    error.with_note("no period was proved before that; over a shorter range, `period` shows what is known")
}
