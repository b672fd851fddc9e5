//! The `target datalayout` string, and the layouts that well-known triples imply.

use std::str::FromStr;

use crate::{AddressSpace, Align, Type};

/// The sizes and ABI alignments that a target gives to scalars.
#[derive(Clone, Debug)]
pub struct DataLayout {
    stated: Option<Box<str>>,
    pub(crate) big_endian: bool,
    pub(crate) aggregate_align: Align,
    pub(crate) int_aligns: Vec<(u32, Align)>,
    pub(crate) float_aligns: Vec<(u32, Align)>,
    pub(crate) vector_aligns: Vec<(u32, Align)>,
    /// One for each address space that is named. The first is for address space 0.
    pub(crate) pointers: Vec<PointerSpec>,
    pub(crate) non_integral: Vec<AddressSpace>,
    space_names: Vec<(Box<str>, AddressSpace)>,
    pub(crate) native_widths: Vec<u32>,
    pub(crate) program_space: AddressSpace,
    pub(crate) alloca_space: AddressSpace,
    pub(crate) globals_space: AddressSpace,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PointerSpec {
    pub(crate) space: AddressSpace,
    pub(crate) width: u32,
    pub(crate) index_width: u32,
    pub(crate) align: Align,
}

/// A part of a `target datalayout` string that LLVM would refuse.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed data layout specification `{0}`")]
pub struct DataLayoutError(pub String);

/// The layout of a module that names no target.
impl Default for DataLayout {
    fn default() -> Self {
        let aligned = |width, bytes| (width, Align::from_bytes(bytes).expect("a power of two"));
        let (width, align) = aligned(64, 8);
        Self {
            stated: None,
            big_endian: false,
            aggregate_align: Align::ONE,
            int_aligns: vec![aligned(8, 1), aligned(16, 2), aligned(32, 4), aligned(64, 4)],
            float_aligns: vec![aligned(16, 2), aligned(32, 4), aligned(64, 8), aligned(128, 16)],
            vector_aligns: vec![aligned(64, 8), aligned(128, 16)],
            pointers: vec![PointerSpec { space: AddressSpace(0), width, index_width: 64, align }],
            non_integral: Vec::new(),
            space_names: Vec::new(),
            native_widths: Vec::new(),
            program_space: AddressSpace(0),
            alloca_space: AddressSpace(0),
            globals_space: AddressSpace(0),
        }
    }
}

impl FromStr for DataLayout {
    type Err = DataLayoutError;

    fn from_str(text: &str) -> Result<Self, DataLayoutError> {
        let mut layout = Self { stated: Some(text.into()), ..Self::default() };
        for spec in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(spec).ok_or_else(|| DataLayoutError(spec.to_owned()))?;
        }
        Ok(layout)
    }
}

impl DataLayout {
    /// The layout that LLVM assumes for `triple` in a module that states none, if Gyre knows it.
    pub fn of_triple(triple: &str) -> Option<Self> {
        const X86_SPACES: &str = "p270:32:32-p271:32:32-p272:64:64";
        const WASM: &str = "p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-ni:1:10:20";
        let mentions = |words: &[&str]| words.iter().any(|word| triple.contains(word));
        let is_elf = mentions(&["linux", "bsd"]) && !mentions(&["macho", "coff"]);
        let text = match triple.split('-').next()? {
            _ if mentions(&["x32", "ilp32", "iamcu", "aix"]) => return None,
            "" | "unknown" => String::new(),
            "x86_64" | "amd64" => format!("{X86_SPACES}-i64:64-i128:128-f80:128-n8:16:32:64"),
            "i386" | "i486" | "i586" | "i686" if is_elf => {
                format!("p:32:32-{X86_SPACES}-i128:128-f64:32:64-f80:32-n8:16:32")
            }
            "aarch64" | "arm64" => format!("{X86_SPACES}-i64:64-i128:128-n32:64"),
            "riscv64" | "loongarch64" | "powerpc64le" => "i64:64-i128:128-n32:64".to_owned(),
            "riscv32" => "p:32:32-i64:64-n32".to_owned(),
            "wasm32" if mentions(&["emscripten"]) => format!("{WASM}-f128:64"),
            "wasm32" => WASM.to_owned(),
            _ => return None,
        };
        Some(Self { stated: None, ..text.parse().ok()? })
    }

