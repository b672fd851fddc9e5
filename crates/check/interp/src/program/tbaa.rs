//! `!tbaa` and `!tbaa.struct`, read without the alias analysis that the checker is to test.

use gyre_ir::hash::{Map, hash_of};
use gyre_ir::{Function, Inst, Md, MdKind, MdOperand, MdOrigin};

/// How deeply types may nest. It also ends the search in a cycle.
const DEEPEST: usize = 32;

/// An access tag of a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct AccessTag(u32);

/// The tag of some bytes of an access.
#[derive(Clone, Copy)]
pub(crate) struct TypedRange {
    pub(crate) offset: u64,
    /// It may reach past the end of the access.
    pub(crate) size: u64,
    pub(crate) tag: AccessTag,
}

/// A type, known by a hash of its name and its members' offsets.
type TypeKey = u64;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Paths {
    /// From the base type through the member at the offset to the root, with the offset left in each.
    base: Vec<(TypeKey, u64)>,
    /// From the access type to the root.
    access: Vec<TypeKey>,
}

#[derive(Default)]
pub(crate) struct AccessTags {
    paths: Vec<Paths>,
    by_paths: Map<Paths, AccessTag>,
    /// Only the module's nodes, since those that a pass has added belong to one function.
    by_node: Map<Md, Option<AccessTag>>,
}

impl AccessTags {
    pub(super) fn are_apart(&self, first: AccessTag, second: AccessTag) -> bool {
        let [a, b] = [first, second].map(|tag| &self.paths[tag.0 as usize]);
        // Types under different roots say nothing about each other.
        let Some(&common) = a.access.iter().find(|ty| b.access.contains(ty)) else { return false };
        !a.overlaps_part(b, common).or_else(|| b.overlaps_part(a, common)).unwrap_or(false)
    }

    /// The tags on `inst`.
    pub(super) fn ranges(&mut self, function: &Function, inst: Inst) -> Box<[TypedRange]> {
        let mut ranges = Vec::new();
        for attachment in function.attachments(inst) {
            if attachment.kind == MdKind::Tbaa {
                let tag = self.tag(function, attachment.node);
                ranges.extend(tag.map(|tag| TypedRange { offset: 0, size: u64::MAX, tag }));
            } else if function.module().md_kind_name(attachment.kind) == b"tbaa.struct"
                && let Some(fields) = function.node(attachment.node)
            {
                ranges.extend(fields.operands().chunks_exact(3).filter_map(|field| {
                    let tag = self.tag(function, field[2].as_node()?)?;
                    Some(TypedRange { offset: number(&field[0])?, size: number(&field[1])?, tag })
                }));
            }
        }
        ranges.into()
    }

    fn tag(&mut self, function: &Function, node: Md) -> Option<AccessTag> {
        if let Some(&known) = self.by_node.get(&node) {
            return known;
        }
        let tag = Paths::read(function, node).map(|paths| {
            *self.by_paths.entry(paths).or_insert_with_key(|paths| {
                self.paths.push(paths.clone());
                AccessTag(self.paths.len() as u32 - 1)
            })
        });
        if !matches!(node.origin(), MdOrigin::Fresh(_)) {
            self.by_node.insert(node, tag);
        }
        tag
    }
}

impl Paths {
    fn read(function: &Function, tag: Md) -> Option<Self> {
        let tag = function.node(tag)?;
        let [base, access, offset, ..] = tag.operands() else { return None };
        let access = path(function, access.as_node()?, 0)?.into_iter().map(|it| it.0).collect();
        Some(Self { base: path(function, base.as_node()?, number(offset)?)?, access })
    }

    /// If the object of `part` may lie within this tag's, whether the two accesses may overlap.
    fn overlaps_part(&self, part: &Self, common: TypeKey) -> Option<bool> {
        if self.base[0].0 == common && self.access[0] == common {
            return Some(true);
        }
        let (part_base, part_offset) = part.base[0];
        let &(_, offset) = self.base.iter().find(|step| step.0 == part_base)?;
        Some(offset == part_offset || part_base == self.access[0] || part_base == part.access[0])
    }
}

fn path(function: &Function, mut ty: Md, mut offset: u64) -> Option<Vec<(TypeKey, u64)>> {
    let mut path = Vec::new();
    while path.len() < DEEPEST {
        let node = function.node(ty)?;
        let name = node.tag()?;
        let members = node.operands()[1..]
            .chunks(2)
            .map(|member| Some((member[0].as_node()?, member.get(1).map_or(Some(0), number)?)));
        let members: Vec<(Md, u64)> = members.collect::<Option<_>>()?;
        let offsets: Vec<u64> = members.iter().map(|member| member.1).collect();
        path.push((hash_of(&(name, offsets)), offset));
        let Some(&(member, start)) = members.iter().rfind(|member| member.1 <= offset) else {
            return Some(path);
        };
        (ty, offset) = (member, offset - start);
    }
    None
}

fn number(operand: &MdOperand) -> Option<u64> {
    operand.as_int()?.to_u64()
}
