//! Turns a run of writes into one fill or copy ahead of the loop.

use gyre_alias::{Aliases, Location, ModRefInfo};
use gyre_cleanup::{Address, Bytes, insert_transfer};
use gyre_edit::{Edit, Editor, Expander, Part, Recipe};
use gyre_ir::Signedness::{Signed, Unsigned};
use gyre_ir::{Constant, Effects, Function, Inst, Int, Position, Type, Value};
use gyre_loopinfo::CanonicalLoop;
use gyre_scev::{Affine, Expr, Scev};
use smallvec::SmallVec;

use crate::runs::{Byte, Content, Piece, Run};
use crate::{Idiom, Refusal};

/// What the bounds of a run may cost to compute. The loop that goes would have cost more.
const BUDGET: u32 = 32;
/// With how many other accesses a run is compared.
const MOST_ACCESSES: usize = 128;

pub(crate) struct Plan {
    pub(crate) idiom: Idiom,
    recipe: Recipe,
    target: Part,
    /// The target again, for a fill.
    source: Part,
    length: Part,
}

pub(crate) fn plan(
    editor: &mut Editor,
    canonical: CanonicalLoop,
    run: &Run,
    aliases: &mut Aliases,
) -> Result<Plan, Refusal> {
    let scev = &mut editor.scev();
    if scev.may_have(canonical.id, Effects::INTERRUPT) {
        return Err(Refusal::MayStop);
    }
    aliases.reset();
    let idiom = choose(scev, canonical, run, aliases)?;
    if is_forbidden(scev.function, idiom) {
        return Err(Refusal::NoBuiltin);
    }
    let read = run.pieces.iter().filter_map(Piece::reader).map(|it| it.1);
    if run.pieces.iter().map(|it| it.to).chain(read).any(|it| scev.function.ty(it.0) != Type::PTR) {
        return Err(Refusal::AddressSpace);
    }
    let width = scev.width(run.size);
    let count = scev.counts(canonical.id).total.exact().filter(|&it| scev.width(it) <= width);
    let back_edges = scev.resize(count.ok_or(Refusal::NotCounted)?, width, Unsigned);
    let trips = scev.offset(back_edges, 1);
    let length = scev.mul(trips, run.size);
    let lowest = |scev: &mut Scev, addresses: Affine| -> Expr {
        let travelled = scev.mul(back_edges, addresses.step);
        if run.is_descending { scev.add(addresses.start, travelled) } else { addresses.start }
    };
    let (first, target) = (run.pieces[0], lowest(scev, run.target));
    let source = run.source.map(|it| lowest(scev, it));
    let at = Position::Before(scev.function.terminator(canonical.preheader));
    let mut expander = Expander::new(scev, at, BUDGET);
    // The loop always reaches its one test, so what that branches on is not poison.
    expander.rely_on(expander.scev.function.terminator(canonical.latch));
    let length = expander.integer(length)?;
    let target = expander.replacement(first.to.0, target, canonical.id)?;
    let source = match (first.content, source) {
        (Content::Copy { from, .. }, Some(source)) => {
            expander.replacement(from.0, source, canonical.id)?
        }
        _ => target.clone(),
    };
    Ok(Plan { idiom, recipe: expander.finish(), target, source, length })
}

