//! Has Cranelift turn one function into machine code.

use std::sync::OnceLock;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::{Emit, Refusal};
use crate::native::runtime::calls;
use crate::native::runtime::machine::Entry;

pub const UNAVAILABLE: Refusal = Refusal::Form("native code is not available on this machine");

/// None on a processor that Cranelift does not know.
fn host_isa() -> Option<OwnedTargetIsa> {
    static ISA: OnceLock<Option<OwnedTargetIsa>> = OnceLock::new();
    let make = || {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "speed"), ("enable_verifier", verify), ("unwind_info", "false")] {
            flags.set(name, value).ok()?;
        }
        // A frame of more than a page must touch each in turn, or it could step over the stack's guard page. Windows
        // grows a stack only in that way.
        flags.enable("enable_probestack").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        (isa.pointer_type() == I64).then_some(isa)
    };
    ISA.get_or_init(make).clone()
}

/// The machine code of one function, which is freed with it.
pub struct Executable {
    module: Option<JITModule>,
    address: *const u8,
}

impl Executable {
    /// A function of so many words, which gives one. `write` fills the builder, and hands it back.
    pub fn new<T>(
        parameters: usize,
        write: impl for<'f> FnOnce(FunctionBuilder<'f>) -> Emit<(FunctionBuilder<'f>, T)>,
    ) -> Emit<(Executable, T)> {
        let mut module = JITModule::new(JITBuilder::with_isa(host_isa().ok_or(UNAVAILABLE)?, default_libcall_names()));
        let (mut context, mut frontend) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params.resize(parameters, AbiParam::new(I64));
        context.func.signature.returns.push(AbiParam::new(I64));
        let (mut builder, result) = write(FunctionBuilder::new(&mut context.func, &mut frontend))?;
        builder.seal_all_blocks();
        builder.finalize(module.target_config());
        let function = module.declare_anonymous_function(&context.func.signature).map_err(|_| UNAVAILABLE)?;
        let defined = module.define_function(function, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok().and_then(|()| module.finalize_definitions().ok()).ok_or(UNAVAILABLE)?;
        Ok((Executable { address: module.get_finalized_function(function), module: Some(module) }, result))
    }

    pub fn entry(&self) -> Entry {
        // SAFETY: it is the address of a function. Whoever calls it must know that it takes the machine alone.
        unsafe { std::mem::transmute::<*const u8, Entry>(self.address) }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: to call an `Entry` is to promise that its code is still alive.
        self.module.take().into_iter().for_each(|module| unsafe { module.free_memory() });
    }
}

/// The address of [`calls::refuel`] in a form that keeps every register. A plain call, however seldom it is made, has
/// the loops around it keep their values in memory.
pub fn refuelling() -> Option<usize> {
    static ADDRESS: OnceLock<Option<usize>> = OnceLock::new();
    *ADDRESS.get_or_init(|| {
        let stub = Executable::new(1, |mut builder| {
            builder.func.signature.returns.clear();
            let plain: Signature = builder.func.signature.clone();
            builder.func.signature.call_conv = CallConv::PreserveAll;
            let (entry, plain) = (builder.create_block(), builder.import_signature(plain));
            builder.append_block_params_for_function_params(entry);
            builder.switch_to_block(entry);
            let machine = builder.block_params(entry)[0];
            let address = builder.ins().iconst(I64, (calls::refuel as *const ()).expose_provenance() as i64);
            builder.ins().call_indirect(plain, address, &[machine]);
            builder.ins().return_(&[]);
            Ok((builder, ()))
        });
        // It serves the whole process.
        Some(std::mem::ManuallyDrop::new(stub.ok()?.0).address.expose_provenance())
    })
}

#[test]
fn large_frames_probe_the_stack() {
    let isa = host_isa().expect("the tests run where code can be compiled");
    assert!(isa.flags().enable_probestack());
    assert_eq!(isa.flags().probestack_strategy(), settings::ProbestackStrategy::Inline);
}
