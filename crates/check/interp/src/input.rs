//! The inputs on which a function is tried.

use std::sync::Arc;

use gyre_ir::Signedness::Signed;
use gyre_ir::hash::Map;
use gyre_ir::{Attribute, Function, Int, Op};

use crate::Datum;
use crate::world::{Constraints, Rng, Room, Style, Traits};

/// How much work is spent on one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// How many fresh inputs are tried. While blocks stay unreached, variations of them follow.
    pub runs: u32,
    /// Integer arguments with this many bits in all, or fewer, are tried in every combination.
    pub exhaustive_bits: u32,
    /// The instructions that the original may run on one input.
    pub fuel: u64,
    /// Once the original has run this many instructions in all, no more fresh inputs are tried.
    /// The variations get as many again.
    pub total_fuel: u64,
    /// Chooses the inputs.
    pub seed: u64,
}

impl Budget {
    /// For property tests on small functions.
    pub const QUICK: Self =
        Self { runs: 32, exhaustive_bits: 8, fuel: 4_000, total_fuel: 40_000, seed: 0 };

    /// This many runs, of which one in sixteen may use all its fuel.
    pub fn new(runs: u32, fuel: u64) -> Self {
        let total_fuel = fuel.saturating_mul(runs.div_ceil(16).into());
        Self { runs, exhaustive_bits: 12, fuel, total_fuel, seed: 0 }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(128, 20_000)
    }
}

/// Everything that decides a run: the arguments, and a seed for memory and unknown functions.
#[derive(Clone, Debug)]
pub struct Input {
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    pub(crate) style: Style,
    /// For the keys of some invented values, the seed that is used instead of the style's.
    pub(crate) reseeded: Map<u64, u64>,
    /// For the keys of some invented objects, their exact extent.
    pub(crate) room: Map<u64, Room>,
    /// The number of the event at which the callee ends the program, or throws out of the run.
    pub(crate) way_out: Option<u64>,
}

/// What a parameter is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// This value.
    Given(Datum),
    /// Whatever the seed says. A pointer gets memory that is invented as it is read.
    Invented,
}

impl Input {
    /// These arguments in a quiet world: globals start as they are initialized, and unknown
    /// functions change no memory but the caller's stack objects that they are given.
    pub fn of(arguments: impl IntoIterator<Item = Argument>) -> Self {
        Self {
            arguments: arguments.into_iter().collect(),
            style: Style::quiet(),
            reseeded: Map::default(),
            room: Map::default(),
            way_out: None,
        }
    }
}

/// The inputs that [`check`](crate::check) starts with, if its total fuel lasts.
///
/// They favour small numbers, the extremes, the function's constants and their neighbours,
/// multiples of vector widths, and the neighbours of other arguments.
pub fn inputs<'f>(
    function: &'f Function,
    budget: &Budget,
) -> impl Iterator<Item = Input> + use<'f> {
    let function: &'f Function<'f> = function;
    let traits = Arc::new(Traits::of(function));
    let widths = function.arguments().filter_map(|value| function.ty(value).int_width());
    let bits = widths.fold(0, u32::saturating_add);
    let combinations = if bits <= budget.exhaustive_bits.min(31) { 1 << bits } else { 0 };
    let count = match combinations {
        0 => u64::from(budget.runs),
        // Only arguments that are poison are left to try.
        _ if is_closed(function) => combinations + function.arguments().len() as u64,
        _ => u64::max(combinations + u64::from(budget.runs / 8), budget.runs.into()),
    };
    let seed = budget.seed;
    let arity = function.arguments().len();
    (0..count).map(move |index| {
        let style = Style::new(Rng::new(seed, index).word(), traits.clone());
        // An odd factor visits every combination, and spreads them in case the fuel ends early.
        let mut combination = (index < combinations).then(|| index.wrapping_mul(0x9E37_79B1));
        let has_poison =
            index % 16 == 15 || index >= count.saturating_sub(arity as u64).max(count / 2);
        let poisoned = has_poison.then(|| (index + index / 16) as usize % arity.max(1));
        let argument = |position| argument(function, position, &style, &mut combination, poisoned);
        let mut arguments: Vec<Argument> = (0..arity).map(argument).collect();
        if index >= combinations && index % 4 == 2 {
            relate(function, &mut arguments, &mut Rng::new(style.seed, u64::MAX - 1));
        }
        Input { arguments, style, reseeded: Map::default(), room: Map::default(), way_out: None }
    })
}

fn argument(
    function: &Function,
    position: usize,
    style: &Style,
    combination: &mut Option<u64>,
    poisoned: Option<usize>,
) -> Argument {
    let attributes = function.argument_attributes(position);
    let Some(width) = function.function_type().params[position].int_width() else {
        return Argument::Invented;
    };
    if let Some(bits) = combination {
        let value = Int::new(width, *bits);
        *bits >>= width;
        return Argument::Given(Datum::Bits(value));
    }
    if poisoned == Some(position) && !attributes.has(Attribute::NoUndef) {
        return Argument::Given(Datum::Poison);
    }
    let mut rng = Rng::new(style.seed, position as u64);
    Argument::Given(Datum::Bits(style.argument(&mut rng, width, &Constraints::of(&[attributes]))))
}

/// Makes one integer argument nearly equal to another, or to a product of two.
///
/// So a length is sometimes just enough for a loop or a nest, and sometimes just short.
pub(crate) fn relate(function: &Function, arguments: &mut [Argument], rng: &mut Rng) {
    let integer = |(position, argument): (usize, &Argument)| match argument {
        Argument::Given(Datum::Bits(value)) if value.width() > 1 => Some((position, value.clone())),
        _ => None,
    };
    let integers: Vec<(usize, Int)> = arguments.iter().enumerate().filter_map(integer).collect();
    if integers.is_empty() {
        return;
    }
    let (position, old) = rng.pick(&integers);
    let mut value = rng.pick(&integers).1.resize(old.width(), Signed);
    if rng.chance(25) {
        value = value.mul(&rng.pick(&integers).1.resize(old.width(), Signed));
    }
    let value = value.add(&Int::from_i64(old.width(), rng.pick(&[-2, -1, -1, 0, 0, 1, 1, 2])));
    let constraints = Constraints::of(&[function.argument_attributes(position)]);
    arguments[position] = Argument::Given(Datum::Bits(constraints.fit(rng, value)));
}

/// Whether the integer arguments alone decide a run.
fn is_closed(function: &Function) -> bool {
    let is_open = |inst| {
        let op = function.op(inst);
        op.call_site().is_some()
            || matches!(op, Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. })
    };
    function.arguments().all(|value| function.ty(value).is_int())
        && !function.blocks().flat_map(|block| function.insts(block)).any(is_open)
}
