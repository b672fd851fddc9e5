//! Branch weights: `!prof !{!"branch_weights", i32 3, i32 1}`.

use gyre_ir::{Block, Constant, Function, Int, MdKind, MdNode, MdOperand};
use smallvec::SmallVec;

const TAG: &[u8] = b"branch_weights";
const EXPECTED: &[u8] = b"expected";

/// How often a terminator takes each of its edges, in proportion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BranchWeights {
    /// One weight for each successor. They are scaled down to 32 bits when they are stored.
    pub weights: SmallVec<[u64; 2]>,
    /// Whether they come from `llvm.expect`, and not from a profile.
    pub is_expected: bool,
}

impl BranchWeights {
    /// The weights of the terminator of `block`, if it has one for each successor.
    pub fn of(function: &Function, block: Block) -> Option<Self> {
        let node = function.node(function.attachment(function.terminator(block), MdKind::Prof)?)?;
        let fields = node.operands().get(1..).filter(|_| node.tag() == Some(TAG))?;
        let is_expected = matches!(fields.first()?, MdOperand::String(word) if **word == *EXPECTED);
        let weights = fields[usize::from(is_expected)..].iter();
        let weight =
            |field: &MdOperand| field.as_int()?.to_u64().filter(|&it| it <= u32::MAX.into());
        let weights: SmallVec<_> = weights.map(weight).collect::<Option<_>>()?;
        (weights.len() == function.successors(block).len()).then_some(Self { weights, is_expected })
    }

    pub(crate) fn to_node(&self) -> MdNode {
        let greatest = self.weights.iter().copied().max().unwrap_or(0);
        let excess = (u64::BITS - greatest.leading_zeros()).saturating_sub(u32::BITS);
        // An edge that is taken at all must not come to look as if it never were.
        let fit = |weight: u64| (weight >> excess).max(weight.min(1));
        let mut operands = vec![MdOperand::String(TAG.into())];
        operands.extend(self.is_expected.then(|| MdOperand::String(EXPECTED.into())));
        let constants = self.weights.iter().map(|&weight| Constant::int(Int::new(32, fit(weight))));
        operands.extend(constants.map(MdOperand::Constant));
        MdNode::Tuple { distinct: false, operands }
    }
}
