//! Translates the metadata, names and constants of another function's instructions.
//!
//! Each call that is inlined gets its own alias scopes, loop ids and assignment ids, and its
//! locations say where it was called:
//!
//! ```text
//!   callee:  line 7                      caller:  line 7, inlinedAt (line 20)
//!            line 2, inlinedAt (line 8)           line 2, inlinedAt (line 8, inlinedAt (line 20))
//! ```

use gyre_ir::hash::Map;
use gyre_ir::{
    Attachment, Constant, ConstantKind, DebugAssign, DebugLocation, DebugPlace, DebugRecord,
    Function, Inst, Intrinsic, Md, MdKind, MdNode, MdOperand, MdOrigin, Op, Type, Value,
};
use smallvec::SmallVec;

use crate::id_map::IdMap;

/// How deeply nodes are followed. What a pass adds is far shallower.
const DEEPEST: usize = 64;

/// What becomes of the debug information of imported code.
#[derive(Clone, Copy)]
enum Debugging {
    /// The destination has none.
    Dropped,
    /// The source has none, so everything gets the location of the call.
    AtCall(Md),
    /// Locations are kept, and end in this distinct copy of the call's.
    InlinedAt(Md),
}

pub(crate) struct Importer<'a, 'm> {
    pub(crate) source: &'a Function<'m>,
    debugging: Debugging,
    /// What stands for each location, scope list and fresh node of the source.
    nodes: Map<Md, Md>,
}

impl<'a, 'm> Importer<'a, 'm> {
    pub(crate) fn new(source: &'a Function<'m>, into: &mut Function<'m>, call: Inst) -> Self {
        let subprogram = |function: &Function| function.global().attachment(MdKind::Dbg);
        let debugging = match subprogram(into) {
            None => Debugging::Dropped,
            Some(scope) => {
                let site = into.location(call).and_then(|md| into.debug_location(md));
                let site = site.unwrap_or(DebugLocation::in_scope(scope));
                let is_distinct = subprogram(source).is_some();
                let site = DebugLocation { is_distinct, atom_group: 0, atom_rank: 0, ..site };
                let site = into.add_node(|_| MdNode::Location(site));
                if is_distinct { Debugging::InlinedAt(site) } else { Debugging::AtCall(site) }
            }
        };
        Self { source, debugging, nodes: Map::default() }
    }

    /// Whether debug records mean anything in the destination.
    pub(crate) fn keeps_records(&self) -> bool {
        matches!(self.debugging, Debugging::InlinedAt(_))
    }

    /// The value in `into` for an operand of `user` that has no copy. It is noted in `copies`.
    #[inline(never)]
    pub(crate) fn constant(
        &mut self,
        into: &mut Function<'m>,
        copies: &mut IdMap<Value, Value>,
        value: Value,
        user: Inst,
    ) -> Value {
        let copy = self.translate(into, value, user);
        // What metadata becomes depends on its user.
        if into.ty(copy) != Type::METADATA {
            copies.insert(value, copy);
        }
        copy
    }

    fn translate(&mut self, into: &mut Function<'m>, value: Value, user: Inst) -> Value {
        // Only a debug record or a `metadata` argument can name what does not dominate it.
        let Some(constant) = self.source.as_constant(value) else {
            return into.constant(Constant::poison(self.source.ty(value)));
        };
        let ConstantKind::Metadata(md) = constant.kind else {
            return into.find_constant(constant).unwrap_or_else(|| into.constant(constant.clone()));
        };
        let md = match self.source.intrinsic(user) {
            Some(Intrinsic::NoAliasScopeDecl) => self.scope_list(into, md),
            _ => self.node(into, md, DEEPEST),
        };
        into.constant(Constant { ty: constant.ty, kind: ConstantKind::Metadata(md) })
    }

    /// Makes a copy of `inst` with these operands, in no block yet.
    #[inline]
    pub(crate) fn inst(&mut self, into: &mut Function<'m>, inst: Inst, operands: &[Value]) -> Inst {
        let source = self.source;
        let op = match source.op(inst) {
            Op::Debug(record) => {
                let record = self.record(into, *source.record(record));
                into.add_record(record)
            }
            op => op,
        };
        let copy = into.create_inst(op, source.ty(inst.value()), operands);
        into.set_flags(copy, source.flags(inst));
        // An indirect call needs no location, but may now become direct.
        let location = self.location_of(into, inst).or(match self.debugging {
            Debugging::InlinedAt(call) if op.call_site().is_some() => Some(call),
            _ => None,
        });
        into.set_location(copy, location);
        // Only what stands for a variable keeps its name, since names make the output slow to write.
        if matches!(op, Op::Phi | Op::Alloca { .. }) {
            let name = into.imported_name(source, source.name(inst.value()));
            into.set_name(copy.value(), name);
        }
        if !source.attachments(inst).is_empty() {
            let attachments = source.attachments(inst).iter();
            let attachments: SmallVec<[Attachment; 4]> =
                attachments.filter_map(|&it| self.attachment(into, it)).collect();
            into.set_attachments(copy, &attachments);
        }
        copy
    }

    #[inline]
    pub(crate) fn location_of(&mut self, into: &mut Function<'m>, inst: Inst) -> Option<Md> {
        self.location(into, self.source.location(inst))
    }

