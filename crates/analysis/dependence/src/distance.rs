//! The distances between the iterations on which two accesses touch the same byte.

use gyre_alias::Aliases;
use gyre_loopinfo::{Loop, LoopForest};
use gyre_scev::{Expr, Node, Scev};
use smallvec::SmallVec;

use crate::bounds::{Counts, Domain};
use crate::polynomial::{Atom, Polynomial, Side};
use crate::subscripts::{self, Window};
use crate::{Access, Assumptions, Condition, Nest, system};

/// A deeper nest has too many combinations of directions to try.
const MOST_LOOPS: usize = 5;

/// How the iteration of the first access compares with that of the second, in one loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// `<`: the first access has the earlier iteration.
    Less,
    /// `=`
    Equal,
    /// `>`: the second access has the earlier iteration.
    Greater,
}

/// The iteration of the second access less that of the first, in one loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    /// Its sign.
    pub direction: Direction,
    /// Its value, if that is always the same.
    pub exact: Option<i64>,
}

/// One distance for each loop of the nest that is around both accesses, outermost first.
pub type DistanceVector = SmallVec<[Distance; 4]>;

/// When two accesses may touch the same byte.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependence {
    /// Each combination of directions that may occur; none if the accesses are independent.
    ///
    /// In a vector whose first unequal direction is [`Direction::Greater`], the second access runs first.
    pub vectors: Vec<DistanceVector>,
    /// What that rests on.
    pub assumptions: Assumptions,
}

impl Nest {
    /// When two accesses, which may be the same one, may touch the same byte. `None` if at any time.
    ///
    /// Accesses through unrelated pointers are assumed to cover disjoint ranges.
    pub fn dependence(
        &self,
        scev: &mut Scev,
        aliases: &mut Aliases,
        first: &Access,
        second: &Access,
    ) -> Option<Dependence> {
        self.early_dependence(scev, aliases, [first, second], None)
    }

    /// [`Self::dependence`], but only where the second access's iteration of loop `early` is before
    /// the last one that this loop has on the first access's iteration of the loops around it.
    pub fn early_dependence(
        &self,
        scev: &mut Scev,
        aliases: &mut Aliases,
        [first, second]: [&Access; 2],
        early: Option<Loop>,
    ) -> Option<Dependence> {
        Pair { nests: [self; 2], accesses: [first, second] }.dependence(scev, aliases, early)
    }

    /// [`Self::dependence`], where the second access is in `later`, a nest beside this one.
    ///
    /// Each vector has one distance, between the iterations of the two outermost loops. Each access
    /// is bounded by the counts and guards of its own loops.
    pub fn dependence_across(
        &self,
        scev: &mut Scev,
        aliases: &mut Aliases,
        first: &Access,
        later: &Self,
        second: &Access,
    ) -> Option<Dependence> {
        Pair { nests: [self, later], accesses: [first, second] }.dependence(scev, aliases, None)
    }

    /// Where an access is in loop `id`: at an iteration, or at a value of the loop's counter.
    fn position(
        &self,
        scev: &mut Scev,
        domain: &mut Domain,
        id: Loop,
        side: Side,
    ) -> Option<Polynomial> {
        match self.counters.iter().find(|it| it.0 == id) {
            Some(&(_, counter)) => domain.polynomial(scev, counter, side),
            None => Some(Atom::Iteration(id, side).into()),
        }
    }
}

