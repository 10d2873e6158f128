//! A statement's fold, or its loop with all that is in it.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_codegen::ir::Block;
use cranelift_frontend::Variable;

use super::ints::{Bounds, Int};
use super::values::{NO_WORDS, Val};
use super::{Compiler, Emit, LoopSource, Refusal};
use crate::ir::{Expr, ExprKind, Input, Name, Pattern, Statement, StatementKind};
use crate::native::runtime::effects;
use crate::native::runtime::queries::QueryCache;
use crate::native::runtime::words::has_words;
use crate::value::Value;

const REFUSED: Refusal = Refusal::Form("a statement of this form is left to the interpreter");

/// What a statement's code can reach.
#[derive(Default)]
pub struct Surroundings {
    /// The values of the names that are bound outside the code.
    pub frame: Vec<Value>,
    pub questions: Vec<Rc<RefCell<QueryCache>>>,
    pub variables: Vec<(Name, Variable)>,
    /// A fold is run again from its start, so it must not.
    pub may_read: bool,
}

/// Where `continue` and `break` lead.
#[derive(Clone, Copy)]
struct Exits {
    next: Block,
    done: Block,
}

impl Compiler<'_> {
    pub fn surroundings(&mut self) -> Emit<&mut Surroundings> {
        self.statement.as_mut().ok_or(REFUSED)
    }

    /// The variable of a name that the loop assigns.
    pub fn variable_of(&self, expr: &Expr) -> Option<Variable> {
        let name = match expr.kind {
            ExprKind::Local(slot) if self.calls.is_empty() => Name::Local(slot),
            ExprKind::Global(id) => Name::Global(id),
            _ => return None,
        };
        self.variable_named(name)
    }

    pub fn variable_named(&self, name: Name) -> Option<Variable> {
        self.statement.as_ref()?.variables.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    /// The whole function.
    pub fn sweep(&mut self, what: LoopSource) -> Emit<()> {
        let (kind, source, assigned) = match what {
            LoopSource::Fold(builtin, source) => {
                return self.fold(builtin, source).and_then(|result| self.write_exchange(&[result.word]));
            }
            LoopSource::Loop(kind, source, assigned) => (kind, source, assigned),
        };
        let words = self.read_exchange(2 + assigned.len())?;
        let variables: Vec<_> = words[2..].iter().map(|&word| self.variable(word)).collect();
        self.surroundings()?.variables = assigned.iter().map(|one| one.name).zip(variables.clone()).collect();
        self.surroundings()?.may_read = true;

        let (is_over, done) = (self.variable_from(1), self.block());
        let turns = Bounds(0, source.map_or(1 << 62, |source| source.len().min(1 << 62) as i64 - 1));
        let items = match (kind, source) {
            (StatementKind::For(_, written, _), Some(source)) => Some(self.known(source, &written.ty)?),
            _ => None,
        };
        self.count_up(Int::new(words[0], turns), Int::new(words[1], turns), &mut |this, turn, next| {
            let body = match (kind, &items) {
                (StatementKind::For(pattern, _, body), Some(items)) => {
                    this.item(items, turn).and_then(|item| this.bind(pattern, item)).map(|()| body)
                }
                (StatementKind::While(condition, body), _) => this.condition(condition, true, done).map(|()| body),
                _ => Err(REFUSED),
            };
            this.statements(body?, Exits { next, done })
        })?;
        self.set_to(is_over, 0);
        self.fall_into(done);
        let results: Vec<_> = [is_over; 2].iter().chain(&variables).map(|&variable| self.get(variable)).collect();
        self.write_exchange(&results)
    }

    fn statements(&mut self, block: &[Statement], exits: Exits) -> Emit<()> {
        block.iter().try_for_each(|statement| self.one_statement(&statement.kind, exits))
    }

    fn one_statement(&mut self, kind: &StatementKind, exits: Exits) -> Emit<()> {
        match kind {
            StatementKind::Bind(pattern, value) => {
                self.expr(value).and_then(|val| self.bind(pattern, val))?;
                for slot in pattern.slots() {
                    if let Some(variable) = self.variable_named(Name::Local(slot)) {
                        self.set(variable, self.scope.slots[slot].as_ref().ok_or(REFUSED)?.int().word);
                    }
                }
            }
            StatementKind::Assign(pattern, value) => {
                let (variable, value) =
                    (Name::of(pattern).and_then(|name| self.variable_named(name)), self.int(value)?);
                self.set(variable.ok_or(REFUSED)?, value.word);
            }
            StatementKind::Print(arguments) => self.print(arguments)?,
            StatementKind::For(pattern, source, body) => self.for_loop(pattern, source, body)?,
            StatementKind::While(condition, body) => {
                let (next, done, arena, one) = (self.block(), self.block(), self.get(self.arena), self.word(1));
                self.fall_into(next);
                self.set(self.arena, arena);
                self.spend(one)?;
                self.condition(condition, true, done)?;
                self.statements(body, Exits { next, done })?;
                self.jump_then(next, done);
            }
            StatementKind::If(branches, otherwise) => {
                let done = self.block();
                for (condition, body) in branches {
                    let next = self.block();
                    self.condition(condition, true, next)?;
                    self.statements(body, exits)?;
                    self.jump_then(done, next);
                }
                self.statements(otherwise, exits)?;
                self.fall_into(done);
            }
            StatementKind::Break => self.jump(exits.done),
            StatementKind::Continue => self.jump(exits.next),
            StatementKind::Assert(condition) => {
                let fault = self.fault_block();
                self.condition(condition, true, fault)?;
            }
            StatementKind::Show(_) | StatementKind::Command(_) => return Err(REFUSED),
        }
        Ok(())
    }

    fn for_loop(&mut self, pattern: &Pattern, source: &Expr, body: &[Statement]) -> Emit<()> {
        if !has_words(&source.ty) {
            return Err(NO_WORDS);
        }
        let (items, done) = (self.expr(source)?, self.block());
        self.each_item(&items, &mut |this, item, next| {
            this.bind(pattern, item)?;
            this.statements(body, Exits { next, done })
        })?;
        self.fall_into(done);
        Ok(())
    }

    fn print(&mut self, arguments: &[Expr]) -> Emit<()> {
        // Each branch is then likely to be a constant, which need not be made again.
        if let [Expr { kind: ExprKind::If(condition, yes, no), .. }] = arguments {
            return self.either(condition, [yes, no], &mut |this, branch| this.print(std::slice::from_ref(branch)));
        }
        let vals = self.exprs(arguments)?;
        let operands = self.pass(&vals.into_iter().zip(arguments.iter().map(|one| &one.ty)).collect::<Vec<_>>())?;
        let operands = self.hold((operands, self.plan.masks));
        let status = self.call(effects::print as *const (), &[self.machine, operands]);
        self.pass_on(status)
    }

    pub fn input(&mut self, input: Input) -> Emit<Val> {
        if !self.surroundings()?.may_read || input == Input::ReadWord {
            return Err(REFUSED);
        }
        let held = self.hold(input);
        let status = self.call(effects::read as *const (), &[self.machine, held]);
        self.pass_on(status)?;
        let word = self.read_exchange(1)?[0];
        Ok(Val::Int(Int::new(word, if input == Input::More { Bounds::BOOL } else { Bounds::ANY })))
    }
}
