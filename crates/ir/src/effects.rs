//! The one table of what each instruction may do besides computing its value.

use std::sync::atomic::{AtomicU16, Ordering};

use crate::{
    Align, Attribute, Attributes, BinaryOp, Call, Function, Inst, Intrinsic, ModRef, Op, TailKind,
    Value,
};

bitflags::bitflags! {
    /// What an instruction may do. One with none of these may be run anywhere, or not at all.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u16 {
        /// It may read memory.
        const READ = 1 << 0;
        /// It may write memory, or be seen from outside in another way.
        const WRITE = 1 << 1;
        /// It may be undefined behaviour, or mean something else, where it did not run before.
        const TRAP = 1 << 2;
        /// It may unwind.
        const UNWIND = 1 << 3;
        /// It may run forever or end the program.
        const NOT_RETURN = 1 << 4;
        /// The set of threads that run it together must not change.
        const CONVERGENT = 1 << 5;
        /// It must not be copied.
        const NO_DUPLICATE = 1 << 6;
        /// It may let this thread see what another has written or freed.
        const SYNC = 1 << 7;
        /// Its result may depend on the thread that runs it, which a coroutine changes at a suspend,
        /// or on the floating-point environment.
        const AMBIENT = 1 << 8;
        /// The effects after which memory may hold something else.
        const CLOBBER = Self::WRITE.bits() | Self::SYNC.bits();
        /// The effects that keep an unused instruction alive.
        const OBSERVABLE = Self::WRITE.bits() | Self::UNWIND.bits() | Self::NOT_RETURN.bits();
        /// The effects after which the next instruction may not run.
        const INTERRUPT = Self::UNWIND.bits() | Self::NOT_RETURN.bits();
    }
}

/// The effects of one instruction with [`KNOWN`] and [`REMOVABLE`], once someone has asked.
///
/// It is atomic only because threads share the bodies of callees. All would store the same.
#[derive(Default)]
pub(crate) struct KnownEffects(AtomicU16);

const KNOWN: u16 = 1 << 15;
const REMOVABLE: u16 = 1 << 14;

impl Clone for KnownEffects {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

impl Function<'_> {
    /// What `inst` may do.
    #[inline]
    pub fn effects(&self, inst: Inst) -> Effects {
        Effects::from_bits_truncate(self.effect_bits(inst))
    }

    /// Whether `inst` could be deleted if nothing used its value.
    #[inline]
    pub fn is_removable(&self, inst: Inst) -> bool {
        self.effect_bits(inst) & REMOVABLE != 0
    }

    #[inline]
    fn effect_bits(&self, inst: Inst) -> u16 {
        match self.known_effects(inst).0.load(Ordering::Relaxed) {
            0 => self.learn_effects(inst),
            bits => bits,
        }
    }

    #[inline(never)]
    fn learn_effects(&self, inst: Inst) -> u16 {
        let (op, effects) = (self.op(inst), self.effects_by_table(inst));
        let stays = op.is_terminator()
            || op.is_pad()
            || op.is_debug()
            || effects.intersects(Effects::OBSERVABLE);
        let bits = effects.bits() | KNOWN | if stays { 0 } else { REMOVABLE };
        self.known_effects(inst).0.store(bits, Ordering::Relaxed);
        bits
    }

    #[inline]
    fn effects_by_table(&self, inst: Inst) -> Effects {
        const MEMORY: Effects = Effects::READ.union(Effects::WRITE).union(Effects::TRAP);
        let stalls = |volatile| if volatile { Effects::NOT_RETURN } else { Effects::empty() };
        match self.op(inst) {
            Op::Binary(op) if op.is_division() => self.division_effects(op, self.operands(inst)[1]),
            Op::Binary(_)
            | Op::FNeg
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Select
            | Op::Freeze
            | Op::GetElementPtr(_)
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
            | Op::ExtractValue(_)
            | Op::InsertValue(_) => Effects::empty(),
            Op::Phi
            | Op::Debug(_)
            | Op::Alloca { .. }
            | Op::LandingPad { .. }
            | Op::CleanupPad
            | Op::Ret
            | Op::Jump
            | Op::Branch
            | Op::Switch
            | Op::Unreachable => Effects::TRAP,
            Op::IndirectBr => Effects::TRAP | Effects::NO_DUPLICATE,
            Op::Load(access) if access.is_unordered() => Effects::READ | Effects::TRAP,
            Op::Store(access) if access.is_unordered() => Effects::WRITE | Effects::TRAP,
            Op::VaArg => MEMORY,
            Op::Load(_) | Op::Fence(_) | Op::CatchPad | Op::CatchRet => MEMORY | Effects::SYNC,
            Op::Store(access) | Op::CmpXchg { access, .. } | Op::AtomicRmw(_, access) => {
                MEMORY | Effects::SYNC | stalls(access.volatile)
            }
            Op::Resume | Op::CatchSwitch { .. } | Op::CleanupRet => Effects::TRAP | Effects::UNWIND,
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.effects_of_call(inst),
        }
    }

