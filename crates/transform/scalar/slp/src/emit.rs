//! The vector instructions for a tree.

use gyre_edit::{Edit, Editor};
use gyre_ir::entity::SideTable;
use gyre_ir::{Align, BinaryOp, Constant, Flags, Inst, MdKind, Op, Position, Value};
use gyre_loop_vectorize::Writer;
use gyre_loop_vectorize::lanewise::is_scalar_argument;
use smallvec::SmallVec;

use crate::order::last;
use crate::tree::{Bundle, BundleId, Kind, Tree, is_number};

/// Writes before `inst`, with its location.
pub(crate) fn before<'w, 'm>(editor: &'w mut Editor<'m>, inst: Inst) -> Writer<'w, Editor<'m>> {
    Writer { location: editor.function().location(inst), edit: editor, at: Position::Before(inst) }
}

/// Gives a vector access the `!tbaa` of its lanes, if they agree on it.
pub(crate) fn keep_common_type(editor: &mut Editor, vector: Inst, lanes: &[Inst]) {
    let tag_of = |&it: &Inst| editor.function().attachment(it, MdKind::Tbaa);
    let tag = tag_of(&lanes[0]).filter(|&tag| lanes.iter().all(|it| tag_of(it) == Some(tag)));
    editor.set_attachment(vector, MdKind::Tbaa, tag);
}

/// The vector of each bundle that is no gather.
pub(crate) struct Vectors<'t> {
    tree: &'t Tree,
    made: SideTable<BundleId, Option<Value>>,
}

impl<'t> Vectors<'t> {
    pub(crate) fn emit(
        editor: &mut Editor,
        tree: &'t Tree,
        phis: Option<(BundleId, Value)>,
    ) -> Self {
        let mut vectors = Self { tree, made: SideTable::default() };
        if let Some((id, phi)) = phis {
            vectors.made[id] = Some(phi);
        }
        for id in tree
            .bundles
            .keys()
            .filter(|&it| !matches!(tree.bundles[it].kind, Kind::Gather | Kind::Phi))
        {
            let (function, bundle) = (editor.function(), &tree.bundles[id]);
            let insts: SmallVec<[Inst; 8]> =
                bundle.lanes.iter().filter_map(|&it| function.as_inst(it)).collect();
            let end = last(function, insts.iter().copied());
            vectors.made[id] = Some(vectors.bundle(&mut before(editor, end), bundle, &insts));
        }
        vectors
    }

    /// The vector of a bundle. A gather is made here.
    pub(crate) fn get(&self, w: &mut Writer<Editor>, id: BundleId) -> Value {
        self.made[id].unwrap_or_else(|| gather(w, &self.tree.bundles[id].lanes))
    }

    fn bundle(&self, w: &mut Writer<Editor>, bundle: &Bundle, insts: &[Inst]) -> Value {
        let count = insts.len() as u32;
        let ty = w.vector_type(w.ty(bundle.lanes[0]), count);
        let flags = insts.iter().fold(Flags::all(), |all, &it| all & w.edit.function().flags(it));
        let operand = |(at, &id): (usize, &BundleId)| match bundle.kind {
            Kind::Call(it) if is_scalar_argument(it, at) => self.tree.bundles[id].lanes[0],
            _ => self.get(w, id),
        };
        let operands: SmallVec<[Value; 3]> =
            bundle.operands.iter().enumerate().map(operand).collect();
        match &bundle.kind {
            Kind::Gather | Kind::Phi => unreachable!("its user or the seed makes it"),
            Kind::Load(loads) => {
                let function = w.edit.function();
                let (pointer, align) =
                    (function.operands(loads[0])[0], function.alignment(loads[0]));
                let load = w.load(ty, pointer, align.unwrap_or(Align::ONE));
                keep_common_type(w.edit, load, loads);
                let order = insts.iter().filter_map(|lane| loads.iter().position(|it| it == lane));
                if loads[..] == *insts {
                    load.value()
                } else {
                    w.shuffle(load.value(), None, order.map(|it| it as u32))
                }
            }
            &Kind::Op(op) => w.op(op, flags, ty, &operands),
            &Kind::Call(intrinsic) => w.lanewise(intrinsic, flags, ty, &operands),
            &Kind::Alternating(a, b) => {
                let [first, second] =
                    [a, b].map(|it: BinaryOp| w.op(Op::Binary(it), flags, ty, &operands));
                let is_second = |&it: &Inst| u32::from(w.edit.function().op(it) == Op::Binary(b));
                let order: SmallVec<[u32; 8]> =
                    (0..).zip(insts).map(|(at, it)| at + count * is_second(it)).collect();
                w.shuffle(first, Some(second), order.into_iter())
            }
        }
    }
}

pub(crate) fn gather(w: &mut Writer<Editor>, lanes: &[Value]) -> Value {
    if lanes.iter().all(|&it| it == lanes[0]) {
        return w.splat(lanes[0], lanes.len() as u32);
    }
    let (function, ty) = (w.edit.function(), w.ty(lanes[0]));
    let number = |it| function.as_constant(it).filter(|_| is_number(function, it)).cloned();
    let constants = lanes.iter().map(|&it| number(it).unwrap_or(Constant::poison(ty))).collect();
    let mut vector = w.constants(ty, constants);
    for (at, &lane) in (0..).zip(lanes) {
        if !is_number(w.edit.function(), lane) {
            vector = w.insert(vector, lane, at);
        }
    }
    vector
}
