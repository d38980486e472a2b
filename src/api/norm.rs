//! Norms and measures of spread, for the host.

use super::reduce::totals;
use super::snapshot::Snapshot;
use super::statistic::{self, Statistic};
use super::world::{inspect, transact};
use super::{Call, Part, access};
use crate::error::{Result, ensure};
use crate::graph::Reason;
use crate::math::{self, extreme, reduce};

#[derive(Clone, Copy)]
pub enum Norm {
    C,
    L1,
    L2,
}

pub fn norm(call: Call, norm: Norm) -> Result<f64> {
    measure(&Snapshot::of(call, call.this, None)?, norm)
}

pub fn distance(call: Call, norm: Norm, vec: Part, relative: bool) -> Result<f64> {
    let [own, other] = Snapshot::pair(call, [call.this, vec], None, true)?;
    let distance = measure(&own.combined(&math::SUB, &other)?, norm)?;
    Ok(if relative { distance / measure(&own.again(), norm)? } else { distance })
}

pub fn rms(call: Call) -> Result<f64> {
    let data = Snapshot::of(call, call.this, Some(false))?;
    data.ensure_not_empty()?;
    root(&data, (data.len() as f64).sqrt())
}

pub fn std_dev(call: Call) -> Result<f64> {
    let data = Snapshot::of(call, call.this, Some(false))?;
    let (value, domain) = (statistic::compute(&data, Statistic::StdDev)?, data.lines.results());
    let span = transact(|world| world.graph.store(domain, &value, Reason::Read))?;
    Ok(access::number(&domain.device.fetch(&span.place(), span.bytes())?, value.element()).re)
}

pub fn std_dev_from_sums(call: Call, sum: f64, squares: f64) -> Result<f64> {
    let n = inspect(call.this, |this| {
        call.span(&[this]).and_then(|n| this.ensure_kind(false).map(|()| n))
    })?;
    ensure!(n > 0, InvalidArgument, "it needs at least 1 element, but has 0");
    let n = n as f64;
    Ok(((squares - sum * sum / n) / (n - 1.0)).sqrt())
}

fn measure(data: &Snapshot, norm: Norm) -> Result<f64> {
    match norm {
        _ if data.len() == 0 => Ok(0.0),
        Norm::C => Ok(data.fetch(&extreme::MAX_MODULUS, None)?[0]),
        Norm::L1 => totals(data, &reduce::SUM_OF_MODULI).map(|[total]| total),
        Norm::L2 => root(data, 1.0),
    }
}

/// The host's [`reduce::ROOT`]. It can look at a plain sum first, which is quicker and mostly does.
fn root(data: &Snapshot, divisor: f64) -> Result<f64> {
    let precision = data.element().precision;
    let [plain] = totals(data, &reduce::PLAIN_SQUARES)?;
    // Above this for each element, squares that have underflowed do not count.
    let least = 2f64.powi(precision.pick(-96, -960));
    if plain.is_finite() && plain >= least * data.len() as f64 {
        return Ok(plain.sqrt() / divisor);
    }
    let [huge, usual, tiny] =
        totals(data, &reduce::SQUARES)?.map(|squares| squares.sqrt() / divisor);
    let scale = reduce::square_scale(precision);
    Ok((huge * scale).hypot(usual.hypot(tiny / scale)))
}
