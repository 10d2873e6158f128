//! Builds positions, and runs a game's clauses on a part.

use std::rc::Rc;

use super::{Body, Construct, Loops, Sum, Symbolic, SymbolicPart, Translator};
use crate::error::Result;
use crate::ir::{Build, Clause, CompareOp, Expr, ExprKind, Family, Game};
use crate::proof::automata::{Set, Term};
use crate::proof::coordinates::{Coordinates, Sort};
use crate::source::Span;
use crate::value::{Play, Value};

const OTHER_FIELDS: &str = "a game whose fields are not all ints and bools";

/// The most terms of a sum.
const MOST_TERMS: usize = 64;

impl<'a> Translator<'a> {
    /// Runs `body` in a frame that holds the part's fields.
    pub fn within<T>(&mut self, part: &SymbolicPart, body: impl FnOnce(&mut Self, &Game) -> Result<T>) -> Result<T> {
        let game = self.program.game(part.instance.game()).clone();
        let mut frame = (0..game.fields.len()).map(|index| self.coordinate(part, index)).collect::<Result<Vec<_>>>()?;
        frame.resize(game.frame, Symbolic::nothing());
        let caller = (std::mem::replace(&mut self.frame, frame), self.part.replace(part.clone()));
        let result = body(self, &game);
        (self.frame, self.part) = caller;
        result
    }

    fn coordinate(&self, part: &SymbolicPart, index: usize) -> Result<Symbolic> {
        let number = &part.numbers[index];
        Ok(match part.coordinates.sorts[index] {
            Sort::Bool => Symbolic::Bool(self.sets.compare(number, CompareOp::Equal, &self.sets.number(1))?),
            _ => Symbolic::Int(number.clone()),
        })
    }

    pub(super) fn own_part(&self) -> &SymbolicPart {
        self.part.as_ref().expect("only a game's clauses use its `param`s and `let`s")
    }

    pub(super) fn param(&self, index: usize) -> Result<Symbolic> {
        let part = self.own_part();
        match part.coordinates.moving_params.iter().position(|&moving| moving == index) {
            Some(place) => self.coordinate(part, part.coordinates.fields() + place),
            None => Ok(Symbolic::of(self.sets, part.instance.params[index].clone())),
        }
    }

    /// Where the part's game is lost, won and drawn by an ending, as [`Ending`](crate::ir::Ending) numbers them.
    pub fn endings(&mut self, part: &SymbolicPart) -> Result<[Set; 3]> {
        let sets = self.sets;
        self.within(part, |this, game| {
            let (mut open, mut ended) = (sets.truth(true), [(); 3].map(|()| sets.truth(false)));
            for rule in &game.endings {
                let here = sets.and(&open, &this.given(&open, |this| this.truth(&rule.condition))?)?;
                ended[rule.ending as usize] = sets.or(&ended[rule.ending as usize], &here)?;
                open = sets.without(&open, &here)?;
            }
            Ok(ended)
        })
    }

    /// Runs `body` on each case of a position.
    pub(super) fn each_sum(&mut self, position: Symbolic, span: Span, body: Body<'_, 'a, Rc<Sum>>) -> Result<Symbolic> {
        self.each_case(position, &mut |this, case| match case {
            Symbolic::Position(sum) => body(this, sum),
            Symbolic::Known(Value::Position(known)) if known.parts.len() <= MOST_TERMS => {
                let parts = known.parts.iter().map(|part| SymbolicPart::of(this.sets, this.rules, part));
                let Some(parts) = parts.collect() else { return this.give_up(OTHER_FIELDS, span) };
                let play = if let Play::Mixed(_) = known.play { Play::Mixed(Vec::new()) } else { known.play.clone() };
                body(this, Rc::new(Sum { parts, play }))
            }
            _ => this.give_up("so long a sum", span),
        })
    }

    /// Runs `body` on each case of a family of positions.
    pub fn each_member(
        &mut self,
        family: &Family,
        body: &mut dyn FnMut(&mut Self, Rc<Sum>) -> Result<()>,
    ) -> Result<()> {
        self.each_result(&family.clauses, &family.item, body)
    }

    /// Runs `body` on each case of a position, for the bindings of the outermost loops.
    pub fn each_result(
        &mut self,
        clauses: &[Clause],
        position: &Expr,
        body: &mut dyn FnMut(&mut Self, Rc<Sum>) -> Result<()>,
    ) -> Result<()> {
        self.each_binding(clauses, Loops::Outermost, &mut |this| {
            let value = this.value(position)?;
            this.each_sum(value, position.span, &mut |this, sum| body(this, sum).map(|()| Symbolic::nothing()))
                .map(drop)
        })
    }

