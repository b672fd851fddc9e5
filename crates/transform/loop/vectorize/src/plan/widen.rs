//! A recipe for each instruction of the loop.

use gyre_fold::{known_range, split_gep};
use gyre_ir::Signedness::Signed;
use gyre_ir::{BinaryOp, CastOp, Constant, Effects, Flags, Inst, Int, Op, Type, Value};
use gyre_scev::checked_arithmetic;
use smallvec::SmallVec;

use super::graph::{NodeId, Recipe};
use super::records::may_repack;
use super::{Line, Pattern, Planner, TransferId};
use crate::Refusal;
use crate::lanewise::is_lane_type;

impl Planner<'_, '_, '_> {
    pub(super) fn widen_body(&mut self) -> Result<(), Refusal> {
        let (function, body, mut accesses) = (self.function, self.body, 0..);
        for inst in body.blocks.iter().flat_map(|&block| function.insts(block)) {
            self.plan.graph.origin = Some(inst);
            let node = match function.op(inst) {
                _ if !self.request.covers(inst) => continue,
                Op::Phi if function.block_of(inst) == body.header => self.widen_header_phi(inst)?,
                Op::Phi => self.blend(inst),
                Op::Load(_) => self.widen_load(accesses.next().expect("it has no end")),
                Op::Store(_) => {
                    self.widen_store(accesses.next().expect("it has no end"));
                    continue;
                }
                op if op.is_terminator() || function.is_hint(inst) => continue,
                // The pair that checked arithmetic gives is taken apart where it is used.
                _ if !is_lane_type(function.ty(inst.value())) => continue,
                op => self.widen_operation(inst).ok_or(Refusal::Unsupported(op.keyword(), inst))?,
            };
            self.plan.graph[node].is_unique |= !may_repack(function, inst);
            self.nodes.insert(inst.value(), node);
        }
        self.plan.graph.origin = None;
        Ok(())
    }

    /// The node of a value that has been widened, or that comes from outside the loop.
    pub(super) fn node(&mut self, value: Value) -> NodeId {
        if let Some(&node) = self.nodes.get(&value) {
            return node;
        }
        let (function, graph) = (self.function, &mut self.plan.graph);
        let node = match function.as_constant(value) {
            Some(constant) => graph.constant(constant.clone()),
            None => {
                let node = graph.leaf(Recipe::Invariant(value), function.ty(value));
                if let Some(range) = known_range(function, value) {
                    graph[node].magnitude.restrict(&range.min(Signed), &range.max(Signed));
                }
                node
            }
        };
        self.nodes.insert(value, node);
        node
    }

    fn operand_nodes(&mut self, values: &[Value]) -> SmallVec<[NodeId; 3]> {
        values.iter().map(|&it| self.node(it)).collect()
    }

    /// The lanes of a line.
    pub(super) fn counter(&mut self, line: Line) -> NodeId {
        let Some(base) = line.base.filter(|_| line.ty.is_pointer()) else {
            let id = self.add_line(line);
            return self.plan.graph.leaf(Recipe::Counter(id), line.ty);
        };
        let ty = Type::int(self.scev.width(line.step));
        let operands = [self.node(base), self.counter(Line { ty, base: None, ..line })];
        self.plan.graph.add(Recipe::Offset(1), line.ty, Flags::empty(), &operands)
    }

    /// The number of each lane's iteration. The vector loop stops before it would turn negative.
    pub(super) fn iteration_numbers(&mut self, bits: u32) -> NodeId {
        if bits <= self.index_bits {
            let greatest = self.index_constant((1 << (bits - 1)) - 1);
            self.limits.push(greatest);
        }
        let [start, step] = [0, 1].map(|it| self.scev.constant(Int::new(bits, it)));
        self.counter(Line { ty: Type::int(bits), base: None, start, step })
    }

    fn widen_operation(&mut self, inst: Inst) -> Option<NodeId> {
        let (function, value) = (self.function, inst.value());
        let (op, ty, flags) = (function.op(inst), function.ty(value), function.flags(inst));
        let values = function.operands(inst);
        if let Op::ExtractValue(path) = op {
            let (binary, _, pair) = checked_arithmetic(function, values[0])?;
            let intrinsic = function.intrinsic(function.as_inst(values[0])?)?;
            let is_result = function.module().indices(path) == [0];
            let recipe = if is_result {
                Recipe::Op(Op::Binary(binary))
            } else {
                Recipe::Overflow(intrinsic)
            };
            let operands = self.operand_nodes(&pair);
            return Some(self.plan.graph.add(recipe, ty, Flags::empty(), &operands));
        } else if let Op::GetElementPtr(source) = op {
            return self.widen_address(source, values);
        } else if let Op::Call(_) = op {
            let call = function.as_call(inst)?;
            let (recipe, operands) =
                (Recipe::Call(call.intrinsic()?), self.operand_nodes(call.arguments()));
            return Some(self.plan.graph.add(recipe, ty, flags, &operands));
        }
        let mut operands = self.operand_nodes(values);
        match op {
            Op::Cast(CastOp::Trunc) => return Some(self.widen_truncation(value, operands[0])),
            Op::ICmp(predicate) => {
                return Some(self.plan.graph.compare(predicate, [operands[0], operands[1]]));
            }
            Op::Select => return Some(self.widen_select(values[0], flags, &operands)),
            Op::Cast(CastOp::UiToFp) if flags.contains(Flags::NNEG) => {
                return Some(self.plan.graph.op(Op::Cast(CastOp::SiToFp), ty, &operands));
            }
            Op::Binary(BinaryOp::And)
                if self.plan.graph.masks_nothing(operands[0], operands[1]) =>
            {
                return Some(operands[0]);
            }
            // As a signed bit, one is minus one, by which a division can overflow.
            Op::Binary(BinaryOp::SDiv | BinaryOp::SRem) if ty == Type::I1 => return None,
            // A lane that skips a division divides by one.
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
                if function.effects(inst).contains(Effects::TRAP) =>
            {
                let mask = self.mask(function.block_of(inst));
                let one = self.plan.graph.constant(Constant::int(Int::one(ty.int_width()?)));
                operands[1] = self.plan.graph.select(mask, operands[1], one);
            }
            _ => {}
        }
        Some(self.plan.graph.add(Recipe::Op(op), ty, flags, &operands))
    }

    fn widen_select(&mut self, condition: Value, flags: Flags, operands: &[NodeId]) -> NodeId {
        // An extremum or a clamp is recognised by the comparison as it was before narrowing.
        let view = self.scev.view(self.body.id);
        if let Some((op @ Op::ICmp(_), compared)) =
            self.function.as_op(condition).filter(|_| !view.is_invariant(condition))
        {
            let compared = self.operand_nodes(compared);
            let graph = &mut self.plan.graph;
            let mask = graph.op(op, Type::I1, &compared);
            let select = graph.select_with(flags, mask, operands[1], operands[2]);
            let is_extremum = matches!(graph[select].recipe, Recipe::Call(_));
            if let Some(simple) = graph.as_clamp(select).or(is_extremum.then_some(select)) {
                return simple;
            }
        }
        self.plan.graph.select_with(flags, operands[0], operands[1], operands[2])
    }

    /// A truncated induction gets narrow lanes of its own.
    fn widen_truncation(&mut self, value: Value, source: NodeId) -> NodeId {
        let bits = self.function.ty(value).int_width().expect("it is an integer");
        let is_arithmetic =
            matches!(self.plan.graph[source].recipe, Recipe::Counter(_) | Recipe::Op(_));
        match (is_arithmetic && bits > 1).then(|| self.line_of(value)).flatten() {
            Some(line) => self.counter(line),
            None => self.plan.graph.truncate(source, bits),
        }
    }

    fn widen_address(&mut self, source: Type, values: &[Value]) -> Option<NodeId> {
        let offset = split_gep(self.function, source, values)?;
        let (ty, bits) = (self.function.ty(values[0]), offset.constant.width());
        let mut address = self.node(values[0]);
        for term in &offset.terms {
            let mut index = self.node(term.index);
            if self.plan.graph[index].ty.int_width()? > bits {
                index = self.plan.graph.truncate(index, bits);
            }
            let recipe = Recipe::Offset(term.scale.to_i64()?);
            address = self.plan.graph.add(recipe, ty, Flags::empty(), &[address, index]);
        }
        if !offset.constant.is_zero() {
            let bytes = self.plan.graph.constant(Constant::int(offset.constant));
            address = self.plan.graph.add(Recipe::Offset(1), ty, Flags::empty(), &[address, bytes]);
        }
        Some(address)
    }

    /// The pointers of an indexed transfer, or the mask of a masked one.
    fn steering(&mut self, id: TransferId) -> Option<NodeId> {
        let transfer = &self.plan.transfers[id];
        let members = transfer.members.clone();
        if transfer.pattern == Pattern::Indexed {
            return Some(self.node(self.nest.accesses[members[0].access].pointer));
        } else if !transfer.is_masked {
            return None;
        }
        let none = self.plan.graph.bool(false);
        Some(members.iter().fold(none, |others, member| {
            let own = self.mask(self.function.block_of(member.inst));
            self.plan.graph.or(others, own)
        }))
    }

    fn widen_load(&mut self, access: usize) -> NodeId {
        let (id, ty) = (self.transfer_of[access], self.nest.accesses[access].ty);
        let steering = self.steering(id);
        let (graph, transfer) = (&mut self.plan.graph, &self.plan.transfers[id]);
        let span =
            if let Pattern::Interleaved(fields) = transfer.pattern { fields as usize } else { 1 };
        let load = graph.spanning(span, Recipe::Load(id), ty, Flags::empty(), steering.as_slice());
        match (transfer.pattern, transfer.members.iter().find(|it| it.access == access)) {
            (Pattern::Interleaved(_), Some(member)) => {
                graph.add(Recipe::Field(member.field), ty, Flags::empty(), &[load])
            }
            _ => load,
        }
    }

    /// Makes the store of a transfer, once its last member is reached.
    fn widen_store(&mut self, access: usize) {
        let id = self.transfer_of[access];
        let transfer = &self.plan.transfers[id];
        let mut members = transfer.members.clone();
        if transfer.pattern == Pattern::Uniform || members[members.len() - 1].access != access {
            return;
        }
        members.sort_by_key(|it| it.field);
        let mut operands: SmallVec<[NodeId; 4]> = SmallVec::new();
        for alternatives in members.chunk_by(|a, b| a.field == b.field) {
            let mut value = self.node(self.function.operands(alternatives[0].inst)[0]);
            for member in &alternatives[1..] {
                let mask = self.mask(self.function.block_of(member.inst));
                let own = self.node(self.function.operands(member.inst)[0]);
                value = self.plan.graph.select(mask, own, value);
            }
            operands.push(value);
        }
        let span = operands.len();
        if span > 1 {
            operands = [self.record(&operands)][..].into();
        }
        operands.extend(self.steering(id));
        let ty = self.nest.accesses[access].ty;
        self.plan.graph.spanning(span, Recipe::Store(id), ty, Flags::empty(), &operands);
    }
}
