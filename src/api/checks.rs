//! Refusing data that a call cannot take, before the call changes anything.
//!
//! A check waits for the device only if the [facts](crate::graph::Facts) of a value do not settle
//! it, and what it finds is added to them.

use super::formula::apply;
use super::host::numbers;
use super::snapshot::{Snapshot, download};
use super::statistics::EXACT_IN_SINGLE;
use super::world::transact;
use crate::error::{Result, error};
use crate::graph::{Bounds, Facts, Range, Rise, Value};
use crate::math::{self, Function, integer};

impl Snapshot {
    /// The least and the greatest of integers, of which there are some.
    pub fn measure(&self) -> Result<Bounds> {
        let state = self.state(&integer::BOUNDS, None)?;
        let bounds = [state[0], state[1]];
        self.value.learn(|facts| facts.bounds = Some(bounds));
        Ok(bounds)
    }

    /// For divisors.
    pub fn ensure_no_zero(&self) -> Result<()> {
        let Facts { bounds, has_no_zero, .. } = self.value.facts();
        if self.len == 0 || has_no_zero || bounds.is_some_and(|[low, high]| low > 0 || high < 0) {
            return Ok(());
        }
        let zero = Value::zero(self.element());
        if let Some(at) =
            self.first_where(self.len, &math::order::TIES, [self.value.clone(), zero])?
        {
            return Err(error!(InvalidArgument, "division by zero, at element {at}"));
        }
        self.value.learn(|facts| facts.has_no_zero = true);
        Ok(())
    }

    /// For indices into `count` things, whose number `of` names.
    pub fn ensure_below(&self, label: &str, count: u64, of: impl Fn() -> String) -> Result<()> {
        let fits = |[least, greatest]: Bounds| least >= 0 && (greatest as u64) < count;
        if self.len == 0 || self.value.facts().bounds.is_some_and(fits) {
            return Ok(());
        }
        let bounds = self.measure()?;
        if fits(bounds) {
            return Ok(());
        }
        let (index, search) = if bounds[0] < 0 {
            (bounds[0], &integer::MIN_AT)
        } else {
            (bounds[1], &integer::MAX_AT)
        };
        let at = self.state::<i64>(search, Some(Value::position(self.len)))?[1];
        Err(error!(RangeOverrun, "{label}[{at}] = {index} is out of range: {} = {count}", of()))
    }

    /// For integers that are compared as singles, where those would tie with their neighbours.
    pub fn ensure_exact_in_single(&self, label: &str) -> Result<()> {
        let is_exact = |n: &i64| n.unsigned_abs() <= EXACT_IN_SINGLE;
        if self.len == 0 || self.value.facts().bounds.is_some_and(|ends| ends.iter().all(is_exact))
        {
            return Ok(());
        }
        let Some(n) = self.measure()?.into_iter().find(|n| !is_exact(n)) else { return Ok(()) };
        let why = match self.device.info.fp64 {
            true => "no precision was chosen for those",
            false => "the device has no double precision",
        };
        Err(error!(
            Unsupported,
            "{label} holds {n}, and integers beyond 2^24 cannot be compared with real numbers, \
             since {why}: round them with Copy"
        ))
    }

    pub fn ensure_rising(&self, label: &str, rise: Rise) -> Result<()> {
        if self.len < 2 || self.value.facts().rises >= Some(rise) {
            return Ok(());
        }
        let len = self.len - 1;
        let [own, next] =
            transact(|_| Ok([0, 1].map(|start| self.value.slice(Range { start, len }))))?;
        let (found, how) = match rise {
            Rise::OrStays => (self.first_where(len, &math::order::PRECEDES, [next, own])?, "rise"),
            Rise::Strictly => (
                self.first_where(len, &math::order::STALLS, [own, next])?,
                "be finite and rise strictly",
            ),
        };
        if let Some(at) = found {
            return Err(error!(
                InvalidArgument,
                "{label} must {how}, but does not from {label}[{at}] to the next"
            ));
        }
        self.value.learn(|facts| facts.rises = Some(rise));
        Ok(())
    }

    /// The first of `len` positions where a test gives 1.
    fn first_where(
        &self,
        len: u64,
        test: &'static Function,
        operands: [Value; 2],
    ) -> Result<Option<i64>> {
        let flags = Self { len, value: apply(len, test, operands)?, ..*self };
        let state = flags.state::<i64>(&integer::MAX_AT, Some(Value::position(len)))?;
        Ok((state[0] == 1).then_some(state[1]))
    }

    pub fn integer_at(&self, start: u64) -> Result<i64> {
        let one = transact(|_| Ok(self.value.slice(Range { start, len: 1 }).spread(1)))?;
        Ok(numbers(&download(self.device, &one)?, self.precision())[0])
    }
}
