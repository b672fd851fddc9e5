//! Dependence analysis: on which iterations two accesses of a loop or a nest may touch the same byte.
//!
//! ```text
//!   for i, for j:  a[i*n + j] = a[(i-1)*n + j + 1]
//!
//!   affine form     store: a + 8n·i + 8·j        load: a - 8n + 8 + 8n·i' + 8·j'
//!   subscripts      i - i' + 1 = 0  and  j - j' - 1 = 0,  if no j spills into the next row
//!   distances       (i' - i, j' - j) = (1, -1)
//! ```
//!
//! A [`Nest`] lists the loads and stores of a loop and of the loops inside it. It answers with the
//! [`AffineForm`] of an expression, the [`Span`] of an access, and the [`Dependence`] of two.
//!
//! - Iterations are numbered from zero, each time that a loop is entered.
//! - An answer holds only where its [`Assumptions`] do. Those mention nothing that changes in the
//!   nest, so they can be tested once before it.
//! - No answer rests on flags: `inbounds` says nothing of an access that does not run.
//! - Whether an access runs on some iteration is not looked at. It is taken to run on all.

mod affine;
mod assumptions;
mod bounds;
mod distance;
mod polynomial;
mod subscripts;
mod system;

use gyre_alias::{Aliases, Location};
use gyre_ir::{Effects, Function, Inst, Intrinsic, Op, Type, Value};
use gyre_loopinfo::Loop;
use gyre_scev::{Expr, Scev};

pub use affine::{AffineForm, Span};
pub use assumptions::{Assumptions, Condition};
pub use distance::{Dependence, Direction, Distance, DistanceVector};

/// A load or store that is neither volatile nor atomic.
#[derive(Clone, Debug)]
pub struct Access {
    /// The instruction.
    pub inst: Inst,
    /// Whether it is a store.
    pub is_write: bool,
    /// Its address operand.
    pub pointer: Value,
    /// The type that it reads or writes.
    pub ty: Type,
    /// How many bytes it touches.
    pub size: u64,
    /// The innermost loop around it.
    pub innermost: Loop,
    /// Its address, if that is affine.
    pub address: Option<AffineForm>,
    /// What that form rests on.
    pub assumptions: Assumptions,
    /// What it may touch on any iteration.
    location: Location,
}

/// An instruction that touches memory and is no simple load or store of a sized type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpaqueAccess(pub Inst);

/// A loop with the loops inside it, and their accesses. It is good until the function changes.
#[derive(Clone, Debug)]
pub struct Nest {
    root: Loop,
    /// The counters by which [`Self::measure_by`] has distances measured.
    counters: Vec<(Loop, Expr)>,
    /// The accesses, in reverse postorder of their blocks.
    pub accesses: Vec<Access>,
    /// Whether it declares a `noalias` scope, which then holds for one iteration only.
    pub declares_scopes: bool,
}

impl Nest {
    /// Finds the accesses of `root` and of the loops inside it.
    pub fn new(scev: &mut Scev, root: Loop) -> Result<Self, OpaqueAccess> {
        let function = scev.function;
        let mut nest =
            Self { root, counters: Vec::new(), accesses: Vec::new(), declares_scopes: false };
        for block in scev.view(root).ordered_blocks() {
            for inst in function.insts(block) {
                if function.is_hint(inst) {
                    nest.declares_scopes |=
                        function.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl);
                } else if function.effects(inst).intersects(Effects::READ | Effects::CLOBBER) {
                    nest.accesses.push(nest.access(scev, inst).ok_or(OpaqueAccess(inst))?);
                }
            }
        }
        if nest.declares_scopes {
            for access in &mut nest.accesses {
                access.location = access.location.without_scopes();
            }
        }
        Ok(nest)
    }

    fn access(&self, scev: &mut Scev, inst: Inst) -> Option<Access> {
        let function = scev.function;
        let (is_write, pointer, value) = match (function.op(inst), function.operands(inst)) {
            (Op::Load(how), &[pointer]) if how.is_simple() => (false, pointer, inst.value()),
            (Op::Store(how), &[value, pointer]) if how.is_simple() => (true, pointer, value),
            _ => return None,
        };
        let (ty, block) = (function.ty(value), function.block_of(inst));
        let size = function.module().layout()?.store_size(ty)?;
        let location = Location::of(function, inst)?.in_any_iteration();
        let mut assumptions = Assumptions::default();
        let address =
            scev.expr_in(pointer, block).and_then(|it| self.affine(scev, it, &mut assumptions));
        let innermost = scev.loops.loop_of(block)?;
        Some(Access {
            inst,
            is_write,
            pointer,
            ty,
            size,
            innermost,
            address,
            assumptions,
            location,
        })
    }

    /// The outermost loop.
    pub fn root(&self) -> Loop {
        self.root
    }

    /// Has the distances in loop `id` measured in `counter`, and not in iterations.
    ///
    /// This matters where the counter starts at that of an outer loop, as in `for j in i..n`.
    pub fn measure_by(&mut self, id: Loop, counter: Expr) {
        self.counters.retain(|it| it.0 != id);
        self.counters.push((id, counter));
    }
}

impl Access {
    /// False if objects, types or scopes keep the two apart on all iterations, whatever their offsets.
    pub fn may_alias(&self, other: &Self, function: &Function, aliases: &mut Aliases) -> bool {
        aliases.may_overlap(function, &self.location, &other.location)
    }
}
