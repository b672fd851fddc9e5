//! `dse`: removes the stores, fills and copies that nothing can read, and shortens the others.
//!
//! ```text
//!   store 1, p                       br c, a, b
//!   br c, a, b              =>   a:  store 2, p
//! a: store 2, p                  b:  lifetime.end p
//! b: lifetime.end p
//! ```
//!
//! A write is dead if every path from it overwrites its bytes, or ends their object, before anything
//! may read them. The caller may read whatever it can see once the function returns, unwinds, ends
//! the program or runs forever. Volatile and atomic writes stay.

mod overwritten;
mod search;

use std::ops::Range;

use gyre_alias::{Transfer, TransferSource};
use gyre_cleanup::{Address, Bytes, insert_offset, insert_transfer};
use gyre_edit::{Edit, Editor};
use gyre_ir::{Align, Attribute, Constant, Inst, Int, Intrinsic, Op, Position, Value};
use gyre_memory_ssa::MemorySsa;
use gyre_pass::{Context, FunctionPass, Statistic};
use smallvec::SmallVec;

use search::Fate;

const NAME: &str = "dse";
static REMOVED: Statistic = Statistic { pass: NAME, description: "Writes removed" };
static SHORTENED: Statistic = Statistic { pass: NAME, description: "Fills and copies shortened" };

/// A fill or copy is cut at multiples of this, or of its alignment if that is less, so that it stays cheap.
const GRAIN: u64 = 16;

/// The pass.
pub struct Dse;

#[derive(Default)]
struct Buffers {
    memory: MemorySsa,
    writes: Vec<Inst>,
}

impl FunctionPass for Dse {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        let function = editor.function();
        // The frame of a coroutine outlives its returns.
        if function.has(Attribute::PresplitCoroutine) {
            return;
        }
        let Buffers { memory, writes } = context.buffers();
        memory.reset();
        for block in editor.dominators().preorder(function.entry()) {
            writes.extend(function.insts(block).filter(|&inst| match function.op(inst) {
                Op::Store(access) => access.is_simple(),
                Op::Call(_) => Transfer::of(function, inst).is_some(),
                _ => false,
            }));
        }
        let (mut removed, mut shortened) = (0, 0);
        // From the last to the first, since a dead copy may be all that reads an earlier write.
        while let Some(write) = writes.pop() {
            match search::fate(editor, memory, write) {
                Fate::Dead => {
                    erase(editor, write);
                    removed += 1;
                }
                Fate::Needed(Some(bytes)) if shorten(editor, write, &bytes).is_some() => {
                    memory.note_new_def();
                    shortened += 1;
                }
                Fate::Needed(_) => {}
            }
        }
        context.count(&REMOVED, removed);
        context.count(&SHORTENED, shortened);
    }
}

fn erase(editor: &mut Editor, write: Inst) {
    let operands = SmallVec::<[Value; 5]>::from_slice(editor.function().operands(write));
    editor.erase(write);
    for operand in operands {
        editor.erase_if_dead(operand);
    }
}

/// Makes a fill or copy write little more than the `needed` ones of its bytes.
fn shorten(editor: &mut Editor, write: Inst, needed: &Range<u64>) -> Option<()> {
    let (function, at) = (editor.function(), Position::Before(write));
    let transfer = Transfer::of(function, write)?;
    let (size, align, source_align) =
        (transfer.size?, transfer.target_align(function), transfer.source_align(function));
    let grain = align.bytes().min(GRAIN);
    let (start, end) =
        (needed.start - needed.start % grain, needed.end.next_multiple_of(grain).min(size));
    if end - start == size {
        return None;
    }
    let (width, may_overlap) = (
        function.ty(transfer.length).int_width()?,
        function.intrinsic(write) == Some(Intrinsic::MemMove),
    );
    let mut further = |pointer, align: Align| {
        Address(insert_offset(editor, at, pointer, start as i64), align.at(start))
    };
    let target = further(transfer.target, align);
    let bytes = match transfer.source {
        TransferSource::Byte(byte) => Bytes::Fill(byte),
        TransferSource::Memory(source) if may_overlap => Bytes::Move(further(source, source_align)),
        TransferSource::Memory(source) => Bytes::Copy(further(source, source_align)),
    };
    let length = editor.constant(Constant::int(Int::new(width, end - start)));
    insert_transfer(editor, at, target, bytes, length);
    editor.erase(write);
    Some(())
}
