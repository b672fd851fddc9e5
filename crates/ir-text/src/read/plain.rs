//! A quick reading of what stands around an instruction, where it is written as LLVM prints it.

use gyre_ir::{Attachment, Inst, MdKind};

use super::line::Line;
use super::locals::Key;
use crate::cursor::{find, line_length, name_length};

impl Line<'_, '_, '_> {
    /// `name:`, and the comment that lists its predecessors.
    #[inline(always)]
    pub(super) fn label(&mut self) -> Option<Key> {
        let key = self.bare_name()?;
        self.pass(b":")?;
        self.skip(find(self.rest, |byte| byte != b' '))?;
        if self.pass(b";").is_some() {
            self.skip(line_length(self.rest))?;
        }
        self.leave();
        Some(key)
    }

    /// `%name =`
    #[inline(always)]
    pub(super) fn result_name(&mut self) -> Option<Key> {
        self.pass(b"%")?;
        let key = self.bare_name()?;
        self.pass(b" = ").filter(|()| self.rest.first().is_some_and(u8::is_ascii_lowercase))?;
        (self.body.p.passed, self.body.p.at) = (self.at() - 1, self.at());
        Some(key)
    }

    /// Every attachment of `inst`. All but its location go into the buffer.
    #[inline(always)]
    pub(super) fn attachments(&mut self, inst: Inst) -> Option<()> {
        if self.pass(b", !dbg !").is_some() {
            let location = self.node_number()?;
            self.body.b.set_location(inst, Some(location));
        }
        while self.pass(b", !").is_some() {
            let attachment =
                Attachment { kind: self.attachment_kind()?, node: self.node_number()? };
            self.body.buffer_attachment(attachment)?;
        }
        self.leave();
        Some(())
    }

    /// `name !`
    #[inline(always)]
    fn attachment_kind(&mut self) -> Option<MdKind> {
        if self.pass(b"tbaa !").is_some() {
            return Some(MdKind::Tbaa);
        }
        let name = self.rest.get(..name_length(self.rest))?;
        self.skip(name.len())?;
        self.pass(b" !").filter(|()| !matches!(name, [] | [b'0'..=b'9', ..] | b"dbg"))?;
        Some(self.body.p.module.md_kind(name))
    }
}
