//! Splits a loop into two that share its iterations.
//!
//! ```text
//!   preheader --(not enters)--+
//!       |                     |
//!    [front]  length times    |
//!       |                     |
//!       +--------------->  [back]  the original
//!       |                     |
//!       +-(not continues)-> exit
//! ```
//!
//! The front is a copy in which one counted exit is replaced by a trip counter at the latch. It
//! keeps the other exits.

use gyre_edit::{Copies, CopyEntry, CopyPlan, Edit, Editor, Reshape, Scope};
use gyre_ir::hash::Map;
use gyre_ir::{
    BinaryOp, Block, Constant, Edge, Flags, Inst, Int, IntPredicate, MdKind, Op, Position, Type,
    Value,
};
use gyre_loopinfo::Loop;

use crate::chain::{edges_between, redirect_all};
use crate::{CopyableLoop, ExitWeights};

/// A condition to branch on.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    /// The condition.
    pub condition: Value,
    /// How likely it is to hold, if there is a profile.
    pub weights: Option<ExitWeights>,
}

/// How the front counts its iterations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TripCounter {
    /// From the length to zero.
    Down,
    /// From this number. Adding the length to it must not wrap.
    UpFrom(u32),
}

/// Where to split. The values must be available in the preheader, and never poison.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// The edge that the counted exit takes on each of the front's iterations.
    pub stay: Edge,
    /// Whether the front runs at all.
    pub enters: Guard,
    /// How many iterations it then runs. Zero stands for two to the power of its width.
    pub length: Value,
    /// How it counts them.
    pub trip_counter: TripCounter,
    /// If the counted exit is the latch: whether any iteration is left after the front, and the way
    /// out that its last one takes if not.
    pub continues: Option<(Guard, Edge)>,
    /// Added to the names in the front.
    pub suffix: &'a str,
}

/// The loops after a split. One that cannot be reached or cannot repeat is gone.
#[derive(Clone, Copy, Debug)]
pub struct Halves {
    /// The copy, whose latch tests the trip counter.
    pub front: Option<Loop>,
    /// The original.
    pub back: Option<Loop>,
}

/// Splits a loop. `adjust` may change instructions of the front, given what stands for each original.
pub fn split(
    editor: &mut Editor,
    copyable: &CopyableLoop,
    at: Split,
    adjust: impl FnOnce(&mut Reshape, &Copies),
) -> Halves {
    let view = editor.view(copyable.id);
    let (blocks, metadata) = (view.ordered_blocks(), view.metadata());
    let weights = ExitWeights::of(view.function, at.stay);
    let front = editor.reshape(Scope::Loop(copyable.id), |reshape| {
        let copies = reshape.copy_blocks(CopyPlan {
            blocks: &blocks,
            entry: CopyEntry::Loop,
            known_edge: &|block| Some(at.stay).filter(|stay| stay.from == block),
            suffix: at.suffix,
            before: Some(copyable.header),
        });
        let (front, preheader) = (copies.entry(), copyable.preheader);
        let wiring = Wiring::new(reshape, copyable, &copies, at);
        wiring.guard(reshape);
        let (latch, after) = wiring.count(reshape);
        wiring.go_on(reshape, after);
        reshape.set_attachment(reshape.function().terminator(latch), MdKind::Loop, metadata);
        if let Some(weights) = weights {
            weights.apply(reshape, Edge::new(latch, 0));
        }
        adjust(reshape, &copies);
        for block in [preheader, after] {
            if let Some(it) = reshape.function().constant_edge(block) {
                reshape.fold_to(it);
            }
        }
        reshape.sweep(copies);
        reshape.merge_into_predecessor(latch);
        front
    });
    let loops = editor.loops();
    Halves { front: loops.headed_by(front), back: Some(copyable.id).filter(|&id| loops.exists(id)) }
}

/// Connects the front, which has just been copied, with the preheader and the original.
struct Wiring<'a> {
    copyable: &'a CopyableLoop,
    copies: &'a Copies,
    at: Split<'a>,
    /// For each phi of either header, its first value and its value after an iteration of the front.
    inputs: Map<Inst, (Value, Value)>,
}

impl<'a> Wiring<'a> {
    fn new(
        reshape: &Reshape,
        copyable: &'a CopyableLoop,
        copies: &'a Copies,
        at: Split<'a>,
    ) -> Self {
        let function = reshape.function();
        let pairs = function.phis(copyable.header).zip(function.phis(copies.entry()));
        let inputs = pairs.flat_map(|(phi, copy)| {
            let next = copies.value(function.phi_input(phi, copyable.back_edge));
            [phi, copy].map(|key| (key, (function.phi_input(phi, copyable.entering), next)))
        });
        Self { copyable, copies, at, inputs: inputs.collect() }
    }

