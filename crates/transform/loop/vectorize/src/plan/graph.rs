//! The recipes of a plan: a graph of operations on lanes, which holds for any number of lanes.

use std::ops::{Index, IndexMut};

use gyre_ir::entity::{Entity, Table};
use gyre_ir::hash::Map;
use gyre_ir::{
    BinaryOp, Constant, Flags, FloatPredicate, Inst, Int, IntPredicate, Intrinsic, Op, Type, Value,
    entity,
};
use smallvec::SmallVec;

use super::narrow::Magnitude;
use super::{CarriedId, LineId, TransferId};

entity! {
    /// A node of the [`Graph`].
    pub(crate) struct NodeId;
}

/// Some carried values: one bit for each [`CarriedId`].
pub(crate) type CarriedSet = u64;

/// How a node's lanes are computed. Lane `l` belongs to the vector loop's iteration `index + l`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Recipe {
    /// A value from outside the loop, in every lane.
    Invariant(Value),
    Constant(Constant),
    /// An integer line, at each lane's iteration.
    Counter(LineId),
    /// The operands are those of the operation.
    Op(Op),
    /// The operands are the arguments.
    Call(Intrinsic),
    /// The overflow bit of a `with.overflow` intrinsic.
    Overflow(Intrinsic),
    /// Operands: a pointer, and a signed index that is scaled by this many bytes.
    Offset(i64),
    /// Operand: the mask, or the pointer of an indexed transfer, if there is one.
    Load(TransferId),
    /// One field of the records that its operand, an interleaved load, has read.
    Field(u32),
    /// Records whose fields are its operands.
    Zip,
    /// The records of its operand, with these of their fields.
    Rearrange(SmallVec<[u8; 8]>),
    /// Operands: the value, and then as for a load.
    Store(TransferId),
    /// What each lane has accumulated before this iteration.
    Accumulator(CarriedId),
    /// Its operand, one iteration earlier.
    Previous(CarriedId),
    /// A scalar: its first operand plus all lanes of its second, which are unsigned bytes or signed 32-bit numbers.
    Total,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) recipe: Recipe,
    /// The type of one lane.
    pub(crate) ty: Type,
    /// How many values each lane has: more than one if it is a record.
    pub(crate) span: u32,
    pub(crate) flags: Flags,
    pub(crate) operands: SmallVec<[NodeId; 3]>,
    /// The scalar instruction for which it was made.
    pub(crate) origin: Option<Inst>,
    /// Whether it can be computed before the loop.
    pub(crate) is_invariant: bool,
    /// Whether a second copy of it could give another result, which some other user would then see.
    pub(crate) is_unique: bool,
    /// The header phis that it depends on, apart from inductions.
    pub(crate) carried: CarriedSet,
    pub(crate) magnitude: Magnitude,
}

type Key = (Recipe, Type, Flags, SmallVec<[NodeId; 3]>);

/// Equal nodes are made once. A node is made after its operands, except for [`Recipe::Previous`].
#[derive(Default)]
pub(crate) struct Graph {
    nodes: Table<NodeId, Node>,
    known: Map<Key, NodeId>,
    /// The origin of the nodes that are made from now on.
    pub(crate) origin: Option<Inst>,
    pub(super) truncations: Map<(NodeId, u32), NodeId>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}

