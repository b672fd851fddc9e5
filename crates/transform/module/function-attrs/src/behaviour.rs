//! The attributes of a function itself: `memory`, `nounwind`, `nofree`, `nosync`, `willreturn`, `norecurse` and `noreturn`.

use gyre_alias::Object;
use gyre_ir::{
    Attribute, Call, Def, Effects, Function, GlobalKind, Inst, MemoryEffects, ModRef, Module, Op,
    Signature, Value,
};

use crate::is_self_call;

/// All that the instructions so far may do.
struct Behaviour<'f> {
    function: &'f Function<'f>,
    memory: MemoryEffects,
    /// What the function's calls of itself touch, if it touches what its arguments point to.
    passed_to_itself: MemoryEffects,
    effects: Effects,
    frees: bool,
    recurses: bool,
    returns: bool,
}

pub(crate) fn infer(function: &Function, has_cycle: bool, signature: &mut Signature) {
    use Attribute::*;
    let (memory, passed_to_itself, effects) =
        (MemoryEffects::NONE, MemoryEffects::NONE, Effects::empty());
    let mut all = Behaviour {
        function,
        memory,
        passed_to_itself,
        effects,
        frees: false,
        recurses: false,
        returns: false,
    };
    // A call uses up the memory of such an argument, whatever the body does.
    let is_consumed = |index| {
        [InAlloca, Preallocated].iter().any(|&it| function.argument_attributes(index).has(it))
    };
    if (0..function.arguments().len()).any(is_consumed) {
        all.memory.arguments = ModRef::all();
    }
    for block in function.blocks() {
        all.returns |= function.op(function.terminator(block)) == Op::Ret;
        if !all.is_worst() {
            for inst in function.insts(block) {
                all.add(inst);
            }
        }
    }
    let through_itself =
        all.passed_to_itself.intersection(MemoryEffects::everywhere(all.memory.arguments));
    let memory = all.memory.union(through_itself).intersection(function.attributes().memory);
    // A function that must make progress, and has no way to but by returning, returns.
    let must_end = function.has(MustProgress)
        && !memory.overall().contains(ModRef::WRITE)
        && !all.effects.contains(Effects::SYNC);
    let inferred = [
        (NoUnwind, !all.effects.contains(Effects::UNWIND)),
        (NoSync, !all.effects.intersects(Effects::SYNC | Effects::CONVERGENT)),
        (NoFree, !all.frees),
        (NoRecurse, !all.recurses),
        (
            WillReturn,
            must_end && all.returns || !has_cycle && !all.effects.contains(Effects::NOT_RETURN),
        ),
        (NoReturn, !all.returns),
    ];
    let is_new = |&(attribute, holds): &(Attribute, bool)| holds && !function.has(attribute);
    if memory != function.attributes().memory || inferred.iter().any(is_new) {
        signature.function = function.module().change_attributes(signature.function, |set| {
            set.set_memory(memory);
            for (attribute, _) in inferred.into_iter().filter(is_new) {
                set.add(attribute);
            }
        });
    }
    drop_idle_writable(function.module(), signature);
}

/// LLVM refuses `writable` on a parameter of a function that writes none.
pub(crate) fn drop_idle_writable(module: &Module, signature: &mut Signature) {
    if module.attributes(signature.function).memory.arguments.contains(ModRef::WRITE) {
        return;
    }
    for set in
        signature.params.iter_mut().filter(|it| module.attributes(**it).has(Attribute::Writable))
    {
        *set = module.change_attributes(*set, |set| set.remove(Attribute::Writable));
    }
}

