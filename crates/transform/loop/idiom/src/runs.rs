//! Finds the writes of a loop that together cover a run of memory with no gap.

use gyre_alias::{Transfer, TransferSource};
use gyre_cleanup::Address;
use gyre_edit::{Edit, Editor};
use gyre_ir::Signedness::Unsigned;
use gyre_ir::{ConstantKind, Function, Inst, Op, Type, Value};
use gyre_loopinfo::{CanonicalLoop, LoopView};
use gyre_scev::{Affine, Expr, Scev};
use smallvec::{SmallVec, smallvec};

/// A loop with more writes that fill or copy is left alone.
const MOST_PIECES: usize = 32;

/// What a write puts in its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Byte {
    Constant(u8),
    /// An `i8` from before the loop.
    Invariant(Value),
}

#[derive(Clone, Copy)]
pub(crate) enum Content {
    Fill(Byte),
    /// What `reader`, a load or the write itself, finds at an address.
    Copy {
        reader: Inst,
        from: Address,
    },
}

/// One write, on every iteration.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) write: Inst,
    pub(crate) to: Address,
    pub(crate) content: Content,
    size: Size,
}

#[derive(Clone, Copy)]
enum Size {
    Constant(u64),
    Invariant(Value),
}

/// Writes that lie side by side, and on each iteration move on by as much as they cover.
pub(crate) struct Run {
    /// The writes, in the order of their addresses.
    pub(crate) pieces: SmallVec<[Piece; 2]>,
    /// The addresses of the first piece.
    pub(crate) target: Affine,
    /// The addresses that the first piece copies from.
    pub(crate) source: Option<Affine>,
    /// The bytes of one iteration.
    pub(crate) size: Expr,
    pub(crate) is_descending: bool,
}

pub(crate) fn find(editor: &mut Editor, canonical: CanonicalLoop) -> SmallVec<[Run; 1]> {
    let (function, view) = (editor.function(), editor.view(canonical.id));
    let always = editor.dominators().ancestors(canonical.latch).take_while(|&it| view.contains(it));
    let insts = always.flat_map(|block| function.insts(block));
    let pieces: SmallVec<[Piece; 4]> =
        insts.filter_map(|it| piece(view, it)).take(MOST_PIECES + 1).collect();
    if pieces.is_empty() || pieces.len() > MOST_PIECES {
        return SmallVec::new();
    }
    let scev = &mut editor.scev();
    let mut parts: SmallVec<[Run; 1]> =
        pieces.into_iter().filter_map(|it| Run::of(scev, canonical, it)).collect();
    let mut runs = SmallVec::new();
    while let Some(mut run) = parts.pop() {
        while !run.is_dense(scev)
            && let Some(index) = parts.iter().position(|it| run.absorb(scev, it))
        {
            parts.remove(index);
        }
        if run.is_dense(scev) {
            runs.insert(0, run);
        }
    }
    runs
}

fn piece(view: LoopView, write: Inst) -> Option<Piece> {
    let function = view.function;
    let piece = match (function.op(write), function.operands(write)) {
        (Op::Store(access), &[value, pointer]) if access.is_simple() => {
            let content = stored(view, value)?;
            let size = Size::Constant(dense_size(function, function.ty(value))?);
            Piece { write, to: Address(pointer, function.alignment(write)?), content, size }
        }
        (Op::Call(_), _) => {
            let transfer =
                Transfer::of(function, write).filter(|it| view.is_invariant(it.length))?;
            let content = match transfer.source {
                TransferSource::Byte(byte) => Content::Fill(repeated_byte(view, byte)?),
                TransferSource::Memory(from) => Content::Copy {
                    reader: write,
                    from: Address(from, transfer.source_align(function)),
                },
            };
            let size = transfer.size.map_or(Size::Invariant(transfer.length), Size::Constant);
            Piece {
                write,
                to: Address(transfer.target, transfer.target_align(function)),
                content,
                size,
            }
        }
        _ => return None,
    };
    // A store that is to bypass the cache says so in metadata of its own.
    let mut kinds =
        function.attachments(write).iter().map(|it| function.module().md_kind_name(it.kind));
    (!view.is_invariant(piece.to.0) && !kinds.any(|it| it == b"nontemporal")).then_some(piece)
}