/// Two accesses, each with the nest that it stands in.
struct Pair<'a> {
    nests: [&'a Nest; 2],
    accesses: [&'a Access; 2],
}

impl Pair<'_> {
    fn dependence(
        &self,
        scev: &mut Scev,
        aliases: &mut Aliases,
        early: Option<Loop>,
    ) -> Option<Dependence> {
        let [first, second] = self.accesses;
        let mut dependence = Dependence::default();
        if first.inst != second.inst && !first.may_alias(second, scev.function, aliases) {
            return Some(dependence);
        }
        let assumptions = &mut dependence.assumptions;
        let forms = [first.address.as_ref()?, second.address.as_ref()?];
        let types = [first, second].map(|it| scev.function.ty(it.pointer));
        let start_gap = (types[0] == types[1]).then(|| scev.sub(forms[0].start, forms[1].start))?;
        if mentions_pointer(scev, start_gap) {
            let [first, second] =
                [0, 1].map(|it| self.nests[it].address_range(scev, self.accesses[it], assumptions));
            assumptions.add(Condition::NoOverlap(first?, second?));
            return Some(dependence);
        }
        let mut domain =
            Domain::new(self.nests.map(Nest::root), scev.width(start_gap), Counts::Expanded);
        let gap = (domain.polynomial(scev, start_gap, Side::First)?)
            .plus(&domain.offset(scev, forms[0], Side::First)?)?
            .minus(&domain.offset(scev, forms[1], Side::Second)?)?;
        for bound in [domain.lower(scev, &gap)?, domain.upper(scev, &gap)?] {
            domain.keep_small(&bound);
        }
        let [first_size, second_size] = [first.size, second.size].map(|it| i32::try_from(it).ok());
        let window = Window { low: 1 - i64::from(first_size?), high: i64::from(second_size?) - 1 };
        let mut constraints = subscripts::constraints(scev, &mut domain, gap, window)?;
        let distances = self.distances(scev, &mut domain)?;
        if let Some(id) = early {
            let (last, own) =
                (domain.last(scev, id, Side::First)?, Atom::Iteration(id, Side::Second));
            constraints.push(last.minus(&own.into())?.minus(&1.into())?);
        }
        for (iteration, last) in &domain.lasts {
            constraints.push(last.clone().minus(&(*iteration).into())?);
        }
        // Every symbol of the system must be assumed to be small and not negative.
        for symbol in constraints.iter().chain(&distances).flat_map(|it| it.atoms()) {
            if matches!(symbol, Atom::Symbol(_)) {
                domain.keep_small(&symbol.into());
            }
        }
        domain.assume(scev, assumptions)?;
        assumptions.merge(&first.assumptions);
        assumptions.merge(&second.assumptions);
        let mut search = Search { constraints, distances: &distances, vectors: Vec::new() };
        search.refine(&mut DistanceVector::new())?;
        dependence.vectors = search.vectors;
        Some(dependence)
    }

    /// The distance at each of [`Self::levels`].
    fn distances(&self, scev: &mut Scev, domain: &mut Domain) -> Option<Vec<Polynomial>> {
        let levels = Some(self.levels(scev.loops)).filter(|it| it.len() <= MOST_LOOPS)?;
        let distance = |&[first, second]: &[Loop; 2]| {
            let to = self.nests[1].position(scev, domain, second, Side::Second)?;
            to.minus(&self.nests[0].position(scev, domain, first, Side::First)?)
        };
        levels.iter().map(distance).collect()
    }

    /// The loops whose iterations are compared, outermost first: those around both accesses, or
    /// else the roots of their two nests.
    fn levels(&self, loops: &LoopForest) -> Vec<[Loop; 2]> {
        let (roots, [first, second]) = (self.nests.map(Nest::root), self.accesses);
        if roots[0] != roots[1] {
            return vec![roots];
        }
        let is_common = |&id: &Loop| {
            loops.contains_loop(roots[0], id) && loops.contains_loop(id, second.innermost)
        };
        let common = loops.ancestors(Some(first.innermost)).filter(is_common);
        let mut levels = Vec::from_iter(common.map(|id| [id; 2]));
        levels.reverse();
        levels
    }
}

fn mentions_pointer(scev: &Scev, expr: Expr) -> bool {
    let is_pointer = |value| scev.function.ty(value).is_pointer();
    match scev.node(expr) {
        &Node::Unknown(value) => is_pointer(value),
        node @ (Node::Sum(_) | Node::Product(_) | Node::Recurrence { .. }) => {
            node.operands().into_iter().any(|it| mentions_pointer(scev, it))
        }
        _ => false,
    }
}

/// Tries each direction of each loop in turn, as far as the constraints leave room for it.
struct Search<'a> {
    constraints: Vec<Polynomial>,
    distances: &'a [Polynomial],
    vectors: Vec<DistanceVector>,
}

impl Search<'_> {
    fn refine(&mut self, chosen: &mut DistanceVector) -> Option<()> {
        let Some(distance) = self.distances.get(chosen.len()) else {
            self.vectors.push(chosen.clone());
            return Some(());
        };
        let Some(bounds) = system::bounds(&self.constraints, distance) else { return Some(()) };
        let (low, high) = (bounds.low.unwrap_or(i64::MIN), bounds.high.unwrap_or(i64::MAX));
        let choices = [
            (Direction::Less, low.max(1), high),
            (Direction::Equal, low.max(0), high.min(0)),
            (Direction::Greater, low, high.min(-1)),
        ];
        for (direction, low, high) in choices.into_iter().filter(|it| it.1 <= it.2) {
            let before = self.constraints.len();
            if direction != Direction::Greater {
                self.constraints.push(distance.clone().minus(&low.into())?);
            }
            if direction != Direction::Less {
                self.constraints.push(Polynomial::from(high).minus(distance)?);
            }
            chosen.push(Distance { direction, exact: (low == high).then_some(low) });
            self.refine(chosen)?;
            chosen.pop();
            self.constraints.truncate(before);
        }
        Some(())
    }
}
