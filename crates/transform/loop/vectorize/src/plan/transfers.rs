//! How each access moves through memory, and which accesses are done by one vector operation.

use gyre_dependence::Access;
use gyre_ir::IntPredicate::Eq;
use gyre_ir::{Align, Inst, Value};
use gyre_scev::{Expr, Node};
use smallvec::{SmallVec, smallvec};

use super::{Line, LineId, Planner, TransferId};
use crate::Refusal;
use crate::lanewise::dense_size;

/// Records with more fields are accessed lane by lane.
const MOST_FIELDS: i64 = 8;

/// Where the lanes of an access are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// All in one place.
    Uniform,
    /// Side by side, upwards.
    Forward,
    /// Side by side, downwards.
    Reverse,
    /// In consecutive records of this many fields.
    Interleaved(u32),
    /// At some other fixed distance.
    Strided,
    /// Wherever each lane's pointer says.
    Indexed,
}

/// An access of the nest that a transfer stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) access: usize,
    pub(crate) inst: Inst,
    pub(crate) field: u32,
}

/// One load or store of the vector loop.
#[derive(Clone, Debug)]
pub(crate) struct Transfer {
    pub(crate) pattern: Pattern,
    /// The address of field zero, unless it is indexed.
    pub(crate) line: Option<LineId>,
    /// In program order. Stores to one field are merged by selects.
    pub(crate) members: SmallVec<[Member; 2]>,
    /// The bytes of one lane.
    pub(crate) size: u64,
    pub(crate) align: Align,
    pub(crate) is_masked: bool,
    /// Whether it touches exactly what its one member does, so that its metadata still holds.
    pub(crate) is_exact: bool,
}

