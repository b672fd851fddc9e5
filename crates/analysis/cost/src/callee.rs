//! What the inliner needs to know of a function, worked out once for all its calls.

use gyre_ir::{Attribute, Block, Call, Effects, Function, Inst, Intrinsic, Op, TailKind, Type};

use crate::size::callee_name;
use crate::{Cost, is_real_call, size};

/// What a call costs beyond its instructions: the registers that it forces to be saved.
const CALL_PENALTY: Cost = Cost(5);

/// Why a function cannot be inlined anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum Uninlinable {
    #[error("it calls itself")]
    Recursive,
    #[error("it takes the address of a block")]
    BlockAddress,
    #[error("it calls a function that returns twice")]
    ReturnsTwice,
    #[error("it uses its variable arguments")]
    VariableArguments,
    #[error("it has funclets")]
    Funclets,
    #[error("it has a call that must not be copied")]
    NoDuplicate,
    #[error("it calls an intrinsic that is tied to its own frame")]
    OwnFrame,
    #[error("it has a call through a signed pointer, which must stay indirect")]
    SignedCall,
}

/// The size and the notable contents of a function.
#[derive(Clone, Debug, Default)]
pub struct CalleeSummary {
    /// What it would add to a caller, by [`inlined_size`].
    pub size: Cost,
    /// How many instructions it has, free ones included.
    pub insts: usize,
    /// How many debug records it has.
    pub records: usize,
    /// The bytes of its fixed stack slots.
    pub frame_bytes: u64,
    /// Why it cannot be inlined.
    pub obstacle: Option<Uninlinable>,
    /// Whether it has an `alloca` that is not [fixed](Function::fixed_slot_size).
    pub has_dynamic_slots: bool,
    /// Whether its entry block returns, and so is all that it has.
    pub is_straight: bool,
    /// Whether it has a [real call](is_real_call) that may return, and is not `cold`.
    pub has_calls: bool,
    /// Whether it has a natural loop. [`Self::of`] leaves this to its caller.
    pub has_loops: bool,
    /// Whether it is sure to have no other cycle. [`Self::of`] leaves this to its caller too.
    pub is_reducible: bool,
    /// Its [`exception_type`].
    pub exception_type: Option<Type>,
    /// Whether it has a `resume`.
    pub resumes: bool,
    /// Whether it has a call that may unwind out of it.
    pub has_unwinding_call: bool,
    /// Whether one of those calls an intrinsic, which no `invoke` may be able to.
    pub has_unwinding_intrinsic: bool,
    /// Whether it calls `llvm.experimental.deoptimize`.
    pub deoptimizes: bool,
    /// Whether it has a `musttail` call.
    pub has_must_tail_call: bool,
    /// Whether it passes a vector or aggregate to a function, which target features may change the way of.
    pub passes_vectors: bool,
}

impl CalleeSummary {
    /// Summarizes these blocks, which are all that can be reached.
    pub fn of(function: &Function, blocks: impl Iterator<Item = Block>) -> Self {
        let is_straight = function.op(function.terminator(function.entry())) == Op::Ret;
        let mut summary =
            Self { is_straight, exception_type: exception_type(function), ..Self::default() };
        if !function.address_labels().is_empty() {
            summary.obstacle = Some(Uninlinable::BlockAddress);
        }
        for inst in blocks.flat_map(|block| function.insts_and_records(block)) {
            summary.add(function, inst);
        }
        summary
    }

    fn add(&mut self, function: &Function, inst: Inst) {
        match function.op(inst) {
            Op::Debug(_) => return self.records += 1,
            Op::IndirectBr => self.obstacle = Some(Uninlinable::BlockAddress),
            Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. } => {
                self.obstacle = Some(Uninlinable::Funclets);
            }
            Op::Call(_) if function.is_lifetime_marker(inst) => return self.insts += 1,
            Op::Resume => self.resumes = true,
            Op::Alloca { .. } => match function.fixed_slot_size(inst) {
                Some(bytes) => self.frame_bytes = self.frame_bytes.saturating_add(bytes),
                None => self.has_dynamic_slots = true,
            },
            _ => {}
        }
        if let Some(call) = function.as_call(inst) {
            self.add_call(function, inst, call);
        }
        self.insts += 1;
        self.size += inlined_size(function, inst);
    }

    fn add_call(&mut self, function: &Function, inst: Inst, call: Call) {
        self.obstacle = self.obstacle.or_else(|| obstacle(function, call));
        self.has_calls = self.has_calls
            || is_real_call(function, inst)
                && !call.has(Attribute::NoReturn)
                && !call.has(Attribute::Cold);
        self.has_must_tail_call |= call.site.tail == Some(TailKind::MustTail);
        self.deoptimizes |= call.intrinsic() == Some(Intrinsic::Deoptimize);
        if needs_invoke(function, inst) {
            self.has_unwinding_call = true;
            self.has_unwinding_intrinsic |= call.intrinsic().is_some();
        }
        let result = inst.value();
        let mut values = call.arguments().iter().chain([&result]);
        self.passes_vectors |= call.intrinsic().is_none()
            && values.any(|&value| function.types().compound(function.ty(value)).is_some());
    }
}

