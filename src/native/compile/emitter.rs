//! The small steps of writing code: blocks, exits, memory and calls.

use std::any::Any;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I64X2};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Signature, Value as Word};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, Variable};

use super::backend::{UNAVAILABLE, refuelling};
use super::ints::Int;
use super::{Compiler, Emit, Held, Plan, Refusal, Scope, Sink, Task};
use crate::eval::Rules;
use crate::ir::Program;
use crate::native::runtime::group::GameGroup;
use crate::native::runtime::machine::{EXCHANGE, Machine, Status};

/// The offset of a register in the machine.
macro_rules! register {
    ($name:ident) => {
        std::mem::offset_of!(crate::native::runtime::machine::Machine, registers.$name)
    };
}
pub(super) use register;

/// Larger rules take longer to compile than they are likely to repay.
const MAX_INSTRUCTIONS: usize = 60_000;

impl<'a> Compiler<'a> {
    pub fn new(
        mut builder: FunctionBuilder<'a>,
        plan: &'a Plan,
        rules: &'a Rules,
        program: &'a Program,
        group: Option<&'a GameGroup>,
    ) -> Compiler<'a> {
        let (entry, fault) = (builder.create_block(), builder.create_block());
        builder.set_cold_block(fault);
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let machine = builder.block_params(entry)[0];
        let [arena, scratch, list, runs] = [register!(arena), register!(scratch), register!(list), register!(runs)]
            .map(|offset| {
                let variable = builder.declare_var(I64);
                let start = builder.ins().load(I64, unchanging(), machine, offset as i32);
                builder.def_var(variable, start);
                variable
            });
        let (reached, met) = (builder.declare_var(I64X2), builder.declare_var(I64));
        Compiler {
            builder,
            plan,
            rules,
            program,
            group,
            member: 0,
            statement: None,
            reached,
            met,
            depth: None,
            callees: Vec::new(),
            machine,
            held: Held::default(),
            scope: Scope::default(),
            params: Vec::new(),
            fields: Vec::new(),
            fault: (fault, false),
            exits: vec![(Status::Fault, fault)],
            arena,
            scratch,
            list,
            runs,
            keeps_arena: false,
            calls: Vec::new(),
            copies: 1,
            free_loops: 0,
            sites: 0,
            needs_runs: false,
            needs_help: false,
        }
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    pub fn check_size(&self) -> Emit<()> {
        if self.builder.func.dfg.num_insts() > MAX_INSTRUCTIONS {
            return Err(Refusal::Form("the rules are too long to compile"));
        }
        Ok(())
    }

    pub fn word(&mut self, number: i64) -> Word {
        self.ins().iconst(I64, number)
    }

