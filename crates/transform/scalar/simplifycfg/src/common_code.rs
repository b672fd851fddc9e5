//! Hoists what both sides of a branch begin with, and sinks what all ways into a block end with.
//!
//! ```text
//!   a:    store x, p;  br join              join: v = phi [x, a], [y, b]
//!   b:    store y, p;  br join        =>          store v, p
//! ```

use gyre_edit::Edit;
use gyre_fold::strip_offsets;
use gyre_ir::{
    Attribute, Block, Def, Effects, Function, Inst, Intrinsic, Op, Position, TailKind, Type, Value,
};
use gyre_pass::Statistic;
use smallvec::SmallVec;

use crate::NAME;
use crate::debug::merge_locations;
use crate::selects::insts_before;
use crate::speculation::is_arm;
use crate::sweep::Sweeper;

static HOISTED: Statistic = Statistic { pass: NAME, description: "Common instructions hoisted" };
static SUNK: Statistic = Statistic { pass: NAME, description: "Common instructions sunk" };

/// The last instruction of each way into a block, if one instruction there can stand for them.
struct Twins {
    insts: SmallVec<[Inst; 4]>,
    /// The operand in which they differ.
    varying: Option<usize>,
    /// The phi that merges their results, and is their only user.
    phi: Option<Inst>,
}

impl Sweeper<'_, '_, '_> {
    pub(crate) fn hoist_common_code(&mut self, head: Block) -> bool {
        let function = self.edit.function();
        let &[yes, no] = function.successors(head) else { return false };
        if !is_arm(function, yes) || !is_arm(function, no) {
            return false;
        }
        let at = Position::Before(function.terminator(head));
        let mut pair = [yes, no].map(|it| function.first_non_phi(it));
        let mut count = 0;
        while let (function, [kept, twin]) = (self.edit.function(), pair)
            && is_alike(function, kept, twin)
            && function.operands(kept) == function.operands(twin)
            && can_merge(function, kept)
        {
            pair = pair.map(|it| next_inst(function, it));
            self.edit.keep_common_promises(kept, twin);
            merge_locations(self.edit, kept, twin);
            self.edit.move_inst(kept, at);
            self.edit.replace(twin, kept.value());
            count += 1;
        }
        if count > 0 {
            self.work.queue(yes);
            self.work.queue(no);
            self.context.count(&HOISTED, count);
        }
        count > 0
    }

    pub(crate) fn sink_common_code(&mut self, join: Block) -> bool {
        let function = self.edit.function();
        let only_jumps = |it| function.op(function.terminator(it)) == Op::Jump;
        if function.edges_into(join).len() < 2
            || !function.predecessors(join).all(only_jumps)
            || self.work.is_header(function, join)
        {
            return false;
        }
        let (mut count, is_choice) =
            (0, self.options.speculates && is_choice_of_loads(function, join));
        while let Some(twins) = Twins::before(self.edit.function(), join, is_choice)
            && !self.work.postpones(join)
        {
            self.sink(join, &twins);
            count += 1;
        }
        if count > 0 {
            let function = self.edit.function();
            for source in function.predecessors(join) {
                self.work.changed(function, source);
            }
            self.context.count(&SUNK, count);
        }
        count > 0
    }

    fn sink(&mut self, join: Block, twins: &Twins) {
        let (function, first) = (self.edit.function(), twins.insts[0]);
        let mut operands = SmallVec::<[Value; 4]>::from_slice(function.operands(first));
        if let Some(index) = twins.varying {
            let inputs: SmallVec<[Value; 4]> =
                twins.insts.iter().map(|&it| function.operands(it)[index]).collect();
            let (ty, mut inputs) = (function.ty(inputs[0]), inputs.into_iter());
            operands[index] = self
                .edit
                .insert_phi(join, ty, |_| inputs.next().expect("one for each edge"))
                .value();
        }
        let at = self.edit.function().insertion_point(join).expect("a jump leads to no pad");
        let merged = self.edit.insert_copy(at, first, &operands);
        self.edit.name_after(merged.value(), self.edit.function().name(first.value()), "");
        for &twin in &twins.insts[1..] {
            self.edit.keep_common_promises(merged, twin);
            merge_locations(self.edit, merged, twin);
        }
        if let Some(phi) = twins.phi {
            self.edit.replace(phi, merged.value());
        }
        self.edit.erase_all(&twins.insts);
    }
}

