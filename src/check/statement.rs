//! Statements that run.

use super::infer::{Hole, Write};
use super::scope::{Checker, Role};
use super::types::described;
use crate::error::Error;
use crate::ir::{Expr, Pattern, Statement, StatementKind, TopLevel, Type};
use crate::syntax::ast::{self, Name, StatementKind as Written};

impl<'a> Checker<'a> {
    pub fn top_level(&mut self, syntax: &'a ast::Statement) -> TopLevel {
        let statement = self.statement(syntax, Role::Global);
        TopLevel { statement, frame: self.slots.len() }
    }

    /// `lets` is the role of the names that a `let` binds here.
    fn statement(&mut self, syntax: &'a ast::Statement, lets: Role) -> Statement {
        let span = syntax.span;
        let mut misplaced = |keyword: &str, place: &str| {
            StatementKind::Show(self.fail(Error::new(format!("`{keyword}` can stand only {place}")), span))
        };
        let kind = match &syntax.kind {
            Written::Function(_) => misplaced("fn", "at the top level"),
            Written::Game(_) => {
                let kind = misplaced("game", "at the top level");
                if let Some(error) = self.errors.last_mut() {
                    error.0.hint = Some("what changes from one turn of a loop to the next is a `param`".to_owned());
                }
                kind
            }
            Written::Graph(_) => misplaced("graph", "at the top level"),
            Written::Matrix(_) => misplaced("matrix", "at the top level"),
            Written::Import(_) => misplaced("import", "at the top level"),
            Written::Break | Written::Continue => self.jump(syntax),
            Written::Let(binding) => {
                let (pattern, value) = self.binding(binding, lets);
                StatementKind::Bind(pattern, value)
            }
            Written::Assign(name, value) => self.assignment(name, value),
            Written::Print(values) => StatementKind::Print(values.iter().map(|value| self.expr(value)).collect()),
            Written::For(pattern, collection, body) => {
                let (outer, collection) = (self.locals.len(), self.expr(collection));
                let pattern = self.loop_over(pattern, &collection, Role::Loop);
                let body = self.loop_body(body);
                self.locals.truncate(outer);
                StatementKind::For(pattern, collection, body)
            }
            Written::While(condition, body) => StatementKind::While(self.condition(condition), self.loop_body(body)),
            Written::If(branches, otherwise) => {
                let branches = branches.iter().map(|(condition, body)| (self.condition(condition), self.block(body)));
                StatementKind::If(branches.collect(), self.block(otherwise))
            }
            Written::Assert(claim) => StatementKind::Assert(self.typed(claim, &Type::Bool, &"what follows `assert`")),
            Written::Show(value) => StatementKind::Show(self.expr(value)),
            Written::Command(command) => StatementKind::Command(Box::new(self.command(command))),
        };
        Statement { kind, span }
    }

    fn block(&mut self, statements: &'a [ast::Statement]) -> Vec<Statement> {
        let outer = self.locals.len();
        let block = statements.iter().map(|statement| self.statement(statement, Role::Assignable)).collect();
        self.locals.truncate(outer);
        block
    }

    fn loop_body(&mut self, statements: &'a [ast::Statement]) -> Vec<Statement> {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let body = self.block(statements);
        self.in_loop = outer;
        body
    }

    fn jump(&mut self, syntax: &ast::Statement) -> StatementKind {
        let (keyword, kind) = match syntax.kind {
            Written::Break => ("break", StatementKind::Break),
            _ => ("continue", StatementKind::Continue),
        };
        if !self.in_loop {
            self.fail(Error::new(format!("`{keyword}` can stand only in a `for` or `while` loop")), syntax.span);
        }
        kind
    }

    fn assignment(&mut self, name: &Name, value: &'a ast::Expr) -> StatementKind {
        let (text, value) = (name.text.as_str(), self.expr(value));
        let (pattern, hole, ty) = match (self.local(text), self.global(text)) {
            (Some(local), _) if local.role == Role::Assignable => {
                (Pattern::Local(local.slot), Hole::At(self.slots[local.slot]), local.ty.clone())
            }
            (Some(_), _) => {
                let error =
                    Error::new(format!("`{text}` belongs to its `for` loop, so it cannot be given a new value"));
                return StatementKind::Show(
                    self.fail(error.with_hint("copy it with a `let`, or use `while`"), name.span),
                );
            }
            (None, Some(id)) => {
                self.writes.push(Write::Assigns(id, name.span));
                (Pattern::Global(id), Hole::Global(id), self.read(Hole::Global(id)))
            }
            (None, None) => {
                let error = Error::new(format!("there is no `let {text}` to give a new value to"));
                let hint = format!("a name is introduced with `let`: `let {text} = {}`", self.text(value.span));
                return StatementKind::Show(self.fail(error.with_hint(hint), name.span));
            }
        };
        if ty != Type::Unknown {
            self.holes.raise(hole, &value.ty);
        }
        self.require_same_type(text, &ty, &value);
        StatementKind::Assign(pattern, value)
    }

    fn require_same_type(&mut self, name: &str, ty: &Type, value: &Expr) {
        let errors = self.errors.len();
        self.expect(value, ty, &format_args!("the new value of `{name}`"));
        if let Some(error) = self.errors.get_mut(errors) {
            error.0.hint.get_or_insert_with(|| format!("`{name}` stays {}, as its `let` made it", described(ty)));
        }
    }
}
