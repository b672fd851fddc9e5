//! Removes the code that cannot run: what nothing leads to, what follows a dead end, and the paths
//! that lead only to `unreachable`.

use gyre_edit::Edit;
use gyre_ir::{
    Attribute, Block, ConstantKind, Edge, Effects, Function, Inst, Intrinsic, Op, Position,
    TailKind, Type, Value,
};
use gyre_pass::Statistic;
use smallvec::SmallVec;

use crate::NAME;
use crate::emit::condition;
use crate::selects::insts_before;
use crate::sweep::Sweeper;

static CUT: Statistic = Statistic { pass: NAME, description: "Unreachable paths cut" };

/// Whether `block` has nothing but `unreachable` after its phis.
pub(crate) fn is_unreachable(function: &Function, block: Block) -> bool {
    function.op(function.terminator(block)) == Op::Unreachable
        && function.first_non_phi(block) == function.terminator(block)
}

impl Sweeper<'_, '_, '_> {
    /// Empties the released blocks that nothing leads to any more, and queues the others.
    pub(crate) fn remove_dead_blocks(&mut self) {
        while let Some(block) = self.work.released.pop() {
            let function = self.edit.function();
            if !function.has_block(block) {
                continue;
            } else if !self.work.is_dead(function, block) {
                self.work.changed(function, block);
            } else if function
                .first_inst(block)
                .is_some_and(|it| function.op(it) != Op::Unreachable)
            {
                self.truncate(block, function.first_inst(block));
            }
        }
    }

    /// Puts `unreachable` in place of `first` and all after it.
    fn truncate(&mut self, block: Block, first: Option<Inst>) {
        let function = self.edit.function();
        let rest = std::iter::successors(first, |&it| function.next_inst(it));
        let rest: SmallVec<[Inst; 16]> =
            rest.filter(|&it| it != function.terminator(block)).collect();
        self.work.release_successors(function, block);
        self.edit.terminate(block, Op::Unreachable, &[]);
        self.edit.erase_all(&rest);
    }

    /// Ends `block` at the first instruction that control cannot get past.
    pub(crate) fn cut_at_dead_end(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let Some(first) = function.insts(block).find_map(|it| dead_code_at(function, it)) else {
            return false;
        };
        self.truncate(block, Some(first));
        self.context.count(&CUT, 1);
        true
    }

    /// For a block that ends in `unreachable`: erases what always gets there, then the ways into it.
    pub(crate) fn avoid_unreachable(&mut self, block: Block) -> bool {
        let function = self.edit.function();
        let always_passes = |&it: &Inst| {
            !function.op(it).is_pad()
                && !function.effects(it).intersects(Effects::INTERRUPT)
                && function.ty(it.value()) != Type::TOKEN
        };
        let doomed: SmallVec<[Inst; 8]> =
            insts_before(function, function.terminator(block)).take_while(always_passes).collect();
        self.edit.erase_all(&doomed);
        let function = self.edit.function();
        if !is_unreachable(function, block) {
            return false;
        }
        for edge in SmallVec::<[Edge; 4]>::from_slice(function.edges_into(block)) {
            self.avoid_edge(edge, block);
        }
        self.remove_dead_blocks();
        false
    }

    fn avoid_edge(&mut self, edge: Edge, target: Block) {
        let (function, source) = (self.edit.function(), edge.from);
        match (function.op(function.terminator(source)), function.successors(source)) {
            (Op::Jump, &[only]) if only == target => {
                _ = self.terminate(source, Op::Unreachable, &[], &[])
            }
            (Op::Branch, &[yes, no]) if yes != no => {
                let other = Edge::new(source, usize::from(yes == target));
                self.assume_taken(other);
                self.fold_to(other);
            }
            // The switch's own visit removes all such cases at once.
            (Op::Switch, _) if edge.index > 0 || !self.work.is_first_sweep => {
                return self.work.queue(source);
            }
            _ => return,
        }
        self.work.changed(self.edit.function(), source);
        self.context.count(&CUT, 1);
    }

    /// Keeps the fact that `edge` is taken, if it is a comparison of a value that has other uses.
    fn assume_taken(&mut self, edge: Edge) {
        let function = self.edit.function();
        let mut fact = condition(function, edge.from);
        let Some((Op::ICmp(predicate), &[left, right])) = function.as_op(fact) else { return };
        let is_shared = |it| function.as_constant(it).is_some() || !function.has_one_use(it);
        if !is_shared(left) || !is_shared(right) {
            return;
        }
        let at = Position::Before(function.terminator(edge.from));
        if edge.index == 1 {
            fact = self.emit(edge.from, Op::ICmp(predicate.inverse()), Type::I1, &[left, right]);
        }
        if self.edit.function().as_constant(fact).is_none() {
            self.edit.insert_intrinsic(at, Intrinsic::Assume, &[], Type::VOID, &[fact]);
        }
    }
}

/// Where the dead code starts, if `inst` is undefined behaviour or never returns.
#[inline]
fn dead_code_at(function: &Function, inst: Inst) -> Option<Inst> {
    match (function.op(inst), function.operands(inst)) {
        (Op::Store(access), &[_, address]) if !access.volatile => {
            is_invalid(function, address).then_some(inst)
        }
        (Op::Call(_), _) => dead_code_at_call(function, inst),
        _ => None,
    }
}

fn dead_code_at_call(function: &Function, inst: Inst) -> Option<Inst> {
    let call = function.as_call(inst)?;
    let is_false = |&it: &Value| {
        function
            .as_constant(it)
            .is_some_and(|it| it.is_undefined() || it.as_int().is_some_and(|it| it.is_zero()))
    };
    let is_undefined = match call.intrinsic() {
        Some(Intrinsic::Assume) => call.arguments().first().is_some_and(is_false),
        // It must be followed by its `ret`.
        Some(Intrinsic::Deoptimize) => return None,
        _ => is_invalid(function, call.callee()),
    };
    if is_undefined {
        return Some(inst);
    } else if !call.has(Attribute::NoReturn) || call.site.tail == Some(TailKind::MustTail) {
        return None;
    }
    let end = function.terminator(function.block_of(inst));
    let is_cut =
        function.op(end) == Op::Unreachable && insts_before(function, end).next() == Some(inst);
    function.next_inst(inst).filter(|_| !is_cut)
}

/// Whether storing to `address`, or calling it, is undefined behaviour.
fn is_invalid(function: &Function, address: Value) -> bool {
    function.as_constant(address).is_some_and(|it| {
        it.is_undefined()
            || it.kind == ConstantKind::Zero
                && it.ty == Type::PTR
                && !function.has(Attribute::NullPointerIsValid)
    })
}