impl Behaviour<'_> {
    /// Whether no instruction but a `ret` could change what is inferred.
    fn is_worst(&self) -> bool {
        let may_unwind =
            self.effects.contains(Effects::UNWIND) || self.function.has(Attribute::NoUnwind);
        self.effects.contains(Effects::SYNC | Effects::NOT_RETURN)
            && may_unwind
            && self.frees
            && self.recurses
            && self.memory == MemoryEffects::default()
    }

    fn add(&mut self, inst: Inst) {
        let function = self.function;
        if let Some(call) = function.as_call(inst) {
            return self.add_call(inst, call);
        }
        let (op, effects) = (function.op(inst), function.effects(inst));
        self.effects |= effects;
        match (op, function.operands(inst)) {
            (Op::Load(access), &[pointer]) if access.is_unordered() => {
                self.touch(pointer, ModRef::READ)
            }
            (Op::Store(access), &[_, pointer]) if access.is_unordered() => {
                self.touch(pointer, ModRef::WRITE)
            }
            _ if effects.intersects(Effects::READ | Effects::WRITE) => {
                self.memory = MemoryEffects::default()
            }
            // The search for a handler can see past a pad that only cleans up.
            (Op::LandingPad { .. } | Op::CleanupPad, _) => self.effects |= Effects::UNWIND,
            _ => {}
        }
    }

    fn add_call(&mut self, inst: Inst, call: Call) {
        let function = self.function;
        let pointers = call.arguments().iter().enumerate();
        let pointers =
            pointers.filter(|it| function.types().scalar(function.ty(*it.1)).is_pointer());
        if is_self_call(call)
            && !(0..call.arguments().len()).any(|it| call.argument_has(it, Attribute::ByVal))
        {
            (self.recurses, self.effects) = (true, self.effects | Effects::NOT_RETURN);
            for (_, &pointer) in pointers {
                self.passed_to_itself =
                    self.passed_to_itself.union(self.effect(pointer, ModRef::all()));
            }
            return;
        }
        let effects = function.effects(inst);
        self.effects |= effects;
        if call.is_volatile() {
            self.effects |= Effects::SYNC;
        }
        self.frees = self.frees || call.may_free();
        let is_leaf = call.intrinsic().is_some_and(|it| {
            it != gyre_ir::Intrinsic::Unknown && !effects.contains(Effects::UNWIND)
        });
        self.recurses = self.recurses || !is_leaf && !calls_nothing_back(call);
        let memory = call.memory();
        // What a callee reaches through a pointer that has escaped may be an argument's.
        self.memory = self.memory.union(MemoryEffects { arguments: memory.other, ..memory });
        for (index, &pointer) in pointers.filter(|_| !memory.arguments.is_empty()) {
            self.touch(pointer, memory.arguments & call.access_through(index));
        }
    }

    fn touch(&mut self, pointer: Value, access: ModRef) {
        if !(self.memory.arguments & self.memory.other).contains(access) {
            self.memory = self.memory.union(self.effect(pointer, access));
        }
    }

    /// How an access through `pointer` looks to a caller.
    fn effect(&self, pointer: Value, access: ModRef) -> MemoryEffects {
        let (function, none) = (self.function, MemoryEffects::NONE);
        let is_constant = |id| matches!(function.module().global(id).kind, GlobalKind::Variable(it) if it.is_constant);
        match Object::of(function, pointer) {
            Object::Local(root) if matches!(function.def(root), Def::Inst(slot) if matches!(function.op(slot), Op::Alloca { .. })) => {
                none
            }
            Object::Local(root) if matches!(function.def(root), Def::Argument(_)) => {
                MemoryEffects { arguments: access, ..none }
            }
            Object::Argument => MemoryEffects { arguments: access, ..none },
            Object::Global(id) if access == ModRef::READ && is_constant(id) => none,
            Object::Global(_) => MemoryEffects { other: access, ..none },
            _ => MemoryEffects { arguments: access, other: access, ..none },
        }
    }
}

/// Whether the callee can never lead back to the caller.
fn calls_nothing_back(call: Call) -> bool {
    let function = call.caller();
    let Some(callee) = call.direct_callee().map(|id| function.module().global(id)) else {
        return false;
    };
    // If it could reach the caller, which calls it, it would reach itself.
    call.direct_callee() != Some(function.id())
        && (call.function_attributes()[1].has(Attribute::NoRecurse)
            || !callee.is_definition && call.has(Attribute::NoCallback))
}
