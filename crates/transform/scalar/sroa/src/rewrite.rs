//! Gives each part a slot of its own, and turns each access into accesses of those.

use std::ops::Range;

use gyre_edit::{Edit, Editor};
use gyre_fold::strip_offsets;
use gyre_ir::hash::Map;
use gyre_ir::{
    Access, Align, CallSite, Compound, Constant, Flags, Inst, Int, Op, Position, Type, Value,
};
use smallvec::SmallVec;

use crate::convert::{Emitter, int_type};
use crate::lanes::Lane;
use crate::parts::{Content, Part, within};
use crate::slices::{Far, Kind, Scalar, Slice, Uses};
use crate::{debug, lifetimes};

/// A part with its new slot, unless it is dead.
pub(crate) type Home<'p> = Option<(&'p Part, Value)>;

/// What a split leaves to be known.
pub(crate) struct Split {
    /// The slots that may now be split further.
    pub(crate) neighbours: Vec<Inst>,
    /// The new slots that hold the bytes of mirrored parts.
    pub(crate) relays: Vec<Value>,
}

pub(crate) fn split(editor: &mut Editor, slot: Inst, uses: &Uses, parts: &[Part]) -> Split {
    let homes: Vec<Home> =
        parts.iter().map(|part| Some((part, allocate(editor, slot, part)?))).collect();
    let mirrored = parts.iter().filter(|part| matches!(part.content, Content::Mirrored(_)));
    let relays: Map<u64, Value> = mirrored
        .filter_map(|part| Some((part.bytes.start, allocate(editor, slot, part)?)))
        .collect();
    debug::describe(editor, slot, uses, &homes);
    for &(part, home) in homes.iter().flatten() {
        lifetimes::hand_on(editor, uses, &part.bytes, home);
        if let Some(&relay) = relays.get(&part.bytes.start) {
            lifetimes::hand_on(editor, uses, &part.bytes, relay);
        }
    }
    let mut neighbours = Vec::new();
    for slice in &uses.slices {
        if let Kind::CopyIn(far) | Kind::CopyOut(far) = slice.kind {
            let function = editor.function();
            neighbours.extend(
                strip_offsets(function, function.operands(slice.inst)[far.operand])
                    .and_then(|it| function.as_inst(it.base)),
            );
        }
        Rewriter {
            out: Emitter { editor, before: slice.inst },
            parts,
            homes: &homes,
            relays: &relays,
        }
        .rewrite(slice);
        editor.erase(slice.inst);
    }
    editor.erase_all(&uses.scaffolding);
    Split { neighbours, relays: relays.into_values().collect() }
}

fn allocate(editor: &mut Editor, slot: Inst, part: &Part) -> Option<Value> {
    let function = editor.function();
    let Op::Alloca { align, .. } = function.op(slot) else { return None };
    let (ty, align) = match part.content {
        Content::Dead => return None,
        Content::Value(ty) | Content::Relayed(ty) | Content::Mirrored(ty) => (ty, None),
        Content::Bytes => {
            let bytes =
                Compound::Array { element: Type::I8, len: part.bytes.end - part.bytes.start };
            (function.types().intern(&bytes), align.map(|it| it.at(part.bytes.start)))
        }
    };
    let (pointer, name) = (function.ty(slot.value()), function.name(slot.value()));
    let op = Op::Alloca { ty, align, inalloca: false, swifterror: false };
    let operands = function.operands(slot).to_vec();
    let home =
        editor.insert(Position::Before(slot), op, Flags::empty(), pointer, &operands).value();
    if name.is_some() {
        editor.name_after(home, name, &format!(".{}", part.bytes.start));
    }
    Some(home)
}

struct Rewriter<'e, 'm, 'p> {
    out: Emitter<'e, 'm>,
    parts: &'p [Part],
    homes: &'p [Home<'p>],
    /// The memory of each mirrored part, by its offset. Its home is the value.
    relays: &'p Map<u64, Value>,
}

