//! Grows a tree of bundles from a seed, and works out what it saves.

use gyre_alias::Aliases;
use gyre_fold::is_deterministic;
use gyre_ir::entity::Table;
use gyre_ir::hash::{Map, Set};
use gyre_ir::{BinaryOp, Block, Function, Inst, Intrinsic, Op, Value, entity};
use gyre_loop_vectorize::lanewise::{classify, is_lane_type, is_scalar_argument};
use gyre_loop_vectorize::machine::{Amount, Machine};
use gyre_target::Operation;
use smallvec::SmallVec;

use crate::order::{follows_narrow_store, may_wait};
use crate::place::Place;

const DEEPEST: u32 = 24;
const MOST_BUNDLES: usize = 256;

entity! {
    /// A [`Bundle`].
    pub(crate) struct BundleId;
}

pub(crate) type Lanes = SmallVec<[Value; 8]>;

/// How some scalars become one vector.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// They are put in one by one, and stay.
    Gather,
    /// They are adjacent loads. Holds those, by address.
    Load(SmallVec<[Inst; 8]>),
    /// They are the phis of the seed.
    Phi,
    Op(Op),
    Call(Intrinsic),
    /// Some add and the others subtract.
    Alternating(BinaryOp, BinaryOp),
}

#[derive(Clone, Debug)]
pub(crate) struct Bundle {
    pub(crate) lanes: Lanes,
    pub(crate) kind: Kind,
    pub(crate) operands: SmallVec<[BundleId; 3]>,
}

/// Each bundle comes after its operands.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) bundles: Table<BundleId, Bundle>,
    known: Map<Lanes, BundleId>,
}

pub(crate) struct Grower<'g> {
    pub(crate) function: &'g Function<'g>,
    pub(crate) aliases: &'g mut Aliases,
    pub(crate) block: Block,
    /// The stores of the seed.
    pub(crate) stores: &'g [Inst],
    pub(crate) tree: Tree,
}

impl Grower<'_> {
    pub(crate) fn grow(&mut self, lanes: Lanes) -> BundleId {
        self.bundle(lanes, DEEPEST)
    }

    fn bundle(&mut self, lanes: Lanes, depth: u32) -> BundleId {
        if let Some(&known) = self.tree.known.get(&lanes) {
            return known;
        }
        let has_room = depth > 0 && self.tree.bundles.len() < MOST_BUNDLES;
        let insts = self.distinct_insts(&lanes).filter(|_| has_room).unwrap_or_default();
        let kind = self.kind(&insts).unwrap_or(Kind::Gather);
        let columns = self.columns(&kind, &insts);
        let operands = columns.into_iter().map(|it| self.bundle(it, depth - 1)).collect();
        let id = self.tree.bundles.push(Bundle { lanes: lanes.clone(), kind, operands });
        self.tree.known.insert(lanes, id);
        id
    }

    fn distinct_insts(&self, lanes: &[Value]) -> Option<SmallVec<[Inst; 8]>> {
        let own = |(at, &lane): (usize, &Value)| {
            let is_new = self.function.defining_block(lane) == Some(self.block)
                && !lanes[..at].contains(&lane);
            self.function.as_inst(lane).filter(|_| is_new)
        };
        lanes.iter().enumerate().map(own).collect()
    }

    fn kind(&mut self, insts: &[Inst]) -> Option<Kind> {
        let (function, &first) = (self.function, insts.first()?);
        let (op, operands) = (function.op(first), function.operands(first));
        if let Op::Load(_) = op {
            return self.loads(insts);
        }
        let types = |inst| function.operands(inst).iter().map(|&it| function.ty(it));
        if !types(first).chain([function.ty(first.value())]).all(is_lane_type)
            || !insts.iter().all(|&it| types(it).eq(types(first)))
        {
            return None;
        }
        let other = insts.iter().map(|&it| function.op(it)).find(|&it| it != op);
        match (op, other) {
            (Op::Call(_), _) => {
                let intrinsic = function.intrinsic(first).filter(|&it| classify(it).is_some())?;
                let is_alike = |&it: &Inst| {
                    let mut pairs = function.operands(it).iter().zip(operands).enumerate();
                    function.effects(it).is_empty()
                        && pairs.all(|(at, (a, b))| {
                            a == b || at > 0 && !is_scalar_argument(intrinsic, at - 1)
                        })
                };
                insts.iter().all(is_alike).then_some(Kind::Call(intrinsic))
            }
            (
                Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select,
                None,
            ) => Some(Kind::Op(op)),
            (Op::Binary(a), Some(Op::Binary(b))) => {
                use BinaryOp::*;
                let is_either =
                    |&it: &Inst| [Op::Binary(a), Op::Binary(b)].contains(&function.op(it));
                let are_opposite =
                    matches!((a, b), (Add, Sub) | (Sub, Add) | (FAdd, FSub) | (FSub, FAdd));
                (are_opposite && insts.iter().all(is_either)).then_some(Kind::Alternating(a, b))
            }
            _ => None,
        }
    }

    fn loads(&mut self, insts: &[Inst]) -> Option<Kind> {
        let function = self.function;
        let place = |&it: &Inst| Some((Place::of(function, it)?, it));
        let mut places: SmallVec<[(Place, Inst); 8]> =
            insts.iter().map(place).collect::<Option<_>>()?;
        places.sort_by_key(|it| it.0.offset);
        let is_vector = places.windows(2).all(|it| it[0].0.is_followed_by(&it[1].0))
            && may_wait(function, self.aliases, insts, self.stores)
            && !follows_narrow_store(function, insts, &places[0].0, self.stores);
        is_vector.then(|| Kind::Load(places.iter().map(|it| it.1).collect()))
    }

    /// The lanes of each operand. Those that commute are arranged to resemble the lane before.
    fn columns(&self, kind: &Kind, insts: &[Inst]) -> SmallVec<[Lanes; 3]> {
        let (function, mut columns) = (self.function, SmallVec::<[Lanes; 3]>::new());
        for &inst in insts.iter().filter(|_| !matches!(kind, Kind::Gather | Kind::Load(_))) {
            let mut operands = SmallVec::<[Value; 3]>::from_slice(arguments(function, inst));
            columns.resize(operands.len(), Lanes::new());
            if commutes(function, inst)
                && let [Some(&a), Some(&b)] = [columns[0].last(), columns[1].last()]
            {
                let score = |x, y| likeness(function, a, x, 2) + likeness(function, b, y, 2);
                if score(operands[1], operands[0]) > score(operands[0], operands[1]) {
                    operands.swap(0, 1);
                }
            }
            columns.iter_mut().zip(operands).for_each(|(column, operand)| column.push(operand));
        }
        columns
    }
}