    /// The sum of the positions that are there.
    pub(super) fn sum(&mut self, terms: &[(Set, Symbolic)], span: Span) -> Result<Symbolic> {
        if terms.len() > MOST_TERMS {
            return self.give_up("so long a sum", span);
        }
        terms.iter().try_fold(Symbolic::Position(Rc::default()), |total, (present, term)| {
            self.either(present, &mut |this, is_present| match is_present {
                true => this.each_sum(total.clone(), span, &mut |this, total| {
                    let plus = |term: &Sum| Symbolic::Position(Rc::new((*total).clone().plus(term)));
                    this.each_sum(term.clone(), span, &mut |_, term| Ok(plus(&term)))
                }),
                false => Ok(total.clone()),
            })
        })
    }

    /// `count * position`.
    pub(super) fn copies(&mut self, position: Symbolic, count: &Term, span: Span) -> Result<Symbolic> {
        let sets = self.sets;
        self.fault(&sets.compare(count, CompareOp::Less, &sets.number(0))?, span, None)?;
        // A rule may split only under normal play, where two copies beside two others change nothing.
        let reduced = sets.add(&sets.divide(count, 2)?[1], &sets.number(2))?;
        let count = if self.ask.is_none() { &sets.min(count, &reduced)? } else { count };
        let count = sets.max(count, &sets.number(0))?;
        self.each_sum(position, span, &mut |this, sum| {
            this.each_number(&count, Construct("a number of copies", span), &mut |this, count| {
                if count > MOST_TERMS as i128 {
                    return this.give_up("so long a sum", span);
                }
                // No copies of a position still have its play.
                let parts = (0..count).flat_map(|_| sum.parts.clone()).collect();
                Ok(Symbolic::Position(Rc::new(Sum { parts, play: sum.play.clone() })))
            })
        })
    }

    pub(super) fn heaps(&mut self, build: &Build, span: Span) -> Result<Symbolic> {
        let heaps = self.value(&build.fields[0])?;
        // The `param`s are set, and may fail, even if there is no heap.
        self.build(build, vec![Symbolic::Int(self.sets.number(0))], span)?;
        self.each_case(heaps, &mut |this, heaps| {
            let Some(heaps) = this.items(&heaps) else {
                return this.give_up("a list of heaps that has no bound", span);
            };
            let part = |(present, heap): (Set, Symbolic)| {
                Ok((present.clone(), this.given(&present, |this| this.build(build, vec![heap], span))?))
            };
            let parts = heaps.into_iter().map(part).collect::<Result<Vec<_>>>()?;
            this.sum(&parts, span)
        })
    }

    pub(super) fn build(&mut self, build: &Build, fields: Vec<Symbolic>, span: Span) -> Result<Symbolic> {
        let (sets, rules, game) = (self.sets, self.rules, self.program.game(build.game).clone());
        let Some(coordinates) = Coordinates::of(&self.program, build.game).map(Rc::new) else {
            return self.give_up(OTHER_FIELDS, span);
        };
        let mut defaults_use_params = false;
        for default in game.params.iter().filter_map(|param| param.default.as_ref()).filter(|_| !build.inherits) {
            default.walk(&mut |inner| defaults_use_params |= matches!(inner.kind, ExprKind::Param(_)));
        }
        // A moving `param` is a coordinate. Each value of any other makes an instance of its own.
        let parent = build.inherits.then(|| self.own_part().clone());
        let mut moving: Vec<Option<Term>> = match &parent {
            Some(parent) => parent.numbers[fields.len()..].iter().cloned().map(Some).collect(),
            None => vec![None; coordinates.moving_params.len()],
        };
        let mut settings = self.operands(build.params.iter().map(|param| &param.1))?;
        for ((index, _), (setting, _)) in build.params.iter().zip(&mut settings) {
            if let Some(place) = coordinates.moving_params.iter().position(|moving| moving == index) {
                moving[place] = Some(setting.clone().term(sets)?);
                if !defaults_use_params {
                    *setting = Symbolic::of(sets, coordinates.sorts[fields.len() + place].value(0));
                }
            }
        }
        let fields = fields.into_iter().map(|field| field.term(sets)).collect::<Result<Vec<_>>>()?;
        self.each_values(&settings, Construct("a `param`", span), &mut |this, values| {
            let settings = build.params.iter().map(|param| param.0).zip(values).collect();
            let parent = parent.as_ref().map(|parent| parent.instance.clone());
            let instance = match rules.interpret(|run| run.instantiate(build.game, settings, parent)) {
                Ok(instance) => instance,
                Err(error) => return this.known(Err(error), span),
            };
            let mut numbers = fields.clone();
            for (given, &index) in moving.iter().zip(&coordinates.moving_params) {
                let default = || Symbolic::of(sets, instance.params[index].clone()).term(sets);
                numbers.push(given.clone().map_or_else(default, Ok)?);
            }
            for (number, _) in numbers.iter().zip(&coordinates.sorts).filter(|own| *own.1 == Sort::Nat) {
                this.fault(&sets.compare(number, CompareOp::Less, &sets.number(0))?, span, None)?;
            }
            let part =
                SymbolicPart { instance: coordinates.shared(&instance), coordinates: coordinates.clone(), numbers };
            Ok(Symbolic::Position(Rc::new(Sum::of(part))))
        })
    }
}
