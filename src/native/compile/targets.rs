//! The parts of a move's target, as the table has them.

use super::values::{NO_WORDS, Val};
use super::{Compiler, Emit, Refusal};
use crate::ir::{Build, Builtin, CollectionOp, CompareOp, Expr, ExprKind, Naturals, Type};

/// Takes the fields of one part of a target.
pub type PartVisitor<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>, Vec<Val>) -> Emit<()>;

impl<'a> Compiler<'a> {
    /// Visits each part of a target.
    pub fn each_part(&mut self, target: &Expr, visit: PartVisitor<'_, 'a>) -> Emit<()> {
        match &target.kind {
            ExprKind::Sum(terms) => terms.iter().try_for_each(|term| self.each_part(term, visit)),
            ExprKind::If(condition, yes, no) => {
                self.either(condition, [yes, no], &mut |this, branch| this.each_part(branch, visit))
            }
            ExprKind::Let(pattern, value, body) => {
                self.expr(value).and_then(|val| self.bind(pattern, val))?;
                self.each_part(body, visit)
            }
            ExprKind::Call(function, arguments) if self.can_inline(*function) => {
                let arguments = self.exprs(arguments)?;
                self.inlined(*function, arguments, |this, body| this.each_part(body, visit))
            }
            ExprKind::Builtin(Builtin::Sum, arguments) => match (&arguments[0].kind, &arguments[0].ty) {
                (ExprKind::Comprehension(inner), Type::List(_)) => {
                    self.each_binding(&inner.clauses, &mut |this, (), _| this.each_part(&inner.item, visit))
                }
                (ExprKind::Collection(terms), Type::List(_)) => {
                    terms.iter().try_for_each(|term| self.each_part(term, visit))
                }
                _ => Err(NO_WORDS),
            },
            ExprKind::Heaps(build) => {
                let heaps = self.expr(&build.fields[0])?;
                let (member, moved) = (self.member_built(build)?, self.moved_params(build)?);
                self.each_item(&heaps, &mut |this, heap, _| {
                    this.require_naturals(&heap, &Naturals::Here)?;
                    let fields = this.in_table(member, [&[heap], &moved[..]].concat());
                    visit(this, fields)
                })
            }
            ExprKind::Combine(CollectionOp::Repeat, left, right) => {
                let (times, position) = if left.ty == Type::Int { (left, right) } else { (right, left) };
                let (times, Val::Parts(parts)) = (self.int(times)?, self.expr(position)?) else { return Err(NO_WORDS) };
                self.require_naturals(&Val::Int(times), &Naturals::Here)?;
                self.each_index(times, &mut |this, _, _| {
                    parts.iter().try_for_each(|fields| visit(this, fields.clone()))
                })
            }
            _ => match self.expr(target)? {
                Val::Parts(parts) => parts.into_iter().try_for_each(|fields| visit(self, fields)),
                _ => Err(NO_WORDS),
            },
        }
    }

    /// Has `write` write each branch of an `if`.
    pub fn either(
        &mut self,
        condition: &Expr,
        branches: [&Expr; 2],
        write: &mut dyn FnMut(&mut Self, &Expr) -> Emit<()>,
    ) -> Emit<()> {
        let (otherwise, done) = (self.block(), self.block());
        self.condition(condition, true, otherwise)?;
        for (branch, next) in branches.into_iter().zip([otherwise, done]) {
            write(self, branch)?;
            self.jump_then(done, next);
        }
        Ok(())
    }

    /// The fields of a part. A dense table's bounds catch a negative one, so there they need not be `checked`.
    pub fn built_fields(&mut self, build: &Build, checked: bool) -> Emit<Vec<Val>> {
        let mut fields = self.exprs(&build.fields)?;
        let member = self.member_built(build)?;
        if checked {
            fields
                .iter()
                .zip(&self.group().members[member].fields)
                .try_for_each(|(val, field)| self.require_naturals(val, &field.naturals))?;
        }
        fields.extend(self.moved_params(build)?);
        Ok(self.in_table(member, fields))
    }

    /// A part's values of the `param`s that moves change.
    fn moved_params(&mut self, build: &Build) -> Emit<Vec<Val>> {
        let moved = self.group().moving_params.iter().map(|&index| {
            let given = build.params.iter().find(|param| param.0 == index);
            let val = given.map_or(Ok(self.params[index].clone()), |param| self.expr(&param.1))?;
            self.require_naturals(&val, &self.game().params[index].field.naturals).map(|()| val)
        });
        moved.collect()
    }

    fn in_table(&mut self, member: usize, fields: Vec<Val>) -> Vec<Val> {
        self.group().widened(member, fields, |number| Val::Int(self.constant(number))).into_vec()
    }

    /// Which member of the group a part is of. One table holds one setting of the other `param`s.
    pub fn member_built(&mut self, build: &Build) -> Emit<usize> {
        let member = self.group.and_then(|group| group.number(build.game));
        let member = member.ok_or(Refusal::Form("a move leads to a game that cannot share its table"))?;
        if !build.inherits && build.params.len() < self.params.len() {
            return Err(Refusal::Form("a move may change a `param`"));
        }
        let moving = &self.group().moving_params;
        for (index, value) in build.params.iter().filter(|param| !moving.contains(&param.0)) {
            let (own, given) = (self.params[*index].clone(), self.expr(value)?);
            let same = match (&own, &given) {
                (Val::Known(own, _), Val::Known(given, _)) => self.constant((own == given).into()),
                _ => self.compare(CompareOp::Equal, (&own, &value.ty), (&given, &value.ty))?,
            };
            self.fault_unless(same);
        }
        Ok(member)
    }

    pub fn require_naturals(&mut self, val: &Val, naturals: &Naturals) -> Emit<()> {
        match naturals {
            // What spills from a mask is caught when the mask is stored.
            _ if val.ints().0 >= 0 && !matches!(val, Val::Mask(_)) => Ok(()),
            Naturals::Nowhere => Ok(()),
            Naturals::Here => {
                let natural = self.compare_with(CompareOp::GreaterEqual, val.int(), 0);
                self.fault_unless(natural);
                Ok(())
            }
            Naturals::Items(_) if matches!(val, Val::Mask(_)) => self.exact_mask(val).map(drop),
            Naturals::Items(inner) => self.each_simply(val, &mut |this, item, _| this.require_naturals(&item, inner)),
            Naturals::Members(members) => {
                val.members().iter().zip(members).try_for_each(|(member, inner)| self.require_naturals(member, inner))
            }
        }
    }
}
