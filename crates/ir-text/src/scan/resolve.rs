//! What the scan can only do once it has seen every definition.

use std::ops::Range;

use gyre_ir::hash::Map;
use gyre_ir::{Attachment, Compound, GlobalKind, Module, Type, Types};

use super::globals::Deferred;
use super::{DeferredPart, Outline, Scanner};
use crate::cursor::{Cursor, RawName};
use crate::error::{ErrorKind, Limit, Parsed, excerpt};
use crate::indexed_text::{Index, NodeState};
use crate::limits::MAX_NESTING;
use crate::parse::{Forward, Parser};

impl Scanner<'_> {
    /// Ends the scan proper, and returns its notes for [`globals`].
    pub(super) fn resolve_all_but_globals(&mut self) -> Parsed<Vec<Forward>> {
        let forward = self.p.forward.take().unwrap_or_default();
        for &used in &forward {
            if let Forward::Type(at) = used {
                self.check_type_use(at)?;
            }
        }
        self.check_nesting()?;
        self.check_comdats_and_nodes()?;
        for scanned in &mut self.globals {
            let Some(at) = scanned.attributes else { continue };
            self.p.seek(at);
            let attributes = self.p.attributes()?;
            match &mut scanned.global.kind {
                GlobalKind::Function(signature) => signature.function = attributes,
                GlobalKind::Variable(variable) => variable.attributes = Some(attributes),
                GlobalKind::Alias | GlobalKind::IFunc => {}
            }
        }
        Ok(forward)
    }

    fn check_type_use(&mut self, at: usize) -> Parsed<()> {
        let p = &mut self.p;
        p.seek(at);
        let name = p.name(b'%')?.to_ident();
        let &ty = p.index.types.get(&name).ok_or_else(|| p.undefined(at))?;
        if p.module.types().compound(ty) != Some(&Compound::Named(name)) {
            return Err(p.invalid_at(at, "only a struct type may be used before its definition"));
        }
        Ok(())
    }

    fn check_nesting(&self) -> Parsed<()> {
        let mut depths = Depths { types: self.p.module.types(), known: Map::default() };
        for &(ty, at) in &self.structs {
            depths.of(ty, MAX_NESTING).map_err(|kind| self.p.fault_at(at, kind))?;
        }
        Ok(())
    }

    fn check_comdats_and_nodes(&self) -> Parsed<()> {
        if let Some((at, name)) =
            self.comdat_uses.iter().find(|used| !self.comdats.contains(&used.1))
        {
            let name = excerpt(format!("${name}").as_bytes());
            return Err(self.p.fault_at(*at, ErrorKind::Undefined(name)));
        }
        let undefined = self.p.index.nodes.values().filter_map(|state| match state {
            NodeState::Used(at) => Some(at as usize),
            _ => None,
        });
        undefined.min().map_or(Ok(()), |at| Err(self.p.undefined(at)))
    }
}

/// How deeply types nest, through named structs too.
struct Depths<'a> {
    types: &'a Types,
    /// `None` while a type's members are being visited.
    known: Map<Type, Option<usize>>,
}

impl Depths<'_> {
    fn of(&mut self, ty: Type, room: usize) -> Result<usize, ErrorKind> {
        let members = match (self.types.as_struct(ty), self.types.compound(ty)) {
            (Some(body), _) => &body.fields[..],
            (_, Some(Compound::Array { element, .. } | Compound::Vector { element, .. })) => {
                std::slice::from_ref(element)
            }
            (_, Some(Compound::Target { types, .. })) => types,
            _ => return Ok(0),
        };
        match self.known.get(&ty) {
            Some(None) => return Err(ErrorKind::Invalid("a struct here contains itself")),
            Some(&Some(depth)) if depth <= room => return Ok(depth),
            None if room > 0 => self.known.insert(ty, None),
            _ => return Err(ErrorKind::Limit(Limit::Nesting)),
        };
        let mut depth = 1;
        for &member in members {
            depth = depth.max(1 + self.of(member, room - 1)?);
        }
        self.known.insert(ty, Some(depth));
        Ok(depth)
    }
}

/// Checks the uses of globals outside bodies, and finds every block whose address is taken.
pub(super) fn globals(
    mut p: Parser,
    forward: &[Forward],
    mentions: &[Range<usize>],
    outline: &mut Outline,
) -> Parsed<()> {
    for &used in forward {
        match used {
            Forward::Global(at, ty) => {
                p.seek(at);
                p.global_address(ty)?;
            }
            Forward::ConstantInMetadata(at) => {
                p.seek(at);
                p.constant_in_metadata()?;
            }
            Forward::Type(_) => {}
        }
    }
    // The word may stand in a string or a comment, so an item that has it is read token by token.
    for span in mentions {
        p.seek(span.start);
        while p.at < span.end {
            if p.token() == b"blockaddress" {
                take_address(&p, outline)?;
            }
        }
    }
    for labels in outline.taken_labels.values_mut() {
        labels.sort();
        labels.dedup_by(|later, first| later.0 == first.0);
    }
    Ok(())
}

/// Decodes the parts of globals that may name later ones.
pub(super) fn complete_globals(
    text: &[u8],
    module: &mut Module,
    index: &Index,
    deferred: &[DeferredPart],
) -> Parsed<()> {
    let mut p = Parser::new(text, 0, module, index);
    let (mut attachments, mut constants) = (Vec::new(), Vec::new());
    for &(id, part, at) in deferred {
        p.seek(at);
        if let Deferred::Attachment = part {
            let kind = module.md_kind(p.metadata_name()?);
            attachments.push((id, Attachment { kind, node: p.node()? }));
        } else {
            constants.push((id, part, p.typed_constant()?));
        }
    }
    drop(p);
    for (id, attachment) in attachments {
        module.complete_global(id).attachments.push(attachment);
    }
    for (id, part, constant) in constants {
        let GlobalKind::Function(signature) = &mut module.complete_global(id).kind else {
            continue;
        };
        match part {
            Deferred::Personality => signature.personality = Some(constant.into()),
            Deferred::Prefix => signature.prefix = Some(constant.into()),
            Deferred::Prologue | Deferred::Attachment => signature.prologue = Some(constant.into()),
        }
    }
    Ok(())
}

fn take_address(p: &Parser, outline: &mut Outline) -> Parsed<()> {
    // A malformed or undefined one is in a body, whose reader reports it.
    if let Some(address) = block_address_operands(**p)
        && let Some(id) = address.function.find_in(p.module)
    {
        if outline.definition(id).is_none() {
            return Err(p.invalid_at(address.function_at, "only a function with a body has blocks"));
        }
        outline
            .taken_labels
            .entry(id)
            .or_default()
            .push((address.label.to_ident(), address.label_at));
    }
    Ok(())
}

pub(crate) struct BlockAddress<'a> {
    pub(crate) function: RawName<'a>,
    function_at: usize,
    pub(crate) label: RawName<'a>,
    pub(crate) label_at: usize,
}

/// The names in the `(@f, %label` that follows the word `blockaddress`.
pub(crate) fn block_address_operands(mut cursor: Cursor<'_>) -> Option<BlockAddress<'_>> {
    cursor.expect(b'(').ok()?;
    let (function_at, function) = (cursor.at, cursor.name(b'@').ok()?);
    cursor.expect(b',').ok()?;
    let (label_at, label) = (cursor.at, cursor.name(b'%').ok()?);
    Some(BlockAddress { function, function_at, label, label_at })
}
