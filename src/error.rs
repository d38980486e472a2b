//! Failures, as the caller will see them: a status and a sentence.

/// The class of a failure. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    InvalidHandle = 1,
    RangeOverrun = 2,
    InvalidArgument = 3,
    OutOfMemory = 4,
    Unsupported = 5,
    BuildFailed = 6,
    DeviceLost = 7,
    Internal = 8,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub status: Status,
    pub message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An [`Error`] with the named [`Status`] and a formatted message.
macro_rules! error {
    ($status:ident, $($message:tt)+) => {
        $crate::error::Error {
            status: $crate::error::Status::$status,
            message: format!($($message)+),
        }
    };
}

/// Returns an [`error!`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        if !$condition {
            return Err($crate::error::error!($($error)+).into());
        }
    };
}

pub(crate) use {ensure, error};