    /// The string that it was parsed from. A default or implied layout has none.
    pub fn stated(&self) -> Option<&str> {
        self.stated.as_deref()
    }

    /// The address space that `addrspace("name")` means, apart from `A`, `G` and `P`.
    pub fn named_space(&self, name: &[u8]) -> Option<AddressSpace> {
        self.space_names.iter().find(|entry| entry.0.as_bytes() == name).map(|entry| entry.1)
    }

    /// Applies `p2(name):32:32`, which is `before(rest`.
    fn apply_named(&mut self, before: &str, rest: &str) -> Option<()> {
        let (name, after) = rest.split_once(')')?;
        let number = before.strip_prefix('p')?.trim_start_matches(['u', 'e']);
        let space = AddressSpace(if number.is_empty() { 0 } else { number.parse().ok()? });
        let is_taken = self.named_space(name.as_bytes()).is_some_and(|other| other != space);
        if is_taken || matches!(name, "" | "A" | "G" | "P") || after.contains('(') {
            return None;
        }
        self.space_names.push((name.into(), space));
        self.apply(&format!("{before}{after}"))
    }

    fn apply(&mut self, spec: &str) -> Option<()> {
        if let Some((before, rest)) = spec.split_once('(') {
            return self.apply_named(before, rest);
        }
        let (kind, fields) =
            spec.split_at(spec.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(spec.len()));
        if kind == "m" || kind.starts_with('F') {
            return Some(());
        }
        let number = |field: &str| if field.is_empty() { Some(0) } else { field.parse().ok() };
        let fields: Vec<u32> = fields.split(':').map(number).collect::<Option<_>>()?;
        if fields.iter().any(|&field| field > 0xFF_FFFF) {
            return None;
        }
        let align =
            |bits: u32| Align::from_bytes(u64::from(bits / 8)).filter(|_| bits.is_multiple_of(8));
        match (kind, fields.as_slice()) {
            ("e" | "E", [0]) => self.big_endian = kind == "E",
            ("S", [_]) | ("s", _) => {}
            ("P", &[space]) => self.program_space = AddressSpace(space),
            ("A", &[space]) => self.alloca_space = AddressSpace(space),
            ("G", &[space]) => self.globals_space = AddressSpace(space),
            ("n", widths) => self.native_widths = widths.to_vec(),
            ("ni", [0, spaces @ ..]) => {
                self.non_integral.extend(spaces.iter().map(|&s| AddressSpace(s)))
            }
            ("a", &[0, abi, ..]) => self.aggregate_align = align(abi.max(8))?,
            ("i", &[width @ (1..), abi, ..]) => set_align(&mut self.int_aligns, width, align(abi)?),
            ("f", &[width @ (1..), abi, ..]) => {
                set_align(&mut self.float_aligns, width, align(abi)?)
            }
            ("v", &[width @ (1..), abi, ..]) => {
                set_align(&mut self.vector_aligns, width, align(abi)?)
            }
            (
                "p" | "pu" | "pe" | "pue" | "peu",
                &[space, width @ 1..=Type::MAX_INT_WIDTH, abi, ..],
            ) => {
                let space = AddressSpace(space);
                let index_width =
                    Some(*fields.get(4).unwrap_or(&width)).filter(|w| (1..=width).contains(w))?;
                let spec = PointerSpec { space, width, index_width, align: align(abi)? };
                match self.pointers.iter_mut().find(|it| it.space == space) {
                    Some(earlier) => *earlier = spec,
                    None => self.pointers.push(spec),
                }
                self.non_integral.extend((kind != "p").then_some(space));
            }
            _ => return None,
        }
        Some(())
    }

    /// The address space of functions.
    pub fn program_space(&self) -> AddressSpace {
        self.program_space
    }

    /// The address space that `addrspace("A")` names.
    pub fn alloca_space(&self) -> AddressSpace {
        self.alloca_space
    }

    /// The address space that `addrspace("G")` names.
    pub fn globals_space(&self) -> AddressSpace {
        self.globals_space
    }
}

/// Keeps `aligns` sorted by width.
fn set_align(aligns: &mut Vec<(u32, Align)>, width: u32, align: Align) {
    match aligns.binary_search_by_key(&width, |entry| entry.0) {
        Ok(position) => aligns[position].1 = align,
        Err(position) => aligns.insert(position, (width, align)),
    }
}