impl Graph {
    pub(crate) fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        self.nodes.keys()
    }

    pub(crate) fn add(
        &mut self,
        recipe: Recipe,
        ty: Type,
        flags: Flags,
        operands: &[NodeId],
    ) -> NodeId {
        self.spanning(1, recipe, ty, flags, operands)
    }

    /// A node whose lanes are records of `span` fields.
    pub(crate) fn spanning(
        &mut self,
        span: usize,
        recipe: Recipe,
        ty: Type,
        flags: Flags,
        operands: &[NodeId],
    ) -> NodeId {
        let key = (recipe, ty, flags, SmallVec::from_slice(operands));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let is_invariant = match key.0 {
            Recipe::Invariant(_) | Recipe::Constant(_) => true,
            Recipe::Op(Op::Binary(op)) if op.is_division() => false,
            Recipe::Op(_) | Recipe::Call(_) | Recipe::Zip => {
                operands.iter().all(|&it| self[it].is_invariant)
            }
            _ => false,
        };
        let own = if let Recipe::Accumulator(id) = key.0 {
            1u64.unbounded_shl(id.index() as u32)
        } else {
            0
        };
        let node = Node {
            magnitude: self.magnitude(&key.0, ty, operands),
            recipe: key.0.clone(),
            span: span as u32,
            ty,
            flags,
            operands: key.3.clone(),
            origin: self.origin,
            is_invariant,
            is_unique: false,
            carried: operands.iter().fold(own, |all, &it| all | self[it].carried),
        };
        let id = self.nodes.push(node);
        self.known.insert(key, id);
        id
    }

    pub(crate) fn leaf(&mut self, recipe: Recipe, ty: Type) -> NodeId {
        self.add(recipe, ty, Flags::empty(), &[])
    }

    pub(crate) fn constant(&mut self, constant: Constant) -> NodeId {
        let ty = constant.ty;
        self.leaf(Recipe::Constant(constant), ty)
    }

    pub(crate) fn bool(&mut self, value: bool) -> NodeId {
        self.constant(Constant::bool(value))
    }

    pub(crate) fn as_int(&self, id: NodeId) -> Option<&Int> {
        if let Recipe::Constant(constant) = &self[id].recipe { constant.as_int() } else { None }
    }

    pub(crate) fn as_bool(&self, id: NodeId) -> Option<bool> {
        self.as_int(id).filter(|it| it.width() == 1).map(Int::is_one)
    }

    pub(crate) fn as_op(&self, id: NodeId) -> Option<(Op, &[NodeId])> {
        if let Recipe::Op(op) = self[id].recipe { Some((op, &self[id].operands)) } else { None }
    }

    /// An operation without flags.
    pub(crate) fn op(&mut self, op: Op, ty: Type, operands: &[NodeId]) -> NodeId {
        self.add(Recipe::Op(op), ty, Flags::empty(), operands)
    }

    pub(crate) fn binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        left: NodeId,
        right: NodeId,
    ) -> NodeId {
        self.add(Recipe::Op(Op::Binary(op)), self[left].ty, flags, &[left, right])
    }

    pub(crate) fn freeze(&mut self, id: NodeId) -> NodeId {
        let frozen = self.op(Op::Freeze, self[id].ty, &[id]);
        self[frozen].is_unique = true;
        frozen
    }

    /// The mask that `id` is the negation of, if it is written as one.
    fn as_negation(&self, id: NodeId) -> Option<NodeId> {
        match self.as_op(id)? {
            (Op::Binary(BinaryOp::Xor), &[mask, ones]) if self.as_bool(ones)? => Some(mask),
            _ => None,
        }
    }

    pub(crate) fn not(&mut self, mask: NodeId) -> NodeId {
        if let Some(value) = self.as_bool(mask) {
            return self.bool(!value);
        }
        self.as_negation(mask).unwrap_or_else(|| {
            let ones = self.bool(true);
            self.binary(BinaryOp::Xor, Flags::empty(), mask, ones)
        })
    }

    /// A comparison, or the negation of one, as an operation with its flags and operands.
    pub(crate) fn as_comparison(&self, mask: NodeId) -> Option<(Op, Flags, [NodeId; 2])> {
        let inner = self.as_negation(mask).unwrap_or(mask);
        let (op, &[left, right]) = self.as_op(inner)? else { return None };
        let op = match op {
            Op::ICmp(_) | Op::FCmp(_) if inner == mask => op,
            Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
            Op::FCmp(predicate) => Op::FCmp(FloatPredicate::ALL[15 - predicate as usize]),
            _ => return None,
        };
        Some((op, self[inner].flags, [left, right]))
    }

    pub(crate) fn select(&mut self, mask: NodeId, yes: NodeId, no: NodeId) -> NodeId {
        self.select_with(Flags::empty(), mask, yes, no)
    }

    pub(crate) fn select_with(
        &mut self,
        flags: Flags,
        mask: NodeId,
        yes: NodeId,
        no: NodeId,
    ) -> NodeId {
        match (self.as_bool(mask), self.as_bool(yes), self.as_bool(no)) {
            _ if yes == no => yes,
            (Some(outcome), ..) => {
                if outcome {
                    yes
                } else {
                    no
                }
            }
            (_, Some(true), Some(false)) => mask,
            (_, Some(false), Some(true)) => self.not(mask),
            _ => match self.as_negation(mask) {
                Some(inner) => self.select_with(flags, inner, no, yes),
                None => match self.as_extremum(mask, [yes, no]) {
                    Some(it) => {
                        let operands = if self[yes].is_invariant { [no, yes] } else { [yes, no] };
                        self.add(Recipe::Call(it), self[yes].ty, flags, &operands)
                    }
                    None => self.add(Recipe::Op(Op::Select), self[yes].ty, flags, &[mask, yes, no]),
                },
            },
        }
    }

    /// The integer minimum or maximum that a select of the compared values is.
    fn as_extremum(&self, mask: NodeId, [yes, no]: [NodeId; 2]) -> Option<Intrinsic> {
        use {IntPredicate::*, Intrinsic::*};
        let predicate = match self.as_op(mask).filter(|_| self[yes].ty.is_int())? {
            (Op::ICmp(predicate), compared) if compared == [yes, no] => predicate,
            (Op::ICmp(predicate), compared) if compared == [no, yes] => predicate.swapped(),
            _ => return None,
        };
        match predicate {
            Slt | Sle => Some(SMin),
            Sgt | Sge => Some(SMax),
            Ult | Ule => Some(UMin),
            Ugt | Uge => Some(UMax),
            Eq | Ne => None,
        }
    }

    /// `first && second`, which is false where `first` is, even if `second` is poison.
    pub(crate) fn and(&mut self, first: NodeId, second: NodeId) -> NodeId {
        let no = self.bool(false);
        self.select(first, second, no)
    }

    /// `first || second`, which is true where `first` is, even if `second` is poison.
    pub(crate) fn or(&mut self, first: NodeId, second: NodeId) -> NodeId {
        let yes = self.bool(true);
        self.select(first, yes, second)
    }
}