impl Twins {
    /// With `is_choice`, they may also be loads from different addresses, or different offsets.
    fn before(function: &Function, join: Block, is_choice: bool) -> Option<Self> {
        let last = |block| insts_before(function, function.terminator(block)).next();
        let first = last(function.edges_into(join)[0].from)?;
        let alike = |block| last(block).filter(|&it| is_alike(function, first, it));
        let insts: SmallVec<[Inst; 4]> =
            function.predecessors(join).map(alike).collect::<Option<_>>()?;
        let phi = function.users(first.value()).next();
        let is_merged = match phi {
            None => insts.iter().all(|it| function.is_unused(it.value())),
            Some(phi) => {
                let feeds = |(it, &input): (&Inst, &Value)| {
                    input == it.value() && function.has_one_use(input)
                };
                function.is_phi(phi)
                    && function.block_of(phi) == join
                    && insts.iter().zip(function.operands(phi)).all(feeds)
            }
        };
        let operands = function.operands(first);
        let differs = |&index: &usize| {
            insts.iter().any(|&it| function.operands(it)[index] != operands[index])
        };
        let mut differing = (0..operands.len()).filter(differs);
        let (varying, is_one_at_most) = (differing.next(), differing.next().is_none());
        let may_vary = |index| {
            insts.iter().all(|&it| {
                function.ty(function.operands(it)[index]) == function.ty(operands[index])
                    && can_vary(function, it, index, is_choice)
            })
        };
        let can_sink = is_merged
            && is_one_at_most
            && can_merge(function, first)
            && varying.is_none_or(may_vary);
        can_sink.then_some(Self { insts, varying, phi })
    }
}

/// Whether `join` ends a diamond whose arms only load, as in `node = less ? node->left : node->right`.
///
/// One load from a chosen address leaves those arms empty, and so the branch becomes a select.
fn is_choice_of_loads(function: &Function, join: Block) -> bool {
    let &[first, second] = function.edges_into(join) else { return false };
    let head = |arm| is_arm(function, arm).then(|| function.edges_into(arm)[0].from);
    let only_loads = |arm| {
        let mut ops = insts_before(function, function.terminator(arm)).map(|it| function.op(it));
        matches!(ops.next(), Some(Op::Load(_)))
            && matches!(ops.next(), None | Some(Op::GetElementPtr(_)))
            && ops.next().is_none()
    };
    only_loads(first.from)
        && only_loads(second.from)
        && head(first.from).is_some_and(|it| {
            Some(it) == head(second.from) && function.op(function.terminator(it)) == Op::Branch
        })
}

fn next_inst(function: &Function, inst: Inst) -> Inst {
    let mut rest = std::iter::successors(function.next_inst(inst), |&it| function.next_inst(it));
    rest.find(|&it| !function.op(it).is_debug()).expect("a block ends with a terminator")
}

fn is_alike(function: &Function, first: Inst, second: Inst) -> bool {
    function.op(first) == function.op(second)
        && function.ty(first.value()) == function.ty(second.value())
        && function.operands(first).len() == function.operands(second).len()
}

/// Whether one instruction in another block may stand for `inst` and its like.
fn can_merge(function: &Function, inst: Inst) -> bool {
    let op = function.op(inst);
    if op.is_terminator() || op.is_pad() || matches!(op, Op::Phi | Op::Alloca { .. }) {
        return false;
    }
    function.as_call(inst).is_none_or(|call| {
        use Intrinsic::{Deoptimize, PseudoProbe, Unknown};
        !function.effects(inst).contains(Effects::CONVERGENT)
            && !matches!(call.intrinsic(), Some(Deoptimize | PseudoProbe | Unknown))
            && call.site.tail != Some(TailKind::MustTail)
            && call.site.bundles.is_empty()
            && !call.has(Attribute::NoMerge)
            && !call.has(Attribute::ReturnsTwice)
            && function.ty(inst.value()) != Type::TOKEN
    })
}

/// Whether a phi may stand for an operand of `inst`, and leave it as fast as it was.
fn can_vary(function: &Function, inst: Inst, index: usize, is_choice: bool) -> bool {
    let operand = function.operands(inst)[index];
    let is_constant = function.as_constant(operand).is_some();
    // A phi of addresses would keep their slots in memory.
    let base = strip_offsets(function, operand).map_or(operand, |it| it.base);
    if matches!(function.as_op(base), Some((Op::Alloca { .. }, _)))
        || function.ty(operand) == Type::TOKEN
        || matches!(function.def(operand), Def::Argument(it) if function.argument_attributes(it).has(Attribute::SwiftError))
    {
        return false;
    }
    match function.op(inst) {
        Op::Binary(op) => !(op.is_division() && index == 1 && is_constant),
        Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg | Op::Select => true,
        Op::GetElementPtr(_) => index == 0 || !is_constant || is_choice && index == 1,
        Op::Load(access) => is_choice && access.is_simple() && !is_constant,
        Op::Store(_) => index == 0,
        Op::Call(_) => function.as_call(inst).is_some_and(|call| {
            index > 0
                && call.direct_callee().is_some()
                && call.intrinsic().is_none()
                && !call.argument_has(index - 1, Attribute::SwiftError)
        }),
        _ => false,
    }
}