/// The operands of an instruction, without its callee.
pub(crate) fn arguments<'f>(function: &'f Function, inst: Inst) -> &'f [Value] {
    function.as_call(inst).map_or(function.operands(inst), |call| call.arguments())
}

fn commutes(function: &Function, inst: Inst) -> bool {
    use Intrinsic::*;
    matches!(function.op(inst), Op::Binary(op) if op.is_commutative())
        || matches!(function.intrinsic(inst), Some(FMulAdd | Fma | SMin | SMax | UMin | UMax))
}

/// How well `next` would do as the lane after `lane`.
fn likeness(function: &Function, lane: Value, next: Value, depth: u32) -> u32 {
    let (Some(a), Some(b)) = (function.as_inst(lane), function.as_inst(next)) else {
        let are_constants = function.as_constant(lane).and(function.as_constant(next)).is_some();
        return if lane == next { 3 } else { 2 * u32::from(are_constants) };
    };
    match (function.op(a), function.op(b)) {
        _ if a == b => 3,
        (Op::Load(_), Op::Load(_)) => match Place::of(function, a).zip(Place::of(function, b)) {
            Some((a, b)) if a.is_followed_by(&b) => 4,
            Some((a, b)) if a.row == b.row => 2,
            _ => 1,
        },
        (x, y) if x != y => 0,
        _ if depth == 0 => 1,
        _ => {
            let pairs = arguments(function, a).iter().zip(arguments(function, b)).take(2);
            1 + pairs.map(|(&a, &b)| likeness(function, a, b, depth - 1)).max().unwrap_or(0)
        }
    }
}

impl Tree {
    pub(crate) fn add_phis(&mut self, lanes: Lanes) -> BundleId {
        let id = self.bundles.push(Bundle {
            lanes: lanes.clone(),
            kind: Kind::Phi,
            operands: SmallVec::new(),
        });
        self.known.insert(lanes, id);
        id
    }

    /// Whether some bundle needs `value` as a scalar.
    pub(crate) fn gathers(&self, value: Value) -> bool {
        self.bundles
            .keys()
            .map(|it| &self.bundles[it])
            .any(|it| matches!(it.kind, Kind::Gather) && it.lanes.contains(&value))
    }