    pub(crate) fn attachment(
        &mut self,
        into: &mut Function<'m>,
        it: Attachment,
    ) -> Option<Attachment> {
        let node = match it.kind {
            MdKind::AliasScope | MdKind::NoAlias => self.scope_list(into, it.node),
            MdKind::AssignId if !self.keeps_records() => return None,
            MdKind::AssignId | MdKind::Loop => self.renewed(into, it.node, DEEPEST),
            _ => self.node(into, it.node, DEEPEST),
        };
        Some(Attachment { node, ..it })
    }

    #[inline]
    fn location(&mut self, into: &mut Function<'m>, location: Option<Md>) -> Option<Md> {
        match self.debugging {
            Debugging::Dropped => None,
            Debugging::AtCall(call) => Some(call),
            Debugging::InlinedAt(call) => Some(self.inlined_location(into, location?, call)),
        }
    }

    /// `location` with `call` at the end of its chain.
    fn inlined_location(&mut self, into: &mut Function<'m>, location: Md, call: Md) -> Md {
        let (mut chain, mut next) = (SmallVec::<[(Md, DebugLocation); 8]>::new(), Some(location));
        let mut outer = call;
        while let Some(md) = next {
            if let Some(&known) = self.nodes.get(&md) {
                outer = known;
                break;
            }
            let Some(frame) = self.source.debug_location(md) else { break };
            // A chain in the input may be a cycle.
            self.nodes.insert(md, call);
            chain.push((md, frame));
            next = frame.inlined_at;
        }
        for (md, frame) in chain.into_iter().rev() {
            let frame = DebugLocation { inlined_at: Some(outer), ..frame };
            outer = into.add_node(|_| MdNode::Location(frame));
            self.nodes.insert(md, outer);
        }
        outer
    }

    fn record(&mut self, into: &mut Function<'m>, record: DebugRecord) -> DebugRecord {
        let place = |this: &mut Self, into: &mut Function<'m>, place, expression| {
            let place = match place {
                DebugPlace::Node(md) => DebugPlace::Node(this.node(into, md, DEEPEST)),
                other => other,
            };
            (place, this.node(into, expression, DEEPEST))
        };
        DebugRecord {
            place: record.place.map(|(old, expression)| place(self, into, old, expression)),
            assign: record.assign.map(|assign| {
                let (address, expression) = place(self, into, assign.address, assign.expression);
                DebugAssign { id: self.renewed(into, assign.id, DEEPEST), address, expression }
            }),
            ..record
        }
    }

    /// A list of new scopes, one for each in `list`.
    fn scope_list(&mut self, into: &mut Function<'m>, list: Md) -> Md {
        if let Some(&known) = self.nodes.get(&list) {
            return known;
        }
        let source = self.source;
        let Some(node) = source.node(list) else { return list };
        let scopes = node.operands().iter().filter_map(MdOperand::as_node);
        let operands = scopes.map(|it| MdOperand::Node(self.renewed(into, it, DEEPEST))).collect();
        let copy = into.add_node(|_| MdNode::Tuple { distinct: false, operands });
        self.nodes.insert(list, copy);
        copy
    }

    /// What means in `into` what `md` means in the source.
    #[inline]
    fn node(&mut self, into: &mut Function<'m>, md: Md, depth: usize) -> Md {
        match md.origin() {
            MdOrigin::Fresh(_) => self.copy_node(into, md, depth, Identity::AsSpelled),
            _ => md,
        }
    }

    /// A distinct copy of a node that stands for an identity: a scope, a loop or an assignment.
    fn renewed(&mut self, into: &mut Function<'m>, md: Md, depth: usize) -> Md {
        self.copy_node(into, md, depth, Identity::New)
    }

    fn copy_node(
        &mut self,
        into: &mut Function<'m>,
        md: Md,
        depth: usize,
        identity: Identity,
    ) -> Md {
        if let Some(&known) = self.nodes.get(&md) {
            return known;
        }
        let copy = into.add_node(|_| MdNode::Tuple { distinct: false, operands: Vec::new() });
        self.nodes.insert(md, copy);
        let Some(node) = self.source.node(md).filter(|_| depth > 0) else { return copy };
        let mut node = node.into_owned();
        match &mut node {
            MdNode::Tuple { distinct, operands } => {
                *distinct |= identity == Identity::New;
                operands.retain_mut(|operand| self.operand(into, operand, depth - 1));
            }
            MdNode::Specialized { fields, .. } => {
                fields.retain_mut(|field| self.operand(into, &mut field.1, depth - 1));
            }
            MdNode::Location(_) => {}
        }
        into.set_fresh_node(copy, node);
        copy
    }

    /// Translates an operand of a node, and returns whether it stays.
    fn operand(&mut self, into: &mut Function<'m>, operand: &mut MdOperand, depth: usize) -> bool {
        let MdOperand::Node(md) = operand else { return true };
        if self.source.debug_location(*md).is_some() {
            let Debugging::InlinedAt(call) = self.debugging else { return false };
            *md = self.inlined_location(into, *md, call);
        } else {
            *md = self.nodes.get(md).copied().unwrap_or_else(|| self.node(into, *md, depth));
        }
        true
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Identity {
    AsSpelled,
    New,
}
