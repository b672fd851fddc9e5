//! Turns a load through a phi or a select of addresses into a phi or a select of loads.
//!
//! ```text
//!   p = select c, slot, q               a = load slot;  b = load q
//!   x = load p                    =>    x = select c, a, b
//! ```
//!
//! That is what `std::max` leaves. A load that the program might not have made must be known safe.

use gyre_alias::readable;
use gyre_edit::{Edit, Editor};
use gyre_fold::gep_offset;
use gyre_ir::hash::Map;
use gyre_ir::{
    Access, Align, Constant, Effects, Flags, Function, Inst, Int, Op, Position, Type, Value,
};
use smallvec::{SmallVec, smallvec};

/// How many choices in a row are followed.
const MOST_DEPTH: u32 = 4;
/// How many instructions are searched for an access to the same address, or for a write.
const MOST_INSTS: usize = 64;
/// The most loads that are made for one phi or select.
const MOST_LOADS: usize = 64;

/// A load at a constant distance from the chosen address.
#[derive(Clone, Copy)]
struct Read {
    load: Inst,
    offset: u64,
    size: u64,
    align: Align,
}

/// Removes the phi or select `choice`, if it is only loaded from. Returns whether it is gone.
pub(crate) fn speculate(editor: &mut Editor, choice: Inst) -> bool {
    speculate_within(editor, choice, MOST_DEPTH)
}