    fn guard(&self, reshape: &mut Reshape) {
        let preheader = self.copyable.preheader;
        reshape.terminate(preheader, Op::Branch, &[self.at.enters.condition]);
        for header in [self.copies.entry(), self.copyable.header] {
            reshape.add_edge(preheader, header, |_, phi| self.inputs[&phi].0);
        }
        self.at.enters.weigh(reshape, preheader);
    }

    /// Gives the front a new latch. Returns that, and the empty block to which it leaves.
    fn count(&self, reshape: &mut Reshape) -> (Block, Block) {
        let (header, front) = (self.copyable.header, self.copies.entry());
        let latch = reshape.new_block(Some(header), front, ".count");
        let after = reshape.new_block(Some(header), front, ".end");
        let back_edges =
            edges_between(reshape.function(), self.copies.block(self.copyable.latch), front);
        redirect_all(reshape, &back_edges, latch);
        if let Some(edge) = back_edges.first() {
            reshape.set_attachment(reshape.function().terminator(edge.from), MdKind::Loop, None);
        }
        let (next, more) = self.trip_counter(reshape, latch);
        reshape.terminate(latch, Op::Branch, &[more]);
        reshape.add_edge(latch, front, |_, phi| self.inputs.get(&phi).map_or(next, |it| it.1));
        reshape.add_edge(latch, after, |_, _| unreachable!("the new block has no phis"));
        (latch, after)
    }

    /// Returns the trip counter's next value, and whether the front then goes on.
    fn trip_counter(&self, reshape: &mut Reshape, latch: Block) -> (Value, Value) {
        let (length, add) = (self.at.length, Op::Binary(BinaryOp::Add));
        let ty = reshape.function().ty(length);
        let width = ty.int_width().expect("a length is an integer");
        let mut int = |value| reshape.constant(Constant::int(Int::from_i64(width, value)));
        let (start, step, goes_on, end, names) = match self.at.trip_counter {
            TripCounter::Down => (length, int(-1), IntPredicate::Ne, int(0), ["left", "left.next"]),
            TripCounter::UpFrom(start) => {
                let (start, step) = (int(start.into()), int(1));
                let at = Position::Before(reshape.function().terminator(self.copyable.preheader));
                let end = reshape.insert(at, add, Flags::empty(), ty, &[length, start]).value();
                (start, step, IntPredicate::Ult, end, ["tally", "tally.next"])
            }
        };
        let trip_counter = reshape.insert_phi(self.copies.entry(), ty, |_| start).value();
        reshape.set_name(trip_counter, names[0]);
        let next = self.append(reshape, latch, add, ty, [trip_counter, step]);
        reshape.set_name(next, names[1]);
        let more = self.append(reshape, latch, Op::ICmp(goes_on), Type::I1, [next, end]);
        reshape.set_name(more, "more");
        (next, more)
    }

    /// Adds part of the trip counter, at the location of the test that it replaces.
    fn append(
        &self,
        reshape: &mut Reshape,
        to: Block,
        op: Op,
        ty: Type,
        args: [Value; 2],
    ) -> Value {
        let location =
            reshape.function().location(reshape.function().terminator(self.at.stay.from));
        let inst = reshape.insert(Position::End(to), op, Flags::empty(), ty, &args);
        reshape.set_location(inst, location);
        inst.value()
    }

    fn go_on(&self, reshape: &mut Reshape, after: Block) {
        match self.at.continues {
            Some((guard, _)) => reshape.terminate(after, Op::Branch, &[guard.condition]),
            None => reshape.terminate(after, Op::Jump, &[]),
        };
        reshape.add_edge(after, self.copyable.header, |_, phi| self.inputs[&phi].1);
        if let Some((guard, leave)) = self.at.continues {
            reshape.add_edge(after, reshape.function().target(leave), |function, phi| {
                self.copies.value(function.phi_input(phi, leave))
            });
            guard.weigh(reshape, after);
        }
    }
}

impl Guard {
    fn weigh(self, reshape: &mut Reshape, block: Block) {
        if let Some(weights) = self.weights {
            weights.apply(reshape, Edge::new(block, 0));
        }
    }
}
