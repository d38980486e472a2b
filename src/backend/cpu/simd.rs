//! Choosing the instruction set at run time.
//!
//! The loops are ordinary scalar Rust, which the compiler vectorises once per instruction set.
//! That keeps the meaning of the scalar code, so a tail gives the same bits as a full vector.

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Simd(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
    /// What the whole library is compiled for: SSE2, or NEON.
    Baseline,
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2,
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512,
}

impl Simd {
    /// From the narrowest to the widest. Each comes with those before it.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            (Level::Baseline, true),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (Level::Avx2, is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            (
                Level::Avx512,
                is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl"),
            ),
        ];
        levels.into_iter().map_while(|(level, present)| present.then_some(Self(level)))
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(Level::Baseline))
    }

    /// The set for loops that mostly load and store. Those stream from memory faster in 256 bits.
    #[inline(always)]
    pub fn light(self) -> Self {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512 => Self(Level::Avx2),
            _ => self,
        }
    }

    /// Runs `work`, telling it whether the processor fuses multiply and add. Only what is inlined
    /// into it uses this instruction set, so mark it and its callees `#[inline(always)]`.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce(bool)) {
        match self.0 {
            Level::Baseline => baseline(work),
            // SAFETY: `available` has detected the features.
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2 => unsafe { avx2(work) },
            // SAFETY: as above.
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512 => unsafe { avx512(work) },
        }
    }
}

#[inline(never)]
fn baseline(work: impl FnOnce(bool)) {
    work(cfg!(any(target_arch = "aarch64", target_feature = "fma")));
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[target_feature(enable = "avx2,fma")]
fn avx2(work: impl FnOnce(bool)) {
    work(true);
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[target_feature(enable = "avx512dq,avx512vl")]
fn avx512(work: impl FnOnce(bool)) {
    work(true);
}
