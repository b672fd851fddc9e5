//! The stack of an inlined call: copies of `byval` arguments, the callee's slots, and their lifetimes.

use gyre_edit::{Edit, Imported, Reshape};
use gyre_ir::{
    Attribute, AttributeArgument, CallSite, Constant, DataLayout, Flags, Function, Inst, Int,
    Intrinsic, Op, Position, Type, Value,
};
use gyre_pass::Callee;
use smallvec::SmallVec;

/// What has to be given back where the callee returns.
pub(crate) struct Frame {
    /// Where the inlined code begins.
    pub(crate) start: Position,
    /// The slots whose lifetime is the call's.
    slots: SmallVec<[Value; 4]>,
    has_copies: bool,
    /// The stack pointer before the callee's dynamic slots.
    saved: Option<Value>,
}

impl Frame {
    /// Adds what goes before the callee's code, and replaces each `byval` argument by its copy.
    pub(crate) fn open(
        reshape: &mut Reshape,
        call: Inst,
        callee: &Callee,
        arguments: &mut [Value],
    ) -> Self {
        let mut slots = SmallVec::new();
        for (index, argument) in
            arguments.iter_mut().enumerate().take(callee.body.arguments().len())
        {
            if callee.body.argument_attributes(index).has(Attribute::ByVal) {
                *argument = copy_argument(reshape, call, &callee.body, index, *argument);
                slots.push(*argument);
            }
        }
        let saved = callee.summary.has_dynamic_slots.then(|| {
            let space = reshape.function().module().data_layout().map(DataLayout::alloca_space);
            let ty = Type::pointer(space.unwrap_or_default());
            intrinsic(reshape, Position::Before(call), Intrinsic::StackSave, &[ty], ty, &[]).value()
        });
        let block = Position::Start(reshape.function().block_of(call));
        let start = reshape.function().previous_inst(call).map_or(block, Position::After);
        Self { start, has_copies: !slots.is_empty(), slots, saved }
    }

    pub(crate) fn has_copies(&self) -> bool {
        self.has_copies
    }

    /// Moves the callee's fixed slots to the caller's entry. They live only during the call.
    pub(crate) fn take_slots(
        &mut self,
        reshape: &mut Reshape,
        callee: &Callee,
        imported: &Imported,
    ) {
        let body = &callee.body;
        let in_entry = imported.insts.iter().take_while(|it| body.block_of(it.0) == body.entry());
        let mut unmarked = SmallVec::<[Value; 4]>::new();
        let fixed: SmallVec<[Inst; 8]> =
            in_entry.filter(|it| body.fixed_slot_size(it.0).is_some()).map(|it| it.1).collect();
        for &slot in &fixed {
            let function = reshape.function();
            let starts = |it| function.intrinsic(it) == Some(Intrinsic::LifetimeStart);
            let is_marked = function.users(slot.value()).any(starts);
            if !is_marked && matches!(function.op(slot), Op::Alloca { swifterror: false, .. }) {
                unmarked.push(slot.value());
            }
        }
        for &slot in &unmarked {
            mark(reshape, self.start, Intrinsic::LifetimeStart, slot);
        }
        self.slots.extend(unmarked);
        for &slot in fixed.iter().rev() {
            reshape.move_inst(slot, Position::Start(reshape.function().entry()));
            reshape.set_location(slot, None);
        }
    }

    /// Adds what goes before `end`, at which the callee has returned.
    pub(crate) fn close(&self, reshape: &mut Reshape, end: Inst) {
        for &slot in &self.slots {
            mark(reshape, Position::Before(end), Intrinsic::LifetimeEnd, slot);
        }
        if let Some(saved) = self.saved {
            let ty = reshape.function().ty(saved);
            intrinsic(
                reshape,
                Position::Before(end),
                Intrinsic::StackRestore,
                &[ty],
                Type::VOID,
                &[saved],
            );
        }
    }
}

fn intrinsic(
    reshape: &mut Reshape,
    at: Position,
    intrinsic: Intrinsic,
    overloads: &[Type],
    result: Type,
    arguments: &[Value],
) -> Inst {
    let call = reshape.insert_intrinsic(at, intrinsic, overloads, result, arguments);
    call.expect("pointers and integers have names")
}

fn mark(reshape: &mut Reshape, at: Position, marker: Intrinsic, slot: Value) {
    intrinsic(reshape, at, marker, &[reshape.function().ty(slot)], Type::VOID, &[slot]);
}

/// A new slot of the caller, filled from `source` before the call.
fn copy_argument(
    reshape: &mut Reshape,
    call: Inst,
    body: &Function,
    index: usize,
    source: Value,
) -> Value {
    let (module, attributes) = (body.module(), body.argument_attributes(index));
    let (layout, ty) = module.layout().zip(attributes.pointee).expect("the argument was checked");
    let (align, pointer) = (attributes.align.max(layout.align(ty)), reshape.function().ty(source));
    let op = Op::Alloca { ty, align, inalloca: false, swifterror: false };
    let entry = Position::Start(reshape.function().entry());
    let slot = reshape.insert(entry, op, Flags::empty(), pointer, &[]).value();
    mark(reshape, Position::Before(call), Intrinsic::LifetimeStart, slot);
    let size = layout.alloc_size(ty).expect("the argument was checked");
    let size = reshape.constant(Constant::int(Int::new(64, size)));
    let arguments = [slot, source, size, reshape.constant(Constant::bool(false))];
    let overloads = [pointer, pointer, Type::I64];
    let copy = intrinsic(
        reshape,
        Position::Before(call),
        Intrinsic::MemCpy,
        &overloads,
        Type::VOID,
        &arguments,
    );
    let mut site: CallSite = reshape.function().as_call(copy).expect("it is a call").site.clone();
    if let Some(align) = align {
        site.arguments[0] = module.change_attributes(site.arguments[0], |set| {
            set.set(Attribute::Align, AttributeArgument::Align(align));
        });
    }
    reshape.set_op(copy, Op::Call(module.intern_call_site(&site)));
    slot
}