/// Whether `inst` is a `call` that has to become an `invoke` when its function is inlined into one.
pub fn needs_invoke(function: &Function, inst: Inst) -> bool {
    // What leaves by deoptimizing is unwound by the frames that its bundle describes.
    matches!(function.op(inst), Op::Call(_))
        && !matches!(function.intrinsic(inst), Some(Intrinsic::Deoptimize | Intrinsic::Guard))
        && function.as_call(inst).is_some_and(|call| !call.has(Attribute::NoUnwind))
        && function.effects(inst).contains(Effects::UNWIND)
}

/// Whether `call` is of an intrinsic that is tied to the frame, and often to the entry block, of its function.
pub fn is_tied_to_frame(call: Call) -> bool {
    const OWN_FRAME: [&[u8]; 5] = [
        b"llvm.localescape",
        b"llvm.icall.branch.funnel",
        b"llvm.experimental.convergence.",
        b"llvm.gcroot",
        b"llvm.coro.id",
    ];
    call.intrinsic() == Some(Intrinsic::Unknown)
        && callee_name(call.caller(), call)
            .is_some_and(|name| OWN_FRAME.iter().any(|it| name.starts_with(it)))
}

/// The type of the landing pads and `resume`s of a function, which must all have one.
pub fn exception_type(function: &Function) -> Option<Type> {
    function.signature().personality.as_ref()?;
    function.blocks().find_map(|block| {
        let (first, last) = (function.first_non_phi(block), function.terminator(block));
        match (function.op(first), function.op(last)) {
            (Op::LandingPad { .. }, _) => Some(function.ty(first.value())),
            (_, Op::Resume) => Some(function.ty(function.operands(last)[0])),
            _ => None,
        }
    })
}

fn obstacle(function: &Function, call: Call) -> Option<Uninlinable> {
    let forwards_arguments =
        call.site.tail == Some(TailKind::MustTail) && function.function_type().variadic;
    if call.direct_callee() == Some(function.id()) {
        Some(Uninlinable::Recursive)
    } else if call.has(Attribute::ReturnsTwice) {
        Some(Uninlinable::ReturnsTwice)
    } else if call.intrinsic() == Some(Intrinsic::VaStart) || forwards_arguments {
        Some(Uninlinable::VariableArguments)
    } else if call.has(Attribute::NoDuplicate) {
        Some(Uninlinable::NoDuplicate)
    } else if is_tied_to_frame(call) {
        Some(Uninlinable::OwnFrame)
    } else if call.bundles().any(|(tag, _)| tag == b"ptrauth") {
        Some(Uninlinable::SignedCall)
    } else {
        None
    }
}

/// What `inst` adds to a function that its own is inlined into. For a call, it is also what
/// inlining that call saves.
pub fn inlined_size(function: &Function, inst: Inst) -> Cost {
    match function.op(inst) {
        Op::Ret | Op::Jump | Op::Unreachable | Op::InsertValue(_) => Cost::FREE,
        Op::Store(_) | Op::Binary(_) | Op::Load(_) | Op::ICmp(_) | Op::Branch => Cost::BASIC,
        // An access can add a constant and one index to its base by itself.
        Op::GetElementPtr(_) => {
            let indices = function.operands(inst)[1..].iter();
            Cost(indices.filter(|&&it| function.as_constant(it).is_none()).skip(1).count() as u32)
        }
        // A table takes a few instructions, and a tree of comparisons about two for each case.
        Op::Switch => {
            Cost::BASIC.times((function.operands(inst).len() as u64 - 1).min(4) * 2)
                + Cost::BASIC.times(function.operands(inst).len() as u64 / 4)
        }
        op if op.call_site().is_some() && is_real_call(function, inst) => {
            size(function, inst) + CALL_PENALTY
        }
        _ => size(function, inst),
    }
}
