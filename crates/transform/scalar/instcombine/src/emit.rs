//! Turns the expression of a rule into instructions.

use gyre_edit::{Edit, Editor};
use gyre_ir::{Block, Flags, Inst, Intrinsic, MdKind, Op, Position, Type, Value};
use smallvec::SmallVec;

use crate::expr::{Expr, Kind};

/// What a load or store keeps of the metadata of the `memcpy` or `memset` that it replaces.
const ACCESS_KINDS: [MdKind; 5] = [
    MdKind::Tbaa,
    MdKind::AliasScope,
    MdKind::NoAlias,
    MdKind::AccessGroup,
    MdKind::ParallelLoopAccess,
];

/// Emits in place of one instruction, whose location the new ones take.
pub(crate) struct Emitter<'e, 'm> {
    editor: &'e mut Editor<'m>,
    root: Inst,
    /// `None` in a block that has room for phis only.
    position: Option<Position>,
    /// The new instructions, operands first.
    pub(crate) made: SmallVec<[Inst; 4]>,
}

impl<'e, 'm> Emitter<'e, 'm> {
    pub(crate) fn new(editor: &'e mut Editor<'m>, root: Inst) -> Self {
        let function = editor.function();
        let position = match function.is_phi(root) {
            true => function.insertion_point(function.block_of(root)),
            false => Some(Position::Before(root)),
        };
        Self { editor, root, position, made: SmallVec::new() }
    }

    /// The value that is to replace the root. That is the root itself if it could be changed in place.
    pub(crate) fn replacement(&mut self, expr: Expr) -> Value {
        let function = self.editor.function();
        let (old, count) = (function.op(self.root), function.operands(self.root).len());
        match expr.kind {
            Kind::Op(op, flags, operands) if is_plain(old) && operands.len() == count => {
                self.overwrite(op, flags, operands);
                self.root.value()
            }
            _ => {
                let (name, value) = (function.name(self.root.value()), self.value(expr));
                if self.made.last().is_some_and(|last| last.value() == value)
                    && self.editor.function().ty(value) != Type::VOID
                {
                    self.editor.name_after(value, name, "");
                }
                value
            }
        }
    }

    fn overwrite(&mut self, op: Op, flags: Flags, operands: Vec<Expr>) {
        let function = self.editor.function();
        let (is_same_op, first) = (function.op(self.root) == op, function.operands(self.root)[0]);
        self.set_operands(operands);
        self.editor.set_op(self.root, op);
        self.editor.set_flags(self.root, flags);
        // The weights of a `select` are those of its condition.
        let keeps_weights = self.editor.function().operands(self.root)[0] == first;
        self.editor.retain_attachments(self.root, |kind| {
            is_same_op && (kind != MdKind::Prof || keeps_weights)
        });
    }

    pub(crate) fn set_operands(&mut self, operands: Vec<Expr>) {
        for (index, value) in self.values(operands).into_iter().enumerate() {
            if self.editor.function().operands(self.root)[index] != value {
                self.editor.set_operand(self.root, index, value);
            }
        }
    }

    fn values(&mut self, exprs: Vec<Expr>) -> SmallVec<[Value; 4]> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    pub(crate) fn value(&mut self, Expr { ty, kind }: Expr) -> Value {
        let inst = match kind {
            Kind::Value(value) => return value,
            Kind::Constant(constant) => return self.editor.constant(constant),
            Kind::At(position, expr) => return self.value_at(position, *expr),
            Kind::Then(pair) => return self.values(Vec::from(*pair))[1],
            Kind::Op(op, flags, operands) => self.op(op, flags, ty, operands),
            Kind::Call(intrinsic, arguments) => self.call(intrinsic, ty, arguments),
            Kind::Phi(block, inputs) => self.phi(block, ty, inputs),
        };
        self.editor.set_location(inst, self.editor.function().location(self.root));
        self.made.push(inst);
        inst.value()
    }

    fn value_at(&mut self, position: Position, expr: Expr) -> Value {
        let outer = self.position.replace(position);
        let value = self.value(expr);
        self.position = outer;
        value
    }

    fn op(&mut self, op: Op, flags: Flags, ty: Type, operands: Vec<Expr>) -> Inst {
        let operands = self.values(operands);
        let inst = self.editor.insert(self.position(), op, flags, ty, &operands);
        if let Op::Load(_) | Op::Store(_) = op {
            for kind in ACCESS_KINDS {
                let node = self.editor.function().attachment(self.root, kind);
                self.editor.set_attachment(inst, kind, node);
            }
        }
        self.position = Some(Position::After(inst));
        inst
    }

    fn call(&mut self, intrinsic: Intrinsic, ty: Type, arguments: Vec<Expr>) -> Inst {
        let of = |index: usize| arguments[index].ty;
        let overloads: SmallVec<[Type; 3]> = match intrinsic {
            Intrinsic::MemCpy | Intrinsic::MemMove => [of(0), of(1), of(2)][..].into(),
            Intrinsic::MemSet => [of(0), of(2)][..].into(),
            Intrinsic::SCmp | Intrinsic::UCmp => [ty, of(0)][..].into(),
            _ => [of(0)][..].into(),
        };
        let arguments = self.values(arguments);
        let inst =
            self.editor.insert_intrinsic(self.position(), intrinsic, &overloads, ty, &arguments);
        let inst = inst.expect("rules call intrinsics on scalars");
        self.position = Some(Position::After(inst));
        inst
    }

    fn phi(&mut self, block: Block, ty: Type, inputs: Vec<Expr>) -> Inst {
        let mut values = SmallVec::<[Value; 4]>::new();
        // All edges from one block must bring one value.
        let mut by_block = gyre_ir::hash::Map::<Block, Value>::default();
        for (slot, input) in inputs.into_iter().enumerate() {
            let function = self.editor.function();
            let from = function.edges_into(block)[slot].from;
            let end = Position::Before(function.terminator(from));
            values.push(*by_block.entry(from).or_insert_with(|| self.value_at(end, input)));
        }
        let mut values = values.into_iter();
        self.editor.insert_phi(block, ty, |_| values.next().expect("each edge has an input"))
    }

    fn position(&self) -> Position {
        self.position.expect("a rule for a phi checks that its block has room")
    }
}

/// Whether an instruction is only its operation, so that it can become another.
fn is_plain(op: Op) -> bool {
    use Op::*;
    matches!(op, Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Select | GetElementPtr(_))
}