fn stored(view: LoopView, value: Value) -> Option<Content> {
    let function = view.function;
    if view.is_invariant(value) {
        return repeated_byte(view, value).map(Content::Fill);
    }
    let reader = function
        .as_inst(value)
        .filter(|&it| matches!(function.op(it), Op::Load(access) if access.is_simple()))?;
    Some(Content::Copy {
        reader,
        from: Address(function.operands(reader)[0], function.alignment(reader)?),
    })
}

/// The bytes of a scalar or vector that has no padding, and no pointer that a collector may move.
fn dense_size(function: &Function, ty: Type) -> Option<u64> {
    let (layout, scalar) = (function.module().layout()?, function.types().scalar(ty));
    let is_plain = scalar.is_int()
        || scalar.is_float()
        || scalar.address_space().is_some_and(|it| layout.is_integral(it));
    layout.store_size(ty).filter(|&size| is_plain && layout.size_in_bits(ty) == Some(8 * size))
}

/// The byte of which `value` is made.
fn repeated_byte(view: LoopView, value: Value) -> Option<Byte> {
    let Some(constant) = view.function.as_constant(value) else {
        return (view.function.ty(value) == Type::I8 && view.is_invariant(value))
            .then_some(Byte::Invariant(value));
    };
    match &constant.kind {
        ConstantKind::Zero => Some(Byte::Constant(0)),
        ConstantKind::Int(bits) | ConstantKind::Float(bits) if bits.width() % 8 == 0 => {
            let byte = |at| bits.shr(at, Unsigned).resize(8, Unsigned);
            let is_repeated =
                bits.width() <= 128 && (8..bits.width()).step_by(8).all(|at| byte(at) == byte(0));
            byte(0).to_u64().filter(|_| is_repeated).map(|it| Byte::Constant(it as u8))
        }
        _ => None,
    }
}

impl Run {
    fn of(scev: &mut Scev, canonical: CanonicalLoop, piece: Piece) -> Option<Self> {
        let mut addresses = |pointer| {
            let expr = scev.expr_in(pointer, canonical.header)?;
            scev.as_affine(expr, canonical.id)
        };
        let target = addresses(piece.to.0)?;
        let source = match piece.content {
            Content::Fill(_) => None,
            Content::Copy { from, .. } => {
                Some(addresses(from.0).filter(|it| it.step == target.step)?)
            }
        };
        let size = match piece.size {
            Size::Constant(size) => scev
                .constant_like(target.step, i32::try_from(size).ok().filter(|&it| it > 0)?.into()),
            Size::Invariant(length) => {
                scev.expr_in(length, canonical.header).filter(|&it| it == target.step)?
            }
        };
        let is_descending = scev.as_constant(target.step).is_some_and(|it| it.is_negative());
        Some(Self { pieces: smallvec![piece], target, source, size, is_descending })
    }

    fn is_dense(&self, scev: &mut Scev) -> bool {
        self.size == if self.is_descending { scev.neg(self.target.step) } else { self.target.step }
    }

    /// Takes in `other`, if it lies just before or after, and does the same.
    fn absorb(&mut self, scev: &mut Scev, other: &Self) -> bool {
        if self.target.step != other.target.step {
            return false;
        } else if self.is_followed_by(scev, other) {
            self.pieces.extend_from_slice(&other.pieces);
        } else if other.is_followed_by(scev, self) {
            self.pieces.insert_from_slice(0, &other.pieces);
            (self.target, self.source) = (other.target, other.source);
        } else {
            return false;
        }
        self.size = scev.add(self.size, other.size);
        true
    }

    fn is_followed_by(&self, scev: &mut Scev, next: &Self) -> bool {
        let mut adjoins = |own: Affine, next: Affine| scev.add(own.start, self.size) == next.start;
        adjoins(self.target, next.target)
            && match (self.pieces[0].content, next.pieces[0].content) {
                (Content::Fill(own), Content::Fill(next)) => own == next,
                _ => self.source.zip(next.source).is_some_and(|(own, next)| adjoins(own, next)),
            }
    }
}
