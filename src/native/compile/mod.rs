//! Compiles a game's clauses to one native function, which takes a position and lists or folds its moves.
//!
//! The code reports no error of its own. Wherever the interpreter would, it returns `Status::Fault`, and it may do so
//! in other rare cases too.

mod backend;
mod bit_guards;
mod builtins;
mod compare;
mod emitter;
mod exprs;
mod filters;
mod functions;
mod game;
mod ints;
mod linear;
mod lists;
mod loops;
mod packing;
mod pieces;
mod questions;
mod request;
mod rows;
mod runs;
mod sets;
mod sinks;
mod sorted;
mod statements;
mod targets;
mod values;

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use cranelift_codegen::ir::{AbiParam, Block, Value as Word, types::I64};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::JITModule;
use cranelift_module::Module;

use crate::eval::Rules;
use crate::ir::{FunctionId, Program, Type};
use crate::native::runtime::group::GameGroup;
use crate::native::runtime::machine::{Entry, Status};
use crate::native::runtime::queries::QueryCache;
use crate::native::runtime::words::{Masks, Pool};
use crate::value::Value;
use functions::{Callee, HIDDEN_ARGUMENTS};
pub use request::*;
use statements::Surroundings;
use values::Val;

/// Any further functions that need code of their own are left to the interpreter.
const MAX_FUNCTIONS: usize = 16;

type Emit<T> = Result<T, Refusal>;

pub struct Code {
    pub entry: Entry,
    /// Whether any machine can run it: it needs no interpreter and no interner, and reports no ending.
    pub is_self_contained: bool,
    module: Option<JITModule>,
    held: Held,
    /// What the code for rows is made from, where there can be any.
    origin: Option<(Rules, GameGroup, Plan)>,
    rows: OnceCell<Option<Box<Code>>>,
}

impl Code {
    /// The same rules as code for rows, if that has been compiled or `is_worth` compiling.
    #[inline]
    pub fn for_rows(&self, is_worth: bool) -> Option<&Code> {
        let compiled = || {
            let (rules, group, plan) = self.origin.as_ref()?;
            compile(rules, group, &Plan { task: Task::Row, ..plan.clone() }).ok().map(Box::new)
        };
        if is_worth { self.rows.get_or_init(compiled).as_deref() } else { self.rows.get()?.as_deref() }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: `entry` is the only pointer into the module, and it goes with `self`.
        self.module.take().into_iter().for_each(|module| unsafe { module.free_memory() });
    }
}

/// The data whose addresses are compiled in.
#[derive(Default)]
struct Held {
    pool: Pool,
    objects: Vec<Box<dyn Any>>,
    /// Constant collections that are in the pool already, and their addresses.
    collections: Vec<(Value, Type, i64)>,
}

/// The names in scope: of the game's clauses, or of a function whose body is being written out in place.
#[derive(Clone, Default)]
struct Scope {
    slots: Vec<Option<Val>>,
    /// For each `let` of the game that has been computed: a word that is set if that failed.
    lets: Vec<Option<Option<Word>>>,
}

struct Compiler<'a> {
    builder: FunctionBuilder<'a>,
    plan: &'a Plan,
    rules: &'a Rules,
    program: &'a Program,
    /// The code is a group's, or else a statement's.
    group: Option<&'a GameGroup>,
    /// The game whose clauses are being written.
    member: usize,
    statement: Option<Surroundings>,
    /// In a row, or over a table of bytes, the values that the moves reach, as 128 bits.
    reached: Variable,
    /// The flags in `machine::met`.
    met: Variable,
    /// In a function's own code, how many such calls are under way.
    depth: Option<Word>,
    callees: Vec<Callee>,
    machine: Word,
    held: Held,
    scope: Scope,
    params: Vec<Val>,
    fields: Vec<Val>,
    /// Where a possible error leads, and whether anything does.
    fault: (Block, bool),
    exits: Vec<(Status, Block)>,
    /// The next free place in each of the machine's buffers.
    arena: Variable,
    scratch: Variable,
    list: Variable,
    runs: Variable,
    /// Whether what a loop's body allocates must outlive the iteration.
    keeps_arena: bool,
    /// The functions being written out in place.
    calls: Vec<FunctionId>,
    /// How many times the code being written is repeated by unrolling.
    copies: usize,
    /// How many short loops, which spend no fuel, are around it.
    free_loops: usize,
    /// How many places make runs.
    sites: usize,
    /// Whether the binders have been reordered for the sake of runs, so that nothing else will do.
    needs_runs: bool,
    /// Whether the code has called on the interpreter or the interner.
    needs_help: bool,
}