impl<'p> Rewriter<'_, '_, 'p> {
    fn homes(&self, bytes: &Range<u64>) -> impl Iterator<Item = (&'p Part, Value)> + use<'p> {
        self.homes[within(self.parts, bytes)].iter().flatten().copied()
    }

    fn rewrite(&mut self, slice: &Slice) {
        match &slice.kind {
            Kind::Load(scalars) => self.replace_load(slice.inst, scalars),
            Kind::Store(scalars) => {
                for scalar in scalars.iter() {
                    self.replace_store(slice.inst, scalar);
                }
                self.fill_padding(&slice.bytes, scalars);
            }
            _ => {
                for (part, home) in self.homes(&slice.bytes) {
                    let Content::Mirrored(ty) = part.content else {
                        self.transfer(slice, part, home);
                        continue;
                    };
                    self.transfer(slice, part, self.relays[&part.bytes.start]);
                    if !matches!(slice.kind, Kind::CopyOut(_)) {
                        self.transfer(
                            slice,
                            &Part { bytes: part.bytes.clone(), content: Content::Value(ty) },
                            home,
                        );
                    }
                }
            }
        }
    }

    /// A store of an aggregate makes its padding `undef`, even if that was poison.
    fn fill_padding(&mut self, bytes: &Range<u64>, scalars: &[Scalar]) {
        for (part, home) in self.homes(bytes) {
            let next = scalars.partition_point(|it| it.bytes.end <= part.bytes.start);
            if scalars.get(next).is_some_and(|it| it.bytes.contains(&part.bytes.start)) {
                continue;
            }
            let is_bytes = part.content == Content::Bytes;
            let ty = if is_bytes { int_type(&part.bytes) } else { type_of(part) };
            let undef = self.out.editor.constant(Constant::undef(ty));
            for to in [home].into_iter().chain(self.relays.get(&part.bytes.start).copied()) {
                self.store(undef, to, is_bytes.then_some(Align::ONE));
            }
        }
    }

    fn replace_load(&mut self, load: Inst, scalars: &[Scalar]) {
        let ty = self.out.editor.function().ty(load.value());
        let mut whole = self.out.editor.constant(Constant::poison(ty));
        let mut lanes = None;
        for scalar in scalars {
            let parts = self
                .homes(&scalar.bytes)
                .map(|(part, home)| (self.load(type_of(part), home, None), &part.bytes));
            let parts: SmallVec<[_; 2]> = parts.collect();
            let mut value = self.out.assemble(&parts, &scalar.bytes, scalar.ty);
            if let Some(lane) = scalar.lane {
                value = self.insert_lane(lanes.filter(|_| lane.index > 0), value, lane);
                lanes = Some(value);
            }
            whole = match self.indices(scalar) {
                Some(path) => {
                    self.out.emit(Op::InsertValue(path), Flags::empty(), ty, &[whole, value])
                }
                None => value,
            };
        }
        self.out.editor.replace_all_uses(load.value(), whole);
    }

    /// The vector of the `earlier` lanes, if there are any, and of `value`.
    fn insert_lane(&mut self, earlier: Option<Value>, value: Value, lane: Lane) -> Value {
        let vector =
            earlier.unwrap_or_else(|| self.out.editor.constant(Constant::poison(lane.vector)));
        let index = self.out.editor.constant(Constant::int(Int::new(64, lane.index)));
        self.out.emit(Op::InsertElement, Flags::empty(), lane.vector, &[vector, value, index])
    }

    fn replace_store(&mut self, store: Inst, scalar: &Scalar) {
        let mut value = self.out.editor.function().operands(store)[0];
        if self.homes(&scalar.bytes).next().is_none() {
            return;
        }
        if let Some(path) = self.indices(scalar) {
            let ty = scalar.lane.map_or(scalar.ty, |it| it.vector);
            value = self.out.emit(Op::ExtractValue(path), Flags::empty(), ty, &[value]);
        }
        if let Some(lane) = scalar.lane {
            let index = self.out.editor.constant(Constant::int(Int::new(64, lane.index)));
            value = self.out.emit(Op::ExtractElement, Flags::empty(), scalar.ty, &[value, index]);
        }
        for (part, home) in self.homes(&scalar.bytes) {
            let piece = self.out.extract(value, &scalar.bytes, &part.bytes, type_of(part));
            self.store(piece, home, None);
            if let Some(&relay) = self.relays.get(&part.bytes.start) {
                self.store(piece, relay, None);
            }
        }
    }

    fn indices(&self, scalar: &Scalar) -> Option<gyre_ir::Indices> {
        (!scalar.path.is_empty())
            .then(|| self.out.editor.function().module().intern_indices(&scalar.path))
    }

    /// Does to one part what a copy or a fill does.
    fn transfer(&mut self, slice: &Slice, part: &Part, home: Value) {
        let offset = part.bytes.start - slice.bytes.start;
        match (&slice.kind, part.content) {
            (&Kind::Fill(byte), Content::Value(ty)) => {
                let value = match byte {
                    Some(byte) => self.out.filled(byte, ty, &part.bytes),
                    None => self.out.editor.constant(Constant::undef(ty)),
                };
                self.store(value, home, None);
            }
            (&Kind::CopyIn(far), Content::Value(ty)) => {
                let source = self.address(far, offset);
                let value = self.load(ty, source, Some(far.align.at(offset)));
                self.store(value, home, None);
            }
            (&Kind::CopyOut(far), Content::Value(ty)) => {
                let (value, target) = (self.load(ty, home, None), self.address(far, offset));
                self.store(value, target, Some(far.align.at(offset)));
            }
            (&Kind::CopyIn(far), _) => {
                let source = self.address(far, offset);
                self.call_again(slice.inst, part, home, Some(source));
            }
            (&Kind::CopyOut(far), _) => {
                let target = self.address(far, offset);
                self.call_again(slice.inst, part, target, Some(home));
            }
            _ => self.call_again(slice.inst, part, home, None),
        }
    }

    /// Repeats a copy or a fill for one part, without the promises that it made of the whole.
    fn call_again(&mut self, inst: Inst, part: &Part, target: Value, source: Option<Value>) {
        let function = self.out.editor.function();
        let call = function.as_call(inst).expect("it is a copy or a fill");
        let site = function.module().intern_call_site(&CallSite::plain(call.site.function_type, 4));
        let &[callee, _, second, length, is_volatile] = function.operands(inst) else { return };
        let width = function.ty(length).int_width().expect("a length is an integer");
        let length = self
            .out
            .editor
            .constant(Constant::int(Int::new(width, part.bytes.end - part.bytes.start)));
        let operands = [callee, target, source.unwrap_or(second), length, is_volatile];
        self.out.emit(Op::Call(site), Flags::empty(), Type::VOID, &operands);
    }

    fn address(&mut self, far: Far, offset: u64) -> Value {
        let pointer = self.out.editor.function().operands(self.out.before)[far.operand];
        let ty = self.out.editor.function().ty(pointer);
        let offset = self.out.editor.constant(Constant::int(Int::new(64, offset)));
        self.out.emit(Op::GetElementPtr(Type::I8), Flags::INBOUNDS, ty, &[pointer, offset])
    }

    fn load(&mut self, ty: Type, pointer: Value, align: Option<Align>) -> Value {
        self.out.emit(
            Op::Load(Access { align, ..Access::default() }),
            Flags::empty(),
            ty,
            &[pointer],
        )
    }

    fn store(&mut self, value: Value, pointer: Value, align: Option<Align>) {
        self.out.emit(
            Op::Store(Access { align, ..Access::default() }),
            Flags::empty(),
            Type::VOID,
            &[value, pointer],
        );
    }
}

fn type_of(part: &Part) -> Type {
    let (Content::Value(ty) | Content::Relayed(ty) | Content::Mirrored(ty)) = part.content else {
        unreachable!("what is loaded or stored has a type")
    };
    ty
}
