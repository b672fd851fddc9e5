//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! ```text
//!   head: x = phi [1, entry], [y, latch]      Assume that only the entry runs. Then x is 1, so
//!         br (x == 1), latch, other           `other` does not run, so y is 1, so the back edge
//!   other: br latch                           brings 1 too, and nothing has to be revised.
//!   latch: y = phi [x, head], [2, other]
//! ```
//!
//! A value only moves down the [`Lattice`], so it changes at most three times. A phi takes in one
//! input at a time, so the whole search is linear in the uses and edges.

use gyre_edit::{Edit, Editor};
use gyre_fold::{Folder, is_never_poison, stated_constant};
use gyre_ir::entity::Entity;
use gyre_ir::{BinaryOp, Block, Constant, Edge, Function, Inst, Op, Type, Value};
use smallvec::SmallVec;

/// What a value is on the edges that have been found to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    /// Its definition has not been reached.
    Unreached,
    /// It is `undef` or poison, which a phi may take for any constant that is never poison.
    Undefined,
    Constant(Value),
    Varying,
}

impl Lattice {
    fn meet(self, function: &Function, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, rest) | (rest, Self::Unreached) => rest,
            (Self::Undefined, Self::Constant(it)) | (Self::Constant(it), Self::Undefined)
                if !is_never_poison(function, it) =>
            {
                Self::Varying
            }
            (Self::Undefined, rest) | (rest, Self::Undefined) => rest,
            _ if self == other => self,
            _ => Self::Varying,
        }
    }
}

/// Which edges from a block have been found to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exits {
    /// The block itself has not.
    Unreached,
    None,
    One(Edge),
    All,
}

impl Exits {
    fn includes(self, edge: Edge) -> bool {
        self == Self::All || self == Self::One(edge)
    }
}

/// What is known of one function. Its buffers serve one function after another.
#[derive(Default)]
pub(crate) struct Solution {
    values: Vec<Lattice>,
    exits: Vec<Exits>,
    /// The values whose users are to be visited again.
    changed: Vec<Value>,
    /// The blocks that run, and have not been visited.
    reached: Vec<Block>,
    /// Whether each block's instructions have had their first visit.
    is_visited: Vec<bool>,
}

impl Solution {
    /// The editor is only asked for constants, which is no change.
    pub(crate) fn compute(&mut self, editor: &mut Editor) {
        let function = editor.function();
        refill(&mut self.values, function.value_capacity(), Lattice::Unreached);
        refill(&mut self.exits, function.block_capacity(), Exits::Unreached);
        refill(&mut self.is_visited, function.block_capacity(), false);
        self.changed.clear();
        refill(&mut self.reached, 1, function.entry());
        self.exits[function.entry().index()] = Exits::None;
        for argument in function.arguments() {
            self.values[argument.index()] = stated(editor, argument);
        }
        self.solve(editor);
    }

    pub(crate) fn exits(&self, block: Block) -> Exits {
        self.exits[block.index()]
    }

    #[inline]
    pub(crate) fn value(&self, function: &Function, value: Value) -> Lattice {
        match function.as_constant(value) {
            Some(constant) if constant.is_undefined() => Lattice::Undefined,
            Some(_) => Lattice::Constant(value),
            None => self.values[value.index()],
        }
    }

    fn solve(&mut self, editor: &mut Editor) {
        loop {
            if let Some(value) = self.changed.pop() {
                self.visit_users(editor, value);
            } else if let Some(block) = self.reached.pop() {
                self.visit_block(editor, block);
            } else {
                return;
            }
        }
    }

    /// A first visit tells no user: a later instruction is yet to come, and a phi reads when its edge runs.
    fn visit_block(&mut self, editor: &mut Editor, block: Block) {
        self.is_visited[block.index()] = true;
        let function = editor.function();
        let (mut inst, last) = (function.first_non_phi(block), function.terminator(block));
        while inst != last {
            self.values[inst.index()] = self.evaluate(editor, inst);
            inst = editor.function().next_inst(inst).expect("a terminator ends the block");
        }
        self.values[last.index()] = Lattice::Varying;
        self.visit_terminator(editor.function(), block);
    }

