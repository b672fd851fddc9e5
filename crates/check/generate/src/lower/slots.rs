//! Stack slots, and `memset`, `memcpy` and `memmove`.

use super::Lowering;
use super::values::INDEX;
use crate::program::{Array, Filling, Transfer, Width};

/// The length of a stack slot.
pub(super) const CELLS: u32 = 16;
/// This slot has lifetime markers, and starts as zeros. The others start as ones.
const MARKED_SLOT: u8 = 1;

impl Lowering<'_> {
    /// The address of a stack slot. The entry block allocates and fills it.
    pub(super) fn slot(&mut self, slot: u8) -> String {
        let name = format!("%slot{slot}");
        if !self.slots.contains(&slot) {
            self.slots.push(slot);
            let mut lines = vec![format!("{name} = alloca [{CELLS} x {}], align 8", self.width)];
            if slot == MARKED_SLOT {
                lines.push(self.lifetime_marker("start"));
            }
            let byte = if slot == MARKED_SLOT { "0" } else { "1" };
            lines.push(self.memset(&name, byte, &(CELLS * self.cell_size()).to_string()));
            self.graph.prepend(lines);
        }
        name
    }

    pub(super) fn end_lifetimes(&mut self) {
        if self.slots.contains(&MARKED_SLOT) {
            let marker = self.lifetime_marker("end");
            self.graph.emit(marker);
        }
    }

    fn lifetime_marker(&mut self, which: &str) -> String {
        self.module.declare(format!("declare void @llvm.lifetime.{which}.p0(ptr)"));
        format!("call void @llvm.lifetime.{which}.p0(ptr %slot{MARKED_SLOT})")
    }

    pub(super) fn transfer(&mut self, transfer: &Transfer) {
        let size = match transfer.length {
            Some(length) => {
                let length = self.operand(length, INDEX);
                match length.parse::<i64>() {
                    Ok(length) => ((length & 7) * i64::from(self.cell_size())).to_string(),
                    Err(_) => {
                        let length = self.graph.compute(format!("and {INDEX} {length}, 7"));
                        self.graph.compute(format!("mul {INDEX} {length}, {}", self.cell_size()))
                    }
                }
            }
            None => (CELLS * self.cell_size()).to_string(),
        };
        let first = |cell| if transfer.length.is_some() { cell } else { 0 };
        let to = self.cell(transfer.to.0, first(transfer.to.1));
        let line = match transfer.from {
            Filling::Byte(byte) => {
                let byte = self.operand(byte, Width(8));
                self.memset(&to, &byte, &size)
            }
            Filling::Cells(array, cell) => {
                let from = self.cell(array, first(cell));
                let name = if array == transfer.to.0 { "memmove" } else { "memcpy" };
                let callee = format!("void @llvm.{name}.p0.p0.i64");
                self.module.declare(format!("declare {callee}(ptr, ptr, i64, i1)"));
                format!("call {callee}(ptr {to}, ptr {from}, i64 {size}, i1 false)")
            }
        };
        self.graph.emit(line);
    }

    fn memset(&mut self, to: &str, byte: &str, size: &str) -> String {
        self.module.declare("declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)".into());
        format!("call void @llvm.memset.p0.i64(ptr {to}, i8 {byte}, i64 {size}, i1 false)")
    }

    fn cell(&mut self, array: Array, index: u8) -> String {
        let base = self.array(array);
        if index == 0 { base } else { self.element(&base, &index.to_string(), true) }
    }

    fn cell_size(&self) -> u32 {
        self.width.0.div_ceil(8)
    }
}