    pub fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    /// A block that is cold if the current one is.
    fn next_block(&mut self) -> Block {
        let is_cold = self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block));
        if is_cold { self.cold_block() } else { self.block() }
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.block();
        self.builder.set_cold_block(block);
        block
    }

    /// Jumps to `target`, and goes on writing in `next`.
    pub fn jump_then(&mut self, target: Block, next: Block) {
        self.ins().jump(target, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn fall_into(&mut self, block: Block) {
        self.jump_then(block, block);
    }

    /// What is written after this is never reached.
    pub fn jump(&mut self, target: Block) {
        let unreached = self.block();
        self.jump_then(target, unreached);
    }

    pub fn jump_if(&mut self, condition: Word, target: Block) {
        let next = self.next_block();
        self.ins().brif(condition, target, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn jump_when(&mut self, left: Word, relation: IntCC, right: Word, target: Block) {
        let condition = self.ins().icmp(relation, left, right);
        self.jump_if(condition, target);
    }

    /// Goes on if the bool is `wanted`, and jumps to `otherwise` if not.
    pub fn require(&mut self, truth: Int, wanted: bool, otherwise: Block) {
        match truth.known() {
            Some(known) if (known != 0) == wanted => {}
            Some(_) => self.jump(otherwise),
            None => {
                let next = self.next_block();
                let (if_true, if_false) = if wanted { (next, otherwise) } else { (otherwise, next) };
                self.ins().brif(truth.word, if_true, &[], if_false, &[]);
                self.builder.switch_to_block(next);
            }
        }
    }

    /// Writes `body` out of the way, to run when `condition` is set.
    pub fn rarely(&mut self, condition: Word, body: impl FnOnce(&mut Self) -> Emit<()>) -> Emit<()> {
        let (rare, next) = (self.cold_block(), self.next_block());
        self.ins().brif(condition, rare, &[], next, &[]);
        self.builder.switch_to_block(rare);
        body(self)?;
        self.fall_into(next);
        Ok(())
    }

    pub fn fault_block(&mut self) -> Block {
        self.fault.1 = true;
        self.fault.0
    }

    pub fn fault_unless(&mut self, truth: Int) {
        if truth.known() != Some(1) {
            let fault = self.fault_block();
            self.require(truth, true, fault);
        }
    }

    pub fn exit_block(&mut self, status: Status) -> Block {
        if let Some(exit) = self.exits.iter().find(|exit| exit.0 == status) {
            return exit.1;
        }
        let block = if matches!(status, Status::Done | Status::Winning) { self.block() } else { self.cold_block() };
        self.exits.push((status, block));
        block
    }

    pub fn exit(&mut self, status: Status) {
        let block = self.exit_block(status);
        self.jump(block);
    }

    /// Ends the function.
    pub fn write_exits(&mut self) {
        let done = self.exit_block(Status::Done);
        self.ins().jump(done, &[]);
        for (status, block) in std::mem::take(&mut self.exits) {
            self.builder.switch_to_block(block);
            if matches!(status, Status::Done | Status::Alias | Status::Paused) {
                for (variable, register) in [(self.list, register!(listed)), (self.runs, register!(runs_made))] {
                    let end = self.get(variable);
                    self.store(end, self.machine, register);
                }
            }
            if status == Status::Done && self.plan.task == Task::Position && self.group.is_some() {
                let (met, reached) =
                    (self.get(self.met), (self.plan.sink == Sink::Mex(1)).then(|| self.get(self.reached)));
                self.store(met, self.machine, register!(met));
                if let Some(reached) = reached {
                    let (machine, unaligned) = (self.machine, MemFlagsData::new().with_notrap());
                    self.ins().store(unaligned, reached, machine, register!(reached) as i32);
                }
            }
            let status = self.word(status as i64);
            self.ins().return_(&[status]);
        }
    }

    pub fn variable(&mut self, start: Word) -> Variable {
        let variable = self.builder.declare_var(I64);
        self.set(variable, start);
        variable
    }

    pub fn variable_from(&mut self, number: i64) -> Variable {
        let start = self.word(number);
        self.variable(start)
    }

    pub fn get(&mut self, variable: Variable) -> Word {
        self.builder.use_var(variable)
    }

    pub fn set(&mut self, variable: Variable, word: Word) {
        self.builder.def_var(variable, word);
    }

    pub fn set_to(&mut self, variable: Variable, number: i64) {
        let word = self.word(number);
        self.set(variable, word);
    }

    pub fn load(&mut self, address: Word, offset: usize) -> Word {
        self.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn store(&mut self, word: Word, address: Word, offset: usize) {
        self.ins().store(MemFlagsData::trusted(), word, address, offset as i32);
    }

    /// A register that stays as it is during a call.
    pub fn setting(&mut self, offset: usize) -> Word {
        let machine = self.machine;
        self.ins().load(I64, unchanging(), machine, offset as i32)
    }

    pub fn add_to_register(&mut self, offset: usize, amount: Word) -> Word {
        let old = self.load(self.machine, offset);
        let new = self.ins().iadd(old, amount);
        self.store(new, self.machine, offset);
        new
    }

    pub fn read_exchange(&mut self, count: usize) -> Emit<Vec<Word>> {
        (0..count).map(|index| Ok(self.load(self.machine, exchange_offset(index)?))).collect()
    }

    pub fn write_exchange(&mut self, words: &[Word]) -> Emit<()> {
        for (index, &word) in words.iter().enumerate() {
            self.store(word, self.machine, exchange_offset(index)?);
        }
        Ok(())
    }

    /// Takes `bytes` from the buffer whose bounds are at `register`, and gives their address.
    pub fn take(&mut self, cursor: Variable, register: usize, bytes: Word) -> Word {
        let (start, limit) = (self.get(cursor), self.setting(register + 8));
        let end = self.ins().iadd(start, bytes);
        let full = self.exit_block(Status::Full);
        self.jump_when(end, IntCC::UnsignedGreaterThan, limit, full);
        self.set(cursor, end);
        start
    }

    /// The address of data that lives as long as the code.
    pub fn hold<T: Any>(&mut self, object: T) -> Word {
        self.held.objects.push(Box::new(object));
        let object: &dyn Any = &**self.held.objects.last().expect("it was just added");
        let address = std::ptr::from_ref(object).cast::<u8>().expose_provenance();
        self.word(address as i64)
    }

    /// Calls a function of `calls`, all of whose parameters and whose result are one word each.
    pub fn call(&mut self, function: *const (), arguments: &[Word]) -> Word {
        let address = self.word(function.expose_provenance() as i64);
        self.call_at(address, arguments)
    }

    pub fn call_at(&mut self, address: Word, arguments: &[Word]) -> Word {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params.extend(arguments.iter().map(|_| AbiParam::new(I64)));
        signature.returns.push(AbiParam::new(I64));
        let signature = self.builder.import_signature(signature);
        let call = self.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }

    /// Leaves unless a call's status is `Done`.
    pub fn pass_on(&mut self, status: Word) -> Emit<()> {
        self.rarely(status, |this| {
            let (is_fault, fault) =
                (this.ins().icmp_imm_s(IntCC::Equal, status, Status::Fault as i64), this.fault_block());
            this.jump_if(is_fault, fault);
            this.leave_with(status);
            Ok(())
        })
    }

    /// What is written after this is never reached.
    pub fn leave_with(&mut self, result: Word) {
        self.ins().return_(&[result]);
        let unreached = self.cold_block();
        self.builder.switch_to_block(unreached);
    }

    /// Accounts for `steps` iterations, and now and then lets the budget have its say.
    pub fn spend(&mut self, steps: Word) -> Emit<()> {
        let spent = self.ins().ineg(steps);
        let fuel = self.add_to_register(register!(fuel), spent);
        let empty = self.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
        self.rarely(empty, |this| {
            let mut signature = Signature::new(CallConv::PreserveAll);
            signature.params.push(AbiParam::new(I64));
            let (signature, machine) = (this.builder.import_signature(signature), this.machine);
            let address = this.word(refuelling().ok_or(UNAVAILABLE)? as i64);
            this.ins().call_indirect(signature, address, &[machine]);
            let status = this.load(machine, register!(is_stopped));
            let stopped = this.exit_block(Status::Stopped);
            this.jump_if(status, stopped);
            Ok(())
        })
    }
}

fn unchanging() -> MemFlagsData {
    MemFlagsData::trusted().with_readonly().with_can_move()
}

fn exchange_offset(index: usize) -> Emit<usize> {
    if index >= EXCHANGE {
        return Err(Refusal::Form("a position or a call has too many values"));
    }
    Ok(offset_of!(Machine, exchange) + 8 * index)
}