    #[inline(never)]
    fn effects_of_call(&self, inst: Inst) -> Effects {
        // Half of the calls that a front end emits are these.
        if self.is_lifetime_marker(inst) {
            return Effects::READ | Effects::WRITE | Effects::TRAP;
        }
        self.as_call(inst).map_or(Effects::all(), call_effects)
    }

    /// Whether memory that could be read before `inst` may be gone after it.
    #[inline]
    pub fn may_free(&self, inst: Inst) -> bool {
        self.effects(inst).contains(Effects::SYNC) || self.as_call(inst).is_some_and(Call::may_free)
    }

    /// The bytes of an `alloca` that is part of the frame: one in the entry block with a constant count.
    ///
    /// A size that is not known, as without a data layout, is given as zero.
    pub fn fixed_slot_size(&self, inst: Inst) -> Option<u64> {
        let Op::Alloca { ty, inalloca: false, .. } = self.op(inst) else { return None };
        let count = self.operands(inst).first().map_or(Some(1), |&it| self.as_int(it)?.to_u64())?;
        let size = self.module().layout().and_then(|layout| layout.alloc_size(ty)).unwrap_or(0);
        (self.block_of(inst) == self.entry()).then(|| size.saturating_mul(count))
    }

    /// Whether `inst` calls `llvm.experimental.convergence.loop`, which no convergent call may precede in its block.
    pub fn is_convergence_heart(&self, inst: Inst) -> bool {
        self.intrinsic(inst) == Some(Intrinsic::Unknown)
            && self.as_global(self.operands(inst)[0]).is_some_and(|callee| {
                self.module().global(callee).name().as_bytes()
                    == Some(b"llvm.experimental.convergence.loop")
            })
    }

    /// The alignment that a load or store promises. One that states none has its type's.
    pub fn alignment(&self, inst: Inst) -> Option<Align> {
        let (access, value) = match self.op(inst) {
            Op::Load(access) => (access, inst.value()),
            Op::Store(access) => (access, self.operands(inst)[0]),
            _ => return None,
        };
        let natural = || self.module().layout()?.align(self.ty(value));
        Some(access.align.or_else(natural).unwrap_or(Align::ONE))
    }

    fn division_effects(&self, op: BinaryOp, divisor: Value) -> Effects {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        match self.as_int(divisor) {
            Some(divisor) if !(divisor.is_zero() || is_signed && divisor.is_all_ones()) => {
                Effects::empty()
            }
            _ => Effects::TRAP,
        }
    }
}

#[inline(always)]
fn call_effects(call: Call<'_>) -> Effects {
    let [own, declared] = call.function_attributes();
    let has = |attribute| own.has(attribute) || declared.has(attribute);
    let behaviour = call.intrinsic().and_then(Intrinsic::behaviour);
    let mut effects = match behaviour {
        Some(known) => known.control,
        // An intrinsic declared without its attributes could be a barrier.
        None if call.intrinsic().is_some() && declared.is_empty() => return Effects::all(),
        None => {
            let mut effects = Effects::empty();
            effects.set(Effects::TRAP, !has(Attribute::Speculatable));
            effects.set(Effects::UNWIND, !has(Attribute::NoUnwind));
            effects.set(Effects::NOT_RETURN, !has(Attribute::WillReturn));
            effects
        }
    };
    let access = call.memory_given([own, declared]).overall();
    effects.set(Effects::READ, access.contains(ModRef::READ));
    effects.set(Effects::WRITE, access.contains(ModRef::WRITE));
    // Whatever memory a call is confined to, an atomic access there can publish any other.
    if behaviour.is_none() && !access.is_empty() && !has(Attribute::NoSync) {
        effects |= Effects::SYNC;
    }
    let caller = call.caller().attributes();
    if caller.has(Attribute::StrictFp)
        || behaviour.is_none() && caller.has(Attribute::PresplitCoroutine)
    {
        effects |= Effects::AMBIENT;
    }
    effects.set(Effects::CONVERGENT, has(Attribute::Convergent));
    effects.set(Effects::NO_DUPLICATE, has(Attribute::NoDuplicate));
    let site = call.site;
    // A broken promise such as `noundef` on the call is undefined behaviour.
    if site.result != Attributes::NONE || site.arguments.iter().any(|&set| set != Attributes::NONE)
    {
        effects |= Effects::TRAP;
    }
    if call.is_volatile() || site.tail == Some(TailKind::MustTail) || has(Attribute::NoReturn) {
        effects |= Effects::TRAP | Effects::NOT_RETURN;
    }
    effects
}
