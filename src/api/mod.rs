//! The reference API's rules: sizes, kinds, ranges and views.
//!
//! A call checks everything, then records or runs its work, and changes its objects last. So one
//! that fails has changed nothing, and one that has to wait can simply start again.

pub mod access;
pub mod algebra;
pub mod blocks;
pub mod concat;
pub mod custom;
pub mod devices;
pub mod dsp;
pub mod elementwise;
pub mod equality;
pub mod extreme;
pub mod files;
pub mod fill;
pub mod gather;
pub mod histogram;
pub mod integers;
pub mod library;
pub mod lifetime;
pub mod lookup;
pub mod matrix;
pub mod moments;
pub mod norm;
pub mod order;
pub mod polynomial;
pub mod preview;
pub mod quantile;
pub mod random;
pub mod reduce;
pub mod reorder;
pub mod scatter;
pub mod sharing;
pub mod signal;
pub mod size;
pub mod summary;
pub mod transfer;
pub mod window;
pub mod wording;

mod checks;
mod crossing;
mod formula;
mod handles;
mod host;
mod indices;
mod object;
mod precision;
mod recipe;
mod shortcut;
mod snapshot;
mod statistics;
mod target;
mod view;
mod world;

pub use object::Class;
use precision::Receiver;
pub use statistics::{End, Statistic};

use crate::error::{Result, error};
pub use crate::ir::{Axis, Precision};

pub type Handle = u64;

/// As a length: up to the end of the data.
const TO_END: i64 = -1;

/// An object that a call names, and where its range starts.
#[derive(Clone, Copy)]
pub struct Part {
    /// The parameter's name, for messages.
    label: &'static str,
    handle: Handle,
    index: i64,
}

impl Part {
    pub fn new(label: &'static str, handle: Handle, index: i64) -> Self {
        Self { label, handle, index }
    }

    fn receiver(handle: Handle, index: i64) -> Self {
        Self::new("Self", handle, index)
    }

    /// Whether it is the receiver as such, and not an argument that happens to be the same object.
    fn is_receiver(self) -> bool {
        self.label == "Self"
    }
}

/// The receiver of a method, and the `Len` of an indexed form.
#[derive(Clone, Copy)]
pub struct Call {
    pub this: Part,
    len: Option<i64>,
}

impl Call {
    pub fn whole(handle: Handle) -> Self {
        Self { this: Part::receiver(handle, 0), len: None }
    }

    /// As if an argument were the receiver.
    fn whole_of(part: Part) -> Self {
        Self { this: part, len: None }
    }

    pub fn indexed(handle: Handle, index: i64, len: i64) -> Self {
        Self { this: Part::receiver(handle, index), len: Some(len) }
    }

    fn receiver(self) -> Receiver {
        if self.len.is_some() { Receiver::Updated } else { Receiver::Replaced }
    }

    pub fn at(self, index: i64) -> Self {
        Self { this: Part { index, ..self.this }, ..self }
    }

    /// The same call, for a result that goes to `dst` and not to the receiver.
    pub fn writing(self, dst: Part) -> Self {
        Self { this: dst, ..self }
    }
}

pub fn precision(code: i32) -> Result<Precision> {
    match code {
        0 => Ok(Precision::Single),
        1 => Ok(Precision::Double),
        _ => Err(error!(InvalidArgument, "the precision is {code}, not 0 (single) or 1 (double)")),
    }
}

/// The same for an object, which may be an integer vector.
pub fn any_precision(code: i32) -> Result<Precision> {
    match code {
        2 => Ok(Precision::Int32),
        3 => Ok(Precision::Int64),
        _ => precision(code),
    }
}

/// A size or the like, as the caller gave it.
fn count(name: &str, number: i64) -> Result<u64> {
    u64::try_from(number).map_err(|_| error!(InvalidArgument, "{name} = {number} is negative"))
}

/// The item at a position that the caller gave.
fn item<'a, T>(name: &str, items: &'a [T], index: i64) -> Result<&'a T> {
    let item = usize::try_from(index).ok().and_then(|index| items.get(index));
    item.ok_or_else(|| error!(RangeOverrun, "there is no {name} {index}: Count = {}", items.len()))
}

/// The member of an enumeration that the caller gave by its number.
fn member<T: Copy>(name: &str, members: &[T], code: i64) -> Result<T> {
    let member = usize::try_from(code).ok().and_then(|code| members.get(code).copied());
    let last = members.len() - 1;
    member.ok_or_else(|| error!(InvalidArgument, "{name} = {code} is outside 0..{last}"))
}

/// The value of a key that the caller gave.
fn look_up<'a, T>(table: &'a [(&str, T)], key: &str) -> Result<&'a T> {
    table.iter().find(|(name, _)| *name == key).map(|(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
        error!(InvalidArgument, "{key:?} is none of {}", names.join(", "))
    })
}