pub fn compile(rules: &Rules, group: &GameGroup, plan: &Plan) -> Result<Code, Refusal> {
    let mut code = build_all(rules, Some(group), plan, |compiler| match plan.task {
        Task::Row => compiler.row(),
        _ => {
            compiler.start_fold();
            compiler.load_fields().and_then(|fields| compiler.clauses(fields))
        }
    })?;
    code.is_self_contained &= group.members.iter().all(|game| game.endings.is_empty());
    let has_rows = plan.task == Task::Position && matches!(plan.sink, Sink::Mex(_) | Sink::Wins);
    code.origin = has_rows.then(|| (rules.clone(), group.clone(), plan.clone()));
    Ok(code)
}

type Questions = Vec<Rc<RefCell<QueryCache>>>;

/// The questions must live as long as the code.
pub fn compile_statement(rules: &Rules, what: LoopSource, frame: &[Value]) -> Result<(Code, Questions), Refusal> {
    let plan = Plan {
        sink: Sink::Indexes,
        misere: false,
        task: Task::Statement,
        lengths: Vec::new(),
        masks: Masks::default(),
        constants: None,
        same_as: false,
        counts_moves: false,
    };
    let mut questions = Vec::new();
    let code = build_all(rules, None, &plan, |compiler| {
        compiler.statement = Some(Surroundings { frame: frame.to_vec(), ..Surroundings::default() });
        compiler.scope.slots.resize(frame.len(), None);
        compiler.sweep(what)?;
        questions = std::mem::take(&mut compiler.surroundings()?.questions);
        Ok(())
    })?;
    Ok((code, questions))
}

/// The code that `write` writes, with that of each function that it calls.
fn build_all(
    rules: &Rules,
    group: Option<&GameGroup>,
    plan: &Plan,
    write: impl FnOnce(&mut Compiler) -> Emit<()>,
) -> Result<Code, Refusal> {
    let mut callees = Vec::new();
    let mut code = build(rules, group, plan, (0, &mut callees), |compiler, _| write(compiler))?;
    let mut done = 0;
    while let Some(callee) = callees.get(done).cloned() {
        let words = HIDDEN_ARGUMENTS + callee.parameters.iter().map(|ty| plan.masks.width(ty)).sum::<usize>();
        let mut attempt = |is_native| {
            build(rules, None, plan, (words, &mut callees), |compiler, words| {
                compiler.function(&callee, words, is_native)
            })
        };
        let function = attempt(done < MAX_FUNCTIONS).or_else(|_| attempt(false))?;
        callee.address.set(function.entry as usize as i64);
        code.held.objects.push(Box::new((function, callee)));
        done += 1;
    }
    Ok(code)
}

/// A function of the machine and so many more arguments. It adds to the `callees`.
fn build(
    rules: &Rules,
    group: Option<&GameGroup>,
    plan: &Plan,
    (arguments, callees): (usize, &mut Vec<Callee>),
    write: impl FnOnce(&mut Compiler, &[Word]) -> Emit<()>,
) -> Result<Code, Refusal> {
    let (mut module, mut context) = backend::start(1 + arguments)?;
    context.func.signature.returns.push(AbiParam::new(I64));

    let (program, mut frontend) = (rules.world.program(), FunctionBuilderContext::new());
    let mut compiler =
        Compiler::new(FunctionBuilder::new(&mut context.func, &mut frontend), plan, rules, &program, group);
    let entry = compiler.builder.current_block().expect("the compiler starts in the first block");
    let arguments = compiler.builder.block_params(entry)[1..].to_vec();
    compiler.callees = callees.clone();
    write(&mut compiler, &arguments)?;
    *callees = std::mem::take(&mut compiler.callees);
    compiler.write_exits();
    let Compiler { mut builder, held, needs_help, .. } = compiler;
    builder.seal_all_blocks();
    builder.finalize(module.target_config());

    let address = backend::finish(&mut module, &mut context)?;
    // SAFETY: the function takes one address and returns a `Status` as one word, in the host's calling convention.
    let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
    let (origin, rows) = Default::default();
    let (is_self_contained, module) = (!needs_help, Some(module));
    Ok(Code { entry, is_self_contained, module, held, origin, rows })
}