fn speculate_within(editor: &mut Editor, choice: Inst, depth: u32) -> bool {
    let function = editor.function();
    if !function.has_inst(choice) {
        return true;
    }
    let is_choice = |&it: &Inst| matches!(function.op(it), Op::Phi | Op::Select);
    let later: SmallVec<[Inst; 2]> =
        function.users(choice.value()).filter(is_choice).take(3).collect();
    if !later
        .into_iter()
        .all(|it| depth > 0 && it != choice && speculate_within(editor, it, depth - 1))
    {
        return false;
    }
    let function = editor.function();
    let mut scaffolding = smallvec![choice];
    let Some(reads) = reads(function, &mut scaffolding) else { return false };
    let Some(plans) =
        reads.iter().map(|&it| places(function, choice, it)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    for (read, places) in reads.into_iter().zip(plans) {
        rewrite(editor, choice, read, &places);
    }
    editor.erase_all(&scaffolding);
    true
}

/// The loads from the choice that `scaffolding` holds, to which the addresses between are added.
fn reads(
    function: &Function,
    scaffolding: &mut SmallVec<[Inst; 4]>,
) -> Option<SmallVec<[Read; 2]>> {
    let (mut reads, ways) = (SmallVec::new(), function.operands(scaffolding[0]).len());
    let mut pending: SmallVec<[_; 4]> = smallvec![(scaffolding[0].value(), 0u64)];
    while let Some((pointer, offset)) = pending.pop() {
        for user in function.users(pointer) {
            match function.op(user) {
                Op::GetElementPtr(source) => {
                    let step = gep_offset(function, source, function.operands(user))?.to_i64()?;
                    pending.push((user.value(), offset.checked_add_signed(step)?));
                    scaffolding.push(user);
                }
                Op::Load(access) if access.is_simple() && reads.len() * ways < MOST_LOADS => {
                    let size = function.module().layout()?.store_size(function.ty(user.value()))?;
                    reads.push(Read { load: user, offset, size, align: function.alignment(user)? });
                }
                _ => return None,
            }
        }
    }
    Some(reads)
}

/// Where one of the new loads goes.
struct Place {
    /// Which operand of the choice is its address.
    operand: usize,
    before: Inst,
    align: Align,
    /// Whether the address is readable only once its offsets have lost their flags.
    may_be_poison: bool,
}

fn places(function: &Function, choice: Inst, read: Read) -> Option<SmallVec<[Place; 2]>> {
    let speculative = |operand: usize, before| {
        let (pointer, end) =
            (function.operands(choice)[operand], read.offset.checked_add(read.size)?);
        let known = accessed(function, pointer, end, before);
        let align = known.or_else(|| readable(function, pointer, end, before))?.at(read.offset);
        Some(Place {
            operand,
            before,
            align: align.min(read.align),
            may_be_poison: known.is_none(),
        })
    };
    if !function.is_phi(choice) {
        return [1, 2].into_iter().map(|operand| speculative(operand, read.load)).collect();
    }
    let block = function.block_of(choice);
    let mut code = function.insts(block).skip_while(|&it| function.is_phi(it)).take(MOST_INSTS);
    let disturbs = |it| function.effects(it).intersects(Effects::CLOBBER | Effects::INTERRUPT);
    code.find(|&it| it == read.load || disturbs(it)).filter(|&it| it == read.load)?;
    let place = |(operand, source)| {
        let before = function.terminator(source);
        match function.op(before) {
            Op::Jump => Some(Place { operand, before, align: read.align, may_be_poison: false }),
            Op::Branch | Op::Switch => speculative(operand, before),
            _ => None,
        }
    };
    function.predecessors(block).enumerate().map(place).collect()
}

/// The alignment of a recent access to `size` bytes at `pointer`, on the only way to `at`.
fn accessed(function: &Function, pointer: Value, size: u64, at: Inst) -> Option<Align> {
    let previous = |&inst: &Inst| {
        function.previous_inst(inst).or_else(|| {
            match function.edges_into(function.block_of(inst)) {
                [only] => function.last_inst(only.from),
                _ => None,
            }
        })
    };
    let earlier =
        std::iter::successors(previous(&at), previous).filter(|&it| !function.op(it).is_debug());
    for inst in earlier.take(MOST_INSTS) {
        let (access, value, address) = match (function.op(inst), function.operands(inst)) {
            (Op::Load(access), &[address]) => (access, inst.value(), address),
            (Op::Store(access), &[value, address]) => (access, value, address),
            _ if function.may_free(inst) || function.is_lifetime_marker(inst) => return None,
            _ => continue,
        };
        if !access.is_simple() {
            return None;
        } else if address == pointer
            && function.module().layout()?.store_size(function.ty(value))? >= size
        {
            return function.alignment(inst).filter(|_| !function.attributes().is_sanitized());
        }
    }
    None
}

fn rewrite(editor: &mut Editor, choice: Inst, read: Read, places: &[Place]) {
    let ty = editor.function().ty(read.load.value());
    // Two edges from one block bring one value.
    let mut made = Map::default();
    let mut values = SmallVec::<[Value; 3]>::new();
    for place in places {
        let pointer = editor.function().operands(choice)[place.operand];
        values.push(
            *made
                .entry((place.before, pointer))
                .or_insert_with(|| load(editor, pointer, read, place)),
        );
    }
    let function = editor.function();
    let merged = if function.is_phi(choice) {
        let mut values = values.into_iter();
        editor.insert_phi(function.block_of(choice), ty, |_| {
            values.next().expect("one for each edge")
        })
    } else {
        values.insert(0, function.operands(choice)[0]);
        editor.insert(Position::Before(read.load), Op::Select, Flags::empty(), ty, &values)
    };
    editor.name_after(merged.value(), editor.function().name(read.load.value()), "");
    editor.replace(read.load, merged.value());
}

fn load(editor: &mut Editor, mut pointer: Value, read: Read, place: &Place) -> Value {
    let (function, at) = (editor.function(), Position::Before(place.before));
    let (ty, pointer_type) = (function.ty(read.load.value()), function.ty(pointer));
    if place.may_be_poison {
        editor.drop_address_flags(pointer);
    }
    if read.offset > 0 {
        let offset = editor.constant(Constant::int(Int::new(64, read.offset)));
        let op = Op::GetElementPtr(Type::I8);
        pointer = editor.insert(at, op, Flags::empty(), pointer_type, &[pointer, offset]).value();
    }
    let access = Access { align: Some(place.align), ..Access::default() };
    editor.insert(at, Op::Load(access), Flags::empty(), ty, &[pointer]).value()
}
