//! `-mcpu` and `-mattr`, which become attributes of every function.

use gyre_ir::{AttributeSet, GlobalKind, Module};

/// The processor to compile for, as far as the user names it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Processor {
    /// The `"target-cpu"` of each function that has none.
    pub cpu: Option<String>,
    /// Appended to each function's `"target-features"`. One without `+` or `-` is turned on.
    pub features: Vec<String>,
}

impl Processor {
    /// Gives it to every function, declared or defined.
    pub fn apply(&self, module: &mut Module) {
        if *self == Self::default() {
            return;
        }
        for id in module.global_ids() {
            let Some(old) = module.global(id).signature().map(|it| it.function) else { continue };
            let new = module.change_attributes(old, |set| self.add_to(set));
            if let GlobalKind::Function(signature) = &mut module.global_mut(id).kind {
                signature.function = new;
            }
        }
    }

    fn add_to(&self, set: &mut AttributeSet) {
        if let Some(cpu) = self.cpu.as_ref().filter(|it| !it.is_empty())
            && set.string(b"target-cpu").is_none()
        {
            set.set_string(b"target-cpu", cpu.as_bytes());
        }
        let mut features = set.string(b"target-features").unwrap_or_default().to_vec();
        for feature in self.features.iter().filter(|it| !it.is_empty()) {
            let comma = if features.is_empty() { "" } else { "," };
            let sign = if feature.starts_with(['+', '-']) { "" } else { "+" };
            features.extend(format!("{comma}{sign}{}", feature.to_lowercase()).bytes());
        }
        if !features.is_empty() {
            set.set_string(b"target-features", &features);
        }
    }
}
