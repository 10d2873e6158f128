//! Follows a rule with its last binder left as an unknown. Ints that depend on it must be linear in it, piece by piece:
//! a comparison narrows the piece, and an `if`, `min` or `max` forks it. Functions, tuples and short lists are seen
//! through, so that the spelling does not matter.
//!
//! A linear expression is monotone, so what does not overflow at the ends of a piece does not in between. Every linear
//! step is therefore computed at both ends, for its checks alone.

use super::ints::Int;
use super::pieces::{Line, Piece, negation};
use super::values::Val;
use super::{Compiler, Emit, Refusal};
use crate::ir::{Build, Builtin, Clause, CompareOp, Expr, ExprKind, IntOp, Pattern, Type};
use crate::native::runtime::words::has_words;

/// It ends the attempt, and the moves are then compiled one by one.
pub const NOT_LINEAR: Refusal = Refusal::NotLinear;
const LONGEST_LIST: i64 = 8;

/// A value that may depend on the binder.
#[derive(Clone)]
pub enum Form {
    Fixed(Val),
    Line(Line),
    /// A tuple or a list.
    Items(Vec<Form>),
    /// A position: the coordinates of each part in the table.
    Parts(Vec<Vec<Line>>),
}

impl Compiler<'_> {
    fn as_line(&mut self, form: &Form) -> Emit<Line> {
        match form {
            Form::Line(line) => Ok(*line),
            Form::Fixed(Val::Int(int)) => Ok(self.level(*int)),
            _ => Err(NOT_LINEAR),
        }
    }

    fn line(&mut self, piece: &mut Piece, expr: &Expr) -> Emit<Line> {
        self.form(piece, expr).and_then(|form| self.as_line(&form))
    }

    fn as_items(&mut self, form: Form) -> Emit<Vec<Form>> {
        match form {
            Form::Items(items) => Ok(items),
            Form::Fixed(Val::Tuple(members)) => Ok(members.into_iter().map(Form::Fixed).collect()),
            Form::Fixed(Val::Int(_) | Val::Mask(_)) | Form::Line(_) | Form::Parts(_) => Err(NOT_LINEAR),
            Form::Fixed(val) => {
                let length = self.length(&val)?.known().filter(|&length| length <= LONGEST_LIST).ok_or(NOT_LINEAR)?;
                let items = (0..length).map(|index| {
                    let index = self.constant(index);
                    self.item(&val, index).map(Form::Fixed)
                });
                items.collect()
            }
        }
    }

    fn items(&mut self, piece: &mut Piece, expr: &Expr) -> Emit<Vec<Form>> {
        self.data(piece, expr).and_then(|form| self.as_items(form))
    }

    fn forms(&mut self, piece: &mut Piece, exprs: &[Expr]) -> Emit<Vec<Form>> {
        exprs.iter().map(|expr| self.form(piece, expr)).collect()
    }

    fn lines(&mut self, forms: &[Form]) -> Emit<Vec<Line>> {
        forms.iter().map(|form| self.as_line(form)).collect()
    }

    /// A place in a list, which must be known now.
    fn known_index(&mut self, piece: &mut Piece, index: &Expr, length: usize) -> Emit<usize> {
        let Form::Fixed(Val::Int(index)) = self.form(piece, index)? else { return Err(NOT_LINEAR) };
        index.known().and_then(|index| usize::try_from(index).ok()).filter(|&index| index < length).ok_or(NOT_LINEAR)
    }

    /// For a value that might not end up in the target. Only there is a part checked, so it must hold none.
    pub fn data(&mut self, piece: &mut Piece, expr: &Expr) -> Emit<Form> {
        if expr.ty.holds_positions() { Err(NOT_LINEAR) } else { self.form(piece, expr) }
    }

    pub fn bind_form(&mut self, piece: &mut Piece, pattern: &Pattern, form: Form) -> Emit<()> {
        let slots = pattern.slots();
        piece.varying.retain(|bound| !slots.contains(&bound.0));
        match (pattern, form) {
            (_, Form::Fixed(val)) => self.bind(pattern, val)?,
            (Pattern::Local(slot), form) => piece.varying.push((*slot, form)),
            (Pattern::Tuple(members) | Pattern::List(members, _), Form::Items(items))
                if members.len() == items.len() =>
            {
                members.iter().zip(items).try_for_each(|(member, item)| self.bind_form(piece, member, item))?
            }
            _ => return Err(NOT_LINEAR),
        }
        Ok(())
    }

    pub fn form(&mut self, piece: &mut Piece, expr: &Expr) -> Emit<Form> {
        if !piece.varies(expr) && has_words(&expr.ty) {
            return self.expr(expr).map(Form::Fixed);
        }
        self.check_size().map_err(|_| NOT_LINEAR)?;
        stacker::maybe_grow(1 << 22, 1 << 24, || self.varying_form(piece, expr))
    }

    fn varying_form(&mut self, piece: &mut Piece, expr: &Expr) -> Emit<Form> {
        use ExprKind::*;
        Ok(match &expr.kind {
            Local(slot) => piece.varying.iter().find(|bound| bound.0 == *slot).ok_or(NOT_LINEAR)?.1.clone(),
            Arithmetic(op, left, right) => {
                let (left, right) = (self.line(piece, left)?, self.line(piece, right)?);
                Form::Line(self.line_arithmetic(piece, *op, left, right)?)
            }
            If(condition, yes, no) => {
                let choice = self.decide(piece, condition)?;
                self.form(piece, if choice { yes } else { no })?
            }
            Let(pattern, value, body) => {
                self.data(piece, value).and_then(|form| self.bind_form(piece, pattern, form))?;
                self.form(piece, body)?
            }
            Call(function, arguments) => self.inside(piece, *function, arguments, Self::form)?,
            Collection(items) if !matches!(expr.ty, Type::Set(_)) => Form::Items(self.forms(piece, items)?),
            Comprehension(inner) if !matches!(expr.ty, Type::Set(_)) => {
                let mut items = Vec::new();
                self.push_items(piece, &inner.clauses, &inner.item, &mut items)?;
                Form::Items(items)
            }
            Member(tuple, index) => self.items(piece, tuple)?.swap_remove(*index),
            Index(list, index) => {
                let mut items = self.items(piece, list)?;
                items.swap_remove(self.known_index(piece, index, items.len())?)
            }
            Builtin(builtin, arguments) => self.builtin_form(piece, *builtin, arguments, &expr.ty)?,
            Build(build) => {
                let fields = self.forms(piece, &build.fields)?;
                Form::Parts(vec![self.part(piece, build, fields)?])
            }
            Heaps(build) => {
                let heaps = self.items(piece, &build.fields[0])?.into_iter();
                Form::Parts(heaps.map(|heap| self.part(piece, build, vec![heap])).collect::<Emit<_>>()?)
            }
            Sum(terms) => joined(self.forms(piece, terms)?)?,
            _ => return Err(NOT_LINEAR),
        })
    }

    /// Has `follow` follow the body of a function.
    fn inside<T>(
        &mut self,
        piece: &mut Piece,
        function: usize,
        arguments: &[Expr],
        follow: impl FnOnce(&mut Self, &mut Piece, &Expr) -> Emit<T>,
    ) -> Emit<T> {
        if !self.can_inline(function) {
            return Err(NOT_LINEAR);
        }
        let arguments = arguments.iter().map(|argument| self.data(piece, argument)).collect::<Emit<Vec<_>>>()?;
        let callers = std::mem::take(&mut piece.varying);
        let result = self.inlined(function, Vec::new(), |this, body| {
            for (slot, form) in arguments.into_iter().enumerate() {
                this.bind_form(piece, &Pattern::Local(slot), form)?;
            }
            follow(this, piece, body)
        });
        piece.varying = callers;
        result
    }

    fn push_items(&mut self, piece: &mut Piece, clauses: &[Clause], item: &Expr, items: &mut Vec<Form>) -> Emit<()> {
        match clauses {
            [] if items.len() as i64 >= LONGEST_LIST => return Err(NOT_LINEAR),
            [] => items.push(self.form(piece, item)?),
            [Clause::For(pattern, source), rest @ ..] => {
                for form in self.items(piece, source)? {
                    self.bind_form(piece, pattern, form)?;
                    self.push_items(piece, rest, item, items)?;
                }
            }
            [Clause::Let(pattern, value), rest @ ..] => {
                self.data(piece, value).and_then(|form| self.bind_form(piece, pattern, form))?;
                self.push_items(piece, rest, item, items)?;
            }
            [Clause::If(condition), rest @ ..] => {
                if self.decide(piece, condition)? {
                    self.push_items(piece, rest, item, items)?;
                }
            }
        }
        Ok(())
    }

    fn builtin_form(&mut self, piece: &mut Piece, builtin: Builtin, arguments: &[Expr], ty: &Type) -> Emit<Form> {
        use Builtin::*;
        Ok(match (builtin, arguments) {
            (Sum, [terms]) if *ty == Type::Position => {
                let terms = self.form(piece, terms)?;
                joined(self.as_items(terms)?)?
            }
            (Sum, [terms]) => {
                let (terms, zero) = (self.operands(piece, std::slice::from_ref(terms))?, self.constant(0));
                let zero = self.level(zero);
                Form::Line(
                    terms.iter().try_fold(zero, |sum, &term| self.line_arithmetic(piece, IntOp::Add, sum, term))?,
                )
            }
            (Min | Max, _) if *ty == Type::Int => {
                let lines = self.operands(piece, arguments)?;
                let (&first, rest) = lines.split_first().ok_or(NOT_LINEAR)?;
                let better = |best, &rival| Ok(self.in_order(piece, best, rival)?[usize::from(builtin == Max)]);
                Form::Line(rest.iter().try_fold(first, better)?)
            }
            (Abs, [operand]) => {
                let (line, zero) = (self.line(piece, operand)?, self.constant(0));
                let zero = self.level(zero);
                let negated = self.line_arithmetic(piece, IntOp::Subtract, zero, line)?;
                Form::Line(self.in_order(piece, line, negated)?[1])
            }
            (Sort, [_]) if *ty == Type::list(Type::Int) => {
                let mut lines = self.operands(piece, arguments)?;
                for at in (1..lines.len()).flat_map(|end| (0..end).rev()) {
                    [lines[at], lines[at + 1]] = self.in_order(piece, lines[at], lines[at + 1])?;
                }
                Form::Items(lines.into_iter().map(Form::Line).collect())
            }
            (Replace, [list, index, item]) if *ty != Type::Str => {
                let mut items = self.items(piece, list)?;
                let index = self.known_index(piece, index, items.len())?;
                items[index] = self.form(piece, item)?;
                Form::Items(items)
            }
            _ => return Err(NOT_LINEAR),
        })
    }

    /// Several ints, or one list of them.
    fn operands(&mut self, piece: &mut Piece, arguments: &[Expr]) -> Emit<Vec<Line>> {
        let forms = if let [list] = arguments { self.items(piece, list)? } else { self.forms(piece, arguments)? };
        self.lines(&forms)
    }

    /// The coordinates of a part.
    fn part(&mut self, piece: &mut Piece, build: &Build, fields: Vec<Form>) -> Emit<Vec<Line>> {
        if build.params.iter().any(|param| piece.varies(&param.1) && !self.group().moving_params.contains(&param.0)) {
            return Err(NOT_LINEAR);
        }
        let (member, group, mut lines) = (self.member_built(build)?, self.group(), Vec::new());
        let mut lengths = &self.plan.lengths[..];
        for (form, field) in fields.into_iter().zip(&group.members[member].fields) {
            self.push_coordinates(form, &field.ty, &mut lengths, &mut lines)?;
        }
        for &index in &group.moving_params {
            let given = build.params.iter().find(|param| param.0 == index);
            let form = given.map_or(Ok(Form::Fixed(self.params[index].clone())), |param| self.form(piece, &param.1))?;
            lines.push(self.as_line(&form)?);
        }
        let widened = group.widened(member, lines, |number| {
            let base = self.constant(number);
            self.level(base)
        });
        Ok(widened.into_vec())
    }

    fn push_coordinates(&mut self, form: Form, ty: &Type, lengths: &mut &[usize], lines: &mut Vec<Line>) -> Emit<()> {
        match ty {
            Type::Tuple(members) => (self.as_items(form)?.into_iter().zip(&**members))
                .try_for_each(|(form, ty)| self.push_coordinates(form, ty, lengths, lines))?,
            Type::List(_) => {
                let items = self.as_items(form)?;
                if lengths.split_off_first() != Some(&items.len()) {
                    return Err(NOT_LINEAR);
                }
                lines.extend(self.lines(&items)?);
            }
            _ => lines.push(self.as_line(&form)?),
        }
        Ok(())
    }

    /// Picks a value for the condition, and keeps the values of the binder that give it.
    fn decide(&mut self, piece: &mut Piece, condition: &Expr) -> Emit<bool> {
        if piece.varies(condition) {
            let choice = piece.choose()?;
            return self.solve(piece, condition, choice).map(|()| choice);
        }
        let truth: Int = self.int(condition)?;
        let choice = truth.known().map_or_else(|| piece.choose(), |known| Ok(known != 0))?;
        self.require(truth, choice, piece.empty);
        Ok(choice)
    }

    /// Keeps the values of the binder for which the condition is `wanted`.
    pub fn solve(&mut self, piece: &mut Piece, expr: &Expr, wanted: bool) -> Emit<()> {
        match &expr.kind {
            _ if !piece.varies(expr) => self.condition(expr, wanted, piece.empty),
            ExprKind::Not(operand) => self.solve(piece, operand, !wanted),
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                // Where the left side can settle it, the piece forks: either it does, or the right side must.
                if matches!(expr.kind, ExprKind::And(..)) == wanted {
                    self.solve(piece, a, wanted)?;
                } else if self.decide(piece, a)? == wanted {
                    return Ok(());
                }
                self.solve(piece, b, wanted)
            }
            ExprKind::Call(function, arguments) => {
                self.inside(piece, *function, arguments, |this, piece, body| this.solve(piece, body, wanted))
            }
            ExprKind::Compare(first, links) if first.ty == Type::Int => match &links[..] {
                _ if links.iter().any(|link| matches!(link.0, CompareOp::In | CompareOp::NotIn)) => Err(NOT_LINEAR),
                [(op, second)] => self.solve_link(piece, if wanted { *op } else { negation(*op) }, first, second),
                _ => {
                    let mut left = self.line(piece, first)?;
                    for (index, (op, operand)) in links.iter().enumerate() {
                        let right = self.line(piece, operand)?;
                        if !wanted && (index + 1 == links.len() || piece.choose()?) {
                            return self.narrow(piece, negation(*op), left, right);
                        }
                        self.narrow(piece, *op, left, right)?;
                        left = right;
                    }
                    Ok(())
                }
            },
            _ => Err(NOT_LINEAR),
        }
    }

    /// `x < min(a, b)` is `x < a and x < b`, which needs no fork.
    fn solve_link(&mut self, piece: &mut Piece, op: CompareOp, left: &Expr, right: &Expr) -> Emit<()> {
        let opened = match op {
            CompareOp::Less | CompareOp::LessEqual => [Some(Builtin::Max), Some(Builtin::Min)],
            CompareOp::Greater | CompareOp::GreaterEqual => [Some(Builtin::Min), Some(Builtin::Max)],
            _ => [None; 2],
        };
        let mut side = |expr: &Expr, opened| match &expr.kind {
            ExprKind::Builtin(builtin, arguments) if Some(*builtin) == opened && piece.varies(expr) => {
                Some(self.operands(piece, arguments)?).filter(|lines| !lines.is_empty()).ok_or(NOT_LINEAR)
            }
            _ => Ok(vec![self.line(piece, expr)?]),
        };
        let (lefts, rights) = (side(left, opened[0])?, side(right, opened[1])?);
        lefts.iter().try_for_each(|&a| rights.iter().try_for_each(|&b| self.narrow(piece, op, a, b)))
    }
}

fn joined(terms: Vec<Form>) -> Emit<Form> {
    let parts = terms.into_iter().map(|term| if let Form::Parts(parts) = term { Ok(parts) } else { Err(NOT_LINEAR) });
    Ok(Form::Parts(parts.collect::<Emit<Vec<_>>>()?.concat()))
}