    /// What the bundles save, and the scalars that go. Those in `replaced` do, and those in `kept` stay.
    ///
    /// `None` if the tree [cannot be emitted](Self::repeats_choice).
    pub(crate) fn saving(
        &self,
        function: &Function,
        machine: &Machine,
        replaced: &[Inst],
        kept: &[Value],
    ) -> Option<(i64, Set<Inst>)> {
        let bundles = || self.bundles.keys().map(|it| &self.bundles[it]);
        let gathered =
            bundles().filter(|it| matches!(it.kind, Kind::Gather)).flat_map(|it| &it.lanes);
        let kept: Set<Value> = gathered.chain(kept).copied().collect();
        let mut gone: Set<Inst> = replaced.iter().copied().collect();
        let mut saving = 0;
        for bundle in bundles().rev() {
            saving -= i64::from(self.cost(function, machine, bundle, bundle.lanes.len() as u32));
            for &lane in bundle.lanes.iter().filter(|it| !kept.contains(it)) {
                let Some(inst) = function.as_inst(lane) else { continue };
                if function.users(lane).all(|it| gone.contains(&it)) && gone.insert(inst) {
                    saving += i64::from(self.cost(function, machine, bundle, 1));
                }
            }
        }
        (!self.repeats_choice(function, &gone)).then_some((saving, gone))
    }

    /// Whether it would compute a second time something whose results could disagree.
    fn repeats_choice(&self, function: &Function, gone: &Set<Inst>) -> bool {
        let bundles = self.bundles.keys().map(|it| &self.bundles[it]);
        let lanes = bundles.filter(|it| !matches!(it.kind, Kind::Gather)).flat_map(|it| &it.lanes);
        let mut seen = Set::default();
        (lanes.filter_map(|&it| function.as_inst(it)))
            .filter(|&it| !is_deterministic(function, it))
            .any(|it| !gone.contains(&it) || !seen.insert(it))
    }

    /// The cost of a bundle as a vector, or of one of its scalars.
    fn cost(&self, function: &Function, machine: &Machine, bundle: &Bundle, lanes: u32) -> u32 {
        let bits_of = |bundle: &Bundle| machine.bits(function.ty(bundle.lanes[0]));
        let operands = || bundle.operands.iter().map(|&it| &self.bundles[it]);
        let own = bits_of(bundle);
        let source = operands().map(bits_of).max().unwrap_or(own);
        let shuffle = machine.cost(Operation::Shuffle, own.max(8), lanes);
        match &bundle.kind {
            Kind::Phi => 0,
            Kind::Gather => gather_cost(function, machine, &bundle.lanes),
            Kind::Load(loads) => {
                let is_in_order = lanes == 1
                    || loads.iter().map(|it| it.value()).eq(bundle.lanes.iter().copied());
                machine.cost(Operation::Load, own, lanes) + if is_in_order { 0 } else { shuffle }
            }
            &Kind::Call(it) => classify(it).map_or(0, |price| machine.pay(price, source, lanes)),
            &Kind::Alternating(op, _) => {
                let each = machine.operation(Op::Binary(op), Amount::Varying, [own; 2], lanes);
                if lanes == 1 { each } else { 2 * each + shuffle }
            }
            &Kind::Op(op) => {
                let last = operands().next_back().map_or(&[][..], |it| &it.lanes);
                let bits = [source.max(8), if own == 1 { source.max(8) } else { own }];
                machine.operation(op, amount(function, &last[..lanes as usize]), bits, lanes)
            }
        }
    }
}

fn amount(function: &Function, lanes: &[Value]) -> Amount {
    match function.as_int(lanes[0]) {
        _ if lanes.iter().any(|&it| it != lanes[0]) => Amount::Varying,
        Some(constant) if constant.is_power_of_two() => Amount::PowerOfTwo,
        Some(_) => Amount::Constant,
        None => Amount::Uniform,
    }
}

/// Whether a lane can be part of a constant vector that needs no relocation.
pub(crate) fn is_number(function: &Function, lane: Value) -> bool {
    use gyre_ir::ConstantKind::*;
    function
        .as_constant(lane)
        .is_some_and(|it| matches!(it.kind, Int(_) | Float(_) | Zero | Undef | Poison))
}

fn gather_cost(function: &Function, machine: &Machine, lanes: &[Value]) -> u32 {
    let ty = function.ty(lanes[0]);
    let variables = lanes.iter().filter(|&&it| !is_number(function, it)).count() as u32;
    // A float is in a vector register already.
    let (each, first) =
        if ty.is_float() { (1, 0) } else { (machine.lane_move(machine.bits(ty)), 1) };
    let is_splat = lanes.iter().all(|&it| it == lanes[0]);
    match variables {
        0 => u32::from(
            !is_splat || function.as_constant(lanes[0]) != Some(&gyre_ir::Constant::zero(ty)),
        ),
        _ if is_splat => first + 1,
        _ if variables < lanes.len() as u32 => 1 + variables * each,
        _ => first + (variables - 1) * each + u32::from(ty.is_float() && variables > 2),
    }
}