impl Planner<'_, '_, '_> {
    pub(super) fn plan_transfers(&mut self) -> Result<(), Refusal> {
        for index in 0..self.nest.accesses.len() {
            self.guess_unit_stride(index);
            let start = self.split_start(index);
            self.starts.push(start);
        }
        let mut transfer_of: Vec<Option<TransferId>> = vec![None; self.nest.accesses.len()];
        for index in 0..transfer_of.len() {
            if transfer_of[index].is_some() {
                continue;
            }
            let free = (index + 1..transfer_of.len()).filter(|&it| transfer_of[it].is_none());
            let transfer = self.transfer(index, free)?;
            let id = self.plan.transfers.push(transfer);
            for member in &self.plan.transfers[id].members {
                transfer_of[member.access] = Some(id);
            }
        }
        self.transfer_of = transfer_of.into_iter().flatten().collect();
        Ok(())
    }

    pub(super) fn stride(&self, access: &Access) -> Option<i64> {
        let stride = access.address.as_ref()?.constant_stride(self.scev, self.body.id)?;
        Some(stride).filter(|it| it.unsigned_abs() < 1 << 32)
    }

    /// Assumes that a stride which the caller chooses is one element, as it usually is in BLAS.
    fn guess_unit_stride(&mut self, index: usize) {
        let (id, access) = (self.body.id, &self.nest.accesses[index]);
        let Some(stride) = access.address.as_ref().and_then(|it| it.stride(id)) else { return };
        let (mut symbol, factor) = self.scev.split_factor(stride);
        while let Node::Extend(_, inner) = *self.scev.node(symbol) {
            symbol = inner;
        }
        let &Node::Unknown(symbol) = self.scev.node(symbol) else { return };
        if factor.to_u64() != Some(access.size) || self.is_row_length(symbol) {
            return;
        }
        let unit = self.scev.constant(factor);
        let access = &mut self.nest.accesses[index];
        access.assumptions.require(self.scev, Eq, stride, unit);
        access.address.iter_mut().flat_map(|it| &mut it.strides).for_each(|it| it.1 = unit);
        self.plan.guesses_stride = true;
    }

    /// Whether `symbol` bounds this loop or one around it, as the length of a matrix's rows does.
    fn is_row_length(&mut self, symbol: Value) -> bool {
        self.scev.loops.ancestors(Some(self.body.id)).take(3).any(|id| {
            let count = self.scev.counts(id).total.max();
            count.is_some_and(|it| {
                self.scev.any_node(it, &mut |node| *node == Node::Unknown(symbol))
            })
        })
    }

    /// Where the address of an access starts, as a variable part and a constant of moderate size.
    fn split_start(&mut self, index: usize) -> Option<(Expr, i64)> {
        let start = self.nest.accesses[index].address.as_ref()?.start;
        // The constant of a recurrence of an outer loop is in its start.
        let mut leading = start;
        let constant = loop {
            match self.scev.node(leading) {
                Node::Sum(terms) => leading = terms[0],
                &Node::Recurrence { start, .. } => leading = start,
                Node::Constant(constant) => break constant.to_i64(),
                _ => break None,
            }
        };
        let offset =
            constant.filter(|it| it.unsigned_abs() >> (self.scev.width(start).min(48) - 2) == 0);
        Some(offset.map_or((start, 0), |it| (self.scev.offset(start, -it), it)))
    }

    /// How many bytes after `first` the address of `second` always is, if that is a constant.
    pub(super) fn distance(&self, first: usize, second: usize) -> Option<i64> {
        self.gap(first, second).filter(|([a, b], _)| a == b).map(|it| it.1)
    }

    /// For accesses that move alike, the variable parts of their addresses, and how far the constant
    /// part of `second` is above that of `first`.
    pub(super) fn gap(&self, first: usize, second: usize) -> Option<([Expr; 2], i64)> {
        let ((from, below), (to, above)) = (self.starts[first]?, self.starts[second]?);
        let [a, b] = [first, second].map(|it| &self.nest.accesses[it]);
        let is_same_space = self.function.ty(a.pointer) == self.function.ty(b.pointer);
        (is_same_space && a.address.as_ref()?.strides == b.address.as_ref()?.strides)
            .then_some(([from, to], above - below))
    }

    fn pattern(&self, access: &Access) -> Pattern {
        let size = access.size as i64;
        let is_dense = dense_size(self.function, access.ty).is_some();
        match self.stride(access) {
            _ if access.address.is_none() => Pattern::Indexed,
            Some(0) => Pattern::Uniform,
            Some(stride) if is_dense && stride == size => Pattern::Forward,
            Some(stride) if is_dense && stride == -size => Pattern::Reverse,
            Some(stride @ 1..)
                if is_dense && stride % size == 0 && stride / size <= MOST_FIELDS =>
            {
                Pattern::Interleaved((stride / size) as u32)
            }
            _ => Pattern::Strided,
        }
    }

    /// The transfer for an access, which may take in some of the `later` ones.
    fn transfer(
        &mut self,
        index: usize,
        later: impl Iterator<Item = usize>,
    ) -> Result<Transfer, Refusal> {
        let access = &self.nest.accesses[index];
        let (inst, is_write, size) = (access.inst, access.is_write, access.size);
        let mut transfer = Transfer {
            pattern: self.pattern(access),
            line: None,
            members: smallvec![Member { access: index, inst, field: 0 }],
            size,
            align: Align::ONE,
            is_masked: false,
            is_exact: true,
        };
        match transfer.pattern {
            Pattern::Interleaved(fields) => self.gather_fields(&mut transfer, fields, later),
            Pattern::Forward | Pattern::Reverse if is_write && self.is_conditional(inst) => {
                self.gather_alternatives(&mut transfer, later);
            }
            _ => {}
        }
        let lowest =
            *transfer.members.iter().find(|it| it.field == 0).expect("fields start at zero");
        transfer.line = self.address_line(lowest.access);
        if transfer.line.is_none() {
            transfer.members = smallvec![Member { access: index, inst, field: 0 }];
            transfer.pattern = Pattern::Indexed;
        }
        let is_dense = matches!(transfer.pattern, Pattern::Forward | Pattern::Reverse);
        transfer.is_exact =
            transfer.members.len() == 1 && !matches!(transfer.pattern, Pattern::Interleaved(_));
        if !self.is_conditional(inst) {
            let aligned = if transfer.line.is_some() { lowest.inst } else { inst };
            transfer.align = self.function.alignment(aligned).unwrap_or(Align::ONE);
        } else if is_write && self.cover_every_path(transfer.members.iter().map(|it| it.inst)) {
            let alignments =
                transfer.members.iter().filter_map(|it| self.function.alignment(it.inst));
            transfer.align = alignments.min().unwrap_or(Align::ONE);
        } else if !is_write && transfer.line.is_some() && self.may_speculate(index) {
            transfer.is_exact = false;
        } else if is_dense {
            transfer.is_masked = true;
        } else {
            return Err(Refusal::ConditionalAccess(inst));
        }
        if self.is_conditional(inst) && (!transfer.is_masked || transfer.members.len() > 1) {
            let line = transfer.line.and_then(|it| self.line_from_root(it));
            transfer.line = Some(line.ok_or(Refusal::ConditionalAccess(inst))?);
        }
        Ok(transfer)
    }

    /// The same addresses, as offsets from the pointer that their base is an offset from.
    ///
    /// The base itself may be poison where its access does not run.
    pub(super) fn line_from_root(&mut self, id: LineId) -> Option<LineId> {
        let line = self.plan.lines[id];
        let (base, root) = line.base.map(|it| (it, super::read_ahead::root(self.function, it)))?;
        let [high, low] = [base, root].map(|it| self.scev.expr_in(it, self.body.header));
        let offset = self.scev.sub(high?, low?);
        let start = self.scev.add(line.start, offset);
        Some(self.add_line(Line { base: Some(root), start, ..line }))
    }

    fn address_line(&mut self, index: usize) -> Option<LineId> {
        let access = &self.nest.accesses[index];
        let (pointer, form) = (access.pointer, access.address.as_ref()?);
        let (start, stride) = (form.start, form.stride(self.body.id));
        let step = stride.unwrap_or_else(|| self.scev.constant_like(start, 0));
        let line = self.line_through(pointer, start, step)?;
        Some(self.add_line(line))
    }

    fn is_conditional(&self, inst: Inst) -> bool {
        !self.body.is_unconditional(self.function.block_of(inst))
    }

    fn cover_every_path(&self, insts: impl Iterator<Item = Inst>) -> bool {
        let blocks = insts.fold(0, |all, it| all | self.body.set_of(self.function.block_of(it)));
        self.body.always_passes(self.body.header, blocks)
    }

    /// Whether two accesses are alike enough to share a vector and a base pointer.
    fn are_alike(&mut self, first: usize, second: usize) -> bool {
        let [a, b] = [first, second].map(|it| &self.nest.accesses[it]);
        let mut base = |it: &Access| self.scev.pointer_base(it.pointer, self.body.id);
        (a.is_write, a.ty) == (b.is_write, b.ty)
            && base(a).zip(base(b)).is_some_and(|(a, b)| {
                super::read_ahead::root(self.function, a)
                    == super::read_ahead::root(self.function, b)
            })
    }

    /// Takes in the accesses to the other fields of the same record. Stores must fill it.
    fn gather_fields(
        &mut self,
        transfer: &mut Transfer,
        fields: u32,
        later: impl Iterator<Item = usize>,
    ) {
        let (first, size) = (transfer.members[0], transfer.size as i64);
        let mut found: SmallVec<[(usize, i64); 8]> = smallvec![(first.access, 0)];
        let (mut low, mut high) = (0, 0);
        for other in later {
            let Some(distance) = self.distance(first.access, other) else { continue };
            let field = distance / size;
            if distance % size == 0
                && high.max(field).abs_diff(low.min(field)) < fields.into()
                && found.iter().all(|it| it.1 != field)
                && !self.is_conditional(self.nest.accesses[other].inst)
                && self.are_alike(first.access, other)
                && !self.is_crossed(&found, other)
            {
                found.push((other, field));
                (low, high) = (low.min(field), high.max(field));
            }
        }
        let has_gaps = found.len() < fields as usize;
        if self.is_conditional(first.inst)
            || has_gaps && self.nest.accesses[first.access].is_write
            || has_gaps && self.function.attributes().is_sanitized()
        {
            transfer.pattern = Pattern::Strided;
            return;
        }
        // The last record may end with the last field that is read.
        self.needs_tail |= high - low + 1 < fields.into();
        let member = |&(access, field): &(usize, i64)| Member {
            access,
            inst: self.nest.accesses[access].inst,
            field: (field - low) as u32,
        };
        transfer.members = found.iter().map(member).collect();
    }

    /// Whether joining `other` to a group would move an access past one that plainly depends on it.
    fn is_crossed(&self, group: &[(usize, i64)], other: usize) -> bool {
        let is_write = self.nest.accesses[other].is_write;
        (group[0].0 + 1..other).any(|between| {
            let (size, writes) =
                (self.nest.accesses[between].size, self.nest.accesses[between].is_write);
            let meets =
                |moved| self.distance(moved, between).is_some_and(|it| it.unsigned_abs() < size);
            match is_write {
                true => group.iter().any(|it| it.0 < between && meets(it.0)),
                false => writes && meets(other),
            }
        })
    }

    /// Takes in the stores to the same place on other paths.
    fn gather_alternatives(&mut self, transfer: &mut Transfer, later: impl Iterator<Item = usize>) {
        let first = transfer.members[0].access;
        for access in later {
            let inst = self.nest.accesses[access].inst;
            let block_of = |inst| self.function.block_of(inst);
            let leads_there = |it: &Member| self.body.leads_to(block_of(it.inst), block_of(inst));
            if !transfer.members.iter().any(leads_there)
                && self.distance(first, access) == Some(0)
                && self.are_alike(first, access)
            {
                transfer.members.push(Member { access, inst, field: 0 });
            }
        }
    }

    /// Whether a conditional load may run on every iteration. This may limit the iterations.
    fn may_speculate(&mut self, index: usize) -> bool {
        let mut twins: SmallVec<[Inst; 4]> = SmallVec::new();
        for other in 0..self.nest.accesses.len() {
            if self.distance(index, other) != Some(0) {
                continue;
            }
            let [own, twin] = [index, other].map(|it| &self.nest.accesses[it]);
            let [a, b] = [own, twin].map(|it| self.scev.pointer_base(it.pointer, self.body.id));
            let (inst, is_as_large) = (twin.inst, twin.size >= own.size);
            let is_unassuming = twin.assumptions == own.assumptions;
            if a == b && is_as_large && is_unassuming {
                twins.push(inst);
            }
        }
        self.cover_every_path(twins.into_iter()) || self.stay_in_readable_object(index)
    }
}
