//! Works on whole records where each field gets the same treatment, which saves taking them apart.
//!
//! ```text
//!   p[i].x += v[i].x * dx
//!   p[i].y += v[i].y * dy      =>      <x0 y0 x1 y1> += <x0 y0 x1 y1> * <dx dy dx dy>
//! ```

use gyre_fold::is_deterministic;
use gyre_ir::hash::Map;
use gyre_ir::{BinaryOp, CastOp, Constant, Flags, Function, Inst, Int, Op, Signedness, Type};
use smallvec::SmallVec;

use super::graph::{Graph, NodeId, Recipe};
use super::{Pattern, Planner};
use crate::lanewise::is_scalar_argument;

const DEEPEST: u32 = 12;

type Fields = SmallVec<[NodeId; 4]>;

/// Whether `inst` may be computed again as a field of a record: it gives the same, or its result
/// goes to one store alone, so that the record takes its place.
pub(super) fn may_repack(function: &Function, inst: Inst) -> bool {
    let only_user =
        |it: &Inst| function.users(it.value()).next().filter(|_| function.has_one_use(it.value()));
    let users = std::iter::successors(only_user(&inst), only_user);
    is_deterministic(function, inst)
        || users.take(DEEPEST as usize).any(|it| matches!(function.op(it), Op::Store(_)))
}

impl Planner<'_, '_, '_> {
    /// One node whose lanes are records of these fields.
    pub(super) fn record(&mut self, fields: &[NodeId]) -> NodeId {
        let mut packer = Packer { planner: self, known: Map::default(), zips: 0 };
        let packed = packer.pack(fields.into(), DEEPEST);
        // Zipping costs about as much at a leaf as at the root.
        if packer.zips <= 1 { packed } else { self.plan.graph.zip(fields) }
    }
}

impl Graph {
    fn zip(&mut self, fields: &[NodeId]) -> NodeId {
        self.spanning(fields.len(), Recipe::Zip, self[fields[0]].ty, Flags::empty(), fields)
    }
}

struct Packer<'p, 'r, 's, 'a> {
    planner: &'p mut Planner<'r, 's, 'a>,
    known: Map<Fields, NodeId>,
    /// How many records had to be put together inside the loop.
    zips: u32,
}

impl Packer<'_, '_, '_, '_> {
    fn pack(&mut self, fields: Fields, depth: u32) -> NodeId {
        if let Some(&known) = self.known.get(&fields) {
            return known;
        }
        let is_invariant = fields.iter().all(|&it| self.planner.plan.graph[it].is_invariant);
        let is_unique = fields.iter().any(|&it| self.planner.plan.graph[it].is_unique);
        let packed = (!is_invariant && !is_unique && depth > 0).then(|| {
            self.loaded(&fields)
                .or_else(|| self.alike(&fields, depth))
                .or_else(|| self.partly_negated(&fields, depth))
        });
        let packed = packed.flatten().unwrap_or_else(|| {
            self.zips += u32::from(!is_invariant);
            self.planner.plan.graph.zip(&fields)
        });
        self.known.insert(fields, packed);
        packed
    }

    /// The records of one load, with their fields rearranged if need be.
    fn loaded(&mut self, fields: &[NodeId]) -> Option<NodeId> {
        let (transfers, graph) = (&self.planner.plan.transfers, &mut self.planner.plan.graph);
        let load = *graph[fields[0]].operands.first()?;
        let Recipe::Load(transfer) = graph[load].recipe else { return None };
        let field = |&it: &NodeId| match graph[it].recipe {
            Recipe::Field(field) if graph[it].operands[0] == load => Some(field as u8),
            _ => None,
        };
        let order: SmallVec<[u8; 8]> = fields.iter().map(field).collect::<Option<_>>()?;
        if transfers[transfer].pattern != Pattern::Interleaved(fields.len() as u32) {
            return None;
        } else if order.iter().copied().eq(0..fields.len() as u8) {
            return Some(load);
        }
        Some(graph.spanning(
            fields.len(),
            Recipe::Rearrange(order),
            graph[load].ty,
            Flags::empty(),
            &[load],
        ))
    }

    /// Fields that are alike but for the sign of some, as the parts of a complex product are.
    fn partly_negated(&mut self, fields: &[NodeId], depth: u32) -> Option<NodeId> {
        let graph = &mut self.planner.plan.graph;
        let strip = |&it: &NodeId| {
            if let Some((Op::FNeg, &[inner])) = graph.as_op(it) { inner } else { it }
        };
        let plain: Fields =
            Some(fields.iter().map(strip).collect()).filter(|it: &Fields| it[..] != *fields)?;
        let (ty, span, none) = (graph[fields[0]].ty, fields.len(), Flags::empty());
        let width = ty.float_kind().map(|it| it.width()).filter(|&it| it <= 64)?;
        let sign = |(a, b)| {
            if a == b { Int::zero(width) } else { Int::min_value(width, Signedness::Signed) }
        };
        let signs: Fields =
            plain.iter().zip(fields).map(|it| graph.constant(Constant::int(sign(it)))).collect();
        let (signs, plain) = (graph.zip(&signs), self.pack(plain, depth - 1));
        let mut op = |op, ty, operands: &[NodeId]| {
            self.planner.plan.graph.spanning(span, Recipe::Op(op), ty, none, operands)
        };
        let bits = op(Op::Cast(CastOp::BitCast), Type::int(width), &[plain]);
        let flipped = op(Op::Binary(BinaryOp::Xor), Type::int(width), &[bits, signs]);
        Some(op(Op::Cast(CastOp::BitCast), ty, &[flipped]))
    }

    fn alike(&mut self, fields: &[NodeId], depth: u32) -> Option<NodeId> {
        let graph = &self.planner.plan.graph;
        let first = graph[fields[0]].clone();
        let types = |id: NodeId| graph[id].operands.iter().map(|&it| graph[it].ty);
        let is_alike =
            |&it: &NodeId| graph[it].recipe == first.recipe && types(it).eq(types(fields[0]));
        let is_lanewise = match first.recipe {
            Recipe::Op(Op::Binary(op)) => !op.is_division(),
            Recipe::Op(_) => true,
            Recipe::Call(intrinsic) => !is_scalar_argument(intrinsic, 1),
            _ => false,
        };
        // A scalar that all fields share is better computed once.
        if !is_lanewise || !fields.iter().all(is_alike) || fields[0] == fields[1] {
            return None;
        }
        let flags = fields.iter().fold(first.flags, |all, &it| all & graph[it].flags);
        let column = |at: usize| fields.iter().map(|&it| graph[it].operands[at]).collect();
        let columns: SmallVec<[Fields; 3]> = (0..first.operands.len()).map(column).collect();
        let operands: Fields = columns.into_iter().map(|it| self.pack(it, depth - 1)).collect();
        Some(self.planner.plan.graph.spanning(
            fields.len(),
            first.recipe,
            first.ty,
            flags,
            &operands,
        ))
    }
}