    fn visit_users(&mut self, editor: &mut Editor, value: Value) {
        let sites: SmallVec<[_; 16]> = editor.function().uses(value).collect();
        for site in sites {
            let function = editor.function();
            let (user, block) = (function.user(site), function.block_of(function.user(site)));
            if function.is_phi(user) {
                let edge = function.edges_into(block)[function.operand_index(site)];
                if self.exits(edge.from).includes(edge) {
                    self.lower(function, user, self.value(function, value));
                }
            } else if !self.is_visited[block.index()] {
                continue;
            } else if function.op(user).is_terminator() {
                self.visit_terminator(function, block);
            } else if self.values[user.index()] != Lattice::Varying {
                let result = self.evaluate(editor, user);
                self.lower(editor.function(), user, result);
            }
        }
    }

    fn lower(&mut self, function: &Function, inst: Inst, to: Lattice) {
        let old = self.values[inst.index()];
        let new = old.meet(function, to);
        self.values[inst.index()] = new;
        if new != old && self.is_visited[function.block_of(inst).index()] {
            self.changed.push(inst.value());
        }
    }

    fn visit_terminator(&mut self, function: &Function, block: Block) {
        let old = self.exits(block);
        let decided = || match self
            .value(function, *function.operands(function.terminator(block)).first()?)
        {
            Lattice::Constant(constant) => function.edge_for(block, constant),
            _ => None,
        };
        let new = match decided() {
            Some(edge) if old == Exits::None || old == Exits::One(edge) => Exits::One(edge),
            _ => Exits::All,
        };
        if new == old {
            return;
        }
        self.exits[block.index()] = new;
        for edge in function.edges_from(block).filter(|&it| new.includes(it) && !old.includes(it)) {
            let target = function.target(edge);
            for phi in function.phis(target) {
                self.lower(function, phi, self.value(function, function.phi_input(phi, edge)));
            }
            if self.exits(target) == Exits::Unreached {
                self.exits[target.index()] = Exits::None;
                self.reached.push(target);
            }
        }
    }

    /// What an instruction other than a phi is, given its operands so far.
    fn evaluate(&self, editor: &mut Editor, inst: Inst) -> Lattice {
        let function = editor.function();
        let (op, operands) = (function.op(inst), function.operands(inst));
        let constant = |value| match self.value(function, value) {
            Lattice::Constant(constant) => Some(constant),
            _ => None,
        };
        match (op, operands) {
            _ if function.ty(inst.value()) == Type::VOID => return Lattice::Varying,
            (Op::Select, &[condition, yes, no]) => {
                let arm = |arm| constant(arm).map_or(Lattice::Varying, Lattice::Constant);
                return match constant(condition).and_then(|it| function.as_int(it)) {
                    Some(outcome) => arm(if outcome.is_zero() { no } else { yes }),
                    None => arm(yes).meet(function, arm(no)),
                };
            }
            (Op::Binary(op), _) => {
                let absorbs = |&it: &Value| {
                    function.as_int(it).is_some_and(|int| match op {
                        BinaryOp::And | BinaryOp::Mul => int.is_zero(),
                        _ => op == BinaryOp::Or && int.is_all_ones(),
                    })
                };
                if let Some(result) = operands.iter().filter_map(|&it| constant(it)).find(absorbs) {
                    return Lattice::Constant(result);
                }
            }
            _ => {}
        }
        if operands.iter().all(|&it| constant(it).is_some()) && function.is_removable(inst) {
            let constants = operands.iter().filter_map(|&it| function.as_constant(constant(it)?));
            let result = Folder::evaluate(function, inst, &constants.collect::<SmallVec<[_; 4]>>());
            if let Some(result) = result.filter(|it| !it.is_undefined()) {
                return Lattice::Constant(editor.constant(result));
            }
        }
        if matches!(op, Op::Call(_)) { stated(editor, inst.value()) } else { Lattice::Varying }
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

/// What the attributes of an argument or a call say.
fn stated(editor: &mut Editor, value: Value) -> Lattice {
    match stated_constant(editor.function(), value) {
        Some(constant) => Lattice::Constant(editor.constant(Constant::int(constant))),
        None => Lattice::Varying,
    }
}