/// The call that does what the run does, if the rest of the loop cannot tell.
fn choose(
    scev: &mut Scev,
    canonical: CanonicalLoop,
    run: &Run,
    aliases: &mut Aliases,
) -> Result<Idiom, Refusal> {
    let (function, view) = (scev.function, scev.view(canonical.id));
    let readers = || run.pieces.iter().filter_map(Piece::reader);
    // Scopes may hold for one iteration only, and a call has no type.
    let whole = |access: Inst, pointer: Value| {
        Location::of(function, access)
            .unwrap_or_else(|| Location::at(function, pointer, None))
            .in_any_iteration()
            .without_scopes()
    };
    let written: SmallVec<[Location; 2]> =
        run.pieces.iter().map(|it| whole(it.write, it.to.0)).collect();
    let read: SmallVec<[Location; 2]> =
        readers().map(|(reader, from)| whole(reader, from.0)).collect();
    let is_own =
        |inst| run.pieces.iter().any(|it| it.write == inst) || readers().any(|it| it.0 == inst);
    let others = view.insts().filter(|&it| {
        function.effects(it).intersects(Effects::READ | Effects::CLOBBER) && !is_own(it)
    });
    for (count, other) in others.enumerate() {
        let info = ModRefInfo::of(function, other);
        if count == MOST_ACCESSES
            || written.iter().any(|it| aliases.may_touch(function, &info, it))
            || read.iter().any(|it| aliases.may_write(function, &info, it))
        {
            return Err(Refusal::Touched);
        }
    }
    // Pieces that are side by side may still come from pointers to different objects.
    let mut is_of_one_object = |pointers: &mut dyn Iterator<Item = Value>| {
        let bases: SmallVec<[_; 2]> =
            pointers.map(|it| scev.pointer_base(it, canonical.id)).collect();
        bases.iter().all(|it| *it == bases[0])
    };
    if !is_of_one_object(&mut run.pieces.iter().map(|it| it.to.0))
        || !is_of_one_object(&mut readers().map(|it| it.1.0))
    {
        return Err(Refusal::Touched);
    }
    let Some(source) = run.source else { return Ok(Idiom::Memset) };
    let mut may_overlap = |strip: fn(Location) -> Location| {
        let mut overlaps = |to, from| aliases.may_overlap(function, &strip(to), &strip(from));
        written.iter().any(|&to| read.iter().any(|&from| overlaps(to, from)))
    };
    if !may_overlap(Location::without_tag) {
        return Ok(Idiom::Memcpy);
    }
    // Types show that no read sees a write of the loop, but a write may reuse what has been read.
    let reads_old_bytes = !may_overlap(|it| it) || reads_ahead(scev, run, source);
    // A load that has other users would stay, and see what the `memmove` has written.
    let is_only_copied =
        readers().all(|it| function.is_unused(it.0.value()) || function.has_one_use(it.0.value()));
    if reads_old_bytes && is_only_copied { Ok(Idiom::Memmove) } else { Err(Refusal::Overlaps) }
}

/// Whether `source` stays ahead of the run's writes, and so sees only what was there before the loop.
fn reads_ahead(scev: &mut Scev, run: &Run, source: Affine) -> bool {
    let lead = scev.sub(source.start, run.target.start);
    let [lead, size] = [lead, run.size].map(|it| scev.as_constant(it)?.to_i128(Signed));
    let Some(lead) = lead else { return false };
    let lead = if run.is_descending { -lead } else { lead };
    if run.pieces.len() == 1 { lead > 0 } else { size.is_some_and(|size| lead >= size) }
}

/// Whether the call could come back to this function, or has been ruled out.
fn is_forbidden(function: &Function, idiom: Idiom) -> bool {
    const FAMILY: [&[u8]; 7] =
        [b"memset", b"memcpy", b"memmove", b"mempcpy", b"memclr", b"bzero", b"bcopy"];
    let name = function.global().name().as_bytes().unwrap_or_default();
    // Libraries implement each as `__memcpy_sse2`, `__aeabi_memclr4` and the like.
    let is_member = |word: &[u8]| FAMILY.iter().any(|it| word.starts_with(it));
    let is_library = if name.starts_with(b"__") {
        name.split(|&it| it == b'_').any(is_member)
    } else {
        FAMILY.contains(&name)
    };
    let has = |key: &str| function.attributes().string(key.as_bytes()).is_some();
    is_library || has("no-builtins") || has(&format!("no-builtin-{}", idiom.name()))
}

pub(crate) fn apply(editor: &mut Editor, canonical: CanonicalLoop, run: &Run, plan: &Plan) {
    let [target, source, length] =
        editor.expand(&plan.recipe, [&plan.target, &plan.source, &plan.length]);
    let (first, at) =
        (run.pieces[0], Position::Before(editor.function().terminator(canonical.preheader)));
    let bytes = match first.content {
        Content::Fill(Byte::Constant(byte)) => {
            Bytes::Fill(editor.constant(Constant::int(Int::new(8, byte.into()))))
        }
        Content::Fill(Byte::Invariant(byte)) => Bytes::Fill(byte),
        Content::Copy { from, .. } if plan.idiom == Idiom::Memcpy => {
            Bytes::Copy(Address(source, from.1))
        }
        Content::Copy { from, .. } => Bytes::Move(Address(source, from.1)),
    };
    let call = insert_transfer(editor, at, Address(target, first.to.1), bytes, length);
    editor.set_location(call, editor.function().location(first.write));
    for piece in &run.pieces {
        let operands = SmallVec::<[Value; 5]>::from_slice(editor.function().operands(piece.write));
        editor.erase(piece.write);
        for operand in operands {
            editor.erase_if_dead(operand);
        }
    }
}

impl Piece {
    fn reader(&self) -> Option<(Inst, Address)> {
        if let Content::Copy { reader, from } = self.content { Some((reader, from)) } else { None }
    }
}
