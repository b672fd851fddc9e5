//! The address spaces that a module's text may leave unsaid or name by a letter.
//!
//! LLVM takes them from the layout that the triple implies. They decide types, so they are needed
//! even where Gyre does not know the rest of that layout.

use gyre_ir::{AddressSpace, Module};

#[derive(Clone, Copy)]
pub(crate) struct Spaces {
    pub(crate) program: AddressSpace,
    pub(crate) alloca: AddressSpace,
    pub(crate) globals: AddressSpace,
}

impl Spaces {
    pub(crate) fn of(module: &Module) -> Self {
        let [program, alloca, globals] = match module.data_layout() {
            Some(layout) => [layout.program_space(), layout.alloca_space(), layout.globals_space()],
            None => match module.triple().split('-').next().unwrap_or_default() {
                "avr" => [1, 0, 0],
                "amdgcn" | "r600" => [0, 5, 1],
                "spir" | "spir64" | "spirv32" | "spirv64" => [0, 0, 1],
                _ => [0, 0, 0],
            }
            .map(AddressSpace),
        };
        Self { program, alloca, globals }
    }
}
